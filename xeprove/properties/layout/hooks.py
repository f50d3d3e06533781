"""Calls the layout hooks of a rule set."""

from xeprove.lang.evaluation import Evaluation
from xeprove.lang.ruleset import RuleSet, data
from xeprove.lang.values import Record, as_data
from xeprove.model.layout import SIZE_FIELDS, Layout, Sizes
from xeprove.solver.terms import Int

DYNAMIC = "dynamic_coords"
STATIC = "static_coords"
PATH_NAMES = {DYNAMIC: "dynamic path", STATIC: "static path"}


def record(layout: Layout) -> Record:
    """A layout as hooks see it."""
    sizes = {name: data(getattr(layout, name)) for name in SIZE_FIELDS}
    return Record(
        "layout", {"rank": layout.rank, **sizes, "order": layout.effective_order, "slices": layout.slices}
    )


def accepts(rules: RuleSet, layout: Layout, shape: Sizes) -> Evaluation:
    return rules.call("accepts", record(layout), data(shape))


def coords(
    rules: RuleSet, path: str, layout: Layout, shape: Sizes, id: Int, unroll: bool = False
) -> Evaluation:
    return rules.call(path, record(layout), data(shape), as_data(id), unroll=unroll)


def delinearize(rules: RuleSet, layout: Layout, id: Int) -> Evaluation:
    return rules.call("delinearize", as_data(id), data(layout.grid), layout.effective_order)


def flatten(rules: RuleSet, layout: Layout) -> Evaluation:
    return rules.call("flatten", layout.rank, layout.slices)

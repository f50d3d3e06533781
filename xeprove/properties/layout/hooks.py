"""Calls the layout hooks of a rule set."""

from xeprove.rules.lang.evaluation import Evaluation
from xeprove.rules.lang.ruleset import RuleSet, data
from xeprove.rules.lang.values import ReadOnly, Record, Value, as_data
from xeprove.smt.solver import Prover
from xeprove.smt.terms import Int
from xeprove.xegpu.layout import SIZE_FIELDS, Layout, Sizes

DYNAMIC = "dynamic_coords"
STATIC = "static_coords"
PATH_NAMES = {DYNAMIC: "dynamic path", STATIC: "static path"}


def _slices(layout: Layout) -> ReadOnly:
    return ReadOnly(map(ReadOnly, layout.slices))


def record(layout: Layout) -> Record:
    """A layout as hooks see it."""
    sizes = {name: data(getattr(layout, name)) for name in SIZE_FIELDS}
    rest = {"order": layout.effective_order, "slices": _slices(layout)}
    return Record("layout", {"rank": layout.rank, **sizes, **rest})


def shared(prover: Prover, rules: RuleSet, hook: str, layout: Layout, *arguments: Value) -> Evaluation:
    """A call on a layout, reused for every layout that differs only in fields the hook never read."""
    fields = {**vars(layout), "order": layout.effective_order, "rank": layout.rank}
    key = (rules.name, rules.digest, hook, arguments)
    known: dict[tuple[str, ...], dict[tuple[Value, ...], Evaluation]] = prover.remember(key, dict)
    for names, evaluations in known.items():
        if found := evaluations.get(tuple(fields[name] for name in names)):
            return found
    given = [data(each) if isinstance(each, tuple) else as_data(each) for each in arguments]
    evaluation = rules.call(hook, record(layout), *given)
    names = tuple(sorted(evaluation.reads))
    known.setdefault(names, {})[tuple(fields[name] for name in names)] = evaluation
    return evaluation


def accepts(rules: RuleSet, layout: Layout, shape: Sizes) -> Evaluation:
    return rules.call("accepts", record(layout), data(shape))


def coords(
    rules: RuleSet, path: str, layout: Layout, shape: Sizes, id: Int, unroll: bool = False
) -> Evaluation:
    return rules.call(path, record(layout), data(shape), as_data(id), unroll=unroll)


def delinearize(rules: RuleSet, layout: Layout, id: Int) -> Evaluation:
    return rules.call("delinearize", as_data(id), data(layout.grid), layout.effective_order)


def flatten(rules: RuleSet, layout: Layout) -> Evaluation:
    return rules.call("flatten", layout.rank, _slices(layout))

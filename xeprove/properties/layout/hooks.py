"""Calls the layout hooks of a rule set."""

from functools import lru_cache

from xeprove.rules.lang.evaluation import Evaluation
from xeprove.rules.lang.ruleset import RuleSet, data
from xeprove.rules.lang.values import ReadOnly, Record, Value, as_data
from xeprove.smt.solver import Prover
from xeprove.smt.terms import Int
from xeprove.xegpu.layout import SIZE_FIELDS, Layout, Sizes

DYNAMIC = "dynamic_coords"
STATIC = "static_coords"
PATH_NAMES = {DYNAMIC: "dynamic path", STATIC: "static path"}
LAYOUT_HOOKS = ("accepts", DYNAMIC, STATIC)
MISSING_DATA = "accepts_missing_data"

# The optional fields of a layout.
HAS_ORDER = "has_order"
WOULD_ASSERT = "would_assert"


def _slices(layout: Layout) -> ReadOnly:
    return ReadOnly(map(ReadOnly, layout.slices))


@lru_cache(maxsize=1024)
def _named_fields(rules: RuleSet, hook: str) -> frozenset[str]:
    """The names that the hook and its helpers use as a field or as a keyword."""
    return frozenset(name for each in rules.reachable(hook) for name in each.fields)


def sees_written_order(rules: RuleSet, *hooks: str) -> bool:
    """Whether one of the hooks can tell a default order that is written from one that is left out."""
    return any(HAS_ORDER in _named_fields(rules, hook) for hook in hooks)


def _optional_fields(layout: Layout) -> dict[str, bool]:
    return {HAS_ORDER: layout.order is not None, WOULD_ASSERT: False}


def record(rules: RuleSet, hook: str, layout: Layout) -> Record:
    """A layout as the hook sees it.

    It has an optional field only if the hook names that field. Otherwise `==` on two layouts would
    look at it, and the hook could depend on it unnoticed.
    """
    sizes = {name: data(getattr(layout, name)) for name in SIZE_FIELDS}
    rest = {"order": layout.effective_order, "slices": _slices(layout)}
    named = _named_fields(rules, hook)
    optional = {name: value for name, value in _optional_fields(layout).items() if name in named}
    return Record("layout", {"rank": layout.rank, **sizes, **rest, **optional})


def shared(prover: Prover, rules: RuleSet, hook: str, layout: Layout, *arguments: Value) -> Evaluation:
    """A call on a layout, reused for every layout that differs only in fields the hook never read."""
    fields = {
        **vars(layout),
        "order": layout.effective_order,
        "rank": layout.rank,
        **_optional_fields(layout),
    }
    key = (rules.name, rules.digest, hook, arguments)
    known: dict[tuple[str, ...], dict[tuple[Value, ...], Evaluation]] = prover.remember(key, dict)
    for names, evaluations in known.items():
        if found := evaluations.get(tuple(fields[name] for name in names)):
            return found
    given = [data(each) if isinstance(each, tuple) else as_data(each) for each in arguments]
    evaluation = rules.call(hook, record(rules, hook, layout), *given)
    names = tuple(sorted(evaluation.reads))
    known.setdefault(names, {})[tuple(fields[name] for name in names)] = evaluation
    return evaluation


def accepts(rules: RuleSet, layout: Layout, shape: Sizes) -> Evaluation:
    return rules.call("accepts", record(rules, "accepts", layout), data(shape))


def accepts_spelling(rules: RuleSet, written: Layout) -> bool:
    """False if the layout leaves out a data field, and the rule set does not allow that."""
    is_missing = (written.sg_layout and not written.sg_data) or (
        written.lane_layout and not written.lane_data
    )
    return not is_missing or rules.call(MISSING_DATA).holds() is True


def coords(
    rules: RuleSet, path: str, layout: Layout, shape: Sizes, id: Int, unroll: bool = False
) -> Evaluation:
    return rules.call(path, record(rules, path, layout), data(shape), as_data(id), unroll=unroll)


def delinearize(rules: RuleSet, layout: Layout, id: Int) -> Evaluation:
    return rules.call("delinearize", as_data(id), data(layout.grid), layout.effective_order)


def flatten(rules: RuleSet, layout: Layout) -> Evaluation:
    return rules.call("flatten", layout.rank, _slices(layout))

"""The tile starts that a rule set gives one level, as a plain list."""

from collections.abc import Sequence
from itertools import product

from xeprove.properties.layout import hooks
from xeprove.properties.layout.levels import DistributionLevel
from xeprove.rules.lang.evaluation import Evaluation
from xeprove.rules.lang.ruleset import RuleSet
from xeprove.smt.logic import Bool, all_equal, all_of, and_, any_of, eq, not_, settled
from xeprove.smt.rewrite import substitute_all
from xeprove.smt.terms import Int, Term, TooLargeError
from xeprove.xegpu.indices import known

Start = tuple[Int, ...]

# The most tiles that one id may hold. The compiler writes out ops for each of them.
MAX_TILES = 4096
_MAX_SPLIT_IDS = 1024


def at_id(
    rules: RuleSet, path: str, level: DistributionLevel, id: int
) -> tuple[Evaluation, list[Start] | None]:
    """On plain integers. There are no starts where the rule is undefined."""
    evaluation = hooks.coords(rules, path, level.layout, level.shape, id, unroll=True)
    return evaluation, _listed(evaluation, level) if evaluation.safe is True else None


def _listed(evaluation: Evaluation, level: DistributionLevel) -> list[Start] | None:
    """None when the length or the order of the list depends on the id."""
    paths = evaluation.starts(len(level.shape))
    if len(paths) != 1:
        return None
    ((when, pieces, length),) = paths
    if not isinstance(length, int) or any(
        settled(each) is not True for each in (when, *(p.guard for p in pieces))
    ):
        return None
    if length > MAX_TILES:
        raise TooLargeError(f"the rule gives one id more than {MAX_TILES:,} tiles")
    keyed = []
    for piece in pieces:
        for rounds in product(*map(range, known(piece.counts))):
            numbers = substitute_all([*piece.key, *piece.value], dict(zip(piece.counters, rounds)))
            keyed.append((numbers[: len(piece.key)], tuple(numbers[len(piece.key) :])))
    return [start for _, start in sorted(keyed, key=lambda pair: pair[0])]


def departs(
    rules: RuleSet, path: str, level: DistributionLevel, id: Term, ids: int, starts: Sequence[Start]
) -> Bool:
    """For this unknown id in [0, ids), the rule is undefined or its list is not the given one."""

    def same(expected: list[Start] | None) -> Bool:
        if expected is None or len(expected) != len(starts):
            return False
        return all_of(map(all_equal, expected, starts))

    evaluation = hooks.coords(rules, path, level.layout, level.shape, id)
    if settled(evaluation.safe) is False:
        return True
    if (expected := _listed(evaluation, level)) is not None:
        return not_(and_(evaluation.safe, same(expected)))
    if ids > _MAX_SPLIT_IDS:
        raise TooLargeError(f"the rule's list has a form that depends on the id, and there are {ids:,} ids")
    return any_of(and_(eq(id, n), not_(same(at_id(rules, path, level, n)[1]))) for n in range(ids))

"""Which layouts are sound, whatever `accepts` says: those that have every property that `prove` claims."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property
from itertools import islice
from typing import NamedTuple

from xeprove import time_limits
from xeprove.properties.layout import goals, names
from xeprove.properties.layout.forms import LEVELS, distinct_layouts, unknown_sizes
from xeprove.properties.layout.hooks import DYNAMIC
from xeprove.properties.layout.problem import LayoutProblem
from xeprove.results.errors import InputError
from xeprove.rules.lang.ruleset import RuleSet
from xeprove.smt.compiled import Function, compiled
from xeprove.smt.logic import Bool, all_of, and_, eq, implies, le, not_
from xeprove.smt.nonlinear.tactic import always
from xeprove.smt.rewrite import Model, substitute
from xeprove.smt.search import Effort, Search, ascending
from xeprove.smt.solver import OutOfTimeError, Prover
from xeprove.smt.terms import TooLargeError
from xeprove.xegpu.layout import Layout, Sizes, shape_text

# How many settings of each form's sizes are looked at, and how many of them are then put to the prover.
_LISTED, _DECIDED = 400, 40


class LayoutOnShape(NamedTuple):
    """A layout on a shape, with known sizes."""

    layout: Layout
    shape: Sizes

    def __str__(self) -> str:
        return f"{self.layout} on {shape_text(self.shape)}"

    @property
    def size(self) -> tuple[int, int]:
        """The smaller of two has the lower rank, or else the lower sum of sizes."""
        return self.layout.rank, sum(Model().evaluate([*self.layout.sizes, *self.shape]))


def is_sound(prover: Prover, rules: RuleSet, placed: LayoutOnShape) -> bool:
    """True only if that is proved."""
    with suppress(OutOfTimeError, TooLargeError, InputError), prover.budget(time_limits.SEARCH_INSTANCE):
        return all(map(LayoutProblem(prover, rules, *placed).proves, names.OF_ACCEPTED))
    return False


def tiles_fit(problem: LayoutProblem) -> Bool:
    """A condition on the sizes that every sound layout meets, under any rule set.

    Tiles that are in bounds, cover the shape and are identical or disjoint cut each line through it
    into equal parts. So a tile divides its extent.
    """
    sides = (side for level in problem.levels for side in zip(level.shape, level.tile))
    return and_(problem.usable, *(eq(extent % tile, 0) for extent, tile in sides))


def _last_tile_is_in_bounds(problem: LayoutProblem) -> Bool:
    """Another such condition: `in-bounds`, for the last id in its last round."""
    each = (goal for level in problem.levels for goal in goals.in_bounds(problem.starts(DYNAMIC, level)))
    return all_of(
        implies(
            and_(goal.given, *(le(1, bound) for bound in goal.box.values())),
            substitute(goal.formula, {digit: bound - 1 for digit, bound in goal.box.items()}),
        )
        for goal in each
    )


@dataclass(frozen=True)
class CompletenessClaim:
    """One form of layout, and a condition on its sizes that ought to hold of each sound instance.

    Only the instances that meet `given` are of interest.
    """

    problem: LayoutProblem
    admitted: Bool
    given: Bool = True

    @cached_property
    def _suspect(self) -> Bool:
        return and_(self.given, tiles_fit(self.problem), not_(self.admitted))

    @cached_property
    def _is_suspect(self) -> Function:
        return compiled([self._suspect], self.problem.unknowns)

    def _placed(self, model: Model) -> LayoutOnShape:
        problem = self.problem
        return LayoutOnShape(
            problem.written.map_sizes(model.__getitem__), tuple(model.evaluate(problem.shape))
        )

    def smallest_suspects(self) -> Iterator[LayoutOnShape]:
        unknowns = self.problem.unknowns
        settings = ([1 + n for n in steps] for steps in islice(ascending(len(unknowns)), _LISTED))
        suspects = (each for each in settings if self._is_suspect(*each)[0])
        return (self._placed(Model(dict(zip(unknowns, each)))) for each in islice(suspects, _DECIDED))

    def is_complete(self) -> bool:
        """It is proved that every sound instance is admitted."""
        prover, known = self.problem.prover, and_(self.given, tiles_fit(self.problem))
        return always(prover, self.admitted, {}, known) or always(
            prover, self.admitted, {}, and_(known, _last_tile_is_in_bounds(self.problem))
        )

    def searched(self) -> LayoutOnShape | None:
        """A sound instance that is not admitted."""
        prover, rules = self.problem.prover, self.problem.rules
        search = Search(prover, self.problem.unknowns, self._suspect, [self._suspect])
        model = search.find(lambda each: is_sound(prover, rules, self._placed(each)), [True], Effort.FULL)
        return self._placed(model) if model else None


def forms(prover: Prover, rules: RuleSet, rank: int, levels: Sequence[str]) -> Iterator[LayoutProblem]:
    for layout in distinct_layouts(prover, rank, levels, rules):
        yield LayoutProblem(prover, rules, layout, unknown_sizes("S", layout.kept))


def forms_of_rank(prover: Prover, rules: RuleSet, rank: int) -> Iterator[LayoutProblem]:
    return (problem for levels in LEVELS for problem in forms(prover, rules, rank, levels))


class NoneRefused(Enum):
    """No sound layout is known to be refused."""

    PROVED = auto()
    NOT_FOUND = auto()


def refused_sound_layout(
    prover: Prover, ranks: Iterable[Iterable[CompletenessClaim]]
) -> LayoutOnShape | NoneRefused:
    """The smallest sound layout found that is not admitted."""
    is_proved = True
    for rank in ranks:
        claims = list(rank)
        suspects = [(placed, each) for each in claims for placed in each.smallest_suspects()]
        for placed, claim in sorted(suspects, key=lambda pair: pair[0].size)[:_DECIDED]:
            if is_sound(prover, claim.problem.rules, placed):
                return placed
        for claim in claims if is_proved else ():
            is_proved = False
            with suppress(OutOfTimeError, TooLargeError), prover.budget(time_limits.COMPLETENESS):
                is_proved = claim.is_complete()
            if not is_proved:
                with suppress(OutOfTimeError, TooLargeError), prover.budget(time_limits.COMPLETENESS):
                    return claim.searched() or NoneRefused.NOT_FOUND
                break
    return NoneRefused.PROVED if is_proved else NoneRefused.NOT_FOUND

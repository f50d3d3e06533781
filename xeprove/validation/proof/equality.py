"""Proves that a value of the target refines a part of a value of the source."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import product
from math import prod

from xeprove.ir.core import Dense
from xeprove.semantics.definitions import Operand
from xeprove.semantics.memory import Ref, View
from xeprove.semantics.values import Scalar, Thread, refines
from xeprove.smt.logic import Bool, all_equal, and_, any_of, not_, or_
from xeprove.validation.hints.tiles import TilePlacement
from xeprove.validation.pair import Pair
from xeprove.validation.proof.obligations import ObligationChecker, any_index, failure_of
from xeprove.validation.proof.relaxations import Relaxer
from xeprove.xegpu.indices import Index, Shape, inside

# A value with no more elements than this may be compared element by element.
_FEW_ELEMENTS = 64
_FEW_SUBGROUPS = 64

When = Callable[[Thread, Index], Bool]


class PoisonError(Exception):
    """A proof that takes memory and carried values not to be poison has met one that may be."""


@dataclass(frozen=True)
class Refinement:
    """Wherever `when` holds, each element of `part` refines the element of `whole` at its place."""

    whole: Operand
    part: Operand
    placement: TilePlacement
    when: When
    # Whether the source's element must not be poison, because later reads of it are taken not to be.
    forbids_poison: bool = False
    # Whether an unspecified element of the source may be chosen to suit the target's.
    may_choose: bool = True


class Equality:
    """Z3 is slow to match two long sums. So cases are split until most are the same term."""

    def __init__(self, pair: Pair, checker: ObligationChecker) -> None:
        self.pair = pair
        self.checker = checker
        self.relaxer = Relaxer(checker.domain)
        # A table of floats in the target may be ops of the source that the compiler has worked out.
        constants = (op.attributes.get("value") for op in pair.target.function.walk())
        has_tables = any(
            isinstance(c, Dense) and c.type.scalar.kind == "float" and c.values[1:] for c in constants
        )
        self._most_split = 4 * _FEW_ELEMENTS if has_tables else _FEW_ELEMENTS
        thread, launch = pair.any_thread, pair.launch
        moves_lanes = pair.has("gpu.shuffle", "xegpu.lane_shuffle") and checker.domain.own_lane is None
        self._threads = [[thread._replace(lane=n) for n in range(launch.lanes)] if moves_lanes else [thread]]
        if pair.splits and launch.subgroups <= _FEW_SUBGROUPS and pair.target.allocations:
            self._threads.append(
                [t._replace(subgroup=n) for n in range(launch.subgroups) for t in self._threads[0]]
            )
        self._last_split = 0

    def _splits(self, shape: Shape) -> list[tuple[Sequence[Thread], Sequence[Index]]]:
        """Lists of cases that each cover every thread and index, from the coarsest on."""
        index = any_index("j", shape)
        long = [dim for dim, extent in enumerate(shape) if extent > 1]
        # A pass often computes a value row by row, so the rows are listed and the columns stay unknown.
        listed = dict.fromkeys([(), *((dim,) for dim in long), tuple(long[:-1]), tuple(long)])
        places = [
            list(
                product(*(range(extent) if dim in dims else [index[dim]] for dim, extent in enumerate(shape)))
            )
            for dims in listed
            if prod(shape[dim] for dim in dims) <= self._most_split
        ]
        return [(threads, each) for threads in self._threads for each in places]

    def is_evident(self, claim: Refinement) -> bool:
        """Whether the claim needs no solver."""
        splits = self._splits(claim.part.shape)
        for position in sorted(range(len(splits)), key=lambda n: n != self._last_split):
            if next(self._open_cases(claim, *splits[position]), None) is None:
                self._last_split = position
                return True
        return False

    def failure(self, claim: Refinement) -> Bool:
        """False if the claim is proved. Otherwise a formula for where it may not hold."""
        if self.is_evident(claim):
            return False
        splits = self._splits(claim.part.shape)
        split = splits[-1] if self.pair.reduced or self._most_split > _FEW_ELEMENTS else splits[0]
        failure = self._remaining(claim, split)
        if failure is not False and claim.forbids_poison:
            lax = replace(claim, forbids_poison=False)
            differs = any(a is not b for a, b in zip(self._cases(claim, *split), self._cases(lax, *split)))
            if differs and self._remaining(lax, split) is False:
                raise PoisonError
        return failure

    def _remaining(self, claim: Refinement, split: tuple[Sequence[Thread], Sequence[Index]]) -> Bool:
        cases = self._open_cases(claim, *split)
        # The first case goes alone, since a miscompile mostly shows in it.
        failure = self.checker.remaining(next(cases, False))
        return self.checker.remaining(any_of(cases)) if failure is False else failure

    def _open_cases(
        self, claim: Refinement, threads: Sequence[Thread], places: Sequence[Index]
    ) -> Iterator[Bool]:
        return (failure for failure in self._cases(claim, threads, places) if failure is not False)

    def _cases(self, claim: Refinement, threads: Sequence[Thread], places: Sequence[Index]) -> Iterator[Bool]:
        for index in places:
            for thread in threads:
                premise = claim.when(thread, index)
                yield premise is not False and failure_of(self._formula(claim, thread, index), premise)

    def _formula(self, claim: Refinement, thread: Thread, index: Index) -> Bool:
        whole, part, place = claim.whole, claim.part, claim.placement.place(thread, index)
        if len(place) != len(whole.shape) or (fits := inside(place, whole.shape)) is False:
            return False
        owner = self.pair.source.thread(thread)
        if isinstance(whole, Ref) or isinstance(part, Ref):
            if not isinstance(whole, Ref) or not isinstance(part, Ref) or whole.buffer != part.buffer:
                return False
            return and_(fits, _refines_view(whole.at(owner, place), part.at(thread, index)))
        expected = whole.at(owner, place)
        is_allowed = not claim.forbids_poison or not_(expected.is_poison)
        return and_(fits, is_allowed, self.refines(expected, part.at(thread, index), claim.may_choose))

    def refines(self, source: Scalar, target: Scalar, may_choose: bool = True) -> Bool:
        relaxed = target._replace(bits=self.relaxer.rewritten(source.bits, target.bits))
        return refines(source, relaxed, may_choose)


def _refines_view(source: View, target: View) -> Bool:
    def numbers(view: View) -> Index:
        origin = (0,) * (len(view.sizes) - len(view.origin)) + view.origin
        return view.base, view.offset, *view.sizes, *view.strides, *origin

    return or_(source.is_poison, and_(not_(target.is_poison), all_equal(numbers(source), numbers(target))))

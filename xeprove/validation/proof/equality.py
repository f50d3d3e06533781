"""Proves that a value of the output is a part of a value of the input."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import accumulate
from math import prod
from operator import mul

from xeprove.ir.core import Dense
from xeprove.semantics.effects import Ref
from xeprove.semantics.values import Vector, Who
from xeprove.smt.logic import Bool, all_equal, and_, any_of, eq
from xeprove.smt.terms import Int, below, total
from xeprove.validation.hints.tiles import Placement
from xeprove.validation.pair import Pair
from xeprove.validation.proof.obligations import Judge, any_index, failure_of
from xeprove.xegpu.indices import Index, indices, inside

# A value with no more elements than this may be compared element by element.
_FEW_ELEMENTS = 64

When = Callable[[Who, Index], Bool]


def _any_id(name: str, count: int, grids: Sequence[Sequence[Int]]) -> Int:
    """An unknown id as a sum of digits, so that splitting it along a grid leaves no division."""
    cuts = [1]
    for cut in sorted({cut for grid in grids for cut in accumulate(grid, mul) if isinstance(cut, int)}):
        if cut > cuts[-1] and cut % cuts[-1] == 0 and count % cut == 0:
            cuts.append(cut)
    return total(low * below(f"{name} /{low}", high // low) for low, high in zip(cuts, [*cuts[1:], count]))


def any_who(pair: Pair) -> Who:
    def grids(field: str) -> list[list[Int]]:
        found = [(getattr(each, field), each.effective_order) for each in pair.layouts]
        return [
            [grid[dim] for dim in order]
            for grid, order in found
            if grid and sorted(order) == list(range(len(grid)))
        ]

    subgroup = _any_id("subgroup", pair.after.subgroups, grids("sg_layout"))
    return pair.after.who(Who(subgroup, _any_id("lane", max(pair.after.lanes, 1), grids("lane_layout"))))


class Equality:
    """Z3 is slow to match two long sums. So cases are split until most are the same term."""

    def __init__(self, pair: Pair, judge: Judge) -> None:
        self.pair = pair
        self.judge = judge
        self.who = any_who(pair)
        # A table of floats in the output may be ops of the input that the compiler has worked out.
        constants = (op.attributes.get("value") for op in pair.after.function.walk())
        has_tables = any(
            isinstance(c, Dense) and c.type.scalar.kind == "float" and c.values[1:] for c in constants
        )
        self._most_split = 4 * _FEW_ELEMENTS if has_tables else _FEW_ELEMENTS if pair.folded else 0
        has_shuffles = any(op.name == "gpu.shuffle" for op in pair.ops())
        self._ids = (
            [Who(self.who.subgroup, n) for n in range(pair.after.lanes)] if has_shuffles else [self.who]
        )

    def is_evident(self, whole: Vector, part: Vector, placement: Placement, when: When) -> bool:
        """Whether the equality needs no solver."""
        return (
            next(self._open_cases(whole, part, placement, when, [any_index("j", part.shape)]), None) is None
        )

    def failure(self, whole: Vector, part: Vector, placement: Placement, when: When) -> Bool:
        """False if the part is proved equal wherever `when` holds. Else a formula for where it may not be."""
        if self.is_evident(whole, part, placement, when):
            return False
        is_split = prod(part.shape) <= self._most_split
        places = indices(part.shape) if is_split else [any_index("j", part.shape)]
        cases = self._open_cases(whole, part, placement, when, places)
        # The first case goes alone, since a fault mostly shows in it.
        if self.judge.is_excluded(failure := next(cases, False)) and self.judge.is_excluded(
            failure := any_of(cases)
        ):
            return False
        return failure

    def _open_cases(
        self, whole: Vector, part: Vector, placement: Placement, when: When, places: Iterable[Index]
    ) -> Iterator[Bool]:
        for index in places:
            for who in self._ids:
                if (premise := when(who, index)) is not False:
                    failure = failure_of(
                        self._claim(whole, part, placement.place(who, index), who, index), premise
                    )
                    yield from [] if failure is False else [failure]

    def _claim(self, whole: Vector, part: Vector, place: Index, who: Who, index: Index) -> Bool:
        if (fits := inside(place, whole.shape)) is False:
            return False
        a, b = whole.at(self.pair.before.who(who), place), part.at(who, index)
        if isinstance(whole, Ref) and isinstance(part, Ref):
            return whole.buffer == part.buffer and and_(eq(a.offset, b.offset), *map(all_equal, a[1:], b[1:]))
        return and_(fits, a is b or eq(a, b))

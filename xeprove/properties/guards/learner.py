"""Finds a short conjunction of conditions that refuses the unsound examples and keeps the sound ones."""

from collections.abc import Collection, Iterator, Sequence
from functools import reduce
from itertools import combinations
from operator import or_
from typing import NamedTuple

from xeprove.properties.guards.conditions import SCOPES, Comparison, Condition, Scope, comparisons
from xeprove.properties.layout.soundness import LayoutOnShape

_MAX_CHOICES, _MAX_CONDITIONS = 3, 6


class _Candidate(NamedTuple):
    condition: Condition
    # Bit n is set if it refuses the n-th unsound example, and likewise for the sound ones.
    caught: int
    lost: int


def learn(
    sound: Collection[LayoutOnShape], unsound: Collection[LayoutOnShape], constants: Sequence[int]
) -> list[Condition]:
    """The list is empty if no few conditions refuse all the unsound examples."""
    candidates = [each for scope in SCOPES for each in _candidates(scope, sound, unsound, constants)]
    everything = (1 << len(unsound)) - 1
    covers = [cover for per_length in (False, True) if (cover := _cover(candidates, everything, per_length))]
    best = min(covers, key=lambda cover: (_lost(cover), sum(x.condition.length for x in cover)), default=[])
    return sorted((each.condition for each in best), key=lambda each: (SCOPES.index(each.scope), each.length))


def _lost(cover: Sequence[_Candidate]) -> int:
    return reduce(or_, (each.lost for each in cover), 0).bit_count()


def _cover(candidates: Sequence[_Candidate], everything: int, per_length: bool) -> list[_Candidate] | None:
    """Greedy set cover. With `per_length`, a condition's worth is divided by its length."""
    chosen: list[_Candidate] = []
    left, lost = everything, 0

    def worth(each: _Candidate) -> tuple[bool, float, int]:
        caught, more = (each.caught & left).bit_count(), (each.lost & ~lost).bit_count()
        length = each.condition.length
        return more == 0, caught / (1 + more) / (length if per_length else 1), -length

    while left:
        best = max((each for each in candidates if each.caught & left), key=worth, default=None)
        if best is None or len(chosen) == 2 * _MAX_CONDITIONS:
            return None
        chosen.append(best)
        left, lost = left & ~best.caught, lost | best.lost
    for each in sorted(chosen, key=lambda each: (-each.lost.bit_count(), -each.condition.length)):
        others = [other for other in chosen if other is not each]
        if reduce(or_, (other.caught for other in others), 0) == everything:
            chosen = others
    return chosen if len(chosen) <= _MAX_CONDITIONS else None


def _candidates(
    scope: Scope,
    sound: Collection[LayoutOnShape],
    unsound: Collection[LayoutOnShape],
    constants: Sequence[int],
) -> Iterator[_Candidate]:
    # For each distinct row of values, the unsound and the sound examples that have it.
    with_row: dict[tuple[int, ...], list[int]] = {}
    for side, examples in enumerate((unsound, sound)):
        for number, example in enumerate(examples):
            for row in scope.rows(example):
                with_row.setdefault(row, [0, 0])[side] |= 1 << number
    rows, examples_of = [dict(zip(scope.names, row)) for row in with_row], list(with_row.values())
    of_unsound, of_sound = (sum(1 << n for n, x in enumerate(examples_of) if x[side]) for side in (0, 1))

    # Sets of rows are the bits of a number. Each set is refused by the shortest condition that does so.
    failing: dict[int, Comparison] = {}
    for each in comparisons(scope, constants):
        failing.setdefault(sum(1 << n for n, row in enumerate(rows) if not each.holds(row)), each)
    shortest: dict[int, Condition] = {}
    for count in range(1, _MAX_CHOICES + 1):
        for choices in combinations(failing, count):
            refused = reduce(int.__and__, choices)
            # A long condition that loses sound layouts would only fit the examples by chance.
            if refused & of_unsound and (count < _MAX_CHOICES or not refused & of_sound):
                condition = Condition(scope, tuple(failing[each] for each in choices))
                if refused not in shortest or condition.length < shortest[refused].length:
                    shortest[refused] = condition
    for refused, condition in shortest.items():
        members = [examples_of[n] for n, bit in enumerate(reversed(bin(refused))) if bit == "1"]
        yield _Candidate(condition, *(reduce(or_, side) for side in zip(*members)))

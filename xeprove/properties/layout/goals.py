"""The claims that are plain formulas: each must hold for every id and round."""

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple, TypeVar

from xeprove.properties.layout import hooks
from xeprove.properties.layout.levels import DistributionLevel
from xeprove.properties.layout.starts import Starts, is_digit, of_sizes
from xeprove.rules.lang.evaluation import Evaluation
from xeprove.rules.lang.machine import Loop
from xeprove.rules.lang.rounds import Piece
from xeprove.rules.lang.ruleset import RuleSet
from xeprove.smt.logic import (
    Bool,
    all_equal,
    all_of,
    and_,
    conjuncts,
    eq,
    iff,
    implies,
    le,
    lt,
    not_,
    or_,
    within,
)
from xeprove.smt.nonlinear.digits import digit
from xeprove.smt.nonlinear.normalise import Box
from xeprove.smt.rewrite import substitute, substitute_all, variables
from xeprove.smt.terms import Int, Term, div_mod, key_of, primed_copy, recent, variable
from xeprove.xegpu.distribution import id_strides
from xeprove.xegpu.indices import dot
from xeprove.xegpu.layout import MAX_RANK, Sizes

INDEX_LIMIT = 2**63

T = TypeVar("T")

_POSITION = variable("position")
_VALUE = tuple(variable(f"value{dim}") for dim in range(MAX_RANK))


class Goal(NamedTuple):
    formula: Bool
    box: Box
    # Where a counterexample lies: the id first. These are made as small as they can be, in turn.
    where: tuple[Int, ...]
    # A condition on the sizes, outside which nothing is claimed.
    given: Bool = True


def covers(start: Sizes, tile: Sizes, element: Sizes) -> Bool:
    return all_of(and_(le(s, x), lt(x, s + t)) for s, t, x in zip(start, tile, element))


def primed(roots: list[Int], box: Box) -> tuple[list[Any], Box]:
    """The same terms over a second copy of the digits."""
    digits = {each: None for each in (*box, *variables(*roots)) if is_digit(each)}
    copies = {each: primed_copy(each) for each in digits}
    return substitute_all(roots, copies), {copies[each]: bound for each, bound in box.items()}


def by_rounds(starts: Starts, guarded: Iterable[tuple[Bool, T]]) -> list[tuple[Box, list[T]]]:
    """What matters only where its guard holds, grouped by the digits that the guard keeps in range."""
    groups: dict[tuple[tuple[Term, Int], ...], list[T]] = {}
    for guard, item in guarded:
        groups.setdefault(_counters_in_range(starts.evaluation.loops, guard), []).append(item)
    return [({**starts.ids, **dict(counters)}, items) for counters, items in groups.items()]


@recent
def _counters_in_range(loops: frozenset[Loop], guard: Bool) -> tuple[tuple[Term, Int], ...]:
    """The counters that are below their counts wherever the guard holds, each with its count."""
    bounds = sorted(
        {pair for loop in loops for pair in zip(*loop) if of_sizes(pair[1])},
        key=lambda pair: (pair[0].key, key_of(pair[1])),
    )
    known = conjuncts(guard)
    return tuple((k, n) for k, n in bounds if k.range[1] + 1 == n or lt(k, n) in known)


def in_every_round(starts: Starts, formula: Bool) -> list[Goal]:
    """Goals for a conjunction of implications, such as hazards, whose premises say which loop they are in."""
    groups = by_rounds(starts, ((not_(part), part) for part in conjuncts(formula)))
    return [Goal(all_of(parts), box, (starts.id,)) for box, parts in groups]


def inverts_order(rules: RuleSet, level: DistributionLevel) -> Goal:
    # delinearize(sum of place[d] * stride[d]) = place, where order lists dimensions fastest first
    grid = level.layout.grid
    box = {digit(f"place{dim}", size): size for dim, size in enumerate(grid)}
    place = tuple(box)
    id = dot(place, id_strides(grid, level.layout.effective_order))
    found = hooks.delinearize(rules, level.layout, id)
    return Goal(and_(found.safe, all_equal(found.numbers(len(grid)), place)), box, (id,))


def in_range(evaluation: Evaluation) -> Bool:
    # every intermediate lies in [0, 2^63)
    return all_of(implies(guard, within(result, 0, INDEX_LIMIT)) for guard, result in evaluation.results)


def in_bounds(starts: Starts) -> Iterator[Goal]:
    # 0 <= start and start + tile <= extent
    level = starts.level
    for when, pieces in starts.alternatives:
        for piece in pieces:
            box, present = starts.domain(piece)
            fits = [
                c for s, t, e in zip(piece.value, level.tile, level.shape) for c in (le(0, s), le(s + t, e))
            ]
            yield Goal(all_of(implies(present, each) for each in fits), box, (starts.id,), when)


def aligned(starts: Starts) -> Iterator[Goal]:
    # start % tile = 0, which is enough to make tiles identical or disjoint
    for when, pieces in starts.alternatives:
        for piece in pieces:
            box, present = starts.domain(piece)
            formula = all_of(implies(present, eq(s % t, 0)) for s, t in zip(piece.value, starts.level.tile))
            yield Goal(formula, box, (starts.id,), when)


def identical_or_disjoint(starts: Starts) -> Iterator[Goal]:
    # covers(a, x) and covers(b, x)  =>  a = b
    tile = starts.level.tile
    element = tuple(variable(f"element{dim}") for dim in range(len(tile)))
    for when, pieces in starts.alternatives:
        for position, first in enumerate(pieces):
            box, present = starts.domain(first)
            for second in pieces[position:]:
                other_box, other_present = starts.domain(second)
                (also, *other), other_box = primed([other_present, *second.value], other_box)
                both = and_(
                    present, also, covers(first.value, tile, element), covers(tuple(other), tile, element)
                )
                yield Goal(implies(both, all_equal(first.value, other)), {**box, **other_box}, element, when)


def alike_in_form(a: Starts, b: Starts) -> list[Goal] | None:
    """Goals that are enough for equal lists, when the two paths loop and yield alike."""
    if [piece.key for piece in a.pieces] != [piece.key for piece in b.pieces]:
        return None
    goals = []
    for p, q in zip(a.pieces, b.pieces):
        box, present = a.domain(p)
        outside = [each for each in zip(p.counts, q.counts) if each[0] != each[1]]
        goals.append(Goal(all_of(eq(*counts) for counts in outside), a.ids, (a.id,)))
        same = all_of(implies(present, each) for each in conjuncts(all_equal(p.value, q.value)))
        goals.append(Goal(and_(iff(p.guard, q.guard), same), box, (a.id,)))
    return goals


def same_lists(a: Starts, b: Starts) -> list[Goal] | None:
    """Goals that say exactly that the lists are equal, when positions have a closed form."""
    if a.length is None or b.length is None:
        return None
    goals = [Goal(eq(a.length, b.length), a.ids, (a.id,))]
    for p in a.pieces:
        box, present = a.domain(p)
        assert p.position is not None
        if (other := _at_position(b, p.position)) is not None:
            same = or_(le(b.length, p.position), all_equal(p.value, other))
        else:
            same = all_of(_agrees(p, q) for q in b.pieces)
        goals.append(Goal(implies(present, same), box, (a.id, p.position)))
    return goals


def _at_position(starts: Starts, position: Int) -> list[Int] | None:
    """The start at a position in the list, if the list is one plain loop."""
    match starts.pieces:
        case [Piece(guard=True) as piece] if all(map(of_sizes, piece.counts)):
            counters: dict[Term, Int] = {}
            for counter, count in zip(reversed(piece.counters), reversed(piece.counts)):
                position, counters[counter] = div_mod(position, count)
            return substitute_all(piece.value, counters)
    return None


def _agrees(p: Piece, q: Piece) -> Bool:
    # For all of q's own counters: where q is at p's position, it has p's value.
    assert p.position is not None and q.position is not None
    present = and_(q.guard, all_of(map(lt, q.counters, q.counts)))
    claim = implies(and_(present, eq(q.position, _POSITION)), all_equal(q.value, _VALUE[: len(q.value)]))
    own: dict[Term, Int] = {each: primed_copy(each) for each in q.counters}
    return substitute(claim, {**own, _POSITION: p.position, **dict(zip(_VALUE, p.value))})

"""Decides whether every element that a subgroup or lane owns under one layout is its own under another."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from xeprove.properties.layout.starts import Starts
from xeprove.rules.lang.rounds import Piece
from xeprove.smt.logic import Bool, all_equal, all_of, and_, any_of, not_, within
from xeprove.smt.nonlinear.digits import digit
from xeprove.smt.nonlinear.normalise import Box, inside
from xeprove.smt.nonlinear.tactic import always
from xeprove.smt.rewrite import substitute_all
from xeprove.smt.solver import GaveUp, Prover, Sat
from xeprove.smt.terms import Int, Term, variable
from xeprove.xegpu.layout import Sizes

# Given an element's place within a level and one loop over it, the round that may hold it.
Guess = Callable[[int, Piece, Starts, Sizes], Sequence[Int]]


def round_robin(depth: int, piece: Piece, level: Starts, place: Sizes) -> Sequence[Int]:
    return [x // (extent // n) for x, extent, n in zip(place, level.level.shape, piece.counts)]


def _blocked(depth: int, piece: Piece, level: Starts, place: Sizes) -> Sequence[Int]:
    return [x // tile % n for x, tile, n in zip(place, level.level.tile, piece.counts)]


@dataclass(frozen=True)
class Ownership:
    """What one subgroup or lane owns: a layout's levels down to its own, and its id at each of them."""

    levels: tuple[Starts, ...]
    ids: tuple[Int, ...]

    def _instance(self, depth: int, piece: Piece, rounds: Sequence[Int]) -> tuple[Bool, list[Int]]:
        """Whether the id has a tile in this round, and where it starts."""
        level = self.levels[depth]
        rounds = [*rounds, *[0] * len(piece.counters)]
        values: dict[Term, Int] = dict(zip(piece.counters, rounds))
        if isinstance(level.id, Term):
            # Ids past the grid are copies of the first ones.
            values[level.id] = self.ids[depth] % level.level.ids
        guard, *rest = substitute_all([piece.guard, *piece.counts, *piece.value], values)
        counts, start = rest[: len(piece.counts)], rest[len(piece.counts) :]
        return and_(guard, all_of(within(k, 0, n) for k, n in zip(rounds, counts))), start

    def owns(self, element: Sizes, guess: Guess, depth: int = 0) -> Bool:
        """The id owns the element, in the rounds that the guess names."""
        if depth == len(self.levels):
            return True
        level, options = self.levels[depth], []
        for piece in level.pieces:
            present, start = self._instance(depth, piece, guess(depth, piece, level, element))
            place = tuple(x - s for x, s in zip(element, start))
            fits = all_of(within(x, 0, size) for x, size in zip(place, level.level.tile))
            options.append(and_(present, fits, self.owns(place, guess, depth + 1)))
        return any_of(options)

    def any_element(self) -> tuple[Box, Sizes] | None:
        """Digits that run over all that the id owns, if every level is one loop."""
        tile = self.levels[-1].level.tile
        box = {digit(f"offset{dim}", size): size for dim, size in enumerate(tile)}
        element: list[Int] = list(box)
        for depth, level in enumerate(self.levels):
            if len(level.pieces) != 1 or level.domain(piece := level.pieces[0])[1] is not True:
                return None
            rounds = [digit(f"round{depth}.{n}", count) for n, count in enumerate(piece.counts)]
            box |= dict(zip(rounds, piece.counts))
            start = self._instance(depth, piece, rounds)[1]
            element = [x + s for x, s in zip(element, start)]
        return box, tuple(element)


def free_rounds(tag: str) -> Guess:
    return lambda depth, piece, level, place: [
        variable(f"{tag}{depth}.{n}", *counter.range) for n, counter in enumerate(piece.counters)
    ]


def proves_included(prover: Prover, a: Ownership, b: Ownership, ids: Box, hypothesis: Bool) -> bool:
    """True only if it is proved, for any sizes, that `b` includes `a`."""
    if (found := a.any_element()) is None:
        return False
    box, element = found
    return any(
        always(prover, b.owns(element, guess), {**ids, **box}, hypothesis)
        for guess in (round_robin, _blocked)
    )


def element_not_included(
    prover: Prover, a: Ownership, b: Ownership, ids: Box, shape: Sizes
) -> tuple[int, ...] | GaveUp | None:
    """For known sizes: the first ids and element that are in `a` but not in `b`. None if there are none."""
    element = tuple(digit(f"element{dim}", extent) for dim, extent in enumerate(shape))
    where = (*a.ids, *element)
    conditions = [
        inside(ids),
        a.owns(element, free_rounds("a")),
        *(not_(b.owns(element, g)) for g in (round_robin, _blocked)),
    ]
    while True:
        prover.tick()
        answer = prover.smallest(all_of(conditions), where)
        if not isinstance(answer, Sat):
            return answer if isinstance(answer, GaveUp) else None
        here = tuple(answer.model.evaluate(where))
        owner = prover.solve(all_equal(where, here), b.owns(element, free_rounds("b")))
        if not isinstance(owner, Sat):
            return owner if isinstance(owner, GaveUp) else here
        conditions.append(not_(b.owns(element, _as_in(owner))))


def _as_in(owner: Sat) -> Guess:
    return lambda *place: owner.model.evaluate(free_rounds("b")(*place))

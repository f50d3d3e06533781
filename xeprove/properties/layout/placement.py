"""The owners of each tile, for known sizes, worked out with no solver. Counterexamples replay on this."""

from collections.abc import Callable, Iterator
from functools import cached_property
from itertools import islice
from typing import NamedTuple

from xeprove.properties.layout import hooks
from xeprove.properties.layout.goals import covers
from xeprove.properties.layout.levels import DistributionLevel
from xeprove.properties.layout.starts import Starts, starts
from xeprove.rules.lang.rounds import Piece
from xeprove.rules.lang.ruleset import RuleSet
from xeprove.smt.enumeration import solutions
from xeprove.smt.logic import Bool, all_of, and_, lt
from xeprove.smt.rewrite import Model
from xeprove.smt.solver import Prover
from xeprove.smt.terms import Term, TooLargeError, range_of
from xeprove.xegpu.layout import Sizes

# Up to this many ids and tiles, the rule is run on plain integers alone. Past it, the terms that it
# gave for an unknown id and round are searched.
_FEW_IDS, _FEW_TILES = 32, 256
_MAX_LISTED = 100_000

Point = tuple[int, ...]


def as_point(sizes: Sizes) -> Point:
    """Sizes that the caller knows to be plain integers."""
    numbers = tuple(size for size in sizes if isinstance(size, int))
    assert len(numbers) == len(sizes), "a counterexample is replayed on known sizes"
    return numbers


class OwnedTile(NamedTuple):
    """A tile, and an id that owns it."""

    id: int
    start: Point
    # The round, as values of the counters, for tracing.
    counters: Model


def _counts(found: Starts, piece: Piece) -> dict[Term, int]:
    tops = {**found.ids, **dict(zip(piece.counters, piece.counts))}
    if any(isinstance(range_of(top)[1], float) for top in tops.values()):
        raise TooLargeError("the number of rounds has no bound")
    return {each: int(range_of(top)[1]) for each, top in tops.items()}


def _held(found: Starts, piece: Piece, wanted: Bool) -> Iterator[OwnedTile]:
    present = and_(piece.guard, all_of(map(lt, piece.counters, piece.counts)), wanted)
    for model in solutions(present, _counts(found, piece)):
        id, *start = model.evaluate([found.id, *piece.value])
        yield OwnedTile(id, tuple(start), model)


class Placement:
    def __init__(self, prover: Prover, rules: RuleSet, path: str, level: DistributionLevel) -> None:
        self.prover, self.rules, self.path, self.level = prover, rules, path, level

    def of(self, id: int | None) -> Starts:
        return starts(self.prover, self.rules, self.path, self.level, id)

    @cached_property
    def _is_small(self) -> bool:
        ids, length = self.level.ids, self.of(None).length
        return (
            isinstance(ids, int)
            and ids <= _FEW_IDS
            and length is not None
            and ids * range_of(length)[1] <= _FEW_TILES
        )

    def _unrolled(self, id: int) -> list[Point]:
        found = hooks.coords(self.rules, self.path, self.level.layout, self.level.shape, id, unroll=True)
        return [piece.value for _, pieces, _ in found.starts(len(self.level.shape)) for piece in pieces]

    @cached_property
    def _everything(self) -> list[OwnedTile]:
        ids = range(int(range_of(self.level.ids)[1]))
        return [OwnedTile(id, start, Model()) for id in ids for start in self._unrolled(id)]

    def tiles(self, wanted: Callable[[Sizes], Bool], id: int | None = None) -> Iterator[OwnedTile]:
        """Each tile whose start is wanted, once for each time that this id, or any id, owns it."""
        if self._is_small and id is None:
            yield from (each for each in self._everything if wanted(each.start))
        else:
            found = self.of(id)
            for piece in found.pieces:
                yield from _held(found, piece, wanted(piece.value))

    def owners(self, element: Point, most: int) -> list[OwnedTile]:
        found = islice(self.tiles(lambda start: covers(start, self.level.tile, element)), most)
        return sorted(found, key=lambda each: (each.id, each.start))

    def listed(self, id: int, first: int, count: int) -> list[OwnedTile]:
        """Some of an id's tiles, by their position in its list."""
        found = self.of(id)
        if found.length is not None:
            ranked = [
                (held.counters[piece.position], held)
                for piece in found.pieces
                if piece.position is not None
                for held in _held(
                    found, piece, and_(lt(first - 1, piece.position), lt(piece.position, first + count))
                )
            ]
            return [held for _, held in sorted(ranked, key=lambda pair: pair[0])]
        keyed = [
            (held.counters.evaluate(piece.key), held)
            for piece in found.pieces
            for held in islice(_held(found, piece, True), _MAX_LISTED + 1)
        ]
        if len(keyed) > _MAX_LISTED:
            raise TooLargeError("the list of tiles is too long to replay")
        return [held for _, held in sorted(keyed, key=lambda pair: pair[0])][first : first + count]

"""What each id holds on the two sides of a question with known sizes, and where the sides disagree."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from math import prod
from operator import mul

from xeprove.properties.layout.explanation import extent, point
from xeprove.properties.layout.levels import DistributionLevel
from xeprove.properties.layout.placement import Point
from xeprove.properties.relations.questions import Question
from xeprove.xegpu.indices import known

MAX_ELEMENTS, MAX_IDS = 1024, 32

# A piece of data is named by one number, which has a digit of this radix for each link.
_RADIX = 2**96
SIDES = ("this layout", "the other")


@dataclass(frozen=True)
class Disagreement:
    message: str
    id: int
    # The index of the side that holds the element.
    side: int
    element: Point

    @property
    def values(self) -> dict[str, object]:
        return {"id": self.id, "element": list(self.element), "side": ("layout", "other")[self.side]}


@dataclass(frozen=True)
class Holdings:
    question: Question
    # 0 for the question's own layout, 1 for the other.
    index: int
    # The level whose ids are compared.
    level: DistributionLevel
    # For each id, the starts of its tiles in the whole shape.
    starts: Sequence[Sequence[Point]]

    @cached_property
    def _shape(self) -> Point:
        return known((self.question.shape, self.question.other_shape)[self.index])

    @cached_property
    def _numbering(self) -> tuple[list[int], list[int]]:
        """What a step along each dimension adds to the name of the data, and the parts of an element."""
        strides, parts = [0] * len(self._shape), [0]
        for position, link in enumerate(reversed(self.question.links)):
            dims, widths = (link.here, link.there)[self.index], known(link.widths)
            count, digit = widths[self.index] // min(widths), _RADIX**position
            for dim in dims:
                strides[dim] = digit * count * prod(self._shape[later] for later in dims if later > dim)
            parts = [part + digit * n for part in parts for n in range(count)]
        return strides, parts

    @cached_property
    def _within_tile(self) -> list[int]:
        strides, offsets = self._numbering
        for stride, size in zip(strides, known(self.level.tile)):
            offsets = [offset + stride * n for offset in offsets for n in range(size if stride else 1)]
        return offsets

    def data(self, start: Point) -> set[int]:
        """The names of the linked data in a tile. One outside the shape on another dimension has none."""
        strides = self._numbering[0]
        along = zip(strides, start, known(self.level.tile), self._shape)
        if any(not stride and not -size < at < end for stride, at, size, end in along):
            return set()
        first = sum(map(mul, start, strides))
        return {first + offset for offset in self._within_tile}

    def held(self, id: int) -> set[int]:
        return set().union(*map(self.data, self.starts[id]))

    def element(self, id: int, name: int) -> Point:
        """The id's first element that has this data."""
        strides, parts = self._numbering
        return next(
            element
            for start in self.starts[id]
            for element in product(*(range(at, at + size) for at, size in zip(start, known(self.level.tile))))
            if name - sum(map(mul, element, strides)) in parts
            and all(stride or 0 <= at < end for stride, at, end in zip(strides, element, self._shape))
        )


def can_be_listed(question: Question, *levels: DistributionLevel) -> bool:
    boxes = [question.shape, question.other_shape, *(level.tile for level in levels)]
    ids = known(tuple(level.ids for level in levels))
    return max(ids) <= MAX_IDS and all(prod(known(box)) <= MAX_ELEMENTS for box in boxes)


def nested_starts(lists: Sequence[Sequence[Point]]) -> list[Point]:
    """The starts in the whole shape, given those of each level within a tile of the level above."""
    return [tuple(map(sum, zip(*nested))) for nested in product(*lists)]


def misplaced(here: Holdings, there: Holdings) -> Disagreement | None:
    """Data that an id holds on one side only. A broadcast's source may hold more than is read."""
    ways = [(here, there)] if here.question.hook == "infer_broadcast" else [(here, there), (there, here)]
    for id in range(len(here.starts)):
        held = here.held(id), there.held(id)
        for has, lacks in ways:
            if missing := held[has.index] - held[lacks.index]:
                element = has.element(id, min(missing))
                message = (
                    f"{has.level.owner_name(id)} holds element {point(element)} under {SIDES[has.index]}, "
                    f"but not that data under {SIDES[lacks.index]}"
                )
                return Disagreement(message, id, has.index, element)
    return None


def out_of_order(result: Holdings, source: Holdings, cyclic: bool) -> Disagreement | None:
    """A tile that lowering would make from the wrong one. If `cyclic`, it reuses the source's in turn."""
    for id, (wanted, given) in enumerate(zip(result.starts, source.starts)):
        for n, start in enumerate(wanted):
            used = n % len(given) if cyclic and given else n
            if used >= len(given):
                cause = f"its source has no tile {used}"
            elif not result.data(start) <= source.data(given[used]):
                cause = f"tile {used} of its source does not hold that data"
            else:
                continue
            tile = extent(start, result.level.tile)
            message = f"tile {n} of {result.level.owner_name(id)} is {tile}, but {cause}"
            return Disagreement(message, id, 0, start)
    return None


def counted_twice(source: Holdings) -> tuple[int, str] | None:
    """A reduced dimension that wraps partly, and a sentence about it."""
    level = source.level
    grids, tiles, sizes = map(known, (level.grid, level.tile, level.shape))
    for dim in source.question.reduced:
        grid, tile, size = grids[dim], tiles[dim], sizes[dim]
        if tile > size:
            return dim, f"a tile of {tile} overruns the reduced extent {size}, so other data is counted"
        if tile < size < grid * tile:
            return dim, f"{grid} tiles of {tile} wrap around the reduced extent {size}, so copies count twice"
    return None


# A level, and for each of its ids the starts of its tiles within a tile of the level above.
Listing = tuple[DistributionLevel, Sequence[Sequence[Point]]]


def paired_holdings(
    question: Question, *sides: Sequence[Listing]
) -> Iterator[tuple[str, Holdings, Holdings]]:
    """What the subgroups hold on the two sides, and then what the lanes of each subgroup hold.

    The text names the subgroup that the lanes belong to. Surplus ids are replicas, as in the compiler.
    """

    names = [[level.name for level, _ in side] for side in sides]

    def count(name: str) -> int:
        return max(len(side[each.index(name)][1]) for side, each in zip(sides, names))

    def holdings(index: int, name: str, subgroup: int) -> Holdings:
        *above, (level, starts) = sides[index][: names[index].index(name) + 1]
        outer = [each[subgroup % len(each)] for _, each in above]
        nested = [nested_starts([*outer, starts[id % len(starts)]]) for id in range(count(name))]
        return Holdings(question, index, level, nested)

    for name in (each for each in names[0] if each != "instruction"):
        is_within = name == "lane" and "subgroup" in names[0]
        for subgroup in range(count("subgroup") if is_within else 1):
            where = f"in subgroup {subgroup}, " if is_within else ""
            yield where, holdings(0, name, subgroup), holdings(1, name, subgroup)

"""Builds the maps that show the owners of each element."""

from collections.abc import Mapping, Sequence
from functools import partial
from itertools import islice
from math import gcd

from xeprove.properties.layout.levels import DistributionLevel
from xeprove.properties.layout.placement import OwnedTile, Placement, Point, as_point
from xeprove.results.counterexample import Cell, OwnershipMap
from xeprove.smt.logic import Bool, all_of, and_, lt
from xeprove.smt.terms import TooLargeError
from xeprove.xegpu.layout import Sizes

_MAX_TILES = 8192
# An extent up to this is drawn element by element.
_BY_ELEMENT = 16

Span = tuple[int, int]
# A start and a size.
Box = tuple[Point, Point]


def _window(extent: int, cell: int, cells: int, focus: int, reach: int) -> list[Span]:
    """Up to `cells` cells that show the focus. They run on past the extent as far as `reach`."""
    last = -(-max(extent, reach) // cell)
    first = max(0, min(focus // cell - cells // 2, last - cells)) if focus >= cells * cell else 0
    first = min(first, focus // cell)
    return [(i * cell, (i + 1) * cell) for i in range(first, min(last, first + cells))]


def ownership_map(
    placement: Placement, title: str, marked: Sequence[Box] = (), size: Span = (8, 16)
) -> OwnershipMap | None:
    return next(iter(ownership_maps({title: placement}, marked, size)), None)


def ownership_maps(
    placements: Mapping[str, Placement], marked: Sequence[Box], size: Span
) -> list[OwnershipMap]:
    """One window on one shape, around the first marked box, for each placement by its title."""
    levels = [each.level for each in placements.values()]
    shape = as_point(levels[0].shape)
    if not shape:
        return []
    focus = marked[0][0] if marked else (0,) * len(shape)
    held: list[list[OwnedTile]] = [[] for _ in levels]

    def axes() -> list[list[Span]]:
        spans = [[(x, x + 1)] for x in focus]
        for dim, cells in zip(reversed(range(len(shape))), reversed(size)):
            edges = [*(x.start[dim] for each in held for x in each), *(box[0][dim] for box in marked)]
            reach = max((box[0][dim] + box[1][dim] for box in marked), default=0)
            small = max(shape[dim], reach) <= min(_BY_ELEMENT, cells)
            cell = 1 if small else gcd(shape[dim], *(as_point(level.tile)[dim] for level in levels), *edges)
            spans[dim] = _window(shape[dim], cell, cells, focus[dim], reach)
        return spans

    # Tiles that start off the grid make the cells finer, and so move the window.
    spans: list[list[Span]] = []
    try:
        while spans != (spans := axes()):
            for tiles, placement in zip(held, placements.values()):
                tiles += islice(placement.tiles(partial(_meets, spans, placement.level.tile)), _MAX_TILES + 1)
                if len(tiles) > _MAX_TILES:
                    return []
    except TooLargeError:
        return []
    return [_drawn(*each, spans, marked) for each in zip(placements, levels, held)]


def _meets(spans: list[list[Span]], tile: Sizes, start: Sizes) -> Bool:
    return all_of(and_(lt(s, each[-1][1]), lt(each[0][0], s + t)) for each, s, t in zip(spans, start, tile))


def _drawn(
    title: str,
    level: DistributionLevel,
    held: list[OwnedTile],
    spans: list[list[Span]],
    marked: Sequence[Box],
) -> OwnershipMap:
    shape, tile = as_point(level.shape), as_point(level.tile)
    plane = [each[0][0] for each in spans[:-2]]
    rows = spans[-2] if len(shape) > 1 else [(0, 1)]
    owners: dict[Point, set[int]] = {}
    for each in held:
        owners.setdefault(each.start, set()).add(each.id)

    def cell(row: Span, column: Span) -> Cell:
        first = (*plane, row[0], column[0])[-len(shape) :]

        def holds(start: Point, sizes: Point) -> bool:
            return all(s <= x < s + n for s, x, n in zip(start, first, sizes))

        ids = sorted({id for start, each in owners.items() if holds(start, tile) for id in each})
        return Cell(tuple(ids), any(holds(*box) for box in marked), not holds((0,) * len(shape), shape))

    notes = [f"at index {plane} of the leading dimensions"] if plane else []
    if any(each[0][0] > 0 or each[-1][1] < extent for each, extent in zip(spans[-2:], shape[-2:])):
        notes.append("only part of the shape is shown")
    cells = tuple(tuple(cell(row, column) for column in spans[-1]) for row in rows)
    owner = "subgroup" if level.name == "subgroup" else "lane"
    return OwnershipMap(title, owner, shape, tuple(rows), tuple(spans[-1]), cells, "; ".join(notes))

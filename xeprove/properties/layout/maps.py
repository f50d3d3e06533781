"""Draws who holds what, as data."""

from collections.abc import Sequence
from itertools import islice
from math import gcd

from xeprove.model.counterexample import Cell, OwnershipMap
from xeprove.model.layout import Sizes
from xeprove.properties.layout.placement import Held, Placement, Point
from xeprove.solver.logic import Bool, all_of, and_, lt
from xeprove.solver.terms import TooLargeError

_MAX_TILES = 8192
# An extent up to this is drawn element by element.
_BY_ELEMENT = 16

Span = tuple[int, int]


def _window(extent: int, cell: int, cells: int, focus: int, reach: int) -> list[Span]:
    """Up to `cells` cells that show the focus. They run on past the extent as far as `reach`."""
    last = -(-max(extent, reach) // cell)
    first = max(0, min(focus // cell - cells // 2, last - cells)) if focus >= cells * cell else 0
    first = min(first, focus // cell)
    return [(i * cell, (i + 1) * cell) for i in range(first, min(last, first + cells))]


def ownership_map(
    placement: Placement, title: str, marked: Sequence[tuple[Point, Point]] = (), size: Span = (8, 16)
) -> OwnershipMap | None:
    """The part of the shape around the first of the marked boxes, each a start and a size."""
    level = placement.level
    shape: Point = level.shape  # type: ignore[assignment]
    tile: Point = level.tile  # type: ignore[assignment]
    if not shape:
        return None
    focus = marked[0][0] if marked else (0,) * len(shape)
    drawn = range(max(0, len(shape) - 2), len(shape))

    def axes(held: list[Held]) -> list[list[Span]]:
        spans = [[(x, x + 1)] for x in focus]
        for dim, cells in zip(reversed(drawn), reversed(size)):
            edges = [*(each.start[dim] for each in held), *(box[0][dim] for box in marked)]
            reach = max((box[0][dim] + box[1][dim] for box in marked), default=0)
            edges += [box[1][dim] for box in marked if box[1][dim] > 1]
            small = max(shape[dim], reach) <= min(_BY_ELEMENT, cells)
            cell = 1 if small else gcd(shape[dim], tile[dim], *edges)
            spans[dim] = _window(shape[dim], cell, cells, focus[dim], reach)
        return spans

    def meets(spans: list[list[Span]], start: Sizes) -> Bool:
        return all_of(
            and_(lt(s, each[-1][1]), lt(each[0][0], s + t)) for each, s, t in zip(spans, start, tile)
        )

    # Tiles that start off the grid make the cells finer, and so move the window.
    held: list[Held] = []
    spans: list[list[Span]] = []
    try:
        while spans != (spans := axes(held)):
            held += islice(placement.tiles(lambda start: meets(spans, start)), _MAX_TILES + 1)
            if len(held) > _MAX_TILES:
                return None
    except TooLargeError:
        return None

    rows = spans[-2] if len(shape) > 1 else [(0, 1)]
    owners: dict[Point, set[int]] = {}
    for each in held:
        owners.setdefault(each.start, set()).add(each.id)

    def cell(row: Span, column: Span) -> Cell:
        corner = (*focus[:-2], row[0], column[0])[-len(shape) :]

        def holds(start: Point, sizes: Point) -> bool:
            return all(s <= x < s + n for s, x, n in zip(start, corner, sizes))

        ids = sorted({id for start, each in owners.items() if holds(start, tile) for id in each})
        return Cell(tuple(ids), any(holds(*box) for box in marked), not holds((0,) * len(shape), shape))

    notes = [f"at index {list(focus[:-2])} of the leading dimensions"] if len(shape) > 2 else []
    if any(spans[dim][0][0] > 0 or spans[dim][-1][1] < shape[dim] for dim in drawn):
        notes.append("only part of the shape is shown")
    cells = tuple(tuple(cell(row, column) for column in spans[-1]) for row in rows)
    worker = "subgroup" if level.name == "subgroup" else "lane"
    return OwnershipMap(title, worker, shape, tuple(rows), tuple(spans[-1]), cells, "; ".join(notes))

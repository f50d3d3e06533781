"""Lays an ownership map out for drawing, in pixels."""

from collections.abc import Sequence
from dataclasses import dataclass

from xeprove.report.phrases import owners
from xeprove.results.counterexample import Cell, OwnershipMap

# The width of a character of the maps' font, rounded up.
CHARACTER = 7.5
_TOP = 24
_MARGIN = 8
# Few columns widen to share this many pixels.
_ROOM = 400
_HUES = 8
_MAX_IDS = 256


@dataclass(frozen=True)
class Box:
    x: int
    y: int
    cell: Cell
    label: str
    # The CSS class of its fill.
    fill: str
    description: str


@dataclass(frozen=True)
class Figure:
    map: OwnershipMap
    width: int
    height: int
    box_width: int
    box_height: int
    boxes: tuple[Box, ...]
    # The index of the first element of each column and row, and the end of the last: x, y and index.
    column_ticks: tuple[tuple[int, int, int], ...]
    row_ticks: tuple[tuple[int, int, int], ...]


def hue(id: int) -> str:
    """Ids one apart differ, and so do ids 2, 4, 8, 16 or 32 apart, which are neighbours in most grids."""
    return f"hue{(id + id // _HUES * 3) % _HUES}"


def figure(drawn: OwnershipMap) -> Figure:
    across, down = _edges(drawn.columns), _edges(drawn.rows) if len(drawn.shape) > 1 else []
    longest = max((len(owners(cell)) for row in drawn.cells for cell in row), default=0)
    tick = _pixels(max(across, default=0))
    box_width = max(
        min(80, max(28, _ROOM // max(1, len(drawn.columns)))), int(longest * CHARACTER) + 12, tick + 2
    )
    box_height = 26 if len(drawn.rows) > 8 else 36
    left = _MARGIN + (_pixels(max(down)) + 4 if down else _pixels(across[0]) // 2 if across else 0)
    boxes = tuple(
        Box(
            left + column * box_width,
            _TOP + row * box_height,
            cell,
            owners(cell) or "–",
            hue(cell.owners[0]) if cell.owners else "vacant",
            _description(drawn, row, column),
        )
        for row, cells in enumerate(drawn.cells)
        for column, cell in enumerate(cells)
    )
    return Figure(
        drawn,
        left + len(drawn.columns) * box_width + max(_MARGIN, tick // 2 + 2),
        _TOP + len(drawn.rows) * box_height + _MARGIN,
        box_width,
        box_height,
        boxes,
        tuple((left + n * box_width, _TOP - 10, edge) for n, edge in enumerate(across)),
        tuple((left - 7, _TOP + n * box_height + 4, edge) for n, edge in enumerate(down)),
    )


def ids(maps: Sequence[OwnershipMap]) -> list[int]:
    """The ids to offer for highlighting. Past the limit, the others are reached through their tiles."""
    return sorted({id for each in maps for row in each.cells for cell in row for id in cell.owners})[
        :_MAX_IDS
    ]


def _pixels(number: int) -> int:
    return int(len(str(number)) * CHARACTER)


def _edges(ranges: Sequence[tuple[int, int]]) -> list[int]:
    return [start for start, _ in ranges] + [end for _, end in ranges[-1:]]


def _description(drawn: OwnershipMap, row: int, column: int) -> str:
    cell = drawn.cells[row][column]
    ranges = [drawn.rows[row], drawn.columns[column]] if len(drawn.shape) > 1 else [drawn.columns[column]]
    where = " × ".join(f"[{start}, {end})" for start, end in ranges)
    noun = f"{drawn.worker}s" if len(cell.owners) > 1 else drawn.worker
    parts = [f"{where}: {noun} {owners(cell, 16)}" if cell.owners else f"{where}: no owner"]
    if cell.outside:
        parts.append("past the end")
    if cell.marked:
        parts.append("the violation")
    return "; ".join(parts)

"""A map of the cells around a wrong one: who writes each, and whether it is wrong too."""

from collections.abc import Callable, Sequence

from xeprove.results.counterexample import Cell, OwnershipMap
from xeprove.semantics.concrete import constant
from xeprove.semantics.memory import Buffer
from xeprove.validation.testing.differential import Difference, RunComparison
from xeprove.xegpu.indices import Index, dot

# Rows and columns of boxes. The largest window whose cells can be computed within the steps is drawn.
_WINDOWS = ((2, 4), (4, 8), (8, 16))
_STEPS = 60_000

Span = tuple[int, int]


def cell_map(run: RunComparison, found: Difference, at: Index, is_declared: bool) -> tuple[OwnershipMap, ...]:
    """`at` is the wrong cell's index in its buffer if that `is_declared`, and else its element's number."""
    buffer, kind = found.buffer, found.kind
    if buffer is None or kind is None or found.output or found.violation or not at:
        return ()
    wrong, view = [constant(x) for x in at], buffer.view if is_declared else None
    is_by_lane = run.pair.target.per_lane and not run.pair.splits
    tile = (1, 1) if run.pair.target.per_lane else _tile(run, found, buffer)
    level = "lane" if is_by_lane else "subgroup"
    title = f"who writes the cells of {buffer.name}{wrong[:-2] or ''}, and which are wrong"
    note = "" if tile == (1, 1) else "One cell of each box was compared."
    drawn: tuple[OwnershipMap, ...] = ()

    def address(index: Sequence[int]) -> int:
        """Of the cell in the plane of the wrong one that has these last indices."""
        moved = [new - old for new, old in zip(index[-len(wrong) :], wrong[-2:])]
        steps = [stride * buffer.bits for stride in view.strides[-2:]] if view else [kind.bits]
        return found.address + constant(dot(moved, steps))

    def box(index: Sequence[int]) -> Cell:
        threads = [write.thread for write in run.target.last_writes(buffer, address(index))]
        owners = {constant(each.lane if is_by_lane else each.subgroup) for each in threads}
        return Cell(tuple(sorted(owners)), marked=run.at_cell(buffer, address(index)) is not None)

    for counts in _WINDOWS:
        shape = [constant(n) for n in view.sizes] if view else [max(wrong[0], 0) + counts[1] * tile[1]]
        centre, extents = [0, *wrong][-2:], [1, *shape][-2:]
        if not all(0 <= x < n for x, n in zip(centre, extents)):
            return ()
        rows, columns = map(_spans, centre, extents, tile, counts)
        cells = None
        with run.at_most(_STEPS):
            cells = _boxes(rows, columns, centre, box)
        if cells is None:
            break
        drawn = (OwnershipMap(title, level, tuple(shape), rows, columns, cells, note),)
    return drawn


def _tile(run: RunComparison, found: Difference, buffer: Buffer) -> tuple[int, int]:
    """The last two extents of what one store of the output writes."""
    stores = [found.culprit.access] if found.culprit else run.target.stores.get(buffer, [])
    rows, columns = (1, 1, *(stores[0].footprint.shape if stores else ()))[-2:]
    return rows, columns


def _spans(wrong: int, extent: int, size: int, count: int) -> tuple[Span, ...]:
    first = wrong - wrong % (size * count)
    return tuple((x, min(x + size, extent)) for x in range(first, min(first + size * count, extent), size))


def _boxes(
    rows: Sequence[Span], columns: Sequence[Span], wrong: Sequence[int], box: Callable[[Sequence[int]], Cell]
) -> tuple[tuple[Cell, ...], ...]:
    def sample(*spans: Span) -> Sequence[int]:
        return (
            wrong
            if all(start <= x < end for x, (start, end) in zip(wrong, spans))
            else [start for start, _ in spans]
        )

    return tuple(tuple(box(sample(row, column)) for column in columns) for row in rows)

"""The tiles into which a layout cuts a value, for subgroups, instructions and lanes.

This is trusted. It says what a leftover cast means, and what the unused values of a unit test must be.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product
from math import prod

from xeprove.ir.core import Op, Value
from xeprove.semantics.values import Thread
from xeprove.smt.terms import Int
from xeprove.validation.pair import Pair
from xeprove.xegpu.distribution import Grid, field_of, grid_of
from xeprove.xegpu.indices import Index, Shape, indices, reshape
from xeprove.xegpu.layout import Layout

_MAX_TILES = 1 << 14


@dataclass(frozen=True)
class Tile:
    """One round of the subgroups, one instruction tile within that, and each lane's share of it."""

    shape: Shape
    # The same elements, before they are flattened to `shape`.
    local: Shape
    offset: Shape
    subgroups: Grid | None = None
    round: Shape = ()
    first_id: int = 0
    lanes: Grid | None = None

    @property
    def elements(self) -> int:
        """How many elements all ids together hold in it."""
        grids = [grid for grid in (self.subgroups, self.lanes) if grid]
        copies = (
            min(count, -(-n // size)) for g in grids for count, size, n in zip(g.counts, g.tile, g.shape)
        )
        return prod(self.shape) * prod(copies)

    def _origin(self, thread: Thread) -> Index:
        if self.subgroups is None:
            return self.offset
        return tuple(
            a + b
            for a, b in zip(self.offset, self.subgroups.start(thread.subgroup - self.first_id, self.round))
        )

    def place(self, thread: Thread, index: Index) -> Index:
        index = reshape(index, self.shape, self.local)
        if self.lanes is not None:
            index = self.lanes.place(thread.lane, index)
        return tuple(start + x for start, x in zip(self._origin(thread), index))

    def locate(self, thread: Thread, index: Index) -> tuple[Int | None, Index]:
        index, lane = tuple(x - start for x, start in zip(index, self._origin(thread))), None
        if self.lanes is not None:
            lane, index = self.lanes.owner(index)
        return lane, reshape(index, self.local, self.shape)


def identity(shape: Shape) -> Tile:
    return Tile(shape, shape, (0,) * len(shape))


def _lane_grids(pair: Pair, layout: Layout, block: Shape) -> list[Grid]:
    if pair.source.per_lane or not pair.target.per_lane:
        return []
    if layout.lane_layout:
        return list(filter(None, [grid_of(layout, "lane", block)]))
    # With none written, the lanes lie along one dimension.
    ones = (1,) * len(block)
    along = [(*ones[:dim], pair.launch.lanes, *ones[dim + 1 :]) for dim in reversed(range(len(block)))]
    return [Grid(counts, ones, ones, block) for counts in along]


def tilings(pair: Pair, op: Op, layout: Layout, whole: Shape, part: Shape) -> Iterator[list[Tile]]:
    """Each way in which the layout cuts `whole` into values of the shape `part`, as the list of those."""
    subgroups = grid_of(layout, "sg", whole) if pair.splits else None
    share, rounds = (subgroups.tile, subgroups.rounds) if subgroups else (whole, ())
    blocks = [share, field_of(layout, "inst_data", len(whole)), part if len(part) == len(whole) else None]
    for block in dict.fromkeys(filter(lambda each: each is not None, blocks)):
        assert block is not None
        counts = [n // size for n, size in zip(share, block)]
        if any(n % size for n, size in zip(share, block)) or prod(counts) * prod(rounds) > _MAX_TILES:
            continue
        for grid in [*_lane_grids(pair, layout, block), None]:
            local = grid.share if grid else block
            if local == part or (prod(local) == prod(part) and (grid or block == whole)):
                offsets = [tuple(x * size for x, size in zip(at, block)) for at in indices(counts)]
                first = pair.first_ids.get(op, 0)
                yield [
                    Tile(part, local, at, subgroups, turn, first, grid)
                    for turn, at in product(indices(rounds), offsets)
                ]


def layout_of(pair: Pair, value: Value) -> Layout | None:
    """The layout that the input gives a value."""
    for _ in range(8):
        if (op := value.op) is not None:
            names = ("target_layout", "layout", "layout_cd", f"layout_result_{value.index}")
            found = [op.attributes.get(name) for name in names] + [each.type.layout for each in op.operands]
            if layout := next((each for each in found if isinstance(each, Layout)), None):
                return layout
        if value not in pair.origins:
            break
        value = pair.origins[value][0]
    return None

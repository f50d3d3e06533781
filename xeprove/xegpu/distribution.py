"""How one level of a layout distributes a value to its subgroups or lanes, round by round."""

from collections.abc import Sequence
from dataclasses import dataclass

from xeprove.smt.terms import Int, product
from xeprove.xegpu.indices import Index, Shape, dot, known
from xeprove.xegpu.layout import Layout, Sizes


@dataclass(frozen=True)
class Grid:
    """The subgroups or lanes of one level along the dimensions of a value."""

    counts: Shape
    # What one step along each dimension adds to the id.
    strides: Shape
    # What one id holds in one round, and the extents at which a start wraps around.
    tile: Shape
    shape: Shape

    def start(self, id: Int, rounds: Index) -> Index:
        return tuple(
            (turn * min(n, count * size) + id // stride % count * size) % n
            for turn, count, stride, size, n in zip(rounds, self.counts, self.strides, self.tile, self.shape)
        )

    @property
    def rounds(self) -> Shape:
        return tuple(-(-n // (count * size)) for n, count, size in zip(self.shape, self.counts, self.tile))

    @property
    def share(self) -> Shape:
        """The shape of all that one id holds."""
        return tuple(n * size for n, size in zip(self.rounds, self.tile))

    def place(self, id: Int, index: Index) -> Index:
        """From an index in one id's share to one in the whole."""
        starts = self.start(id, tuple(x // size for x, size in zip(index, self.tile)))
        return tuple(start + x % size for start, x, size in zip(starts, index, self.tile))

    def owner(self, index: Index) -> tuple[Int, Index]:
        """The way back: the first id that holds an element, and the index in its share."""
        along = list(zip(index, self.tile, self.counts))
        id = dot([x // size % count for x, size, count in along], self.strides)
        return id, tuple(x // (count * size) * size + x % size for x, size, count in along)


def id_strides(grid: Sizes, order: Sequence[int]) -> Sizes:
    """What one step along each dimension of a grid adds to an id. `order` lists them fastest first."""
    return tuple(product(grid[faster] for faster in order[: order.index(dim)]) for dim in range(len(grid)))


def field_of(layout: Layout, field: str, rank: int) -> Shape | None:
    """A field's entries for a value of this rank. None if it is not written, or does not fit."""
    sizes = getattr(layout, field)
    if not sizes or len(sizes) != layout.rank or len(layout.kept) != rank or min(sizes) < 1:
        return None
    return tuple(sizes[dim] for dim in layout.kept)


def grid_of(layout: Layout, level: str, shape: Shape) -> Grid | None:
    counts, order = field_of(layout, f"{level}_layout", len(shape)), layout.effective_order
    if counts is None or sorted(order) != list(range(layout.rank)):
        return None
    root = getattr(layout, f"{level}_layout")
    strides = known(layout.keep(id_strides(root, order)))
    tile = field_of(layout, f"{level}_data", len(shape)) or tuple(
        max(n // c, 1) for n, c in zip(shape, counts)
    )
    return Grid(counts, strides, tile, shape)

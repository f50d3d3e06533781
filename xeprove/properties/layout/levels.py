"""Well-formedness, the sizes that may be left out, and the levels of a layout."""

from dataclasses import dataclass, replace
from functools import cached_property

from xeprove.smt import logic, terms
from xeprove.smt.logic import Bool
from xeprove.smt.terms import Int
from xeprove.xegpu.layout import SIZE_FIELDS, Layout, Sizes

_PAIRS = (("sg_layout", "sg_data"), ("lane_layout", "lane_data"))


@dataclass(frozen=True)
class DistributionLevel:
    """One step of distribution: what the hooks are given, and the ids that own its tiles."""

    # "subgroup", "instruction" or "lane".
    name: str
    layout: Layout
    shape: Sizes

    @cached_property
    def grid(self) -> Sizes:
        """The grid along the dimensions of the shape."""
        return self.layout.keep(self.layout.grid)

    @cached_property
    def tile(self) -> Sizes:
        return self.layout.keep(self.layout.tile)

    @cached_property
    def ids(self) -> Int:
        return terms.product(self.layout.grid)

    @cached_property
    def sliced_grid(self) -> Int:
        return terms.product(size for dim, size in enumerate(self.layout.grid) if dim not in self.layout.kept)

    @cached_property
    def has_meaning(self) -> Bool:
        """Whether the two paths are to agree here.

        That is so of every level. But the lanes of an attribute as written are put on a shape that
        `accepts` never tested them against, and mean nothing if a round of them leaves a remainder.
        """
        return as_written(self.layout, self.shape) is None or self.has_whole_rounds

    @cached_property
    def has_whole_rounds(self) -> Bool:
        sides = zip(self.shape, self.grid, self.tile)
        return logic.all_of(
            logic.eq(size % logic.minimum(size, grid * tile), 0) for size, grid, tile in sides
        )

    def owner_name(self, id: int) -> str:
        """The owner with this id, as a message names it."""
        return "the instruction split" if self.name == "instruction" else f"{self.name} {id}"


def malformed(layout: Layout, shape: Sizes) -> str | None:
    """What is wrong with the form of a layout on a shape. Unknown sizes are taken to be positive."""
    fields = {name: sizes for name in SIZE_FIELDS if (sizes := getattr(layout, name)) is not None}
    for grid, tile in _PAIRS:
        if tile in fields and grid not in fields:
            return f"{tile} is given without {grid}"
    if not fields:
        return "the layout has none of sg_layout, inst_data and lane_layout"
    first = next(iter(fields))
    for name, sizes in fields.items():
        if not sizes:
            return f"{name} is empty"
        if len(sizes) != len(fields[first]):
            return f"{name} has rank {len(sizes)}, but {first} has rank {len(fields[first])}"
    for name, sizes in (*fields.items(), ("the shape", shape)):
        for size in sizes:
            if isinstance(size, int) and size < 1:
                return f"{name} has the size {size}, which is not positive"
    if sorted(layout.effective_order) != list(range(layout.rank)):
        return f"order {list(layout.effective_order)} is not a permutation of 0 to {layout.rank - 1}"
    rank = layout.rank
    for dims in layout.slices:
        if len(set(dims)) < len(dims):
            return f"slice dims {list(dims)} repeat a dimension"
        if not all(0 <= dim < rank for dim in dims):
            return f"slice dims {list(dims)} are out of range for a parent of rank {rank}"
        rank -= len(dims)
    if rank != len(shape):
        return f"the layout has rank {rank}, but the shape has rank {len(shape)}"
    return None


def completed(layout: Layout, shape: Sizes) -> tuple[Layout, Bool]:
    """A well-formed layout with sg_data and lane_data filled in, and whether they came out whole."""
    whole: list[Bool] = []
    for grid_name, tile_name in _PAIRS:
        grid = getattr(layout, grid_name)
        if grid and getattr(layout, tile_name) is None:
            extents = dict(zip(layout.kept, shape))
            tile = tuple(
                logic.maximum(extents[d] // size, 1) if d in extents else 1 for d, size in enumerate(grid)
            )
            whole += [logic.eq(extent % grid[dim], 0) for dim, extent in extents.items()]
            layout = (
                replace(layout, sg_data=tile) if tile_name == "sg_data" else replace(layout, lane_data=tile)
            )
        if left := layout.inst_data or layout.sg_data:
            shape = layout.keep(left)
    return layout, logic.all_of(whole)


def levels(layout: Layout, shape: Sizes) -> list[DistributionLevel]:
    """The levels of a completed layout, outermost first. Each works on a tile of the one before."""
    found = []
    bare = Layout(order=layout.order, slices=layout.slices)
    if layout.sg_layout:
        found.append(DistributionLevel("subgroup", layout, shape))
    if layout.inst_data:
        # A single lane takes every instruction tile in turn.
        single = replace(bare, lane_layout=(1,) * layout.rank, lane_data=layout.inst_data)
        found.append(DistributionLevel("instruction", single, found[-1].tile if found else shape))
    if layout.lane_layout:
        lanes = replace(bare, lane_layout=layout.lane_layout, lane_data=layout.lane_data)
        found.append(DistributionLevel("lane", lanes, found[-1].tile if found else shape))
    return found


def as_written(layout: Layout, shape: Sizes) -> DistributionLevel | None:
    """The attribute on the whole shape, where that is not one of its levels already."""
    return (
        DistributionLevel("lane", layout, shape)
        if layout.lane_layout and layout.inst_data and not layout.sg_layout
        else None
    )

"""Layouts in LLVM main of mid-2026: where it departs from `reference`."""

from xeprove.lang import tile_offsets

extends = "reference"


def has_distributed_shape(shape, grid, tile):
    """Whether computeDistributedShape succeeds (read, not run): whole rounds, or a broadcast."""
    return all(s % (g * t) == 0 or s == t for s, g, t in zip(shape, grid, tile))


def accepts(layout, shape):
    """DistributeLayoutAttr::isDistributable (read, not run).

    The inner levels are tested against a subgroup's whole share, although lowering hands them
    one sg_data tile at a time.
    """
    if layout.sg_layout:
        grid, tile = keep(layout, layout.sg_layout), keep(layout, layout.sg_data)
        if not has_distributed_shape(shape, grid, tile):
            return False
        shape = [s // g if s % (g * t) == 0 else s for s, g, t in zip(shape, grid, tile)]
    if layout.inst_data:
        if any(s % i != 0 for s, i in zip(shape, keep(layout, layout.inst_data))):
            return False
        shape = keep(layout, layout.inst_data)
    return has_distributed_shape(shape, keep(layout, layout.lane_layout), keep(layout, layout.lane_data))


def static_coords(layout, shape, id):
    """computeStaticDistributedCoords (read, not run).

    A lane-level layout with inst_data takes id 0 and inst_data as its tile. The dynamic path has
    no such case.
    """
    grid, tile = outer_level(layout)
    if layout.inst_data and not layout.sg_layout:
        id, tile = 0, layout.inst_data
    place = [0] * layout.rank
    stride = 1
    for dim in layout.order:
        place[dim] = id // stride % grid[dim]
        stride = stride * grid[dim]
    kept = flatten(layout.rank, layout.slices)
    unit = [min(shape[i], grid[dim] * tile[dim]) for i, dim in enumerate(kept)]
    for base in tile_offsets(shape, unit):
        yield [(base[i] + place[dim] * tile[dim]) % shape[i] for i, dim in enumerate(kept)]

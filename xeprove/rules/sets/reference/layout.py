"""Layouts: sound rules for who holds what. xeprove parses this file and never runs it."""

from xeprove.lang import tile_offsets


def flatten(rank, slices):
    """Hook. The root dimensions that survive the slices, which are listed innermost first.

    Follows SliceAttr::flatten (run on 22.1.8).
    """
    kept = list(range(rank))
    for dims in slices:
        kept = [dim for position, dim in enumerate(kept) if position not in dims]
    return kept


def delinearize(id, grid, order):
    """Hook. A worker's place in the grid. `order` names dimensions, fastest first.

    Follows LayoutAttr::delinearizeId (run on 22.1.8).
    """
    place = [0] * len(grid)
    for dim in order:
        place[dim] = id % grid[dim]
        id = id // grid[dim]
    return place


def keep(layout, values):
    if not values:
        return []
    return [values[dim] for dim in flatten(layout.rank, layout.slices)]


def outer_level(layout):
    if layout.sg_layout:
        return layout.sg_layout, layout.sg_data
    return layout.lane_layout, layout.lane_data


def splits_evenly(shape, grid, tile):
    return all(s % (g * t) == 0 or (s % t == 0 and (g * t) % s == 0) for s, g, t in zip(shape, grid, tile))


def accepts(layout, shape):
    """Hook. Each level splits what the one above leaves into whole rounds, or wraps evenly."""
    if layout.sg_layout:
        if not splits_evenly(shape, keep(layout, layout.sg_layout), keep(layout, layout.sg_data)):
            return False
        shape = keep(layout, layout.sg_data)
    if layout.inst_data:
        if any(s % i != 0 for s, i in zip(shape, keep(layout, layout.inst_data))):
            return False
        shape = keep(layout, layout.inst_data)
    return splits_evenly(shape, keep(layout, layout.lane_layout), keep(layout, layout.lane_data))


def accepts_missing_data():
    """Hook. Whether sg_data or lane_data may be left out. The other hooks see it filled in."""
    return True


def dynamic_coords(layout, shape, id):
    """Hook. Tile starts as the emitted IR computes them.

    Follows computeDistributedCoords and genCoordinates (run on 22.1.8).
    """
    grid, tile = outer_level(layout)
    place = keep(layout, delinearize(id, grid, layout.order))
    grid, tile = keep(layout, grid), keep(layout, tile)
    local = [p * t for p, t in zip(place, tile)]
    unit = [min(s, g * t) for s, g, t in zip(shape, grid, tile)]
    for base in tile_offsets(shape, unit):
        yield [(b + x) % s for b, x, s in zip(base, local, shape)]


def static_coords(layout, shape, id):
    """Hook. Tile starts as the compiler computes them for itself, with no IR.

    Follows computeStaticDistributedCoords of main (read, not run), less its case for inst_data.
    """
    grid, tile = outer_level(layout)
    place = [0] * layout.rank
    stride = 1
    for dim in layout.order:
        place[dim] = id // stride % grid[dim]
        stride = stride * grid[dim]
    kept = flatten(layout.rank, layout.slices)
    unit = [min(shape[i], grid[dim] * tile[dim]) for i, dim in enumerate(kept)]
    for base in tile_offsets(shape, unit):
        yield [(base[i] + place[dim] * tile[dim]) % shape[i] for i, dim in enumerate(kept)]

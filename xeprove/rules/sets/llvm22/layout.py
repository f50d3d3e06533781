"""Layouts in LLVM 22.1: where it departs from `reference`."""

extends = "reference"


def each_divides(divisors, values):
    return all(value % divisor == 0 for divisor, value in zip(divisors, values))


def accepts(layout, shape):
    """XeGPUDialect::isEvenlyDistributable (run on 22.1.8).

    The grid and the tile are tested apart, so a tile may be admitted that leaves the shape. Each
    side of an "or" must hold in all dimensions together, and lanes may not wrap.
    """
    if layout.sg_layout:
        grid, tile = keep(layout, layout.sg_layout), keep(layout, layout.sg_data)
        if each_divides(grid, shape):
            share = [s // g for s, g in zip(shape, grid)]
            if not (each_divides(tile, share) or each_divides(share, tile)):
                return False
        elif not (each_divides(shape, grid) and (each_divides(tile, shape) or each_divides(shape, tile))):
            return False
        shape = tile
    if layout.inst_data:
        if not each_divides(keep(layout, layout.inst_data), shape):
            return False
        shape = keep(layout, layout.inst_data)
    units = [g * t for g, t in zip(keep(layout, layout.lane_layout), keep(layout, layout.lane_data))]
    return each_divides(units, shape)

"""A rule file as commit 9dac655 read it: LLVM 22's rules, with a slip in the static path."""
# ruff: noqa: F821

from xeprove.lang import tile_offsets

extends = "llvm22"


def static_coords(layout, shape, id):
    grid, tile = outer_level(layout)
    place = keep(layout, delinearize(id, grid, layout.order))
    unit = [min(s, g * t) for s, g, t in zip(shape, keep(layout, grid), keep(layout, tile))]
    for base in tile_offsets(shape, unit):
        yield [(b + p) % s for b, p, s in zip(base, place, shape)]

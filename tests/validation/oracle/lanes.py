"""Which lane holds which element, in the hardware's block instructions and in a warp region."""

from functools import cache
from math import prod

import numpy as np

from tests.validation.oracle.values import UnmodelledError


@cache
def block_places(blocks, height, width, bits, lanes, is_packed=False, is_transposed=False):
    """For each lane and slot, a flat index into `blocks` row-major tiles.

    A tile is a grid of units: single elements, or 32-bit words if it is packed or transposed. Each row
    of the grid is cut evenly among the lanes, and rows that are too short are joined first.
    """
    word = max(32 // bits, 1)
    tiles = np.arange(blocks * height * width).reshape(blocks, height, width)
    try:
        if is_transposed:
            grid = tiles.reshape(blocks, height, -1, word).swapaxes(1, 2)
        elif is_packed:
            grid = tiles.reshape(blocks, -1, word, width).swapaxes(2, 3)
        else:
            grid = tiles[..., None]
        run = max(grid.shape[2] // lanes, 1) * grid.shape[3]
        return grid.reshape(blocks, -1, lanes, run).transpose(2, 0, 1, 3).reshape(lanes, -1)
    except ValueError:
        raise UnmodelledError(f"a {height}x{width} tile among {lanes} lanes") from None


def warp_places(whole, part, lanes):
    """For each element of each lane's part, a flat index into the whole vector. Lanes take turns."""
    shape = whole.type.shape
    grid = [size // share for size, share in zip(shape, part)]
    if len(shape) != len(part) or prod(grid) != lanes:
        raise UnmodelledError(f"a warp region that deals {whole.type} in parts of {part}")
    layout = whole.op.attributes.get(f"layout_result_{whole.index}") if whole.op else None
    runs = layout.keep(layout.lane_data) if layout and layout.lane_data else (1,) * len(shape)
    coordinates = []
    for slot, lane, count, run in zip(np.indices(part), np.unravel_index(np.arange(lanes), grid), grid, runs):
        coordinates.append((slot // run * count + lane.reshape(-1, *(1,) * len(part))) * run + slot % run)
    return np.ravel_multi_index(coordinates, shape)

"""Scattered loads and stores in LLVM main of mid-2026, which has no chunk_size."""


def scatter_max_bytes(target):
    """The uArch tables limit a lane's share, and not the total (read, not run)."""
    return 0


def accepts_scatter(op):
    """The scattered patterns of XeGPUSgToLaneDistribute.cpp after PR 205122 (read, not run).

    Value, offsets and mask have one shape, in which all dimensions but the last are 1.
    """
    if op.chunk_size != 1 or op.lane_layout[-1] != 1 or op.lane_data[-1] != 1:
        return False
    if any(extent != 1 for extent in op.shape[:-1]) or op.lane_data[-2] > op.target.max_chunk:
        return False
    rounds = zip(op.shape, op.lane_layout, op.lane_data)
    return all(extent % (grid * tile) == 0 or extent == tile for extent, grid, tile in rounds)

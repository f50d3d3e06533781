"""Scattered loads and stores in LLVM main, which has no chunk_size."""


def accepts_scatter(op):
    """What verifies both before and after --xegpu-sg-to-lane-distribute (run on main).

    Value, offsets and mask have one shape, in which all dimensions but the last are 1.
    """
    if op.chunk_size != 1 or op.lane_layout[-1] != 1 or op.lane_data[-1] != 1:
        return False
    is_flat = all(extent == 1 for extent in op.shape[:-1])
    return is_flat and has_distributed_shape(op.shape, op.lane_layout, op.lane_data)

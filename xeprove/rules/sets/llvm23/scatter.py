"""Scattered loads and stores in LLVM 23.1, which still has chunk_size."""


def accepts_scatter(op):
    """What verifies both before and after --xegpu-sg-to-lane-distribute (run on 23.1.4).

    The offsets have one dimension that is not 1. With a chunk, a lane holds one offset and all of
    its chunk. Nothing tests the packing or the size.
    """
    if any(extent != 1 for extent in op.shape[:-1]):
        return False
    if not has_distributed_shape([*op.shape, op.chunk_size], op.lane_layout, op.lane_data):
        return False
    if op.chunk_size == 1:
        return op.lane_layout[-1] == 1 and op.lane_data[-1] == 1
    has_one_offset = op.lane_data[-2] == 1 and op.shape[-1] in (1, op.lane_layout[-2])
    return has_one_offset and (op.lane_layout[-1] == 1 or op.lane_data[-1] == op.chunk_size)

"""Scattered loads and stores in LLVM 22.1: nothing keeps a chunk in one lane."""


def scatter_max_bytes(target):
    """No verifier limits the total size (run on 22.1.8)."""
    return 0


def accepts_scatter(op):
    """TensorDescType::verify with a scatter_tdesc_attr (run on 22.1.8).

    This is the stricter of two forms. A load or store that takes its offsets directly is not
    tested at all.
    """
    packed = max(1, op.target.packing_bits // op.bits)
    if op.chunk_size > 1 and (op.chunk_size % packed != 0 or op.lane_data[-1] % packed != 0):
        return False
    rounds = zip([*op.shape, op.chunk_size], op.lane_layout, op.lane_data)
    return all(extent % (grid * tile) == 0 for extent, grid, tile in rounds)

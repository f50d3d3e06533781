"""Either lane_data of the review of PR 127920, with chunks aligned to 32 bits and the total limited."""


def accepts_scatter(op):
    either = op.lane_data[-1] in (op.chunk_size, 32 // op.bits)
    aligned = fills_packing_units(op, op.chunk_size)
    return chunk_stays_in_a_lane(op) and either and aligned and within_max_bytes(op)

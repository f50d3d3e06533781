"""The chunk rule that PR 127920 merged: lane_data is as many elements as fill 32 bits."""


def accepts_scatter(op):
    return chunk_stays_in_a_lane(op) and (op.chunk_size == 1 or op.lane_data[-1] == 32 // op.bits)

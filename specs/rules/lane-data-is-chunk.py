"""The chunk rule before llvm-project PR 127920: lane_data equals the chunk size."""


def accepts_scatter(op):
    return chunk_stays_in_a_lane(op) and op.lane_data[-1] == op.chunk_size

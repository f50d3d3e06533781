"""A wrong distribution: it merges the offsets of one lane_data tile, as if they were consecutive."""


def lane_offset(op, lane, slot, own):
    within_tile = slot % op.lane_data[-2]
    return [own - within_tile, within_tile * op.chunk_size]

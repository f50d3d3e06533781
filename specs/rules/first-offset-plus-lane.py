"""A wrong distribution: it takes the offsets to be consecutive, and adds the lane id to the first."""


def lane_offset(op, lane, slot, own):
    return [0, lane]

"""A wrong distribution: the first mask bit governs every lane."""


def lane_mask(op, lane, slot, own):
    return 0

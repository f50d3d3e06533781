"""Scattered loads and stores: which chunks are allowed, and what each lane does."""

from xeprove.lang import prod


def scatter_max_bytes(target):
    """Hook. The most that one instruction may move, or 0 for no limit. This is the XeGPU RFC's."""
    return 512


def chunk_stays_in_a_lane(op):
    rounds = zip([*op.shape, op.chunk_size], op.lane_layout, op.lane_data)
    return op.lane_layout[-1] == 1 and all(extent % (grid * tile) == 0 for extent, grid, tile in rounds)


def fills_packing_units(op, elements):
    return op.chunk_size == 1 or elements * op.bits % op.target.packing_bits == 0


def within_max_bytes(op):
    return op.max_bytes == 0 or prod(op.shape) * op.chunk_size * op.bits <= 8 * op.max_bytes


def accepts_scatter(op):
    """Hook. Each lane holds whole chunks, made of whole 32-bit units, and the total is in the limit."""
    return chunk_stays_in_a_lane(op) and fills_packing_units(op, op.lane_data[-1]) and within_max_bytes(op)


def lane_slots(extent, grid, tile):
    """Hook. How many elements a lane holds along one dimension: one tile for each round."""
    return extent // min(extent, grid * tile) * tile


def lane_coordinate(extent, grid, tile, place, slot):
    """Hook. Along one dimension, the coordinate in this slot of the lane at this place in the grid."""
    unit = min(extent, grid * tile)
    return slot // tile * unit + place * tile % unit + slot % tile


def lane_holding(extent, grid, tile, coordinate):
    """Hook. The inverse of lane_coordinate: a [place, slot] that holds the coordinate."""
    return [coordinate // tile % grid, coordinate // (grid * tile) * tile + coordinate % tile]


def lane_offset(op, lane, slot, own):
    """Hook. [i, n], where the lane's access number `slot` starts at offsets[i] + n.

    `own` is the position that the offsets' layout gives to this slot. Follows LoadDistribution and
    StoreDistribution (run on 22.1.8).
    """
    return [own, 0]


def lane_mask(op, lane, slot, own):
    """Hook. The position of the mask bit that governs the access. `own` is the one that the lane holds."""
    return own

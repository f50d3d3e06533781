"""Ids, and exchanges between lanes."""

import numpy as np

from tests.validation.oracle.table import means
from tests.validation.oracle.values import POISON, U64, Array, UnmodelledError


def _threads(subgroup, op):
    """A workgroup is laid out along x."""
    if op.attributes["dimension"].word != "x":
        return 0, 1
    width = subgroup.workgroup.width
    return subgroup.number * width.lanes + np.arange(subgroup.lanes), width.subgroups * width.lanes


_IDS = {
    "gpu.lane_id": lambda subgroup, op: np.arange(subgroup.lanes),
    "gpu.subgroup_id": lambda subgroup, op: subgroup.number,
    "gpu.thread_id": lambda subgroup, op: _threads(subgroup, op)[0],
    "gpu.block_id": lambda subgroup, op: subgroup.workgroup.start.block[op.attributes["dimension"].word],
}
_SIZES = {
    "gpu.subgroup_size": lambda subgroup, op: subgroup.workgroup.width.lanes,
    "gpu.num_subgroups": lambda subgroup, op: subgroup.workgroup.width.subgroups,
    "gpu.block_dim": lambda subgroup, op: _threads(subgroup, op)[1],
    "gpu.grid_dim": lambda subgroup, op: subgroup.workgroup.start.grid[op.attributes["dimension"].word],
}


@means(*_IDS, *_SIZES)
def launch_value(subgroup, op):
    value = np.full(subgroup.lanes, (_IDS.get(op.name) or _SIZES[op.name])(subgroup, op), U64)
    if "upper_bound" in op.attributes:
        subgroup.forbid(
            value + U64(op.name in _IDS) > op.attributes["upper_bound"], "an upper_bound is broken"
        )
    return Array(value)


@means("gpu.shuffle")
def shuffle(subgroup, op, value, offset, width):
    mode, lane = op.attributes["mode"].word, np.arange(subgroup.lanes)
    distance, limit = offset.signed(32), width.signed(32)
    source = {"xor": lane ^ distance, "up": lane - distance, "down": lane + distance, "idx": distance}[mode]
    is_valid = (source >= 0) & (source < limit)
    exists = (source >= 0) & (source < subgroup.lanes) & subgroup.active[source % subgroup.lanes]
    # A lane past the width has a value only if it trades within a group of that many lanes.
    is_defined = exists & np.where(lane < limit, is_valid, (mode == "xor") & (distance < limit))
    flags = offset.flags | width.flags
    result = value[source % subgroup.lanes]
    result.flags = (result.flags.T | flags | ~is_defined * POISON).T
    return [result, Array(is_valid.astype(U64), flags | (lane >= limit) * POISON)]


@means("xegpu.lane_shuffle")
def lane_shuffle(subgroup, op, value):
    subgroup.together(op)
    if value.bits.ndim != 2:
        raise UnmodelledError("a lane_shuffle of a vector whose rank is not 1")
    if op.attributes["mode"].word == "pack":
        return value.moved(lambda x: x.T.reshape(x.shape))
    return value.moved(lambda x: x.reshape(x.shape[::-1]).T)

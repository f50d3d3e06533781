"""Ops that make vectors or move their elements."""

import numpy as np

from tests.validation.oracle.table import means
from tests.validation.oracle.values import (
    POISON,
    U64,
    Array,
    UnmodelledError,
    joined,
    merged,
    padded,
    poison,
    regrouped,
    width_of,
)


@means("vector.step")
def step(subgroup, op):
    return subgroup.spread(np.arange(op.results[0].type.count))


@means("vector.constant_mask", "vector.create_mask")
def mask(subgroup, op, *operands):
    shape = op.results[0].type.shape
    ends = (
        joined([x[:, None] for x in operands])
        if operands
        else subgroup.spread(op.attributes["mask_dim_sizes"])
    )
    inside = (np.indices(shape) < padded(ends.signed(), len(shape) + 2)).all(1)
    return Array(
        inside.astype(U64), np.broadcast_to(padded(merged(ends.flags, 1), inside.ndim), inside.shape)
    )


@means("vector.broadcast", "vector.splat")
def broadcast(subgroup, op, value):
    shape = subgroup.shape(op.results[0])
    aligned = value.reshape(subgroup.lanes, *(1,) * (len(shape) - value.bits.ndim), *value.shape[1:])
    return aligned if aligned.shape == shape else aligned.moved(lambda x: np.broadcast_to(x, shape))


@means("vector.shape_cast", "vector.bitcast", "arith.bitcast", "llvm.bitcast", "xegpu.convert_layout")
def reinterpret(subgroup, op, value):
    old, new = width_of(op.operands[0].type), width_of(op.results[0].type)
    return regrouped(value, old, new).reshape(*subgroup.shape(op.results[0]))


@means("builtin.unrealized_conversion_cast")
def unrealized_cast(subgroup, op, *operands):
    """Only a cast that changes the name of a type, or its layout, has a meaning."""
    if len(operands) == len(op.results) == 1:
        old, new = op.operands[0].type, op.results[0].type
        if old.kind == new.kind == "tensor_desc" and old.shape == new.shape:
            return operands[0]
        if {old.kind, new.kind} <= {"int", "index", "vector"} and old.count == new.count:
            return reinterpret(subgroup, op, *operands)
    raise UnmodelledError("an unrealized cast between different types")


@means("vector.transpose")
def transpose(subgroup, op, value):
    return value.moved(lambda x: x.transpose(0, *(dim + 1 for dim in op.attributes["permutation"])))


def _position(subgroup, op, dynamic, vector):
    """An index into the vector, and poison for the lanes in which it is out of bounds."""
    static = op.attributes.get("static_position")
    if not dynamic and -1 not in static:
        return (slice(None), *static), np.zeros(subgroup.lanes, np.uint8)
    position = subgroup.mixed(static, dynamic) if static else dynamic[0][:, None]
    outside = position.bits >= np.array(vector.shape[1 : 1 + position.shape[1]], U64)
    index = np.where(outside, 0, position.signed())
    return (np.arange(subgroup.lanes), *index.T), merged(position.flags | outside * POISON, 1)


@means("vector.extract", "llvm.extractelement")
def extract(subgroup, op, vector, *dynamic):
    index, flags = _position(subgroup, op, dynamic, vector)
    part = vector[index]
    return Array(part.bits, part.flags | padded(flags, part.bits.ndim)).reshape(
        *subgroup.shape(op.results[0])
    )


def _replaced(vector, index, part):
    result = vector.moved(np.copy)
    result.bits[index], result.flags[index] = part.bits, part.flags
    return result


@means("vector.insert")
def insert(subgroup, op, part, vector, *dynamic):
    index, flags = _position(subgroup, op, dynamic, vector)
    result = _replaced(vector, index, part)
    result.flags |= padded(flags, result.bits.ndim)
    return result


@means("llvm.insertelement")
def insert_element(subgroup, op, vector, part, position):
    return insert(subgroup, op, part, vector, position)


@means("vector.extract_strided_slice")
def extract_slice(subgroup, op, vector):
    return vector[:, *(slice(at, at + n) for at, n in zip(op.attributes["offsets"], op.attributes["sizes"]))]


@means("vector.insert_strided_slice")
def insert_slice(subgroup, op, part, vector):
    offsets, leading = op.attributes["offsets"], vector.bits.ndim - part.bits.ndim
    box = (slice(at, at + n) for at, n in zip(offsets[leading:], part.shape[1:]))
    return _replaced(vector, (slice(None), *offsets[:leading], *box), part)


@means("vector.from_elements")
def from_elements(subgroup, op, *elements):
    return joined([each[:, None] for each in elements]).reshape(*subgroup.shape(op.results[0]))


@means("vector.to_elements")
def to_elements(subgroup, op, vector):
    flat = vector.reshape(subgroup.lanes, -1)
    return [flat[:, position] for position in range(len(op.results))]


@means("vector.shuffle", "llvm.shufflevector")
def shuffle(subgroup, op, first, second):
    """The mask's -1 picks the poison that is put at the end."""
    return joined([first, second, poison(first[:, :1].shape)])[:, list(op.attributes["mask"])]


@means("vector.interleave")
def interleave(subgroup, op, first, second):
    return joined([first[..., None], second[..., None]], -1).reshape(*subgroup.shape(op.results[0]))


@means("vector.deinterleave")
def deinterleave(subgroup, op, vector):
    return [vector[..., 0::2], vector[..., 1::2]]

"""Accesses through pointers, small floats and shuffles, in the xevm and llvm dialects."""

import numpy as np

from tests.validation.oracle.dialects.memref import check_alignment
from tests.validation.oracle.lanes import block_places
from tests.validation.oracle.memory import space_of
from tests.validation.oracle.table import means
from tests.validation.oracle.values import UnmodelledError, computed, decoded, regrouped, width_of
from xeprove.ir.attributes import scalar_type

_SMALL_FLOATS = {"bf8": "f8E5M2", "f8": "f8E4M3FN", "e2m1": "f4E2M1FN"}


def _pointer_cells(subgroup, op, pointer_type, pointer, vector):
    """Consecutive elements for each lane, or for a block op, every element of a lane in turn."""
    index = np.arange(vector.count).reshape(1, *vector.shape)
    if op.name.startswith("xevm."):
        subgroup.together(op, pointer)
        index = block_places(1, vector.count, subgroup.lanes, width_of(vector), subgroup.lanes)
    index = np.broadcast_to(index.reshape(-1, *vector.shape), (subgroup.lanes, *vector.shape))
    cells = subgroup.cells(
        space_of(pointer_type), subgroup.known(pointer, "an address"), index, width_of(vector)
    )
    check_alignment(subgroup, op, cells)
    return cells


@means("llvm.load", "xevm.blockload")
def load(subgroup, op, pointer):
    return subgroup.load(_pointer_cells(subgroup, op, op.operands[0].type, pointer, op.results[0].type))


@means("llvm.store")
def store(subgroup, op, value, pointer):
    subgroup.store(_pointer_cells(subgroup, op, op.operands[1].type, pointer, op.operands[0].type), value)


@means("xevm.blockstore")
def block_store(subgroup, op, pointer, value):
    subgroup.store(_pointer_cells(subgroup, op, op.operands[0].type, pointer, op.operands[1].type), value)


def _surface_cells(subgroup, op, operands, vector):
    given = op.attributes
    subgroup.together(op, *operands)
    for operand in operands:
        subgroup.known(operand, f"an operand of {op.name}")
    width, height, pitch, x, y = (int(each.signed(32)[0]) for each in operands[1:])
    bits, shape = (
        given["elem_size_in_bits"],
        (given.get("v_blocks", 1), given["tile_height"], given["tile_width"]),
    )
    places = block_places(*shape, bits, subgroup.lanes, given.get("pack_register"), given.get("transpose"))
    if places.shape[1] * bits != vector.count * width_of(vector):
        raise UnmodelledError(f"{vector} as a lane's part of {shape} elements")
    block, row, column = np.unravel_index(places, shape)
    row, byte = y + row, (x + block * shape[2] + column) * (bits // 8)
    inside = (row >= 0) & (row < height) & (byte >= 0) & (byte < width)
    address = operands[0].signed()[:, None] + row * pitch + byte
    return subgroup.cells(space_of(op.operands[0].type), address, np.zeros_like(address), bits, inside)


@means("xevm.blockload2d")
def load_2d(subgroup, op, *operands):
    kind = op.results[0].type
    cells = _surface_cells(subgroup, op, operands, kind)
    return regrouped(subgroup.load(cells), cells.width, width_of(kind)).reshape(
        *subgroup.shape(op.results[0])
    )


@means("xevm.blockstore2d")
def store_2d(subgroup, op, *operands):
    kind = op.operands[-1].type
    cells = _surface_cells(subgroup, op, operands[:-1], kind)
    subgroup.store(cells, regrouped(operands[-1], width_of(kind), cells.width))


def _small_float(op, attribute):
    return scalar_type(_SMALL_FLOATS[op.attributes[attribute].body.split()[-1]])


@means("xevm.truncf")
def narrow(subgroup, op, value):
    small, result = _small_float(op, "dst_etype"), op.results[0]
    narrowed = computed(decoded(value.bits, op.operands[0].type), small, value.flags)
    return regrouped(narrowed, small.bits, width_of(result.type)).reshape(*subgroup.shape(result))


@means("xevm.extf")
def widen(subgroup, op, value):
    small, result = _small_float(op, "src_etype"), op.results[0]
    parts = regrouped(value, width_of(op.operands[0].type), small.bits).reshape(*subgroup.shape(result))
    return computed(decoded(parts.bits, small), result.type, parts.flags)


@means("xevm.bitcast_shuffle")
def shuffle_bits(subgroup, op, value):
    """The lanes' first components stand in one row of bits, then their second. The result is dealt alike."""
    subgroup.together(op)
    row = value.moved(lambda x: x.T.reshape(1, -1))
    cut = regrouped(row, width_of(op.operands[0].type), width_of(op.results[0].type))
    return cut.moved(lambda x: x.reshape(-1, subgroup.lanes).T).reshape(*subgroup.shape(op.results[0]))

"""XeGPU's accesses to memory.

A block descriptor is a view followed by the offsets that LLVM 22 keeps in it. A scattered descriptor is a
view of rank 1 followed by its offsets. A matrix descriptor is a byte address.
"""

from math import prod

import numpy as np

from tests.validation.oracle.dialects.memref import View, box
from tests.validation.oracle.lanes import block_places
from tests.validation.oracle.memory import space_of, stored_width
from tests.validation.oracle.table import grouped, means
from tests.validation.oracle.values import (
    POISON,
    Array,
    UnmodelledError,
    chosen,
    joined,
    padded,
    poison,
    width_of,
)


@means("xegpu.prefetch", "xegpu.fence", "xevm.prefetch", "xevm.memfence", "memref.dealloc")
def no_effect(subgroup, op, *operands):
    pass


@means("xegpu.alloc_nbarrier", "xegpu.nbarrier_arrive", "xegpu.nbarrier_wait")
def named_barrier(subgroup, op, *operands):
    """It orders nothing here, so a kernel that relies on one alone is seen to race."""


@means("xegpu.init_nbarrier")
def init_named_barrier(subgroup, op, number, count):
    return number


@means("xegpu.prefetch_nd", "xevm.blockprefetch2d")
def block_prefetch(subgroup, op, *operands):
    subgroup.together(op, *operands)


def _plus(old, new):
    """Fewer offsets than dimensions apply to the last ones."""
    start = old.shape[1] - new.shape[1]
    if start < 0:
        raise UnmodelledError("more offsets than dimensions")
    return joined([old[:, :start], Array(old.bits[:, start:] + new.bits, old.flags[:, start:] | new.flags)])


@means("xegpu.create_nd_tdesc")
def create_block_descriptor(subgroup, op, *operands):
    given, source = op.attributes, operands[0]
    *offsets, sizes, strides = grouped(op, operands)[1:]
    is_memref = op.operands[0].type.kind == "memref"
    view = source if is_memref else joined([source[:, None], subgroup.spread([0])])
    if given.get("const_shape"):
        geometry = (
            subgroup.mixed(given["const_shape"], sizes),
            subgroup.mixed(given["const_strides"], strides),
        )
        view = joined([view[:, :2], *geometry])
    origin = subgroup.spread([0] * (view.shape[1] // 2 - 1))
    if given.get("const_offsets"):
        origin = _plus(origin, subgroup.mixed(given["const_offsets"], offsets[0]))
    return joined([view, origin])


@means("xegpu.update_nd_offset")
def move_block_descriptor(subgroup, op, descriptor, *offsets):
    return _plus(descriptor, subgroup.mixed(op.attributes["const_offsets"], offsets))


def _block_cells(subgroup, op, kind, descriptor, dynamic, vector):
    """The cells of a block access, in the shape of its vector."""
    offsets = subgroup.mixed(op.attributes.get("const_offsets", ()), dynamic)
    fields = subgroup.known(_plus(descriptor, offsets), "a descriptor or an offset")
    rank = (fields.shape[1] - 2) // 3
    if rank < len(kind.shape):
        raise UnmodelledError("a tile of higher rank than its memory")
    blocks, bits = kind.parameters.get("array_length", 1), width_of(kind)
    places = np.arange(blocks * kind.count).reshape(1, blocks, *kind.shape)
    permutation, is_packed = op.attributes.get("transpose"), "packed" in op.attributes
    is_transposed = bool(permutation) and list(permutation) != sorted(permutation)
    if vector.count < places.size:
        subgroup.together(op, descriptor, offsets)
        width = kind.shape[-1] if len(kind.shape) > 1 else subgroup.lanes
        places = block_places(
            blocks, kind.count // width, width, bits, subgroup.lanes, is_packed, is_transposed
        )
    else:
        places = places.swapaxes(-1, -2) if is_transposed else places
        if is_packed and len(vector.shape) > len(kind.shape) and vector.shape[-1] == 32 // bits:
            places = places.reshape(1, -1, 32 // bits, places.shape[-1]).swapaxes(-1, -2)
    if places[0].size != vector.count:
        raise UnmodelledError(f"{vector} as a part of {kind}")
    block, *within = np.unravel_index(places.reshape(-1, *vector.shape), (blocks, *kind.shape))
    within[-1] = within[-1] + block * kind.shape[-1]
    coordinates = np.stack([0 * block] * (rank - len(within)) + within, 1)
    coordinates = coordinates + padded(fields[:, -rank:], coordinates.ndim)
    view = View.of(descriptor[:, :-rank])
    outside = view.outside(coordinates).any(1)
    if not kind.parameters.get("boundary_check", True):
        subgroup.assume_not(outside, "an unchecked block access is out of bounds")
        outside = np.False_
    return subgroup.cells(space_of(kind), view.base, view.index(coordinates), bits, ~outside)


@means("xegpu.load_nd")
def load_block(subgroup, op, descriptor, *offsets):
    return subgroup.load(
        _block_cells(subgroup, op, op.operands[0].type, descriptor, offsets, op.results[0].type)
    )


@means("xegpu.store_nd")
def store_block(subgroup, op, value, descriptor, *offsets):
    subgroup.store(
        _block_cells(subgroup, op, op.operands[1].type, descriptor, offsets, op.operands[0].type), value
    )


def _flat_view(subgroup, kind, base):
    if kind.kind != "memref":
        return joined([base[:, None], subgroup.spread([0, 0, 1])])
    if len(kind.shape) != 1:
        raise UnmodelledError(f"a scattered access to {kind}")
    return base


@means("xegpu.create_tdesc")
def create_scattered_descriptor(subgroup, op, base, offsets):
    return joined([_flat_view(subgroup, op.operands[0].type, base), offsets.reshape(subgroup.lanes, -1)])


@means("xegpu.update_offset")
def move_scattered_descriptor(subgroup, op, descriptor, offsets):
    return _plus(descriptor, offsets.reshape(subgroup.lanes, -1))


def _scattered_cells(subgroup, op, kind, operands, vector):
    if kind.kind == "tensor_desc":
        base, offsets = operands[0][:, :4], operands[0][:, 4:]
    else:
        base, offsets = _flat_view(subgroup, kind, operands[0]), operands[1].reshape(subgroup.lanes, -1)
    active = subgroup.known(operands[-1], "a mask").reshape(subgroup.lanes, -1) != 0
    if active.shape != offsets.shape or vector.count % offsets.shape[1]:
        raise UnmodelledError("a scattered access whose operands have different sizes")
    subgroup.forbid(
        (offsets.flags | base.flags.max(1, keepdims=True)) & POISON & active, "an address is poison"
    )
    run = op.attributes.get("contiguity", 1)
    if run > 1 and offsets.shape[1] % run == 0:
        steps = np.diff(offsets.signed().reshape(subgroup.lanes, -1, run))
        subgroup.forbid(steps != 1, "a broken contiguity")
    chunk, view, shape = vector.count // offsets.shape[1], View.of(base), (subgroup.lanes, *vector.shape)
    coordinates = (offsets.signed()[..., None] + np.arange(chunk)).reshape(shape)[:, None]
    active = active.repeat(chunk, 1).reshape(shape)
    return subgroup.cells(space_of(kind), view.base, view.index(coordinates), width_of(vector), active)


@means("xegpu.load")
def gather(subgroup, op, *operands):
    cells = _scattered_cells(subgroup, op, op.operands[0].type, operands, op.results[0].type)
    return chosen(cells.active, subgroup.load(cells), poison(cells.index.shape))


@means("xegpu.store")
def scatter(subgroup, op, value, *operands):
    subgroup.store(_scattered_cells(subgroup, op, op.operands[1].type, operands, op.operands[0].type), value)


@means("xegpu.create_mem_desc")
def create_matrix_descriptor(subgroup, op, source):
    view = View.of(source)
    address = view.base + view.offset * stored_width(width_of(op.operands[0].type)) // 8
    return Array(address.astype(np.uint64), source.flags[:, 0] | source.flags[:, 1])


def _matrix_index(kind, coordinates):
    """Blocks, and the elements in a block, are dense in the order of the strides."""
    shape = kind.shape
    strides = kind.parameters.get("stride") or [prod(shape[dim + 1 :]) for dim in range(len(shape))]
    block = kind.parameters.get("block") or (1,) * len(shape)
    outer = inner = 0
    for dim in sorted(range(len(shape)), key=lambda dim: -strides[dim]):
        outer = outer * (shape[dim] // block[dim]) + coordinates[:, dim] // block[dim]
        inner = inner * block[dim] + coordinates[:, dim] % block[dim]
    return outer * prod(block) + inner


def _matrix_cells(subgroup, op, kind, descriptor, dynamic, vector):
    offsets = subgroup.mixed(op.attributes["const_offsets"], dynamic)
    start, base = subgroup.known(offsets, "an offset"), subgroup.known(descriptor, "a descriptor")
    if "subgroup_block_io" in op.attributes and subgroup.lanes > 1:
        subgroup.together(op, descriptor, offsets)
        places = block_places(1, vector.count, subgroup.lanes, width_of(kind), subgroup.lanes)
        index = (_matrix_index(kind, start)[:, None] + places).reshape(subgroup.lanes, *vector.shape)
    else:
        coordinates = box(start, vector.shape)
        outside = (coordinates < 0) | (coordinates >= padded(np.array([kind.shape]), coordinates.ndim))
        subgroup.assume_not(outside, "an access leaves its matrix")
        index = _matrix_index(kind, coordinates)
    return subgroup.cells(space_of(kind), base, index, width_of(kind))


@means("xegpu.load_matrix")
def load_matrix(subgroup, op, descriptor, *offsets):
    return subgroup.load(
        _matrix_cells(subgroup, op, op.operands[0].type, descriptor, offsets, op.results[0].type)
    )


@means("xegpu.store_matrix")
def store_matrix(subgroup, op, value, descriptor, *offsets):
    subgroup.store(
        _matrix_cells(subgroup, op, op.operands[1].type, descriptor, offsets, op.operands[0].type), value
    )

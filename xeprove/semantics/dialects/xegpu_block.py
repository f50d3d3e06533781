"""XeGPU's accesses to blocks: through tensor descriptors, and through matrices in shared memory."""

from collections.abc import Callable
from dataclasses import replace
from math import prod

from xeprove.ir.core import Op, Type
from xeprove.semantics import lanes
from xeprove.semantics.effects import Footprint, Ref, View
from xeprove.semantics.integers import wrap
from xeprove.semantics.interpreter import Machine, defines
from xeprove.semantics.values import UnsupportedError, Vector, Who
from xeprove.semantics.windows import Arrangement, in_elements, padded, plain, pointee, window
from xeprove.smt.terms import Int, div_mod
from xeprove.xegpu.indices import Index, Shape, dot, reshape, row_major

PADDING = "outside a descriptor's bounds, a load gives 0 and a store does nothing; absent offsets are 0"


@defines("xegpu.create_nd_tdesc", attributes="const_offsets const_shape const_strides")
def create_descriptor(m: Machine, op: Op, source: Vector, *_: Vector) -> Ref:
    names = ("const_offsets", "const_shape", "const_strides")
    groups = [[], *m.segments(op)[1:]][-3:]
    offsets, sizes, strides = (m.mixed(op.attributes.get(n, ()), g) for n, g in zip(names, groups))
    kind = op.results[0].type
    if not isinstance(source, Ref):
        if not op.attributes.get("const_shape") or not op.attributes.get("const_strides"):
            raise UnsupportedError(op, "takes a pointer with no shape and strides")
        buffer, offset = pointee(m, op, op.operands[0], kind.scalar)
        return m.ref(buffer, lambda who: View(offset(who), sizes(who), strides(who), offsets(who)), False)

    def view(who: Who) -> View:
        outer = source.at(who)
        return View(outer.offset, sizes(who) or outer.sizes, strides(who) or outer.strides, offsets(who))

    is_declared = not op.attributes.get("const_shape") and not op.attributes.get("const_strides")
    return m.ref(source.buffer, view, source.is_within_buffer and is_declared)


@defines("xegpu.update_nd_offset", attributes="const_offsets")
def update_offset(m: Machine, op: Op, descriptor: Ref, *dynamic: Vector, times: Vector | None = None) -> Ref:
    steps = m.mixed(op.attributes["const_offsets"], dynamic)

    def view(who: Who, _: Index) -> View:
        old: View = descriptor.at(who)
        rank, count = max(len(old.origin), len(steps(who))), times.at(who) if times else 1
        moved = zip(padded(old.origin, rank), padded(steps(who), rank))
        return old._replace(origin=tuple(wrap(start + count * step) for start, step in moved))

    return descriptor.like(view)


def _types(op: Op) -> tuple[Type, Type]:
    """The types of the value and of the descriptor."""
    if op.name == "xegpu.store_nd":
        return op.operands[0].type, op.operands[1].type
    return op.results[0].type, op.operands[0].type


def _is_per_lane(op: Op) -> bool:
    value, descriptor = _types(op)
    return len(value.shape) == 1 and value.count < descriptor.count * descriptor.parameters.get(
        "array_length", 1
    )


def _arrangement(m: Machine, op: Op) -> Arrangement:
    value, descriptor = _types(op)
    block, count = descriptor.extents, descriptor.parameters.get("array_length", 1)
    order = op.attributes.get("transpose", tuple(range(len(block))))
    is_packed, is_transposed = "packed" in op.attributes, list(order) != list(range(len(block)))
    if sorted(order) != list(range(len(block))) or (is_transposed and len(block) != 2):
        raise UnsupportedError(op, "has a transpose that does not swap two dimensions")
    if _is_per_lane(op):
        if value.count * m.lanes != descriptor.count * count or (is_transposed and block[0] % m.lanes):
            raise UnsupportedError(
                op, f"has a value that is not one lane's share of its block, with {m.lanes} lanes"
            )
        m.assume(lanes.LANE_BLOCKS)
        run = 1 if is_packed else lanes.run_length(value.scalar, block[-1], m.lanes)
        stacked = (count, *block)
        spread = lanes.by_rows(stacked, m.lanes) if is_transposed else lanes.by_columns(stacked, m.lanes, run)
    else:
        spread = _whole_block(
            op, value.extents, count, block[::-1] if is_transposed else block, is_transposed
        )

    # The blocks of an array lie side by side, along the last dimension.
    def place(lane: Int, index: Index) -> Index:
        which, *inner = spread.place(lane, index)
        return (*inner[:-1], inner[-1] + which * block[-1])

    def holder(at: Index) -> tuple[Int | None, Index]:
        which, column = div_mod(at[-1], block[-1]) if count > 1 else (0, at[-1])
        return spread.holder((which, *padded(at, len(block))[-len(block) : -1], column))

    return Arrangement(place, holder)


def _whole_block(op: Op, shape: Shape, count: int, tile: Shape, is_transposed: bool) -> Arrangement:
    """From an index of the value to (block of the array, place in that block)."""
    leading = (count,) if count > 1 else ()
    # Packing moves each group of `factor` rows into a new last dimension.
    factor = (
        shape[-1]
        if "packed" in op.attributes and len(shape) == len(leading) + 3 == len(leading + tile) + 1
        else 0
    )
    if shape != leading + ((tile[0] // factor, tile[1], factor) if factor else tile) or prod(
        shape
    ) != count * prod(tile):
        raise UnsupportedError(op, "has a value whose shape does not follow from its descriptor")

    def place(lane: Int, index: Index) -> Index:
        which, inner = (index[0], index[1:]) if leading else (0, index)
        inner = (inner[0] * factor + inner[2], inner[1]) if factor else inner
        return (which, *(inner[::-1] if is_transposed else inner))

    def holder(at: Index) -> tuple[None, Index]:
        inner = at[:0:-1] if is_transposed else at[1:]
        inner = (inner[0] // factor, inner[1], inner[0] % factor) if factor else inner
        return None, at[: len(leading)] + inner

    return Arrangement(place, holder)


def _block(
    m: Machine, op: Op, ref: Ref, dynamic: tuple[Vector, ...], descriptor: Type, value: Type, how: Arrangement
) -> Footprint:
    if descriptor.parameters["scattered"]:
        raise UnsupportedError(op, "takes a scattered descriptor")
    m.assume(PADDING)
    is_checked = descriptor.parameters.get("boundary_check", True)
    checked = range(-len(descriptor.shape), 0) if is_checked else ()
    footprint = window(
        m, op, ref, m.mixed(op.attributes.get("const_offsets", ()), dynamic), value, how, checked
    )
    return replace(
        footprint, is_safe=is_checked and ref.is_within_buffer and len(descriptor.shape) == _rank(ref)
    )


def _rank(ref: Ref) -> int | None:
    return len(ref.buffer.view.sizes) if ref.buffer.view else None


@defines("xegpu.load_nd", attributes="const_offsets packed transpose", per_lane=_is_per_lane)
def load_block(m: Machine, op: Op, ref: Ref, *dynamic: Vector) -> Vector:
    value, descriptor = _types(op)
    zero = m.constant(0.0, value.scalar)
    return m.load(
        op, _block(m, op, ref, dynamic, descriptor, value, _arrangement(m, op)), lambda who, index: zero
    )


@defines("xegpu.store_nd", attributes="const_offsets", per_lane=_is_per_lane)
def store_block(m: Machine, op: Op, stored: Vector, ref: Ref, *dynamic: Vector) -> None:
    value, descriptor = _types(op)
    m.store(op, _block(m, op, ref, dynamic, descriptor, value, _arrangement(m, op)), stored)


@defines("xegpu.prefetch_nd", attributes="const_offsets")
def prefetch_block(m: Machine, op: Op, ref: Ref, *dynamic: Vector) -> None:
    descriptor = op.operands[0].type
    m.prefetch(op, _block(m, op, ref, dynamic, descriptor, descriptor, plain(len(descriptor.shape))))


@defines("xegpu.create_mem_desc")
def create_matrix(m: Machine, op: Op, source: Ref) -> Ref:
    memory, matrix = op.operands[0].type, op.results[0].type

    def view(who: Who) -> View:
        offset = in_elements(op, source.at(who).offset * memory.scalar.bits // 8, matrix.scalar)
        return View(offset, matrix.extents, row_major(matrix.extents))

    return m.ref(source.buffer, view)


def _matrix_address(op: Op, matrix: Type) -> Callable[[View, Index], Int]:
    shape = matrix.extents
    strides, block = matrix.parameters.get("stride", row_major(shape)), matrix.parameters.get("block")
    if len(strides) != len(shape) or (
        block and (len(block) != len(shape) or any(b < 1 or n % b for n, b in zip(shape, block)))
    ):
        raise UnsupportedError(op, f"uses {matrix}, whose strides or blocks do not fit its shape")
    if not block:
        return lambda view, at: view.offset + dot(at, strides)
    # Each block is contiguous. The strides give the order of dimensions, within blocks and between them.
    order = sorted(range(len(shape)), key=lambda dim: -strides[dim])
    steps = row_major([shape[dim] // block[dim] for dim in order] + [block[dim] for dim in order])
    return lambda view, at: (
        view.offset
        + dot([at[dim] // block[dim] for dim in order] + [at[dim] % block[dim] for dim in order], steps)
    )


def _is_block_io(op: Op) -> bool:
    return "subgroup_block_io" in op.attributes and "layout" not in op.attributes


def _matrix(
    m: Machine, op: Op, ref: Ref, dynamic: tuple[Vector, ...], matrix: Type, value: Type
) -> Footprint:
    shape, rank = value.extents, len(matrix.shape)
    arrangement = None
    # A value of lower rank lies along the last dimensions: blocking turns a 1 x n tile into a row.
    if len(shape) > rank or (0 < len(shape) < rank and _is_block_io(op)):
        raise UnsupportedError(op, "has a value whose rank is not that of its matrix")
    if _is_block_io(op):
        if not shape or min(matrix.parameters.get("stride", (1,))[-1:]) != 1:
            raise UnsupportedError(op, "is a subgroup block access to a matrix that is not row-major")
        m.assume(lanes.LANE_BLOCKS)
        spread = lanes.by_columns((*shape[:-1], shape[-1] * m.lanes), m.lanes, 1)

        def holder(place: Index) -> tuple[Int | None, Index]:
            lane, slot = spread.holder(place)
            return lane, reshape(slot, (value.count,), shape)

        arrangement = Arrangement(
            lambda lane, index: spread.place(lane, reshape(index, shape, (value.count,))), holder
        )
    offsets = m.mixed(op.attributes["const_offsets"], dynamic)
    return window(m, op, ref, offsets, value, arrangement, address=_matrix_address(op, matrix))


@defines("xegpu.load_matrix", attributes="const_offsets subgroup_block_io", per_lane=_is_block_io)
def load_matrix(m: Machine, op: Op, ref: Ref, *dynamic: Vector) -> Vector:
    return m.load(
        op, _matrix(m, op, ref, dynamic, op.operands[0].type, op.results[0].type), lambda who, index: 0
    )


@defines("xegpu.store_matrix", attributes="const_offsets subgroup_block_io", per_lane=_is_block_io)
def store_matrix(m: Machine, op: Op, value: Vector, ref: Ref, *dynamic: Vector) -> None:
    m.store(op, _matrix(m, op, ref, dynamic, op.operands[1].type, op.operands[0].type), value)

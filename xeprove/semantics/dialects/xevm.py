"""The xevm dialect (XeVMOps.td), whose ops mean what Khronos's SPV_INTEL_2d_block_io,
cl_intel_subgroups and cl_intel_subgroup_matrix_multiply_accumulate say of the hardware's."""

import re
from collections.abc import Sequence
from math import prod

from xeprove.ir.attributes import scalar_type
from xeprove.ir.core import MalformedOpError, Op, Opaque, Type, Value
from xeprove.ir.types import integer
from xeprove.semantics import lanes
from xeprove.semantics.assumptions import Assumption
from xeprove.semantics.definitions import always, defines, never
from xeprove.semantics.dialects.gpu import repacked
from xeprove.semantics.dialects.llvm import consecutive, pointed_at
from xeprove.semantics.dialects.matrix_products import lane_factors, summed
from xeprove.semantics.domain import Operation
from xeprove.semantics.interpreter import Interpreter
from xeprove.semantics.memory import Footprint, MemoryCell
from xeprove.semantics.values import ZERO, Scalar, Thread, UnsupportedError, Vector, derived
from xeprove.semantics.windows import Arrangement, plain
from xeprove.semantics.words import regrouped
from xeprove.smt.logic import and_, or_, settled, within
from xeprove.smt.terms import Int
from xeprove.xegpu.indices import Index, Shape

_BLOCK = "elem_size_in_bits tile_width tile_height v_blocks transpose pack_register"
_ELEMENTS = {
    "s8": "i8",
    "u8": "ui8",
    "s4": "i4",
    "u4": "ui4",
    "s32": "i32",
    "bf8": "f8E5M2",
    "f8": "f8E4M3FN",
    "e2m1": "f4E2M1FN",
}
_SCALE = scalar_type("f8E8M0FNU")


def _as_elements(run: Interpreter, op: Op, value: Value, bits: int) -> Vector:
    """An operand's bits, as a flat vector of elements of the given width."""
    old = value.type.scalar.bits
    if max(old, bits) % min(old, bits) or value.type.count * old % bits:
        raise MalformedOpError(
            op, f"has a value of the type {value.type}, which is not whole {bits}-bit elements"
        )
    return regrouped(run.domain, run.vector_of(op, value), old, (value.type.count * old // bits,), bits)


def _as_result(run: Interpreter, op: Op, value: Vector, bits: int) -> Vector:
    kind = op.results[0].type
    if (
        max(kind.scalar.bits, bits) % min(kind.scalar.bits, bits)
        or kind.count * kind.scalar.bits != prod(value.shape) * bits
    ):
        raise MalformedOpError(op, "has a result whose size does not follow from its operands")
    return regrouped(run.domain, value, bits, kind.extents, kind.scalar.bits)


def _block_shape(op: Op) -> tuple[int, int, Shape]:
    """The width of an element, the number of blocks, and the shape of each in memory."""
    sizes = [op.attribute(name, int) for name in ("elem_size_in_bits", "tile_height", "tile_width")]
    count = op.attribute("v_blocks", int, 1)
    if min(*sizes, count) < 1 or sizes[0] % 8:
        raise MalformedOpError(op, "has a size that is not positive, or elements that are not whole bytes")
    return sizes[0], count, (sizes[1], sizes[2])


def _surface(run: Interpreter, op: Op, shape: Shape, arrangement: Arrangement) -> Footprint:
    """Element (r, c) is at ptr + (y + r) * pitch + (x + c) * size, if it lies within the height and the
    width.
    """
    ref, numbers = pointed_at(run, op, op.operands[0]), run.numbers(op, op.operands[1:6])
    bits, _, _ = _block_shape(op)

    def cell(thread: Thread, index: Index) -> MemoryCell:
        view, ((width, height, pitch, x, y), is_undefined) = ref.at(thread), numbers(thread)
        r, c = arrangement.place(thread.lane, index)
        row, column = y + r, x + c
        is_active = and_(
            *map(settled, (within(row, 0, height), within(column, 0, (width - 1) // (bits // 8) + 1)))
        )
        address = view.base + row * pitch * 8 + column * bits
        return MemoryCell(is_active, address, (row, column), view, or_(view.is_poison, is_undefined))

    def find(thread: Thread, coordinates: Index) -> tuple[Int | None, Index]:
        (*_, x, y), (row, column) = numbers(thread).values, (0, 0, *coordinates)[-2:]
        return arrangement.owner((row - y, column - x))

    if op.name != "xevm.blockprefetch2d":
        run.require_all_lanes(op, lambda thread: (ref.at(thread).base, *numbers(thread).values))
    return Footprint(ref.buffer, integer(bits), shape, cell, find)


def _lane_surface(run: Interpreter, op: Op) -> Footprint:
    bits, count, tile = _block_shape(op)
    slots, ragged = divmod(count * prod(tile), run.lanes)
    if ragged:
        raise UnsupportedError(op, f"has a tile that {run.lanes} lanes cannot share equally")
    run.assume(Assumption.LANE_BLOCKS)
    run.assume(Assumption.ANY_SURFACE)
    is_packed, is_transposed = (op.attribute(name, bool, False) for name in ("pack_register", "transpose"))
    spread = lanes.block_spread(op, tile, count, run.lanes, bits, is_packed, is_transposed)
    return _surface(run, op, (slots,), lanes.side_by_side(spread, tile, count))


@defines("xevm.blockload2d", attributes=_BLOCK, per_lane=always, pure=never)
def load_2d(
    run: Interpreter,
    op: Op,
    pointer: Vector,
    width: Vector,
    height: Vector,
    pitch: Vector,
    x: Vector,
    y: Vector,
) -> Vector:
    footprint = _lane_surface(run, op)
    return _as_result(run, op, run.load(op, footprint, lambda thread, index: ZERO), footprint.kind.bits)


@defines(
    "xevm.blockstore2d", attributes="elem_size_in_bits tile_width tile_height", per_lane=always, effect=True
)
def store_2d(
    run: Interpreter,
    op: Op,
    pointer: Vector,
    width: Vector,
    height: Vector,
    pitch: Vector,
    x: Vector,
    y: Vector,
    value: Vector,
) -> None:
    footprint = _lane_surface(run, op)
    run.store(op, footprint, _as_elements(run, op, op.operands[-1], footprint.kind.bits))


@defines("xevm.blockprefetch2d", attributes=_BLOCK, effect=True)
def prefetch_2d(
    run: Interpreter,
    op: Op,
    pointer: Vector,
    width: Vector,
    height: Vector,
    pitch: Vector,
    x: Vector,
    y: Vector,
) -> None:
    numbers = run.numbers(op, op.operands)
    run.require_all_lanes(op, lambda thread: numbers(thread).values)
    if run.program.observed is not None:
        _, count, (rows, columns) = _block_shape(op)
        run.prefetch(op, _surface(run, op, (rows, count * columns), plain(2)))


def _row(run: Interpreter, op: Op, kind: Type) -> Footprint:
    ref = pointed_at(run, op, op.operands[0])
    run.assume(Assumption.LANE_BLOCKS)
    run.assume(Assumption.ANY_ROW_ADDRESS)
    run.require_all_lanes(op, lambda thread: (ref.at(thread).base,))
    return consecutive(ref, kind, run.lanes)


@defines("xevm.blockload", per_lane=always, pure=never)
def load_row(run: Interpreter, op: Op, pointer: Vector) -> Vector:
    return run.load(op, _row(run, op, op.results[0].type), lambda thread, index: ZERO)


@defines("xevm.blockstore", per_lane=always, effect=True)
def store_row(run: Interpreter, op: Op, pointer: Vector, value: Vector) -> None:
    run.store(op, _row(run, op, op.operands[1].type), value)


@defines("xevm.prefetch", effect=True)
def prefetch(run: Interpreter, op: Op, pointer: Vector) -> None:
    if run.program.observed is not None:
        run.prefetch(op, consecutive(pointed_at(run, op, op.operands[0]), integer(8)))


def _fields(op: Op, name: str) -> dict[str, str]:
    return dict(re.findall(r"(\w+)\s*=\s*(\w+)", op.attribute(name, Opaque).body))


def _element_type(op: Op, word: str | None) -> Type:
    kind = scalar_type(_ELEMENTS.get(word or "", word or ""))
    if not kind.bits:
        raise MalformedOpError(op, "names an unknown element type")
    return kind


def _depth(op: Op) -> Shape:
    depth = _fields(op, "shape").get("k", "")
    if not depth.isdigit():
        raise MalformedOpError(op, "has a shape with no k")
    return (int(depth),)


@defines("xevm.mma", "xevm.mma_mx", attributes="shape types", per_lane=always, pure=never, reduces=_depth)
def multiply_accumulate(run: Interpreter, op: Op, a: Vector, b: Vector, *rest: Vector) -> Vector:
    types, result = _fields(op, "types"), op.results[0].type
    kinds: list[Type | None] = [_element_type(op, types.get(name)) for name in "ab"]
    count = 4 if op.name == "xevm.mma_mx" else 2
    kinds += [_SCALE, _SCALE] if count == 4 else [None, None]
    accumulators = op.operands[count:]
    if len(op.operands) not in (count, count + 1) or any(each.type != result for each in accumulators):
        raise UnsupportedError(op, "has an accumulator whose type is not that of its result")
    if {_element_type(op, types[name]) for name in "cd" if name in types} != {result.scalar}:
        raise UnsupportedError(op, "has a result whose elements are not of the type that it names")
    values: Sequence[Value | None] = (*op.operands[:count], None, None)
    vectors = [
        _as_elements(run, op, value, kind.bits) if value and kind else None
        for value, kind in zip(values, kinds)
    ]
    depth, factors = lane_factors(run, op, result.count, vectors, kinds)
    if _fields(op, "shape") != {"m": str(result.count), "n": str(run.lanes), "k": str(depth)}:
        raise UnsupportedError(op, "has a shape that is not that of its operands")
    return summed(run, op, result.extents, (depth,), factors, rest[-1] if accumulators else None)


@defines("xevm.truncf", "xevm.extf", attributes="src_etype dst_etype")
def convert(run: Interpreter, op: Op, source: Vector) -> Vector:
    """The narrow side is integers that hold the floats' bits."""
    old, new = (_element_type(op, op.attribute(name, Opaque).word) for name in ("src_etype", "dst_etype"))
    operation, elements = (
        Operation(op.name.replace("xevm", "arith"), new, (old,)),
        _as_elements(run, op, op.operands[0], old.bits),
    )

    def element(thread: Thread, index: Index) -> Scalar:
        x = elements.at(thread, index)
        return derived(run.domain.operate(operation, (x.bits,)), (x,))

    return _as_result(run, op, run.vector(elements.shape, element), new.bits)


@defines("xevm.bitcast_shuffle", per_lane=always, pure=never)
def bitcast_shuffle(run: Interpreter, op: Op, source: Vector) -> Vector:
    """From a vector to one wide integer it packs as `xegpu.lane_shuffle` does, and the other way it
    unpacks.
    """
    old, new = op.operands[0].type, op.results[0].type
    if bool(old.shape) == bool(new.shape):
        raise UnsupportedError(op, "is not between a vector and one integer")
    bits = min(old.scalar.bits, new.scalar.bits)
    return _as_result(
        run, op, repacked(run, op, _as_elements(run, op, op.operands[0], bits), bits, bool(old.shape)), bits
    )

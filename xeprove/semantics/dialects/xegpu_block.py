"""XeGPU's accesses to blocks through tensor descriptors, as XeGPUOps.td defines them."""

from collections.abc import Callable
from dataclasses import replace

from xeprove.ir.core import MalformedOpError, Op, Type
from xeprove.ir.xegpu import BlockAccess, CreateDescriptor, mixed
from xeprove.semantics import lanes
from xeprove.semantics.assumptions import Assumption
from xeprove.semantics.definitions import Operand, defines, never
from xeprove.semantics.effects import HardwareBound, Limits
from xeprove.semantics.integers import wrap
from xeprove.semantics.interpreter import Interpreter, Numbers
from xeprove.semantics.memory import Footprint, Ref, View, space_of
from xeprove.semantics.values import ZERO, Thread, UnsupportedError, Vector
from xeprove.semantics.windows import Arrangement, padded, plain, pointer, reference, window
from xeprove.smt.logic import and_, ne, or_
from xeprove.smt.terms import Int, div_mod
from xeprove.xegpu.indices import Index, Shape

_SURFACE_LIMIT = 2**30
# A pass relies on the hardware's limits if it lowers block accesses, or moves their elements as wider ones.
_RELIES_ON_LIMITS = frozenset(
    {"xevm.blockload2d", "xevm.blockstore2d", "xevm.blockprefetch2d", "vector.bitcast"}
)


@defines("xegpu.create_nd_tdesc", attributes="const_offsets const_shape const_strides")
def create_descriptor(run: Interpreter, op: Op, source: Operand, *_: Vector) -> Ref:
    made = CreateDescriptor.of(op)
    lists = [run.numbers(op, each) for each in (made.offsets, made.shape, made.strides)]
    if len(made.shape) != len(made.strides):
        raise MalformedOpError(op, "does not have one stride for each size")
    if isinstance(source, Vector):
        if not made.shape:
            raise UnsupportedError(op, "takes a pointer with no shape and strides")
        source = pointer(run, op, made.source, space_of(op, made.type))
    elif made.source.type.scalar.bits != made.type.scalar.bits:
        raise UnsupportedError(op, f"takes a memref of {made.source.type.scalar} as {made.type.scalar}")
    memory = source

    def view(thread: Thread) -> View:
        outer, (offsets, sizes, strides) = memory.at(thread), (each(thread) for each in lists)
        is_poison = or_(outer.is_poison, offsets.is_undefined, sizes.is_undefined, strides.is_undefined)
        shape, steps = sizes.values or outer.sizes, strides.values or outer.strides
        return View(outer.base, outer.offset, shape, steps, offsets.values, is_poison)

    return run.ref(memory.buffer, view, memory.is_within_buffer and not made.shape)


def advanced(run: Interpreter, op: Op, descriptor: Ref, times: Callable[[Thread], Int]) -> Ref:
    """A descriptor after an `update_nd_offset` has been applied to it so many times."""
    amounts = run.numbers(op, mixed(op, "const_offsets", op.operands[1:]))

    def view(thread: Thread, _: Index) -> View:
        old, (steps, is_undefined) = descriptor.at(thread), amounts(thread)
        rank = max(len(old.origin), len(steps))
        moved = zip(padded(old.origin, rank), padded(steps, rank))
        origin = tuple(wrap(start + times(thread) * step) for start, step in moved)
        return old._replace(
            origin=origin, is_poison=or_(old.is_poison, and_(is_undefined, ne(times(thread), 0)))
        )

    return descriptor.like(view)


@defines("xegpu.update_nd_offset", attributes="const_offsets")
def update_offset(run: Interpreter, op: Op, descriptor: Ref, *dynamic: Vector) -> Ref:
    return advanced(run, op, descriptor, lambda thread: 1)


def _is_per_lane(op: Op) -> bool:
    access = BlockAccess.of(op)
    value, whole = access.value, access.descriptor.type.count * access.array_length
    return value is not None and len(value.type.shape) == 1 and value.type.count < whole


def _arrangement(run: Interpreter, op: Op, access: BlockAccess, value: Type) -> Arrangement:
    tile, count = access.descriptor.type.extents, access.array_length
    order = list(access.transpose or range(len(tile)))
    is_transposed = order != list(range(len(tile)))
    if not tile or (is_transposed and order != [*range(len(tile) - 2), len(tile) - 1, len(tile) - 2]):
        raise UnsupportedError(op, "has a transpose that does not swap the last two dimensions")
    if value.scalar.bits != access.descriptor.type.scalar.bits:
        raise UnsupportedError(op, "has a value whose elements are not those of its descriptor")
    if not _is_per_lane(op):
        return lanes.side_by_side(
            _whole_block(op, value.extents, count, tile, access.is_packed, is_transposed), tile, count
        )
    if value.count * run.lanes != access.descriptor.type.count * count:
        raise UnsupportedError(
            op, f"has a value that is not one lane's share of its block, with {run.lanes} lanes"
        )
    run.assume(Assumption.LANE_BLOCKS)
    spread = lanes.block_spread(
        op, tile, count, run.lanes, value.scalar.bits, access.is_packed, is_transposed
    )
    return lanes.side_by_side(spread, tile, count)


def _whole_block(
    op: Op, shape: Shape, count: int, tile: Shape, is_packed: bool, is_transposed: bool
) -> Arrangement:
    """From an index of the value to (block of the array, *place in that block)."""

    def turned(at: tuple[Int, ...]) -> tuple[Int, ...]:
        return (*at[:-2], at[-1], at[-2]) if is_transposed else at

    block = turned(tile)
    # Packing moves each group of `factor` rows into a new last dimension. The blocks of an array lie
    # along a new first dimension, or else are stacked by rows.
    factor = shape[-1] if is_packed and len(shape) > len(tile) >= 2 else 0
    forms = (
        [(factor, (*block[:-2], block[-2] // factor, block[-1], factor))]
        if factor and block[-2] % factor == 0
        else []
    )

    def stacks(one: Index) -> bool:
        return shape == (count * one[0], *one[1:]) and (count == 1 or len(tile) <= 2)

    fitting = [
        form for form in (*forms, (0, block)) if stacks(form[1]) or (count > 1 and shape == (count, *form[1]))
    ]
    if not fitting:
        raise UnsupportedError(op, "has a value whose shape does not follow from its descriptor")
    factor, one = fitting[0]
    is_stacked = stacks(one)

    def place(lane: Int, index: Index) -> Index:
        if is_stacked:
            index = (*div_mod(index[0], one[0]), *index[1:]) if count > 1 else (0, *index)
        which, inner = index[0], index[1:]
        inner = (*inner[:-3], inner[-3] * factor + inner[-1], inner[-2]) if factor else inner
        return which, *turned(inner)

    def owner(at: Index) -> tuple[None, Index]:
        inner = turned(at[1:])
        inner = (*inner[:-2], inner[-2] // factor, inner[-1], inner[-2] % factor) if factor else inner
        return None, (at[0] * one[0] + inner[0], *inner[1:]) if is_stacked else (at[0], *inner)

    return Arrangement(place, owner)


def _block(run: Interpreter, op: Op, access: BlockAccess, value: Type, how: Arrangement) -> Footprint:
    descriptor = access.descriptor.type
    if descriptor.parameters["scattered"]:
        raise UnsupportedError(op, "takes a scattered descriptor")
    run.assume(Assumption.PADDING)
    ref, offsets = reference(run, op, access.descriptor), run.numbers(op, access.offsets)
    is_checked = descriptor.parameters.get("boundary_check", True)
    checked = range(-len(descriptor.shape), 0) if is_checked else ()
    footprint = window(run, op, ref, offsets, value, arrangement=how, checked=checked, promises_bounds=True)
    if _is_per_lane(op):
        run.require_all_lanes(op, lambda thread: _operands(ref.at(thread), offsets(thread)))
    elif access.value:
        run.require_whole_subgroup(op)
    if run.program.is_source and run.program.other_op_names & _RELIES_ON_LIMITS:
        _limit_surface(run, op, ref, offsets, value.scalar.bits)
    rank = len(ref.buffer.view.sizes) if ref.buffer.view else None
    return replace(footprint, is_safe=is_checked and ref.is_within_buffer and len(descriptor.shape) == rank)


def _operands(view: View, offsets: Numbers) -> Index:
    return view.base, view.offset, *view.sizes, *view.strides, *view.origin, *offsets.values


def _limit_surface(
    run: Interpreter, op: Op, ref: Ref, offsets: Callable[[Thread], Numbers], bits: int
) -> None:
    most, step = _SURFACE_LIMIT * 8 // max(bits, 8), 32 // bits

    def limits(thread: Thread) -> list[HardwareBound]:
        view, given = ref.at(thread), offsets(thread).values
        found = [HardwareBound(Assumption.SURFACE_LIMITS, n, 0, most) for n in (*view.sizes, *view.strides)]
        found += [HardwareBound(Assumption.SURFACE_LIMITS, x, -most, most) for x in (*view.origin, *given)]
        # In a matrix that is stored by columns, these roles are swapped.
        fast = -2 if view.strides[-2:-1] == (1,) and view.strides[-1] != 1 else -1
        along_rows = (each[fast] for each in (view.sizes, view.origin, given) if len(each) >= -fast)
        in_words = (*along_rows, view.strides[-3 - fast]) if step > 1 and len(view.strides) > 1 else ()
        return found + [HardwareBound(Assumption.WHOLE_WORDS, value, step=step) for value in in_words]

    run.limits.append(Limits(op, run.control, limits))


@defines("xegpu.load_nd", attributes="const_offsets packed transpose", per_lane=_is_per_lane, pure=never)
def load_block(run: Interpreter, op: Op, ref: Ref, *dynamic: Vector) -> Vector:
    access, value = BlockAccess.of(op), op.results[0].type
    return run.load(
        op, _block(run, op, access, value, _arrangement(run, op, access, value)), lambda thread, index: ZERO
    )


@defines("xegpu.store_nd", attributes="const_offsets", per_lane=_is_per_lane, effect=True)
def store_block(run: Interpreter, op: Op, stored: Vector, ref: Ref, *dynamic: Vector) -> None:
    access, value = BlockAccess.of(op), op.operands[0].type
    run.store(op, _block(run, op, access, value, _arrangement(run, op, access, value)), stored)


@defines("xegpu.prefetch_nd", attributes="const_offsets", effect=True)
def prefetch_block(run: Interpreter, op: Op, ref: Ref, *dynamic: Vector) -> None:
    if run.program.per_lane and not run.is_in_warp_region:
        offsets = run.numbers(op, BlockAccess.of(op).offsets)
        run.require_all_lanes(op, lambda thread: _operands(ref.at(thread), offsets(thread)))
    if run.program.observed is not None:
        access = BlockAccess.of(op)
        *outer, width = access.descriptor.type.extents or (1,)
        tile = replace(access.descriptor.type, shape=(*outer, width * access.array_length))
        run.prefetch(op, _block(run, op, access, tile, plain(len(tile.shape))))

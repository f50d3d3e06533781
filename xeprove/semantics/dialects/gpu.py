"""The gpu dialect's ids and shuffles (GPUOps.td), and `xegpu.lane_shuffle` (XeGPUOps.td)."""

from collections.abc import Callable, Sequence
from math import prod

from xeprove.ir.core import MalformedOpError, Op, Opaque
from xeprove.semantics.assumptions import Assumption
from xeprove.semantics.definitions import always, defines, never
from xeprove.semantics.effects import Precondition
from xeprove.semantics.integers import bit, wrap
from xeprove.semantics.interpreter import Interpreter
from xeprove.semantics.values import Scalar, Thread, UnsupportedError, Vector, derived, pick
from xeprove.smt.logic import Bool, and_, iff, implies, le, lt, maximum, settled, within
from xeprove.smt.terms import Int, bitwise, div_mod
from xeprove.xegpu.indices import Index, unflatten

SUBGROUP_COUNT = "num_subgroups"


def axis_of(op: Op) -> int:
    if (word := op.attribute("dimension", Opaque).word) not in ("x", "y", "z"):
        raise MalformedOpError(op, "has a dimension other than x, y and z")
    return "xyz".index(word)


def _has_no_bound(op: Op) -> bool:
    return "upper_bound" not in op.attributes


def _bounded(run: Interpreter, op: Op, count: Callable[[], Int], value: Callable[[Thread], Int]) -> Vector:
    """A launch in which the count is above the op's `upper_bound` has undefined behaviour."""
    if not _has_no_bound(op):
        bound = op.attribute("upper_bound", int)
        run.require(
            op,
            f"is launched with more than its upper_bound of {bound}",
            lambda _: settled(le(count(), bound)),
        )
    return run.number(value)


def subgroup_count(run: Interpreter) -> Int:
    launch = run.program.launch
    return (
        run.domain.parameter(SUBGROUP_COUNT, 1, launch.subgroups, 1) if launch.is_open else launch.subgroups
    )


@defines("gpu.subgroup_id", "gpu.num_subgroups", attributes="upper_bound", pure=_has_no_bound)
def subgroups(run: Interpreter, op: Op) -> Vector:
    is_id = op.name == "gpu.subgroup_id"
    return _bounded(
        run, op, lambda: subgroup_count(run), lambda thread: thread.subgroup if is_id else subgroup_count(run)
    )


@defines("gpu.lane_id", attributes="upper_bound", per_lane=always, pure=_has_no_bound)
def lane_id(run: Interpreter, op: Op) -> Vector:
    return _bounded(run, op, lambda: run.lanes, lambda thread: thread.lane)


@defines("gpu.subgroup_size", attributes="upper_bound", pure=_has_no_bound)
def subgroup_size(run: Interpreter, op: Op) -> Vector:
    run.assume(Assumption.SUBGROUP_SIZE)
    return _bounded(run, op, lambda: run.lanes, lambda thread: run.lanes)


def _block_size(run: Interpreter) -> Index:
    if run.program.launch.block_size:
        return run.program.launch.block_size
    run.assume(Assumption.LINEAR_THREADS)
    return subgroup_count(run) * run.lanes, 1, 1


@defines("gpu.thread_id", attributes="dimension upper_bound", per_lane=always, pure=_has_no_bound)
def thread_id(run: Interpreter, op: Op) -> Vector:
    axis, known = axis_of(op), run.program.launch.block_size
    if known and (run.program.launch.is_open or prod(known) != run.program.launch.subgroups * run.lanes):
        raise UnsupportedError(op, "is in a block whose known size is not that of its subgroups together")

    def value(thread: Thread) -> Int:
        linear = thread.subgroup * run.lanes + thread.lane
        return (
            unflatten(linear, known[::-1])[2 - axis] if known else 0 if _block_size(run) and axis else linear
        )

    return _bounded(run, op, lambda: _block_size(run)[axis], value)


@defines("gpu.block_dim", attributes="dimension upper_bound", pure=_has_no_bound)
def block_dim(run: Interpreter, op: Op) -> Vector:
    axis = axis_of(op)
    return _bounded(run, op, lambda: _block_size(run)[axis], lambda thread: _block_size(run)[axis])


def _block_id(run: Interpreter, axis: int) -> Int:
    return run.domain.parameter(f"block_id.{'xyz'[axis]}", 0, run.program.launch.grid[axis][1] - 1)


@defines("gpu.block_id", "gpu.grid_dim", attributes="dimension upper_bound", pure=_has_no_bound)
def grid(run: Interpreter, op: Op) -> Vector:
    axis = axis_of(op)
    least, most = run.program.launch.grid[axis]

    def count() -> Int:
        return maximum(
            run.domain.parameter(f"grid_dim.{'xyz'[axis]}", least, most, least), _block_id(run, axis) + 1
        )

    return _bounded(
        run, op, count, lambda thread: _block_id(run, axis) if op.name == "gpu.block_id" else count()
    )


@defines("gpu.global_id", attributes="dimension", per_lane=always)
def global_id(run: Interpreter, op: Op) -> Vector:
    axis, within_block = axis_of(op), thread_id(run, op)
    return run.number(
        lambda thread: wrap(_block_id(run, axis) * _block_size(run)[axis] + within_block.at(thread).bits)
    )


@defines("gpu.shuffle", attributes="mode", per_lane=always, pure=never)
def shuffle(run: Interpreter, op: Op, value: Vector, offset: Vector, width: Vector) -> Sequence[Vector]:
    mode = op.attribute("mode", Opaque).word
    if mode not in ("xor", "up", "down", "idx"):
        raise MalformedOpError(op, "has an unknown mode")
    bits, control = op.operands[0].type.scalar.bits, run.control
    of_lane = run.across_lanes(value, bits)

    def is_convergent(thread: Thread, _: Index) -> Bool:
        together = iff(control.at(thread), control.at(thread._replace(lane=0)))
        return together is True or implies(settled(lt(thread.lane, width.at(thread).bits)), together)

    violation = "is not executed by all the lanes of its width together"
    run.preconditions.append(Precondition(op, run.everywhere, violation, (), is_convergent))

    def source(thread: Thread) -> Int:
        by, lane = offset.at(thread).bits, thread.lane
        return (
            bitwise("bitxor", lane, by)
            if mode == "xor"
            else {"up": lane - by, "down": lane + by, "idx": by}[mode]
        )

    def is_valid(thread: Thread) -> Bool:
        lane, count = source(thread), width.at(thread).bits
        return and_(*map(settled, (within(lane, 0, run.lanes), lt(lane, count), lt(thread.lane, count))))

    def has_value(thread: Thread) -> Bool:
        by, count = offset.at(thread).bits, width.at(thread).bits
        if mode != "xor" or not isinstance(by, int) or not isinstance(count, int):
            return is_valid(thread)
        # With a width that is a power of two, each group of that many lanes trades within itself.
        if not 0 <= by < count <= run.lanes or count & count - 1 or run.lanes % count:
            return is_valid(thread)
        if count < run.lanes:
            run.assume(Assumption.NARROW_SHUFFLE)
        return True

    def element(thread: Thread, index: Index) -> Scalar:
        found = pick(
            has_value(thread), lambda: of_lane(thread, source(thread), index), lambda: run.unspecified(bits)
        )
        return derived(found.bits, (found, offset.at(thread), width.at(thread)))

    valid = run.scalar(lambda thread: derived(bit(is_valid(thread)), (offset.at(thread), width.at(thread))))
    return run.vector(value.shape, element), valid


def repacked(run: Interpreter, op: Op, value: Vector, bits: int, packs: bool) -> Vector:
    """Slot t of lane l is element l * n + t of the subgroup when packed, and t * lanes + l when not."""
    if len(value.shape) != 1:
        raise MalformedOpError(op, "has an operand whose rank is not 1")
    run.require_all_lanes(op)
    of_lane, count = run.across_lanes(value, bits), prod(value.shape)

    def element(thread: Thread, index: Index) -> Scalar:
        if packs:
            slot, lane = div_mod(thread.lane * count + index[0], run.lanes)
        else:
            lane, slot = div_mod(index[0] * run.lanes + thread.lane, count)
        return of_lane(thread, lane, (slot,))

    return run.vector(value.shape, element)


@defines("xegpu.lane_shuffle", attributes="mode", per_lane=always, pure=never)
def lane_shuffle(run: Interpreter, op: Op, source: Vector) -> Vector:
    return repacked(
        run, op, source, op.operands[0].type.scalar.bits, op.attribute("mode", Opaque).word == "pack"
    )

"""The gpu dialect: ids, barriers, shuffles and regions that one lane runs."""

from collections.abc import Sequence
from typing import Any

from xeprove.mlir.ir import Op, Type, Value
from xeprove.mlir.semantics.effects import Sync
from xeprove.mlir.semantics.integers import bit
from xeprove.mlir.semantics.lanes import by_columns
from xeprove.mlir.semantics.machine import Machine, defines
from xeprove.mlir.semantics.values import Element, Index, UnsupportedError, Vector, Who, pick
from xeprove.mlir.semantics.windows import Arrangement
from xeprove.solver.logic import and_, eq, lt, settled, within
from xeprove.solver.terms import Int, bitwise

_MAX_GRID = 2**32 - 1
LEFT_IN_WARP = "gpu.warp_execute_on_lane_0 deals a value to the lanes in turn, in runs of its lane_data"
LINEAR_THREADS = "a workgroup is laid out along x, so that thread x is subgroup * lanes + lane"


def _axis(op: Op) -> int:
    return "xyz".index(op.attributes["dimension"].body[-1])


def _check_bound(m: Machine, op: Op, count: int) -> None:
    if op.attributes.get("upper_bound", count) < count:
        m.doubts.append(UnsupportedError(op, f"has an upper_bound under the {count} that the run has"))


@defines("gpu.subgroup_id", attributes="upper_bound")
def subgroup_id(m: Machine, op: Op) -> Vector:
    _check_bound(m, op, m.program.subgroups)
    return m.scalar(lambda who: who.subgroup)


@defines("gpu.lane_id", attributes="upper_bound", per_lane=lambda op: True)
def lane_id(m: Machine, op: Op) -> Vector:
    _check_bound(m, op, m.lanes)
    return m.scalar(lambda who: who.lane)


@defines("gpu.thread_id", attributes="dimension upper_bound", per_lane=lambda op: True)
def thread_id(m: Machine, op: Op) -> Vector:
    def value(who: Who) -> Int:
        m.assume(LINEAR_THREADS)
        _check_bound(m, op, 1 if _axis(op) else m.program.subgroups * m.lanes)
        return 0 if _axis(op) else who.subgroup * m.lanes + who.lane

    return m.scalar(value)


@defines("gpu.block_id", "gpu.grid_dim", "gpu.block_dim", attributes="dimension upper_bound")
def launch_parameter(m: Machine, op: Op) -> Vector:
    name, axis = op.name.removeprefix("gpu."), _axis(op)
    known = m.program.function.attributes.get(
        "known_block_size" if name == "block_dim" else "known_grid_size"
    )
    most = known[axis] if known else op.attributes.get("upper_bound", _MAX_GRID)
    low, high = (0, most - 1) if name == "block_id" else (most if known else 1, most)
    usual = None if name == "block_id" else 128
    # A bound is part of the name, so that two programs that promise different ones do not agree.
    label = f"{name}.{'xyz'[axis]}" + ("" if most == _MAX_GRID else f" (of {most})")
    return m.scalar(lambda who: m.world.parameter(label, low, max(low, high), usual))


@defines("gpu.subgroup_size", "gpu.num_subgroups", attributes="upper_bound")
def id_count(m: Machine, op: Op) -> Vector:
    if op.name == "gpu.subgroup_size":
        return m.scalar(lambda who: m.lanes)
    return m.scalar(lambda who: m.world.parameter("num_subgroups", 1, _MAX_GRID, m.program.subgroups))


@defines("gpu.barrier")
def barrier(m: Machine, op: Op) -> None:
    m.record(Sync(op, m.control, (), is_barrier=True))


@defines("gpu.shuffle", attributes="mode", per_lane=lambda op: True)
def shuffle(m: Machine, op: Op, value: Vector, offset: Vector, width: Vector) -> Sequence[Vector]:
    mode, kind = op.attributes["mode"].body.split()[-1], op.results[0].type.scalar
    of_lane = m.across_lanes(value, kind)

    def source(who: Who) -> Int:
        by: Int = offset.at(who)
        return (
            bitwise("bitxor", who.lane, by)
            if mode == "xor"
            else {"up": who.lane - by, "down": who.lane + by, "idx": by}[mode]
        )

    def is_valid(who: Who) -> Int:
        lane = source(who)
        return bit(
            and_(
                *map(
                    settled, (within(lane, 0, m.lanes), lt(lane, width.at(who)), lt(who.lane, width.at(who)))
                )
            )
        )

    def element(who: Who, index: Index) -> Element:
        return pick(
            eq(is_valid(who), 1),
            lambda: of_lane(who, source(who), index),
            lambda: m.world.undefined(kind, "a shuffle from a lane that does not take part"),
        )

    return m.result(op, element), m.scalar(is_valid)


def _dealing(m: Machine, op: Op, whole: Value, share: Type) -> tuple[int, Arrangement] | None:
    """The dimension along which a value is dealt to the lanes, and how. None if each lane holds it all."""
    shape = whole.type.shape
    if (whole.type.kind, shape) == (share.kind, share.shape):
        return None
    differing = [dim for dim, (a, b) in enumerate(zip(shape, share.shape)) if a != b]
    if share.kind == "vector" and len(shape) == len(share.shape) and len(differing) == 1:
        (dim,) = differing
        run = 1 if share.shape[dim] == 1 else _lane_data(whole, dim)
        if run > 0 and shape[dim] == m.lanes * share.extents[dim] and share.extents[dim] % run == 0:
            if share.shape[dim] != 1:
                m.assume(LEFT_IN_WARP)
            return dim, by_columns(whole.type.extents[dim : dim + 1], m.lanes, run)
    raise UnsupportedError(
        op, f"was left in the program, and does not say which lane holds what of {whole.type}"
    )


def _lane_data(value: Value, dim: int) -> int:
    """How many neighbours along a dimension go to one lane, or 0 if that is in doubt."""
    attributes = value.op.attributes if value.op else {}
    layout: Any = attributes.get(f"layout_result_{value.index}") or attributes.get("layout")
    if layout and layout.lane_data and len(layout.kept) == len(value.type.shape):
        return int(layout.keep(layout.lane_data)[dim])
    return int(value.type.scalar.bits >= 16)


@defines("gpu.warp_execute_on_lane_0", attributes="warp_size", per_lane=lambda op: True)
def on_lane_0(m: Machine, op: Op, lane: Vector, *arguments: Vector) -> Sequence[Vector]:
    source = op.operands[0].op
    if op.attributes["warp_size"] != m.lanes or source is None or source.name != "gpu.lane_id":
        raise UnsupportedError(op, f"is not over the subgroup's {m.lanes} lanes")

    def gathered(share: Vector, whole: Value, kind: Type) -> Vector:
        if (dealing := _dealing(m, op, whole, kind)) is None:
            return share
        (dim, spread), of_lane = dealing, m.across_lanes(share, kind.scalar)

        def element(who: Who, x: Index) -> Element:
            lane, slot = spread.holder((x[dim],))
            assert lane is not None
            return of_lane(who, lane, (*x[:dim], *slot, *x[dim + 1 :]))

        return m.vector(whole.type.extents, element)

    def dealt(value: Vector, whole: Value, kind: Type) -> Vector:
        if (dealing := _dealing(m, op, whole, kind)) is None:
            return value.like(lambda who, x: value.at(Who(who.subgroup, 0), x))
        (dim, spread), of_lane = dealing, m.across_lanes(value, kind.scalar)
        return m.vector(
            kind.extents,
            lambda who, x: of_lane(who, 0, (*x[:dim], *spread.place(who.lane, (x[dim],)), *x[dim + 1 :])),
        )

    inner = [gathered(v, a, o.type) for v, a, o in zip(arguments, op.body.arguments, op.operands[1:])]
    with m.only_if(lambda who: settled(eq(who.lane, 0))):
        yielded = m.block(op.body, inner)
    return [dealt(v, y, r.type) for v, y, r in zip(yielded, op.body.ops[-1].operands, op.results)]

"""The gpu dialect: ids, barriers and shuffles."""

from collections.abc import Sequence

from xeprove.ir.core import Op
from xeprove.semantics.effects import Sync
from xeprove.semantics.integers import bit
from xeprove.semantics.interpreter import Machine, defines
from xeprove.semantics.values import Element, UnsupportedError, Vector, Who, pick
from xeprove.smt.logic import and_, eq, lt, settled, within
from xeprove.smt.terms import Int, bitwise
from xeprove.xegpu.indices import Index

_MAX_GRID = 2**32 - 1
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


@defines("gpu.barrier", attributes="scope")
def barrier(m: Machine, op: Op) -> None:
    if "scope" in op.attributes and op.attributes["scope"].word != "workgroup":
        raise UnsupportedError(op, "has a scope other than the workgroup")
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

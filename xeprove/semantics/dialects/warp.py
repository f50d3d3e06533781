"""gpu.warp_execute_on_lane_0, in which the lane pass leaves what it cannot distribute."""

from collections.abc import Iterable, Iterator, Sequence
from math import prod

from xeprove.ir.core import Op, Value, layouts
from xeprove.semantics.interpreter import Machine, defines
from xeprove.semantics.values import UnsupportedError, Vector, Who
from xeprove.smt.logic import eq, settled
from xeprove.xegpu.distribution import Grid, grid_of
from xeprove.xegpu.indices import row_major
from xeprove.xegpu.layout import Layout

LEFT_IN_WARP = "gpu.warp_execute_on_lane_0 deals a value as its layout says, or else to each lane in turn"


def _layouts_of(values: Iterable[Value]) -> Iterator[Layout]:
    for value in values:
        if (op := value.op) and op.name in ("scf.for", "scf.if"):
            yield from _layouts_of([op.body.ops[-1].operands[value.index]])
        elif op:
            own = (op.attributes.get(name) for name in (f"layout_result_{value.index}", "layout"))
            yield from (each for each in (*own, *layouts(op)) if isinstance(each, Layout))


def _dealing(m: Machine, op: Op, whole: Value, share: Value) -> Grid | None:
    """How a value is dealt to the lanes, or None if each lane holds all of it."""
    if (whole.type.kind, whole.type.shape) == (share.type.kind, share.type.shape):
        return None
    unclear = UnsupportedError(
        op, f"was left in the program, and does not say which lane holds what of {whole.type}"
    )
    if (whole.type.kind, len(whole.type.shape)) != ("vector", len(share.type.shape)):
        raise unclear
    shape, part = whole.type.extents, share.type.extents
    counts = tuple(n // size for n, size in zip(shape, part))
    if prod(counts) != m.lanes or prod(part) * m.lanes != prod(shape):
        raise unclear
    if m.program.deals_blocks:
        return Grid(counts, row_major(counts), part, shape)
    if max(counts) < m.lanes or part[counts.index(m.lanes)] > 1:
        m.assume(LEFT_IN_WARP)
        for grid in (grid_of(layout, "lane", shape) for layout in _layouts_of([whole, share])):
            if grid and (grid.counts, grid.share) == (counts, part):
                m.readings.append(unclear)
                return grid
        m.guesses.append(unclear)
    return Grid(counts, row_major(counts), (1,) * len(shape), shape)


@defines("gpu.warp_execute_on_lane_0", attributes="warp_size", per_lane=lambda op: True)
def on_lane_0(m: Machine, op: Op, lane: Vector, *arguments: Vector) -> Sequence[Vector]:
    source = op.operands[0].op
    if op.attributes["warp_size"] != m.lanes or source is None or source.name != "gpu.lane_id":
        raise UnsupportedError(op, f"is not over the subgroup's {m.lanes} lanes")

    def gathered(value: Vector, whole: Value, share: Value) -> Vector:
        if (grid := _dealing(m, op, whole, share)) is None:
            return value
        of_lane = m.across_lanes(value, share.type.scalar)
        return m.vector(whole.type.extents, lambda who, index: of_lane(who, *grid.holder(index)))

    def dealt(value: Vector, whole: Value, share: Value) -> Vector:
        if (grid := _dealing(m, op, whole, share)) is None:
            return value.like(lambda who, index: value.at(Who(who.subgroup, 0), index))
        of_lane = m.across_lanes(value, share.type.scalar)
        return m.vector(share.type.extents, lambda who, index: of_lane(who, 0, grid.place(who.lane, index)))

    inputs, outputs = op.body.arguments, op.body.ops[-1].operands
    m.aliases.update({**dict(zip(inputs, op.operands[1:])), **dict(zip(op.results, outputs))})
    inner = list(map(gathered, arguments, inputs, op.operands[1:]))
    with m.only_if(lambda who: settled(eq(who.lane, 0))):
        yielded = m.block(op.body, inner)
    return list(map(dealt, yielded, outputs, op.results))

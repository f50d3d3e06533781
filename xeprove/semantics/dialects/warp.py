"""gpu.warp_execute_on_lane_0 (GPUOps.td), in which LLVM 22's lane pass leaves what it cannot distribute."""

from collections.abc import Iterable, Iterator, Sequence
from math import prod

from xeprove.ir.core import MalformedOpError, Op, Value, layouts
from xeprove.semantics.assumptions import Assumption
from xeprove.semantics.definitions import Operand, always, defines
from xeprove.semantics.interpreter import Interpreter
from xeprove.semantics.memory import Ref
from xeprove.semantics.values import Thread, UnsupportedError, Vector
from xeprove.smt.logic import eq, settled
from xeprove.xegpu.distribution import Grid, grid_of
from xeprove.xegpu.indices import row_major
from xeprove.xegpu.layout import Layout


def _layouts_of(values: Iterable[Value]) -> Iterator[Layout]:
    for value in values:
        if (op := value.op) and op.name in ("scf.for", "scf.if"):
            yield from _layouts_of([op.body.ops[-1].operands[value.index]])
        elif op:
            own = (op.attributes.get(name) for name in (f"layout_result_{value.index}", "layout"))
            yield from (each for each in (*own, *layouts(op)) if isinstance(each, Layout))


def _distribution(run: Interpreter, op: Op, whole: Value, share: Value) -> Grid | None:
    """How a value is distributed to the lanes, or None if each lane holds all of it."""
    if (whole.type.kind, whole.type.shape) == (share.type.kind, share.type.shape):
        return None
    unclear = UnsupportedError(
        op, f"was left in the program, and does not say which lane holds what of {whole.type}"
    )
    if (whole.type.kind, len(whole.type.shape)) != ("vector", len(share.type.shape)):
        raise unclear
    shape, part = whole.type.extents, share.type.extents
    counts = tuple(n // size for n, size in zip(shape, part))
    if prod(counts) != run.lanes or prod(part) * run.lanes != prod(shape):
        raise unclear
    if run.program.distributes_blocks:
        return Grid(counts, row_major(counts), part, shape)
    if max(counts) < run.lanes or part[counts.index(run.lanes)] > 1:
        run.assume(Assumption.LEFT_IN_WARP)
        for grid in (grid_of(layout, "lane", shape) for layout in _layouts_of([whole, share])):
            if grid and (grid.counts, grid.share) == (counts, part):
                run.warp_ambiguities.append(unclear)
                return grid
        run.refutation_blockers.append(unclear)
    return Grid(counts, row_major(counts), (1,) * len(shape), shape)


@defines("gpu.warp_execute_on_lane_0", attributes="warp_size", per_lane=always, effect=True)
def on_lane_0(run: Interpreter, op: Op, lane: Vector, *arguments: Operand) -> Sequence[Operand]:
    given, declared = op.operands[0], run.program.function.body.arguments
    is_id = (
        given.op.name == "gpu.lane_id"
        if given.op
        else given in (declared[n] for n in run.program.lane_arguments)
    )
    if op.attribute("warp_size", int) != run.lanes or not is_id:
        raise UnsupportedError(op, f"is not over the subgroup's {run.lanes} lanes")
    if not op.body.ops:
        raise MalformedOpError(op, "has no body")

    def gathered(value: Operand, whole: Value, share: Value) -> Operand:
        if (grid := _distribution(run, op, whole, share)) is None or isinstance(value, Ref):
            return value
        of_lane = run.across_lanes(value, share.type.scalar.bits)
        return run.vector(whole.type.extents, lambda thread, index: of_lane(thread, *grid.owner(index)))

    def distributed(value: Operand, whole: Value, share: Value) -> Operand:
        grid = _distribution(run, op, whole, share)
        if isinstance(value, Ref):
            return value.like(lambda thread, index: value.at(Thread(thread.subgroup, 0), index))
        if grid is None:
            return run.vector(value.shape, lambda thread, index: value.at(Thread(thread.subgroup, 0), index))
        of_lane = run.across_lanes(value, share.type.scalar.bits)
        return run.vector(
            share.type.extents, lambda thread, index: of_lane(thread, 0, grid.place(thread.lane, index))
        )

    run.require_all_lanes(op)
    inner = list(map(gathered, arguments, op.body.arguments, op.operands[1:]))
    with run.only_if(lambda thread: settled(eq(thread.lane, 0))):
        was_inside, run.is_in_warp_region = run.is_in_warp_region, True
        yielded = run.block(op.body, inner)
        run.is_in_warp_region = was_inside
    return list(map(distributed, yielded, op.body.ops[-1].operands, op.results))

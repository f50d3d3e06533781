"""XeGPU's dpas, layout conversion and synchronisation."""

from collections.abc import Callable

from xeprove.ir.core import Op, Type
from xeprove.semantics import lanes, operators
from xeprove.semantics.concrete import PRODUCT
from xeprove.semantics.dialects.vector import REASSOCIATION
from xeprove.semantics.effects import Sync
from xeprove.semantics.integers import unsigned
from xeprove.semantics.interpreter import Machine, defines
from xeprove.semantics.values import Element, UnsupportedError, Vector, Who
from xeprove.semantics.world import Operation
from xeprove.smt.terms import Int
from xeprove.xegpu.indices import Index

# From an id, the index of a result and k to one factor of the k-th product.
Factor = Callable[[Who, Index, Int], Element]


def _whole_factors(op: Op, a: Vector, b: Vector) -> tuple[int, Factor, Factor]:
    # A third dimension holds neighbours along K that are packed together.
    a_packing, b_packing = (value.shape[2] if len(value.shape) == 3 else 0 for value in (a, b))
    if {len(a.shape), len(b.shape)} - {2, 3} or (a.shape[0], b.shape[1]) != op.results[0].type.shape:
        raise UnsupportedError(op, "has operands whose shapes do not give its result")
    depth = a.shape[1] * (a_packing or 1)
    if depth != b.shape[0] * (b_packing or 1):
        raise UnsupportedError(op, "has operands that disagree on K")
    return (
        depth,
        lambda who, at, k: a.at(who, (at[0], k // a_packing, k % a_packing) if a_packing else (at[0], k)),
        lambda who, at, k: b.at(who, (k // b_packing, at[1], k % b_packing) if b_packing else (k, at[1])),
    )


def _lane_factors(m: Machine, op: Op, a: Vector, b: Vector) -> tuple[int, Factor, Factor]:
    """Each lane holds one column of B and of the result, and its share of A."""
    kind, rows, depth = op.operands[0].type.scalar, op.results[0].type.count, b.shape[0]
    if len(a.shape) != 1 or len(b.shape) != 1 or a.shape[0] * m.lanes != rows * depth:
        raise UnsupportedError(
            op, f"has operands that are not one lane's share of a product, with {m.lanes} lanes"
        )
    m.assume(lanes.LANE_BLOCKS)
    spread = lanes.by_columns((rows, depth), m.lanes, lanes.run_length(kind, depth, m.lanes))
    of_lane = m.across_lanes(a, kind)

    def left(who: Who, at: Index, k: Int) -> Element:
        lane, slot = spread.holder((at[0], k))
        assert lane is not None
        return of_lane(who, lane, slot)

    return depth, left, lambda who, at, k: b.at(who, (k,))


def _is_per_lane(op: Op) -> bool:
    return len(op.results[0].type.shape) == 1


@defines("xegpu.dpas", per_lane=_is_per_lane)
def dpas(m: Machine, op: Op, a: Vector, b: Vector, *accumulator: Vector) -> Vector:
    # result[i, j] = accumulator[i, j] + the sum over k of a[i, k] * b[k, j]
    kind, kinds = op.results[0].type.scalar, tuple(value.type.scalar for value in op.operands[:2])
    if any(value.type != op.results[0].type for value in op.operands[2:]):
        raise UnsupportedError(op, "has an accumulator whose type is not that of its result")
    if any((factor.kind == "float") != (kind.kind == "float") for factor in kinds):
        raise UnsupportedError(op, "mixes integers and floats")
    depth, left, right = _lane_factors(m, op, a, b) if _is_per_lane(op) else _whole_factors(op, a, b)
    addition = operators.folded_with(op)
    assert addition is not None
    if kind.kind == "float":
        m.assume(REASSOCIATION)

    def widened(value: Int, source: Type) -> Int:
        return unsigned(value, source.bits) if source.text.startswith("u") else value

    def times(*factors: Element) -> Element:
        if kind.kind == "float":
            return m.world.operate(Operation(PRODUCT, kind, kinds), factors)
        return operators.combine(m.world, Operation("arith.muli", kind), list(map(widened, factors, kinds)))

    def element(who: Who, index: Index) -> Element:
        def product(k: Index) -> Element:
            return times(left(who, index, k[0]), right(who, index, k[0]))

        start = [value.at(who, index) for value in accumulator]
        return operators.fold(m.world, op, addition, (depth,), product, (*who, *index), start)

    return m.result(op, element)


@defines("xegpu.convert_layout", attributes="input_layout target_layout")
def convert_layout(m: Machine, op: Op, source: Vector) -> Vector:
    return source


@defines("xegpu.init_nbarrier")
def init_named_barrier(m: Machine, op: Op, number: Vector, participants: Vector) -> Vector:
    m.record(Sync(op, m.control, (number, participants), is_barrier=False))
    return number


@defines(
    "xegpu.fence",
    "xegpu.alloc_nbarrier",
    "xegpu.nbarrier_arrive",
    "xegpu.nbarrier_wait",
    attributes="memory_kind fence_scope nbarrier_num",
)
def synchronise(m: Machine, op: Op, *operands: Vector) -> None:
    """These must be kept, with every access on its own side. They are not counted on to prevent a race."""
    m.record(Sync(op, m.control, operands, is_barrier=False))

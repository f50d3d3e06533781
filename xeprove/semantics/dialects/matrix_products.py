"""Matrix products: `xegpu.dpas` and `dpas_mx` (XeGPUOps.td), and `vector.contract` (VectorOps.td)."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from xeprove.ir.core import AffineMap, MalformedOpError, Op, Opaque, Type
from xeprove.ir.xegpu import Dpas
from xeprove.semantics import lanes
from xeprove.semantics.assumptions import Assumption
from xeprove.semantics.definitions import defines
from xeprove.semantics.interpreter import Interpreter
from xeprove.semantics.reductions import multiplier, reducer
from xeprove.semantics.values import Scalar, Thread, UnsupportedError, Vector
from xeprove.smt.terms import Int
from xeprove.xegpu.indices import Index, Shape


@dataclass(frozen=True)
class Factor:
    """One factor of each term of a matrix product."""

    kind: Type
    # From a thread, the index of a result and the index of a term.
    at: Callable[[Thread, Index, Index], Scalar]


def summed(
    run: Interpreter,
    op: Op,
    shape: Shape,
    depth: Shape,
    factors: Sequence[Factor],
    accumulator: Vector | None,
) -> Vector:
    """result[i] = accumulator[i] + the sum over k of the product of the factors at (i, k)."""
    if accumulator and (accumulator.shape != shape):
        raise UnsupportedError(op, "has an accumulator whose shape is not that of its result")
    reduce, multiply = reducer(run, op, depth), multiplier(run, op, [factor.kind for factor in factors])

    def element(thread: Thread, index: Index) -> Scalar:
        def term(k: Index) -> Scalar:
            return multiply(*[factor.at(thread, index, k) for factor in factors])

        return reduce(term, (*thread, *index), [accumulator.at(thread, index)] if accumulator else [])

    return run.vector(shape, element)


def lane_factors(
    run: Interpreter, op: Op, rows: int, values: Sequence[Vector | None], kinds: Sequence[Type | None]
) -> tuple[int, list[Factor]]:
    """K and the factors, from A, B and their scales. Each lane holds one column of B and of the result."""
    (a, b, scale_a, scale_b), (kind_a, kind_b, kind_scale_a, kind_scale_b) = values, kinds
    assert a and b and kind_a and kind_b
    if len(a.shape) != 1 or len(b.shape) != 1 or a.shape[0] * run.lanes != rows * b.shape[0]:
        raise UnsupportedError(
            op, f"has operands that are not one lane's share of a product, with {run.lanes} lanes"
        )
    depth = b.shape[0]
    run.assume(Assumption.LANE_BLOCKS)
    run.require_all_lanes(op)
    spread, a_of_lane = lanes.by_columns((rows, depth), run.lanes), run.across_lanes(a, kind_a.bits)

    def left(thread: Thread, at: Index, k: Index) -> Scalar:
        lane, slot = spread.owner((at[0], k[0]))
        assert lane is not None
        return a_of_lane(thread, lane, slot)

    def group(scale: Vector, k: Index) -> Index:
        if len(scale.shape) > 1 or depth % (scale.shape or (1,))[0]:
            raise UnsupportedError(op, "has scales that do not divide K into equal groups")
        return tuple(k[0] // (depth // count) for count in scale.shape)

    factors = [Factor(kind_a, left), Factor(kind_b, lambda thread, at, k: b.at(thread, k))]
    if scale_a and kind_scale_a:
        scale_of_lane = run.across_lanes(scale_a, kind_scale_a.bits)
        factors.append(
            Factor(kind_scale_a, lambda thread, at, k: scale_of_lane(thread, at[0], group(scale_a, k)))
        )
    if scale_b and kind_scale_b:
        factors.append(Factor(kind_scale_b, lambda thread, at, k: scale_b.at(thread, group(scale_b, k))))
    if factors[2:]:
        run.assume(Assumption.LANE_SCALES)
    return depth, factors


def _whole_factors(run: Interpreter, op: Op, dpas: Dpas) -> tuple[int, list[Factor]]:
    """Leading dimensions are batches.

    One more dimension holds neighbours along K that are packed together.
    """
    shape = dpas.result.type.extents
    a, b, rank = run.vector_of(op, dpas.a), run.vector_of(op, dpas.b), len(shape)
    a_packing, b_packing = (value.shape[-1] if len(value.shape) == rank + 1 else 0 for value in (a, b))
    if rank < 2 or {len(a.shape), len(b.shape)} - {rank, rank + 1}:
        raise UnsupportedError(op, "has operands whose ranks do not give its result")
    if (a.shape[: rank - 1], b.shape[: rank - 2], b.shape[rank - 1]) != (shape[:-1], shape[:-2], shape[-1]):
        raise UnsupportedError(op, "has operands whose shapes do not give its result")
    depth = a.shape[rank - 1] * (a_packing or 1)
    if depth != b.shape[rank - 2] * (b_packing or 1):
        raise UnsupportedError(op, "has operands that disagree on K")

    def left(thread: Thread, at: Index, term: Index) -> Scalar:
        (k,) = term
        return a.at(thread, (*at[:-1], k // a_packing, k % a_packing) if a_packing else (*at[:-1], k))

    def right(thread: Thread, at: Index, term: Index) -> Scalar:
        (k,) = term
        return b.at(
            thread, (*at[:-2], k // b_packing, at[-1], k % b_packing) if b_packing else (*at[:-2], k, at[-1])
        )

    def scaling(scale: Vector, dim: int) -> Callable[[Thread, Index, Index], Scalar]:
        """The scales have the result's shape, but with one entry along `dim` for each group of terms."""
        if not scale.shape:
            return lambda thread, at, k: scale.at(thread)
        if (
            len(scale.shape) != rank
            or depth % scale.shape[dim]
            or _replaced(scale.shape, dim, 0) != _replaced(shape, dim, 0)
        ):
            raise UnsupportedError(op, "has scales whose shape does not fit its factors")
        return lambda thread, at, k: scale.at(thread, _replaced(at, dim, k[0] // (depth // scale.shape[dim])))

    factors = [Factor(dpas.a.type.scalar, left), Factor(dpas.b.type.scalar, right)]
    for scale, dim in ((dpas.scale_a, rank - 1), (dpas.scale_b, rank - 2)):
        if scale:
            factors.append(Factor(scale.type.scalar, scaling(run.vector_of(op, scale), dim)))
    return depth, factors


def _replaced(index: Index, dim: int, entry: Int) -> Index:
    return *index[:dim], entry, *index[dim + 1 :]


def _is_per_lane(op: Op) -> bool:
    return len(Dpas.of(op).result.type.shape) == 1


def _depth(op: Op) -> Shape:
    dpas = Dpas.of(op)
    columns = 1 if _is_per_lane(op) else dpas.result.type.count // (dpas.result.type.extents[-2:] or (1,))[0]
    return (dpas.b.type.count // columns,)


@defines(
    "xegpu.dpas", "xegpu.dpas_mx", per_lane=_is_per_lane, pure=lambda op: not _is_per_lane(op), reduces=_depth
)
def dpas_op(run: Interpreter, op: Op, *operands: Vector) -> Vector:
    dpas = Dpas.of(op)
    if dpas.accumulator and dpas.accumulator.type != dpas.result.type:
        raise UnsupportedError(op, "has an accumulator whose type is not that of its result")
    if _is_per_lane(op):
        values = (dpas.a, dpas.b, dpas.scale_a, dpas.scale_b)
        vectors, kinds = (
            [run.vector_of(op, x) if x else None for x in values],
            [x.type.scalar if x else None for x in values],
        )
        depth, factors = lane_factors(run, op, dpas.result.type.count, vectors, kinds)
    else:
        depth, factors = _whole_factors(run, op, dpas)
    accumulator = run.vector_of(op, dpas.accumulator) if dpas.accumulator else None
    return summed(run, op, dpas.result.type.extents, (depth,), factors, accumulator)


def _loops(op: Op) -> tuple[list[list[int]], dict[int, int], list[int]]:
    """The loop behind each dimension of each operand, the extent of each loop, and the loops that are
    summed.
    """
    maps = op.attribute("indexing_maps", tuple)
    loops = [
        [each[1] for each in mapping.results if isinstance(each, tuple) and len(each) == 2]
        for mapping in maps
        if isinstance(mapping, AffineMap)
    ]
    if [len(dims) for dims in loops] != [len(value.type.shape) for value in op.operands] or len(loops) != 3:
        raise MalformedOpError(op, "has indexing maps that do not fit its operands")
    sizes = {(dim, n) for dims, value in zip(loops, op.operands) for dim, n in zip(dims, value.type.extents)}
    if len(dict(sizes)) != len(sizes):
        raise MalformedOpError(op, "has operands that disagree on an extent")
    return loops, dict(sizes), sorted(dict(sizes).keys() - loops[2])


def _contracted(op: Op) -> Shape:
    _, sizes, inner = _loops(op)
    return tuple(sizes[dim] for dim in inner)


@defines("vector.contract", attributes="indexing_maps iterator_types kind fastmath", reduces=_contracted)
def contract(run: Interpreter, op: Op, a: Vector, b: Vector, accumulator: Vector) -> Vector:
    if op.attribute("kind", Opaque, Opaque("", "add")).word != "add":
        raise UnsupportedError(op, "has a kind other than add")
    loops, _, inner = _loops(op)

    def factor(value: Vector, position: int) -> Factor:
        places = [(loops[2] + inner).index(dim) for dim in loops[position]]
        return Factor(
            op.operands[position].type.scalar,
            lambda thread, at, k: value.at(thread, tuple([(at + k)[place] for place in places])),
        )

    return summed(run, op, accumulator.shape, _contracted(op), [factor(a, 0), factor(b, 1)], accumulator)

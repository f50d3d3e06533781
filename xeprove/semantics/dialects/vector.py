"""The vector dialect's ops on values, as VectorOps.td defines them, and `llvm.bitcast` (LLVMOps.td)."""

from collections.abc import Sequence
from math import prod

from xeprove.ir.core import MalformedOpError, Op
from xeprove.ir.xegpu import Mixed, mixed
from xeprove.semantics.definitions import defines
from xeprove.semantics.dialects.arith import check_encodings, element_types
from xeprove.semantics.integers import bit, wrap
from xeprove.semantics.interpreter import Interpreter
from xeprove.semantics.reductions import reducer
from xeprove.semantics.values import POISON, Scalar, Thread, UnsupportedError, Vector, derived, pick
from xeprove.semantics.words import one_of, regrouped
from xeprove.smt.logic import all_equal, all_of, and_, lt, not_, settled
from xeprove.smt.terms import div_mod, range_of
from xeprove.xegpu.indices import Index, Shape, flatten, indices, inside, reshape


def _check(op: Op, holds: bool) -> None:
    if not holds:
        raise MalformedOpError(op, "has attributes, operands and a result whose shapes do not fit together")


@defines("vector.step")
def step(run: Interpreter, op: Op) -> Vector:
    _check(op, len(op.results[0].type.shape) == 1)
    return run.result(op, lambda thread, index: Scalar(wrap(index[0], op.results[0].type.scalar.bits)))


@defines("vector.constant_mask", "vector.create_mask", attributes="mask_dim_sizes")
def mask(run: Interpreter, op: Op, *ends: Vector) -> Vector:
    fixed = list(map(Scalar, op.integers("mask_dim_sizes"))) if not ends else []

    def element(thread: Thread, index: Index) -> Scalar:
        sizes = fixed or [end.at(thread) for end in ends]
        return derived(bit(all_of(settled(lt(x, size.bits)) for x, size in zip(index or (0,), sizes))), sizes)

    return run.result(op, element)


@defines("vector.broadcast", "vector.splat")
def broadcast(run: Interpreter, op: Op, source: Vector) -> Vector:
    shape = op.results[0].type.extents
    added = len(shape) - len(source.shape)
    if added < 0 or any(n not in (1, wanted) for n, wanted in zip(source.shape, shape[added:])):
        raise UnsupportedError(op, "has a source that does not stretch to its result")
    return run.result(
        op,
        lambda thread, index: source.at(
            thread, tuple([0 if n == 1 else x for n, x in zip(source.shape, index[added:])])
        ),
    )


@defines("vector.transpose", attributes="permutation")
def transpose(run: Interpreter, op: Op, source: Vector) -> Vector:
    # Result dimension i is source dimension permutation[i].
    permutation = op.integers("permutation")
    _check(op, sorted(permutation) == list(range(len(source.shape))))
    _check(op, tuple(source.shape[dim] for dim in permutation) == op.results[0].type.shape)
    inverse = [permutation.index(dim) for dim in range(len(source.shape))]
    return run.result(op, lambda thread, index: source.at(thread, tuple([index[dim] for dim in inverse])))


@defines("vector.shape_cast", "vector.bitcast", "llvm.bitcast")
def reinterpret(run: Interpreter, op: Op, source: Vector) -> Vector:
    (old, new), shape = element_types(op), op.results[0].type.extents
    if old != new:
        check_encodings(op)
    if max(old.bits, new.bits) % min(old.bits, new.bits):
        raise UnsupportedError(op, "casts between widths of which neither divides the other")
    _check(op, prod(source.shape) * old.bits == prod(shape) * new.bits)
    return regrouped(run.domain, source, old.bits, shape, new.bits)


def extracted(run: Interpreter, op: Op, source: Vector, position: Mixed) -> Vector:
    start, shape = run.numbers(op, position), op.results[0].type.extents
    _check(op, len(position) <= len(source.shape) and prod(shape) == prod(source.shape[len(position) :]))

    def element(thread: Thread, index: Index) -> Scalar:
        at, is_undefined = start(thread)
        rest = reshape(index, shape, source.shape[len(at) :])
        is_inside = and_(inside(at, source.shape), not_(is_undefined))
        return pick(is_inside, lambda: source.at(thread, at + rest), lambda: POISON)

    return run.result(op, element)


def inserted(run: Interpreter, op: Op, part: Vector, whole: Vector, position: Mixed) -> Vector:
    start, count = run.numbers(op, position), len(position)
    _check(op, count <= len(whole.shape) and prod(part.shape) == prod(whole.shape[count:]))

    def element(thread: Thread, index: Index) -> Scalar:
        at, is_undefined = start(thread)

        def chosen() -> Scalar:
            return pick(
                all_equal(index[:count], at),
                lambda: part.at(thread, reshape(index[count:], whole.shape[count:], part.shape)),
                lambda: whole.at(thread, index),
            )

        return pick(and_(inside(at, whole.shape), not_(is_undefined)), chosen, lambda: POISON)

    return run.vector(whole.shape, element)


@defines("vector.extract", attributes="static_position")
def extract(run: Interpreter, op: Op, source: Vector, *dynamic: Vector) -> Vector:
    return extracted(run, op, source, mixed(op, "static_position", op.operands[1:]))


@defines("vector.insert", attributes="static_position")
def insert(run: Interpreter, op: Op, part: Vector, whole: Vector, *dynamic: Vector) -> Vector:
    return inserted(run, op, part, whole, mixed(op, "static_position", op.operands[2:]))


def _slice_offsets(op: Op, whole: Shape, part: Shape) -> tuple[int, ...]:
    if any(stride != 1 for stride in op.integers("strides")):
        raise UnsupportedError(op, "has a stride other than 1")
    offsets = op.integers("offsets")
    offsets += (0,) * (len(whole) - len(offsets))
    _check(op, len(offsets) == len(part) == len(whole))
    _check(op, all(0 <= start <= n - size for start, size, n in zip(offsets, part, whole)))
    return offsets


@defines("vector.extract_strided_slice", attributes="offsets sizes strides")
def extract_slice(run: Interpreter, op: Op, source: Vector) -> Vector:
    offsets = _slice_offsets(op, source.shape, op.results[0].type.extents)
    return run.result(
        op,
        lambda thread, index: source.at(thread, tuple([x + n if n else x for x, n in zip(index, offsets)])),
    )


@defines("vector.insert_strided_slice", attributes="offsets strides")
def insert_slice(run: Interpreter, op: Op, part: Vector, whole: Vector) -> Vector:
    added = len(whole.shape) - len(part.shape)
    box = (1,) * added + part.shape
    offsets = _slice_offsets(op, whole.shape, box)

    def element(thread: Thread, index: Index) -> Scalar:
        # Most insertions of a long chain miss, which the ranges show without building any term.
        for x, n, size in zip(index, offsets, box):
            low, high = (x, x) if type(x) is int else range_of(x)
            if high < n or low >= n + size:
                return whole.at(thread, index)
        local = tuple([x - n for x, n in zip(index, offsets)])
        return pick(
            inside(local, box), lambda: part.at(thread, local[added:]), lambda: whole.at(thread, index)
        )

    return run.vector(whole.shape, element)


@defines("vector.from_elements")
def from_elements(run: Interpreter, op: Op, *elements: Vector) -> Vector:
    shape = op.results[0].type.extents
    _check(op, len(elements) == prod(shape) and not any(each.shape for each in elements))
    return run.result(
        op,
        lambda thread, index: one_of(flatten(index, shape), len(elements), lambda n: elements[n].at(thread)),
    )


@defines("vector.to_elements")
def to_elements(run: Interpreter, op: Op, source: Vector) -> Sequence[Vector]:
    def element(index: Index) -> Vector:
        return run.scalar(lambda thread: source.at(thread, index))

    return [element(index) for index in indices(source.shape)]


@defines("vector.shuffle", attributes="mask")
def shuffle(run: Interpreter, op: Op, first: Vector, second: Vector) -> Vector:
    rows, count = op.integers("mask"), (first.shape or (1,))[0]
    _check(
        op, op.results[0].type.shape == (len(rows), *first.shape[1:]) and first.shape[1:] == second.shape[1:]
    )
    _check(op, max(rows) < count + (second.shape or (1,))[0])

    def row(thread: Thread, n: int, rest: Index) -> Scalar:
        if n < 0:
            return POISON
        source, n = (first, n) if n < count else (second, n - count)
        return source.at(thread, (n, *rest)[: len(source.shape)])

    return run.result(
        op, lambda thread, index: one_of(index[0], len(rows), lambda n: row(thread, rows[n], index[1:]))
    )


@defines("vector.interleave")
def interleave(run: Interpreter, op: Op, even: Vector, odd: Vector) -> Vector:
    *outer, last = even.shape or (1,)
    _check(op, even.shape == odd.shape and op.results[0].type.shape == (*outer, 2 * last))

    def element(thread: Thread, index: Index) -> Scalar:
        position, parity = div_mod(index[-1], 2)
        return one_of(
            parity, 2, lambda n: (even, odd)[n].at(thread, (*index[:-1], position)[: len(even.shape)])
        )

    return run.result(op, element)


@defines("vector.deinterleave")
def deinterleave(run: Interpreter, op: Op, source: Vector) -> Sequence[Vector]:
    _check(op, bool(source.shape) and source.shape[-1] % 2 == 0)

    def half(parity: int) -> Vector:
        shape = (*source.shape[:-1], source.shape[-1] // 2)
        return run.vector(
            shape, lambda thread, index: source.at(thread, (*index[:-1], 2 * index[-1] + parity))
        )

    return half(0), half(1)


def _reduced_dims(op: Op) -> list[int]:
    rank = len(op.operands[0].type.shape) if op.operands else 0
    dims = sorted(op.integers("reduction_dims")) if "reduction_dims" in op.attributes else list(range(rank))
    _check(op, len(set(dims)) == len(dims) and set(dims) <= set(range(rank)))
    return dims


def _reduced_extents(op: Op) -> Shape:
    return tuple(op.operands[0].type.extents[dim] for dim in _reduced_dims(op))


@defines(
    "vector.reduction",
    "vector.multi_reduction",
    attributes="kind fastmath reduction_dims",
    reduces=_reduced_extents,
)
def reduction(run: Interpreter, op: Op, source: Vector, *accumulator: Vector) -> Vector:
    reduced = _reduced_dims(op)
    kept = [dim for dim in range(len(source.shape)) if dim not in reduced]
    shape = tuple(source.shape[dim] for dim in kept)
    _check(op, all(value.shape == shape for value in accumulator))
    places = [(kept + reduced).index(dim) for dim in range(len(source.shape))]
    reduce = reducer(run, op, _reduced_extents(op))

    def element(thread: Thread, index: Index) -> Scalar:
        def operand(inner: Index) -> Scalar:
            both = index + inner
            return source.at(thread, tuple([both[place] for place in places]))

        return reduce(operand, (*thread, *index), [value.at(thread, index) for value in accumulator])

    return run.vector(shape, element)

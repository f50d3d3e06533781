"""The vector dialect's ops on values."""

from collections.abc import Callable, Sequence
from functools import reduce

from xeprove.ir.core import Op
from xeprove.semantics import operators
from xeprove.semantics.dialects.arith import from_bits, to_bits
from xeprove.semantics.integers import bit, unsigned, wrap
from xeprove.semantics.interpreter import Machine, defines
from xeprove.semantics.values import Element, UnsupportedError, Vector, Who, pick
from xeprove.smt.logic import all_equal, all_of, eq, ite, lt, settled
from xeprove.smt.terms import Int, div_mod, range_of, total
from xeprove.xegpu.indices import Index, flatten, indices, inside, reshape

REASSOCIATION = (
    "a reduction or dpas may combine its operands in any order, and the sign of a zero sum is ignored"
)


def _one_of(position: Int, count: int, element: Callable[[int], Element]) -> Element:
    """element(position), for a position in [0, count)."""
    low, high = (int(max(0, min(end, count - 1))) for end in range_of(position))
    return reduce(lambda rest, n: ite(eq(position, n), element(n), rest), range(low, high), element(high))


@defines("vector.step")
def step(m: Machine, op: Op) -> Vector:
    return m.result(op, lambda who, index: index[0])


@defines("vector.constant_mask", "vector.create_mask", attributes="mask_dim_sizes")
def mask(m: Machine, op: Op, *ends: Vector) -> Vector:
    def element(who: Who, index: Index) -> Int:
        sizes = op.attributes.get("mask_dim_sizes") or [end.at(who) for end in ends]
        return bit(all_of(settled(lt(x, size)) for x, size in zip(index or (0,), sizes)))

    return m.result(op, element)


@defines("vector.broadcast", "vector.splat")
def broadcast(m: Machine, op: Op, source: Vector) -> Vector:
    shape = op.results[0].type.extents
    added = len(shape) - len(source.shape)
    if added < 0 or any(n not in (1, wanted) for n, wanted in zip(source.shape, shape[added:])):
        raise UnsupportedError(op, "has a source that does not stretch to its result")
    return m.result(
        op,
        lambda who, index: source.at(
            who, tuple([0 if n == 1 else x for n, x in zip(source.shape, index[added:])])
        ),
    )


@defines("vector.transpose", attributes="permutation")
def transpose(m: Machine, op: Op, source: Vector) -> Vector:
    # Result dimension i is source dimension permutation[i].
    inverse = [op.attributes["permutation"].index(dim) for dim in range(len(source.shape))]
    return m.result(op, lambda who, index: source.at(who, tuple([index[dim] for dim in inverse])))


@defines("vector.shape_cast")
def shape_cast(m: Machine, op: Op, source: Vector) -> Vector:
    shape = op.results[0].type.extents
    return m.result(op, lambda who, index: source.at(who, reshape(index, shape, source.shape)))


@defines("vector.bitcast")
def bitcast(m: Machine, op: Op, source: Vector) -> Vector:
    old, new = op.operands[0].type.scalar, op.results[0].type.scalar
    if max(old.bits, new.bits) % min(old.bits, new.bits):
        raise UnsupportedError(op, "casts between widths of which neither divides the other")

    def bits(who: Who, index: Index) -> Int:
        return to_bits(m, op, source.at(who, index), old)

    # Little-endian: the element with the lower index takes the lower bits.
    def element(who: Who, index: Index) -> Int:
        if old.bits == new.bits:
            return bits(who, index)
        if old.bits > new.bits:
            whole, piece = div_mod(index[-1], old.bits // new.bits)
            word = bits(who, (*index[:-1], whole))
            return _one_of(piece, old.bits // new.bits, lambda n: wrap(word // 2 ** (n * new.bits), new.bits))  # type: ignore[no-any-return]
        count = new.bits // old.bits
        pieces = [unsigned(bits(who, (*index[:-1], index[-1] * count + n)), old.bits) for n in range(count)]
        return wrap(total(piece * 2 ** (n * old.bits) for n, piece in enumerate(pieces)), new.bits)

    return m.result(op, lambda who, index: from_bits(m, op, element(who, index), new))


@defines("vector.extract", attributes="static_position")
def extract(m: Machine, op: Op, source: Vector, *dynamic: Vector) -> Vector:
    position, kind = m.mixed(op.attributes["static_position"], dynamic), op.results[0].type

    def element(who: Who, index: Index) -> Element:
        start = position(who)
        rest = reshape(index, kind.extents, source.shape[len(start) :])
        return pick(
            inside(start, source.shape),
            lambda: source.at(who, start + rest),
            lambda: m.world.undefined(kind.scalar, "an element outside its vector"),
        )

    return m.result(op, element)


@defines("vector.insert", attributes="static_position")
def insert(m: Machine, op: Op, part: Vector, whole: Vector, *dynamic: Vector) -> Vector:
    position = m.mixed(op.attributes["static_position"], dynamic)

    def element(who: Who, index: Index) -> Element:
        start = position(who)
        rest = reshape(index[len(start) :], whole.shape[len(start) :], part.shape)
        return pick(
            inside(start, whole.shape),
            lambda: pick(
                all_equal(index[: len(start)], start),
                lambda: part.at(who, rest),
                lambda: whole.at(who, index),
            ),
            lambda: m.world.undefined(op.results[0].type.scalar, "an insertion outside its vector"),
        )

    return m.result(op, element)


def _slice_offsets(op: Op, rank: int) -> tuple[int, ...]:
    if any(stride != 1 for stride in op.attributes["strides"]):
        raise UnsupportedError(op, "has a stride other than 1")
    offsets: tuple[int, ...] = op.attributes["offsets"]
    return offsets + (0,) * (rank - len(offsets))


@defines("vector.extract_strided_slice", attributes="offsets sizes strides")
def extract_slice(m: Machine, op: Op, source: Vector) -> Vector:
    offsets = _slice_offsets(op, len(source.shape))
    return m.result(
        op, lambda who, index: source.at(who, tuple([x + n if n else x for x, n in zip(index, offsets)]))
    )


@defines("vector.insert_strided_slice", attributes="offsets strides")
def insert_slice(m: Machine, op: Op, part: Vector, whole: Vector) -> Vector:
    offsets = _slice_offsets(op, len(whole.shape))
    added = len(whole.shape) - len(part.shape)
    box = (1,) * added + part.shape

    def element(who: Who, index: Index) -> Element:
        # Most insertions of a long chain miss, which the ranges show without building any term.
        if any(
            high < n or low >= n + size for (low, high), n, size in zip(map(range_of, index), offsets, box)
        ):
            return whole.at(who, index)
        local = tuple([x - n for x, n in zip(index, offsets)])
        return pick(inside(local, box), lambda: part.at(who, local[added:]), lambda: whole.at(who, index))

    return m.result(op, element)


@defines("vector.from_elements")
def from_elements(m: Machine, op: Op, *elements: Vector) -> Vector:
    shape = op.results[0].type.extents
    return m.result(
        op, lambda who, index: _one_of(flatten(index, shape), len(elements), lambda n: elements[n].at(who))
    )


@defines("vector.to_elements")
def to_elements(m: Machine, op: Op, source: Vector) -> Sequence[Vector]:
    def element(index: Index) -> Vector:
        return m.scalar(lambda who: source.at(who, index))

    return [element(index) for index in indices(source.shape)]


@defines("vector.shuffle", attributes="mask")
def shuffle(m: Machine, op: Op, first: Vector, second: Vector) -> Vector:
    rows, count = op.attributes["mask"], (first.shape or (1,))[0]

    def row(who: Who, n: int, rest: Index) -> Element:
        if n < 0:
            return m.world.undefined(op.results[0].type.scalar, "poison")
        source, n = (first, n) if n < count else (second, n - count)
        return source.at(who, (n, *rest)[: len(source.shape)])

    return m.result(
        op, lambda who, index: _one_of(index[0], len(rows), lambda n: row(who, rows[n], index[1:]))
    )


@defines("vector.reduction", "vector.multi_reduction", attributes="kind fastmath reduction_dims")
def reduction(m: Machine, op: Op, source: Vector, *accumulator: Vector) -> Vector:
    operation = operators.folded_with(op)
    assert operation is not None
    reduced = sorted(op.attributes.get("reduction_dims", range(len(source.shape))))
    order = [dim for dim in range(len(source.shape)) if dim not in reduced] + reduced
    places = [order.index(dim) for dim in range(len(order))]
    extents = tuple(source.shape[dim] for dim in reduced)
    if operation.result.kind == "float":
        m.assume(REASSOCIATION)

    def element(who: Who, index: Index) -> Element:
        def operand(inner: Index) -> Element:
            both = index + inner
            return source.at(who, tuple([both[place] for place in places]))

        start = [value.at(who, index) for value in accumulator]
        return operators.fold(m.world, op, operation, extents, operand, (*who, *index), start)

    return m.result(op, element)

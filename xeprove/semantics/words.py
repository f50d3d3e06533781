"""The same bits, read as elements of another width. The element with the lower index has the lower bits."""

from collections.abc import Callable
from functools import reduce

from xeprove.semantics.domain import Domain
from xeprove.semantics.values import Scalar, Thread, Vector, derived, either
from xeprove.smt.logic import eq
from xeprove.smt.terms import Int, div_mod, range_of
from xeprove.xegpu.indices import Index, Shape, reshape


def one_of(position: Int, count: int, element: Callable[[int], Scalar]) -> Scalar:
    """element(position), for a position in [0, count)."""
    low, high = (int(max(0, min(end, count - 1))) for end in range_of(position))
    return reduce(lambda rest, n: either(eq(position, n), element(n), rest), range(low, high), element(high))


class _Words(Vector):
    """A value whose elements were put together from narrower ones, in row-major order."""

    __slots__ = ("piece_bits", "pieces")

    pieces: Vector
    piece_bits: int


def regrouped(domain: Domain, value: Vector, old: int, shape: Shape, new: int) -> Vector:
    """A value whose elements have `old` bits, as one of a shape whose elements have `new` bits.

    One width divides the other, and both values have the same number of bits in row-major order.
    """
    if old == new and shape == value.shape:
        return value
    count = max(old, new) // min(old, new)

    def widened(inner: Shape) -> Shape:
        return (*inner[:-1], (inner[-1] if inner else 1) * count)

    def same(thread: Thread, index: Index) -> Scalar:
        return value.at(thread, reshape(index, shape, value.shape))

    def piece(thread: Thread, index: Index) -> Scalar:
        *outer, last = reshape(index, shape, widened(value.shape))
        position, which = div_mod(last, count)
        word = value.at(thread, (*outer, position)[: len(value.shape)])
        if isinstance(value, _Words) and value.piece_bits == new:
            own = value.pieces.at(thread, reshape(index, shape, value.pieces.shape))
            return word._replace(bits=own.bits)
        pieces = domain.split(word.bits, new, count)
        return word._replace(bits=one_of(which, count, lambda n: Scalar(pieces[n])).bits)

    def word(thread: Thread, index: Index) -> Scalar:
        *outer, last = index or (0,)
        places = [reshape((*outer, last * count + n), widened(shape), value.shape) for n in range(count)]
        pieces = [value.at(thread, place) for place in places]
        return derived(domain.join([each.bits for each in pieces], old), pieces)

    if old > new or (old == new and not isinstance(value, _Words)):
        return Vector(domain.evaluator, shape, same if old == new else piece)
    words = _Words(domain.evaluator, shape, same if old == new else word)
    words.pieces, words.piece_bits = value, old
    if old == new and isinstance(value, _Words):
        words.pieces, words.piece_bits = value.pieces, value.piece_bits
    return words

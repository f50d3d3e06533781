"""Indices into shapes, and row-major arithmetic on them. Each entry is a number or a term."""

from collections.abc import Iterator, Sequence
from functools import reduce
from itertools import product
from operator import mul
from typing import cast, overload

from xeprove.smt.logic import Bool, all_of, settled, within
from xeprove.smt.terms import Int, Term, div_mod, total

Index = tuple[Int, ...]
Shape = tuple[int, ...]


def known(sizes: Sequence[Int]) -> Shape:
    """Sizes that have no unknowns, typed as plain integers."""
    assert Term not in map(type, sizes)
    return cast(Shape, tuple(sizes))


def indices(shape: Sequence[int]) -> Iterator[tuple[int, ...]]:
    return product(*map(range, shape))


@overload
def row_major(shape: Sequence[int]) -> Shape: ...
@overload
def row_major(shape: Sequence[Int]) -> Index: ...
def row_major(shape: Sequence[Int]) -> Index:
    """The strides of a dense array."""
    return tuple(reduce(mul, shape[dim + 1 :], 1) for dim in range(len(shape)))


def dot(left: Sequence[Int], right: Sequence[Int]) -> Int:
    parts = list(map(mul, left, right))
    return total(parts) if Term in map(type, parts) else sum(parts)


def flatten(index: Index, shape: Shape) -> Int:
    return dot(index, row_major(shape))


def unflatten(flat: Int, shape: Sequence[Int]) -> Index:
    """The index of the element with this row-major position. Its first entry is not reduced."""
    digits = []
    for extent in reversed(shape[1:]):
        flat, digit = div_mod(flat, extent)
        digits.append(digit)
    return (flat, *reversed(digits)) if shape else ()


def reshape(index: Index, shape: Shape, other: Shape) -> Index:
    """The index in `other` with the same row-major position."""
    if [n for n in shape if n != 1] != [n for n in other if n != 1]:
        return unflatten(flatten(index, shape), other)
    digits = iter([digit for digit, extent in zip(index, shape) if extent != 1])
    return tuple(0 if extent == 1 else next(digits) for extent in other)


def inside(index: Sequence[Int], shape: Sequence[Int]) -> Bool:
    """Whether an index is in bounds. A shorter index is held against the leading dimensions."""
    conditions = []
    for x, n in zip(index, shape):
        if not isinstance(x, int) or not isinstance(n, int):
            conditions.append(settled(within(x, 0, n)))
        elif not 0 <= x < n:
            return False
    return all_of(conditions) if conditions else True

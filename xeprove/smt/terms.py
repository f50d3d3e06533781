"""Integer terms, kept as polynomials over atoms.

Plain integers are the constants, so code written with these functions runs on numbers and on
unknowns alike. Equal terms are one object: `a is b` and `a == b` compare structure, and
`logic.eq` builds the formula. Division rounds down as in Python, and is total: `x // 0` is 0 and
`x % 0` is x. Each term carries a range that follows from the ranges of its variables.
"""

from __future__ import annotations

import operator
from collections.abc import Iterable, Mapping
from functools import lru_cache, reduce
from math import gcd, inf
from typing import Any, NoReturn
from weakref import WeakValueDictionary
from zlib import crc32

from xeprove.smt import ranges
from xeprove.smt.ranges import End, Range

MAX_MONOMIALS = 20_000
MAX_DEGREE = 256

# The same few steps are taken on the same terms again and again.
recent = lru_cache(maxsize=2**14, typed=True)


class TooLargeError(Exception):
    """A product would expand past the limits above."""


class Term:
    """One node. `op` is var, apply, poly, div, mod, ite, a bit operator, or one of `logic`'s."""

    __slots__ = ("__weakref__", "args", "data", "key", "op", "range")

    op: str
    args: tuple[Int, ...]
    # (name, low, high) for var and apply; the (monomial, coefficient) pairs for poly.
    data: Any
    range: Range
    # A structural hash. It orders terms the same way in every run.
    key: int

    def __bool__(self) -> NoReturn:
        raise TypeError(f"{self!r} has no truth value before it is solved")

    def __add__(self, other: Int) -> Int:
        return _sum(self, other)

    __radd__ = __add__

    def __mul__(self, other: Int) -> Int:
        return mul(self, other)

    __rmul__ = __mul__

    def __neg__(self) -> Int:
        return mul(self, -1)

    def __sub__(self, other: Int) -> Int:
        return _difference(self, other)

    def __rsub__(self, other: Int) -> Int:
        return _difference(other, self)

    def __floordiv__(self, other: Int) -> Int:
        return div(self, other)

    def __rfloordiv__(self, other: Int) -> Int:
        return div(other, self)

    def __mod__(self, other: Int) -> Int:
        return mod(self, other)

    def __rmod__(self, other: Int) -> Int:
        return mod(other, self)

    def __reduce__(self) -> tuple[Any, ...]:
        return node, (self.op, self.args, self.data)

    def __repr__(self) -> str:
        if self.op == "var":
            return str(self.data[0]).strip()
        if self.op == "poly":
            return "(" + " + ".join("*".join(map(repr, (c, *atoms))) for atoms, c in self.data) + ")"
        return f"{self.data[0] if self.op == 'apply' else self.op}({', '.join(map(repr, self.args))})"


Int = int | Term
Monomial = tuple[Term, ...]
Polynomial = dict[Monomial, int]

_INTERNED: WeakValueDictionary[tuple[Any, ...], Term] = WeakValueDictionary()
_BITWISE = {"bitand": operator.and_, "bitor": operator.or_, "bitxor": operator.xor}


def key_of(value: Int) -> int:
    return value.key if isinstance(value, Term) else 2 * value  # doubled: hash(-1) == hash(-2)


def range_of(value: Int) -> Range:
    return value.range if isinstance(value, Term) else ranges.point(int(value))


def node(op: str, args: tuple[Int, ...], data: Any = None) -> Term:
    """The one term with these parts. Nothing is simplified."""
    identity = (op, args, data)
    term = _INTERNED.get(identity)
    if term is None:
        term = Term()
        term.op, term.args, term.data = identity
        if op == "poly":
            term.key = hash(tuple([(2 * c, *[atom.key for atom in atoms]) for atoms, c in data]))
        else:
            term.key = hash((crc32(f"{op}{data}".encode()), *map(key_of, args)))
        term.range = range_from(term, [range_of(arg) for arg in args])
        _INTERNED[identity] = term
    return term


def range_from(term: Term, args: list[Range]) -> Range:
    """The range of a term whose arguments lie in the given ranges. A formula's is within [0, 1]."""
    match term.op:
        case "poly":
            return _polynomial_range(term.data, dict(zip(term.args, args)))
        case "var" | "apply":
            return term.data[1], term.data[2]
        case "div":
            return ranges.quotient(*args)
        case "mod":
            return ranges.remainder(*args)
        case "ite":
            return args[1] if args[0][0] else ranges.hull(args[1], args[2]) if args[0][1] else args[2]
        case "nonneg":
            return int(args[0][0] >= 0), int(args[0][1] >= 0)
        case "zero":
            return int(args[0] == (0, 0)), int(args[0][0] <= 0 <= args[0][1])
        case "not":
            return 1 - args[0][1], 1 - args[0][0]
        case "all":
            return min(low for low, _ in args), min(high for _, high in args)
        case "any":
            return max(low for low, _ in args), max(high for _, high in args)
    return ranges.bitwise(term.op, *args)


def _polynomial_range(pairs: Iterable[tuple[Monomial, int]], of: Mapping[Int, Range]) -> Range:
    parts = []
    for atoms, coefficient in pairs:
        part = ranges.point(coefficient)
        for atom in atoms:
            part = ranges.product(part, of[atom])
        parts.append(part)
    return ranges.total(parts)


@recent
def variable(name: str, low: End = -inf, high: End = inf) -> Term:
    """An unknown in [low, high]. Every query that mentions it assumes that range."""
    if low > high:
        raise ValueError(f"{name} has the empty range [{low}, {high}]")
    return node("var", (), (name, low, high))


def primed_copy(unknown: Term) -> Term:
    """Another unknown with the same range: x' for x."""
    return variable(f"{unknown.data[0]}'", *unknown.range)


def below(name: str, bound: int) -> Int:
    """An unknown in [0, bound), or 0 when that is the only choice."""
    return 0 if bound == 1 else variable(name, 0, bound - 1)


def apply(name: str, args: Iterable[Int], low: End = -inf, high: End = inf) -> Term:
    """An uninterpreted function. Its name, range and number of arguments identify it."""
    return node("apply", tuple(args), (name, low, high))


def polynomial(value: Int) -> Polynomial:
    """The coefficient of each product of atoms. The constant is under the empty product."""
    if not isinstance(value, Term):
        return {(): value} if value else {}
    return dict(value.data) if value.op == "poly" else {(value,): 1}


def from_polynomial(coefficients: Mapping[Monomial, int]) -> Int:
    pairs = [pair for pair in coefficients.items() if pair[1]]
    if not pairs:
        return 0
    if len(pairs) == 1:
        atoms, coefficient = pairs[0]
        if not atoms:
            return coefficient
        if coefficient == 1 and len(atoms) == 1:
            return atoms[0]
    pairs.sort(key=lambda pair: (not pair[0], [atom.key for atom in pair[0]]))
    return node("poly", tuple({atom: None for atoms, _ in pairs for atom in atoms}), tuple(pairs))


def total(values: Iterable[Int]) -> Int:
    result: Polynomial = {}
    for value in values:
        for atoms, coefficient in polynomial(value).items():
            result[atoms] = result.get(atoms, 0) + coefficient
    return from_polynomial(result)


@recent
def _sum(a: Int, b: Int) -> Int:
    return total((a, b))


@recent
def _difference(a: Int, b: Int) -> Int:
    result = polynomial(a)
    for atoms, coefficient in polynomial(b).items():
        result[atoms] = result.get(atoms, 0) - coefficient
    return from_polynomial(result)


def times(left: Polynomial, right: Polynomial) -> Polynomial:
    if len(left) * len(right) > MAX_MONOMIALS:
        raise TooLargeError(f"a product expands to more than {MAX_MONOMIALS:,} terms")
    result: Polynomial = {}
    for first, a in left.items():
        for second, b in right.items():
            atoms = tuple(sorted(first + second, key=key_of)) if first and second else first or second
            if len(atoms) > MAX_DEGREE:
                raise TooLargeError(f"a product has more than {MAX_DEGREE} unknown factors")
            result[atoms] = result.get(atoms, 0) + a * b
    return result


def mul(a: Int, b: Int) -> Int:
    if not isinstance(a, Term) and not isinstance(b, Term):
        return a * b
    return _product(a, b)


@recent
def _product(a: Int, b: Int) -> Int:
    return from_polynomial(times(polynomial(a), polynomial(b)))


def product(values: Iterable[Int]) -> Int:
    one: Int = 1
    return reduce(mul, values, one)


def cancel(atoms: Monomial, divisor: Monomial) -> Monomial | None:
    """`atoms` without the factors of `divisor`, or None if it lacks one."""
    rest = list(atoms)
    for atom in divisor:
        if atom not in rest:
            return None
        rest.remove(atom)
    return tuple(rest)


def split_multiples(a: Int, b: Int) -> tuple[Int, Int]:
    """(q, r) with a = q*b + r, where q takes the terms of a that the monomial b divides."""
    divisor = polynomial(b)
    if len(divisor) != 1:
        return (1, 0) if a == b else (0, a)
    ((factors, scale),) = divisor.items()
    quotient: Polynomial = {}
    rest: Polynomial = {}
    for atoms, coefficient in polynomial(a).items():
        left = cancel(atoms, factors) if coefficient % scale == 0 else None
        if left is None:
            rest[atoms] = coefficient
        else:
            quotient[left] = coefficient // scale
    return (from_polynomial(quotient), from_polynomial(rest)) if quotient else (0, a)


def _by_constant(a: Int, b: int) -> tuple[Int, Int] | None:
    """Quotient and remainder by a positive constant, where ranges or a common factor decide them."""
    low, high = range_of(a)
    if isinstance(low, int) and isinstance(high, int) and low // b == high // b:
        return low // b, a - low // b * b
    # (g*x + y) / (g*m) = x / m, when 0 <= y < g
    factors = {gcd(b, coefficient) for atoms, coefficient in polynomial(a).items() if atoms}
    for factor in sorted(factors - {1, b}, reverse=True):
        coarse, fine = split_multiples(a, factor)
        low, high = range_of(fine)
        if isinstance(low, int) and isinstance(high, int) and low // factor == high // factor:
            quotient, remainder = div_mod(coarse + low // factor, b // factor)
            return quotient, remainder * factor + fine - low // factor * factor
    return None


def div_mod(a: Int, b: Int) -> tuple[Int, Int]:
    if not isinstance(b, Term) and b == 0:
        return 0, a
    if not isinstance(a, Term) and not isinstance(b, Term):
        return divmod(a, b)
    return _quotient_and_remainder(a, b)


@recent
def _quotient_and_remainder(a: Int, b: Int) -> tuple[Int, Int]:
    if range_of(b)[0] < 1:
        return (0, 0) if a == 0 else (node("div", (a, b)), node("mod", (a, b)))
    whole, a = split_multiples(a, b)
    if isinstance(b, int):
        if known := _by_constant(a, b):
            return whole + known[0], known[1]
    elif range_of(a)[0] >= 0 and range_of(a)[1] < b.range[0]:
        return whole, a
    if isinstance(a, Term) and a.op == "div" and range_of(a.args[1])[0] >= 1:
        # (x / m) / b = x / (m*b)
        return whole + div(a.args[0], a.args[1] * b), node("mod", (a, b))
    if isinstance(a, Term) and a.op == "mod" and split_multiples(a.args[1], b)[1] == 0:
        # (x % (m*b)) % b = x % b
        return whole + node("div", (a, b)), mod(a.args[0], b)
    return whole + node("div", (a, b)), node("mod", (a, b))


def div(a: Int, b: Int) -> Int:
    return div_mod(a, b)[0]


def mod(a: Int, b: Int) -> Int:
    return div_mod(a, b)[1]


def ceil_div(a: Int, b: Int) -> Int:
    """For a positive divisor."""
    return div(a - 1, b) + 1


def bitwise(op: str, a: Int, b: Int) -> Int:
    """`op` is bitand, bitor or bitxor, on two's complement integers of unlimited width."""
    if not isinstance(a, Term):
        if not isinstance(b, Term):
            return int(_BITWISE[op](a, b))
        a, b = b, a
    if a is b:
        return 0 if op == "bitxor" else a
    if isinstance(b, Term):
        return node(op, tuple(sorted((a, b), key=key_of)))
    # x | c = x + c - (x & c), and x ^ c = x + c - 2*(x & c)
    both = _masked(a, b)
    return both if op == "bitand" else a + b - both * (1 if op == "bitor" else 2)


def _masked(a: Int, mask: int) -> Int:
    """a & mask, as one bit field for each run of ones in the mask."""
    if mask < 0:
        return a - _masked(a, ~mask)
    fields = []
    while mask:
        lowest = mask & -mask
        above = (mask + lowest) & -(mask + lowest)
        fields.append(mod(div(a, lowest), above // lowest) * lowest)
        mask -= above - lowest
    return total(fields)

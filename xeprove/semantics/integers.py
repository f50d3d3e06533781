"""Machine integers and arith's operations on them. A value is kept signed, except that an i1 is 0 or 1."""

from collections.abc import Callable, Sequence
from functools import reduce
from math import prod

from xeprove.smt import logic, terms
from xeprove.smt.logic import Bool, eq, ite, le, lt, ne, not_, settled
from xeprove.smt.terms import Int, Polynomial, Term, range_of

# An inner wrap is removed only around a sum this short, so that long chains stay linear in size.
_MAX_OPENED = 24
# The stride of a memref is a product of sizes.
_MAX_FACTORS = 5


def limits(bits: int) -> tuple[int, int]:
    return (0, 1) if bits == 1 else (-(1 << bits - 1), (1 << bits - 1) - 1)


def congruent(value: Term, modulus: int) -> Int:
    """A simplest term equal to `value` modulo `modulus`: c * (x % m) is c * x when modulus | c * m."""
    result: Polynomial = {}
    for atoms, coefficient in terms.polynomial(value).items():
        part: Polynomial = {(): coefficient}
        for atom in atoms:
            factor: Polynomial = {(atom,): 1}
            if atom.op == "mod" and isinstance(m := atom.args[1], int) and coefficient * m % modulus == 0:
                inner = terms.polynomial(atom.args[0])
                factor = inner if len(inner) * len(part) <= _MAX_OPENED else factor
            part = terms.times(part, factor)
        for monomial, amount in part.items():
            result[monomial] = result.get(monomial, 0) + amount
    half = modulus // 2
    return terms.from_polynomial({atoms: (c + half) % modulus - half for atoms, c in result.items()})


def _reduced(value: Int, low: int, modulus: int) -> Int:
    """The value in [low, low + modulus) that is congruent to this one."""
    if isinstance(value, Term):
        if low <= value.range[0] and value.range[1] < low + modulus:
            return value
        value = congruent(value, modulus)
    return (value - low) % modulus + low


def wrap(value: Int, bits: int = 64) -> Int:
    """Two's complement overflow."""
    if bits == 64 and type(value) is int and abs(value) < 2**63:
        return value
    return _reduced(value, 0 if bits == 1 else -(1 << bits - 1), 1 << bits)


def wrapped(value: int, bits: int) -> int:
    low, _ = limits(bits)
    return (value - low) % (1 << bits) + low


def unsigned(value: Int, bits: int) -> Int:
    return _reduced(value, 0, 1 << bits)


def signed(value: Int, bits: int) -> Int:
    return -value if bits == 1 else value


def truth(value: Int) -> Bool:
    """An i1 as a formula."""
    if isinstance(value, Term) and value.op == "ite" and value.args[1:] in ((1, 0), (0, 1)):
        condition = logic.parts(value)[0]
        return condition if value.args[1] == 1 else not_(condition)
    return settled(ne(value, 0))


def bit(formula: Bool) -> Int:
    return ite(formula, 1, 0)


def is_nonnegative(value: Int) -> bool:
    return range_of(value)[0] >= 0


def _bitwise(op: str, connective: Callable[[Bool, Bool], Bool]) -> Callable[[Int, Int, int], Int]:
    return lambda a, b, bits: bit(connective(truth(a), truth(b))) if bits == 1 else terms.bitwise(op, a, b)


def _extreme(order: Callable[[Int, int], Int], is_max: bool) -> Callable[[Int, Int, int], Int]:
    def extreme(a: Int, b: Int, bits: int) -> Int:
        a, b = sorted((a, b), key=terms.key_of)
        return ite(le(order(a, bits), order(b, bits)), *((b, a) if is_max else (a, b)))

    return extreme


# The commutative and associative ones, which a reduction can combine with. Results are not yet wrapped.
COMMUTATIVE: dict[str, Callable[[Int, Int, int], Int]] = {
    "arith.addi": lambda a, b, bits: a + b,
    "arith.muli": lambda a, b, bits: a * b,
    "arith.andi": _bitwise("bitand", logic.and_),
    "arith.ori": _bitwise("bitor", logic.or_),
    "arith.xori": _bitwise("bitxor", lambda a, b: logic.not_(logic.iff(a, b))),
    "arith.maxsi": _extreme(signed, True),
    "arith.minsi": _extreme(signed, False),
    "arith.maxui": _extreme(unsigned, True),
    "arith.minui": _extreme(unsigned, False),
}


def rounded_up(a: Int, b: Int) -> Int:
    return -terms.div(-a, b)


def _truncated(a: Int, b: Int) -> Int:
    """Division that rounds towards zero."""
    if is_nonnegative(a) and is_nonnegative(b):
        return terms.div(a, b)
    return ite(logic.iff(settled(lt(a, 0)), settled(lt(b, 0))), terms.div(a, b), rounded_up(a, b))


# Each has the reading of its operands, and its result for a divisor that is not 0.
DIVISIONS: dict[str, tuple[Callable[[Int, int], Int], Callable[[Int, Int], Int]]] = {
    "divui": (unsigned, terms.div),
    "remui": (unsigned, terms.mod),
    "ceildivui": (unsigned, rounded_up),
    "divsi": (signed, _truncated),
    "remsi": (
        signed,
        lambda a, b: terms.mod(a, b) if is_nonnegative(a) and is_nonnegative(b) else a - b * _truncated(a, b),
    ),
    "floordivsi": (signed, terms.div),
    "ceildivsi": (signed, rounded_up),
}

# Each takes the value, 2 to the power of the distance, and the width.
SHIFTS: dict[str, Callable[[Int, int, int], Int]] = {
    "shli": lambda a, scale, bits: a * scale,
    "shrui": lambda a, scale, bits: unsigned(a, bits) // scale,
    "shrsi": lambda a, scale, bits: signed(a, bits) // scale,
}


def compare(predicate: str, a: Int, b: Int, bits: int) -> Bool:
    if predicate in ("eq", "ne"):
        return eq(a, b) if predicate == "eq" else ne(a, b)
    order = signed if predicate[0] == "s" else unsigned
    a, b = order(a, bits), order(b, bits)
    if predicate[1] == "g":
        a, b = b, a
    return lt(a, b) if predicate[2] == "t" else le(a, b)


def is_plain_product(operands: Sequence[Int], bits: int) -> bool:
    """Whether a product is left to arithmetic. One of loaded data is an uninterpreted function."""
    factors = [terms.polynomial(congruent(each, 1 << bits)) for each in operands if isinstance(each, Term)]
    monomials = [atoms for factor in factors for atoms in factor]
    return len(factors) < 2 or (
        len(factors) == 2
        and prod(map(len, factors)) <= 16
        and all(len(atoms) <= _MAX_FACTORS and all(_is_index(atom) for atom in atoms) for atoms in monomials)
    )


def _is_index(atom: Term) -> bool:
    return atom.op == "var" or (atom.op in ("div", "mod") and atom.range[1] - atom.range[0] < 2**31)


def combined(name: str, operands: Sequence[Int], bits: int) -> Int:
    """The operands joined by one of the commutative operations."""
    return reduce(lambda a, b: wrap(COMMUTATIVE[name](a, b, bits), bits), operands)


def unit_of(name: str, bits: int) -> int | None:
    """The c for which `x op c` is x, if the operation is one of the commutative ones."""
    low, high = limits(bits)
    units = {"addi": 0, "muli": 1, "andi": -1, "ori": 0, "xori": 0, "maxui": 0, "minui": -1}
    return {**units, "maxsi": low, "minsi": high}.get(name.removeprefix("arith.")) if bits > 1 else None

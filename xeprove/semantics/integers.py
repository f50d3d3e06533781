"""Machine integers. A value is kept signed, except that an i1 is 0 or 1."""

from xeprove.smt import terms
from xeprove.smt.logic import Bool, ite, ne, not_, settled
from xeprove.smt.terms import Int, Polynomial, Term, range_of

# An inner wrap is removed only around a sum this short, so that long chains stay linear in size.
_MAX_OPENED = 24


def limits(bits: int) -> tuple[int, int]:
    return (0, 1) if bits == 1 else (-(1 << bits - 1), (1 << bits - 1) - 1)


def _congruent(value: Term, modulus: int) -> Int:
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
        value = _congruent(value, modulus)
    return (value - low) % modulus + low


def wrap(value: Int, bits: int = 64) -> Int:
    """Two's complement overflow."""
    if bits == 64 and type(value) is int and abs(value) < 2**63:
        return value
    return _reduced(value, 0 if bits == 1 else -(1 << bits - 1), 1 << bits)


def unsigned(value: Int, bits: int) -> Int:
    return _reduced(value, 0, 1 << bits)


def signed(value: Int, bits: int) -> Int:
    return -value if bits == 1 else value


def truth(value: Int) -> Bool:
    """An i1 as a formula."""
    if isinstance(value, Term) and value.op == "ite" and value.args[1:] in ((1, 0), (0, 1)):
        condition: Bool = value.args[0]  # type: ignore[assignment]
        return condition if value.args[1] == 1 else not_(condition)
    return settled(ne(value, 0))


def bit(formula: Bool) -> Int:
    return ite(formula, 1, 0)


def is_nonnegative(value: Int) -> bool:
    return range_of(value)[0] >= 0

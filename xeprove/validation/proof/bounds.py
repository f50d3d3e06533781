"""Simplifies terms with the limits that the hardware puts on the source's numbers.

A product of numbers that may wrap around is too hard for Z3. But if a number is known to be small,
whatever is congruent to it and near it does not wrap, and both programs then spell it alike.
"""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from xeprove.semantics.effects import HardwareBound
from xeprove.semantics.integers import congruent
from xeprove.smt.logic import Bool, conjuncts
from xeprove.smt.rewrite import rebuild, transform
from xeprove.smt.terms import Int, Term, apply, from_polynomial, range_of, total

_BYTES_PER_ELEMENT = (1, 2, 4, 8)


class Bound(NamedTuple):
    """A limit that holds wherever its access is reached."""

    is_reached: Bool
    limit: HardwareBound


def is_wrap(term: Term) -> bool:
    """A multiple of 2^k that wraps at 32 bits is kept as 2^k times a number that wraps at 32 - k bits."""
    return term.op == "mod" and isinstance(term.args[1], int) and term.args[1] >= 2**16


class Bounds:
    def __init__(self, bounds: Iterable[Bound]) -> None:
        self.all = [bound for bound in dict.fromkeys(bounds) if isinstance(bound.limit.value, Term)]
        self._unwrapped: dict[tuple[Term, Bound], Int | None] = {}

    def simplified(
        self, roots: Sequence[Int], premise: Bool, uses_steps: bool
    ) -> tuple[list[Int], list[Bound]]:
        """Terms that equal the roots if the premise and the returned bounds hold."""
        given = set(conjuncts(premise))
        holding = [bound for bound in self.all if given.issuperset(conjuncts(bound.is_reached))]
        used: dict[Bound, None] = {}

        def without_wrap(term: Term, args: list[Int]) -> Int:
            for bound in holding if is_wrap(term) else ():
                if bound.limit.step == 1 and (plain := self._remainder(term, bound)) is not None:
                    used.update({bound: None} if plain is not term else {})
                    return plain
            return rebuild(term, args)

        simpler = transform(roots, without_wrap) if holding else list(roots)
        for bound in holding if uses_steps else ():
            if bound.limit.step > 1 and (whole := _in_steps(simpler, bound.limit)) != simpler:
                simpler, used[bound] = whole, None
        return simpler, list(used)

    def _remainder(self, wrap: Term, bound: Bound) -> Int | None:
        if (wrap, bound) not in self._unwrapped:
            found = (_unwrapped(wrap, bound.limit, scale) for scale in _BYTES_PER_ELEMENT)
            self._unwrapped[wrap, bound] = next((each for each in found if each is not None), None)
        return self._unwrapped[wrap, bound]


def _unwrapped(wrap: Term, limit: HardwareBound, scale: int) -> Int | None:
    """The remainder, if its dividend is near a multiple of the limited value and so takes no turn."""
    dividend, modulus = wrap.args
    assert isinstance(modulus, int)
    factor = max(2**32 // modulus, 1)
    dividend, modulus = dividend * factor, modulus * factor
    gap = dividend - scale * limit.value
    gap = congruent(gap, modulus) if isinstance(gap, Term) else gap
    low, high = range_of(gap)
    if high - low >= modulus:
        return None
    turns = int(low + scale * limit.low) // modulus
    is_in_one_turn = (high + scale * (limit.high - 1)) // modulus == turns
    return (scale * limit.value + gap - turns * modulus) // factor if is_in_one_turn else None


def _in_steps(roots: list[Int], limit: HardwareBound) -> list[Int]:
    """Where a limited value is an atom plus a constant, the atom is written by the value's quotient."""
    assert isinstance(limit.value, Term)
    atom = limit.value.args[0] if limit.value.op == "poly" else limit.value
    if isinstance(rest := limit.value - atom, Term):
        return roots
    whole = limit.value // limit.step * limit.step - rest
    return transform(roots, lambda term, args: whole if term is atom else rebuild(term, args))


def is_nonlinear(term: Term) -> bool:
    """Whether this node multiplies unknowns, or divides by one."""
    if term.op == "poly":
        return any(len(atoms) > 1 for atoms, _ in term.data)
    return term.op in ("div", "mod") and isinstance(term.args[1], Term)


def linearised(formula: Bool) -> Bool:
    """With each product and quotient of unknowns as an uninterpreted function. It has more models."""

    def opaque(exact: Int, name: str, args: Sequence[Int]) -> Int:
        return apply(name, args, *range_of(exact))

    def visit(term: Term, args: list[Int]) -> Int:
        if not is_nonlinear(term):
            return rebuild(term, args)
        if term.op != "poly":
            return opaque(term, term.op, args)
        new = dict(zip(term.args, args))
        monomials = (
            (c, opaque(from_polynomial({atoms: 1}), "product", [new[atom] for atom in atoms]))
            if len(atoms) > 1
            else (c, new[atoms[0]] if atoms else 1)
            for atoms, c in term.data
        )
        return total(coefficient * value for coefficient, value in monomials)

    linear: Bool = transform([formula], visit)[0]
    return linear

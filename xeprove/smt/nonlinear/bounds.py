"""Bounds a term by a constant, when some products of sizes are known to be small.

Z3 does badly on these goals, so they rest on the arithmetic here: a digit is replaced by its bound,
and each monomial that is left is covered by as few of the small quantities as will do.
"""

from collections.abc import Sequence
from math import inf
from typing import Any

from xeprove.smt import logic, terms
from xeprove.smt.logic import Bool
from xeprove.smt.nonlinear.normalise import Box, Frame
from xeprove.smt.nonlinear.tactic import in_every_case, refined, restricted
from xeprove.smt.rewrite import variables
from xeprove.smt.solver import Prover
from xeprove.smt.terms import Int, Monomial, Term, from_polynomial, polynomial


def stays_below(
    prover: Prover,
    values: Sequence[Int],
    limit: int,
    box: Box,
    hypothesis: Bool,
    small: Sequence[Int],
    most: int,
) -> bool:
    """Is each value < limit? Every quantity in `small` may be taken to be at most `most`."""

    def attempt(frame: Frame, roots: list[Any]) -> bool | None:
        value, *quantities = roots
        assumed = logic.all_of(logic.le(each, most) for each in quantities)
        return (
            by_ceiling(frame, value, quantities)
            or frame.proves(logic.implies(assumed, logic.lt(value, limit)))
            or None
        )

    def by_ceiling(frame: Frame, value: Int, quantities: Sequence[Int]) -> bool:
        highest = frame.ceiling(value)
        return highest is not None and _largest(highest, quantities, most) < limit

    def below(unrefined: Int) -> bool:
        digits, (value,) = refined(prover, restricted(box, unrefined), [unrefined])
        return terms.range_of(value)[1] < limit or refined_below(value, restricted(digits, value))

    def refined_below(value: Int, box: Box) -> bool:
        usable = _all_over(tuple(small), frozenset(variables(value, *box.values())))
        key = ("below by ceiling", value, limit, most, *box.items(), *usable)
        return prover.remember(key, lambda: by_ceiling(Frame(prover, box), value, usable)) or (
            in_every_case(prover, ("below", limit, most), attempt, box, [value, *usable], hypothesis)
            is not None
        )

    return all(map(below, values))


@terms.recent
def _all_over(quantities: tuple[Int, ...], sizes: frozenset[Term]) -> tuple[Term, ...]:
    return tuple({part: None for each in quantities if isinstance(part := _over(each, sizes), Term)})


def _over(quantity: Int, sizes: frozenset[Term]) -> Int:
    """A quantity no larger than this one that mentions only these sizes."""
    if sizes.issuperset(variables(quantity)):
        return quantity
    match list(polynomial(quantity).items()):
        case [(atoms, c)] if c > 0 and all(atom.range[0] >= 1 for atom in atoms):
            return from_polynomial({tuple(atom for atom in atoms if atom in sizes): c})
    return 1


def _largest(value: Int, small: Sequence[Int], most: int) -> float:
    """An upper bound on a value that mentions no digit, if each small quantity is at most `most`."""
    # A monomial of a sum with no negative part is no larger than the sum.
    covers = [
        (atoms, most // c)
        for each in small
        if all(c > 0 and all(atom.range[0] >= 1 for atom in atoms) for atoms, c in polynomial(each).items())
        for atoms, c in polynomial(each).items()
    ]

    def cover(atoms: Monomial) -> float:
        if not atoms:
            return 1
        first = atoms[0]
        options: list[tuple[Monomial, float]] = [(atoms[1:], largest_of(first))]
        options += [(_without(atoms, factors), top) for factors, top in covers if first in factors]
        return min((top * cover(rest) for rest, top in options if top < inf), default=inf)

    def largest_of(atom: Term) -> float:
        if atom.op == "div" and terms.range_of(atom.args[0])[0] >= 0 and terms.range_of(atom.args[1])[0] >= 0:
            return _largest(atom.args[0], small, most)
        return max(atom.range[1], 1)

    if any(atom.range[0] < 0 for atoms in polynomial(value) for atom in atoms):
        return inf
    return sum(c * cover(atoms) for atoms, c in polynomial(value).items() if c > 0)


def _without(atoms: Monomial, factors: Monomial) -> Monomial:
    for factor in factors:
        rest = terms.cancel(atoms, (factor,))
        atoms = atoms if rest is None else rest
    return atoms

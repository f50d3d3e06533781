"""What sympy does for us: dividing by a sum.

Import this module only when it is needed, since sympy is slow to load. Its `Mod` and `floor` are
never built: sympy 1.14 rewrites them wrongly.
"""

from typing import Any

from sympy import ZZ
from sympy.polys.rings import ring

from xeprove.smt.terms import Int, Term, key_of, polynomial, product, total


def _in_ring(*values: Int) -> tuple[list[Term], list[Any]]:
    atoms = sorted({atom for value in values for each in polynomial(value) for atom in each}, key=key_of)
    domain = ring([f"x{i}" for i in range(len(atoms))], ZZ)[0]
    return atoms, [
        domain({tuple(map(each.count, atoms)): c for each, c in polynomial(value).items()})
        for value in values
    ]


def _from_ring(atoms: list[Term], element: Any) -> Int:
    return total(
        int(c) * product(atom for atom, power in zip(atoms, powers) for _ in range(power))
        for powers, c in element.items()
    )


def quotient(a: Int, b: Int) -> Int:
    """The quotient of long division of polynomials."""
    atoms, (dividend, divisor) = _in_ring(a, b)
    return _from_ring(atoms, dividend.div(divisor)[0])

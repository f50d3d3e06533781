"""Recognises the facts which say that a size is a power of two."""

from collections.abc import Collection, Iterable, Iterator

from xeprove.smt.logic import Bool
from xeprove.smt.terms import Int, Term, polynomial


def powers_of_two(facts: Iterable[Bool]) -> set[Term]:
    """The atoms that the facts make powers of two. Each positive factor of such a power is one."""
    found: set[Term] = set()
    for fact in facts:
        if isinstance(fact, Term) and fact.op == "zero":
            for power in _stated(fact.args[0]):
                match list(polynomial(power).items()):
                    case [(atoms, c)] if c > 0 and all(atom.range[0] >= 1 for atom in atoms):
                        found.update(atoms)
    return found


def is_power_of_two(value: Int, known: Collection[Term] = ()) -> bool:
    match list(polynomial(value).items()):
        case [(atoms, c)]:
            return c > 0 and c & (c - 1) == 0 and all(atom in known for atom in atoms)
    return False


def _stated(zero: Int) -> Iterator[Int]:
    """Each x that is a power of two if it is positive, given that the value is zero."""
    for atoms, c in polynomial(zero).items():
        match atoms:
            case (Term(op="bitand", args=(a, b)) as atom,):
                for x, other in ((a, b), (b, a)):
                    # x & (x - 1) = 0, or x & -x = x
                    if (other == x - 1 and zero == c * atom) or (other == -x and zero == c * (atom - x)):
                        yield x
            case (Term(op="mod", args=(int() as a, x)) as atom,) if zero == c * atom and is_power_of_two(a):
                yield x

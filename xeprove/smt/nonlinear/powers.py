"""Recognises the facts which say that a size is a power of two."""

from collections.abc import Collection, Iterable, Iterator, Sequence

from xeprove.smt.logic import Bool, all_of, conjuncts, eq, le, or_
from xeprove.smt.rewrite import subterms
from xeprove.smt.terms import Int, Term, key_of, polynomial

# Each bit below this makes a case.
_LARGEST_FIELD_END = 256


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


def small_or_divisible(hypothesis: Bool, roots: Sequence[Int]) -> Bool:
    """What follows from the hypothesis: each power of two is one of a few, or has all the fields of bits.

    The fields are those that the roots take by dividing by constants. A digit then splits along them.
    """
    powers = sorted(powers_of_two(conjuncts(hypothesis)), key=key_of)
    top = max(map(_field_end, subterms(*roots)), default=1) if powers else 1
    small = [1 << bit for bit in range(top.bit_length() - 1)] if top <= _LARGEST_FIELD_END else []
    return all_of(or_(*(eq(power, n) for n in small), le(top, power)) for power in powers if small)


def _field_end(value: Int) -> int:
    """The product of the powers of two in a chain of divisions by constants."""
    match value:
        case Term(op="div" | "mod", args=(inner, int() as divisor)) if is_power_of_two(divisor):
            return divisor * _field_end(inner)
    return 1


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

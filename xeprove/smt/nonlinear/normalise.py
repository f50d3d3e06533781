"""The normaliser: removes division, remainder and choice from terms over unknown sizes.

A digit is a variable in [0, bound), where the bound is a term over the other variables, the sizes.
Every rewrite rests on inequalities. Those are found by a test on coefficients, then put to Z3.
"""

from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from math import gcd, inf
from random import Random
from typing import Any

from xeprove import time_limits
from xeprove.smt import logic, terms
from xeprove.smt.logic import Bool
from xeprove.smt.nonlinear.powers import is_power_of_two, powers_of_two
from xeprove.smt.rewrite import Model, rebuild, transform, variables
from xeprove.smt.smtlib import BIT_OPERATORS
from xeprove.smt.solver import Prover, Sat
from xeprove.smt.terms import Int, Monomial, Polynomial, Term, from_polynomial, polynomial, range_of

Box = Mapping[Term, Int]

_SAMPLES = 48


def inside(box: Box, *roots: Int) -> Bool:
    """Each digit is below its bound. With roots, only the digits that they mention."""
    digits = [each for each in variables(*roots) if each in box] if roots else box
    return logic.all_of(logic.settled(logic.lt(digit, box[digit])) for digit in digits)


def is_plain(value: Int) -> bool:
    """A polynomial over variables alone."""
    return all(atom.op == "var" for atoms in polynomial(value) for atom in atoms)


def is_inequality(fact: Bool) -> bool:
    atom = fact.args[0] if isinstance(fact, Term) and fact.op == "not" else fact
    return isinstance(atom, Term) and atom.op == "nonneg" and is_plain(atom.args[0])


def slack(inequality: Term) -> Int:
    """The value that an inequality says is not negative."""
    return -logic.parts(inequality)[0].args[0] - 1 if inequality.op == "not" else inequality.args[0]


def exact_quotient(a: Int, b: Int) -> Int | None:
    """q with a = q*b as polynomials, if there is one."""
    whole, rest = _long_division(a, b)
    return whole if rest == 0 else None


def common_factor(a: Int, b: Int) -> Int:
    """The greatest monomial that divides both."""
    pairs = [*polynomial(a).items(), *polynomial(b).items()]
    shared: Monomial = ()
    for atom in pairs[0][0] if pairs else ():
        if all(terms.cancel(atoms, (*shared, atom)) is not None for atoms, _ in pairs):
            shared += (atom,)
    return from_polynomial({shared: gcd(*(c for _, c in pairs))})


def _long_division(a: Int, b: Int) -> tuple[Int, Int]:
    if len(polynomial(b)) < 2 or a == b or not isinstance(a, Term):
        return terms.split_multiples(a, b)
    # sympy is slow to import, and few rules divide by a sum.
    from xeprove.smt.nonlinear import algebra

    whole = algebra.quotient(a, b)
    return whole, a - whole * b


@terms.recent
def _never_negative(value: Int) -> bool:
    """With each atom written as its least value plus a slack, no coefficient is negative."""
    shifted: Polynomial = {}
    for atoms, coefficient in polynomial(value).items():
        part: Polynomial = {(): coefficient}
        for atom in atoms:
            low = atom.range[0]
            if not isinstance(low, int):
                return False
            part = terms.times(part, {(atom,): 1, (): low} if low else {(atom,): 1})
        for monomial, amount in part.items():
            shifted[monomial] = shifted.get(monomial, 0) + amount
    return all(amount >= 0 for amount in shifted.values())


class Frame:
    """Digits with their bounds, and facts. Every answer holds wherever both do."""

    def __init__(self, prover: Prover, box: Box, facts: Iterable[Bool] = ()) -> None:
        self.prover = prover
        self.box = box
        self.facts = tuple(facts)
        self._inequalities = [fact for fact in self.facts if is_inequality(fact)]
        self._normal: dict[Term, Int] = {}
        for fact in self.facts:
            if isinstance(fact, Term):
                self._normal[logic.parts(fact)[0] if fact.op == "not" else fact] = fact.op != "not"
        self._nonneg: dict[Term, bool] = {}
        self._ceilings: dict[Term, Int | None] = {}

    def varies(self, value: Int) -> bool:
        """Does it mention a digit?"""
        return not self.box.keys().isdisjoint(variables(value))

    @cached_property
    def _powers(self) -> set[Term]:
        return powers_of_two(self.facts)

    def is_power_of_two(self, value: Int) -> bool:
        return is_power_of_two(value, self._powers)

    def has_only_bits_below(self, value: Int, power: Int) -> bool:
        """Whether 0 <= value < power, and that is a power of two."""
        if not (self.is_power_of_two(power) and self.nonneg(value)):
            return False
        # The test on coefficients cannot tell that a shifted size is no larger than the size.
        return self.nonneg(power - 1 - value) or self.prover.proves(
            logic.lt(value, power), inside(self.box, value), limit=time_limits.DERIVE_CONDITION
        )

    def proves(self, goal: Bool) -> bool:
        """Normalise the goal, and give Z3 whatever is left."""
        (rest,) = self.normal([goal])
        if rest is True:
            return True
        known = logic.and_(inside(self.box, rest), *self.facts)
        return not self._fails_on_a_sample(rest, known) and self.prover.proves(
            rest, known, limit=time_limits.CLOSE_GOAL
        )

    def _fails_on_a_sample(self, goal: Bool, known: Bool) -> bool:
        """It fails at one of a few small points, which Z3 can be slow to find."""
        unknowns = variables(goal, known)
        sizes = [each for each in unknowns if each not in self.box]
        random = Random(0)
        for _ in range(_SAMPLES if sizes else 0):
            point = Model(
                {each: int(min(Model()[each] + random.randrange(4), each.range[1])) for each in sizes}
            )
            for each in unknowns:
                if each in self.box:
                    point.values[each] = random.randrange(max(1, point[self.box[each]]))
            if point.evaluate([known, goal]) == [True, False]:
                return True
        return False

    def nonneg(self, value: Int) -> bool:
        if not isinstance(value, Term):
            return value >= 0
        if value.range[0] >= 0 or value.range[1] < 0:
            return value.range[0] >= 0
        if value not in self._nonneg:
            self._nonneg[value] = self._decide_nonneg(value)
        return self._nonneg[value]

    def _decide_nonneg(self, value: Term) -> bool:
        self.prover.tick()
        highest = self.ceiling(-value)
        passes_test = highest is not None and _never_negative(-highest)
        if not passes_test and not self._inequalities:
            return False
        opposite = logic.and_(logic.lt(value, 0), inside(self.box, value))
        if passes_test:
            # Z3 is asked to confirm. Only its disagreement stops the step.
            is_disputed = self.prover.remember(
                ("disputed", opposite),
                lambda: isinstance(self.prover.solve(opposite, limit=time_limits.CONFIRM_CONDITION), Sat),
            )
            if not is_disputed:
                return True
        return self.prover.proves(
            logic.not_(opposite), *self._inequalities, limit=time_limits.DERIVE_CONDITION
        )

    def ceiling(self, value: Int) -> Int | None:
        """An upper bound that mentions no digit."""
        # value = the sum of coefficient(sizes) * (product of bounded atoms), each atom in [0, top]
        groups: dict[Monomial, Polynomial] = {}
        for atoms, c in polynomial(value).items():
            bounded = tuple(atom for atom in atoms if atom.op == "mod" or self.varies(atom))
            groups.setdefault(bounded, {})[tuple(atom for atom in atoms if atom not in bounded)] = c
        parts = [from_polynomial(groups.pop((), {}))]
        for bounded, coefficients in groups.items():
            if not all(map(self._atom_nonneg, bounded)):
                return None
            coefficient = from_polynomial(coefficients)
            if _never_negative(-coefficient):
                continue
            if not _never_negative(coefficient):
                if any(atom.range[0] < 0 for atoms in coefficients for atom in atoms):
                    return None
                coefficient = from_polynomial({atoms: c for atoms, c in coefficients.items() if c > 0})
            tops = [top for top in map(self._atom_ceiling, bounded) if top is not None]
            if len(tops) < len(bounded):
                return None
            parts.append(coefficient * terms.product(tops))
        return terms.total(parts)

    def _atom_nonneg(self, atom: Term) -> bool:
        if atom.range[0] >= 0:
            return True
        if atom.op == "mod":
            return self.nonneg(atom.args[1] - 1)
        operands = atom.args[1:] if atom.op == "ite" else atom.args
        return atom.op not in ("var", "apply") and all(map(self.nonneg, operands))

    def _atom_ceiling(self, atom: Term) -> Int | None:
        if atom not in self._ceilings:
            top = self._find_ceiling(atom)
            self._ceilings[atom] = int(atom.range[1]) if top is None and atom.range[1] < inf else top
        return self._ceilings[atom]

    def _find_ceiling(self, atom: Term) -> Int | None:
        if atom.op in ("var", "apply"):
            return self.box[atom] - 1 if atom in self.box else None
        if atom.op == "mod":
            return self.ceiling(atom.args[1] - 1) if self.nonneg(atom.args[1] - 1) else None
        a, b = atom.args[-2:]
        top, other = self.ceiling(a), self.ceiling(b)
        if top is None or not (self.nonneg(a) and self.nonneg(b)):
            return None
        if atom.op == "div":
            return top if self.varies(b) or not self.nonneg(b - 1) else self._divide(top, b)[0]
        if other is None:
            return None
        if atom.op in ("ite", "bitand"):
            for high, low in ((top, other), (other, top)):
                if _never_negative(high - low):
                    return high if atom.op == "ite" else low
        if atom.op in ("bitor", "bitxor"):
            for high, low in ((top, other), (other, top)):
                if self.has_only_bits_below(low, high + 1):
                    return high
        return top + other

    def normal(self, roots: Iterable[Int]) -> list[Any]:
        return transform(roots, self._visit, self._normal)

    def _visit(self, term: Term, args: list[Int]) -> Int:
        new = rebuild(term, args)
        if new is term:
            return self._simplify(term)
        # Rebuilding may have made new divisions or comparisons.
        result: Int = self.normal([new])[0]
        return result

    def _simplify(self, term: Term) -> Int:
        match term.op, term.args:
            case "div" | "mod", (a, b) if self.nonneg(b - 1):
                quotient, remainder = self._divide(a, b)
                return remainder if term.op == "mod" else quotient
            case "bitand" | "bitor" | "bitxor", (a, b):
                return self._bitwise(term, a, b)
            case "nonneg", (value,):
                return True if self.nonneg(value) else False if self.nonneg(-value - 1) else term
            case "zero", (value,) if self.nonneg(value - 1) or self.nonneg(-value - 1):
                return False
            case "ite", (Term(op="nonneg", args=(value,)), then, otherwise):
                # As in min and max, the two sides may agree on the boundary of the condition.
                if value + 1 in (then - otherwise, otherwise - then) and self.nonneg(value + 1):
                    return then
                if value in (then - otherwise, otherwise - then) and self.nonneg(-value):
                    return otherwise
        return term

    def _bitwise(self, term: Term, a: Int, b: Int) -> Int:
        for value, mask in ((a, b), (b, a)):
            if term.op == "bitand" and self.is_power_of_two(mask + 1):
                return self._divide(value, mask + 1)[1]
        # With f a power of two, and y and y' in [0, f):  (f*x + y) op (f*x' + y') = f*(x op x') + (y op y')
        strides = (
            from_polynomial({tuple(atom for atom in atoms if atom in self._powers): c & -c})
            for value in (a, b)
            for atoms, c in polynomial(value).items()
        )
        for factor in sorted(set(strides) - {1}, key=terms.key_of):
            highs, lows = [], []
            for value in (a, b):
                coarse, fine = terms.split_multiples(value, factor)
                if (turns := self._wraps(fine, factor)) is not None:
                    highs.append(coarse + turns)
                    lows.append(fine - turns * factor)
            if len(highs) == 2 and not all(high in (0, -1) for high in highs):
                high, low = self.normal([terms.bitwise(term.op, *highs), terms.bitwise(term.op, *lows)])
                result: Int = factor * high + low
                return result
        return term

    def _wraps(self, value: Int, period: Int) -> int | None:
        """n with n*period <= value < (n+1)*period, for n near 0."""
        for turns in (0, -1, 1):
            if self.nonneg((turns + 1) * period - 1 - value) and self.nonneg(value - turns * period):
                return turns
        return None

    def _divide(self, a: Int, b: Int) -> tuple[Int, Int]:
        """Quotient and remainder by a positive divisor."""
        if not isinstance(a, Term) and not isinstance(b, Term):
            return divmod(a, b)
        whole, rest = _long_division(a, b)
        if (turns := self._wraps(rest, b)) is not None:
            return whole + turns, rest - turns * b
        # (g*x + y) / (g*m) = x / m, when 0 <= y < g
        for factor in self._factors(rest, b):
            coarse, fine = _long_division(rest, factor)
            smaller = exact_quotient(b, factor)
            if smaller is not None and (turns := self._wraps(fine, factor)) is not None:
                quotient, remainder = self._divide(coarse + turns, smaller)
                return whole + quotient, remainder * factor + fine - turns * factor
        if isinstance(rest, Term) and rest.op in BIT_OPERATORS and self.is_power_of_two(b):
            # A bit operator treats the high bits and the low bits apart.
            halves = zip(*(terms.div_mod(operand, b) for operand in rest.args))
            quotient, remainder = self.normal(terms.bitwise(rest.op, *half) for half in halves)
        else:
            quotient, remainder = terms.div_mod(rest, b)
        return whole + quotient, remainder

    def _factors(self, a: Int, b: Int) -> Iterator[Int]:
        found = {common_factor(from_polynomial({atoms: c}), b): None for atoms, c in polynomial(a).items()}
        if len(polynomial(b)) > 1:
            found[terms.split_multiples(b, common_factor(b, b))[0]] = None
        for factor in sorted(found, key=lambda each: -len(next(iter(polynomial(each))))):
            if factor not in (1, b) and range_of(factor)[0] >= 1:
                yield factor

"""Turns a hypothesis about sizes into cases, and divisibility into substitutions.

`S % (L*D) == 0` becomes S = M*L*D for a new M, after which the normaliser can cancel. Every
setting of the sizes that meets the hypothesis falls in some case.
"""

from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import count
from math import gcd
from typing import Any, NamedTuple, TypeVar

from xeprove.smt import logic, terms
from xeprove.smt.logic import Bool, conjuncts, disjuncts, not_
from xeprove.smt.nonlinear.normalise import Frame, is_inequality, is_plain, slack
from xeprove.smt.nonlinear.powers import powers_of_two
from xeprove.smt.rewrite import substitute, substitute_all, subterms, variables
from xeprove.smt.solver import Prover
from xeprove.smt.terms import Int, Monomial, Term, TooLargeError, from_polynomial, polynomial, variable

T = TypeVar("T")

MAX_STEPS = 2_000
_MAX_ELIMINATIONS = 300

_COMPARISONS = ("zero", "nonneg")
Substitution = dict[Term, Int]


class SizeCase(NamedTuple):
    # The terms that were given, over the sizes of this case.
    terms: tuple[Any, ...]
    # What is known besides.
    facts: tuple[Bool, ...]


def comparisons(formula: Bool) -> Iterator[Term]:
    """The comparisons that the connectives of a formula join."""
    seen: set[Term] = set()
    waiting = [formula] if isinstance(formula, Term) else []
    while waiting:
        term = waiting.pop()
        if term not in seen:
            seen.add(term)
            if term.op in _COMPARISONS:
                yield term
            else:
                waiting += logic.parts(term)


def project(formula: Bool, sizes: Collection[Term]) -> Bool:
    """A consequence of the formula that mentions only these variables."""
    done: dict[tuple[Term, bool], Bool] = {}

    def weaken(term: Term, positive: bool) -> Bool:
        if (term, positive) not in done:
            if term.op == "not":
                result = weaken(logic.parts(term)[0], not positive)
            elif term.op in _COMPARISONS:
                result = not all(each in sizes for each in variables(term)) or (
                    term if positive else not_(term)
                )
            else:
                connect = logic.all_of if (term.op == "all") == positive else logic.any_of
                result = connect([weaken(part, positive) for part in logic.parts(term)])
            done[term, positive] = result
        return done[term, positive]

    return weaken(formula, True) if isinstance(formula, Term) else formula


def project_closely(formula: Bool, sizes: Collection[Term]) -> Bool:
    """Like `project`, but a comparison of other variables has one truth value throughout."""
    done: dict[Bool, Bool] = {}

    def eliminate(rest: Bool) -> Bool:
        if rest not in done:
            both = (
                test for test in _of_both_signs(rest) if not all(each in sizes for each in variables(test))
            )
            test = next(both, None) if len(done) < _MAX_ELIMINATIONS else None
            if test is None:
                done[rest] = project(rest, sizes)
            else:
                done[rest] = logic.any_of(eliminate(substitute(rest, {test: side})) for side in (True, False))
        return done[rest]

    return eliminate(formula)


def _of_both_signs(formula: Bool) -> Iterator[Term]:
    seen: set[tuple[Term, bool]] = set()
    waiting = [(formula, True)] if isinstance(formula, Term) else []
    while waiting:
        term, sign = waiting.pop()
        if (term, sign) not in seen:
            seen.add((term, sign))
            if term.op not in _COMPARISONS:
                waiting += [(part, sign != (term.op == "not")) for part in logic.parts(term)]
            elif (term, not sign) in seen:
                yield term


def linked(groups: Iterable[Iterable[T]]) -> list[list[T]]:
    """The classes that arise when the members of each group belong together."""
    classes: list[dict[T, None]] = []
    for group in groups:
        merged = dict.fromkeys(group)
        touching = [each for each in classes if not each.keys().isdisjoint(merged)]
        for other in touching[1:]:
            touching[0].update(other)
            classes.remove(other)
        if touching:
            touching[0].update(merged)
        elif merged:
            classes.append(merged)
    return [list(each) for each in classes]


def split_cases(
    prover: Prover,
    hypothesis: Bool,
    roots: Sequence[Int],
    digits: Collection[Term] = (),
    steps: int = MAX_STEPS,
) -> list[SizeCase]:
    """Cases that cover the hypothesis, in none of which a choice in the roots depends on sizes alone.

    Raises TooLargeError when there are too many.
    """
    found: dict[SizeCase, None] = {}
    waiting = [([hypothesis], list(roots))]
    for _ in range(steps):
        if not waiting:
            return list(found)
        prover.tick()
        step = _step(prover, *waiting.pop(), digits)
        if isinstance(step, SizeCase):
            found[step] = None
        else:
            waiting += reversed(step)
    raise TooLargeError("the conditions on the sizes make too many cases")


# A case that is still being split: its facts, and the roots over its sizes.
_OpenCase = tuple[list[Bool], list[Int]]


def _normal_facts(prover: Prover, pending: Sequence[Bool]) -> Sequence[Bool]:
    """Conjuncts that say the same, in normal form. The inequalities among them simplify the others."""
    facts = conjuncts(logic.all_of(Frame(prover, {}).normal(pending)))
    inequalities = [fact for fact in facts if is_inequality(fact)]
    if inequalities:
        others = Frame(prover, {}, inequalities).normal(fact for fact in facts if not is_inequality(fact))
        facts = conjuncts(logic.all_of([*inequalities, *others]))
    return facts


def _step(
    prover: Prover, pending: list[Bool], roots: list[Int], digits: Collection[Term]
) -> SizeCase | list[_OpenCase]:
    facts = prover.remember(("normal facts", *pending), lambda: _normal_facts(prover, pending))
    if any(fact is False for fact in facts):
        return []

    names = unused_names(*facts, *roots)
    options = [(option, fact) for fact in facts if isinstance(fact, Term) and (option := _solve(fact, names))]
    simplest = min(options, key=lambda pair: len(pair[0]), default=None)
    if simplest and len(simplest[0]) == 1:
        return [substituted(simplest[0], facts, roots)]
    for power in sorted(powers_of_two(facts), key=terms.key_of):
        if power.op == "var" and power.range[0] > 1:
            # A power of two is a multiple of each smaller one.
            least = 1 << (int(power.range[0]) - 1).bit_length()
            return [substituted({power: least * variable(next(names), 1)}, facts, roots)]
    for fact in facts:
        if len(choices := disjuncts(fact)) > 1:
            rest = [each for each in facts if each is not fact]
            return [([*rest, choice], roots) for choice in choices]
    if simplest:
        return [substituted(simplest[0], facts, roots)]

    roots = Frame(prover, {}, facts).normal(roots)
    for term in subterms(*facts, *roots):
        if term.op == "ite" and isinstance(condition := term.args[0], Term):
            for test in comparisons(condition):
                if not any(each in digits for each in variables(test)):
                    sides = ((test, {test: True}), (not_(test), {test: False}))
                    return [
                        ([side, *substitute_all(facts, to)], substitute_all(roots, to)) for side, to in sides
                    ]
    return SizeCase(tuple(roots), tuple(facts))


def unused_names(*roots: Int) -> Iterator[str]:
    taken = {each.data[0] for each in variables(*roots)}
    return (name for n in count() if (name := f"m#{n}") not in taken)


def substituted(change: Substitution, facts: Sequence[Bool], roots: list[Int]) -> _OpenCase:
    ranges = [logic.in_range_of(old, new) for old, new in change.items()]
    return [*substitute_all(facts, change), *ranges], substitute_all(roots, change)


def _solve(fact: Term, names: Iterator[str]) -> Substitution | None:
    """A substitution that reaches every solution of the fact."""
    return _narrow(slack(fact), names) if is_inequality(fact) else solve_equation(fact, names)


def solve_equation(fact: Bool, names: Iterator[str]) -> Substitution | None:
    """The same for `x = e`, for equal products, and for `x % b = 0`, which makes x a multiple of b."""
    if not isinstance(fact, Term) or fact.op != "zero":
        return None
    value = fact.args[0]
    if is_plain(value):
        return _equate(value, names)
    match list(polynomial(value)):
        case [atoms]:
            match [atom for atom in atoms if atom.range[0] < 1]:
                case [Term(op="mod", args=(a, b))] if is_plain(a) and is_plain(b):
                    if terms.range_of(a)[0] >= 0 and terms.range_of(b)[0] >= 1:
                        multiple = variable(next(names), min(terms.range_of(a)[0], 1))
                        change = _equate(a - multiple * b, names) or {}
                        return {old: new for old, new in change.items() if old is not multiple}
    return None


def _narrow(value: Int, names: Iterator[str]) -> Substitution | None:
    """c*x + k >= 0 only changes the range of x."""
    parts = polynomial(value)
    constant = parts.pop((), 0)
    match list(parts.items()):
        case [((old,), c)]:
            low, high = old.range
            low, high = (max(low, -(constant // c)), high) if c > 0 else (low, min(high, constant // -c))
            if low <= high:
                return {old: int(low) if low == high else variable(next(names), low, high)}
    return None


def _equate(value: Int, names: Iterator[str]) -> Substitution | None:
    parts = polynomial(value)
    match sorted(parts.items(), key=lambda pair: pair[1]):
        case [(left, a), (right, b)] if a < 0 < b and all(atom.range[0] >= 1 for atom in left + right):
            return _equate_products(-a // gcd(a, b), left, b // gcd(a, b), right, names)
    for atoms, c in parts.items():
        if len(atoms) == 1 and c in (1, -1):
            rest = atoms[0] - c * value
            if atoms[0] not in variables(rest) and terms.range_of(rest)[0] >= 0:
                return {atoms[0]: rest}
    return None


def _equate_products(
    a: int, left: Monomial, b: int, right: Monomial, names: Iterator[str]
) -> Substitution | None:
    """a * prod(left) = b * prod(right), over positive integers, with a and b coprime."""
    for atom in left:
        if atom in right:
            left, right = terms.cancel(left, (atom,)) or (), terms.cancel(right, (atom,)) or ()
    sides = sorted(((a, left, b, right), (b, right, a, left)), key=lambda side: "#" in repr(side[1]))
    for c, atoms, other, others in sides:
        if c == 1 and len(atoms) == 1:
            return {atoms[0]: from_polynomial({others: other})}
    for c, atoms, other, others in sides:
        if c == 1 and not atoms:
            return dict.fromkeys(others, 1)
        if len(atoms) == 1 and other > 1:
            return {atoms[0]: other * variable(next(names), 1)}
    if a == b == 1 and len(set(left + right)) == len(left + right) <= 6:
        # Equal products have a common refinement: a table whose rows and columns multiply to them.
        table = [[variable(next(names), 1) for _ in right] for _ in left]
        return dict(zip(left + right, map(terms.product, [*table, *zip(*table)])))
    return None

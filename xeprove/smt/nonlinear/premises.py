"""Decides `premise and query` over unknown sizes, by first using the premise to simplify the query.

Z3 seldom gets far with division by an unknown. So the premise's equations and divisibilities become
substitutions, and then each quotient, remainder and choice that Z3 can decide alone is taken out.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from math import inf

from xeprove import time_limits
from xeprove.smt.logic import (
    Bool,
    all_of,
    and_,
    any_of,
    conjuncts,
    disjuncts,
    eq,
    ite,
    le,
    not_,
    or_,
    within,
)
from xeprove.smt.nonlinear.case_split import solve_equation, substituted, unused_names
from xeprove.smt.nonlinear.normalise import is_inequality, slack
from xeprove.smt.nonlinear.tactic import always
from xeprove.smt.rewrite import (
    Model,
    rebuild,
    recombined,
    substitute,
    substitute_all,
    subterms,
    transform,
    variables,
)
from xeprove.smt.solver import Answer, GaveUp, OutOfTimeError, Prover, Sat, Unsat
from xeprove.smt.terms import Int, Term, range_of

_MAX_SPLITS, _MAX_EQUATIONS = 4, 100
# Witnesses are looked for with every unknown this small, in turn.
_BOXES = (2, 4, 16, 256)


@dataclass(frozen=True)
class _Branch:
    """Part of a premise, over fewer unknowns. `solved` gives the others in terms of those."""

    premise: Bool
    solved: dict[Term, Int]


def satisfy(prover: Prover, premise: Bool, query: Bool, limit: float = inf) -> Answer:
    """Can both hold? Takes at most `limit` seconds, within the budget."""

    def solve(formula: Bool, branch: _Branch) -> Answer:
        answer = prover.solve(formula, limit=prover.time_left * 0.8)
        if isinstance(answer, GaveUp):
            small = prover.solve(formula, _box(variables(formula), _BOXES[1]))
            return small if isinstance(small, Sat) else answer
        return answer

    with prover.budget(min(limit, prover.timeout)):
        return _search(prover, premise, query, solve)


def least(prover: Prover, premise: Bool, query: Bool, measures: Sequence[Int]) -> Answer:
    """A model in the smallest box that has one, with each measure in turn nearest to 0."""

    def solve(formula: Bool, branch: _Branch) -> Answer:
        return _shrunk(prover, formula, substitute_all(measures, branch.solved))

    with prover.budget():
        return _search(prover, premise, query, solve)


def _search(prover: Prover, premise: Bool, query: Bool, solve: Callable[[Bool, _Branch], Answer]) -> Answer:
    outcome: Answer = Unsat()
    if and_(premise, query) is False:
        return outcome
    for branch in prover.remember(("branches", premise), lambda: list(_branches(premise, {}, 0))):
        try:
            formula = prover.remember(
                (branch.premise, *branch.solved.items(), query), partial(_reduced, prover, branch, query)
            )
        except OutOfTimeError:
            return GaveUp("timeout")
        answer = solve(formula, branch)
        if isinstance(answer, Sat):
            values = dict(zip(branch.solved, answer.model.evaluate(branch.solved.values())))
            return Sat(Model(answer.model.values | values, answer.model.tables))
        if isinstance(answer, GaveUp):
            outcome = answer
    return outcome


def _reduced(prover: Prover, branch: _Branch, query: Bool) -> Bool:
    facts = conjuncts(branch.premise)
    plain = all_of(fact for fact in facts if not _divides(fact))
    premise = all_of(_simplified(prover, plain, fact) for fact in facts)
    simpler = _simplified(prover, premise, substitute(query, branch.solved))
    if _divides(simpler):
        box, hypothesis = _digits(premise)
        simpler = any_of(
            part for part in disjuncts(simpler) if not always(prover, not_(part), box, hypothesis)
        )
    return and_(premise, simpler)


def _digits(premise: Bool) -> tuple[dict[Term, Int], Bool]:
    """What the premise tells the normaliser: bounds `x < size`, and facts about positive unknowns alone."""

    def only_sizes(value: Int) -> bool:
        return all(term.range[0] >= 1 for term in subterms(value) if term.op in ("var", "apply"))

    box: dict[Term, Int] = {}
    for fact in filter(is_inequality, conjuncts(premise)):
        assert isinstance(fact, Term)
        for digit in (each for each in variables(slack(fact)) if each.range == (0, inf)):
            if only_sizes(bound := slack(fact) + digit + 1) and range_of(bound)[0] >= 1:
                box.setdefault(digit, bound)
    return box, all_of(filter(only_sizes, conjuncts(premise)))


def _box(values: Sequence[Int], bound: int) -> Bool:
    return all_of(within(value, -bound, max(bound, _floor(value)) + 1) for value in values)


def _floor(value: Int) -> int:
    return int(max(0, range_of(value)[0]))


def _shrunk(prover: Prover, formula: Bool, measures: Sequence[Int]) -> Answer:
    for bound in _BOXES:
        if isinstance(prover.solve(formula, _box(measures, bound), limit=time_limits.SHRINK_BOUND), Sat):
            formula = and_(formula, _box(measures, bound))
            break
    # 0, 1, -1, 2, -2, ...
    distances = [ite(le(0, value), 2 * value, 1 - 2 * value) for value in measures]
    return prover.smallest(formula, distances, time_limits.SHRINK_BOUND)


def _branches(premise: Bool, solved: dict[Term, Int], splits: int) -> Iterator[_Branch]:
    names = unused_names(premise, *solved, *solved.values())
    for _ in range(_MAX_EQUATIONS):
        if not (found := [each for fact in conjuncts(premise) if (each := solve_equation(fact, names))]):
            break
        # Once x is written as 2*k, it is too late to make use of x % y = 0.
        change = max(found, key=lambda each: len(variables(*each.values())))
        facts, values = substituted(change, [premise], list(solved.values()))
        premise, solved = all_of(facts), dict(zip(solved, values)) | change
    choices = [each for each in conjuncts(premise) if len(disjuncts(each)) > 1 and _divides(each)]
    if choices and splits < _MAX_SPLITS:
        rest = all_of(each for each in conjuncts(premise) if each is not choices[0])
        for option in disjuncts(choices[0]):
            yield from _branches(and_(rest, option), solved, splits + 1)
    elif premise is not False:
        yield _Branch(premise, solved)


def _by_unknown(term: Term) -> bool:
    return term.op in ("div", "mod") and isinstance(term.args[1], Term)


def _divides(formula: Bool) -> bool:
    return any(map(_by_unknown, subterms(formula)))


def _simplified(prover: Prover, premise: Bool, query: Bool) -> Bool:
    """A formula that equals `query` wherever the premise holds."""

    def follows(fact: Bool) -> bool:
        return prover.proves(fact, premise, limit=time_limits.SIDE_QUERY)

    def choices(term: Term, args: list[Int]) -> Int:
        new = rebuild(term, args)
        if isinstance(new, Term) and new.op == "ite":
            condition, then, otherwise = new.args
            assert isinstance(condition, Term)
            for taken, value in ((condition, then), (not_(condition), otherwise)):
                if follows(or_(taken, eq(then, otherwise))):
                    return value
        return recombined(new)

    def divisions(term: Term, args: list[Int]) -> Int:
        new = recombined(rebuild(term, args))
        if not isinstance(new, Term) or term.op not in ("div", "mod"):
            return new
        # 0 <= a < b  =>  a / b = 0 and a % b = a
        atoms = [atom for atom in (new.args if new.op == "poly" else [new]) if isinstance(atom, Term)]
        small = [
            atom for atom in atoms if _by_unknown(atom) and follows(within(atom.args[0], 0, atom.args[1]))
        ]
        return substitute(new, {atom: atom.args[0] if atom.op == "mod" else 0 for atom in small})

    if any(term.op == "mod" for term in subterms(query)):
        (query,) = transform([query], lambda term, args: recombined(rebuild(term, args)))
    for visit in (choices, divisions):
        if _divides(query):
            (query,) = transform([query], visit)
    return query

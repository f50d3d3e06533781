"""Has Z3 make inputs for the paths of a hook that no other input takes.

Each test in a hook's terms should go both ways, on inputs where it decides the answer. That finds a rule
which is wrong only at one size, or only past a limit.
"""

from collections.abc import Iterable, Iterator
from itertools import compress, takewhile
from random import Random

from xeprove import time_limits
from xeprove.conformance.native.forms import LAYOUT
from xeprove.conformance.native.predictions import evaluation_of, hooks_behind
from xeprove.conformance.native.sizes import SMALL, Input, random_input, unknowns_of
from xeprove.properties.layout import hooks
from xeprove.properties.layout.hooks import DYNAMIC, STATIC
from xeprove.properties.relations.questions import Question
from xeprove.results.errors import InputError
from xeprove.rules.lang.evaluation import Evaluation
from xeprove.rules.lang.ruleset import RuleSet
from xeprove.rules.lang.values import Record, Repetition, Rounds, Value
from xeprove.smt.compiled import compiled
from xeprove.smt.logic import Bool, all_of, and_, not_, parts
from xeprove.smt.rewrite import subterms, variables
from xeprove.smt.solver import GaveUp, Prover, Sat
from xeprove.smt.terms import Term, TooLargeError

# For one hook, Z3 gets so many queries, until it has given up so many times.
_QUERIES, _PATIENCE = 80, 4
_DRAWS = 60


def _terms_in(value: Value) -> Iterator[Term]:
    if isinstance(value, Term):
        yield value
    elif isinstance(value, Record):
        yield from _terms_in(tuple(value.fields.values()))
    elif isinstance(value, Repetition):
        yield from _terms_in((value.counts, value.items))
    elif isinstance(value, Rounds):
        yield from _terms_in(value.items)
    elif isinstance(value, tuple):
        for item in value:
            yield from _terms_in(item)


def _branches(found: Evaluation) -> Iterator[Bool]:
    """Each comparison, true and false, under the conditions in which its value is used."""
    waiting: list[tuple[Bool, Term]] = [(True, each) for each in _terms_in(found.safe)]
    for when, value in found.paths:
        waiting += [*((True, each) for each in _terms_in(when)), *((when, each) for each in _terms_in(value))]
    seen = set()
    for context, term in waiting:
        if term in seen:
            continue
        seen.add(term)
        if term.op in ("zero", "nonneg"):
            yield from (and_(context, term), and_(context, not_(term)))
        for n, operand in enumerate(term.args):
            needs: list[Bool] = []
            if term.op in ("all", "any"):
                others = (each for each in parts(term) if each is not operand)
                needs = [each if term.op == "all" else not_(each) for each in others]
            elif term.op == "ite" and n:
                needs = [parts(term)[0] if n == 1 else not_(parts(term)[0])]
            waiting += [(and_(context, *needs), operand)] if isinstance(operand, Term) else []


def _goals(rules: RuleSet, form: Question) -> Iterator[Bool]:
    accepted = all_of(hooks.accepts(rules, *side).holds() for side in form.sides)
    asked = dict.fromkeys(hooks_behind(form.hook), and_(accepted, form.precondition))
    if form.hook == LAYOUT:
        placing = {"delinearize": True, DYNAMIC: accepted, STATIC: accepted} if form.layout.grid else {}
        asked = {"accepts": True, **placing}
    for hook, premise in asked.items():
        yield from (and_(premise, each) for each in _branches(evaluation_of(rules, hook, form)))


class _Coverage:
    """The branches of one form that no input has taken yet."""

    def __init__(self, rules: RuleSet, form: Question) -> None:
        try:
            self.goals = [each for each in dict.fromkeys(_goals(rules, form)) if isinstance(each, Term)]
        except (InputError, TooLargeError):
            # The hook needs numbers, which the other inputs give it.
            self.goals = []
        self.form, self.open = form, set(self.goals)
        self._unknowns = variables(*self.goals)
        self._taken = compiled(self.goals, self._unknowns)

    def gains_by(self, given: Input) -> bool:
        holds = self._taken(*(given.values.get(each, 0) for each in self._unknowns))
        new = self.open.intersection(compress(self.goals, holds))
        if not (new and given.is_in_scope):
            return False
        self.open -= new
        return True


def _difficulty(goal: Term) -> tuple[bool, int]:
    """A goal that names a large number comes first, since small inputs cannot be expected to meet it."""
    inside = list(subterms(goal))
    numbers = [factor for each in inside if each.op == "poly" for _, factor in each.data]
    numbers += [operand for each in inside for operand in each.args if isinstance(operand, int)]
    return all(abs(number) <= 2 for number in numbers), len(inside)


def path_inputs(prover: Prover, rules: RuleSet, forms: Iterable[Question]) -> list[Input]:
    """Inputs that each take a new branch: drawn ones where they do, and else Z3's, for the simplest goals."""
    random, made = Random(0), list[Input]()
    coverages = [_Coverage(rules, form) for form in forms]
    for each in coverages:
        drawn = (random_input(random, each.form, SMALL) for _ in range(min(_DRAWS, 3 * len(each.goals))))
        made += filter(each.gains_by, takewhile(lambda _: each.open, drawn))  # noqa: B023
    left = [(goal, each) for each in coverages for goal in each.goals if goal in each.open]
    patience = _PATIENCE
    for goal, each in sorted(left, key=lambda pair: _difficulty(pair[0]))[:_QUERIES]:
        answer = prover.solve(goal, limit=time_limits.PATH_QUERY) if goal in each.open and patience else None
        if isinstance(answer, GaveUp):
            patience -= 1
        elif isinstance(answer, Sat):
            given = Input(each.form, {size: answer.model[size] for size in unknowns_of(each.form)})
            made += filter(each.gains_by, [given])
    return made

"""Has Z3 make inputs for the paths of a hook that no other input takes.

Each test in a hook's terms should go both ways, on inputs where it decides the answer. That finds a rule which
is wrong only at one size, or only past a limit.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from xeprove.conformance.native.forms import LAYOUT
from xeprove.conformance.native.predictions import HOOKS_OF, evaluation_of
from xeprove.conformance.native.sizes import SIZE_LIMIT, Input, unknowns_of
from xeprove.properties.layout import hooks
from xeprove.properties.layout.hooks import DYNAMIC, STATIC
from xeprove.properties.relations.questions import Question
from xeprove.results.errors import InputError
from xeprove.rules.lang.evaluation import Evaluation
from xeprove.rules.lang.ruleset import RuleSet
from xeprove.rules.lang.values import Loop, Record, Rounds, Value
from xeprove.smt import terms
from xeprove.smt.compiled import compiled
from xeprove.smt.logic import Bool, all_of, and_, le, lt, not_, parts
from xeprove.smt.rewrite import variables
from xeprove.smt.solver import Prover, Sat
from xeprove.smt.terms import Term, TooLargeError

_SECONDS = 0.05
_SMALL_GRID = 64


def _terms_in(value: Value) -> Iterator[Term]:
    if isinstance(value, Term):
        yield value
    elif isinstance(value, Record):
        yield from _terms_in(tuple(value.fields.values()))
    elif isinstance(value, Loop):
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
    sides = [(form.layout, form.shape), *([(form.other, form.other_shape)] if form.other else [])]
    accepted = all_of(hooks.accepts(rules, *side).holds() for side in sides)
    asked = dict.fromkeys(HOOKS_OF.get(form.hook, [form.hook]), and_(accepted, form.precondition))
    if form.hook == LAYOUT:
        placing = {"delinearize": True, DYNAMIC: accepted, STATIC: accepted} if form.layout.grid else {}
        asked = {"accepts": True, **placing}
    for hook, premise in asked.items():
        yield from (and_(premise, each) for each in _branches(evaluation_of(rules, hook, form)))


def solved_inputs(prover: Prover, rules: RuleSet, form: Question, others: Sequence[Input]) -> list[Input]:
    """One for each branch that none of the `others` takes, where Z3 finds one quickly."""
    try:
        goals = [each for each in dict.fromkeys(_goals(rules, form)) if isinstance(each, Term)]
    except (InputError, TooLargeError):
        # The hook needs numbers, which the other inputs give it.
        return []
    unknowns = unknowns_of(form)
    every = list(dict.fromkeys([*unknowns, *variables(*goals)]))
    taken = compiled(goals, every)
    open_ = set(goals)

    def take(given: Input) -> None:
        open_.difference_update(
            goal for goal, holds in zip(goals, taken(*(given.values.get(x, 0) for x in every))) if holds
        )

    for given in others:
        take(given)
    made = []
    for goal in goals:
        if goal in open_ and isinstance(answer := prover.solve(goal, limit=_SECONDS), Sat):
            given = Input(form, {each: answer.model[each] for each in unknowns})
            if given.is_in_scope:
                take(given)
                made.append(given)
    return made

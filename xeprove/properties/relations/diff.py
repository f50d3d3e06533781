"""The claim of `diff` about a relation hook: two rule sets answer alike."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

from xeprove.properties.layout.explanation import Explanation
from xeprove.properties.layout.hooks import sees_written_order
from xeprove.properties.layout.problem import LayoutProblem
from xeprove.properties.relations.answers import (
    Answer,
    answers,
    ask,
    compares_elements,
    repeats_source_tiles,
    without_default_order,
)
from xeprove.properties.relations.questions import Question
from xeprove.rules.lang.ruleset import RuleSet
from xeprove.rules.lang.trace import trace
from xeprove.smt.logic import Bool, all_equal, and_, any_of, iff
from xeprove.smt.nonlinear.tactic import always
from xeprove.smt.solver import Prover


def _accepted(prover: Prover, old: RuleSet, new: RuleSet, question: Question) -> Bool:
    accepted = (
        LayoutProblem(prover, rules, *each).accepted() for each in question.sides for rules in (old, new)
    )
    return and_(*accepted, question.precondition)


def _same(a: Answer, b: Answer) -> Bool:
    if a.other.map_sizes(lambda _: 1) != b.other.map_sizes(lambda _: 1):
        return False
    return all_equal(*([*x.other.sizes, 0 if x.compared is None else x.compared] for x in (a, b)))


def _answers(rules: RuleSet, other: RuleSet, question: Question) -> list[Answer]:
    """The answers of one rule set, in a form that can be compared with those of the other."""
    found = [replace(each, would_assert=False) for each in answers(question, ask(rules, question))]
    if question.other or sees_written_order(other, question.hook):
        return found
    return [replace(each, other=without_default_order(each.other)) for each in found]


def _reuses_tiles(rules: RuleSet, question: Question) -> bool:
    """Only workgroup distribution makes the tiles of a result from those of its source."""
    return bool(question.layout.sg_layout) and repeats_source_tiles(rules, question)


def _are_used_alike(old: RuleSet, new: RuleSet, question: Question) -> Bool:
    """The hooks that say what the compiler does with an answer agree as well."""
    if question.hook == "compared_ids":
        return iff(compares_elements(old, question), compares_elements(new, question))
    return _reuses_tiles(old, question) == _reuses_tiles(new, question)


def answer_alike(
    prover: Prover, old: RuleSet, new: RuleSet, question: Question
) -> Iterator[tuple[Bool, Callable[[], bool]]]:
    before, after = _answers(old, new, question), _answers(new, old, question)
    accepted = _accepted(prover, old, new, question)
    # Two hooks that both always decline are alike, and not vacuously so.
    yield accepted, lambda: True
    for these, those in ((before, after), (after, before)):
        for a in these:
            matched = and_(
                any_of(and_(b.when, _same(a, b)) for b in those), _are_used_alike(old, new, question)
            )
            sizes = and_(accepted, a.when)
            yield sizes, partial(always, prover, matched, {}, sizes)


def answers_differ(prover: Prover, old: RuleSet, new: RuleSet, question: Question) -> Explanation | None:
    evaluations = [ask(rules, question) for rules in (old, new)]
    found = [_answers(old, new, question), _answers(new, old, question)]
    is_same = found[0] == found[1] and (not found[0] or _are_used_alike(old, new, question))
    if is_same or not _accepted(prover, old, new, question):
        return None

    def described(rules: RuleSet, each: list[Answer]) -> str:
        if question.hook == "compared_ids":
            how = ", element by element" if compares_elements(rules, question) else ""
            return f"{each[0].compared}{how}" if each else "None"
        if question.other:
            return str(bool(each))
        if not each:
            return "no layout"
        is_noted = _reuses_tiles(rules, question) and not _are_used_alike(old, new, question)
        return f"{each[0].other} with its tiles reused in turn" if is_noted else str(each[0].other)

    before, after = map(described, (old, new), found)
    given = question.plain_arguments
    given |= {"other": str(question.other)} if question.other else {}
    return Explanation(
        f"{question.hook} gives {before} in {old.name}, but {after} in {new.name}",
        {"hook": question.hook, **given, "old": before, "new": after},
        [", ".join(f"{name} = {value}" for name, value in given.items())],
        [trace(rules, rules.name, each) for rules, each in zip((old, new), evaluations)],
    )

"""Decides a question on small known sizes by listing what each id holds. It only ever refutes."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import product

from xeprove.properties.layout import hooks
from xeprove.properties.layout.explanation import Explanation
from xeprove.properties.layout.hooks import DYNAMIC, STATIC
from xeprove.properties.layout.levels import DistributionLevel, as_written, malformed
from xeprove.properties.layout.maps import ownership_map
from xeprove.properties.layout.placement import Placement, Point
from xeprove.properties.layout.problem import LayoutProblem
from xeprove.properties.relations import holdings
from xeprove.properties.relations.answers import Answer, answers, ask, compares_elements, repeats_source_tiles
from xeprove.properties.relations.holdings import Disagreement, Listing
from xeprove.properties.relations.questions import Question
from xeprove.results.counterexample import OwnershipMap, Trace
from xeprove.rules.lang.ruleset import RuleSet
from xeprove.rules.lang.trace import describe_hazard, trace
from xeprove.smt.rewrite import Model
from xeprove.smt.solver import Prover
from xeprove.smt.terms import TooLargeError
from xeprove.xegpu.indices import known
from xeprove.xegpu.layout import Layout, shape_text

WOULD_ASSERT = "this is the answer of a release build; one with assertions would stop here"

MAX_COMPARED_IDS = 4096


def _starts(
    problem: LayoutProblem, level: DistributionLevel, id: int, path: str = DYNAMIC
) -> list[Point] | None:
    """None where the path is undefined."""
    rules, own_id = problem.rules, id % level.ids

    def listed() -> list[Point] | None:
        found = hooks.coords(rules, path, level.layout, level.shape, own_id, unroll=True)
        paths = found.starts(len(level.shape))
        return [piece.value for _, pieces, _ in paths for piece in pieces] if found.safe else None

    return problem.prover.remember(("listed", rules.digest, path, level, own_id), listed)


def _listings(problem: LayoutProblem) -> list[Listing] | None:
    listings: list[Listing] = []
    for level in problem.levels:
        lists = [_starts(problem, level, id) for id in range(*known((level.ids,)))]
        if None in lists:
            return None
        listings.append((level, [each for each in lists if each is not None]))
    return listings


def owned_elements(problem: LayoutProblem) -> tuple[frozenset[Point], ...] | None:
    """What each id holds under a layout of one level. None where that is undefined."""
    for level, lists in _listings(problem) or ():
        offsets = list(product(*map(range, known(level.tile))))
        return tuple(frozenset(holdings.nested_starts([each, offsets])) for each in lists)
    return None


def _call(rules: RuleSet, question: Question) -> tuple[dict[str, object], Trace]:
    return question.values, trace(rules, question.hook, ask(rules, question))


def arguments_text(question: Question) -> str:
    return ", ".join(
        f"{name} = {value}" for name, value in question.plain_arguments.items() if name != "shape"
    )


def _remarks(answer: Answer) -> list[str]:
    return [WOULD_ASSERT] if answer.would_assert else []


def invalid(prover: Prover, rules: RuleSet, question: Question) -> Explanation | None:
    """A transform of an accepted layout is undefined, or gives one that is not accepted."""
    if not LayoutProblem(prover, rules, question.layout, question.shape).accepted():
        return None
    evaluation = ask(rules, question)
    values, steps = _call(rules, question)
    call = f"{question.hook} with {arguments_text(question)}"
    for hazard in evaluation.hazards:
        return Explanation(f"{call} is undefined: {describe_hazard(hazard, Model())}", values, traces=[steps])
    for answer in answers(question, evaluation):
        cause = malformed(answer.other, question.other_shape)
        if cause or not (
            question.reduced or LayoutProblem(prover, rules, answer.other, question.other_shape).accepted()
        ):
            why = (
                f"is not well-formed: {cause}"
                if cause
                else f"is not accepted on {shape_text(question.other_shape)}"
            )
            return Explanation(
                f"{call} gives {answer.other}, which {why}",
                {**values, "other": str(answer.other)},
                _remarks(answer),
                [steps],
            )
    return None


def exchange(prover: Prover, rules: RuleSet, question: Question, in_order: bool) -> Explanation | None:
    """Some id holds data on one side of the hook's claim that it lacks on the other."""
    for answer in answers(question, ask(rules, question)):
        if malformed(answer.other, question.other_shape):
            return None
        sides = ((question.layout, question.shape), (answer.other, question.other_shape))
        problems = [LayoutProblem(prover, rules, *side) for side in sides]
        if not all(problem.accepted() for problem in problems):
            return None
        if not holdings.can_be_listed(question, *(level for each in problems for level in each.levels)):
            raise TooLargeError("too large to list")
        here, there = map(_listings, problems)
        if not (here and there) or not same_starts(problems, question, answer):
            return None
        if (explanation := _disagreement(problems, question, here, there, in_order)) is None:
            return None
        values, steps = _call(rules, question)
        explanation.values |= {**values, "other": str(answer.other)}
        explanation.notes += [claim_text(question, answer.other), *_remarks(answer)]
        explanation.traces.append(steps)
        return explanation
    return None


def _disagreement(
    problems: Sequence[LayoutProblem],
    question: Question,
    here: list[Listing],
    there: list[Listing],
    in_order: bool,
) -> Explanation | None:
    names = [[level.name for level, _ in side if level.name != "instruction"] for side in (here, there)]
    if names[0] != names[1]:
        kinds = [" and ".join(f"{name}s" for name in side) or "no subgroups or lanes" for side in names]
        return Explanation(f"this layout gives the data to {kinds[0]}, but the other to {kinds[1]}")
    for where, ours, theirs in holdings.paired_holdings(question, here, there):
        if in_order:
            found = holdings.out_of_order(ours, theirs, repeats_source_tiles(problems[0].rules, question))
            return _explained(problems, found) if found else None
        if found := holdings.misplaced(ours, theirs):
            return _explained(problems, replace(found, message=where + found.message))
        if twice := holdings.counted_twice(theirs):
            return Explanation(twice[1], {"dim": twice[0]})
    return None


def claim_text(question: Question, other: Layout) -> str:
    verb = "relates it to" if question.other else "gives"
    given = f" ({arguments_text(question)})" if arguments_text(question) else ""
    return f"{question.hook}{given} {verb} {other} on {shape_text(question.other_shape)}"


def same_starts(problems: Sequence[LayoutProblem], question: Question, answer: Answer) -> bool:
    """The static starts that the answer asks to be compared, if any, are defined and equal."""
    if answer.compared is None:
        return True
    by_elements = compares_elements(problems[0].rules, question)

    def compared(problem: LayoutProblem, id: int) -> list[Point] | None:
        level = as_written(problem.layout, problem.shape) or problem.levels[0]
        starts = _starts(problem, level, id, STATIC)
        if starts is None or not by_elements:
            return starts
        return holdings.nested_starts([starts, list(product(*map(range, known(level.tile))))])

    (count,) = known((answer.compared,))
    pairs = ([compared(problem, id) for problem in problems] for id in range(min(count, MAX_COMPARED_IDS)))
    return all(a is not None and a == b for a, b in pairs)


def _explained(problems: Sequence[LayoutProblem], found: Disagreement) -> Explanation:
    def maps() -> Iterator[OwnershipMap | None]:
        for index, (problem, title) in enumerate(zip(problems, holdings.SIDES)):
            if len(problem.levels) == 1:
                placement = Placement(problem.prover, problem.rules, DYNAMIC, problem.levels[0])
                marked = [(found.element, (1,) * len(found.element))] if index == found.side else []
                yield ownership_map(placement, title, marked, (8, 8))

    return Explanation(found.message, found.values, maps=maps)

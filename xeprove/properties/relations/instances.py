"""Decides a question on small known sizes by listing what each worker holds. It only ever refutes."""

from collections.abc import Iterator, Sequence
from itertools import product
from typing import Any

from xeprove.properties.layout import hooks
from xeprove.properties.layout.explanation import Explanation
from xeprove.properties.layout.hooks import DYNAMIC, STATIC
from xeprove.properties.layout.levels import Level, as_written, malformed
from xeprove.properties.layout.maps import ownership_map
from xeprove.properties.layout.placement import Placement, Point
from xeprove.properties.layout.problem import LayoutProblem
from xeprove.properties.relations import holdings
from xeprove.properties.relations.answers import Answer, answers, ask, compares_elements, repeats_source_tiles
from xeprove.properties.relations.holdings import Disagreement, Holdings, known
from xeprove.properties.relations.questions import Question
from xeprove.results.counterexample import OwnershipMap, Trace
from xeprove.rules.lang.ruleset import RuleSet
from xeprove.rules.lang.trace import spell_hazard, trace
from xeprove.smt.rewrite import Model
from xeprove.smt.solver import Prover
from xeprove.smt.terms import TooLargeError
from xeprove.xegpu.layout import Layout, shape_text

WOULD_ASSERT = "this is the answer of a release build; one with assertions would stop here"

MAX_COMPARED_IDS = 4096


def _starts(scene: LayoutProblem, level: Level, id: int, path: str = DYNAMIC) -> list[Point] | None:
    """None where the path is undefined."""
    rules, who = scene.rules, id % level.ids

    def listed() -> list[Point] | None:
        found = hooks.coords(rules, path, level.layout, level.shape, who, unroll=True)
        paths = found.starts(len(level.shape))
        return [piece.value for _, pieces, _ in paths for piece in pieces] if found.safe else None

    return scene.prover.remember(("listed", rules.digest, path, level, who), listed)


def _holdings(scene: LayoutProblem, question: Question, index: int, ids: int) -> Holdings | None:
    starts = []
    for id in range(ids):
        lists = [each for level in scene.levels if (each := _starts(scene, level, id)) is not None]
        if len(lists) < len(scene.levels):
            return None
        starts.append(holdings.nested_starts(lists))
    return Holdings(question, index, scene.levels[-1], starts)


def _call(rules: RuleSet, question: Question) -> tuple[dict[str, Any], Trace]:
    return question.values, trace(rules, question.hook, ask(rules, question))


def arguments_text(question: Question) -> str:
    named = {name: v for name, v in question.arguments.items() if name != "shape"}
    return ", ".join(f"{name} = {list(v) if isinstance(v, tuple) else v}" for name, v in named.items())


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
        return Explanation(f"{call} is undefined: {spell_hazard(hazard, Model())}", values, traces=[steps])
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
    """Some worker holds data on one side of the hook's claim that it lacks on the other."""
    for answer in answers(question, ask(rules, question)):
        if malformed(answer.other, question.other_shape):
            return None
        sides = ((question.layout, question.shape), (answer.other, question.other_shape))
        scenes = [LayoutProblem(prover, rules, *side) for side in sides]
        if not all(scene.accepted() for scene in scenes):
            return None
        last = [scene.levels[-1] for scene in scenes]
        if not holdings.can_be_listed(question, *last):
            raise TooLargeError("too large to list")
        ids = max(known(tuple(level.ids for level in last)))
        here, there = (_holdings(scene, question, index, ids) for index, scene in enumerate(scenes))
        if not (here and there) or not same_starts(scenes, question, answer):
            return None
        if in_order:
            found = holdings.out_of_order(here, there, repeats_source_tiles(rules, question))
        else:
            found = holdings.misplaced(here, there)
        if found:
            story = _story(scenes, found)
        elif not in_order and (twice := holdings.counted_twice(there)):
            story = Explanation(twice[1], {"dim": twice[0]})
        else:
            return None
        values, steps = _call(rules, question)
        story.values |= {**values, "other": str(answer.other)}
        story.notes += [claim_text(question, answer.other), *_remarks(answer)]
        story.traces.append(steps)
        return story
    return None


def claim_text(question: Question, other: Layout) -> str:
    verb = "relates it to" if question.other else "gives"
    given = f" ({arguments_text(question)})" if arguments_text(question) else ""
    return f"{question.hook}{given} {verb} {other} on {shape_text(question.other_shape)}"


def same_starts(scenes: Sequence[LayoutProblem], question: Question, answer: Answer) -> bool:
    """The static starts that the answer asks to be compared, if any, are defined and equal."""
    if answer.compared is None:
        return True
    by_elements = compares_elements(scenes[0].rules, question)

    def compared(scene: LayoutProblem, id: int) -> list[Point] | None:
        level = as_written(scene.layout, scene.shape) or scene.levels[0]
        starts = _starts(scene, level, id, STATIC)
        if starts is None or not by_elements:
            return starts
        return holdings.nested_starts([starts, list(product(*map(range, known(level.tile))))])

    (count,) = known((answer.compared,))
    pairs = ([compared(scene, id) for scene in scenes] for id in range(min(count, MAX_COMPARED_IDS)))
    return all(a is not None and a == b for a, b in pairs)


def _story(scenes: Sequence[LayoutProblem], found: Disagreement) -> Explanation:
    def maps() -> Iterator[OwnershipMap | None]:
        for index, (scene, title) in enumerate(zip(scenes, holdings.SIDES)):
            if len(scene.levels) == 1:
                placement = Placement(scene.prover, scene.rules, DYNAMIC, scene.levels[0])
                marked = [(found.element, (1,) * len(found.element))] if index == found.side else []
                yield ownership_map(placement, title, marked, (8, 8))

    return Explanation(found.message, found.values, maps=maps)

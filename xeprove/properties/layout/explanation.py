"""The explanation of a replayed violation, and the phrases and traces that go into it."""

import json
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

from xeprove.properties.layout import goals
from xeprove.properties.layout.hooks import PATH_NAMES
from xeprove.properties.layout.outcomes import Violation
from xeprove.properties.layout.placement import OwnedTile, Placement, Point
from xeprove.properties.layout.problem import LayoutProblem
from xeprove.results.counterexample import Counterexample, OwnershipMap, Trace
from xeprove.results.errors import InternalError
from xeprove.rules.lang.ruleset import RuleSet
from xeprove.rules.lang.trace import describe_hazard, describe_step, trace
from xeprove.smt.enumeration import solutions
from xeprove.smt.logic import all_equal, and_, not_
from xeprove.smt.rewrite import variables
from xeprove.xegpu.layout import Layout, Sizes, shape_text

# How many items of a list are shown.
SHOWN = 6


@dataclass
class Explanation:
    """A violation that has replayed. Maps are drawn only if the explanation is shown."""

    message: str
    values: dict[str, Any] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    traces: list[Trace] = field(default_factory=list)
    maps: Callable[[], Iterable[OwnershipMap | None]] = tuple


def counterexample(
    layout: Layout, shape: Sizes, explanation: Explanation, rules: RuleSet, keys: dict[str, Any] | None = None
) -> Counterexample:
    """`keys` are further keys of the spec that shows the violation again."""
    spec = {"rules": rules.name, "shape": list(shape), "layout": str(layout), **(keys or {})}
    return Counterexample(
        subject=f"{layout} on {shape_text(shape)}",
        values={"layout": str(layout), "shape": list(shape), **explanation.values},
        notes=tuple(explanation.notes),
        traces=tuple(each for each in explanation.traces if each.steps),
        maps=tuple(filter(None, explanation.maps())),
        reproducers={"yaml": "".join(f"{key}: {json.dumps(value)}\n" for key, value in spec.items())},
    )


def checked(
    explanation: Explanation | None, problem: LayoutProblem, name: str, violation: Violation
) -> Explanation | None:
    """The explanation, with its level noted. A violation that is certain must have replayed."""
    if explanation is None and violation.is_certain:
        subject = f"{problem.written} on {shape_text(problem.shape)}"
        raise InternalError(f"the counterexample to {name} for {subject} does not replay")
    if explanation and violation.level:
        explanation.values["level"] = violation.level.name
        if violation.level.shape != problem.shape:
            inner = shape_text(violation.level.shape)
            explanation.notes.insert(
                0, f"the {violation.level.name} level works on a tile of {inner}; positions are within it"
            )
    return explanation


def point(values: Sequence[object]) -> str:
    return str(values[0]) if len(values) == 1 else f"({', '.join(map(str, values))})"


def extent(start: Point, tile: Sizes) -> str:
    return " x ".join(f"[{s}, {s + t})" for s, t in zip(start, tile)) or "the scalar"


def listing(items: Sequence[str]) -> str:
    return ", ".join([*items[:SHOWN], "..."] if len(items) > SHOWN else items) or "nothing"


def traced(placement: Placement, held: OwnedTile, title: str) -> Trace:
    """The arithmetic that gives an id one of its tiles."""
    again = next(placement.tiles(lambda start: all_equal(start, held.start), held.id), None)
    if again is None:
        raise InternalError(f"the tile at {held.start} of id {held.id} does not replay")
    return trace(placement.rules, title, placement.of(held.id).evaluation, again.counters)


def undefined(placement: Placement, id: int, overflow: bool = True) -> tuple[str, Trace] | None:
    """Why a path is undefined for an id, if it is."""
    found = placement.of(id)
    evaluation = found.evaluation
    broken = not_(and_(evaluation.safe, not overflow or goals.in_range(evaluation)))
    counts = {each: int(min(each.range[1], 2**62)) + 1 for each in variables(broken)}
    model = next(solutions(broken, counts), None)
    if model is None:
        return None
    causes = [describe_hazard(each, model) for each in evaluation.hazards if not model[each.safe]]
    causes += [
        f"{describe_step(each, model)} is outside [0, 2^63)"
        for each in evaluation.operations
        if model[each.guard] and not 0 <= model[each.result] < goals.INDEX_LIMIT
    ]
    title = f"{PATH_NAMES[placement.path]}, {placement.level.owner_name(id)}"
    return causes[0], trace(placement.rules, title, evaluation, model)

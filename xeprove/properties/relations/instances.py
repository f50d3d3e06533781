"""Decides a question on small known sizes by listing what each worker holds. It only ever refutes."""

from dataclasses import dataclass, replace
from itertools import product
from math import prod
from typing import Any

from xeprove.properties.layout import hooks
from xeprove.properties.layout.hooks import DYNAMIC, STATIC
from xeprove.properties.layout.levels import Level, as_written, malformed
from xeprove.properties.layout.maps import ownership_map
from xeprove.properties.layout.placement import Placement, Point
from xeprove.properties.layout.scene import Scene
from xeprove.properties.layout.story import Story, extent, point
from xeprove.properties.relations.answers import answers, ask
from xeprove.properties.relations.questions import Question
from xeprove.results.counterexample import Trace
from xeprove.rules.lang.ruleset import RuleSet
from xeprove.rules.lang.trace import spell_hazard, trace
from xeprove.smt.rewrite import Model
from xeprove.smt.solver import Prover
from xeprove.smt.terms import TooLargeError
from xeprove.xegpu.layout import shape_text

_MAX_ELEMENTS, _MAX_IDS = 1024, 32

# What a worker holds of the linked data, each with an element that stands for it.
Data = dict[tuple[int, ...], Point]


@dataclass(frozen=True)
class Side:
    scene: Scene
    # 0 for the question's own layout, 1 for the other.
    index: int
    question: Question

    @property
    def name(self) -> str:
        return f"{self.scene.written} on {shape_text(self.scene.shape)}"

    def starts(self, level: Level, id: Any, path: str = DYNAMIC) -> list[Point] | None:
        rules, who = self.scene.rules, id % level.ids

        def listed() -> list[Point] | None:
            found = hooks.coords(rules, path, level.layout, level.shape, who, unroll=True)
            paths = found.starts(len(level.shape))
            return [piece.value for _, pieces, _ in paths for piece in pieces] if found.safe else None

        return self.scene.prover.remember(("listed", rules.digest, path, level, who), listed)

    def tiles(self, id: int) -> list[Point]:
        """The starts of a worker's tiles, through any instruction tiles above it."""
        lists = [self.starts(level, id) or [] for level in self.scene.levels]
        return [tuple(map(sum, zip(*nested))) for nested in product(*lists)]

    def data(self, start: Point) -> Data:
        shape: Any = self.scene.shape
        tile: Any = self.scene.levels[-1].tile
        links: Any = [((x.here, x.there)[self.index], x.widths) for x in self.question.links]
        unlinked = [dim for dim in range(len(shape)) if not any(dim in dims for dims, _ in links)]
        found: Data = {}
        for element in product(*(range(s, s + t) for s, t in zip(start, tile))):
            if all(0 <= element[dim] < shape[dim] for dim in unlinked):
                spans = []
                for dims, widths in links:
                    index = sum(element[d] * prod(shape[e] for e in dims if e > d) for d in dims)
                    parts = widths[self.index] // min(widths)
                    spans.append(range(index * parts, (index + 1) * parts))
                for key in product(*spans):
                    found.setdefault(key, element)
        return found


def _call(rules: RuleSet, question: Question) -> tuple[dict[str, Any], Trace]:
    given = {name: list(v) if isinstance(v, list | tuple) else v for name, v in question.arguments.items()}
    values = {"hook": question.hook, "other_shape": list(question.other_shape), **given}
    return values, trace(rules, question.hook, ask(rules, question))


def _arguments(question: Question) -> str:
    named = {name: v for name, v in question.arguments.items() if name != "shape"}
    return ", ".join(f"{name} = {list(v) if isinstance(v, tuple) else v}" for name, v in named.items())


def invalid(prover: Prover, rules: RuleSet, question: Question) -> Story | None:
    """A transform of an accepted layout is undefined, or gives one that is not accepted."""
    if not Scene(prover, rules, question.layout, question.shape).accepted():
        return None
    evaluation = ask(rules, question)
    values, steps = _call(rules, question)
    call = f"{question.hook} with {_arguments(question)}"
    for hazard in evaluation.hazards:
        return Story(f"{call} is undefined: {spell_hazard(hazard, Model())}", values, traces=[steps])
    for answer in answers(question, evaluation):
        cause = malformed(answer.other, question.other_shape)
        if cause or not (
            question.reduced or Scene(prover, rules, answer.other, question.other_shape).accepted()
        ):
            why = (
                f"is not well-formed: {cause}"
                if cause
                else f"is not accepted on {shape_text(question.other_shape)}"
            )
            return Story(
                f"{call} gives {answer.other}, which {why}",
                {**values, "other": str(answer.other)},
                traces=[steps],
            )
    return None


def exchange(prover: Prover, rules: RuleSet, question: Question, in_order: bool) -> Story | None:
    """Some worker holds data on one side of the hook's claim that it lacks on the other."""
    for answer in answers(question, ask(rules, question)):
        if malformed(answer.other, question.other_shape):
            return None
        pair = replace(question, other=answer.other)
        shapes = ((question.layout, question.shape), (answer.other, question.other_shape))
        sides = [Side(Scene(prover, rules, *each), index, pair) for index, each in enumerate(shapes)]
        if not all(side.scene.accepted() for side in sides):
            return None
        last: list[Any] = [side.scene.levels[-1] for side in sides]
        ids = max(level.ids for level in last)
        sizes: list[Any] = [question.shape, question.other_shape, *(level.tile for level in last)]
        if ids > _MAX_IDS or max(map(prod, sizes)) > _MAX_ELEMENTS:
            raise TooLargeError("too large to list")
        if any(
            side.starts(level, id) is None
            for side in sides
            for level in side.scene.levels
            for id in range(ids)
        ):
            return None
        if answer.compared is not None and not _same_starts(sides, answer.compared):
            return None
        story = (
            _misplaced(sides, ids) or _counted_twice(sides[1]) if not in_order else _out_of_order(sides, ids)
        )
        if story:
            values, steps = _call(rules, question)
            story.values |= {**values, "other": str(answer.other)}
            verb = "relates it to" if question.other else "gives"
            given = f" ({_arguments(question)})" if _arguments(question) else ""
            story.notes.append(f"{question.hook}{given} {verb} {sides[1].name}")
            story.traces.append(steps)
        return story
    return None


def _same_starts(sides: list[Side], count: Any) -> bool:
    levels = [as_written(side.scene.layout, side.scene.shape) or side.scene.levels[0] for side in sides]
    pairs = (
        [side.starts(level, id, STATIC) for side, level in zip(sides, levels)]
        for id in range(min(count, 4096))
    )
    return all(a is not None and a == b for a, b in pairs)


def _story(sides: list[Side], message: str, id: int, holder: Side, element: Point) -> Story:
    def maps() -> Any:
        for side, title in zip(sides, ("this layout", "the other")):
            if len(side.scene.levels) == 1:
                placement = Placement(side.scene.prover, side.scene.rules, DYNAMIC, side.scene.levels[0])
                marked = [(element, (1,) * len(element))] if side is holder else []
                yield ownership_map(placement, title, marked, (8, 8))

    return Story(
        message, {"id": id, "element": list(element), "side": ("layout", "other")[holder.index]}, maps=maps
    )


def _misplaced(sides: list[Side], ids: int) -> Story | None:
    # A broadcast's source may hold more than the result reads.
    ways = [sides] if sides[0].question.hook == "infer_broadcast" else [sides, sides[::-1]]
    for id in range(ids):
        held = {
            s.index: {k: x for start in reversed(s.tiles(id)) for k, x in s.data(start).items()}
            for s in sides
        }
        for has, lacks in ways:
            if missing := held[has.index].keys() - held[lacks.index].keys():
                element, who = held[has.index][min(missing)], has.scene.levels[-1].who(id)
                this, that = ("this layout", "the other")[:: 1 - 2 * has.index]
                message = f"{who} holds element {point(element)} under {this}, but not that data under {that}"
                return _story(sides, message, id, has, element)
    return None


def _counted_twice(source: Side) -> Story | None:
    level: Any = source.scene.levels[-1]
    for dim in source.question.reduced:
        grid, tile, size = level.layout.keep(level.layout.grid)[dim], level.tile[dim], level.shape[dim]
        if tile != size and grid * tile > size:
            message = f"{grid} tiles of {tile} wrap around the reduced extent {size}, so copies count twice"
            return Story(message, {"dim": dim})
    return None


def _out_of_order(sides: list[Side], ids: int) -> Story | None:
    for id in range(ids):
        lists = [side.tiles(id) for side in sides]
        who = sides[0].scene.levels[-1].who(id)
        for n, start in enumerate(lists[0]):
            wanted = sides[0].data(start)
            if n >= len(lists[1]) or not wanted.keys() <= sides[1].data(lists[1][n]).keys():
                source = (
                    f"tile {n} of its source does not hold that data"
                    if n < len(lists[1])
                    else f"its source has no tile {n}"
                )
                message = (
                    f"tile {n} of {who} is {extent(start, sides[0].scene.levels[-1].tile)}, but {source}"
                )
                return _story(sides, message, id, sides[0], start)
    return None

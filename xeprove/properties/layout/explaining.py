"""Replays a fault on plain integers, and tells it in the user's terms."""

import json
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from itertools import islice, zip_longest
from typing import Any

from xeprove.lang.ruleset import RuleSet
from xeprove.lang.tracing import spell, spell_hazard, trace
from xeprove.model.counterexample import Counterexample, OwnershipMap, Trace
from xeprove.model.errors import InternalError
from xeprove.model.layout import Layout, Sizes, shape_text
from xeprove.properties.layout import goals, hooks, names
from xeprove.properties.layout.faults import Fault
from xeprove.properties.layout.hooks import DYNAMIC, PATH_NAMES, STATIC
from xeprove.properties.layout.levels import Level
from xeprove.properties.layout.maps import ownership_map, ownership_maps
from xeprove.properties.layout.placement import Held, Placement, Point
from xeprove.properties.layout.scene import Scene
from xeprove.solver.enumeration import solutions
from xeprove.solver.logic import all_equal, and_, any_of, lt, not_
from xeprove.solver.rewrite import variables
from xeprove.solver.terms import TooLargeError

_MAX_COPIES = 20_000
_SHOWN = 6


@dataclass
class Story:
    """A fault that has replayed. Maps are drawn only if the story gets told."""

    message: str
    values: dict[str, Any] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    traces: list[Trace] = field(default_factory=list)
    maps: Callable[[], Iterable[OwnershipMap | None]] = tuple


def counterexample(
    layout: Layout, shape: Sizes, story: Story, rules: RuleSet, keys: dict[str, Any] | None = None
) -> Counterexample:
    """`keys` are further keys of the spec that shows the fault again."""
    spec = {"rules": rules.name, "shape": list(shape), "layout": str(layout), **(keys or {})}
    return Counterexample(
        subject=f"{layout} on {shape_text(shape)}",
        values={"layout": str(layout), "shape": list(shape), **story.values},
        notes=tuple(story.notes),
        traces=tuple(each for each in story.traces if each.steps),
        maps=tuple(filter(None, story.maps())),
        reproducers={"yaml": "".join(f"{key}: {json.dumps(value)}\n" for key, value in spec.items())},
    )


def replay(scene: Scene, name: str, fault: Fault) -> Story | None:
    """None when the fault was a guess that proves wrong."""
    story = _TELLERS[name](scene, fault)
    return checked(story, scene, name, fault)


def checked(story: Story | None, scene: Scene, name: str, fault: Fault) -> Story | None:
    if story is None and fault.sure:
        subject = f"{scene.written} on {shape_text(scene.shape)}"
        raise InternalError(f"the counterexample to {name} for {subject} does not replay")
    if story and fault.level:
        story.values["level"] = fault.level.name
        if fault.level.shape != scene.shape:
            inner = shape_text(fault.level.shape)
            story.notes.insert(
                0, f"the {fault.level.name} level works on a tile of {inner}; positions are within it"
            )
    return story


def point(values: Sequence[Any]) -> str:
    return str(values[0]) if len(values) == 1 else f"({', '.join(map(str, values))})"


def extent(start: Point, tile: Sizes) -> str:
    return " x ".join(f"[{s}, {s + t})" for s, t in zip(start, tile)) or "the scalar"


def listing(items: Sequence[str]) -> str:
    return (", ".join(items[:_SHOWN]) or "nothing") + ", ..." * (len(items) > _SHOWN)


def _level(fault: Fault) -> Level:
    assert fault.level is not None
    return fault.level


def _dynamic(scene: Scene, fault: Fault) -> Placement:
    return Placement(scene.prover, scene.rules, DYNAMIC, _level(fault))


def traced(placement: Placement, held: Held, title: str) -> Trace:
    """The arithmetic that gives an id one of its tiles."""
    again = next(placement.tiles(lambda start: all_equal(start, held.start), held.id), None)
    if again is None:
        raise InternalError(f"the tile at {held.start} of id {held.id} does not replay")
    return trace(placement.rules, title, placement.of(held.id).evaluation, again.counters)


def _accepted(scene: Scene, fault: Fault) -> Story | None:
    if not scene.whole:
        return _left_out(scene)
    evaluation = hooks.accepts(scene.rules, scene.layout, scene.shape)
    message = f"{scene.rules.name} does not accept this layout on {shape_text(scene.shape)}"
    return None if evaluation.holds() else Story(message, traces=[trace(scene.rules, "accepts", evaluation)])


def _left_out(scene: Scene) -> Story | None:
    for level, data in (
        (each, "sg_data" if each.name == "subgroup" else "lane_data") for each in scene.levels
    ):
        for size, grid in zip(level.shape, level.layout.keep(level.layout.grid)):
            if getattr(scene.written, data) is None and size % grid != 0:
                return Story(f"{data} is left out, but the grid's {grid} does not divide the extent {size}")
    return None


def _flattening(scene: Scene, fault: Fault) -> Story | None:
    evaluation = hooks.flatten(scene.rules, scene.layout)
    kept = list(scene.layout.kept)
    if not evaluation.paths:
        return Story("flatten is undefined here", traces=[trace(scene.rules, "flatten", evaluation)])
    found = evaluation.paths[0][1]
    if not isinstance(found, tuple) or not all(isinstance(dim, int) for dim in found):
        raise evaluation.wrong("a list of dimensions")
    message = f"flatten keeps dimensions {list(found)}, but slicing step by step keeps {kept}"
    return Story(message, {"expected": kept, "actual": list(found)}) if list(found) != kept else None


def _order(scene: Scene, fault: Fault) -> Story | None:
    level, (id,) = _level(fault), fault.where
    grid: Point = level.layout.grid  # type: ignore[assignment]
    place, rest = [0] * len(grid), id
    for dim in level.layout.effective_order:
        rest, place[dim] = divmod(rest, grid[dim])
    evaluation = hooks.delinearize(scene.rules, level.layout, id)
    found = list(evaluation.numbers(len(grid))) if evaluation.safe else None
    if found == place:
        return None
    actual = "is undefined" if found is None else f"gives {point(found)}"
    message = (
        f"order {list(level.layout.effective_order)} puts id {id} at {point(place)}, but delinearize {actual}"
    )
    values = {"id": id, "expected": place, "actual": found}
    return Story(message, values, traces=[trace(scene.rules, f"delinearize, id {id}", evaluation)])


def undefined(placement: Placement, id: int, overflow: bool = True) -> tuple[str, Trace] | None:
    """Why a path is undefined for an id, if it is."""
    found = placement.of(id)
    evaluation = found.evaluation
    broken = not_(and_(evaluation.safe, not overflow or goals.in_range(evaluation)))
    counts = {each: int(min(each.range[1], 2**62)) + 1 for each in variables(broken)}
    model = next(solutions(broken, counts), None)
    if model is None:
        return None
    causes = [spell_hazard(each, model) for each in evaluation.hazards if not model[each.safe]]
    causes += [
        f"{spell(each, model)} is outside [0, 2^63)"
        for each in evaluation.operations
        if model[each.guard] and not 0 <= model[each.result] < goals.INDEX_LIMIT
    ]
    title = f"{PATH_NAMES[placement.path]}, {placement.level.who(id)}"
    return causes[0], trace(placement.rules, title, evaluation, model)


def _defined(scene: Scene, fault: Fault) -> Story | None:
    if fault.level is None:
        return _left_out(scene)
    (id,) = fault.where
    found = undefined(Placement(scene.prover, scene.rules, fault.path, fault.level), id)
    if found is None:
        return None
    message = f"{found[0]}, on the {PATH_NAMES[fault.path]} of {fault.level.who(id)}"
    return Story(message, {"id": id, "path": fault.path}, traces=[found[1]])


def _in_bounds(scene: Scene, fault: Fault) -> Story | None:
    placement, level, (id,) = _dynamic(scene, fault), _level(fault), fault.where

    def astray(start: Sizes) -> Any:
        return any_of(c for s, t, e in zip(start, level.tile, level.shape) for c in (lt(s, 0), lt(e, s + t)))

    held = next(placement.tiles(astray, id), None)
    if held is None:
        return None
    shape: Point = level.shape  # type: ignore[assignment]
    tile: Point = level.tile  # type: ignore[assignment]
    dim = next(d for d, s in enumerate(held.start) if s < 0 or s + tile[d] > shape[d])
    element = tuple(max(s, shape[d]) if d == dim and s >= 0 else s for d, s in enumerate(held.start))
    outside = tuple(s + t - x for s, t, x in zip(held.start, tile, element))
    where = f"past the extent {shape[dim]}" if held.start[dim] >= 0 else "which starts below 0"
    message = f"{level.who(id)} holds {extent(held.start, tile)}, {where}"
    return Story(
        message + (f" of dimension {dim}" if len(shape) > 1 and held.start[dim] >= 0 else ""),
        {"id": id, "element": list(element), "start": list(held.start)},
        traces=[traced(placement, held, f"dynamic path, {level.who(id)}")],
        maps=lambda: [ownership_map(placement, "owners", [(element, outside)])],
    )


def _coverage(scene: Scene, fault: Fault) -> Story | None:
    placement, level, element = _dynamic(scene, fault), _level(fault), fault.where
    if placement.holders(element, 1):
        return None
    # The id that the layout's own arithmetic would pick is the one worth following.
    id, stride = 0, 1
    places = dict(zip(level.layout.kept, (x // t for x, t in zip(element, level.tile))))
    for dim in level.layout.effective_order:
        size: Any = level.layout.grid[dim]
        id, stride = id + places.get(dim, 0) % size * stride, stride * size
    first = list(islice(placement.tiles(lambda start: True, id), _SHOWN + 1))
    return Story(
        f"element {point(element)} is in no tile",
        {"element": list(element)},
        [f"{level.who(id)} holds {listing([extent(each.start, level.tile) for each in first])}"],
        [traced(placement, each, f"dynamic path, {level.who(id)}") for each in first[:1]],
        lambda: [ownership_map(placement, "owners", [(element, (1,) * len(element))])],
    )


def _non_overlap(scene: Scene, fault: Fault) -> Story | None:
    placement, level, element = _dynamic(scene, fault), _level(fault), fault.where
    tile: Point = level.tile  # type: ignore[assignment]
    if fault.allowed is None:
        pair = placement.holders(element, 1)
        others = placement.tiles(
            lambda start: and_(
                goals.covers(start, tile, element), *(not_(all_equal(start, a.start)) for a in pair)
            )
        )
        pair += islice(others, 1)
        if len(pair) < 2:
            return None
        both = " and ".join(f"{level.who(each.id)} holds {extent(each.start, tile)}" for each in pair)
        message, marked = f"{both}, which overlap at element {point(element)}", (1,) * len(element)
    else:
        if fault.allowed > _MAX_COPIES:
            raise TooLargeError("the counterexample has too many copies to replay")
        held = list(islice(placement.tiles(lambda start: all_equal(start, element)), fault.allowed + 65))
        if len(held) <= fault.allowed:
            return None
        held.sort(key=lambda each: each.id)
        ids = listing([str(each.id) for each in held])
        times = f"{'at least ' * (len(held) > fault.allowed + 64)}{len(held)} times"
        limit = "the check is exclusive" if scene.exclusive else f"the layout allows {fault.allowed}"
        message = f"the tile {extent(element, tile)} is held {times} (ids {ids}), but {limit}"
        pair, marked = held[:2], tile
    return Story(
        message,
        {"id": pair[0].id, "other_id": pair[1].id, "element": list(element)},
        traces=[traced(placement, each, f"dynamic path, {level.who(each.id)}") for each in pair],
        maps=lambda: [ownership_map(placement, "owners", [(element, marked)])],
    )


def lists_differ(sides: dict[str, Placement], keys: Sequence[str], fault: Fault) -> Story | None:
    """Two placements, by title, give an id different starts. `keys` name their lists in JSON."""
    level, (id, *position) = _level(fault), fault.where
    reasons = {title: undefined(each, id, overflow=False) for title, each in sides.items()}
    if broken := [(title, reason) for title, reason in reasons.items() if reason]:
        title, (cause, steps) = broken[0]
        message = f"only {title} is undefined for {level.who(id)}: {cause}"
        return Story(message, {"id": id}, traces=[steps]) if len(broken) == 1 else None

    lengths = [each.of(id).length for each in sides.values()]
    known = [n for n in lengths if isinstance(n, int)]
    # Look near the start, where the difference was found, and where the shorter list ends.
    windows = [(0, 64), *((n, 1) for n in position), (min(known), 1)] if len(known) == 2 else [(0, 10**6)]
    for first, count in windows:
        pairs = zip_longest(*(each.listed(id, first, count) for each in sides.values()))
        for index, pair in enumerate(pairs, first):
            if len({held and held.start for held in pair}) == 2:
                return _difference(sides, keys, id, index, pair)
    return None


def _difference(
    sides: dict[str, Placement], keys: Sequence[str], id: int, index: int, pair: Sequence[Held | None]
) -> Story:
    level = next(iter(sides.values())).level
    tile: Point = level.tile  # type: ignore[assignment]
    told = [
        f"{'at ' + point(held.start) if held else 'nowhere'} by {title}" for title, held in zip(sides, pair)
    ]
    lists = [[held.start for held in each.listed(id, 0, _SHOWN + 1)] for each in sides.values()]
    element = next(held.start for held in pair if held)
    marked = [(held.start, tile) for held in pair if held]
    return Story(
        f"tile {index} of {level.who(id)} starts {told[0]}, but {told[1]}",
        {
            "id": id,
            "round": index,
            "element": list(element),
            **{key: held and list(held.start) for key, held in zip(keys, pair)},
        },
        [f"{title} gives {listing(list(map(point, starts)))}" for title, starts in zip(sides, lists)],
        [traced(each, held, title) for (title, each), held in zip(sides.items(), pair) if held],
        lambda: ownership_maps(sides, marked, (8, 8)),
    )


def _same_paths(scene: Scene, fault: Fault) -> Story | None:
    level = _level(fault)
    sides = {
        f"the {PATH_NAMES[path]}": Placement(scene.prover, scene.rules, path, level)
        for path in (DYNAMIC, STATIC)
    }
    return lists_differ(sides, ("dynamic", "static"), fault)


_TELLERS: dict[str, Callable[[Scene, Fault], Story | None]] = {
    names.ACCEPTED: _accepted,
    names.DEFINED: _defined,
    names.ORDER: _order,
    names.FLATTENING: _flattening,
    names.COVERAGE: _coverage,
    names.IN_BOUNDS: _in_bounds,
    names.NON_OVERLAP: _non_overlap,
    names.SAME_PATHS: _same_paths,
}

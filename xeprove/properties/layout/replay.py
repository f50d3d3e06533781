"""Replays a violation on plain integers, and explains it in the user's terms."""

from collections.abc import Callable
from itertools import islice

from xeprove.properties.layout import goals, hooks, names
from xeprove.properties.layout.explanation import (
    SHOWN,
    Explanation,
    checked,
    extent,
    listing,
    point,
    traced,
    undefined,
)
from xeprove.properties.layout.hooks import DYNAMIC, PATH_NAMES, STATIC
from xeprove.properties.layout.levels import DistributionLevel
from xeprove.properties.layout.list_difference import lists_differ
from xeprove.properties.layout.maps import ownership_map
from xeprove.properties.layout.outcomes import Violation
from xeprove.properties.layout.placement import Placement, as_point
from xeprove.properties.layout.problem import LayoutProblem
from xeprove.rules.lang.trace import trace
from xeprove.smt.logic import Bool, all_equal, and_, any_of, lt, not_
from xeprove.smt.terms import TooLargeError
from xeprove.xegpu.layout import Sizes, shape_text

_MAX_COPIES = 20_000
# How many copies past those allowed are counted.
_MORE_COPIES = 64


def replay(problem: LayoutProblem, name: str, violation: Violation) -> Explanation | None:
    """None when the violation was a guess that proves wrong."""
    explanation = _REPLAYS[name](problem, violation)
    return checked(explanation, problem, name, violation)


def _level(violation: Violation) -> DistributionLevel:
    assert violation.level is not None
    return violation.level


def _dynamic(problem: LayoutProblem, violation: Violation) -> Placement:
    return Placement(problem.prover, problem.rules, DYNAMIC, _level(violation))


def _accepted(problem: LayoutProblem, violation: Violation) -> Explanation | None:
    if not problem.whole:
        return _left_out(problem)
    if not hooks.accepts_spelling(problem.rules, problem.written):
        return Explanation(
            f"{problem.rules.name} wants sg_data with sg_layout, and lane_data with lane_layout"
        )
    evaluation = hooks.accepts(problem.rules, problem.layout, problem.shape)
    message = f"{problem.rules.name} does not accept this layout on {shape_text(problem.shape)}"
    return (
        None
        if evaluation.holds()
        else Explanation(message, traces=[trace(problem.rules, "accepts", evaluation)])
    )


def _left_out(problem: LayoutProblem) -> Explanation | None:
    for level, data in (
        (each, "sg_data" if each.name == "subgroup" else "lane_data") for each in problem.levels
    ):
        for size, grid in zip(level.shape, level.grid):
            if getattr(problem.written, data) is None and size % grid != 0:
                return Explanation(
                    f"{data} is left out, but the grid's {grid} does not divide the extent {size}"
                )
    return None


def _flattening(problem: LayoutProblem, violation: Violation) -> Explanation | None:
    evaluation = hooks.flatten(problem.rules, problem.layout)
    kept = list(problem.layout.kept)
    if not evaluation.paths:
        return Explanation("flatten is undefined here", traces=[trace(problem.rules, "flatten", evaluation)])
    found = evaluation.paths[0][1]
    if not isinstance(found, tuple) or not all(isinstance(dim, int) for dim in found):
        raise evaluation.wrong("a list of dimensions")
    message = f"flatten keeps dimensions {list(found)}, but slicing step by step keeps {kept}"
    return Explanation(message, {"expected": kept, "actual": list(found)}) if list(found) != kept else None


def _order(problem: LayoutProblem, violation: Violation) -> Explanation | None:
    level, (id,) = _level(violation), violation.where
    grid = as_point(level.layout.grid)
    place, rest = [0] * len(grid), id
    for dim in level.layout.effective_order:
        rest, place[dim] = divmod(rest, grid[dim])
    evaluation = hooks.delinearize(problem.rules, level.layout, id)
    found = list(evaluation.numbers(len(grid))) if evaluation.safe else None
    if found == place:
        return None
    actual = "is undefined" if found is None else f"gives {point(found)}"
    message = (
        f"order {list(level.layout.effective_order)} puts id {id} at {point(place)}, but delinearize {actual}"
    )
    values = {"id": id, "expected": place, "actual": found}
    return Explanation(message, values, traces=[trace(problem.rules, f"delinearize, id {id}", evaluation)])


def _defined(problem: LayoutProblem, violation: Violation) -> Explanation | None:
    if violation.level is None:
        return _left_out(problem)
    (id,) = violation.where
    found = undefined(Placement(problem.prover, problem.rules, violation.path, violation.level), id)
    if found is None:
        return None
    message = f"{found[0]}, on the {PATH_NAMES[violation.path]} of {violation.level.owner_name(id)}"
    return Explanation(message, {"id": id, "path": violation.path}, traces=[found[1]])


def _in_bounds(problem: LayoutProblem, violation: Violation) -> Explanation | None:
    placement, level, (id,) = _dynamic(problem, violation), _level(violation), violation.where

    def out_of_bounds(start: Sizes) -> Bool:
        return any_of(c for s, t, e in zip(start, level.tile, level.shape) for c in (lt(s, 0), lt(e, s + t)))

    held = next(placement.tiles(out_of_bounds, id), None)
    if held is None:
        return None
    shape, tile = as_point(level.shape), as_point(level.tile)
    dim = next(d for d, s in enumerate(held.start) if s < 0 or s + tile[d] > shape[d])
    element = tuple(max(s, shape[d]) if d == dim and s >= 0 else s for d, s in enumerate(held.start))
    outside = tuple(s + t - x for s, t, x in zip(held.start, tile, element))
    where = f"past the extent {shape[dim]}" if held.start[dim] >= 0 else "which starts below 0"
    message = f"{level.owner_name(id)} holds {extent(held.start, tile)}, {where}"
    return Explanation(
        message + (f" of dimension {dim}" if len(shape) > 1 and held.start[dim] >= 0 else ""),
        {"id": id, "element": list(element), "start": list(held.start)},
        traces=[traced(placement, held, f"dynamic path, {level.owner_name(id)}")],
        maps=lambda: [ownership_map(placement, "owners", [(element, outside)])],
    )


def _coverage(problem: LayoutProblem, violation: Violation) -> Explanation | None:
    placement, level, element = _dynamic(problem, violation), _level(violation), violation.where
    if placement.owners(element, 1):
        return None
    # The id that the layout's own arithmetic would pick is the one worth following.
    id, stride = 0, 1
    places = dict(zip(level.layout.kept, (x // t for x, t in zip(element, as_point(level.tile)))))
    for dim in level.layout.effective_order:
        size = as_point(level.layout.grid)[dim]
        id, stride = id + places.get(dim, 0) % size * stride, stride * size
    first = list(islice(placement.tiles(lambda start: True, id), SHOWN + 1))
    return Explanation(
        f"element {point(element)} is in no tile",
        {"element": list(element)},
        [f"{level.owner_name(id)} holds {listing([extent(each.start, level.tile) for each in first])}"],
        [traced(placement, each, f"dynamic path, {level.owner_name(id)}") for each in first[:1]],
        lambda: [ownership_map(placement, "owners", [(element, (1,) * len(element))])],
    )


def _non_overlap(problem: LayoutProblem, violation: Violation) -> Explanation | None:
    placement, level, element = _dynamic(problem, violation), _level(violation), violation.where
    tile = as_point(level.tile)
    if violation.allowed is None:
        pair = placement.owners(element, 1)
        others = placement.tiles(
            lambda start: and_(
                goals.covers(start, tile, element), *(not_(all_equal(start, a.start)) for a in pair)
            )
        )
        pair += islice(others, 1)
        if len(pair) < 2:
            return None
        both = " and ".join(f"{level.owner_name(each.id)} holds {extent(each.start, tile)}" for each in pair)
        message, marked = f"{both}, which overlap at element {point(element)}", (1,) * len(element)
    else:
        if violation.allowed > _MAX_COPIES:
            raise TooLargeError("the counterexample has too many copies to replay")
        held = list(
            islice(
                placement.tiles(lambda start: all_equal(start, element)), violation.allowed + _MORE_COPIES + 1
            )
        )
        if len(held) <= violation.allowed:
            return None
        held.sort(key=lambda each: each.id)
        ids = listing([str(each.id) for each in held])
        is_cut_short = len(held) > violation.allowed + _MORE_COPIES
        times = f"at least {len(held)} times" if is_cut_short else f"{len(held)} times"
        limit = "the check is exclusive" if problem.exclusive else f"the layout allows {violation.allowed}"
        message = f"the tile {extent(element, tile)} is held {times} (ids {ids}), but {limit}"
        pair, marked = held[:2], tile
    return Explanation(
        message,
        {"id": pair[0].id, "other_id": pair[1].id, "element": list(element)},
        traces=[traced(placement, each, f"dynamic path, {level.owner_name(each.id)}") for each in pair],
        maps=lambda: [ownership_map(placement, "owners", [(element, marked)])],
    )


def _same_paths(problem: LayoutProblem, violation: Violation) -> Explanation | None:
    level = _level(violation)
    sides = {
        f"the {PATH_NAMES[path]}": Placement(problem.prover, problem.rules, path, level)
        for path in (DYNAMIC, STATIC)
    }
    return lists_differ(sides, ("dynamic", "static"), violation)


_REPLAYS: dict[str, Callable[[LayoutProblem, Violation], Explanation | None]] = {
    names.ACCEPTED: _accepted,
    names.DEFINED: _defined,
    names.ORDER: _order,
    names.FLATTENING: _flattening,
    names.COVERAGE: _coverage,
    names.IN_BOUNDS: _in_bounds,
    names.NON_OVERLAP: _non_overlap,
    names.SAME_PATHS: _same_paths,
}

"""Replays and tells a difference between two lists of tile starts."""

from collections.abc import Sequence
from itertools import zip_longest

from xeprove.properties.layout.faults import Fault
from xeprove.properties.layout.maps import ownership_maps
from xeprove.properties.layout.placement import Held, Placement, Point
from xeprove.properties.layout.story import SHOWN, Story, listing, point, traced, undefined


def lists_differ(sides: dict[str, Placement], keys: Sequence[str], fault: Fault) -> Story | None:
    """Two placements, by title, give an id different starts. `keys` name their lists in JSON."""
    assert fault.level is not None
    level, (id, *position) = fault.level, fault.where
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
    lists = [[held.start for held in each.listed(id, 0, SHOWN + 1)] for each in sides.values()]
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

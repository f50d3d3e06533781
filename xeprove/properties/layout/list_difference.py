"""Replays and explains a difference between two lists of tile starts."""

from collections.abc import Sequence
from itertools import zip_longest

from xeprove.properties.layout.explanation import SHOWN, Explanation, listing, point, traced, undefined
from xeprove.properties.layout.maps import ownership_maps
from xeprove.properties.layout.outcomes import Violation
from xeprove.properties.layout.placement import OwnedTile, Placement, as_point


def lists_differ(
    sides: dict[str, Placement], keys: Sequence[str], violation: Violation
) -> Explanation | None:
    """Two placements, by title, give an id different starts. `keys` name their lists in JSON."""
    assert violation.level is not None
    level, (id, *position) = violation.level, violation.where
    reasons = {title: undefined(each, id, overflow=False) for title, each in sides.items()}
    if broken := [(title, reason) for title, reason in reasons.items() if reason]:
        title, (cause, steps) = broken[0]
        message = f"only {title} is undefined for {level.owner_name(id)}: {cause}"
        return Explanation(message, {"id": id}, traces=[steps]) if len(broken) == 1 else None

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
    sides: dict[str, Placement], keys: Sequence[str], id: int, index: int, pair: Sequence[OwnedTile | None]
) -> Explanation:
    level = next(iter(sides.values())).level
    tile = as_point(level.tile)
    places = [
        f"{'at ' + point(held.start) if held else 'nowhere'} by {title}" for title, held in zip(sides, pair)
    ]
    lists = [[held.start for held in each.listed(id, 0, SHOWN + 1)] for each in sides.values()]
    element = next(held.start for held in pair if held)
    marked = [(held.start, tile) for held in pair if held]
    return Explanation(
        f"tile {index} of {level.owner_name(id)} starts {places[0]}, but {places[1]}",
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

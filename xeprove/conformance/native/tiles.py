"""The properties of one level of a layout, decided on the lists of starts that the library gave."""

from collections import Counter
from collections.abc import Sequence
from itertools import combinations, product
from math import prod

from xeprove.conformance.known_levels import known_dims, uneven_round
from xeprove.properties.layout.explanation import Explanation, extent, listing, point
from xeprove.properties.layout.levels import DistributionLevel
from xeprove.properties.layout.placement import Point
from xeprove.xegpu.distribution import id_strides
from xeprove.xegpu.indices import dot, inside, known

# For each id, its starts.
Starts = dict[int, Sequence[Point]]


def uneven_rounds(level: DistributionLevel) -> Explanation | None:
    if uneven := uneven_round(known_dims(level)):
        unit = f"the unit {uneven.length} does not divide the extent {uneven.extent}"
        return Explanation(f"isDistributable accepts the layout, although {unit}")
    return None


def out_of_bounds(level: DistributionLevel, starts: Starts) -> Explanation | None:
    tile, shape = known(level.tile), known(level.shape)
    for id, listed in starts.items():
        for start in listed:
            if len(start) != len(shape) or any(
                not 0 <= at <= end - size for at, size, end in zip(start, tile, shape)
            ):
                message = f"{level.owner_name(id)} holds {extent(start, tile)}, which leaves the shape"
                return Explanation(message, {"id": id, "start": list(start)})
    return None


def _is_on_grid(level: DistributionLevel, starts: set[Point]) -> bool:
    return all(at % size == 0 for start in starts for at, size in zip(start, known(level.tile)))


def uncovered(level: DistributionLevel, starts: Starts) -> Explanation | None:
    tile, shape = known(level.tile), known(level.shape)
    tiles = {start for listed in starts.values() for start in listed}
    # Between the edges of the tiles, one element stands for all.
    edges = [
        {0, *(start[dim] + step for start in tiles for step in (0, size))} for dim, size in enumerate(tile)
    ]
    is_on_grid = _is_on_grid(level, tiles)
    for element in product(*(sorted(at for at in each if 0 <= at < end) for each, end in zip(edges, shape))):
        if element not in tiles and (
            is_on_grid
            or not any(
                all(at <= x < at + size for at, x, size in zip(start, element, tile)) for start in tiles
            )
        ):
            return Explanation(f"no tile holds element {point(element)}", {"element": list(element)})
    return None


def overlap(level: DistributionLevel, starts: Starts) -> Explanation | None:
    """`starts` has each id of the grid once."""
    tile = known(level.tile)
    copies = Counter(start for listed in starts.values() for start in listed)
    for a, b in () if _is_on_grid(level, set(copies)) else combinations(sorted(copies), 2):
        if all(abs(x - y) < size for x, y, size in zip(a, b, tile)):
            message = f"the tiles {extent(a, tile)} and {extent(b, tile)} overlap in part"
            return Explanation(message, {"element": list(map(max, a, b))})
    most = known((level.sliced_grid,))[0] * prod(-(-g * t // s) for s, g, t in known_dims(level))
    for start, count in copies.items():
        if count > most:
            message = f"the tile {extent(start, tile)} is held {count} times, and the layout allows {most}"
            return Explanation(message, {"element": list(start)})
    return None


def unequal_paths(level: DistributionLevel, dynamic: Starts, static: Starts) -> Explanation | None:
    for id, listed in dynamic.items():
        if listed != static[id]:
            emitted, computed = (listing(list(map(point, each))) for each in (listed, static[id]))
            message = (
                f"{level.owner_name(id)} starts at {emitted} on the dynamic path, "
                f"but at {computed} on the static path"
            )
            return Explanation(
                message, {"id": id, "dynamic": list(map(list, listed)), "static": list(map(list, static[id]))}
            )
    return None


def misordered(level: DistributionLevel, id: int, place: Point) -> Explanation | None:
    grid = known(level.layout.grid)
    is_inside = len(place) == len(grid) and inside(place, grid)
    if is_inside and dot(place, id_strides(grid, level.layout.effective_order)) == id % prod(grid):
        return None
    return Explanation(
        f"{level.owner_name(id)} is put at {point(place)} of the grid, against the order", {"id": id}
    )

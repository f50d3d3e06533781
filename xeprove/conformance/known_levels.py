"""Counts for a level whose sizes are all known."""

from math import prod

from xeprove.properties.layout.levels import DistributionLevel
from xeprove.properties.relations.holdings import known


def known_dims(level: DistributionLevel) -> list[tuple[int, int, int]]:
    """The extent, the grid and the tile along each dimension of the level's shape."""
    return list(zip(known(level.shape), known(level.layout.keep(level.layout.grid)), known(level.tile)))


def count_ids(level: DistributionLevel) -> int:
    return prod(known(level.layout.grid))


def count_rounds(level: DistributionLevel) -> int:
    """A round that is cut short counts too."""
    return prod(-(-extent // (grid * tile)) for extent, grid, tile in known_dims(level))

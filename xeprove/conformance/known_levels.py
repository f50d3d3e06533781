"""Counts for a level whose sizes are all known."""

from collections.abc import Iterable
from math import prod
from typing import NamedTuple

from xeprove.properties.layout.levels import DistributionLevel
from xeprove.xegpu.indices import known


def known_dims(level: DistributionLevel) -> list[tuple[int, int, int]]:
    """The extent, the grid and the tile along each dimension of the level's shape."""
    return list(zip(known(level.shape), known(level.grid), known(level.tile)))


class UnevenRound(NamedTuple):
    length: int
    extent: int


def uneven_round(dims: Iterable[tuple[int, int, int]]) -> UnevenRound | None:
    """The first round that does not divide its extent. `dims` is as `known_dims` gives it."""
    return next((UnevenRound(grid * tile, n) for n, grid, tile in dims if n % min(n, grid * tile)), None)


def count_ids(level: DistributionLevel) -> int:
    return prod(known(level.layout.grid))


def count_rounds(level: DistributionLevel) -> int:
    """A round that is cut short counts too."""
    return prod(-(-extent // (grid * tile)) for extent, grid, tile in known_dims(level))

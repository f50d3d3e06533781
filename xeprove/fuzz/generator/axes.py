"""Layouts, one axis at a time.

An op moves, hides or resizes axes, and each axis carries its own share of the layout. So the layouts
of an op's operands agree with that of its result by construction.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from math import prod
from typing import TypedDict, Unpack

LANES = 16


@dataclass(frozen=True)
class Axis:
    """One dimension, distributed in tiles to `grid` ids."""

    extent: int
    tile: int
    grid: int = 1
    # Ids run through the axes of higher speed first.
    speed: float = 0
    # The axis is sliced away: its ids hold copies.
    hidden: bool = False

    @property
    def unit(self) -> int:
        """What one round covers."""
        return min(self.extent, self.grid * self.tile)

    @property
    def rounds(self) -> int:
        return self.extent // self.unit

    def has_rounds(self, has_lanes: bool) -> bool:
        """Along an axis that lanes do not split, rounds mean nothing."""
        return self.rounds > 1 and (self.grid > 1 or not has_lanes)

    @property
    def wraps(self) -> bool:
        return self.extent < self.grid * self.tile

    @property
    def is_whole(self) -> bool:
        return self.grid == 1 and self.tile == self.extent


class _AxisFields(TypedDict, total=False):
    extent: int
    tile: int
    grid: int
    hidden: bool


@dataclass(frozen=True)
class Tiling:
    """A shape with its layout. Dimension numbers count the axes that are not hidden."""

    axes: tuple[Axis, ...]

    @property
    def shown(self) -> tuple[Axis, ...]:
        return tuple(axis for axis in self.axes if not axis.hidden)

    @property
    def places(self) -> list[int]:
        """Where each dimension stands among the axes."""
        return [place for place, axis in enumerate(self.axes) if not axis.hidden]

    @property
    def shape(self) -> tuple[int, ...]:
        return tuple(axis.extent for axis in self.shown)

    @property
    def rank(self) -> int:
        return len(self.shown)

    @property
    def count(self) -> int:
        return prod(self.shape)

    @property
    def id_count(self) -> int:
        return prod(axis.grid for axis in self.axes)

    @property
    def order(self) -> tuple[int, ...]:
        return tuple(sorted(range(len(self.axes)), key=lambda n: (self.axes[n].speed, n), reverse=True))

    @property
    def id_steps(self) -> tuple[int, ...]:
        """For each dimension, how far apart the ids of neighbouring tiles are, or 0 if all hold the same."""
        faster = {place: self.order[:n] for n, place in enumerate(self.order)}
        steps = (prod(self.axes[other].grid for other in faster[place]) for place in self.places)
        return tuple(step * (axis.grid > 1 and not axis.wraps) for step, axis in zip(steps, self.shown))

    @property
    def is_row_major(self) -> bool:
        """Whether the default order gives every id the same tiles."""
        split = [place for place in self.order if self.axes[place].grid > 1]
        return split == sorted(split, reverse=True)

    @property
    def unsliced(self) -> "Tiling | None":
        """The same ownership with no slice, if no hidden axis has several ids."""
        plain = Tiling(self.shown)
        return plain if plain.id_count == self.id_count else None

    @property
    def revealed(self) -> "Tiling":
        """The parent of the slice."""
        return Tiling(tuple(replace(axis, hidden=False) for axis in self.axes))

    @property
    def reordered(self) -> "Tiling":
        """With the ids running through the axes in the opposite order."""
        ranks = {place: rank for rank, place in enumerate(self.order)}
        return Tiling(tuple(replace(axis, speed=ranks[place]) for place, axis in enumerate(self.axes)))

    def changed(self, dim: int, **fields: Unpack[_AxisFields]) -> "Tiling":
        return self.spliced(dim, replace(self.shown[dim], **fields))

    def spliced(self, dim: int, *axes: Axis) -> "Tiling":
        """With these axes in place of one dimension."""
        place = self.places[dim]
        return Tiling((*self.axes[:place], *axes, *self.axes[place + 1 :]))

    def permuted(self, dims: Sequence[int]) -> "Tiling":
        moved = iter(self.shown[dim] for dim in dims)
        return Tiling(tuple(axis if axis.hidden else next(moved) for axis in self.axes))

    def features(self, has_lanes: bool) -> Iterator[str]:
        """What is hard about it."""
        rounds = sum(axis.has_rounds(has_lanes) for axis in self.shown)
        found = {
            "rounds": rounds > 0,
            "rounds in two dims": rounds > 1,
            "wrap-around": any(axis.wraps for axis in self.shown),
            "unit dim": 1 in self.shape,
            "rank 3": self.rank > 2,
            "order": not self.is_row_major,
            "slice": self.unsliced is None,
            "not a power of two": any(n & (n - 1) for n in self.shape),
            "lane_data above 1": has_lanes and any(axis.tile > 1 for axis in self.shown),
            "fewer than 16 lanes": has_lanes and self.id_count < LANES,
            "lanes in two dims": has_lanes and sum(axis.grid > 1 for axis in self.axes) > 1,
        }
        return (name for name, holds in found.items() if holds)

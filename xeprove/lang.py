"""The rule language: a subset of Python that is parsed and never run.

The names here are the ones a rule file may import. xeprove does not call them; they say what the
names mean, and let editors and CPython make sense of a rule file.
"""

from collections.abc import Iterator, Sequence
from itertools import product
from math import prod
from types import SimpleNamespace

__all__ = ["prod", "replace", "tile_offsets"]


def tile_offsets(shape: Sequence[int], unit: Sequence[int]) -> Iterator[list[int]]:
    """The origins of the units that tile `shape`, row-major. Each unit must divide its extent."""
    if any(size <= 0 or extent % size for extent, size in zip(shape, unit, strict=True)):
        raise ValueError(f"the unit {list(unit)} does not divide {list(shape)}")
    return map(list, product(*(range(0, extent, size) for extent, size in zip(shape, unit))))


def replace(record: object, **changes: object) -> SimpleNamespace:
    """A copy of a record, such as a layout, with some fields changed."""
    return SimpleNamespace(**{**vars(record), **changes})

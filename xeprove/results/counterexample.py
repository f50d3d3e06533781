"""A counterexample as data, which every report format shows in its own way."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True)
class Step:
    """One step of arithmetic: a line of a rule file or of a kernel, and what it came to."""

    file: str
    line: int
    source: str
    value: str


@dataclass(frozen=True)
class Trace:
    title: str
    steps: tuple[Step, ...]


@dataclass(frozen=True)
class Cell:
    owners: tuple[int, ...]
    # The property is violated here.
    marked: bool = False
    # The cell is past the end of the shape.
    outside: bool = False


@dataclass(frozen=True)
class OwnershipMap:
    """The owners of each element, in a window on the last two dimensions of a shape."""

    title: str
    # "subgroup" or "lane". The JSON formats fix this field's name.
    worker: str
    shape: tuple[int, ...]
    # The half-open range of elements under each row and column. A rank-1 map has the row (0, 1).
    rows: tuple[tuple[int, int], ...]
    columns: tuple[tuple[int, int], ...]
    cells: tuple[tuple[Cell, ...], ...]
    # What the window leaves out, if anything.
    note: str = ""


@dataclass(frozen=True)
class Counterexample:
    """A witness that has been replayed without the solver."""

    # The input in one line, such as "#xegpu.layout<...> on 12".
    subject: str
    # The witness as JSON values. A layout's has at least `layout` and `shape`.
    values: Mapping[str, Any]
    # Further sentences, in reading order.
    notes: tuple[str, ...] = ()
    # Two traces, or two maps, are shown side by side.
    traces: tuple[Trace, ...] = ()
    maps: tuple[OwnershipMap, ...] = ()
    # Files that reproduce the violation, by extension: "yaml" for a spec, "mlir" for a kernel.
    reproducers: Mapping[str, str] = field(default_factory=dict)

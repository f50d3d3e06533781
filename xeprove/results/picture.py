"""What `show` tells of a layout on a shape."""

from dataclasses import dataclass

from xeprove.results.counterexample import OwnershipMap


@dataclass(frozen=True)
class Drawing:
    # In MLIR's spelling.
    layout: str
    shape: tuple[int, ...]
    # One map for each level of subgroups or lanes, outermost first.
    maps: tuple[OwnershipMap, ...]
    formula: tuple[str, ...]
    notes: tuple[str, ...] = ()

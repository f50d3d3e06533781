"""Guesses where a value of the output sits within a value of the input.

A proof takes a placement as a hint and checks it, so a wrong one can only make the proof fail.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Protocol

from xeprove.ir.core import Op, Value, layouts
from xeprove.semantics.memory import Footprint
from xeprove.semantics.program import Program
from xeprove.semantics.values import Thread
from xeprove.smt.rewrite import recombined
from xeprove.smt.terms import Int
from xeprove.validation.pair import Pair
from xeprove.validation.tiles import Tile, layout_of, tilings
from xeprove.xegpu.indices import Index, Shape
from xeprove.xegpu.layout import Layout

_MAX_LAYOUTS = 12


class TilePlacement(Protocol):
    def place(self, thread: Thread, index: Index) -> Index:
        """The index in the input's value of one id's element."""

    def locate(self, thread: Thread, index: Index) -> tuple[Int | None, Index]:
        """The way back: the lane, if that is known, and the index at which `thread` may hold the element."""


@dataclass(frozen=True)
class ByCoordinates:
    """Between two boxes of one memory: elements with the same coordinates correspond."""

    source: Program
    whole: Footprint
    part: Footprint

    def place(self, thread: Thread, index: Index) -> Index:
        assert self.whole.find
        found = self.whole.find(self.source.thread(thread), self.part.cell(thread, index).coordinates)[1]
        return tuple(map(recombined, found))

    def locate(self, thread: Thread, index: Index) -> tuple[Int | None, Index]:
        coordinates = self.whole.cell(self.source.thread(thread), index).coordinates
        return self.part.find(thread, coordinates) if self.part.find else (None, ())


def likely_layouts(pair: Pair, op: Op, values: Iterable[Value], rank: int) -> list[Layout]:
    """The layouts under which an op's values may have been cut, likeliest first."""
    near = [*layouts(op), *filter(None, (layout_of(pair, value) for value in values)), *pair.layouts]
    fitting = [each for each in dict.fromkeys(near) if len(each.kept) == rank][:_MAX_LAYOUTS]
    return [*fitting, Layout()]


def likely_tiles(pair: Pair, op: Op, values: Iterable[Value], whole: Shape, part: Shape) -> list[Tile]:
    found = likely_layouts(pair, op, values, len(whole))
    return list(
        dict.fromkeys(
            t for layout in found for tiles in tilings(pair, op, layout, whole, part) for t in tiles
        )
    )

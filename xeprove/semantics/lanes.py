"""How the hardware spreads a block over the lanes of a subgroup."""

from math import prod

from xeprove.ir.core import Type
from xeprove.semantics.windows import Arrangement
from xeprove.smt.terms import Int, div_mod
from xeprove.xegpu.indices import Index, Shape, flatten, unflatten

LANE_BLOCKS = (
    "in a lane-level block op or dpas, lane l holds column l of the block, then l + 16 and so on, "
    "row by row; elements under 16 bits go in runs of 16 bits unless packed; a transposed load gives it row l"
)


def run_length(kind: Type, width: int, lanes: int) -> int:
    """How many neighbours in a row go to one lane: those that fill 16 bits, if the row is wide enough."""
    run = max(1, 16 // kind.bits)
    return run if width % (run * lanes) == 0 else 1


def by_columns(block: Shape, lanes: int, run: int) -> Arrangement:
    """Runs of elements, in row-major order, are dealt to the lanes in turn."""

    def place(lane: Int, index: Index) -> Index:
        turn, within_run = div_mod(index[0], run)
        return unflatten((turn * lanes + lane) * run + within_run, block)

    def holder(place: Index) -> tuple[Int, Index]:
        which_run, within_run = div_mod(flatten(place[-len(block) :], block), run)
        turn, lane = div_mod(which_run, lanes)
        return lane, (turn * run + within_run,)

    return Arrangement(place, holder)


def by_rows(block: Shape, lanes: int) -> Arrangement:
    """Whole rows are dealt to the lanes in turn."""
    return by_columns(block, lanes, prod(block[-1:]))

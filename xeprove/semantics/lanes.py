"""How the hardware spreads a block over the lanes of a subgroup.

This follows Khronos's SPV_INTEL_2d_block_io and cl_intel_subgroup_matrix_multiply_accumulate.
"""

from math import prod

from xeprove.ir.core import Op
from xeprove.semantics.values import UnsupportedError
from xeprove.semantics.windows import Arrangement, padded
from xeprove.smt.terms import Int, div_mod
from xeprove.xegpu.indices import Index, Shape, flatten, unflatten


def round_robin(shape: Shape, lanes: int, run: int) -> Arrangement:
    """Runs of elements, in row-major order, go to the lanes in turn."""

    def place(lane: Int, index: Index) -> Index:
        turn, within_run = div_mod(index[0], run)
        return unflatten((turn * lanes + lane) * run + within_run, shape)

    def owner(place: Index) -> tuple[Int, Index]:
        which_run, within_run = div_mod(flatten(place[-len(shape) :], shape), run)
        turn, lane = div_mod(which_run, lanes)
        return lane, (turn * run + within_run,)

    return Arrangement(place, owner)


def by_columns(shape: Shape, lanes: int) -> Arrangement:
    """Each lane takes its share of neighbouring columns. Rows with fewer columns than lanes are shared."""
    return round_robin(shape, lanes, shape[-1] // lanes if shape[-1] % lanes == 0 else 1)


def block_spread(
    op: Op, tile: Shape, count: int, lanes: int, bits: int, is_packed: bool, is_transposed: bool
) -> Arrangement:
    """From a lane and a slot to (block of the array, *place in that block)."""
    if len(tile) == 1:
        return round_robin((count, *tile), lanes, 1)
    # Both flags make the hardware move 32-bit words, which packing takes from neighbouring rows.
    # That changes no slot when each lane has one column.
    *batch, height, width = tile
    rows, columns = (width, height) if is_transposed else (height, width)
    word = max(1, 32 // bits) if (is_packed or is_transposed) and columns != lanes else 1
    if rows % word or (prod(tile) // word) % lanes:
        raise UnsupportedError(op, f"has a tile that is not whole words for each of {lanes} lanes")
    words = by_columns((count, *batch, rows // word, columns), lanes)

    def place(lane: Int, index: Index) -> Index:
        slot, within = div_mod(index[0], word)
        *outer, row, column = words.place(lane, (slot,))
        row = row * word + within
        return (*outer, column, row) if is_transposed else (*outer, row, column)

    def owner(at: Index) -> tuple[Int | None, Index]:
        *outer, row, column = (*at[:-2], at[-1], at[-2]) if is_transposed else at
        row, within = div_mod(row, word)
        lane, (slot,) = words.owner((*outer, row, column))
        return lane, (slot * word + within,)

    return Arrangement(place, owner)


def side_by_side(spread: Arrangement, tile: Shape, count: int) -> Arrangement:
    """The blocks of an array lie next to each other along the last dimension of memory."""

    def place(lane: Int, index: Index) -> Index:
        which, *inner = spread.place(lane, index)
        return (*inner[:-1], inner[-1] + which * tile[-1])

    def owner(at: Index) -> tuple[Int | None, Index]:
        which, column = div_mod(at[-1], tile[-1]) if count > 1 else (0, at[-1])
        return spread.owner((which, *padded(at, len(tile))[-len(tile) : -1], column))

    return Arrangement(place, owner)

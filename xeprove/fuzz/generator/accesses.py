"""Chooses where a tiled value comes from, and how it is stored."""

from collections.abc import Callable

from xeprove.fuzz.generator import constants
from xeprove.fuzz.generator.axes import LANES, Tiling
from xeprove.fuzz.generator.blocks import (
    block,
    can_transpose,
    described,
    has_arrays,
    missing_instruction,
    second_block,
)
from xeprove.fuzz.generator.builder import KernelBuilder, Location, bits, vector
from xeprove.fuzz.generator.layouts import is_accepted
from xeprove.fuzz.generator.matrices import has_matrix, matrix
from xeprove.fuzz.generator.scatter_ops import scattered
from xeprove.ir import types
from xeprove.ir.core import Value
from xeprove.toolchain.release import Role

_KINDS: dict[str, Callable[[KernelBuilder, Tiling, str, str, bool], Location]] = {
    "block": block,
    "matrix": matrix,
    "scattered": scattered,
}


def location(b: KernelBuilder, tiling: Tiling, element: str, scope: str, is_stored: bool) -> Location:
    if b.role is Role.LINEARIZATION:
        return _plain(b, tiling, element, scope)
    names = []
    held = described(b, tiling)
    if held and is_accepted(b, held) and _can_be_cut(b, held, element):
        if not (problem := missing_instruction(b, held, element, is_stored)):
            names.append("block")
        elif _takes_anyway(b, problem, 0.04 if b.is_bare or held.count < LANES else 0.1):
            return block(b, tiling, element, scope, is_stored)
    # Offsets of rank 2 need a table, which few patterns take. So scattering is likelier where chunks fit.
    scatters_well = tiling.rank == 1 or (tiling.shown[-1].grid == 1 and b.forms.has_chunk_size)
    if has_matrix(b, tiling) and not (b.scenario.is_pipeline and tiling.rank == 1):
        names += ["matrix"] * (1 if scatters_well else 4)
    names.append("scattered")
    odds = 0.1 if b.role is Role.PEEPHOLE or b.scenario.is_pipeline else 0.3
    return _KINDS[b.pick(f"{scope}.access", names, odds)](b, tiling, element, scope, is_stored)


def _takes_anyway(b: KernelBuilder, problem: str, odds: float) -> bool:
    """Whether to write a block op that no instruction serves. It is invalid only if it has that layout."""
    if not b.is_bare:
        return b.violation(problem, odds)
    if taken := b.flip(problem, odds):
        b.features.add("block of an odd shape")
    return taken


def _can_be_cut(b: KernelBuilder, tiling: Tiling, element: str) -> bool:
    """Where propagation is to choose the instructions, whether the block is made of some that it knows."""
    if not (b.scenario.is_pipeline or (b.is_bare and b.role is Role.BLOCKING)):
        return True
    return tiling.rank > 1 and tiling.shape[-1] % LANES == 0 and bits(element) in (16, 32)


def _plain(b: KernelBuilder, tiling: Tiling, element: str, scope: str) -> Location:
    """Through the vector dialect's own load and store."""
    start = int(b.feature("offsets", 0.25, scope))
    memory = b.argument(scope, types.memref([size + 2 * start for size in tiling.shape], element))
    b.consumed(tiling)
    at = [b.index(start)] * tiling.rank
    return Location(
        lambda: b.read("vector.load", memory, at, vector(tiling, element)),
        lambda stored: b.write("vector.store", stored, memory, at),
    )


def source(b: KernelBuilder, tiling: Tiling, element: str, scope: str) -> Value:
    """A value that no other op computes: mostly a load."""
    if element in constants.IN_REGISTERS:
        return constants.cast(b, source(b, tiling, "i32", scope), tiling, element)
    odds = 0.1 if b.role is Role.PEEPHOLE or b.scenario.is_pipeline else 0.25
    if how := b.pick(f"{scope}.kind", ("", *constants.kinds(tiling)), odds):
        return constants.made(b, how, tiling, element, scope)
    if b.role is Role.LINEARIZATION:
        return _plain(b, tiling, element, scope).load()
    # The hardware's transposing load gives each lane a row, so that is where people write one.
    odds = 0.5 if b.scenario.has_lanes and tiling.shown[0].grid > 1 else 0.12
    if can_transpose(b, tiling, element) and b.feature("transposed load", odds, scope):
        return block(b, tiling, element, scope, is_stored=False, is_transposed=True).load()
    if has_arrays(b, tiling, element) and b.feature("array of blocks", 0.06, scope):
        return second_block(b, tiling, element, scope)
    return location(b, tiling, element, scope, is_stored=False).load()

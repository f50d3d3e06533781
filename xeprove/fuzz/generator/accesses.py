"""Chooses where a tiled value comes from, and how it is stored."""

from collections.abc import Callable

from xeprove.fuzz.generator import constants
from xeprove.fuzz.generator.axes import Tiling
from xeprove.fuzz.generator.blocks import block, can_transpose, described, has_instruction, second_block
from xeprove.fuzz.generator.builder import KernelBuilder, Location
from xeprove.fuzz.generator.layouts import is_accepted
from xeprove.fuzz.generator.matrices import has_matrix, matrix
from xeprove.fuzz.generator.scatter_ops import scattered
from xeprove.ir.core import Value
from xeprove.toolchain.release import Role

_KINDS: dict[str, Callable[[KernelBuilder, Tiling, str, str, bool], Location]] = {
    "block": block,
    "matrix": matrix,
    "scattered": scattered,
}


def location(b: KernelBuilder, tiling: Tiling, element: str, scope: str, is_stored: bool) -> Location:
    names = []
    held = described(b, tiling)
    if held and is_accepted(b, held):
        if has_instruction(b, held, element, is_stored):
            names.append("block")
        elif not b.is_bare and b.violation("a lane layout that no block instruction has", 0.08):
            return block(b, tiling, element, scope, is_stored)
    # Offsets of rank 2 need a table, which few patterns take. So scattering is likelier where chunks fit.
    scatters_well = tiling.rank == 1 or (tiling.shown[-1].grid == 1 and b.forms.has_chunk_size)
    if has_matrix(b, tiling):
        names += ["matrix"] * (1 if scatters_well else 4)
    names.append("scattered")
    odds = 0.1 if b.role is Role.PEEPHOLE else 0.3
    return _KINDS[b.pick(f"{scope}.access", names, odds)](b, tiling, element, scope, is_stored)


def source(b: KernelBuilder, tiling: Tiling, element: str, scope: str) -> Value:
    """A value that no other op computes: mostly a load."""
    if how := b.pick(
        f"{scope}.kind", ("", *constants.kinds(tiling)), 0.1 if b.role is Role.PEEPHOLE else 0.25
    ):
        return constants.made(b, how, tiling, element, scope)
    if can_transpose(b, tiling, element) and b.feature("transposed load", 0.12, scope):
        return block(b, tiling, element, scope, is_stored=False, is_transposed=True).load()
    if b.is_bare and tiling.rank == 2 and b.feature("array of blocks", 0.1, scope):
        return second_block(b, tiling, element, scope)
    return location(b, tiling, element, scope, is_stored=False).load()

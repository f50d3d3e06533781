"""Chooses where a tiled value comes from, and how it is stored."""

from collections.abc import Callable

from xeprove.fuzz.generator import constants
from xeprove.fuzz.generator.axes import Tiling
from xeprove.fuzz.generator.blocks import block, can_transpose, has_instruction, second_block
from xeprove.fuzz.generator.builder import Builder, Place
from xeprove.fuzz.generator.layouts import is_accepted
from xeprove.fuzz.generator.matrices import matrix
from xeprove.fuzz.generator.scatter_ops import scattered


def place(b: Builder, tiling: Tiling, element: str, scope: str, is_stored: bool) -> Place:
    kinds: dict[str, Callable[[Builder, Tiling, str, str], Place]] = {}
    plain = tiling.unsliced
    if plain and tiling.rank <= 2 and is_accepted(b, plain):
        if has_instruction(b, plain, element, is_stored):
            kinds["block"] = block
        elif b.flaw("a lane layout that no block instruction has", 0.1):
            return block(b, tiling, element, scope)
    if tiling.rank == 2 and not b.is_bare:
        kinds["matrix"] = matrix
    kinds["scattered"] = scattered
    # Offsets of rank 2 need a table, which few patterns take. So scattering is likelier where chunks fit.
    scatters_well = tiling.rank == 1 or tiling.shown[-1].grid == 1
    names = [*kinds, *["matrix"] * 3 * ("matrix" in kinds and not scatters_well)]
    return kinds[b.pick(f"{scope}.access", names, 0.3)](b, tiling, element, scope)


def source(b: Builder, tiling: Tiling, element: str, scope: str) -> str:
    """A value that no other op computes: mostly a load."""
    if how := b.pick(f"{scope}.kind", ("", *constants.kinds(tiling)), 0.25):
        return constants.made(b, how, tiling, element, scope)
    plain = tiling.unsliced
    if plain and can_transpose(b, plain, element) and b.corner("transposed load", 0.12, scope):
        return block(b, plain, element, scope, transposed=True).load()
    if b.is_bare and tiling.rank == 2 and b.corner("array of blocks", 0.1, scope):
        return second_block(b, tiling, element, scope)
    return place(b, tiling, element, scope, is_stored=False).load()

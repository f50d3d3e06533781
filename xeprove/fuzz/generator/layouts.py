"""Chooses the tiling of a kernel's result, and asks the rule sets about tilings."""

from collections.abc import Collection
from dataclasses import replace
from functools import lru_cache
from itertools import combinations, permutations, product
from math import prod

from xeprove.fuzz.generator.axes import LANES, Axis, Tiling
from xeprove.fuzz.generator.builder import Annotated, KernelBuilder
from xeprove.fuzz.generator.choices import CompilerFacts, Scenario
from xeprove.properties.layout.hooks import accepts
from xeprove.rules.loader import DEFAULT, load_rules
from xeprove.smt.logic import Bool, and_, lt, not_
from xeprove.smt.solver import Prover, Sat
from xeprove.smt.terms import variable
from xeprove.toolchain.release import Release, Role
from xeprove.xegpu.layout import Layout, Sizes

# The names of the choices that make the tiling start with this.
TILING = "tiling."
UNEVEN = "a layout that does not divide its shape"

_MAX_EXTENT = 12


def know_compiler(release: Release, prover: Prover) -> CompilerFacts:
    """Ask the solver, for each small grid and tile, for the least extent that only this release accepts."""
    extent, found = variable("extent", 1, _MAX_EXTENT), []
    for grid, tile in product((2, 3, 4), (2, 4, 8)):
        layout = Layout(sg_layout=(grid,), sg_data=(tile,))
        # accepts(release) and not accepts(reference), with the tile on either side of the extent
        wrongly_accepted = and_(
            _accepts(release.rules, layout, (extent,)), not_(_accepts(DEFAULT, layout, (extent,)))
        )
        for side in (lt(tile, extent), and_(lt(1, extent), lt(extent, tile))):
            if isinstance(answer := prover.smallest(and_(wrongly_accepted, side), [extent]), Sat):
                found.append(Axis(answer.model[extent], tile, grid))
    return CompilerFacts(release, tuple(found))


@lru_cache(maxsize=4096)
def _accepts(rules: str, layout: Layout, shape: Sizes) -> Bool:
    return accepts(load_rules(rules), layout, shape).holds()


def is_accepted(b: KernelBuilder, tiling: Tiling) -> bool:
    """Whether the compiler's verifier lets this layout stand where it checks one."""
    # Neither the order of the dimensions nor that of the ids matters to it, and so more answers are reused.
    axes = sorted((axis.extent, axis.tile, axis.grid) for axis in tiling.shown)
    plain = Tiling(tuple(Axis(*each) for each in axes))
    layout = replace(b.layout(plain), order=None)
    return b.is_bare or _accepts(b.recipe.compiler.release.rules, layout, plain.shape) is True


def draw_tiling(b: KernelBuilder, rank: int, hidden: int, steps: Collection[str]) -> Tiling:
    """One that gives these steps something to do."""
    count = rank + hidden
    sliced = b.pick(f"{TILING}sliced dims", list(combinations(range(count), hidden)))
    speeds = b.pick(f"{TILING}order", list(permutations(range(count))), 0.35)
    if b.scenario.has_lanes:
        axes = _lane_axes(b, count, steps)
    else:
        # Names count from the last axis, so that a lower rank keeps the choices of the inner ones.
        style = b.pick(f"{TILING}style", ("mixed", "many rounds", "many rounds", "alone", "square"), 0.45)
        axes = [_tiled_axis(b, count - place, style) for place in range(count)]
    return Tiling(tuple(replace(each, speed=speeds[n], hidden=n in sliced) for n, each in enumerate(axes)))


def _tiled_axis(b: KernelBuilder, from_the_end: int, style: str) -> Axis:
    """The style sets the odds for all axes alike, as some features need them to agree."""
    name = f"{TILING}axis {from_the_end}"
    if style == "square" and b.role is Role.WORKGROUP and not b.scenario.is_pipeline:
        return Axis(4, 2, 2)
    if b.scenario.is_pipeline:
        # Each subgroup's tile must be made of the hardware's blocks.
        tile = b.pick(f"{name}.tile", {1: (LANES, 2 * LANES), 2: (8, LANES)}.get(from_the_end, (1, 2)), 0.4)
    else:
        tile = b.pick(f"{name}.tile", (2, 1, 4, 3), 0.4)
    if b.role is Role.LINEARIZATION:
        return Axis(tile * b.pick(f"{name}.rounds", (1, 2), 0.5), tile)
    if b.role is Role.BLOCKING:
        return Axis(tile * b.pick(f"{name}.rounds", (1, 2, 3), 0.7), tile)
    grids = (1, 2) if b.scenario.is_pipeline else (1, 2, 2, 2, 3, 4)
    grid = b.pick(f"{name}.grid", grids, 0 if style == "alone" else 0.75)
    wrapped = {n: Axis(grid // n * tile, tile, grid) for n in range(2, grid + 1) if grid % n == 0}
    sharing = [1, *(n for n, axis in wrapped.items() if is_accepted(b, Tiling((axis,))))]
    if (copies := b.pick(f"{name}.copies", sharing, 0.15)) > 1:
        return wrapped[copies]
    rounds = b.pick(f"{name}.rounds", (1, 2, 2, 3), 0.85 if style == "many rounds" else 0.12)
    return Axis(grid * tile * rounds, tile, grid)


def _lane_axes(b: KernelBuilder, count: int, steps: Collection[str]) -> list[Axis]:
    is_product, is_exchanged = "dpas" in steps, not {"relayout", "reduction", "normalised"}.isdisjoint(steps)
    is_usual = b.is_bare or is_product
    lanes = LANES if is_usual else b.pick(f"{TILING}lane count", (LANES, 8), 0.25 if is_exchanged else 0.06)
    grids = [each for each in product((1, 2, 4, 8, 16), repeat=count) if prod(each) == lanes]
    # Most code has all lanes along one dimension.
    grids = [each for each in grids if lanes in each] * 3 + grids
    # The peephole pass rewrites the loads that are transposed and packed, or wider than an instruction.
    is_peephole = b.role is Role.PEEPHOLE
    odds = 0.45 if is_peephole else 0.15
    if count == 2 and not is_usual and b.flip(f"{TILING}square", 0.15):
        # A square has the shape of its transpose, so a verifier cannot tell which of the two is meant.
        along_rows = Axis(LANES, 1, lanes), Axis(LANES, 1)
        return list(along_rows if b.flip(f"{TILING}lanes along rows", 0.6) else along_rows[::-1])
    if count == 2 and lanes == LANES and not is_usual and b.flip(f"{TILING}lanes along rows", odds):
        rows, pairs = (b.pick(f"{TILING}{name}", (1, 2), 0.3) for name in ("row rounds", "column rounds"))
        packing = 2 if is_peephole else b.pick(f"{TILING}packing", (1, 2), 0.2)
        return [Axis(LANES * rows, 1, LANES), Axis(8 * packing * pairs, packing)]
    axes = []
    for place, grid in enumerate(b.pick(f"{TILING}lanes", grids[:1] if is_usual else grids, 0.45)):
        name = f"{TILING}axis {count - place}"
        tile = 1 if is_usual else b.pick(f"{name}.tile", (1, 2), 0.15)
        if grid > 1:
            # A later pass cuts the value up, or it is sized for more lanes.
            is_wide = is_peephole or b.role is Role.BLOCKING or lanes < LANES
            rounds = b.pick(f"{name}.rounds", (1, 2), 0.6 if is_wide else 0 if is_product else 0.2)
        elif place < count - 2:
            rounds = b.pick(f"{name}.batches", (1, 2), 0.4)
        else:
            heights = (8, 16) if b.role is Role.BLOCKING else (2, 1, 1, 4, 8, 16, 3)
            rounds = b.pick(f"{name}.rows", heights, 0.6)
        axes.append(Axis(grid * tile * rounds, tile, grid))
    return axes


def sometimes_uneven(b: KernelBuilder, tiling: Tiling) -> Tiling:
    """Now and then, the tiling with a last dimension that the solver found, or that is ragged."""
    axes = list(b.recipe.compiler.wrongly_accepted) if b.scenario is Scenario.WORKGROUP else []
    # Where only anchor ops have layouts, the verifier sees them all.
    if b.scenario in (Scenario.WORKGROUP, Scenario.BLOCKING) and not b.forms.has_anchor_layouts_only:
        axes.append(Axis(2 * tiling.shown[-1].grid * 2 + 1, 2, tiling.shown[-1].grid))
    if not axes or not b.violation(UNEVEN, 0.06):
        return tiling
    axis = axes[b.pick("uneven axis", range(len(axes)))]
    if axis.tile > axis.extent:
        b.violations = {"a tile that is larger than its shape"}
    return tiling.changed(-1, extent=axis.extent, tile=axis.tile, grid=axis.grid)


def different_owners(op: str) -> str:
    return f"a {op} whose layouts give an element to different owners"


def mismatched(b: KernelBuilder, tiling: Tiling, op: str) -> Tiling:
    """Now and then, an operand's tiling with its ids in another order, so that it no longer fits its op."""
    differs = tiling.id_steps != tiling.reordered.id_steps
    if differs and b.annotated is Annotated.ALL and b.violation(different_owners(op), 0.1):
        return tiling.reordered
    return tiling

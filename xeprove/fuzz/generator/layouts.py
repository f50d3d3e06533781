"""Chooses the tiling of a kernel's result, and asks the rule sets about tilings."""

from dataclasses import replace
from functools import lru_cache
from itertools import permutations, product
from math import prod

from xeprove.fuzz.choices import Compiler, Target
from xeprove.fuzz.generator.axes import Axis, Tiling
from xeprove.fuzz.generator.builder import LANES, Builder
from xeprove.properties.layout.hooks import accepts
from xeprove.rules.loader import DEFAULT, load_rules
from xeprove.smt.logic import Bool, and_, lt, not_
from xeprove.smt.solver import Prover, Sat
from xeprove.smt.terms import variable
from xeprove.xegpu.layout import Layout, Sizes

# The names of the choices that make the tiling start with this.
TILING = "tiling."
UNEVEN = "a layout that does not divide its shape"

_MAX_EXTENT = 12


def know_compiler(rules: str, prover: Prover) -> Compiler:
    """Ask the solver, for each small grid and tile, for the least extent that only `rules` accept."""
    extent, found = variable("extent", 1, _MAX_EXTENT), []
    for grid, tile in product((2, 3, 4), (2, 4, 8)):
        layout = Layout(sg_layout=(grid,), sg_data=(tile,))
        # accepts(rules) and not accepts(reference), with the tile on either side of the extent
        doubtful = and_(_accepts(rules, layout, (extent,)), not_(_accepts(DEFAULT, layout, (extent,))))
        for side in (lt(tile, extent), and_(lt(1, extent), lt(extent, tile))):
            if isinstance(answer := prover.smallest(and_(doubtful, side), [extent]), Sat):
                found.append(Axis(answer.model[extent], tile, grid))
    return Compiler(rules, tuple(found))


@lru_cache(maxsize=4096)
def _accepts(rules: str, layout: Layout, shape: Sizes) -> Bool:
    return accepts(load_rules(rules), layout, shape).holds()


def is_accepted(b: Builder, tiling: Tiling) -> bool:
    """Whether the compiler's verifier lets this layout stand where it checks one."""
    return b.is_bare or _accepts(b.recipe.compiler.rules, b.layout(tiling), tiling.shape) is True


def draw_tiling(b: Builder, rank: int, is_sliced: bool) -> Tiling:
    count = rank + is_sliced
    hidden = b.pick(f"{TILING}sliced dim", range(count)) if is_sliced else None
    speeds = b.pick(f"{TILING}order", list(permutations(range(count))), 0.35)
    if b.target.has_lanes:
        axes = _lane_axes(b, count)
    else:
        # Names count from the last axis, so that a lower rank keeps the choices of the inner ones.
        mood = b.pick(f"{TILING}mood", ("mixed", "many rounds", "many rounds", "alone"), 0.35)
        axes = [_tiled_axis(b, f"{TILING}axis {count - place}", mood) for place in range(count)]
    return Tiling(tuple(replace(each, speed=speeds[n], hidden=n == hidden) for n, each in enumerate(axes)))


def _tiled_axis(b: Builder, name: str, mood: str) -> Axis:
    """The mood sets the odds for all axes alike, as some corners need them to agree."""
    tile = b.pick(f"{name}.tile", (2, 1, 4, 3), 0.4)
    if b.target is Target.BLOCKING:
        return Axis(tile * b.pick(f"{name}.rounds", (1, 2, 3), 0.7), tile)
    grid = b.pick(f"{name}.grid", (1, 2, 2, 3, 4), 0 if mood == "alone" else 0.75)
    sharing = [n for n in range(1, grid + 1) if grid % n == 0]
    if (copies := b.pick(f"{name}.copies", sharing, 0.15)) > 1:
        return Axis(grid // copies * tile, tile, grid)
    return Axis(
        grid * tile * b.pick(f"{name}.rounds", (1, 2, 2, 3), 0.85 if mood == "many rounds" else 0.12),
        tile,
        grid,
    )


def _lane_axes(b: Builder, count: int) -> list[Axis]:
    grids = [each for each in product((1, 2, 4, 8, 16), repeat=count) if prod(each) == LANES]
    grids.sort(key=lambda each: LANES not in each)
    axes = []
    for place, grid in enumerate(b.pick(f"{TILING}lanes", grids[:1] if b.is_bare else grids, 0.35)):
        name = f"{TILING}axis {count - place}"
        tile = 1 if b.is_bare else b.pick(f"{name}.tile", (1, 2), 0.08)
        if grid == 1:
            rounds = b.pick(f"{name}.rows", (2, 1, 4, 8, 16, 3), 0.6)
        else:
            rounds = b.pick(f"{name}.rounds", (1, 2), 0.2)
        axes.append(Axis(grid * tile * rounds, tile, grid))
    return axes


def spoiled(b: Builder, tiling: Tiling) -> Tiling:
    """Now and then, the tiling with a last dimension that the solver found, or that is ragged."""
    if b.target not in (Target.WORKGROUP, Target.BLOCKING) or not b.flaw(UNEVEN, 0.06):
        return tiling
    doubtful = b.recipe.compiler.doubtful if b.target is Target.WORKGROUP else ()
    last = tiling.shown[-1]
    ragged = Axis(2 * last.grid * 2 + 1, 2, last.grid)
    axis = b.pick("uneven axis", (*doubtful, ragged))
    if axis.tile > axis.extent:
        b.flaws = {"a tile that is larger than its shape"}
    return tiling.changed(-1, extent=axis.extent, tile=axis.tile, grid=axis.grid)


def strangers(op: str) -> str:
    return f"a {op} whose layouts give an element to different owners"


def mismatched(b: Builder, tiling: Tiling, op: str) -> Tiling:
    """Now and then, an operand's tiling with its ids in another order, so that it no longer fits its op."""
    other = Tiling(tuple(replace(axis, speed=-axis.speed) for axis in tiling.axes))
    split = [axis for axis in tiling.shown if axis.grid > 1 and not axis.wraps]
    if len(split) > 1 and not b.is_bare and b.flaw(strangers(op), 0.2):
        return other
    return tiling

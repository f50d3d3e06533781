"""Builds a kernel from its recipe, backwards: from the store, through up to three steps, to the loads."""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, nullcontext
from random import Random

from xeprove.fuzz.choices import Chooser, Compiler, Recipe, Target
from xeprove.fuzz.generator import accesses, compute_ops, matrices, shape_ops, views
from xeprove.fuzz.generator.axes import Tiling
from xeprove.fuzz.generator.builder import STEP, Builder, Kernel
from xeprove.fuzz.generator.compute_ops import Operand
from xeprove.fuzz.generator.layouts import TILING, draw_tiling, spoiled

Step = Callable[[Builder, Tiling, str, Operand], str | None]

# Ops that move or combine elements have the most to get wrong, so they are drawn more often.
_WEIGHTS: dict[Step, int] = {
    **dict.fromkeys((compute_ops.unary, compute_ops.binary), 2),
    **dict.fromkeys(
        (compute_ops.conversion, compute_ops.selection, compute_ops.branch, compute_ops.relayout), 1
    ),
    **dict.fromkeys(
        (shape_ops.transpose, shape_ops.broadcast, shape_ops.shape_cast, compute_ops.reduction), 4
    ),
    **dict.fromkeys((compute_ops.dpas, compute_ops.loop), 3),
    matrices.staged: 1,
}
# The workgroup pass is meant for none of these.
_BELOW_WORKGROUPS: tuple[Step, ...] = (
    *(compute_ops.total, shape_ops.bitcast, shape_ops.extract_slice, shape_ops.insert_slice),
    *(shape_ops.extract, shape_ops.insert, shape_ops.shuffle),
)
_STEPS = {step.__name__: step for step in (*_WEIGHTS, *_BELOW_WORKGROUPS)}


def build(recipe: Recipe, chance: Random | None = None, prefix: str = "") -> Kernel:
    """With `chance`, the choices that the recipe leaves open, and that have the prefix, are random."""
    b = Builder(recipe, Chooser(recipe, chance, prefix))
    if recipe.target in (Target.FOLD, Target.XEGPU_FOLD):
        views.write(b)
    else:
        _write_tiled(b)
    return b.finish()


def generate(target: Target, compiler: Compiler, seed: str) -> Kernel:
    chance = Random(seed)
    while True:
        kernel = build(Recipe(target, compiler), chance)
        if kernel.is_small:
            return kernel


def _write_tiled(b: Builder) -> None:
    is_workgroup = b.target is Target.WORKGROUP
    steps = _draw_steps(b)
    elements = ("i32", "i16") if "bitcast" in steps else ("f32", "i32", "i32", "f16", "i16", "bf16")
    element = b.pick("element", elements[: 2 if "dpas" in steps else None], 0.4)
    b.writes_orders = is_workgroup and ("transpose" in steps) != b.flip("orders", 0.05)
    b.has_inner_level = is_workgroup and b.corner("inst_data", 0.08)
    tiling = spoiled(b, _draw_tiling(b, steps))
    b.subgroups = tiling.workers if is_workgroup else 1
    # A barrier must be reached by every subgroup.
    has_range = is_workgroup and "staged" not in steps and b.corner("sg_id_range", 0.12)
    with _some_subgroups(b) if has_range else nullcontext():
        if steps == ["unary"] and b.corner("update in place", 0.5):
            cells = accesses.place(b, tiling, element, "dst", is_stored=True)
            cells.store(compute_ops.unary(b, tiling, element, lambda *_: cells.load()))
        else:
            value = _value(b, steps, tiling, element)
            accesses.place(b, tiling, element, "dst", is_stored=True).store(value)


def _draw_steps(b: Builder) -> list[str]:
    steps = [step for step, weight in _WEIGHTS.items() for _ in range(weight)]
    if b.target is not Target.WORKGROUP or b.flip("any step", 0.15):
        steps += _BELOW_WORKGROUPS * 2
    names = ("", *(step.__name__ for step in steps))
    return list(filter(None, [b.pick(f"{STEP}{n}", names, odds) for n, odds in enumerate((0.9, 0.3, 0.15))]))


def _draw_tiling(b: Builder, steps: Sequence[str]) -> Tiling:
    """One that the steps can give."""
    may_slice = b.target is not Target.BLOCKING and not b.is_bare and "dpas" not in steps
    is_sliced = "reduction" in steps or (may_slice and b.flip(f"{TILING}sliced", 0.06))
    if {"dpas", "staged"}.intersection(steps):
        rank = 2
    elif not is_sliced and b.flip(f"{TILING}rank 3", 0.1 if "transpose" in steps else 0.03):
        rank = 3
    elif "transpose" in steps:
        rank = 2
    else:
        rank = b.pick(f"{TILING}rank", (1, 2), 0.3 if "reduction" in steps else 0.7)
    return draw_tiling(b, rank, is_sliced)


def _value(b: Builder, steps: Sequence[str], tiling: Tiling, element: str) -> str:
    if not steps:
        return accesses.source(b, tiling, element, "src")

    def operand(tiling: Tiling, element: str) -> str:
        return _value(b, steps[1:], tiling, element)

    return _STEPS[steps[0]](b, tiling, element, operand) or operand(tiling, element)


def _some_subgroups(b: Builder) -> AbstractContextManager[None]:
    """A region that only a range of the subgroups enters."""
    first = b.pick("first subgroup", (1, 2, 0), 0.3)
    end = first + b.subgroups
    b.subgroups = end + (first == 0)
    own = b.let("gpu.subgroup_id : index")
    tests = [
        b.let(f"arith.cmpi {how}, {own}, {b.index(bound)} : index")
        for how, bound in (("sge", first), ("slt", end))
    ]
    inside = b.let(f"arith.andi {', '.join(tests)} : i1")
    return b.region(f"scf.if {inside}", f" {{sg_id_range = #xegpu.range<[{first}, {end}]>}}")

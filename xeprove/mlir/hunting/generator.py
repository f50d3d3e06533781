"""Builds a kernel from its recipe, backwards: from the store, through up to three steps, to the loads."""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, nullcontext
from random import Random

from xeprove.mlir.hunting import accesses, computing, moving, views
from xeprove.mlir.hunting.builder import Builder, Kernel
from xeprove.mlir.hunting.computing import Operand
from xeprove.mlir.hunting.layouts import TILING, draw_tiling, spoiled
from xeprove.mlir.hunting.recipe import Chooser, Compiler, Recipe, Target
from xeprove.mlir.hunting.tiling import Tiling

Step = Callable[[Builder, Tiling, str, Operand], str | None]

_STEPS: dict[str, Step] = {
    step.__name__: step
    for step in (
        *(computing.unary, computing.binary, computing.conversion, computing.selection),
        *(moving.transpose, moving.broadcast, moving.shape_cast, computing.reduction, computing.dpas),
        *(computing.loop, computing.branch, computing.relayout, accesses.staged, computing.total),
        *(moving.bitcast, moving.extract_slice, moving.insert_slice, moving.extract, moving.insert),
    )
}
# The workgroup pass is meant for none of these, and only lanes reduce to a scalar.
_BELOW_WORKGROUPS = ("total", "bitcast", "extract_slice", "insert_slice", "extract", "insert")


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
    is_narrow = b.target is Target.WORKGROUP and not b.flip("any step", 0.15)
    names = [name for name in _STEPS if not (is_narrow and name in _BELOW_WORKGROUPS)]
    chosen = [b.pick(f"step {n}", ("", *names), odds) for n, odds in enumerate((0.92, 0.35, 0.12))]
    steps = [name for name in chosen if name]
    elements = ("i32", "i16") if "bitcast" in steps else ("f32", "i32", "f16", "i16", "bf16")
    element = b.pick("element", elements[: 2 if "dpas" in steps else None], 0.4)
    b.writes_orders = b.target is Target.WORKGROUP and ("transpose" in steps) != b.flip("orders", 0.05)
    b.has_inner_level = b.target is Target.WORKGROUP and b.corner("inst_data", 0.08)
    is_sliced = "reduction" in steps or (
        b.target is not Target.BLOCKING and not b.is_bare and b.flip(f"{TILING}sliced", 0.08)
    )
    needs_matrix = {"dpas", "staged"}.intersection(steps)
    ranks = (2,) if needs_matrix else (2, 3) if "transpose" in steps else (1, 2, 3)
    rank = b.pick(f"{TILING}rank", ranks[:2], 0.65 if len(ranks) > 2 else 0.25)
    rank = 3 if len(ranks) > 2 and not is_sliced and b.flip(f"{TILING}rank 3", 0.06) else rank
    tiling = spoiled(b, draw_tiling(b, rank, is_sliced))
    b.subgroups = tiling.workers if b.target is Target.WORKGROUP else 1
    with (
        _some_subgroups(b)
        if b.target is Target.WORKGROUP and "staged" not in steps and b.corner("sg_id_range", 0.12)
        else nullcontext()
    ):
        if steps == ["unary"] and b.corner("update in place", 0.4):
            cells = accesses.place(b, tiling, element, "buf", is_stored=True)
            cells.store(computing.unary(b, tiling, element, lambda *_: cells.load()))
        else:
            value = _value(b, steps, tiling, element)
            accesses.place(b, tiling, element, "dst", is_stored=True).store(value)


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

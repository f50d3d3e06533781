"""Builds a kernel from its recipe, backwards: from the store, through up to three steps, to the loads."""

from collections.abc import Callable, Hashable, Sequence
from contextlib import AbstractContextManager, nullcontext
from random import Random

from xeprove.fuzz.generator import (
    accesses,
    compute_ops,
    control_flow,
    conversions,
    lane_level,
    matrices,
    reductions,
    shape_ops,
    views,
)
from xeprove.fuzz.generator.axes import Tiling
from xeprove.fuzz.generator.builder import (
    BELOW_WORKGROUPS,
    STEP,
    Annotated,
    GeneratedKernel,
    KernelBuilder,
    Operand,
    bits,
)
from xeprove.fuzz.generator.choices import Chooser, CompilerFacts, Recipe, Scenario
from xeprove.fuzz.generator.layouts import TILING, draw_tiling, sometimes_uneven
from xeprove.ir.core import Value
from xeprove.toolchain.release import Role

# A step is asked for a value of a given tiling and element type, and asks `operand` for its main operand.
# If it cannot give such a value, it returns None and has written nothing.
Step = Callable[[KernelBuilder, Tiling, str, Operand], Value | None]

# Ops that move or combine elements have the most to get wrong, so they are drawn more often.
_WEIGHTS: dict[Step, int] = {
    **dict.fromkeys((compute_ops.unary, compute_ops.binary), 2),
    **dict.fromkeys((compute_ops.conversion, compute_ops.selection, control_flow.branch, matrices.staged), 1),
    **dict.fromkeys((shape_ops.transpose, shape_ops.broadcast, shape_ops.shape_cast), 4),
    **dict.fromkeys((reductions.dpas, control_flow.loop), 3),
    compute_ops.narrowing: 1,
    conversions.relayout: 5,
    reductions.reduction: 6,
    reductions.total: 2,
    reductions.normalised: 3,
}
# The workgroup pass is meant for few of these.
_BELOW_WORKGROUPS: tuple[Step, ...] = (
    *(shape_ops.bitcast, shape_ops.extract_slice, shape_ops.insert_slice, shape_ops.extract),
    *(shape_ops.insert, shape_ops.shuffle, shape_ops.interleave, shape_ops.deinterleave),
)
_COMMUNICATING: tuple[Step, ...] = (conversions.relayout, reductions.reduction, matrices.staged)
_NOT_LINEARIZED: tuple[Step, ...] = (
    *_COMMUNICATING,
    reductions.dpas,
    reductions.total,
    reductions.normalised,
)
_STEPS = {step.__name__: step for step in (*_WEIGHTS, *_BELOW_WORKGROUPS)}
# For a step of several ops, the step that has only the main one.
SIMPLER_STEPS: dict[Hashable, str] = {"normalised": "reduction", "total": "reduction"}


def build(recipe: Recipe, chance: Random | None = None, prefix: str = "") -> GeneratedKernel:
    """With `chance`, the choices that the recipe leaves open, and that have the prefix, are random."""
    b = KernelBuilder(recipe, Chooser(recipe, chance, prefix))
    if b.role in (Role.VIEW_FOLD, Role.DESCRIPTOR_FOLD, Role.FROM_VECTOR):
        views.write(b)
    elif b.role is Role.TO_XEVM:
        lane_level.write(b)
    else:
        _write_tiled(b)
    return b.finish()


def generate(scenario: Scenario, compiler: CompilerFacts, seed: str) -> GeneratedKernel:
    chance = Random(seed)
    while True:
        kernel = build(Recipe(scenario, compiler), chance)
        if kernel.is_small:
            return kernel


def _write_tiled(b: KernelBuilder) -> None:
    is_workgroup = b.role is Role.WORKGROUP
    b.annotated = _draw_annotation(b)
    steps = _draw_steps(b)
    element = _draw_element(b, steps)
    if bits(element) < 32:
        b.features.add("narrow type")
    # A pass that is given every layout may transpose only under orders that are written out.
    needs_orders = is_workgroup and "transpose" in steps and not b.forms.has_anchor_layouts_only
    b.writes_orders = is_workgroup and needs_orders != b.feature("written default order", 0.05)
    b.has_inner_level = is_workgroup and b.feature("inst_data", 0.08)
    tiling = sometimes_uneven(b, _draw_tiling(b, steps))
    b.subgroups = tiling.id_count if is_workgroup else 1
    # A barrier must be reached by every subgroup.
    has_range = b.scenario is Scenario.WORKGROUP and "staged" not in steps and b.feature("sg_id_range", 0.15)
    with _some_subgroups(b) if has_range else nullcontext():
        if steps == ["unary"] and b.feature("update in place", 0.5):
            b.steps.add("update in place")
            cells = accesses.location(b, tiling, element, "dst", is_stored=True)
            cells.store(compute_ops.unary(b, tiling, element, lambda *_: cells.load()))
            return
        value = _value(b, steps, tiling, element)
        accesses.location(b, tiling, element, "dst", is_stored=True).store(value)
        if not b.violations and b.feature("several users", 0.2 if b.scenario.is_propagated else 0.03):
            # Only propagation resolves a conflict between the users of a value.
            other = conversions.rearranged(b, tiling, "user") if b.scenario.is_propagated else tiling
            accesses.location(b, other, element, "copy", is_stored=True).store(value)


def _draw_annotation(b: KernelBuilder) -> Annotated:
    if b.role is Role.LINEARIZATION:
        return Annotated.NONE
    if not b.scenario.is_propagated:
        return Annotated.ALL
    if b.role is Role.WORKGROUP or (b.role is Role.LANE and b.feature("layouts on consumers", 0.35)):
        return Annotated.CONSUMERS
    return Annotated.NONE


def _draw_steps(b: KernelBuilder) -> list[str]:
    steps = [step for step, weight in _WEIGHTS.items() for _ in range(weight)]
    if b.role is Role.LINEARIZATION:
        steps = [step for step in steps if step not in _NOT_LINEARIZED] + [*_BELOW_WORKGROUPS] * 2
    if b.role is not Role.WORKGROUP or b.flip("any step", 0.2):
        steps += _BELOW_WORKGROUPS
    drawn: list[str] = []
    for n, odds in enumerate((0.9, 0.3, 0.1)):
        # A region, or another type, is there to hold something: above all an op at which ids communicate.
        is_held = bool(drawn) and drawn[-1] in ("loop", "branch", "conversion")
        options = steps + [step for step in _COMMUNICATING if is_held and step in steps] * 8
        names = ("", *(step.__name__ for step in options))
        drawn += filter(None, [b.pick(f"{STEP}{n}", names, 0.8 if is_held else odds)])
    return drawn


def _draw_element(b: KernelBuilder, steps: Sequence[str]) -> str:
    if "dpas" in steps:
        return b.pick("element", ("i32",) if "bitcast" in steps else ("f32", "i32"), 0.2)
    if "bitcast" in steps:
        return b.pick("element", ("i32", "i16", "i8"), 0.5)
    # The peephole pass has most to do for narrow types.
    odds = 0.8 if b.role is Role.PEEPHOLE else 0.3
    return b.pick("element", ("f32", "i32", "i32", "f16", "f16", "i16", "bf16", "i8"), odds)


def _draw_tiling(b: KernelBuilder, steps: Sequence[str]) -> Tiling:
    """One that the steps can give."""
    may_slice = b.role is not Role.BLOCKING and not b.is_bare and "dpas" not in steps
    # A broadcast hides an axis of its operand, which a reduction before it can then fill.
    is_reduced = "reduction" in steps and "broadcast" not in steps[: steps.index("reduction")]
    odds = 0.3 if "relayout" in steps else 0.06
    if is_sliced := not is_reduced and may_slice and b.flip(f"{TILING}sliced", odds):
        # Even a slice that hides no ids changes how dimensions are numbered.
        b.layout_features.add("slice")
    hidden = int(is_reduced or is_sliced)
    if "dpas" in steps and b.forms.has_batch_dims and not hidden and b.flip(f"{TILING}batched", 0.25):
        rank = 3
    elif {"dpas", "staged"}.intersection(steps):
        rank = 2
    elif not hidden and b.flip(f"{TILING}rank 3", 0.12 if {"transpose", "shape_cast"} & {*steps} else 0.05):
        rank = 3
    elif {"transpose", "normalised"}.intersection(steps):
        rank = 2
    else:
        rank = b.pick(f"{TILING}rank", (1, 2), 0.3 if hidden else 0.7)
    if is_reduced and rank == 1 and b.flip(f"{TILING}two reduced dims", 0.15):
        hidden = 2
    return draw_tiling(b, rank, hidden, steps)


def _value(b: KernelBuilder, steps: Sequence[str], tiling: Tiling, element: str) -> Value:
    if not steps:
        return accesses.source(b, tiling, element, "src")

    def operand(tiling: Tiling, element: str) -> Value:
        return _value(b, steps[1:], tiling, element)

    if (value := _STEPS[steps[0]](b, tiling, element, operand)) is None:
        return operand(tiling, element)
    b.steps.add(steps[0])
    if b.role is Role.WORKGROUP and _STEPS[steps[0]] in _BELOW_WORKGROUPS:
        b.features.add(BELOW_WORKGROUPS)
    return value


def _some_subgroups(b: KernelBuilder) -> AbstractContextManager[None]:
    """A region that only a range of the subgroups enters."""
    first = b.pick("first subgroup", (1, 2, 0), 0.3)
    end = first + b.subgroups
    b.subgroups = end if first else end + 1
    return b.subgroup_range(first, end)

"""The step that converts between two layouts of one shape."""

from collections.abc import Iterator
from dataclasses import replace

from xeprove.fuzz.generator.axes import LANES, Axis, Tiling
from xeprove.fuzz.generator.builder import KernelBuilder, Operand
from xeprove.fuzz.generator.layouts import is_accepted
from xeprove.ir.core import Value

# The changes that a pass may not treat as it does any other.
_SPECIAL = ("slice", "lane count")


def relayout(b: KernelBuilder, tiling: Tiling, element: str, operand: Operand) -> Value | None:
    if b.is_bare or not is_accepted(b, tiling):
        return None
    source = rearranged(b, tiling, "relayout")
    value, before, after = operand(source, element), b.consumed(source), b.consumed(tiling)
    assert before and after
    return b.convert_layout(value, before, after)


def rearranged(b: KernelBuilder, tiling: Tiling, scope: str) -> Tiling:
    """Mostly another tiling of the same shape, which the verifier accepts."""
    others = {
        name: each
        for name, each in _rearrangements(b, tiling)
        if b.layout(each) != b.layout(tiling) and is_accepted(b, each)
    }
    options = ("", *others, *[name for name in _SPECIAL if name in others] * 3)
    if how := b.pick(f"{scope}.change", options, 0.9):
        b.layout_features.add("change of layout")
        if how in _SPECIAL:
            b.layout_features.add(f"change of {how}")
    return others.get(how, tiling)


def _rearrangements(b: KernelBuilder, tiling: Tiling) -> Iterator[tuple[str, Tiling]]:
    axes, last = tiling.axes, tiling.shown[-1]
    yield "tile", tiling.changed(-1, tile=last.tile * last.rounds if last.rounds > 1 else 1)
    if tiling.rank > 1:
        first = tiling.shown[0]
        yield "outer tile", tiling.changed(0, tile=first.tile * first.rounds if first.rounds > 1 else 1)
    yield "order", tiling.reordered
    grids = [axis.grid for axis in (*axes[1:], axes[0])]
    yield "grid", Tiling(tuple(_regridded(b, axis, grid) for axis, grid in zip(axes, grids)))
    if tiling.rank == 1 < len(axes):
        # The same grid, sliced along another dimension.
        turned = [
            replace(_regridded(b, new, old.grid), speed=old.speed) for old, new in zip(axes, axes[::-1])
        ]
        yield "slice", Tiling(tuple(turned))
    if b.scenario.has_lanes and tiling.id_count < LANES:
        widest = max(axes, key=lambda axis: axis.grid)
        doubled = _regridded(b, widest, 2 * widest.grid)
        yield "lane count", Tiling(tuple(doubled if axis is widest else axis for axis in axes))


def _regridded(b: KernelBuilder, axis: Axis, grid: int) -> Axis:
    """Ids that cannot share the axis evenly each hold all of it."""
    if grid == axis.grid:
        return axis
    if axis.extent % grid:
        return replace(axis, grid=grid, tile=axis.extent)
    return replace(axis, grid=grid, tile=1 if b.scenario.has_lanes else axis.extent // grid)

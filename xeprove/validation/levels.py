"""The levels at which the two programs of a pair run: as stated, or else all that their text allows."""

from enum import Enum

from xeprove.ir.core import Op, layouts
from xeprove.xegpu.layout import Layout
from xeprove.xegpu.level import Level


class Levels(Enum):
    """Lanes keep in step, so code for single lanes is ordered as code for subgroups is."""

    WORKGROUP = "both programs run once for each workgroup"
    SPLIT = "the input runs once for each workgroup, and the output once for each subgroup"
    SUBGROUP = "both programs run once for each subgroup"


def has_subgroup_layouts(function: Op) -> bool:
    return any(each.sg_layout for op in function.walk() for each in layouts(op))


def _may_be_collective(function: Op) -> set[bool]:
    """Whether a function is at workgroup level.

    A layout that the workgroup pass leaves behind says little.
    """
    answers = {False}
    for op in function.walk():
        if any(value.type.layout and value.type.layout.sg_layout for value in op.results):
            return {True}
        for name, layout in op.attributes.items():
            if isinstance(layout, Layout) and layout.sg_layout and not name.startswith("layout_operand"):
                tile = layout.keep(data) if (data := layout.sg_data) and len(data) == layout.rank else None
                if name.startswith("layout_result") or all(
                    v.type.shape != tile for v in (*op.operands, *op.results)
                ):
                    return {True}
                answers.add(True)
    return answers


def possible_levels(
    source: Op, target: Op, source_level: Level | None, target_level: Level | None, keeps_level: bool
) -> list[Levels]:
    """Each reading of the pair, in the order of `Levels`."""
    before = {source_level is Level.WORKGROUP} if source_level else _may_be_collective(source)
    after = {target_level is Level.WORKGROUP} if target_level else _may_be_collective(target)
    ids = [sum(op.name == "gpu.subgroup_id" for op in function.walk()) for function in (source, target)]
    if keeps_level or (not target_level and not has_subgroup_layouts(source) and ids[1] <= ids[0]):
        return [Levels.WORKGROUP if each else Levels.SUBGROUP for each in sorted(before, reverse=True)]
    if not target_level and ids[1] > ids[0] and True in before:
        # A pass that asks for the subgroup's id has split something, whatever layouts it left.
        after = {False} if False in after or source_level else {True, False}
    if target_level is Level.WORKGROUP:
        before = {True}
    readings = {(True, True): Levels.WORKGROUP, (True, False): Levels.SPLIT, (False, False): Levels.SUBGROUP}
    return [levels for (old, new), levels in readings.items() if old in before and new in after] or [
        Levels.SUBGROUP
    ]

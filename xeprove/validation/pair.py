"""One function before and after a pass, and the ids that run it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from math import prod
from typing import Any

from xeprove.ir.core import Op, Value, layouts
from xeprove.ir.source import Chunk, without_comments
from xeprove.semantics import dialects  # noqa: F401 (importing it registers every op)
from xeprove.semantics.interpreter import DEFINITIONS, Program
from xeprove.semantics.operators import folded_with
from xeprove.semantics.values import UnsupportedError
from xeprove.xegpu.layout import Layout
from xeprove.xegpu.level import Level

PROPERTY = "same-behaviour"
MAX_SUBGROUPS = 4096
MAX_LANES = 64
DEFAULT_LANES = 16
# The workgroup pass leaves its layouts on these.
_KEEP_STALE_LAYOUTS = ("xegpu.load_nd", "xegpu.store_nd", "xegpu.prefetch_nd", "xegpu.prefetch", "xegpu.dpas")


@dataclass(frozen=True, kw_only=True)
class Options:
    # How many ids run a kernel. None takes the number from its layouts.
    subgroups: int | None = None
    lanes: int | None = None
    # The level of each side. Where one is None, a verdict must hold at every level that the text allows.
    source_level: Level | None = None
    target_level: Level | None = None
    # Whether both sides are known to have the same level, as they have for a pass that distributes nothing.
    keeps_level: bool = False
    # Whether the output's ops carry the places of the input's ops that they came from.
    is_located: bool = True
    # The text of the input, which gives arguments their names and goes into the reproducer.
    source: Chunk | None = None
    # The passes that turn `source` into the output.
    passes: tuple[str, ...] = ()


@dataclass(frozen=True)
class Pair:
    before: Program
    after: Program
    # If so, the input runs as one collective program, and the output's subgroups run independently.
    splits: bool
    # Nothing says how many subgroups there are, so a proof takes any number up to the limit.
    is_open: bool
    options: Options

    @cached_property
    def folded(self) -> frozenset[tuple[str, str]]:
        return frozenset((each.name, each.result.text) for each in map(folded_with, self.ops()) if each)

    @cached_property
    def layouts(self) -> list[Layout]:
        return list(dict.fromkeys(each for op in self.before.function.walk() for each in layouts(op)))

    @cached_property
    def first_ids(self) -> dict[Op, int]:
        """For each op of the input under an `sg_id_range`, where the range starts."""
        ranges = [op for op in self.before.function.walk() if "sg_id_range" in op.attributes]
        return {inner: op.attributes["sg_id_range"][0] for op in ranges for inner in op.walk()}

    @cached_property
    def sources(self) -> dict[Value, tuple[Value, ...]]:
        """For each value of the input that a region receives or yields, the values that it may be."""
        found: dict[Value, tuple[Value, ...]] = {}
        for op in self.before.function.walk():
            if op.name in ("scf.for", "scf.if") and op.results:
                groups = [block.ops[-1].operands for region in op.regions for block in region]
                groups = [op.operands[3:], *groups] if op.name == "scf.for" else groups
                found.update(zip(op.results, zip(*groups)))
                found.update(zip(op.body.arguments[1:], zip(*groups)))
        return found

    def ops(self) -> Iterator[Op]:
        yield from self.before.function.walk()
        yield from self.after.function.walk()


def count_ids(function: Op) -> tuple[int | None, int | None]:
    """The subgroups and the lanes that a function's layouts ask for, if any does."""
    found: list[Any] = [each for op in function.walk() for each in layouts(op)]
    ends = [op.attributes["sg_id_range"][1] for op in function.walk() if "sg_id_range" in op.attributes]
    subgroups = [prod(each.sg_layout) for each in found if each.sg_layout] + ends
    lanes = [prod(each.lane_layout) for each in found if each.lane_layout]
    return max(subgroups, default=None), max(lanes, default=None)


def make_pair(before: Op, after: Op, options: Options) -> Pair:
    signatures = [
        (op.attributes.get("function_type"), [value.type for value in op.body.arguments])
        for op in (before, after)
    ]
    if signatures[0] != signatures[1]:
        raise UnsupportedError(before, "has another signature after the pass")
    splits = options.source_level is Level.WORKGROUP and options.target_level is not Level.WORKGROUP
    if options.source_level is None and not options.keeps_level:
        splits = _looks_split(before, after)
    splits = splits and any(each.sg_layout for op in before.walk() for each in layouts(op))
    asked_subgroups, asked_lanes = count_ids(before)
    subgroups, lanes = options.subgroups or asked_subgroups, options.lanes or asked_lanes or DEFAULT_LANES
    by_subgroup, by_lane = _tells_apart(before)
    after_by_subgroup, after_by_lane = _tells_apart(after)
    after_by_subgroup, after_by_lane = after_by_subgroup or by_subgroup or splits, after_by_lane or by_lane
    is_open = subgroups is None and after_by_subgroup
    subgroups = MAX_SUBGROUPS if is_open else 1 if subgroups is None else subgroups
    if not 0 < subgroups <= MAX_SUBGROUPS or (after_by_lane and not 0 < lanes <= MAX_LANES):
        limits = f"the limits are {MAX_SUBGROUPS} and {MAX_LANES}"
        raise UnsupportedError(before, f"would run on {subgroups} subgroups of {lanes} lanes; {limits}")
    first = Program(before, _argument_names(before, options.source), subgroups, lanes, by_subgroup, by_lane)
    second = replace(first, function=after, per_subgroup=after_by_subgroup, per_lane=after_by_lane)
    return Pair(first, second, splits, is_open, options)


def _tells_apart(function: Op) -> tuple[bool, bool]:
    """Whether a function may behave differently in different subgroups, and in different lanes."""
    used = {operand for op in function.walk() for operand in op.operands}
    ops = [op for op in function.walk() if not op.name.endswith("_id") or used.intersection(op.results)]
    return (
        any(op.name in ("gpu.subgroup_id", "gpu.thread_id") for op in ops),
        any(op.name in DEFINITIONS and DEFINITIONS[op.name].per_lane(op) for op in ops),
    )


def _looks_split(before: Op, after: Op) -> bool:
    def is_collective(function: Op) -> bool:
        live = (op for op in function.walk() if op.name not in _KEEP_STALE_LAYOUTS)
        return any(each.sg_layout for op in live for each in layouts(op))

    def ids(function: Op) -> int:
        return sum(op.name == "gpu.subgroup_id" for op in function.walk())

    return ids(after) > ids(before) or (is_collective(before) and not is_collective(after))


def _argument_names(function: Op, source: Chunk | None) -> tuple[str, ...]:
    """As the user wrote them, which generic form does not keep."""
    count = len(function.body.arguments)
    if source is not None:
        lines = source.text.split("\n")[function.line - source.line :][: 2 * count + 8]
        names = re.findall(r"(%[\w$-]+)\s*:", without_comments("\n".join(lines)))[:count]
        if len(set(names)) == count:
            return tuple(names)
    return tuple(f"%arg{position}" for position in range(count))

"""One function before and after a pass, and how both are launched."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import accumulate
from math import prod
from operator import mul

from xeprove.ir.core import Op, Value, layouts
from xeprove.ir.source import Chunk, without_comments
from xeprove.semantics import dialects  # noqa: F401 (importing it registers every op)
from xeprove.semantics.definitions import definition_of
from xeprove.semantics.dialects.builtin import is_leftover_cast, without_layout
from xeprove.semantics.program import MAX_GRID, Launch, MemoryMap, Program
from xeprove.semantics.reductions import combiner_of
from xeprove.semantics.values import Thread, UnsupportedError
from xeprove.smt.terms import Int, below, total
from xeprove.validation.levels import Levels
from xeprove.xegpu.layout import Layout
from xeprove.xegpu.level import Level

PROPERTY = "same-behaviour"
MAX_SUBGROUPS = 4096
MAX_LANES = 64
DEFAULT_LANES = 16
# The attributes that a function can do without.
_PROMISES = ("known_block_size", "known_grid_size", "arg_attrs", "res_attrs", "sym_visibility")
_LANE_IDS = ("gpu.thread_id", "gpu.global_id", "gpu.lane_id")
_ALLOCATIONS = ("memref.alloc", "memref.alloca")


@dataclass(frozen=True, kw_only=True)
class Options:
    # How many ids run a kernel. None takes the number from its layouts and its block size.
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
    # Whether a counterexample gets the ops that feed the wrong cell, and a map of its neighbours.
    is_illustrated: bool = False
    # See `Release.drops_by_position`. It is None if the release is not known.
    drops_by_position: bool | None = None


@dataclass(frozen=True)
class Pair:
    source: Program
    target: Program
    levels: Levels
    options: Options

    @property
    def splits(self) -> bool:
        return self.levels is Levels.SPLIT

    @property
    def is_single(self) -> bool:
        """Whether a workgroup is known to have one subgroup."""
        return self.launch.subgroups == 1

    @property
    def launch(self) -> Launch:
        return self.source.launch

    @cached_property
    def reduced(self) -> frozenset[tuple[str, str]]:
        """Each operation and type that a reduction or a matrix product of either program combines with."""
        ops = (
            op for op in self.ops() if (known := definition_of(op)) and known.reduced_extents and op.results
        )
        return frozenset((each.name, each.result.text) for each in map(combiner_of, ops))

    @cached_property
    def layouts(self) -> list[Layout]:
        return list(dict.fromkeys(each for op in self.source.function.walk() for each in layouts(op)))

    @cached_property
    def first_ids(self) -> dict[Op, int]:
        """For each op of the source under an `sg_id_range`, where the range starts."""
        ranges = [op for op in self.source.function.walk() if "sg_id_range" in op.attributes]
        return {inner: op.attributes["sg_id_range"][0] for op in ranges for inner in op.walk()}

    @cached_property
    def origins(self) -> dict[Value, tuple[Value, ...]]:
        """For each value of the source that a region receives or yields, the values that it may be."""
        found: dict[Value, tuple[Value, ...]] = {}
        for op in self.source.function.walk():
            if op.name in ("scf.for", "scf.if") and op.results:
                groups = [block.ops[-1].operands for region in op.regions for block in region if block.ops]
                groups = [op.operands[3:], *groups] if op.name == "scf.for" else groups
                found.update(zip(op.results, zip(*groups)))
                found.update(zip(op.body.arguments[1:], zip(*groups)))
        return found

    @cached_property
    def any_thread(self) -> Thread:
        """An unknown thread of the target."""

        def grids(field: str) -> list[list[Int]]:
            found = [(getattr(each, field), each.effective_order) for each in self.layouts]
            return [
                [grid[dim] for dim in order]
                for grid, order in found
                if grid and sorted(order) == list(range(len(grid)))
            ]

        subgroup = _any_id("subgroup", self.launch.subgroups, grids("sg_layout"))
        return self.target.thread(Thread(subgroup, _any_id("lane", self.launch.lanes, grids("lane_layout"))))

    def ops(self) -> Iterator[Op]:
        yield from self.source.function.walk()
        yield from self.target.function.walk()

    def has(self, *names: str) -> bool:
        """Whether either program has an op of one of these names."""
        return not (self.source.other_op_names | self.target.other_op_names).isdisjoint(names)


def _any_id(name: str, count: int, grids: Sequence[Sequence[Int]]) -> Int:
    """An unknown id as a sum of digits, so that splitting it along a grid leaves no division."""
    cuts = [1]
    for cut in sorted({cut for grid in grids for cut in accumulate(grid, mul) if isinstance(cut, int)}):
        if cut > cuts[-1] and cut % cuts[-1] == 0 and count % cut == 0:
            cuts.append(cut)
    return total(low * below(f"{name} /{low}", high // low) for low, high in zip(cuts, [*cuts[1:], count]))


def _known_size(function: Op, what: str) -> tuple[int, ...] | None:
    """The block size or the grid size with which a function promises to be launched."""
    sizes = function.attributes.get(f"known_{what}_size", function.attributes.get(f"gpu.known_{what}_size"))
    is_size = (
        isinstance(sizes, tuple) and len(sizes) == 3 and all(isinstance(n, int) and n > 0 for n in sizes)
    )
    return sizes if is_size else None


def count_ids(function: Op, lanes: int | None = None) -> tuple[int | None, int | None]:
    """The subgroups and the lanes that a function's layouts and block size ask for, if any does."""
    ops = list(function.walk())
    found = [each for op in ops for each in layouts(op)]
    counts = [
        [prod(map(int, grid)) for each in found if (grid := getattr(each, field))]
        for field in ("sg_layout", "lane_layout")
    ]
    # A range alone says only that there are at least so many.
    ends = [op.attributes["sg_id_range"][1] for op in ops if "sg_id_range" in op.attributes]
    subgroups = counts[0] and counts[0] + ends
    lanes = lanes or max(counts[1], default=None)
    if block := _known_size(function, "block"):
        if not lanes and prod(block) < DEFAULT_LANES and any(op.name in _LANE_IDS for op in ops):
            lanes = prod(block)
        if prod(block) >= (size := max(lanes or DEFAULT_LANES, 1)):
            subgroups.append(-(-prod(block) // size))
    return max(subgroups, default=None), lanes


def make_pair(source: Op, target: Op, levels: Levels, options: Options) -> Pair:
    """Raises UnsupportedError if the two cannot be launched alike."""
    _check_interface(source, target)
    asked, lanes = count_ids(source, options.lanes)
    subgroups, grid = options.subgroups or asked, _known_size(source, "grid")
    is_per_lane = _tells_lanes_apart(source, options.source_level)
    launch = Launch(
        MAX_SUBGROUPS if subgroups is None else subgroups,
        lanes or (None if is_per_lane else count_ids(target)[1]) or DEFAULT_LANES,
        subgroups is None,
        _known_size(source, "block"),
        tuple((n, n) for n in grid) if grid else ((1, MAX_GRID),) * 3,
    )
    memory, (names, new_names) = MemoryMap(), _allocation_names(source, target)
    first = Program(
        function=source,
        names=_argument_names(source, options.source),
        launch=launch,
        is_source=True,
        per_subgroup=_tells_subgroups_apart(source),
        per_lane=is_per_lane,
        memory=memory,
        allocations=names,
        drops_by_position=options.drops_by_position,
        other_op_names=frozenset(op.name for op in target.walk()),
        lane_arguments=frozenset(
            op.operands[0].index
            for op in source.walk()
            if op.name == "gpu.warp_execute_on_lane_0" and op.operands[0] in source.body.arguments
        ),
    )
    second = replace(
        first,
        function=target,
        is_source=False,
        per_subgroup=first.per_subgroup or levels is Levels.SPLIT or _tells_subgroups_apart(target),
        per_lane=first.per_lane
        or _tells_lanes_apart(target, options.target_level)
        or _loses_lanes(source, target),
        allocations=new_names,
        other_op_names=frozenset(op.name for op in source.walk()),
    )
    if (
        not 0 < launch.subgroups <= MAX_SUBGROUPS
        or launch.lanes < 1
        or (second.per_lane and launch.lanes > MAX_LANES)
    ):
        counts, limits = (
            f"{launch.subgroups} subgroups of {launch.lanes} lanes",
            f"{MAX_SUBGROUPS} and {MAX_LANES}",
        )
        raise UnsupportedError(source, f"would run on {counts}; the limits are {limits}")
    return Pair(first, second, levels, options)


def _check_interface(source: Op, target: Op) -> None:
    def signature(function: Op) -> object:
        declared = getattr(function.attributes.get("function_type"), "parameters", {})
        sides = [value.type for value in function.body.arguments], *declared.values()
        return (
            [[without_layout(kind) for kind in side] for side in sides]
            if declared
            else function.attributes.get("function_type")
        )

    if signature(source) != signature(target) or len(source.body.arguments) != len(target.body.arguments):
        raise UnsupportedError(source, "has another signature after the pass")
    # An attribute of a function may be a promise, such as its block size or an argument's alignment.
    for name, value in target.attributes.items():
        if (
            name not in ("function_type", "sym_name", "sym_visibility")
            and source.attributes.get(name) != value
        ):
            raise UnsupportedError(target, f"has a new '{name}', which has no model")
    for name in source.attributes.keys() - target.attributes.keys():
        if name.removeprefix("gpu.") not in _PROMISES and not isinstance(source.attributes[name], Layout):
            raise UnsupportedError(target, f"has lost its '{name}', which has no model")


def _used_ops(function: Op) -> list[Op]:
    """All but the ids that nothing uses."""
    used = {operand for op in function.walk() for operand in op.operands}
    return [op for op in function.walk() if not op.name.endswith("_id") or used.intersection(op.results)]


def _tells_subgroups_apart(function: Op) -> bool:
    return any(op.name in ("gpu.subgroup_id", "gpu.thread_id", "gpu.global_id") for op in _used_ops(function))


def _tells_lanes_apart(function: Op, level: Level | None) -> bool:
    return any(
        ((known := definition_of(op)) and known.is_per_lane(op))
        or (level is Level.LANE and is_leftover_cast(op))
        for op in _used_ops(function)
    )


def _loses_lanes(source: Op, target: Op) -> bool:
    """Whether the pass has used up lane layouts.

    Its output is then for single lanes, even if no op shows it.
    """
    old, new = (
        sum(bool(each.lane_layout) for op in function.walk() for each in layouts(op))
        for function in (source, target)
    )
    return old > 0 and (new == 0 or (new < old and any(map(is_leftover_cast, target.walk()))))


def _allocation_names(source: Op, target: Op) -> tuple[dict[Op, str], dict[Op, str]]:
    """An allocation of the target takes the name of one of the source's type, from its own place if it
    can.
    """
    old, new = (
        [op for op in each.walk() if op.name in _ALLOCATIONS and op.results] for each in (source, target)
    )
    names = {op: f"allocation {n + 1} (line {op.line})" for n, op in enumerate(old)}
    taken: dict[Op, str] = {}
    for is_exact in (True, False):
        for op in new:
            for counterpart in (
                each for each in old if op not in taken and names[each] not in taken.values()
            ):
                is_near = not is_exact or (counterpart.line, counterpart.column) == (op.line, op.column)
                if is_near and counterpart.results[0].type == op.results[0].type:
                    if op.attribute("alignment", int, 1) < counterpart.attribute("alignment", int, 1):
                        raise UnsupportedError(op, "has less alignment than it had, which has no model")
                    taken[op] = names[counterpart]
    return names, {op: taken.get(op, f"scratch {n + 1} (line {op.line})") for n, op in enumerate(new)}


def _argument_names(function: Op, source: Chunk | None) -> tuple[str, ...]:
    """As the user wrote them, which generic form does not keep."""
    count = len(function.body.arguments)
    if source is not None:
        lines = source.text.split("\n")[function.line - source.line :][: 2 * count + 8]
        names = re.findall(r"(%[\w$-]+)\s*:", without_comments("\n".join(lines)))[:count]
        if len(set(names)) == count:
            return tuple(names)
    return tuple(f"%arg{position}" for position in range(count))

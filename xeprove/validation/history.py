"""A module at each stage of a sequence of passes: its functions, their ids, and the level of each stage."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache

from xeprove.ir.core import Op, functions
from xeprove.results.errors import InputError
from xeprove.toolchain.opt import Outcome
from xeprove.toolchain.passes import PassPlan, PassStep
from xeprove.toolchain.reader import PrintedModule
from xeprove.toolchain.release import LEVELS
from xeprove.toolchain.stages import Lowering
from xeprove.validation.pair import Options, count_ids
from xeprove.validation.proof.structural import is_kernel
from xeprove.xegpu.level import Level

# The output of one step is the input of the next.
parse_recent = lru_cache(maxsize=4)(PrintedModule.parse)


@dataclass(frozen=True)
class History:
    """One module at each stage of a sequence of passes."""

    # The input, and then the output of each pass that succeeded.
    stages: tuple[PrintedModule, ...]
    # It has no steps if the output was made elsewhere.
    plan: PassPlan
    # How the next pass failed.
    failure: Outcome | None = None

    @staticmethod
    def of(lowering: Lowering) -> "History":
        stages = tuple(PrintedModule(lowering.chunk, text) for text in lowering.stages)
        return History(stages, lowering.plan, lowering.failure)


@dataclass(frozen=True)
class FunctionFacts:
    name: str
    line: int
    is_kernel: bool
    # Whether it runs on the host, beside the kernels that it launches.
    is_host: bool
    # What the layouts ask for, in the first stage that has any.
    subgroups: int | None
    lanes: int | None


def survey(history: History) -> tuple[FunctionFacts, ...]:
    """The functions of the input. Raises InputError if that cannot be read."""
    module = parse_recent(history.stages[0])
    inputs = functions(module)
    counts = {name: count_ids(function) for name, function in inputs.items()}
    steps = history.plan.steps
    # The input of a distributing pass has all the layouts that it acts on, inferred ones too.
    for stage in (stage for step, stage in zip(steps[1:], history.stages[1:]) if step.role in LEVELS):
        with suppress(InputError):
            later = functions(parse_recent(stage))
            for name in counts.keys() & later.keys():
                subgroups, lanes = count_ids(later[name])
                counts[name] = counts[name][0] or subgroups, max(counts[name][1] or 0, lanes or 0) or None
    hosts = _host_functions(module, steps)
    return tuple(
        FunctionFacts(name, op.line, is_kernel(op), op in hosts, *counts[name]) for name, op in inputs.items()
    )


def _host_functions(module: Op, steps: Sequence[PassStep]) -> set[Op]:
    """Functions beside the gpu.modules of a program that has launches or goes through the pipeline."""
    ops = list(module.walk())
    on_device = {inner for op in ops if op.name == "gpu.module" for inner in op.walk()}
    is_program = any(step.is_from_pipeline for step in steps) or any(
        op.name == "gpu.launch_func" for op in ops
    )
    if not (steps and on_device and is_program):
        return set()
    return {
        function
        for function in functions(module).values()
        if function not in on_device and not any(op.name.startswith("xegpu.") for op in function.walk())
    }


def step_options(steps: Sequence[PassStep], options: Options) -> list[Options]:
    """The levels of each step. `options.source_level` is that of the input, if it is known."""
    level = options.source_level
    if level is None:
        first = next((step for step in steps if step.role in LEVELS or _may_distribute(step)), None)
        if first and first.role and first.role in LEVELS:
            level = LEVELS[first.role][0]
        elif any(step.is_from_pipeline for step in steps):
            level = Level.LANE
    found, order = [], list(Level)
    for step in steps:
        source, target = LEVELS.get(step.role, (level, level)) if step.role else (level, level)
        if level and source and order.index(level) > order.index(source):
            # The code has been distributed that far already.
            source = target = level
        elif _may_distribute(step):
            source = target = None
        keeps_level = source is target and not _may_distribute(step)
        levels = replace(options, source_level=source, target_level=target, keeps_level=keeps_level)
        found.append(replace(levels, passes=(step.argument,)))
        level = target
    return found


def _may_distribute(step: PassStep) -> bool:
    """A pass that no release's table has, and whose name suggests that it changes the level."""
    return step.role is None and bool(re.search(r"xegpu.*(distribut|warp|layout-interface)", step.name))

"""Runs each step of a compilation on the tests' interpreter, which shares no semantics with `validate`."""

import re
from itertools import pairwise

from tests.validation.oracle import Comparison, Inputs, Launch, Reference, Runs
from xeprove.ir.core import functions
from xeprove.ir.source import Chunk
from xeprove.toolchain.opt import Outcome, Status
from xeprove.toolchain.reader import read_outcome
from xeprove.toolchain.release import LEVELS
from xeprove.toolchain.stages import lower
from xeprove.xegpu.level import Level


def compared(text, tool, passes, subgroups, level=None, given=None):
    """The first pass whose output runs differently from its input, and how. Else the last comparison.

    `given` has the inputs of a counterexample, which are tried too.
    """
    chunk = Chunk("kernel", 1, text)
    (lowering,) = lower([chunk], tool, passes)
    steps, given = lowering.plan.steps, dict(given or {})
    level = level or next((LEVELS[step.role][0] for step in steps if step.role in LEVELS), Level.SUBGROUP)
    launches = {
        Level.WORKGROUP: Launch(),
        Level.SUBGROUP: Launch(subgroups),
        Level.LANE: Launch(subgroups, 16),
    }
    # A bitwise op hides most differences, so it gets more inputs.
    seeds = range(16 if re.search(r"<(and|or)>", text) else 4)
    inputs = [*map(Inputs, seeds), *([Inputs(given.pop("seed", 0), given)] if given else [])]
    found = "", Comparison(Runs.AGREE)
    for step, texts in zip(steps, pairwise(lowering.stages)):
        source_level, level = LEVELS.get(step.role, (level, level))
        if texts[0] != texts[1]:
            source, target = (
                functions(read_outcome(Outcome(Status.OK, each), chunk).module)["k"] for each in texts
            )
            comparison = Reference(source, launches[source_level], launches[level]).compare(target, inputs)
            if comparison.runs is Runs.DIFFER:
                return step.name, comparison
            if comparison.runs is Runs.UNDECIDED:
                found = step.name, comparison
    return found

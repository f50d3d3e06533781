"""Decides whether runs of a target refine those of its source."""

from dataclasses import dataclass
from enum import StrEnum

import ml_dtypes
import numpy as np

from tests.validation.oracle.inputs import Inputs, Start
from tests.validation.oracle.memory import stored_width
from tests.validation.oracle.values import (
    INEXACT,
    LOOSE,
    POISON,
    U64,
    Array,
    UndefinedBehaviourError,
    UnmodelledError,
    decoded,
    float_format,
    regrouped,
    width_of,
)
from tests.validation.oracle.workgroup import Schedule, Workgroup

STANDARD_INPUTS = tuple(Inputs(seed) for seed in (1, 0, 2, 3))


class Runs(StrEnum):
    DIFFER = "differ"
    AGREE = "agree"
    # On every input, the source has undefined behaviour or a side cannot be run.
    UNDECIDED = "undecided"


@dataclass(frozen=True)
class Comparison:
    runs: Runs
    reason: str = ""


class Reference:
    """A source, with its results on the standard inputs kept for the next target."""

    def __init__(self, function, launch, target_launch, callees=None):
        self.function, self.launch, self.target_launch = function, launch, target_launch
        self.callees = callees or {}
        self._kept = {}

    def compare(self, target, inputs=STANDARD_INPUTS, callees=None):
        undecided = []
        for each in inputs:
            try:
                if difference := self._difference(target, each, callees or {}):
                    return Comparison(Runs.DIFFER, f"with {each}, {difference}")
            except (UndefinedBehaviourError, UnmodelledError) as error:
                undecided.append(str(error))
        return (
            Comparison(Runs.AGREE)
            if len(undecided) < len(inputs)
            else Comparison(Runs.UNDECIDED, undecided[0])
        )

    def _difference(self, target, inputs, callees):
        start, expected = self._expected(inputs)
        try:
            for schedule, actual in self._results(target, start, self.target_launch, False, callees):
                for (name, kind), old in expected.items():
                    new = actual[name, kind]
                    if (wrong := _unrefined(old, new, kind)).any():
                        cell, order = wrong.argmax(), schedule.name.lower()
                        should, does = (_shown(side, cell, kind) for side in (old, new))
                        return f"element {cell} of {name} should be {should} but is {does}, in {order} order"
        except UndefinedBehaviourError as error:
            return f"the target has undefined behaviour: {error}"
        return ""

    def _results(self, function, start, launch, is_source, callees):
        """The results under each schedule. If no cell is contested, the first stands for all."""
        for schedule in Schedule:
            workgroup = Workgroup(start, launch, self.target_launch, is_source, callees).run(
                function, schedule
            )
            yield schedule, self._observed(workgroup)
            if schedule is Schedule.ASCENDING and not workgroup.memory.is_contested:
                return

    def _expected(self, inputs):
        """A cell that depends on the order of the source's own subgroups is not compared."""
        if not inputs.given and inputs.seed in self._kept:
            return self._kept[inputs.seed]
        with np.errstate(all="ignore"):
            start = Start(self.function, inputs)
        first, *others = dict(self._results(self.function, start, self.launch, True, self.callees)).values()
        for other in others:
            for key, value in first.items():
                value.flags = value.flags | other[key].flags | (value.bits != other[key].bits) * POISON
        if not inputs.given:
            self._kept[inputs.seed] = start, first
        return start, first

    def _observed(self, workgroup):
        """The elements of each argument buffer and returned value, by name and type."""
        seen = {}
        for (name, kind), buffer in zip(workgroup.start.buffers, workgroup.memory.buffers):
            data = Array(buffer.data.astype(U64)[None], buffer.flags[None])
            seen[name, kind] = regrouped(data, 8, stored_width(width_of(kind)))[0]
        lanes = np.arange(self.target_launch.lanes) % workgroup.launch.lanes
        for number in range(self.target_launch.subgroups):
            returned = workgroup.returned[number % workgroup.launch.subgroups]
            for position, (result, value) in enumerate(zip(self.function.body.ops[-1].operands, returned)):
                seen[f"result {position} in subgroup {number}", result.type] = value[lanes].reshape(-1)
        return seen


def _unrefined(old, new, kind):
    wrong = old.bits != new.bits
    if wrong.any() and (old.flags & (LOOSE | INEXACT)).any():
        wrong &= ~_close(old, new, kind)
    return (wrong | (new.flags & POISON != 0)) & (old.flags & POISON == 0)


def _close(old, new, kind):
    """Where the source leaves the bits open, and the target's value is one that it allows."""
    is_open = old.flags & (LOOSE | INEXACT) != 0
    if kind.scalar.kind != "float":
        return is_open
    step = float(ml_dtypes.finfo(float_format(kind)).eps)
    tolerance = np.where(old.flags & INEXACT, max(2 * step, 1e-5), 0)
    with np.errstate(all="ignore"):
        a, b = decoded(old.bits, kind), decoded(new.bits, kind)
        is_near = np.isfinite(a) & (abs(a - b) <= tolerance * (abs(a) + 0.01))
    return is_open & ((a == b) | (np.isnan(a) & np.isnan(b)) | is_near)


def _shown(value, cell, kind):
    if value.flags[cell] & POISON:
        return "poison"
    with np.errstate(all="ignore"):
        return (decoded(value.bits, kind) if kind.scalar.kind == "float" else value.bits)[cell]

"""Runs the subgroups of one workgroup in a chosen order."""

from dataclasses import dataclass
from enum import Enum, auto

import numpy as np

from tests.validation.oracle.memory import Memory
from tests.validation.oracle.subgroup import Subgroup
from tests.validation.oracle.values import UndefinedBehaviourError


@dataclass(frozen=True)
class Launch:
    """How many copies of a function run. Workgroup-level code has one, and subgroup-level code one lane."""

    subgroups: int = 1
    lanes: int = 1


class Schedule(Enum):
    """How the subgroups take turns between two barriers."""

    ASCENDING = auto()
    DESCENDING = auto()
    # Each gives way to the next after every store.
    INTERLEAVED = auto()


class Workgroup:
    def __init__(self, start, launch, width, is_source, callees):
        """`width` is the launch of the distributed code, which is what a kernel sees if it asks for sizes."""
        self.start, self.launch, self.width = start, launch, width
        self.is_source, self.callees = is_source, callees
        self.memory = Memory(start.memory.buffers)
        self.allocations, self.constants = {}, {}
        # What each subgroup returned, by its number.
        self.returned = {}

    def run(self, function, schedule):
        numbers = range(self.launch.subgroups)[:: -1 if schedule is Schedule.DESCENDING else 1]
        runs = [self._subgroup(function, number) for number in numbers]
        with np.errstate(all="ignore"):
            while True:
                stops = _advance(runs, schedule)
                if len(stops) > 1:
                    raise UndefinedBehaviourError("only some subgroups reach a barrier")
                if len(runs) > 1:
                    self.memory.synchronise()
                if stops == {None}:
                    return self

    def _subgroup(self, function, number):
        subgroup = Subgroup(self, number)
        arguments = [subgroup.spread(argument) for argument in self.start.arguments]
        self.returned[number] = yield from subgroup.run(function.body, arguments)


def _advance(runs, schedule):
    """Takes each run to its next barrier or its end, and gives the set of places where they stopped."""
    stops, waiting = set(), list(runs)
    while waiting:
        run = waiting.pop(0)
        op = next(run, None)
        if op is None or op.name == "gpu.barrier":
            stops.add(op)
        else:
            waiting.insert(len(waiting) if schedule is Schedule.INTERLEAVED else 0, run)
    return stops

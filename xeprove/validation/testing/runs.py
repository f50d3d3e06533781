"""One program, run on numbers under one schedule. Only the cells that are asked for are computed."""

from bisect import bisect_left
from collections.abc import Sequence
from enum import Enum

from xeprove.ir.core import Op, Value
from xeprove.semantics.concrete import Concrete, constant
from xeprove.semantics.definitions import Operand
from xeprove.semantics.effects import Access, Control
from xeprove.semantics.memory import Buffer, Origin
from xeprove.semantics.program import Program
from xeprove.semantics.values import UNSPECIFIED, InexactError, Scalar, Thread, Vector
from xeprove.smt.terms import Int
from xeprove.validation.execution import Execution
from xeprove.validation.testing.steps import StoreStep, Write


class Schedule(Enum):
    """The order of subgroups between two barriers. The lanes of a subgroup always keep in step."""

    IN_STEP = "all subgroups run each op together"
    ASCENDING = "between barriers, each subgroup runs to the end before the next starts"
    DESCENDING = "between barriers, the subgroups run one after another from the last to the first"


_DIRECTIONS = {Schedule.IN_STEP: 0, Schedule.ASCENDING: 1, Schedule.DESCENDING: -1}


class Run(Execution):
    def __init__(
        self,
        domain: Concrete,
        program: Program,
        subgroups: int,
        schedule: Schedule,
        must_not_race: bool = False,
    ) -> None:
        super().__init__(domain, program, range(subgroups))
        self.schedule = schedule
        self.must_not_race = must_not_race and subgroups > 1
        self._by_all: dict[Access, StoreStep] = {}
        # Each value as it first came about, with the threads that reached it.
        self.first: dict[Value, tuple[Vector, Control]] = {}
        # Each value as it came about every time.
        self.made: dict[Value, list[Operand]] = {}
        # Every cell of memory that has been read as it was at the start.
        self.inputs_read: dict[tuple[Buffer, int], None] = {}
        self._steps: dict[Buffer, list[StoreStep]] = {}
        self.run()

    def execute(self, op: Op, operands: list[Operand]) -> None:
        super().execute(op, operands)
        for result in op.results:
            self.made.setdefault(result, []).append(self.values[result])
            if result not in self.first and isinstance(value := self.values[result], Vector):
                self.first[result] = value, self.control

    def _moment(self, access: Access, subgroup: int) -> tuple[int, int, int]:
        time = self.times[access]
        return time.barriers, _DIRECTIONS[self.schedule] * subgroup, time.effects

    def steps(self, buffer: Buffer) -> list[StoreStep]:
        """The stores to a buffer, in the order in which they happen."""
        steps, stores = self._steps.setdefault(buffer, []), self.stores.get(buffer, [])
        by_subgroup = [self.threads] if self.schedule is Schedule.IN_STEP else self.by_subgroup
        if len(steps) < len(stores) * len(by_subgroup):
            steps += [
                StoreStep(store, threads)
                for store in stores[len(steps) // len(by_subgroup) :]
                for threads in by_subgroup
            ]
            steps.sort(key=lambda step: self._moment(step.access, step.subgroup))
        return steps

    def last_writes(
        self, buffer: Buffer, address: int, reader: tuple[Access, int] | None = None
    ) -> list[Write]:
        """The writes, all of one step, whose value a cell holds for a subgroup's read, or else in the end."""
        steps = self.steps(buffer)
        end = len(steps)
        if reader:
            end = bisect_left(
                steps, self._moment(*reader), key=lambda step: self._moment(step.access, step.subgroup)
            )
        for position in reversed(range(end)):
            if position % 8 == 7:
                self.domain.evaluator.spend()
            step = steps[position]
            if (not reader or self._is_visible(step, *reader)) and (writes := step.at(address)):
                return writes
        return []

    def _is_visible(self, step: StoreStep, read: Access, subgroup: int) -> bool:
        """Across barriers that do not order its address space, another subgroup's write is not seen yet."""
        then, now = self.times[step.access], self.times[read]
        is_stale = then.barriers < now.barriers and then.epoch == now.epoch and step.subgroup != subgroup
        return then.effects >= now.allocation and not (is_stale and self.schedule is not Schedule.IN_STEP)

    def _is_raced(self, address: int, read: Access, subgroup: int) -> bool:
        """Whether another subgroup writes the cell between the same barriers as the read."""
        for store in self.stores[read.buffer]:
            if self.times[store].epoch == self.times[read].epoch:
                self.domain.evaluator.spend()
                if store not in self._by_all:
                    self._by_all[store] = StoreStep(store, self.threads)
                if any(write.thread.subgroup != subgroup for write in self._by_all[store].at(address)):
                    return True
        return False

    def read(self, access: Access, thread: Thread, address: Int) -> Scalar:
        buffer, bits = access.buffer, access.footprint.kind.bits
        reader = (access, constant(thread.subgroup)) if buffer in self.stores else None
        if reader and self.must_not_race and self._is_raced(constant(address), *reader):
            raise InexactError
        if reader and (writes := self.last_writes(buffer, constant(address), reader)):
            return self.value_of(writes)
        if not access.footprint.is_safe and buffer.may_hold(constant(address), bits) is False:
            return self.unspecified(bits)
        if buffer.origin is Origin.ARGUMENT:
            self.inputs_read[buffer, constant(address)] = None
        return self.initial(buffer, address, bits)

    def value_of(self, writes: Sequence[Write]) -> Scalar:
        """Any of the writes that happen at once may prevail.

        A refutation must hold for each of the source's.
        """
        last = writes[-1].value
        return UNSPECIFIED if self.program.is_source and any(each.value != last for each in writes) else last

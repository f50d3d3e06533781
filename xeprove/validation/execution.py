"""Runs a function iteration by iteration, for a list of threads. Subclasses say what a read finds."""

from collections.abc import Sequence
from typing import NamedTuple

from xeprove.ir.core import Op, Value
from xeprove.semantics.definitions import Operand
from xeprove.semantics.dialects.arith import either_value
from xeprove.semantics.domain import Domain
from xeprove.semantics.effects import Access, Allocation, Effect, Sync
from xeprove.semantics.integers import bit, truth
from xeprove.semantics.interpreter import Body, Interpreter
from xeprove.semantics.memory import Buffer, Origin, Space
from xeprove.semantics.program import Program
from xeprove.semantics.values import ExhaustedError, NotConstantError, Scalar, Thread, Vector
from xeprove.smt.logic import lt, settled
from xeprove.smt.terms import Int, Term

# A loop may run this many iterations of which it is not known whether they happen.
_MAX_UNCERTAIN = 8
_MAX_TRIPS, _MAX_WHILE_TRIPS = 2**16, 2**10


class Time(NamedTuple):
    """What comes before an access."""

    effects: int
    barriers: int
    # The barriers that order the accesses to its address space.
    epoch: int
    # The position of its buffer's latest allocation among the effects.
    allocation: int


class Execution(Interpreter):
    def __init__(self, domain: Domain, program: Program, subgroups: Sequence[Int]) -> None:
        super().__init__(domain, program)
        lanes = range(self.lanes if program.per_lane else 1)
        self.by_subgroup = [[Thread(subgroup, lane) for lane in lanes] for subgroup in subgroups]
        self.threads = [thread for threads in self.by_subgroup for thread in threads]
        self.stores: dict[Buffer, list[Access]] = {}
        self.times: dict[Access, Time] = {}
        self._barriers = 0
        self._epochs = dict.fromkeys(Space, 0)
        self._allocations: dict[Buffer, int] = {}

    def record(self, effect: Effect) -> None:
        if isinstance(effect, Access):
            buffer = effect.buffer
            born = self._allocations.get(buffer, 0)
            self.times[effect] = Time(len(self.effects), self._barriers, self._epochs[buffer.space], born)
            if effect.value:
                self.stores.setdefault(buffer, []).append(effect)
        elif isinstance(effect, Allocation):
            self._allocations[effect.buffer] = len(self.effects)
        elif isinstance(effect, Sync) and effect.orders is not None:
            # That all threads agree on this is a precondition of the barrier.
            if isinstance(is_reached := effect.control.at(self.threads[0]), Term):
                raise NotConstantError
            if is_reached:
                self._barriers += 1
                for space in effect.orders:
                    self._epochs[space] += 1
        self.effects.append(effect)

    def initial(self, buffer: Buffer, address: Int, bits: int) -> Scalar:
        """What a cell holds before the function writes it."""
        if buffer.origin is not Origin.ARGUMENT:
            return self.unspecified(bits)
        return Scalar(
            self.domain.content(buffer.name, buffer.number, self.program.memory.kinds[buffer], address, bits)
        )

    def repeat(
        self, op: Op, trips: Vector | None, carried: Sequence[Value], initial: Sequence[Operand], body: Body
    ) -> list[Operand]:
        values, done, uncertain = list(initial), 0, 0
        reaching = [thread for thread in self.threads if self.control.at(thread) is not False]
        evaluator, start = self.domain.evaluator, self.domain.evaluator.work
        count = trips.at(reaching[0]).bits if trips and reaching else 0
        while True:
            evaluator.spend(1 + len(reaching) // 8)
            is_long = (
                isinstance(count, int) and done and (evaluator.work - start) * count > done * evaluator.limit
            )
            if is_long or done > (_MAX_TRIPS if trips else _MAX_WHILE_TRIPS):
                raise ExhaustedError
            goes_on = self._goes_on(trips, done, values)
            answers = {truth(goes_on.at(thread).bits) for thread in reaching}
            if answers <= {False}:
                return values
            if Term in map(type, answers):
                uncertain += 1
            if uncertain > _MAX_UNCERTAIN:
                raise NotConstantError
            values = self._iterate(op, done, None if answers == {True} else goes_on, values, body)
            done += 1

    def _goes_on(self, trips: Vector | None, done: int, values: Sequence[Operand]) -> Vector:
        if trips:
            return self.number(lambda thread: bit(settled(lt(done, trips.at(thread).bits))))
        is_in_loop = values[0]
        assert isinstance(is_in_loop, Vector)
        return self.number(lambda thread: is_in_loop.at(thread).bits)

    def _iterate(
        self, op: Op, done: int, goes_on: Vector | None, values: list[Operand], body: Body
    ) -> list[Operand]:
        """One iteration. `goes_on` is given unless every thread that reached the loop is still in it."""
        count = self.number(lambda thread: done)
        if goes_on is None:
            return body(count, values)
        with self.only_if(lambda thread: truth(goes_on.at(thread).bits)):
            following = body(count, values)
        return [
            either_value(op, lambda thread, _: goes_on.at(thread), *pair) for pair in zip(following, values)
        ]


def compared_buffers(source: Execution, target: Execution) -> list[Buffer]:
    """Shared memory that the kernel allocates ends with it, so it counts only where nothing else would."""
    is_own = {buffer: buffer.origin is Origin.ALLOCATED for buffer in (*source.stores, *target.stores)}
    has_others = source.returned or source.opaque_count or not all(is_own[buffer] for buffer in source.stores)
    return [buffer for buffer in is_own if not is_own[buffer] or (not has_others and buffer in source.stores)]

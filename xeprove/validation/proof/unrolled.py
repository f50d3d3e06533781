"""The proof that takes every thread, iteration and written cell in turn, with the inputs still unknown.

It needs bounded trip counts, and its cost follows the number of elements. In return it asks nothing
of how the pass has arranged the loops, barriers and stores. The source runs with all its threads in
step, which is one of its schedules. The target must end in that state under every schedule.
"""

from collections.abc import Iterator, Sequence
from enum import Enum
from functools import cache
from typing import NamedTuple

from xeprove.ir.core import Op
from xeprove.semantics.effects import Access, Sync
from xeprove.semantics.memory import Buffer
from xeprove.semantics.program import Program
from xeprove.semantics.symbolic import Symbolic
from xeprove.semantics.values import NotConstantError, Scalar, Thread, Vector, either, refines
from xeprove.smt.logic import Bool, all_of, and_, any_of, implies, or_
from xeprove.smt.terms import Int, polynomial
from xeprove.validation.execution import Execution, compared_buffers
from xeprove.validation.levels import Levels
from xeprove.validation.pair import Pair
from xeprove.validation.proof.equality import Equality
from xeprove.validation.proof.loops import is_barrier
from xeprove.validation.proof.obligations import (
    Fact,
    ObligationChecker,
    UnprovedError,
    access_fact,
    failure_of,
    plain_address,
    precondition_fact,
    same_address,
)
from xeprove.validation.proof.undefined_behaviour import launch_facts, source_bounds
from xeprove.xegpu.indices import Index, indices


class _Scheduling(Enum):
    IN_STEP = "all subgroups run each op together"
    INDEPENDENT = "subgroups wait for each other only at barriers"
    ALONE = "one unknown subgroup stands for all, since those of the source do not race"


class _Touch(NamedTuple):
    number: int
    access: Access
    thread: Thread
    position: Index
    is_active: Bool
    address: Int

    @property
    def value(self) -> Scalar:
        assert self.access.value
        return self.access.value.at(self.thread, self.position)


class _Touches:
    """Elements of accesses to one buffer. Addresses that differ by a constant are told apart at once."""

    def __init__(self, run: Execution) -> None:
        self.run = run
        self.all: list[_Touch] = []
        self._by_base: dict[Int, dict[int, list[_Touch]]] = {}

    def add(self, access: Access) -> None:
        for thread, index in _elements(self.run, access):
            is_active, cell = access.touch(thread, index)
            if is_active is not False:
                touch = _Touch(len(self.all), access, thread, index, is_active, plain_address(cell.address))
                base, offset = _split(touch.address)
                self._by_base.setdefault(base, {}).setdefault(offset, []).append(touch)
                self.all.append(touch)

    def at(self, address: Int) -> list[tuple[_Touch, Bool]]:
        """Each that may touch the address, in order, with when it does."""
        base, offset = _split(address)
        found = [(touch, touch.is_active) for touch in self._by_base.get(base, {}).get(offset, ())]
        for other in (cells for key, cells in self._by_base.items() if key != base):
            for touch in (touch for touches in other.values() for touch in touches):
                self.run.domain.evaluator.spend(16)
                found.append((touch, and_(touch.is_active, same_address(touch.address, address))))
        return sorted((each for each in found if each[1] is not False), key=lambda each: each[0].number)


def _split(address: Int) -> tuple[Int, int]:
    offset = polynomial(address).get((), 0)
    return address - offset, offset


def _elements(run: Execution, access: Access) -> Iterator[tuple[Thread, Index]]:
    for thread in run.threads:
        if access.control.at(thread) is not False:
            for index in indices(access.footprint.shape):
                run.domain.evaluator.spend(2)
                yield thread, index


class _Run(Execution):
    """A read finds the last write that is sure to come before it. In the target, each write that races
    with that one, or with the read, must hold the same value.
    """

    def __init__(
        self, domain: Symbolic, program: Program, subgroups: Sequence[Int], scheduling: _Scheduling
    ) -> None:
        super().__init__(domain, program, subgroups)
        self.is_independent = scheduling is _Scheduling.INDEPENDENT
        self.writes: dict[Buffer, _Touches] = {}
        self._listed: dict[Buffer, int] = {}
        self._reads: list[tuple[Access, Thread, Int, Scalar]] = []

    def run(self) -> None:
        super().run()
        for buffer in self.stores:
            self.writes[buffer] = _Touches(self)
        for effect in self.effects:
            if isinstance(effect, Access) and effect.value:
                self.writes[effect.buffer].add(effect)
                self._listed[effect.buffer] = self._listed.get(effect.buffer, 0) + 1

    def read(self, access: Access, thread: Thread, address: Int) -> Scalar:
        buffer, now, address = access.buffer, self.times[access], plain_address(address)
        earlier = sum(self.times[store].effects < now.effects for store in self.stores.get(buffer, ()))
        if self._listed.get(buffer, 0) < earlier:
            # Control flow depends on what the function itself has stored.
            raise NotConstantError

        def is_visible(write: _Touch) -> bool:
            then = self.times[write.access]
            is_ordered = (
                not self.is_independent or write.thread.subgroup == thread.subgroup or then.epoch < now.epoch
            )
            return now.allocation <= then.effects < now.effects and is_ordered

        writes = [each for each in self.writes[buffer].at(address) if is_visible(each[0])] if earlier else []
        value = self._last(writes, buffer, address, access.footprint.kind.bits)
        if self.is_independent:
            self._reads.append((access, thread, address, value))
        return value

    def final(self, write: _Touch) -> Scalar:
        """What the cell of a write, by either program, holds in the end."""
        buffer = write.access.buffer
        writes = self.writes[buffer].at(write.address) if buffer in self.writes else []
        return self._last(writes, buffer, write.address, write.access.footprint.kind.bits)

    def _last(self, writes: Sequence[tuple[_Touch, Bool]], buffer: Buffer, address: Int, bits: int) -> Scalar:
        sure = max((n for n, (_, when) in enumerate(writes) if when is True), default=-1)
        value = writes[sure][0].value if sure >= 0 else self.initial(buffer, address, bits)
        for write, when in writes[sure + 1 :]:
            value = either(when, write.value, value)
        return value

    def agreements(self) -> Iterator[tuple[Op, Bool]]:
        """What must hold for every schedule to give the values that have been found so far."""
        for writes in self.writes.values():
            for write in writes.all:
                for other, when in writes.at(write.address):
                    self.domain.evaluator.spend()
                    is_together = other.access is write.access
                    if other.number < write.number and (
                        is_together or self._races(other, write.access, write.thread)
                    ):
                        yield (
                            write.access.op,
                            implies(and_(when, write.is_active), _same(write.value, other.value)),
                        )
        while self._reads:
            access, thread, address, value = self._reads.pop()
            for write, when in self.writes[access.buffer].at(address) if access.buffer in self.writes else ():
                if self._races(write, access, thread):
                    yield (
                        access.op,
                        implies(and_(when, access.control.at(thread)), refines(value, write.value)),
                    )

    def _races(self, write: _Touch, access: Access, thread: Thread) -> bool:
        is_same_epoch = self.times[write.access].epoch == self.times[access].epoch
        return self.is_independent and is_same_epoch and write.thread.subgroup != thread.subgroup


def _same(a: Scalar, b: Scalar) -> Bool:
    return and_(refines(a, b), refines(b, a))


class Unrolled:
    def __init__(self, pair: Pair, checker: ObligationChecker) -> None:
        """Raises NotConstantError for a pair that this proof does not apply to."""
        self.pair = pair
        self.checker = checker
        self.equality = Equality(pair, checker)
        self.scheduling, subgroups = _scheduling(pair)
        own = subgroups if pair.source.per_subgroup else [0]
        self.source = _Run(checker.domain, pair.source, own, _Scheduling.IN_STEP)
        self.target = _Run(checker.domain, pair.target, subgroups, self.scheduling)

    def prove(self) -> None:
        """Raises UnprovedError."""
        source, target, checker = self.source, self.target, self.checker
        source.run()
        target.run()
        if any(isinstance(each, Sync) and not is_barrier(each) for each in source.effects + target.effects):
            # Only `lockstep` can vouch for fences, named barriers and opaque ops.
            raise NotConstantError
        checker.find_facts = self._facts
        checker.find_bounds = lambda: (
            fact for thread in source.threads for fact in source_bounds(source, thread)
        )
        self._demand(self._no_extra_writes(), "each write of the output is one of the input's")
        if self.scheduling is _Scheduling.ALONE:
            self._demand(self._no_new_races(), "the output races with no other subgroup")
        self._demand(self._same_results(), "every cell and every result ends with the same value")
        self._demand(self._defined(), "the output has no undefined behaviour")
        self._demand(target.agreements(), "the output gives the same values under every schedule")

    def has_effects(self) -> bool:
        """After `prove`: whether some defined run of the source has anything to compare."""
        writes = (each for buffer in self._compared() for each in self.source.writes[buffer].all)
        return self.checker.is_possible(
            bool(self.source.returned) or any_of(each.is_active for each in writes)
        )

    def _compared(self) -> list[Buffer]:
        return [
            buffer for buffer in compared_buffers(self.source, self.target) if buffer in self.source.writes
        ]

    def _demand(self, claims: Iterator[tuple[Op, Bool]], reason: str) -> None:
        failures: dict[Op, dict[Bool, None]] = {}
        for op, claim in claims:
            if (failure := failure_of(claim, True)) is not False:
                is_first = op not in failures
                failures.setdefault(op, {})[failure] = None
                # The first case goes alone, since a miscompile mostly shows in it.
                if is_first and (failure := self.checker.remaining(failure)) is not False:
                    raise UnprovedError(op, reason, failure)
        for op, (_, *rest) in failures.items():
            if (failure := self.checker.remaining(any_of(rest))) is not False:
                raise UnprovedError(op, reason, failure)

    def _facts(self) -> Iterator[Fact]:
        source = self.source
        for thread in source.threads:
            yield from launch_facts(source, thread)
            for each in source.preconditions:
                yield from (precondition_fact(each, thread, index) for index in indices(each.shape))
        for access in source.effects:
            if isinstance(access, Access):
                yield from (access_fact(access, *element) for element in _elements(source, access))

    def _no_extra_writes(self) -> Iterator[tuple[Op, Bool]]:
        """Such a write could race with another workgroup, or with a subgroup that is not being run."""
        source, target = self.source, self.target
        for buffer in (
            target.writes if self.scheduling is _Scheduling.ALONE else compared_buffers(source, target)
        ):
            for write in target.writes[buffer].all if buffer in target.writes else ():
                counterparts = source.writes[buffer].at(write.address) if buffer in source.writes else ()
                yield write.access.op, implies(write.is_active, any_of(when for _, when in counterparts))

    def _no_new_races(self) -> Iterator[tuple[Op, Bool]]:
        """Subgroups of the source may all store one value in a cell. So the target may store only values
        that the source does, and read only cells that the source reads or that it has itself written.
        """
        source, target = self.source, self.target
        for buffer, writes in target.writes.items():
            for write in writes.all:
                counterparts = source.writes[buffer].at(write.address) if buffer in source.writes else ()
                same = (
                    and_(when, self.equality.refines(counterpart.value, write.value))
                    for counterpart, when in counterparts
                )
                yield write.access.op, implies(write.is_active, any_of(same))
            old, new = (_Touches(run) for run in (source, target))
            for reads in (old, new):
                for access in reads.run.effects:
                    if isinstance(access, Access) and access.buffer == buffer and not access.value:
                        reads.add(access)
            for read in new.all:
                now = target.times[read.access].effects
                own = (
                    when for each, when in writes.at(read.address) if target.times[each.access].effects < now
                )
                shared = (when for _, when in old.at(read.address))
                yield read.access.op, implies(read.is_active, or_(*own, *shared))

    def _same_results(self) -> Iterator[tuple[Op, Bool]]:
        source, target = self.source, self.target
        for buffer in self._compared():
            for write in {
                (each.address, each.is_active): each for each in source.writes[buffer].all
            }.values():
                claim = self.equality.refines(source.final(write), target.final(write))
                yield write.access.op, implies(write.is_active, claim)
        end = self.pair.source.function.body.ops[-1]
        for whole, part in zip(source.returned, target.returned, strict=True):
            if not isinstance(whole, Vector) or not isinstance(part, Vector):
                raise NotConstantError
            for thread in target.threads:
                for index in indices(whole.shape):
                    expected = whole.at(self.pair.source.thread(thread), index)
                    yield end, self.equality.refines(expected, part.at(thread, index))

    def _defined(self) -> Iterator[tuple[Op, Bool]]:
        source, target = self.source, self.target

        @cache
        def touched(buffer: Buffer) -> _Touches:
            touches = _Touches(source)
            for access in source.effects:
                if isinstance(access, Access) and access.buffer == buffer:
                    touches.add(access)
            return touches

        for each in target.preconditions:
            for thread in target.threads:
                yield each.op, all_of(each.at(thread, index) for index in indices(each.shape))
        for access in target.effects:
            if isinstance(access, Access):
                for thread, index in _elements(target, access):
                    cell, footprint = access.footprint.cell(thread, index), access.footprint
                    is_inside = footprint.is_safe or access.buffer.holds(cell.address, footprint.kind.bits)
                    if is_inside is not True and cell.is_active is not False:
                        counterparts = touched(access.buffer).at(plain_address(cell.address))
                        is_inside = or_(is_inside, *(when for _, when in counterparts))
                    is_defined = and_(cell.is_legal, implies(cell.is_active, is_inside))
                    yield access.op, implies(access.control.at(thread), is_defined)


def _scheduling(pair: Pair) -> tuple[_Scheduling, Sequence[Int]]:
    """How the subgroups of the target run, and which of them are run."""
    launch, differ = pair.launch, pair.target.per_subgroup
    has_barriers = pair.has("gpu.barrier")
    if pair.is_single:
        return _Scheduling.IN_STEP, [0]
    if pair.levels is Levels.SUBGROUP and not has_barriers:
        return _Scheduling.ALONE, [pair.any_thread.subgroup]
    # A barrier at workgroup level orders nothing yet, but it will once the workgroup is split.
    if (launch.is_open and differ) or (pair.levels is Levels.WORKGROUP and has_barriers):
        raise NotConstantError
    if pair.levels is Levels.WORKGROUP:
        return _Scheduling.IN_STEP, range(launch.subgroups if differ else 1)
    # Where all subgroups do the same, two of them have every race that more would.
    return _Scheduling.INDEPENDENT, range(launch.subgroups if differ else 2)

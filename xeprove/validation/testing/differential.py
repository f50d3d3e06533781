"""Runs both programs on numbers and looks for a difference. This can refute, and never proves."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property
from itertools import chain, islice, zip_longest
from math import inf, prod
from typing import NamedTuple

from xeprove.ir.core import Op, Type
from xeprove.semantics.concrete import Concrete, Inputs, constant, differ
from xeprove.semantics.effects import Access, Control, Precondition, Sync
from xeprove.semantics.memory import Buffer, Origin, View
from xeprove.semantics.values import ExhaustedError, InexactError, Scalar, Thread, Vector
from xeprove.smt.solver import Prover
from xeprove.validation.execution import compared_buffers
from xeprove.validation.levels import Levels
from xeprove.validation.pair import Pair
from xeprove.validation.testing.runs import Run, Schedule
from xeprove.validation.testing.steps import Write, spread
from xeprove.validation.testing.violations import RunViolation, ViolationSearch
from xeprove.xegpu.indices import row_major, unflatten

# Up to this many cells are compared in order, and counted. More are sampled.
_FEW = 4096
_TURN = 256


class Symptom(StrEnum):
    WRONG_VALUE = "wrong-value"
    NEVER_WRITTEN = "never-written"
    EXTRA_WRITE = "extra-write"
    UNDEFINED_VALUE = "undefined-value"
    UNDEFINED_ADDRESS = "undefined-address"
    STRAY_READ = "stray-read"
    RACE = "race"
    UNDEFINED_BEHAVIOUR = "undefined-behaviour"


@dataclass(frozen=True)
class Trial:
    """Everything that a concrete run depends on."""

    inputs: Inputs
    subgroups: int
    schedule: Schedule
    source_schedule: Schedule = Schedule.IN_STEP


class Output(NamedTuple):
    """A value that leaves the function: a result, or an operand of an opaque op."""

    name: str
    op: Op
    kind: Type
    source: Vector
    target: Vector
    controls: tuple[Control, Control]


@dataclass(frozen=True)
class Difference:
    symptom: Symptom
    # The cell, by its address in bits. A broken precondition has no cell.
    buffer: Buffer | None
    address: int
    kind: Type | None
    expected: Scalar | None = None
    actual: Scalar | None = None
    # The source's write to the cell, and the target's write or read.
    source: Write | None = None
    culprit: Write | None = None
    # For a value that leaves the function: its position among those, and the thread that holds it.
    output: tuple[int, Thread] | None = None
    violation: RunViolation | None = None


def symptom_of(expected: Scalar, actual: Scalar) -> Symptom | None:
    """How an element of the target fails to refine one of the source. Raises InexactError."""
    if expected.is_undefined:
        return Symptom.UNDEFINED_VALUE if actual.is_poison and not expected.is_poison else None
    if not actual.is_poison and not differ(expected.bits, actual.bits):
        return None
    return Symptom.UNDEFINED_VALUE if actual.is_undefined else Symptom.WRONG_VALUE


class RunComparison:
    """One concrete run of both programs."""

    def __init__(self, pair: Pair, trial: Trial, prover: Prover, work: float) -> None:
        self.pair = pair
        self.trial = trial
        self.prover = prover
        self.domain = Concrete(trial.inputs, prover.tick)
        self.domain.evaluator.limit = work
        self.was_cut_short = False
        # Code for subgroups runs on each of them, even if it never asks which it is.
        is_replicated = pair.levels is Levels.SUBGROUP and pair.target.per_subgroup
        counts = [
            trial.subgroups if each else 1
            for each in (pair.source.per_subgroup or is_replicated, pair.target.per_subgroup)
        ]
        self.source = Run(
            self.domain, pair.source, counts[0], trial.source_schedule, pair.levels is Levels.SUBGROUP
        )
        self.target = Run(self.domain, pair.target, counts[1], trial.schedule)
        self.domain.evaluator.limit = inf

    @contextmanager
    def at_most(self, work: float) -> Iterator[None]:
        """Give up on the enclosed part after so many steps, or once it needs an inexact number."""
        evaluator = self.domain.evaluator
        evaluator.limit = evaluator.work + work
        try:
            with suppress(InexactError):
                yield
        except ExhaustedError:
            self.was_cut_short = True
        finally:
            evaluator.limit = inf

    def search(self, run: Run) -> ViolationSearch:
        is_whole = not self.pair.launch.is_open and (len(run.by_subgroup) > 1) == run.program.per_subgroup
        return ViolationSearch(
            run, self.prover, run.program.thread(self.pair.any_thread) if is_whole else None
        )

    @cached_property
    def opaque_ops(self) -> list[tuple[Sync, Sync]] | None:
        """Each of the source beside that of the target.

        None if they differ, so their results mean nothing.
        """
        old, new = (
            [e for e in run.effects if isinstance(e, Sync) and e.is_opaque]
            for run in (self.source, self.target)
        )
        return (
            list(zip(old, new))
            if [each.signature for each in old] == [each.signature for each in new]
            else None
        )

    @cached_property
    def outputs(self) -> list[Output]:
        source, target, end = self.source, self.target, self.pair.source.function.body.ops[-1]
        groups = [("result {}", end, source.returned, target.returned, source.control, target.control)]
        for old, new in self.opaque_ops or ():
            name = f"operand {{}} of the op at line {old.op.line}"
            groups.append((name, old.op, list(old.operands), list(new.operands), old.control, new.control))
        return [
            Output(name.format(position), op, op.operands[position].type.scalar, a, b, (reached, now_reached))
            for name, op, wholes, parts, reached, now_reached in groups
            for position, (a, b) in enumerate(zip(wholes, parts))
            if isinstance(a, Vector) and isinstance(b, Vector) and a.shape == b.shape
        ]

    def first(self, work: float, hint: tuple[Buffer, int] | None) -> Difference | None:
        """Undefined behaviour comes before the wrong values that it leads to."""
        found, target = None, self.search(self.target)
        with self.at_most(work):
            found = next(self.differences(hint), None)
        with self.at_most(work / 8 if found else work):
            found = next(map(self._violated, target.broken_promises()), found)
        # An address is often undefined because it was read from outside a buffer.
        if found is None or found.symptom is Symptom.UNDEFINED_ADDRESS:
            with self.at_most(work):
                strays = target.stray_accesses(self.search(self.source))
                earlier = (each for each in strays if not found or self._precedes(each, found))
                found = next(map(self._violated, earlier), found)
        return found

    def _precedes(self, stray: RunViolation, found: Difference) -> bool:
        assert found.culprit and isinstance(stray.cause, Access)
        return self.target.times[stray.cause] < self.target.times[found.culprit.access]

    def differences(self, hint: tuple[Buffer, int] | None = None) -> Iterator[Difference]:
        """Buffers and outputs take turns, so that a large one does not hide the others."""
        cells = [self._in_buffer(buffer, hint) for buffer in compared_buffers(self.source, self.target)]
        streams = [*cells, *map(self._in_output, range(len(self.outputs)))]
        while streams:
            stream, count = streams.pop(0), 0
            for found in islice(stream, _TURN):
                count += 1
                yield from filter(None, [found])
            streams += [stream] if count == _TURN else []

    def _in_buffer(self, buffer: Buffer, hint: tuple[Buffer, int] | None) -> Iterator[Difference | None]:
        steps = [*self.source.steps(buffer), *self.target.steps(buffer)]
        if sum(step.size for step in steps) <= 2 * _FEW:
            addresses: Iterable[int | None] = sorted({address for step in steps for address in step.cells})
        else:
            turns = (zip(steps, each) for each in zip_longest(*(spread(step.size) for step in steps)))
            addresses = (
                step.address(*step.position(n)) for turn in turns for step, n in turn if n is not None
            )
        first = (
            [hint[1] - hint[1] % self.pair.source.memory.cell_bits[buffer]]
            if hint and hint[0] == buffer
            else []
        )
        is_sampled = not isinstance(addresses, list)
        return (
            self.at_cell(buffer, each)
            for each in chain(first if is_sampled else (), addresses)
            if each is not None
        )

    def _in_output(self, position: int) -> Iterator[Difference | None]:
        threads, count = self.target.threads, prod(self.outputs[position].source.shape)
        for n in (
            range(count * len(threads)) if count * len(threads) <= _FEW else spread(count * len(threads))
        ):
            self.domain.evaluator.spend()
            yield self.at_output(position, threads[n // count], n % count)

    def cells_differing(self, buffer: Buffer) -> int | None:
        """None if there are too many cells to count."""
        with self.at_most(4 * _FEW):
            return len({each.address for each in self._in_buffer(buffer, None) if each})
        return None

    def kind_of(self, buffer: Buffer, access: Access) -> Type:
        """The type as which a cell is shown."""
        declared = self.pair.source.memory.kinds[buffer]
        return declared if declared.bits == access.footprint.kind.bits else access.footprint.kind

    def at_cell(self, buffer: Buffer, address: int) -> Difference | None:
        with suppress(InexactError):
            old, new = self.source.last_writes(buffer, address), self.target.last_writes(buffer, address)
            if not old and not new:
                return None
            kind = self.kind_of(buffer, (old or new)[0].access)
            if not old:
                return Difference(
                    Symptom.EXTRA_WRITE, buffer, address, kind, None, new[0].value, None, new[0]
                )
            expected = self.source.value_of(old)
            if not new and symptom_of(expected, self.target.initial(buffer, address, kind.bits)):
                return Difference(Symptom.NEVER_WRITTEN, buffer, address, kind, expected, None, old[0])
            for write in new:
                if symptom := symptom_of(expected, write.value):
                    return Difference(symptom, buffer, address, kind, expected, write.value, old[0], write)
        return None

    def at_output(self, position: int, thread: Thread, flat: int) -> Difference | None:
        name, _, kind, whole, part, (reached, now_reached) = self.outputs[position]
        owner = Thread(
            thread.subgroup if len(self.source.by_subgroup) > 1 else 0, self.pair.source.thread(thread).lane
        )
        index = unflatten(flat, whole.shape)
        with suppress(InexactError):
            if reached.at(owner) and now_reached.at(thread):
                expected, actual = whole.at(owner, index), part.at(thread, index)
                if symptom := symptom_of(expected, actual):
                    view = View(0, 0, whole.shape, row_major(whole.shape))
                    buffer, output = Buffer(name, Origin.OBSERVED, 0, view, kind.bits), (position, thread)
                    return Difference(
                        symptom, buffer, flat * kind.bits, kind, expected, actual, output=output
                    )
        return None

    def _violated(self, violation: RunViolation) -> Difference:
        cause, thread, index = violation
        if isinstance(cause, Precondition):
            return Difference(Symptom.UNDEFINED_BEHAVIOUR, None, 0, None, violation=violation)
        cell, kind = cause.footprint.cell(thread, index), self.kind_of(cause.buffer, cause)
        symptom = Symptom.EXTRA_WRITE if cause.value else Symptom.STRAY_READ
        symptom = Symptom.UNDEFINED_ADDRESS if cell.is_undefined else symptom
        culprit = Write(cause, thread, index)
        return Difference(
            symptom, cause.buffer, constant(cell.address), kind, culprit=culprit, violation=violation
        )

    def again(self, found: Difference) -> Difference | None:
        """What this run finds where another found a difference."""
        if found.output and found.kind:
            return self.at_output(*found.output, found.address // found.kind.bits)
        if found.buffer and not found.violation:
            return self.at_cell(found.buffer, found.address)
        target = self.search(self.target)
        is_stray = found.symptom in (Symptom.EXTRA_WRITE, Symptom.STRAY_READ)
        violations = target.stray_accesses(self.search(self.source)) if is_stray else target.broken_promises()
        return next(map(self._violated, violations), None)

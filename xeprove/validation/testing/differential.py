"""Runs both programs on numbers and looks for a difference. This can refute, and never proves."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from enum import StrEnum
from itertools import chain, islice, product, zip_longest
from math import prod

from xeprove.ir.core import Type
from xeprove.semantics.concrete import Concrete, Inputs
from xeprove.semantics.effects import Access, Buffer, Cell, Origin, Ref, View
from xeprove.semantics.values import Element, ExhaustedError, UndefinedError, Who
from xeprove.smt.solver import Prover
from xeprove.validation.execution import Execution, Schedule, agreed
from xeprove.validation.pair import Pair
from xeprove.validation.proof.obligations import is_in_buffer
from xeprove.validation.proof.observables import compared_buffers
from xeprove.validation.steps import Write, spread
from xeprove.xegpu.indices import Index, indices, inside, row_major, unflatten

# Up to this many cells are compared in order, and counted. More are sampled.
_FEW = 4096


class Symptom(StrEnum):
    WRONG_VALUE = "wrong-value"
    NEVER_WRITTEN = "never-written"
    EXTRA_WRITE = "extra-write"
    UNDEFINED_VALUE = "undefined-value"
    UNDEFINED_ADDRESS = "undefined-address"
    STRAY_READ = "stray-read"
    RACE = "race"


@dataclass(frozen=True)
class Trial:
    """Everything that a concrete run depends on."""

    inputs: Inputs
    schedule: Schedule
    subgroups: tuple[int, ...]


@dataclass(frozen=True)
class Difference:
    symptom: Symptom
    buffer: Buffer
    address: int
    kind: Type
    # A number, None where there is no value, or the UndefinedError that stands for one.
    expected: Element
    actual: Element
    # The input's write to the cell, and the output's write or read.
    source: Write | None = None
    culprit: Write | None = None
    # For a returned value: its position, and the id that returns it.
    result: tuple[int, Who] | None = None


class Comparison:
    """One concrete run of both programs."""

    def __init__(self, pair: Pair, trial: Trial, prover: Prover, work: float) -> None:
        self.pair = pair
        self.trial = trial
        self.world = Concrete(trial.inputs, pair.folded, prover.tick)
        self.world.evaluator.limit = work
        collective = Schedule.IN_STEP if pair.splits else trial.schedule
        self.before = Execution(self.world, pair.before, trial.subgroups, collective)
        self.after = Execution(self.world, pair.after, trial.subgroups, trial.schedule)

    def is_valid(self) -> bool:
        """Whether the input keeps to its bounds on these inputs. If not, the pass owes it nothing."""
        if self.before.guesses or self.after.guesses:
            return False
        is_met = all(demand(who) for demand in self.before.demands for who in self.before.ids)
        return is_met and all(_is_legal(access, cell) for access, _, _, cell in _unchecked(self.before))

    def differences(self, hint: tuple[Buffer, int] | None = None) -> Iterator[Difference]:
        for buffer in compared_buffers(self.before, self.after):
            steps = [*self.before.steps(buffer), *self.after.steps(buffer)]
            if lost := self._lost_write(buffer):
                yield lost
                return
            if sum(step.size for step in steps) <= 2 * _FEW:
                addresses: Iterable[int] = sorted(self.before.written(buffer) | self.after.written(buffer))
            else:
                turns = (zip(steps, each) for each in zip_longest(*(step.positions() for step in steps)))
                sampled = (step.address(*at) for turn in turns for step, at in turn if at)
                first = [hint[1]] if hint and hint[0] == buffer else []
                addresses = chain(first, (address for address in sampled if address is not None))
            yield from filter(None, (self.at_cell(buffer, address) for address in addresses))
        for position, value in enumerate(self.before.returned):
            if not isinstance(value, Ref):
                count = prod(value.shape)
                for who, flat in product(self.after.ids, range(count) if count <= _FEW else spread(count)):
                    yield from filter(None, [self.at_result(position, who, flat)])
        yield from self._stray_reads()

    def at_cell(self, buffer: Buffer, address: int) -> Difference | None:
        old, new = self.before.last_writes(buffer, address), self.after.last_writes(buffer, address)
        if not old and not new:
            return None
        kind = (old or new)[0].access.footprint.kind
        if not old:
            return Difference(Symptom.EXTRA_WRITE, buffer, address, kind, None, _value(new[:1]), None, new[0])
        if isinstance(expected := _value(old), UndefinedError):
            return None
        if not new:
            is_argument = buffer.origin is Origin.ARGUMENT
            kept = self.world.content(buffer.name, buffer.number, kind, address) if is_argument else None
            if kept is not None and not self.world.differ(expected, kept, kind):
                return None
            return Difference(Symptom.NEVER_WRITTEN, buffer, address, kind, expected, None, old[0])
        for write in new:
            if symptom := self._symptom(expected, actual := _value([write]), kind):
                return Difference(symptom, buffer, address, kind, expected, actual, old[0], write)
        return None

    def at_result(self, position: int, who: Who, flat: int) -> Difference | None:
        kind = self.pair.before.function.body.ops[-1].operands[position].type
        index = unflatten(flat, kind.extents)
        values = []
        for run in (self.before, self.after):
            try:
                values.append(run.returned[position].at(run.program.who(who), index))
            except UndefinedError as error:
                values.append(error)
        if isinstance(values[0], UndefinedError) or not (symptom := self._symptom(*values, kind.scalar)):  # type: ignore[call-arg]
            return None
        buffer = Buffer(
            f"result {position}", Origin.WATCHED, 0, View(0, kind.extents, row_major(kind.extents))
        )
        return Difference(symptom, buffer, flat, kind.scalar, values[0], values[1], result=(position, who))

    def again(self, found: Difference) -> Difference | None:
        """What this run finds where another found a difference."""
        if found.result:
            return self.at_result(*found.result, found.address)
        if found.symptom is Symptom.STRAY_READ:
            return next(self._stray_reads(), None)
        if found.symptom is Symptom.UNDEFINED_ADDRESS:
            return self._lost_write(found.buffer)
        return self.at_cell(found.buffer, found.address)

    def _lost_write(self, buffer: Buffer) -> Difference | None:
        """A write of the output whose address or mask is undefined."""
        for run in (self.before, self.after):
            for step in run.steps(buffer):
                for who, index in islice(step.positions(), _FEW // len(run.steps(buffer)) + 1):
                    try:
                        step.address(who, index)
                    except UndefinedError as error:
                        if run is self.before:
                            raise
                        culprit, kind = Write(step.access, who, index), step.access.footprint.kind
                        return Difference(
                            Symptom.UNDEFINED_ADDRESS, buffer, 0, kind, None, error, None, culprit
                        )
        return None

    def _symptom(self, expected: Element, actual: Element, kind: Type) -> Symptom | None:
        if isinstance(actual, UndefinedError):
            return Symptom.UNDEFINED_VALUE
        return Symptom.WRONG_VALUE if self.world.differ(expected, actual, kind) else None

    def _stray_reads(self) -> Iterator[Difference]:
        """Reads outside a buffer. Behind a raw pointer, that is outside the span that the input touches."""
        spans: dict[Buffer, list[int]] = {}
        for access, who, index, cell in _unchecked(self.after):
            buffer, address = access.buffer, cell.address
            assert isinstance(address, int)
            if access.value or is_in_buffer(access, address):
                continue
            if buffer not in spans:
                touched = (
                    each.address
                    for other, _, _, each in _unchecked(self.before, True)
                    if other.buffer == buffer
                )
                spans[buffer] = sorted(each for each in touched if isinstance(each, int))
            if buffer.view or not spans[buffer] or not spans[buffer][0] <= address <= spans[buffer][-1]:
                culprit = Write(access, who, index)
                yield Difference(
                    Symptom.STRAY_READ, buffer, address, access.footprint.kind, None, None, None, culprit
                )


def _value(writes: Sequence[Write]) -> Element:
    try:
        return agreed(writes)
    except UndefinedError as error:
        return error


def _unchecked(run: Execution, everywhere: bool = False) -> Iterator[tuple[Access, Who, Index, Cell]]:
    """The cells touched by accesses that no bounds check keeps safe. A large box is judged by its corners."""
    for access in run.effects:
        if (
            isinstance(access, Access)
            and not access.footprint.is_safe
            and access.buffer.origin is not Origin.WATCHED
        ):
            shape = access.footprint.shape
            is_large_box = access.footprint.find and prod(shape) > 256 and not everywhere
            places = list(product(*({0, n - 1} for n in shape)) if is_large_box else indices(shape))
            for who, index in product(filter(access.control.at, run.ids), places):
                run.world.evaluator.spend()
                if (cell := access.footprint.cell(who, index)).active:
                    yield access, who, index, cell


def _is_legal(access: Access, cell: Cell) -> bool:
    sizes, strides = cell.view.sizes, cell.view.strides
    rows_overlap = len(sizes) > 1 and strides[-1] == 1 and sizes[-2] != 1 and strides[-2] < sizes[-1]  # type: ignore[operator]
    in_buffer = access.buffer.view is None or is_in_buffer(access, cell.address)
    return bool(in_buffer and inside(cell.coordinates, sizes) and not rows_overlap)


def trials(pair: Pair, inputs: Inputs, subgroup: int = 0) -> Iterator[Trial]:
    """The schedules worth trying. With an open number of subgroups, one of them runs alone."""
    subgroups = (subgroup,) if pair.is_open else tuple(range(pair.after.subgroups))
    yield Trial(inputs, Schedule.ASCENDING, subgroups)
    if pair.after.per_subgroup and len(subgroups) > 1:
        yield Trial(inputs, Schedule.DESCENDING, subgroups)


def first_difference(
    pair: Pair, trial: Trial, prover: Prover, work: float, hint: tuple[Buffer, int] | None = None
) -> tuple[Comparison, Difference, int | None] | None:
    """The run, its first difference, and how many cells differ if all could be compared."""
    with suppress(UndefinedError, ExhaustedError):
        run = Comparison(pair, trial, prover, work)
        differences = run.differences(hint) if run.is_valid() else iter(())
        if (first := next(differences, None)) is None:
            return None
        count = None
        run.world.evaluator.limit = run.world.evaluator.work + 4 * _FEW
        with suppress(UndefinedError, ExhaustedError):
            same = (each for each in chain([first], differences) if each.buffer == first.buffer)
            count = len(
                {
                    each.address
                    for each in same
                    if (each.symptom is Symptom.STRAY_READ) == (first.symptom is Symptom.STRAY_READ)
                }
            )
        if pair.splits and len(trial.subgroups) > 1:
            with suppress(UndefinedError, ExhaustedError):
                if not Comparison(pair, replace(trial, schedule=Schedule.IN_STEP), prover, work).again(first):
                    first = replace(first, symptom=Symptom.RACE)
        return run, first, count
    return None

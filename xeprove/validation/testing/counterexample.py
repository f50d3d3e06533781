"""Describes a difference between two concrete runs as a counterexample."""

import math
import shlex
from dataclasses import replace
from typing import NamedTuple

from xeprove.ir.core import Op, Type
from xeprove.results.counterexample import Counterexample
from xeprove.results.errors import InternalError
from xeprove.semantics import floats
from xeprove.semantics.concrete import constant
from xeprove.semantics.effects import Access, Precondition
from xeprove.semantics.memory import Buffer
from xeprove.semantics.values import Scalar, Thread
from xeprove.toolchain.run_line import with_header
from xeprove.validation.hints.tiles import likely_tiles
from xeprove.validation.testing.cell_map import cell_map
from xeprove.validation.testing.differential import Difference, RunComparison, Symptom
from xeprove.validation.testing.divergence import first_diverging
from xeprove.validation.testing.runs import Run
from xeprove.validation.testing.slices import slices
from xeprove.validation.testing.steps import coordinates_of
from xeprove.xegpu.indices import Index, dot, inside

_MAX_NAMED = 4
_MAX_INPUTS_SHOWN = 16

Shown = int | float | str | None


class _CellIndex(NamedTuple):
    at: Index
    # Whether that is an index under the buffer's declared view. If not, it is the number of an element.
    is_declared: bool


def describe(run: RunComparison, found: Difference) -> tuple[str, Counterexample]:
    """The message and the counterexample. The difference is first found again in a fresh run."""
    pair = run.pair
    replay = RunComparison(pair, run.trial, run.prover, math.inf)
    if found.source and found.buffer:
        for each in (replay.source, replay.target):
            each.last_writes(found.buffer, found.address)
            each.inputs_read.clear()
    if replay.again(found) is None:
        raise InternalError(f"a difference of the kind {found.symptom} does not replay")
    origins = (
        [[], []]
        if found.violation
        else [_origins(replay.source, replay.target), _origins(replay.target, replay.source)]
    )
    count = (
        run.cells_differing(found.buffer)
        if found.buffer and not found.output and not found.violation
        else None
    )
    op, (thread, turn) = _diverging(run, found), _responsible(run, found)
    actor = _thread_name(run, thread, turn)
    message = _message(run, found, actor)

    notes = [f"the first op that diverges is {op.name}, at line {op.line}"]
    if found.symptom is Symptom.NEVER_WRITTEN and thread:
        notes.append(f"the layout gives this cell to {actor.rstrip(',')}")
    if (found.source or found.output) and any(origins):
        notes.append(f"the value should have come from {_listed(origins[0])}")
        if found.symptom is not Symptom.NEVER_WRITTEN:
            notes[-1] += f"; it came from {_listed(origins[1])}"
    if found.symptom is Symptom.RACE:
        notes.append(f"subgroups race for it, and here, {run.trial.schedule.value}")
    if found.buffer and count and count > 1:
        notes.append(f"{count} cells of {found.buffer.name} differ in this run")
    inputs = _inputs(run)
    setting = "".join(f"; {name} = {value}" for name, value in list(inputs.items())[:_MAX_INPUTS_SHOWN])
    notes.append(f"before the run, {run.trial.inputs.description}{setting}")

    has_cell = found.symptom is not Symptom.UNDEFINED_ADDRESS
    is_lane = pair.target.per_lane and not pair.splits
    values = {
        "symptom": str(found.symptom),
        "op": op.name,
        "line": op.line,
        "buffer": found.buffer and found.buffer.name,
        "cell": list(_place(found.buffer, found.address, found.kind).at)
        if has_cell and found.buffer and found.kind
        else None,
        "id": thread and (thread.lane if is_lane else thread.subgroup),
        "subgroup": thread and thread.subgroup,
        "lane": thread.lane if thread and pair.target.per_lane else None,
        "round": turn,
        "expected": _shown(found.expected, found.kind),
        "actual": _shown(found.actual, found.kind),
        "expected_from": origins[0][:_MAX_NAMED],
        "actual_from": origins[1][:_MAX_NAMED],
        "cells_differing": count,
        "inputs": {"seed": run.trial.inputs.seed, **inputs},
    }
    reproducers, options = {}, pair.options
    if options.source:
        ids = (
            None if pair.launch.is_open else pair.launch.subgroups,
            pair.launch.lanes if pair.target.per_lane else 1,
        )
        remarks = [f"WITNESS: {message}", *(f"{note[0].upper()}{note[1:]}." for note in notes[1:])]
        reproducers["mlir"] = with_header(options.source.text, options.passes, *ids, remarks)
    name = pair.source.function.attributes.get("sym_name", "")
    subject = f"@{name}" + (f" through {shlex.join(options.passes)}" if options.passes else "")
    example = Counterexample(subject, values, tuple(notes), reproducers=reproducers)
    if options.is_illustrated:
        place = (
            _place(found.buffer, found.address, found.kind) if found.buffer and found.kind else ((), False)
        )
        example = replace(example, traces=slices(run, found, op, _shown), maps=cell_map(run, found, *place))
    return message, example


def _inputs(run: RunComparison) -> dict[str, int]:
    """The scalars that the run looked at, and the cells that hold something else than the seed says."""
    given, kinds = run.trial.inputs, run.pair.source.memory.kinds
    of_floats = {buffer.name for buffer, kind in kinds.items() if kind.kind == "float"}
    scalars = {
        name: n
        for name, n in run.domain.used.items()
        if not name.endswith(".address") or name in given.parameters
    }
    return scalars | {
        f"{name}+{position}": n for (name, position), n in given.cells.items() if name not in of_floats
    }


def _message(run: RunComparison, found: Difference, actor: str) -> str:
    if found.violation and isinstance(cause := found.violation.cause, Precondition):
        whose = (
            f", for {actor.rstrip(',')}" if run.pair.target.per_lane or run.pair.target.per_subgroup else ""
        )
        return f"the output has undefined behaviour{whose}: {cause.op.name} {cause.violation}"
    assert found.buffer and found.kind
    cell = _cell(found.buffer, found.address, found.kind)
    expected, actual = _shown(found.expected, found.kind), _shown(found.actual, found.kind)
    writes = not found.culprit or found.culprit.access.value
    if found.symptom is Symptom.UNDEFINED_ADDRESS:
        why = " (an offset that has no operand)" if run.target.has_lost_operand else ""
        return f"{actor} {'writes to' if writes else 'reads'} {found.buffer.name} at an undefined place{why}"
    if found.violation:
        bounds = "the buffer" if found.buffer.view else "what the input touches"
        return f"{actor} {'writes' if writes else 'reads'} {cell}, which is outside {bounds}"
    if found.expected is None:
        return f"{cell} should be left alone, but {actor} writes {actual}"
    if found.actual is None:
        return f"{cell} should be {expected}, but is never written"
    if found.actual.is_undefined:
        actual = "poison" if found.actual.is_poison else "an undefined value"
    verb = "writes" if not found.output else "returns" if found.buffer.name.startswith("result") else "passes"
    return f"{cell} should be {expected}, but {actor} {verb} {actual}"


def _diverging(run: RunComparison, found: Difference) -> Op:
    pair = run.pair
    if found.output:
        return first_diverging(run, run.outputs[found.output[0]].op)
    if found.source:
        return first_diverging(run, found.source.access.op)
    if not found.culprit:
        assert found.violation
        op = found.violation.cause.op
        counterparts = (
            each for each in pair.source.function.walk() if (each.line, each.column) == (op.line, op.column)
        )
        return next(counterparts, op) if pair.options.is_located else op
    culprit = found.culprit.access
    near = [
        each.op for each in _accesses(run.source, culprit.buffer) if bool(each.value) == bool(culprit.value)
    ]
    same_line = [op for op in near if op.line == culprit.op.line and pair.options.is_located]
    return first_diverging(run, (same_line or near or [pair.source.function])[0])


def _accesses(run: Run, buffer: Buffer) -> list[Access]:
    return [each for each in run.effects if isinstance(each, Access) and each.buffer == buffer]


def _responsible(run: RunComparison, found: Difference) -> tuple[Thread | None, int | None]:
    """The thread and round of the wrong access, or those that should have written the cell."""
    if found.output:
        return found.output[1], 0
    if found.culprit:
        op, is_located = found.culprit.access.op, run.pair.options.is_located
        ops = (each.op for each in _accesses(run.target, found.culprit.access.buffer))
        siblings = [each for each in ops if each.name == op.name and (each.line == op.line or not is_located)]
        return found.culprit.thread, list(dict.fromkeys(siblings)).index(op)
    if found.violation:
        return found.violation.thread, 0
    assert found.source
    whole, position = found.source.access, found.source.position
    for part in run.target.stores.get(whole.buffer, [])[:1]:
        shapes = whole.footprint.shape, part.footprint.shape
        for turn, tile in enumerate(
            likely_tiles(run.pair, whole.op, (*whole.op.operands, *whole.op.results), *shapes)
        ):
            for threads in run.target.by_subgroup:
                lane, index = tile.locate(threads[0], position)
                thread = Thread(threads[0].subgroup, lane or 0)
                is_held = inside(index, shapes[1]) and tile.place(thread, index) == position
                if is_held and whole.control.at(run.pair.source.thread(thread)):
                    return thread, turn
    return None, None


def _thread_name(run: RunComparison, thread: Thread | None, turn: int | None) -> str:
    if thread is None:
        return "no id"
    target = run.pair.target
    levels = ((target.per_lane, f"lane {thread.lane}"), (target.per_subgroup, f"subgroup {thread.subgroup}"))
    return (" of ".join(name for is_told, name in levels if is_told) or "the output") + (
        f", in round {turn}," if turn else ""
    )


def _origins(run: Run, other: Run) -> list[str]:
    """The cells that one run read for the value. Those that the other did not read come first."""
    cells = sorted(run.inputs_read, key=lambda cell: cell in other.inputs_read)
    return [_cell(buffer, address, run.program.memory.kinds[buffer]) for buffer, address in cells]


def _listed(cells: list[str]) -> str:
    more = f" and {len(cells) - _MAX_NAMED} more cells" if len(cells) > _MAX_NAMED else ""
    return ", ".join(cells[:_MAX_NAMED]) + more or "no cell of memory"


def _place(buffer: Buffer, address: int, kind: Type) -> _CellIndex:
    view = buffer.view
    if (
        view
        and buffer.bits >= kind.bits
        and (found := coordinates_of(view, address, buffer.bits)) is not None
    ) and view.offset + dot(found, view.strides) == address // buffer.bits:
        return _CellIndex(found, is_declared=True)
    return _CellIndex((address // kind.bits,), is_declared=False)


def _cell(buffer: Buffer, address: int, kind: Type) -> str:
    at, is_declared = _place(buffer, address, kind)
    if not is_declared:
        return f"{buffer.name}+{at[0]}"
    low = address % buffer.bits
    piece = f"bits {low} to {low + kind.bits - 1} of " if kind.bits < buffer.bits else ""
    return f"{piece}{buffer.name}{list(at) if at else ''}"


def _shown(value: Scalar | None, kind: Type | None) -> Shown:
    """As a JSON value."""
    if value is None or kind is None:
        return None
    if value.is_undefined:
        return "undefined"
    if kind.kind != "float":
        return int(constant(value.bits))
    number = floats.decode(int(constant(value.bits)), kind)
    if math.isnan(number):
        return "nan"
    if not math.isfinite(number) or str(number) == "-0.0":
        return str(number)
    return int(number) if number.is_integer() and abs(number) < 2**53 else float(f"{number:.9g}")

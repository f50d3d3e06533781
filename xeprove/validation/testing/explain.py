"""Tells a difference between two concrete runs as a counterexample."""

import math
import shlex
from typing import Any

from xeprove.ir.core import Op, Type
from xeprove.results.counterexample import Counterexample
from xeprove.results.errors import InternalError
from xeprove.semantics import floats
from xeprove.semantics.effects import Buffer
from xeprove.semantics.values import Element, UndefinedError, Who
from xeprove.smt.solver import Prover
from xeprove.toolchain.run_line import with_header
from xeprove.validation.execution import Execution
from xeprove.validation.hints.tiles import likely_tiles
from xeprove.validation.steps import coordinates_of
from xeprove.validation.testing.differential import Comparison, Difference, Symptom
from xeprove.validation.testing.localise import first_diverging
from xeprove.xegpu.indices import Index, dot

_MAX_NAMED = 4


def describe(
    run: Comparison, found: Difference, count: int | None, prover: Prover
) -> tuple[str, Counterexample]:
    """The message and the counterexample. The difference is first found again in a fresh run."""
    pair = run.pair
    replay = Comparison(pair, run.trial, prover, math.inf)
    if found.source:
        for each in (replay.before, replay.after):
            each.last_writes(found.buffer, found.address)
            each.sources.clear()
    if replay.again(found) is None:
        raise InternalError(
            f"the difference at {_cell(found.buffer, found.address, found.kind)} does not replay"
        )
    sources = [_sources(replay.before, replay.after), _sources(replay.after, replay.before)]
    op = _diverging(run, found)
    who, turn = _responsible(run, found)
    cell, worker = _cell(found.buffer, found.address, found.kind), _worker(run, who, turn)
    expected, actual = _shown(found.expected, found.kind), _shown(found.actual, found.kind)
    message = _message(found, cell, worker, expected, actual)
    notes = [f"the first op that diverges is {op.name}, at line {op.line}"]
    if found.symptom is Symptom.NEVER_WRITTEN and who:
        notes.append(f"the layout gives this cell to {worker.rstrip(',')}")
    if (found.source or found.result) and any(sources):
        notes.append(f"the value should have come from {_listed(sources[0])}")
        if found.symptom is not Symptom.NEVER_WRITTEN:
            notes[-1] += f"; it came from {_listed(sources[1])}"
    if found.symptom is Symptom.RACE:
        notes.append(f"subgroups race for it, and here, {run.trial.schedule.value}")
    if count and count > 1 and found.symptom is not Symptom.UNDEFINED_ADDRESS:
        notes.append(f"{count} cells of {found.buffer.name} differ in this run")
    parameters = {name: value for name, value in run.world.used.items() if not name.endswith(".address")}
    of_floats = {
        buffer.name for buffer, (kind, _) in run.before.element_types.items() if kind.kind == "float"
    }
    cells = {
        _named(*cell): value for cell, value in run.trial.inputs.cells.items() if cell[0] not in of_floats
    }
    setting = "".join(f"; {name} = {value}" for name, value in list({**parameters, **cells}.items())[:16])
    notes.append(f"before the run, {run.trial.inputs.filling}{setting}")
    values = {
        "symptom": str(found.symptom),
        "op": op.name,
        "line": op.line,
        "buffer": found.buffer.name,
        "cell": None
        if found.symptom is Symptom.UNDEFINED_ADDRESS
        else list(_coordinates(found.buffer, found.address, found.kind) or [found.address]),
        "id": None if who is None else who.lane if pair.after.per_lane and not pair.splits else who.subgroup,
        "subgroup": who.subgroup if who else None,
        "lane": who.lane if who and pair.after.per_lane else None,
        "round": turn,
        "expected": expected,
        "actual": actual,
        "expected_from": sources[0][:_MAX_NAMED],
        "actual_from": sources[1][:_MAX_NAMED],
        "cells_differing": count,
        "inputs": {"seed": run.trial.inputs.seed, **parameters, **cells},
    }
    reproducers = {}
    if pair.options.source:
        ids = (None if pair.is_open else pair.after.subgroups, pair.after.lanes if pair.after.per_lane else 1)
        remarks = [f"WITNESS: {message}", *(f"{note[0].upper()}{note[1:]}." for note in notes[1:])]
        reproducers["mlir"] = with_header(pair.options.source.text, pair.options.passes, *ids, remarks)
    name = pair.before.function.attributes.get("sym_name", "")
    subject = f"@{name}" + (f" through {shlex.join(pair.options.passes)}" if pair.options.passes else "")
    return message, Counterexample(subject, values, tuple(notes), reproducers=reproducers)


def _message(found: Difference, cell: str, worker: str, expected: Any, actual: Any) -> str:
    verb = "returns" if found.result else "writes"
    match found.symptom:
        case Symptom.NEVER_WRITTEN:
            return f"{cell} should be {expected}, but is never written"
        case Symptom.EXTRA_WRITE:
            return f"{cell} should be left alone, but {worker} writes {actual}"
        case Symptom.UNDEFINED_ADDRESS:
            return f"{worker} writes to {found.buffer.name} at an undefined place ({found.actual})"
        case Symptom.STRAY_READ:
            bounds = "the buffer" if found.buffer.view else "what the input touches"
            return f"{worker} reads {cell}, which is outside {bounds}"
    if found.actual is None:
        return f"{cell} should be {expected}, but is never written"
    cause = f" ({found.actual})" if isinstance(found.actual, UndefinedError) else ""
    return f"{cell} should be {expected}, but {worker} {verb} {actual}{cause}"


def _diverging(run: Comparison, found: Difference) -> Op:
    function = run.pair.before.function
    if found.result:
        return first_diverging(run, function.body.ops[-1])
    if found.source:
        return first_diverging(run, found.source.access.op)
    assert found.culprit
    culprit = found.culprit.access
    near = [
        effect.op
        for effect in run.before.effects
        if getattr(effect, "buffer", None) == found.buffer
        and bool(getattr(effect, "value", None)) == bool(culprit.value)
    ]
    same_line = [op for op in near if op.line == culprit.op.line and run.pair.options.is_located]
    return first_diverging(run, (same_line or near or [function])[0])


def _responsible(run: Comparison, found: Difference) -> tuple[Who | None, int | None]:
    """The id and round of the faulty access, or those that should have written the cell."""
    if found.result:
        return found.result[1], 0
    if found.culprit:
        op = found.culprit.access.op
        siblings = [
            each.op
            for each in run.after.effects
            if getattr(each, "buffer", None) == found.buffer
            and each.op.name == op.name
            and (each.op.line == op.line or not run.pair.options.is_located)
        ]
        return found.culprit.who, list(dict.fromkeys(siblings)).index(op)
    assert found.source
    whole = found.source.access
    for part in run.after.stores.get(found.buffer, [])[:1]:
        shapes = whole.footprint.shape, part.footprint.shape
        tiles = likely_tiles(run.pair, whole.op, (*whole.op.operands, *whole.op.results), *shapes)
        for turn, tile in enumerate(tiles):
            for team in run.after.teams:
                lane, index = tile.locate(team[0], found.source.position)
                who = Who(team[0].subgroup, lane or 0)
                is_held = (
                    all(x in range(n) for x, n in zip(index, shapes[1]))
                    and tile.place(who, index) == found.source.position
                )
                if is_held and whole.control.at(run.pair.before.who(who)):
                    return who, turn
    return None, None


def _worker(run: Comparison, who: Who | None, turn: int | None) -> str:
    if who is None:
        return "no id"
    after = run.pair.after
    names = [f"lane {who.lane}"] * after.per_lane + [f"subgroup {who.subgroup}"] * after.per_subgroup
    return (" of ".join(names) or "the output") + (f", in round {turn}," if turn else "")


def _sources(run: Execution, other: Execution) -> list[str]:
    """The cells that one run read for the value. Those that the other did not read come first."""
    cells = sorted(run.sources, key=lambda cell: cell in other.sources)
    return [_cell(buffer, address, run.element_types[buffer][0]) for buffer, address in cells]  # type: ignore[arg-type]


def _listed(cells: list[str]) -> str:
    more = f" and {len(cells) - _MAX_NAMED} more cells" if len(cells) > _MAX_NAMED else ""
    return ", ".join(cells[:_MAX_NAMED]) + more or "no cell of memory"


def _coordinates(buffer: Buffer, address: int, kind: Type) -> Index | None:
    """The index of an address under the buffer's declared view, if it has one."""
    view = buffer.view
    found = coordinates_of(view, address) if view and buffer.bits in (0, kind.bits) else None
    return found if view and found is not None and view.offset + dot(found, view.strides) == address else None


def _named(name: str, address: int) -> str:
    return f"{name}+{address}"


def _cell(buffer: Buffer, address: int, kind: Type) -> str:
    at = _coordinates(buffer, address, kind)
    return _named(buffer.name, address) if at is None else f"{buffer.name}{list(at) if at else ''}"


def _shown(value: Element, kind: Type) -> Any:
    """As a JSON value."""
    if value is None or isinstance(value, UndefinedError):
        return value and "undefined"
    if kind.kind != "float":
        return value
    number = floats.rounded(value, kind)
    if not math.isfinite(number):
        return str(number)
    return int(number) if number.is_integer() and abs(number) < 2**53 else float(f"{number:.9g}")

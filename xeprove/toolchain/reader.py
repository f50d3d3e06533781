"""The one way into MLIR: mlir-opt prints generic form, and `ir.parser` parses that."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from xeprove.ir import source
from xeprove.ir.core import Op
from xeprove.ir.source import Chunk
from xeprove.results.errors import InputError
from xeprove.toolchain.opt import HOW_TO_GET, MlirOpt, Outcome, Status, installed

MAX_OPS = 200_000

# Everything up to the first string that is not closed, on which xdsl's lexer would take exponential time.
_CLOSED_STRINGS = re.compile(r"""(?:[^"]++|"(?:[^"\\\n\v\f]++|\\["nt\\]|\\[0-9A-Fa-f]{2})*+")*+""")


@dataclass(frozen=True)
class Reading:
    """What came of one chunk: its module, or else the error."""

    chunk: Chunk
    module: Op | None = None
    error: InputError | None = None
    # What mlir-opt said, if it ran. It tells a crash or a hang from a refusal.
    outcome: Outcome | None = None


def read_file(path: str | Path, tool: MlirOpt | None) -> list[Reading]:
    """Each chunk of a file, or of standard input for `-`. With no tool, only generic form is read.

    Raises InputError only if the file as a whole is unusable.
    """
    file, text = source.load(path)
    return read_text(text, file, tool)


def read_text(text: str, file: str, tool: MlirOpt | None) -> list[Reading]:
    return read_chunks(required_chunks(text, file), tool)


def required_chunks(text: str, file: str) -> list[Chunk]:
    """Raises InputError if the text has nothing but comments."""
    chunks = source.chunks(text, file)
    if not chunks:
        raise InputError("holds no MLIR", file)
    return chunks


def read_chunks(chunks: Sequence[Chunk], tool: MlirOpt | None, passes: Sequence[str] = ()) -> list[Reading]:
    """Each chunk after the given passes, in few processes. Ops keep their places in the chunk."""
    if tool is None and passes:
        raise InputError(f"running a pass needs mlir-opt; {HOW_TO_GET}")
    readings: dict[int, Reading] = {}
    for n, chunk in enumerate(chunks):
        try:
            source.check(chunk)
            if tool is None:
                readings[n] = Reading(chunk, _read_without_tool(chunk))
        except InputError as error:
            readings[n] = Reading(chunk, error=error)
    if tool is not None:
        waiting = [n for n in range(len(chunks)) if n not in readings]
        outcomes = tool.run_many([source.without_locations(chunks[n].text) for n in waiting], passes)
        readings.update({n: read_outcome(outcome, chunks[n]) for n, outcome in zip(waiting, outcomes)})
    return [readings[n] for n in range(len(chunks))]


def read_with_any(
    chunks: Sequence[Chunk],
    tool: MlirOpt | None,
    read: Callable[[Sequence[Chunk], MlirOpt | None], list[Reading]] = read_chunks,
) -> tuple[MlirOpt | None, list[Reading]]:
    """Where a tool that the user did not name refuses a chunk, another that reads them all is used."""
    readings = read(chunks, tool)
    is_refused = any(reading.outcome and reading.outcome.status is Status.REFUSED for reading in readings)
    if tool and tool.is_default and is_refused:
        for other in (other for other in installed(tool.timeout) if other != tool):
            again = read(chunks, other)
            if all(reading.module for reading in again):
                return other, again
    return tool, readings


def read_outcome(outcome: Outcome, chunk: Chunk) -> Reading:
    """The module that mlir-opt printed for a chunk."""
    if not outcome.ok:
        return Reading(chunk, None, failure_error(outcome, chunk), outcome)
    try:
        return Reading(chunk, _parse(outcome.output, chunk, located=True), None, outcome)
    except InputError as error:
        return Reading(chunk, None, error, outcome)


def failure_error(outcome: Outcome, chunk: Chunk) -> InputError:
    prefix = {Status.CRASHED: "mlir-opt crashed: ", Status.HUNG: "mlir-opt hung: "}.get(outcome.status, "")
    return chunk.error(prefix + outcome.cause, outcome.line)


@dataclass(frozen=True)
class PrintedModule:
    """A module as text, which is cheap to compare, to hash and to send to another process."""

    chunk: Chunk
    # What mlir-opt printed for the chunk, or None if the chunk is in generic form and is read as it is.
    text: str | None

    def parse(self) -> Op:
        """Raises InputError."""
        if self.text is None:
            return _read_without_tool(self.chunk)
        return _parse(self.text, self.chunk, located=True)


def _read_without_tool(chunk: Chunk) -> Op:
    if not chunk.is_generic:
        raise chunk.error(f"this is not in generic form, so reading it needs mlir-opt; {HOW_TO_GET}")
    return _parse(source.without_aliases(chunk), chunk, located=False)


def _parse(text: str, chunk: Chunk, located: bool) -> Op:
    # xdsl takes a third of a second to import.
    from xeprove.ir.parser import parse_generic

    if text.count('"(') > MAX_OPS:
        raise chunk.error(f"the module has more than the limit of {MAX_OPS:,} ops")
    if not text.strip():
        raise chunk.error("mlir-opt printed nothing for this module")
    if (closed := _CLOSED_STRINGS.match(text)) and closed.end() < len(text):
        line = None if located else text.count("\n", 0, closed.end()) + 1
        raise chunk.error("a string is not closed on its line, or has an unknown escape", line)
    return parse_generic(text, chunk, located)

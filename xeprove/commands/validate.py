"""`validate`: whether passes kept the meaning of each kernel in a file."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from xeprove.ir import source
from xeprove.results.errors import InputError
from xeprove.results.verdict import Report
from xeprove.runner.settings import Settings
from xeprove.runner.workers import Workers
from xeprove.smt.solver import Prover
from xeprove.toolchain import opt
from xeprove.toolchain.reader import Reading, read_chunks
from xeprove.toolchain.run_line import read_header
from xeprove.validation.pair import MAX_LANES, MAX_SUBGROUPS, Options
from xeprove.validation.pipeline import Compilation, compile_chunks, results_of

# The compiler gets at least this many seconds, however short the time for a proof is.
_LEAST_COMPILE_TIME = 10.0


@dataclass(frozen=True)
class _Task:
    compilation: Compilation
    options: Options

    def __call__(self, prover: Prover) -> Report:
        return results_of(self.compilation, prover, self.options)


def validate(
    path: str | Path,
    settings: Settings,
    passes: Sequence[str] = (),
    after: str | Path | None = None,
    subgroups: int | None = None,
    lanes: int | None = None,
) -> Report:
    """Validate the passes, or the output in `after`, or else what the file's header names."""
    if passes and after:
        raise InputError("give --pass or --after, not both")
    file, text = source.load(path)
    if not passes and not after:
        header = read_header(text, file)
        if header is None:
            raise InputError(
                "has no `// RUN: mlir-opt ...` line that names a pass; give --pass or --after", file
            )
        passes = header.passes
        subgroups = header.subgroups if subgroups is None else subgroups
        lanes = header.lanes if lanes is None else lanes
    with Workers(settings) as workers:
        return _validate(file, text, after, _options(passes, subgroups, lanes), workers)


def validate_by_header(path: str | Path, workers: Workers) -> Report | None:
    """Validate a file as its `// RUN:` and `// IDS:` lines say. None if they name no pass of mlir-opt."""
    file, text = source.load(path)
    header = read_header(text, file)
    if header is None:
        return None
    return _validate(file, text, None, _options(header.passes, header.subgroups, header.lanes), workers)


def _options(passes: Sequence[str], subgroups: int | None, lanes: int | None) -> Options:
    for name, count, most in (("subgroups", subgroups, MAX_SUBGROUPS), ("lanes", lanes, MAX_LANES)):
        if count is not None and not 1 <= count <= most:
            raise InputError(f"the number of {name} must be between 1 and {most}, not {count}")
    if any(not name.strip("- ") for name in passes):
        raise InputError("--pass needs the name of a pass")
    return Options(subgroups=subgroups, lanes=lanes, passes=tuple(name.lstrip("-") for name in passes))


def _validate(file: str, text: str, after: str | Path | None, options: Options, workers: Workers) -> Report:
    settings = workers.settings
    seconds = max(settings.timeout, _LEAST_COMPILE_TIME)
    tool = (opt.find if after else opt.require)(settings.mlir_opt, seconds)
    chunks = source.chunks(text, file)
    if not chunks:
        raise InputError("holds no MLIR", file)
    if after is None:
        assert tool
        compilations = compile_chunks(chunks, tool, options.passes)
    else:
        name, output = source.load(after)
        outputs = source.chunks(output, name)
        if len(outputs) != len(chunks):
            raise InputError(f"has {len(outputs)} modules, but {file} has {len(chunks)}", name)
        compilations = [
            Compilation(*sides)
            for sides in zip(_read(chunks, tool), ((each,) for each in _read(outputs, tool)))
        ]
        options = replace(options, is_located=False)
    reports = workers.run([_Task(compilation, options) for compilation in compilations], "validating")
    return sum(reports, Report(tools={"mlir-opt": tool.version} if tool else {}))


def _read(chunks: Sequence[source.Chunk], tool: opt.MlirOpt | None) -> list[Reading]:
    """Some passes print attributes that mlir-opt then refuses. Generic form can be read without it."""
    readings = read_chunks(chunks, tool)
    for position, reading in enumerate(readings):
        if reading.outcome and "being used with order" in reading.outcome.cause and reading.chunk.is_generic:
            (readings[position],) = read_chunks([reading.chunk], None)
    return readings

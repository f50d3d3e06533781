"""Finds mlir-opt, runs it on one module or a batch, and tells how it ended."""

import os
import re
import shutil
import signal
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from enum import Enum
from functools import cache
from itertools import accumulate

from xeprove import time_limits
from xeprove.results.errors import InputError
from xeprove.results.verdict import Report
from xeprove.toolchain.process import MAX_OUTPUT_BYTES, MEMORY_VARIABLE, Ending, FinishedProcess, execute
from xeprove.toolchain.release import LLVM_22, LLVM_23, MAIN, Release, release_of, version_note

VARIABLE = "XEPROVE_MLIR_OPT"
NO_MESSAGE = "it failed with no message"
HOW_TO_GET = (
    "install it (`tools/get-mlir DIR 23` in the repository of xeprove, or `apt install mlir-22-tools`), "
    f"or name yours with --mlir-opt or {VARIABLE}"
)

# The latest release comes first, since main moves.
_PREFERRED = (LLVM_23, MAIN, LLVM_22)

# Generic form, with every alias expanded and each op's place in the input.
GENERIC = (
    "--mlir-print-op-generic",
    "--mlir-print-debuginfo",
    "--mlir-print-local-scope",
    "--mlir-print-elementsattrs-with-hex-if-larger=-1",
)

# The signals that a program brings on itself. Any other may have come from outside.
CRASH_SIGNALS = (signal.SIGSEGV, signal.SIGABRT, signal.SIGFPE, signal.SIGILL, signal.SIGTRAP)

_BATCH = 200
_SPLIT = "// xeprove: next module"
# An op that does not exist. Its error message marks the end of a module on standard error.
_FENCE = "xeprove_fence"
_FENCE_ERROR = re.compile(rf"^.*error: .*{_FENCE}.*\n{_FENCE}\n\^\n", re.MULTILINE)
_PLACE = re.compile(r'(?:within split at <stdin>:(\d+) offset |<stdin>)("?):(\d+)(?=:\d)')
_ERROR = re.compile(
    r"^(?:<stdin>:(\d+):\d+: |<unknown>:0: |loc\(.*?\): |[^\s:]+:\d+:\d+: |)error: (.*)$", re.MULTILINE
)
_GENERIC_OP = re.compile(r'"[\w.$-]+"\s*\(')
_OUT_OF_MEMORY = re.compile(r"LLVM ERROR: out of memory|std::bad_alloc")
_FRAME = re.compile(r"^ *#?\d+ .*?0x[0-9a-f]+ (mlir::[\w:]+)", re.MULTILINE)


class Status(Enum):
    OK = "ok"
    # It gave a diagnostic and stopped.
    REFUSED = "refused"
    CRASHED = "crashed"
    HUNG = "hung"


@dataclass(frozen=True)
class Outcome:
    """What mlir-opt made of one module. Lines in both texts count from the start of that module."""

    status: Status
    output: str = ""
    diagnostics: str = ""
    # What went wrong, in one line, and the line of the input where it did, if that is known.
    cause: str = ""
    line: int | None = None
    # Whether the machine ended the run, and not the compiler: by a kill, or for lack of time or memory.
    is_cut_short: bool = False

    @property
    def ok(self) -> bool:
        return self.status is Status.OK


@dataclass(frozen=True)
class MlirOpt:
    path: str
    # Seconds for one process.
    timeout: float = time_limits.PROPERTY
    # Whether xeprove picked it from PATH, since the user named none.
    is_default: bool = field(default=False, kw_only=True)

    @property
    def version(self) -> str:
        """Such as "22.1.8"."""
        return _version(self.path)

    @property
    def release(self) -> Release:
        return release_of(self.version)

    def run(self, text: str, passes: Sequence[str] = (), generic: bool = True) -> Outcome:
        """Run the passes, each `name` or `name=options`, on one module."""
        finished = self._execute(text, passes, generic)
        said = finished.errors
        if finished.ending is Ending.TIMED_OUT:
            return Outcome(Status.HUNG, "", said, f"no answer within {self.timeout:g} s", is_cut_short=True)
        if finished.ending is Ending.FLOODED:
            cause = f"it printed more than the limit of {MAX_OUTPUT_BYTES // 2**20} MiB"
            return Outcome(Status.CRASHED, "", said, cause, is_cut_short=True)
        if finished.code == 0:
            return Outcome(Status.OK, finished.output, said)
        return _crash(finished.code, said) if _is_crash(finished.code, said) else _refusal(said)

    def run_many(
        self, texts: Sequence[str], passes: Sequence[str] = (), generic: bool = True
    ) -> list[Outcome]:
        """As `run` on each text, in few processes. A crash or a hang costs only its own module."""
        outcomes: dict[int, Outcome] = {}
        waiting = [n for n, text in enumerate(texts) if "xeprove" not in text or _fits_a_batch(text)]
        while len(waiting) > 1:
            batch = waiting[:_BATCH]
            done, stopped_at = self._run_batch([texts[n] for n in batch], passes, generic)
            outcomes.update(zip(batch, done))
            if stopped_at is not None:
                # Run alone, so that no module takes the blame for damage done by an earlier one.
                outcomes[batch[stopped_at]] = self.run(texts[batch[stopped_at]], passes, generic)
            waiting = [n for n in waiting if n not in outcomes]
        return [outcomes.get(n) or self.run(text, passes, generic) for n, text in enumerate(texts)]

    def _command(self, passes: Sequence[str], generic: bool) -> list[str]:
        return [self.path, "--mlir-disable-threading", *(GENERIC if generic else ()), *map(flag, passes)]

    def _execute(self, text: str, passes: Sequence[str], generic: bool, *options: str) -> FinishedProcess:
        # An op of an unknown dialect can be written only in generic form. Without one, a misspelt
        # dialect stays an error.
        unregistered = ["--allow-unregistered-dialect"] if _GENERIC_OP.search(text) else []
        return execute([*self._command(passes, generic), *unregistered, *options], text, self.timeout)

    def _run_batch(
        self, texts: list[str], passes: Sequence[str], generic: bool
    ) -> tuple[list[Outcome], int | None]:
        """The outcomes of a prefix of the texts, and the text that stopped the process, if one did."""
        pieces = [f"{text}\n{_SPLIT}\n{_FENCE}\n{_SPLIT}\n" for text in texts]
        starts = [0, *accumulate(piece.count("\n") for piece in pieces)]
        splitting = [f"--split-input-file={_SPLIT}", f"--output-split-marker={_SPLIT}"]
        finished = self._execute("".join(pieces), passes, generic, *splitting)
        # Standard output is buffered, so after a crash it may hold fewer modules than were finished.
        outputs = finished.output.split(f"{_SPLIT}\n")[:-1:2]
        diagnostics = _FENCE_ERROR.split(finished.errors)[:-1]
        outcomes = []
        for start, printed, said in zip(starts, outputs, diagnostics):
            printed, said = _renumbered(printed, start), _renumbered(said, start)
            outcomes.append(Outcome(Status.OK, printed, said) if printed.strip() else _refusal(said))
        if len(diagnostics) < len(texts):
            return outcomes, len(diagnostics)
        return outcomes, len(outcomes) if len(outcomes) < len(texts) else None


def flag(name: str) -> str:
    return f"--{name.lstrip('-')}"


def find(path: str | None = None, timeout: float = time_limits.PROPERTY) -> MlirOpt | None:
    """The tool that `path` or the environment names, else the first that is `installed`, else None."""
    timeout = max(timeout, time_limits.LEAST_COMPILATION)
    if named := path or os.environ.get(VARIABLE):
        return named_tool(named, "--mlir-opt" if path else VARIABLE, timeout)
    return next(installed(timeout), None)


def require(path: str | None = None, timeout: float = time_limits.PROPERTY) -> MlirOpt:
    tool = find(path, timeout)
    if tool is None:
        raise InputError(f"mlir-opt was not found; {HOW_TO_GET}")
    return tool


def named_tool(name: str, origin: str, timeout: float) -> MlirOpt:
    found = shutil.which(os.path.expanduser(name))
    if found is None:
        raise InputError(f"{origin} names '{name}', which is not a program that can be run")
    return MlirOpt(found, max(timeout, time_limits.LEAST_COMPILATION))


def installed(timeout: float) -> Iterator[MlirOpt]:
    """The tools on PATH, supported releases first. A plain `mlir-opt` is the user's own choice."""
    plain = shutil.which("mlir-opt")
    own = ["mlir-opt"] if plain and not version_note(_version(plain)) else []
    supported = [f"mlir-opt-{release.major}" for release in _PREFERRED]
    others = [f"mlir-opt-{major}" for major in range(40, 19, -1)]
    for name in dict.fromkeys([*own, *supported, "mlir-opt", *others]):
        if found := shutil.which(name):
            yield MlirOpt(found, timeout, is_default=True)


def report_on(tool: MlirOpt | None) -> Report:
    """What every command says of its compiler: the version, which was picked, and how it is treated."""
    if tool is None:
        return Report()
    choice = f"using {os.path.basename(tool.path)}; --mlir-opt names another compiler"
    notes = (choice if tool.is_default else None, version_note(tool.version))
    return Report(notes=tuple(filter(None, notes)), tools={"mlir-opt": tool.version})


def first_error(diagnostics: str) -> Outcome | None:
    """The first error that mlir-opt printed, as a refusal."""
    found = _ERROR.search(diagnostics)
    if found is None:
        return None
    return Outcome(Status.REFUSED, "", diagnostics, found[2][:500], int(found[1] or 0) or None)


@cache
def _version(path: str) -> str:
    found = re.search(
        r"LLVM version (\S+)", execute([path, "--version"], "", time_limits.PROGRAM_INQUIRY).output
    )
    return found[1] if found else "unknown"


def _fits_a_batch(text: str) -> bool:
    return _FENCE not in text and _SPLIT[:-2] not in text


def _renumbered(text: str, start: int) -> str:
    """Places in a batch as places in one module. Older releases count from the split, newer from the top."""

    def place(found: re.Match[str]) -> str:
        line = int(found[3]) + (int(found[1]) - 1 if found[1] else 0)
        return f"<stdin>{found[2]}:{max(line - start, 0)}"

    return _PLACE.sub(place, text)


def _is_crash(code: int, diagnostics: str) -> bool:
    return code < 0 or code > 128 or "Stack dump:" in diagnostics or "LLVM ERROR:" in diagnostics


def _crash(code: int, diagnostics: str) -> Outcome:
    if _OUT_OF_MEMORY.search(diagnostics):
        cause = f"it ran out of memory; {MEMORY_VARIABLE} sets the limit, in GiB"
        return Outcome(Status.CRASHED, "", diagnostics, cause, is_cut_short=True)
    if said := re.search(
        r"^(LLVM ERROR: .*|.*Assertion .* failed.*|UNREACHABLE .*)$", diagnostics, re.MULTILINE
    ):
        return Outcome(Status.CRASHED, "", diagnostics, said[1][:300])
    number = -code if code < 0 else code - 128
    name = signal.strsignal(number) if 0 < number < signal.NSIG else None
    frame = _FRAME.search(diagnostics)
    cause = (name or f"exit code {code}").lower() + (f" in {frame[1]}" if frame else "")
    return Outcome(Status.CRASHED, "", diagnostics, cause, is_cut_short=number not in CRASH_SIGNALS)


class UnknownPassError(InputError):
    """The compiler has no such pass or option."""


def _refusal(diagnostics: str) -> Outcome:
    if unknown := re.search(r"Unknown command line argument '-*([^'=]*)", diagnostics):
        near = re.search(r"Did you mean '-*([^'=]*)", diagnostics)
        hint = f"; did you mean '{near[1]}'?" if near else ""
        raise UnknownPassError(f"mlir-opt has no pass or option '{unknown[1]}'{hint}")
    said = re.search(r"error: (.*)", diagnostics)
    cause = (said[1] if said else diagnostics.strip().partition("\n")[0])[:500]
    return first_error(diagnostics) or Outcome(
        Status.REFUSED, "", diagnostics, cause or NO_MESSAGE, is_cut_short=not said
    )

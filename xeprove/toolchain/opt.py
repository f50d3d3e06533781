"""Finds and runs mlir-opt: no shell, a time limit, and no process left behind."""

import os
import re
import shutil
import signal
import subprocess
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from enum import Enum
from functools import cache
from itertools import accumulate
from math import ceil

from xeprove.results.errors import InputError
from xeprove.toolchain.release import Release, release_of

VARIABLE = "XEPROVE_MLIR_OPT"
HOW_TO_GET = (
    "install it (Debian: `apt install mlir-22-tools`; conda-forge: `mlir`), "
    f"or name yours with --mlir-opt or {VARIABLE}"
)

# Generic form, with every alias expanded and each op's place in the input.
GENERIC = (
    "--mlir-print-op-generic",
    "--mlir-print-debuginfo",
    "--mlir-print-local-scope",
    "--mlir-print-elementsattrs-with-hex-if-larger=-1",
)

_BATCH = 200
_SPLIT = "// xeprove: next module"
# An op that does not exist. Its error message marks the end of a module on standard error.
_FENCE = "xeprove_fence"
_FENCE_ERROR = re.compile(rf"^.*error: .*{_FENCE}.*\n{_FENCE}\n\^\n", re.MULTILINE)
_PLACE = re.compile(r'(?:within split at <stdin>:(\d+) offset |<stdin>)("?):(\d+)(?=:\d)')
_ERROR = re.compile(r"^(?:<stdin>:(\d+):\d+: |.*?)error: (.*)$", re.MULTILINE)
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

    @property
    def ok(self) -> bool:
        return self.status is Status.OK


@dataclass(frozen=True)
class MlirOpt:
    path: str
    # Seconds for one process.
    timeout: float = 60.0

    @property
    def version(self) -> str:
        """Such as "22.1.8"."""
        return _version(self.path)

    @property
    def release(self) -> Release:
        return release_of(self.version)

    def run(self, text: str, passes: Sequence[str] = (), generic: bool = True) -> Outcome:
        """Run the passes, each `name` or `name=options`, on one module."""
        code, output, diagnostics = _execute(self._command(passes, generic), text, self.timeout)
        if code == 0:
            return Outcome(Status.OK, output, diagnostics)
        if code is None:
            return Outcome(Status.HUNG, "", diagnostics, f"no answer within {self.timeout:g} s")
        if _is_crash(code, diagnostics):
            return Outcome(Status.CRASHED, "", diagnostics, _crash_cause(code, diagnostics))
        return _refusal(diagnostics)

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

    def _run_batch(
        self, texts: list[str], passes: Sequence[str], generic: bool
    ) -> tuple[list[Outcome], int | None]:
        """The outcomes of a prefix of the texts, and the text that stopped the process, if one did."""
        pieces = [f"{text}\n{_SPLIT}\n{_FENCE}\n{_SPLIT}\n" for text in texts]
        starts = [0, *accumulate(piece.count("\n") for piece in pieces)]
        splitting = [f"--split-input-file={_SPLIT}", f"--output-split-marker={_SPLIT}"]
        _, output, errors = _execute(
            [*self._command(passes, generic), *splitting], "".join(pieces), self.timeout
        )
        # Standard output is buffered, so after a crash it may hold fewer modules than were finished.
        outputs = output.split(f"{_SPLIT}\n")[:-1:2]
        diagnostics = _FENCE_ERROR.split(errors)[:-1]
        outcomes = []
        for start, printed, said in zip(starts, outputs, diagnostics):
            printed, said = _renumbered(printed, start), _renumbered(said, start)
            outcomes.append(Outcome(Status.OK, printed, said) if printed.strip() else _refusal(said))
        if len(diagnostics) < len(texts):
            return outcomes, len(diagnostics)
        return outcomes, len(outcomes) if len(outcomes) < len(texts) else None


def flag(name: str) -> str:
    return f"--{name.lstrip('-')}"


def find(path: str | None = None, timeout: float = 60.0) -> MlirOpt | None:
    """The tool that `path` or the environment names, else the newest on PATH, else None."""
    if named := path or os.environ.get(VARIABLE):
        found = shutil.which(os.path.expanduser(named))
        if found is None:
            origin = "--mlir-opt" if path else VARIABLE
            raise InputError(f"{origin} names '{named}', which is not a program that can be run")
        return MlirOpt(found, timeout)
    names = ["mlir-opt", *(f"mlir-opt-{version}" for version in range(40, 19, -1))]
    return next((MlirOpt(found, timeout) for found in map(shutil.which, names) if found), None)


def require(path: str | None = None, timeout: float = 60.0) -> MlirOpt:
    tool = find(path, timeout)
    if tool is None:
        raise InputError(f"mlir-opt was not found; {HOW_TO_GET}")
    return tool


@cache
def _version(path: str) -> str:
    _, output, _ = _execute([path, "--version"], "", 20)
    found = re.search(r"LLVM version (\S+)", output)
    return found[1] if found else "unknown"


def _execute(command: list[str], text: str, timeout: float) -> tuple[int | None, str, str]:
    """The exit code, or None after a timeout, and both outputs."""
    try:
        process = subprocess.Popen(
            command,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            # The group lets us end a wrapper script together with its children.
            process_group=0,
        )
    except OSError as error:
        raise InputError(f"{command[0]} cannot be run: {error.strerror}") from None
    code = None
    with process:
        try:
            _limit(process.pid, timeout)
            output, errors = process.communicate(text.encode(errors="replace"), min(timeout, 10**6))
            code = process.returncode
        except subprocess.TimeoutExpired as stop:
            output, errors = stop.stdout or b"", stop.stderr or b""
        finally:
            if code is None:
                with suppress(ProcessLookupError):
                    os.killpg(process.pid, signal.SIGKILL)
                process.wait()
    return code, output.decode(errors="replace"), errors.decode(errors="replace")


def _limit(pid: int, timeout: float) -> None:
    """No core files, and an end to an endless loop even if xeprove itself is killed. Linux only."""
    with suppress(ImportError, OSError, ValueError):
        from resource import RLIMIT_CORE, RLIMIT_CPU, prlimit

        prlimit(pid, RLIMIT_CORE, (0, 0))
        prlimit(pid, RLIMIT_CPU, (ceil(min(timeout, 10**6)) + 2,) * 2)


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


def _crash_cause(code: int, diagnostics: str) -> str:
    if said := re.search(
        r"^(LLVM ERROR: .*|.*Assertion .* failed.*|UNREACHABLE .*)$", diagnostics, re.MULTILINE
    ):
        return said[1][:300]
    number = -code if code < 0 else code - 128
    cause = signal.strsignal(number) if 0 < number < signal.NSIG else None
    frame = _FRAME.search(diagnostics)
    return (cause or f"exit code {code}").lower() + (f" in {frame[1]}" if frame else "")


def _refusal(diagnostics: str) -> Outcome:
    if unknown := re.search(r"Unknown command line argument '-*([^']*)'", diagnostics):
        near = re.search(r"Did you mean '-*([^']*)'", diagnostics)
        hint = f"; did you mean '{near[1]}'?" if near else ""
        raise InputError(f"mlir-opt has no pass or option '{unknown[1]}'{hint}")
    if found := _ERROR.search(diagnostics):
        return Outcome(Status.REFUSED, "", diagnostics, found[2][:500], int(found[1] or 0) or None)
    cause = diagnostics.strip().partition("\n")[0][:500] or "it failed with no message"
    return Outcome(Status.REFUSED, "", diagnostics, cause)

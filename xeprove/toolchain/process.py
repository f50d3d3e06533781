"""Runs a program under limits on its time, memory and output, and leaves no process behind."""

import os
import re
import selectors
import signal
import subprocess
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from enum import Enum, auto
from time import monotonic, sleep

from xeprove.results.errors import InputError

MEMORY_VARIABLE = "XEPROVE_COMPILER_MEMORY"
DEFAULT_MEMORY_GIB = 4.0
MAX_OUTPUT_BYTES = 128 * 2**20

_KEPT_OF_A_FLOOD = 16 * 2**20
_PIPE_BYTES = 2**20
# In seconds. The system calls that wait overflow on a much longer time.
_LONGEST_WAIT = 10**6
# A sanitizer reserves terabytes of address space as it starts, and says this if it may not.
_SANITIZER_CANNOT_START = re.compile(r"Sanitizer.*(failed to (allocate|mmap)|can ?not mmap)|ReserveShadow")


class Ending(Enum):
    EXITED = auto()
    TIMED_OUT = auto()
    # It printed more than MAX_OUTPUT_BYTES.
    FLOODED = auto()


@dataclass(frozen=True)
class FinishedProcess:
    ending: Ending
    # Negative for a signal.
    code: int
    output: str
    errors: str


def execute(command: Sequence[str], text: str, timeout: float) -> FinishedProcess:
    """Run the command, with no shell, on this standard input."""
    memory = memory_limit()
    finished = _execute(command, text, timeout, memory)
    if memory and finished.code and _SANITIZER_CANNOT_START.search(finished.errors[:4096]):
        return _execute(command, text, timeout, 0)
    return finished


def memory_limit() -> int:
    """The bytes that a compiler may take, or 0 for any number."""
    given = os.environ.get(MEMORY_VARIABLE) or str(DEFAULT_MEMORY_GIB)
    if not re.fullmatch(r"\d{1,6}(\.\d+)?", given):
        raise InputError(f"{MEMORY_VARIABLE} must be a number of GiB, or 0 for no limit, not '{given}'")
    return int(float(given) * 2**30)


def _execute(command: Sequence[str], text: str, timeout: float, memory: int) -> FinishedProcess:
    deadline, pipe = monotonic() + min(timeout, _LONGEST_WAIT), subprocess.PIPE
    with _process_group() as group:
        try:
            process = subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=pipe, process_group=group)
        except OSError as error:
            raise InputError(f"{command[0]} cannot be run: {error.strerror}") from None
        with process:
            try:
                _limit(process.pid, memory)
                ending, output, errors = _exchange(process, text.encode(errors="replace"), deadline)
            finally:
                os.killpg(group, signal.SIGKILL)
                process.kill()
    if ending is not Ending.EXITED:
        del output[_KEPT_OF_A_FLOOD:], errors[_KEPT_OF_A_FLOOD:]
    return FinishedProcess(
        ending, process.returncode, output.decode(errors="replace"), errors.decode(errors="replace")
    )


@contextmanager
def _process_group() -> Iterator[int]:
    """A group whose leader kills it when our end of a pipe closes, as it does even if we are killed."""
    leader = ["/bin/sh", "-c", "read line; kill -s KILL 0"]
    nowhere = subprocess.DEVNULL
    with subprocess.Popen(
        leader, stdin=subprocess.PIPE, stdout=nowhere, stderr=nowhere, process_group=0
    ) as it:
        yield it.pid


def _limit(pid: int, memory: int) -> None:
    """No core files, and no more memory than this. Only Linux can limit another process."""
    with suppress(ImportError, OSError, ValueError):
        from resource import RLIMIT_CORE, RLIMIT_DATA, prlimit

        prlimit(pid, RLIMIT_CORE, (0, 0))
        if memory:
            prlimit(pid, RLIMIT_DATA, (memory, prlimit(pid, RLIMIT_DATA)[1]))


def _exchange(
    process: "subprocess.Popen[bytes]", data: bytes, deadline: float
) -> tuple[Ending, bytearray, bytearray]:
    """`communicate`, with a limit on what is read."""
    assert process.stdin and process.stdout and process.stderr
    unsent, output, errors = memoryview(data), bytearray(), bytearray()
    os.set_blocking(process.stdin.fileno(), False)
    with suppress(ImportError, OSError):
        from fcntl import F_SETPIPE_SZ, fcntl

        fcntl(process.stderr, F_SETPIPE_SZ, _PIPE_BYTES)
    with selectors.DefaultSelector() as selector:
        selector.register(process.stdin, selectors.EVENT_WRITE)
        selector.register(process.stdout, selectors.EVENT_READ, output)
        selector.register(process.stderr, selectors.EVENT_READ, errors)
        while selector.get_map():
            if monotonic() >= deadline:
                return Ending.TIMED_OUT, output, errors
            if len(output) + len(errors) > MAX_OUTPUT_BYTES:
                return Ending.FLOODED, output, errors
            for key, _ in selector.select(deadline - monotonic()):
                if key.fileobj is process.stdin:
                    try:
                        unsent = unsent[os.write(key.fd, unsent) :]
                    except BrokenPipeError:
                        unsent = unsent[:0]
                    if not unsent:
                        selector.unregister(process.stdin)
                        process.stdin.close()
                elif piece := os.read(key.fd, _PIPE_BYTES):
                    key.data.extend(piece)
                    if len(piece) < 4096:
                        # LLVM writes to standard error a token at a time. Waking for each costs us both.
                        sleep(0.002)
                else:
                    selector.unregister(key.fileobj)
    try:
        process.wait(max(deadline - monotonic(), 0))
    except subprocess.TimeoutExpired:
        return Ending.TIMED_OUT, output, errors
    return Ending.EXITED, output, errors

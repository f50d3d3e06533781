"""Turns whatever stops a command into a message and an exit code."""

import os
import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from threading import Timer, current_thread, main_thread
from typing import NoReturn, TextIO

from xeprove.report.phrases import printable_lines
from xeprove.results.errors import InputError, InternalError
from xeprove.results.verdict import Exit

# As a shell reports a command that a signal ended: 128 and the signal's number.
INTERRUPTED = 130
PIPE_CLOSED = 141
TERMINATED = 143


class Terminated(BaseException):
    """SIGTERM arrived. As an exception, it ends workers and removes drafts on its way out."""


_STOPS: dict[int, type[BaseException]] = {signal.SIGINT: KeyboardInterrupt, signal.SIGTERM: Terminated}


def complain(message: object) -> None:
    try:
        print("xeprove: " + "\n  ".join(printable_lines(message)), file=sys.stderr, flush=True)
    except OSError:
        _abandon(sys.stderr)


def guarded(command: Callable[[], int]) -> int:
    try:
        with _stopping_on_signals():
            code = command()
            sys.stdout.flush()
            return code
    except BaseException as error:
        if isinstance(error, SystemExit) or os.environ.get("XEPROVE_TRACEBACK"):
            raise
        message, code = _explain(error)
    try:
        sys.stdout.flush()
    except OSError:
        _abandon(sys.stdout)
    complain(message)
    return code


def _explain(error: BaseException) -> tuple[str, int]:
    match error:
        case InputError():
            return f"error: {error}", Exit.UNUSABLE
        case InternalError():
            return f"internal error: {error}", Exit.INTERNAL
        case KeyboardInterrupt():
            return "interrupted", INTERRUPTED
        case Terminated():
            return "terminated", TERMINATED
        case BrokenPipeError():
            return "the output was closed before all of it was written", PIPE_CLOSED
        case OSError(strerror=str(cause)):
            return f"error: {error.filename or 'cannot write'}: {cause}", Exit.UNUSABLE
        case MemoryError():
            return "internal error: out of memory", Exit.INTERNAL
    advice = "This is a bug in xeprove. Set XEPROVE_TRACEBACK=1 to see where it lies."
    return f"internal error: {type(error).__name__}: {error}\n{advice}", Exit.INTERNAL


@contextmanager
def _stopping_on_signals() -> Iterator[None]:
    """Make SIGINT and SIGTERM come out as exceptions, wherever in Z3's bindings they strike."""
    if current_thread() is not main_thread():
        yield
        return
    arrived: list[int] = []

    def stop(number: int, _: object) -> NoReturn:
        arrived.append(number)
        raise _STOPS[number]

    def unraisable(lost: "sys.UnraisableHookArgs") -> None:
        # Python discards an exception that is raised inside a finalizer, so the signal is sent again.
        if arrived and lost.exc_type in _STOPS.values():
            again = Timer(0.01, os.kill, (os.getpid(), arrived[-1]))
            again.daemon = True
            again.start()
        elif not arrived:
            hook(lost)

    handlers = {number: signal.signal(number, stop) for number in _STOPS}
    hook, sys.unraisablehook = sys.unraisablehook, unraisable
    try:
        yield
    except Exception:
        # ctypes turns the exception into one of its own.
        if arrived:
            raise _STOPS[arrived[-1]] from None
        raise
    finally:
        if not arrived:
            sys.unraisablehook = hook
        for number, handler in handlers.items():
            signal.signal(number, handler)


def _abandon(stream: TextIO) -> None:
    """Drop what a stream still holds, which Python would try to write again as it exits."""
    with suppress(OSError), open(os.devnull, "wb") as nowhere:
        os.dup2(nowhere.fileno(), stream.fileno())

"""Turns whatever stops a command into a message and an exit code."""

import os
import signal
import sys
from collections.abc import Callable

from xeprove.cli.signals import STOPS, Stopped, stopping_on_signals
from xeprove.cli.streams import abandon, prepare_streams
from xeprove.report.phrases import printable_lines, without_log_commands
from xeprove.results.errors import InputError, InternalError
from xeprove.results.inputs import recording_inputs
from xeprove.results.verdict import Exit

# A shell reports a command that a signal ended as this number plus the signal's.
_SIGNALLED = 128


def complain(message: object) -> None:
    text = without_log_commands("xeprove: " + "\n  ".join(printable_lines(message)))
    try:
        print(text, file=sys.stderr, flush=True)
    except OSError:
        abandon(sys.stderr)


def guarded(command: Callable[[], int]) -> int:
    prepare_streams()
    try:
        with stopping_on_signals(), recording_inputs():
            try:
                return command()
            finally:
                _flush()
    except BaseException as error:
        if isinstance(error, SystemExit) or os.environ.get("XEPROVE_TRACEBACK"):
            raise
        message, code = _explain(error)
    complain(message)
    return code


def _flush() -> None:
    try:
        sys.stdout.flush()
    except BaseException:
        abandon(sys.stdout)
        raise


def _explain(error: BaseException) -> tuple[str, int]:
    match error:
        case InputError():
            return f"error: {error}", Exit.UNUSABLE
        case InternalError():
            return f"internal error: {error}", Exit.INTERNAL
        case KeyboardInterrupt():
            number = error.signal if isinstance(error, Stopped) else signal.SIGINT
            return STOPS[number], _SIGNALLED + number
        case BrokenPipeError():
            return "the output was closed before all of it was written", _SIGNALLED + signal.SIGPIPE
        case OSError(strerror=str(cause)):
            return f"error: {error.filename or 'cannot write'}: {cause}", Exit.UNUSABLE
        case MemoryError():
            return "internal error: out of memory", Exit.INTERNAL
    advice = "This is a bug in xeprove. Set XEPROVE_TRACEBACK=1 to see where it lies."
    return f"internal error: {type(error).__name__}: {error}\n{advice}", Exit.INTERNAL

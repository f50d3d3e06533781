"""Lets Ctrl-C and SIGTERM through while Z3 is at work.

Left alone, Z3 takes SIGINT for itself and may answer as after a timeout, so the run goes on. And
Python runs no signal handler until Z3 returns.
"""

import os
import signal
import sys
from _thread import start_new_thread
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from threading import current_thread, main_thread

_INSIDE = ContextVar("interruptible", default=False)


def is_interruptible() -> bool:
    """Whether the caller is inside `interruptible`, where Z3 must leave SIGINT alone."""
    return _INSIDE.get()


@contextmanager
def interruptible() -> Iterator[None]:
    """Inside, either signal cancels the running query, so that Python's own handler runs at once."""
    if current_thread() is not main_thread():
        yield
        return
    reader, writer = os.pipe()
    os.set_blocking(writer, False)
    # Not a Thread, whose presence keeps workers from being forked. This one holds no lock as it waits.
    start_new_thread(_cancel_on_signals, (reader,))
    old_writer, was_inside = signal.set_wakeup_fd(writer), _INSIDE.get()
    _INSIDE.set(True)
    try:
        yield
    finally:
        signal.set_wakeup_fd(old_writer)
        _INSIDE.set(was_inside)
        os.close(writer)


def _cancel_on_signals(reader: int) -> None:
    while number := os.read(reader, 1):
        if number[0] in (signal.SIGINT, signal.SIGTERM):
            # No query can be running before z3 has been imported in full.
            with suppress(KeyError, AttributeError):
                sys.modules["z3"].main_ctx().interrupt()
    os.close(reader)

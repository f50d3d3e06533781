"""Lets Ctrl-C and SIGTERM through while Z3 is at work.

Left alone, Z3 takes SIGINT for itself and may answer as after a timeout, so the run goes on. And
Python runs no signal handler until Z3 returns.
"""

import os
import signal
from _thread import start_new_thread
from collections.abc import Iterator
from contextlib import contextmanager
from threading import current_thread, main_thread

import z3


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
    before = signal.set_wakeup_fd(writer), z3.get_param("ctrl_c")
    z3.set_param("ctrl_c", False)
    try:
        yield
    finally:
        signal.set_wakeup_fd(before[0])
        z3.set_param("ctrl_c", before[1])
        os.close(writer)


def _cancel_on_signals(reader: int) -> None:
    while number := os.read(reader, 1):
        if number[0] in (signal.SIGINT, signal.SIGTERM):
            z3.main_ctx().interrupt()
    os.close(reader)

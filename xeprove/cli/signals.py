"""Makes Ctrl-C, SIGTERM and SIGHUP all come out as an interrupt, which tidies up on its way out."""

import os
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from math import inf
from threading import Timer, current_thread, main_thread
from time import monotonic

STOPS = {signal.SIGINT: "interrupted", signal.SIGTERM: "terminated", signal.SIGHUP: "hung up"}

# `timeout` and a closing terminal send their signal twice. Within these seconds, a second one is an echo.
_ECHO = 1.0


class Stopped(KeyboardInterrupt):
    def __init__(self, number: int) -> None:
        super().__init__(number)
        self.signal = signal.Signals(number)


@contextmanager
def stopping_on_signals() -> Iterator[None]:
    """Once a signal has arrived, the block ends in Stopped, whatever it makes of the first exception."""
    if current_thread() is not main_thread():
        yield
        return
    arrived: list[int] = []
    raised = -inf

    def stop(number: int, _: object) -> None:
        nonlocal raised
        if monotonic() - raised > _ECHO:
            raised = monotonic()
            arrived.append(number)
            raise Stopped(number)

    def unraisable(lost: "sys.UnraisableHookArgs") -> None:
        nonlocal raised
        # Python discards an exception that is raised inside a finalizer, so the signal is sent again.
        if lost.exc_type is Stopped:
            again = Timer(0.01, os.kill, (os.getpid(), arrived[-1]))
            again.daemon = True
            again.start()
            raised = -inf
        elif not arrived:
            hook(lost)

    # Under nohup, a hang-up is meant to be ignored.
    heeded = [each for each in STOPS if each != signal.SIGHUP or signal.getsignal(each) != signal.SIG_IGN]
    handlers = {number: signal.signal(number, stop) for number in heeded}
    hook, sys.unraisablehook = sys.unraisablehook, unraisable
    held = signal.pthread_sigmask(signal.SIG_BLOCK, ())
    try:
        signal.pthread_sigmask(signal.SIG_UNBLOCK, STOPS)
        yield
    except (Exception, KeyboardInterrupt):
        # ctypes, for one, turns the exception into one of its own.
        if not arrived:
            raise
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, held)
        if not arrived:
            sys.unraisablehook = hook
        for number, handler in handlers.items():
            signal.signal(number, handler)
    if arrived:
        raise Stopped(arrived[0])

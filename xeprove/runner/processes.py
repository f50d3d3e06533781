"""Worker processes on this machine.

`concurrent.futures` cannot stop a task that is running, and a proof may run for minutes. `pebble` can,
but its workers share one pipe, and it hangs when one of them is killed in the middle of an answer.
"""

import multiprocessing
import os
import signal
import sys
import threading
from collections import deque
from contextlib import suppress
from dataclasses import dataclass
from multiprocessing.connection import Connection, wait
from multiprocessing.process import BaseProcess
from time import monotonic
from typing import Any

from xeprove import time_limits
from xeprove.results.errors import InternalError
from xeprove.runner.tasks import ProverOptions, run_batch
from xeprove.smt.interrupts import interruptible


@dataclass(eq=False)
class _Batch:
    pool: "Processes"
    question: bytes
    answer: bytes | None = None
    cancelled: bool = False

    def result(self) -> bytes:
        while self.answer is None:
            self.pool.advance()
        return self.answer

    def cancel(self) -> None:
        self.cancelled = True


@dataclass(eq=False)
class _Worker:
    process: BaseProcess
    pipe: Connection
    batch: _Batch | None = None

    def lost(self) -> InternalError:
        self.process.join(time_limits.WORKER_EXIT)
        code = self.process.exitcode or 0
        how = f"was killed ({signal.strsignal(-code)})" if code < 0 else f"ended with exit code {code}"
        return InternalError(
            f"a worker process {how} before it gave its verdicts; if memory ran out, lower --jobs"
        )


class Processes:
    """Up to `size` workers, started as they are needed. Each has one batch at a time."""

    def __init__(self, size: int, options: ProverOptions) -> None:
        self.size = size
        self._options = options
        self._workers: list[_Worker] = []
        self._waiting: deque[_Batch] = deque()

    def submit(self, batch: bytes) -> _Batch:
        self._waiting.append(pending := _Batch(self, batch))
        self._hand_out()
        return pending

    def advance(self) -> None:
        """Wait until some worker answers."""
        busy = {worker.pipe: worker for worker in self._workers if worker.batch}
        ready = wait(list(busy))
        for worker in (worker for pipe, worker in busy.items() if pipe in ready):
            assert worker.batch
            try:
                worker.batch.answer = worker.pipe.recv_bytes()
            except (EOFError, OSError):
                raise worker.lost() from None
            worker.batch = None
        self._hand_out()

    def close(self) -> None:
        for worker in self._workers:
            if worker.batch and worker.process.is_alive() and worker.process.pid:
                os.kill(worker.process.pid, signal.SIGINT)
            else:
                worker.process.kill()
        deadline = monotonic() + time_limits.WORKER_EXIT
        try:
            for worker in self._workers:
                worker.process.join(max(0, deadline - monotonic()))
        finally:
            for worker in self._workers:
                worker.process.kill()
                worker.process.join()
                worker.pipe.close()

    def _hand_out(self) -> None:
        while self._waiting and (worker := self._idle()):
            batch = self._waiting.popleft()
            if not batch.cancelled:
                worker.batch = batch
                try:
                    worker.pipe.send_bytes(batch.question)
                except OSError:
                    raise worker.lost() from None

    def _idle(self) -> _Worker | None:
        if idle := next((worker for worker in self._workers if not worker.batch), None):
            return idle
        if len(self._workers) == self.size:
            return None
        # A fork starts at once, but is safe only while no other thread can hold a lock.
        forks = sys.platform == "linux" and threading.active_count() == 1
        context: Any = multiprocessing.get_context("fork" if forks else "spawn")
        ours, theirs = context.Pipe()
        process = context.Process(target=_serve, args=(theirs, self._options), daemon=True)
        with theirs:
            process.start()
        self._workers.append(_Worker(process, ours))
        return self._workers[-1]


def _serve(pipe: Connection, options: ProverOptions) -> None:
    with suppress(KeyboardInterrupt, EOFError, OSError), interruptible():
        signal.signal(signal.SIGINT, _interrupt_once)
        signal.signal(signal.SIGTERM, _interrupt_once)
        # The parent decides what a hang-up means, and a worker ends with it.
        signal.signal(signal.SIGHUP, lambda *_: None)
        # An interrupt that strikes inside a finalizer is lost. The parent then kills this process.
        sys.unraisablehook = lambda _: None
        threading.Thread(target=_end_with_parent, daemon=True).start()
        prover = options.prover()
        while True:
            pipe.send_bytes(run_batch(pipe.recv_bytes(), prover))
    os._exit(1)


def _interrupt_once(*_: object) -> None:
    """Ctrl-C comes twice, from the terminal and from `close`. The second must not cut short the tidying."""
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: None)
    raise KeyboardInterrupt


def _end_with_parent() -> None:
    parent = multiprocessing.parent_process()
    assert parent
    parent.join()
    os.kill(os.getpid(), signal.SIGINT)
    threading.Event().wait(time_limits.WORKER_EXIT)
    os._exit(1)

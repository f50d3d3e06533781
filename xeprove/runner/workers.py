"""Runs tasks, here or on other processes, and returns their results in order."""

import gc
import pickle
from collections import deque
from collections.abc import Generator, Iterator, Sequence
from contextlib import ExitStack, closing
from itertools import islice
from pathlib import Path
from typing import Self, TypeVar

from xeprove.runner.cache import Cache
from xeprove.runner.settings import Settings
from xeprove.runner.tasks import Pending, Pool, ProverOptions, Task
from xeprove.smt.interrupts import interruptible

__all__ = ["Task", "Workers"]

T = TypeVar("T")

# Tasks travel in batches, which stay small enough that every worker gets many.
_BATCHES_PER_WORKER = 32
_MAX_BATCH = 32


class Workers:
    """The processes of one run. Each has one prover, so that its tasks share equal queries."""

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        emit = Path(settings.emit_smt).absolute() if settings.emit_smt else None
        self._options = ProverOptions(settings.timeout, emit)
        self._prover = self._options.prover()
        self._cache = Cache(settings)
        self._pool: Pool | None = None
        self._stack = ExitStack()

    def __enter__(self) -> Self:
        self._stack.enter_context(interruptible())
        # Terms are many and hold no cycles, so frequent collections only cost time.
        self._stack.callback(gc.set_threshold, *gc.get_threshold())
        gc.set_threshold(100_000)
        return self

    def __exit__(self, *_: object) -> None:
        pool, self._pool = self._pool, None
        with self._stack:
            if pool:
                pool.close()

    def run(self, tasks: Sequence[Task[T]], label: str) -> Iterator[T]:
        """Each result as soon as it and those before it are in. The caller may stop early."""
        keys = [self._cache.key(task) for task in tasks]
        known = [self._cache.read(key) for key in keys]
        missing = [task for task, result in zip(tasks, known) if result is None]
        with closing(self._compute(missing, label, len(tasks))) as fresh:
            for done, (key, result) in enumerate(zip(keys, known)):
                if result is None:
                    result = next(fresh)
                    self._cache.write(key, result)
                self.settings.progress(label, done + 1, len(tasks))
                yield result

    def _compute(self, tasks: Sequence[Task[T]], label: str, total: int) -> Generator[T, None, None]:
        if not self.settings.scheduler and (self.settings.jobs == 1 or (len(tasks) == 1 and not self._pool)):
            self.settings.progress(label, total - len(tasks), total)
            yield from (task(self._prover) for task in tasks)
            return
        pool = self._pool = self._pool or self._open_pool()
        ahead = pool.size * _BATCHES_PER_WORKER
        size = max(1, min(len(tasks) // ahead, _MAX_BATCH))
        batches = (pickle.dumps(list(tasks[start : start + size])) for start in range(0, len(tasks), size))
        sent: deque[Pending] = deque()
        try:
            sent.extend(map(pool.submit, islice(batches, 2 * ahead)))
            self.settings.progress(label, total - len(tasks), total)
            while sent:
                results, error = pickle.loads(sent[0].result())
                sent.popleft()
                sent.extend(map(pool.submit, islice(batches, 1)))
                yield from results
                if error:
                    raise error
        finally:
            for each in sent:
                each.cancel()

    def _open_pool(self) -> Pool:
        if self.settings.scheduler:
            from xeprove.runner.cluster import Cluster

            return Cluster(self.settings.scheduler, self._options)
        from xeprove.runner.processes import Processes

        return Processes(self.settings.jobs, self._options)

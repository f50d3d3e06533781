"""Workers on a Dask cluster."""

from dataclasses import dataclass
from functools import lru_cache
from threading import Lock
from time import monotonic
from typing import Any
from uuid import uuid4

from xeprove import time_limits
from xeprove.results.errors import InputError, InternalError
from xeprove.runner.keys import engine_key
from xeprove.runner.tasks import ProverOptions, run_batch
from xeprove.smt.solver import Prover

# Z3's context, and the table of terms, serve one thread at a time.
_ONE_AT_A_TIME = Lock()


@dataclass(frozen=True)
class _Batch:
    future: Any

    def result(self) -> bytes:
        from distributed import KilledWorker

        last_seen_workers = monotonic()
        while monotonic() - last_seen_workers < time_limits.CLUSTER_WITHOUT_WORKERS:
            try:
                return bytes(self.future.result(timeout=1))
            except TimeoutError:
                last_seen_workers = monotonic() if self.future.client.nthreads() else last_seen_workers
            except KilledWorker:
                raise InternalError("a Dask worker was killed before it gave its verdicts") from None
            except InputError:
                raise
            except Exception as error:
                raise InternalError(f"the Dask cluster failed: {type(error).__name__}: {error}") from None
        raise InputError(f"the Dask cluster has had no workers for {time_limits.CLUSTER_WITHOUT_WORKERS:g} s")

    def cancel(self) -> None:
        self.future.release()


class Cluster:
    def __init__(self, address: str, options: ProverOptions) -> None:
        try:
            from distributed import Client
        except ImportError:
            raise InputError("--scheduler needs Dask: install xeprove with its extra, `dask`") from None
        try:
            self._client = Client(address, timeout=time_limits.CLUSTER_CONNECTION, set_as_default=False)
        except (OSError, ValueError) as error:
            raise InputError(f"no Dask scheduler answers at '{address}': {error}") from None
        self._options = options
        self._run = uuid4().hex
        self.size = max(1, len(self._client.nthreads()))

    def submit(self, batch: bytes) -> _Batch:
        # Tasks go as bytes, since Dask would otherwise walk into their fields and rebuild them.
        return _Batch(self._client.submit(_work, batch, self._run, self._options, engine_key(), pure=False))

    def close(self) -> None:
        self._client.close()


def _work(batch: bytes, run: str, options: ProverOptions, engine: str) -> bytes:
    if engine != engine_key():
        raise InputError(
            "a Dask worker has other versions of Python, xeprove or its libraries than this machine"
        )
    with _ONE_AT_A_TIME:
        return run_batch(batch, _prover(run, options))


@lru_cache(maxsize=2)
def _prover(run: str, options: ProverOptions) -> Prover:
    return options.prover()

"""What a task is, and how a batch of them runs in another process."""

import pickle
from dataclasses import dataclass
from pathlib import Path
from traceback import format_exc
from typing import Any, Protocol, TypeVar

from xeprove.results.errors import InputError, InternalError
from xeprove.smt.solver import Prover

T_co = TypeVar("T_co", covariant=True)


class Task(Protocol[T_co]):
    """A picklable unit of work whose result depends on its fields alone.

    The cache relies on that: a task holds a kernel's text, not its path, and the compiler as an MlirOpt.
    """

    def __call__(self, prover: Prover, /) -> T_co: ...


class Pending(Protocol):
    """A batch that has been sent off."""

    def result(self) -> bytes: ...

    def cancel(self) -> None: ...


class Pool(Protocol):
    """Other processes, which answer each batch with `run_batch`."""

    @property
    def size(self) -> int: ...

    def submit(self, batch: bytes) -> Pending: ...

    def close(self) -> None: ...


@dataclass(frozen=True)
class ProverOptions:
    timeout: float
    emit: Path | None

    def prover(self) -> Prover:
        return Prover(self.timeout, self.emit)


def run_batch(batch: bytes, prover: Prover) -> bytes:
    """From pickled tasks to their pickled results, with the error that stopped the batch, if any."""
    results: list[Any] = []
    try:
        for task in pickle.loads(batch):
            results.append(task(prover))
        return pickle.dumps((results, None))
    except (InputError, InternalError, OSError) as error:
        return pickle.dumps((results, error))
    except Exception as error:
        # Not every exception survives pickling, so it travels as text.
        internal = InternalError(f"{type(error).__name__}: {error}")
        internal.add_note(format_exc())
        return pickle.dumps(([], internal))

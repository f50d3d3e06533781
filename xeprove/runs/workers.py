"""Runs tasks, here or on other processes, and returns their results in order."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from types import TracebackType
from typing import Protocol, Self, TypeVar

from xeprove.runs.settings import Settings
from xeprove.solver.prover import Prover

T_co = TypeVar("T_co", covariant=True)
T = TypeVar("T")


class Task(Protocol[T_co]):
    """A picklable unit of work whose result depends on its fields alone."""

    def __call__(self, prover: Prover, /) -> T_co: ...


class Workers:
    """The processes of one run. Each has one prover, so that its tasks share equal queries."""

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self._prover = Prover(settings.timeout, Path(settings.emit_smt) if settings.emit_smt else None)

    def __enter__(self) -> Self:
        return self

    def __exit__(
        self, kind: type[BaseException] | None, error: BaseException | None, trace: TracebackType | None
    ) -> None:
        return None

    def run(self, tasks: Sequence[Task[T]], label: str) -> Iterator[T]:
        for done, task in enumerate(tasks):
            self.settings.progress(label, done, len(tasks))
            yield task(self._prover)
        self.settings.progress(label, len(tasks), len(tasks))

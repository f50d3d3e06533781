"""The options that every job takes."""

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path


def _quiet(label: str, done: int, total: int) -> None:
    """The default progress callback, which shows nothing."""


@dataclass(frozen=True, kw_only=True)
class Settings:
    # Seconds for each property.
    timeout: float = 60.0
    jobs: int = 1
    cache: str | Path | None = None
    emit_smt: str | Path | None = None
    mlir_opt: str | None = None
    # The address of a Dask scheduler that runs the tasks in place of local processes.
    scheduler: str | None = None
    # Called with a label, the tasks done and the tasks in all.
    progress: Callable[[str, int, int], None] = field(default=_quiet, compare=False)

"""The options that every job takes."""

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from xeprove import time_limits
from xeprove.results.errors import InputError

MAX_JOBS = 512


def _quiet(label: str, done: int, total: int) -> None:
    """The default progress callback, which shows nothing."""


@dataclass(frozen=True, kw_only=True)
class Settings:
    # Seconds for each property.
    timeout: float = time_limits.PROPERTY
    jobs: int = 1
    cache: str | Path | None = None
    emit_smt: str | Path | None = None
    mlir_opt: str | None = None
    # The chip whose `hardware-limits` are checked.
    target: str | None = None
    # The address of a Dask scheduler that runs the tasks in place of local processes.
    scheduler: str | None = None
    # Called with a label, the tasks done and the tasks in all.
    progress: Callable[[str, int, int], None] = field(default=_quiet, compare=False)

    def __post_init__(self) -> None:
        if not self.timeout > 0:
            raise InputError(f"--timeout must be a positive number of seconds, not {self.timeout:g}")
        if not 1 <= self.jobs <= MAX_JOBS:
            raise InputError(f"--jobs must be between 1 and {MAX_JOBS}, not {self.jobs}")
        for flag, folder in (("--cache", self.cache), ("--emit-smt", self.emit_smt)):
            if folder and Path(folder).exists() and not Path(folder).is_dir():
                raise InputError(f"is not a folder, which {flag} needs", str(folder))

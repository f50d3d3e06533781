"""The files that a run has taken as input, which none of its outputs may replace."""

import os
import stat
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path

# A file is known by its device and inode, since many paths can lead to it.
Identity = tuple[int, int]

_INPUTS: ContextVar[set[Identity]] = ContextVar("inputs")


@contextmanager
def recording_inputs() -> Iterator[None]:
    token = _INPUTS.set(set())
    try:
        yield
    finally:
        _INPUTS.reset(token)


def record_input(file: str | Path | int) -> None:
    """The file is a path or a descriptor. Outside `recording_inputs`, this does nothing."""
    if found := _regular_file(file):
        _INPUTS.get(set()).add(found)


def is_input(file: str | Path) -> bool:
    return _regular_file(file) in _INPUTS.get(set())


def _regular_file(file: str | Path | int) -> Identity | None:
    try:
        status = os.stat(file)
    except (OSError, ValueError):
        return None
    return (status.st_dev, status.st_ino) if stat.S_ISREG(status.st_mode) else None

"""Turns the paths on a command line into files."""

import os
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from xeprove.results.errors import InputError
from xeprove.results.inputs import record_input

SPECS = (".yaml", ".yml")
KERNELS = (".mlir",)
STANDARD_INPUT = "-"


def find_files(paths: Iterable[str | Path], suffixes: Sequence[str]) -> tuple[list[str], list[InputError]]:
    """Each named file, and the files with these suffixes in each folder, less hidden ones."""
    files: dict[object, str] = {}
    errors: list[InputError] = []
    for given in paths:
        found = [Path(given)]
        if os.path.isdir(given):
            found = []
            for each in sorted(
                each for each in _walk(Path(given), errors) if each.suffix.lower() in suffixes
            ):
                # Reading a named pipe would wait for ever. A broken link gets its error when it is read.
                if os.path.exists(each) and not os.path.isfile(each):
                    errors.append(InputError("is not a regular file", str(each)))
                else:
                    found.append(each)
            if not found:
                errors.append(InputError(f"the folder holds no {' or '.join(suffixes)} file", str(given)))
        for each in found:
            files.setdefault(each.absolute(), str(each))
            record_input(each)
    return list(files.values()), errors


def _walk(root: Path, errors: list[InputError]) -> Iterator[Path]:
    """Links to folders are followed last, so that each is visited once, under its own name if it can be."""

    def unreadable(error: OSError) -> None:
        errors.append(InputError(f"cannot be read: {error.strerror}", error.filename))

    seen: set[str] = set()
    waiting = deque([root])
    while waiting:
        for folder, folders, names in os.walk(waiting.popleft(), onerror=unreadable):
            if (real := os.path.realpath(folder)) in seen:
                folders.clear()
                continue
            seen.add(real)
            folders[:] = sorted(name for name in folders if not name.startswith("."))
            waiting += (link for name in folders if (link := Path(folder, name)).is_symlink())
            yield from (Path(folder, name) for name in names if not name.startswith("."))

"""Turns the paths on a command line into files."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from xeprove.results.errors import InputError

SPECS = (".yaml", ".yml")
KERNELS = (".mlir",)
STANDARD_INPUT = "-"


def find_files(paths: Iterable[str | Path], suffixes: Sequence[str]) -> tuple[list[str], list[InputError]]:
    """Each named file, and the files with these suffixes in each folder, less hidden ones."""
    files: dict[object, str] = {}
    errors: list[InputError] = []
    for given in paths:
        path = Path(given)
        found = [path]
        if path.is_dir():
            found = sorted(
                each
                for each in path.rglob("*")
                if each.suffix.lower() in suffixes
                and not each.is_dir()
                and not any(part.startswith(".") for part in each.relative_to(path).parts)
            )
            if not found:
                errors.append(InputError(f"the folder holds no {' or '.join(suffixes)} file", str(given)))
        for each in found:
            files.setdefault(each.absolute(), str(each))
    return list(files.values()), errors

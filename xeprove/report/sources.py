"""The lines of the files that results point at."""

import os
from pathlib import Path

from xeprove.results.errors import InputError, read_text
from xeprove.results.verdict import Result

# A result names a file of a shipped rule set from here, as in "llvm22/layout.py".
_SHIPPED = Path(__file__).parents[1] / "rules" / "sets"


def real_file(file: str) -> str | None:
    """The file on this machine that a result names. Standard input and generated inputs have none."""
    return next((path for path in (file, str(_SHIPPED / file)) if os.path.isfile(path)), None)


def file_of(result: Result) -> str:
    """A result of `prove` names a whole shipped set, which has one file for each group of properties."""
    part = f"{result.file}/{result.check}.py"
    return part if os.path.isfile(_SHIPPED / part) else result.file


def lines_of(file: str) -> list[str]:
    try:
        return read_text(path).split("\n") if (path := real_file(file)) else []
    except InputError:
        return []

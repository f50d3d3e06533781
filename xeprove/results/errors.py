"""The two ways a run goes wrong: the user's input, or xeprove itself."""

from collections.abc import Iterable
from difflib import get_close_matches
from pathlib import Path

MAX_FILE_BYTES = 16 * 2**20


class InputError(Exception):
    """An input is unusable. `file` and `line` say where, when that is known."""

    def __init__(self, cause: str, file: str | None = None, line: int | None = None) -> None:
        super().__init__(cause, file, line)
        self.cause = cause
        self.file = file
        self.line = line

    def at(self, file: str | None, line: int | None) -> "InputError":
        """This error, placed at the given line unless it has a place already."""
        return self if self.file else InputError(self.cause, file, line)

    def __str__(self) -> str:
        place = ":".join(str(part) for part in (self.file, self.line) if part)
        return f"{place}: {self.cause}" if place else self.cause


class InternalError(Exception):
    """xeprove contradicted itself, for example with a counterexample that does not replay."""


def suggestion(word: str, choices: Iterable[str]) -> str:
    """The end of a message about an unknown word: the nearest choice, or else all of them."""
    choices = sorted(choices)
    if close := get_close_matches(word[:80].lower(), choices, n=1):
        return f"; did you mean '{close[0]}'?"
    return f"; expected one of: {', '.join(choices)}" if 0 < len(choices) <= 24 else ""


def read_text(path: str | Path, limit: int = MAX_FILE_BYTES) -> str:
    """A user's UTF-8 file, or an InputError that says why it cannot be read."""
    try:
        with open(path, encoding="utf-8-sig") as file:
            text = file.read(limit + 1)
    except OSError as error:
        raise InputError(f"cannot be read: {error.strerror}", str(path)) from None
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise InputError("is not UTF-8 text; save it as UTF-8", str(path), line) from None
    if len(text) > limit:
        raise InputError(f"is larger than the limit of {limit // 2**20} MiB", str(path))
    return text

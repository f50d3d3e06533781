"""Puts the standard streams into a state in which nothing is lost without an error."""

import os
import sys
from contextlib import suppress
from io import RawIOBase
from typing import TextIO


def prepare_streams() -> None:
    # The next file to be opened would take the place of a closed stream, so the null device takes it.
    # Standard output gets it for reading only, which makes a write fail.
    for name, flags, mode in (
        ("stdin", os.O_RDONLY, "r"),
        ("stdout", os.O_RDONLY, "w"),
        ("stderr", os.O_WRONLY, "w"),
    ):
        if getattr(sys, name) is None:
            descriptor = os.open(os.devnull, flags)
            os.set_inheritable(descriptor, True)
            setattr(sys, name, os.fdopen(descriptor, mode, encoding="utf-8", errors="backslashreplace"))
    # Under PYTHONUNBUFFERED, Python drops the rest of a write that the system cuts short.
    if isinstance(getattr(sys.stdout, "buffer", None), RawIOBase):
        sys.stdout = os.fdopen(sys.stdout.fileno(), "w", encoding="utf-8", closefd=False)


def abandon(stream: TextIO) -> None:
    """Drop what a stream still holds, which Python would try to write again as it exits."""
    with suppress(OSError), open(os.devnull, "wb") as nowhere:
        os.dup2(nowhere.fileno(), stream.fileno())

"""Writes files whole or not at all."""

import os
from pathlib import Path

from xeprove.results.errors import InputError

_MAX_LINKS = 40


def write_whole(path: str | Path, text: str) -> None:
    """Replace the file in one step, so that a failure or a second writer never leaves a part of it."""
    content = text.encode("utf-8", "backslashreplace")
    try:
        if (descriptor := _descriptor(Path(path))) is not None:
            with open(descriptor, "wb", closefd=False) as stream:
                stream.write(content)
        elif os.path.exists(path) and not os.path.isfile(path):
            # A pipe or a device can be written to, but not replaced.
            with open(path, "ab") as stream:
                stream.write(content)
        else:
            _replace(Path(os.path.realpath(path)), content)
    except BrokenPipeError:
        raise
    except OSError as error:
        raise InputError(f"cannot be written: {error.strerror}", str(path)) from None


def _descriptor(path: Path) -> int | None:
    """The open stream that a path such as /dev/stdout leads to. Whoever opened it chose where it writes."""
    for _ in range(_MAX_LINKS):
        if path.name.isdecimal() and os.path.realpath(path.parent) == os.path.realpath("/dev/fd"):
            return int(path.name) if os.path.lexists(path) else None
        if not path.is_symlink():
            break
        path = path.parent / path.readlink()
    return None


def _replace(target: Path, content: bytes) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    draft = target.with_name(f".xeprove-{os.urandom(8).hex()}")
    try:
        draft.write_bytes(content)
        if target.exists():
            draft.chmod(target.stat().st_mode)
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)

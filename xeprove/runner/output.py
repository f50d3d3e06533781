"""Writes files whole or not at all."""

import os
from pathlib import Path

from xeprove.results.errors import InputError


def write_whole(path: str | Path, text: str) -> None:
    """Replace the file in one step, so that a failure or a second writer never leaves a part of it."""
    content = text.encode("utf-8", "backslashreplace")
    try:
        if os.path.exists(path) and (not os.path.isfile(path) or str(path).startswith("/dev/")):
            # A pipe or a device can be written to, but not replaced.
            with open(path, "ab") as stream:
                stream.write(content)
        else:
            _replace(Path(os.path.realpath(path)), content)
    except BrokenPipeError:
        raise
    except OSError as error:
        raise InputError(f"cannot be written: {error.strerror}", str(path)) from None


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

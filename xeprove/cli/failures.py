"""Turns whatever stops a command into a message and an exit code."""

import sys
from collections.abc import Callable

from xeprove.model.errors import InputError, InternalError
from xeprove.model.result import Exit


def complain(message: object) -> None:
    print(f"xeprove: {message}", file=sys.stderr)


def guarded(command: Callable[[], int]) -> int:
    try:
        return command()
    except InputError as error:
        complain(f"error: {error}")
        return Exit.UNUSABLE
    except InternalError as error:
        complain(f"internal error: {error}")
        return Exit.INTERNAL

"""Sends text to a file or to standard output."""

import os
import shutil
import sys
from io import TextIOWrapper

from xeprove.report.terminal import Terminal
from xeprove.results.errors import InputError
from xeprove.results.inputs import is_input
from xeprove.rules.loader import is_shipped
from xeprove.runner.output import write_whole

STANDARD_OUTPUT = "-"


def terminal_for(destination: str) -> Terminal:
    if destination != STANDARD_OUTPUT or not sys.stdout.isatty():
        return Terminal()
    colour = not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
    return Terminal(colour, shutil.get_terminal_size().columns)


def refuse_input(destination: str) -> None:
    if destination == STANDARD_OUTPUT:
        return
    if is_shipped(destination):
        raise InputError("is among the shipped rule sets; name another file for the report", destination)
    if is_input(destination):
        raise InputError("is an input of this run; name another file for the report", destination)


def send(text: str, destination: str) -> None:
    if destination != STANDARD_OUTPUT:
        # Some inputs, such as a rule file that another extends, are known only once the work is done.
        refuse_input(destination)
        write_whole(destination, text)
        return
    if isinstance(sys.stdout, TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    sys.stdout.write(text)

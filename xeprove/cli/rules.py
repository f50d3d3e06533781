"""xeprove rules"""

import os
from argparse import ArgumentParser, Namespace

from xeprove.cli.output import STANDARD_OUTPUT, send
from xeprove.results.errors import InputError
from xeprove.results.verdict import Exit
from xeprove.rules.loader import SHIPPED, source_of


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("name", nargs="?", metavar="NAME", help="print this set as one rule file")
    parser.add_argument("--output", metavar="FILE", help="write to this new file instead")


def run(arguments: Namespace) -> int:
    listing = "".join(f"{name:<12}{summary}\n" for name, summary in SHIPPED.items())
    text = source_of(arguments.name) if arguments.name else listing
    if arguments.output and os.path.isfile(arguments.output):
        raise InputError("cannot be written: File exists", arguments.output)
    send(text, arguments.output or STANDARD_OUTPUT)
    return Exit.OK

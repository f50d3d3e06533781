"""xeprove rules"""

import sys
from argparse import ArgumentParser, Namespace

from xeprove.results.errors import InputError
from xeprove.results.verdict import Exit
from xeprove.rules.loader import SHIPPED, source_of


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("name", nargs="?", metavar="NAME", help="print this set as one rule file")
    parser.add_argument("--output", metavar="FILE", help="write to this new file instead")


def run(arguments: Namespace) -> int:
    listing = "".join(f"{name:<12}{summary}\n" for name, summary in SHIPPED.items())
    text = source_of(arguments.name) if arguments.name else listing
    if not arguments.output:
        sys.stdout.write(text)
        return Exit.OK
    try:
        with open(arguments.output, "x", encoding="utf-8") as file:
            file.write(text)
    except OSError as error:
        raise InputError(f"cannot be written: {error.strerror}", arguments.output) from None
    return Exit.OK

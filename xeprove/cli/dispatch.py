"""Parses the command line, and runs the command that it names."""

import sys
from argparse import ArgumentParser
from collections.abc import Sequence
from importlib import import_module
from typing import NoReturn

from xeprove.report.phrases import printable, without_log_commands
from xeprove.results.version import VERSION

COMMANDS = {
    "check": "prove the checks in YAML specs and the layouts in .mlir files",
    "show": "draw who owns what under a layout, and print its coordinate formula",
    "prove": "prove a rule set for all sizes",
    "diff": "prove that two rule sets agree, or show where they part",
    "conform": "prove that a real mlir-opt emits a rule set's coordinates",
    "validate": "prove that a pass kept each kernel's meaning",
    "hunt": "search a real mlir-opt for miscompiles",
    "gate": "compare specs, rule files and kernels with a committed baseline",
    "rules": "list the shipped rule sets, or copy one out for editing",
    "schema": "print the JSON Schema of specs",
}


class _Parser(ArgumentParser):
    def error(self, message: str) -> NoReturn:
        """The message may quote an argument, which has to stay text."""
        super().error(without_log_commands(printable(message)))


def dispatch(given: Sequence[str] | None) -> int:
    argv = sys.argv[1:] if given is None else list(given)
    parser = _Parser(prog="xeprove", description="A verifier for XeGPU's distribution rules.")
    parser.add_argument("--version", action="version", version=f"xeprove {VERSION}")
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")
    for name, job in COMMANDS.items():
        command = commands.add_parser(name, help=job, description=f"{job[0].upper()}{job[1:]}.")
        # Only the chosen command is imported, which keeps start-up short.
        if argv[:1] == [name]:
            module = import_module(f"xeprove.cli.{name}")
            module.configure(command)
            command.set_defaults(run=module.run)
    arguments = parser.parse_args(argv)
    return int(arguments.run(arguments))

"""The command line. Each command is a module with `configure(parser)` and `run(arguments)`."""

import gc
import sys
from argparse import ArgumentParser
from collections.abc import Sequence
from importlib import import_module

from xeprove.cli.failures import guarded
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


def program() -> int:
    """`main` as a whole process, which need not collect garbage while it starts or ends."""
    gc.set_threshold(100_000)
    code = main()
    gc.freeze()
    return code


def main(argv: Sequence[str] | None = None) -> int:
    return guarded(lambda: _dispatch(sys.argv[1:] if argv is None else list(argv)))


def _dispatch(argv: list[str]) -> int:
    parser = ArgumentParser(prog="xeprove", description="A verifier for XeGPU's distribution rules.")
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

"""xeprove check"""

from argparse import ArgumentParser, Namespace
from dataclasses import replace

from xeprove.cli.options import add_common, deliver
from xeprove.commands.check import check


def configure(parser: ArgumentParser) -> None:
    parser.add_argument(
        "paths",
        nargs="+",
        metavar="PATH",
        help="a spec, an .mlir file, a folder, or - for MLIR on standard input",
    )
    parser.add_argument("--rules", metavar="R", help="a shipped rule set or a rule file; overrides `rules:`")
    parser.add_argument("--target", metavar="CHIP", help="add `hardware-limits` for pvc, bmg or cri")
    add_common(parser)


def run(arguments: Namespace) -> int:
    return deliver(
        arguments,
        lambda settings: check(arguments.paths, arguments.rules, replace(settings, target=arguments.target)),
    )

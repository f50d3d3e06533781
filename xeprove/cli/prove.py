"""xeprove prove"""

from argparse import ArgumentParser, Namespace

from xeprove.cli.options import add_common, deliver
from xeprove.properties.groups import GROUPS
from xeprove.runs.proving import DEFAULT_RANK, prove


def add_scope(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--max-rank",
        type=int,
        default=DEFAULT_RANK,
        metavar="N",
        help="the highest rank (default: %(default)s)",
    )
    parser.add_argument(
        "--only", action="append", choices=GROUPS, metavar="GROUP", help="one of %(choices)s; may be repeated"
    )


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("rules", metavar="R", help="a shipped rule set or a rule file")
    add_scope(parser)
    add_common(parser)


def run(arguments: Namespace) -> int:
    return deliver(
        arguments, lambda settings: prove(arguments.rules, arguments.max_rank, arguments.only, settings)
    )

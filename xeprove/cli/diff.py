"""xeprove diff"""

from argparse import ArgumentParser, Namespace

from xeprove.cli.options import add_common, deliver
from xeprove.cli.prove import add_scope
from xeprove.commands.prove import diff


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("old", metavar="OLD", help="a shipped rule set or a rule file")
    parser.add_argument("new", metavar="NEW", help="a shipped rule set or a rule file")
    add_scope(parser)
    add_common(parser)


def run(arguments: Namespace) -> int:
    return deliver(
        arguments,
        lambda settings: diff(arguments.old, arguments.new, arguments.max_rank, arguments.only, settings),
    )

"""xeprove prove"""

from argparse import ArgumentParser, Namespace
from os.path import realpath

from xeprove.cli.options import add_common, add_include, deliver
from xeprove.commands.prove import DEFAULT_RANK, prove
from xeprove.properties.groups import GROUPS
from xeprove.results.errors import InputError
from xeprove.results.verdict import Report
from xeprove.runner.settings import Settings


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
    parser.add_argument("--confirm", action="store_true", help="try each counterexample on a real mlir-opt")
    add_include(parser)
    parser.add_argument(
        "--suggest",
        metavar="FILE",
        help="find the check that `accepts` lacks, and write a rule file that extends R with it",
    )
    add_common(parser)


def run(arguments: Namespace) -> int:
    def job(settings: Settings) -> Report:
        if arguments.suggest is None:
            return prove(arguments.rules, arguments.max_rank, arguments.only, settings)
        from xeprove.commands.suggest import prove_and_suggest

        reports = [arguments.output, *(file for _, file in arguments.reports)]
        if realpath(arguments.suggest) in map(realpath, reports):
            raise InputError("is named for both a report and the suggested rules", arguments.suggest)
        given = arguments.rules, arguments.max_rank, arguments.only, arguments.suggest
        return prove_and_suggest(*given, settings)

    def confirmed(settings: Settings) -> Report:
        from xeprove.commands.confirm import confirm
        from xeprove.commands.kernels import require_compiler

        # A missing compiler is better reported before the proofs than after them.
        require_compiler(settings)
        return confirm(job(settings), arguments.rules, settings, arguments.include)

    return deliver(arguments, confirmed if arguments.confirm else job)

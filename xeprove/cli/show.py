"""xeprove show"""

from argparse import ArgumentParser, Namespace

from xeprove.cli.options import add_destination, check_destinations
from xeprove.cli.output import send, terminal_for
from xeprove.commands.show import show
from xeprove.report import picture
from xeprove.results.verdict import Exit
from xeprove.rules.loader import DEFAULT
from xeprove.runner.settings import Settings


def configure(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("attribute", metavar="ATTRIBUTE", help="in quotes: a layout, a whole tensor_desc, or a line of IR")
    add("--shape", help="such as 32x64 or vector<32x64xf16> (default: that of the type in ATTRIBUTE)")
    add(
        "--rules",
        default=DEFAULT,
        metavar="R",
        help="a shipped rule set or a rule file (default: %(default)s)",
    )
    add_destination(parser, picture.FORMATS)


def run(arguments: Namespace) -> int:
    check_destinations([arguments.output], arguments)
    drawn = show(arguments.attribute, arguments.shape, arguments.rules, Settings())
    send(picture.render(drawn, arguments.format, terminal_for(arguments.output)), arguments.output)
    return Exit.OK

"""xeprove show"""

from argparse import ArgumentParser, Namespace

from xeprove.cli.options import add_destination, check_destinations
from xeprove.cli.output import send, terminal_for
from xeprove.model.result import Exit
from xeprove.report import drawing
from xeprove.rulesets import DEFAULT
from xeprove.runs.settings import Settings
from xeprove.runs.show import show


def configure(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("attribute", metavar="ATTRIBUTE", help="a #xegpu.layout, #xegpu.slice or #xegpu.sg_map, in quotes")
    add("--shape", required=True, help="such as 32x64 or vector<32x64xf16>")
    add(
        "--rules",
        default=DEFAULT,
        metavar="R",
        help="a shipped rule set or a rule file (default: %(default)s)",
    )
    add_destination(parser, drawing.FORMATS)


def run(arguments: Namespace) -> int:
    check_destinations([arguments.output], arguments)
    drawn = show(arguments.attribute, arguments.shape, arguments.rules, Settings())
    send(drawing.render(drawn, arguments.format, terminal_for(arguments.output)), arguments.output)
    return Exit.OK

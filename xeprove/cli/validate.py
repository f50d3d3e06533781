"""xeprove validate"""

from argparse import ArgumentParser, Namespace

from xeprove.cli.options import add_common, deliver
from xeprove.commands.validate import validate


def configure(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("file", metavar="FILE.mlir", help="the kernels before the pass, or - for standard input")
    output = parser.add_mutually_exclusive_group()
    output.add_argument(
        "--pass",
        action="append",
        default=[],
        dest="passes",
        metavar="NAME",
        help="a pass of mlir-opt, with no leading dashes; may be repeated (default: the `// RUN:` line)",
    )
    output.add_argument("--after", metavar="FILE", help="the kernels after a pass that was run elsewhere")
    add("--subgroups", type=int, metavar="N", help="the subgroups in a workgroup (default: from the layouts)")
    add("--lanes", type=int, metavar="N", help="the lanes in a subgroup (default: from the layouts, else 16)")
    add_common(parser)


def run(arguments: Namespace) -> int:
    given = {name: getattr(arguments, name) for name in ("passes", "after", "subgroups", "lanes")}
    return deliver(arguments, lambda settings: validate(arguments.file, settings, **given))

"""xeprove conform"""

from argparse import ArgumentParser, Namespace

from xeprove.cli.options import add_common, add_native, deliver
from xeprove.commands.conform import conform


def configure(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "paths",
        nargs="*",
        metavar="PATH",
        help="a spec, an .mlir file, a folder, or - for MLIR on standard input",
    )
    add("--rules", metavar="R", help="a shipped rule set or a rule file; overrides `rules:`")
    add("--sweep", type=int, metavar="N", help="generate this many layouts as well")
    add("--seed", type=int, default=0, metavar="N", help="the seed of the sweep (default: %(default)s)")
    add_native(parser)
    add_common(parser)


def run(arguments: Namespace) -> int:
    names = ("paths", "rules", "sweep", "seed", "against", "native", "include")
    given = {name: getattr(arguments, name) for name in names}
    return deliver(arguments, lambda settings: conform(settings=settings, **given))

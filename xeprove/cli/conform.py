"""xeprove conform"""

from argparse import ArgumentParser, Namespace

from xeprove.cli.options import add_common, deliver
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


def add_native(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "--native", action="store_true", help="test the compiler's own layout functions; needs a C++ compiler"
    )
    add(
        "--include",
        action="append",
        default=[],
        metavar="DIR",
        help="a folder of headers that does not lie beside mlir-opt; may be repeated",
    )
    add("--against", metavar="MLIR_OPT", help="run this older compiler too, and fail only on what got worse")


def run(arguments: Namespace) -> int:
    names = ("paths", "rules", "sweep", "seed", "against", "native", "include")
    given = {name: getattr(arguments, name) for name in names}
    return deliver(arguments, lambda settings: conform(settings=settings, **given))

"""xeprove hunt"""

from argparse import ArgumentParser, Namespace

from xeprove import time_limits
from xeprove.cli.failures import complain
from xeprove.cli.options import add_common, deliver
from xeprove.commands.hunt import Hunt


def configure(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--out", required=True, metavar="DIR", help="write the reproducers here, as they are found")
    add(
        "--seconds",
        type=float,
        metavar="N",
        help=f"stop after this time (default: {time_limits.HUNT:g}, or none with --kernels)",
    )
    add(
        "--kernels",
        type=int,
        metavar="N",
        help="stop after this many kernels; a seed then always gives the same results",
    )
    add("--seed", type=int, default=0, metavar="N", help="the seed of the generator (default: 0)")
    add("--against", metavar="MLIR_OPT", help="keep only the bugs that this older mlir-opt does not have")
    add_common(parser)
    parser.set_defaults(timeout=time_limits.HUNT_PROOF)


def run(arguments: Namespace) -> int:
    hunt = Hunt(
        arguments.out, arguments.seconds, arguments.kernels, arguments.seed, complain, arguments.against
    )
    code = deliver(arguments, hunt.run)
    if hunt.was_interrupted:
        raise KeyboardInterrupt
    return code

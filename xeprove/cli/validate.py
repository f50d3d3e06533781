"""xeprove validate"""

from argparse import ArgumentParser, Namespace
from dataclasses import replace

from xeprove.cli.options import add_common, deliver
from xeprove.commands.validate import validate
from xeprove.toolchain.passes import PASS_PIPELINE
from xeprove.xegpu.level import Level

_FORWARDED = ("passes", "after", "subgroups", "lanes", "pipeline", "source_level", "target_level", "against")


def configure(parser: ArgumentParser) -> None:
    add = parser.add_argument
    levels = [str(level) for level in Level]
    add("paths", nargs="+", metavar="PATH", help=".mlir files, folders of them, or - for standard input")
    add(
        "--pass",
        action="append",
        default=[],
        dest="passes",
        metavar="NAME",
        help="a pass of mlir-opt, with no leading dashes; may be repeated (default: the `// RUN:` lines)",
    )
    add(
        "--pass-pipeline",
        action="append",
        type=lambda text: f"{PASS_PIPELINE}={text}",
        dest="passes",
        metavar="TEXT",
        help="passes in MLIR's textual form, such as 'builtin.module(gpu.module(cse))'",
    )
    add("--pipeline", choices=levels, help="the compiler's own pipeline to XeVM, for kernels at this level")
    add("--after", metavar="FILE", help="the kernels after a pass that was run elsewhere")
    add("--source-level", choices=levels, help="whether the input runs once per workgroup, subgroup or lane")
    add("--target-level", choices=levels, help="the same for the kernels in --after")
    add("--subgroups", type=int, metavar="N", help="the subgroups in a workgroup (default: from the layouts)")
    add("--lanes", type=int, metavar="N", help="the lanes in a subgroup (default: from the layouts, else 16)")
    add("--target", metavar="CHIP", help="also check the hardware's limits, on pvc, bmg or cri")
    add("--against", metavar="MLIR_OPT", help="run this older compiler too, and fail only on what got worse")
    add_common(parser)


def run(arguments: Namespace) -> int:
    given = {name: getattr(arguments, name) for name in _FORWARDED}
    return deliver(
        arguments,
        lambda settings: validate(arguments.paths, replace(settings, target=arguments.target), **given),
    )

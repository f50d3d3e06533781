"""xeprove gate"""

from argparse import ArgumentParser, Namespace

from xeprove.cli.options import add_common, add_native, deliver
from xeprove.cli.prove import add_scope
from xeprove.commands.gate.run import NATIVE_SWEEP, gate

_FORWARDED = ("update", "rules", "passes", "max_rank", "only", "native", "sweep", "include", "against")


def configure(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "paths",
        nargs="*",
        metavar="PATH",
        help="a spec, a rule file, a shipped rule set, a kernel or a folder",
    )
    add("--baseline", required=True, metavar="FILE", help="the committed verdicts to compare with")
    add("--update", action="store_true", help="record this run's verdicts and rules in the baseline")
    add("--rules", metavar="R", help="the rule set for specs and kernels; overrides `rules:`")
    add(
        "--pass",
        action="append",
        default=[],
        dest="passes",
        metavar="NAME",
        help="validate every kernel under this pass, in place of its `// RUN:` line; may be repeated",
    )
    add_scope(parser)
    add_native(parser)
    add("--sweep", type=int, metavar="N", help=f"the random inputs of --native (default: {NATIVE_SWEEP})")
    add_common(parser)


def run(arguments: Namespace) -> int:
    options = {name: getattr(arguments, name) for name in _FORWARDED}
    return deliver(arguments, lambda settings: gate(arguments.paths, arguments.baseline, settings, **options))

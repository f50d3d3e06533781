"""Regenerates this folder and the generated files of docs/. With --check, names what is stale and exits 1."""

import io
import os
import re
import sys
from argparse import ArgumentParser
from collections.abc import Sequence
from contextlib import chdir, redirect_stdout
from dataclasses import replace
from itertools import groupby
from operator import itemgetter
from pathlib import Path

from xeprove.cli import main as xeprove
from xeprove.commands.check import check
from xeprove.commands.prove import prove
from xeprove.commands.validate import validate
from xeprove.report import html, render
from xeprove.results.verdict import Report
from xeprove.rules.loader import SHIPPED
from xeprove.runner.output import write_whole
from xeprove.runner.settings import Settings
from xeprove.semantics.assumptions import Assumption
from xeprove.semantics.definitions import DEFINITIONS, OPAQUE
from xeprove.toolchain.release import RELEASES, Role

ROOT = Path(__file__).resolve().parents[1]
BASELINE = "reports/baseline.json"
SUFFIXES = {"text": "txt", "html": "html", "markdown": "md", "json": "json", "sarif": "sarif", "junit": "xml"}
DRAWN = "#xegpu.layout<sg_layout = [2, 4], sg_data = [16, 16], lane_layout = [1, 16], lane_data = [2, 1]>"

OPS_OF_SOME_RELEASES = {
    "has_moving_descriptors": ("xegpu.update_nd_offset", "xegpu.create_tdesc", "xegpu.update_offset"),
    "has_scaled_dpas": ("xegpu.dpas_mx",),
    "has_lane_shuffle": ("xegpu.lane_shuffle",),
}
# The files behind a proof, as patterns under xeprove/.
TRUSTED = {
    "Terms, and their translation for Z3": "smt/terms.py smt/logic.py smt/ranges.py smt/rewrite.py "
    "smt/smtlib.py smt/solver.py",
    "Layouts, shapes and views": "xegpu/*.py",
    "`check`, `prove`: nonlinear arithmetic": "smt/nonlinear/*.py smt/compiled.py smt/enumeration.py",
    "`check`, `prove`: the meaning of rule files": "rules/lang/*.py",
    "`check`, `prove`: that each formula says what its property does": "properties/**/*.py",
    "`check`: what a spec or a kernel asks for": "frontends/**/*.py",
    "`conform`: the tiles in the compiler's output": "conformance/lowered.py conformance/coordinates.py",
    "Reading IR": "ir/parser.py ir/attributes.py ir/core.py ir/xegpu.py ir/memref.py ir/symbols.py",
    "`validate`: which functions are compared": "toolchain/stages.py validation/history.py "
    "validation/pipeline.py",
    "`validate`: the meaning of each op": "semantics/**/*.py",
    "`validate`: the launch and the proof": "validation/driver.py validation/levels.py validation/pair.py "
    "validation/casts.py validation/tiles.py validation/decision.py validation/execution.py "
    "validation/proof/*.py",
}


def printed(*arguments: str) -> str:
    with redirect_stdout(io.StringIO()) as output:
        if xeprove(arguments):
            sys.exit(f"{output.getvalue()}xeprove {arguments[0]} failed")
    return output.getvalue()


def rendered(name: str, report: Report, formats: tuple[str, ...] = ("text", "html")) -> dict[str, str]:
    if report.errors:
        sys.exit(f"{name}: {report.errors[0]}")
    # Timings are all that differs from one run to the next.
    timeless = replace(report, results=tuple(replace(result, seconds=0) for result in report.results))
    return {f"reports/{name}.{SUFFIXES[format]}": render(timeless, format) for format in formats}


def table(*rows: Sequence[str]) -> str:
    head, *body = rows
    return "".join(f"| {' | '.join(row)} |\n" for row in (head, ["---"] * len(head), *body))


def code(*names: str) -> str:
    return ", ".join(f"`{name}`" for name in names) or "none"


def release_blocks() -> dict[str, str]:
    passes = [
        [f"Pass for {role}", *(code(*filter(None, [each.passes.get(role)])) for each in RELEASES)]
        for role in Role
    ]
    ops = [
        [code(*names), *("yes" if getattr(each.forms, form) else "no" for each in RELEASES)]
        for form, names in OPS_OF_SOME_RELEASES.items()
    ]
    modelled = sorted(name.split(".", 1) for name in DEFINITIONS if name != OPAQUE)
    by_dialect = [
        [code(dialect), code(*(name for _, name in group))]
        for dialect, group in groupby(modelled, itemgetter(0))
    ]
    return {
        "releases": table(
            ["", *(each.name for each in RELEASES)],
            ["Rule set", *(code(each.rules) for each in RELEASES)],
            ["`conform --native`", *("yes" if each.has_static_path else "no" for each in RELEASES)],
            *passes,
            *ops,
        ),
        "ops": table(["Dialect", "Ops"], *by_dialect),
    }


def trusted_code() -> str:
    """Sizes are rounded, so that a small change to the code leaves the page as it is."""

    def size(*patterns: str) -> int:
        files = {path for pattern in patterns for path in Path("xeprove").glob(pattern)}
        return sum(len(path.read_text("utf-8").splitlines()) for path in files)

    rows = [[job, code(*patterns.split())] for job, patterns in TRUSTED.items()]
    trusted, whole = size(*" ".join(TRUSTED.values()).split()), size("**/*.py")
    total = f"That is about {round(trusted, -3):,} lines, of about {round(whole, -3):,} in the package."
    return f"{table(['Trusted for', 'Files'], *rows)}\n{total}\n"


def filled_in(page: str) -> str:
    """The page, with the text between each `<!-- name -->` and its `<!-- end -->` generated anew."""
    blocks = {
        **release_blocks(),
        "trusted code": trusted_code(),
        "assumptions": "".join(f"- {each[0].upper()}{each[1:]}.\n" for each in Assumption),
    }
    text = Path(page).read_text("utf-8")
    return re.sub(
        r"(<!-- (?!end)([a-z ]+) -->\n).*?(?=<!-- end -->)", lambda m: m[1] + blocks[m[2]], text, flags=re.S
    )


def without_compiler() -> dict[str, str]:
    layouts = check(["reports/inputs/layouts.yaml"], None, Settings())
    pictured = next(
        result for result in layouts.results if result.property == "in-bounds" and result.exit_code
    )
    return {
        **rendered("layouts", layouts, tuple(SUFFIXES)),
        **rendered("edited", prove("reports/inputs/edited.py", 1, ["layout"], Settings())),
        "reports/counterexample.svg": html.picture(pictured),
        "reports/show.html": printed("show", DRAWN, "--shape", "64x128", "--format", "html"),
        "docs/spec.schema.json": printed("schema"),
        **{page: filled_in(page) for page in ("docs/validate.md", "docs/architecture.md")},
    }


def with_compiler() -> dict[str, str]:
    settings = Settings(mlir_opt="mlir-opt-22")
    return rendered("transpose", validate("reports/inputs/transpose.mlir", settings))


def baseline() -> dict[str, str]:
    # A baseline names files from its own folder, so the draft has to stand beside it.
    draft = Path(BASELINE).with_name(f".baseline-{os.getpid()}.json")
    # The example rule files under specs/rules are checked by the specs that name them.
    specs = sorted(map(str, Path("specs").glob("*.yaml")))
    options = ("--update", "--max-rank=2", "--timeout=600", "--cache=.xeprove-cache", "--jobs=2")
    try:
        printed("gate", *specs, "specs/kernels", *SHIPPED, "--baseline", str(draft), *options)
        return {BASELINE: draft.read_text("utf-8")}
    finally:
        draft.unlink(missing_ok=True)


def stale(files: dict[str, str]) -> list[str]:
    return [
        name
        for name, text in files.items()
        if not Path(name).exists() or Path(name).read_text("utf-8") != text
    ]


def main() -> int:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true", help="write nothing")
    parser.add_argument("--keep-baseline", action="store_true", help="leave out the baseline, the slow part")
    arguments = parser.parse_args()
    with chdir(ROOT):
        files = without_compiler() | with_compiler() | ({} if arguments.keep_baseline else baseline())
        names = stale(files)
        for name in names:
            if not arguments.check:
                write_whole(name, files[name])
            print(f"{name} is stale; run reports/regenerate.py" if arguments.check else f"wrote {name}")
    return int(arguments.check and bool(names))


if __name__ == "__main__":
    sys.exit(main())

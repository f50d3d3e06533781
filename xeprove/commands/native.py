"""`conform --native`: tests the layout functions of the library that an mlir-opt is built from."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from xeprove.conformance.native import sweep
from xeprove.conformance.native.findings import findings
from xeprove.conformance.native.forms import layout_question
from xeprove.conformance.native.harness import Harness
from xeprove.conformance.native.headers import include_folders, older_include_folders
from xeprove.conformance.native.library import Libraries, Library
from xeprove.conformance.native.plugin import built_plugin
from xeprove.conformance.native.sizes import Input
from xeprove.conformance.native.tally import MATCHES, NO_REGRESSION, Criterion, Tally
from xeprove.properties.layout.levels import completed, malformed
from xeprove.results.errors import InputError
from xeprove.results.verdict import LIBRARY, PASSING, Finding, Report, Result, Verdict
from xeprove.rules.lang.ruleset import RuleSet
from xeprove.runner.settings import Settings
from xeprove.runner.workers import Workers
from xeprove.toolchain.opt import MlirOpt
from xeprove.xegpu.layout import Layout, Sizes

_NOT_ASKED = (
    "the hooks for scatters, descriptors and folds, and repeats_source_tiles, were not tested, "
    "since the library has no function for them"
)


def open_libraries(
    tool: MlirOpt, older: MlirOpt | None, include: Sequence[str], settings: Settings
) -> Libraries:
    """Builds the plugins that have not been built before. The older compiler's own headers come first."""
    new = _library(tool, partial(include_folders, tool, include), settings)
    if not older:
        return Libraries(new)
    return Libraries(new, _library(older, partial(older_include_folders, older, tool, include), settings))


def _library(tool: MlirOpt, folders: Callable[[], Sequence[Path]], settings: Settings) -> Library:
    if not tool.release.has_static_path:
        raise InputError(
            f"--native needs LLVM 23 or later, but {tool.path} is {tool.version}, which has no static path"
        )
    announce = partial(settings.progress, f"building the plugin for {tool.version}", 0, 1)
    return Library(tool, str(built_plugin(folders(), announce)))


def swept(libraries: Libraries, rules: RuleSet, count: int, seed: int, workers: Workers) -> Report:
    """One result for each hook, and one for each property on each family of inputs."""
    harness, tally = Harness(libraries, rules), Tally()
    for each in workers.run(list(sweep.batches(harness, count, seed)), "asking the library"):
        tally.merge(each)
    harness.shrink(tally)
    bounds = {**sweep.BOUNDS, "random": count, "seed": seed}
    return Report(
        tuple(_results(findings(harness, tally, bounds))), notes=(_NOT_ASKED,), tools=libraries.versions
    )


def of_layouts(
    libraries: Libraries, rules: RuleSet, layouts: Sequence[tuple[Layout, Sizes]]
) -> list[list[Result]]:
    """The results for each of these layouts. A check is named after its hook, or has no name."""
    harness = Harness(libraries, rules)
    defects = [malformed(*each) for each in layouts]
    inputs = [
        Input(layout_question(completed(layout, shape)[0], shape, 0), {})
        for (layout, shape), defect in zip(layouts, defects)
        if not defect
    ]
    shown = zip(inputs, harness.outcomes(inputs, is_named=True))

    def results(defect: str | None) -> list[Result]:
        if defect:
            message = f"the compiler is asked only about well-formed layouts, and here {defect}"
            return [Finding(MATCHES, Verdict.UNSUPPORTED, message).at("", LIBRARY, 0)]
        tally, (given, outcomes) = Tally(), next(shown)
        for criterion, failure in outcomes:
            tally.record(
                criterion if criterion.is_of_hook() else criterion._replace(check=""), given, failure
            )
        return _results(findings(harness, tally, {}))

    return list(map(results, defects))


def _results(found: Iterable[tuple[Criterion, Finding]]) -> list[Result]:
    """Each has its verdict under the older compiler, if there is one."""
    known = dict(found)
    results = []
    for criterion, finding in known.items():
        if not criterion.is_previous:
            older = known.get(criterion._replace(is_previous=True))
            previous = older.verdict if older else None
            results.append(replace(finding.at(criterion.check, LIBRARY, 0), previous=previous))
    return results


def without_stale_rules(report: Report) -> Report:
    """A patch need not come with a rule file. `no-regression` judges the answers that it changed."""
    judged = {(each.file, each.line, each.check) for each in report.results if each.property == NO_REGRESSION}

    def excused(result: Result) -> Result:
        is_stale = result.property == MATCHES and result.counterexample and result.previous in PASSING
        if is_stale and (result.file, result.line, result.check) in judged:
            return replace(result, expected=result.verdict, previous=None)
        return result

    return replace(report, results=tuple(map(excused, report.results)))

"""`conform`: whether a real mlir-opt treats layouts as a rule set says."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from xeprove.commands.kernels import read_kernels, require_compiler
from xeprove.commands.native import of_layouts, open_libraries, swept, without_stale_rules
from xeprove.conformance import probes
from xeprove.conformance.cases import ACCEPTANCE, conformance
from xeprove.conformance.native.library import Libraries
from xeprove.conformance.native.tally import MATCHES
from xeprove.conformance.probes import Case
from xeprove.conformance.sweep import sweep as generate
from xeprove.frontends.kernel.kernels import Kernel
from xeprove.frontends.kernel.names import brief, extents
from xeprove.frontends.kernel.sites import sites, static_shape
from xeprove.properties.claims import Check, Subject
from xeprove.properties.layout.subject import LayoutSubject
from xeprove.properties.relations.equivalent import EquivalentSubject
from xeprove.properties.scatter.claims import ScatterSubject
from xeprove.results.errors import InputError, read_text
from xeprove.results.verdict import Finding, Report, Verdict
from xeprove.rules.lang.ruleset import RuleSet
from xeprove.rules.loader import load_rules
from xeprove.runner.files import KERNELS, SPECS, STANDARD_INPUT, find_files
from xeprove.runner.settings import Settings
from xeprove.runner.workers import Workers
from xeprove.smt.solver import Prover
from xeprove.toolchain import opt
from xeprove.xegpu.indices import known
from xeprove.xegpu.layout import Layout, Sizes

MAX_SWEEP = 100_000
SWEEP = "<sweep>"

_BATCH = 100
# The probe for each op of a kernel that computes coordinates without a descriptor.
_PROBED = {
    probes.STEP: probes.STEP,
    probes.MASK: probes.MASK,
    "vector.constant_mask": probes.MASK,
    probes.LOAD_MATRIX: probes.LOAD_MATRIX,
    probes.STORE_MATRIX: probes.LOAD_MATRIX,
}
_NEEDS_SIZES = "the compiler needs known sizes, and this has unknown ones"


@dataclass(frozen=True)
class _Request:
    """A case to compare, with the place in the user's files that asks for it."""

    name: str
    file: str
    line: int
    # None when the sizes are not all known.
    case: Case | None
    rules: str | None = None
    rules_line: int | None = None


@dataclass(frozen=True)
class _Batch:
    cases: tuple[Case, ...]
    rules: RuleSet
    tool: opt.MlirOpt

    def __call__(self, prover: Prover) -> list[list[Finding]] | InputError:
        try:
            return conformance(self.cases, self.rules, self.tool, prover)
        except InputError as error:
            return error


def conform(
    paths: Iterable[str | Path],
    rules: str | None,
    settings: Settings,
    sweep: int | None = None,
    seed: int = 0,
    against: str | None = None,
    native: bool = False,
    include: Sequence[str] = (),
) -> Report:
    """The layouts of specs and kernels, and then `sweep` generated ones.

    `against` names an older mlir-opt, which is compared with the same rule sets on the same layouts.
    With `native`, the compiler's own functions are asked, and no pass is run.
    """
    files, errors = find_files(paths, SPECS + KERNELS)
    if not (files or errors) and sweep is None:
        raise InputError("give a spec, a kernel or --sweep N")
    check_options(sweep, native, include)
    tool = require_compiler(settings)
    older = opt.named_tool(against, "--against", settings.timeout) if against else None
    report = Report(errors=tuple(errors)) + opt.report_on(tool)
    requests: list[_Request] = []
    for file in files:
        try:
            found, reading = _read(file, settings)
        except InputError as error:
            found, reading = [], Report(errors=(error,))
        requests += found
        report += reading if found or reading.errors else reading + Report(notes=(f"{file} has no layout",))
    default = rules or tool.release.conform_rules
    with Workers(settings) as workers:
        if native:
            libraries = open_libraries(tool, older, include, settings)
            decide = partial(_ask_library, libraries)
        else:
            requests += [
                _Request(_name(case, case.shape), SWEEP, n, case)
                for n, case in enumerate(generate(sweep or 0, seed), 1)
            ]
            decide = partial(_run_passes, tool, older, workers)
        groups: dict[str, list[_Request]] = {}
        for each in requests:
            groups.setdefault(rules or each.rules or default, []).append(each)
        for name, group in groups.items():
            try:
                report += decide(group, load_rules(name))
            except InputError as error:
                report += Report(errors=(error if rules else error.at(group[0].file, group[0].rules_line),))
        if native and sweep:
            report += swept(libraries, load_rules(default), sweep, seed, workers)
    if native:
        return report if rules else without_stale_rules(report)
    return report + _causes(report)


def check_options(sweep: int | None, native: bool, include: Sequence[str]) -> None:
    if sweep is not None and not 1 <= sweep <= MAX_SWEEP:
        raise InputError(f"--sweep must be between 1 and {MAX_SWEEP:,}, not {sweep}")
    if include and not native:
        raise InputError("--include names the headers for --native, which is not given")


def _ask_library(libraries: Libraries, requests: Sequence[_Request], rules: RuleSet) -> Report:
    cases = list({(each.case.layout, each.case.shape): None for each in requests if each.case})
    found = dict(zip(cases, of_layouts(libraries, rules, cases)))
    unknown = [Finding(MATCHES, Verdict.UNSUPPORTED, _NEEDS_SIZES).at("", "", 0)]
    results = (
        replace(
            result, check=": ".join(filter(None, (each.name, result.check))), file=each.file, line=each.line
        )
        for each in requests
        for result in (found[each.case.layout, each.case.shape] if each.case else unknown)
    )
    return Report(tuple(results), tools=libraries.versions)


def _run_passes(
    tool: opt.MlirOpt,
    older: opt.MlirOpt | None,
    workers: Workers,
    requests: Sequence[_Request],
    rules: RuleSet,
) -> Report:
    decided = _without_agreed_refusals(_decide(requests, rules, tool, workers))
    return decided.against(_decide(requests, rules, older, workers)) if older else decided


def _decide(requests: Sequence[_Request], rules: RuleSet, tool: opt.MlirOpt, workers: Workers) -> Report:
    cases = list({each.case: None for each in requests if each.case})
    batches = [_Batch(tuple(cases[n : n + _BATCH]), rules, tool) for n in range(0, len(cases), _BATCH)]
    findings: dict[Case | None, list[Finding]] = {
        None: [Finding(ACCEPTANCE, Verdict.UNSUPPORTED, _NEEDS_SIZES)]
    }
    for batch, outcome in zip(batches, workers.run(batches, "probing")):
        if isinstance(outcome, InputError):
            raise outcome
        findings.update(zip(batch.cases, outcome))
    results = (
        finding.at(each.name, each.file, each.line) for each in requests for finding in findings[each.case]
    )
    return Report(tuple(results), tools={"mlir-opt": tool.version})


def _without_agreed_refusals(report: Report) -> Report:
    """A sweep draws bad layouts on purpose. Where both sides refuse one, there is no more to say."""
    refused = {
        each.line for each in report.results if each.file == SWEEP and each.scope.get("accepted") is False
    }
    results = (
        each
        for each in report.results
        if not (each.file == SWEEP and each.line in refused and each.verdict is Verdict.COMPILER_REFUSED)
    )
    return replace(report, results=tuple(results))


def _causes(report: Report) -> Report:
    """How often each cause was named, when there are too many disagreements to read one by one."""
    counts: Counter[str] = Counter()
    for result in report.results:
        if result.counterexample:
            values = result.counterexample.values
            cause = (
                f"{result.verdict}: {values.get('cause') or values.get('diagnostic', 'no cause is known')}"
            )
            counts[cause] += 1
    ranked = counts.most_common() if counts.total() > 5 else []
    return Report(notes=tuple(f"{count} {cause}" for cause, count in ranked))


def _name(case: Case, shape: Sequence[int | None]) -> str:
    """The shape is the case's as it is written, where an extent may be dynamic."""
    inside = f" in range {case.sg_range[0]} to {case.sg_range[1] - 1}" if case.sg_range else ""
    return f"{brief(case.layout)} on {extents(shape)}{inside}{f' by {case.op}' if case.op else ''}"


def _read(file: str, settings: Settings) -> tuple[list[_Request], Report]:
    if file == STANDARD_INPUT or Path(file).suffix.lower() in KERNELS:
        kernels, report = read_kernels(file, settings)
        return [each for kernel in kernels for each in _of_kernel(kernel)], report
    if Path(file).suffix == ".py":
        raise InputError("is a rule file; give it to --rules", file)
    from xeprove.frontends.spec.reader import read_spec

    checks, errors = read_spec(read_text(file), file)
    return [each for check in checks for each in _of_check(check)], Report(errors=tuple(errors))


def _of_kernel(kernel: Kernel) -> Iterable[_Request]:
    first: dict[object, _Request] = {}
    for site in sites(kernel):
        for sg_range in site.ranges if site.layout.sg_layout else [None]:
            if site.shape:
                op = _PROBED.get(site.op.name) if site.layout.sg_layout else None
                shape = static_shape(site.shape)
                case = Case(site.layout, shape, sg_range, op)
                name = f"{kernel.name}: {_name(case, site.shape)}"
                request = _Request(name, site.op.file, site.op.line, case if shape else None)
                first.setdefault((case, site.shape), request)
    return first.values()


def _of_check(check: Check) -> Iterator[_Request]:
    for key, layout, shape in _layouts(check.subject):
        if layout:
            is_known = all(isinstance(size, int) for size in (*layout.sizes, *shape))
            case = Case(layout, known(shape)) if is_known else None
            request = _Request(check.name, check.file, check.line, case, check.rules, check.rules_line)
            yield request if key == "layout" else replace(request, name=f"{check.name}: {key}")


def _layouts(subject: Subject) -> list[tuple[str, Layout | None, Sizes]]:
    match subject:
        case LayoutSubject():
            return [("layout", subject.layout, subject.shape)]
        case EquivalentSubject():
            return [("layout", subject.layout, subject.shape), ("other", subject.other, subject.shape)]
        case ScatterSubject():
            others = [
                (key, getattr(subject, key), subject.shape) for key in ("offsets_layout", "mask_layout")
            ]
            return [("layout", subject.layout, subject.value_shape), *others]
    return []

"""The properties beside `same-behaviour`: the layouts that a pass assigned, and the hardware's limits."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from xeprove.ir.core import functions
from xeprove.results.errors import InputError
from xeprove.results.verdict import SEVERITY, Finding, Report, Verdict
from xeprove.smt.solver import Prover
from xeprove.toolchain.reader import PrintedModule
from xeprove.toolchain.release import Role, release_of
from xeprove.validation.history import History, parse_recent
from xeprove.validation.pipeline import SequenceProof
from xeprove.validation.proof.structural import are_alike


@dataclass(frozen=True)
class LayoutsTask:
    source: PrintedModule
    target: PrintedModule
    # The version of the compiler whose pass assigned the layouts, or None for output made elsewhere.
    version: str | None

    def __call__(self, prover: Prover) -> dict[str, Finding]:
        from xeprove.commands.stage_checks import consistent_layouts

        try:
            source, target = parse_recent(self.source), parse_recent(self.target)
        except InputError:
            # `same-behaviour` is unsupported at this step, and says why.
            return {}
        if self.version:
            return consistent_layouts(source, target, prover, release_of(self.version))
        # Output made elsewhere is taken for a propagation's where only its layouts differ.
        targets = functions(target)
        assigned = [
            name
            for name, function in functions(source).items()
            if name in targets
            and are_alike(function, targets[name], layouts=False)
            and not are_alike(function, targets[name])
        ]
        findings = consistent_layouts(source, target, prover) if assigned else {}
        return {name: finding for name, finding in findings.items() if name in assigned}


@dataclass(frozen=True)
class LimitsTask:
    stage: PrintedModule
    chip: str
    version: str | None

    def __call__(self, prover: Prover) -> dict[str, Finding]:
        from xeprove.commands.stage_checks import hardware_limits

        release = release_of(self.version) if self.version else None
        try:
            return hardware_limits(parse_recent(self.stage), self.chip, prover, release)
        except InputError:
            return {}


def stage_tasks(
    history: History, version: str | None, chip: str | None
) -> Iterator[tuple[int | None, LayoutsTask | LimitsTask]]:
    """Each with the position of the pass that it judges, if it judges one."""
    steps = history.plan.steps
    for position, sides in enumerate(pairwise(history.stages)):
        if not steps:
            yield None, LayoutsTask(*sides, None)
        elif steps[position].role is Role.PROPAGATION:
            yield position, LayoutsTask(*sides, version)
    if chip and not history.failure:
        yield None, LimitsTask(history.stages[-1], chip, version)


def with_stage_results(
    proof: SequenceProof, found: Iterable[tuple[int | None, dict[str, Finding]]]
) -> Report:
    """The proof's report, with one result for each further property after its function's own."""
    by_function: dict[str, dict[str, list[Finding]]] = {}
    for position, findings in found:
        for name, finding in findings.items():
            attributed = finding if position is None else proof.attributed(finding, position, name)
            by_function.setdefault(name, {}).setdefault(finding.property, []).append(attributed)
    report, results = proof.report(), []
    for result in report.results:
        further = list(map(_worst, by_function.get(result.check, {}).values()))
        if proof.has_failed:
            # The passes that never ran might have broken what held so far.
            further = [finding for finding in further if finding.verdict is not Verdict.PROVED]
        results += [result, *(finding.at(result.check, result.file, result.line) for finding in further)]
    return replace(report, results=tuple(results))


def _worst(findings: Sequence[Finding]) -> Finding:
    worst = max(findings, key=lambda finding: SEVERITY[finding.verdict])
    if worst.verdict is Verdict.PROVED:
        assumptions = (assumed for finding in findings for assumed in finding.assumptions)
        worst = replace(worst, assumptions=tuple(dict.fromkeys(assumptions)))
    return replace(worst, seconds=sum(finding.seconds for finding in findings))

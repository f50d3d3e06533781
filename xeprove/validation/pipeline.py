"""Several passes in a row. Each step of each function is validated on its own, so a bug names its pass."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from xeprove.ir.core import Op, functions
from xeprove.results.errors import InputError
from xeprove.results.verdict import Finding, PassResult, Report, Verdict
from xeprove.smt.solver import Prover
from xeprove.toolchain.passes import PassPlan, PassStep
from xeprove.toolchain.reader import PrintedModule
from xeprove.toolchain.release import LEVELS, Role
from xeprove.toolchain.run_line import NO_IDS, Ids
from xeprove.toolchain.stages import Lowering
from xeprove.validation.blame import WHOLE_MODULE, blamed, compiler_failure, compiler_finding, unread
from xeprove.validation.decision import NOTHING_LEFT
from xeprove.validation.driver import LEFT_ALONE, PROPERTY, UNCHANGED, validate_modules
from xeprove.validation.history import FunctionFacts, History, parse_recent, step_options, survey
from xeprove.validation.leftovers import broken_cast, leftovers
from xeprove.validation.pair import Options
from xeprove.validation.proof.structural import are_alike

# Of a function's findings, the first with the verdict that comes first here stands.
_SEVERITY = (
    Verdict.REFUTED,
    Verdict.COMPILER_CRASHED,
    Verdict.COMPILER_REFUSED,
    Verdict.UNSUPPORTED,
    Verdict.UNKNOWN,
    Verdict.VACUOUS,
    Verdict.TESTED,
    Verdict.PROVED,
)


@dataclass(frozen=True)
class StepResult:
    finding: Finding
    is_changed: bool


@dataclass(frozen=True)
class StepProof:
    """One function through one pass. It depends on nothing but its fields."""

    source: PrintedModule
    target: PrintedModule
    step: PassStep | None
    name: str
    # The other functions of the input, which have proofs of their own.
    others: tuple[str, ...]
    options: Options

    def __call__(self, prover: Prover) -> dict[str, StepResult]:
        """The function's result, if it has one, and any on the module as a whole."""
        try:
            source, target = parse_recent(self.source), parse_recent(self.target)
        except InputError as error:
            message = f"the IR at this step cannot be read: {error.cause}"
            return {self.name: StepResult(Finding(PROPERTY, Verdict.UNSUPPORTED, message), True)}
        results = {}
        sources, targets = functions(source), functions(target)
        for name, finding in validate_modules(source, target, prover, self.options, self.others).items():
            if name in sources and name in targets:
                results[name] = self._reviewed(finding, sources[name], targets[name])
            else:
                results[name] = StepResult(finding, True)
        return results

    def _reviewed(self, finding: Finding, source: Op, target: Op) -> StepResult:
        is_changed = not are_alike(source, target)
        if self.step is None:
            return StepResult(finding, is_changed)
        if finding.verdict is not Verdict.REFUTED and (cause := broken_cast(source, target, self.step)):
            message = f"{self.step.label} gave broken output, which is a bug of the pass: {cause}"
            failed = compiler_finding(
                Verdict.COMPILER_REFUSED, message, cause, self.source.chunk, source.line
            )
            finding = replace(failed, seconds=finding.seconds)
        warnings = finding.warnings + leftovers(source, target, self.step)
        return StepResult(replace(finding, warnings=warnings), is_changed)


class SequenceProof:
    """The steps that one module's history needs proved, and the report that their results make."""

    def __init__(self, history: History, facts: Sequence[FunctionFacts], options: Options, ids: Ids = NO_IDS):
        """The counts in `options` come before those of the layouts, and those in `ids` after them."""
        self._history = history
        self._facts = {function.name: function for function in facts}
        self._chunk = history.stages[0].chunk
        options = replace(options, source=self._chunk)
        self._options = step_options(history.plan.steps, options) or [options]
        self._ids = ids
        self._results: dict[str, dict[int, StepResult]] = {}

    def steps(self) -> Iterator[tuple[int, StepProof]]:
        """Each with its position. A pass that left the whole module as it was needs no proof."""
        stages, steps = self._history.stages, self._history.plan.steps
        for position, (source, target) in enumerate(pairwise(stages)):
            step = steps[position] if steps else None
            # Even a pass that did nothing is asked what it should have removed.
            if source == target and step and step.role not in (*LEVELS, Role.BLOCKING, Role.TO_XEVM):
                continue
            for name in (name for name, function in self._facts.items() if not function.is_host):
                others = tuple(other for other in self._facts if other != name)
                yield (
                    position,
                    StepProof(source, target, step, name, others, self._options_at(position, name)),
                )

    def record(self, position: int, results: Mapping[str, StepResult]) -> None:
        for name, result in results.items():
            self._results.setdefault(name, {}).setdefault(position, result)

    @property
    def has_failed(self) -> bool:
        """Whether the compiler stopped before the last pass was done."""
        return self._history.failure is not None

    def is_refuted(self, name: str) -> bool:
        return any(step.finding.verdict is Verdict.REFUTED for step in self._results.get(name, {}).values())

    def report(self) -> Report:
        """One result for each kernel, and for each other function that changed."""
        chunk = self._chunk
        kernels = {name for name, facts in self._facts.items() if facts.is_kernel and not facts.is_host}
        names = [*(name for name in self._facts if name in kernels or name in self._results), *self._results]
        if self.has_failed and not names:
            names = [WHOLE_MODULE]
        findings = {name: self._finding(name) for name in dict.fromkeys(names)}
        if not findings:
            message = "there is no kernel, and no function changed"
            findings[WHOLE_MODULE] = Finding(PROPERTY, Verdict.VACUOUS, message)
        hosts = ", ".join(f"@{name}" for name, function in self._facts.items() if function.is_host)
        return Report(
            tuple(
                finding.at(name, chunk.file, self._facts[name].line if name in self._facts else chunk.line)
                for name, finding in findings.items()
            ),
            notes=(f"{chunk.file}: host code is not validated: {hosts}",) if hosts else (),
        )

    def _options_at(self, position: int, name: str) -> Options:
        options, facts = self._options[position], self._facts.get(name)
        return replace(
            options,
            subgroups=options.subgroups or (facts and facts.subgroups) or self._ids.subgroups,
            lanes=options.lanes or (facts and facts.lanes) or self._ids.lanes,
        )

    def _finding(self, name: str) -> Finding:
        history, results = self._history, self._results.get(name, {})
        if not history.plan.steps:
            return results[0].finding
        steps = [results.get(n, StepResult(LEFT_ALONE, False)) for n in range(len(history.stages) - 1)]
        if history.failure:
            culprit = history.plan.steps[len(steps)].label
            steps.append(StepResult(compiler_failure(history.failure, culprit, self._chunk), True))
        findings = [self.attributed(step.finding, n, name) for n, step in enumerate(steps)]
        passes = tuple(
            PassResult(planned.label, step.finding.verdict, step.is_changed, step.finding.seconds)
            for planned, step in zip(history.plan.steps, steps)
        )
        # A cleanup may drop the unused values by which the passes before it were proved.
        kept = [
            finding
            for planned, step, finding in zip(history.plan.steps, steps, findings)
            if "xegpu" in planned.name or step.finding.message != NOTHING_LEFT
        ]
        is_compared = any(each.verdict is Verdict.PROVED and each.method != UNCHANGED for each in kept)
        return _stopped(replace(_merged(kept if is_compared else findings), passes=passes), history.plan)

    def attributed(self, finding: Finding, position: int, name: str) -> Finding:
        return blamed(finding, self._history, position, self._options_at(position, name))


def _merged(findings: list[Finding]) -> Finding:
    whole = replace(
        min(findings, key=lambda finding: _SEVERITY.index(finding.verdict)),
        seconds=sum(finding.seconds for finding in findings),
        warnings=tuple(dict.fromkeys(warning for finding in findings for warning in finding.warnings)),
    )
    if whole.verdict is not Verdict.PROVED or len(findings) == 1:
        return whole
    real = [finding for finding in findings if finding.method != UNCHANGED]
    real = real or [finding for finding in findings if finding.message != LEFT_ALONE.message] or findings
    return replace(
        whole,
        message=real[-1].message,
        method="; ".join(dict.fromkeys(finding.method for finding in real)),
        scope={**real[-1].scope, "pass": ", ".join(dict.fromkeys(each.scope["pass"] for each in findings))},
        assumptions=tuple(dict.fromkeys(assumed for finding in real for assumed in finding.assumptions)),
    )


def _stopped(finding: Finding, plan: PassPlan) -> Finding:
    """Says where validation stopped, if passes were left out."""
    if not plan.left_out or not finding.passes:
        return finding
    last = finding.passes[-1].name
    finding = replace(finding, scope={**finding.scope, "stopped_after": last})
    if finding.verdict is not Verdict.PROVED:
        return finding
    extent = f"validated through {last}; the passes from {plan.left_out[0]} on were not"
    return replace(finding, message=f"{finding.message} ({extent})")


def validate_lowering(lowering: Lowering, prover: Prover, options: Options) -> Report:
    """All steps in this process. A function's steps end at the first that is refuted."""
    if lowering.failure and not lowering.stages:
        return unread(lowering.chunk, lowering.failure, options)
    history = History.of(lowering)
    try:
        proof = SequenceProof(history, survey(history), options)
    except InputError as error:
        return Report(errors=(error,))
    for position, step in proof.steps():
        if not proof.is_refuted(step.name):
            proof.record(position, step(prover))
    report = proof.report()
    return replace(
        report, results=tuple(replace(r, passes=_up_to_refutation(r.passes)) for r in report.results)
    )


def _up_to_refutation(passes: Sequence[PassResult]) -> tuple[PassResult, ...]:
    verdicts = [step.verdict for step in passes]
    return tuple(passes[: verdicts.index(Verdict.REFUTED) + 1] if Verdict.REFUTED in verdicts else passes)

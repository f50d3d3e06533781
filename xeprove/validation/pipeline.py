"""Several passes in a row: each step of each function is validated on its own, so a fault names its pass."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import pairwise

from xeprove.ir.core import Op, functions
from xeprove.ir.source import Chunk, without_locations
from xeprove.results.counterexample import Counterexample
from xeprove.results.errors import InputError
from xeprove.results.verdict import Finding, PassResult, Report, Verdict
from xeprove.smt.solver import Prover
from xeprove.toolchain.opt import MlirOpt, Outcome, Status
from xeprove.toolchain.passes import PassPlan, PassStep, steps_of
from xeprove.toolchain.reader import PrintedModule, Reading, failure_error, read_outcome
from xeprove.toolchain.release import LEVELS, MAIN, Role
from xeprove.toolchain.run_line import NO_IDS, Ids, with_header
from xeprove.toolchain.stages import FAILS_VERIFIER, Lowering, lower
from xeprove.validation.driver import PROPERTY, UNCHANGED, validate_modules
from xeprove.validation.leftovers import broken_cast, leftovers
from xeprove.validation.pair import Options, count_ids
from xeprove.validation.proof.structural import are_alike, is_kernel
from xeprove.xegpu.level import Level

WORKGROUP_PASS = MAIN.passes[Role.WORKGROUP]
WHOLE_MODULE = "(module)"

# Of a function's findings, the first with the verdict that comes first here stands.
_GRAVITY = (
    Verdict.REFUTED,
    Verdict.COMPILER_CRASHED,
    Verdict.COMPILER_REFUSED,
    Verdict.UNSUPPORTED,
    Verdict.UNKNOWN,
    Verdict.VACUOUS,
    Verdict.TESTED,
    Verdict.PROVED,
)
_LEFT_ALONE = Finding(PROPERTY, Verdict.PROVED, "the pass left it unchanged", method=UNCHANGED)

Parse = Callable[[PrintedModule], Op]
# The output of one step is the input of the next.
parse_recent: Parse = lru_cache(maxsize=4)(PrintedModule.parse)


@dataclass(frozen=True)
class History:
    """One module at each stage of a sequence of passes."""

    # The input, and then the output of each pass that succeeded.
    stages: tuple[PrintedModule, ...]
    # It has no steps if the output was made elsewhere.
    plan: PassPlan
    # How the next pass failed.
    failure: Outcome | None = None

    @staticmethod
    def of(lowering: Lowering) -> "History":
        stages = tuple(PrintedModule(lowering.chunk, text) for text in lowering.stages)
        return History(stages, lowering.plan, lowering.failure)


@dataclass(frozen=True)
class FunctionFacts:
    name: str
    line: int
    is_kernel: bool
    # Whether it runs on the host, beside the kernels that it launches.
    is_host: bool
    # What the layouts ask for, in the first stage that has any.
    subgroups: int | None
    lanes: int | None


def survey(history: History, parse: Parse = parse_recent) -> tuple[FunctionFacts, ...]:
    """The functions of the input. Raises InputError if that cannot be read."""
    module = parse(history.stages[0])
    inputs = functions(module)
    counts = {name: count_ids(function) for name, function in inputs.items()}
    steps = history.plan.steps
    for position, (step, stage) in enumerate(zip(steps, history.stages)):
        # A distributing pass has the last word, since its input has all the layouts that it acts on.
        if position and step.role in LEVELS:
            try:
                for name, function in functions(parse(stage)).items():
                    (subgroups, lanes), (more_subgroups, more_lanes) = (
                        counts.get(name, (0, 0)),
                        count_ids(function),
                    )
                    counts[name] = subgroups or more_subgroups, max(lanes or 0, more_lanes or 0) or None
            except InputError:
                break
    hosts = _host_functions(module, steps)
    return tuple(
        FunctionFacts(name, op.line, is_kernel(op), op in hosts, *counts[name]) for name, op in inputs.items()
    )


def _host_functions(module: Op, steps: Sequence[PassStep]) -> set[Op]:
    """Functions beside the gpu.modules of a program that has launches or goes through the pipeline."""
    ops = list(module.walk())
    on_device = {inner for op in ops if op.name == "gpu.module" for inner in op.walk()}
    is_program = any(step.is_from_pipeline for step in steps) or any(
        op.name == "gpu.launch_func" for op in ops
    )
    if not (steps and on_device and is_program):
        return set()
    return {
        function
        for function in functions(module).values()
        if function not in on_device and not any(op.name.startswith("xegpu.") for op in function.walk())
    }


def step_options(steps: Sequence[PassStep], options: Options) -> list[Options]:
    """The levels of each step. `options.source_level` is that of the input, if it is known."""
    level = options.source_level
    if level is None:
        first = next((step for step in steps if step.role in LEVELS or _may_distribute(step)), None)
        if first and first.role and first.role in LEVELS:
            level = LEVELS[first.role][0]
        elif any(step.is_from_pipeline for step in steps):
            level = Level.LANE
    found, order = [], list(Level)
    for step in steps:
        source, target = LEVELS.get(step.role, (level, level)) if step.role else (level, level)
        if level and source and order.index(level) > order.index(source):
            # The code has been distributed that far already.
            source = target = level
        elif _may_distribute(step):
            source = target = None
        keeps_level = source is target and not _may_distribute(step)
        levels = replace(options, source_level=source, target_level=target, keeps_level=keeps_level)
        found.append(replace(levels, passes=(step.argument,)))
        level = target
    return found


def _may_distribute(step: PassStep) -> bool:
    """A pass that no release's table has, and whose name suggests that it changes the level."""
    return step.role is None and bool(re.search(r"xegpu.*(distribut|warp|layout-interface)", step.name))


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

    def __call__(self, prover: Prover, parse: Parse = parse_recent) -> dict[str, StepResult]:
        """The function's result, if it has one, and any on the module as a whole."""
        try:
            source, target = parse(self.source), parse(self.target)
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
        if finding.verdict is not Verdict.REFUTED and (fault := broken_cast(source, target, self.step)):
            message = f"{self.step.label} gave broken output, which is the pass's fault: {fault}"
            failed = _failed(Verdict.COMPILER_REFUSED, message, fault, source.line, self.source, self.options)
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

    def is_refuted(self, name: str) -> bool:
        return any(step.finding.verdict is Verdict.REFUTED for step in self._results.get(name, {}).values())

    def report(self) -> Report:
        """One result for each kernel, and for each other function that changed."""
        kernels = [
            name for name, function in self._facts.items() if function.is_kernel and not function.is_host
        ]
        known = [name for name in self._facts if name in kernels or name in self._results]
        names = list(dict.fromkeys([*known, *self._results]))
        chunk, failure = self._chunk, self._history.failure
        failed = (kernels or [WHOLE_MODULE]) if failure else []
        findings = {name: self._finding(name, name in failed) for name in dict.fromkeys(names + failed)}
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

    def _finding(self, name: str, has_failed: bool) -> Finding:
        history, results = self._history, self._results.get(name, {})
        if not history.plan.steps:
            return results[0].finding
        steps = [results.get(n, StepResult(_LEFT_ALONE, False)) for n in range(len(history.stages) - 1)]
        if history.failure and has_failed:
            options = self._options_at(len(steps), name)
            steps.append(StepResult(_failure(history.failure, history, options), True))
        findings = [self._attributed(step.finding, n, name) for n, step in enumerate(steps)]
        passes = tuple(
            PassResult(planned.label, step.finding.verdict, step.is_changed, step.finding.seconds)
            for planned, step in zip(history.plan.steps, steps)
        )
        return _stopped(replace(_merged(findings), passes=passes), history.plan)

    def _attributed(self, finding: Finding, position: int, name: str) -> Finding:
        steps, stages = self._history.plan.steps, self._history.stages
        label = steps[position].label
        finding = replace(finding, scope={**finding.scope, "pass": label})
        if example := finding.counterexample:
            example = replace(example, values={**example.values, "pass": label})
            if "mlir" in example.reproducers:
                options = self._options_at(position, name)
                remarks = _remarks(example.reproducers["mlir"], finding.message)
                text = _reproducer(stages[position], stages[0], options, finding, remarks)
                example = replace(example, reproducers={**example.reproducers, "mlir": text})
            subject = example.subject.replace(steps[position].argument, label)
            finding = replace(finding, counterexample=replace(example, subject=subject))
        if len(steps) > 1 and finding.verdict is not Verdict.PROVED and not finding.message.startswith(label):
            return replace(finding, message=f"{label}: {finding.message}")
        return finding


def _remarks(reproducer: str, message: str) -> list[str]:
    """What a reproducer says of its witness, in the comments that follow its RUN and IDS lines."""
    found = re.search(r"^// IDS:.*\n((?:// .*\n)*)", reproducer, re.MULTILINE)
    return [line[3:] for line in found[1].splitlines()] if found else [message]


def _reproducer(
    stage: PrintedModule, first: PrintedModule, options: Options, finding: Finding, remarks: Sequence[str]
) -> str:
    """The input of one pass, under a header that runs that pass alone."""
    assert finding.counterexample
    if stage == first or stage.text is None:
        return finding.counterexample.reproducers["mlir"]
    text = re.sub(r" +(?=[,)\n])", "", without_locations(stage.text)).rstrip() + "\n"
    return with_header(text, options.passes, options.subgroups, options.lanes, remarks, options.source_level)


def _failed(
    verdict: Verdict, message: str, cause: str, line: int | None, source: PrintedModule, options: Options
) -> Finding:
    chunk = source.chunk
    text = with_header(chunk.text, options.passes, options.subgroups, options.lanes, [message])
    values = {"pass": "mlir-opt", "cause": cause, "line": line}
    example = Counterexample(f"the module at line {chunk.line}", values, reproducers={"mlir": text})
    return Finding(PROPERTY, verdict, message, example, scope={"pass": "mlir-opt"})


def _failure(outcome: Outcome, history: History, options: Options) -> Finding:
    return _compiler_failure(
        outcome, history.plan.steps[len(history.stages) - 1].label, history.stages[-1], options
    )


def _compiler_failure(outcome: Outcome, culprit: str, source: PrintedModule, options: Options) -> Finding:
    line = failure_error(outcome, source.chunk).line
    what = {Status.REFUSED: "refused the module", Status.CRASHED: "crashed", Status.HUNG: "hung"}[
        outcome.status
    ]
    what = "failed" if outcome.cause.startswith(FAILS_VERIFIER) else what
    message = f"{culprit} {what}{f' at line {line}' if outcome.line else ''}: {outcome.cause}"
    verdict = Verdict.COMPILER_REFUSED if outcome.status is Status.REFUSED else Verdict.COMPILER_CRASHED
    return _failed(verdict, message, outcome.cause, line, source, options)


def unread(chunk: Chunk, outcome: Outcome, options: Options) -> Report:
    """The report on a module that the compiler did not get as far as the first pass."""
    if outcome.status is Status.REFUSED:
        return Report(errors=(failure_error(outcome, chunk),))
    finding = _compiler_failure(outcome, "mlir-opt", PrintedModule(chunk, None), replace(options, passes=()))
    return Report((finding.at(WHOLE_MODULE, chunk.file, chunk.line),))


def _merged(findings: list[Finding]) -> Finding:
    whole = replace(
        min(findings, key=lambda finding: _GRAVITY.index(finding.verdict)),
        seconds=sum(finding.seconds for finding in findings),
        warnings=tuple(dict.fromkeys(warning for finding in findings for warning in finding.warnings)),
    )
    if whole.verdict is not Verdict.PROVED or len(findings) == 1:
        return whole
    real = [finding for finding in findings if finding.method != UNCHANGED]
    real = real or [finding for finding in findings if finding.message != _LEFT_ALONE.message] or findings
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


def validate_history(
    history: History, prover: Prover, options: Options, parse: Parse = parse_recent
) -> Report:
    """All steps in this process. A function's steps end at the first that is refuted."""
    try:
        proof = SequenceProof(history, survey(history, parse), options)
    except InputError as error:
        return Report(errors=(error,))
    for position, step in proof.steps():
        if not proof.is_refuted(step.name):
            proof.record(position, step(prover, parse))
    report = proof.report()
    return replace(
        report, results=tuple(replace(r, passes=_up_to_refutation(r.passes)) for r in report.results)
    )


def _up_to_refutation(passes: Sequence[PassResult]) -> tuple[PassResult, ...]:
    verdicts = [step.verdict for step in passes]
    return tuple(passes[: verdicts.index(Verdict.REFUTED) + 1] if Verdict.REFUTED in verdicts else passes)


def validate_lowering(lowering: Lowering, prover: Prover, options: Options) -> Report:
    if lowering.failure and not lowering.stages:
        return unread(lowering.chunk, lowering.failure, options)
    return validate_history(History.of(lowering), prover, options)


@dataclass(frozen=True)
class Compilation:
    """A module, and what it became after each pass, parsed. The stages end at the first that failed."""

    input: Reading
    stages: tuple[Reading, ...]


def compile_chunks(chunks: Sequence[Chunk], tool: MlirOpt, passes: Sequence[str]) -> list[Compilation]:
    compilations = []
    for lowering in lower(chunks, tool, passes):
        outcomes = [
            *(Outcome(Status.OK, text) for text in lowering.stages),
            *filter(None, [lowering.failure]),
        ]
        first, *stages = (read_outcome(outcome, lowering.chunk) for outcome in outcomes)
        compilations.append(Compilation(first, tuple(stages)))
    return compilations


def results_of(compilation: Compilation, prover: Prover, options: Options) -> Report:
    """As `validate_history`, for stages that are parsed already. `options.passes` has the pass of each."""
    modules, stages, failure = {}, [], None
    for reading in (compilation.input, *compilation.stages):
        if reading.module:
            stages.append(PrintedModule(reading.chunk, reading.outcome.output if reading.outcome else None))
            modules[stages[-1]] = reading.module
        elif reading.outcome is None or reading.outcome.ok:
            return Report(errors=tuple(filter(None, [reading.error])))
        else:
            failure = reading.outcome
    if failure and not stages:
        return unread(compilation.input.chunk, failure, options)
    history = History(tuple(stages), steps_of(options.passes), failure)
    return validate_history(history, prover, options, modules.__getitem__)

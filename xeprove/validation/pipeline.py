"""Several passes in a row: each is validated on its own, so that a fault names its pass."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from xeprove.ir.core import Op, functions
from xeprove.ir.source import Chunk
from xeprove.results.counterexample import Counterexample
from xeprove.results.verdict import Finding, Report, Verdict
from xeprove.smt.solver import Prover
from xeprove.toolchain.opt import MlirOpt, Status
from xeprove.toolchain.reader import Reading, read_chunks
from xeprove.toolchain.run_line import with_header
from xeprove.validation.driver import PROPERTY, UNCHANGED, validate_modules
from xeprove.validation.pair import Options, count_ids
from xeprove.validation.proof.structural import is_kernel
from xeprove.xegpu.level import Level

WORKGROUP_PASS = "xegpu-wg-to-sg-distribute"

# Of a function's findings, the first with the verdict that comes first here stands.
_GRAVITY = (
    Verdict.REFUTED,
    Verdict.COMPILER_CRASHED,
    Verdict.COMPILER_REFUSED,
    Verdict.UNSUPPORTED,
    Verdict.UNKNOWN,
    Verdict.VACUOUS,
    Verdict.PROVED,
)


@dataclass(frozen=True)
class Compilation:
    """A module, and what it became after each pass. The stages end at the first that failed."""

    input: Reading
    stages: tuple[Reading, ...]


def compile_chunks(chunks: Sequence[Chunk], tool: MlirOpt, passes: Sequence[str]) -> list[Compilation]:
    """Each stage is compiled from the user's own text, so that its ops keep the user's lines."""
    histories = [[reading] for reading in read_chunks(chunks, tool)]
    for count in range(1, len(passes) + 1):
        alive = [history for history in histories if history[-1].module]
        for history, reading in zip(
            alive, read_chunks([each[0].chunk for each in alive], tool, passes[:count])
        ):
            history.append(reading)
    return [Compilation(first, tuple(stages)) for first, *stages in histories]


def results_of(compilation: Compilation, prover: Prover, options: Options) -> Report:
    """One result for each kernel, and for each other function that changed."""
    chunk, module = compilation.input.chunk, compilation.input.module
    if module is None:
        if compilation.input.outcome and compilation.input.outcome.status in (Status.CRASHED, Status.HUNG):
            return Report((_failure(compilation.input, (), options).at("(module)", chunk.file, chunk.line),))
        return Report(errors=tuple(filter(None, [compilation.input.error])))
    inputs = functions(module)
    options = replace(options, source=chunk)
    steps: dict[str, list[Finding]] = {}
    for position, stage in enumerate(compilation.stages):
        passes = options.passes[: position + 1]
        if stage.module is None:
            if not passes or stage.outcome is None or stage.outcome.ok:
                return Report(errors=tuple(filter(None, [stage.error])))
            kernels = [name for name, function in inputs.items() if is_kernel(function)]
            for name in kernels or ["(module)"]:
                steps.setdefault(name, []).append(_failure(stage, passes, options))
            break
        previous = compilation.stages[position - 1].module if position else module
        assert previous
        refuted = {name for name, findings in steps.items() if findings[-1].verdict is Verdict.REFUTED}

        def options_for(name: str, passes: tuple[str, ...] = passes) -> Options:
            return _step_options(options, passes, inputs.get(name))

        for name, finding in validate_modules(previous, stage.module, prover, options_for, refuted).items():
            steps.setdefault(name, []).append(_attributed(finding, passes, options))
    if not steps:
        steps["(module)"] = [
            Finding(PROPERTY, Verdict.VACUOUS, "there is no kernel, and no function changed")
        ]
    return Report(
        tuple(
            _merged(findings).at(name, chunk.file, inputs[name].line if name in inputs else chunk.line)
            for name, findings in steps.items()
        )
    )


def _step_options(options: Options, passes: tuple[str, ...], original: Op | None) -> Options:
    """The number of subgroups comes from the first input, as later stages have lost their layouts."""
    names = [name.partition("=")[0] for name in passes]
    is_plain = bool(names) and not any(name.startswith(("pass-pipeline", "gpu-lower")) for name in names)
    if is_plain and names[-1] == WORKGROUP_PASS and WORKGROUP_PASS not in names[:-1]:
        options = replace(options, source_level=Level.WORKGROUP, target_level=Level.SUBGROUP)
    elif is_plain:
        options = replace(options, keeps_level=True)
    subgroups = options.subgroups or (count_ids(original)[0] if original else None)
    return replace(options, passes=passes, subgroups=subgroups)


def _attributed(finding: Finding, passes: tuple[str, ...], options: Options) -> Finding:
    if not passes:
        return finding
    finding = replace(finding, scope={**finding.scope, "pass": passes[-1]})
    if example := finding.counterexample:
        finding = replace(
            finding, counterexample=replace(example, values={"pass": passes[-1], **example.values})
        )
    if len(options.passes) > 1 and finding.verdict is not Verdict.PROVED:
        return replace(finding, message=f"{passes[-1]}: {finding.message}")
    return finding


def _failure(stage: Reading, passes: tuple[str, ...], options: Options) -> Finding:
    assert stage.outcome and stage.error
    status, culprit = stage.outcome.status, passes[-1] if passes else "mlir-opt"
    what = {Status.REFUSED: "refused the module", Status.CRASHED: "crashed", Status.HUNG: "hung"}[status]
    where = f" at line {stage.error.line}" if stage.outcome.line else ""
    message = f"{culprit} {what}{where}: {stage.outcome.cause}"
    verdict = Verdict.COMPILER_REFUSED if status is Status.REFUSED else Verdict.COMPILER_CRASHED
    text = with_header(stage.chunk.text, passes, options.subgroups, options.lanes, [message])
    values = {"pass": culprit, "cause": stage.outcome.cause, "line": stage.error.line}
    example = Counterexample(f"the module at line {stage.chunk.line}", values, reproducers={"mlir": text})
    return Finding(PROPERTY, verdict, message, example, scope={"pass": culprit})


def _merged(findings: list[Finding]) -> Finding:
    seconds = sum(finding.seconds for finding in findings)
    gravest = min(findings, key=lambda finding: _GRAVITY.index(finding.verdict))
    if gravest.verdict is not Verdict.PROVED or len(findings) == 1:
        return replace(gravest, seconds=seconds)
    real = [finding for finding in findings if finding.method != UNCHANGED] or findings
    return replace(
        real[-1],
        method="; ".join(dict.fromkeys(finding.method for finding in real)),
        scope={**real[-1].scope, "pass": ", ".join(finding.scope["pass"] for finding in findings)},
        assumptions=tuple(dict.fromkeys(each for finding in real for each in finding.assumptions)),
        seconds=seconds,
    )

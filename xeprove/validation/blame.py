"""Puts a finding down to one pass, with a file that shows it again through that pass alone."""

import re
from dataclasses import replace

from xeprove.ir.source import Chunk, without_locations
from xeprove.results.counterexample import Counterexample
from xeprove.results.verdict import Finding, Report, Verdict
from xeprove.toolchain.opt import Outcome, Status
from xeprove.toolchain.reader import failure_error
from xeprove.toolchain.run_line import with_header
from xeprove.toolchain.stages import FAILS_VERIFIER
from xeprove.validation.history import History
from xeprove.validation.pair import PROPERTY, Options

WHOLE_MODULE = "(module)"

_ENDINGS = {Status.REFUSED: "refused the module", Status.CRASHED: "crashed", Status.HUNG: "hung"}


def blamed(finding: Finding, history: History, position: int, options: Options) -> Finding:
    """The finding of the pass at this position, as a finding on the whole sequence."""
    step = history.plan.steps[position]
    finding = replace(finding, scope={**finding.scope, "pass": step.label})
    if example := finding.counterexample:
        example = replace(
            example,
            subject=example.subject.replace(step.argument, step.label),
            values={**example.values, "pass": step.label},
            reproducers={**example.reproducers, "mlir": _reproducer(finding, history, position, options)},
        )
        finding = replace(finding, counterexample=example)
    is_clear = len(history.plan.steps) == 1 or finding.message.startswith(step.label)
    if is_clear or finding.verdict is Verdict.PROVED:
        return finding
    return replace(finding, message=f"{step.label}: {finding.message}")


def _reproducer(finding: Finding, history: History, position: int, options: Options) -> str:
    """The pass's own input, which is the user's text for as long as no pass has changed that."""
    assert finding.counterexample
    stage = history.stages[position]
    if stage == history.stages[0] or stage.text is None:
        if "mlir" in finding.counterexample.reproducers:
            return finding.counterexample.reproducers["mlir"]
        text = stage.chunk.text
    else:
        text = re.sub(r" +(?=[,)\n])", "", without_locations(stage.text) + "\n")
    ids = options.subgroups, options.lanes
    return with_header(text, options.passes, *ids, [finding.message], options.source_level)


def compiler_finding(verdict: Verdict, message: str, cause: str, chunk: Chunk, line: int | None) -> Finding:
    example = Counterexample(
        f"the module at line {chunk.line}", {"pass": "mlir-opt", "cause": cause, "line": line}
    )
    return Finding(PROPERTY, verdict, message, example, scope={"pass": "mlir-opt"})


def compiler_failure(outcome: Outcome, culprit: str, chunk: Chunk) -> Finding:
    line = failure_error(outcome, chunk).line
    what = "failed" if outcome.cause.startswith(FAILS_VERIFIER) else _ENDINGS[outcome.status]
    where = f" at line {line}" if outcome.line else ""
    verdict = Verdict.COMPILER_REFUSED if outcome.status is Status.REFUSED else Verdict.COMPILER_CRASHED
    return compiler_finding(verdict, f"{culprit} {what}{where}: {outcome.cause}", outcome.cause, chunk, line)


def unread(chunk: Chunk, outcome: Outcome, options: Options) -> Report:
    """The report on a module that the compiler did not get as far as the first pass."""
    if outcome.status is Status.REFUSED:
        return Report(errors=(failure_error(outcome, chunk),))
    finding = compiler_failure(outcome, "mlir-opt", chunk)
    assert finding.counterexample
    text = with_header(chunk.text, (), options.subgroups, options.lanes, [finding.message])
    example = replace(finding.counterexample, reproducers={"mlir": text})
    return Report((replace(finding, counterexample=example).at(WHOLE_MODULE, chunk.file, chunk.line),))

"""Compiles kernels in batches and validates each result."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from math import inf
from time import time

from xeprove.fuzz.generator.builder import Kernel
from xeprove.ir.source import Chunk
from xeprove.results.counterexample import Counterexample
from xeprove.results.verdict import Finding, Result, Verdict
from xeprove.semantics.interpreter import NO_OPERAND
from xeprove.smt.solver import Prover
from xeprove.toolchain.opt import MlirOpt, Outcome, Status
from xeprove.toolchain.reader import read_outcome
from xeprove.validation.driver import PROPERTY
from xeprove.validation.pair import Options
from xeprove.validation.pipeline import Compilation, results_of


class Kind(StrEnum):
    """The classes of fault, gravest first."""

    MISCOMPILE = "miscompile"
    ACCEPTED = "accepted"
    CRASH = "crash"
    REFUSAL = "refusal"


# The parts of a crash's message that change from run to run, once memory is damaged.
_BY_CHANCE = re.compile(r" in mlir::\S+| \(\d{6,}\)")


class PastDeadlineError(Exception):
    pass


@dataclass(frozen=True)
class TimedOpt(MlirOpt):
    """Gives up at a time of day, however many modules of a batch hang."""

    deadline: float = inf
    # The most memory that a run may take, in KiB, or 0 for any. A damaged pass takes gigabytes a second.
    memory: int = 0
    # Whether addresses are the same on each run, so that a pass that reads stray memory does the same.
    is_steady: bool = False

    def _command(self, passes: Sequence[str], generic: bool) -> list[str]:
        limit = ["sh", "-c", f'ulimit -d {self.memory}; exec "$@"', "sh"] if self.memory else []
        return [*limit, *["setarch", "-R"] * self.is_steady, *super()._command(passes, generic)]

    def check_time(self) -> None:
        if time() >= self.deadline:
            raise PastDeadlineError

    def run(self, text: str, passes: Sequence[str] = (), generic: bool = True) -> Outcome:
        self.check_time()
        outcome = super().run(text, passes, generic)
        is_crash = outcome.status is Status.CRASHED
        return replace(outcome, cause=_BY_CHANCE.sub("", outcome.cause)) if is_crash else outcome


@dataclass(frozen=True)
class Trial:
    """What came of one kernel. One that the verifier rejects has no result."""

    kernel: Kernel
    result: Result | None
    # How mlir-opt ended.
    ending: Status

    @property
    def kind(self) -> Kind | None:
        """None if the compiler did no wrong. It may refuse input that is not sound."""
        match self.result and self.result.verdict:
            case Verdict.REFUTED:
                return Kind.ACCEPTED if self.kernel.flaws else Kind.MISCOMPILE
            case Verdict.COMPILER_CRASHED:
                return Kind.CRASH
            case Verdict.COMPILER_REFUSED if not self.kernel.flaws:
                return Kind.REFUSAL
        return None

    def fact(self, name: str) -> str:
        """A value of the counterexample, or nothing."""
        example = self.result and self.result.counterexample
        return str(example.values.get(name, "")) if example else ""


def run_trials(
    kernels: Sequence[Kernel], tool: TimedOpt, prover: Prover, like: Trial | None = None
) -> Iterator[Trial]:
    """The kernels share a target. All are compiled at once, and each is validated only when asked for.

    With `like`, a kernel on which the compiler does not end as it did on that one gets no result.
    """
    passes = kernels[0].recipe.target.passes if kernels else ()
    histories: list[list[Outcome]] = [[] for _ in kernels]
    for count in range(len(passes) + 1):
        tool.check_time()
        alive = [n for n, history in enumerate(histories) if not history or history[-1].ok]
        for n, outcome in zip(alive, tool.run_many([kernels[n].text for n in alive], passes[:count])):
            histories[n].append(outcome)
    for kernel, history in zip(kernels, histories):
        tool.check_time()
        ending = history[-1].status
        is_wanted = like is None or ending is like.ending
        with prover.budget(tool.deadline - time()):
            trial = Trial(kernel, _result(kernel, history, prover) if is_wanted else None, ending)
        tool.check_time()
        yield trial


def _unprintable(result: Result) -> Result:
    """An op that lacks an operand prints only in generic form. To whoever runs the pass, that is a crash."""
    if result.counterexample is None or NO_OPERAND not in result.message:
        return result
    old = result.counterexample
    cause = f"the output has {NO_OPERAND}, which crashes the printer"
    example = Counterexample(
        old.subject, {"pass": old.values["pass"], "cause": cause, "line": old.values["line"]}
    )
    return replace(result, verdict=Verdict.COMPILER_CRASHED, message=cause, counterexample=example)


def _result(kernel: Kernel, history: Sequence[Outcome], prover: Prover) -> Result | None:
    chunk = Chunk("kernel", 1, kernel.text)
    options = Options(subgroups=kernel.subgroups, lanes=kernel.lanes, passes=kernel.recipe.target.passes)
    try:
        first, *stages = (read_outcome(outcome, chunk) for outcome in history)
        report = results_of(Compilation(first, tuple(stages)), prover, options)
        if not (report.errors and history[0].ok):
            return next(map(_unprintable, report.results), None)
        cause = f"its module cannot be read: {report.errors[0].cause}"
    except OSError:
        raise
    except Exception as error:
        # Our own fault on one kernel must not cost a long hunt the others. The report names it.
        cause = f"a bug in xeprove: {type(error).__name__}: {error}"
    return Finding(PROPERTY, Verdict.UNKNOWN, cause).at("k", chunk.file, chunk.line)

"""The units of `validate`'s work, each of which is cached and may run in another process."""

import os
from collections.abc import Iterator
from dataclasses import dataclass
from time import perf_counter, process_time

from xeprove.ir import source
from xeprove.ir.source import Chunk
from xeprove.results.errors import InputError
from xeprove.results.verdict import Verdict
from xeprove.runner.cache import TaskResult, register_classes
from xeprove.smt.solver import UNDISTURBED, Prover
from xeprove.toolchain.opt import MlirOpt, Outcome, Status, UnknownPassError, installed
from xeprove.toolchain.passes import PassPlan, PassStep
from xeprove.toolchain.stages import Lowering, lower
from xeprove.validation.history import FunctionFacts, History, survey
from xeprove.validation.pipeline import StepProof, StepResult


@dataclass(frozen=True)
class CompiledFile:
    # The path of the compiler that was used.
    tool: str
    lowerings: tuple[Lowering, ...]


register_classes(
    CompiledFile, Lowering, Chunk, PassPlan, PassStep, Outcome, Status, FunctionFacts, StepResult
)


def expects_an_error(lowering: Lowering) -> bool:
    """Whether the module tests a diagnostic, and the compiler did refuse it."""
    is_refused = lowering.failure is not None and lowering.failure.status is Status.REFUSED
    return is_refused and "expected-error" in lowering.chunk.text


@dataclass(frozen=True)
class CompileTask:
    file: str
    text: str
    passes: tuple[str, ...]
    tool: MlirOpt
    # The program that the RUN line names.
    wanted: str

    def __call__(self, prover: Prover) -> TaskResult[CompiledFile] | InputError:
        """The first attempt that reads every module, or else the very first."""
        attempts: list[CompiledFile | InputError] = []
        for attempt in self._attempts():
            attempts.append(attempt)
            if isinstance(attempt, CompiledFile) and not _has_unread(attempt):
                break
        else:
            attempt = attempts[0]
        if isinstance(attempt, InputError):
            return attempt
        failures = [lowering.failure for lowering in attempt.lowerings if lowering.failure]
        return TaskResult(attempt, not any(failure.is_cut_short for failure in failures))

    def _attempts(self) -> Iterator[CompiledFile | InputError]:
        chunks = source.chunks(self.text, self.file)
        # Without -split-input-file, `// -----` is only a comment, and the modules may share their aliases.
        may_be_whole = len(chunks) > 1 and "split-input-file" not in self.text
        tools = list(installed(self.tool.timeout)) if self.tool.is_default else [self.tool]
        for tool in sorted(tools, key=lambda tool: os.path.basename(tool.path) != self.wanted):
            try:
                yield CompiledFile(tool.path, tuple(lower(chunks, tool, self.passes)))
                if may_be_whole:
                    yield CompiledFile(
                        tool.path, tuple(lower([Chunk(self.file, 1, self.text)], tool, self.passes))
                    )
            except UnknownPassError as error:
                yield InputError(error.cause)
            except InputError as error:
                yield error
                return


def _has_unread(compiled: CompiledFile) -> bool:
    return any(
        lowering.failure and lowering.failure.status is Status.REFUSED and not expects_an_error(lowering)
        for lowering in compiled.lowerings
        if not lowering.stages
    )


@dataclass(frozen=True)
class SurveyTask:
    history: History

    def __call__(self, prover: Prover) -> tuple[FunctionFacts, ...] | InputError:
        try:
            return survey(self.history)
        except InputError as error:
            return error


@dataclass(frozen=True)
class StepTask:
    proof: StepProof

    def __call__(self, prover: Prover) -> TaskResult[dict[str, StepResult]]:
        started, used = perf_counter(), process_time()
        results = self.proof(prover)
        is_decided = all(result.finding.verdict is not Verdict.UNKNOWN for result in results.values())
        return TaskResult(
            results, is_decided or process_time() - used >= UNDISTURBED * (perf_counter() - started)
        )

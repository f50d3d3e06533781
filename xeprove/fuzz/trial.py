"""Compiles kernels in batches and validates each result."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cache
from time import time

from xeprove import time_limits
from xeprove.fuzz.generator.builder import GeneratedKernel
from xeprove.fuzz.generator.choices import CompilerFacts, Scenario
from xeprove.fuzz.generator.kernel import build
from xeprove.fuzz.generator.layouts import know_compiler
from xeprove.fuzz.timed_opt import TimedOpt, with_fixed_addresses
from xeprove.ir.source import Chunk
from xeprove.results.counterexample import Counterexample
from xeprove.results.errors import InputError
from xeprove.results.verdict import SEVERITY, Finding, Result, Verdict
from xeprove.smt.solver import Prover
from xeprove.toolchain.opt import MlirOpt, Outcome, Status
from xeprove.toolchain.release import Role
from xeprove.toolchain.stages import Lowering, lower
from xeprove.validation.driver import PROPERTY
from xeprove.validation.pair import Options
from xeprove.validation.pipeline import validate_lowering

_OP_NAME = re.compile(r'"([a-z]+\.[\w.]+)"\(')


class BugClass(StrEnum):
    """Gravest first."""

    MISCOMPILE = "miscompile"
    # Invalid input was accepted, and the code for it is wrong.
    ACCEPTED = "accepted"
    CRASH = "crash"
    REFUSAL = "refusal"


@dataclass(frozen=True)
class KernelTrial:
    """What came of one kernel. One that the verifier rejects has no result."""

    kernel: GeneratedKernel
    result: Result | None
    # How mlir-opt ended.
    ending: Status
    # The ops of the output that the kernel does not have.
    added_ops: frozenset[str] = frozenset()

    @property
    def bug_class(self) -> BugClass | None:
        """None if the compiler did no wrong. It may refuse invalid input."""
        match self.result and self.result.verdict:
            case Verdict.REFUTED:
                return BugClass.ACCEPTED if self.kernel.violations else BugClass.MISCOMPILE
            case Verdict.COMPILER_CRASHED:
                return BugClass.CRASH
            case Verdict.COMPILER_REFUSED if not self.kernel.violations:
                return BugClass.REFUSAL
        return None

    @property
    def previous(self) -> Verdict | None:
        """The older compiler's verdict, if there is one and the kernel can be written for it."""
        return self.result.previous if self.result else None

    @property
    def is_old(self) -> bool:
        """Whether the older compiler is known to do no better."""
        return bool(
            self.result and self.previous and SEVERITY[self.result.verdict] <= SEVERITY[self.previous]
        )

    @property
    def culprit(self) -> str:
        """The guilty pass, without its options."""
        return self.fact("pass").partition("=")[0]

    def fact(self, name: str) -> str:
        """A value of the counterexample, or nothing."""
        example = self.result and self.result.counterexample
        return str(example.values.get(name, "")) if example else ""


@dataclass(frozen=True)
class KernelHarness:
    """The compiler under test and, with `--against`, the older one."""

    tool: TimedOpt
    facts: CompilerFacts
    older: "KernelHarness | None" = None
    # The passes of its release that this build does not have.
    lacking: tuple[Role, ...] = ()

    @classmethod
    def of(cls, tool: MlirOpt) -> "KernelHarness":
        if not (outcome := tool.run("module {}")).ok:
            raise InputError(f"{tool.path} fails on an empty module: {outcome.cause}")
        lacking = []
        for role, name in tool.release.passes.items():
            try:
                # A pass that crashes or hangs is for the hunt to find.
                replace(tool, timeout=time_limits.HUNT_COMPILATION).run("module {}", [name])
            except InputError:
                lacking.append(role)
        return cls(with_fixed_addresses(tool), know_compiler(tool.release, Prover()), lacking=tuple(lacking))

    @property
    def scenarios(self) -> list[Scenario]:
        roles = self.facts.release.passes.keys() - self.lacking
        return [scenario for scenario in Scenario if roles.issuperset(scenario.roles)]

    def until(self, deadline: float) -> "KernelHarness":
        older = self.older and self.older.until(deadline)
        return replace(self, tool=replace(self.tool, deadline=deadline), older=older)

    def run(
        self, kernels: Sequence[GeneratedKernel], prover: Prover, like: KernelTrial | None = None
    ) -> Iterator[KernelTrial]:
        """The kernels share a scenario. All are compiled at once, and each is validated only when asked for.

        With `like`, a kernel on which the compiler does not end as it did on that one gets no result.
        """
        if not kernels:
            return
        self.tool.check_time()
        chunks = [Chunk("kernel", 1, kernel.text) for kernel in kernels]
        passes = kernels[0].recipe.passes
        lowerings = lower(chunks, self.tool, passes)

        @cache
        def custom_forms() -> dict[str, Outcome]:
            texts = [each.chunk.text for each in lowerings if not each.failure]
            return dict(zip(texts, self.tool.run_many(texts, passes, generic=False)))

        for kernel, lowering in zip(kernels, lowerings):
            self.tool.check_time()
            ending = lowering.failure.status if lowering.failure else Status.OK
            emitted = frozenset(_OP_NAME.findall("".join(lowering.stages[-1:])))
            trial = KernelTrial(kernel, None, ending, emitted - kernel.ops)
            if like is None or trial.ending is like.ending:
                with prover.budget(self.tool.deadline - time()):
                    trial = replace(trial, result=_result(kernel, lowering, prover))
                if (like is None or like.bug_class is BugClass.CRASH) and _may_not_print(trial):
                    trial = _as_printed(trial, custom_forms()[kernel.text])
                trial = self._with_previous(trial, prover)
            self.tool.check_time()
            yield trial

    def rewritten(self, kernel: GeneratedKernel) -> GeneratedKernel | None:
        """A kernel of another compiler as it is written for this one, if it can be."""
        if kernel.recipe.scenario not in self.scenarios:
            return None
        same = build(replace(kernel.recipe, compiler=self.facts))
        return same if same.meaning == kernel.meaning else None

    def _with_previous(self, trial: KernelTrial, prover: Prover) -> KernelTrial:
        """What is not proved gains the older compiler's verdict."""
        if not (self.older and trial.result and trial.result.verdict is not Verdict.PROVED):
            return trial
        if not (same := self.older.rewritten(trial.kernel)):
            return trial
        (before,) = self.older.run([same], prover)
        previous = before.result.verdict if before.result else Verdict.COMPILER_REFUSED
        return replace(trial, result=replace(trial.result, previous=previous))


def _may_not_print(trial: KernelTrial) -> bool:
    """Whether a single pass succeeded, and its output is not proved."""
    is_suspect = trial.result is not None and trial.result.verdict is not Verdict.PROVED
    return is_suspect and trial.ending is Status.OK and not trial.kernel.recipe.scenario.is_pipeline


def _as_printed(trial: KernelTrial, printing: Outcome) -> KernelTrial:
    """Broken output may print only in generic form. To whoever runs the pass, that is a crash."""
    if not (trial.result and printing.status is Status.CRASHED):
        return trial
    message = f"{printing.cause} while printing the output in custom form"
    values = {"pass": trial.kernel.recipe.passes[-1], "cause": message, "line": trial.result.line}
    example = Counterexample("the kernel", values)
    crashed = replace(trial.result, verdict=Verdict.COMPILER_CRASHED, message=message, counterexample=example)
    return replace(trial, result=crashed)


def _result(kernel: GeneratedKernel, lowering: Lowering, prover: Prover) -> Result | None:
    """Each pass is validated at the levels that its role has in the release."""
    options = Options(
        subgroups=kernel.subgroups,
        lanes=kernel.lanes,
        source_level=kernel.recipe.scenario.level,
        drops_by_position=kernel.recipe.compiler.release.drops_by_position,
    )
    try:
        report = validate_lowering(lowering, prover, options)
        if not (report.errors and lowering.stages):
            return next(iter(report.results), None)
        cause = f"its module cannot be read: {report.errors[0].cause}"
    except OSError:
        raise
    except Exception as error:
        # Our own bug on one kernel must not cost a long hunt the others. The report names it.
        cause = f"a bug in xeprove: {type(error).__name__}: {error}"
    return Finding(PROPERTY, Verdict.UNKNOWN, cause).at("k", lowering.chunk.file, lowering.chunk.line)

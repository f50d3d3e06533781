"""What the attempts to confirm a counterexample share, whatever its group."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import Any

from xeprove.ir.builder import IRBuilder
from xeprove.ir.core import Op
from xeprove.ir.source import Chunk
from xeprove.results.verdict import Verdict
from xeprove.rules.lang.ruleset import RuleSet
from xeprove.smt.solver import Prover
from xeprove.toolchain.opt import MlirOpt, Status
from xeprove.toolchain.reader import read_chunks
from xeprove.toolchain.release import Role
from xeprove.toolchain.stages import lower
from xeprove.validation.pair import Options
from xeprove.validation.pipeline import validate_lowering


class ConfirmationStatus(StrEnum):
    CONFIRMED = "confirmed"
    # The compiler ran, and did not show the bug.
    NOT_CONFIRMED = "not confirmed"
    # The compiler rules the bug out on this input, for example by refusing it.
    UNREACHABLE = "not reachable"
    NOT_RUN = "not run"


@dataclass(frozen=True)
class Confirmation:
    status: ConfirmationStatus
    reason: str
    # What the compiler was given.
    kernel: str = ""


class EndedError(Exception):
    """An attempt has its outcome before its last step."""

    def __init__(self, confirmation: Confirmation) -> None:
        super().__init__(confirmation.reason)
        self.confirmation = confirmation


def not_run(reason: str) -> EndedError:
    return EndedError(Confirmation(ConfirmationStatus.NOT_RUN, reason))


def unreachable(reason: str, kernel: str = "") -> EndedError:
    return EndedError(Confirmation(ConfirmationStatus.UNREACHABLE, reason, kernel))


def confirmed(reason: str, kernel: str = "") -> Confirmation:
    return Confirmation(ConfirmationStatus.CONFIRMED, reason, kernel)


def not_confirmed(reason: str, kernel: str = "") -> Confirmation:
    return Confirmation(ConfirmationStatus.NOT_CONFIRMED, reason, kernel)


@dataclass(frozen=True)
class ConfirmationAttempt:
    """One refuted property, with the values of its counterexample."""

    property: str
    values: Mapping[str, Any]
    rules: RuleSet
    tool: MlirOpt
    prover: Prover

    def builder(self) -> IRBuilder:
        return IRBuilder(self.tool.release.forms)

    def pass_name(self, role: Role) -> str:
        return self.tool.release.passes[role]

    def compiled(self, kernel: str, passes: Sequence[str] = ()) -> Op:
        """A compiler that does not take the kernel has not shown the bug."""
        (reading,) = read_chunks([Chunk("the probe", 1, kernel)], self.tool, passes)
        if reading.module is None:
            assert reading.error
            if reading.outcome is not None and reading.outcome.status is Status.REFUSED:
                stage = f"--{passes[-1]}" if passes else "the verifier"
                raise unreachable(f"{stage} refuses it: {reading.error.cause}", kernel)
            raise EndedError(not_confirmed(reading.error.cause, kernel))
        return reading.module

    def miscompiled(self, kernel: str, name: str) -> Confirmation:
        """Confirmed if `validate` refutes what the pass makes of the kernel."""
        self.compiled(kernel)
        (lowering,) = lower([Chunk("the probe", 1, kernel)], self.tool, [name])
        report = validate_lowering(lowering, self.prover, Options(passes=(name,)))
        worst = max(report.results, key=lambda each: each.verdict is Verdict.REFUTED, default=None)
        if worst is None:
            return not_confirmed(f"the output of --{name} cannot be read", kernel)
        if worst.verdict is Verdict.REFUTED:
            return confirmed(f"--{name} changes what the kernel does: {worst.message}", kernel)
        if worst.verdict is Verdict.COMPILER_REFUSED:
            raise unreachable(worst.message, kernel)
        return not_confirmed(f"validating --{name} gives {worst.verdict}: {worst.message}", kernel)

"""Subjects that need no solver: ops whose types clash, and things with no model."""

from dataclasses import dataclass

from xeprove.properties.layout.names import WELL_FORMED
from xeprove.results.counterexample import Counterexample
from xeprove.results.verdict import Finding, Verdict
from xeprove.rules.lang.ruleset import RuleSet
from xeprove.smt.solver import Prover


class NoModelError(Exception):
    """A part of a kernel is valid, but cannot be put as a check."""


@dataclass(frozen=True)
class Unmodelled:
    reason: str

    def decide(self, rules: RuleSet, prover: Prover) -> list[Finding]:
        return [Finding(WELL_FORMED, Verdict.UNSUPPORTED, self.reason)]


@dataclass(frozen=True)
class IllFormed:
    """An op that the compiler's verifier lets through, although it has no meaning."""

    op: str
    types: tuple[str, ...]
    cause: str

    def decide(self, rules: RuleSet, prover: Prover) -> list[Finding]:
        example = Counterexample(
            f"{self.op} with {', '.join(self.types)}", {"op": self.op, "types": list(self.types)}
        )
        return [Finding(WELL_FORMED, Verdict.REFUTED, self.cause, example, "evaluation")]

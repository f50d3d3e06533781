"""Subjects that need no solver: the number of ids, ops whose types clash, and things with no model."""

from collections import Counter
from dataclasses import dataclass
from math import prod

from xeprove.properties.layout.names import WELL_FORMED
from xeprove.results.counterexample import Counterexample
from xeprove.results.verdict import Finding, Verdict
from xeprove.rules.lang.ruleset import RuleSet
from xeprove.smt.solver import Prover
from xeprove.xegpu.layout import Layout, Sizes, shape_text

SAME_IDS = "same-id-count"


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


@dataclass(frozen=True)
class Use:
    layout: Layout
    shape: Sizes
    line: int


@dataclass(frozen=True)
class IdCount:
    """Layouts that the same workers run. A slice counts its root's whole grid."""

    # "subgroup" or "lane".
    worker: str
    uses: tuple[Use, ...]
    sg_range: tuple[int, int] | None = None

    def _count(self, use: Use) -> int:
        return prod((use.layout.sg_layout if self.worker == "subgroup" else use.layout.lane_layout) or ())  # type: ignore[arg-type]

    @property
    def expected(self) -> int:
        """The length of the range, or else the count that most layouts have."""
        if self.sg_range:
            return self.sg_range[1] - self.sg_range[0]
        return Counter(map(self._count, self.uses)).most_common(1)[0][0]

    @property
    def odd(self) -> Use | None:
        expected = self.expected
        return next((use for use in self.uses if self._count(use) != expected), None)

    def decide(self, rules: RuleSet, prover: Prover) -> list[Finding]:
        odd, expected = self.odd, self.expected
        scope = {"ids": {self.worker: expected}}
        if odd is None:
            message = f"every layout has {expected} {self.worker}{'s' * (expected != 1)}"
            return [Finding(SAME_IDS, Verdict.PROVED, message, method="evaluation", scope=scope)]
        count = self._count(odd)
        values = {"layout": str(odd.layout), "shape": list(odd.shape), "level": self.worker, "ids": count}
        if self.sg_range:
            against, notes = f"sg_id_range {list(self.sg_range)}", []
            values |= {"expected_ids": expected, "sg_id_range": list(self.sg_range)}
        else:
            other = next(use for use in self.uses if self._count(use) == expected)
            against, notes = f"the one on line {other.line}", [f"line {other.line} has {other.layout}"]
            values |= {"expected_ids": expected, "other": str(other.layout)}
        message = f"this layout has {count} {self.worker}{'s' * (count != 1)}, but {against} has {expected}"
        example = Counterexample(f"{odd.layout} on {shape_text(odd.shape)}", values, tuple(notes))
        return [Finding(SAME_IDS, Verdict.REFUTED, message, example, "evaluation", scope)]

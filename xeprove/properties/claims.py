"""The units of work that the layers above hand out: the subjects of `check`, and theorems."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Protocol

from xeprove.results.verdict import Finding, Verdict
from xeprove.rules.lang.ruleset import RuleSet
from xeprove.smt.solver import Prover


class Subject(Protocol):
    """What one check is about. A frozen, picklable value: equal subjects are decided once."""

    def decide(self, rules: RuleSet, prover: Prover) -> list[Finding]: ...


@dataclass(frozen=True)
class Check:
    """A subject, with its name and place in the user's files."""

    name: str
    file: str
    line: int
    subject: Subject
    # The rule set that the file asks for: a shipped name or a path, and where it does so.
    rules: str | None = None
    rules_line: int | None = None
    expect: Mapping[str, Verdict] = field(default_factory=dict)


class Theorem(Protocol):
    """Some of the cases of `prove` or `diff`. A frozen, picklable value.

    A group lists its theorems smallest first, and those of one rank run side by side. The findings
    of one property are then merged: the first refutation stands, else the first that is undecided,
    and the property is vacuous only if it is so in every theorem.
    """

    @property
    def rank(self) -> int: ...

    def decide(self, rules: RuleSet, prover: Prover, unprovable: frozenset[str], /) -> list[Finding]:
        """Findings for these cases. The `unprovable` properties have failed on others, and may be skipped."""

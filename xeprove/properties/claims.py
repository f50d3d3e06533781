"""The shapes of work that the properties offer to the layers above."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from time import perf_counter
from typing import Protocol

from xeprove.lang.ruleset import RuleSet
from xeprove.model.result import Finding, Verdict
from xeprove.solver.prover import OutOfTimeError, Prover
from xeprove.solver.terms import TooLargeError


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
    """One share of the cases of `prove` or `diff`. A frozen, picklable value.

    A group lists its theorems smallest first, and those of one rank run side by side. The findings
    of one property are then merged: the first refutation stands, else the first that is undecided,
    and the property is vacuous only if every share is.
    """

    @property
    def rank(self) -> int: ...

    def decide(self, rules: RuleSet, prover: Prover, settled: frozenset[str]) -> list[Finding]:
        """Findings for this share. Properties in `settled` cannot be proved, and may be left out."""


def within_budget(name: str, prover: Prover, decide: Callable[[], Finding]) -> Finding:
    """Decide one property inside its time limit, and time it. Running out is `unknown`."""
    start = perf_counter()
    try:
        with prover.budget():
            finding = decide()
    except OutOfTimeError:
        finding = Finding(name, Verdict.UNKNOWN, f"no answer within the timeout of {prover.timeout:g} s")
    except TooLargeError as error:
        finding = Finding(name, Verdict.UNKNOWN, str(error))
    return replace(finding, seconds=perf_counter() - start)

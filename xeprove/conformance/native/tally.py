"""Counts, for each criterion, the inputs that were tried, and keeps the smallest one that failed."""

from dataclasses import dataclass, field
from typing import NamedTuple

from xeprove.conformance.native.examination import Failure
from xeprove.conformance.native.sizes import Input

MATCHES = "matches-compiler"
NO_REGRESSION = "no-regression"
# This is counted like a property, and reported as a part of `no-regression`.
SAME_ANSWERS = "same-answers"


class Criterion(NamedTuple):
    """A property of one hook, or of one family of inputs."""

    check: str
    property: str
    # Whether it is about the older compiler.
    is_previous: bool = False

    def is_of_hook(self) -> bool:
        return self.property in (MATCHES, NO_REGRESSION, SAME_ANSWERS)


@dataclass
class Count:
    tried: int = 0
    failed: int = 0
    smallest: tuple[Input, Failure] | None = None

    def offer(self, found: tuple[Input, Failure] | None) -> bool:
        """Keeps the failure if its input is the smallest so far."""
        is_kept = bool(found and (not self.smallest or found[0].size < self.smallest[0].size))
        self.smallest = found if is_kept else self.smallest
        return is_kept


@dataclass
class Tally:
    counts: dict[Criterion, Count] = field(default_factory=dict)

    def record(self, criterion: Criterion, given: Input, failure: Failure | None) -> None:
        count = self.counts.setdefault(criterion, Count())
        count.tried += 1
        if failure:
            count.failed += 1
            count.offer((given, failure))

    def merge(self, other: "Tally") -> None:
        for criterion, theirs in other.counts.items():
            count = self.counts.setdefault(criterion, Count())
            count.tried += theirs.tried
            count.failed += theirs.failed
            count.offer(theirs.smallest)

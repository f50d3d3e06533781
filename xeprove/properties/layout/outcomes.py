"""What deciding a property of one layout can come to, before any counterexample is replayed."""

from collections.abc import Iterable
from dataclasses import dataclass

from xeprove.properties.layout.levels import DistributionLevel
from xeprove.properties.obligation import Proved, Unknown


@dataclass(frozen=True)
class Violation:
    """Where a property fails for known sizes. It is replayed before it is shown."""

    level: DistributionLevel | None = None
    # The id and perhaps a position in its list, or else an element.
    where: tuple[int, ...] = ()
    # The hook that fails, where there are two.
    path: str = ""
    # For non-overlap: a tile is held more often than this, rather than overlapping another.
    allowed: int | None = None
    # False for a guess, which the replay may turn down without that being a contradiction.
    is_certain: bool = True


Outcome = Proved | Violation | Unknown

PROVED = Proved()


def first_failure(outcomes: Iterable[Outcome]) -> Outcome:
    """The first violation, or else the first that is unknown."""
    found: Outcome = PROVED
    for outcome in outcomes:
        if isinstance(outcome, Violation):
            return outcome
        if found == PROVED:
            found = outcome
    return found

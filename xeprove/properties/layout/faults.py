"""What deciding a property can come to, short of a proof."""

from collections.abc import Iterable
from dataclasses import dataclass

from xeprove.properties.layout.levels import Level
from xeprove.smt.logic import Bool


@dataclass(frozen=True)
class Fault:
    """Where a property fails for known sizes. It is replayed before it is shown."""

    level: Level | None = None
    # The id and perhaps a position in its list, or else an element.
    where: tuple[int, ...] = ()
    # The hook at fault, where there are two.
    path: str = ""
    # For non-overlap: a tile is held more often than this, rather than overlapping another.
    allowed: int | None = None
    # False for a guess, which the replay may turn down without that being a contradiction.
    sure: bool = True


@dataclass(frozen=True)
class Open:
    """Neither proved nor refuted."""

    reason: str
    # Formulas whose models may be sizes at which the property fails.
    suspects: tuple[Bool, ...] = ()


Outcome = Fault | Open | None

STUCK = "the normaliser and Z3 found no proof"


def first_failure(outcomes: Iterable[Outcome]) -> Outcome:
    """The first fault, or else the first open question."""
    found: Outcome = None
    for outcome in outcomes:
        if isinstance(outcome, Fault):
            return outcome
        found = found or outcome
    return found

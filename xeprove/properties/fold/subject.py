"""One access through one view, and whether it may name the view's source instead."""

from dataclasses import dataclass, field

from xeprove.smt.logic import Bool, and_
from xeprove.xegpu.access import BoxAccess
from xeprove.xegpu.memref import Memory, required
from xeprove.xegpu.parameters import Parameters
from xeprove.xegpu.views import View

PROPERTIES = ("same-addresses", "same-padding")


@dataclass(frozen=True)
class ViewedAccess:
    """An inconsistent view or access is an InputError, raised on construction.

    Unknown sizes are assumed to be such that the view is valid. Each finding's scope has "folds":
    "always", "never" or "sometimes", which is what the rule set's guard does with this access.
    """

    source: Memory
    view: View
    access: BoxAccess
    # Judge the fold only where the rule set makes it, so that one it declines is no error.
    guarded: bool = False
    parameters: Parameters = field(default_factory=Parameters)

    def __post_init__(self) -> None:
        self.valid()

    def valid(self) -> Bool:
        """What the unknown sizes must satisfy."""
        source = required(self.source.requirements())
        view = required(self.view.requirements(self.source))
        return and_(source, view, required(self.access.requirements(self.view.of(self.source).rank)))

    def __str__(self) -> str:
        return f"{self.access} through {self.view} of {self.source}"

"""The unknown sizes of a check, and what may be assumed of them."""

from dataclasses import dataclass

from xeprove.smt.logic import Bool
from xeprove.smt.rewrite import Model
from xeprove.smt.terms import Term


@dataclass(frozen=True)
class Parameters:
    # Each is a positive integer.
    unknowns: tuple[Term, ...] = ()
    assumed: Bool = True
    # The assumptions as the user wrote them.
    texts: tuple[str, ...] = ()

    def values(self, model: Model) -> dict[str, int]:
        return {repr(unknown): model[unknown] for unknown in self.unknowns}

"""What the two ways of proving share: asking Z3, and saying why a proof stopped."""

from collections.abc import Hashable

from xeprove.ir.core import Op
from xeprove.semantics.effects import Access, Buffer, Cell
from xeprove.semantics.values import Who
from xeprove.smt.logic import Bool, all_of, and_, conjuncts, not_, settled, within
from xeprove.smt.solver import GaveUp, Prover, Sat, Unsat
from xeprove.smt.terms import Int, below
from xeprove.xegpu.indices import Index, Shape


class UnprovedError(Exception):
    """A step of a proof failed. That is no refutation, but it tells a concrete run where to look."""

    def __init__(
        self, op: Op, reason: str, failure: Bool = False, cell: tuple[Buffer, Int] | None = None
    ) -> None:
        super().__init__(reason)
        self.op = op
        # A formula whose models break the step, and the cell that the step is about.
        self.failure = failure
        self.cell = cell
        # The guesses of loop invariants that did not hold.
        self.bad_guesses: frozenset[Hashable] = frozenset()


class Judge:
    def __init__(self, prover: Prover, limit: float) -> None:
        self.prover = prover
        self.limit = limit
        self.gave_up = False
        # What may be assumed of the inputs.
        self.given: Bool = True

    def holds(self, claim: Bool, premise: Bool = True) -> bool:
        return self.is_excluded(failure_of(claim, premise))

    def is_excluded(self, failure: Bool) -> bool:
        if failure is False:
            return True
        answer = self.prover.solve(failure, self.given, limit=self.limit)
        self.prover.tick()
        self.gave_up |= isinstance(answer, GaveUp)
        return isinstance(answer, Unsat)

    def is_possible(self, formula: Bool) -> bool:
        return isinstance(self.prover.solve(settled(formula), self.given, limit=self.limit), Sat)

    def demand(
        self, claim: Bool, premise: Bool, op: Op, reason: str, cell: tuple[Buffer, Int] | None = None
    ) -> None:
        if not self.holds(claim, premise):
            raise UnprovedError(op, reason, failure_of(claim, premise), cell)


def failure_of(claim: Bool, premise: Bool) -> Bool:
    given = set(conjuncts(premise))
    return settled(
        and_(premise, not_(all_of(settled(part) for part in conjuncts(claim) if part not in given)))
    )


def any_index(stem: str, shape: Shape) -> Index:
    return tuple(below(f"{stem}{dim}", extent) for dim, extent in enumerate(shape))


def touch(access: Access, who: Who, index: Index) -> tuple[Bool, Cell]:
    """When an id's element of an access touches memory, and where."""
    cell = access.footprint.cell(who, index)
    return and_(access.control.at(who), cell.active), cell


def is_in_buffer(access: Access, address: Int) -> Bool:
    """False for a raw pointer, whose bounds are not known."""
    extent = access.buffer.extent(access.footprint.kind)
    return extent is not None and settled(within(address, 0, extent))

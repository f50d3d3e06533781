"""Looks for undefined behaviour in a concrete run."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from math import prod
from typing import NamedTuple

from xeprove import time_limits
from xeprove.ir.xegpu import BLOCK_ACCESSES
from xeprove.semantics.effects import Access, Limits, Precondition
from xeprove.semantics.memory import Buffer, MemoryCell, Origin
from xeprove.semantics.values import InexactError, NotConstantError, Thread
from xeprove.smt.logic import Bool, all_of, and_, implies, not_, settled, within
from xeprove.smt.ranges import Range, hull
from xeprove.smt.solver import Prover, Sat, Unsat
from xeprove.smt.terms import below, range_of
from xeprove.validation.proof.obligations import any_index
from xeprove.validation.testing.runs import Run
from xeprove.validation.testing.steps import is_injective
from xeprove.xegpu.indices import Index, Shape, indices

# Up to this many cases are quicker to list than to put to Z3.
_FEW = 256


class RunViolation(NamedTuple):
    cause: Precondition | Access
    thread: Thread
    position: Index


class ViolationSearch:
    """A condition is first evaluated for an unknown thread and index, which mostly decides it."""

    def __init__(self, run: Run, prover: Prover, any_thread: Thread | None) -> None:
        """`any_thread` may be given if it ranges over exactly the threads of the run."""
        self.run = run
        self.prover = prover
        self.thread = any_thread or Thread(
            below("subgroup", len(run.by_subgroup)), below("lane", len(run.by_subgroup[0]))
        )
        self.accesses = [
            each
            for each in run.effects
            if isinstance(each, Access) and each.buffer.origin is not Origin.OBSERVED
        ]

    def _broken(
        self, cause: Precondition | Access, holds: Callable[[Thread, Index], Bool]
    ) -> RunViolation | None:
        run, shape = self.run, cause.shape if isinstance(cause, Precondition) else cause.footprint.shape
        with suppress(NotConstantError):
            index = any_index("j", shape)
            if (claim := settled(holds(self.thread, index))) is True:
                return None
            if len(run.threads) * prod(shape) > _FEW:
                run.domain.evaluator.spend(_FEW)
                answer = self.prover.solve(not_(claim), limit=time_limits.SIDE_QUERY)
                if isinstance(answer, Unsat):
                    return None
                if isinstance(answer, Sat):
                    subgroup, lane, *at = answer.model.evaluate((*self.thread, *index))
                    if holds(Thread(subgroup, lane), tuple(at)) is False:
                        return RunViolation(cause, Thread(subgroup, lane), tuple(at))
        return next(
            (RunViolation(cause, *case) for case in self._cases(shape) if holds(*case) is False), None
        )

    def _cases(self, shape: Shape) -> Iterator[tuple[Thread, Index]]:
        for thread in self.run.threads:
            for index in indices(shape):
                self.run.domain.evaluator.spend()
                yield thread, index

    def _breaks(self, limits: Limits) -> bool:
        def are_kept(thread: Thread, _: Index) -> Bool:
            return all_of(limit.is_kept for limit in self.run.assumed_limits(limits, thread))

        precondition = Precondition(limits.op, limits.control, "", (), are_kept)
        return self._broken(precondition, precondition.at) is not None

    def in_source(self) -> RunViolation | None:
        """Raises InexactError if the run cannot tell, or breaks an assumption that a proof would make."""
        run = self.run
        if any(self._breaks(each) for each in run.limits):
            raise InexactError
        for access in self.accesses:
            if access.buffer in run.stores or (
                access.op.name in BLOCK_ACCESSES and not access.footprint.is_safe
            ):
                thread = next((thread for thread in run.threads if access.control.at(thread)), None)
                cell = thread and access.footprint.cell(thread, (0,) * len(access.footprint.shape))
                if cell and not is_injective(cell.view):
                    raise InexactError
        broken = (self._broken(each, each.at) for each in run.preconditions)
        undefined = (self._broken(each, each.is_defined) for each in self.accesses)
        return next(filter(None, broken), None) or next(filter(None, undefined), None)

    def broken_promises(self) -> Iterator[RunViolation]:
        """Preconditions of the target that do not hold, and accesses whose place is undefined."""
        for each in self.run.preconditions:
            with suppress(InexactError):
                yield from filter(None, [self._broken(each, each.at)])
        for access in self.accesses:
            with suppress(InexactError):
                yield from filter(None, [self._broken(access, _has_a_place(access))])

    def stray_accesses(self, source: "ViolationSearch") -> Iterator[RunViolation]:
        """Accesses outside a buffer. Behind a raw pointer, that is outside the span that the source names."""
        spans: dict[Buffer, Range | None] = {}
        for access in self.accesses:
            with suppress(InexactError):
                if access.buffer.view is None and access.buffer not in spans:
                    spans[access.buffer] = source.span(access.buffer)
                if not access.footprint.is_safe:
                    yield from filter(
                        None, [self._broken(access, _stays_inside(access, spans.get(access.buffer)))]
                    )

    def _cells(self, access: Access) -> list[MemoryCell]:
        """Those that an access touches, or one for an unknown thread and index if they are many."""
        shape = access.footprint.shape
        if len(self.run.threads) * prod(shape) > _FEW:
            with suppress(NotConstantError):
                return [access.footprint.cell(self.thread, any_index("j", shape))]
        touches = (access.touch(*case) for case in self._cases(shape) if access.control.at(case[0]))
        return [cell for is_active, cell in touches if is_active or cell.view.sizes]

    def span(self, buffer: Buffer) -> Range | None:
        """Bounds on the addresses that the run touches, or that its descriptors declare.

        None if it has none.
        """
        found: Range | None = None
        for access in (each for each in self.accesses if each.buffer == buffer):
            for cell in self._cells(access):
                view = cell.view
                bits = max(self.run.program.memory.kinds[buffer].bits, access.footprint.kind.bits)
                reach = sum(size * stride for size, stride in zip(view.sizes[:1], view.strides)) * bits
                for address in (cell.address, *((view.base, view.base + reach) if view.sizes else ())):
                    found = hull(found, range_of(address)) if found else range_of(address)
        return found


def _has_a_place(access: Access) -> Callable[[Thread, Index], Bool]:
    def holds(thread: Thread, index: Index) -> Bool:
        is_reached = access.control.at(thread)
        return is_reached is False or not_(
            and_(is_reached, access.footprint.cell(thread, index).is_undefined)
        )

    return holds


def _stays_inside(access: Access, span: Range | None) -> Callable[[Thread, Index], Bool]:
    def holds(thread: Thread, index: Index) -> Bool:
        if access.control.at(thread) is False:
            return True
        is_active, cell = access.touch(thread, index)
        if access.buffer.view:
            return implies(is_active, access.buffer.holds(cell.address, access.footprint.kind.bits))
        return implies(
            is_active, span is not None and settled(within(cell.address, int(span[0]), int(span[1]) + 1))
        )

    return holds

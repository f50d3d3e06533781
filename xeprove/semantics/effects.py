"""What a run records: its accesses, its synchronisation, and the preconditions of its ops."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from dataclasses import dataclass
from typing import NamedTuple

from xeprove.ir.core import Op
from xeprove.semantics.memory import Buffer, Footprint, MemoryCell, Ref, Space
from xeprove.semantics.values import Evaluator, Lazy, Thread, Vector
from xeprove.smt.logic import Bool, and_, eq, implies, settled, within
from xeprove.smt.terms import Int
from xeprove.xegpu.indices import Index, Shape


class Control(Lazy[Bool]):
    """True for the threads that reach a region. They all reach the region around it, `outer`."""

    __slots__ = ("outer",)

    def __init__(
        self, evaluator: Evaluator, outer: Control | None, condition: Callable[[Thread], Bool]
    ) -> None:
        def reached(thread: Thread, _: Index) -> Bool:
            is_outside = outer.at(thread) if outer else True
            return is_outside is not False and and_(is_outside, condition(thread))

        super().__init__(evaluator, (), reached)
        self.outer = outer

    def is_within(self, other: Control) -> bool:
        return self is other or (self.outer is not None and self.outer.is_within(other))


@dataclass(eq=False)
class Precondition:
    """An op has undefined behaviour unless this holds, for each thread that reaches it and each index.

    It is an assumption about the source, and an obligation on the target.
    """

    op: Op
    control: Control
    # What must not happen, as it reads after the op's name: "divides by zero".
    violation: str
    shape: Shape
    condition: Callable[[Thread, Index], Bool]

    def at(self, thread: Thread, index: Index = ()) -> Bool:
        is_reached = self.control.at(thread)
        return is_reached is False or implies(is_reached, self.condition(thread, index))


class HardwareBound(NamedTuple):
    """What the hardware asks of a number: to be a multiple of `step`, or else to lie in [low, high)."""

    assumption: str
    value: Int
    low: int = -(2**63)
    high: int = 2**63
    step: int = 1

    @property
    def is_kept(self) -> Bool:
        return settled(
            within(self.value, self.low, self.high) if self.step == 1 else eq(self.value % self.step, 0)
        )


@dataclass(eq=False)
class Limits:
    """Those on the operands of one op. The source is assumed to keep the ones that depend on its inputs."""

    op: Op
    control: Control
    of: Callable[[Thread], list[HardwareBound]]


@dataclass(eq=False)
class Effect:
    op: Op
    control: Control


@dataclass(eq=False)
class Access(Effect):
    # In cells of the one width that all accesses to the buffer are cut into.
    footprint: Footprint
    # What is written. A read has none.
    value: Vector | None
    # The width of the op's own elements.
    element_bits: int

    @property
    def buffer(self) -> Buffer:
        return self.footprint.buffer

    def touch(self, thread: Thread, index: Index) -> tuple[Bool, MemoryCell]:
        """When one thread's element touches memory, and where."""
        cell = self.footprint.cell(thread, index)
        return and_(self.control.at(thread), cell.is_active), cell

    def is_defined(self, thread: Thread, index: Index) -> Bool:
        """What follows for one element if the access has no undefined behaviour."""
        if (is_reached := self.control.at(thread)) is False:
            return True
        cell, footprint = self.footprint.cell(thread, index), self.footprint
        is_inside = footprint.is_safe or self.buffer.may_hold(cell.address, footprint.kind.bits)
        return implies(is_reached, and_(cell.is_legal, implies(cell.is_active, is_inside)))


@dataclass(eq=False)
class Allocation(Effect):
    """From here on, the buffer's contents are unspecified. It is the same memory each time."""

    buffer: Buffer


@dataclass(eq=False)
class Sync(Effect):
    """A barrier, a fence, or an op of an unknown dialect. No access may move across one."""

    # Two such effects are the same if this and their operands are.
    signature: Hashable
    operands: tuple[Vector | Ref, ...] = ()
    # If it holds every subgroup until all have arrived: the memory whose accesses it then orders.
    orders: frozenset[Space] | None = None
    # Whether it may write any buffer.
    is_opaque: bool = False

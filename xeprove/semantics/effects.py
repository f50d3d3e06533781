"""Buffers, references into them, and the effects that a run records."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from enum import Enum
from typing import NamedTuple

from xeprove.ir.core import Op, Type
from xeprove.semantics.values import Element, Evaluator, Vector, Who
from xeprove.smt.logic import Bool
from xeprove.smt.terms import Int
from xeprove.xegpu.indices import Index, Shape


class Origin(Enum):
    ARGUMENT = "argument"
    # Allocated by the kernel, and shared by its workgroup.
    LOCAL = "local"
    # Not memory: it gathers a value or a prefetch, in a function that has nothing else to compare.
    WATCHED = "watched"


class View(NamedTuple):
    """Index x lies at offset + strides . x, in elements. A descriptor's tile starts at `origin`."""

    offset: Int
    sizes: Index = ()
    strides: Index = ()
    origin: Index = ()
    # The part of `offset` by which memref.view has moved the base pointer, which types do not show.
    shifts: Index = ()


@dataclass(frozen=True)
class Buffer:
    """A stretch of memory that overlaps no other."""

    name: str
    origin: Origin = field(compare=False)
    # Its position among the arguments.
    number: int = field(default=0, compare=False)
    # The view under which it was declared, and its element's width. A raw pointer has neither.
    view: View | None = field(default=None, compare=False)
    bits: int = field(default=0, compare=False)

    def extent(self, kind: Type) -> Int | None:
        """How many elements of the type it spans, if that is known."""
        if self.view is None:
            return None
        last = sum(((n - 1) * s for n, s in zip(self.view.sizes, self.view.strides)), self.view.offset)
        return (last + 1) * self.bits // kind.bits


class Ref(Vector):
    """A memref or a descriptor. Its element is a View; a scattered descriptor has one for each offset."""

    __slots__ = ("buffer", "is_within_buffer")

    def __init__(
        self,
        evaluator: Evaluator,
        shape: Shape,
        element: Callable[[Who, Index], View],
        buffer: Buffer,
        is_within_buffer: bool = True,
    ) -> None:
        super().__init__(evaluator, shape, element)
        self.buffer = buffer
        # False when the sizes are the program's own claim about a pointer.
        self.is_within_buffer = is_within_buffer

    def like(self, element: Callable[[Who, Index], Element]) -> Ref:
        return Ref(self.evaluator, self.shape, element, self.buffer, self.is_within_buffer)


class Cell(NamedTuple):
    """The memory that one element of an access touches, unless a mask or a bounds check stops it."""

    active: Bool
    address: Int
    coordinates: Index
    view: View


@dataclass(frozen=True)
class Footprint:
    """Where the elements of an access lie."""

    buffer: Buffer
    kind: Type
    shape: Shape
    cell: Callable[[Who, Index], Cell]
    # For a box of memory: the lane (None if any) and the index that touch the given coordinates.
    # A proof takes the answer as a guess, and checks it.
    find: Callable[[Who, Index], tuple[Int | None, Index]] | None = None
    # Whether bounds checks keep it inside its buffer.
    is_safe: bool = False


@dataclass(eq=False)
class Effect:
    op: Op
    # True for the ids that reach the op.
    control: Vector


@dataclass(eq=False)
class Access(Effect):
    footprint: Footprint
    # What is written. A read has none.
    value: Vector | None

    @property
    def buffer(self) -> Buffer:
        return self.footprint.buffer


@dataclass(eq=False)
class Sync(Effect):
    operands: tuple[Vector, ...]
    # Whether it holds every subgroup until all have arrived.
    is_barrier: bool

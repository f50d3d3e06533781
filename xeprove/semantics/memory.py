"""Buffers, references into them, and the cells that an access touches. Addresses count bits."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from enum import Enum
from typing import NamedTuple

from xeprove.ir.core import Op, Opaque, Type
from xeprove.ir.types import integer
from xeprove.semantics.domain import Domain
from xeprove.semantics.integers import limits, unsigned
from xeprove.semantics.values import Evaluator, Lazy, Thread, UnsupportedError
from xeprove.smt.logic import Bool, all_of, and_, implies, le, lt, maximum, minimum, not_, settled, within
from xeprove.smt.terms import Int, div_mod, total
from xeprove.xegpu.indices import Index, Shape, row_major

# No buffer, and no address, reaches this many bytes.
MAX_BYTES = 2**57
# No buffer of global memory starts in the first page.
_PAGE = 4096
# What a concrete run takes a `?` to be.
_USUAL_EXTENT = 64
# These leave no padding between the elements of a vector, whatever their width.
PACKED_ACCESSES = ("llvm.load", "llvm.store")


class Space(Enum):
    GLOBAL = "global memory"
    SHARED = "shared memory"


class Origin(Enum):
    ARGUMENT = "argument"
    # Allocated by the kernel, and shared by its workgroup.
    ALLOCATED = "allocated"
    # Not memory: it gathers a value or a prefetch, in a function that has nothing else to compare.
    OBSERVED = "observed"


class View(NamedTuple):
    """Index x lies `offset + strides . x` elements past the bit `base` of a buffer.

    A descriptor's tile starts at the index `origin`. The ops that make views may be speculated, so a
    view that breaks a promise, such as a subview that does not fit, is poison until it is accessed.
    """

    base: Int = 0
    offset: Int = 0
    sizes: Index = ()
    strides: Index = ()
    origin: Index = ()
    is_poison: Bool = False


@dataclass(frozen=True)
class Buffer:
    """A block of memory that overlaps no other. A pointer is a buffer and an offset into it."""

    name: str
    origin: Origin = field(compare=False)
    # Its position among the arguments.
    number: int = field(default=0, compare=False)
    # The view under which it was declared, and its element's width. Behind an integer argument there
    # is no view, and `bits` is the width of that integer.
    view: View | None = field(default=None, compare=False)
    bits: int = field(default=0, compare=False)
    space: Space = field(default=Space.GLOBAL, compare=False)

    def holds(self, address: Int, bits: int) -> Bool:
        """Whether a cell lies within what the buffer's type spans. False if it has no type."""
        if self.view is None:
            return False
        reaches = [(size - 1) * stride for size, stride in zip(self.view.sizes, self.view.strides)]
        first = minimum(0, self.view.offset + total(minimum(reach, 0) for reach in reaches))
        last = self.view.offset + total(maximum(reach, 0) for reach in reaches)
        bounds = le(first * self.bits, address), le(address + bits, (last + 1) * self.bits)
        return all_of(map(settled, (*bounds, *(lt(0, size) for size in self.view.sizes))))

    def may_hold(self, address: Int, bits: int) -> Bool:
        """What is true of any cell that can be accessed without undefined behaviour."""
        is_addressable = settled(within(address, -8 * MAX_BYTES, 8 * MAX_BYTES))
        return and_(is_addressable, self.view is None or self.holds(address, bits))


class Ref(Lazy[View]):
    """A memref or a descriptor. A scattered descriptor has one view for each offset."""

    __slots__ = ("buffer", "is_within_buffer")

    def __init__(
        self,
        evaluator: Evaluator,
        shape: Shape,
        element: Callable[[Thread, Index], View],
        buffer: Buffer,
        is_within_buffer: bool = True,
    ) -> None:
        super().__init__(evaluator, shape, element)
        self.buffer = buffer
        # False when the sizes are the program's own claim about a pointer.
        self.is_within_buffer = is_within_buffer

    def like(self, element: Callable[[Thread, Index], View]) -> Ref:
        """Another view of the same memory."""
        return Ref(self.evaluator, self.shape, element, self.buffer, self.is_within_buffer)


class MemoryCell(NamedTuple):
    """The memory that one element of an access touches, unless a mask or a bounds check stops it."""

    is_active: Bool
    address: Int
    coordinates: Index
    view: View
    # Whether the address or the mask is poison or unspecified.
    is_undefined: Bool = False
    # Whether the indices that the op does not check are in bounds, where it promises that.
    is_in_bounds: Bool = True

    @property
    def is_legal(self) -> Bool:
        """The access has undefined behaviour unless this holds and an active cell is in its buffer."""
        return and_(not_(self.is_undefined), implies(self.is_active, self.is_in_bounds))


@dataclass(frozen=True)
class Footprint:
    """Where the elements of an access lie."""

    buffer: Buffer
    kind: Type
    shape: Shape
    cell: Callable[[Thread, Index], MemoryCell]
    # For a box of memory: the lane (None if any) and the index that touch the given coordinates.
    # A proof takes the answer as a guess, and checks it.
    find: Callable[[Thread, Index], tuple[Int | None, Index]] | None = None
    # Whether bounds checks keep it inside its buffer.
    is_safe: bool = False

    def in_pieces(self, bits: int) -> Footprint:
        """With each element as several narrower cells, which lie along its last dimension."""
        count, find = self.kind.bits // bits, self.find

        def cell(thread: Thread, index: Index) -> MemoryCell:
            element, piece = div_mod(index[-1], count)
            whole = self.cell(thread, (*index[:-1], element)[: len(self.shape)])
            *outer, last = whole.coordinates or (0,)
            return whole._replace(
                address=whole.address + piece * bits, coordinates=(*outer, last * count + piece)
            )

        def find_piece(thread: Thread, coordinates: Index) -> tuple[Int | None, Index]:
            assert find
            element, piece = div_mod(coordinates[-1], count) if coordinates else (0, 0)
            lane, index = find(thread, (*coordinates[:-1], element))
            *outer, last = index or (0,)
            return lane, (*outer, last * count + piece)

        *outer, last = self.shape or (1,)
        kind = integer(bits)
        return replace(self, kind=kind, shape=(*outer, last * count), cell=cell, find=find and find_piece)


def space_of(op: Op, kind: Type) -> Space | None:
    """The address space of a memref, descriptor or pointer type. None if it may be any."""
    if kind.kind == "mem_desc":
        return Space.SHARED
    written = kind.parameters.get("space", kind.parameters.get("memory_space"))
    name = written.word if isinstance(written, Opaque) else written
    if name in (None, 0):
        # MLIR does not print a descriptor's default, which is global memory.
        return Space.GLOBAL if kind.kind == "tensor_desc" else None
    if name not in (1, "global", 3, "workgroup", "slm"):
        raise UnsupportedError(op, f"uses {kind}, whose address space has no model")
    return Space.GLOBAL if name in (1, "global") else Space.SHARED


def is_padded(bits: int) -> bool:
    """Whether an element of this width takes more room in memory than it has bits."""
    return bits == 1 or bits.bit_count() > 1


def check_unpadded(op: Op, *elements: Type) -> None:
    """Addresses count no padding, so those of padded elements cannot be compared with bytes."""
    for kind in elements:
        if is_padded(kind.bits):
            raise UnsupportedError(op, f"needs the encoding of {kind} in memory, which has no model")


def declared_view(domain: Domain, op: Op, name: str, kind: Type) -> View:
    """The view that a type declares. Each `?` is a parameter, and a stride may be negative."""
    if "map" in kind.parameters:
        raise UnsupportedError(op, f"uses {kind}, whose layout is not strided")

    def known(number: int | None, what: str, usual: int, low: int = 0) -> Int:
        return domain.parameter(f"{name}.{what}", low, MAX_BYTES, usual) if number is None else number

    sizes = tuple(known(size, f"size{dim}", _USUAL_EXTENT) for dim, size in enumerate(kind.shape))
    strides = list(row_major(sizes))
    if "stride" in kind.parameters and "block" not in kind.parameters:
        strides = list(kind.parameters["stride"])
    elif "strides" in kind.parameters:
        # The usual value of a dynamic stride leaves a gap after each row.
        span = 1
        for dim in reversed(range(len(sizes))):
            strides[dim] = stride = known(kind.parameters["strides"][dim], f"stride{dim}", span, -MAX_BYTES)
            span = abs(reach) + 8 if isinstance(reach := stride * sizes[dim], int) else span
    return View(0, known(kind.parameters.get("offset", 0), "offset", 0), sizes, tuple(strides))


def address_of(domain: Domain, buffer: Buffer) -> Int:
    """The address, in bytes, of a buffer's first bit."""
    if buffer.view is None:
        value = domain.parameter(buffer.name, *limits(buffer.bits))
        return value if buffer.bits == 64 else unsigned(value, buffer.bits)
    # Shared memory is small, and is addressed with 32 bits.
    least, most, usual = (0, 2**24, 2**17) if buffer.space is Space.SHARED else (_PAGE, MAX_BYTES, 2**40)
    return domain.parameter(f"{buffer.name}.address", least, most, usual * (buffer.number + 1))

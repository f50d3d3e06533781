"""The footprint of an access to a box of memory, and the references that such an access goes through."""

from collections.abc import Callable, Collection
from dataclasses import dataclass

from xeprove.ir.core import MalformedOpError, Op, Type, Value
from xeprove.semantics.assumptions import Assumption
from xeprove.semantics.integers import truth, unsigned, wrap
from xeprove.semantics.interpreter import Interpreter, Numbers
from xeprove.semantics.memory import (
    PACKED_ACCESSES,
    Footprint,
    MemoryCell,
    Ref,
    Space,
    View,
    address_of,
    check_unpadded,
    space_of,
)
from xeprove.semantics.values import Scalar, Thread, UnsupportedError
from xeprove.smt.logic import Bool, and_, eq, implies, or_, settled
from xeprove.smt.terms import Int
from xeprove.xegpu.indices import Index, Shape, dot, inside

Mask = Callable[[Thread, Index], Scalar]


@dataclass(frozen=True)
class Arrangement:
    """Which element of a box each entry of a vector is."""

    # From a lane and an index to a place in the box, along the last dimensions of the memory.
    place: Callable[[Int, Index], Index]
    # The way back, from a place along all dimensions. The lane is None if every lane holds the element.
    owner: Callable[[Index], tuple[Int | None, Index]]


def plain(rank: int) -> Arrangement:
    return Arrangement(lambda lane, index: index, lambda place: (None, place[len(place) - rank :]))


def padded(values: Index, rank: int) -> Index:
    """With zeros for the leading dimensions that are left out."""
    return (0,) * (rank - len(values)) + values


def strided(view: View, at: Index) -> Int:
    return dot(at, view.strides)


def window(
    run: Interpreter,
    op: Op,
    ref: Ref,
    offsets: Callable[[Thread], Numbers],
    kind: Type,
    *,
    arrangement: Arrangement | None = None,
    checked: Collection[int] = (),
    promises_bounds: bool = False,
    mask: Mask | None = None,
    distance: Callable[[View, Index], Int] = strided,
) -> Footprint:
    """A box at `offsets`, with the shape and the element type of `kind`.

    An element is skipped if it is out of bounds along a `checked` dimension; those count from the end,
    as -1, -2 and so on. With `promises_bounds`, it must be in bounds along the others.
    """
    shape: Shape = kind.extents
    arranged, bits = arrangement or plain(len(shape)), kind.scalar.bits

    def find_start(thread: Thread) -> tuple[View, Index, Bool]:
        view, extra = ref.at(thread), offsets(thread)
        rank = len(view.sizes)
        if max(len(extra.values), len(view.origin), -min(checked, default=0)) > rank:
            raise UnsupportedError(op, "has more offsets than its memory has dimensions")
        origin = tuple([a + b for a, b in zip(padded(view.origin, rank), padded(extra.values, rank))])
        return view, origin, or_(view.is_poison, extra.is_undefined)

    start = run.per_thread(find_start)

    def cell(thread: Thread, index: Index) -> MemoryCell:
        view, origin, is_undefined = start(thread)
        place, rank = arranged.place(thread.lane, index), len(origin)
        if any(extra != 0 for extra in place[: max(len(place) - rank, 0)]):
            raise UnsupportedError(op, "has more dimensions than its memory")
        at = tuple([wrap(a + b) for a, b in zip(origin, padded(place, rank)[-rank:])])
        is_active = inside([at[d] for d in checked], [view.sizes[d] for d in checked]) if checked else True
        if mask:
            bit = mask(thread, index)
            is_active, is_undefined = and_(is_active, truth(bit.bits)), or_(is_undefined, bit.is_undefined)
        is_in_bounds: Bool = True
        if promises_bounds and len(checked) < rank:
            others = [d for d in range(-rank, 0) if d not in checked]
            is_in_bounds = inside([at[d] for d in others], [view.sizes[d] for d in others])
        address = (distance(view, at) + view.offset) * bits + view.base
        return MemoryCell(is_active, address, at, view, is_undefined, is_in_bounds)

    def find(thread: Thread, coordinates: Index) -> tuple[Int | None, Index]:
        _, origin, _ = start(thread)
        place = tuple(wrap(x - a) for x, a in zip(padded(coordinates, len(origin))[-len(origin) :], origin))
        return arranged.owner(padded(place, len(shape)))

    return Footprint(ref.buffer, kind.scalar, shape, cell, find)


def reference(run: Interpreter, op: Op, value: Value, default: Space | None = None) -> Ref:
    """The memref or descriptor through which an op accesses memory. Its type must name the right space."""
    ref = run.ref_of(op, value)
    _require_space(run, op, ref, space_of(op, value.type) or default)
    return ref


def _require_space(run: Interpreter, op: Op, ref: Ref, space: Space | None) -> None:
    if space and space is not ref.buffer.space:
        violation = f"takes an address in {ref.buffer.space.value} for one in {space.value}"
        run.require(op, violation, lambda _: False)
        if run.program.is_source:
            # An integer, or a memref that names no space, may lie in either. So the source may be defined.
            run.proof_blockers.append(UnsupportedError(op, violation))


def pointer(run: Interpreter, op: Op, value: Value, space: Space | None) -> Ref:
    """The buffer that an integer or an LLVM pointer points into, with the place as the view's base."""
    address = run.vector_of(op, value)
    if address.shape or value.type.kind == "float":
        raise MalformedOpError(op, f"has an address of the type {value.type}")
    buffer = run.pointee(op, address, space)
    if buffer.view is None:
        run.assume(Assumption.RAW_POINTERS)
    elif run.program.is_source:
        run.assume(Assumption.MEMREF_POINTERS)
    # A narrower address is extended with zeros.
    bits = 32 if buffer.space is Space.SHARED else 64

    def view(thread: Thread) -> View:
        byte = address.at(thread)
        offset = wrap(unsigned(byte.bits, value.type.bits) - address_of(run.domain, buffer), bits)
        return View(base=offset * 8, is_poison=byte.is_undefined)

    return run.ref(buffer, view, is_within_buffer=False)


def accessed_pointer(run: Interpreter, op: Op, value: Value, space: Space | None) -> Ref:
    ref = pointer(run, op, value, space)
    _require_space(run, op, ref, space)
    return ref


def require_alignment(run: Interpreter, op: Op, footprint: Footprint, shape: Shape = ()) -> None:
    """`alignment` is a promise about the first address of an access, or about each one of a `shape`."""
    if (alignment := op.attribute("alignment", int, 1)) <= 1:
        return
    if op.name not in PACKED_ACCESSES:
        check_unpadded(op, footprint.kind)

    def is_aligned(thread: Thread, index: Index) -> Bool:
        cell = footprint.cell(thread, index or (0,) * len(footprint.shape))
        address = address_of(run.domain, footprint.buffer) * 8 + cell.address
        return implies(cell.is_active if shape else True, settled(eq(address % (8 * alignment), 0)))

    run.require_each(op, f"breaks its promise of {alignment}-byte alignment", shape, is_aligned)

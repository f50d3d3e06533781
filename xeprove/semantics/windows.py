"""The footprint of an access to a box of memory, and the buffer behind a raw pointer."""

from collections.abc import Callable, Collection
from dataclasses import dataclass

from xeprove.ir.core import Op, Type, Value
from xeprove.semantics.effects import Buffer, Cell, Footprint, Origin, Ref, View
from xeprove.semantics.integers import wrap
from xeprove.semantics.interpreter import Machine
from xeprove.semantics.values import UnsupportedError, Vector, Who
from xeprove.smt.logic import Bool, and_
from xeprove.smt.terms import Int, div_mod
from xeprove.xegpu.indices import Index, Shape, dot, inside

_CASTS = frozenset({"arith.index_cast", "arith.index_castui", "index.casts", "index.castu"})
_SUMS = frozenset({"arith.addi", "index.add"})


@dataclass(frozen=True)
class Arrangement:
    """Which element of a box each entry of a vector is."""

    # From a lane and an index to a place in the box, along the last dimensions of the memory.
    place: Callable[[Int, Index], Index]
    # The way back, from a place along all dimensions. The lane is None if every lane holds the element.
    holder: Callable[[Index], tuple[Int | None, Index]]


def plain(rank: int) -> Arrangement:
    return Arrangement(lambda lane, index: index, lambda place: (None, place[len(place) - rank :]))


def padded(values: Index, rank: int) -> Index:
    """With zeros for the leading dimensions that are left out."""
    return (0,) * (rank - len(values)) + values


def window(
    m: Machine,
    op: Op,
    ref: Ref,
    offsets: Callable[[Who], Index],
    kind: Type,
    arrangement: Arrangement | None = None,
    checked: Collection[int] = (),
    mask: Callable[[Who, Index], Bool] | None = None,
    address: Callable[[View, Index], Int] = lambda view, at: dot(at, view.strides) + view.offset,
) -> Footprint:
    """A box at `offsets`. An element is skipped if it is out of bounds along a `checked` dimension.

    Those count from the end, as -1, -2 and so on.
    """
    shape: Shape = kind.extents
    arranged = arrangement or plain(len(shape))

    def corner(who: Who) -> tuple[View, Index]:
        view, extra = ref.at(who), offsets(who)
        rank = len(view.sizes)
        if max(len(extra), len(view.origin), -min(checked, default=0)) > rank:
            raise UnsupportedError(op, "has more offsets than its memory has dimensions")
        return view, tuple([a + b for a, b in zip(padded(view.origin, rank), padded(extra, rank))])

    start: Vector = m.scalar(corner)

    def cell(who: Who, index: Index) -> Cell:
        view, origin = start.at(who)
        place = arranged.place(who.lane, index)
        if len(place) > len(origin) and any(extra != 0 for extra in place[: len(place) - len(origin)]):
            raise UnsupportedError(op, "has more dimensions than its memory")
        at = tuple([wrap(a + b) for a, b in zip(origin, padded(place, len(origin))[-len(origin) :])])
        active = (
            inside([at[dim] for dim in checked], [view.sizes[dim] for dim in checked]) if checked else True
        )
        return Cell(and_(active, mask(who, index)) if mask else active, wrap(address(view, at)), at, view)

    def find(who: Who, coordinates: Index) -> tuple[Int | None, Index]:
        _, origin = start.at(who)
        place = tuple(wrap(x - a) for x, a in zip(padded(coordinates, len(origin))[-len(origin) :], origin))
        return arranged.holder(padded(place, len(shape)))

    return Footprint(ref.buffer, kind.scalar, shape, cell, find)


def base_address(m: Machine, buffer: Buffer) -> Int:
    return m.world.parameter(f"{buffer.name}.address", 0, 2**57, (buffer.number + 1) << 40)


def pointee(m: Machine, op: Op, pointer: Value, kind: Type) -> tuple[Buffer, Callable[[Who], Int]]:
    """The buffer that a raw pointer is derived from, and its offset there, in elements."""
    roots, pending, seen = [], [pointer], set()
    while pending:
        value = pending.pop()
        if value in seen:
            continue
        seen.add(value)
        if value in m.aliases:
            pending.append(m.aliases[value])
        elif value.op is None:
            if value in m.program.function.body.arguments:
                roots.append(value)
        elif value.op.name in _CASTS | _SUMS:
            pending += value.op.operands
        elif value.op.name in ("arith.subi", "index.sub"):
            pending.append(value.op.operands[0])
        elif value.op.name == "memref.extract_aligned_pointer_as_index":
            roots.append(value)
    # Beside a memref's address, an integer argument is an offset; so is an index beside an integer.
    roots = [root for root in roots if root.op] or [r for r in roots if r.type.kind == "int"] or roots
    if len(roots) != 1:
        raise UnsupportedError(op, "uses a pointer that is not one argument's address plus an offset")
    (root,) = roots
    moved = m.values[pointer]
    if root.op is None:
        buffer, base = Buffer(m.program.names[root.index], Origin.ARGUMENT, root.index), m.values[root]
    else:
        buffer = m.values[root.op.operands[0]].buffer  # type: ignore[attr-defined]
        base = m.scalar(lambda who: base_address(m, buffer))
    return buffer, lambda who: in_elements(op, wrap(moved.at(who) - base.at(who), pointer.type.bits), kind)


def in_elements(op: Op, byte_offset: Int, kind: Type) -> Int:
    offset, rest = div_mod(byte_offset * 8, kind.bits)
    if rest != 0:
        raise UnsupportedError(op, f"uses an address that may not be aligned to {kind}")
    return offset

"""XeGPU's scattered accesses: mask[i] => value[i][c] is memory[base + offsets[i] + c]."""

from collections.abc import Sequence
from dataclasses import replace
from math import prod

from xeprove.ir.core import Op, Type, Value
from xeprove.semantics.effects import Cell, Footprint, Ref, View
from xeprove.semantics.integers import truth, wrap
from xeprove.semantics.interpreter import Machine, defines
from xeprove.semantics.values import UnsupportedError, Vector, Who
from xeprove.semantics.windows import pointee
from xeprove.xegpu.indices import Index, reshape

MASKED_OFF = (
    "a masked-off position of a gather, like any other undefined element, holds one fixed unknown value"
)
OVERLAP = "where positions of one scattered store overlap, any of their values may remain"


def _scattered(m: Machine, op: Op, base: Value, offsets: Vector, kind: Type) -> Ref:
    """One view for each offset, which is its origin."""
    source = m.values[base]
    if isinstance(source, Ref):
        if len(base.type.shape) > 1 or base.type.parameters.get("strides", (1,))[-1:] not in ((1,), ()):
            raise UnsupportedError(op, "has a base that is not contiguous and of rank 1")
        if base.type.scalar != kind:
            raise UnsupportedError(op, f"takes a memref of {base.type.scalar} as {kind}")
        buffer, whole = source.buffer, source
    else:
        buffer, offset = pointee(m, op, base, kind)
        whole = m.ref(buffer, lambda who: View(offset(who)))
    return Ref(
        m.world.evaluator,
        offsets.shape,
        lambda who, index: whole.at(who)._replace(origin=(offsets.at(who, index),)),
        buffer,
    )


@defines("xegpu.create_tdesc")
def create_descriptor(m: Machine, op: Op, base: Vector, offsets: Vector) -> Ref:
    return _scattered(m, op, op.operands[0], offsets, op.results[0].type.scalar)


@defines("xegpu.update_offset")
def update_offset(m: Machine, op: Op, descriptor: Ref, steps: Vector, times: Vector | None = None) -> Ref:
    if steps.shape != descriptor.shape:
        raise UnsupportedError(op, "has not one step for each offset")

    def view(who: Who, index: Index) -> View:
        old: View = descriptor.at(who, index)
        return old._replace(
            origin=(wrap(old.origin[0] + (times.at(who) if times else 1) * steps.at(who, index)),)
        )

    return descriptor.like(view)


def _footprint(m: Machine, op: Op, operands: Sequence[Value], mask: Vector | None, value: Type) -> Footprint:
    """`operands` is a descriptor, or a base and its offsets."""
    if len(operands) == 2:
        ref = _scattered(m, op, operands[0], m.values[operands[1]], value.scalar)
        declared = op.attributes.get("chunk_size", 1)
    else:
        ref = m.values[operands[0]]  # type: ignore[assignment]
        declared = operands[0].type.parameters.get("chunk_size", 1)
        if not operands[0].type.parameters.get("scattered") or operands[0].type.count != value.count:
            raise UnsupportedError(op, "has a descriptor that is not scattered, or not of its value's size")
    chunk, ragged = divmod(value.count, prod(ref.shape))
    if ragged or (mask and prod(mask.shape) != prod(ref.shape)):
        raise UnsupportedError(op, "has offsets, a mask and a value whose sizes do not fit together")
    if chunk != declared:
        m.doubts.append(
            UnsupportedError(op, f"has chunk_size {declared}, but {chunk} elements for each offset")
        )

    def cell(who: Who, index: Index) -> Cell:
        *digits, within_chunk = reshape(index, value.extents, (*ref.shape, chunk))
        position = tuple(digits)
        active = truth(mask.at(who, reshape(position, ref.shape, mask.shape))) if mask else True
        if active is False:
            return Cell(False, 0, (), View(0))
        view = ref.at(who, position)
        at = wrap(view.origin[0] + within_chunk)
        return Cell(active, wrap(view.offset + at), (at,), view)

    return Footprint(ref.buffer, value.scalar, value.extents, cell)


@defines("xegpu.load", attributes="chunk_size")
def gather(m: Machine, op: Op, *operands: Vector) -> Vector:
    kind = op.results[0].type
    m.assume(MASKED_OFF)
    footprint = _footprint(m, op, op.operands[:-1], operands[-1], kind)
    return m.load(op, footprint, lambda who, index: m.world.undefined(kind.scalar, "a masked-off position"))


@defines("xegpu.store", attributes="chunk_size")
def scatter(m: Machine, op: Op, value: Vector, *operands: Vector) -> None:
    m.assume(OVERLAP)
    m.store(op, _footprint(m, op, op.operands[1:-1], operands[-1], op.operands[0].type), value)


@defines("xegpu.prefetch", attributes="offset_align_byte")
def prefetch(m: Machine, op: Op, *operands: Vector) -> None:
    if m.program.watched is not None:
        base, shaped = op.operands[0].type, op.operands[-1].type
        element = base.scalar if base.element else Type("i8", "int", bits=8)
        m.prefetch(op, _footprint(m, op, op.operands, None, replace(shaped, element=element)))

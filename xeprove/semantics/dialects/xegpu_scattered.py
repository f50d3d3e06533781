"""XeGPU's scattered accesses (XeGPUOps.td): mask[i] => value[i][c] is base[offsets[i] + c]."""

from collections.abc import Callable
from dataclasses import replace
from math import prod

from xeprove.ir.core import Op, Type, Value
from xeprove.ir.types import integer
from xeprove.ir.xegpu import ScatteredAccess
from xeprove.semantics.assumptions import Assumption
from xeprove.semantics.definitions import Operand, defines, never
from xeprove.semantics.integers import truth, wrap
from xeprove.semantics.interpreter import Interpreter
from xeprove.semantics.memory import Footprint, MemoryCell, Ref, Space, View, space_of
from xeprove.semantics.values import Scalar, Thread, UnsupportedError, Vector
from xeprove.semantics.windows import accessed_pointer, reference
from xeprove.smt.logic import Bool, and_, eq, implies, ne, or_, settled
from xeprove.smt.terms import Int
from xeprove.xegpu.indices import Index, reshape


def _scattered(run: Interpreter, op: Op, base: Value, offsets: Vector, kind: Type, space: Space) -> Ref:
    """One view for each offset, which is its origin. An integer base is an address in `space`."""
    if isinstance(run.values[base], Vector):
        whole = accessed_pointer(run, op, base, space)
    else:
        whole = reference(run, op, base, Space.GLOBAL)
        if len(base.type.shape) > 1 or base.type.kind != "memref":
            raise UnsupportedError(op, "has a base that is not a memref of rank 1")
        if base.type.scalar.bits != kind.bits:
            raise UnsupportedError(op, f"takes a memref of {base.type.scalar} as {kind}")
        if base.type.parameters.get("strides", (1,)) not in ((1,), ()):
            run.assume(Assumption.INDEXED_BASE)

    def view(thread: Thread, index: Index) -> View:
        outer, offset = whole.at(thread), offsets.at(thread, index)
        return outer._replace(origin=(offset.bits,), is_poison=or_(outer.is_poison, offset.is_undefined))

    return Ref(run.domain.evaluator, offsets.shape, view, whole.buffer)


@defines("xegpu.create_tdesc", pure=never)
def create_descriptor(run: Interpreter, op: Op, base: Operand, offsets: Vector) -> Ref:
    kind = op.results[0].type
    return _scattered(run, op, op.operands[0], offsets, kind.scalar, space_of(op, kind) or Space.GLOBAL)


def advanced(run: Interpreter, op: Op, descriptor: Ref, times: Callable[[Thread], Int]) -> Ref:
    """A descriptor after an `update_offset` has been applied to it so many times."""
    steps = run.vector_of(op, op.operands[1])
    if steps.shape != descriptor.shape or not op.operands[0].type.parameters.get("scattered"):
        raise UnsupportedError(op, "has not one step for each offset")

    def view(thread: Thread, index: Index) -> View:
        old, step = descriptor.at(thread, index), steps.at(thread, index)
        origin = (wrap(old.origin[0] + times(thread) * step.bits),)
        return old._replace(
            origin=origin, is_poison=or_(old.is_poison, and_(step.is_undefined, ne(times(thread), 0)))
        )

    return descriptor.like(view)


@defines("xegpu.update_offset")
def update_offset(run: Interpreter, op: Op, descriptor: Ref, steps: Vector) -> Ref:
    return advanced(run, op, descriptor, lambda thread: 1)


def _footprint(run: Interpreter, op: Op, access: ScatteredAccess, value: Type) -> Footprint:
    mask = run.vector_of(op, access.mask) if access.mask else None
    if access.offsets:
        ref = _scattered(run, op, access.base, run.vector_of(op, access.offsets), value.scalar, Space.GLOBAL)
    else:
        ref = reference(run, op, access.base)
        if access.base.type.count != value.count:
            raise UnsupportedError(op, "has a descriptor that is not of its value's size")
    chunk, ragged = divmod(value.count, prod(ref.shape))
    if ragged or (mask and prod(mask.shape) != prod(ref.shape)):
        raise UnsupportedError(op, "has offsets, a mask and a value whose sizes do not fit together")
    if chunk != access.chunk_size and access.value:
        cause = f"has chunk_size {access.chunk_size}, but {chunk} elements for each offset"
        run.proof_blockers.append(UnsupportedError(op, cause))

    def enabled(thread: Thread, position: Index) -> Scalar:
        return mask.at(thread, reshape(position, ref.shape, mask.shape)) if mask else Scalar(1)

    def cell(thread: Thread, index: Index) -> MemoryCell:
        *digits, within_chunk = reshape(index, value.extents, (*ref.shape, chunk))
        bit = enabled(thread, tuple(digits))
        if (is_active := truth(bit.bits)) is False:
            return MemoryCell(False, 0, (0,), View(), bit.is_undefined)
        view = ref.at(thread, tuple(digits))
        at = wrap(view.origin[0] + within_chunk)
        address = (at * (view.strides or (1,))[0] + view.offset) * value.scalar.bits + view.base
        return MemoryCell(
            is_active, address, (at,), view, or_(bit.is_undefined, and_(is_active, view.is_poison))
        )

    def is_contiguous(thread: Thread, index: Index) -> Bool:
        within_run = index[-1] % access.contiguity
        first = (*index[:-1], index[-1] - within_run)
        are_both_on = and_(truth(enabled(thread, index).bits), truth(enabled(thread, first).bits))
        expected = wrap(ref.at(thread, first).origin[0] + within_run)
        return implies(are_both_on, settled(eq(ref.at(thread, index).origin[0], expected)))

    if access.contiguity > 1 and ref.shape and access.value:
        run.require_each(
            op, f"breaks its promise of contiguity {access.contiguity}", ref.shape, is_contiguous
        )
    return Footprint(ref.buffer, value.scalar, value.extents, cell)


@defines("xegpu.load", attributes="chunk_size contiguity", pure=never)
def gather(run: Interpreter, op: Op, *operands: Operand) -> Vector:
    footprint = _footprint(run, op, ScatteredAccess.of(op), op.results[0].type)
    fill = run.unspecified(footprint.kind.bits)
    if run.program.is_source and "llvm.load" in run.program.other_op_names:
        # The source may give any value, and its lowering gives 0.
        fill = fill._replace(bits=0)
    return run.load(op, footprint, lambda thread, index: fill)


@defines("xegpu.store", attributes="chunk_size contiguity", effect=True)
def scatter(run: Interpreter, op: Op, value: Vector, *operands: Operand) -> None:
    run.assume(Assumption.OVERLAP)
    run.store(op, _footprint(run, op, ScatteredAccess.of(op), op.operands[0].type), value)


@defines("xegpu.prefetch", attributes="offset_align_byte", effect=True)
def prefetch(run: Interpreter, op: Op, *operands: Operand) -> None:
    if run.program.observed is not None:
        access, bits = ScatteredAccess.of(op), 8 * op.attribute("offset_align_byte", int, 1)
        element = access.base.type.element or integer(bits)
        footprint = _footprint(
            run, op, access, replace((access.offsets or access.base).type, element=element)
        )
        # xevm.prefetch does not say how much it takes, so only the first byte can be compared with it.
        is_lowered = "xevm.prefetch" in run.program.other_op_names
        run.prefetch(op, replace(footprint, kind=integer(8)) if is_lowered else footprint)

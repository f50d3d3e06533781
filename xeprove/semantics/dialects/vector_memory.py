"""The vector dialect's loads and stores, as VectorOps.td defines them."""

from collections.abc import Sequence

from xeprove.ir.core import AffineMap, MalformedOpError, Op, Type, Value
from xeprove.ir.xegpu import BLOCK_ACCESSES
from xeprove.semantics.assumptions import Assumption
from xeprove.semantics.definitions import defines, never
from xeprove.semantics.integers import signed, truth
from xeprove.semantics.interpreter import Interpreter
from xeprove.semantics.memory import Footprint, MemoryCell, Ref
from xeprove.semantics.values import ZERO, Scalar, Thread, UnsupportedError, Vector
from xeprove.semantics.windows import Arrangement, Mask, reference, require_alignment, window
from xeprove.smt.logic import Bool, all_of, and_, le, or_, settled
from xeprove.xegpu.indices import Index


def _becomes_block_access(run: Interpreter, op: Op) -> bool:
    """The vector dialect leaves it to the lowering what happens out of bounds, and a block access pads."""
    others = run.program.other_op_names
    return run.program.is_source and op.name not in others and not others.isdisjoint(BLOCK_ACCESSES)


def _box(
    run: Interpreter, op: Op, operands: Sequence[Value], kind: Type, mask: Vector | None = None
) -> Footprint:
    """`operands` is a memref and its indices."""
    if mask and mask.shape != kind.shape:
        raise MalformedOpError(op, "has a mask whose shape is not that of its value")
    is_lowered = mask is None and _becomes_block_access(run, op)
    run.assume(Assumption.VECTOR_BOUNDS if is_lowered else Assumption.STRIDED_VECTORS)
    ref, at = reference(run, op, operands[0]), run.numbers(op, tuple(operands[1:]))
    footprint = window(run, op, ref, at, kind, promises_bounds=is_lowered, mask=mask.at if mask else None)
    require_alignment(run, op, footprint)
    return footprint


def _last_two(op: Op, rest: Sequence[Vector]) -> Sequence[Vector]:
    if len(rest) < 2:
        raise MalformedOpError(op, "lacks its mask or its value")
    return rest[-2:]


@defines("vector.load", attributes="alignment", pure=never)
def load(run: Interpreter, op: Op, source: Ref, *indices: Vector) -> Vector:
    return run.load(op, _box(run, op, op.operands, op.results[0].type), lambda thread, index: ZERO)


@defines("vector.store", attributes="alignment", effect=True)
def store(run: Interpreter, op: Op, value: Vector, target: Ref, *indices: Vector) -> None:
    run.store(op, _box(run, op, op.operands[1:], op.operands[0].type), value)


@defines("vector.maskedload", attributes="alignment", pure=never)
def masked_load(run: Interpreter, op: Op, source: Ref, *rest: Vector) -> Vector:
    mask, otherwise = _last_two(op, rest)
    return run.load(op, _box(run, op, op.operands[:-2], op.results[0].type, mask), otherwise.at)


@defines("vector.maskedstore", attributes="alignment", effect=True)
def masked_store(run: Interpreter, op: Op, target: Ref, *rest: Vector) -> None:
    mask, value = _last_two(op, rest)
    run.store(op, _box(run, op, op.operands[:-2], op.operands[-1].type, mask), value)


def _indexed(run: Interpreter, op: Op, rest: Sequence[Vector]) -> Footprint:
    """mask[i] => value[i] is base[offsets + indices[i]], where an index moves along the last dimension."""
    if len(rest) < 3 or len({each.shape for each in rest[-3:]}) != 1:
        raise MalformedOpError(op, "has indices, a mask and a value whose shapes differ")
    (steps, mask, _), kind, bits = rest[-3:], op.operands[-1].type, op.operands[-3].type.scalar.bits
    ref, start = reference(run, op, op.operands[0]), run.numbers(op, op.operands[1:-3])
    row = window(
        run, op, ref, start, kind, arrangement=Arrangement(lambda lane, at: at, lambda at: (None, at))
    )

    def cell(thread: Thread, index: Index) -> MemoryCell:
        step, bit = steps.at(thread, index), mask.at(thread, index)
        found = row.cell(thread, (signed(step.bits, bits),))
        is_active = truth(bit.bits)
        is_undefined = or_(found.is_undefined, bit.is_undefined, and_(is_active, step.is_undefined))
        return found._replace(is_active=is_active, is_undefined=is_undefined)

    footprint = Footprint(ref.buffer, kind.scalar, kind.extents, cell)
    require_alignment(run, op, footprint, footprint.shape)
    return footprint


@defines("vector.gather", attributes="alignment", pure=never)
def gather(run: Interpreter, op: Op, source: Ref, *rest: Vector) -> Vector:
    return run.load(op, _indexed(run, op, rest), rest[-1].at)


@defines("vector.scatter", attributes="alignment", effect=True)
def scatter(run: Interpreter, op: Op, target: Ref, *rest: Vector) -> None:
    run.assume(Assumption.OVERLAP)
    run.store(op, _indexed(run, op, rest), rest[-1])


def _transfer(
    run: Interpreter, op: Op, memory: Value, indices: Sequence[Value], masks: Sequence[Value], kind: Type
) -> Footprint:
    mapping = op.attribute("permutation_map", AffineMap)
    # The memref dimension along which each vector dimension runs; None for a broadcast.
    dims = [each[1] if isinstance(each, tuple) and len(each) == 2 else None for each in mapping.results]
    along = {dim: position for position, dim in enumerate(dims) if dim is not None}
    in_bounds = op.attribute("in_bounds", tuple, (False,) * len(dims))
    if not len(dims) == len(in_bounds) == len(kind.shape) or len(indices) != mapping.dims:
        raise MalformedOpError(op, "has a map that does not fit its indices and its vector")
    checked = [dim - mapping.dims for dim, position in along.items() if not in_bounds[position]]
    arrangement = Arrangement(
        lambda lane, index: tuple(index[along[dim]] if dim in along else 0 for dim in range(mapping.dims)),
        lambda place: (None, tuple(0 if dim is None else place[dim - mapping.dims] for dim in dims)),
    )
    mask: Mask | None = None
    if masks:
        bits = run.vector_of(op, masks[0])
        if bits.shape != tuple(kind.extents[along[dim]] for dim in sorted(along)):
            raise UnsupportedError(op, "has a mask whose shape is not that of the access")

        # The mask has the memref's order of dimensions.
        def mask(thread: Thread, index: Index) -> Scalar:
            return bits.at(thread, tuple(index[along[dim]] for dim in sorted(along)))

    start, ref = run.numbers(op, tuple(indices)), reference(run, op, memory)

    # An access may run out of bounds only "as the index increases".
    def starts_at_or_after_zero(thread: Thread) -> Bool:
        return all_of(settled(le(0, start(thread).values[dim])) for dim in checked)

    if checked:
        run.require(op, "starts at a negative index", starts_at_or_after_zero)
    return window(
        run, op, ref, start, kind, arrangement=arrangement, checked=checked, promises_bounds=True, mask=mask
    )


@defines("vector.transfer_read", attributes="permutation_map in_bounds", pure=never)
def transfer_read(run: Interpreter, op: Op, source: Ref, *_: Vector) -> Vector:
    _memory, indices, paddings, masks = op.groups(4)
    if len(paddings) != 1:
        raise MalformedOpError(op, "has no padding value")
    footprint = _transfer(run, op, op.operands[0], indices, masks, op.results[0].type)
    padding = run.vector_of(op, paddings[0])
    return run.load(op, footprint, lambda thread, index: padding.at(thread))


@defines("vector.transfer_write", attributes="permutation_map in_bounds", effect=True)
def transfer_write(run: Interpreter, op: Op, value: Vector, target: Ref, *_: Vector) -> None:
    indices, masks = op.groups(4)[2:]
    run.store(op, _transfer(run, op, op.operands[1], indices, masks, op.operands[0].type), value)

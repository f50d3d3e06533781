"""XeGPU's matrices in shared memory, as XeGPUOps.td and XeGPUTypes.td define them."""

from collections.abc import Callable

from xeprove.ir.core import MalformedOpError, Op, Type
from xeprove.ir.xegpu import MatrixAccess
from xeprove.semantics.assumptions import Assumption
from xeprove.semantics.definitions import defines, never
from xeprove.semantics.interpreter import Interpreter
from xeprove.semantics.memory import Footprint, MemoryCell, Ref, View, check_unpadded
from xeprove.semantics.values import ZERO, Thread, UnsupportedError, Vector
from xeprove.semantics.windows import reference, window
from xeprove.smt.terms import Int
from xeprove.xegpu.indices import Index, dot, flatten, row_major


@defines("xegpu.create_mem_desc")
def create_matrix(run: Interpreter, op: Op, source: Ref) -> Ref:
    memory, matrix = op.operands[0].type, op.results[0].type
    if matrix.kind != "mem_desc":
        raise MalformedOpError(op, "gives no mem_desc")
    if memory.scalar.bits != matrix.scalar.bits:
        check_unpadded(op, memory.scalar, matrix.scalar)

    def view(thread: Thread) -> View:
        outer = source.at(thread)
        base = outer.base + outer.offset * memory.scalar.bits
        return View(base, 0, matrix.extents, row_major(matrix.extents), is_poison=outer.is_poison)

    return run.ref(source.buffer, view, is_within_buffer=False)


def _distance(op: Op, matrix: Type) -> Callable[[View, Index], Int]:
    """How many elements from the start of a matrix each index lies."""
    shape = matrix.extents
    strides, block = matrix.parameters.get("stride", row_major(shape)), matrix.parameters.get("block")
    if len(strides) != len(shape) or (
        block and (len(block) != len(shape) or any(b < 1 or n % b for n, b in zip(shape, block)))
    ):
        raise UnsupportedError(op, f"uses {matrix}, whose strides or blocks do not fit its shape")
    if not block:
        return lambda view, at: dot(at, strides)
    # Each block is contiguous. The strides give the order of dimensions, within blocks and between them.
    order = sorted(range(len(shape)), key=lambda dim: -strides[dim])
    steps = row_major([shape[dim] // block[dim] for dim in order] + [block[dim] for dim in order])
    return lambda view, at: dot(
        [at[dim] // block[dim] for dim in order] + [at[dim] % block[dim] for dim in order], steps
    )


def _is_block_io(op: Op) -> bool:
    """With a layout, the op is still at subgroup level, and the flag is only a request."""
    return "subgroup_block_io" in op.attributes and "layout" not in op.attributes


def _matrix(run: Interpreter, op: Op) -> Footprint:
    access = MatrixAccess.of(op)
    matrix, value = access.matrix.type, access.value.type
    # A value of lower rank lies along the last dimensions: blocking turns a 1 x n tile into a row.
    if len(value.shape) > len(matrix.shape) or value.scalar.bits != matrix.scalar.bits:
        raise UnsupportedError(op, "has a value whose rank or elements are not those of its matrix")
    run.assume(Assumption.CONTIGUOUS_MATRIX)
    ref, offsets = reference(run, op, access.matrix), run.numbers(op, access.offsets)
    if strides := run.program.matrix_strides.get(op):
        run.assume(Assumption.MATRIX_BOUNDS)
        return window(
            run, op, ref, offsets, value, promises_bounds=True, distance=lambda _, at: dot(at, strides)
        )
    box = window(run, op, ref, offsets, value, distance=_distance(op, matrix))
    if not _is_block_io(op):
        return box
    run.assume(Assumption.LANE_BLOCKS)
    run.require_all_lanes(op, lambda thread: (ref.at(thread).base, *offsets(thread).values))

    # The subgroup moves neighbouring cells, whatever the strides are.
    def cell(thread: Thread, index: Index) -> MemoryCell:
        first, step = (
            box.cell(thread, (0,) * len(index)),
            flatten(index, value.extents) * run.lanes + thread.lane,
        )
        *outer, last = first.coordinates
        return first._replace(
            address=first.address + step * value.scalar.bits, coordinates=(*outer, last + step)
        )

    return Footprint(ref.buffer, value.scalar, value.extents, cell)


@defines("xegpu.load_matrix", attributes="const_offsets subgroup_block_io", per_lane=_is_block_io, pure=never)
def load_matrix(run: Interpreter, op: Op, ref: Ref, *dynamic: Vector) -> Vector:
    return run.load(op, _matrix(run, op), lambda thread, index: ZERO)


@defines(
    "xegpu.store_matrix", attributes="const_offsets subgroup_block_io", per_lane=_is_block_io, effect=True
)
def store_matrix(run: Interpreter, op: Op, value: Vector, ref: Ref, *dynamic: Vector) -> None:
    run.store(op, _matrix(run, op), value)

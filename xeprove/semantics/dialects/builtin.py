"""What a pass leaves at its edges: casts between whole values and their parts, and ops of unknown dialects.

`xegpu.convert_layout` follows XeGPUOps.td. BuiltinOps.td gives `unrealized_conversion_cast` no meaning, and
an unknown op has none either, so a verdict prints what it has assumed of them.
"""

from collections.abc import Sequence

from xeprove.ir.core import Op, Type, Value
from xeprove.ir.xegpu import ConvertLayout
from xeprove.semantics.assumptions import Assumption
from xeprove.semantics.definitions import OPAQUE, Operand, defines, is_opaque
from xeprove.semantics.dialects.memref import aligned_pointer
from xeprove.semantics.effects import Sync
from xeprove.semantics.integers import wrap
from xeprove.semantics.interpreter import Interpreter
from xeprove.semantics.memory import Ref, View
from xeprove.semantics.program import Part
from xeprove.semantics.values import Scalar, Thread, UnsupportedError, Vector, either
from xeprove.semantics.windows import padded
from xeprove.smt.logic import Bool, all_equal, all_of, and_, implies
from xeprove.xegpu.indices import Index, inside
from xeprove.xegpu.layout import Layout

# Opaque ops count as arguments that come after any real one.
_FIRST_NUMBER = 100


def without_layout(kind: Type) -> object:
    """A type without its layout."""
    return (kind.shape, kind.scalar, kind.parameters) if kind.kind == "tensor_desc" else kind


@defines("xegpu.convert_layout", attributes="input_layout target_layout")
def convert_layout(run: Interpreter, op: Op, source: Vector) -> Vector:
    return run.vector_of(op, ConvertLayout.of(op).source)


def changes_only_layouts(op: Op) -> bool:
    return [without_layout(value.type) for value in op.operands] == [
        without_layout(value.type) for value in op.results
    ]


def _keeps_bits(op: Op) -> bool:
    """A cast between index and i64 goes away once index itself is lowered."""
    if len(op.operands) != 1 or len(op.results) != 1:
        return changes_only_layouts(op)
    old, new = op.operands[0].type, op.results[0].type
    is_index = {old.scalar.text, new.scalar.text} == {"index", "i64"} and "memref" not in (old.kind, new.kind)
    return changes_only_layouts(op) or (is_index and old.shape == new.shape)


def is_leftover_cast(op: Op) -> bool:
    return op.name == "builtin.unrealized_conversion_cast" and not _keeps_bits(op)


@defines(
    "builtin.unrealized_conversion_cast",
    attributes="resolve_simt_type_mismatch __xegpu_blocking_tile_shape__ "
    "__xegpu_blocking_pack__ __xegpu_blocking_unpack__",
)
def leftover_cast(run: Interpreter, op: Op, *operands: Operand) -> Sequence[Operand]:
    if _keeps_bits(op):
        return operands
    if [value.type.kind for value in (*op.operands, *op.results)] == ["mem_desc", "int"]:
        run.assume(Assumption.MATRIX_ADDRESS)
        return [aligned_pointer(run, op, run.ref_of(op, op.operands[0]))]
    parts = run.program.parts.get(op)
    if parts is None:
        raise UnsupportedError(op, "was left in the program, and changes more than a layout")
    is_earlier = run.program.is_source and op.results[0].type.kind == "vector"
    run.assume(Assumption.EARLIER_CASTS if is_earlier else Assumption.LEFTOVER_CASTS)
    if any(part.is_guess for part in parts):
        run.refutation_blockers.append(
            UnsupportedError(op, "was left in the program, and its layout is not clear")
        )
    if len(operands) == 1 and op.operands[0].type.count > op.results[0].type.count:
        return [_part_of(run, operands[0], part, result.type) for part, result in zip(parts, op.results)]
    if op.results[0].type.kind == "tensor_desc":
        return [_whole_descriptor(run, op, [run.ref_of(op, value) for value in op.operands], parts)]
    return [_whole_of(run, op, [run.vector_of(op, value) for value in op.operands], parts)]


def _part_of(run: Interpreter, whole: Operand, part: Part, kind: Type) -> Operand:
    if isinstance(whole, Vector):
        return run.vector(kind.extents, lambda thread, index: whole.at(thread, part.place(thread, index)))

    def view(thread: Thread, _: Index) -> View:
        outer = whole.at(thread)
        first_index = part.place(thread, (0,) * len(kind.shape))
        rank = max(len(outer.origin), len(first_index))
        return outer._replace(
            origin=tuple(a + b for a, b in zip(padded(outer.origin, rank), padded(first_index, rank)))
        )

    return whole.like(view)


def _whole_descriptor(run: Interpreter, op: Op, descriptors: Sequence[Ref], parts: Sequence[Part]) -> Ref:
    if len({each.buffer for each in descriptors}) > 1:
        raise UnsupportedError(op, "joins descriptors of different buffers")

    def whole(number: int, thread: Thread) -> View:
        view = descriptors[number].at(thread)
        first_index = parts[number].place(thread, (0,) * len(op.operands[number].type.shape))
        if all(x == 0 for x in first_index):
            return view
        rank = max(len(view.origin), len(first_index))
        moved = zip(padded(view.origin, rank), padded(first_index, rank))
        return view._replace(origin=tuple(wrap(start - x) for start, x in moved))

    def agree(thread: Thread) -> Bool:
        views = [whole(number, thread) for number in range(len(parts))]
        rank = max(len(view.origin) for view in views)
        first, *others = (
            (view.base, view.offset, *view.sizes, *view.strides, *padded(view.origin, rank)) for view in views
        )
        are_defined = all_of(implies(view.is_poison, views[0].is_poison) for view in views)
        return and_(are_defined, *(all_equal(each, first) for each in others))

    run.require(op, "joins descriptors that are not the tiles of one", agree)
    return descriptors[0].like(lambda thread, _: whole(0, thread))


def _whole_of(run: Interpreter, op: Op, values: Sequence[Vector], parts: Sequence[Part]) -> Vector:
    def element(thread: Thread, index: Index) -> Scalar:
        found = run.unspecified(op.results[0].type.scalar.bits)
        for value, part in zip(values, parts):
            for owner, local in part.owners(thread, index):
                if (fits := inside(local, value.shape)) is not False:
                    is_here = and_(fits, all_equal(part.place(owner, local), index))
                    found = either(is_here, value.at(owner, local), found)
        return found

    return run.result(op, element)


@defines(OPAQUE, effect=True)
def opaque(run: Interpreter, op: Op, *operands: Operand) -> Sequence[Operand]:
    """Both programs must have it at the same place with the same operands, so it can give the same
    results.
    """
    run.assume(Assumption.OPAQUE_OPS)
    run.opaque_count += 1
    place = None
    if any(value.type.is_reference for value in op.results):
        run.assume(Assumption.OPAQUE_BUFFERS)
        # A buffer has one name in every run, however many iterations of a loop have come before it.
        place = list(filter(is_opaque, run.program.function.walk())).index(op) + 1
        loops = (each for each in run.program.function.walk() if each.name in ("scf.for", "scf.while"))
        if any(op in loop.walk() for loop in loops):
            run.proof_blockers.append(UnsupportedError(op, "may give other memory in each iteration"))
        if any(isinstance(each, Ref) for each in operands):
            run.proof_blockers.append(UnsupportedError(op, "may give a view of the memory that it takes"))
    attributes = sorted(
        (name, repr(value)) for name, value in op.attributes.items() if not isinstance(value, Layout)
    )
    types = tuple(repr(without_layout(value.type)) for value in (*op.operands, *op.results))
    signature = op.name, tuple(attributes), op.number_types, types, place
    run.record(Sync(op, run.control, signature, operands, is_opaque=True))

    def result(value: Value) -> Operand:
        count = place if place and value.type.is_reference else run.opaque_count
        name = f"%{op.name}#{count}" + (f".{value.index}" if value.index else "")
        return run.opaque_result(op, name, _FIRST_NUMBER + count + value.index, value.type)

    return list(map(result, op.results))

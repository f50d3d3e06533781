"""The memref dialect, as MemRefOps.td defines it: views, scalar accesses and addresses."""

from collections.abc import Callable, Sequence

from xeprove.ir.core import MalformedOpError, Op, Type
from xeprove.ir.memref import dropped_dims
from xeprove.ir.xegpu import mixed
from xeprove.semantics.assumptions import Assumption
from xeprove.semantics.definitions import defines, never
from xeprove.semantics.dialects.arith import constants_of
from xeprove.semantics.effects import Allocation
from xeprove.semantics.integers import wrap
from xeprove.semantics.interpreter import Interpreter, Numbers
from xeprove.semantics.memory import (
    Buffer,
    Footprint,
    Origin,
    Ref,
    Space,
    View,
    address_of,
    check_unpadded,
    declared_view,
    space_of,
)
from xeprove.semantics.values import ZERO, Scalar, Thread, UnsupportedError, Vector
from xeprove.semantics.windows import reference, require_alignment, window
from xeprove.semantics.words import one_of
from xeprove.smt.logic import Bool, all_of, and_, any_of, eq, le, not_, or_, settled, within
from xeprove.smt.terms import Int, product
from xeprove.xegpu import views
from xeprove.xegpu.indices import Index, inside, row_major
from xeprove.xegpu.memref import Memory

# Allocations are numbered after any argument.
_FIRST_NUMBER = 32


def _as_declared(view: View, kind: Type, holds: Bool = True) -> View:
    """Lowering takes each static size, stride and offset from the type, and so do we.

    The view is poison unless `holds` does.
    """

    def prefer(static: Sequence[int | None], computed: Index) -> Index:
        return tuple(wrap(y) if x is None else x for x, y in zip(static, computed))

    sizes = prefer(kind.shape, view.sizes)
    view = view._replace(sizes=sizes, is_poison=or_(view.is_poison, not_(holds)))
    if "strides" not in kind.parameters:
        return view._replace(offset=0, strides=row_major(sizes))
    (offset,) = prefer([kind.parameters["offset"]], (view.offset,))
    return view._replace(offset=offset, strides=prefer(kind.parameters["strides"], view.strides))


def _through(view: views.View, source: View) -> View:
    new = view.of(Memory(source.sizes, source.strides, source.offset))
    return source._replace(offset=new.offset, sizes=new.sizes, strides=new.strides)


def _result_type(op: Op) -> Type:
    kind = op.results[0].type
    if "map" in kind.parameters or kind.kind != "memref":
        raise UnsupportedError(op, f"gives {kind}, which is not a strided memref")
    return kind


@defines("memref.alloc", "memref.alloca", attributes="alignment", effect=True)
def allocate(run: Interpreter, op: Op, *sizes: Vector) -> Ref:
    """Despite the name, one allocation of shared memory serves the whole workgroup, as after lowering."""
    kind = _result_type(op)
    if space_of(op, kind) is not Space.SHARED:
        raise UnsupportedError(op, "allocates memory that is not the workgroup's shared memory")
    if None in kind.shape:
        raise UnsupportedError(op, "allocates memory of a dynamic size")
    name = run.program.allocations[op]
    view, number = (
        declared_view(run.domain, op, name, kind),
        _FIRST_NUMBER + list(run.program.allocations).index(op),
    )
    run.buffers[name] = buffer = Buffer(name, Origin.ALLOCATED, number, view, kind.scalar.bits, Space.SHARED)
    run.record(Allocation(op, run.control, buffer))
    return run.ref(buffer, lambda thread: view)


@defines("memref.cast", "memref.memory_space_cast")
def cast(run: Interpreter, op: Op, source: Ref) -> Ref:
    """What the new type fixes must be true of the source. No address survives a cast to a wrong space."""
    kind = _result_type(op)
    is_in_space = space_of(op, kind) in (None, source.buffer.space)
    if not is_in_space and run.program.is_source:
        # A memref that names no space may lie in either. So the source may be defined.
        run.proof_blockers.append(UnsupportedError(op, "casts to a space in which its buffer may not lie"))
    if space_of(op, op.operands[0].type) is None and space_of(op, kind) is Space.GLOBAL:
        run.assume(Assumption.DEFAULT_SPACE)

    def view(thread: Thread, _: Index) -> View:
        old = source.at(thread)
        new = _as_declared(old, kind)
        same = [is_in_space, eq(old.offset, new.offset), *map(eq, old.sizes, new.sizes)]
        same += [or_(eq(a, b), le(size, 1)) for a, b, size in zip(old.strides, new.strides, old.sizes)]
        return _as_declared(old, kind, all_of(map(settled, same)))

    return source.like(view)


@defines("memref.assume_alignment", attributes="alignment")
def assume_alignment(run: Interpreter, op: Op, source: Ref) -> Ref:
    """The result is poison unless the aligned pointer is a multiple of the alignment."""
    bits, kind = 8 * op.attribute("alignment", int), op.operands[0].type
    offset = kind.parameters.get("offset", 0)
    if offset is None or offset * kind.scalar.bits % bits:
        # The dialect's text makes the promise about the buffer, and the lowering about the first element.
        raise UnsupportedError(op, "is about a memref whose offset may not be a multiple of the alignment")
    promises = repr(run.program.function.attributes.get("arg_attrs"))
    if "llvm.align" in promises or source.buffer.origin is Origin.ALLOCATED:
        run.refutation_blockers.append(UnsupportedError(op, "may follow from its buffer's own alignment"))

    def view(thread: Thread, _: Index) -> View:
        old = source.at(thread)
        is_aligned = settled(eq((8 * address_of(run.domain, source.buffer) + old.base) % bits, 0))
        return old._replace(is_poison=or_(old.is_poison, not_(is_aligned)))

    return source.like(view)


def _slice_lists(run: Interpreter, op: Op) -> list[Callable[[Thread], Numbers]]:
    names = ("static_offsets", "static_sizes", "static_strides")
    return [run.numbers(op, mixed(op, name, group)) for name, group in zip(names, op.groups(4)[1:])]


@defines("memref.subview", attributes="static_offsets static_sizes static_strides")
def subview(run: Interpreter, op: Op, source: Ref, *_: Vector) -> Ref:
    lists, kind = _slice_lists(run, op), _result_type(op)
    by_position = run.program.drops_by_position
    if by_position is None and dropped_dims(op, True) != dropped_dims(op, False):
        raise UnsupportedError(op, "drops dimensions that depend on the release; --mlir-opt names one")
    if (drop := dropped_dims(op, bool(by_position))) is None:
        raise UnsupportedError(op, "has types that do not show which dimensions it drops")

    def view(thread: Thread, _: Index) -> View:
        outer, numbers = source.at(thread), [each(thread) for each in lists]
        offsets, sizes, steps = (each.values for each in numbers)
        lasts = [start + (n - 1) * step for start, n, step in zip(offsets, sizes, steps)]
        is_inside = and_(inside(offsets, outer.sizes), inside(lasts, outer.sizes))
        fits = and_(or_(is_inside, *(settled(eq(n, 0)) for n in sizes)), *(settled(le(0, n)) for n in sizes))
        inner = _through(views.Subview(offsets, sizes, steps, drop), outer)
        return _as_declared(inner, kind, and_(fits, not_(any_of(each.is_undefined for each in numbers))))

    return source.like(view)


def _reassociation(op: Op, rank: int) -> tuple[tuple[int, ...], ...]:
    groups = op.attribute("reassociation", tuple)
    is_list = all(isinstance(group, tuple) and group for group in groups)
    if not is_list or (groups and [dim for group in groups for dim in group] != list(range(rank))):
        raise MalformedOpError(op, "has a reassociation that does not list each dimension once")
    return groups


@defines("memref.expand_shape", attributes="reassociation static_output_shape")
def expand_shape(run: Interpreter, op: Op, source: Ref, *dynamic: Vector) -> Ref:
    kind, output_shape = _result_type(op), run.numbers(op, mixed(op, "static_output_shape", op.operands[1:]))
    groups = _reassociation(op, len(kind.shape))

    def view(thread: Thread, _: Index) -> View:
        outer, (sizes, is_undefined) = source.at(thread), output_shape(thread)
        fits = [eq(product(sizes[dim] for dim in group), size) for group, size in zip(groups, outer.sizes)]
        holds = all_of(map(settled, (not_(is_undefined), *fits, *(le(0, size) for size in sizes))))
        return _as_declared(_through(views.Expand(groups, sizes), outer), kind, holds)

    return source.like(view)


@defines("memref.collapse_shape", attributes="reassociation")
def collapse_shape(run: Interpreter, op: Op, source: Ref) -> Ref:
    """The dimensions of each group must be contiguous."""
    kind, groups = _result_type(op), _reassociation(op, len(op.operands[0].type.shape))

    def view(thread: Thread, _: Index) -> View:
        outer = source.at(thread)
        inner = _through(views.Collapse(groups), outer)

        def is_contiguous(group: Sequence[int], stride: Int) -> Bool:
            sizes, strides = ([each[dim] for dim in group] for each in (outer.sizes, outer.strides))
            return all_of(
                settled(or_(eq(size, 1), eq(actual, stride * step)))
                for size, actual, step in zip(sizes[:-1], strides, row_major(sizes))
            )

        return _as_declared(inner, kind, all_of(map(is_contiguous, groups, inner.strides)))

    return source.like(view)


@defines("memref.reinterpret_cast", attributes="static_offsets static_sizes static_strides")
def reinterpret_cast(run: Interpreter, op: Op, source: Ref, *_: Vector) -> Ref:
    lists, kind = _slice_lists(run, op), _result_type(op)
    if [len(op.attribute(f"static_{name}", tuple)) for name in ("offsets", "sizes", "strides")] != [
        1,
        *(len(kind.shape),) * 2,
    ]:
        raise MalformedOpError(op, "does not have one offset, and a size and a stride for each dimension")

    def view(thread: Thread) -> View:
        offsets, sizes, strides = numbers = [each(thread) for each in lists]
        inner = source.at(thread)._replace(
            offset=offsets.values[0], sizes=sizes.values, strides=strides.values
        )
        return _as_declared(inner, kind, not_(any_of(each.is_undefined for each in numbers)))

    return run.ref(source.buffer, view, is_within_buffer=False)


@defines("memref.view")
def view_bytes(run: Interpreter, op: Op, source: Ref, shift: Vector, *dynamic: Vector) -> Ref:
    kind = _result_type(op)
    if dynamic:
        raise UnsupportedError(op, "has a dynamic size")
    check_unpadded(op, kind.scalar)
    if kind.scalar.bits > 8:
        run.assume(Assumption.ANY_VIEW_START)

    def view(thread: Thread) -> View:
        outer, moved = source.at(thread), shift.at(thread)
        inner = outer._replace(
            base=outer.base + (outer.offset + moved.bits) * 8, offset=0, sizes=kind.extents
        )
        return _as_declared(inner, kind, not_(moved.is_undefined))

    return run.ref(source.buffer, view, is_within_buffer=False)


@defines("memref.extract_strided_metadata")
def metadata(run: Interpreter, op: Op, source: Ref) -> Sequence[Vector | Ref]:
    def base(thread: Thread) -> View:
        return View(source.at(thread).base, is_poison=source.at(thread).is_poison)

    def number(position: int) -> Vector:
        def value(thread: Thread) -> Scalar:
            view = source.at(thread)
            return Scalar(wrap((view.offset, *view.sizes, *view.strides)[position]), view.is_poison)

        return run.scalar(value)

    return [run.ref(source.buffer, base, False), *map(number, range(1 + 2 * len(op.operands[0].type.shape)))]


def _has_safe_dimension(op: Op) -> bool:
    dims = constants_of(op.operands[-1]) if op.operands else ()
    return bool(dims) and 0 <= dims[0] < len(op.operands[0].type.shape)


@defines("memref.dim", pure=_has_safe_dimension)
def dimension(run: Interpreter, op: Op, source: Ref, which: Vector) -> Vector:
    def is_defined(thread: Thread) -> Bool:
        dim, rank = which.at(thread), len(op.operands[0].type.shape)
        return and_(not_(dim.is_undefined), settled(within(dim.bits, 0, rank)))

    if not _has_safe_dimension(op):
        run.require(op, "asks for a dimension that its memref lacks", is_defined)

    def size(thread: Thread) -> Scalar:
        dim, view = which.at(thread), source.at(thread)
        found = one_of(dim.bits, len(view.sizes), lambda n: Scalar(view.sizes[n])) if view.sizes else ZERO
        return Scalar(found.bits, view.is_poison)

    return run.scalar(size)


@defines("memref.extract_aligned_pointer_as_index")
def aligned_pointer(run: Interpreter, op: Op, source: Ref) -> Vector:
    if (space_of(op, op.operands[0].type) or Space.GLOBAL) is not source.buffer.space:
        raise UnsupportedError(op, "takes the address of a memref that was cast to another address space")
    if space_of(op, op.operands[0].type) is None:
        run.assume(Assumption.DEFAULT_SPACE)

    def address(thread: Thread) -> Scalar:
        view = source.at(thread)
        return Scalar(wrap(address_of(run.domain, source.buffer) + view.base // 8), view.is_poison)

    return run.scalar(address)


def _element(run: Interpreter, op: Op, first: int, kind: Type) -> Footprint:
    ref, at = reference(run, op, op.operands[first]), run.numbers(op, op.operands[first + 1 :])
    footprint = window(run, op, ref, at, kind, promises_bounds=True)
    require_alignment(run, op, footprint)
    return footprint


@defines("memref.load", attributes="alignment", pure=never)
def load(run: Interpreter, op: Op, source: Ref, *at: Vector) -> Vector:
    return run.load(op, _element(run, op, 0, op.results[0].type), lambda thread, index: ZERO)


@defines("memref.store", attributes="alignment", effect=True)
def store(run: Interpreter, op: Op, value: Vector, target: Ref, *at: Vector) -> None:
    run.store(op, _element(run, op, 1, op.operands[0].type), value)

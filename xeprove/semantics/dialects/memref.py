"""The memref dialect: views, scalar accesses and addresses."""

from collections.abc import Sequence
from itertools import combinations

from xeprove.ir.core import Op, Type
from xeprove.semantics.declared import is_shared
from xeprove.semantics.effects import Ref, View
from xeprove.semantics.integers import wrap
from xeprove.semantics.interpreter import Machine, defines
from xeprove.semantics.values import UnsupportedError, Vector, Who
from xeprove.semantics.windows import base_address, in_elements, window
from xeprove.smt.logic import Bool, and_, eq, ite, or_, settled
from xeprove.smt.terms import Int, product
from xeprove.xegpu.indices import Index, dot, inside

SUBVIEWS_FIT = "each subview of the input lies within its source"


def _as_declared(view: View, kind: Type) -> View:
    """Lowering takes each static size, stride and offset from the type, and so do we."""

    def prefer(static: Sequence[int | None], computed: Index) -> Index:
        return tuple(wrap(y) if x is None else x for x, y in zip(static, computed))

    sizes, shift = prefer(kind.shape, view.sizes), sum(view.shifts)
    if "strides" not in kind.parameters:
        strides = tuple(product(sizes[dim + 1 :]) for dim in range(len(sizes)))
        return view._replace(offset=shift, sizes=sizes, strides=strides)
    (offset,) = prefer([kind.parameters["offset"]], (view.offset - shift,))
    strides = prefer(kind.parameters["strides"], view.strides)
    return view._replace(offset=offset + shift, sizes=sizes, strides=strides)


def _result_type(op: Op) -> Type:
    kind = op.results[0].type
    if "map" in kind.parameters:
        raise UnsupportedError(op, f"gives {kind}, whose layout is not strided")
    return kind


@defines("memref.alloc", "memref.alloca", attributes="alignment")
def allocate(m: Machine, op: Op, *sizes: Vector) -> Ref:
    if not is_shared(op.results[0].type):
        raise UnsupportedError(op, "allocates memory that is not the workgroup's shared memory")
    return m.allocate(op, op.results[0].type)


@defines("memref.cast", "memref.memory_space_cast")
def cast(m: Machine, op: Op, source: Ref) -> Ref:
    kind = _result_type(op)
    return source.like(lambda who, _: _as_declared(source.at(who), kind))


@defines("memref.subview", attributes="static_offsets static_sizes static_strides")
def subview(m: Machine, op: Op, source: Ref, *_: Vector) -> Ref:
    names = ("static_offsets", "static_sizes", "static_strides")
    offsets, sizes, steps = (m.mixed(op.attributes[n], group) for n, group in zip(names, m.segments(op)[1:]))
    kind, kept = _result_type(op), _kept_dimensions(op)

    def fits(who: Who) -> Bool:
        lasts = [start + (n - 1) * step for start, n, step in zip(offsets(who), sizes(who), steps(who))]
        is_inside = and_(inside(offsets(who), source.at(who).sizes), inside(lasts, source.at(who).sizes))
        holds = or_(is_inside, *(settled(eq(n, 0)) for n in sizes(who)))
        if holds is not True:
            m.assume(SUBVIEWS_FIT)
        return holds

    m.demand(fits)

    def view(who: Who, _: Index) -> View:
        outer = source.at(who)
        strides = [stride * step for stride, step in zip(outer.strides, steps(who))]
        offset = outer.offset + dot(offsets(who), outer.strides)
        inner = View(offset, tuple(sizes(who)[d] for d in kept), tuple(strides[d] for d in kept))
        return _as_declared(inner._replace(shifts=outer.shifts), kind)

    return source.like(view)


def _kept_dimensions(op: Op) -> Sequence[int]:
    """The dimensions that a rank-reducing subview keeps. Only one of size 1 can go."""
    sizes = [size if size >= 0 else None for size in op.attributes["static_sizes"]]
    shape = op.results[0].type.shape
    for kept in combinations(reversed(range(len(sizes))), len(shape)):
        dropped = [size for dim, size in enumerate(sizes) if dim not in kept]
        if [sizes[dim] for dim in reversed(kept)] == list(shape) and all(size == 1 for size in dropped):
            return kept[::-1]
    raise UnsupportedError(op, "has a result type that does not follow from its sizes")


@defines("memref.expand_shape", attributes="reassociation static_output_shape")
def expand_shape(m: Machine, op: Op, source: Ref, *dynamic: Vector) -> Ref:
    kind, output_shape = _result_type(op), m.mixed(op.attributes["static_output_shape"], dynamic)

    def view(who: Who, _: Index) -> View:
        outer, sizes = source.at(who), output_shape(who)
        strides = [
            stride * product(sizes[inner] for inner in group if inner > dim)
            for stride, group in zip(outer.strides, op.attributes["reassociation"])
            for dim in group
        ]
        return _as_declared(outer._replace(sizes=sizes, strides=tuple(strides) or (1,) * len(sizes)), kind)

    return source.like(view)


@defines("memref.collapse_shape", attributes="reassociation")
def collapse_shape(m: Machine, op: Op, source: Ref) -> Ref:
    kind, groups = _result_type(op), op.attributes["reassociation"]

    def view(who: Who, _: Index) -> View:
        outer = source.at(who)

        def stride(group: Sequence[int]) -> Int:
            """That of the innermost dimension which is longer than 1."""
            found: Int = outer.strides[group[0]]
            for dim in group[1:]:
                found = ite(eq(outer.sizes[dim], 1), found, outer.strides[dim])
            return found

        sizes = tuple(product(outer.sizes[dim] for dim in group) for group in groups)
        return _as_declared(outer._replace(sizes=sizes, strides=tuple(map(stride, groups))), kind)

    return source.like(view)


@defines("memref.reinterpret_cast", attributes="static_offsets static_sizes static_strides")
def reinterpret_cast(m: Machine, op: Op, source: Ref, *_: Vector) -> Ref:
    names = ("static_offsets", "static_sizes", "static_strides")
    offsets, sizes, strides = (
        m.mixed(op.attributes[n], group) for n, group in zip(names, m.segments(op)[1:])
    )
    kind = _result_type(op)

    def view(who: Who) -> View:
        shifts = source.at(who).shifts
        return _as_declared(View(offsets(who)[0] + sum(shifts), sizes(who), strides(who), (), shifts), kind)

    return m.ref(source.buffer, view, is_within_buffer=False)


@defines("memref.view")
def view_bytes(m: Machine, op: Op, source: Ref, shift: Vector, *dynamic: Vector) -> Ref:
    kind = _result_type(op)
    if dynamic:
        raise UnsupportedError(op, "has a dynamic size")

    def view(who: Who) -> View:
        moved = in_elements(op, source.at(who).offset + shift.at(who), kind.scalar)
        return _as_declared(View(moved, kind.extents, shifts=(moved,)), kind)

    return m.ref(source.buffer, view, is_within_buffer=False)


@defines("memref.extract_strided_metadata")
def metadata(m: Machine, op: Op, source: Ref) -> Sequence[Vector]:
    def base(who: Who) -> View:
        shifts = source.at(who).shifts
        return View(sum(shifts), shifts=shifts)

    def numbers(who: Who) -> Index:
        view = source.at(who)
        return view.offset - sum(view.shifts), *view.sizes, *view.strides

    def number(position: int) -> Vector:
        return m.scalar(lambda who: numbers(who)[position])

    return [m.ref(source.buffer, base), *map(number, range(len(op.results) - 1))]


@defines("memref.dim")
def dimension(m: Machine, op: Op, source: Ref, which: Vector) -> Vector:
    def size(who: Who) -> Int:
        dim, sizes = which.at(who), source.at(who).sizes
        if dim not in range(len(sizes)):
            raise UnsupportedError(op, "asks for a dimension that is not a constant in range")
        return sizes[dim]  # type: ignore[no-any-return]

    return m.scalar(size)


@defines("memref.extract_aligned_pointer_as_index")
def aligned_pointer(m: Machine, op: Op, source: Ref) -> Vector:
    bits = op.operands[0].type.scalar.bits
    return m.scalar(lambda who: base_address(m, source.buffer) + sum(source.at(who).shifts) * bits // 8)


@defines("memref.load", attributes="alignment")
def load(m: Machine, op: Op, source: Ref, *at: Vector) -> Vector:
    footprint = window(m, op, source, lambda who: tuple(x.at(who) for x in at), op.results[0].type)
    return m.load(op, footprint, lambda who, index: 0)


@defines("memref.store", attributes="alignment")
def store(m: Machine, op: Op, value: Vector, target: Ref, *at: Vector) -> None:
    m.store(op, window(m, op, target, lambda who: tuple(x.at(who) for x in at), op.operands[0].type), value)

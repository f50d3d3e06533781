"""Kernels for the passes that look through views: an access through one or two views of a memref."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from math import prod

from xeprove.fuzz.generator import scalars
from xeprove.fuzz.generator.builder import KernelBuilder
from xeprove.ir import types
from xeprove.ir.core import Type, Value
from xeprove.toolchain.release import Role
from xeprove.xegpu.indices import Shape, row_major

_ELEMENT = "i32"
# For each kind of access, its load and its store.
_ACCESSES = {
    "vector": ("vector.load", "vector.store"),
    "scalar": ("memref.load", "memref.store"),
    "transfer": ("vector.transfer_read", "vector.transfer_write"),
    "masked": ("vector.maskedload", "vector.maskedstore"),
}


@dataclass(frozen=True)
class _Geometry:
    sizes: Shape
    strides: Shape
    # None if it is known only at run time.
    offset: int | None = 0
    # Whether the type spells out its strides.
    is_strided: bool = False

    @property
    def type(self) -> Type:
        return types.memref(self.sizes, _ELEMENT, self.strides if self.is_strided else None, self.offset)


_View = tuple[Value, _Geometry]


def _subview(b: KernelBuilder, source: Value, view: _Geometry, scope: str) -> _View:
    rank = len(view.sizes)
    dropped = b.pick(f"{scope}.dropped", (None, *range(rank - 1)), 0.5)
    long_dims = [dim for dim in range(rank) if view.sizes[dim] > 2 and dim != dropped]
    stepped = b.pick(f"{scope}.stepped", (None, *long_dims), 0.35)
    starts = _starts(b, view, scope)
    steps = [2 if dim == stepped else 1 for dim in range(rank)]
    sizes = [-((first - size) // step) for size, first, step in zip(view.sizes, starts, steps)]
    if b.feature("short view", 0.4, scope):
        sizes = [max(2, size - 1) if size > 1 else 1 for size in sizes]
    sizes = [1 if dim == dropped else size for dim, size in enumerate(sizes)]
    offset = None if view.offset is None else view.offset + sum(map(int.__mul__, starts, view.strides))
    at: list[int | Value] = [*starts]
    if starts[0] and b.feature("run-time offsets", 0.2, scope):
        at[0], offset = scalars.below(b, 2, scope), None
    b.features.update(
        name for name, dim in (("dropped dim", dropped), ("strided view", stepped)) if dim is not None
    )
    kept = [dim for dim in range(rank) if dim != dropped]
    strides = tuple(view.strides[dim] * steps[dim] for dim in kept)
    part = _Geometry(tuple(sizes[dim] for dim in kept), strides, offset, is_strided=True)
    return b.strided_view("memref.subview", source, part.type, at, sizes, steps), part


def _groups(rank: int, dim: int) -> list[list[int]]:
    """The reassociation in which dimension `dim` of `rank` stands for two."""
    return [[n] if n < dim else [n, n + 1] if n == dim else [n + 1] for n in range(rank)]


def _expand(b: KernelBuilder, source: Value, view: _Geometry, scope: str) -> _View:
    dims = [dim for dim, size in enumerate(view.sizes) if size % 2 == 0 and size > 2]
    if not dims or len(view.sizes) > 3:
        return source, view
    dim = b.pick(f"{scope}.dim", dims[::-1])
    inner = view.sizes[dim] // 2
    sizes = (*view.sizes[:dim], 2, inner, *view.sizes[dim + 1 :])
    strides = (*view.strides[:dim], view.strides[dim] * inner, *view.strides[dim:])
    b.features.add("expand_shape")
    is_identity = view.offset == 0 and view.strides == (1,)
    new = _Geometry(sizes, strides, view.offset, view.is_strided and not is_identity)
    return b.reshaped_view("memref.expand_shape", source, new.type, _groups(len(view.sizes), dim)), new


def _collapse(b: KernelBuilder, source: Value, view: _Geometry, scope: str) -> _View:
    rank = len(view.sizes)
    dims = [n for n in range(rank - 1) if view.strides[n] == view.strides[n + 1] * view.sizes[n + 1]]
    if not dims:
        return source, view
    dim = b.pick(f"{scope}.dim", dims[::-1])
    sizes = (*view.sizes[:dim], prod(view.sizes[dim : dim + 2]), *view.sizes[dim + 2 :])
    new = replace(view, sizes=sizes, strides=(*view.strides[:dim], *view.strides[dim + 1 :]))
    b.features.add("collapse_shape")
    return b.reshaped_view("memref.collapse_shape", source, new.type, _groups(rank - 1, dim)), new


def _recast(b: KernelBuilder, source: Value, view: _Geometry, scope: str) -> _View:
    """The same cells, under a type that says less or is put together anew."""
    if view.offset is None or b.flip(f"{scope}.cast", 0.5):
        new = replace(view, offset=None, is_strided=True)
        return b.value("memref.cast", [source], new.type), new
    new = replace(view, is_strided=True)
    return b.strided_view(
        "memref.reinterpret_cast", source, new.type, [view.offset], view.sizes, view.strides
    ), new


_VIEWS = {"subview": _subview, "expand": _expand, "collapse": _collapse, "recast": _recast}


def write(b: KernelBuilder) -> None:
    is_block = b.role is Role.DESCRIPTOR_FOLD
    rank = b.pick("rank", (2, 3, 3, 3, 1), 0.6)
    sizes = tuple(b.pick(f"size {n}", (4, 6, 8), 0.3) for n in range(rank))[::-1]
    view = _Geometry(sizes, row_major(sizes))
    source = b.argument("mem", view.type)
    inner: tuple[str, ...] = ("subview",) if is_block else ("subview", "expand", "collapse")
    # A conversion has work to do without any view.
    if b.role is Role.FROM_VECTOR:
        inner = ("", *inner)
    for scope, names, odds in (("outer", ("", *_VIEWS), 0.25), ("inner", inner, None)):
        if name := b.pick(scope, names, odds):
            source, view = _VIEWS[name](b, source, view, scope)
    (_block if is_block else _access)(b, source, view, b.flip("stores", 0.5))


def _starts(b: KernelBuilder, view: _Geometry, scope: str) -> list[int]:
    start = 1 if b.feature("offsets", 0.4, scope) else 0
    return [start if size > 2 else 0 for size in view.sizes]


def _tile(
    b: KernelBuilder, view: _Geometry, dims: Sequence[int], may_overhang: bool
) -> tuple[list[int], Shape]:
    """The start and the shape of an access along these dims. It overhangs only where that is defined."""
    starts = _starts(b, view, "access")
    shape = [min(2, view.sizes[dim]) for dim in dims]
    if may_overhang and b.feature("padding", 0.4):
        starts[dims[-1]] = view.sizes[dims[-1]] - 1
    if len(dims) > 1 and b.feature("unit dim", 0.15):
        shape[0] = 1
    if (spanned := sum(extent > 1 for extent in shape)) > 1:
        b.features.add(f"{spanned}-D access")
    return starts, tuple(shape)


def _copy(
    b: KernelBuilder,
    shape: Shape,
    load: Callable[[Type], Value],
    store: Callable[[Value], object],
    is_stored: bool,
) -> None:
    """Move a value between the view and a plain buffer."""
    plain_load, plain_store = _ACCESSES["vector" if shape else "scalar"]
    other = b.argument("src" if is_stored else "dst", types.memref(shape, _ELEMENT))
    type, origin = types.vector(shape, _ELEMENT) if shape else other.type.scalar, [b.index(0) for _ in shape]
    if is_stored:
        store(b.read(plain_load, other, origin, type))
    else:
        b.write(plain_store, load(type), other, origin)


def _access(b: KernelBuilder, source: Value, view: _Geometry, is_stored: bool) -> None:
    is_contiguous, rank = view.strides[-1] == 1, len(view.sizes)
    kinds = ["vector"] * 3 if is_contiguous else []
    kinds += ["transfer"] * 6 if b.role is Role.FROM_VECTOR else ["scalar", "transfer", "transfer"]
    if b.role is Role.VIEW_FOLD and (is_contiguous or b.forms.has_strided_masked_accesses):
        kinds.append("masked")
    how = b.pick("access", kinds)
    if how == "masked" and not is_contiguous:
        b.violations.add("a masked access along a dimension whose stride is not 1")
    most = {"scalar": 0, "masked": 1, "transfer": min(3, rank)}.get(how, min(2, rank))
    moved = b.pick("access rank", range(min(1, most), most + 1), 0.75)
    dims = list(range(rank - moved, rank))
    if how == "transfer" and rank > 1 and b.feature("permutation map", 0.25):
        dims = [rank - 2] if moved == 1 else [*dims[1:], dims[0]]
    starts, shape = _tile(b, view, dims, may_overhang=how == "transfer")
    is_inside = how == "transfer" and "padding" not in b.features and not b.feature("bounds check", 0.3)
    indices, in_bounds = [b.index(each) for each in starts], [is_inside for _ in dims]
    padding = 0 if b.role is Role.FROM_VECTOR and not b.feature("padding other than 0", 0.3) else -1
    load, store = _ACCESSES[how]
    _copy(
        b,
        shape,
        lambda type: b.read(load, source, indices, type, dims, in_bounds, padding),
        lambda value: b.write(store, value, source, indices, dims, in_bounds),
        is_stored,
    )


def _block(b: KernelBuilder, source: Value, view: _Geometry, is_stored: bool) -> None:
    rank = len(view.sizes)
    if view.strides[-1] != 1:
        b.violations.add("a block access along a dimension whose stride is not 1")
    if rank > 2:
        b.features.add("rank 3")
    starts, shape = _tile(b, view, range(max(0, rank - 2), rank), may_overhang=True)
    early, late = ([], starts) if rank <= 2 and b.feature("offsets on the access", 0.05) else (starts, [])
    descriptor = b.create_descriptor(source, types.tensor_desc(shape, _ELEMENT), early)
    _copy(
        b,
        shape,
        lambda type: b.at_offsets("xegpu.load_nd", [descriptor], late, [type]).results[0],
        lambda value: b.at_offsets("xegpu.store_nd", [value, descriptor], late),
        is_stored,
    )

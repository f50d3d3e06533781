"""Kernels for the passes that look through views: an access through one or two views of a memref."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import permutations

from xeprove.fuzz.generator import scalars
from xeprove.fuzz.generator.axes import LANES
from xeprove.fuzz.generator.builder import KernelBuilder, is_float
from xeprove.fuzz.generator.contractions import contraction
from xeprove.fuzz.generator.descriptors import STRIDED_COLUMNS
from xeprove.ir import types
from xeprove.ir.core import Type, Value
from xeprove.toolchain.release import Role
from xeprove.xegpu.indices import Shape, known, row_major
from xeprove.xegpu.memref import Memory
from xeprove.xegpu.views import Collapse, Expand, Groups, Subview, View

# For each kind of access, its load and its store.
_ACCESSES = {
    "vector": ("vector.load", "vector.store"),
    "scalar": ("memref.load", "memref.store"),
    "masked": ("vector.maskedload", "vector.maskedstore"),
}


@dataclass(frozen=True)
class _Geometry:
    sizes: Shape
    strides: Shape
    element: str
    space: int | str
    # None if it is known only at run time.
    offset: int | None = 0
    # Whether the type spells out its strides.
    is_strided: bool = False

    @property
    def type(self) -> Type:
        strides = self.strides if self.is_strided else None
        return types.memref(self.sizes, self.element, strides, self.offset, self.space)

    def through(self, view: View) -> "_Geometry":
        new = view.of(Memory(self.sizes, self.strides, self.offset or 0))
        offset = None if self.offset is None else known([new.offset])[0]
        return replace(self, sizes=known(new.sizes), strides=known(new.strides), offset=offset)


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
    kept = b.pick(f"{scope}.kept unit", (None, *(dim for dim in range(rank) if dim != dropped)), 0.2)
    sizes = [1 if dim in (dropped, kept) else size for dim, size in enumerate(sizes)]
    drop = () if dropped is None else (dropped,)
    part = replace(view.through(Subview(tuple(starts), tuple(sizes), tuple(steps), drop)), is_strided=True)
    at: list[int | Value] = [*starts]
    if starts[0] and b.feature("run-time offsets", 0.2, scope):
        at[0], part = scalars.below(b, 2, scope), replace(part, offset=None)
    special = {"dropped dim": dropped, "strided view": stepped, "unit dim in a view": kept}
    b.features.update(name for name, dim in special.items() if dim is not None)
    return b.strided_view("memref.subview", source, part.type, at, sizes, steps), part


def _groups(rank: int, dim: int) -> Groups:
    """The reassociation in which dimension `dim` of `rank` stands for two."""
    return tuple((n,) if n < dim else (n, n + 1) if n == dim else (n + 1,) for n in range(rank))


def _expand(b: KernelBuilder, source: Value, view: _Geometry, scope: str) -> _View:
    dims = [dim for dim, size in enumerate(view.sizes) if size % 2 == 0 and size > 2]
    if not dims or len(view.sizes) > 3:
        return source, view
    dim = b.pick(f"{scope}.dim", dims[::-1])
    sizes = (*view.sizes[:dim], 2, view.sizes[dim] // 2, *view.sizes[dim + 1 :])
    groups = _groups(len(view.sizes), dim)
    b.features.add("expand_shape")
    is_identity = view.offset == 0 and view.strides == (1,)
    new = replace(view.through(Expand(groups, sizes)), is_strided=view.is_strided and not is_identity)
    return b.reshaped_view("memref.expand_shape", source, new.type, groups), new


def _collapse(b: KernelBuilder, source: Value, view: _Geometry, scope: str) -> _View:
    rank = len(view.sizes)
    dims = [n for n in range(rank - 1) if view.strides[n] == view.strides[n + 1] * view.sizes[n + 1]]
    if not dims:
        return source, view
    groups = _groups(rank - 1, b.pick(f"{scope}.dim", dims[::-1]))
    new = view.through(Collapse(groups))
    b.features.add("collapse_shape")
    return b.reshaped_view("memref.collapse_shape", source, new.type, groups), new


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
    is_block, is_converted = b.role is Role.DESCRIPTOR_FOLD, b.role is Role.FROM_VECTOR
    if is_converted and b.flip("contraction", 0.1):
        contraction(b)
        return
    rank = b.pick("rank", (2, 3, 3, 3, 1), 0.6)
    sizes = tuple(b.pick(f"size {n}", (4, 6, 8), 0.3) for n in range(rank))[::-1]
    if is_converted and b.feature("hardware's tile", 0.45):
        sizes = (*sizes[:-2], *(8 * size for size in sizes[-2:]))
    element = b.pick("element", ("i32", "f32", "f32", "f16", "i8"), 0.6 if is_converted else 0.1)
    space: int | str = 0
    if is_converted and b.feature("shared memory", 0.25):
        space = "#gpu.address_space<workgroup>" if b.feature("named space", 0.4) else types.SHARED
    view = _Geometry(sizes, row_major(sizes), element, space)
    source = b.argument("mem", view.type)
    inner: tuple[str, ...] = ("subview",) if is_block else ("subview", "expand", "collapse")
    # A conversion has work to do without any view.
    if is_converted:
        inner = ("", "", "", *inner)
    for scope, names, odds in (("outer", ("", *_VIEWS), 0.25), ("inner", inner, None)):
        if name := b.pick(scope, names, odds):
            source, view = _VIEWS[name](b, source, view, scope)
    if is_converted and b.feature("dynamic shape", 0.1):
        strides = [*[None] * (len(view.sizes) - 1), view.strides[-1]]
        unknown = types.memref([None] * len(view.sizes), element, strides, None, space)
        source = b.value("memref.cast", [source], unknown)
    (_block if is_block else _access)(b, source, view, b.flip("stores", 0.5))


def _starts(b: KernelBuilder, view: _Geometry, scope: str) -> list[int]:
    start = 1 if b.feature("offsets", 0.4, scope) else 0
    return [start if size > 2 else 0 for size in view.sizes]


def _tile(
    b: KernelBuilder, view: _Geometry, dims: Sequence[int], may_overhang: bool
) -> tuple[list[int], Shape]:
    """The start and the shape of an access along these dims. It overhangs only where that is defined."""
    starts = _starts(b, view, "access")
    wanted = [2, 8, LANES][-len(dims) :] if "hardware's tile" in b.features else [2] * len(dims)
    shape = [min(extent, view.sizes[dim] - starts[dim]) for extent, dim in zip(wanted, dims)]
    if may_overhang and b.feature("padding", 0.4):
        edge = b.pick("padded dim", dims[::-1], 0.4)
        starts[edge] = view.sizes[edge] - 1
    if len(dims) > 1 and b.feature("unit dim", 0.15):
        shape[0] = 1
    if (spanned := sum(extent > 1 for extent in shape)) > 1:
        b.features.add(f"{spanned}-D access")
    return starts, tuple(shape)


def _copy(
    b: KernelBuilder,
    shape: Shape,
    element: str,
    load: Callable[[Type], Value],
    store: Callable[[Value], object],
    is_stored: bool,
) -> None:
    """Move a value between the view and a plain buffer."""
    plain_load, plain_store = _ACCESSES["vector" if shape else "scalar"]
    other = b.argument("src" if is_stored else "dst", types.memref(shape, element))
    type, origin = types.vector(shape, element) if shape else other.type.scalar, [b.index(0) for _ in shape]
    if is_stored:
        store(b.read(plain_load, other, origin, type))
    else:
        b.write(plain_store, load(type), other, origin)


def _access(b: KernelBuilder, source: Value, view: _Geometry, is_stored: bool) -> None:
    is_contiguous = view.strides[-1] == 1
    kinds = ["vector"] * 3 if is_contiguous else []
    if b.role is Role.FROM_VECTOR:
        kinds += ["transfer"] * 8 + ["gather"] * (3 if is_contiguous else 0)
    else:
        kinds += ["scalar", "transfer", "transfer"]
        kinds += ["masked"] if is_contiguous or b.forms.has_strided_masked_accesses else []
    how = b.pick("access", kinds)
    if how in ("transfer", "gather"):
        (_transfer if how == "transfer" else _gather)(b, source, view, is_stored)
        return
    if how == "masked" and not is_contiguous:
        b.violations.add("a masked access along a dimension whose stride is not 1")
    dims = _last_dims(b, view, {"scalar": 0, "masked": 1}.get(how, 2))
    starts, shape = _tile(b, view, dims, may_overhang=False)
    (load, store), indices = _ACCESSES[how], [b.index(each) for each in starts]
    _copy(
        b,
        shape,
        view.element,
        lambda type: b.read(load, source, indices, type),
        lambda value: b.write(store, value, source, indices),
        is_stored,
    )


def _last_dims(b: KernelBuilder, view: _Geometry, most: int) -> list[int]:
    rank = len(view.sizes)
    moved = b.pick("access rank", range(min(1, most), min(most, rank) + 1), 0.75)
    return list(range(rank - moved, rank))


def _transfer(b: KernelBuilder, source: Value, view: _Geometry, is_stored: bool) -> None:
    rank, dims = len(view.sizes), _last_dims(b, view, 3)
    if rank > 1 and b.feature("permutation map", 0.4):
        others = [each for each in permutations(range(rank)[-3:], len(dims)) if list(each) != dims]
        dims = list(b.pick("permutation", others))
    starts, shape = _tile(b, view, dims, may_overhang=True)
    is_inside = "padding" not in b.features and not b.feature("bounds check", 0.3)
    in_bounds = [is_inside for _ in dims]
    if not is_stored and len(dims) > 1 and b.feature("broadcast map", 0.1):
        dims[0], in_bounds[0] = -1, True
    padding = 0.0 if is_float(view.element) else 0
    # The value matters only to an access that overhangs.
    odds = 0.6 if "padding" in b.features else 0.1
    if not is_stored and (b.role is not Role.FROM_VECTOR or b.feature("padding other than 0", odds)):
        padding = b.pick("padding value", (-1, -0.0) if is_float(view.element) else (-1,))
    indices, mask = [b.index(each) for each in starts], None
    if dims == list(range(rank))[-len(dims) :] and b.feature("partial mask", 0.12):
        mask = _leading_part(b, shape)
    _copy(
        b,
        shape,
        view.element,
        lambda type: b.read("vector.transfer_read", source, indices, type, dims, in_bounds, padding, mask),
        lambda value: b.write("vector.transfer_write", value, source, indices, dims, in_bounds, mask),
        is_stored,
    )


def _leading_part(b: KernelBuilder, shape: Shape) -> Value:
    ends = (*shape[:-1], (shape[-1] + 1) // 2)
    return b.value("vector.constant_mask", (), types.vector(shape, "i1"), mask_dim_sizes=ends)


def _gather(b: KernelBuilder, source: Value, view: _Geometry, is_stored: bool) -> None:
    """The rest of one row, from its end to its start."""
    starts = _starts(b, view, "access")
    shape = (min(LANES, view.sizes[-1] - starts[-1]),)
    offsets = b.constant(types.vector(shape, "index"), *reversed(range(shape[0])))
    is_partial = b.feature("partial mask", 0.3)
    mask = _leading_part(b, shape) if is_partial else b.constant(types.vector(shape, "i1"), True)
    place = [source, *map(b.index, starts), offsets, mask]
    _copy(
        b,
        shape,
        view.element,
        lambda type: b.value("vector.gather", [*place, b.constant(type, -1)], type),
        lambda value: b.op("vector.scatter", [*place, value]),
        is_stored,
    )


def _block(b: KernelBuilder, source: Value, view: _Geometry, is_stored: bool) -> None:
    rank = len(view.sizes)
    if view.strides[-1] != 1:
        b.violations.add(STRIDED_COLUMNS)
    if rank > 2:
        b.features.add("rank 3")
    starts, shape = _tile(b, view, range(max(0, rank - 2), rank), may_overhang=True)
    early, late = ([], starts) if rank <= 2 and b.feature("offsets on the access", 0.05) else (starts, [])
    descriptor = b.create_descriptor(source, types.tensor_desc(shape, view.element), early)
    _copy(
        b,
        shape,
        view.element,
        lambda type: b.at_offsets("xegpu.load_nd", [descriptor], late, [type]).results[0],
        lambda value: b.at_offsets("xegpu.store_nd", [value, descriptor], late),
        is_stored,
    )

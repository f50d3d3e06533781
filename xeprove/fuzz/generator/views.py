"""Kernels for the fold passes: an access through one or two views of a memref."""

from dataclasses import dataclass
from math import prod

from xeprove.fuzz.choices import Target
from xeprove.fuzz.generator import scalars
from xeprove.fuzz.generator.builder import Builder, attributes, listed, shaped
from xeprove.xegpu.indices import row_major

_ELEMENT = "i32"
_ACCESSES = ("scalar", "transfer", "transfer", "masked")


@dataclass(frozen=True)
class _View:
    name: str
    sizes: tuple[int, ...]
    strides: tuple[int, ...]
    # None if it is known only at run time.
    offset: int | None = 0
    # Whether the type spells out its strides.
    is_strided: bool = False

    @property
    def kind(self) -> str:
        offset = "" if self.offset == 0 else f", offset: {'?' if self.offset is None else self.offset}"
        layout = f", strided<{listed(self.strides)}{offset}>" if self.is_strided else ""
        return f"memref<{shaped(self.sizes, _ELEMENT)}{layout}>"


def _derive(b: Builder, head: str, old: _View, word: str, *shape: object) -> _View:
    new = _View(b.name(), *shape)  # type: ignore[arg-type]
    b.do(f"{new.name} = {head} : {old.kind} {word} {new.kind}")
    return new


def _subview(b: Builder, view: _View, scope: str) -> _View:
    rank = len(view.sizes)
    dropped = b.pick(f"{scope}.dropped", (None, *range(rank - 1)), 0.5)
    stepped = b.pick(
        f"{scope}.stepped", (None, *(n for n in range(rank) if view.sizes[n] > 2 and n != dropped)), 0.35
    )
    start = int(b.corner("offsets", 0.4, scope))
    starts = [start * (size > 2) for size in view.sizes]
    steps = [1 + (dim == stepped) for dim in range(rank)]
    sizes = [-((first - size) // step) for size, first, step in zip(view.sizes, starts, steps)]
    if b.corner("short view", 0.4, scope):
        sizes = [max(2, size - 1) if size > 1 else 1 for size in sizes]
    sizes = [1 if dim == dropped else size for dim, size in enumerate(sizes)]
    offset = None if view.offset is None else view.offset + sum(map(int.__mul__, starts, view.strides))
    at: list[int | str] = [*starts]
    if starts[0] and b.corner("run-time offsets", 0.2, scope):
        at[0], offset = scalars.below(b, 2, scope), None
    b.corners.update(["dropped dim"] * (dropped is not None) + ["strided view"] * (stepped is not None))
    kept = [dim for dim in range(rank) if dim != dropped]
    shape = tuple(sizes[dim] for dim in kept), tuple(view.strides[dim] * steps[dim] for dim in kept)
    return _derive(
        b, f"memref.subview {view.name}{listed(at)} {sizes} {steps}", view, "to", *shape, offset, True
    )


def _expand(b: Builder, view: _View, scope: str) -> _View:
    dims = [dim for dim, size in enumerate(view.sizes) if size % 2 == 0 and size > 2]
    if not dims or len(view.sizes) > 3:
        return view
    dim = b.pick(f"{scope}.dim", dims[::-1])
    inner = view.sizes[dim] // 2
    sizes = (*view.sizes[:dim], 2, inner, *view.sizes[dim + 1 :])
    strides = (*view.strides[:dim], view.strides[dim] * inner, *view.strides[dim:])
    groups = [[n] if n < dim else [n, n + 1] if n == dim else [n + 1] for n in range(len(view.sizes))]
    b.corners.add("expand_shape")
    head = f"memref.expand_shape {view.name} {groups} output_shape {listed(sizes)}"
    is_plain = view.offset == 0 and view.strides == (1,)
    return _derive(b, head, view, "into", sizes, strides, view.offset, view.is_strided and not is_plain)


def _collapse(b: Builder, view: _View, scope: str) -> _View:
    rank = len(view.sizes)
    dims = [n for n in range(rank - 1) if view.strides[n] == view.strides[n + 1] * view.sizes[n + 1]]
    if not dims:
        return view
    dim = b.pick(f"{scope}.dim", dims[::-1])
    sizes = (*view.sizes[:dim], prod(view.sizes[dim : dim + 2]), *view.sizes[dim + 2 :])
    strides = (*view.strides[:dim], *view.strides[dim + 1 :])
    groups = [[n] if n < dim else [n, n + 1] if n == dim else [n + 1] for n in range(rank - 1)]
    b.corners.add("collapse_shape")
    head = f"memref.collapse_shape {view.name} {groups}"
    return _derive(b, head, view, "into", sizes, strides, view.offset, view.is_strided)


def _recast(b: Builder, view: _View, scope: str) -> _View:
    """The same cells, under a type that says less or is put together anew."""
    shape = view.sizes, view.strides
    if view.offset is None or b.flip(f"{scope}.cast", 0.5):
        return _derive(b, f"memref.cast {view.name}", view, "to", *shape, None, True)
    where = f"offset: [{view.offset}], sizes: {listed(view.sizes)}, strides: {listed(view.strides)}"
    return _derive(
        b, f"memref.reinterpret_cast {view.name} to {where}", view, "to", *shape, view.offset, True
    )


_VIEWS = {"subview": _subview, "expand": _expand, "collapse": _collapse, "recast": _recast}


def write(b: Builder) -> None:
    is_block = b.target is Target.XEGPU_FOLD
    sizes = tuple(b.pick(f"size {n}", (4, 6, 8), 0.3) for n in range(b.pick("rank", (2, 3, 3, 3, 1), 0.6)))[
        ::-1
    ]
    view = _View("", sizes, row_major(sizes))
    view = _View(b.argument("mem", view.kind), sizes, view.strides)
    for scope, names, odds in (
        ("outer", ("", *_VIEWS), 0.25),
        ("inner", list(_VIEWS)[: 1 if is_block else 3], None),
    ):
        if name := b.pick(scope, names, odds):
            view = _VIEWS[name](b, view, scope)
    (_block if is_block else _access)(b, view, b.flip("stores", 0.5))


def _tile(b: Builder, view: _View, rank: int, may_overhang: bool) -> tuple[list[int], tuple[int, ...]]:
    """The start and the shape of an access. It leaves the view only where that is defined."""
    start = int(b.corner("offsets", 0.4, "access"))
    starts = [start * (size > 2) for size in view.sizes]
    shape = [min(2, size) for size in view.sizes[len(view.sizes) - rank :]]
    if may_overhang and b.corner("padding", 0.4):
        starts[-1] = view.sizes[-1] - 1
    if rank > 1 and b.corner("unit dim", 0.15):
        shape[0] = 1
    if rank > 1 and shape[0] > 1:
        b.corners.add("2-D access")
    return starts, tuple(shape)


def _copy(b: Builder, shape: tuple[int, ...], load: str, store: str, is_stored: bool) -> None:
    """Move a value between the view and a plain buffer. `store` has a `%%` for the value."""
    memory, kind = f"memref<{shaped(shape, _ELEMENT)}>", f"vector<{shaped(shape, _ELEMENT)}>"
    dialect, types = ("vector", f"{memory}, {kind}") if shape else ("memref", memory)
    other = b.argument("src" if is_stored else "dst", memory) + listed([b.index(0) for _ in shape])
    if is_stored:
        b.do(store.replace("%%", b.let(f"{dialect}.load {other} : {types}")))
    else:
        b.do(f"{dialect}.store {b.let(load)}, {other} : {types}")


def _access(b: Builder, view: _View, is_stored: bool) -> None:
    how = b.pick("access", ("vector",) * 3 * (view.strides[-1] == 1) + _ACCESSES)
    if how == "masked" and view.strides[-1] != 1:
        b.flaws.add("a masked access along a dimension whose stride is not 1")
    most = {"scalar": 0, "masked": 1}.get(how, min(2, len(view.sizes)))
    rank = b.pick("access rank", range(min(1, most), most + 1), 0.75)
    starts, shape = _tile(b, view, rank, how == "transfer")
    at, kind = (
        f"{view.name}{listed([b.index(each) for each in starts])}",
        f"vector<{shaped(shape, _ELEMENT)}>",
    )
    if how == "scalar":
        load, store = f"memref.load {at} : {view.kind}", f"memref.store %%, {at} : {view.kind}"
    elif how == "vector":
        load, store = (f"vector.{verb} {at} : {view.kind}, {kind}" for verb in ("load", "store %%,"))
    elif how == "masked":
        masks = f"vector<{shape[0]}xi1>"
        mask, types = (
            b.let(f"vector.constant_mask {listed(shape)} : {masks}"),
            f"{view.kind}, {masks}, {kind}",
        )
        rest = "" if is_stored else b.let(f"arith.constant dense<-1> : {kind}")
        load, store = (
            f"vector.maskedload {at}, {mask}, {rest} : {types} into {kind}",
            f"vector.maskedstore {at}, {mask}, %% : {types}",
        )
    else:
        tags = _transfer_attributes(b, view, rank)
        padding = "" if is_stored else b.let(f"arith.constant -1 : {_ELEMENT}")
        load = f"vector.transfer_read {at}, {padding}{tags} : {view.kind}, {kind}"
        store = f"vector.transfer_write %%, {at}{tags} : {kind}, {view.kind}"
    _copy(b, shape, load, store, is_stored)


def _transfer_attributes(b: Builder, view: _View, rank: int) -> str:
    dims = [f"d{dim}" for dim in range(len(view.sizes))]
    moved = ""
    if len(dims) > 1 and min(view.sizes) > 1 and b.corner("permutation map", 0.25):
        order = dims[-2:-1] if rank == 1 else [dims[-1], dims[-2]]
        moved = f"permutation_map = affine_map<({', '.join(dims)}) -> ({', '.join(order)})>"
    is_inside = "padding" not in b.corners and not b.corner("bounds check", 0.3)
    return attributes(f"in_bounds = {listed(['true'] * rank)}" * is_inside, moved)


def _block(b: Builder, view: _View, is_stored: bool) -> None:
    if view.strides[-1] != 1:
        b.flaws.add("a block access along a dimension whose stride is not 1")
    if len(view.sizes) > 2:
        b.corners.add("rank 3")
    starts, shape = _tile(b, view, min(2, len(view.sizes)), may_overhang=True)
    kind, value = (f"{name}<{shaped(shape, _ELEMENT)}>" for name in ("!xegpu.tensor_desc", "vector"))
    is_late = len(view.sizes) <= 2 and b.corner("offsets on the access", 0.05)
    early, late = ("", listed(starts)) if is_late else (listed(starts), "")
    at = b.let(f"xegpu.create_nd_tdesc {view.name}{early} : {view.kind} -> {kind}") + late
    _copy(
        b,
        shape,
        f"xegpu.load_nd {at} : {kind} -> {value}",
        f"xegpu.store_nd %%, {at} : {value}, {kind}",
        is_stored,
    )

"""Writes probes: the smallest kernels that make the compiler show what it does with a layout."""

from dataclasses import dataclass
from math import prod

from xeprove.xegpu.layout import SIZE_FIELDS, Layout, shape_text

Shape = tuple[int, ...]

PREFETCH, LOAD = "xegpu.prefetch_nd", "xegpu.load_nd"
LOAD_MATRIX, STORE_MATRIX = "xegpu.load_matrix", "xegpu.store_matrix"
STEP, MASK = "vector.step", "vector.create_mask"

# The ops, besides those on descriptors, whose lowering computes a subgroup's coordinates. No verifier
# tests their layouts.
UNGUARDED = (LOAD_MATRIX, STEP, MASK)

_RANK_2 = "the probe has rank 2, with dimensions of size 1 added or left out"

PASSES = {
    "subgroup": "xegpu-wg-to-sg-distribute",
    "instruction": "xegpu-blocking",
    "lane": "xegpu-subgroup-distribute",
}


@dataclass(frozen=True)
class Case:
    """A layout on a shape, and where it is used."""

    layout: Layout
    shape: Shape
    # The `sg_id_range` around the use.
    sg_range: tuple[int, int] | None = None
    # The op whose lowering shows the subgroups' coordinates. With None, any that suits the layout.
    op: str | None = None

    def __str__(self) -> str:
        inside = f" in sg_id_range {list(self.sg_range)}" if self.sg_range else ""
        return f"{self.layout} on {shape_text(self.shape)}{inside}"


@dataclass(frozen=True)
class Probe:
    text: str
    # None when only the verifier runs.
    pass_name: str | None = None
    op: str = ""
    # The hardware's ids that run the op.
    ids: range = range(1)
    # For each dimension of the level, its place in the probe, or None where it was left out.
    dims: tuple[int | None, ...] = ()
    # How the probe departs from the layout as given, if it does.
    remark: str = ""


class NoProbeError(Exception):
    """No op shows these coordinates."""


def typed(shape: Shape, element: str = "f32") -> str:
    return "x".join(map(str, (*shape, element)))


def kernel(arguments: str, lines: list[str], passes: str = "", subgroups: int = 1, lanes: int = 1) -> str:
    """A whole file, which starts with the lines that `validate` and lit read."""
    body = "".join(f"    {line}\n" for line in lines)
    return (
        f"// RUN: mlir-opt %s{''.join(f' --{name}' for name in passes.split())}\n"
        f"// IDS: subgroups={subgroups} lanes={lanes}\n"
        'gpu.module @probes [#xevm.target<chip = "pvc">] {\n'
        f"  gpu.func @probe({arguments}) {{\n{body}    gpu.return\n  }}\n}}\n"
    )


def verifier_probe(layout: Layout, shape: Shape) -> Probe:
    """A descriptor's type tests its layout. It takes no slice in LLVM 22, but convert_layout does."""
    if not layout.slices:
        return Probe(kernel(f"%tile: !xegpu.tensor_desc<{typed(shape)}, {layout}>", []))
    vector, both = f"vector<{typed(shape)}>", f"input_layout = {layout}, target_layout = {layout}"
    return Probe(kernel(f"%v: {vector}", [f"%w = xegpu.convert_layout %v <{{{both}}}> : {vector}"]))


def subgroup_probe(case: Case) -> Probe:
    op, layout, shape = case.op or _usual_op(case), case.layout, case.shape
    ids = range(*case.sg_range) if case.sg_range else range(prod(layout.grid))  # type: ignore[arg-type]
    dims: tuple[int | None, ...] = tuple(range(len(shape)))
    if op == LOAD_MATRIX:
        layout, shape, dims = _in_a_plane(layout, shape)
    write = {STEP: _step, MASK: _mask, LOAD_MATRIX: _matrix}.get(op, _block)
    arguments, lines = write(op, layout, shape)
    text = kernel(
        arguments, _inside(ids, lines) if case.sg_range else lines, PASSES["subgroup"], max(ids.stop, 1)
    )
    return Probe(text, PASSES["subgroup"], op, ids, dims, "" if shape == case.shape else _RANK_2)


def _usual_op(case: Case) -> str:
    """A descriptor takes no slice. Of the other ops, only a matrix op heeds sg_id_range in LLVM 22."""
    if not case.layout.slices:
        return PREFETCH
    return (
        MASK if len(case.shape) > 2 else STEP if len(case.shape) == 1 and not case.sg_range else LOAD_MATRIX
    )


def instruction_probe(tile: Shape, shape: Shape) -> Probe:
    text = kernel(*_block(PREFETCH, Layout(inst_data=tile), shape), PASSES["instruction"])
    return Probe(text, PASSES["instruction"], PREFETCH, range(1), tuple(range(len(shape))))


def lane_probe(layout: Layout, shape: Shape) -> Probe:
    """Only the matrix ops compute a lane's coordinates, and they take rank 2 alone."""
    ids = range(prod(layout.grid))  # type: ignore[arg-type]
    planar, plane, dims = _in_a_plane(layout, shape)
    text = kernel(*_matrix(STORE_MATRIX, planar, plane), PASSES["lane"], lanes=max(ids.stop, 1))
    return Probe(text, PASSES["lane"], STORE_MATRIX, ids, dims, "" if plane == shape else _RANK_2)


def _in_a_plane(layout: Layout, shape: Shape) -> tuple[Layout, Shape, tuple[int | None, ...]]:
    if len(shape) == 2:
        return layout, shape, (0, 1)
    if len(shape) == 1:
        order = layout.order and (*(dim + 1 for dim in layout.order), 0)
        slices = tuple(tuple(dim + 1 for dim in dims) for dims in layout.slices)
        sizes = {name: (1, *each) for name in SIZE_FIELDS if (each := getattr(layout, name))}
        return Layout(**sizes, order=order, slices=slices), (1, *shape), (1,)
    tiles = layout.lane_data or shape
    idle = [dim for dim, sizes in enumerate(zip(shape, layout.grid, tiles)) if sizes == (1, 1, 1)]
    kept = [dim for dim in range(len(shape)) if dim not in idle[: len(shape) - 2]]
    if layout.slices or len(kept) != 2:
        raise NoProbeError(
            f"only rank-2 matrix ops show a lane's coordinates, and {shape_text(shape)} does not fit them"
        )
    order = layout.order and tuple(kept.index(dim) for dim in layout.order if dim in kept)
    grid, tile = (sizes and tuple(sizes[dim] for dim in kept) for sizes in (layout.grid, layout.lane_data))
    dims = tuple(kept.index(dim) if dim in kept else None for dim in range(len(shape)))
    return Layout(lane_layout=grid, lane_data=tile, order=order), tuple(shape[dim] for dim in kept), dims


def _origin(shape: Shape) -> str:
    return ", ".join("0" * len(shape))


def _block(op: str, layout: Layout, shape: Shape) -> tuple[str, list[str]]:
    memref, descriptor = f"memref<{typed(shape)}>", f"!xegpu.tensor_desc<{typed(shape)}, {layout}>"
    access = f"{op} %tile[{_origin(shape)}] <{{layout = {layout}}}> : {descriptor}"
    return f"%memory: {memref}", [
        f"%tile = xegpu.create_nd_tdesc %memory : {memref} -> {descriptor}",
        f"%v = {access} -> vector<{typed(shape)}>" if op == LOAD else access,
    ]


def _matrix(op: str, layout: Layout, shape: Shape) -> tuple[str, list[str]]:
    matrix, vector = f"!xegpu.mem_desc<{typed(shape)}>", f"vector<{typed(shape)}>"
    place = f"%matrix[{_origin(shape)}] <{{layout = {layout}}}>"
    if op == LOAD_MATRIX:
        return f"%matrix: {matrix}", [f"%v = {op} {place} : {matrix} -> {vector}"]
    return f"%matrix: {matrix}", [
        f"%v = arith.constant {{layout_result_0 = {layout}}} dense<1.0> : {vector}",
        f"{op} %v, {place} : {vector}, {matrix}",
    ]


def _step(op: str, layout: Layout, shape: Shape) -> tuple[str, list[str]]:
    """The cast marks each tile of steps in the output."""
    steps, result = f"vector<{typed(shape, 'index')}>", f"{{layout_result_0 = {layout}}}"
    return "", [
        f"%steps = {op} {result} : {steps}",
        f"%v = arith.index_cast %steps {result} : {steps} to vector<{typed(shape, 'i64')}>",
    ]


def _mask(op: str, layout: Layout, shape: Shape) -> tuple[str, list[str]]:
    bounds, mask = ", ".join(["%bound"] * len(shape)), f"vector<{typed(shape, 'i1')}>"
    return "%bound: index", [f"%v = {op} {bounds} {{layout_result_0 = {layout}}} : {mask}"]


def _inside(ids: range, lines: list[str]) -> list[str]:
    return [
        "%id = gpu.subgroup_id : index",
        f"%first = arith.constant {ids.start} : index",
        f"%end = arith.constant {ids.stop} : index",
        "%from = arith.cmpi sge, %id, %first : index",
        "%until = arith.cmpi slt, %id, %end : index",
        "%inside = arith.andi %from, %until : i1",
        "scf.if %inside {",
        *(f"  {line}" for line in lines),
        f"}} {{sg_id_range = #xegpu.range<[{ids.start}, {ids.stop}]>}}",
    ]

"""Writes probes: the smallest kernels that make the compiler show what it does with a layout."""

from contextlib import nullcontext
from dataclasses import dataclass
from math import prod

from xeprove.ir import types
from xeprove.ir.builder import IRBuilder
from xeprove.toolchain.release import Release, Role
from xeprove.toolchain.run_line import with_header
from xeprove.xegpu.indices import Shape, known
from xeprove.xegpu.layout import SIZE_FIELDS, Layout, shape_text

PREFETCH, LOAD = "xegpu.prefetch_nd", "xegpu.load_nd"
LOAD_MATRIX, STORE_MATRIX = "xegpu.load_matrix", "xegpu.store_matrix"
STEP, MASK = "vector.step", "vector.create_mask"

# The ops, besides those on descriptors, whose lowering computes a subgroup's coordinates. Where a layout
# may stand on any op, no verifier tests theirs.
UNGUARDED = (LOAD_MATRIX, STEP, MASK)

_RANK_2 = "the probe has rank 2, with dimensions of size 1 added or left out"

_ELEMENT = "f32"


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


def probe_text(ir: IRBuilder, pass_name: str | None = None, subgroups: int = 1, lanes: int = 1) -> str:
    """A whole file, which starts with the lines that `validate` and lit read."""
    return with_header(ir.text("probes", "probe"), [pass_name] if pass_name else [], subgroups, lanes)


def verifier_probe(release: Release, layout: Layout, shape: Shape) -> Probe:
    """A descriptor's type tests its layout. Only convert_layout takes a slice in every release."""
    ir = IRBuilder(release.forms)
    if layout.slices:
        ir.convert_layout(ir.argument("v", types.vector(shape, _ELEMENT)), layout, layout)
    else:
        ir.argument("tile", types.tensor_desc(shape, _ELEMENT, layout))
    return Probe(probe_text(ir))


def subgroup_probe(release: Release, case: Case) -> Probe:
    op, layout, shape = case.op or _usual_op(case), case.layout, case.shape
    ids = range(*case.sg_range) if case.sg_range else range(prod(known(layout.grid)))
    dims: tuple[int | None, ...] = tuple(range(len(shape)))
    if op == LOAD_MATRIX:
        layout, shape, dims = _in_a_plane(layout, shape)
    ir, name = IRBuilder(release.forms), release.passes[Role.WORKGROUP]
    with ir.subgroup_range(*case.sg_range) if case.sg_range else nullcontext():
        {STEP: _step, MASK: _mask, LOAD_MATRIX: _matrix}.get(op, _block)(ir, op, layout, shape)
    text = probe_text(ir, name, subgroups=max(ids.stop, 1))
    return Probe(text, name, op, ids, dims, "" if shape == case.shape else _RANK_2)


def _usual_op(case: Case) -> str:
    """A slice is probed with ops that take one in every release. Of those, a matrix op heeds sg_id_range."""
    if not case.layout.slices:
        return PREFETCH
    return (
        MASK if len(case.shape) > 2 else STEP if len(case.shape) == 1 and not case.sg_range else LOAD_MATRIX
    )


def instruction_probe(release: Release, tile: Shape, shape: Shape) -> Probe:
    ir, name = IRBuilder(release.forms), release.passes[Role.BLOCKING]
    _block(ir, PREFETCH, Layout(inst_data=tile), shape)
    return Probe(probe_text(ir, name), name, PREFETCH, range(1), tuple(range(len(shape))))


def lane_probe(release: Release, layout: Layout, shape: Shape) -> Probe:
    """The matrix ops compute a lane's coordinates, and every release has them at rank 2."""
    ids = range(prod(known(layout.grid)))
    planar, plane, dims = _in_a_plane(layout, shape)
    ir, name = IRBuilder(release.forms), release.passes[Role.LANE]
    _matrix(ir, STORE_MATRIX, planar, plane)
    text = probe_text(ir, name, lanes=max(ids.stop, 1))
    return Probe(text, name, STORE_MATRIX, ids, dims, "" if plane == shape else _RANK_2)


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


def _block(ir: IRBuilder, op: str, layout: Layout, shape: Shape) -> None:
    memory = ir.argument("memory", types.memref(shape, _ELEMENT))
    tile = ir.create_descriptor(memory, types.tensor_desc(shape, _ELEMENT, layout))
    results = [types.vector(shape, _ELEMENT)] if op == LOAD else []
    ir.at_offsets(op, [tile], [0] * len(shape), results, layout=layout)


def _matrix(ir: IRBuilder, op: str, layout: Layout, shape: Shape) -> None:
    matrix, vector = ir.argument("matrix", types.mem_desc(shape, _ELEMENT)), types.vector(shape, _ELEMENT)
    if op == LOAD_MATRIX:
        ir.at_offsets(op, [matrix], [0, 0], [vector], layout=layout)
    else:
        ir.at_offsets(op, [ir.constant(vector, 1, layout=layout), matrix], [0, 0], layout=layout)


def _step(ir: IRBuilder, op: str, layout: Layout, shape: Shape) -> None:
    """The cast marks each tile of steps in the output."""
    steps = ir.value(op, (), types.vector(shape, "index"), layout_result_0=layout)
    ir.anchor(
        ir.value("arith.index_cast", [steps], types.vector(shape, "i64"), layout_result_0=layout), layout
    )


def _mask(ir: IRBuilder, op: str, layout: Layout, shape: Shape) -> None:
    bounds = [ir.argument("bound", types.INDEX)] * len(shape)
    ir.anchor(ir.value(op, bounds, types.vector(shape, "i1"), layout_result_0=layout), layout)

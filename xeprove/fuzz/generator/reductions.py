"""Steps that combine elements: reductions and dpas."""

from dataclasses import replace

from xeprove.fuzz.generator import accesses
from xeprove.fuzz.generator.axes import LANES, Axis, Tiling
from xeprove.fuzz.generator.builder import Annotated, KernelBuilder, Operand, bits, is_float, vector
from xeprove.fuzz.generator.constants import IN_REGISTERS
from xeprove.fuzz.generator.layouts import is_accepted, mismatched
from xeprove.ir.attributes import scalar_type
from xeprove.ir.core import Opaque, Value
from xeprove.toolchain.release import Role

_FLOAT_KINDS = ("add", "mul", "maximumf", "minimumf", "maxnumf", "minnumf")
_INTEGER_KINDS = ("add", "mul", "maxsi", "maxui", "minsi", "minui", "and", "or", "xor")


def _kind(b: KernelBuilder, element: str) -> Opaque:
    kind = b.pick("reduction.kind", _FLOAT_KINDS if is_float(element) else _INTEGER_KINDS, 0.4)
    if kind != "add":
        b.features.add(f"reduction by {kind}")
    return Opaque("vector.kind", kind)


def _note_reduced(b: KernelBuilder, axes: list[Axis]) -> None:
    """What is hard about the dimensions that are reduced."""
    found = {
        "reduction across ids": any(axis.grid > 1 and not axis.wraps for axis in axes),
        "reduction over rounds": any(axis.rounds > 1 for axis in axes),
        "reduction over copies": any(axis.wraps for axis in axes),
        "reduction over several dims": len(axes) > 1,
    }
    b.features.update(name for name, holds in found.items() if holds and not b.is_bare)


def reduction(b: KernelBuilder, tiling: Tiling, element: str, operand: Operand) -> Value | None:
    """The result's hidden axes are those that are reduced."""
    dims = tuple(place for place, axis in enumerate(tiling.axes) if axis.hidden)
    if not dims or len(tiling.axes) > 3:
        return None
    _note_reduced(b, [tiling.axes[dim] for dim in dims])
    value = operand(mismatched(b, tiling, "vector.multi_reduction").revealed, element)
    operands = [value, accesses.source(b, tiling, element, "acc")]
    return b.tiled(
        "vector.multi_reduction", operands, tiling, element, kind=_kind(b, element), reduction_dims=dims
    )


def total(b: KernelBuilder, tiling: Tiling, element: str, operand: Operand) -> Value | None:
    """A reduction to a scalar, which is then broadcast."""
    if element in IN_REGISTERS:
        return None
    if b.scenario.has_lanes and not (b.forms.has_scalar_layouts and b.flip("total.of the tile", 0.4)):
        source = Tiling((Axis(LANES * b.pick("total.rounds", (1, 2), 0.3), 1, LANES),))
    elif b.forms.has_scalar_layouts:
        source = tiling.revealed
    else:
        return None
    _note_reduced(b, list(source.axes))
    scalar, dims = scalar_type(element), tuple(range(source.rank))
    operands = [operand(source, element)]
    is_multi = b.forms.has_scalar_layouts and (source.rank > 1 or not b.flip("total.one dim", 0.3))
    if b.feature("accumulator", 0.4, "total"):
        operands.append(b.argument("x", scalar))
    elif is_multi:
        operands.append(b.constant(scalar, 1))
    name = "vector.multi_reduction" if is_multi else "vector.reduction"
    result = b.value(
        name, operands, scalar, kind=_kind(b, element), reduction_dims=dims if is_multi else None
    )
    if b.forms.has_scalar_layouts and b.annotated is Annotated.ALL:
        result = b.anchor(result, b.layout(source).sliced(dims))
    return b.tiled("vector.broadcast", [result], tiling, element)


def dpas(b: KernelBuilder, tiling: Tiling, element: str, operand: Operand) -> Value | None:
    has_rank = tiling.rank == 2 or (tiling.rank == 3 and b.forms.has_batch_dims)
    if tiling.rank != len(tiling.axes) or not has_rank or element not in ("f32", "i32"):
        return None
    *batch, rows, columns = tiling.axes
    factor = b.pick("dpas.factors", ("f16", "bf16"), 0.2) if element == "f32" else "i8"
    if b.scenario.has_lanes:
        is_one_instruction = (
            rows.extent <= 8 and columns.extent == LANES and tiling.count == rows.extent * LANES
        )
        if (rows.tile, columns.tile, columns.grid) != (1, 1, LANES) or (
            b.role is Role.LANE and not is_one_instruction
        ):
            return None
        depth, packing = 256 // bits(factor), 32 // bits(factor)
        along_a, along_b = (
            replace(columns, extent=depth, tile=packing // 2),
            replace(rows, extent=depth, tile=packing),
        )
    else:
        tiles = (256 // bits(factor),) if b.scenario.is_pipeline else (2, 4)
        tile, rounds = b.pick("dpas.tile", tiles, 0.3), b.pick("dpas.rounds", (1, 2), 0.6)
        # Each worker needs the whole of K: in rounds if it is alone along that axis, else as one tile.
        depth, is_alone = tile * rounds, rows.grid == columns.grid == 1
        along_a, along_b = (
            replace(axis, extent=depth, tile=tile if is_alone else depth) for axis in (columns, rows)
        )
    left, right = Tiling((*batch, rows, along_a)), Tiling((*batch, along_b, columns))
    if b.forms.has_anchor_layouts_only and not (is_accepted(b, left) and is_accepted(b, right)):
        return None
    operands = [accesses.source(b, left, factor, "lhs"), operand(right, factor)]
    if b.feature("accumulator", 0.5, "dpas"):
        operands.append(accesses.source(b, tiling, element, "acc"))
    layouts = {"layout_a": b.consumed(left), "layout_b": b.consumed(right), "layout_cd": b.consumed(tiling)}
    return b.value(
        "xegpu.dpas", operands, vector(tiling, element), layout_result_0=b.produced(tiling), **layouts
    )

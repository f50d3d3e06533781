"""Steps that combine elements: reductions and dpas."""

from collections.abc import Sequence
from dataclasses import replace

from xeprove.fuzz.generator import accesses
from xeprove.fuzz.generator.axes import LANES, Axis, Tiling
from xeprove.fuzz.generator.builder import Annotated, KernelBuilder, Operand, bits, is_float, vector
from xeprove.fuzz.generator.constants import IN_REGISTERS, splat
from xeprove.fuzz.generator.layouts import is_accepted, mismatched
from xeprove.ir.attributes import scalar_type
from xeprove.ir.core import Opaque, Value
from xeprove.toolchain.release import Role

_FLOAT_KINDS = ("add", "mul", "maximumf", "minimumf", "maxnumf", "minnumf")
_TERMS_OF_A_SCALE = 32
_INTEGER_KINDS = ("add", "mul", "maxsi", "maxui", "minsi", "minui", "and", "or", "xor")


def _kind(b: KernelBuilder, element: str) -> Opaque:
    kind = b.pick("reduction.kind", _FLOAT_KINDS if is_float(element) else _INTEGER_KINDS, 0.4)
    if kind != "add":
        b.features.add(f"reduction by {kind}")
    return Opaque("vector.kind", kind)


def _note_reduced(b: KernelBuilder, reduced: Sequence[Axis], kept: Sequence[Axis] = ()) -> None:
    """What is hard about a reduction along these axes."""
    is_shared = any(axis.grid > 1 and not axis.wraps for axis in reduced)
    has_rounds = any(axis.rounds > 1 for axis in reduced)
    found = {
        "reduction across ids": is_shared,
        "reduction over shared rounds": has_rounds and is_shared,
        "reduction over own rounds": has_rounds and not is_shared,
        "reduction with rounds in its result": any(axis.has_rounds(b.scenario.has_lanes) for axis in kept),
        "reduction over copies": any(axis.wraps for axis in reduced),
        "reduction over several dims": len(reduced) > 1,
    }
    cases = {name for name, holds in found.items() if holds and not b.is_bare}
    b.cases |= cases
    b.layout_features |= cases


def reduction(b: KernelBuilder, tiling: Tiling, element: str, operand: Operand) -> Value | None:
    """The result's hidden axes are those that are reduced."""
    dims = tuple(place for place, axis in enumerate(tiling.axes) if axis.hidden)
    if not dims or len(tiling.axes) > 3:
        return None
    _note_reduced(b, [tiling.axes[dim] for dim in dims], tiling.shown)
    value = operand(mismatched(b, tiling, "vector.multi_reduction").revealed, element)
    operands = [value, accesses.source(b, tiling, element, "acc")]
    return b.tiled(
        "vector.multi_reduction", operands, tiling, element, kind=_kind(b, element), reduction_dims=dims
    )


def normalised(b: KernelBuilder, tiling: Tiling, element: str, operand: Operand) -> Value | None:
    """A value less its own reduction, as in a softmax. So one value has users of two kinds."""
    if tiling.rank != len(tiling.axes) or tiling.rank < 2 or element in IN_REGISTERS:
        return None
    dim = b.pick("normalised.dim", range(tiling.rank))
    reduced = tiling.changed(dim, hidden=True)
    _note_reduced(b, [tiling.axes[dim]], reduced.shown)
    b.features.add("several users")
    value = operand(tiling, element)
    operands, kind = [value, splat(b, reduced, element)], _kind(b, element)
    summary = b.tiled("vector.multi_reduction", operands, reduced, element, kind=kind, reduction_dims=(dim,))
    if dim:
        b.features.add("stretched dim")
        summary = b.tiled("vector.shape_cast", [summary], tiling.changed(dim, extent=1, tile=1), element)
    spread = b.tiled("vector.broadcast", [summary], tiling, element)
    return b.tiled("arith.subf" if is_float(element) else "arith.subi", [value, spread], tiling, element)


def total(b: KernelBuilder, tiling: Tiling, element: str, operand: Operand) -> Value | None:
    """A reduction to a scalar, which is then broadcast."""
    if element in IN_REGISTERS:
        return None
    if b.scenario.has_lanes and not (b.forms.has_scalar_layouts and b.flip("total.of the tile", 0.4)):
        extent = b.pick("total.extent", (LANES, 2 * LANES, LANES // 2), 0.45)
        source = Tiling((Axis(extent, 1, min(extent, LANES)),))
        if extent != LANES and b.is_bare:
            b.layout_features.add("rounds" if extent > LANES else "fewer than 16 lanes")
    elif b.forms.has_scalar_layouts:
        source = tiling.revealed
    else:
        return None
    _note_reduced(b, source.axes)
    if source.id_count > 1 and not b.is_bare:
        # The scalar's layout is a slice along every dimension.
        b.layout_features.add("slice")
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
    may_scale = (
        b.forms.has_scaled_dpas and element == "f32" and not (b.scenario.has_lanes or b.scenario.is_pipeline)
    )
    if may_scale and b.feature("dpas_mx", 0.25):
        return _scaled_dpas(b, tiling, operand)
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
        # Each id needs the whole of K: in rounds if it is alone along that axis, else as one tile.
        depth, is_alone = tile * rounds, rows.grid == columns.grid == 1
        along_a, along_b = (
            replace(axis, extent=depth, tile=tile if is_alone else depth) for axis in (columns, rows)
        )
    left, right = Tiling((*batch, rows, along_a)), Tiling((*batch, along_b, columns))
    if b.forms.has_anchor_layouts_only and not (is_accepted(b, left) and is_accepted(b, right)):
        return None
    parts = {"lhs": (left, factor), "rhs": (right, factor)}
    if b.feature("accumulator", 0.5, "dpas"):
        parts["acc"] = tiling, element
    computed = b.pick("dpas.computed", ["rhs", *(name for name in parts if name != "rhs")], 0.5)
    operands = [
        operand(*part) if name == computed else accesses.source(b, *part, name)
        for name, part in parts.items()
    ]
    layouts = {"layout_a": b.consumed(left), "layout_b": b.consumed(right), "layout_cd": b.consumed(tiling)}
    return b.value(
        "xegpu.dpas", operands, vector(tiling, element), layout_result_0=b.produced(tiling), **layouts
    )


def _scaled_dpas(b: KernelBuilder, tiling: Tiling, operand: Operand) -> Value | None:
    """The operand is the accumulator. Each scale serves one group of terms."""
    *batch, rows, columns = tiling.axes
    groups = b.pick("dpas.rounds", (1, 2), 0.5)
    per_tile = 1 if rows.grid == columns.grid == 1 else groups
    sides = {}
    for suffix, unit in (("", _TERMS_OF_A_SCALE), ("_scale", 1)):
        along_a, along_b = (replace(x, extent=groups * unit, tile=per_tile * unit) for x in (columns, rows))
        sides[f"a{suffix}"], sides[f"b{suffix}"] = (
            Tiling((*batch, rows, along_a)),
            Tiling((*batch, along_b, columns)),
        )
    if not all(is_accepted(b, each) for each in sides.values()):
        return None
    b.chip = "cri"
    if not b.feature("scales", 0.7):
        del sides["a_scale"], sides["b_scale"]
    factor = b.pick("dpas.small floats", ("f8E5M2", "f8E4M3FN"))
    loaded = {
        name: [
            accesses.location(b, each, "f8E8M0FNU" if "_" in name else factor, name, is_stored=False).load()
        ]
        for name, each in sides.items()
    }
    operands = [
        loaded["a"],
        loaded["b"],
        [operand(tiling, "f32")],
        loaded.get("a_scale", []),
        loaded.get("b_scale", []),
    ]
    layouts = {f"layout_{name}": b.consumed(each) for name, each in {**sides, "cd": tiling}.items()}
    return b.segmented("xegpu.dpas_mx", operands, [vector(tiling, "f32")], **layouts).results[0]

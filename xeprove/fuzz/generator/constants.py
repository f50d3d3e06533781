"""Vectors that come from no memory: constants, steps and masks, and casts between element types."""

from collections.abc import Iterable

from xeprove.fuzz.generator import scalars
from xeprove.fuzz.generator.axes import Tiling
from xeprove.fuzz.generator.builder import KernelBuilder, bits, is_float, vector
from xeprove.ir.attributes import scalar_type
from xeprove.ir.core import Value
from xeprove.toolchain.release import Role

# Element types that ops compute with, and that no access moves.
IN_REGISTERS = ("i1", "index")
SMALL_FLOATS = ("f8E5M2", "f8E4M3FN", "f4E2M1FN")


def splat(b: KernelBuilder, tiling: Tiling, element: str, value: int = 3) -> Value:
    return table(b, tiling, element, [value])


def table(b: KernelBuilder, tiling: Tiling, element: str, values: Iterable[int]) -> Value:
    """A constant with these values, in row-major order."""
    return b.constant(vector(tiling, element), *values, layout=b.produced(tiling))


def cast(b: KernelBuilder, value: Value, tiling: Tiling, result: str, is_signed: bool = True) -> Value:
    source = value.type.scalar.text
    sign = "si" if is_signed and source != "i1" else "ui"
    if source == result:
        return value
    if (is_float(source) or is_float(result)) and ("index" in (source, result) or result == "i1"):
        return cast(b, cast(b, value, tiling, "i32"), tiling, result)
    if is_float(source) and bits(source) == bits(result) == 16:
        return cast(b, cast(b, value, tiling, "f32"), tiling, result)
    if "index" in (source, result):
        name = "index_cast" if is_signed else "index_castui"
    elif is_float(source) != is_float(result):
        name = f"fpto{sign}" if is_float(source) else f"{sign}tofp"
    elif bits(source) < bits(result):
        name = "extf" if is_float(source) else f"ext{sign}"
    else:
        name = "truncf" if is_float(source) else "trunci"
    return b.tiled(f"arith.{name}", [value], tiling, result)


def counting(b: KernelBuilder, tiling: Tiling, stride: int = 1, scope: str = "") -> Value:
    """Each element's row-major position, times a stride."""
    if tiling.rank == 1:
        step = b.tiled("vector.step", (), tiling, "index")
        if stride == 1:
            return step
        return b.tiled("arith.muli", [step, splat(b, tiling, "index", stride)], tiling, "index")
    if tiling.rank > 2 or not b.flip(f"{scope}.computed", 0.9 if b.scenario.is_pipeline else 0.4):
        return table(b, tiling, "index", range(0, tiling.count * stride, stride))
    # As people write it: a column of row starts, plus a row of steps.
    b.features.add("stretched dim")
    starts = counting(b, tiling.changed(1, hidden=True), stride * tiling.shape[1])
    column = b.tiled("vector.shape_cast", [starts], tiling.changed(1, extent=1, tile=1), "index")
    parts = (column, counting(b, tiling.changed(0, hidden=True), stride))
    spread = [b.tiled("vector.broadcast", [each], tiling, "index") for each in parts]
    return b.tiled("arith.addi", spread, tiling, "index")


def full_mask(b: KernelBuilder, tiling: Tiling, scope: str) -> Value:
    # A pass that folds a mask into a constant loses its layout, unless it recovers layouts from anchor ops.
    kinds = ("splat", "created") if b.forms.has_anchor_layouts_only else ("created", "splat", "splat")
    how = b.pick(f"{scope}.full mask", (*kinds, "constant"), 0.5)
    if how == "splat":
        return splat(b, tiling, "i1", True)
    if how == "constant":
        return b.tiled("vector.constant_mask", (), tiling, "i1", mask_dim_sizes=tiling.shape)
    return b.tiled("vector.create_mask", [b.index(each) for each in tiling.shape], tiling, "i1")


def partial_mask(b: KernelBuilder, tiling: Tiling, scope: str) -> Value:
    ends = tuple(extent // 2 + 1 if extent > 2 else 1 for extent in tiling.shape)
    how = b.pick(f"{scope}.mask", ("constant", "created", "run time"))
    if how == "constant":
        return b.tiled("vector.constant_mask", (), tiling, "i1", mask_dim_sizes=ends)
    moving = b.pick(f"{scope}.mask dim", range(tiling.rank)[::-1], 0.3) if how == "run time" else None
    sizes = [
        _run_time_bound(b, tiling.shape[dim], scope) if dim == moving else b.index(end)
        for dim, end in enumerate(ends)
    ]
    return b.tiled("vector.create_mask", sizes, tiling, "i1")


def _run_time_bound(b: KernelBuilder, extent: int, scope: str) -> Value:
    """A bound below 0 or above the extent counts as the nearest that is not."""
    if not b.feature("mask bound outside the shape", 0.3, scope):
        return scalars.below(b, extent + 1, scope)
    bound = scalars.below(b, extent + 5, scope)
    return b.value("arith.subi", [bound, b.index(2)], bound.type)


def made(b: KernelBuilder, how: str, tiling: Tiling, element: str, scope: str) -> Value:
    """A value of one of the `kinds`."""
    if how == "splat":
        return splat(b, tiling, element)
    if how == "mask":
        return cast(b, partial_mask(b, tiling, scope), tiling, element)
    if how == "counting":
        return cast(b, counting(b, tiling), tiling, element, not b.flip(f"{scope}.unsigned", 0.3))
    if how == "scalar":
        b.features.add("scalar operand")
        return b.tiled("vector.broadcast", [b.argument("x", scalar_type(element))], tiling, element)
    b.features.add("non-splat constant")
    is_irregular = b.feature("irregular constant", 0.3, scope)
    values = [n * n % 97 if is_irregular else 2 * n + 1 for n in range(tiling.count)]
    # The workgroup pass is meant only for tables of indices.
    if (b.role is Role.WORKGROUP) != b.flip(f"{scope}.other type", 0.15):
        return cast(b, table(b, tiling, "index", values), tiling, element)
    return table(b, tiling, element, [value % 127 for value in values])


def kinds(tiling: Tiling) -> tuple[str, ...]:
    """What `made` can make, each as often as it is to be drawn."""
    anywhere = ("splat", "splat", "mask", "mask", "mask", "scalar", "table")
    return (*anywhere, "counting", "counting", "counting") if tiling.rank == 1 else anywhere

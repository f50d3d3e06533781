"""Vectors that come from no memory: constants, steps and masks, and casts between element types."""

from collections.abc import Sequence

from xeprove.fuzz.choices import Target
from xeprove.fuzz.generator import scalars
from xeprove.fuzz.generator.axes import Tiling
from xeprove.fuzz.generator.builder import BITS, Builder, is_float, listed, vector


def literal(value: int, element: str) -> str:
    return "true" if element == "i1" else f"{value}.0" if is_float(element) else str(value)


def splat(b: Builder, tiling: Tiling, element: str, value: int = 3) -> str:
    return b.let(
        f"arith.constant{b.tag(tiling)} dense<{literal(value, element)}> : {vector(tiling, element)}"
    )


def table(b: Builder, tiling: Tiling, element: str, values: Sequence[int]) -> str:
    """A constant with these values, in row-major order."""
    items = [literal(value, element) for value in values]
    for extent in reversed(tiling.shape):
        items = [listed(items[start : start + extent]) for start in range(0, len(items), extent)]
    return b.let(f"arith.constant{b.tag(tiling)} dense<{items[0]}> : {vector(tiling, element)}")


def cast(b: Builder, value: str, tiling: Tiling, source: str, result: str, is_signed: bool = True) -> str:
    sign = "si" if is_signed and source != "i1" else "ui"
    if source == result:
        return value
    if (source == "index" and is_float(result)) or (is_float(source) and BITS[source] == BITS[result] == 16):
        middle = "i32" if source == "index" else "f32"
        return cast(b, cast(b, value, tiling, source, middle), tiling, middle, result)
    if "index" in (source, result):
        name = "index_cast" if is_signed else "index_castui"
    elif is_float(source) != is_float(result):
        name = f"fpto{sign}" if is_float(source) else f"{sign}tofp"
    elif BITS[source] < BITS[result]:
        name = "extf" if is_float(source) else f"ext{sign}"
    else:
        name = "truncf" if is_float(source) else "trunci"
    return b.op(f"arith.{name} {value}", tiling, f"{vector(tiling, source)} to {vector(tiling, result)}")


def counting(b: Builder, tiling: Tiling, stride: int = 1) -> str:
    """Each element's row-major position, times a stride."""
    if tiling.rank > 1:
        return table(b, tiling, "index", range(0, tiling.count * stride, stride))
    kind = vector(tiling, "index")
    step = b.op("vector.step", tiling, kind)
    return (
        step if stride == 1 else b.op(f"arith.muli {step}, {splat(b, tiling, 'index', stride)}", tiling, kind)
    )


def full_mask(b: Builder, tiling: Tiling, scope: str) -> str:
    how = b.pick(f"{scope}.full mask", ("created", "splat", "splat", "constant"), 0.5)
    if how == "splat":
        return splat(b, tiling, "i1")
    sizes = listed(tiling.shape) if how == "constant" else ", ".join(map(b.index, tiling.shape))
    return b.op(
        f"vector.{'constant' if how == 'constant' else 'create'}_mask {sizes}", tiling, vector(tiling, "i1")
    )


def partial_mask(b: Builder, tiling: Tiling, scope: str) -> str:
    ends = [extent // 2 + 1 if extent > 2 else 1 for extent in tiling.shape]
    kind = vector(tiling, "i1")
    how = b.pick(f"{scope}.mask", ("constant", "created", "run time"))
    if how == "constant":
        return b.op(f"vector.constant_mask {listed(ends)}", tiling, kind)
    sizes = [b.index(end) for end in ends[:-1]]
    sizes.append(b.index(ends[-1]) if how == "created" else scalars.below(b, tiling.shape[-1] + 1, scope))
    return b.op(f"vector.create_mask {', '.join(sizes)}", tiling, kind)


def made(b: Builder, how: str, tiling: Tiling, element: str, scope: str) -> str:
    """A value of one of the `kinds`."""
    if how == "splat":
        return splat(b, tiling, element)
    if how == "mask":
        return cast(b, partial_mask(b, tiling, scope), tiling, "i1", element)
    if how == "counting":
        return cast(b, counting(b, tiling), tiling, "index", element, not b.flip(f"{scope}.unsigned", 0.3))
    if how == "scalar":
        b.corners.add("scalar operand")
        return b.op(
            f"vector.broadcast {b.argument('x', element)}", tiling, f"{element} to {vector(tiling, element)}"
        )
    b.corners.add("non-splat constant")
    is_irregular = b.corner("irregular constant", 0.3, scope)
    values = [n * n % 97 if is_irregular else 2 * n + 1 for n in range(tiling.count)]
    # The workgroup pass is meant only for tables of indices.
    if (b.target is Target.WORKGROUP) != b.flip(f"{scope}.other type", 0.15):
        return cast(b, table(b, tiling, "index", values), tiling, "index", element)
    return table(b, tiling, element, [value % 127 for value in values])


def kinds(tiling: Tiling) -> tuple[str, ...]:
    """What `made` can make, each as often as it is to be drawn."""
    return (
        "splat",
        "splat",
        "mask",
        "mask",
        "mask",
        "scalar",
        "table",
        *["counting"] * 3 * (tiling.rank == 1),
    )

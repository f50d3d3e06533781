"""Steps that move elements. Each gives its operand the layout under which no element changes owner."""

from dataclasses import replace
from itertools import permutations

from xeprove.fuzz.generator import accesses
from xeprove.fuzz.generator.axes import Axis, Tiling
from xeprove.fuzz.generator.builder import Annotated, KernelBuilder, Operand, bits, is_float, vector
from xeprove.fuzz.generator.layouts import different_owners, mismatched
from xeprove.ir.core import Opaque, Value


def _from(
    b: KernelBuilder,
    name: str,
    source: Tiling,
    result: Tiling,
    element: str,
    operand: Operand,
    **attributes: object,
) -> Value:
    """An op with one operand."""
    return b.tiled(name, [operand(mismatched(b, source, name), element)], result, element, **attributes)


def transpose(b: KernelBuilder, tiling: Tiling, element: str, operand: Operand) -> Value | None:
    if tiling.rank < 2:
        return None
    order = b.pick("transpose.order", list(permutations(range(tiling.rank)))[1:])
    # result dim i is source dim order[i]
    source = tiling.permuted([order.index(dim) for dim in range(tiling.rank)])
    return _from(b, "vector.transpose", source, tiling, element, operand, permutation=order)


def broadcast(b: KernelBuilder, tiling: Tiling, element: str, operand: Operand) -> Value | None:
    sources = {
        f"stretch {dim}": tiling.changed(dim, extent=1, tile=1)
        for dim in range(tiling.rank)
        if tiling.shape[dim] > 1
    }
    if tiling.rank > 1:
        sources = {"new dim": tiling.changed(0, hidden=True), **sources}
    if tiling.rank > 2:
        sources["new dims"] = sources["new dim"].changed(0, hidden=True)
    if not sources:
        return None
    how = b.pick("broadcast.how", list(sources), 0.6)
    source = sources[how]
    if how.startswith("stretch"):
        b.features.add("stretched dim")
    return _from(b, "vector.broadcast", source, tiling, element, operand)


def shape_cast(b: KernelBuilder, tiling: Tiling, element: str, operand: Operand) -> Value | None:
    sources: dict[str, Tiling] = {}
    for dim, axis in enumerate(tiling.shown):
        if axis.extent == 1 and tiling.rank > 1:
            sources[f"add unit {dim}"] = tiling.changed(dim, hidden=True)
        if dim and (merged := _merged(b, tiling.shown[dim - 1], axis)):
            sources[f"split {dim}"] = tiling.spliced(dim).spliced(dim - 1, merged)
        if len(tiling.axes) < 3:
            unit = Axis(1, 1, speed=axis.speed)
            sources[f"drop unit before {dim}"] = tiling.spliced(dim, unit, axis)
            sources[f"drop unit after {dim}"] = tiling.spliced(dim, axis, unit)
            if axis.rounds > 1 and axis.extent % axis.unit == 0:
                rounds = replace(unit, extent=axis.rounds)
                sources[f"join rounds {dim}"] = tiling.spliced(dim, rounds, replace(axis, extent=axis.unit))
            if axis.tile > 1 and axis.extent % axis.tile == 0:
                tiles = replace(axis, extent=axis.extent // axis.tile, tile=1)
                sources[f"join tiles {dim}"] = tiling.spliced(
                    dim, tiles, Axis(axis.tile, axis.tile, 1, axis.speed)
                )
    if not sources:
        return None
    how = b.pick("shape_cast.how", [*sources, *[name for name in sources if name.startswith("split")] * 3])
    source = sources[how]
    if "unit" not in how:
        b.features.add("split dim" if how.startswith("split") else "joined dims")
    if source.count > 1 and len(split := [each for each in source.shown if each.grid > 1]) == 1 < source.rank:
        # The same ids along another dimension.
        other = next(
            (n for n, each in enumerate(source.shown) if each.grid == 1 and each.extent % split[0].grid == 0),
            None,
        )
        if (
            other is not None
            and b.annotated is Annotated.ALL
            and b.violation(different_owners("vector.shape_cast"), 0.2)
        ):
            whole = source.changed(source.shown.index(split[0]), grid=1, tile=split[0].extent)
            source = whole.changed(other, grid=split[0].grid, tile=source.shape[other] // split[0].grid)
    return _from(b, "vector.shape_cast", source, tiling, element, operand)


def _merged(b: KernelBuilder, outer: Axis, inner: Axis) -> Axis | None:
    """One axis that distributes the elements of two as they do, in the same rounds."""
    if inner.is_whole:
        return replace(outer, extent=outer.extent * inner.extent, tile=outer.tile * inner.extent)
    if outer.grid == outer.tile == 1 and not inner.wraps:
        return replace(inner, extent=outer.extent * inner.extent)
    if b.annotated is Annotated.CONSUMERS and not (outer.wraps or inner.wraps):
        # No such axis exists. Propagation has to find a layout and a conversion, or to give up.
        return Axis(outer.extent * inner.extent, outer.tile * inner.tile, outer.grid * inner.grid)
    return None


def bitcast(b: KernelBuilder, tiling: Tiling, element: str, operand: Operand) -> Value | None:
    other, last = {"i32": "i16", "i16": "i32", "i8": "i16"}.get(element), tiling.shown[-1]
    if other is None or any(n * bits(element) % bits(other) for n in (last.tile, last.extent)):
        return None
    extent, tile = (n * bits(element) // bits(other) for n in (last.extent, last.tile))
    return b.tiled(
        "vector.bitcast", [operand(tiling.changed(-1, extent=extent, tile=tile), other)], tiling, element
    )


def interleave(b: KernelBuilder, tiling: Tiling, element: str, operand: Operand) -> Value | None:
    last = tiling.shown[-1]
    if last.tile % 2 or last.extent % 2:
        return None
    half = tiling.changed(-1, extent=last.extent // 2, tile=last.tile // 2)
    halves = [operand(half, element), accesses.source(b, half, element, "rhs")]
    return b.tiled("vector.interleave", halves, tiling, element)


def deinterleave(b: KernelBuilder, tiling: Tiling, element: str, operand: Operand) -> Value:
    """The odd elements, alone or less the even ones."""
    last, layout = tiling.shown[-1], b.produced(tiling)
    whole = operand(tiling.changed(-1, extent=2 * last.extent, tile=2 * last.tile), element)
    halves, layouts = [vector(tiling, element)] * 2, {"layout_result_0": layout, "layout_result_1": layout}
    even, odd = b.op("vector.deinterleave", [whole], halves, **layouts).results
    if b.feature("unused result", 0.15):
        return odd
    return b.tiled("arith.subf" if is_float(element) else "arith.subi", [odd, even], tiling, element)


def _slice_offsets(b: KernelBuilder, tiling: Tiling, dim: int, op: str) -> tuple[int, ...]:
    """Where a slice starts: at the origin or, along one dimension, a round or one element from it."""
    axis = tiling.shown[dim]
    offset = axis.unit if b.feature("slice offset", 0.7) else 0
    if offset > 1 and axis.grid == 1 and b.feature("offset inside a tile", 0.3):
        offset = 1
    elif offset > 1 and axis.grid > 1 and not b.is_bare and b.violation(different_owners(op), 0.1):
        offset = axis.tile
    return tuple(offset if each == dim else 0 for each in range(tiling.rank))


def extract_slice(b: KernelBuilder, tiling: Tiling, element: str, operand: Operand) -> Value | None:
    """Whole rounds of a longer value."""
    dim = b.pick("extract_slice.dim", range(tiling.rank))
    axis = tiling.shown[dim]
    if axis.wraps:
        return None
    source = operand(tiling.changed(dim, extent=axis.extent + axis.unit), element)
    offsets = _slice_offsets(b, tiling, dim, "vector.extract_strided_slice")
    # The dimensions after the last that is named are taken whole.
    named = dim + 1 if dim + 1 < tiling.rank and b.feature("implied dims", 0.3) else tiling.rank
    where = {"offsets": offsets[:named], "sizes": tiling.shape[:named], "strides": (1,) * named}
    return b.tiled("vector.extract_strided_slice", [source], tiling, element, **where)


def insert_slice(b: KernelBuilder, tiling: Tiling, element: str, operand: Operand) -> Value | None:
    """One round, put into a value that has several."""
    dims = [dim for dim, axis in enumerate(tiling.shown) if axis.rounds > 1]
    if not dims:
        return None
    dim = b.pick("insert_slice.dim", dims)
    part = tiling.changed(dim, extent=tiling.shown[dim].unit)
    if (
        part.rank > 1
        and part.shown[0] == replace(part.shown[0], extent=1, grid=1)
        and b.feature("implied dims", 0.4)
    ):
        part = part.spliced(0)
    operands = [operand(part, element), accesses.source(b, tiling, element, "acc")]
    where = {
        "offsets": _slice_offsets(b, tiling, dim, "vector.insert_strided_slice"),
        "strides": (1,) * part.rank,
    }
    return b.tiled("vector.insert_strided_slice", operands, tiling, element, **where)


def extract(b: KernelBuilder, tiling: Tiling, element: str, operand: Operand) -> Value | None:
    """One row of a value whose rows no grid splits."""
    if len(tiling.axes) > 2:
        return None
    source = operand(Tiling((Axis(2, 1, speed=-1), *tiling.axes)), element)
    return b.tiled("vector.extract", [source], tiling, element, static_position=(1,))


def insert(b: KernelBuilder, tiling: Tiling, element: str, operand: Operand) -> Value | None:
    if tiling.rank < 2 or tiling.shown[0].grid > 1:
        return None
    operands = [operand(tiling.spliced(0), element), _background(b, tiling, element)]
    return b.tiled("vector.insert", operands, tiling, element, static_position=(tiling.shape[0] - 1,))


def _background(b: KernelBuilder, tiling: Tiling, element: str) -> Value:
    """What a row is put into. A value of one row is replaced whole, so it may start as poison."""
    if tiling.shape[0] == 1 and b.flip("insert.poison", 0.5):
        return b.tiled("ub.poison", (), tiling, element, value=Opaque("ub.poison", ""))
    return accesses.source(b, tiling, element, "acc")


def shuffle(b: KernelBuilder, tiling: Tiling, element: str, operand: Operand) -> Value | None:
    """The rows in reverse, where no grid splits them."""
    if tiling.shown[0].grid > 1:
        return None
    value, rows = operand(tiling, element), tiling.shape[0]
    if tiling.rank == 1 and b.flip("shuffle.by elements", 0.5):
        elements = b.op("vector.to_elements", [value], [value.type.scalar] * rows).results
        return b.tiled("vector.from_elements", elements[::-1], tiling, element)
    return b.tiled("vector.shuffle", [value, value], tiling, element, mask=tuple(reversed(range(rows))))

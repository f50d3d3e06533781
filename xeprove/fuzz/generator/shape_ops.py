"""Steps that move elements. Each gives its operand the layout under which no element changes owner."""

from dataclasses import replace
from itertools import permutations

from xeprove.fuzz.generator import accesses
from xeprove.fuzz.generator.axes import Axis, Tiling
from xeprove.fuzz.generator.builder import BITS, Builder, attributes, listed, vector
from xeprove.fuzz.generator.compute_ops import Operand
from xeprove.fuzz.generator.layouts import mismatched, strangers


def _from(b: Builder, head: str, source: Tiling, result: Tiling, element: str, operand: Operand) -> str:
    """An op with one operand, for which `head` has a `{}`."""
    value = operand(mismatched(b, source, head.split()[0]), element)
    return b.op(head.format(value), result, f"{vector(source, element)} to {vector(result, element)}")


def transpose(b: Builder, tiling: Tiling, element: str, operand: Operand) -> str | None:
    if tiling.rank < 2:
        return None
    order = b.pick("transpose.order", list(permutations(range(tiling.rank)))[1:])
    # result dim i is source dim order[i]
    source = tiling.permuted([order.index(dim) for dim in range(tiling.rank)])
    return _from(b, f"vector.transpose {{}}, {listed(order)}", source, tiling, element, operand)


def broadcast(b: Builder, tiling: Tiling, element: str, operand: Operand) -> str | None:
    sources = {
        f"stretch {dim}": tiling.changed(dim, extent=1, tile=1)
        for dim in range(tiling.rank)
        if tiling.shape[dim] > 1
    }
    if tiling.rank > 1:
        sources = {"new dim": tiling.changed(0, hidden=True), **sources}
    if not sources:
        return None
    source = sources[b.pick("broadcast.how", list(sources))]
    return _from(b, "vector.broadcast {}", source, tiling, element, operand)


def shape_cast(b: Builder, tiling: Tiling, element: str, operand: Operand) -> str | None:
    sources: dict[str, Tiling] = {}
    for dim, axis in enumerate(tiling.shown):
        if axis.extent == 1 and tiling.rank > 1:
            sources[f"add unit {dim}"] = tiling.changed(dim, hidden=True)
        if dim and (merged := _merged(tiling.shown[dim - 1], axis)):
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
    source = sources[b.pick("shape_cast.how", list(sources))]
    if source.count > 1 and len(split := [each for each in source.shown if each.grid > 1]) == 1 < source.rank:
        # The same workers along another dimension.
        other = next(
            (n for n, each in enumerate(source.shown) if each.grid == 1 and each.extent % split[0].grid == 0),
            None,
        )
        if other is not None and not b.is_bare and b.flaw(strangers("vector.shape_cast"), 0.2):
            whole = source.changed(source.shown.index(split[0]), grid=1, tile=split[0].extent)
            source = whole.changed(other, grid=split[0].grid, tile=source.shape[other] // split[0].grid)
    return _from(b, "vector.shape_cast {}", source, tiling, element, operand)


def _merged(outer: Axis, inner: Axis) -> Axis | None:
    """One axis that deals out the elements of two as they do, in the same rounds."""
    if inner.is_whole:
        return replace(outer, extent=outer.extent * inner.extent, tile=outer.tile * inner.extent)
    if outer.grid == outer.tile == 1 and not inner.wraps:
        return replace(inner, extent=outer.extent * inner.extent)
    return None


def bitcast(b: Builder, tiling: Tiling, element: str, operand: Operand) -> str | None:
    other, last = {"i32": "i16", "i16": "i32"}.get(element), tiling.shown[-1]
    if other is None or any(n * BITS[element] % BITS[other] for n in (last.tile, last.extent)):
        return None
    extent, tile = (n * BITS[element] // BITS[other] for n in (last.extent, last.tile))
    source = tiling.changed(-1, extent=extent, tile=tile)
    types = f"{vector(source, other)} to {vector(tiling, element)}"
    return b.op(f"vector.bitcast {operand(source, other)}", tiling, types)


def extract_slice(b: Builder, tiling: Tiling, element: str, operand: Operand) -> str | None:
    """Whole rounds of a longer value."""
    dim = b.pick("extract_slice.dim", range(tiling.rank))
    axis = tiling.shown[dim]
    if axis.wraps:
        return None
    source = tiling.changed(dim, extent=axis.extent + axis.unit)
    offsets = [axis.unit * (n == dim and b.corner("slice offset", 0.7)) for n in range(tiling.rank)]
    where = (f"offsets = {offsets}", f"sizes = {listed(tiling.shape)}", f"strides = {[1] * tiling.rank}")
    head = f"vector.extract_strided_slice {operand(source, element)}"
    tags = attributes(*where, b.entry("layout_result_0", tiling))
    return b.let(f"{head}{tags} : {vector(source, element)} to {vector(tiling, element)}")


def insert_slice(b: Builder, tiling: Tiling, element: str, operand: Operand) -> str | None:
    """One round, put into a value that has several."""
    dims = [dim for dim, axis in enumerate(tiling.shown) if axis.rounds > 1]
    if not dims:
        return None
    dim = b.pick("insert_slice.dim", dims)
    part = tiling.changed(dim, extent=tiling.shown[dim].unit)
    offsets = [part.shape[dim] * (n == dim and b.corner("slice offset", 0.7)) for n in range(tiling.rank)]
    head = (
        f"vector.insert_strided_slice {operand(part, element)}, {accesses.source(b, tiling, element, 'acc')}"
    )
    tags = attributes(
        f"offsets = {offsets}", f"strides = {[1] * tiling.rank}", b.entry("layout_result_0", tiling)
    )
    return b.let(f"{head}{tags} : {vector(part, element)} into {vector(tiling, element)}")


def extract(b: Builder, tiling: Tiling, element: str, operand: Operand) -> str | None:
    """One row of a value whose rows no grid splits."""
    if len(tiling.axes) > 2:
        return None
    source = Tiling((Axis(2, 1, speed=-1), *tiling.axes))
    types = f"{vector(tiling, element)} from {vector(source, element)}"
    return b.op(f"vector.extract {operand(source, element)}[1]", tiling, types)


def insert(b: Builder, tiling: Tiling, element: str, operand: Operand) -> str | None:
    if tiling.rank < 2 or tiling.shown[0].grid > 1:
        return None
    row = tiling.spliced(0)
    head = f"vector.insert {operand(row, element)}, {_background(b, tiling, element)} [{tiling.shape[0] - 1}]"
    return b.op(head, tiling, f"{vector(row, element)} into {vector(tiling, element)}")


def _background(b: Builder, tiling: Tiling, element: str) -> str:
    """What a row is put into. A value of one row is replaced whole, so it may start as poison."""
    if tiling.shape[0] == 1 and b.flip("insert.poison", 0.5):
        return b.op("ub.poison", tiling, vector(tiling, element))
    return accesses.source(b, tiling, element, "acc")


def shuffle(b: Builder, tiling: Tiling, element: str, operand: Operand) -> str | None:
    """The rows in reverse, where no grid splits them."""
    if tiling.shown[0].grid > 1:
        return None
    value, kind, rows = operand(tiling, element), vector(tiling, element), range(tiling.shape[0])
    if tiling.rank == 1 and b.flip("shuffle.by elements", 0.5):
        names = [b.name() for _ in rows]
        b.do(f"{', '.join(names)} = vector.to_elements {value} : {kind}")
        return b.op(f"vector.from_elements {', '.join(reversed(names))}", tiling, kind)
    return b.op(f"vector.shuffle {value}, {value} {listed(rows[::-1])}", tiling, f"{kind}, {kind}")

"""In a function that stores and returns nothing, the values that it leaves unused are compared."""

from collections.abc import Hashable
from dataclasses import replace
from itertools import islice

from xeprove.ir.core import Op, Value
from xeprove.semantics.memory import Buffer, Cell, Footprint, Origin, View
from xeprove.semantics.values import Thread
from xeprove.validation.hints.tiles import Tile, identity, layout_of, tilings
from xeprove.validation.pair import Pair
from xeprove.xegpu.indices import Index, dot, row_major
from xeprove.xegpu.layout import Layout


def unused_vectors(function: Op) -> list[Value]:
    used = {operand for op in function.walk() for operand in op.operands}
    return [v for op in function.walk() for v in op.results if v.type.kind == "vector" and v not in used]


def observe_unused_values(pair: Pair) -> Pair | None:
    """The pair with each unused vector of the source taken as stored, and its tiles in the target too.

    Tile k of an id must then be the part that the layout gives that id in round k. None if the
    target's values cannot be told apart, as when the pass has removed them.
    """

    def place(value: Value) -> Hashable:
        return (value.op.line, value.op.column) if pair.options.is_located and value.op else None

    pools: dict[Hashable, list[Value]] = {}
    for value in unused_vectors(pair.target.function):
        pools.setdefault(place(value), []).append(value)
    wholes: dict[Value, Footprint] = {}
    parts: dict[Value, Footprint] = {}
    for number, value in enumerate(unused_vectors(pair.source.function)):
        pool = pools.get(place(value))
        if not pool or value.op is None or pool[0].type.scalar != value.type.scalar:
            return None
        shape, part = value.type.extents, pool[0].type.extents
        tiles = next(tilings(pair, value.op, layout_of(pair, value) or Layout(), shape, part), None)
        tiles = tiles or ([identity(shape)] if shape == part else None)
        if tiles is None or (not pair.splits and len(pool) < len(tiles)):
            return None
        # The rows are spaced out, so that a tile which overruns one does not land in the next.
        view = View(0, 0, shape, row_major([2 * max(n, m) for n, m in zip(shape, (*part, *shape))]))
        name = f"unused value {number + 1} (line {value.op.line})"
        buffer = Buffer(name, Origin.OBSERVED, 0, view, value.type.scalar.bits)
        wholes[value] = _footprint(buffer, view, value, identity(shape))
        taken = list(islice((each for each in pool if each.type == pool[0].type), len(tiles)))
        parts.update({each: _footprint(buffer, view, each, tile) for each, tile in zip(taken, tiles)})
        pools[place(value)] = [each for each in pool if each not in parts]
    if pools.get(None):
        return None
    return replace(
        pair, source=replace(pair.source, observed=wholes), target=replace(pair.target, observed=parts)
    )


def _footprint(buffer: Buffer, view: View, value: Value, tile: Tile) -> Footprint:
    def cell(thread: Thread, index: Index) -> Cell:
        at = tile.place(thread, index)
        return Cell(True, dot(at, view.strides) * buffer.bits, at, view)

    return Footprint(buffer, value.type.scalar, value.type.extents, cell, is_safe=True)

"""In a function that stores and returns nothing, the values that it leaves unused are compared.

Unit tests of a pass are written in this way. Such values are no behaviour, so one that cannot be found
in the output is left out, and can neither help a proof nor refute.
"""

from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import replace

from xeprove.ir.core import Op, Type, Value
from xeprove.ir.types import integer
from xeprove.ir.xegpu import ConvertLayout, CreateDescriptor
from xeprove.semantics.definitions import is_opaque
from xeprove.semantics.memory import Buffer, Footprint, MemoryCell, Origin, View
from xeprove.semantics.values import Thread
from xeprove.smt.logic import any_of
from xeprove.validation.pair import Pair
from xeprove.validation.tiles import Tile, identity, layout_of, tilings
from xeprove.xegpu.indices import Index, Shape, dot, inside, row_major
from xeprove.xegpu.layout import Layout


def unused_vectors(function: Op) -> list[Value]:
    return [value for value in _unused(function) if value.type.kind == "vector"]


def _unused(function: Op) -> list[Value]:
    used = {operand for op in function.walk() for operand in op.operands}
    return [value for op in function.walk() if not is_opaque(op) for value in op.results if value not in used]


def observe_unused_values(pair: Pair) -> Pair | None:
    """The pair with each unused value of the source taken as stored, and its tiles in the target too.

    Tile k of an id must then be the part that the layout gives that id in round k. None if there is
    neither a prefetch nor a value that can be told apart in the target, as when the pass has removed them.
    """
    matcher = _Matcher(pair)
    wholes: dict[Value, Footprint] = {}
    parts: dict[Value, Footprint] = {}
    for number, value in enumerate(filter(matcher.is_observable, _unused(pair.source.function))):
        found = matcher.take(value)
        if not found and not pair.options.is_located:
            return None
        if found and value.op:
            kind, shape = _stored_form(value)
            part = next(iter(found.values())).shape
            # The rows are spaced out, so that a tile which overruns one does not land in the next.
            view = View(0, 0, shape, row_major([2 * max(n, m) for n, m in zip(shape, (*part, *shape))]))
            name = f"unused value {number + 1} (line {value.op.line})"
            buffer = Buffer(name, Origin.OBSERVED, 0, view, kind.bits)
            wholes[value] = _footprint(buffer, view, kind, identity(shape))
            if pair.splits and pair.source.per_subgroup:
                wholes[value] = _only_in(list(found.values()), wholes[value])
            parts.update({each: _footprint(buffer, view, kind, tile) for each, tile in found.items()})
    has_prefetch = any("prefetch" in op.name for op in pair.source.function.walk())
    if matcher.pools.get(None) or not (wholes or has_prefetch):
        return None
    return replace(
        pair, source=replace(pair.source, observed=wholes), target=replace(pair.target, observed=parts)
    )


class _Matcher:
    """Finds the target's tiles of a value among the unused values that came from the same place."""

    def __init__(self, pair: Pair) -> None:
        self.pair = pair
        self.uses = Counter(operand for op in pair.source.function.walk() for operand in op.operands)
        self.pools: dict[Hashable, list[Value]] = {}
        is_located = pair.options.is_located
        for value in (_unused if is_located else unused_vectors)(pair.target.function):
            self.pools.setdefault(self._place(value), []).append(value)

    def _place(self, value: Value) -> Hashable:
        return (value.op.line, value.op.column) if self.pair.options.is_located and value.op else None

    def is_observable(self, value: Value) -> bool:
        if value.type.kind == "vector" or not self.pair.options.is_located:
            return value.type.kind == "vector"
        if value.type.kind == "tensor_desc":
            return _surface_rank(value) is not None
        # A pass leaves many indices unused, so only what is left of a vector counts among scalars.
        origin = [*self._origins(value)][-1][0].op
        is_reduced = origin is not None and any(each.type.kind == "vector" for each in origin.operands)
        return is_reduced and value.type.kind in ("int", "float")

    def _origins(self, value: Value) -> Iterator[tuple[Value, Layout]]:
        """The value, and what stands for it if the pass drops the conversions that only pin its layout."""
        yield value, value.type.layout or layout_of(self.pair, value) or Layout()
        while value.op and value.op.name == "xegpu.convert_layout" and self.pair.options.is_located:
            converted = ConvertLayout.of(value.op)
            value = converted.source
            if self.uses[value] > 1 or value.op is None:
                return
            yield value, converted.input_layout or converted.target_layout or Layout()

    def take(self, whole: Value) -> dict[Value, Tile]:
        for value, layout in self._origins(whole):
            pool = self.pools.get(self._place(value), [])
            if alike := [each for each in pool if _is_alike(each, value)]:
                found = self._tiles(value, layout, alike)
                pool[:] = [each for each in pool if each not in found]
                return found
        return {}

    def _tiles(self, value: Value, layout: Layout, pool: list[Value]) -> dict[Value, Tile]:
        assert value.op
        pair, is_alone = self.pair, self.pair.options.is_located and len(value.op.results) == 1
        if pair.options.is_located and not is_alone:
            if value.op.regions and any(self.uses[each] for each in value.op.results):
                return {}
            pool = [each for each in pool if value.op.regions or each.index == value.index]
        if not pool:
            return {}
        kind = pool[-1 if is_alone else 0].type
        pool = [each for each in pool if each.type == kind]
        shape, part = value.type.extents, kind.extents
        tiles = next(tilings(pair, value.op, layout, shape, part), None) if shape else None
        tiles = tiles or ([identity(shape)] if shape == part else [])
        # Only the workgroup pass may be blamed for a missing tile. A surplus one is a helper of the pass.
        if (not pair.splits and len(pool) < len(tiles)) or (is_alone and len(pool) > len(tiles)):
            return {}
        if value.type.kind == "tensor_desc":
            return {each: identity(_stored_form(value)[1]) for each in pool if tiles}
        return dict(zip(pool, tiles))


def _is_alike(part: Value, whole: Value) -> bool:
    is_same_kind = part.type.kind == whole.type.kind or (whole.type.shape, part.type.shape) == ((1,), ())
    return (
        is_same_kind and part.type.scalar == whole.type.scalar and _surface_rank(part) == _surface_rank(whole)
    )


def _surface_rank(value: Value) -> int | None:
    """The rank of the memory behind a descriptor that holds no offsets, and so is the same in every tile."""
    if value.op is None or value.op.name != "xegpu.create_nd_tdesc":
        return None
    made = CreateDescriptor.of(value.op)
    return None if made.offsets else len(made.shape or made.source.type.shape)


def _stored_form(value: Value) -> tuple[Type, Shape]:
    """The elements and the shape of what counts as stored. For a descriptor, that is its surface."""
    if (rank := _surface_rank(value)) is not None:
        return integer(64), (3 + 2 * rank,)
    return value.type.scalar, value.type.extents


def _footprint(buffer: Buffer, view: View, kind: Type, tile: Tile) -> Footprint:
    def cell(thread: Thread, index: Index) -> MemoryCell:
        at = tile.place(thread, index)
        return MemoryCell(True, dot(at, view.strides) * buffer.bits, at, view)

    return Footprint(buffer, kind, tile.shape, cell, is_safe=True)


def _only_in(tiles: Sequence[Tile], whole: Footprint) -> Footprint:
    """Where the source leaves some subgroups out, their tiles are not missed."""

    def cell(thread: Thread, index: Index) -> MemoryCell:
        is_held = any_of(inside(tile.locate(thread, index)[1], tile.shape) for tile in tiles)
        return whole.cell(thread, index)._replace(is_active=is_held)

    return replace(whole, cell=cell)

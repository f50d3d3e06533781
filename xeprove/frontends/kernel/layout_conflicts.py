"""Pairs each use of a value with the layout that the value was made with.

Needs travel backward, as in the compiler's own propagation: through ops, loops and branches that
state no layout, as far as a value that does.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from math import lcm

from xeprove.frontends.kernel.kernels import Kernel
from xeprove.frontends.kernel.layout_inference import (
    Need,
    dpas_needs,
    is_elementwise,
    operand_needs,
    unchanged_dims,
)
from xeprove.frontends.kernel.sites import DPAS, SCATTERED, Site, is_transposed
from xeprove.ir.core import Dense, Op, Value
from xeprove.properties.layout.levels import completed, levels, malformed
from xeprove.xegpu.layout import Layout

Shape = tuple[int, ...]


@dataclass(frozen=True)
class Stated:
    """A sound layout that an op gives to a value."""

    op: Op
    layout: Layout


@dataclass(frozen=True)
class Handover:
    """One level of workers, as a value's producer has them and as its consumer needs them."""

    producer: Op
    consumer: Op
    has: Layout
    needs: Layout
    shape: Shape
    # The shape that `needs` is on, if a shape_cast regroups the elements on the way.
    reshaped: Shape | None = None


def usable(layout: Layout, shape: Sequence[int | None] | None) -> Layout | None:
    """The layout with its defaults filled in, or None if its own check refutes it before it has tiles."""
    if not shape or None in shape:
        return None
    extents: Shape = tuple(shape)  # type: ignore[arg-type]
    if malformed(layout, extents):
        return None
    filled, is_whole = completed(layout, extents)
    for level in levels(filled, extents):
        sizes = zip(level.shape, level.layout.keep(level.layout.grid), level.tile)
        if any(extent % min(extent, grid * tile) for extent, grid, tile in sizes):  # type: ignore[type-var]
            return None
    return filled if is_whole else None


class Flows:
    def __init__(self, kernel: Kernel, sites: Sequence[Site]) -> None:
        self.kernel = kernel
        self.stated: dict[Value, Stated] = {}
        # Values whose layout is faulty in itself. No need passes through them.
        self._faulty: set[Value] = set()
        self._asked: list[tuple[Op, Value, Need]] = []
        self._within_ops: list[Handover] = []
        for site in sites:
            self._take(site)
        for op in kernel.ops:
            self._inherit(op)
        for op in kernel.ops:
            self._ask_of_operands(op)

    def _take(self, site: Site) -> None:
        layout = usable(site.layout, site.shape)
        if layout is None:
            self._faulty.update(site.gives)
            return
        for value in site.gives:
            self._state(site.op, value, layout)
        self._asked += [(site.op, value, Need.whole(layout)) for value in site.takes]
        if site.op.name in SCATTERED and site.key == "layout":
            # Each offset and mask bit belongs with the chunk that it governs.
            for value in site.op.operands[1:]:
                rank = len(value.type.shape)
                if value.type.kind == "vector" and value.type.shape == (site.shape or ())[:rank]:
                    self._asked.append(
                        (site.op, value, Need.whole(layout).moved({d: d for d in range(rank)}))
                    )

    def _state(self, op: Op, value: Value, layout: Layout) -> None:
        """An op may say twice what its result's layout is, and must then agree with itself."""
        if value in self.stated:
            self._asked.append((op, value, Need.whole(layout)))
        else:
            self.stated[value] = Stated(op, layout)

    def _inherit(self, op: Op) -> None:
        """Layouts that a value has from a descriptor's type, or from its loop."""
        descriptor = next((value for value in op.operands if value.type.kind == "tensor_desc"), None)
        if descriptor and op.name.startswith("xegpu.") and not is_transposed(op):
            shape = descriptor.type.shape
            layout = descriptor.type.layout and usable(descriptor.type.layout, shape)
            for value in (*op.results, *op.operands) if layout else ():
                if layout and value.type.kind == "vector" and value.type.shape == shape:
                    if value.op is op:
                        self._state(op, value, layout)
                    else:
                        self._asked.append((op, value, Need.whole(layout)))
        if op.name == "scf.for":
            for result, argument in zip(op.results, op.body.arguments[1:]):
                if result in self.stated:
                    self.stated.setdefault(argument, self.stated[result])

    def _ask_of_operands(self, op: Op) -> None:
        for result in op.results:
            if made := self.stated.get(result):
                self._asked += [(op, *each) for each in self._behind(result, Need.whole(made.layout))]
                if op.name in DPAS:
                    self._ask_for_dpas(op, made.layout)
            elif is_elementwise(op):
                # With no layout of its own, it still joins its operands element by element.
                alike = [v for v in op.operands if v in self.stated and not is_uniform(v)]
                self._asked += [(op, v, Need.whole(self.stated[alike[0]].layout)) for v in alike[1:]]

    def _ask_for_dpas(self, op: Op, layout: Layout) -> None:
        """An operand's layout on the op stands between the op and the operand's producer."""
        for key, operand, need in dpas_needs(op, layout):
            if own := key in op.attributes and usable(op.attributes[key], operand.type.shape):
                self._within_ops += _compared(Stated(op, own), op, operand, need)
            else:
                self._asked.append((op, operand, need))

    def _behind(self, value: Value, need: Need) -> Iterator[tuple[Value, Need]]:
        """The values that this one is made from, and what it asks of each."""
        op = value.op or self.kernel.holders.get(value)
        if op is not None and op.name.startswith("scf."):
            yield from ((source, need) for source in _carried(op, value))
        elif op is not None and value.op:
            yield from operand_needs(op, need)

    def handovers(self) -> Iterator[Handover]:
        """Those whose two sides are not spelt alike. Each need is blamed on its first consumer."""
        yield from self._within_ops
        position = {op: n for n, op in enumerate(self.kernel.ops)}
        waiting = sorted(self._asked, key=lambda each: position[each[0]])[::-1]
        seen: set[tuple[Value, Need]] = set()
        while waiting:
            consumer, value, need = waiting.pop()
            if (value, need) in seen or value in self._faulty:
                continue
            seen.add((value, need))
            if made := self.stated.get(value):
                yield from _compared(made, consumer, value, need)
            else:
                waiting += [(consumer, *each) for each in self._behind(value, need)]
                yield from self._reshaped(consumer, value, need)
        for value, made in self.stated.items():
            yield from self._reshaped(made.op, value, Need.whole(made.layout))

    def _reshaped(self, consumer: Op, value: Value, need: Need) -> Iterator[Handover]:
        op = value.op
        if op is None or op.name != "vector.shape_cast" or len(need.dims) != len(value.type.shape):
            return
        (source,) = op.operands
        made, before, after = self.stated.get(source), source.type.extents, value.type.extents
        is_regrouped = len(unchanged_dims(before, after)) < sum(extent > 1 for extent in after)
        if made is None or is_uniform(source) or not is_regrouped:
            return
        has, needs = made.layout, need.in_order()
        if has.sg_layout and needs.sg_layout:
            yield Handover(made.op, consumer, _subgroups(has), _subgroups(needs), before, after)
        if has.lane_layout and needs.lane_layout and not any((*_wraps(has, before), *_wraps(needs, after))):
            yield Handover(made.op, consumer, _lanes(has), _lanes(needs), before, after)


def _carried(op: Op, value: Value) -> list[Value]:
    """What a result or a block argument of a loop or a branch may be."""
    ends = [region[-1].ops[-1].operands for region in op.regions if region and region[-1].ops]
    if op.name == "scf.for":
        n = value.index - (value.op is None)
        return [op.operands[3 + n], ends[0][n]] if n >= 0 else []
    if op.name == "scf.while":
        is_before = value in op.body.arguments
        return [op.operands[value.index], ends[1][value.index]] if is_before else [ends[0][1 + value.index]]
    is_branch = op.name in ("scf.if", "scf.index_switch", "scf.execute_region")
    return [each[value.index] for each in ends if is_branch and value.op and value.index < len(each)]


def is_uniform(value: Value) -> bool:
    """Whether all elements are one value, so that it does not matter who holds which."""
    op = value.op
    if op is not None and op.name == "arith.constant":
        return isinstance(dense := op.attributes.get("value"), Dense) and len(dense.values) == 1
    return (
        op is not None and op.name in ("vector.broadcast", "vector.splat") and not op.operands[0].type.shape
    )


def _subgroups(layout: Layout) -> Layout:
    return Layout(layout.sg_layout, layout.sg_data, order=layout.order, slices=layout.slices)


def _lanes(layout: Layout) -> Layout:
    return replace(layout, sg_layout=None, sg_data=None, inst_data=None)


def _lane_tile(layout: Layout, shape: Shape) -> Shape:
    """What the lanes split: an instruction's tile, or a subgroup's, or the whole."""
    outer = layout.inst_data or layout.sg_data
    return layout.keep(outer) if outer else shape  # type: ignore[return-value]


def _wraps(layout: Layout, shape: Shape) -> list[bool]:
    """For each dimension: the lanes' pattern starts anew in each tile, in the middle of a round."""
    lanes = _lanes(layout)
    sizes = zip(shape, _lane_tile(layout, shape), lanes.keep(lanes.grid), lanes.keep(lanes.tile))
    return [outer != extent and outer % (grid * tile) != 0 for extent, outer, grid, tile in sizes]


def _compared(made: Stated, consumer: Op, value: Value, need: Need) -> Iterator[Handover]:
    """inst_data is not compared: blocking cuts a value up anew for each op."""
    dims = sorted(need.dims)
    has, needs = Need.whole(made.layout).moved({dim: dim for dim in dims}).in_order(), need.in_order()
    shape = tuple(value.type.extents[dim] for dim in dims)
    pairs = [(_subgroups(has), _subgroups(needs), shape)] if has.sg_layout and needs.sg_layout else []
    if has.lane_layout and needs.lane_layout:
        # Lanes repeat with each side's tile, so one common multiple of the two tiles shows all.
        tiles = list(zip(_lane_tile(has, shape), _lane_tile(needs, shape)))
        wraps = zip(tiles, _wraps(has, shape), _wraps(needs, shape))
        if all(a == b or not any(either) for (a, b), *either in wraps):
            common = tuple(min(extent, lcm(*pair)) for extent, pair in zip(shape, tiles))
            pairs.append((_lanes(has), _lanes(needs), common))
    for mine, theirs, extents in pairs:
        same_tiles = all(
            mine.keep(getattr(mine, f)) == theirs.keep(getattr(theirs, f)) for f in ("grid", "tile")
        )
        is_alike = replace(mine, order=mine.effective_order) == replace(theirs, order=theirs.effective_order)
        if (
            not is_alike
            and not (same_tiles and is_uniform(value))
            and usable(mine, extents)
            and usable(theirs, extents)
        ):
            yield Handover(made.op, consumer, mine, theirs, extents)

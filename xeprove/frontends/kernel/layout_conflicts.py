"""Pairs each use of a value with the layout that the value was made with.

Required layouts travel backward from the anchor ops, as when a pass recovers layouts: through ops,
loops and branches that state no layout, as far as a value that has one.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from math import lcm

from xeprove.frontends.kernel.kernels import Kernel, carried_position
from xeprove.frontends.kernel.layout_inference import (
    RequiredLayout,
    dpas_layouts,
    has_inference_rule,
    is_elementwise,
    operand_layouts,
    unchanged_by_reshape,
)
from xeprove.frontends.kernel.sites import Site, dpas_operands, has_layout_of, is_transposed, static_shape
from xeprove.frontends.kernel.verifier import terminators
from xeprove.ir.core import Dense, Op, Value
from xeprove.ir.xegpu import PRODUCTS, SCATTERED_ACCESSES, ScatteredAccess
from xeprove.properties.kernel.context import Between
from xeprove.properties.kernel.reshape import ReshapeSubject
from xeprove.properties.layout.levels import completed, levels, malformed
from xeprove.properties.relations.equivalent import EquivalentSubject
from xeprove.xegpu.indices import Shape, known
from xeprove.xegpu.layout import Layout

_DPAS_OPERANDS = {
    "layout_a": "operand A",
    "layout_b": "operand B",
    "layout_cd": "the accumulator",
    "layout_a_scale": "the scale of A",
    "layout_b_scale": "the scale of B",
}


@dataclass(frozen=True)
class AssignedLayout:
    """A sound layout that an op gives to a value."""

    op: Op
    layout: Layout


@dataclass(frozen=True)
class Consumer:
    """An op that requires a layout, and the value of its own through which it does."""

    op: Op
    value: Value

    def __str__(self) -> str:
        if self.value not in self.op.operands:
            return "the result" if self.value.op is self.op else "a yielded value"
        if self.op.name in PRODUCTS:
            return next(_DPAS_OPERANDS[k] for k, each in dpas_operands(self.op).items() if each is self.value)
        return f"operand {self.op.operands.index(self.value)}"


@dataclass(frozen=True)
class Mismatch:
    """A producer and a consumer spell one level of a layout differently. The owners may still agree."""

    producer: Op
    consumer: Consumer
    has: Layout
    required: Layout
    shape: Shape
    # Whether the consumer takes the value itself, and not through ops that state no layout.
    is_direct: bool
    # The shape that `required` is on, if a shape_cast regroups the elements on the way.
    reshaped: Shape | None = None
    # False if one op states both layouts, so that no conversion can stand between them.
    is_convertible: bool = True

    @property
    def subject(self) -> Between:
        owners = (
            ReshapeSubject(self.has, self.shape, self.required, self.reshaped)
            if self.reshaped
            else EquivalentSubject(self.has, self.required, self.shape)
        )
        consumer, producer = self.consumer.op, self.producer
        return Between(owners, producer.name, producer.line, consumer.name, consumer.line, str(self.consumer))


def usable(layout: Layout, shape: Sequence[int | None] | None) -> Layout | None:
    """The layout with its defaults filled in, or None if its own check refutes it before it has tiles."""
    extents = static_shape(shape)
    if not extents or malformed(layout, extents):
        return None
    filled, is_whole = completed(layout, extents)
    return filled if is_whole and all(level.has_whole_rounds for level in levels(filled, extents)) else None


class LayoutFlow:
    """The layouts of a kernel's values, and the places where two of them meet."""

    def __init__(self, kernel: Kernel, sites: Sequence[Site]) -> None:
        self.kernel = kernel
        # Each layout as it is written, by its op and the name of its attribute.
        self.written = {(site.op, site.key): site.layout for site in sites}
        self.assigned: dict[Value, AssignedLayout] = {}
        # Each is blamed on the first consumer that has it.
        self.mismatches: list[Mismatch] = []
        # The names of the ops at which a required layout was lost, for want of an inference rule.
        self.unfollowed: set[str] = set()
        self._recovered: dict[Value, Layout] = {}
        # Values whose layout is unsound in itself. No required layout passes through them.
        self._unsound: set[Value] = set()
        self._required: list[tuple[Consumer, RequiredLayout]] = []
        for site in sites:
            self._take(site)
        for op in kernel.ops:
            self._inherit(op)
        for op in kernel.ops:
            self._require_of_operands(op)
        self._walk_backward()

    def layout_of(self, value: Value) -> Layout | None:
        """The layout that the value's op states, or else the one that its first use requires."""
        return self.assigned[value].layout if value in self.assigned else self._recovered.get(value)

    def _require(self, op: Op, value: Value, required: RequiredLayout) -> None:
        self._required.append((Consumer(op, value), required))

    def _take(self, site: Site) -> None:
        layout = usable(site.layout, site.shape)
        if layout is None:
            self._unsound.update(site.gives)
            return
        whole = RequiredLayout.whole(layout)
        for value in site.gives:
            self._assign(site.op, value, layout)
        for value in site.takes:
            self._require(site.op, value, whole)
        if site.op.name in SCATTERED_ACCESSES and site.key == "layout":
            # Each offset and mask bit belongs with the chunk that it governs.
            access = ScatteredAccess.of(site.op)
            for value in filter(None, (access.offsets, access.mask)):
                rank = len(value.type.shape)
                if value.type.kind == "vector" and value.type.shape == (site.shape or ())[:rank]:
                    self._require(site.op, value, whole.moved({d: d for d in range(rank)}))

    def _assign(self, op: Op, value: Value, layout: Layout) -> None:
        """An op may say twice what its result's layout is, and must then agree with itself."""
        if value in self.assigned:
            self._require(op, value, RequiredLayout.whole(layout))
        else:
            self.assigned[value] = AssignedLayout(op, layout)

    def _inherit(self, op: Op) -> None:
        """Layouts that a value has from a descriptor's type, or from its loop."""
        descriptor = next((value.type for value in op.operands if value.type.kind == "tensor_desc"), None)
        layout = descriptor and descriptor.layout and usable(descriptor.layout, descriptor.shape)
        if descriptor and layout and op.name.startswith("xegpu.") and not is_transposed(op):
            for value in (*op.results, *op.operands):
                if value.type.kind != "vector":
                    continue
                if value.op is op and has_layout_of(value, descriptor.shape, layout):
                    self._assign(op, value, layout)
                elif value.type.shape == descriptor.shape:
                    self._require(op, value, RequiredLayout.whole(layout))
        if op.name == "scf.for":
            for result, argument in zip(op.results, op.body.arguments[1:]):
                if result in self.assigned:
                    self.assigned.setdefault(argument, self.assigned[result])

    def _require_of_operands(self, op: Op) -> None:
        for result in op.results:
            if made := self.assigned.get(result):
                for value, required in self._sources(result, RequiredLayout.whole(made.layout)):
                    self._require(op, value, required)
                if op.name in PRODUCTS:
                    self._require_for_dpas(op, made.layout)
            elif is_elementwise(op):
                # With no layout of its own, it still joins its operands element by element.
                alike = [v for v in op.operands if v in self.assigned and not is_uniform(v)]
                for value in alike[1:]:
                    if value.type.shape == alike[0].type.shape:
                        self._require(op, value, RequiredLayout.whole(self.assigned[alike[0]].layout))

    def _require_for_dpas(self, op: Op, layout: Layout) -> None:
        """An operand's layout on the op stands between the op and the operand's producer."""
        for key, operand, required in dpas_layouts(op, layout):
            written = op.attributes.get(key)
            if own := isinstance(written, Layout) and usable(written, operand.type.shape):
                made = self.assigned.get(operand)
                producer = made.op if made and _subgroups(made.layout) == _subgroups(own) else op
                stated = AssignedLayout(producer, own)
                found = _compared(stated, Consumer(op, operand), operand, required)
                self.mismatches += [replace(each, is_convertible=False) for each in found]
            else:
                self._require(op, operand, required)

    def _sources(self, value: Value, required: RequiredLayout) -> Iterator[tuple[Value, RequiredLayout]]:
        """The values that this one is made from, and what it requires of each."""
        op = self.kernel.origin(value)
        if op is not None and op.name.startswith("scf."):
            yield from (
                (each, required) for each in _carried(op, value) if each.type.shape == value.type.shape
            )
        elif op is not None and value.op:
            yield from operand_layouts(op, value, required)
            is_known = has_inference_rule(op) or op.name.startswith("xegpu.")
            if not is_known and any(each.type.kind == "vector" for each in op.operands):
                self.unfollowed.add(op.name)

    def _walk_backward(self) -> None:
        position = {op: n for n, op in enumerate(self.kernel.ops)}
        ordered = sorted(self._required, key=lambda each: position[each[0].op])
        waiting = [(consumer, consumer.value, required) for consumer, required in reversed(ordered)]
        seen: set[tuple[Value, RequiredLayout]] = set()
        while waiting:
            consumer, value, required = waiting.pop()
            if (value, required) in seen or value in self._unsound:
                continue
            seen.add((value, required))
            if made := self.assigned.get(value):
                self.mismatches += _compared(made, consumer, value, required)
                continue
            waiting += [(consumer, *each) for each in self._sources(value, required)]
            if len(required.dims) == len(value.type.shape):
                self._recovered.setdefault(value, required.in_order())
                self.mismatches += self._reshaped(consumer, value, required.in_order())
        for value, made in self.assigned.items():
            if made.op.name == "vector.shape_cast":
                layout = RequiredLayout.whole(made.layout).in_order()
                self.mismatches += self._reshaped(Consumer(made.op, made.op.operands[0]), value, layout)

    def _reshaped(self, consumer: Consumer, value: Value, required: Layout) -> Iterator[Mismatch]:
        if value.op is None or value.op.name != "vector.shape_cast":
            return
        (source,) = value.op.operands
        before, after = source.type.extents, value.type.extents
        if len(unchanged_by_reshape(before, after)) == sum(extent > 1 for extent in after):
            return
        for origin in self._origins(source):
            made, is_direct = self.assigned[origin], origin is consumer.value
            has = made.layout
            if has.sg_layout and required.sg_layout:
                yield Mismatch(
                    made.op, consumer, _subgroups(has), _subgroups(required), before, is_direct, after
                )
            has_lanes = has.lane_layout and required.lane_layout
            if has_lanes and not any((*_wraps(has, before), *_wraps(required, after))):
                yield Mismatch(made.op, consumer, _lanes(has), _lanes(required), before, is_direct, after)

    def _origins(self, value: Value) -> Iterator[Value]:
        """The nearest values with a layout from which this one is made, element by element."""
        waiting, seen = [value], {value}
        while waiting:
            value = waiting.pop()
            op = self.kernel.origin(value)
            if op is None or value in self._unsound or is_uniform(value):
                continue
            if value in self.assigned:
                yield value
                continue
            sources = op.operands if is_elementwise(op) else _carried(op, value)
            waiting += [each for each in sources if each not in seen and each.type.shape == value.type.shape]
            seen.update(sources)


def _carried(op: Op, value: Value) -> list[Value]:
    """What a result or a block argument of a loop or a branch may be."""
    ends = terminators(op)
    if op.name == "scf.for":
        n = carried_position(value)
        return [op.operands[3 + n], ends[0][n]] if n >= 0 else []
    if op.name == "scf.while":
        is_before = value in op.body.arguments
        return [op.operands[value.index], ends[1][value.index]] if is_before else [ends[0][1 + value.index]]
    is_branch = op.name in ("scf.if", "scf.index_switch", "scf.execute_region")
    return [each[value.index] for each in ends if is_branch and value.op and value.index < len(each)]


def is_uniform(value: Value) -> bool:
    """Whether all elements are one value, so that it does not matter which id owns which."""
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
    return known(layout.keep(outer)) if outer else shape


def _wraps(layout: Layout, shape: Shape) -> list[bool]:
    """For each dimension: the lanes' pattern starts anew in each tile, in the middle of a round."""
    lanes = _lanes(layout)
    sizes = zip(shape, _lane_tile(layout, shape), lanes.keep(lanes.grid), lanes.keep(lanes.tile))
    return [outer != extent and outer % (grid * tile) != 0 for extent, outer, grid, tile in sizes]


def _compared(
    made: AssignedLayout, consumer: Consumer, value: Value, required: RequiredLayout
) -> Iterator[Mismatch]:
    """inst_data is not compared: blocking cuts a value up anew for each op."""
    dims = sorted(required.dims)
    has = RequiredLayout.whole(made.layout).moved({dim: dim for dim in dims}).in_order()
    needs = required.in_order()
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
            yield Mismatch(made.op, consumer, mine, theirs, extents, value is consumer.value)

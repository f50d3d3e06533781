"""The layouts that an op requires of its operands, so that no subgroup or lane needs another's data."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from math import prod

from xeprove.frontends.kernel.sites import dpas_operands
from xeprove.ir.core import Op, Value
from xeprove.xegpu.layout import SIZE_FIELDS, Layout

_ELEMENTWISE = ("arith.", "math.", "vector.fma", "xegpu.truncf", "xegpu.update_nd_offset")
# These keep every dimension but the last, along which they join or split neighbouring elements.
_RESIZING = ("vector.bitcast", "vector.interleave", "vector.deinterleave")
# Each operand of these lines up with the result's trailing dimensions.
_TRAILING = (
    "vector.broadcast",
    "vector.extract",
    "vector.extract_strided_slice",
    "vector.insert",
    "vector.insert_strided_slice",
)
_OTHERS = ("vector.transpose", "vector.multi_reduction", "vector.shape_cast")
# For each factor and scale of a dpas, the dimension along which the products are summed.
_SUMMED_DIMS = {"layout_a": -1, "layout_b": -2, "layout_a_scale": -1, "layout_b_scale": -2}


@dataclass(frozen=True)
class RequiredLayout:
    """A layout for some dimensions of a value. Nothing is required of the others."""

    # Complete and well-formed.
    layout: Layout
    # For each dimension that the layout keeps, the value's dimension.
    dims: tuple[int, ...]

    @staticmethod
    def whole(layout: Layout) -> "RequiredLayout":
        return RequiredLayout(layout, tuple(range(len(layout.kept))))

    def moved(self, places: Mapping[int, int]) -> "RequiredLayout":
        """For a value that has this one's dimension d at places[d], and lacks the rest."""
        lost = [position for position, dim in enumerate(self.dims) if dim not in places]
        layout = self.layout.sliced(lost) if lost else self.layout
        return RequiredLayout(layout, tuple(places[dim] for dim in self.dims if dim in places))

    def resized(self, dim: int, old: int, new: int) -> "RequiredLayout":
        """For a value with the same bits in `new` elements along `dim`, where this one has `old`.

        If a tile would end within an element, nothing is required of that dimension.
        """
        if dim not in self.dims:
            return self
        root, layout = self.layout.kept[self.dims.index(dim)], self.layout
        tiles = (layout.sg_data, layout.inst_data, layout.lane_data)
        if any(tile and tile[root] * new % old != 0 for tile in tiles):
            return self.moved({each: each for each in self.dims if each != dim})
        sg_data, inst_data, lane_data = (
            tile and (*tile[:root], tile[root] * new // old, *tile[root + 1 :]) for tile in tiles
        )
        return replace(
            self, layout=replace(layout, sg_data=sg_data, inst_data=inst_data, lane_data=lane_data)
        )

    def in_order(self) -> Layout:
        """The layout with its dimensions in the order of the value's, and at most one slice."""
        layout, kept = self.layout, self.layout.kept
        gone = tuple(dim for dim in range(layout.rank) if dim not in kept)
        layout = replace(layout, slices=(gone,) if gone else ())
        # Root dimension d of the result is root dimension source[d] of this layout.
        source = list(range(layout.rank))
        for place, (_, dim) in zip(kept, sorted(zip(self.dims, kept))):
            source[place] = dim
        if source == sorted(source):
            return layout
        sizes = {
            name: tuple(each[d] for d in source) for name in SIZE_FIELDS if (each := getattr(layout, name))
        }
        return Layout(**sizes, order=tuple(map(source.index, layout.effective_order)), slices=layout.slices)


def is_elementwise(op: Op) -> bool:
    return op.name.startswith(_ELEMENTWISE)


def has_inference_rule(op: Op) -> bool:
    return is_elementwise(op) or op.name in (*_RESIZING, *_TRAILING, *_OTHERS)


def operand_layouts(
    op: Op, result: Value, required: RequiredLayout
) -> Iterator[tuple[Value, RequiredLayout]]:
    """What is required of each operand, given what is required of a result."""
    shape = result.type.shape
    for operand in op.operands if has_inference_rule(op) else ():
        if operand.type.kind not in ("vector", "tensor_desc") or not operand.type.shape:
            continue
        if op.name in _RESIZING and len(operand.type.shape) == len(shape):
            moved = required.resized(len(shape) - 1, result.type.extents[-1], operand.type.extents[-1])
        else:
            moved = required.moved(_unchanged_dims(op, operand, result))
        if moved.dims:
            yield operand, moved


def _unchanged_dims(op: Op, operand: Value, result: Value) -> dict[int, int]:
    """For each dimension of the result that runs through the op unchanged, the operand's dimension."""
    before, after = operand.type.shape, result.type.shape
    if op.name == "vector.transpose":
        return dict(enumerate(op.attributes["permutation"]))
    if op.name == "vector.shape_cast":
        return unchanged_by_reshape(operand.type.extents, result.type.extents)
    if before == after:
        return {dim: dim for dim in range(len(after))}
    if op.name == "vector.multi_reduction":
        return dict(enumerate(d for d in range(len(before)) if d not in op.attributes["reduction_dims"]))
    if op.name not in _TRAILING:
        return {}
    pairs = zip(reversed(range(len(after))), reversed(range(len(before))))
    return {dim: source for dim, source in pairs if after[dim] == before[source]}


def unchanged_by_reshape(source: tuple[int, ...], result: tuple[int, ...]) -> dict[int, int]:
    """For each dimension of a shape_cast's result, the source's with the same extent and stride."""
    places = {(extent, prod(source[dim + 1 :])): dim for dim, extent in enumerate(source) if extent > 1}
    keys = [(extent, prod(result[dim + 1 :])) for dim, extent in enumerate(result)]
    return {dim: places[key] for dim, key in enumerate(keys) if key in places}


def dpas_layouts(op: Op, layout: Layout) -> Iterator[tuple[str, Value, RequiredLayout]]:
    """A subgroup needs whole rows of A and whole columns of B, and of their scales, for its results.

    Each comes with the attribute that states that operand's layout. Lanes are another matter:
    the instruction itself moves data between them.
    """
    for key, operand in dpas_operands(op).items():
        if layout.sg_data and operand and key in _SUMMED_DIMS:
            shape, summed = operand.type.extents, _SUMMED_DIMS[key]
            if len(shape) == len(layout.kept) > 1:
                tile = list(layout.sg_data)
                tile[layout.kept[summed]] = shape[summed]
                whole = Layout(layout.sg_layout, tuple(tile), order=layout.order, slices=layout.slices)
                yield key, operand, RequiredLayout.whole(whole)

"""What an op asks of its operands, given what is asked of its result: no worker may need another's data."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from math import prod

from xeprove.ir.core import Op, Value
from xeprove.xegpu.layout import SIZE_FIELDS, Layout

_ELEMENTWISE = ("arith.", "math.", "vector.fma", "xegpu.update_nd_offset")


@dataclass(frozen=True)
class Need:
    """A layout for some dimensions of a value. Of the others nothing is asked."""

    # Complete and well-formed.
    layout: Layout
    # For each dimension that the layout keeps, the value's dimension.
    dims: tuple[int, ...]

    @staticmethod
    def whole(layout: Layout) -> "Need":
        return Need(layout, tuple(range(len(layout.kept))))

    def moved(self, places: Mapping[int, int]) -> "Need":
        """For a value that has this one's dimension d at places[d], and lacks the rest."""
        lost = [position for position, dim in enumerate(self.dims) if dim not in places]
        layout = self.layout.sliced(lost) if lost else self.layout
        return Need(layout, tuple(places[dim] for dim in self.dims if dim in places))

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


def operand_needs(op: Op, need: Need) -> Iterator[tuple[Value, Need]]:
    """Nothing is asked through an op that is not known here."""
    for operand, places in _correspondence(op):
        if operand.type.shape and (moved := need.moved(places)).dims:
            yield operand, moved


def _correspondence(op: Op) -> Iterator[tuple[Value, dict[int, int]]]:
    """Each operand, with its dimension for each dimension of the result that runs through it unchanged."""
    result = op.results[0].type.shape
    alike = [
        (value, {dim: dim for dim in range(len(result))})
        for value in op.operands
        if value.type.shape == result
    ]
    if is_elementwise(op) or not op.operands:
        yield from alike
        return
    first = op.operands[0]
    source = first.type.shape
    match op.name:
        case "vector.transpose":
            yield first, dict(enumerate(op.attributes["permutation"]))
        case "vector.multi_reduction":
            reduced = op.attributes["reduction_dims"]
            yield first, dict(enumerate(dim for dim in range(len(source)) if dim not in reduced))
            yield from alike[-1:]
        case "vector.shape_cast":
            yield first, unchanged_dims(first.type.extents, op.results[0].type.extents)
        case "vector.broadcast" | "vector.bitcast" | "vector.extract_strided_slice" | "vector.interleave":
            yield first, _trailing(source, result)
        case "vector.insert_strided_slice":
            yield first, _trailing(source, result)
            yield from alike[-1:]


def _trailing(source: tuple[int | None, ...], result: tuple[int | None, ...]) -> dict[int, int]:
    added = len(result) - len(source)
    return {dim + added: dim for dim, extent in enumerate(source) if extent == result[dim + added]}


def unchanged_dims(source: tuple[int, ...], result: tuple[int, ...]) -> dict[int, int]:
    """Of a shape_cast: for each dimension of the result, the source's with the same extent and stride."""
    places = {(extent, prod(source[dim + 1 :])): dim for dim, extent in enumerate(source) if extent > 1}
    keys = [(extent, prod(result[dim + 1 :])) for dim, extent in enumerate(result)]
    return {dim: places[key] for dim, key in enumerate(keys) if key in places}


def dpas_needs(op: Op, layout: Layout) -> Iterator[tuple[str, Value, Need]]:
    """A subgroup needs whole rows of A and whole columns of B, for its part of the result.

    Each comes with the attribute that states that operand's layout. Lanes are another matter:
    the instruction itself moves data between them.
    """
    if not layout.sg_data:
        return
    for key, operand, depth in zip(("layout_a", "layout_b"), op.operands, (-1, -2)):
        if len(operand.type.shape) == len(layout.kept) > 1:
            tile = list(layout.sg_data)
            tile[layout.kept[depth]] = operand.type.extents[depth]
            whole = Layout(layout.sg_layout, tuple(tile), order=layout.order, slices=layout.slices)
            yield key, operand, Need.whole(whole)

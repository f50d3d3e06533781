"""A layout attribute, as written."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from xeprove.smt.terms import Int

Sizes = tuple[Int, ...]

SIZE_FIELDS = ("sg_layout", "sg_data", "inst_data", "lane_layout", "lane_data")
FIELDS = (*SIZE_FIELDS, "order")

MAX_RANK = 16
MAX_SLICES = 32


@dataclass(frozen=True)
class Layout:
    """A `#xegpu.layout` under any number of `#xegpu.slice`s, listed innermost first.

    A field that is not written is None. Nothing here is validated: `well-formed` is a property.
    """

    sg_layout: Sizes | None = None
    sg_data: Sizes | None = None
    inst_data: Sizes | None = None
    lane_layout: Sizes | None = None
    lane_data: Sizes | None = None
    order: tuple[int, ...] | None = None
    slices: tuple[tuple[int, ...], ...] = ()

    @property
    def rank(self) -> int:
        """The rank of the root layout, before slicing."""
        return len(self.sg_layout or self.inst_data or self.lane_layout or ())

    @property
    def effective_order(self) -> tuple[int, ...]:
        return self.order if self.order is not None else tuple(reversed(range(self.rank)))

    @property
    def kept(self) -> tuple[int, ...]:
        """The root dimensions left when the slices are applied one step at a time."""
        kept = tuple(range(self.rank))
        for dims in self.slices:
            kept = tuple(dim for position, dim in enumerate(kept) if position not in dims)
        return kept

    @property
    def grid(self) -> Sizes:
        """The ids of the outermost level: subgroups if there are any, else lanes."""
        return self.sg_layout or self.lane_layout or ()

    @property
    def tile(self) -> Sizes:
        """What one id of the outermost level holds in one round."""
        return (self.sg_data if self.sg_layout else self.lane_data) or ()

    @property
    def level_name(self) -> str:
        return "subgroup" if self.sg_layout else "lane"

    @property
    def sizes(self) -> Sizes:
        return tuple(size for name in SIZE_FIELDS for size in getattr(self, name) or ())

    def keep(self, values: Sequence[Int]) -> Sizes:
        """The entries of a root field that survive the slices."""
        return tuple(values[dim] for dim in self.kept)

    def sliced(self, dims: Sequence[int]) -> "Layout":
        return replace(self, slices=(*self.slices, tuple(dims)))

    def map_sizes(self, change: Callable[[Int], Int]) -> "Layout":
        fields = {name: getattr(self, name) for name in SIZE_FIELDS}
        changed = [None if sizes is None else tuple(map(change, sizes)) for sizes in fields.values()]
        sg_layout, sg_data, inst_data, lane_layout, lane_data = changed
        return Layout(sg_layout, sg_data, inst_data, lane_layout, lane_data, self.order, self.slices)

    def __str__(self) -> str:
        """MLIR's spelling."""
        fields = {name: getattr(self, name) for name in FIELDS}
        body = ", ".join(f"{name} = {list(sizes)}" for name, sizes in fields.items() if sizes is not None)
        text = f"#xegpu.layout<{body}>"
        for dims in self.slices:
            text = f"#xegpu.slice<{text}, dims = {list(dims)}>"
        return text


def shape_text(shape: Sequence[Int]) -> str:
    return "x".join(map(str, shape)) or "a scalar"

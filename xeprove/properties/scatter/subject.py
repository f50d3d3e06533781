"""One scattered load or store."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal

from xeprove.smt.logic import Bool
from xeprove.smt.terms import Int, product
from xeprove.xegpu.element_types import Element
from xeprove.xegpu.layout import SIZE_FIELDS, Layout, Sizes, shape_text
from xeprove.xegpu.memref import Requirement, counted, positive, required
from xeprove.xegpu.parameters import Parameters
from xeprove.xegpu.uarch import DEFAULT_TARGET, target_named

PROPERTIES = ("chunk-ownership", "chunk-packing", "total-size", "lane-equivalence", "disjoint-stores")


@dataclass(frozen=True)
class ScatteredOp:
    """Where mask[i] is set, value[i][c] is the element at offsets[i] + c, for each c in the chunk.

    Bad input is an InputError, raised on construction. Layouts may be at any level. Where `layout`
    has neither subgroups nor lanes, `chunk-ownership` and `lane-equivalence` are not reported. Where it
    has lanes, each scope has "accepted": "always", "never" or "sometimes", from the rule set's guard.
    """

    element: Element
    # The shape of the offsets and of the mask, of any rank. The value has the chunk as one more.
    shape: Sizes
    chunk_size: Int = 1
    # The value's layout. With a chunk size of 1 it may leave out the chunk's dimension.
    layout: Layout | None = None
    # Each defaults to `layout`, with the chunk's dimension sliced away.
    offsets_layout: Layout | None = None
    mask_layout: Layout | None = None
    # The most that one instruction may move. None lifts the limit, and "rules" takes the rule
    # set's, which is 512 in `reference` and none in the LLVM sets.
    max_bytes: Int | Literal["rules"] | None = "rules"
    # Literal vectors, row-major, in place of arbitrary ones. Offsets add `disjoint-stores`.
    offsets: tuple[int, ...] | None = None
    mask: tuple[bool, ...] | None = None
    # False for a load, whose offsets may repeat.
    stores: bool = True
    target: str = DEFAULT_TARGET
    parameters: Parameters = field(default_factory=Parameters)

    def __post_init__(self) -> None:
        self.valid()

    @property
    def value_shape(self) -> Sizes:
        flat = self.chunk_size == 1 and (self.layout is None or len(self.layout.kept) <= len(self.shape))
        return self.shape if flat else (*self.shape, self.chunk_size)

    def valid(self) -> Bool:
        """What the unknown sizes must satisfy."""
        target_named(self.target)
        return required(self._requirements())

    def _requirements(self) -> Iterator[Requirement]:
        yield bool(self.shape), "there are no offsets"
        yield positive("the number of offsets", self.shape)
        yield positive("'chunk_size'", [self.chunk_size])
        if self.max_bytes is not None and not isinstance(self.max_bytes, str):
            yield positive("'max_bytes'", [self.max_bytes])
        count = product(self.shape)
        for name, vector in (("offsets", self.offsets), ("mask", self.mask)):
            if vector is not None:
                yield (
                    len(vector) == count,
                    f"'{name}' has {len(vector)} entries, but there are {count} offsets",
                )
        for name in ("layout", "offsets_layout", "mask_layout"):
            if (layout := getattr(self, name)) is not None:
                yield from _fitting(name, layout, self.value_shape if name == "layout" else self.shape)

    def __str__(self) -> str:
        chunks = "" if self.chunk_size == 1 else f" with chunks of {self.chunk_size}"
        layout = f", {self.layout}" if self.layout else ""
        return f"{shape_text(self.shape)} offsets into {self.element}{chunks}{layout}"


def _fitting(name: str, layout: Layout, shape: Sizes) -> Iterator[Requirement]:
    yield layout.rank > 0, f"'{name}' has none of sg_layout, inst_data and lane_layout"
    for key in SIZE_FIELDS:
        if (sizes := getattr(layout, key)) is not None:
            yield counted(f"{key} in '{name}'", sizes, layout.rank, "the layout")
            yield positive(f"{key} in '{name}'", sizes)
    for level in ("sg", "lane"):
        paired = bool(getattr(layout, f"{level}_layout") or not getattr(layout, f"{level}_data"))
        yield paired, f"'{name}' has {level}_data but no {level}_layout"
    order = layout.effective_order
    yield sorted(order) == list(range(layout.rank)), f"the order {list(order)} is not a permutation"
    left = len(layout.kept)
    yield left + sum(map(len, layout.slices)) == layout.rank, "slice dims must be distinct and in range"
    yield left == len(shape), f"'{name}' has rank {left}, but its vector has the shape {shape_text(shape)}"

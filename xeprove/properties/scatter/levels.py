"""How the value, the offsets and the mask of a scattered op are split at each level of its layout."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from xeprove.properties.scatter.subject import ScatteredOp
from xeprove.smt.logic import Bool, all_of, eq
from xeprove.smt.terms import Int, div_mod
from xeprove.xegpu.distribution import id_strides
from xeprove.xegpu.indices import dot
from xeprove.xegpu.layout import Layout, Sizes, shape_text
from xeprove.xegpu.memref import required

SUBGROUP, INSTRUCTION, LANE = "subgroup", "instruction", "lane"

_FIELDS = {SUBGROUP: ("sg_layout", "sg_data"), LANE: ("lane_layout", "lane_data")}


@dataclass(frozen=True)
class Split:
    """One vector distributed over the ids of one level."""

    extents: Sizes
    tile: Sizes
    # The root layout's grid and order, and the dimensions of it that the vector has.
    root: Sizes
    order: tuple[int, ...]
    kept: tuple[int, ...]

    @property
    def grid(self) -> Sizes:
        return tuple(self.root[dim] for dim in self.kept)

    def root_place(self, id: Int) -> Sizes:
        place: list[Int] = [0] * len(self.root)
        for dim in self.order:
            id, place[dim] = div_mod(id, self.root[dim])
        return tuple(place)

    def id_at(self, place: Sequence[Int], dims: Sequence[int]) -> Int:
        """The first id with this place in these dimensions of the root."""
        strides = id_strides(self.root, self.order)
        return dot(place, [strides[dim] for dim in dims])

    def without_chunk(self) -> "Split":
        return replace(self, extents=self.extents[:-1], tile=self.tile[:-1], kept=self.kept[:-1])


@dataclass(frozen=True)
class ScatterLevel:
    """The value always has the chunk as its last dimension, even a chunk of 1."""

    name: str
    value: Split
    offsets: Split
    mask: Split
    # What unknown sizes must satisfy for the layouts' defaults to exist.
    valid: Bool

    @property
    def others(self) -> dict[str, Split]:
        return {"offsets": self.offsets, "mask": self.mask}


def _split(layout: Layout | None, name: str, extents: Sizes, needs: list[Bool]) -> Split | None:
    if layout is None:
        return None
    if name == INSTRUCTION:
        grid, tile = layout.inst_data and (1,) * layout.rank, layout.inst_data
    else:
        grid, tile = (getattr(layout, key) for key in _FIELDS[name])
    if not grid:
        return None
    if tile is None:
        quotients = [div_mod(extent, size) for extent, size in zip(extents, layout.keep(grid))]
        shape = shape_text(extents[: len(quotients)])
        cause = f"{_FIELDS[name][1]} is missing, and the grid {list(grid)} does not divide {shape}"
        needs.append(required([(all_of(eq(rest, 0) for _, rest in quotients), cause)]))
    own = tuple(size for size, _ in quotients) if tile is None else layout.keep(tile)
    if len(own) < len(extents):
        return Split(
            extents,
            (*own, 1),
            (*grid, 1),
            (*layout.effective_order, layout.rank),
            (*layout.kept, layout.rank),
        )
    return Split(extents, own, grid, layout.effective_order, layout.kept)


def levels(subject: ScatteredOp) -> list[ScatterLevel]:
    """Outermost first, each on what the one above leaves. A level that the value lacks is left out."""
    found = []
    extents = (*subject.shape, subject.chunk_size)
    for name in (SUBGROUP, INSTRUCTION, LANE):
        needs: list[Bool] = []
        if value := _split(subject.layout, name, extents, needs):
            offsets, mask = (
                _split(layout, name, extents[:-1], needs) or value.without_chunk()
                for layout in (subject.offsets_layout, subject.mask_layout)
            )
            found.append(ScatterLevel(name, value, offsets, mask, all_of(needs)))
            extents = value.tile
    return found


def instruction_shape(subject: ScatteredOp) -> Sizes:
    """What one instruction moves: the shape of its offsets, and then its chunk."""
    outer = [level.value.tile for level in levels(subject) if level.name != LANE]
    return outer[-1] if outer else (*subject.shape, subject.chunk_size)

"""memref.subview, memref.expand_shape and memref.collapse_shape, as MLIR defines their results."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations
from typing import ClassVar

from xeprove.smt.logic import all_of, and_, eq, implies, ite, ne, within
from xeprove.smt.terms import Int, product
from xeprove.xegpu.indices import row_major
from xeprove.xegpu.layout import Sizes, shape_text
from xeprove.xegpu.memref import Memory, Requirement, counted, positive

Groups = tuple[tuple[int, ...], ...]


@dataclass(frozen=True)
class Subview:
    """Each list has an entry for every source dimension. `drop` names those left out of the result."""

    kind: ClassVar[str] = "subview"
    offsets: Sizes
    sizes: Sizes
    steps: Sizes
    drop: tuple[int, ...] = ()

    @property
    def kept(self) -> tuple[int, ...]:
        return tuple(dim for dim in range(len(self.sizes)) if dim not in self.drop)

    def of(self, source: Memory) -> Memory:
        strides = tuple(source.strides[dim] * self.steps[dim] for dim in self.kept)
        return Memory(tuple(self.sizes[dim] for dim in self.kept), strides, source.address(self.offsets))

    def requirements(self, source: Memory) -> Iterator[Requirement]:
        for name in ("offsets", "sizes", "steps"):
            yield counted(f"the subview's '{name}'", getattr(self, name), source.rank, "its source")
        yield positive("the subview's sizes", self.sizes)
        yield (
            len(self.kept) + len(self.drop) == source.rank,
            f"'drop' must name distinct dimensions from 0 to {source.rank - 1}, not {list(self.drop)}",
        )
        for dim in self.drop:
            yield eq(self.sizes[dim], 1), f"dimension {dim} has size {self.sizes[dim]}; only 1 can be dropped"
        for dim, (first, size, step) in enumerate(zip(self.offsets, self.sizes, self.steps)):
            last, extent = first + (size - 1) * step, source.sizes[dim]
            yield ne(step, 0), f"the subview's step in dimension {dim} is 0"
            yield (
                and_(within(first, 0, extent), within(last, 0, extent)),
                f"the subview runs from {first} to {last} in dimension {dim}, which has size {extent}",
            )

    def __str__(self) -> str:
        dropping = f" dropping {list(self.drop)}" if self.drop else ""
        return f"subview {list(self.offsets)} {list(self.sizes)} {list(self.steps)}{dropping}"


def _grouped(groups: Groups, sizes: Sizes, owner: str) -> Requirement:
    if not groups:
        return all_of(eq(size, 1) for size in sizes), f"with no groups, every size of {owner} must be 1"
    in_order = all(groups) and [dim for group in groups for dim in group] == list(range(len(sizes)))
    return in_order, f"'groups' must list the {len(sizes)} dimensions of {owner} once each, in order"


@dataclass(frozen=True)
class Expand:
    """Source dimension d becomes the dimensions groups[d] of the result, whose sizes are `sizes`."""

    kind: ClassVar[str] = "expand_shape"
    groups: Groups
    sizes: Sizes

    def of(self, source: Memory) -> Memory:
        strides = tuple(
            stride * inner
            for group, stride in zip(self.groups, source.strides)
            for inner in row_major([self.sizes[dim] for dim in group])
        )
        return Memory(self.sizes, strides or (1,) * len(self.sizes), source.offset)

    def requirements(self, source: Memory) -> Iterator[Requirement]:
        yield counted("'groups'", self.groups, source.rank, "the source")
        yield positive("the expanded sizes", self.sizes)
        yield _grouped(self.groups, self.sizes, "the result")
        for dim, group in enumerate(self.groups):
            parts, extent = [self.sizes[each] for each in group], source.sizes[dim]
            yield eq(product(parts), extent), f"dimension {dim} of size {extent} is not {shape_text(parts)}"

    def __str__(self) -> str:
        return f"expand_shape {[list(group) for group in self.groups]} to {shape_text(self.sizes)}"


@dataclass(frozen=True)
class Collapse:
    """The source dimensions groups[d] become dimension d of the result."""

    kind: ClassVar[str] = "collapse_shape"
    groups: Groups

    def of(self, source: Memory) -> Memory:
        sizes = tuple(product(source.sizes[dim] for dim in group) for group in self.groups)
        return Memory(sizes, tuple(_collapsed_stride(source, group) for group in self.groups), source.offset)

    def requirements(self, source: Memory) -> Iterator[Requirement]:
        yield _grouped(self.groups, source.sizes, "the source")
        sizes, strides = source.sizes, source.strides
        for group in self.groups:
            # The stride of a dimension of size 1 is never used, so it may be anything.
            for outer, inner in combinations(group, 2):
                span = strides[inner] * product(sizes[outer + 1 : inner + 1])
                yield (
                    implies(and_(ne(sizes[outer], 1), ne(sizes[inner], 1)), eq(strides[outer], span)),
                    f"dimensions {list(group)} cannot be collapsed, as they are not contiguous: "
                    f"dimension {outer} has stride {strides[outer]}, not {span}",
                )

    def __str__(self) -> str:
        return f"collapse_shape {[list(group) for group in self.groups]}"


def _collapsed_stride(source: Memory, group: tuple[int, ...]) -> Int:
    """The stride of the group's last dimension whose size is not 1, or else of its first."""
    sizes, strides = source.sizes, source.strides
    if all(strides[dim - 1] == strides[dim] * sizes[dim] for dim in group[1:]):
        return strides[group[-1]]
    stride = strides[group[0]]
    for dim in group[1:]:
        stride = ite(ne(sizes[dim], 1), strides[dim], stride)
    return stride


View = Subview | Expand | Collapse

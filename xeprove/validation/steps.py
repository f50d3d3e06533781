"""The cells that one store writes, when its ids and indices are numbers."""

from collections.abc import Iterator, Sequence
from itertools import pairwise, product
from math import gcd, prod
from typing import NamedTuple

from xeprove.semantics.effects import Access, View
from xeprove.semantics.values import Element, Who
from xeprove.smt.terms import Int, Term
from xeprove.xegpu.indices import Index, indices, inside, unflatten

# A block store with more elements than this is not listed just to find one cell.
_MAX_LISTED = 256


class NotConstantError(Exception):
    """An address, a mask or a trip count is unknown, so the cells cannot be listed."""


class Write(NamedTuple):
    access: Access
    who: Who
    position: Index

    @property
    def value(self) -> Element:
        assert self.access.value
        return self.access.value.at(self.who, self.position)


class Step:
    """One store, as done by some ids together."""

    def __init__(self, access: Access, ids: Sequence[Who]) -> None:
        self.access = access
        self.ids = ids
        self.subgroup = ids[0].subgroup
        self.size = len(ids) * prod(access.footprint.shape)
        self._cells: dict[int, list[Write]] = {}
        self._rest = product(ids, indices(access.footprint.shape))
        self._next: tuple[Who, Index] | None = next(self._rest)

    def address(self, who: Who, index: Index) -> int | None:
        """Where one element goes, if it is written."""
        self.access.control.evaluator.spend()
        if (reached := self.access.control.at(who)) is False:
            return None
        cell = self.access.footprint.cell(who, index)
        if cell.active is False:
            return None
        if isinstance(cell.address, Term) or Term in (type(reached), type(cell.active)):
            raise NotConstantError
        return cell.address

    @property
    def cells(self) -> dict[int, list[Write]]:
        # The evaluator may break off and come back, so each position is kept until it is done.
        while self._next:
            if (address := self.address(*self._next)) is not None:
                self._cells.setdefault(address, []).append(Write(self.access, *self._next))
            self._next = next(self._rest, None)
        return self._cells

    def at(self, address: Int) -> list[Write]:
        """The writes to one cell."""
        footprint = self.access.footprint
        if self._next is None or self.size <= _MAX_LISTED or not (footprint.is_safe and footprint.find):
            return self.cells.get(address, [])  # type: ignore[arg-type]
        found = []
        for who in self.ids:
            if self.access.control.at(who) is not False:
                coordinates = coordinates_of(footprint.cell(who, (0,) * len(footprint.shape)).view, address)
                if coordinates is None:
                    return self.cells.get(address, [])  # type: ignore[arg-type]
                index = footprint.find(who, coordinates)[1]
                if inside(index, footprint.shape) is not False and self.address(who, index) == address:
                    found.append(Write(self.access, who, index))
        return found

    def positions(self) -> Iterator[tuple[Who, Index]]:
        """Every id and index, in an order whose first few lie far apart."""
        shape = (len(self.ids), *self.access.footprint.shape)
        for flat in spread(self.size):
            first, *index = unflatten(flat, shape)
            yield self.ids[first], tuple(index)  # type: ignore[index]


def spread(count: int) -> Iterator[int]:
    step = next(n for n in range(int(count * 0.618), count + 2) if gcd(n, count) == 1)
    return (n * step % count for n in range(count))


def coordinates_of(view: View, address: Int) -> Index | None:
    """The only index within the view's sizes that can lie at an address. None if its rows interleave."""
    numbers = [n for n in (address, view.offset, *view.sizes, *view.strides) if isinstance(n, int)]
    if len(numbers) < 2 + 2 * len(view.sizes):
        return None
    rest, rank = numbers[0] - numbers[1], len(view.sizes)
    sizes, strides = numbers[2 : 2 + rank], numbers[2 + rank :]
    order = sorted(
        (dim for dim in range(rank) if sizes[dim] > 1 or dim == 0), key=lambda dim: (-strides[dim], dim)
    )
    if any(strides[dim] < 1 for dim in order) or any(
        strides[a] < strides[b] * sizes[b] for a, b in pairwise(order)
    ):
        return None
    found = [0] * rank
    for dim in order:
        found[dim], rest = divmod(rest, strides[dim])
    return tuple(found)

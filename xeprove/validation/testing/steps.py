"""The cells that one store writes, when its ids and indices are numbers."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from math import gcd, prod
from typing import NamedTuple

from xeprove.semantics.concrete import constant
from xeprove.semantics.effects import Access
from xeprove.semantics.memory import View
from xeprove.semantics.values import Scalar, Thread
from xeprove.xegpu.indices import Index, inside, unflatten

# A block store with more elements than this is not listed just to find one cell.
_MAX_LISTED = 256


class Write(NamedTuple):
    access: Access
    thread: Thread
    position: Index

    @property
    def value(self) -> Scalar:
        assert self.access.value
        return self.access.value.at(self.thread, self.position)


class StoreStep:
    """One store, as done by some threads together."""

    def __init__(self, access: Access, threads: Sequence[Thread]) -> None:
        self.access = access
        self.threads = threads
        self.subgroup = constant(threads[0].subgroup)
        self.size = len(threads) * prod(access.footprint.shape)
        self._cells: dict[int, list[Write]] = {}
        self._listed = 0

    def address(self, thread: Thread, index: Index) -> int | None:
        """Where one element goes, if it is written and its place is defined."""
        self.access.control.evaluator.spend()
        if self.access.control.at(thread) is False:
            return None
        cell = self.access.footprint.cell(thread, index)
        return constant(cell.address) if cell.is_active and not cell.is_undefined else None

    def position(self, flat: int) -> tuple[Thread, Index]:
        which, rest = divmod(flat, self.size // len(self.threads))
        return self.threads[which], unflatten(rest, self.access.footprint.shape)

    @property
    def cells(self) -> dict[int, list[Write]]:
        # The evaluator may break off and come back, so each position is kept until it is done.
        while self._listed < self.size:
            position = self.position(self._listed)
            if (address := self.address(*position)) is not None:
                self._cells.setdefault(address, []).append(Write(self.access, *position))
            is_idle = self.access.control.at(position[0]) is False
            self._listed += self.size // len(self.threads) if is_idle else 1
        return self._cells

    def at(self, address: int) -> list[Write]:
        """The writes to one cell."""
        footprint = self.access.footprint
        bits, find = footprint.kind.bits, footprint.find
        is_large = self._listed < self.size and self.size > _MAX_LISTED
        if not (is_large and find and footprint.is_safe and bits == footprint.buffer.bits):
            return self.cells.get(address, [])
        found = []
        for thread in self.threads:
            if self.access.control.at(thread) is not False:
                coordinates = coordinates_of(
                    footprint.cell(thread, (0,) * len(footprint.shape)).view, address, bits
                )
                if coordinates is None:
                    return self.cells.get(address, [])
                index = find(thread, coordinates)[1]
                if inside(index, footprint.shape) is not False and self.address(thread, index) == address:
                    found.append(Write(self.access, thread, index))
        return found


def spread(count: int) -> Iterator[int]:
    """The numbers below `count`, in an order whose first few lie far apart."""
    step = next(n for n in range(int(count * 0.618), count + 2) if gcd(n, count) == 1)
    return (n * step % count for n in range(count))


def _outermost_first(view: View) -> list[int]:
    dims = (dim for dim, size in enumerate(view.sizes) if constant(size) > 1)
    return sorted(dims, key=lambda dim: -abs(constant(view.strides[dim])))


def is_injective(view: View) -> bool:
    """Whether each dimension steps over all that the inner ones span, so that no two indices meet."""
    order, sizes = _outermost_first(view), list(map(constant, view.sizes))
    strides = [abs(constant(stride)) for stride in view.strides]
    return all(strides[dim] for dim in order) and all(
        strides[a] >= strides[b] * sizes[b] for a, b in pairwise(order)
    )


def coordinates_of(view: View, address: int, bits: int) -> Index | None:
    """The only index within the view's sizes that can lie at an address. None if that is not clear."""
    order = _outermost_first(view) or [dim for dim in range(len(view.sizes)) if dim == 0]
    if not is_injective(view) or any(constant(view.strides[dim]) < 1 for dim in order):
        return None
    rest, found = constant((address - view.base) // bits - view.offset), [0] * len(view.sizes)
    for dim in order:
        found[dim], rest = divmod(rest, constant(view.strides[dim]))
    return tuple(found)

"""Strided memory, as a memref describes it. Addresses count elements."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from xeprove.results.errors import InputError
from xeprove.smt.logic import Bool, all_of, le, settled
from xeprove.smt.terms import Int
from xeprove.xegpu.indices import dot, row_major
from xeprove.xegpu.layout import Sizes, shape_text

# Something that must hold of an input, and what to say when it does not.
Requirement = tuple[Bool, str]


def required(requirements: Iterable[Requirement]) -> Bool:
    """What is left to assume of unknown sizes. One that fails for all of them is an InputError."""
    left = []
    for holds, cause in requirements:
        if settled(holds) is False:
            raise InputError(cause)
        left.append(settled(holds))
    return all_of(left)


def positive(what: str, sizes: Sequence[Int]) -> Requirement:
    return all_of(le(1, size) for size in sizes), f"{what} must be positive, not {list(sizes)}"


def counted(what: str, values: Sequence[object], count: int, owner: str) -> Requirement:
    entries = f"{len(values)} {'entry' if len(values) == 1 else 'entries'}"
    return len(values) == count, f"{what} has {entries}, but {owner} has rank {count}"


@dataclass(frozen=True)
class Memory:
    """Element z lies at offset + sum(z[d] * strides[d]). Any number may be a term over unknowns."""

    sizes: Sizes
    strides: Sizes
    offset: Int = 0

    @staticmethod
    def dense(sizes: Sizes) -> "Memory":
        return Memory(sizes, row_major(sizes))

    @property
    def rank(self) -> int:
        return len(self.sizes)

    def address(self, index: Sequence[Int]) -> Int:
        return self.offset + dot(index, self.strides)

    def requirements(self) -> list[Requirement]:
        return [positive("'sizes'", self.sizes), counted("'strides'", self.strides, self.rank, "the memory")]

    def __str__(self) -> str:
        strides = "" if self.strides == row_major(self.sizes) else f" with strides {list(self.strides)}"
        return shape_text(self.sizes) + strides + ("" if self.offset == 0 else f" from address {self.offset}")

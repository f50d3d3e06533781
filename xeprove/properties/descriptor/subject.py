"""One block descriptor on strided memory."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from xeprove.results.errors import suggestion
from xeprove.smt.logic import Bool, settled, within
from xeprove.smt.terms import Int
from xeprove.xegpu.element_types import Element
from xeprove.xegpu.layout import Sizes, shape_text
from xeprove.xegpu.memref import Memory, Requirement, counted, positive, required
from xeprove.xegpu.parameters import Parameters
from xeprove.xegpu.uarch import DEFAULT_TARGET, target_named

PROPERTIES = ("address", "padding", "fits-i32", "block-shape")


@dataclass(frozen=True)
class BlockDescriptor:
    """A tile over the innermost dimensions of the memory. Bad input is an InputError, on construction.

    A 1-D tile is never padded, and a tile of rank above 2 is taken one plane at a time. `fits-i32`
    ranges over all values of the unknowns, so bound dynamic sizes through `parameters`. Each
    finding's scope has "accepted": "always", "never" or "sometimes", from the rule set's guard.
    """

    element: Element
    memory: Memory
    tile: Sizes
    # One for each dimension of the memory. None, for all or for one, means any that fits i32, or
    # for a dimension outside the last two, any in range.
    offsets: tuple[Int | None, ...] | None = None
    # Without it, nothing is claimed of elements outside the memory.
    boundary_check: bool = True
    # A block operation of uarch.yaml, such as "load". It adds the property `block-shape`.
    op: str | None = None
    target: str = DEFAULT_TARGET
    # Judge the descriptor only where the rule set accepts it.
    guarded: bool = False
    parameters: Parameters = field(default_factory=Parameters)

    def __post_init__(self) -> None:
        self.valid()

    def valid(self) -> Bool:
        """What the unknown sizes must satisfy."""
        return required(self._requirements())

    @property
    def dims_past_end(self) -> tuple[int, ...]:
        """The leading dimensions whose stated offset is outside the memory, where padding is expected."""
        if len(self.tile) == 1 or not self.boundary_check:
            return ()
        stated = enumerate(zip((self.offsets or ())[:-2], self.memory.sizes))
        return tuple(d for d, (x, size) in stated if x is not None and settled(within(x, 0, size)) is False)

    def _requirements(self) -> Iterator[Requirement]:
        rank, ops = self.memory.rank, {block.op for block in target_named(self.target).blocks}
        yield from self.memory.requirements()
        yield positive("'tile'", self.tile)
        yield (
            1 <= len(self.tile) <= rank,
            f"the tile has rank {len(self.tile)}, but the memory has rank {rank}",
        )
        if self.op is not None:
            yield self.op in ops, f"unknown block operation '{self.op:.80}'{suggestion(self.op, ops)}"
            yield len(self.tile) > 1, "'op' names a 2-D block operation, but the tile is 1-D"
        if self.offsets is not None:
            yield counted("'offsets'", self.offsets, rank, "the memory")

    def __str__(self) -> str:
        return f"{shape_text(self.tile)} tile of {self.element} on {self.memory}"

"""One element of one tile: where it lies, and where the hardware looks for it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple, Self

from xeprove.properties.descriptor.subject import BlockDescriptor
from xeprove.properties.memory.cases import Call
from xeprove.properties.memory.diff import Observable
from xeprove.rules.lang.ruleset import RuleSet, data
from xeprove.rules.lang.values import Record, as_data
from xeprove.smt.logic import Bool, all_equal, all_of, and_, eq, ite, le, lt, within
from xeprove.smt.terms import Int, div_mod, variable
from xeprove.xegpu.indices import inside, row_major
from xeprove.xegpu.layout import Sizes

GUARD = "accepts_descriptor"
SURFACE = "block_surface"
POINTER = "block_pointer"

I32 = 2**31


class Surface(NamedTuple):
    """The operands of a 2-D block instruction. Base, width and pitch count bytes."""

    base: Int
    width: Int
    height: Int
    pitch: Int
    x: Int
    y: Int

    def __str__(self) -> str:
        return (
            f"the surface starts at byte {self.base} and is {self.width} bytes wide and {self.height} rows "
            f"high, with a pitch of {self.pitch} bytes; the tile is at x = {self.x}, y = {self.y}"
        )


@dataclass(frozen=True)
class DescriptorCase:
    rules: RuleSet
    subject: BlockDescriptor
    offsets: Sizes
    # An index into the tile.
    element: Sizes

    @staticmethod
    def of(subject: BlockDescriptor, rules: RuleSet) -> "DescriptorCase":
        offsets = tuple(
            variable(f"x{dim}", -I32, I32 - 1) if offset is None else offset
            for dim, offset in enumerate(subject.offsets or [None] * subject.memory.rank)
        )
        element = tuple(0 if size == 1 else variable(f"t{dim}", 0) for dim, size in enumerate(subject.tile))
        return DescriptorCase(rules, subject, offsets, element)

    def under(self, rules: RuleSet) -> Self:
        return replace(self, rules=rules)

    @property
    def is_2d(self) -> bool:
        return len(self.element) > 1

    @cached_property
    def index(self) -> Sizes:
        """z = x + (0, ..., 0, r, c)"""
        steps = (0,) * (len(self.offsets) - len(self.element)) + self.element
        return tuple(x + t for x, t in zip(self.offsets, steps))

    @cached_property
    def _arguments(self) -> tuple[Record, list[Int]]:
        """The memory, and the offsets of the block that holds the element."""
        memory, spanned = self.subject.memory, 2 if self.is_2d else 1
        fields = {
            "sizes": data(memory.sizes),
            "strides": data(memory.strides),
            "offset": as_data(memory.offset),
        }
        record = Record("memory", {"rank": memory.rank, "bits": self.subject.element.bits, **fields})
        return record, data((*self.index[:-spanned], *self.offsets[-spanned:]))

    @cached_property
    def guard(self) -> Call:
        memory, offsets = self._arguments
        return Call(
            "the guard", self.rules, self.rules.call(GUARD, memory, data(self.subject.tile[-2:]), offsets)
        )

    @cached_property
    def lowering(self) -> Call:
        hook, title = (SURFACE, "the surface") if self.is_2d else (POINTER, "the pointer")
        return Call(title, self.rules, self.rules.call(hook, *self._arguments))

    @cached_property
    def surface(self) -> Surface:
        return Surface(*self.lowering.evaluation.numbers(len(Surface._fields)))

    @cached_property
    def given(self) -> Bool:
        subject = self.subject
        return and_(
            subject.valid(),
            subject.parameters.assumed,
            inside(self.element, subject.tile),
            all_of(
                inside([z], [size])
                for dim, (z, size) in enumerate(zip(self.index[:-2], subject.memory.sizes))
                if dim not in subject.dims_past_end
            ),
            self.guard.evaluation.holds() if subject.guarded else True,
        )

    @property
    def in_memory(self) -> Bool:
        # Unless one is stated to be past the end, the leading indices are given to be in range.
        first = 0 if self.subject.dims_past_end else -2
        return inside(self.index[first:], self.subject.memory.sizes[first:])

    @property
    def on_surface(self) -> Bool:
        """0 <= Y + r < H and 0 <= X + c < W. A 1-D block has no bounds."""
        if not self.is_2d:
            return True
        bits, (row, column), surface = self.subject.element.bits, self.element[-2:], self.surface
        last_bit = (surface.x + column + 1) * bits - 1
        return and_(within(surface.y + row, 0, surface.height), within(last_bit, 0, 8 * surface.width))

    @property
    def bit_read(self) -> Int:
        """B + (Y + r) * P + X + c, counted in bits so that every element type has an address."""
        bits = self.subject.element.bits
        if not self.is_2d:
            return 8 * self.lowering.number + self.element[0] * bits
        (row, column), surface = self.element[-2:], self.surface
        return 8 * (surface.base + (surface.y + row) * surface.pitch) + (surface.x + column) * bits

    def address_text(self, bit: Int) -> str:
        address, within_element = div_mod(bit, self.subject.element.bits)
        return f"address {address}" + (f" plus {within_element} bits" if within_element else "")

    def observables(self) -> Sequence[Observable]:
        numbers = [ite(self.on_surface, 1, 0), ite(self.on_surface, self.bit_read, 0)]
        return [
            Observable(
                f"tile element {list(self.element)}",
                numbers,
                [self.lowering],
                spell=lambda found: f"at {self.address_text(found[1])}" if found[0] else "padding",
            )
        ]

    @property
    def simple_inputs(self) -> Sequence[Bool]:
        memory = self.subject.memory
        # An overflow that the lowering brings about says more than a plane that is simply too large.
        small = all_of(lt(n * self.subject.element.bits, I32) for n in (*memory.sizes, *memory.strides[-2:]))
        usual = and_(eq(memory.offset, 0), inside(self.offsets, memory.sizes), small)
        spans = [size * stride for size, stride in zip(memory.sizes[1:], memory.strides[1:])]
        apart = all_of(map(le, spans, memory.strides))
        return [and_(usual, all_equal(memory.strides, row_major(memory.sizes))), and_(usual, apart)]

    def spec(self) -> dict[str, object]:
        subject = self.subject
        optional = {
            "base_offset": subject.memory.offset,
            "op": subject.op,
            "target": subject.op and subject.target,
        }
        return {
            "kind": "descriptor",
            "element": subject.element.name,
            "sizes": subject.memory.sizes,
            "strides": subject.memory.strides,
            "tile": subject.tile,
            "offsets": self.offsets,
            **{key: value for key, value in optional.items() if value},
            **({} if subject.boundary_check else {"boundary_check": False}),
        }

    def __str__(self) -> str:
        return f"{self.subject}, at {list(self.offsets)}"

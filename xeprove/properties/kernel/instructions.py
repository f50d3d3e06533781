"""The uses of the hardware that have limits: 2-D block accesses, dpas, lanes and shared memory."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from enum import Enum, auto

from xeprove.properties.kernel.hardware import Limit, Unchecked
from xeprove.smt.logic import Bool, all_of, any_of, eq, le, within
from xeprove.smt.terms import Int, ceil_div
from xeprove.xegpu.layout import Sizes, shape_text
from xeprove.xegpu.uarch import BlockInstruction, Target

LOAD, PACKED_LOAD, TRANSPOSED_LOAD, STORE, PREFETCH = (
    "load",
    "packed-load",
    "transposed-load",
    "store",
    "prefetch",
)

BLOCK_OPS = (LOAD, PACKED_LOAD, TRANSPOSED_LOAD, STORE, PREFETCH)

ALIGNED_BUFFERS = "each buffer starts at a multiple of {} bytes"

# The hardware moves narrower elements in units of this many bits.
_LEAST_BITS = {TRANSPOSED_LOAD: 32, PACKED_LOAD: 4}
_LEAST_PLAIN_BITS = 8
_NIBBLE_UNIT = 16


class InstructionTiling(Enum):
    """How a tile relates to the instructions that it will become."""

    # It is the instruction's own block.
    EXACT = auto()
    # It is one instruction's data, which the compiler may still regroup into an array of blocks.
    INSTRUCTION = auto()
    # The compiler has yet to cut it up.
    CUT_LATER = auto()
    # No layout tells whether it will be cut up.
    UNSTATED = auto()


def _tile_limit(
    tiling: InstructionTiling, is_one: Bool, is_many: Bool, rule: str, violation: str, **values: Int
) -> Iterator[Limit]:
    """`is_one`: the tile is that of an instruction. `is_many`: it can be cut into such tiles."""
    if tiling in (InstructionTiling.EXACT, InstructionTiling.INSTRUCTION):
        yield Limit(is_one, f"it is {rule}", violation, values)
        return
    yield Limit(is_many, f"it can be cut into tiles of {rule}", violation, values)
    if is_one is not True and tiling is InstructionTiling.CUT_LATER:
        yield Limit(
            Unchecked.ASSUMED, "the compiler cuts each tile with no inst_data into instructions that exist"
        )
    elif is_one is not True:
        yield Limit(Unchecked.UNKNOWN, "the tile is cut into instructions; give its layout an inst_data")


def _either(choices: Iterable[object]) -> str:
    *most, last = map(str, choices)
    return f"{', '.join(most)} or {last}" if most else last


@dataclass(frozen=True)
class BlockSurface:
    """The memory under a 2-D block access. All but the height count bits, so that any element fits."""

    base: Int
    width: Int
    height: Int
    pitch: Int
    # Where the tile starts within its row.
    column: Int

    def limits(self, target: Target, bits: int) -> Iterator[Limit]:
        allowed = target.limits.surface
        low, high, unit = allowed.min_width, allowed.max_extent, max(allowed.width_alignment, bits // 8)
        sizes = {"width": ceil_div(self.width, 8), "pitch": ceil_div(self.pitch, 8)}
        width, pitch = "a row is {width} bytes wide", "the pitch is {pitch} bytes"
        yield _aligned("the base address", self.base, allowed.base_alignment)
        yield Limit(
            within(self.width, 8 * low, 8 * high + 1), f"a row is {low} to {high} bytes wide", width, sizes
        )
        yield Limit(
            eq(self.width % (8 * unit), 0), f"a row's width is a multiple of {unit} bytes", width, sizes
        )
        yield Limit(
            within(self.height, 1, high + 1),
            f"the memory has 1 to {high} rows",
            "there are {height} rows",
            {"height": self.height},
        )
        yield Limit(
            le(self.width, self.pitch), "the pitch is at least the width", f"{pitch} and {width}", sizes
        )
        unit = allowed.pitch_alignment
        yield Limit(eq(self.pitch % (8 * unit), 0), f"the pitch is a multiple of {unit} bytes", pitch, sizes)
        yield _aligned("the tile's offset in its row", self.column, allowed.column_alignment)


def _aligned(what: str, bit: Int, alignment: int) -> Limit:
    excess = bit % (8 * alignment)
    unit, amount = ("bytes", excess // 8) if eq(excess % 8, 0) is True else ("bits", excess)
    violation = f"{what} is {{excess_{unit}}} {unit} past a multiple of {alignment} bytes"
    return Limit(
        eq(excess, 0), f"{what} is a multiple of {alignment} bytes", violation, {f"excess_{unit}": amount}
    )


@dataclass(frozen=True)
class BlockUse:
    # The block operations that it may become.
    ops: tuple[str, ...]
    bits: int
    # Rows and columns, as they lie in memory.
    tile: Sizes
    array_length: int
    tiling: InstructionTiling
    surface: BlockSurface
    # Whether this is an XeVM op, whose elements nothing will regroup into wider ones.
    is_lowered: bool = False

    def limits(self, target: Target) -> Iterator[Limit]:
        known = [each for each in target.limits.block_instructions if each.op in self.ops]
        blocks = [each for each in known if each.bits == self._unit(each.op)]
        what = f"{self.ops[0].replace('-', ' ')} of {self.bits}-bit elements"
        if not blocks:
            widths = _either(sorted({each.bits for each in known}))
            yield Limit(False, f"elements have {widths} bits", f"this is a 2-D block {what}")
            return
        height, width = self.tile
        is_one = any_of(self._is_one(each) for each in blocks)
        is_many = any_of(
            all_of(
                [eq(height % h, 0), eq(width * self.array_length % (self._columns(each) * each.counts[0]), 0)]
            )
            for each in blocks
            for h in each.heights
        )
        array = f", in an array of {self.array_length}" if self.array_length > 1 else ""
        rule = "; or ".join(dict.fromkeys(map(self._described, blocks)))
        violation = f"the tile of this {what} is {{rows}}x{{columns}}{array}"
        yield from _tile_limit(self.tiling, is_one, is_many, rule, violation, rows=height, columns=width)
        yield from self.surface.limits(target, self.bits)

    def _unit(self, op: str) -> int:
        """The width of the elements that the instruction moves."""
        if self.is_lowered:
            return self.bits
        if op in _LEAST_BITS:
            return max(self.bits, _LEAST_BITS[op])
        return _NIBBLE_UNIT if self.bits < _LEAST_PLAIN_BITS else self.bits

    def _columns(self, block: BlockInstruction) -> int:
        return block.width * block.bits // self.bits

    def _is_one(self, block: BlockInstruction) -> Bool:
        (height, width), columns = self.tile, self._columns(block)
        if self.tiling is InstructionTiling.EXACT:
            fits = self.array_length in block.counts and eq(width, columns)
        else:
            fits = any_of(eq(width * self.array_length, columns * count) for count in block.counts)
        return all_of([fits, any_of(eq(height, each) for each in block.heights)])

    def _described(self, block: BlockInstruction) -> str:
        array = "" if block.counts == (1,) else f", {_either(block.counts)} side by side"
        return f"{_either(block.heights)} rows by {self._columns(block)} columns{array}"

    def __str__(self) -> str:
        return (
            f"a block {self.ops[0].replace('-', ' ')} of {shape_text(self.tile)} elements of {self.bits} bits"
        )


@dataclass(frozen=True)
class ProductUse:
    """A dpas of M x K by K x N."""

    a: str
    b: str
    result: str
    # The rows and columns of A, of B and of the result.
    tiles: tuple[tuple[int, int], tuple[int, int], tuple[int, int]]
    is_scaled: bool
    tiling: InstructionTiling

    def limits(self, target: Target) -> Iterator[Limit]:
        a, b, result = (re.sub(r"^[su]i", "i", each) for each in (self.a, self.b, self.result))
        known = target.limits.scaled_products if self.is_scaled else target.limits.products
        if not known:
            yield Limit(False, "no product is scaled", "this is a scaled product")
            return
        found = next((each for each in known if {a, b} <= set(each.factors)), None)
        if found is None:
            types = _either(name for each in known for name in each.factors)
            yield Limit(False, f"both factors are {types}", f"the factors are {self.a} and {self.b}")
            return
        rule = f"a product of {a} gives {_either(found.accumulators)}"
        yield Limit(result in found.accumulators, rule, f"the result is {self.result}")
        k, n = found.k, target.subgroup_size
        shapes = [((m, k), (k, n), (m, n)) for m in found.m]
        is_many = any(
            all(
                extent % unit == 0
                for tile, block in zip(self.tiles, each)
                for extent, unit in zip(tile, block)
            )
            for each in shapes
        )
        rule = f"Mx{k} by {k}x{n}, where M is {_either(found.m)}"
        yield from _tile_limit(self.tiling, self.tiles in shapes, is_many, rule, f"this is {self}")

    def __str__(self) -> str:
        a, b, result = map(shape_text, self.tiles)
        return f"a product of {a}x{self.a} by {b}x{self.b} into {result}x{self.result}"


@dataclass(frozen=True)
class LaneUse:
    lanes: Int

    def limits(self, target: Target) -> Iterator[Limit]:
        rule = f"a subgroup has at most {target.subgroup_size} lanes"
        yield Limit(
            le(self.lanes, target.subgroup_size), rule, "the layout has {lanes} lanes", {"lanes": self.lanes}
        )

    def __str__(self) -> str:
        return f"a grid of {self.lanes} lanes"


@dataclass(frozen=True)
class SharedMemoryUse:
    # Of all the buffers that one workgroup has.
    size: Int

    def limits(self, target: Target) -> Iterator[Limit]:
        most = 1024 * target.limits.shared_memory_kib
        rule = f"a workgroup's shared memory is at most {most} bytes"
        yield Limit(le(self.size, most), rule, "the buffers take {bytes} bytes", {"bytes": self.size})

    def __str__(self) -> str:
        return f"{self.size} bytes of shared memory"

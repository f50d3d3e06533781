"""What each GPU can do. The facts are in uarch.yaml."""

from dataclasses import dataclass, field
from functools import cache
from importlib.resources import files
from typing import Any

import yaml

from xeprove.results.errors import InputError, suggestion

DEFAULT_TARGET = "pvc"


@dataclass(frozen=True)
class BlockShape:
    """A shape that one 2-D block instruction moves."""

    op: str
    bits: int
    height: int
    width: int


@dataclass(frozen=True)
class BlockInstruction:
    """A 2-D block instruction, which moves one or more adjacent blocks of one width."""

    op: str
    bits: int
    width: int
    heights: tuple[int, ...]
    counts: tuple[int, ...]


@dataclass(frozen=True)
class SurfaceLimits:
    """What a 2-D block instruction demands of the memory. All count bytes, and `max_extent` also rows."""

    base_alignment: int
    min_width: int
    max_extent: int
    width_alignment: int
    pitch_alignment: int
    column_alignment: int


@dataclass(frozen=True)
class ProductInstruction:
    """A dpas instruction. Integer types are named without their signedness."""

    factors: tuple[str, ...]
    accumulators: tuple[str, ...]
    m: tuple[int, ...]
    k: int


@dataclass(frozen=True)
class HardwareLimits:
    block_instructions: tuple[BlockInstruction, ...]
    surface: SurfaceLimits
    products: tuple[ProductInstruction, ...]
    scaled_products: tuple[ProductInstruction, ...]
    shared_memory_kib: int


@dataclass(frozen=True)
class Target:
    """Targets that rule sets cannot tell apart are equal, so that they share their proofs."""

    name: str = field(compare=False)
    subgroup_size: int
    packing_bits: int
    max_chunk: int
    blocks: tuple[BlockShape, ...] = field(repr=False)
    limits: HardwareLimits = field(compare=False, repr=False)


def _frozen(row: list[Any]) -> list[Any]:
    return [tuple(entry) if isinstance(entry, list) else entry for entry in row]


@cache
def targets() -> dict[str, Target]:
    facts = yaml.load((files(__package__) / "uarch.yaml").read_text("utf-8"), yaml.CSafeLoader)
    found = {}
    for name, each in facts.items():
        blocks = tuple(
            BlockShape(op, bits, height, width)
            for op, by_bits in each["blocks"].items()
            for bits, (widths, heights) in by_bits.items()
            for height in heights
            for width in widths
        )
        limits = HardwareLimits(
            tuple(BlockInstruction(*_frozen(row)) for row in each["block_instructions"]),
            SurfaceLimits(**each["surface"]),
            tuple(ProductInstruction(*_frozen(row)) for row in each["products"]),
            tuple(ProductInstruction(*_frozen(row)) for row in each["scaled_products"]),
            each["shared_memory_kib"],
        )
        found[name] = Target(
            name, each["subgroup_size"], each["packing_bits"], each["max_chunk"], blocks, limits
        )
    return found


def target_named(name: str) -> Target:
    name = name.strip().lower()
    if name not in targets():
        raise InputError(f"unknown target '{name:.80}'{suggestion(name, targets())}")
    return targets()[name]

"""What each GPU can do. The facts are in uarch.yaml."""

from dataclasses import dataclass, field
from functools import cache
from importlib.resources import files

import yaml

from xeprove.results.errors import InputError, suggestion

DEFAULT_TARGET = "pvc"


@dataclass(frozen=True)
class Block:
    """A shape that one 2-D block instruction moves."""

    op: str
    bits: int
    height: int
    width: int


@dataclass(frozen=True)
class Target:
    """Targets with the same facts are equal, so that they share their proofs."""

    name: str = field(compare=False)
    subgroup_size: int
    packing_bits: int
    max_chunk: int
    blocks: tuple[Block, ...] = field(repr=False)


@cache
def targets() -> dict[str, Target]:
    facts = yaml.load((files(__package__) / "uarch.yaml").read_text("utf-8"), yaml.CSafeLoader)
    found = {}
    for name, each in facts.items():
        blocks = tuple(
            Block(op, bits, height, width)
            for op, by_bits in each["blocks"].items()
            for bits, (widths, heights) in by_bits.items()
            for height in heights
            for width in widths
        )
        found[name] = Target(name, **{**each, "blocks": blocks})
    return found


def target_named(name: str) -> Target:
    if name not in targets():
        raise InputError(f"unknown target '{name:.80}'{suggestion(name, targets())}")
    return targets()[name]

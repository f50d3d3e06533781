"""A small, plain IR: what the reader gives to everything above it. All of it pickles."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from math import prod
from typing import Any, Self, TypeVar, cast

from xeprove.xegpu.layout import Layout

# What MLIR writes in a list of static sizes or offsets where an operand supplies the value.
DYNAMIC = -(2**63)

FUNCTIONS = frozenset({"func.func", "gpu.func", "llvm.func"})
# The predicates of arith.cmpi, by their numbers.
CMPI_PREDICATES = ("eq", "ne", "slt", "sle", "sgt", "sge", "ult", "ule", "ugt", "uge")

T = TypeVar("T")


@dataclass(frozen=True)
class Type:
    """A type. Two are equal when they are spelt alike."""

    text: str
    # int, index, float, pointer, vector, memref, tensor, tensor_desc, mem_desc, function or other.
    kind: str = field(default="other", compare=False)
    # The extents, with None for `?`. A scalar has none.
    shape: tuple[int | None, ...] = field(default=(), compare=False)
    element: Type | None = field(default=None, compare=False)
    # The width of a scalar; `index` counts as 64.
    bits: int = field(default=0, compare=False)
    # The layout in a tensor_desc.
    layout: Layout | None = field(default=None, compare=False)
    # memref: `strides` and `offset` if it is strided (None for `?`), `map` for any other layout, `space`.
    # tensor_desc: `scattered`, and those of `chunk_size`, `array_length`, `boundary_check` and
    # `memory_space` that are written. mem_desc: `stride` and `block`. function: `inputs`, `results`.
    # pointer: `space`.
    parameters: Mapping[str, Any] = field(default_factory=dict, compare=False)

    @property
    def scalar(self) -> Type:
        """The element type, or the type itself if it has none."""
        return self.element or self

    @property
    def is_reference(self) -> bool:
        """Whether a value of this type refers to memory."""
        return self.kind in ("memref", "tensor_desc", "mem_desc")

    @property
    def extents(self) -> tuple[int, ...]:
        """The shape of a type that has no `?`."""
        if None in self.shape:
            raise ValueError(f"{self} has a dynamic extent")
        return cast(tuple[int, ...], self.shape)

    @property
    def count(self) -> int:
        return prod(self.extents)

    def __str__(self) -> str:
        return self.text


class EncodedFloat(float):
    """A float that is written as its bits, which tell one NaN from another."""

    bits: int

    @classmethod
    def of(cls, value: float, bits: int) -> Self:
        encoded = cls(value)
        encoded.bits = bits
        return encoded

    def __repr__(self) -> str:
        return hex(self.bits)


@dataclass(frozen=True)
class Dense:
    """`dense<...>`, row-major. A splat has one value."""

    type: Type
    values: tuple[int | float, ...]


# A constant, ("d", n), ("s", n), or (+ | * | mod | floordiv | ceildiv, left, right).
AffineExpression = int | tuple[str, int] | tuple[str, "AffineExpression", "AffineExpression"]


@dataclass(frozen=True)
class AffineMap:
    dims: int
    symbols: int
    results: tuple[AffineExpression, ...]


@dataclass(frozen=True)
class Opaque:
    """An attribute that is kept as text: `#vector.kind<add>` is ("vector.kind", "add")."""

    name: str
    body: str

    @property
    def word(self) -> str:
        """The case of an enum, whether it is written `#gpu<dim x>` or `#gpu.dim<x>`."""
        return self.body.rpartition(" ")[2]


@dataclass(eq=False)
class Value:
    type: Type
    # The op that gives this result, or None for the argument of a block.
    op: Op | None = field(default=None, repr=False)
    # The position among the results or the arguments.
    index: int = 0


@dataclass(eq=False)
class Block:
    arguments: tuple[Value, ...] = ()
    ops: list[Op] = field(default_factory=list)


@dataclass(eq=False)
class Op:
    """One operation.

    `attributes` holds properties too. Each is an int, bool, float, str (a symbol reference keeps its
    `@`), tuple, dict, Layout, Type, Dense, AffineMap or Opaque. A unit attribute is True, and
    `#xegpu.range` is a pair of ints. A branch lists its target blocks under `successors`.
    An op that a pass made has the place of the op it came from.
    """

    name: str
    operands: tuple[Value, ...] = field(default=(), repr=False)
    results: tuple[Value, ...] = ()
    attributes: dict[str, Any] = field(default_factory=dict)
    regions: tuple[tuple[Block, ...], ...] = field(default=(), repr=False)
    file: str = ""
    line: int = 0
    column: int = 0
    # The types of the numbers among the attributes. Only an op that no verifier knows is free to vary them.
    number_types: tuple[str, ...] = ()

    def walk(self) -> Iterator[Op]:
        """This op and all within it, in the order of the text."""
        stack = [self]
        while stack:
            op = stack.pop()
            yield op
            stack.extend(reversed([inner for region in op.regions for b in region for inner in b.ops]))

    @property
    def body(self) -> Block:
        """The first block of the first region. A declaration has an empty one."""
        return self.regions[0][0] if self.regions and self.regions[0] else Block()

    @property
    def segments(self) -> list[tuple[Value, ...]]:
        """The operands, in the groups that `operandSegmentSizes` gives."""
        groups, start = [], 0
        for size in self.attributes.get("operandSegmentSizes", (1,) * len(self.operands)):
            groups.append(self.operands[start : start + size])
            start += size
        return groups

    @property
    def is_function(self) -> bool:
        return self.name in FUNCTIONS or ("function_type" in self.attributes and bool(self.regions))

    def groups(self, count: int) -> list[tuple[Value, ...]]:
        """The segments, of which there must be so many."""
        sizes = self.integers("operandSegmentSizes")
        if len(sizes) != count or sum(sizes) != len(self.operands) or min(sizes) < 0:
            raise MalformedOpError(self, f"does not have {count} groups of operands")
        return self.segments

    def attribute(self, name: str, kind: type[T], default: T | None = None) -> T:
        """An attribute that must be of a class, and must be there unless it has a default."""
        value = self.attributes.get(name, default)
        if not isinstance(value, kind):
            raise MalformedOpError(self, f"has no '{name}' of the right kind")
        return value

    def integers(self, name: str) -> tuple[int, ...]:
        values: tuple[int, ...] = self.attribute(name, tuple)
        if not all(isinstance(value, int) for value in values):
            raise MalformedOpError(self, f"has a '{name}' that is not a list of integers")
        return values


class MalformedOpError(Exception):
    """An op lacks the operands, results or attributes that its name calls for."""

    def __init__(self, op: Op, cause: str) -> None:
        super().__init__(f"{op.name} {cause}")
        self.op = op


def functions(module: Op) -> dict[str, Op]:
    """Each function that has a body, by its name. Names that repeat are qualified: `module::name`."""
    found: list[tuple[tuple[str, ...], Op]] = []

    def search(op: Op, path: tuple[str, ...]) -> None:
        for inner in op.body.ops:
            here = (*path, str(inner.attributes.get("sym_name", "")))
            if inner.is_function:
                if inner.body.ops:
                    found.append((here, inner))
            elif inner.regions:
                search(inner, here)

    search(module, ())
    counts: dict[str, int] = {}
    for path, _ in found:
        counts[path[-1]] = counts.get(path[-1], 0) + 1
    named: dict[str, Op] = {}
    for path, op in found:
        name = path[-1] if counts[path[-1]] == 1 else "::".join(filter(None, path))
        named[name if name not in named else f"{name}#{len(named)}"] = op
    return named


def layouts(op: Op) -> Iterator[Layout]:
    """The layouts in an op's own attributes and in the types of its results."""
    yield from (value for value in op.attributes.values() if isinstance(value, Layout))
    yield from (result.type.layout for result in op.results if result.type.layout)

"""Views of XeGPU's ops that name their operands, in the generic form of any supported release.

A view is made from the op alone, because a file may be read without a compiler. Some XeGPU ops have
a lax verifier, and generic form may have met none, so each view checks what its users rely on.
"""

from dataclasses import dataclass

from xeprove.ir.core import DYNAMIC, MalformedOpError, Op, Type, Value
from xeprove.xegpu.layout import Layout

BLOCK_ACCESSES = ("xegpu.load_nd", "xegpu.store_nd", "xegpu.prefetch_nd")
SCATTERED_ACCESSES = ("xegpu.load", "xegpu.store", "xegpu.prefetch")
MATRIX_ACCESSES = ("xegpu.load_matrix", "xegpu.store_matrix")
PRODUCTS = ("xegpu.dpas", "xegpu.dpas_mx")

# Each entry is a constant, or the operand that gives it. It is None where a pass has lost that operand.
Mixed = tuple[int | Value | None, ...]


def mixed(op: Op, attribute: str, dynamic: tuple[Value, ...]) -> Mixed:
    """A list of constants whose dynamic places are filled by the operands."""
    static = op.attributes.get(attribute, ())
    if not isinstance(static, tuple) or not all(isinstance(entry, int) for entry in static):
        raise MalformedOpError(op, f"has a '{attribute}' that is not a list of integers")
    operands = iter(dynamic)
    return tuple(next(operands, None) if entry == DYNAMIC else entry for entry in static)


def _layout(op: Op, name: str) -> Layout | None:
    layout = op.attributes.get(name)
    return layout if isinstance(layout, Layout) else None


def _require(op: Op, holds: object, cause: str) -> None:
    if not holds:
        raise MalformedOpError(op, cause)


def _value_and_rest(op: Op) -> tuple[Value | None, tuple[Value, ...]]:
    """What an access loads or stores, which a prefetch lacks, and its other operands."""
    if op.name.startswith("xegpu.store"):
        _require(op, op.operands and not op.results, "has no value to store")
        return op.operands[0], op.operands[1:]
    count = 1 if op.name.startswith("xegpu.load") else 0
    _require(op, len(op.results) == count, "has the wrong number of results")
    return (op.results[0] if op.results else None), op.operands


@dataclass(frozen=True)
class CreateDescriptor:
    """`create_nd_tdesc`. The source is a memref or an integer address."""

    source: Value
    # Only LLVM 22 has offsets here. Any of the three lists may be empty.
    offsets: Mixed
    shape: Mixed
    strides: Mixed
    type: Type

    @classmethod
    def of(cls, op: Op) -> "CreateDescriptor":
        groups = op.segments
        _require(op, len(groups) in (3, 4) and len(groups[0]) == 1, "does not have one source")
        _require(op, [each.type.kind for each in op.results] == ["tensor_desc"], "gives no descriptor")
        offsets = groups[1] if len(groups) == 4 else ()
        return cls(
            groups[0][0],
            mixed(op, "const_offsets", offsets),
            mixed(op, "const_shape", groups[-2]),
            mixed(op, "const_strides", groups[-1]),
            op.results[0].type,
        )


@dataclass(frozen=True)
class BlockAccess:
    """`load_nd`, `store_nd` or `prefetch_nd`."""

    value: Value | None
    descriptor: Value
    offsets: Mixed
    is_packed: bool
    transpose: tuple[int, ...] | None
    layout: Layout | None

    @classmethod
    def of(cls, op: Op) -> "BlockAccess":
        value, rest = _value_and_rest(op)
        _require(op, rest and rest[0].type.kind == "tensor_desc", "has no tensor descriptor")
        transpose = op.attributes.get("transpose")
        _require(op, transpose is None or isinstance(transpose, tuple), "has a transpose that is no list")
        offsets = mixed(op, "const_offsets", rest[1:])
        return cls(value, rest[0], offsets, "packed" in op.attributes, transpose, _layout(op, "layout"))

    @property
    def array_length(self) -> int:
        return int(self.descriptor.type.parameters.get("array_length", 1))


@dataclass(frozen=True)
class ScatteredAccess:
    """`load`, `store` or `prefetch`."""

    value: Value | None
    # A memref or an integer address. In LLVM 22 it may be a scattered descriptor, with no offsets here.
    base: Value
    offsets: Value | None
    mask: Value | None
    chunk_size: int
    # The promise that the offsets come in runs of this many consecutive numbers.
    contiguity: int
    layout: Layout | None

    @classmethod
    def of(cls, op: Op) -> "ScatteredAccess":
        value, rest = _value_and_rest(op)
        mask, rest = (rest[-1], rest[:-1]) if value and rest else (None, rest)
        _require(op, len(rest) in (1, 2), "has neither a descriptor nor a base with offsets")
        base, offsets = rest[0], rest[1] if rest[1:] else None
        _require(op, offsets or base.type.parameters.get("scattered"), "has no offsets")
        chunk_size = (op.attributes if offsets else base.type.parameters).get("chunk_size", 1)
        contiguity = op.attributes.get("contiguity", 1)
        _require(op, isinstance(chunk_size, int), "has a chunk_size that is not an integer")
        _require(op, isinstance(contiguity, int) and contiguity > 0, "has a contiguity that is not positive")
        return cls(value, base, offsets, mask, chunk_size, contiguity, _layout(op, "layout"))


@dataclass(frozen=True)
class MatrixAccess:
    """`load_matrix` or `store_matrix`."""

    value: Value
    matrix: Value
    offsets: Mixed
    layout: Layout | None

    @classmethod
    def of(cls, op: Op) -> "MatrixAccess":
        value, rest = _value_and_rest(op)
        if value is None or not rest or rest[0].type.kind != "mem_desc":
            raise MalformedOpError(op, "has no mem_desc")
        offsets = mixed(op, "const_offsets", rest[1:])
        return cls(value, rest[0], offsets, _layout(op, "layout"))


@dataclass(frozen=True)
class Dpas:
    """`dpas`, or `dpas_mx` with its scales."""

    a: Value
    b: Value
    accumulator: Value | None
    scale_a: Value | None
    scale_b: Value | None
    result: Value
    layout_a: Layout | None
    layout_b: Layout | None
    layout_cd: Layout | None

    @classmethod
    def of(cls, op: Op) -> "Dpas":
        groups = [*op.segments, (), (), (), (), ()][:5]
        _require(op, groups[0] and groups[1] and len(op.results) == 1, "lacks a factor or its result")
        _require(op, sum(map(bool, groups)) == len(op.operands), "has too many operands")
        accumulator, scale_a, scale_b = (group[0] if group else None for group in groups[2:])
        layout_a, layout_b, layout_cd = (_layout(op, f"layout_{name}") for name in ("a", "b", "cd"))
        a, b = groups[0][0], groups[1][0]
        return cls(a, b, accumulator, scale_a, scale_b, op.results[0], layout_a, layout_b, layout_cd)


@dataclass(frozen=True)
class ConvertLayout:
    source: Value
    # Main lets it be left out.
    input_layout: Layout | None
    target_layout: Layout | None

    @classmethod
    def of(cls, op: Op) -> "ConvertLayout":
        _require(op, len(op.operands) == len(op.results) == 1, "does not have one source and one result")
        return cls(op.operands[0], _layout(op, "input_layout"), _layout(op, "target_layout"))

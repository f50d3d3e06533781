"""The memory behind a block access: where the block lies in it, and how its descriptor reaches it."""

from collections.abc import Sequence
from operator import mul

from xeprove.fuzz.generator import scalars
from xeprove.fuzz.generator.builder import KernelBuilder, bits
from xeprove.ir import types
from xeprove.ir.builder import Offsets
from xeprove.ir.core import Type, Value
from xeprove.toolchain.release import Role
from xeprove.xegpu.indices import row_major

STRIDED_COLUMNS = "a block access along a dimension whose stride is not 1"

# The hardware's block instructions move whole words, from rows that start at a multiple of a line.
_WORD_BITS, _LINE_BITS = 32, 512


def _row_unit(b: KernelBuilder, element: str) -> int:
    """The number of elements of which a row's length is a multiple."""
    return _LINE_BITS // bits(element) if b.scenario.reaches_xevm else 1


def placement(b: KernelBuilder, shape: Sequence[int], element: str, scope: str) -> tuple[list[int], Offsets]:
    """The sizes of the memory, and where a block of this shape starts."""
    rank = len(shape)
    word = max(1, _WORD_BITS // bits(element)) if b.scenario.has_lanes or b.scenario.reaches_xevm else 1
    steps = [*[1] * (rank - 1), word]
    offsets, sizes = [0] * rank, list(shape)
    if b.feature("offsets", 0.5 if b.role is Role.TO_XEVM else 0.25, scope):
        offsets = [(1 + dim) * step for dim, step in enumerate(steps)]
        sizes = [size + 4 * step for size, step in zip(sizes, steps)]
    if rank > 1:
        sizes[-1] += -sizes[-1] % _row_unit(b, element)
    # Only the last two dimensions have a boundary check.
    bounded = max(0, rank - 2)
    # Along these, a block can overhang and yet touch the memory.
    long_dims = [dim for dim in range(bounded, rank) if shape[dim] > steps[dim]]
    if shape[bounded] > 1 and b.feature("padding", 0.25 if b.role is Role.TO_XEVM else 0.08, scope):
        sizes[bounded] = offsets[bounded] + shape[bounded] - 1
    elif rank > 1 and shape[-1] > word and b.feature("padding on the right", 0.05, scope):
        b.features.add("padding")
        offsets[-1] = sizes[-1] - shape[-1] + word
    elif long_dims and b.feature("negative offsets", 0.05, scope):
        dim = b.pick(f"{scope}.negative dim", long_dims[::-1])
        b.features.add("padding")
        offsets[dim] = -steps[dim]
    elif b.feature("offset past 32 bits", 0.05 if b.role is Role.TO_XEVM else 0.01, scope):
        b.features.add("padding")
        offsets[b.pick(f"{scope}.far dim", range(bounded, rank))] += 2**32
    if b.role is Role.PEEPHOLE and word > 1:
        if b.violation("a row that is no whole number of words", 0.05):
            sizes[-1] += 1
        elif b.violation("a block that starts inside a word", 0.03):
            offsets[-1] += 1
    starts: list[int | Value] = [*offsets]
    if b.feature("run-time offsets", 0.7 if b.counter else 0.15, scope):
        dim = b.pick(f"{scope}.moving dim", range(bounded, rank))
        if b.role is Role.TO_XEVM and b.feature("unbounded offset", 0.3, scope):
            moving = b.argument("n", types.INDEX)
        else:
            moving = scalars.moving(b, scope)
        if sizes[dim] < shape[dim] + steps[dim]:
            b.features.add("padding")
        is_scaled = steps[dim] > 1
        starts[dim] = b.value("arith.muli", [moving, b.index(word)], types.INDEX) if is_scaled else moving
    return sizes, starts


def descriptor(
    b: KernelBuilder, scope: str, sizes: Sequence[int], type: Type, offsets: Offsets = ()
) -> Value:
    """A descriptor of a new argument, which it reaches in one of several ways."""
    element, strides = type.scalar.text, row_major(sizes)
    memref = types.memref(sizes, element)
    # These passes work addresses out. The others only hand the descriptor's source on.
    boost = 3 if b.role in (Role.PEEPHOLE, Role.TO_XEVM) else 1
    if b.feature("raw pointer", 0.06, scope):
        return b.create_descriptor(_pointer(b, scope, memref), type, offsets, sizes, strides)
    if b.feature("view", 0.08 * boost, scope):
        source = _inner_part(b, scope, sizes, element)
    elif b.feature("dynamic shape", 0.04 * boost, scope):
        given = b.argument(scope, memref)
        source = b.value("memref.cast", [given], types.memref([None] * len(sizes), element))
        return _with_geometry(b, source, type, offsets, sizes, strides)
    elif len(sizes) > 1 and b.feature("run-time strides", 0.04 * boost * (len(sizes) - 1) ** 2, scope):
        gaps = _with_gaps(sizes, _row_unit(b, element) // 2 or 2)
        given = b.argument(scope, types.memref(sizes, element, gaps))
        unknown = types.memref(sizes, element, [*[None] * (len(sizes) - 1), 1], None)
        return _with_geometry(b, b.value("memref.cast", [given], unknown), type, offsets, sizes, gaps)
    elif boost > 1 and b.violation(STRIDED_COLUMNS, 0.03):
        source = b.argument(scope, types.memref(sizes, element, [2 * each for each in strides]))
    elif b.flip(f"{scope}.global", 0.03):
        given = b.argument(scope, types.memref(sizes, element, space=1))
        source = b.value("memref.memory_space_cast", [given], memref)
    else:
        source = b.argument(scope, memref)
    return b.create_descriptor(source, type, offsets)


def _pointer(b: KernelBuilder, scope: str, memref: Type) -> Value:
    if not b.flip(f"{scope}.extracted", 0.4):
        return b.argument(scope, types.ADDRESS)
    address = b.value("memref.extract_aligned_pointer_as_index", [b.argument(scope, memref)], types.INDEX)
    return b.value("arith.index_cast", [address], types.ADDRESS)


def _inner_part(b: KernelBuilder, scope: str, sizes: Sequence[int], element: str) -> Value:
    """A subview that starts inside a larger argument."""
    offsets = [*[2] * (len(sizes) - 1), max(4, _row_unit(b, element))]
    outer = [size + max(4, start) for size, start in zip(sizes, offsets)]
    strides = row_major(outer)
    part = types.memref(sizes, element, strides, sum(map(mul, offsets, strides)))
    whole = b.argument(scope, types.memref(outer, element))
    return b.strided_view("memref.subview", whole, part, offsets, sizes, [1] * len(sizes))


def _with_gaps(sizes: Sequence[int], gap: int) -> list[int]:
    """Strides that leave room after each row and each plane."""
    strides = [1]
    for size in sizes[:0:-1]:
        strides.insert(0, size * strides[0] + 2 * gap)
    return strides


def _with_geometry(
    b: KernelBuilder,
    source: Value,
    type: Type,
    offsets: Offsets,
    sizes: Sequence[int],
    strides: Sequence[int],
) -> Value:
    """The descriptor of a memref whose type does not give all of its sizes and strides."""
    if b.forms.has_implicit_dynamic_sizes:
        return b.create_descriptor(source, type, offsets)
    shape, pitches = ([b.index(each) for each in numbers] for numbers in (sizes, strides[:-1]))
    return b.create_descriptor(source, type, offsets, shape, [*pitches, 1])

"""Loads and stores of a tiled value through a tensor descriptor."""

from collections.abc import Sequence

from xeprove.fuzz.generator import scalars
from xeprove.fuzz.generator.axes import LANES, Tiling
from xeprove.fuzz.generator.builder import Annotated, KernelBuilder, Location, bits, vector
from xeprove.fuzz.generator.layouts import is_accepted
from xeprove.ir import types
from xeprove.ir.builder import Offsets
from xeprove.ir.core import Type, Value
from xeprove.toolchain.release import Role
from xeprove.xegpu.indices import row_major


def described(b: KernelBuilder, tiling: Tiling) -> Tiling | None:
    """The tiling as a descriptor's type can give it in this release, if it can."""
    if tiling.rank > 2 and not b.forms.has_batch_dims:
        return None
    return tiling if b.forms.has_sliced_descriptors else tiling.unsliced


def has_instruction(b: KernelBuilder, tiling: Tiling, element: str, is_stored: bool) -> bool:
    """A lane-level block op has no layout, so it can only serve those that the hardware has."""
    if b.role is not Role.LANE:
        return True
    *outer, columns = tiling.shown
    if tiling.workers != LANES or tiling.unsliced is None or any(axis.extent > 1 for axis in outer[:-1]):
        return False
    if not outer:
        return columns.tile == 1
    rows, packing = outer[-1], 32 // bits(element)
    if columns.grid == LANES:
        # In a block wider than 16, a lane holds neighbouring columns. So there are no rounds along a row.
        is_packed = not is_stored and (rows.tile, columns.tile) == (packing, 1)
        return columns.rounds == 1 and (rows.tile == 1 or is_packed)
    is_transposed = (rows.grid, rows.extent, columns.tile) == (LANES, LANES, packing)
    return is_transposed and not is_stored and tiling.rank == 2


def can_transpose(b: KernelBuilder, tiling: Tiling, element: str) -> bool:
    if tiling.rank != 2 or bits(element) != 32 or b.scenario.has_lanes or b.annotated is not Annotated.ALL:
        return False
    plain = tiling.unsliced
    if plain is None:
        return False
    # The verifier may hold the layout of the value against the shape of the descriptor.
    rows, columns = plain.shape
    return is_accepted(b, plain) and is_accepted(b, plain.changed(0, extent=columns).changed(1, extent=rows))


def block(
    b: KernelBuilder, whole: Tiling, element: str, scope: str, is_stored: bool, is_transposed: bool = False
) -> Location:
    """With `is_transposed`, the descriptor has the transpose of the value's shape and layout."""
    tiling = (whole.unsliced if is_transposed else described(b, whole)) or whole
    held = tiling.permuted((1, 0)) if is_transposed else tiling
    layout_of = b.consumed if is_stored else b.produced
    sizes, starts = _placement(b, held, element, scope)
    on_descriptor, on_access, is_updated = _split_offsets(b, starts, scope)
    type = types.tensor_desc(held.shape, element, layout_of(_misordered(b, held)))
    descriptor = _descriptor(b, scope, [size + int(is_updated) for size in sizes], type, on_descriptor)
    if is_updated:
        descriptor = b.at_offsets("xegpu.update_nd_offset", [descriptor], [1] * tiling.rank, [type]).results[
            0
        ]

    def load() -> Value:
        if b.flip(f"{scope}.prefetch", 0.08):
            b.at_offsets("xegpu.prefetch_nd", [descriptor], on_access, layout=b.consumed(held))
        own = {"layout": layout_of(tiling), "transpose": (1, 0) if is_transposed else None}
        return b.at_offsets(
            "xegpu.load_nd", [descriptor], on_access, [vector(tiling, element)], **own
        ).results[0]

    def store(stored: Value) -> None:
        b.at_offsets("xegpu.store_nd", [stored, descriptor], on_access, layout=b.consumed(tiling))

    return Location(load, store)


def _misordered(b: KernelBuilder, tiling: Tiling) -> Tiling:
    """Now and then, a layout for the descriptor's type that is not the layout of its access."""
    split = [axis for axis in tiling.shown if axis.grid > 1 and not axis.wraps]
    may_differ = len(split) > 1 and b.role is Role.WORKGROUP and b.annotated is Annotated.ALL
    if may_differ and b.violation("a descriptor whose layout is not that of its access", 0.03):
        return tiling.reordered
    return tiling


def _placement(b: KernelBuilder, held: Tiling, element: str, scope: str) -> tuple[list[int], Offsets]:
    """The sizes of the memory, and where the block starts. The hardware moves whole 32-bit words."""
    word = max(1, 32 // bits(element)) if b.scenario.has_lanes else 1
    steps = [*[1] * (held.rank - 1), word]
    offsets, sizes = [0] * held.rank, list(held.shape)
    if b.feature("offsets", 0.25, scope):
        offsets = [(1 + dim) * step for dim, step in enumerate(steps)]
        sizes = [size + 4 * step for size, step in zip(sizes, steps)]
    bounded = max(0, held.rank - 2)
    if held.shape[bounded] > 1 and b.feature("padding", 0.08, scope):
        sizes[bounded] = offsets[bounded] + held.shape[bounded] - 1
    if b.role is Role.PEEPHOLE and word > 1 and b.violation("a row that is no whole number of words", 0.05):
        sizes[-1] += 1
    starts: list[int | Value] = [*offsets]
    if b.feature("run-time offsets", 0.7 if b.counter else 0.15, scope):
        dim = b.pick(f"{scope}.moving dim", range(bounded, held.rank))
        moving = b.counter or scalars.below(b, 2, scope)
        starts[dim] = (
            b.value("arith.muli", [moving, b.index(word)], types.INDEX) if steps[dim] > 1 else moving
        )
    return sizes, starts


def _split_offsets(b: KernelBuilder, starts: Offsets, scope: str) -> tuple[Offsets, Offsets, bool]:
    """The offsets of the descriptor and of the access, and whether the descriptor is moved in between."""
    if not b.forms.has_moving_descriptors:
        return (), starts, False
    if b.feature("offsets on the descriptor", 0.02 if b.scenario.has_lanes else 0.1, scope):
        is_updated = b.flip(f"{scope}.updated", 0.4)
        twice = "offsets on both the descriptor and the access"
        return starts, starts if b.role is Role.WORKGROUP and b.violation(twice, 0.2) else (), is_updated
    return (), () if not any(starts) and b.feature("no offsets", 0.02, scope) else starts, False


def second_block(b: KernelBuilder, tiling: Tiling, element: str, scope: str) -> Value:
    """One of two blocks that lie side by side, and that one load fetches."""
    rows, columns = tiling.shape
    type = types.tensor_desc(tiling.shape, element, array_length=2)
    descriptor = _descriptor(b, scope, [rows, 2 * columns], type, ())
    shape = (2 * rows, columns) if b.forms.has_stacked_arrays else (2, rows, columns)
    both = b.at_offsets("xegpu.load_nd", [descriptor], [0, 0], [types.vector(shape, element)]).results
    if b.forms.has_stacked_arrays:
        where = {"offsets": (rows, 0), "sizes": tiling.shape, "strides": (1, 1)}
        return b.tiled("vector.extract_strided_slice", both, tiling, element, **where)
    return b.tiled("vector.extract", both, tiling, element, static_position=(1,))


def _descriptor(b: KernelBuilder, scope: str, sizes: Sequence[int], type: Type, offsets: Offsets) -> Value:
    """A descriptor of a new argument, which it reaches in one of several ways."""
    element, strides = type.scalar.text, row_major(sizes)
    memref = types.memref(sizes, element)
    if b.feature("raw pointer", 0.06, scope):
        if b.flip(f"{scope}.extracted", 0.4):
            address = b.value(
                "memref.extract_aligned_pointer_as_index", [b.argument(scope, memref)], types.INDEX
            )
            pointer = b.value("arith.index_cast", [address], types.ADDRESS)
        else:
            pointer = b.argument(scope, types.ADDRESS)
        return b.create_descriptor(pointer, type, offsets, sizes, strides)
    if b.feature("view", 0.3 if b.role is Role.PEEPHOLE else 0.08, scope):
        outer = [size + 4 for size in sizes]
        corner, pitches = [2 if dim + 1 < len(sizes) else 4 for dim in range(len(sizes))], row_major(outer)
        part = types.memref(sizes, element, pitches, sum(a * b for a, b in zip(corner, pitches)))
        whole = b.argument(scope, types.memref(outer, element))
        source = b.strided_view("memref.subview", whole, part, corner, sizes, [1] * len(sizes))
    elif b.feature("dynamic shape", 0.05, scope):
        source = b.value(
            "memref.cast", [b.argument(scope, memref)], types.memref([None] * len(sizes), element)
        )
        if not b.forms.has_implicit_dynamic_sizes:
            shape, pitch = ([b.index(each) for each in numbers] for numbers in (sizes, strides[:-1]))
            return b.create_descriptor(source, type, offsets, shape, [*pitch, 1])
    elif b.flip(f"{scope}.global", 0.03):
        given = b.argument(scope, types.memref(sizes, element, space=1))
        source = b.value("memref.memory_space_cast", [given], memref)
    else:
        source = b.argument(scope, memref)
    return b.create_descriptor(source, type, offsets)

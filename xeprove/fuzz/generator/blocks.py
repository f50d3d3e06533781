"""Loads and stores of a tiled value through a tensor descriptor."""

from xeprove.fuzz.generator.axes import LANES, Tiling
from xeprove.fuzz.generator.builder import Annotated, KernelBuilder, Location, bits, vector
from xeprove.fuzz.generator.descriptors import descriptor, placement
from xeprove.fuzz.generator.layouts import is_accepted
from xeprove.ir import types
from xeprove.ir.builder import Offsets
from xeprove.ir.core import Value
from xeprove.toolchain.release import Role

_OTHER_PACKING = "a block with a lane_data that no instruction has"
_ROUNDS_IN_A_BLOCK = "a block in which lanes take turns, where an instruction gives them neighbours"


def described(b: KernelBuilder, tiling: Tiling) -> Tiling | None:
    """The tiling as a descriptor's type can give it in this release, if it can."""
    if tiling.rank > 2 and not b.forms.has_batch_dims:
        return None
    return tiling if b.forms.has_sliced_descriptors else tiling.unsliced


def missing_instruction(b: KernelBuilder, tiling: Tiling, element: str, is_stored: bool) -> str | None:
    """A lane-level block op has no layout, so it serves only the hardware's. This says what differs."""
    if b.role is not Role.LANE and not (b.role is Role.PEEPHOLE and is_stored):
        return None
    *outer, columns = tiling.shown
    if tiling.id_count != LANES or tiling.rank != len(tiling.axes) or tiling.count < LANES:
        return "a block that is not shared out among 16 lanes"
    if any(axis.extent > 1 for axis in outer[:-1]):
        return "a block with several planes"
    packing = 32 // bits(element)
    if not outer:
        return None if columns.tile == 1 else _OTHER_PACKING
    rows = outer[-1]
    if columns.grid == LANES:
        # In a block wider than 16, a lane holds neighbouring columns. So there are no rounds along a row.
        if columns.rounds > 1 and b.role is Role.LANE:
            return _ROUNDS_IN_A_BLOCK
        is_packed = not is_stored and (rows.tile, columns.tile) == (packing, 1)
        return None if rows.tile == 1 or is_packed else _OTHER_PACKING
    if rows.grid != LANES or tiling.rank > 2:
        return "a block whose lanes lie as no instruction has them"
    if is_stored:
        return "a block store whose lanes lie along a column"
    if rows.extent != LANES:
        return _ROUNDS_IN_A_BLOCK
    return None if columns.tile == packing else _OTHER_PACKING


def can_transpose(b: KernelBuilder, tiling: Tiling, element: str) -> bool:
    if tiling.rank != 2 or bits(element) != 32 or b.annotated is not Annotated.ALL:
        return False
    if b.role is Role.PEEPHOLE or missing_instruction(b, tiling, element, is_stored=False):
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
    if is_transposed and held.shape == tiling.shape and b.flip(f"{scope}.layout of the value", 0.5):
        # The dialect does not say which of the two a descriptor has, and a square takes either.
        held = tiling
    layout_of = b.consumed if is_stored else b.produced
    sizes, starts = placement(b, held.shape, element, scope)
    on_descriptor, on_access, is_updated = _split_offsets(b, starts, scope)
    may_overhang = not b.features.isdisjoint({"padding", "run-time offsets"}) or is_updated or b.violations
    is_checked = bool(may_overhang) or not b.feature("no boundary check", 0.05, scope)
    type = types.tensor_desc(held.shape, element, layout_of(_misordered(b, held)), is_checked=is_checked)
    hints = b.cache_hints(scope)
    cells = descriptor(b, scope, [size + int(is_updated) for size in sizes], type, on_descriptor)
    if is_updated:
        (cells,) = b.at_offsets("xegpu.update_nd_offset", [cells], [1] * tiling.rank, [type]).results

    def load() -> Value:
        if b.flip(f"{scope}.prefetch", 0.08):
            b.at_offsets("xegpu.prefetch_nd", [cells], on_access, layout=b.consumed(held))
        own = {"layout": layout_of(tiling), "transpose": (1, 0) if is_transposed else None, **hints}
        return b.at_offsets("xegpu.load_nd", [cells], on_access, [vector(tiling, element)], **own).results[0]

    def store(stored: Value) -> None:
        b.at_offsets("xegpu.store_nd", [stored, cells], on_access, (), layout=b.consumed(tiling), **hints)

    return Location(load, store)


def _misordered(b: KernelBuilder, tiling: Tiling) -> Tiling:
    """Now and then, a layout for the descriptor's type that is not the layout of its access."""
    differs = tiling.id_steps != tiling.reordered.id_steps
    may_differ = differs and b.role is Role.WORKGROUP and b.annotated is Annotated.ALL
    if may_differ and b.violation("a descriptor whose layout is not that of its access", 0.03):
        return tiling.reordered
    return tiling


def _split_offsets(b: KernelBuilder, starts: Offsets, scope: str) -> tuple[Offsets, Offsets, bool]:
    """The offsets of the descriptor and of the access, and whether the descriptor is moved in between."""
    if not b.forms.has_moving_descriptors:
        return (), starts, False
    if b.feature("offsets on the descriptor", 0.02 if b.scenario.has_lanes else 0.1, scope):
        is_updated = b.flip(f"{scope}.updated", 0.4)
        twice = "offsets on both the descriptor and the access"
        return starts, starts if b.role is Role.WORKGROUP and b.violation(twice, 0.2) else (), is_updated
    return (), () if not any(starts) and b.feature("no offsets", 0.02, scope) else starts, False


def has_arrays(b: KernelBuilder, tiling: Tiling, element: str) -> bool:
    """Whether a load of two such blocks can be written. A layout fits its result only if that has rank 2."""
    if not (tiling.rank == len(tiling.axes) == 2 and is_accepted(b, tiling)):
        return False
    has_instruction = not missing_instruction(b, tiling, element, is_stored=False)
    is_plain = not tiling.shown[0].wraps and not (b.scenario.has_lanes and tiling.shown[0].grid > 1)
    return b.is_bare or (b.forms.has_stacked_arrays and has_instruction and is_plain)


def second_block(b: KernelBuilder, tiling: Tiling, element: str, scope: str) -> Value:
    """One of two blocks that lie side by side, and that one load fetches."""
    rows, columns = tiling.shape
    layout = b.produced(tiling)
    cells = descriptor(b, scope, [rows, 2 * columns], types.tensor_desc(tiling.shape, element, layout, 2))
    shape = (2 * rows, columns) if b.forms.has_stacked_arrays else (2, rows, columns)
    both = b.at_offsets("xegpu.load_nd", [cells], [0, 0], [types.vector(shape, element)], layout=layout)
    if b.forms.has_stacked_arrays:
        where = {"offsets": (rows, 0), "sizes": tiling.shape, "strides": (1, 1)}
        return b.tiled("vector.extract_strided_slice", both.results, tiling, element, **where)
    return b.tiled("vector.extract", both.results, tiling, element, static_position=(1,))

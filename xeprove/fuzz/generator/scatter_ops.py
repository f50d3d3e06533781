"""Gathers and scatters of a tiled value. No two of its elements share a cell."""

from xeprove.fuzz.generator import constants, scalars
from xeprove.fuzz.generator.axes import LANES, Tiling
from xeprove.fuzz.generator.builder import KernelBuilder, Location, bits
from xeprove.fuzz.generator.choices import Scenario
from xeprove.fuzz.generator.layouts import is_accepted
from xeprove.ir import types
from xeprove.ir.core import Value
from xeprove.toolchain.release import Role


def scattered(b: KernelBuilder, tiling: Tiling, element: str, scope: str, is_stored: bool) -> Location:
    chunk = _chunk(b, tiling, element, scope)
    outer = tiling.changed(-1, hidden=True) if chunk > 1 else tiling
    outer = outer.unsliced or outer
    stride = chunk * b.pick(f"{scope}.stride", (1, 2), 0.2)
    offsets = constants.counting(b, outer, stride, scope)
    is_moving = b.feature("run-time offsets", 0.7 if b.counter else 0.08, scope)
    if is_moving:
        start = b.tiled("vector.broadcast", [scalars.moving(b, scope)], outer, "index")
        offsets = b.tiled("arith.addi", [offsets, start], outer, "index")
    is_masked = (is_stored or chunk == 1) and b.feature("partial mask", 0.25, scope)
    mask = (constants.partial_mask if is_masked else constants.full_mask)(b, outer, scope)
    is_raw = b.feature("raw pointer", 0.1, scope)
    memory = types.memref([outer.count * stride + (2 if is_moving else 0)], element)
    place = [b.argument(scope, types.ADDRESS if is_raw else memory), offsets]
    own: dict[str, object] = {"chunk_size": chunk if b.forms.has_chunk_size else None}
    if (
        b.forms.has_contiguity
        and stride == 1
        and not is_moving
        and tiling.shape[-1] % 2 == 0
        and b.feature("contiguity", 0.15, scope)
    ):
        own["contiguity"] = 2
    if _can_describe(b, tiling, outer, element) and b.feature("scattered descriptor", 0.4, scope):
        type = types.scattered_desc(tiling.shape, element, b.produced(tiling), chunk)
        place, own = [b.value("xegpu.create_tdesc", place, type)], {}
        if b.flip(f"{scope}.updated", 0.4):
            place = [b.value("xegpu.update_offset", [*place, constants.splat(b, outer, "index", 0)], type)]

    def load() -> Value:
        if b.flip(f"{scope}.prefetch", 0.05):
            layout = b.consumed(outer) if b.forms.has_anchor_layouts_only else None
            alignment = 4 if place[0].type == types.ADDRESS else None
            b.op("xegpu.prefetch", place, offset_align_byte=alignment, layout=layout)
        loaded = b.tiled("xegpu.load", [*place, mask], tiling, element, layout=b.produced(tiling), **own)
        if not is_masked or chunk > 1:
            return loaded
        # A masked-off position has no value, so it must not be used.
        return b.tiled("arith.select", [mask, loaded, constants.splat(b, tiling, element)], tiling, element)

    def store(stored: Value) -> None:
        operands = {0: tiling, 2: outer, 3: outer} if own else {}
        layouts = {f"layout_operand_{n}": b.produced(each) for n, each in operands.items()}
        b.op("xegpu.store", [stored, *place, mask], (), layout=b.consumed(tiling), **own, **layouts)

    return Location(load, store)


def _can_describe(b: KernelBuilder, tiling: Tiling, outer: Tiling, element: str) -> bool:
    if not b.forms.has_moving_descriptors or b.scenario is not Scenario.BLOCKING:
        return False
    return outer.rank == 1 < outer.count and bits(element) == 32 and is_accepted(b, tiling)


def _chunk(b: KernelBuilder, tiling: Tiling, element: str, scope: str) -> int:
    """How many neighbours each offset moves. A chunk belongs to one id, and fills 32-bit words."""
    last = tiling.shown[-1]
    if not b.forms.has_chunk_size or tiling.rank != 2 or last.extent == 1 or last.extent * bits(element) % 32:
        return 1
    if b.is_bare and tiling.shape[0] != LANES:
        return 1
    if not b.feature("chunks", 0.8 if last.grid == 1 or b.is_bare else 0.2, scope):
        return 1
    # Only blocking is meant to cut a chunk. A lane's tile is its packing, and may be a part of one.
    is_cut = b.role is Role.WORKGROUP or (b.role is Role.LANE and last.grid > 1 and not b.is_bare)
    if is_cut and last.tile != last.extent:
        b.violations.add("a layout that splits a chunk")
    return last.extent

"""Gathers and scatters of a tiled value. No two of its elements share a cell."""

from xeprove.fuzz.choices import Target
from xeprove.fuzz.generator import constants
from xeprove.fuzz.generator.axes import Tiling
from xeprove.fuzz.generator.builder import BITS, LANES, Builder, Place, attributes, shaped, vector
from xeprove.fuzz.generator.layouts import is_accepted


def scattered(b: Builder, tiling: Tiling, element: str, scope: str) -> Place:
    chunk = _chunk(b, tiling, element, scope)
    outer = tiling.changed(-1, hidden=True) if chunk > 1 else tiling
    outer = outer.unsliced or outer
    stride = chunk * b.pick(f"{scope}.stride", (1, 2), 0.2)
    offsets = constants.counting(b, outer, stride)
    is_masked = b.corner("partial mask", 0.25, scope) if scope == "dst" or chunk == 1 else False
    mask = (constants.partial_mask if is_masked else constants.full_mask)(b, outer, scope)
    memory = "i64" if b.corner("raw pointer", 0.1, scope) else f"memref<{outer.count * stride}x{element}>"
    base, value, indices = b.argument(scope, memory), vector(tiling, element), vector(outer, "index")
    size = f"chunk_size = {chunk} : i64"
    operand, types = f"{base}[{offsets}]", f"{memory}, {indices}"
    can_describe = b.target is Target.BLOCKING and outer.rank == 1 < outer.count and is_accepted(b, tiling)
    if can_describe and BITS[element] == 32 and b.corner("scattered descriptor", 0.4, scope):
        encoding = f"#xegpu.scatter_tdesc_attr<{size if chunk > 1 else ''}>"
        kind = f"!xegpu.tensor_desc<{shaped(tiling.shape, element)}, {encoding}, {b.alias(tiling)}>"
        operand = b.let(f"xegpu.create_tdesc {base}, {offsets} : {types} -> {kind}")
        if b.flip(f"{scope}.updated", 0.4):
            operand = b.let(
                f"xegpu.update_offset {operand}, {constants.splat(b, outer, 'index', 0)} : {kind}, {indices}"
            )
        types, size = kind, ""
    own = attributes(size, b.entry("layout", tiling), inherent=True)
    masks = vector(outer, "i1")

    def load() -> str:
        if b.flip(f"{scope}.prefetch", 0.05):
            b.do(f"xegpu.prefetch {operand}{' <{offset_align_byte = 4}>' * (types[:3] == 'i64')} : {types}")
        loaded = b.op(f"xegpu.load {operand}, {mask}{own}", tiling, f"{types}, {masks} -> {value}")
        if not is_masked or chunk > 1:
            return loaded
        # A masked-off position has no value, so it must not be used.
        other = constants.splat(b, tiling, element)
        return b.op(f"arith.select {mask}, {loaded}, {other}", tiling, f"{masks}, {value}")

    def store(stored: str) -> None:
        layouts = {0: tiling, 2: outer, 3: outer} if size else {}
        tags = attributes(*(b.entry(f"layout_operand_{n}", each) for n, each in layouts.items()))
        b.do(f"xegpu.store {stored}, {operand}, {mask}{own}{tags} : {value}, {types}, {masks}")

    return Place(load, store)


def _chunk(b: Builder, tiling: Tiling, element: str, scope: str) -> int:
    """How many neighbours each offset moves. A chunk belongs to one worker, and fills 32-bit words."""
    last = tiling.shown[-1]
    if tiling.rank != 2 or last.extent == 1 or last.extent * BITS[element] % 32:
        return 1
    if b.is_bare and tiling.shape[0] != LANES:
        return 1
    if not b.corner("chunks", 0.8 if last.grid == 1 or b.is_bare else 0.2, scope):
        return 1
    # Only blocking is meant to cut a chunk. A lane's tile is its packing, and may be a part of one.
    is_cut = b.target is Target.WORKGROUP or (b.target is Target.LANES and last.grid > 1)
    if is_cut and last.tile != last.extent:
        b.flaws.add("a layout that splits a chunk")
    return last.extent

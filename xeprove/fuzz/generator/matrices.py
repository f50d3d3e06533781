"""Loads and stores of a tiled value through a matrix in shared memory."""

from collections.abc import Callable
from dataclasses import replace

from xeprove.fuzz.generator.axes import Tiling
from xeprove.fuzz.generator.builder import BITS, Builder, Place, attributes, listed, shaped, vector


def matrix(b: Builder, tiling: Tiling, element: str, scope: str) -> Place:
    margin = 2 * b.corner("offsets", 0.25, scope)
    sizes = [n + margin for n in tiling.shape]
    strides = f", #xegpu.mem_layout<stride = [1, {sizes[0]}]>" if b.corner("column-major", 0.1, scope) else ""
    kind = f"!xegpu.mem_desc<{shaped(sizes, element)}{strides}>"
    return _in_matrix(b, tiling, element, b.argument(scope, kind), kind, (margin // 2, margin))


def _in_matrix(
    b: Builder, tiling: Tiling, element: str, base: str, kind: str, offsets: tuple[int, int] = (0, 0)
) -> Place:
    # Subgroup distribution takes offsets only as operands.
    at = listed([b.index(each) for each in offsets] if b.target.has_lanes else offsets)
    types = f"{kind}, index, index" if b.target.has_lanes else kind
    operand = f"{base}{at}{attributes(b.entry('layout', tiling), inherent=True)}"
    value = vector(tiling, element)
    return Place(
        lambda: b.let(f"xegpu.load_matrix {operand} : {types} -> {value}"),
        lambda stored: b.do(f"xegpu.store_matrix {stored}, {operand} : {value}, {types}"),
    )


def staged(b: Builder, tiling: Tiling, element: str, operand: Callable[[Tiling, str], str]) -> str | None:
    """The value changes hands in shared memory, across a barrier."""
    if tiling.rank != 2 or b.is_bare:
        return None
    before = Tiling(tuple(replace(axis, speed=-axis.speed) for axis in tiling.axes))
    before = before if b.flip("staged.reordered", 0.5) else tiling
    value = operand(before, element)
    memory = f"memref<{tiling.count * BITS[element] // 8}xi8, 3>"
    kind = f"!xegpu.mem_desc<{shaped(tiling.shape, element)}>"
    room = b.let(f"{b.pick('staged.room', ('memref.alloca', 'memref.alloc'))}() : {memory}")
    if b.flip("staged.view", 0.2):
        room = b.let(f"memref.view {room}[{b.index(0)}][] : {memory} to {memory}")
    shared = b.let(f"xegpu.create_mem_desc {room} : {memory} -> {kind}")
    _in_matrix(b, before, element, shared, kind).store(value)
    if b.flip("staged.fence", 0.2):
        b.do("xegpu.fence memory_kind = slm, fence_scope = workgroup")
    if b.flip("staged.named barrier", 0.15):
        _named_barrier(b)
    b.do("gpu.barrier")
    return _in_matrix(b, tiling, element, shared, kind).load()


def _named_barrier(b: Builder) -> None:
    b.do("xegpu.alloc_nbarrier 1")
    number, count = (b.let(f"arith.constant {each} : i8") for each in (0, b.subgroups))
    barrier = b.let(f"xegpu.init_nbarrier {number}, {count} : i8, i8 -> !xegpu.nbarrier")
    for verb in ("arrive", "wait"):
        b.do(f"xegpu.nbarrier_{verb} {barrier} : !xegpu.nbarrier")

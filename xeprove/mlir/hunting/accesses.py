"""Loads and stores of a tiled value: by block, through a matrix, or scattered."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from xeprove.mlir.hunting import constants, scalars
from xeprove.mlir.hunting.builder import BITS, LANES, Builder, attributes, listed, shaped, vector
from xeprove.mlir.hunting.layouts import is_accepted
from xeprove.mlir.hunting.recipe import Target
from xeprove.mlir.hunting.tiling import Tiling


@dataclass(frozen=True)
class Place:
    """Cells of an argument, one for each element of a value."""

    load: Callable[[], str]
    store: Callable[[str], None]


def place(b: Builder, tiling: Tiling, element: str, scope: str, is_stored: bool) -> Place:
    kinds: dict[str, Callable[[Builder, Tiling, str, str], Place]] = {}
    plain = tiling.unsliced
    if plain and tiling.rank <= 2 and is_accepted(b, plain):
        if _has_instruction(b, plain, element, is_stored):
            kinds["block"] = block
        elif b.flaw("a lane layout that no block instruction has", 0.1):
            return block(b, tiling, element, scope)
    if tiling.rank == 2 and not b.is_bare:
        kinds["matrix"] = matrix
    kinds["scattered"] = scattered
    return kinds[b.pick(f"{scope}.access", list(kinds), 0.3)](b, tiling, element, scope)


def _has_instruction(b: Builder, tiling: Tiling, element: str, is_stored: bool) -> bool:
    """A lane-level block op has no layout, so it can only serve those that the hardware has."""
    if not b.target.has_lanes:
        return True
    grid, tile = tuple(each.grid for each in tiling.axes), tuple(each.tile for each in tiling.axes)
    packing = 32 // BITS[element]
    if grid[-1] == LANES:
        is_packed = not is_stored and tile == (packing, 1)
        return is_packed or (set(tile[:-1]) <= {1} and tile[-1] == max(1, 16 // BITS[element]))
    return not is_stored and grid == (LANES, 1) and tile == (1, packing)


def block(b: Builder, whole: Tiling, element: str, scope: str, transposed: bool = False) -> Place:
    """With `transposed`, the descriptor has the transpose of the value's shape and layout."""
    tiling = whole.unsliced or whole
    held = tiling.permuted((1, 0)) if transposed else tiling
    offsets = [0] * tiling.rank
    sizes = list(held.shape)
    if b.corner("offsets", 0.25, scope):
        offsets, sizes = [1 + dim for dim in range(held.rank)], [n + 4 for n in sizes]
    if b.corner("padding", 0.08, scope):
        sizes[0] = max(1, offsets[0] + held.shape[0] - 1)
    at = listed(
        [scalars.below(b, 3, scope), *offsets[1:]] if b.corner("run-time offsets", 0.12, scope) else offsets
    )
    source = _base(b, scope, sizes, element)
    kind = f"!xegpu.tensor_desc<{', '.join(filter(None, [shaped(held.shape, element), b.alias(held)]))}>"
    on_descriptor, on_access = "", at
    if b.corner("offsets on the descriptor", 0.02 if b.target.has_lanes else 0.1, scope):
        on_descriptor, on_access = (
            at,
            at if b.flaw("offsets on both the descriptor and the access", 0.2) else "",
        )
    elif at == listed([0] * tiling.rank) and b.corner("no offsets", 0.02, scope):
        on_access = ""
    descriptor = b.let(f"xegpu.create_nd_tdesc {source[0]}{on_descriptor}{source[1]} -> {kind}")
    if on_descriptor and b.flip(f"{scope}.updated", 0.4):
        descriptor = b.let(f"xegpu.update_nd_offset {descriptor}, {listed([1] * tiling.rank)} : {kind}")
    operand, value = f"{descriptor}{on_access}", vector(tiling, element)

    def load() -> str:
        if b.flip(f"{scope}.prefetch", 0.08):
            b.do(f"xegpu.prefetch_nd {operand}{attributes(b.entry('layout', held), inherent=True)} : {kind}")
        order = "transpose = array<i64: 1, 0>" if transposed else ""
        own = attributes(b.entry("layout", tiling), order, inherent=True)
        return b.let(f"xegpu.load_nd {operand}{own} : {kind} -> {value}")

    def store(stored: str) -> None:
        own = attributes(b.entry("layout", tiling), inherent=True)
        b.do(f"xegpu.store_nd {stored}, {operand}{own} : {value}, {kind}")

    return Place(load, store)


def _base(b: Builder, scope: str, sizes: list[int], element: str) -> tuple[str, str]:
    """The source of a descriptor, and what follows its offsets."""
    if b.corner("raw pointer", 0.06, scope):
        strides = [sizes[-1], 1][-len(sizes) :]
        return b.argument(scope, "i64"), f", shape : {listed(sizes)}, strides : {listed(strides)} : i64"
    kind = f"memref<{shaped(sizes, element)}>"
    return b.argument(scope, kind), f" : {kind}"


def matrix(b: Builder, tiling: Tiling, element: str, scope: str) -> Place:
    margin = 2 * b.corner("offsets", 0.25, scope)
    sizes = [n + margin for n in tiling.shape]
    strides = f", #xegpu.mem_layout<stride = [1, {sizes[0]}]>" if b.corner("column-major", 0.1, scope) else ""
    kind = f"!xegpu.mem_desc<{shaped(sizes, element)}{strides}>"
    return in_matrix(b, tiling, element, b.argument(scope, kind), kind, (margin // 2, margin))


def in_matrix(
    b: Builder, tiling: Tiling, element: str, base: str, kind: str, offsets: tuple[int, int] = (0, 0)
) -> Place:
    # Subgroup distribution takes offsets only as operands.
    at = listed([b.index(each) for each in offsets] if b.target.has_lanes else offsets)
    types = f"{kind}, index, index" if b.target.has_lanes else kind
    operand, value = (
        f"{base}{at}{attributes(b.entry('layout', tiling), inherent=True)}",
        vector(tiling, element),
    )
    return Place(
        lambda: b.let(f"xegpu.load_matrix {operand} : {types} -> {value}"),
        lambda stored: b.do(f"xegpu.store_matrix {stored}, {operand} : {value}, {types}"),
    )


def _chunk(b: Builder, tiling: Tiling, element: str, scope: str) -> int:
    """How many neighbours each offset moves. A chunk belongs to one worker, and fills 32-bit words."""
    last = tiling.shown[-1]
    if tiling.rank != 2 or last.extent == 1 or last.extent * BITS[element] % 32:
        return 1
    if b.is_bare and tiling.shape[0] != LANES:
        return 1
    if not b.corner("chunks", 0.8 if last.grid == 1 or b.is_bare else 0.2, scope):
        return 1
    if last.grid > 1 and last.tile != last.extent and not b.is_bare:
        b.flaws.add("a chunk that is split between workers")
    return last.extent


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
    can_describe = b.target is Target.BLOCKING and outer.rank == 1 and is_accepted(b, tiling)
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


def source(b: Builder, tiling: Tiling, element: str, scope: str) -> str:
    """A value that no other op computes: mostly a load."""
    if how := b.pick(f"{scope}.kind", ("", *constants.KINDS), 0.25):
        return constants.made(b, how, tiling, element, scope)
    plain = tiling.unsliced
    if plain and _can_transpose(b, plain, element) and b.corner("transposed load", 0.12, scope):
        return block(b, plain, element, scope, transposed=True).load()
    return place(b, tiling, element, scope, is_stored=False).load()


def _can_transpose(b: Builder, tiling: Tiling, element: str) -> bool:
    if tiling.rank != 2 or BITS[element] != 32 or b.target.has_lanes:
        return False
    return is_accepted(b, tiling) and is_accepted(b, tiling.permuted((1, 0)))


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
    shared = b.let(f"xegpu.create_mem_desc {room} : {memory} -> {kind}")
    in_matrix(b, before, element, shared, kind).store(value)
    if b.flip("staged.fence", 0.2):
        b.do("xegpu.fence memory_kind = slm, fence_scope = workgroup")
    b.do("gpu.barrier")
    return in_matrix(b, tiling, element, shared, kind).load()

"""Loads and stores of a tiled value through a tensor descriptor."""

from xeprove.fuzz.choices import Target
from xeprove.fuzz.generator import scalars
from xeprove.fuzz.generator.axes import Tiling
from xeprove.fuzz.generator.builder import BITS, LANES, Builder, Place, attributes, listed, shaped, vector
from xeprove.fuzz.generator.layouts import is_accepted


def has_instruction(b: Builder, tiling: Tiling, element: str, is_stored: bool) -> bool:
    """A lane-level block op has no layout, so it can only serve those that the hardware has."""
    if not b.target.has_lanes:
        return True
    grid, tile = tuple(each.grid for each in tiling.axes), tuple(each.tile for each in tiling.axes)
    packing = 32 // BITS[element]
    if grid[-1] == LANES:
        is_packed = not is_stored and tile == (packing, 1)
        return is_packed or (set(tile[:-1]) <= {1} and tile[-1] == max(1, 16 // BITS[element]))
    return not is_stored and grid == (LANES, 1) and tile == (1, packing)


def can_transpose(b: Builder, tiling: Tiling, element: str) -> bool:
    if tiling.rank != 2 or BITS[element] != 32 or b.target.has_lanes:
        return False
    return is_accepted(b, tiling) and is_accepted(b, tiling.permuted((1, 0)))


def block(b: Builder, whole: Tiling, element: str, scope: str, transposed: bool = False) -> Place:
    """With `transposed`, the descriptor has the transpose of the value's shape and layout."""
    tiling = whole.unsliced or whole
    held = tiling.permuted((1, 0)) if transposed else tiling
    offsets = [0] * tiling.rank
    sizes = list(held.shape)
    if b.corner("offsets", 0.25, scope):
        offsets, sizes = [1 + dim for dim in range(held.rank)], [n + 4 for n in sizes]
    if held.shape[0] > 1 and b.corner("padding", 0.08, scope):
        sizes[0] = offsets[0] + held.shape[0] - 1
    starts: list[int | str] = [*offsets]
    if b.corner("run-time offsets", 0.7 if b.counter else 0.15, scope):
        starts[b.pick(f"{scope}.moving dim", range(tiling.rank))] = b.counter or scalars.below(b, 2, scope)
    at = listed(starts)
    is_early = b.corner("offsets on the descriptor", 0.02 if b.target.has_lanes else 0.1, scope)
    is_updated = is_early and b.flip(f"{scope}.updated", 0.4)
    source = _base(b, scope, [size + is_updated for size in sizes], element)
    kind = f"!xegpu.tensor_desc<{', '.join(filter(None, [shaped(held.shape, element), b.alias(held)]))}>"
    on_descriptor, on_access = "", at
    if is_early:
        is_doubled = b.target is Target.WORKGROUP and b.flaw(
            "offsets on both the descriptor and the access", 0.2
        )
        on_descriptor, on_access = at, at * is_doubled
    elif at == listed([0] * tiling.rank) and b.corner("no offsets", 0.02, scope):
        on_access = ""
    descriptor = b.let(f"xegpu.create_nd_tdesc {source[0]}{on_descriptor}{source[1]} -> {kind}")
    if is_updated:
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


def second_block(b: Builder, tiling: Tiling, element: str, scope: str) -> str:
    """One of two blocks that lie side by side, and that one load fetches."""
    rows, columns = tiling.shape
    base, rest = _base(b, scope, [rows, 2 * columns], element)
    encoding = "#xegpu.block_tdesc_attr<array_length = 2 : i64>"
    kind = f"!xegpu.tensor_desc<{shaped(tiling.shape, element)}, {encoding}>"
    descriptor, both = (
        b.let(f"xegpu.create_nd_tdesc {base}{rest} -> {kind}"),
        shaped((2, rows, columns), element),
    )
    loaded = b.let(f"xegpu.load_nd {descriptor}[0, 0] : {kind} -> vector<{both}>")
    return b.op(f"vector.extract {loaded}[1]", tiling, f"{vector(tiling, element)} from vector<{both}>")


def _base(b: Builder, scope: str, sizes: list[int], element: str) -> tuple[str, str]:
    """The source of a descriptor, and what follows its offsets."""
    kind = f"memref<{shaped(sizes, element)}>"
    if b.corner("raw pointer", 0.06, scope):
        if b.flip(f"{scope}.extracted", 0.4):
            address = b.let(
                f"memref.extract_aligned_pointer_as_index {b.argument(scope, kind)} : {kind} -> index"
            )
            pointer = b.let(f"arith.index_cast {address} : index to i64")
        else:
            pointer = b.argument(scope, "i64")
        return pointer, f", shape : {listed(sizes)}, strides : {listed([sizes[-1], 1][-len(sizes) :])} : i64"
    if b.flip(f"{scope}.global", 0.03):
        outer = f"memref<{shaped(sizes, element)}, 1>"
        return b.let(f"memref.memory_space_cast {b.argument(scope, outer)} : {outer} to {kind}"), f" : {kind}"
    return b.argument(scope, kind), f" : {kind}"

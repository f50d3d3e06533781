"""Kernels for the conversion to XeVM: what one lane runs, with one XeGPU op in a form that hardware has."""

from math import prod

from xeprove.fuzz.generator import constants, descriptors, matrices
from xeprove.fuzz.generator.axes import LANES
from xeprove.fuzz.generator.builder import KernelBuilder, Location, bits
from xeprove.ir import types
from xeprove.ir.attributes import scalar_type
from xeprove.ir.core import Opaque, Type, Value
from xeprove.xegpu.indices import Shape


def write(b: KernelBuilder) -> None:
    lane = b.value("gpu.lane_id", (), types.INDEX)
    kinds = [*["block"] * 6, *["scattered", "matrix"] * 4, "dpas", "dpas"]
    if b.forms.has_scaled_dpas:
        kinds.append("narrowing")
    if b.forms.has_lane_shuffle:
        kinds.append("shuffle")
    kind = b.pick("op", kinds)
    if kind in _COMPUTATIONS:
        _COMPUTATIONS[kind](b, lane)
        return
    is_stored = b.flip("stores", 0.4)
    element = b.pick("element", ("i32", "f32", "f16", "bf16", "i16", "i8", "i8"), 0.6)
    if kind == "block" and not is_stored and b.forms.has_batch_dims and b.feature("4-bit type", 0.08):
        element = "i4"
    elif bits(element) < 32:
        b.features.add("narrow type")
    type, cells = _ACCESSES[kind](b, lane, element, is_stored)
    own = _own_row(b, lane, type, "src" if is_stored else "dst")
    source, target = (own, cells) if is_stored else (cells, own)
    target.store(source.load())


def _own_row(b: KernelBuilder, lane: Value, type: Type, name: str) -> Location:
    """A buffer with one row for each lane, which only ops of other dialects touch."""
    memory = b.argument(name, types.memref([LANES, type.count], type.scalar.text))
    at, flat = [lane, b.index(0)], types.vector([type.count], type.scalar.text)

    def reshaped(value: Value, result: Type) -> Value:
        return value if value.type == result else b.value("vector.shape_cast", [value], result)

    return Location(
        lambda: reshaped(b.read("vector.load", memory, at, flat), type),
        lambda value: b.write("vector.store", reshaped(value, flat), memory, at),
    )


def _block(b: KernelBuilder, lane: Value, element: str, is_stored: bool) -> tuple[Type, Location]:
    width, flags, blocks = bits(element), dict[str, object](), 1
    tile: Shape
    if width >= 8 and b.feature("rank 1", 0.15):
        tile = (LANES * b.pick("slots", (2, 4, 8), 0.3),)
    elif not is_stored and width >= 16 and b.layout_feature("transposed load", 0.2):
        tile, flags = (b.pick("rows", (16, 32), 0.3), 256 // width), {"transpose": (1, 0)}
    elif not is_stored and width in (8, 16) and b.layout_feature("packed load", 0.3):
        tile, flags = (256 // width, LANES), {"packed": True}
    else:
        tile = (b.pick("rows", (2, 1, 4, 8), 0.5), max(LANES, 256 // width))
        if width == 32 and tile[0] > 1 and not is_stored and b.layout_feature("narrow block", 0.2):
            tile = (tile[0], LANES // 2)
    may_repeat = len(tile) == 2 and not is_stored and width in (8, 16) and "transpose" not in flags
    if may_repeat and b.layout_feature("array of blocks", 0.25):
        blocks = 2
    covered = (*tile[:-1], blocks * tile[-1])
    if len(tile) == 2 and not flags and b.forms.has_batch_dims and b.feature("rank 3", 0.3):
        tile, covered = (1, *tile), (1, *covered)
    sizes, starts = descriptors.placement(b, covered, element, "mem")
    described = descriptors.descriptor(b, "mem", sizes, types.tensor_desc(tile, element, None, blocks))
    type = types.vector([prod(covered) // LANES], element)
    return type, Location(
        lambda: b.at_offsets("xegpu.load_nd", [described], starts, [type], **flags).results[0],
        lambda value: b.at_offsets("xegpu.store_nd", [value, described], starts),
    )


def _scaled(b: KernelBuilder, value: Value, factor: int) -> Value:
    return value if factor == 1 else b.value("arith.muli", [value, b.index(factor)], types.INDEX)


def _scattered(b: KernelBuilder, lane: Value, element: str, is_stored: bool) -> tuple[Type, Location]:
    """Each lane has one offset, or a chunk, or two offsets that are neighbours or a round apart."""
    chunk = 2 if b.forms.has_chunk_size and b.layout_feature("chunks", 0.3) else 1
    count = 2 if chunk == 1 and b.layout_feature("several offsets", 0.3) else 1
    is_apart = count > 1 and b.layout_feature("rounds", 0.5)
    offsets = [_scaled(b, lane, 1 if is_apart else chunk * count)]
    if count > 1:
        offsets.append(b.value("arith.addi", [offsets[0], b.index(LANES if is_apart else 1)], types.INDEX))
    type, masks = types.vector([chunk * count], element), types.vector([count], "i1")
    is_masked = chunk == 1 and b.feature("partial mask", 0.3)
    if is_masked:
        mask = b.value("vector.broadcast", [b.compare("ult", lane, b.index(5))], masks)
    else:
        mask = b.constant(masks, True)
    place = [
        _flat_memory(b, LANES * chunk * count, element),
        b.value("vector.from_elements", offsets, types.vector([count], "index")),
        mask,
    ]
    own = {"chunk_size": chunk if chunk > 1 else None, **b.cache_hints("mem")}

    def load() -> Value:
        loaded = b.value("xegpu.load", place, type, **own)
        return b.value("arith.select", [mask, loaded, b.constant(type, 3)], type) if is_masked else loaded

    return type, Location(load, lambda value: b.op("xegpu.store", [value, *place], (), **own))


def _flat_memory(b: KernelBuilder, size: int, element: str) -> Value:
    if b.feature("raw pointer", 0.15):
        return b.argument("mem", types.ADDRESS)
    if b.feature("shared memory", 0.15):
        return b.argument("mem", types.memref([size], element, space=types.SHARED))
    stride = 2 if b.feature("strided view", 0.15) else 1
    if b.feature("view", 0.3) or stride > 1:
        offset = None if b.feature("run-time offsets", 0.3) else 4
        return b.argument("mem", types.memref([size], element, [stride], offset))
    return b.argument("mem", types.memref([size], element))


def _matrix(b: KernelBuilder, lane: Value, element: str, is_stored: bool) -> tuple[Type, Location]:
    """Lane l has column l or, under `subgroup_block_io`, the subgroup moves rows together."""
    sizes: Shape = (4, 2 * LANES)
    if b.forms.has_batch_dims and b.feature("rank 3", 0.2):
        sizes = (b.pick("planes", (4, 8, 2)), *sizes)
    is_column_major = len(sizes) == 2 and b.feature("column-major", 0.3)
    block = (2, LANES) if len(sizes) == 2 and b.feature("blocked matrix", 0.3) else ()
    base = matrices.shared(b, "mem", sizes, element, (1, sizes[0]) if is_column_major else (), block)
    row = 2 if b.feature("offsets", 0.5) else 0
    is_collective = bool(block) and not is_column_major and b.layout_feature("subgroup_block_io", 0.4)
    shape, column = [1] * len(sizes), lane
    if is_collective:
        shape, column = [2], b.index(LANES if row else 0)
    elif b.layout_feature("several elements", 0.5):
        # They are neighbours in memory, unless they lie along the other dimension.
        is_along_rows = is_column_major != b.layout_feature("across the fast dim", 0.3)
        shape[-2 if is_along_rows else -1] = 2
        if not is_along_rows and b.layout_feature("2-D access", 0.2):
            shape[-2] = 2
            b.layout_features.add("across the fast dim")
        column = lane if is_along_rows else _scaled(b, lane, 2)
    at = [*[b.index(row // 2)] * (len(sizes) - 2), b.index(row), column]
    type, own = types.vector(shape, element), {"subgroup_block_io": is_collective or None}
    return type, Location(
        lambda: b.at_offsets("xegpu.load_matrix", [base], at, [type], **own).results[0],
        lambda value: b.at_offsets("xegpu.store_matrix", [value, base], at, (), **own),
    )


_ACCESSES = {"block": _block, "scattered": _scattered, "matrix": _matrix}


def _dpas(b: KernelBuilder, lane: Value) -> None:
    factor, rows = b.pick("dpas.factors", ("f16", "bf16", "i8"), 0.4), b.pick("rows", (1, 2, 4, 8), 0.6)
    depth, element = 256 // bits(factor), "f32" if scalar_type(factor).kind == "float" else "i32"
    result = types.vector([rows], element)
    given = {"lhs": types.vector([rows * depth // LANES], factor), "rhs": types.vector([depth], factor)}
    if b.feature("accumulator", 0.6):
        given["acc"] = result
    operands = [_own_row(b, lane, type, name).load() for name, type in given.items()]
    _own_row(b, lane, result, "dst").store(b.value("xegpu.dpas", operands, result))


def _narrowing(b: KernelBuilder, lane: Value) -> None:
    """Sixteen halves become small floats, whose bytes are stored, or the reverse."""
    b.chip, half = "cri", b.pick("halves", ("f16", "bf16"))
    wide, small = (
        types.vector([16], each) for each in (half, b.pick("narrowing.to", constants.SMALL_FLOATS))
    )
    packed = types.vector([2 * small.scalar.bits], "i8")
    if b.flip("widens", 0.5):
        source = b.value("vector.bitcast", [_own_row(b, lane, packed, "src").load()], small)
        _own_row(b, lane, wide, "dst").store(b.value("arith.extf", [source], wide))
    else:
        result = b.value("arith.truncf", [_own_row(b, lane, wide, "src").load()], small)
        _own_row(b, lane, packed, "dst").store(b.value("vector.bitcast", [result], packed))


def _shuffle(b: KernelBuilder, lane: Value) -> None:
    element = b.pick("element", ("i16", "f16", "i8"))
    type = types.vector([b.pick("word", (32, 64), 0.3) // bits(element)], element)
    mode = Opaque("xegpu.lane_shuffle_mode", b.pick("mode", ("pack", "unpack")))
    shuffled = b.value("xegpu.lane_shuffle", [_own_row(b, lane, type, "src").load()], type, mode=mode)
    _own_row(b, lane, type, "dst").store(shuffled)


_COMPUTATIONS = {"dpas": _dpas, "narrowing": _narrowing, "shuffle": _shuffle}

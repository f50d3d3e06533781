"""Every place where a kernel states a layout, with the shape that the layout really describes."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from xeprove.frontends.kernel.kernels import Kernel
from xeprove.ir.core import Op, Type, Value
from xeprove.ir.xegpu import (
    BLOCK_ACCESSES,
    MATRIX_ACCESSES,
    PRODUCTS,
    SCATTERED_ACCESSES,
    BlockAccess,
    ConvertLayout,
    Dpas,
    MatrixAccess,
    ScatteredAccess,
)
from xeprove.xegpu.indices import Shape
from xeprove.xegpu.layout import Layout

TYPE = "type"

_TEMPORARY = re.compile(r"layout_(result|operand)_(\d{1,9})")
_SHAPED = ("vector", "tensor_desc")


@dataclass(frozen=True)
class Site:
    op: Op
    # The attribute's name, or TYPE for the layout in a descriptor's type.
    key: str
    layout: Layout
    # None when nothing tells what the attribute describes. A scalar has ().
    shape: tuple[int | None, ...] | None
    # The values that it describes element for element: results that have it, and operands that must.
    gives: tuple[Value, ...] = ()
    takes: tuple[Value, ...] = ()
    # The sg_id_range of each region whose ids it is for. None stands for the whole workgroup.
    ranges: tuple[tuple[int, int] | None, ...] = (None,)

    @property
    def is_temporary(self) -> bool:
        """Whether it is `layout_result_N` or `layout_operand_N`, which no verifier reads."""
        return _TEMPORARY.fullmatch(self.key) is not None


def static_shape(shape: Sequence[int | None] | None) -> Shape:
    """The shape, or () if there is none or it has a dynamic extent."""
    extents = tuple(extent for extent in shape or () if extent is not None)
    return extents if len(extents) == len(shape or ()) else ()


def has_temporary_layout(op: Op) -> bool:
    return any(map(_TEMPORARY.fullmatch, op.attributes))


def sites(kernel: Kernel) -> list[Site]:
    """The kernel's sites, in the order of the text."""
    used: dict[Value, dict[tuple[int, int] | None, None]] = {}
    for op, sg_range in kernel.ops.items():
        for value in op.operands:
            used.setdefault(value, {})[sg_range] = None
    found = []
    for op, sg_range in kernel.ops.items():
        # Descriptors and constants are often made outside the range that uses them, and take no id.
        for site in _of_op(op):
            is_hoisted = site.gives and (site.key == TYPE or op.name == "arith.constant")
            ranges = used.get(site.gives[0]) if is_hoisted else None
            found.append(replace(site, ranges=tuple(ranges or [sg_range])))
    return found


def _of_op(op: Op) -> Iterator[Site]:
    arguments = [value for region in op.regions for block in region for value in block.arguments]
    for value in (*op.results, *arguments):
        if value.type.layout:
            yield Site(op, TYPE, value.type.layout, value.type.shape, (value,))
    for key, layout in op.attributes.items():
        if not isinstance(layout, Layout):
            continue
        described = [value for value in _described(op, key) if value]
        values = [value for value in described if value.type.kind in _SHAPED]
        if not values:
            # Passes put layouts on scalars and memrefs too, where they describe no elements.
            yield Site(op, key, layout, () if described else None)
            continue
        shape = _true_shape(op, key, values[0], len(layout.kept))
        gives = tuple(value for value in values if value.op is op and has_layout_of(value, shape, layout))
        takes = tuple(value for value in values if value.op is not op and value.type.shape == shape)
        # A transposing load's own layout is that of the block in memory.
        yield Site(op, key, layout, shape, () if key == "layout" and is_transposed(op) else gives, takes)


def has_layout_of(value: Value, shape: tuple[int | None, ...], layout: Layout) -> bool:
    """Whether a layout on this shape describes the value: it is that shape, or a stack of such blocks."""
    if value.type.shape == shape:
        return True
    if value.op is None or value.op.name != "xegpu.load_nd" or layout.sg_layout or len(shape) != 2:
        return False
    # The lanes of a block repeat in each block of an `array_length` result of (A * H) x W.
    rows, columns = shape
    return rows is not None and value.type.shape == (BlockAccess.of(value.op).array_length * rows, columns)


def is_transposed(op: Op) -> bool:
    order = BlockAccess.of(op).transpose if op.name == "xegpu.load_nd" else None
    return order is not None and order != tuple(range(len(order)))


def dpas_operands(op: Op) -> dict[str, Value | None]:
    """Each operand of a dpas or dpas_mx, by the attribute that states its layout."""
    dpas = Dpas.of(op)
    return {
        "layout_a": dpas.a,
        "layout_b": dpas.b,
        "layout_cd": dpas.accumulator,
        "layout_a_scale": dpas.scale_a,
        "layout_b_scale": dpas.scale_b,
    }


def _described(op: Op, key: str) -> tuple[Value | None, ...]:
    """The results and the operands that an attribute is about."""
    if found := _TEMPORARY.fullmatch(key):
        n = int(found[2])
        return (op.results if found[1] == "result" else op.operands)[n : n + 1]
    if op.name in PRODUCTS:
        return Dpas.of(op).result if key == "layout_cd" else None, dpas_operands(op).get(key)
    if op.name == "xegpu.convert_layout":
        source = ConvertLayout.of(op).source
        return op.results if key == "target_layout" else (source,)
    if key != "layout":
        return ()
    if op.name in BLOCK_ACCESSES:
        block = BlockAccess.of(op)
        return block.value, block.descriptor
    if op.name in MATRIX_ACCESSES:
        return (MatrixAccess.of(op).value,)
    if op.name in SCATTERED_ACCESSES:
        # The offsets and the mask lack the chunk. `LayoutFlow` relates them to the value.
        access = ScatteredAccess.of(op)
        return (access.value or access.offsets,) if access.offsets else (access.value, access.base)
    return (*op.results, *op.operands) if op.name.startswith("xegpu.") else op.results


def _true_shape(op: Op, key: str, value: Value, rank: int) -> tuple[int | None, ...]:
    """Where a vector is packed, flattened or one of an array of blocks, the layout is that of the block."""
    shape = value.type.shape
    if op.name in BLOCK_ACCESSES:
        block = BlockAccess.of(op).descriptor.type.shape
        if key == "layout" or (len(shape) != rank and not is_transposed(op)):
            return block
        return shape if len(shape) == rank else block[::-1]
    if op.name in PRODUCTS and len(shape) == rank + 1 > 2 and value.type.kind == "vector":
        return unpacked_shape(value.type, rank, -2 if value is Dpas.of(op).b else -1)
    if op.name in SCATTERED_ACCESSES and len(shape) + 1 == rank:
        return *shape, chunk_size(op)
    return shape


def unpacked_shape(factor: Type, rank: int, summed: int) -> Shape:
    """The shape of a factor of a dpas. A dimension past `rank` is a packed part of the summed one."""
    shape = list(factor.extents)
    if len(shape) > rank:
        packed = shape.pop()
        shape[summed] *= packed
    return tuple(shape)


def chunk_size(op: Op) -> int:
    """The chunk size as written, or else the last extent of a value with one more dimension than its mask."""
    access = ScatteredAccess.of(op)
    if access.chunk_size != 1 or "chunk_size" in op.attributes or not (access.value and access.mask):
        return access.chunk_size
    value, mask = access.value.type, access.mask.type
    return value.extents[-1] if len(value.shape) == len(mask.shape) + 1 > 1 else 1

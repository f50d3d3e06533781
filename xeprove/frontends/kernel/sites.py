"""Every place where a kernel states a layout, with the shape that the layout really describes."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from xeprove.frontends.kernel.kernels import Kernel
from xeprove.ir.core import Op, Value
from xeprove.xegpu.layout import Layout

TYPE = "type"
SCATTERED = ("xegpu.load", "xegpu.store", "xegpu.prefetch", "xegpu.atomic_rmw")
DPAS = ("xegpu.dpas", "xegpu.dpas_mx")

_NUMBERED = re.compile(r"layout_(result|operand)_(\d+)")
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
    def is_hint(self) -> bool:
        """Whether it is one of the notes that passes leave for each other, which no verifier reads."""
        return _NUMBERED.fullmatch(self.key) is not None


def sites(kernel: Kernel) -> list[Site]:
    """In the order of the text."""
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
        results, operands = _described(op, key)
        values = [value for value in (*results, *operands) if value.type.kind in _SHAPED]
        if not values:
            # Passes put layouts on scalars and memrefs too, where they describe no elements.
            yield Site(op, key, layout, () if results or operands else None)
            continue
        shape = _true_shape(op, key, values[0], len(layout.kept))
        gives, takes = (
            tuple(value for value in side if value in values and value.type.shape == shape)
            for side in (results, operands)
        )
        # A transposing load's own layout is that of the block in memory.
        yield Site(op, key, layout, shape, () if key == "layout" and is_transposed(op) else gives, takes)


def is_transposed(op: Op) -> bool:
    order = op.attributes.get("transpose", ())
    return op.name == "xegpu.load_nd" and list(order) != sorted(order)


def _described(op: Op, key: str) -> tuple[tuple[Value, ...], tuple[Value, ...]]:
    """The results and the operands that an attribute is about."""
    if found := _NUMBERED.fullmatch(key):
        n = int(found[2])
        return (op.results[n : n + 1], ()) if found[1] == "result" else ((), op.operands[n : n + 1])
    if op.name in DPAS:
        # The accumulator is optional, so only the segments tell where dpas_mx has its scales.
        a, b, *rest = op.segments
        keys = ("layout_a", "layout_b", "layout_cd", "layout_a_scale", "layout_b_scale")
        operands = dict(zip(keys, (a, b, *rest))).get(key, ())
        return op.results if key == "layout_cd" else (), operands
    if op.name == "xegpu.convert_layout":
        return (op.results, ()) if key == "target_layout" else ((), op.operands)
    if key != "layout":
        return (), ()
    if op.name in SCATTERED:
        # The offsets and the mask lack the chunk. `flows` relates them to the value.
        descriptors = tuple(value for value in op.operands if value.type.kind == "tensor_desc")
        data = {"xegpu.store": op.operands[:1], "xegpu.atomic_rmw": op.operands[-1:]}.get(op.name, ())
        return op.results, (*data, *descriptors) or (() if op.results else op.operands[-1:])
    return op.results, op.operands if op.name.startswith("xegpu.") else ()


def _true_shape(op: Op, key: str, value: Value, rank: int) -> tuple[int | None, ...]:
    """Where a vector is packed, flattened or one of an array of blocks, the layout is that of the block."""
    shape = value.type.shape
    descriptor = next((each.type for each in op.operands if each.type.kind == "tensor_desc"), None)
    if descriptor and op.name.endswith("_nd"):
        if key == "layout" or (len(shape) != rank and not is_transposed(op)):
            return descriptor.shape
        return shape if len(shape) == rank else descriptor.shape[::-1]
    if op.name in DPAS and (len(shape), rank) == (3, 2):
        rows, columns, packed = value.type.extents
        return (rows * packed, columns) if value is op.operands[1] else (rows, columns * packed)
    if op.name in SCATTERED and len(shape) + 1 == rank:
        return *shape, chunk_size(op)
    return shape


def chunk_size(op: Op) -> int:
    written = [
        each.type.parameters.get("chunk_size") for each in op.operands if each.type.kind == "tensor_desc"
    ]
    size = next((each for each in (op.attributes.get("chunk_size"), *written) if each is not None), None)
    if size is not None:
        return int(size)
    # Newer releases have no attribute, and the value has one more dimension than the mask.
    data = op.results[0] if op.results else op.operands[0]
    has_chunk = op.name in SCATTERED[:2] and len(data.type.shape) == len(op.operands[-1].type.shape) + 1 > 1
    return data.type.extents[-1] if has_chunk else 1

"""Makes the types that `builder` gives to values. An element is named as MLIR spells it, such as "f32"."""

from collections.abc import Sequence

from xeprove.ir.attributes import scalar_type
from xeprove.ir.core import Type
from xeprove.xegpu.layout import Layout

Extents = Sequence[int | None]

INDEX = scalar_type("index")
BOOLEAN = scalar_type("i1")
ADDRESS = scalar_type("i64")
NAMED_BARRIER = Type("!xegpu.nbarrier")
# The memory space that the subgroups of a workgroup share.
SHARED = 3


def _number(value: int | None) -> str:
    return "?" if value is None else str(value)


def _shaped(name: str, shape: Extents, element: str, *rest: object, layout: Layout | None = None) -> Type:
    parts = ["x".join([*map(_number, shape), element]), *(str(part) for part in (*rest, layout) if part)]
    kind = name.removeprefix("!xegpu.")
    return Type(f"{name}<{', '.join(parts)}>", kind, tuple(shape), scalar_type(element), layout=layout)


def integer(bits: int) -> Type:
    return Type(f"i{bits}", "int", bits=bits)


def vector(shape: Extents, element: str) -> Type:
    return _shaped("vector", shape, element)


def memref(
    shape: Extents, element: str, strides: Extents | None = None, offset: int | None = 0, space: int | str = 0
) -> Type:
    """Without `strides`, the memref has the identity layout. None is a number that only a run gives."""
    if strides is None:
        return _shaped("memref", shape, element, space)
    start = "" if offset == 0 else f", offset: {_number(offset)}"
    return _shaped("memref", shape, element, f"strided<[{', '.join(map(_number, strides))}]{start}>", space)


def tensor_desc(
    shape: Extents, element: str, layout: Layout | None = None, array_length: int = 1, is_checked: bool = True
) -> Type:
    fields = [f"array_length = {array_length} : i64"] if array_length > 1 else []
    fields += [] if is_checked else ["boundary_check = false"]
    encoding = f"#xegpu.block_tdesc_attr<{', '.join(fields)}>" if fields else ""
    return _shaped("!xegpu.tensor_desc", shape, element, encoding, layout=layout)


def scattered_desc(shape: Extents, element: str, layout: Layout | None, chunk_size: int) -> Type:
    """Only a release with `has_moving_descriptors` has this type."""
    chunk = f"chunk_size = {chunk_size} : i64" if chunk_size > 1 else ""
    return _shaped("!xegpu.tensor_desc", shape, element, f"#xegpu.scatter_tdesc_attr<{chunk}>", layout=layout)


def mem_desc(shape: Extents, element: str, strides: Sequence[int] = (), block: Sequence[int] = ()) -> Type:
    fields = [f"{name} = {list(sizes)}" for name, sizes in (("block", block), ("stride", strides)) if sizes]
    encoding = f"#xegpu.mem_layout<{', '.join(fields)}>" if fields else ""
    return _shaped("!xegpu.mem_desc", shape, element, encoding)

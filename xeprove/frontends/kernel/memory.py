"""The scattered ops and block descriptors of a kernel, as subjects."""

from dataclasses import replace

from xeprove.frontends.kernel.layout_conflicts import Flows, usable
from xeprove.frontends.kernel.numbers import Numbers, constant, mixed
from xeprove.frontends.kernel.sites import chunk_size
from xeprove.ir.core import Dense, Op, Type, Value
from xeprove.properties.descriptor.subject import DescriptorSubject
from xeprove.properties.kernel.plain import NoModelError
from xeprove.properties.scatter.subject import ScatterSubject
from xeprove.results.errors import InputError
from xeprove.smt.logic import Bool, all_of, eq, lt
from xeprove.smt.terms import Int, Term
from xeprove.xegpu.element_types import Element, element_type
from xeprove.xegpu.layout import Layout, shape_text
from xeprove.xegpu.memref import Memory
from xeprove.xegpu.parameters import Parameters

SCATTERS = ("xegpu.load", "xegpu.store")
BLOCKS = ("xegpu.load_nd", "xegpu.store_nd", "xegpu.prefetch_nd")

_I32_LIMIT = 2**31
_SOUND_SIZES = "run-time sizes suit a block op: rows are contiguous whole bytes, and a plane fits in i32"


def scatter(op: Op, flows: Flows) -> ScatterSubject | None:
    """None if a layout is faulty in itself, which its own check reports. Raises InputError if types clash."""
    data, mask = op.results[0] if op.results else op.operands[0], op.operands[-1]
    offsets: Value | None = op.operands[-2]
    descriptor = next((each for each in op.operands if each.type.kind == "tensor_desc"), None)
    if descriptor:
        made = descriptor.op
        offsets = made.operands[1] if made and made.name == "xegpu.create_tdesc" else None
    chunk, shape = chunk_size(op), mask.type.extents or (1,)
    # After lane distribution, a descriptor keeps all its offsets while the mask has one bit.
    if offsets and offsets.type.count != mask.type.count and not (descriptor and mask.type.count == 1):
        raise InputError(f"there are {offsets.type.count} offsets, but the mask has {mask.type.count} bits")
    if data.type.count != mask.type.count * chunk:
        sizes = f"{mask.type.count} offsets with chunks of {chunk}"
        raise InputError(f"{sizes} do not make a value of {shape_text(data.type.extents)}")

    base = next((each.type for each in op.operands if each.type.kind == "memref"), None)
    if base and (stride := (base.parameters.get("strides") or (1,))[-1]) not in (1, None):
        raise InputError(f"offsets count adjacent elements, so the memory's stride of {stride} is ignored")

    key = "layout_result_0" if op.results else "layout_operand_0"
    layout: Layout | None = op.attributes.get("layout") or op.attributes.get(key)
    layout = layout or (descriptor.type.layout if descriptor else None)
    if layout is None and data in flows.stated:
        layout = flows.stated[data].layout
    if layout and not usable(
        layout, shape if len(layout.kept) == len(shape) and chunk == 1 else (*shape, chunk)
    ):
        return None

    def beside(value: Value | None) -> Layout | None:
        """Only a layout with the same outer tiles can be followed. `flows` compares the others."""
        other = flows.stated[value].layout if value in flows.stated else None
        if layout is None or other is None or _literal(value, splat=True) or len(other.kept) != len(shape):
            return None
        tiles = [
            [each and one.keep(each)[: len(shape)] for each in (one.sg_data, one.inst_data)]
            for one in (layout, other)
        ]
        return other if tiles[0] == tiles[1] else None

    # Overlapping stores are a fault only where it is known that both are active.
    bits = _literal(mask) or _literal(mask, splat=True) * mask.type.count
    literal = _literal(offsets) if bits and offsets and offsets.type.count == len(bits) else ()
    return ScatterSubject(
        _element(data.type),
        shape,
        chunk,
        layout,
        beside(offsets),
        beside(mask),
        # Only LLVM 20 limits the total, and its own verifier has then spoken.
        max_bytes=None,
        offsets=literal or None,
        mask=tuple(map(bool, bits)) if literal else None,
        stores=not op.results,
    )


def _element(kind: Type) -> Element:
    try:
        return element_type(kind.scalar.text)
    except InputError:
        raise NoModelError(f"the width in memory of {kind.scalar} is not known") from None


def _literal(value: Value | None, splat: bool = False) -> tuple[int, ...]:
    op = value.op if value else None
    dense = op.attributes.get("value") if op and op.name == "arith.constant" else None
    return (
        tuple(map(int, dense.values))
        if isinstance(dense, Dense) and (len(dense.values) == 1) == splat
        else ()
    )


def descriptor(made: Op, access: Op | None) -> DescriptorSubject:
    """A create_nd_tdesc, as one access uses it. Offsets in the last two dimensions may be any."""
    kind, numbers = made.results[0].type, Numbers()
    element, memory = _element(kind), _memory(made, numbers)
    if None in kind.shape:
        raise NoModelError("the descriptor's tile has a dynamic extent")
    layout = kind.layout and usable(kind.layout, kind.shape)
    tile = layout.keep(own) if layout and (own := layout.inst_data or layout.sg_data) else kind.extents

    # An access with fewer offsets than the memory has dimensions leaves the leading ones at 0.
    own_offsets = mixed(
        made.attributes.get("const_offsets", ()), made.segments[1] if len(made.segments) > 3 else ()
    )
    indices = [each for each in (access.operands if access else ()) if each.type.kind == "index"]
    given = mixed(access.attributes.get("const_offsets", ()), indices) if access else []
    if own_offsets and given:
        offsets: list[int | None] = [None] * memory.rank
    else:
        written = [0] * memory.rank + (given or own_offsets)
        leading = [constant(each) if isinstance(each, Value) else each for each in written[-memory.rank :]]
        offsets = [*leading[: -min(len(tile), 2)], None, None][: memory.rank]

    parameters = Parameters()
    if numbers.unknowns:
        parameters = Parameters(numbers.unknowns, _sound(memory, element.bits), (_SOUND_SIZES,))
    checked = kind.parameters.get("boundary_check", True)
    return DescriptorSubject(element, memory, tile, tuple(offsets), checked, parameters=parameters)


def _memory(made: Op, numbers: Numbers) -> Memory:
    source, attributes = made.operands[0].type, made.attributes
    if attributes.get("const_shape") and attributes.get("const_strides"):
        sizes, strides = (
            mixed(attributes[k], v) for k, v in zip(("const_shape", "const_strides"), made.segments[-2:])
        )
        memory = Memory(numbers.numbers(sizes, "size"), numbers.numbers(strides, "stride"))
        return replace(memory, offset=numbers.number(source.parameters.get("offset", 0), "base", 0))
    if source.kind != "memref" or "map" in source.parameters:
        raise NoModelError(f"the strides of {source} are not known")
    return numbers.memory(source)


def _sound(memory: Memory, bits: int) -> Bool:
    """What a kernel's caller must see to. Sizes that the kernel itself fixes are judged, not assumed."""
    sizes, strides = memory.sizes, memory.strides
    counted: list[Int] = [sizes[-1], *strides[-2:-1]]
    facts = [
        eq(strides[-1], 1),
        *(lt(size, _I32_LIMIT) for size in sizes[-2:-1]),
        *(lt(count * bits, 8 * _I32_LIMIT) for count in counted),
        *(eq(count * bits % 8, 0) for count in (memory.offset, sizes[-1], *strides[:-1])),
    ]
    return all_of(fact for fact in facts if isinstance(fact, Term))

"""The scattered ops and block descriptors of a kernel, as subjects."""

from dataclasses import replace
from itertools import pairwise

from xeprove.frontends.kernel.arithmetic import Arithmetic
from xeprove.frontends.kernel.layout_conflicts import LayoutFlow, usable
from xeprove.frontends.kernel.numbers import Unknowns, constant
from xeprove.frontends.kernel.sites import chunk_size
from xeprove.ir.core import Dense, MalformedOpError, Op, Type, Value
from xeprove.ir.xegpu import BlockAccess, CreateDescriptor, ScatteredAccess
from xeprove.properties.descriptor.claims import DescriptorSubject
from xeprove.properties.kernel.op_errors import NoModelError
from xeprove.properties.scatter.claims import ScatterSubject
from xeprove.results.errors import InputError
from xeprove.smt.logic import Bool, all_of, eq, lt
from xeprove.smt.terms import Int, Term, below, range_of
from xeprove.xegpu.element_types import Element, element_type
from xeprove.xegpu.layout import Layout, shape_text
from xeprove.xegpu.memref import Memory
from xeprove.xegpu.parameters import Parameters

_I32_LIMIT = 2**31
_SOUND_SIZES = "run-time sizes suit a block op: rows are contiguous whole bytes, and a plane fits in i32"


def scatter(op: Op, flow: LayoutFlow) -> ScatterSubject | None:
    """None if a layout is unsound, which its own check reports. Raises InputError if the types clash."""
    access = ScatteredAccess.of(op)
    data, mask, offsets = access.value, access.mask, access.offsets
    if data is None or mask is None or any(None in each.type.shape for each in (data, mask, offsets or mask)):
        raise MalformedOpError(op, "lacks a value, a mask or offsets of a static shape")
    descriptor = None if offsets else access.base
    if descriptor and descriptor.op and descriptor.op.name == "xegpu.create_tdesc":
        offsets = next((each for each in descriptor.op.operands if each.type.kind == "vector"), None)
    chunk, shape = chunk_size(op), mask.type.extents or (1,)
    # After lane distribution, a descriptor keeps all its offsets while the mask has one bit.
    if offsets and offsets.type.count != mask.type.count and not (descriptor and mask.type.count == 1):
        raise InputError(f"there are {offsets.type.count} offsets, but the mask has {mask.type.count} bits")
    if data.type.count != mask.type.count * chunk:
        sizes = f"{mask.type.count} offsets with chunks of {chunk}"
        raise InputError(f"{sizes} do not make a value of {shape_text(data.type.extents)}")

    _verify_contiguity(access)
    if (stride := (access.base.type.parameters.get("strides") or (1,))[-1]) not in (1, None):
        raise InputError(f"offsets count adjacent elements, so the memory's stride of {stride} is ignored")

    temporary = flow.written.get((op, "layout_result_0" if op.results else "layout_operand_0"))
    layout = access.layout or temporary or (descriptor.type.layout if descriptor else None)
    if layout is None and data in flow.assigned:
        layout = flow.assigned[data].layout
    if layout and not usable(
        layout, shape if len(layout.kept) == len(shape) and chunk == 1 else (*shape, chunk)
    ):
        return None

    def beside(value: Value | None) -> Layout | None:
        """Only a layout with the same outer tiles can be followed. `LayoutFlow` compares the others."""
        other = flow.assigned[value].layout if value in flow.assigned else None
        if layout is None or other is None or _literal(value, splat=True) or len(other.kept) != len(shape):
            return None
        tiles = [
            [each and one.keep(each)[: len(shape)] for each in (one.sg_data, one.inst_data)]
            for one in (layout, other)
        ]
        return other if tiles[0] == tiles[1] else None

    # Overlapping stores are a bug only where it is known that both are active.
    bits = _literal(mask) or _literal(mask, splat=True) * mask.type.count
    literal = _literal(offsets) if bits and offsets and offsets.type.count == len(bits) else ()
    return ScatterSubject(
        element_of(data.type),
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


def _verify_contiguity(access: ScatteredAccess) -> None:
    """Where the offsets are a constant, they must keep the promise that `contiguity` makes."""
    run, offsets = access.contiguity, access.offsets
    if run == 1 or offsets is None:
        return
    if (offsets.type.extents or (1,))[-1] % run:
        raise InputError(f"contiguity = {run} does not divide the last dimension of {offsets.type}")
    literal = _literal(offsets) or _literal(offsets, splat=True) * run
    for position, (before, offset) in enumerate(pairwise(literal), 1):
        if position % run and offset != before + 1:
            raise InputError(
                f"contiguity = {run} promises runs of consecutive offsets, "
                f"but position {position} has {offset} after {before}"
            )


def element_of(kind: Type) -> Element:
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


def descriptor(
    made: CreateDescriptor, access: BlockAccess | None, arithmetic: Arithmetic
) -> DescriptorSubject:
    """A create_nd_tdesc, as one access uses it.

    Offsets in the last two dimensions may be any. But where there are several planes, rows that the
    kernel keeps inside a plane stay there, since main's lowering pads no others.
    """
    kind, numbers = made.type, Unknowns()
    element, memory = element_of(kind), base_memory(made, numbers)
    if None in kind.shape:
        raise NoModelError("the descriptor's tile has a dynamic extent")
    stated = kind.layout or (access.layout if access else None)
    layout = stated and usable(stated, kind.shape)
    tile = layout.keep(own) if layout and (own := layout.inst_data or layout.sg_data) else kind.extents

    # An access with fewer offsets than the memory has dimensions leaves the leading ones at 0.
    given = access.offsets if access else ()
    if made.offsets and given:
        offsets: list[Int | None] = [None] * memory.rank
    else:
        written = (0,) * memory.rank + (given or made.offsets)
        leading = written[-memory.rank : -min(len(tile), 2)]
        offsets = [constant(each) if isinstance(each, Value) else each for each in leading]
        offsets += [None] * (memory.rank - len(leading))
        if memory.rank > 2 and len(tile) > 1 and len(given) > 1 and isinstance(rows := memory.sizes[-2], int):
            low, high = range_of(arithmetic.number(given[-2], "", -(2**63)))
            if low >= 0 and high + kind.extents[-2] <= rows and isinstance(height := tile[-2], int):
                offsets[-2] = below("row", rows - height + 1)

    parameters = Parameters()
    if numbers.unknowns:
        parameters = Parameters(numbers.unknowns, _precondition(memory, element.bits), (_SOUND_SIZES,))
    checked = kind.parameters.get("boundary_check", True)
    return DescriptorSubject(element, memory, tile, tuple(offsets), checked, parameters=parameters)


def base_memory(made: CreateDescriptor, numbers: Unknowns) -> Memory:
    """What a descriptor lies on: the shape and strides that it is given, or else those of its memref."""
    source = made.source.type
    if made.shape and made.strides:
        memory = Memory(numbers.numbers(made.shape, "size"), numbers.numbers(made.strides, "stride"))
        return replace(memory, offset=numbers.number(source.parameters.get("offset", 0), "base", 0))
    return numbers.memory(source)


def _precondition(memory: Memory, bits: int) -> Bool:
    """The precondition on run-time sizes. Sizes that the kernel itself fixes are checked, and not assumed."""
    sizes, strides = memory.sizes, memory.strides
    counted: list[Int] = [sizes[-1], *strides[-2:-1]]
    facts = [
        eq(strides[-1], 1),
        *(lt(size, _I32_LIMIT) for size in sizes[-2:-1]),
        *(lt(count * bits, 8 * _I32_LIMIT) for count in counted),
        *(eq(count * bits % 8, 0) for count in (memory.offset, sizes[-1], *strides[:-1])),
    ]
    return all_of(fact for fact in facts if isinstance(fact, Term))

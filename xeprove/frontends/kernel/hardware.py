"""The ops of a kernel that the hardware limits, each at the instruction tile that it will have."""

import re
from collections.abc import Iterator
from dataclasses import replace
from math import prod

from xeprove.frontends.kernel.arithmetic import Arithmetic
from xeprove.frontends.kernel.kernels import carried_position
from xeprove.frontends.kernel.layout_conflicts import LayoutFlow, usable
from xeprove.frontends.kernel.memory import element_of
from xeprove.frontends.kernel.names import brief, extents
from xeprove.frontends.kernel.sites import is_transposed, unpacked_shape
from xeprove.ir.core import MalformedOpError, Op, Opaque, Type, Value
from xeprove.ir.xegpu import (
    BLOCK_ACCESSES,
    PRODUCTS,
    BlockAccess,
    CreateDescriptor,
    Dpas,
)
from xeprove.properties.kernel.hardware import HardwareSubject, Instruction, UnmodelledUse
from xeprove.properties.kernel.instructions import (
    ALIGNED_BUFFERS,
    LOAD,
    PACKED_LOAD,
    PREFETCH,
    STORE,
    TRANSPOSED_LOAD,
    BlockSurface,
    BlockUse,
    InstructionTiling,
    LaneUse,
    ProductUse,
    SharedMemoryUse,
)
from xeprove.properties.kernel.op_errors import NoModelError
from xeprove.smt.terms import Int, ceil_div, div, product, total
from xeprove.xegpu.layout import Layout
from xeprove.xegpu.memref import Memory
from xeprove.xegpu.parameters import Parameters
from xeprove.xegpu.uarch import target_named

_XEVM_BLOCKS = {"xevm.blockload2d": LOAD, "xevm.blockstore2d": STORE, "xevm.blockprefetch2d": PREFETCH}
_XEVM_PRODUCTS = ("xevm.mma", "xevm.mma_mx")
_XEVM_TYPES = {"f8": "f8E4M3FN", "bf8": "f8E5M2", "e2m1": "f4E2M1FN", "s32": "i32"}
_XEVM_TYPES |= {f"{sign}{bits}": f"{sign}i{bits}" for sign in "su" for bits in (4, 8)}
_ALLOCATIONS = ("memref.alloca", "memref.alloc", "memref.get_global")
_SHARED_SPACES = (3, "workgroup", "slm")


def hardware_subjects(
    flow: LayoutFlow, target: str, is_blocked_later: bool, stacks_planes: bool, drops_by_position: bool
) -> Iterator[tuple[str, Op, HardwareSubject]]:
    """The name of each check, with its op and its subject.

    `is_blocked_later`: a tile with no inst_data is known to be cut up by a later pass. That is taken to
    be so in any kernel whose layouts have subgroups or an inst_data.
    """
    is_blocked_later |= any(each.sg_layout or each.inst_data for each in flow.written.values())
    uses = _HardwareUses(
        flow,
        target,
        InstructionTiling.CUT_LATER if is_blocked_later else InstructionTiling.UNSTATED,
        stacks_planes,
        drops_by_position,
    )
    for op in flow.kernel.ops:
        try:
            yield from ((name, op, subject) for name, subject in uses.of(op))
        except NoModelError as error:
            yield f"{op.name} on {target}", op, HardwareSubject(UnmodelledUse(str(error)), target)
    for (op, _), layout in flow.written.items():
        if layout.lane_layout:
            lanes = LaneUse(product(layout.lane_layout))
            yield (
                f"{brief(Layout(lane_layout=layout.lane_layout))} on {target}",
                op,
                HardwareSubject(lanes, target),
            )
    yield from uses.shared_memory()


class _HardwareUses:
    def __init__(
        self,
        flow: LayoutFlow,
        target: str,
        unstated: InstructionTiling,
        stacks_planes: bool,
        drops_by_position: bool,
    ) -> None:
        self.stacks_planes = stacks_planes
        self.flow, self.target, self.unstated = flow, target, unstated
        self.facts = target_named(target)
        self.numbers = Arithmetic(flow.kernel, drops_by_position, self.facts.limits.surface.base_alignment)
        regions = [op for op in flow.kernel.ops if op.regions and op is not flow.kernel.root]
        # An op in a branch may not run in every iteration, or in every workgroup.
        self.guarded = {inner for op in regions if op.name != "scf.for" for inner in op.walk()}

    def of(self, op: Op) -> Iterator[tuple[str, HardwareSubject]]:
        use: Instruction
        if op.name in BLOCK_ACCESSES and len((access := BlockAccess.of(op)).descriptor.type.shape) > 1:
            use = self._block(op, access)
        elif op.name in _XEVM_BLOCKS:
            use = self._xevm_block(op)
        elif op.name in PRODUCTS:
            use = self._product(op)
        elif op.name in _XEVM_PRODUCTS:
            use = _xevm_product(op)
        else:
            return
        if isinstance(use, BlockUse):
            yield (
                f"{op.name} of {extents(use.tile)}x{use.bits} bits on {self.target}",
                self._on_surface(op, use),
            )
        elif isinstance(use, ProductUse):
            (m, k), (_, n), _ = use.tiles
            yield f"{op.name} of {m}x{n}x{k} {use.a} on {self.target}", HardwareSubject(use, self.target)

    def _on_surface(self, op: Op, use: BlockUse) -> HardwareSubject:
        """Only remainders are kept of the two addresses, so that unrolled accesses are equal."""
        allowed, surface = self.facts.limits.surface, use.surface
        aligned = ALIGNED_BUFFERS.format(allowed.base_alignment)
        assumptions = (aligned,) if self.numbers.has_buffer(surface.base) else ()
        base, column = (
            surface.base % (8 * allowed.base_alignment),
            surface.column % (8 * allowed.column_alignment),
        )
        surface = replace(surface, base=base, column=column)
        counters = () if op in self.guarded else self.numbers.counters(vars(surface).values())
        return HardwareSubject(replace(use, surface=surface), self.target, Parameters(counters), assumptions)

    def _tile(
        self, shape: tuple[int, ...], layout: Layout | None
    ) -> tuple[tuple[int, ...], InstructionTiling]:
        """What one instruction takes of a value, as far as its layout tells."""
        layout = layout and usable(layout, shape)
        if layout is None:
            return shape, self.unstated
        stated = layout.inst_data or layout.sg_data
        tile = tuple(size for size in layout.keep(stated) if isinstance(size, int)) if stated else shape
        return (
            tile,
            InstructionTiling.CUT_LATER
            if layout.sg_layout and not layout.inst_data
            else InstructionTiling.INSTRUCTION,
        )

    def _block(self, op: Op, access: BlockAccess) -> BlockUse:
        kind, value = access.descriptor.type, access.value
        if None in kind.shape:
            raise NoModelError("the descriptor's tile has a dynamic extent")
        bits, layout = element_of(kind).bits, access.layout or kind.layout
        if value and not layout and value.type.shape == kind.shape:
            layout = self.flow.layout_of(value)
        tile, tiling = self._tile(kind.extents, layout)
        is_per_lane = value is not None and len(value.type.shape) == 1
        if is_per_lane:
            tile, tiling = kind.extents, InstructionTiling.EXACT
        ops: tuple[str, ...] = (STORE,) if op.name == "xegpu.store_nd" else (PREFETCH,)
        if op.name == "xegpu.load_nd":
            ops = _load_kinds(op, access, layout and usable(layout, kind.shape), is_per_lane, bits)
        return BlockUse(ops, bits, tile[-2:], access.array_length, tiling, self._surface(access, bits))

    def _surface(self, access: BlockAccess, bits: int) -> BlockSurface:
        numbers, descriptor = self.numbers, access.descriptor
        # LLVM 22 moves a descriptor with update_nd_offset, often around a loop.
        while (source := self._moved_from(descriptor)) is not None:
            descriptor = source
        is_made_here = descriptor.op is not None and descriptor.op.name == "xegpu.create_nd_tdesc"
        column = numbers.number(access.offsets[-1], "") if access.offsets else 0
        if not access.offsets and (descriptor is not access.descriptor or not is_made_here):
            column = numbers.number(None, "", 0)
        if descriptor.op is None or not is_made_here:
            base, width, height, pitch = (numbers.number(None, "", 0) for _ in range(4))
            return BlockSurface(8 * base, width * bits, height, pitch * bits, column * bits)
        made = CreateDescriptor.of(descriptor.op)
        if made.offsets:
            column += numbers.number(made.offsets[-1], "")
        if made.source.type.kind == "memref":
            memory = numbers.memory_of(made.source)
            base = 8 * numbers.buffer() + memory.offset * element_of(made.source.type).bits
        else:
            memory, base = Memory((), ()), 8 * numbers.term(made.source)
        if made.shape and made.strides:
            memory = Memory(numbers.numbers(made.shape, ""), numbers.numbers(made.strides, ""))
        if min(len(memory.sizes), len(memory.strides)) < 2:
            raise NoModelError("the memory under this 2-D block has no rows")
        height, pitch = memory.sizes[-2], memory.strides[-2]
        if self.stacks_planes:
            # An offset along a leading dimension selects a row of one tall surface.
            height += total(
                (n - 1) * div(stride, pitch) for n, stride in zip(memory.sizes[:-2], memory.strides)
            )
        else:
            # An offset along a leading dimension moves the start of the surface.
            for offsets in (made.offsets, access.offsets):
                for offset, stride in zip(reversed(offsets[:-2]), reversed(memory.strides[:-2])):
                    base += numbers.number(offset, "") * stride * bits
        return BlockSurface(base, memory.sizes[-1] * bits, height, pitch * bits, column * bits)

    def _moved_from(self, descriptor: Value) -> Value | None:
        """The descriptor that this one is, or is made from by moving it, on the same memory."""
        op = self.flow.kernel.origin(descriptor)
        if op is not None and op.name == "xegpu.update_nd_offset":
            return next((each for each in op.operands if each.type.kind == "tensor_desc"), None)
        if op is None or op.name != "scf.for" or (n := carried_position(descriptor)) < 0:
            return None
        yielded = op.body.ops[-1].operands[n]
        while (
            yielded.op
            and yielded.op.name == "xegpu.update_nd_offset"
            and (inner := self._moved_from(yielded))
        ):
            yielded = inner
        return op.operands[3 + n] if yielded is op.body.arguments[1 + n] else None

    def _xevm_block(self, op: Op) -> BlockUse:
        sizes = [op.attributes.get(name) for name in ("elem_size_in_bits", "tile_height", "tile_width")]
        sizes.append(op.attributes.get("v_blocks", 1))
        known = [size for size in sizes if isinstance(size, int) and size > 0]
        if len(op.operands) < 6 or len(known) < len(sizes):
            raise MalformedOpError(op, "lacks its surface, or the sizes of its block")
        bits, rows, columns, count = known
        base, width, height, pitch, x = map(self.numbers.term, op.operands[:5])
        kind = _XEVM_BLOCKS[op.name]
        if op.attributes.get("transpose"):
            kind = TRANSPOSED_LOAD
        elif op.attributes.get("pack_register"):
            kind = PACKED_LOAD
        surface = BlockSurface(8 * base, 8 * width, height, 8 * pitch, bits * x)
        return BlockUse(
            (kind,), bits, (rows, columns), count, InstructionTiling.EXACT, surface, is_lowered=True
        )

    def _product(self, op: Op) -> ProductUse:
        dpas, lanes = Dpas.of(op), self.facts.subgroup_size
        a, b, result = (each.type for each in (dpas.a, dpas.b, dpas.result))
        if not all(each.kind == "vector" and each.shape for each in (a, b, result)):
            raise MalformedOpError(op, "does not work on vectors")
        names, is_scaled = (a.scalar.text, b.scalar.text, result.scalar.text), op.name == "xegpu.dpas_mx"
        if len(result.shape) == 1 or len(a.shape) == 1 or len(b.shape) == 1:
            # A lane holds one column of B and of the result, and its part of A.
            m, k = result.count, b.count
            tiles = ((m, a.count * lanes // m), (k, lanes), (m, lanes))
            return ProductUse(*names, tiles, is_scaled, InstructionTiling.EXACT)
        rank = len(result.shape)
        layouts = (dpas.layout_a, dpas.layout_b, dpas.layout_cd)
        shapes = (unpacked_shape(a, rank, -1), unpacked_shape(b, rank, -2), result.extents)
        cut = [self._tile(shape, layout) for shape, layout in zip(shapes, layouts)]
        first, second, third = ((tile[-2], tile[-1]) for tile, _ in cut)
        tiling = next(
            (each for _, each in cut if each is not InstructionTiling.INSTRUCTION),
            InstructionTiling.INSTRUCTION,
        )
        return ProductUse(*names, (first, second, third), is_scaled, tiling)

    def shared_memory(self) -> Iterator[tuple[str, Op, HardwareSubject]]:
        """Arguments may be views of one buffer, so only the largest of them counts."""
        kernel = self.flow.kernel
        buffers: dict[object, tuple[Op, Int]] = {}
        for op in kernel.ops:
            if op.name in _ALLOCATIONS and op.results and _is_shared(op.results[0].type):
                buffers.setdefault(op.attributes.get("name", op), (op, self._bytes(op.results[0].type)))
        signature, arguments = kernel.root.attributes.get("function_type"), kernel.root.body.arguments
        count = len(signature.parameters.get("inputs", ())) if isinstance(signature, Type) else 0
        given = [self._bytes(each.type) for each in arguments[:count] if _is_shared(each.type)]
        sizes = [self._bytes(each.type) for each in arguments[count:] if _is_shared(each.type)]
        sizes += [size for _, size in buffers.values()]
        if given:
            sizes.append(max(given, key=lambda size: size if isinstance(size, int) else 0))
        if sizes:
            op = next((op for op, _ in buffers.values()), kernel.root)
            yield (
                f"shared memory on {self.target}",
                op,
                HardwareSubject(SharedMemoryUse(total(sizes)), self.target),
            )

    def _bytes(self, kind: Type) -> Int:
        element = kind.scalar
        bits = element.scalar.bits * prod(extent or 1 for extent in element.shape)
        count = product(self.numbers.numbers(kind.shape, ""))
        return ceil_div(count * (bits or 8 * self.numbers.number(None, "")), 8)


def _is_shared(kind: Type) -> bool:
    space = kind.parameters.get("space")
    return kind.kind == "mem_desc" or (space.word if isinstance(space, Opaque) else space) in _SHARED_SPACES


def _load_kinds(
    op: Op, access: BlockAccess, layout: Layout | None, is_per_lane: bool, bits: int
) -> tuple[str, ...]:
    """What lane distribution makes of a load. Until it has lanes, it may become any kind."""
    if is_transposed(op):
        return (TRANSPOSED_LOAD,)
    if access.is_packed:
        return (PACKED_LOAD,)
    if is_per_lane:
        return (LOAD,)
    if layout is None or not (layout.lane_layout and layout.lane_data):
        return LOAD, PACKED_LOAD, TRANSPOSED_LOAD
    (down, across), (rows, _) = layout.keep(layout.lane_layout)[-2:], layout.keep(layout.lane_data)[-2:]
    if down != 1 and across == 1:
        return (TRANSPOSED_LOAD,)
    return (PACKED_LOAD,) if rows != 1 and bits < 32 else (LOAD,)


def _xevm_product(op: Op) -> ProductUse:
    bodies = [each.body for name in ("shape", "types") if isinstance(each := op.attributes.get(name), Opaque)]
    fields = dict(re.findall(r"(\w+)\s*=\s*(\w{1,9})", ",".join(bodies)))
    if not ({"a", "b", "d"} <= fields.keys() and all(fields.get(key, "").isdecimal() for key in "mnk")):
        raise MalformedOpError(op, "lacks its shape or its types")
    m, n, k = (int(fields[key]) for key in "mnk")
    a, b, result = (_XEVM_TYPES.get(fields[key], fields[key]) for key in "abd")
    return ProductUse(
        a, b, result, ((m, k), (k, n), (m, n)), op.name == "xevm.mma_mx", InstructionTiling.EXACT
    )

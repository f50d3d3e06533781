"""Loads and stores of a tiled value through a matrix in shared memory."""

from collections.abc import Sequence
from math import prod

from xeprove.fuzz.generator import constants, scalars
from xeprove.fuzz.generator.axes import Tiling
from xeprove.fuzz.generator.builder import KernelBuilder, Location, Operand, bits, vector
from xeprove.ir import types
from xeprove.ir.attributes import scalar_type
from xeprove.ir.builder import Offsets
from xeprove.ir.core import Type, Value


def has_matrix(b: KernelBuilder, tiling: Tiling) -> bool:
    # Propagation knows the matrix ops in the releases that rely on anchor ops.
    is_known = b.forms.has_anchor_layouts_only or not b.scenario.is_propagated
    return is_known and (tiling.rank == 2 or b.forms.has_batch_dims)


def matrix(b: KernelBuilder, tiling: Tiling, element: str, scope: str, is_stored: bool) -> Location:
    is_moving = b.feature("run-time offsets", 0.7 if b.counter else 0.1, scope)
    margin = 2 if b.feature("offsets", 0.25, scope) or is_moving else 0
    sizes = [n + margin for n in tiling.shape]
    strides = (1, sizes[0]) if tiling.rank == 2 and b.feature("column-major", 0.1, scope) else ()
    offsets: list[int | Value] = [*[margin // 2] * (tiling.rank - 1), margin]
    if is_moving:
        offsets[b.pick(f"{scope}.moving dim", range(tiling.rank))] = scalars.moving(b, scope)
    return _in_matrix(b, tiling, shared(b, scope, sizes, element, strides), offsets)


def shared(
    b: KernelBuilder,
    scope: str,
    sizes: Sequence[int],
    element: str,
    strides: Sequence[int] = (),
    block: Sequence[int] = (),
) -> Value:
    """A matrix that is an argument. The conversion to XeVM takes only the memory behind one."""
    type = types.mem_desc(sizes, element, strides, block)
    if not b.scenario.reaches_xevm:
        return b.argument(scope, type)
    return b.value("xegpu.create_mem_desc", [b.argument(scope, _bytes(prod(sizes), element))], type)


def _bytes(count: int, element: str) -> Type:
    return types.memref([count * bits(element) // 8], "i8", space=types.SHARED)


def _in_matrix(b: KernelBuilder, tiling: Tiling, base: Value, offsets: Offsets) -> Location:
    # A lane pass may take offsets only as operands.
    at = [b.index(each) if b.scenario.has_lanes and isinstance(each, int) else each for each in offsets]
    results = [vector(tiling, base.type.scalar.text)]
    return Location(
        lambda: b.at_offsets("xegpu.load_matrix", [base], at, results, layout=b.produced(tiling)).results[0],
        lambda stored: b.at_offsets("xegpu.store_matrix", [stored, base], at, layout=b.consumed(tiling)),
    )


def staged(b: KernelBuilder, tiling: Tiling, element: str, operand: Operand) -> Value | None:
    """The value changes owners in shared memory, across a barrier."""
    if tiling.rank != 2 or not has_matrix(b, tiling) or element in constants.IN_REGISTERS:
        return None
    before = tiling.reordered if b.flip("staged.reordered", 0.7) else tiling
    value = operand(before, element)
    memory = _bytes(tiling.count, element)
    allocation = b.pick("staged.room", ("memref.alloca", "memref.alloc"), 0.2)
    (room,) = b.segmented(allocation, [[], []], [memory]).results
    if b.flip("staged.view", 0.2):
        room = b.value("memref.view", [room, b.index(0)], memory)
    stage = b.value("xegpu.create_mem_desc", [room], types.mem_desc(tiling.shape, element))
    _in_matrix(b, before, stage, (0, 0)).store(value)
    if b.flip("staged.fence", 0.2):
        space, scope = b.enum("xegpu", "memory_space", "slm"), b.enum("xegpu", "fence_scope", "workgroup")
        b.op("xegpu.fence", memory_kind=space, fence_scope=scope)
    if not b.scenario.reaches_xevm and b.flip("staged.named barrier", 0.1):
        _named_barrier(b)
    b.barrier()
    return _in_matrix(b, tiling, stage, (0, 0)).load()


def _named_barrier(b: KernelBuilder) -> None:
    b.op("xegpu.alloc_nbarrier", nbarrier_num=1)
    number_and_count = [b.constant(scalar_type("i8"), each) for each in (0, b.subgroups)]
    barrier = b.value("xegpu.init_nbarrier", number_and_count, types.NAMED_BARRIER)
    for verb in ("arrive", "wait"):
        b.op(f"xegpu.nbarrier_{verb}", [barrier])

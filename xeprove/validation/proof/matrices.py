"""Matrices in shared memory whose order in memory no program can observe.

The conversion to XeVM gives a matrix of rank 3 or more, with no strides written, another order than
row-major. That is harmless if the kernel allocates it and reaches it through that one type alone. The
source then behaves alike under every order, so a proof may run it under the target's.
"""

from dataclasses import replace

from xeprove.ir.core import Op, Type, Value
from xeprove.ir.xegpu import MATRIX_ACCESSES
from xeprove.validation.pair import Pair
from xeprove.xegpu.indices import Shape, row_major


def with_lowered_strides(pair: Pair) -> Pair | None:
    """None if the source has no such matrix, or the pass has not lowered it."""
    if not pair.source.other_op_names.isdisjoint(MATRIX_ACCESSES):
        return None
    users: dict[Value, list[Op]] = {}
    for op in pair.source.function.walk():
        for operand in op.operands:
            users.setdefault(operand, []).append(op)
    strides: dict[Op, Shape] = {}
    for allocation in pair.source.allocations:
        views = users.get(allocation.results[0], [])
        kinds = {each.results[0].type if each.name == "xegpu.create_mem_desc" else None for each in views}
        if len(kinds) == 1 and (kind := kinds.pop()) and _lowered_strides(kind) != row_major(kind.extents):
            accesses = [op for view in views for op in users.get(view.results[0], [])]
            if all(
                op.name in MATRIX_ACCESSES and "subgroup_block_io" not in op.attributes for op in accesses
            ):
                strides.update(dict.fromkeys(accesses, _lowered_strides(kind)))
    return replace(pair, source=replace(pair.source, matrix_strides=strides)) if strides else None


def _lowered_strides(matrix: Type) -> Shape:
    """MemDescType::getStrideShape sorts the dimensions by the extent of the next, and packs them densely."""
    shape = matrix.extents
    if len(shape) < 3 or matrix.parameters.keys() & {"stride", "block"}:
        return row_major(shape)
    order = sorted(range(len(shape)), key=lambda dim: (*shape[1:], 1)[dim])[::-1]
    packed = dict(zip(order, row_major([shape[dim] for dim in order])))
    return tuple(packed[dim] for dim in range(len(shape)))

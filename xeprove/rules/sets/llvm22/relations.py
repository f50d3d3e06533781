"""Relations in LLVM 22.1: where it departs from `reference`.

Hooks see the default order filled in, so it stands for an order that is not written.
"""

from xeprove.lang import replace


def with_default_order(layout):
    return replace(layout, order=list(reversed(range(layout.rank))))


def compatible(a, b, shape):
    """isEqualTo (run on 22.1.8): the same attribute, once slices are flattened."""
    if bool(a.slices) != bool(b.slices) or a.order != b.order or kept_dims(a) != kept_dims(b):
        return False
    return layout_fields(a) == layout_fields(b)


def compared_ids(a, b):
    """22.1 has no static path to compare."""
    return None


def is_transpose(result, source, permutation):
    """isTransposeOf (run on 22.1.8).

    It applies the permutation backwards, and moves the entries of `order` as if they were sizes.
    """
    if result.slices or source.slices:
        return False
    pairs = zip([*layout_fields(result), result.order], [*layout_fields(source), source.order])
    return all(theirs == [ours[dim] for dim in permutation if ours] for ours, theirs in pairs)


def infer_transpose(result, result_shape, permutation):
    """visitTransposeOp of --xegpu-propagate-layout (run on 22.1.8).

    It swaps the fields. Only a written order of subgroups is swapped too.
    """
    if permutation != [1, 0] or result.slices:
        return None
    return with_default_order(transposed(result, permutation))


def repeats_source_tiles():
    """WgToSgVectorBroadcastOp (run on 22.1.8) makes one tile for each tile of the source."""
    return False


def infer_broadcast(result, result_shape, source_shape, stretched):
    """visitVectorBroadCastOp (run on 22.1.8): slices off new dimensions, and ignores stretched ones."""
    return sliced_at(result, list(range(len(result_shape) - len(source_shape))))


def infer_reduction(result, source_shape, dims):
    """visitVectorMultiReductionOp (run on 22.1.8): always 1x16 lanes, whatever is reduced."""
    if len(source_shape) != 2 or result.sg_layout:
        return None
    return with_fields(result, [[], [], [], [1, 16], [1, 1]], [1, 0], [])


def infer_shape_cast(result, result_shape, source_shape, dim):
    """visitShapeCastOp (run on 22.1.8): only from rank 1 to rank 2, by slicing one dimension off."""
    if len(source_shape) != 1 or len(result_shape) != 2:
        return None
    return sliced_at(result, [0] if result_shape[0] == 1 else [1])


def infer_bitcast(result, source_shape, source_bits, result_bits):
    """visitVectorBitcastOp (run on 22.1.8): lanes only. It rounds down, and drops the order."""
    if result.sg_layout or result.slices or result.lane_data[-1] * result_bits < source_bits:
        return None
    return with_default_order(scaled_data(result, result_bits, source_bits))


def transpose_dims(layout, shape, permutation):
    """Not in 22.1."""
    return None


def drop_dims(layout, shape, dims):
    """Not in 22.1."""
    return None


def collapse_dims(layout, shape, dims):
    """Not in 22.1."""
    return None


def expand_dim(layout, shape, dim, sizes):
    """Not in 22.1."""
    return None

"""Relations: when two layouts agree, and how a layout follows its data through an op.

A transform returns the new layout, or None where it has no sound one to offer.
"""

from xeprove.lang import prod, replace


def layout_fields(layout):
    return [layout.sg_layout, layout.sg_data, layout.inst_data, layout.lane_layout, layout.lane_data]


def with_fields(layout, fields, order, slices):
    sg_layout, sg_data, inst_data, lane_layout, lane_data = fields
    return replace(
        layout,
        rank=len(order),
        sg_layout=sg_layout,
        sg_data=sg_data,
        inst_data=inst_data,
        lane_layout=lane_layout,
        lane_data=lane_data,
        order=order,
        slices=slices,
    )


def kept_dims(layout):
    return flatten(layout.rank, layout.slices)


def slices_keeping(rank, kept):
    gone = [dim for dim in range(rank) if dim not in kept]
    return [gone] if gone else []


def inverse_of(permutation):
    return [permutation.index(dim) for dim in range(len(permutation))]


def rearranged(layout, sources, kept):
    """Root dimension i is the old `sources[i]`, and `kept` are the old ones that the data has."""
    fields = [[field[dim] for dim in sources] if field else [] for field in layout_fields(layout)]
    order = [sources.index(dim) for dim in layout.order if dim in sources]
    return with_fields(
        layout, fields, order, slices_keeping(len(order), [sources.index(dim) for dim in kept])
    )


def respliced(layout, first, count, entries):
    """`count` root dimensions from `first` give way to new ones, with these entries in each field.

    The new ones take the place of the last old one in the order, and among them the last is fastest.
    """
    last, added = first + count - 1, max(len(each) for each in entries)
    fields = [f[:first] + new + f[last + 1 :] if f else [] for f, new in zip(layout_fields(layout), entries)]
    order, kept = [], []
    for dims, result in ((layout.order, order), (kept_dims(layout), kept)):
        for dim in dims:
            if dim == last:
                result.extend(reversed(range(first, first + added)))
            elif dim < first or dim > last:
                result.append(dim if dim < first else dim + added - count)
    return with_fields(layout, fields, order, slices_keeping(len(order), kept))


def if_accepted(layout, shape):
    return layout if layout is not None and accepts(layout, shape) else None


def has_one_level(layout):
    return not layout.inst_data and not (layout.sg_layout and layout.lane_layout)


def rounds_along(layout, shape):
    grid, tile = outer_level(layout)
    return [s // min(s, g * t) for s, g, t in zip(shape, keep(layout, grid), keep(layout, tile))]


def compatible(a, b, shape):
    """Hook. The two layouts give the same owners, judging by their fields alone."""
    if a.rank != b.rank or a.order != b.order or kept_dims(a) != kept_dims(b):
        return False
    return layout_fields(a) == layout_fields(b)


def compared_ids(a, b):
    """Hook. Two layouts also count as compatible when so many ids have the same static starts.

    None means that starts are not compared.
    """
    if not (has_one_level(a) and has_one_level(b)):
        return None
    (grid, tile), (other_grid, other_tile) = outer_level(a), outer_level(b)
    if prod(grid) != prod(other_grid) or keep(a, tile) != keep(b, other_tile):
        return None
    return prod(grid)


def compares_elements(a, b):
    """Hook. Whether each compared start gives way to the elements of its tile, row-major."""
    return False


def transposed(layout, permutation):
    kept = kept_dims(layout)
    sources = list(range(layout.rank))
    for position, source in enumerate(permutation):
        sources[kept[position]] = kept[source]
    return rearranged(layout, sources, kept)


def is_transpose(result, source, permutation):
    """Hook. `result` holds the transpose of what `source` holds: its dim i is dim permutation[i]."""
    return compatible(result, transposed(source, permutation), [])


def transpose_dims(layout, shape, permutation):
    """Hook. The layout of the transposed data."""
    return if_accepted(transposed(layout, permutation), [shape[dim] for dim in permutation])


def drop_dims(layout, shape, dims):
    """Hook. The layout without these dimensions, along which the grid is 1."""
    kept = kept_dims(layout)
    gone = [kept[dim] for dim in dims]
    sources = [dim for dim in range(layout.rank) if dim not in gone]
    smaller = rearranged(layout, sources, [dim for dim in kept if dim not in gone])
    return if_accepted(smaller, [size for dim, size in enumerate(shape) if dim not in dims])


def collapse_dims(layout, shape, dims):
    """Hook. The layout of the data with these neighbouring dimensions merged, row-major."""
    roots = [kept_dims(layout)[dim] for dim in dims]
    if not has_one_level(layout) or roots != list(range(roots[0], roots[-1] + 1)):
        return None
    grid, tile = outer_level(layout)
    outer, inner = roots[0], roots[1:]
    if all(grid[root] == 1 and tile[root] == shape[dim] for root, dim in zip(inner, dims[1:])):
        # Whole rows: the outer dimension's workers and rounds carry over.
        order = [dim for dim in layout.order if dim not in inner]
        at = order.index(outer)
        layout = replace(layout, order=order[:at] + inner[::-1] + order[at:])
    else:
        # Rows of one tile each, dealt out in a single round, in the order of the ids.
        at = layout.order.index(roots[-1])
        single = all(grid[root] * tile[root] == shape[dim] for root, dim in zip(roots, dims))
        if (
            layout.order[at : at + len(roots)] != roots[::-1]
            or not single
            or any(tile[r] != 1 for r in roots[:-1])
        ):
            return None
    entries = [[prod(field[outer : roots[-1] + 1])] if field else [] for field in layout_fields(layout)]
    merged = shape[: dims[0]] + [prod(shape[dims[0] : dims[-1] + 1])] + shape[dims[-1] + 1 :]
    return if_accepted(respliced(layout, outer, len(roots), entries), merged)


def expand_dim(layout, shape, dim, sizes):
    """Hook. The layout of the data with one dimension split into these sizes, row-major."""
    root, row = kept_dims(layout)[dim], prod(sizes[1:])
    grid, tile = outer_level(layout)
    if not has_one_level(layout) or tile[root] % row != 0:
        return None
    level = [[grid[root]] + [1] * (len(sizes) - 1), [tile[root] // row, *sizes[1:]]]
    entries = [*level, [], *level]
    return if_accepted(respliced(layout, root, 1, entries), shape[:dim] + sizes + shape[dim + 1 :])


def infer_transpose(result, result_shape, permutation):
    """Hook. The source's layout. Lowering pairs tiles in list order, so the list must not be permuted."""
    rounds = rounds_along(result, result_shape)
    for later, source in enumerate(permutation):
        for earlier in range(later):
            if (
                result.sg_layout
                and permutation[earlier] > source
                and rounds[earlier] != 1
                and rounds[later] != 1
            ):
                return None
    return transpose_dims(result, result_shape, inverse_of(permutation))


def with_unit_data(layout, dims):
    roots = [kept_dims(layout)[dim] for dim in dims]
    fields = layout_fields(layout)
    for data in (1, 2, 4):
        fields[data] = [1 if dim in roots else size for dim, size in enumerate(fields[data])]
    return with_fields(layout, fields, layout.order, layout.slices)


def sliced_at(layout, dims):
    return replace(layout, slices=[*layout.slices, dims]) if dims else layout


def repeats_source_tiles():
    """Hook. Whether lowering a broadcast goes round the source's tiles again when it runs out of them."""
    return True


def infer_broadcast(result, result_shape, source_shape, stretched):
    """Hook. The source's layout. `stretched` are the result's dimensions that grow from an extent of 1."""
    leading = list(range(len(result_shape) - len(source_shape)))
    rounds = rounds_along(result, result_shape)
    if result.sg_layout and any(rounds[dim] != 1 for dim in leading + stretched):
        return None
    return if_accepted(sliced_at(with_unit_data(result, stretched), leading), source_shape)


def unsliced(result, dims):
    """P, if the layout is slice<P, dims>."""
    if not result.slices or sorted(result.slices[-1]) != dims:
        return None
    return replace(result, slices=result.slices[:-1])


def wraps_partly(layout, grid, tile, shape, dims):
    grid, tile = keep(layout, grid), keep(layout, tile)
    return bool(grid) and any(tile[dim] != shape[dim] and grid[dim] * tile[dim] > shape[dim] for dim in dims)


def infer_reduction(result, source_shape, dims):
    """Hook. The source's layout. A partial wrap on a reduced dimension would count copies twice."""
    source = unsliced(result, dims)
    if source is None:
        return None
    lanes_split = keep(source, source.inst_data or source.sg_data) or source_shape
    if wraps_partly(source, source.sg_layout, source.sg_data, source_shape, dims):
        return None
    if wraps_partly(source, source.lane_layout, source.lane_data, lanes_split, dims):
        return None
    return if_accepted(source, source_shape)


def infer_shape_cast(result, result_shape, source_shape, dim):
    """Hook. The source's layout, where dimension `dim` of one side is several of the other."""
    extra = len(result_shape) - len(source_shape)
    if extra > 0:
        return collapse_dims(result, result_shape, list(range(dim, dim + extra + 1)))
    return expand_dim(result, result_shape, dim, source_shape[dim : dim - extra + 1])


def scaled_data(layout, times, over):
    """The last entry of each data field, times a fraction and rounded down."""
    last = kept_dims(layout)[-1]
    fields = layout_fields(layout)
    for data in (1, 2, 4):
        fields[data] = [
            size * times // over if dim == last else size for dim, size in enumerate(fields[data])
        ]
    return with_fields(layout, fields, layout.order, layout.slices)


def scales_exactly(layout, times, over):
    last = kept_dims(layout)[-1]
    return all(f[last] * times % over == 0 for f in (layout.sg_data, layout.inst_data, layout.lane_data) if f)


def infer_bitcast(result, source_shape, source_bits, result_bits):
    """Hook. The source's layout: each worker keeps the same bits of the last dimension."""
    if not scales_exactly(result, result_bits, source_bits):
        return None
    return if_accepted(scaled_data(result, result_bits, source_bits), source_shape)

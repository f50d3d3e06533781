"""Relations in LLVM 23.1, as `conform --native` finds them on 23.1.4.

These are the answers of a release build. Where a build with assertions would stop, the answer has
`would_assert` set. An `assert` here stands for a fatal error or an access out of bounds.
"""

from xeprove.lang import prod, replace


def flagged(layout, holds):
    """Notes that upstream asserts this."""
    return replace(layout, would_assert=layout.would_assert or not holds)


def compared_ids(a, b):
    """isCompatibleWith compares starts and not tiles, and only for the ids of its first layout."""
    return prod(outer_level(a)[0])


def compares_elements(a, b):
    """compareDistributedCoords lists the elements of each tile when lane_data differs."""
    return not a.sg_layout and keep(a, a.lane_data) != keep(b, b.lane_data)


def permutation_of_parent(sliced, permutation):
    """getPermForParentLayout. It moves the sliced dimensions, although the slice keeps its `dims`."""
    count = len(sliced)
    if 0 in sliced:
        return [dim + count for dim in permutation] + list(reversed(range(count)))
    return list(reversed(range(len(permutation), len(permutation) + count))) + permutation


def is_transpose(result, source, permutation):
    """isTransposeOf, which looks at one level only.

    Each slice of the result must meet a slice with the same `dims`, which are asserted to be
    consecutive. What is left of the source may still be a slice, and is judged by its kept fields.
    """
    for sliced in reversed(result.slices):
        if not source.slices or source.slices[-1] != sliced:
            return False
        source = replace(source, slices=source.slices[:-1])
        permutation = permutation_of_parent(sliced, permutation)
    fields = [[field[dim] for dim in permutation] for field in effective_level(source)]
    order = [permutation.index(dim) for dim in effective_order(source)]
    return list(outer_level(result)) == fields and result.order == order


def has_grid(layout):
    return bool(layout.sg_layout or layout.lane_layout)


def transpose_dims(layout, shape, permutation):
    """transposeDims, which always writes the order out."""
    for sliced in reversed(layout.slices):
        layout = flagged(layout, all(b - a < len(sliced) for a in sliced for b in sliced))
        permutation = permutation_of_parent(sliced, permutation)
    moved = rearranged(layout, permutation, permutation)
    order = moved.order if has_grid(layout) else layout.order
    return replace(moved, order=order, has_order=has_grid(layout), slices=layout.slices)


def dims_of_parent(sliced, dims):
    """mapSlicedDimsToParentSpace, which does not know the parent's rank."""
    left = [dim for dim in range(max(dims) + len(sliced) + 1) if dim not in sliced]
    return [left[dim] for dim in dims]


def drop_dims(layout, shape, dims):
    """dropDims. Each slice renumbers its `dims`, and an order of one entry is left out."""
    slices = []
    for sliced in reversed(layout.slices):
        dims = dims_of_parent(sliced, dims)
        slices.insert(0, [dim - sum(gone < dim for gone in dims) for dim in sliced])
    left = [dim for dim in range(layout.rank) if dim not in dims]
    return replace(
        rearranged(layout, left, left), has_order=layout.has_order and len(left) > 1, slices=slices
    )


def may_collapse(layout, outer, inner):
    """The test that collapseDims makes of two neighbours. It indexes a written order by dimension."""
    if layout.has_order:
        return layout.order[inner] == layout.order[outer] + 1
    return inner == outer + 1


def collapse_dims(layout, shape, dims):
    """collapseDims multiplies every field, whoever owns what. A slice keeps its old `dims`."""
    for sliced in reversed(layout.slices):
        layout = flagged(layout, not any(dim in sliced for dim in dims))
        dims = dims_of_parent(sliced, dims)
    assert dims[-1] < layout.rank
    assert all(may_collapse(layout, outer, inner) for outer, inner in zip(dims, dims[1:]))
    left = [dim for dim in range(layout.rank) if dim not in dims[1:]]
    fields = [
        [prod(field[each] for each in dims) if dim == dims[0] else field[dim] for dim in left if field]
        for field in layout_fields(layout)
    ]
    entries = [layout.order[dim] for dim in left]
    return with_fields(layout, fields, [entries.index(each) for each in sorted(entries)], layout.slices)


def spread(size, caps):
    """Deals a size out over new dimensions, the last one first. It rounds down, and drops the rest."""
    parts = [1] * len(caps)
    for dim in reversed(range(len(caps))):
        parts[dim] = 1 if size == 1 else min(size, caps[dim])
        size = size // parts[dim]
    return parts


def expand_dim(layout, shape, dim, sizes):
    """expandDim, which asserts that `spread` loses nothing."""
    slices = []
    for sliced in reversed(layout.slices):
        dim = dims_of_parent(sliced, [dim])[0]
        slices.insert(0, [each + len(sizes) - 1 if each > dim else each for each in sliced])
    subgroups, instruction, lanes, share = ([], []), [], ([], []), sizes
    if layout.sg_layout:
        subgroups = spread_level(layout.sg_layout[dim], layout.sg_data[dim], sizes)
        is_whole = layout.sg_data[dim] == prod(sizes)
        share = [size if is_whole else size // grid for size, grid in zip(sizes, subgroups[0])]
    unit, old_unit = [1] * len(sizes), 1
    if layout.lane_layout:
        lanes = spread_level(layout.lane_layout[dim], layout.lane_data[dim], share)
        unit = [grid * tile for grid, tile in zip(*lanes)]
        old_unit = layout.lane_layout[dim] * layout.lane_data[dim]
    if layout.inst_data:
        count = layout.inst_data[dim] // old_unit
        counts = spread(count, [size // each for size, each in zip(share, unit)])
        instruction = [each * times for each, times in zip(unit, counts)]
        layout = flagged(layout, prod(counts) == count)
    levels = zip(
        [*subgroups, *lanes], [layout.sg_layout, layout.sg_data, layout.lane_layout, layout.lane_data]
    )
    layout = flagged(layout, all(prod(parts) == field[dim] for parts, field in levels if field))
    return replace(respliced(layout, dim, 1, [*subgroups, instruction, *lanes]), slices=slices)


def inserted_unit_dims(source_shape, result_shape):
    """matchUnitDimExpansion: the extents of 1 that the result adds, greedily from the left, or None."""
    inserted = []
    for dim, extent in enumerate(result_shape):
        matched = dim - len(inserted)
        if matched >= len(source_shape) or source_shape[matched] != extent:
            if extent != 1:
                return None
            inserted.append(dim)
    return inserted if len(result_shape) - len(inserted) == len(source_shape) else None


def split_groups(source_shape, result_shape):
    """matchSplitDimExpansion: the result dimensions that each source dimension becomes, or None."""
    groups, group = [], []
    for dim in range(len(result_shape)):
        if len(groups) == len(source_shape):
            groups[-1].append(dim)
            continue
        group.append(dim)
        if prod(result_shape[each] for each in group) == source_shape[len(groups)]:
            groups.append(group)
            group = []
    return groups if len(groups) == len(source_shape) else None


def merged_groups(source_shape, result_shape):
    """matchDimCollapse: the source dimensions that make up each result dimension, or None.

    A result extent of 1 gets none. Source extents of 1 at the end join the last group, if there is one.
    """
    groups = [[] for _ in result_shape]
    targets = []
    for dim, extent in enumerate(result_shape):
        if extent != 1:
            targets.append(dim)
    done = 0
    for dim in range(len(source_shape) if targets else 0):
        target = targets[min(done, len(targets) - 1)]
        groups[target].append(dim)
        if (
            done < len(targets)
            and prod(source_shape[each] for each in groups[target]) == result_shape[target]
        ):
            done += 1
    return groups if done == len(targets) else None


def infer_shape_cast(result, result_shape, source_shape, dim):
    """inferShapeCastSourceLayout, which finds the groups from the two shapes and does not use `dim`.

    It collapses group after group by the old dimension numbers, so a split of any dimension but the
    last goes out of bounds.
    """
    inserted = inserted_unit_dims(source_shape, result_shape)
    if inserted is not None:
        return replace(result, slices=[*result.slices, inserted])
    groups = split_groups(source_shape, result_shape)
    if groups is not None:
        for group in groups:
            result = collapse_dims(result, result_shape, group)
        return result
    groups = merged_groups(source_shape, result_shape)
    if groups is None:
        return None
    for target in reversed(range(len(groups))):
        if not groups[target]:
            result = drop_dims(result, result_shape, [target])
        elif len(groups[target]) > 1:
            result = expand_dim(result, result_shape, target, [source_shape[each] for each in groups[target]])
    return result


def infer_reduction(result, source_shape, dims):
    """inferMultiReductionSourceLayout takes off the outer slice, whose `dims` it asserts to be these."""
    assert result.slices
    return flagged(replace(result, slices=result.slices[:-1]), result.slices[-1] == dims)


def infer_bitcast(result, source_shape, source_bits, result_bits):
    """inferBitCastSourceLayout rounds the data fields down, and asserts that they scale exactly."""
    scaled = scaled_data(result, result_bits, source_bits)
    return flagged(scaled, scales_exactly(result, result_bits, source_bits))

"""Relations in LLVM main of mid-2026: where it departs from `reference`. All read, not run.

Hooks see the default order filled in, so it stands for an order that is not written.
"""

from xeprove.lang import prod, replace


def effective_order(layout):
    kept = kept_dims(layout)
    return [kept.index(dim) for dim in layout.order if dim in kept]


def effective_level(layout):
    return [keep(layout, field) for field in outer_level(layout)]


def compatible(a, b, shape):
    """The shortcut of isCompatibleWith. It cannot see which root dimensions two slices keep."""
    return effective_order(a) == effective_order(b) and effective_level(a) == effective_level(b)


def compared_ids(a, b):
    """isCompatibleWith compares starts and not tiles, and only for the ids of its first layout.

    It expands starts when lane_data differs, which is not modelled here.
    """
    if not a.sg_layout and keep(a, a.lane_data) != keep(b, b.lane_data):
        return None
    return prod(outer_level(a)[0])


def parent_permutation(layout, permutation):
    """What transposeDims applies to the root of a slice, whose `dims` it leaves as they are."""
    gone = [dim for dim in range(layout.rank) if dim not in kept_dims(layout)]
    count = len(gone)
    assert not gone or gone == list(range(gone[0], gone[0] + count))
    if 0 in gone:
        return [dim + count for dim in permutation] + list(reversed(range(count)))
    return list(reversed(range(len(permutation), layout.rank))) + permutation


def transpose_root(layout, permutation):
    sources = parent_permutation(layout, permutation)
    return replace(rearranged(layout, sources, sources), slices=layout.slices)


def is_transpose(result, source, permutation):
    """isTransposeOf: right for plain layouts. Slices must have the same `dims`."""
    if result.rank != source.rank or result.slices != source.slices:
        return False
    expected = transpose_root(source, permutation)
    return result.order == expected.order and layout_fields(result) == layout_fields(expected)


def transpose_dims(layout, shape, permutation):
    """transposeDims."""
    return transpose_root(layout, permutation)


def drop_dims(layout, shape, dims):
    """dropDims."""
    kept = kept_dims(layout)
    gone = [kept[dim] for dim in dims]
    sources = [dim for dim in range(layout.rank) if dim not in gone]
    return rearranged(layout, sources, [dim for dim in kept if dim not in gone])


def collapse_dims(layout, shape, dims):
    """collapseDims: multiplies every field, whoever owns what. A slice keeps its old `dims`."""
    roots = [kept_dims(layout)[dim] for dim in dims]
    written = layout.order != list(reversed(range(layout.rank)))
    for a, b in zip(roots, roots[1:]):
        assert layout.order[b] == layout.order[a] + 1 if written else b == a + 1
    left = [dim for dim in range(layout.rank) if dim not in roots[1:]]
    fields = [
        [prod(f[root] for root in roots) if dim == roots[0] else f[dim] for dim in left] if f else []
        for f in layout_fields(layout)
    ]
    entries = [layout.order[dim] for dim in left]
    return with_fields(layout, fields, [entries.index(each) for each in sorted(entries)], layout.slices)


def spread(value, caps):
    """Deals a size out over new dimensions, the last one first."""
    parts = [1] * len(caps)
    for dim in reversed(range(len(caps))):
        parts[dim] = min(value, caps[dim])
        assert value % parts[dim] == 0
        value = value // parts[dim]
    assert value == 1
    return parts


def spread_level(grid, tile, sizes):
    tiles = spread(tile, sizes)
    return spread(grid, [s if tile == prod(sizes) else s // t for s, t in zip(sizes, tiles)]), tiles


def expand_dim(layout, shape, dim, sizes):
    """expandDim."""
    root = kept_dims(layout)[dim]
    sg, inst, lanes, share = ([], []), [], ([], []), sizes
    if layout.sg_layout:
        sg = spread_level(layout.sg_layout[root], layout.sg_data[root], sizes)
        share = [s if layout.sg_data[root] == prod(sizes) else s // g for s, g in zip(sizes, sg[0])]
    unit = [1] * len(sizes)
    if layout.lane_layout:
        lanes = spread_level(layout.lane_layout[root], layout.lane_data[root], share)
        unit = [g * t for g, t in zip(*lanes)]
    if layout.inst_data:
        units = spread(layout.inst_data[root] // prod(unit), [s // u for s, u in zip(share, unit)])
        inst = [u * n for u, n in zip(unit, units)]
    return respliced(layout, root, 1, [*sg, inst, *lanes])


def infer_transpose(result, result_shape, permutation):
    """inferTransposeSourceLayout. Lowering then pairs the tiles in list order."""
    return transpose_dims(result, result_shape, inverse_of(permutation))


def infer_broadcast(result, result_shape, source_shape, stretched):
    """inferBroadcastSourceLayout. Under leading extents of 1 it slices off the wrong dimensions."""
    leading = list(range(len(result_shape) - len(source_shape)))
    source = with_unit_data(result, stretched)
    if leading and len(stretched) == len(leading) and all(result_shape[dim] == 1 for dim in leading):
        return sliced_at(source, stretched)
    return sliced_at(source, leading)


def infer_reduction(result, source_shape, dims):
    """inferMultiReductionSourceLayout."""
    return unsliced(result, dims)


def infer_shape_cast(result, result_shape, source_shape, dim):
    """inferShapeCastSourceLayout: slices off inserted unit dimensions, else collapses or expands."""
    extra = len(result_shape) - len(source_shape)
    if extra < 0:
        return expand_dim(result, result_shape, dim, source_shape[dim : dim - extra + 1])
    group = list(range(dim, dim + extra + 1))
    for kept in group:
        inserted = [each for each in group if each != kept]
        if all(result_shape[each] == 1 for each in inserted):
            return sliced_at(result, inserted)
    return collapse_dims(result, result_shape, group)


def infer_bitcast(result, source_shape, source_bits, result_bits):
    """inferBitCastSourceLayout, which asserts that the data fields scale exactly."""
    assert scales_exactly(result, result_bits, source_bits)
    return scaled_data(result, result_bits, source_bits)

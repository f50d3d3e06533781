"""Folds: when an access through a view may name the view's source instead, and at which indices."""

from xeprove.lang import prod

# In a list of dimensions, a vector dimension that moves along none.
BROADCAST_DIM = -1


def fold_source_dim(view, dim):
    """The dimension of the source that moves when this one of the view does."""
    if dim == BROADCAST_DIM or not view.source_sizes:
        return BROADCAST_DIM
    if view.kind == "subview":
        return view.kept[dim]
    if view.kind == "expand_shape":
        return [dim in group for group in view.groups].index(True)
    return view.groups[dim][-1]


def fold_keeps_stride(view, dim):
    """One step along this dimension of the view is one step along its source dimension."""
    source = fold_source_dim(view, dim)
    if view.kind == "subview":
        return view.steps[source] == 1
    if view.kind == "expand_shape":
        return source != BROADCAST_DIM and view.groups[source][-1] == dim
    return view.strides[dim] == view.source_strides[source]


def fold_keeps_edge(view, dim):
    """This dimension of the view ends where its source dimension does."""
    source = fold_source_dim(view, dim)
    if view.kind == "subview":
        return view.steps[source] == 1 and view.offsets[source] + view.sizes[dim] == view.source_sizes[source]
    return len(view.groups[source if view.kind == "expand_shape" else dim]) == 1


def transfer_keeps_dim(view, extent, dim, in_bounds):
    # The promise of being in bounds has to hold in the source too.
    stays_inside = view.kind != "collapse_shape" or len(view.groups[dim]) == 1
    same_elements = fold_keeps_stride(view, dim) & stays_inside
    return ((extent == 1) | same_elements) & (in_bounds | fold_keeps_edge(view, dim))


def transfer_may_fold(view, access):
    moving = [each for each in zip(access.shape, access.dims, access.in_bounds) if each[1] != BROADCAST_DIM]
    sources = [fold_source_dim(view, dim) for _, dim, _ in moving]
    if any(source == BROADCAST_DIM or sources.count(source) > 1 for source in sources):
        return False
    return all(transfer_keeps_dim(view, *each) for each in moving)


def can_fold(view, access):
    """Hook. Each accessed dimension keeps its stride, unless its extent is 1."""
    if access.kind == "transfer":
        return transfer_may_fold(view, access)
    # Any other op moves along the trailing dimensions, both before the fold and after it.
    shift = len(view.source_sizes) - len(view.sizes)
    for extent, dim in zip(access.shape, access.dims):
        if extent != 1 and not (fold_keeps_stride(view, dim) and fold_source_dim(view, dim) == dim + shift):
            return False
    return access.kind != "vector" or all(n == 1 for n in access.shape) or view.source_strides[-1] == 1


def fold_indices(view, indices):
    """Hook. Where the access starts in the source.

    Follows resolveIndicesIntoOpWithOffsetsAndStrides, resolveSourceIndicesExpandShape and
    resolveSourceIndicesCollapseShape (run on 22.1.8).
    """
    if view.kind == "subview":
        start = list(view.offsets)
        for index, dim in zip(indices, view.kept):
            start[dim] = start[dim] + index * view.steps[dim]
        return start
    if view.kind == "expand_shape":
        return [
            sum(indices[d] * prod(view.sizes[d + 1 : group[-1] + 1]) for d in group) for group in view.groups
        ]
    start = [0] * len(view.source_sizes)
    for index, group in zip(indices, view.groups):
        for dim in reversed(group[1:]):
            index, start[dim] = divmod(index, view.source_sizes[dim])
        start[group[0]] = index
    return start


def fold_dims(view, access):
    """Hook. A transfer's new permutation map: the source dimension of each vector dimension."""
    return [fold_source_dim(view, dim) for dim in access.dims]

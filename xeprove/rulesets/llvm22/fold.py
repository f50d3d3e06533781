"""Folds in LLVM 22.1: --fold-memref-alias-ops guards only transfers."""


def trailing_dims(rank, count):
    return list(range(rank - count, rank))


def can_fold(view, access):
    """The patterns of FoldMemRefAliasOps.cpp (run on 22.1.8)."""
    if access.kind == "gather":
        return False
    if access.op in ("vector.expandload", "vector.compressstore"):
        return False
    if access.kind != "transfer":
        return True
    if view.kind == "subview":
        return all(access.in_bounds) and all(step == 1 for step in view.steps)
    count = len(access.dims)
    return (
        view.kind == "expand_shape"
        and access.op == "vector.transfer_read"
        and count <= len(view.source_sizes)
        and list(access.dims) == trailing_dims(len(view.sizes), count)
    )


def fold_dims(view, access):
    """LoadOpOfExpandShapeOpFolder always gives a minor identity map (run on 22.1.8)."""
    if view.kind == "expand_shape":
        return trailing_dims(len(view.source_sizes), len(access.dims))
    return [source_dim_of(view, dim) for dim in access.dims]

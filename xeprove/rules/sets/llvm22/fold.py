"""Folds in LLVM 22.1: --fold-memref-alias-ops guards only transfers."""


def minor_identity_dims(rank, count):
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
        and list(access.dims) == minor_identity_dims(len(view.sizes), count)
    )


def fold_dims(view, access):
    """LoadOpOfExpandShapeOpFolder always gives a minor identity map (run on 22.1.8)."""
    if view.kind == "expand_shape":
        return minor_identity_dims(len(view.source_sizes), len(access.dims))
    return [fold_source_dim(view, dim) for dim in access.dims]

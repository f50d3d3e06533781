"""Folds in LLVM 23.1: the guards of `llvm23-dev`, on an accessed shape without its leading extents of 1."""


def last_dims_may_fold(view, count):
    """AccessOpOfSubViewOpFolder and its like, for an op that moves along so many dimensions."""
    if count > len(view.source_sizes):
        return False
    if view.kind != "subview":
        return last_groups_are_single(view, count - 1)
    inner = fold_suffix(list(range(len(view.steps))), count - 1)
    return last_steps_are_one(view, count) and all(dim in view.kept for dim in inner)


def can_fold(view, access):
    """What --fold-memref-alias-ops folds (run on 23.1.4 and main). A masked op keeps one dimension."""
    if access.kind == "gather":
        return False
    if access.kind == "transfer":
        return transfer_may_fold(view, access)
    for dim, extent in enumerate(access.shape):
        if extent != 1:
            return last_dims_may_fold(view, len(access.shape) - dim)
    return last_dims_may_fold(view, 1 if access.kind == "masked" else 0)

"""Folds in LLVM main of mid-2026: guards on the accessed shape, with unit dimensions left in it."""


def fold_suffix(items, count):
    return items[max(0, len(items) - count) :] if count > 0 else []


def last_steps_are_one(view, count):
    """hasTrailingUnitStrides (read, not run). It counts dimensions of the source."""
    return count <= len(view.steps) and all(step == 1 for step in fold_suffix(view.steps, count))


def last_groups_are_single(view, count):
    """hasTrivialReassociationSuffix (read, not run)."""
    return count <= len(view.groups) and all(len(group) == 1 for group in fold_suffix(view.groups, count))


def transfer_may_fold(view, access):
    """TransferOpOfSubViewOpFolder and its like for the other views (read, not run)."""
    count = len(access.dims)
    if not all(access.in_bounds):
        return False
    if view.kind == "subview":
        # The steps are tested as if the permutation map were a minor identity.
        return last_steps_are_one(view, count)
    if count > len(view.source_sizes):
        return False
    if view.kind == "expand_shape":
        return all(dim in [group[-1] for group in view.groups] for dim in access.dims)
    trailing = fold_suffix(list(range(len(view.sizes))), count)
    return list(access.dims) == trailing and last_groups_are_single(view, count)


def can_fold(view, access):
    """AccessOpOfSubViewOpFolder and its like for the other views (read, not run).

    The outermost accessed dimension is exempt from the tests of dropped dimensions and of groups.
    Gathers and scatters do not implement IndexedAccessOpInterface.
    """
    if access.kind == "gather":
        return False
    if access.kind == "transfer":
        return transfer_may_fold(view, access)
    count = len(access.shape)
    if view.kind != "subview":
        return last_groups_are_single(view, count - 1)
    inner = fold_suffix(list(range(len(view.steps))), count - 1)
    return last_steps_are_one(view, count) and all(dim in view.kept for dim in inner)

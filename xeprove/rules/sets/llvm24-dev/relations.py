"""Relations in LLVM main, as `conform --native` finds them. Only collapseDims differs from 23.1."""


def may_collapse(layout, outer, inner):
    """Entries of a written order may be a step apart either way, or belong to grids of 1."""
    if not layout.has_order:
        return inner == outer + 1
    grids = [field for field in (layout.sg_layout, layout.lane_layout) if field]
    is_undivided = all(grid[outer] == 1 and grid[inner] == 1 for grid in grids)
    return is_undivided or abs(layout.order[inner] - layout.order[outer]) == 1

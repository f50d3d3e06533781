"""The ways in which a folded access can differ from the access through the view."""

from itertools import combinations

from xeprove.properties.fold.case import DIMS, GUARD, INDICES, FoldCase, along
from xeprove.properties.memory.cases import NO_ERROR, ErrorCondition
from xeprove.properties.memory.claims import AccessClaim
from xeprove.smt.logic import (
    Bool,
    all_equal,
    all_of,
    and_,
    any_of,
    eq,
    iff,
    implies,
    le,
    ne,
    not_,
    or_,
    within,
)
from xeprove.xegpu.access import BROADCAST, TRANSFER
from xeprove.xegpu.indices import inside
from xeprove.xegpu.layout import shape_text


def _route(case: FoldCase) -> str:
    return (
        f"it is {list(case.old_index)} of the view ({case.viewed}); after the fold the access starts at "
        f"{list(case.new_indices)} of the source, and it is {list(case.new_index)}"
    )


def _values(case: FoldCase) -> dict[str, object]:
    return {"element": case.element, "view_index": case.old_index, "source_index": case.new_index}


def _has_dims(case: FoldCase) -> Bool:
    """The source has a dimension for each one of the vector, once leading unit ones are stripped."""
    return case.kind == TRANSFER or all_of(
        or_(le(0, dim), eq(n, 1)) for n, dim in zip(case.shape, case.new_dims)
    )


def moved(case: FoldCase) -> ErrorCondition:
    # for all i, t:  address_view(i + t) = address_source(phi(i) + t)
    before, after = case.viewed.address(case.old_index), case.source.address(case.new_index)
    accessed = case.unpadded(case.old_index, case.viewed.sizes, case.dims)

    def explain() -> list[str]:
        what = f"element {list(case.element)}" if case.element else "the element"
        notes = [_route(case)]
        if not _has_dims(case):
            notes.append(f"the source has too few dimensions for a vector of {shape_text(case.shape)}")
        if not inside(case.old_index, case.viewed.sizes):
            notes.append("the element is past the end of the view")
        return [f"{what} is at address {before}, but at {after} after the fold", *notes]

    return ErrorCondition(
        ne(before, after),
        explain,
        case.calls,
        # A theorem leaves a fold that gives invalid IR to `still-verifies`.
        and_(accessed, not case.verified or _has_dims(case)),
        prefer=[inside(case.old_index, case.viewed.sizes), inside(case.new_index, case.source.sizes)],
        values={**_values(case), "address_before": before, "address_after": after},
    )


def padded_differently(case: FoldCase) -> ErrorCondition:
    # for all i, t:  i + t is in the view  <=>  phi(i) + t is in the source
    before = case.unpadded(case.old_index, case.viewed.sizes, case.dims)
    after = case.unpadded(case.new_index, case.source.sizes, case.new_dims)

    def explain() -> list[str]:
        skipped = "is padding" if case.op.endswith("read") else "is not written"
        old, new = case.viewed.address(case.old_index), case.source.address(case.new_index)
        change = f"is at address {old}, but {skipped}" if before else f"{skipped}, but is at address {new}"
        return [f"element {list(case.element)} {change} after the fold", _route(case)]

    prefer = [inside(case.new_index, case.source.sizes)]
    return ErrorCondition(not_(iff(before, after)), explain, case.calls, prefer=prefer, values=_values(case))


def invalid_result(case: FoldCase) -> ErrorCondition:
    rank, dims = case.source.rank, case.new_dims
    lowest = 0 if case.op == "vector.transfer_write" else BROADCAST
    permutes = and_(
        all_of(within(dim, lowest, rank) for dim in dims),
        all_of(or_(ne(a, b), eq(a, BROADCAST)) for a, b in combinations(dims, 2)),
    )
    needs = {
        f"its vector has more dimensions than the source's {rank}": _has_dims(case),
        f"{case.op} needs a last stride of 1": implies(
            case.needs_unit_stride, all_equal(case.source.strides[-1:], [1])
        ),
        f"the dimensions {list(dims)} are no permutation map for it": case.kind != TRANSFER or permutes,
    }
    return ErrorCondition(
        not_(all_of(needs.values())),
        lambda: [f"the folded op does not verify: {next(cause for cause, met in needs.items() if not met)}"],
        case.calls,
    )


def runs_past(case: FoldCase) -> ErrorCondition:
    """Only for a remark: an element keeps its address, but is past the end of a source dimension."""
    kept = eq(case.viewed.address(case.old_index), case.source.address(case.new_index))
    leaves = and_(kept, not_(inside(case.new_index, case.source.sizes)))
    return ErrorCondition(
        and_(leaves, case.unpadded(case.new_index, case.source.sizes, case.new_dims)),
        lambda: [f"it reaches {list(case.new_index)} of the source"],
        where=inside(case.old_index, case.viewed.sizes),
        prefer=case.simple_inputs,
    )


def strides_agree(case: FoldCase) -> Bool:
    """For each accessed dimension j:  A[j] = 1  or  v[dims[j]] = s[new_dims[j]]."""
    return not_(
        any_of(
            and_(ne(extent, 1), ne(along(case.viewed.strides, old), along(case.source.strides, new)))
            for extent, old, new in zip(case.shape, case.dims, case.new_dims)
        )
    )


def declined(case: FoldCase) -> ErrorCondition:
    """Only for a remark: the fold is legal, and the rule set does not make it."""
    # Transfers that may need padding are left out, since agreeing strides do not make those legal.
    refused = and_(*case.in_bounds, not_(case.folds))
    if refused is False:
        return NO_ERROR
    starts = eq(case.viewed.address(case.indices), case.source.address(case.new_indices))
    legal = and_(starts, strides_agree(case), not_(invalid_result(case).occurs))
    return ErrorCondition(and_(legal, refused), list, where=case.fits, prefer=case.simple_inputs)


_HOOKS = (GUARD, INDICES, DIMS)

ADDRESSES = AccessClaim("same-addresses", "the fold keeps the address of every element", [moved], _HOOKS)
PADDING = AccessClaim("same-padding", "the fold pads the same elements", [padded_differently], _HOOKS)
VERIFIES = AccessClaim("still-verifies", "every folded op is valid IR", [invalid_result], _HOOKS)

"""The lanes together do what the subgroup did, for arbitrary offsets, masks and memory."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from xeprove.properties.memory.cases import Arbitrary, ErrorCondition
from xeprove.properties.memory.claims import AccessClaim
from xeprove.properties.scatter.case import COORDINATE, GUARD, HOLDING, MASK, OFFSET, SLOTS, ScatterCase
from xeprove.properties.scatter.ownership import miscounted, mismatched_tiles, out_of_bounds, unowned
from xeprove.smt.logic import Bool, all_of, and_, eq, implies, ne, not_, or_, within
from xeprove.smt.terms import Int, product

# Longer vectors are cut short in a counterexample.
_MAX_SHOWN = 64


def takes_literals(case: ScatterCase) -> bool:
    """Literal vectors are used where a level spans all of them. Within a tile they are arbitrary."""
    return case.level.offsets.extents == case.subject.shape


def _literals(case: ScatterCase) -> Bool:
    if not takes_literals(case):
        return True
    vectors = ((case.offset_at, case.subject.offsets), (case.mask_at, case.subject.mask))
    return all_of(eq(at(i), int(value)) for at, vector in vectors for i, value in enumerate(vector or ()))


def _shown(vector: Arbitrary, count: Int, positions: Sequence[Int]) -> list[Int]:
    """A counterexample's vector or, before there is one, the entries of it that are to be made small."""
    if vector.points is not None and isinstance(count, int):
        positions = range(min(count, _MAX_SHOWN))
    return [vector(position) for position in positions]


def _about_access(case: ScatterCase, wrong: Callable[[Bool, Int, Bool, Int], Bool]) -> ErrorCondition:
    """`wrong` takes whether the element is meant to be accessed and where, then whether it is and where."""
    *index, step = case.filled.numbers
    meant = case.position(tuple(index))
    offset, plus, bit = case.used.numbers
    active, address = eq(case.mask_at(meant), 1), case.offset_at(meant) + step
    accesses, reached = eq(case.mask_at(bit), 1), case.offset_at(offset) + plus + case.step
    owner, count = f"{case.level.name} {case.id}", product(case.level.offsets.extents)
    offsets = _shown(case.offset_at, count, (meant, offset))
    mask = _shown(case.mask_at, count, (meant, bit))

    def explain() -> list[str]:
        element = f"value{case.written(case.filled.numbers)}"
        if not accesses:
            message = f"{owner} skips {element}, at address {address}, although mask[{meant}] is set"
        elif not active:
            message = f"{owner} accesses address {reached} for {element}, although mask[{meant}] is clear"
        else:
            message = f"{owner} accesses address {reached} for {element}, which is at {address}"
        more = "" if count == len(offsets) else f" (the first {_MAX_SHOWN})"
        return [
            message,
            f"offsets = {offsets}{more}",
            f"mask = {mask}{more}",
            f"it uses offsets[{offset}] + {plus + case.step}, under mask[{bit}] = {case.mask_at(bit)}",
        ]

    usual = [(case.offset_at, meant), (case.offset_at, offset), (case.mask_at, meant), (case.mask_at, bit)]
    return ErrorCondition(
        wrong(active, address, accesses, reached),
        explain,
        [*case.filled.calls, *case.own["offsets"].calls, *case.own["mask"].calls, *case.used.calls],
        and_(case.exists, _literals(case)),
        [eq(at(position), at.usual(position)) for at, position in usual],
        {"id": case.id, "slot": case.access, "offset_vector": offsets, "mask_vector": mask},
    )


def no_such_position(case: ScatterCase) -> ErrorCondition:
    offset, _, bit = case.used.numbers
    count = product(case.level.offsets.extents)
    own = [case.position(found.numbers) for found in case.own.values()]
    # An earlier error condition has shown that a lane's own positions exist.
    wrong = not_(all_of(position in own or within(position, 0, count) for position in (offset, bit)))
    message = f"uses offsets[{offset}] and mask[{bit}], but there are {count} of each"
    return ErrorCondition(wrong, lambda: [f"lane {case.id} {message}"], case.used.calls, case.exists)


def wrong_value(case: ScatterCase) -> ErrorCondition:
    # m[i]  =>  m[pos_m]  and  Mem[o[pos_o] + c] = Mem[o[i] + c']
    def wrong(active: Bool, address: Int, accesses: Bool, reached: Int) -> Bool:
        return not_(implies(active, and_(accesses, eq(case.memory_at(reached), case.memory_at(address)))))

    return _about_access(case, wrong)


def wrong_footprint(case: ScatterCase) -> ErrorCondition:
    # m[pos_m]  =>  m[i]  and  o[pos_o] + c = o[i] + c'.  A store writes value[i][c'] there.
    def wrong(active: Bool, address: Int, accesses: Bool, reached: Int) -> Bool:
        return and_(accesses, or_(not_(active), ne(reached, address)))

    return _about_access(case, wrong)


def _undefined_slots(case: ScatterCase) -> ErrorCondition:
    return replace(miscounted(case), wrong=False)


# Each slot does what its element should, the slots are all used, and every element has one. So the
# lanes' accesses and writes, taken together, are exactly those of the subgroup.
EQUIVALENCE = AccessClaim(
    "lane-equivalence",
    "the lanes load the same values, touch the same addresses and make the same writes as the subgroup",
    [
        _undefined_slots,
        out_of_bounds,
        no_such_position,
        wrong_value,
        wrong_footprint,
        mismatched_tiles,
        miscounted,
        unowned,
    ],
    (OFFSET, MASK, GUARD, COORDINATE, HOLDING, SLOTS),
    assumptions=("active stores of one op do not overlap, or are compared as a set of writes",),
)

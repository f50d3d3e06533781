"""The ownership of a chunk: one lane holds all of it, in order, together with its offset and its mask bit."""

from xeprove.properties.memory.cases import NO_ERROR, ErrorCondition
from xeprove.properties.memory.claims import AccessClaim
from xeprove.properties.scatter.case import COORDINATE, GUARD, HOLDING, SLOTS, ScatterCase
from xeprove.properties.scatter.levels import INSTRUCTION, LANE, SUBGROUP
from xeprove.smt.logic import all_equal, all_of, and_, eq, lt, ne, not_, or_
from xeprove.smt.terms import product
from xeprove.xegpu.indices import inside
from xeprove.xegpu.layout import shape_text


def split_chunk(case: ScatterCase) -> ErrorCondition:
    # for all i, c:  lane(i, c) = lane(i, 0)
    value, level_name = case.level.value, case.level.name
    first = (*case.element[:-1], 0)
    (here, _, calls), (there, _, more) = case.owner(case.element), case.owner(first)
    owners = value.id_at(there, value.kept), value.id_at(here, value.kept)
    return ErrorCondition(
        ne(here[-1], there[-1]),
        lambda: [
            f"one chunk is spread over {level_name}s: "
            f"element {list(first)} is held by {level_name} {owners[0]}, "
            f"and {list(case.element)} by {level_name} {owners[1]}"
        ],
        [more[-1], calls[-1]],
        inside(case.element, value.extents),
        values={"index": case.element, "ids": owners},
    )


def mismatched_tiles(case: ScatterCase) -> ErrorCondition:
    """Above the lanes, each tile becomes an op of its own. Only blocking can cut a chunk in pieces."""
    level, value = case.level, case.level.value
    if level.name == LANE:
        return NO_ERROR
    whole = level.name != SUBGROUP or eq(value.tile[-1], case.chunk)
    even = level.name != INSTRUCTION or all_of(eq(n % size, 0) for n, size in zip(value.extents, value.tile))
    needs = {
        f"a subgroup's tile is {value.tile[-1]} wide, but each of its accesses moves {case.chunk}": whole,
        f"inst_data {list(value.tile)} does not divide {shape_text(value.extents)}": even,
    }
    for name, split in level.others.items():
        own, chunks = shape_text(split.tile), shape_text(value.tile[:-1])
        cause = f"each {level.name} has {own} of the {name} for {chunks} chunks"
        needs[cause] = all_equal(split.tile, value.tile[:-1])
    return ErrorCondition(
        not_(all_of(needs.values())), lambda: [next(cause for cause, met in needs.items() if not met)]
    )


def unowned(case: ScatterCase) -> ErrorCondition:
    # for all x, some (place, slot) has coordinate(place, slot) = x; lane_holding says which
    value, level_name = case.level.value, case.level.name
    place, slot, calls = case.owner(case.element)
    slots, back = case.slots(value), case.per_dim("the element there", COORDINATE, value, place, slot)
    there = tuple(call.number for call in back)
    exists = and_(inside(place, value.grid), inside(slot, slots.numbers))

    def explain() -> list[str]:
        element, has = case.written(case.element), shape_text(case.written(slots.numbers))
        where = f"slot {case.written(slot)} of {level_name} {value.id_at(place, value.kept)}"
        if exists:
            return [f"element {element} should be in {where}, which holds {case.written(there)}"]
        grid = f"the grid is {case.written(value.grid)}, and each {level_name}'s slots have the shape {has}"
        return [f"no {level_name} holds element {element}", f"it would be in {where}, but {grid}"]

    return ErrorCondition(
        not_(and_(exists, all_equal(there, case.element))),
        explain,
        [*calls, *slots.calls, *back],
        inside(case.element, value.extents),
        values={"index": case.written(case.element)},
    )


def miscounted(case: ScatterCase) -> ErrorCondition:
    # A subgroup or lane has one mask bit for each offset, and C elements of the value.
    level = case.level
    found = [case.slots(split) for split in (level.value, level.offsets, level.mask)]
    elements, offsets, bits = (product(each.numbers) for each in found)
    return ErrorCondition(
        or_(ne(bits, offsets), ne(elements, offsets * case.chunk)),
        lambda: [
            f"a {level.name}'s shares do not match: {offsets} of the offsets and {bits} of the mask, "
            f"but {elements} of the value, in chunks of {case.chunk}"
        ],
        [call for each in found for call in each.calls],
    )


def out_of_bounds(case: ScatterCase) -> ErrorCondition:
    level = case.level
    held = {
        "value": (case.filled, level.value),
        **{name: (case.own[name], s) for name, s in level.others.items()},
    }
    fits = {name: inside(found.numbers, split.extents) for name, (found, split) in held.items()}

    def explain() -> list[str]:
        name = next(name for name in fits if not fits[name])
        index, extents = case.written(held[name][0].numbers), case.written(held[name][1].extents)
        return [f"{level.name} {case.id} holds {index} of the {name}, outside {shape_text(extents)}"]

    calls = [call for found, _ in held.values() for call in found.calls]
    return ErrorCondition(not_(all_of(fits.values())), explain, calls, case.exists, values={"id": case.id})


def unpaired(case: ScatterCase) -> ErrorCondition:
    # pos_v(l, k*C + c) = (pos_o(l, k), c)  and  pos_m(l, k) = pos_o(l, k)
    offset, mask, index = case.own["offsets"], case.own["mask"], case.filled
    paired = and_(
        all_equal(index.numbers, (*offset.numbers, case.step)), all_equal(mask.numbers, offset.numbers)
    )

    def explain() -> list[str]:
        element = case.written(index.numbers)
        plus = f" + {case.step}" if case.chunk != 1 else ""
        return [
            f"in its access {case.access}, {case.level.name} {case.id} holds value{element} "
            f"together with offsets{list(offset.numbers)}{plus} and mask{list(mask.numbers)}"
        ]

    calls = [*index.calls, *offset.calls, *mask.calls]
    return ErrorCondition(
        not_(paired), explain, calls, case.exists, values={"id": case.id, "slot": case.access}
    )


def owned_twice(case: ScatterCase) -> ErrorCondition:
    # Every element is held, so each is held once exactly when lanes * slots = elements.
    value = case.level.value
    if case.level.name != LANE:
        return NO_ERROR
    held, elements = product(value.grid) * product(case.slots(value).numbers), product(value.extents)
    return ErrorCondition(
        and_(lt(1, case.chunk), lt(elements, held)),
        lambda: [
            f"some chunk belongs to two lanes: the {product(value.grid)} lanes hold {held // case.chunk} "
            f"chunks between them, and there are {elements // case.chunk}"
        ],
    )


OWNERSHIP = AccessClaim(
    "chunk-ownership",
    "each chunk lies whole and in order with the lane that holds its offset and its mask bit",
    [split_chunk, mismatched_tiles, unowned, miscounted, out_of_bounds, unpaired, owned_twice],
    (GUARD, COORDINATE, HOLDING, SLOTS),
)

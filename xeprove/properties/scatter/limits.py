"""What the hardware asks of a scattered op, whichever lanes own its elements."""

from itertools import pairwise

from xeprove.properties.memory.cases import NO_ERROR, ErrorCondition
from xeprove.properties.memory.claims import AccessClaim
from xeprove.properties.scatter.case import GUARD, LIMIT, ScatterCase
from xeprove.properties.scatter.levels import instruction_shape
from xeprove.smt.logic import all_of, and_, eq, lt, ne, not_
from xeprove.smt.terms import ceil_div, product
from xeprove.xegpu.layout import shape_text


def unpacked(case: ScatterCase) -> ErrorCondition:
    # C > 1  =>  32 divides C*b  and  32 divides D[last]*b
    element, unit, chunk = case.subject.element, case.target.packing_bits, instruction_shape(case.subject)[-1]
    counts = {"a chunk": chunk, **({"a lane_data": case.levels[-1].value.tile[-1]} if case.has_lanes else {})}
    packs = {name: eq(count * element.bits % unit, 0) for name, count in counts.items()}

    def explain() -> list[str]:
        name = next(name for name in packs if not packs[name])
        count = counts[name]
        return [f"{name} of {count} x {element} is {count * element.bits} bits, not a multiple of {unit}"]

    return ErrorCondition(and_(lt(1, chunk), not_(all_of(packs.values()))), explain)


def too_large(case: ScatterCase) -> ErrorCondition:
    # N * C * b <= 8 * max_bytes
    shape, element, (limit, calls) = instruction_shape(case.subject), case.subject.element, case.limit
    shape = tuple(case.written(shape))
    moved = ceil_div(product(shape) * element.bits, 8)
    return ErrorCondition(
        and_(ne(limit, 0), lt(8 * limit, product(shape) * element.bits)),
        lambda: [f"{shape_text(shape)} elements of {element} are {moved} bytes, past the limit of {limit}"],
        calls,
        values={"bytes": moved, "limit": limit},
    )


def collide(case: ScatterCase) -> ErrorCondition:
    # m[i] and m[j] and i != j  =>  |o[i] - o[j]| >= C.  It is enough to try the nearest two.
    subject, offsets = case.subject, case.subject.offsets or ()
    active = sorted(
        (i for i in range(len(offsets)) if not subject.mask or subject.mask[i]), key=offsets.__getitem__
    )
    if len(active) < 2:
        return NO_ERROR
    low, high = min(pairwise(active), key=lambda pair: (offsets[pair[1]] - offsets[pair[0]], sorted(pair)))
    (first, second), address, chunk = sorted((low, high)), offsets[high], subject.chunk_size
    return ErrorCondition(
        lt(address - offsets[low], chunk),
        lambda: [
            f"positions {first} and {second} are both active, and both store to address {address}",
            f"their offsets are {offsets[first]} and {offsets[second]}, and the chunk size is {chunk}",
        ],
        values={"positions": [first, second], "address": address},
    )


PACKING = AccessClaim(
    "chunk-packing", "chunks and their lane_data are made of whole packing units", [unpacked], [GUARD]
)
TOTAL_SIZE = AccessClaim(
    "total-size", "no instruction moves more bytes than the limit", [too_large], [GUARD, LIMIT]
)
DISJOINT = AccessClaim("disjoint-stores", "no two active stores touch one address", [collide])

"""What the types of a memref op say about it."""

from collections import Counter
from collections.abc import Sequence
from itertools import combinations
from math import prod

from xeprove.ir.core import DYNAMIC, MalformedOpError, Op, Type

Dims = tuple[int, ...]


def dropped_dims(subview: Op, by_position: bool) -> Dims | None:
    """The dimensions of size 1 that a subview drops, or None if its types do not show which.

    The strides of the result type tell such dimensions apart. Where they do not, MLIR's choice stands.
    """
    if (picked := dropped_by_compiler(subview, by_position)) is None:
        return None
    steps = zip(_static_strides(subview.operands[0].type), _static(subview, "strides"))
    strides, stated = list(map(_static_product, steps)), _static_strides(subview.results[0].type)

    def faults(drop: Dims) -> tuple[int, bool]:
        kept = (stride for dim, stride in enumerate(strides) if dim not in drop)
        return sum(each not in (None, stride) for each, stride in zip(stated, kept)), drop != picked

    return min(_choices(subview), key=faults)


def dropped_by_compiler(subview: Op, by_position: bool) -> Dims | None:
    """The answer of SubViewOp::getDroppedDims, which may contradict the result type.

    Each unit dimension goes, from the first, while the source has its stride more often than the result.
    All dynamic strides count as equal. `Release.drops_by_position` has the exception.
    """
    if not (choices := _choices(subview)):
        return None
    units = [dim for dim, size in enumerate(_static(subview, "sizes")) if size == 1]
    if len(choices[0]) in (0, len(units)):
        return choices[0]
    kinds = subview.operands[0].type, subview.results[0].type
    if any("map" in kind.parameters for kind in kinds):
        # MLIR goes by the strides that it finds in an affine map, and those have no model.
        return None
    before, after = map(_static_strides, kinds)
    if by_position and all(stride is None for stride in (*before[:-1], *after[:-1])):
        return choices[0]
    spare = Counter(before)
    spare.subtract(after)
    drop = []
    for dim in units:
        if spare[before[dim]] < 0:
            return choices[0]
        if spare[before[dim]] > 0:
            spare[before[dim]] -= 1
            drop.append(dim)
    return tuple(drop) if len(drop) == len(choices[0]) else choices[0]


def _choices(subview: Op) -> list[Dims]:
    """What could be dropped to give the result's shape. Those that keep the first dimensions come first."""
    sizes, shape = _static(subview, "sizes"), subview.results[0].type.shape
    dims = range(len(subview.operands[0].type.shape))
    if any(len(_static(subview, name)) != len(dims) for name in ("offsets", "sizes", "strides")):
        raise MalformedOpError(subview, "does not have one offset, size and stride for each dimension")
    fitting = (kept for kept in combinations(dims, len(shape)) if tuple(sizes[dim] for dim in kept) == shape)
    drops = (tuple(dim for dim in dims if dim not in kept) for kept in fitting)
    return [drop for drop in drops if all(sizes[dim] == 1 for dim in drop)]


def _static(subview: Op, name: str) -> list[int | None]:
    return [None if each == DYNAMIC else each for each in subview.attribute(f"static_{name}", tuple)]


def _static_strides(kind: Type) -> Sequence[int | None]:
    dense = [_static_product(kind.shape[dim + 1 :]) for dim in range(len(kind.shape))]
    return list(kind.parameters.get("strides", dense))


def _static_product(factors: Sequence[int | None]) -> int | None:
    known = [each for each in factors if each is not None]
    return prod(known) if len(known) == len(factors) else None

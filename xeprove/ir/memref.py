"""What the types of a memref op say about it."""

from collections.abc import Sequence
from itertools import combinations
from math import prod

from xeprove.ir.core import DYNAMIC, MalformedOpError, Op, Type


def dropped_dims(subview: Op) -> tuple[int, ...] | None:
    """The dimensions of size 1 that a subview drops, or None if no choice gives its result type.

    The strides of the result type tell such dimensions apart. Where they do not, the first ones stay, as
    they do from LLVM 23.
    """
    source, result = subview.operands[0].type, subview.results[0].type
    offsets, sizes, steps = (
        [None if each == DYNAMIC else each for each in subview.attribute(f"static_{name}", tuple)]
        for name in ("offsets", "sizes", "strides")
    )
    if not len(offsets) == len(sizes) == len(steps) == len(source.shape):
        raise MalformedOpError(subview, "does not have one offset, size and stride for each dimension")
    dims = range(len(sizes))
    choices = [
        kept
        for kept in combinations(dims, len(result.shape))
        if [sizes[dim] for dim in kept] == list(result.shape)
        and all(sizes[dim] == 1 for dim in dims if dim not in kept)
    ]
    if not choices:
        return None
    strides, wanted = list(map(_static_product, zip(_static_strides(source), steps))), _static_strides(result)
    best = max(choices, key=lambda kept: sum(strides[dim] == stride for dim, stride in zip(kept, wanted)))
    return tuple(dim for dim in dims if dim not in best)


def _static_strides(kind: Type) -> Sequence[int | None]:
    dense = [_static_product(kind.shape[dim + 1 :]) for dim in range(len(kind.shape))]
    return list(kind.parameters.get("strides", dense))


def _static_product(factors: Sequence[int | None]) -> int | None:
    known = [each for each in factors if each is not None]
    return prod(known) if len(known) == len(factors) else None

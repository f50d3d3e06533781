"""Who owns what under a layout, by listing every id and tile. It shares no code with the generator."""

from itertools import product
from math import prod

import numpy as np


def owners(layout, shape):
    """For each element, a bit for each id that holds it. None if a tile leaves the shape."""
    grid, tile = layout.grid, layout.keep(layout.tile)
    units = [min(s, g * t) for s, g, t in zip(shape, layout.keep(grid), tile)]
    if any(s % u or s % t for s, u, t in zip(shape, units, tile)):
        return None
    found = np.zeros(shape, np.int64)
    for who in range(prod(grid)):
        place, rest = [0] * len(grid), who
        for dim in layout.effective_order:
            rest, place[dim] = divmod(rest, grid[dim])
        for base in product(*(range(0, s, u) for s, u in zip(shape, units))):
            starts = [(b + p * t) % s for b, p, t, s in zip(base, layout.keep(place), tile, shape)]
            found[tuple(slice(x, x + t) for x, t in zip(starts, tile))] |= 1 << who
    return found


def held(value):
    attributes = value.op.attributes if value.op else {}
    layout = attributes.get("layout_result_0") or attributes.get("layout")
    return owners(layout, value.type.shape) if layout and value.type.kind == "vector" else 0


def _needed(op, source):
    """The owners of the element that each element of the result is made from."""
    shape, attributes = op.results[0].type.shape, op.attributes
    match op.name:
        case "vector.transpose":
            return source.transpose(attributes["permutation"])
        case "vector.broadcast":
            return np.broadcast_to(source, shape)
        case "vector.shape_cast":
            return source.reshape(shape)
        case "vector.multi_reduction":
            return np.bitwise_or.reduce(source, tuple(attributes["reduction_dims"]))
        case "vector.extract_strided_slice":
            return source[tuple(slice(x, x + n) for x, n in zip(attributes["offsets"], shape))]
        case "vector.extract":
            return source[attributes["static_position"]]
    return source if op.name.startswith(("arith", "math")) else None


def disagreements(function):
    """The ops at which an element would have to change hands, or whose layout overruns its shape."""
    for op in function.walk():
        if op.name in ("xegpu.store_nd", "xegpu.store_matrix", "xegpu.store"):
            wanted = owners(op.attributes["layout"], op.operands[0].type.shape)
            if wanted is None or not np.array_equal(wanted, held(op.operands[0])):
                yield op.name
        elif len(op.results) == 1 and op.operands:
            result, source = held(op.results[0]), held(op.operands[0])
            if result is None or source is None:
                yield op.name
            elif np.ndim(result) and np.ndim(source):
                needed = _needed(op, source)
                # Copies to spare do no harm, but each owner of a result must hold its source.
                if needed is not None and (result & ~needed).any():
                    yield op.name

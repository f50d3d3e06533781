"""Bounds, coverage and injectivity of the layouts in a JSON spec, with islpy or with numpy."""

import json
import sys
from math import prod
from pathlib import Path


def strides(grid: list[int], order: list[int]) -> list[int]:
    return [prod(grid[faster] for faster in order[: order.index(dim)]) for dim in range(len(grid))]


def with_islpy(shape: list[int], sg_layout: list[int], sg_data: list[int], order: list[int]) -> bool:
    import islpy

    dims = list(enumerate(zip(shape, sg_layout, sg_data, strides(sg_layout, order))))
    inputs = ", ".join(f"k{d}, j{d}" for d, _ in dims)
    outputs = ", ".join(f"x{d}" for d, _ in dims)
    rules = " and ".join(
        f"0 <= k{d} < {s // (g * t)} and 0 <= j{d} < {t} "
        f"and x{d} = ({g * t} * k{d} + {t} * (floor(id / {stride}) mod {g})) mod {s} + j{d}"
        for d, (s, g, t, stride) in dims
    )
    held = islpy.Map(f"{{ [id, {inputs}] -> [{outputs}] : 0 <= id < {prod(sg_layout)} and {rules} }}")
    whole = islpy.Set(f"{{ [{outputs}] : {' and '.join(f'0 <= x{d} < {s}' for d, s in enumerate(shape))} }}")
    reached = held.range()
    return reached <= whole and whole <= reached and held.is_injective()


def with_numpy(shape: list[int], sg_layout: list[int], sg_data: list[int], order: list[int]) -> bool:
    import numpy

    ids = numpy.arange(prod(sg_layout))[:, None]
    cells, inside = numpy.zeros_like(ids), True
    for s, g, t, stride in zip(shape, sg_layout, sg_data, strides(sg_layout, order)):
        starts = (numpy.arange(0, s, g * t) + ids // stride % g * t) % s
        along = (starts[:, :, None] + numpy.arange(t)).reshape(len(ids), -1)
        inside &= bool(along.max() < s)
        cells = (cells[:, :, None] * s + along[:, None, :]).reshape(len(ids), -1)
    return inside and bool((numpy.bincount(cells.ravel(), minlength=prod(shape)) == 1).all())


if __name__ == "__main__":
    holds = {"islpy": with_islpy, "numpy": with_numpy}[sys.argv[1]]
    checks = json.loads(Path(sys.argv[2]).read_text())["checks"]
    sys.exit(not all(holds(check["shape"], **check["layout"]) for check in checks))

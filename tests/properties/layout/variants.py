"""Rule files other than the shipped ones: some sound, some broken."""

from tests.properties.layout.oracle import REFERENCE

_TEMPLATE = """
from xeprove.lang import tile_offsets

def dynamic_coords(layout, shape, id):
    grid, tile = outer_level(layout)
    {before}
    place = keep(layout, delinearize(id, grid, layout.order))
    grid, tile = keep(layout, grid), keep(layout, tile)
    unit = [min(s, g * t) for s, g, t in zip(shape, grid, tile)]
    for base in tile_offsets(shape, unit):
        {skip}
        yield [{start} for b, p, g, t, u, s in zip(base, place, grid, tile, unit, shape)]

def static_coords(layout, shape, id):
    return dynamic_coords(layout, shape, id)
"""


def placing(start="(b + p * t) % s", before="pass", skip="pass"):
    return _TEMPLATE.format(start=start, before=before, skip=skip)


def edited(old, new):
    assert REFERENCE.count(old) == 1, old
    return REFERENCE.replace(old, new)


SOUND = {
    "mirrored-ids": placing(before="id = prod(grid) - 1 - id"),
    "mirrored-places": placing("(b + (g - 1 - p) * t) % s"),
    "blocked": placing("(p * (s // u) + b // u) * t % s"),
    "blocked-by-division": placing("(b // g + p * (s // g)) % s if g * t <= s else p * t % s"),
    "rotated": placing("(b + (p + b // u) % g * t) % s"),
    "shifted": placing("(b + (p + 1) * t) % s"),
    "uneven-wrap": edited("(s % t == 0 and (g * t) % s == 0)", "(s % t == 0 and g * t >= s)"),
    "no-slices": edited(
        "    if layout.sg_layout:\n        if not",
        "    if layout.slices:\n        return False\n    if layout.sg_layout:\n        if not",
    ),
}

XOR = placing("(b + (p ^ (b // u % g)) * t) % s")
_POWERS = """
def splits_evenly(shape, grid, tile):
    return all(
        g & (g - 1) == 0 and (s % (g * t) == 0 or (s % t == 0 and (g * t) % s == 0))
        for s, g, t in zip(shape, grid, tile)
    )
"""
SOUND["xor-with-round"] = XOR + _POWERS
SOUND["xor-with-row"] = (
    placing().replace(
        "    unit =", "    if len(shape) > 1:\n        place[-1] ^= place[0] & (grid[-1] - 1)\n    unit ="
    )
    + _POWERS
)
SOUND["xor-then-wrapped"] = placing("(b + (p ^ b // u) % g * t) % s") + _POWERS
SOUND["xor-with-a-constant"] = placing("(b + (p ^ 1) % g * t) % s") + _POWERS
SOUND["xor-with-higher-bits"] = placing("(b + (p ^ (p >> 2 & 3)) * t) % s") + _POWERS
SOUND["gray-code"] = placing("(b + (p ^ p >> 1) * t) % s") + _POWERS

# Other ways to write the static path alone.
_STATIC = """
def static_coords(layout, shape, id):
    grid, tile = outer_level(layout)
    place = keep(layout, delinearize(id, grid, layout.order))
    grid, tile = keep(layout, grid), keep(layout, tile)
    unit = [min(s, g * t) for s, g, t in zip(shape, grid, tile)]
    starts = []
"""
SOUND["counted-rounds"] = (
    _STATIC
    + """
    for round in tile_offsets([s // u for s, u in zip(shape, unit)], [1] * len(shape)):
        starts.append([(r * u + p * t) % s for r, u, p, t, s in zip(round, unit, place, tile, shape)])
    return starts
"""
)
SOUND["nested-loops"] = (
    _STATIC
    + """
    for first in tile_offsets(shape[:1], unit[:1]):
        for rest in tile_offsets(shape[1:], unit[1:]):
            starts.append([(b + p * t) % s for b, p, t, s in zip(first + rest, place, tile, shape)])
    return starts
"""
)

# Each with a property that it must lose.
BROKEN = {
    "stride-ignores-tile": (placing("(b + p) % s"), "coverage"),
    "no-wrap": (placing("b + p * t"), "in-bounds"),
    "rounds-ignored": (placing("p * t % s"), "non-overlap"),
    "second-round-skipped": (placing(skip="if base and base[0] == unit[0]: continue"), "coverage"),
    "origin-held-twice": (placing(skip="yield [0 for s in shape]"), "non-overlap"),
    "below-zero": (placing("(b + p * t - 1 + 1) % s"), "defined"),
    "divides-by-place": (placing("(b + p * t + 0 // p) % s"), "defined"),
    "order-ignored": (edited("    for dim in order:", "    for dim in reversed(range(len(grid))):"), "order"),
    "static-stride": (edited("stride = stride * grid[dim]", "stride = grid[dim]"), "static-equals-dynamic"),
    "slices-by-root-dim": (edited("if position not in dims", "if dim not in dims"), "slice-flattening"),
    "any-tile": (edited("(s % t == 0 and (g * t) % s == 0)", "(g * t) % s == 0"), "in-bounds"),
    "xor-past-the-grid": (placing("(b + (p ^ (b // u)) * t) % s") + _POWERS, "coverage"),
    "xor-with-its-own-bit": (placing("(b + (p ^ (p & 4)) * t) % s") + _POWERS, "coverage"),
    "xor-both-ways": (placing("(b + (p ^ (p // 2 % 2 + p % 2 * 2) % g) * t) % s") + _POWERS, "coverage"),
    "rounds-counted-too-few": (
        SOUND["counted-rounds"].replace("s // u for", "max(1, s // u - 1) for"),
        "static-equals-dynamic",
    ),
    "ragged": (edited("s % (g * t) == 0 or (", "s % t == 0 or ("), "defined"),
}

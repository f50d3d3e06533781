"""Rule files whose `accepts` lacks some check."""

from tests.properties.layout.variants import edited, placing

_WRAP = "(s % t == 0 and (g * t) % s == 0)"
_LANES = "return splits_evenly(shape, keep(layout, layout.lane_layout), keep(layout, layout.lane_data))"

WEAKENED = {
    "anything": "def accepts(layout, shape):\n    return True\n",
    "any-tile": edited(_WRAP, "(g * t) % s == 0"),
    "ragged": edited("s % (g * t) == 0 or (", "s % t == 0 or ("),
    "grid-alone": edited("s % (g * t) == 0 or (", "s % g == 0 or ("),
    "large-enough": edited(_WRAP, "g * t >= s"),
    "some-dimension": edited("return all(s % (g", "return not grid or any(s % (g"),
    "first-dimension": edited("in zip(shape, grid, tile))", "in zip(shape[:1], grid, tile))"),
    "lanes-unchecked": edited(_LANES, "return True"),
    "instructions-fit": edited("s % i != 0", "s < i"),
    "inner-levels-on-the-shape": edited("        shape = keep(layout, layout.sg_data)\n", ""),
    "slices-unchecked": edited(
        "    if layout.sg_layout:\n        if not",
        "    if layout.slices:\n        return True\n    if layout.sg_layout:\n        if not",
    ),
}

# Here the formula is right for some sizes only.
NEVER_WRAPS = placing("b + p * t")

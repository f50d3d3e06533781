"""Seeded layouts that lean on the hard cases: rounds, wrap-around, overruns, orders, slices and ranges."""

from dataclasses import replace
from math import prod
from random import Random

from xeprove.conformance.probes import LOAD, LOAD_MATRIX, MASK, STEP, Case
from xeprove.xegpu.indices import Shape, known
from xeprove.xegpu.layout import Layout

_GRIDS = (1, 1, 2, 2, 3, 4, 4, 5, 8)
_TILES = (1, 1, 2, 2, 3, 4, 6, 8, 16)
_LANES: dict[int, list[Shape]] = {
    1: [(16,), (16,), (8,), (32,)],
    2: [(1, 16), (1, 16), (16, 1), (2, 8), (8, 2), (4, 4), (2, 4), (3, 5)],
}
_MAX_IDS = 256
_MAX_ROUNDS = 12


def sweep(count: int, seed: int) -> list[Case]:
    """Distinct cases. A longer sweep starts with the cases of a shorter one."""
    random = Random(seed)
    cases: dict[Case, None] = {}
    while len(cases) < count:
        if case := _case(random):
            cases[case] = None
    return list(cases)


def _extent(random: Random, grid: int, tile: int, is_irregular: bool) -> int:
    """Whole rounds, a wrap or a broadcast; or, if irregular, a size that may fit none of these."""
    if is_irregular:
        return random.choice([grid * random.randint(1, 2 * tile), random.randint(1, 2 * grid * tile), tile])
    wraps = [tile * n for n in range(1, grid) if grid % n == 0]
    return random.choice(wraps) if wraps and random.random() < 0.15 else grid * tile * _rounds(random)


def _rounds(random: Random) -> int:
    return random.choice((1, 1, 1, 2, 2, 3))


def _case(random: Random) -> Case | None:
    # The levels that the layout has: s for subgroups, i for instructions and l for lanes.
    kind = random.choices(["s", "si", "sl", "sil", "l", "il", "i"], [58, 8, 5, 8, 14, 4, 3])[0]
    rank = random.choice((1, 2, 2, 2)) if "l" in kind else random.choice((1, 2, 2, 2, 3, 3, 4))
    irregular = random.choice(kind) if random.random() < 0.2 else ""
    # From the inside out: each level's tile is the shape that the level below it splits.
    shape: Shape = tuple(random.choice(_TILES) for _ in range(rank))
    layout, rounds = Layout(), []

    def around(level: str, grid: Shape, tile: Shape) -> Shape:
        outer = tuple(_extent(random, g, t, irregular == level) for g, t in zip(grid, tile))
        rounds.append(prod(max(1, s // (g * t)) for s, g, t in zip(outer, grid, tile)))
        return outer

    if "l" in kind:
        grid, tile = random.choice(_LANES[rank]), tuple(random.choice((1, 1, 1, 2, 4)) for _ in range(rank))
        layout, shape = Layout(lane_layout=grid, lane_data=tile), around("l", grid, tile)
    if "i" in kind:
        layout, shape = replace(layout, inst_data=shape), around("i", (1,) * rank, shape)
    if "s" in kind:
        grid = tuple(random.choice(_GRIDS) for _ in range(rank))
        layout, shape = replace(layout, sg_layout=grid, sg_data=shape), around("s", grid, shape)
    if prod(known(layout.grid)) > _MAX_IDS or max(rounds) > _MAX_ROUNDS:
        return None
    if layout.grid and random.random() < 0.5:
        layout = replace(layout, order=tuple(random.sample(range(rank), rank)))
    if kind in ("s", "l") and random.random() < 0.08:
        layout = replace(layout, sg_data=None, lane_data=None)
    while len(shape) > 1 and random.random() < (0.04 if "l" in kind else 0.25):
        dims = random.sample(range(len(shape)), random.randint(1, len(shape) - 1))
        layout, shape = layout.sliced(dims), tuple(n for dim, n in enumerate(shape) if dim not in dims)
    return _used(random, layout, shape, bool(irregular)) if "s" in kind else Case(layout, shape)


def _used(random: Random, layout: Layout, shape: Shape, is_irregular: bool) -> Case:
    # An op that no verifier guards would only crash on an irregular shape, which a descriptor has refused.
    unguarded = [] if is_irregular else [MASK, *{1: [STEP], 2: [LOAD_MATRIX]}.get(len(shape), [])]
    op = random.choice([None, None, *unguarded, *([LOAD] if len(shape) < 3 and not layout.slices else [])])
    if random.random() < 0.8:
        return Case(layout, shape, None, op)
    grid = layout.grid if random.random() < 0.2 else layout.keep(layout.grid)
    first = random.randint(0, 9)
    return Case(layout, shape, (first, first + prod(known(grid))), op)

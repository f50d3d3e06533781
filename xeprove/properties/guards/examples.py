"""Small layouts that a rule set accepts, sorted into the sound and the unsound."""

import ast
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import product
from random import Random
from typing import Any

from xeprove.properties.guards.conditions import LANES, SUBGROUPS, Condition, Scope
from xeprove.properties.layout.forms import LEVELS
from xeprove.properties.layout.hooks import DYNAMIC, STATIC
from xeprove.properties.layout.problem import LayoutProblem
from xeprove.properties.layout.soundness import LayoutOnShape, forms, is_sound, tiles_fit
from xeprove.rules.lang.ruleset import RuleSet
from xeprove.smt.compiled import compiled
from xeprove.smt.solver import Prover
from xeprove.xegpu.layout import Layout

_MAX_RANK, _MAX_CONSTANTS = 3, 3
# How many forms are tried for each rank and set of levels, and how many samples of each are drawn and kept.
_FORMS, _DRAWS, _KEPT = 4, 300, 40
# Of the examples whose tiles fit, one in so many is put to the prover when the formulas are in doubt.
_THINNING = 6


class Examples:
    """Until a counterexample shows otherwise, a layout whose tiles fit is taken to be sound."""

    def __init__(self, prover: Prover, rules: RuleSet, max_rank: int) -> None:
        self._prover, self._rules = prover, rules
        self.constants = _constants(rules)
        self.sound: dict[LayoutOnShape, None] = {}
        self.unsound: dict[LayoutOnShape, None] = {}
        self._trusts_formulas = True
        random = Random(0)
        for rank, levels in product(range(1, min(max_rank, _MAX_RANK) + 1), LEVELS):
            first, *others = (each for each in forms(prover, rules, rank, levels) if each.shape)
            for problem in (first, *random.sample(others, min(len(others), _FORMS - 1))):
                self._draw(problem, random)

    def _draw(self, problem: LayoutProblem, random: Random) -> None:
        evaluate = compiled([problem.accepted(), tiles_fit(problem)], problem.unknowns)
        is_simplest = problem.layout.rank == len(problem.levels) == 1
        kept = 0
        for placed in _all_small(problem.layout) if is_simplest else _drawn(problem.layout, random):
            is_accepted, fits = evaluate(*placed.layout.sizes, *placed.shape)
            if is_accepted:
                (self.sound if fits else self.unsound)[placed] = None
                kept += 1
            if kept == _KEPT and not is_simplest:
                break

    def fails_by_formula(self, placed: LayoutOnShape) -> bool:
        """Whether the tiles of this unsound layout fit, so that other formulas could place them well."""
        return bool(tiles_fit(LayoutProblem(self._prover, self._rules, *placed)))

    def add_unsound(self, placed: LayoutOnShape) -> None:
        self.sound.pop(placed, None)
        self.unsound[placed] = None
        if self._trusts_formulas and self.fails_by_formula(placed):
            self._trusts_formulas = False
            doubtful, self.sound = list(self.sound), {}
            for number, each in enumerate(doubtful):
                if number % (1 if _is_tiny(each) else _THINNING) == 0:
                    (self.sound if is_sound(self._prover, self._rules, each) else self.unsound)[each] = None

    def ordinary_layout_lost(self, guard: Sequence[Condition], scope: Scope) -> LayoutOnShape | None:
        """An accepted layout with a grid and a tile both above 1, if the guard refuses every such layout."""

        def is_ordinary(placed: LayoutOnShape) -> bool:
            rows = scope.rows(placed)
            return bool(rows) and all(row[-2] > 1 and 1 < row[-1] < row[0] for row in rows)

        ordinary = list(filter(is_ordinary, (*self.sound, *self.unsound)))
        if any(all(condition.admits(each) for condition in guard) for each in ordinary):
            return None
        return min(filter(self.fails_by_formula, ordinary), key=lambda each: each.size, default=None)

    def is_useless(self, guard: Sequence[Condition]) -> bool:
        admits_some = any(all(condition.admits(each) for condition in guard) for each in self.sound)
        return not admits_some or any(self.ordinary_layout_lost(guard, each) for each in (SUBGROUPS, LANES))


def _constants(rules: RuleSet) -> list[int]:
    """Numbers in the formulas, at which these may stop being right."""
    nodes = (node for each in rules.reachable(DYNAMIC, STATIC) for node in ast.walk(each.node))
    numbers = {node.value for node in nodes if isinstance(node, ast.Constant) and type(node.value) is int}
    return sorted((number for number in numbers if number > 2), reverse=True)[:_MAX_CONSTANTS]


def _is_tiny(placed: LayoutOnShape) -> bool:
    return placed.size <= (1, 14) and len(placed.layout.sizes) <= 2


def _all_small(form: Layout) -> Iterator[LayoutOnShape]:
    for *sizes, extent in product(*[range(1, 7)] * len(form.sizes), range(1, 25)):
        yield LayoutOnShape(form.map_sizes(dict(zip(form.sizes, sizes)).__getitem__), (extent,))


def _drawn(form: Layout, random: Random) -> Iterator[LayoutOnShape]:
    """From the innermost level outwards, each extent is mostly one that the level splits well."""

    def extent(grid: int, tile: int) -> int:
        if random.random() < 0.85:
            return tile * random.choice([grid, grid, 2 * grid, random.randint(1, grid)])
        return random.choice([grid * random.randint(1, 4), random.randint(1, 2 * grid * tile), 1])

    for _ in range(_DRAWS):
        layout, tiles = form, tuple(random.randint(1, 3) for _ in range(form.rank))
        for grid_name, tile_name in (LANES.needs, ("", "inst_data"), SUBGROUPS.needs):
            if getattr(form, tile_name):
                grids = tuple(random.choice([1, 2, 2, 3, 4]) if grid_name else 1 for _ in tiles)
                fields: dict[str, Any] = (
                    {tile_name: tiles, grid_name: grids} if grid_name else {tile_name: tiles}
                )
                layout = replace(layout, **fields)
                tiles = tuple(map(extent, grids, tiles))
        yield LayoutOnShape(layout, layout.keep(tiles))

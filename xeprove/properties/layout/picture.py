"""Draws a layout on a shape, and writes out the formula that the rule set gives it."""

from collections.abc import Iterator

from xeprove.properties.layout import names
from xeprove.properties.layout.hooks import DYNAMIC
from xeprove.properties.layout.levels import malformed
from xeprove.properties.layout.maps import ownership_map
from xeprove.properties.layout.outcomes import Violation
from xeprove.properties.layout.placement import Placement
from xeprove.properties.layout.problem import LayoutProblem
from xeprove.properties.layout.replay import replay
from xeprove.properties.layout.starts import Starts
from xeprove.results.errors import InputError
from xeprove.results.picture import Drawing
from xeprove.rules.lang.ruleset import RuleSet
from xeprove.smt.printer import show
from xeprove.smt.solver import Prover
from xeprove.xegpu.layout import Layout, shape_text

_CELLS = (32, 16)


def draw(layout: Layout, shape: tuple[int, ...], rules: RuleSet, prover: Prover) -> Drawing:
    if cause := malformed(layout, shape):
        raise InputError(f"the layout is not well-formed: {cause}")
    problem = LayoutProblem(prover, rules, layout, shape)
    violation = problem.decide(names.DEFINED)
    if isinstance(violation, Violation) and (explanation := replay(problem, names.DEFINED, violation)):
        raise InputError(f"the layout is not defined on {shape_text(shape)}: {explanation.message}")
    notes = (
        [] if problem.accepted() else [f"{rules.name} does not accept this layout; `xeprove check` says more"]
    )
    maps = []
    for level in [each for each in problem.levels if each.name != "instruction"] or problem.levels:
        part = "" if level.shape == shape else f" in each tile of {shape_text(level.shape)}"
        title = f"{level.name}s{part}"
        placement = Placement(prover, rules, DYNAMIC, level)
        if found := ownership_map(placement, title, size=_CELLS) or ownership_map(
            placement, title, size=(2, 2)
        ):
            maps.append(found)
        elif shape:
            notes.append(f"there are too many {title} to draw")
    formula = [line for level in problem.levels for line in _formula(problem.starts(DYNAMIC, level))]
    return Drawing(str(layout), shape, tuple(maps), tuple(formula), tuple(notes))


def _formula(found: Starts) -> Iterator[str]:
    level = found.level
    owners = (
        "instruction tiles" if level.name == "instruction" else f"{level.name} id < {level.ids} holds tiles"
    )
    yield f"{owners} of {shape_text(level.tile)} in {shape_text(level.shape)}, at"
    for piece in found.pieces:
        short = {counter: f"k{n}" for n, counter in enumerate(piece.counters)}
        for dim, start in enumerate(piece.value):
            yield f"  start[{dim}] = {show(start, short)}"
        ranges = [f"{short[k]} < {show(n, short)}" for k, n in zip(piece.counters, piece.counts) if n != 1]
        ranges += [] if piece.guard is True else [show(piece.guard, short)]
        if ranges:
            yield f"  for each round {', '.join(ranges)}"

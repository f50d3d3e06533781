"""Finds the first op whose tiles, in a concrete run, are not the parts of its whole value."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from enum import Enum, auto
from itertools import islice, product
from math import inf, prod

from xeprove.ir.core import Op, Value
from xeprove.semantics.values import ExhaustedError, InexactError
from xeprove.validation.hints.tiles import likely_layouts
from xeprove.validation.testing.differential import RunComparison, symptom_of
from xeprove.validation.tiles import Tile, identity, layout_of, tilings
from xeprove.xegpu.indices import inside, unflatten
from xeprove.xegpu.layout import Layout

_WORK = 160_000
_MAX_SAMPLES = 512
_MAX_CANDIDATES = 200


class _Tiles(Enum):
    """How the output's tiles of a value compare with it."""

    RIGHT = auto()
    WRONG = auto()
    # None was found, or they cost too much to compute.
    NOT_COMPARED = auto()


def first_diverging(run: RunComparison, last: Op) -> Op:
    """Goes back from `last`, the op whose effect is wrong, for as long as its operands are wrong too."""
    pair = run.pair
    order = {op: position for position, op in enumerate(pair.source.function.walk())}
    made: dict[tuple[int, int], list[Value]] = {}
    for value in run.target.first:
        if value.op and value.type.kind == "vector":
            made.setdefault((value.op.line, value.op.column), []).append(value)
    everything = [value for values in made.values() for value in values]
    wrong, seen, pending = [], set(), [*last.operands, *last.results]
    evaluator = run.domain.evaluator
    end = evaluator.work + _WORK
    while pending:
        value = pending.pop()
        if value in seen or value.type.is_reference:
            continue
        seen.add(value)
        # A scalar is looked past, since it may have been taken from a wrong vector.
        if value.op and value.type.kind == "vector" and value in run.source.first and evaluator.work < end:
            near = made.get((value.op.line, value.op.column)) if pair.options.is_located else None
            # A value that costs too much, such as the result of a long loop, is looked past.
            evaluator.limit, tiles = evaluator.work + _WORK // 8, _Tiles.NOT_COMPARED
            with suppress(ExhaustedError, InexactError):
                tiles = _compared(run, value, near or everything[:_MAX_CANDIDATES], bool(near))
            if tiles is _Tiles.RIGHT:
                continue
            if tiles is _Tiles.WRONG:
                wrong.append(value.op)
        pending += pair.origins.get(value) or (value.op.operands if value.op else ())
    evaluator.limit = inf
    # A loop is to blame only if nothing within it is.
    return min(
        wrong, key=lambda op: (max(order[inner] for inner in op.walk()), bool(op.regions)), default=last
    )


def _compared(run: RunComparison, whole: Value, candidates: Sequence[Value], is_located: bool) -> _Tiles:
    assert whole.op
    candidates = [each for each in candidates if each.type.scalar == whole.type.scalar]
    verdict = _Tiles.NOT_COMPARED
    for shape in dict.fromkeys(each.type.extents for each in reversed(candidates)):
        parts = [each for each in candidates if each.type.extents == shape]
        for tiles in _cuts(run, whole, shape):
            verdict = _Tiles.WRONG
            if is_located and (rounds := _rounds(run, whole.op, parts, len(tiles))):
                if len(rounds) >= len(tiles) and all(
                    _holds(run, whole, *each) for each in zip(rounds, tiles)
                ):
                    return _Tiles.RIGHT
                if run.pair.splits or (rounds[0].op and rounds[0].op.name == whole.op.name):
                    return _Tiles.WRONG
            elif all(any(_holds(run, whole, part, tile) for part in parts) for tile in tiles):
                return _Tiles.RIGHT
    return verdict


def _cuts(run: RunComparison, whole: Value, shape: tuple[int, ...]) -> Iterator[list[Tile]]:
    assert whole.op
    own = layout_of(run.pair, whole)
    layouts: list[Layout] = [own] if own else likely_layouts(run.pair, whole.op, (), len(whole.type.shape))
    cuts = [
        tiles
        for layout in layouts
        for tiles in tilings(run.pair, whole.op, layout, whole.type.extents, shape)
    ]
    return iter(cuts or ([[identity(shape)]] if shape == whole.type.shape else []))


def _rounds(run: RunComparison, op: Op, parts: Sequence[Value], count: int) -> list[Value]:
    """The values that an op became, in order, if they can be told from the helpers made beside them."""
    if len(op.results) != 1:
        return []
    if run.pair.splits:
        helpers = {operand for part in parts if part.op for operand in part.op.operands}
        return [part for part in parts if part not in helpers]
    named = [part for part in parts if part.op and part.op.name == op.name]
    return named if len(named) == count else []


def _holds(run: RunComparison, whole: Value, part: Value, tile: Tile) -> bool:
    (old, reached), (new, _) = run.source.first[whole], run.target.first[part]
    ids = [thread for thread in run.target.threads if reached.at(run.pair.source.thread(thread))]
    count = prod(new.shape)
    flats = range(0, count, (count * len(ids) // _MAX_SAMPLES) | 1)
    for thread, flat in islice(product(ids, flats), 4 * _MAX_SAMPLES):
        index = unflatten(flat, new.shape)
        place = tile.place(thread, index)
        if inside(place, old.shape) is False:
            return False
        with suppress(InexactError):
            if symptom_of(old.at(run.pair.source.thread(thread), place), new.at(thread, index)):
                return False
    return True

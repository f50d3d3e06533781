"""The answers of a rule set under CPython, which shares nothing with the interpreter of rule files."""

from itertools import islice, product
from math import prod
from types import SimpleNamespace

from tests.properties.layout.oracle import FIELDS

UNDEFINED = "undefined"
_MAX_TILES = 512


def run_rules(texts):
    names = {}
    for text in texts:
        exec(text, names)
    return SimpleNamespace(**names)


def _record(layout):
    fields = {name: list(getattr(layout, name) or ()) for name in FIELDS}
    slices, order = [list(dims) for dims in layout.slices], list(layout.effective_order)
    flags = {"has_order": layout.order is not None, "would_assert": False}
    return SimpleNamespace(rank=layout.rank, **fields, order=order, slices=slices, **flags)


def _outcome(function, *arguments):
    """What a release build can show of the result."""
    try:
        result = function(*arguments)
    except (AssertionError, ZeroDivisionError, ValueError):
        return UNDEFINED
    if not isinstance(result, SimpleNamespace):
        return result
    is_written = result.has_order or list(result.order) != list(reversed(range(len(result.order))))
    return [getattr(result, name) for name in FIELDS], is_written and result.order, result.slices


def _listed(starts):
    return list(islice(starts, _MAX_TILES + 1))


def _is_small(layout, shape):
    tiles = prod(-(-extent // size) for extent, size in zip(shape, layout.keep(layout.tile)))
    return tiles * prod(layout.grid) <= _MAX_TILES and max(shape, default=0) <= 8 * _MAX_TILES


def _compatible(rules, question):
    a, b, shape = _record(question.layout), _record(question.other), list(question.shape)

    def held(layout, id):
        tile = rules.keep(layout, rules.outer_level(layout)[1])
        offsets = list(product(*map(range, tile))) if rules.compares_elements(a, b) else [[0] * len(tile)]
        starts = _listed(rules.static_coords(layout, shape, id))
        return [list(map(sum, zip(start, offset))) for start in starts for offset in offsets]

    if rules.compatible(a, b, shape):
        return True
    count = rules.compared_ids(a, b)
    return count is not None and all(held(a, id) == held(b, id) for id in range(min(count, _MAX_TILES)))


def is_accepted(rules, question):
    return all(rules.accepts(_record(layout), list(shape)) for layout, shape in question.sides)


def answers(rules, question, is_accepted):
    """Only `accepts` and the hooks that take no shape are asked about a layout that is refused."""
    layout, shape = question.layout, list(question.shape)
    if question.hook == "layout":
        id, record = question.arguments["id"], _record(layout)
        yield bool(_outcome(rules.accepts, record, shape))
        yield layout.slices and _outcome(rules.flatten, layout.rank, record.slices)
        if layout.grid:
            yield _outcome(rules.delinearize, id, list(layout.grid), record.order)
        if layout.grid and is_accepted and _is_small(layout, shape):
            for path, each in product(
                (rules.dynamic_coords, rules.static_coords), (id, prod(layout.grid) - 1)
            ):
                yield _outcome(_listed, path(record, shape, each))
    elif is_accepted and question.hook == "compatible":
        if prod(shape) <= _MAX_TILES and all(_is_small(*side) for side in question.sides):
            yield _outcome(_compatible, rules, question)
    elif is_accepted:
        given = [
            list(each) if isinstance(each, list | tuple) else each for each in question.arguments.values()
        ]
        yield _outcome(getattr(rules, question.hook), *(_record(each) for each, _ in question.sides), *given)

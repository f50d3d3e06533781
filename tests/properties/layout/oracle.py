"""The layout properties by brute force. CPython runs the rule files; nothing of the prover is used."""

import ast
import re
from collections import Counter
from itertools import product
from math import prod
from pathlib import Path
from types import SimpleNamespace

RULESETS = Path(__file__).parents[3] / "xeprove" / "rules" / "sets"
FIELDS = ("sg_layout", "sg_data", "inst_data", "lane_layout", "lane_data")
REFERENCE = (RULESETS / "reference" / "layout.py").read_text()


class Size(int):
    """A size or an id. Arithmetic on it must stay in [0, 2^63)."""

    watched = True


def _watching(name):
    def operation(*operands):
        result = getattr(int, name)(*operands)
        if result is NotImplemented:
            return result
        if Size.watched and not 0 <= result < 2**63:
            raise OverflowError
        return Size(result)

    return operation


for _name in ("add", "sub", "mul", "floordiv", "mod", "and", "or", "xor", "lshift", "rshift"):
    for _method in (f"__{_name}__", f"__r{_name}__"):
        setattr(Size, _method, _watching(_method))
Size.__neg__ = _watching("__neg__")


def tile_offsets(shape, unit):
    if len(shape) != len(unit):
        raise IndexError
    if any(int(u) <= 0 or int(s) < 0 or int(s) % int(u) for s, u in zip(shape, unit)):
        raise ZeroDivisionError
    return [list(map(Size, origin)) for origin in product(*(range(0, s, u) for s, u in zip(shape, unit)))]


def run_rules(*texts, **builtins):
    """The functions of some rule files, each overriding the ones before, over `reference`."""
    names = {"tile_offsets": tile_offsets, "prod": prod, **builtins}
    for text in (REFERENCE, *texts):
        tree = ast.parse(text)
        tree.body = [node for node in tree.body if not isinstance(node, ast.ImportFrom)]
        exec(compile(tree, "rules", "exec"), names)
    return SimpleNamespace(**names)


def with_parents(text):
    """The texts of the shipped sets that a rule file extends, and then its own."""
    parent = re.search(r'^extends = "(.*)"', text, re.MULTILINE)
    return [*with_parents((RULESETS / parent[1] / "layout.py").read_text()), text] if parent else [text]


def shipped(name):
    return run_rules(*with_parents((RULESETS / name / "layout.py").read_text()))


def kept(layout):
    dims = list(range(len(layout["order"])))
    for sliced in layout["slices"]:
        for position in sorted(sliced, reverse=True):
            del dims[position]
    return dims


def as_argument(layout):
    sizes = {name: [Size(size) for size in layout.get(name, [])] for name in FIELDS}
    slices = [list(dims) for dims in layout["slices"]]
    return SimpleNamespace(rank=len(layout["order"]), order=list(layout["order"]), slices=slices, **sizes)


def unwatched(function, *arguments):
    Size.watched = False
    try:
        return function(*arguments)
    finally:
        Size.watched = True


def accepted(rules, layout, shape):
    try:
        return bool(unwatched(rules.accepts, as_argument(layout), list(shape)))
    except (ZeroDivisionError, AssertionError):
        return False


def starts(path, layout, shape, id):
    """None where the path is undefined."""
    try:
        found = [
            tuple(map(int, start)) for start in path(as_argument(layout), list(map(Size, shape)), Size(id))
        ]
    except (ZeroDivisionError, OverflowError, AssertionError, ValueError):
        return None
    if any(len(start) != len(shape) for start in found):
        raise IndexError
    return found


def levels(layout, shape):
    """Each level's layout, shape, whole grid and tile."""
    bare = {"order": layout["order"], "slices": layout["slices"]}
    ones = [1] * len(layout["order"])
    for grid, data in (("sg_layout", "sg_data"), (None, "inst_data"), ("lane_layout", "lane_data")):
        if data in layout:
            workers = layout.get(grid, ones)
            given = (
                layout if grid == "sg_layout" else {**bare, "lane_layout": workers, "lane_data": layout[data]}
            )
            tile = [layout[data][dim] for dim in kept(layout)]
            yield given, shape, workers, tile
            shape = tile


def inverts(rules, grid, order):
    for id, digits in enumerate(product(*(range(grid[dim]) for dim in reversed(order)))):
        place = [digit for _, digit in sorted(zip(reversed(order), digits))]
        try:
            if list(unwatched(rules.delinearize, id, list(grid), list(order))) != place:
                return False
        except (ZeroDivisionError, AssertionError, ValueError):
            return False
    return True


def rounds_fit(layout, shape):
    rounds = [layout["lane_layout"][dim] * layout["lane_data"][dim] for dim in kept(layout)]
    return all(unit >= extent or extent % unit == 0 for unit, extent in zip(rounds, shape))


def verdicts(rules, layout, shape, exclusive=False):
    """Whether each property holds of a well-formed layout, given as a dict with `order` and `slices`."""
    found = {
        "well-formed": True,
        "accepted": accepted(rules, layout, shape),
        "slice-flattening": rules.flatten(len(layout["order"]), as_argument(layout).slices) == kept(layout),
        "order": all(inverts(rules, grid, layout["order"]) for _, _, grid, _ in levels(layout, shape)),
        "defined": True,
    }
    tiles = dict.fromkeys(("coverage", "in-bounds", "non-overlap", "static-equals-dynamic"), True)
    paths = (rules.dynamic_coords, rules.static_coords)
    for given, extents, grid, tile in levels(layout, shape):
        dynamic, static = ([starts(path, given, extents, id) for id in range(prod(grid))] for path in paths)
        if None in dynamic or None in static:
            return {**found, "defined": False}
        held = Counter(start for each in dynamic for start in each)
        cells = Counter(x for start in held for x in product(*(range(s, s + t) for s, t in zip(start, tile))))
        whole = set(product(*map(range, extents)))
        dims = kept(layout)
        wraps = prod(-(-grid[dim] * t // s) for dim, t, s in zip(dims, tile, extents))
        allowed = 1 if exclusive else wraps * prod(size for dim, size in enumerate(grid) if dim not in dims)
        tiles["coverage"] &= whole <= cells.keys()
        tiles["in-bounds"] &= cells.keys() <= whole
        tiles["non-overlap"] &= (
            max(cells.values(), default=1) == 1 and max(held.values(), default=1) <= allowed
        )
        tiles["static-equals-dynamic"] &= dynamic == static
    if "lane_layout" in layout and "sg_layout" not in layout and rounds_fit(layout, shape):
        for id in range(prod(layout["lane_layout"])):
            dynamic, static = (unwatched(starts, path, layout, shape, id) for path in paths)
            tiles["static-equals-dynamic"] &= dynamic == static
    return found | tiles


def random_layout(random, max_rank=3, largest=4, sound=0.7):
    """A well-formed layout and a shape small enough to list. Most fit; the rest are arbitrary."""
    rank = random.randint(1, max_rank)
    layout = {"order": random.sample(range(rank), rank), "slices": []}
    while random.random() < 0.3 and (left := len(kept(layout))) > 1:
        layout["slices"].append(random.sample(range(left), random.randint(1, left - 1)))
    names = random.choice(
        [["sg"]] * 3 + [["lane"]] * 2 + [["inst"], ["lane", "inst"], ["lane", "inst", "sg"], ["inst", "sg"]]
    )
    most = largest if rank * len(names) < 3 else 2 + (rank * len(names) < 5)
    fits = random.random() < sound
    extents = [random.randint(1, most) for _ in range(rank)]
    for name in names:
        grid = [1 if name == "inst" else random.randint(1, most) for _ in range(rank)]
        layout[f"{name}_data"] = extents
        if name != "inst":
            layout[f"{name}_layout"] = grid
        extents = [
            t * random.choice([g, g, 2 * g, 1]) if fits else random.randint(1, 2 * g * t)
            for g, t in zip(grid, extents)
        ]
    shape = [extents[dim] for dim in kept(layout)]
    return (layout, shape) if prod(extents) <= 1500 else random_layout(random, max_rank, largest, sound)

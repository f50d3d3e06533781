"""The relation properties by brute force: list what each worker holds, and compare."""

from functools import cache
from itertools import combinations, permutations, product
from math import prod
from random import Random

from tests.properties.layout import agreement, oracle

PLACEMENT = oracle.run_rules()
PREDICATES = ("compatible", "compared_ids", "is_transpose")
ARGUMENTS = {
    "compatible": ["shape"],
    "compared_ids": [],
    "is_transpose": ["permutation"],
    "transpose_dims": ["shape", "permutation"],
    "drop_dims": ["shape", "dims"],
    "collapse_dims": ["shape", "dims"],
    "expand_dim": ["shape", "dim", "sizes"],
    "infer_transpose": ["shape", "permutation"],
    "infer_broadcast": ["shape", "source_shape", "stretched"],
    "infer_reduction": ["source_shape", "dims"],
    "infer_shape_cast": ["shape", "source_shape", "dim"],
    "infer_bitcast": ["source_shape", "source_bits", "result_bits"],
}
UNDEFINED = (ZeroDivisionError, AssertionError)


def is_usable(layout, shape):
    fields = [layout[name] for name in oracle.FIELDS if name in layout]
    rank = left = len(layout["order"])
    for dims in layout["slices"]:
        if len(set(dims)) < len(dims) or not all(0 <= dim < left for dim in dims):
            return False
        left -= len(dims)
    paired = all((f"{x}_layout" in layout) == (f"{x}_data" in layout) for x in ("sg", "lane"))
    sound = all(len(field) == rank and min(field) > 0 for field in fields)
    return (
        bool(fields)
        and paired
        and sound
        and sorted(layout["order"]) == list(range(rank))
        and left == len(shape)
    )


_TILES = {}


def tiles(layout, shape):
    """For each kind of worker, the grid, the tile, its shape, and each (subgroup, lane)'s list of starts."""
    key = repr((layout, shape))
    if key not in _TILES:
        _TILES[key], held = {}, {(): [(0,) * len(shape)]}
        kinds = [kind for kind in ("sg", "inst", "lane") if f"{kind}_data" in layout]
        for kind, (given, extents, grid, tile) in zip(kinds, oracle.levels(layout, shape)):
            own = [oracle.starts(PLACEMENT.dynamic_coords, given, extents, id) for id in range(prod(grid))]
            held = {
                (*who, id)[: len(who) + (kind != "inst")]: [
                    tuple(map(sum, zip(a, b))) for a in outer for b in inner
                ]
                for who, outer in held.items()
                for id, inner in enumerate(own)
            }
            if kind != "inst":
                _TILES[key][kind] = [grid[dim] for dim in oracle.kept(layout)], tile, extents, held
    return _TILES[key]


def namer(case, side):
    """For an element of one side, the names of the data in it."""
    hook, shape = case["hook"], case[("shape", "other_shape")[side]]
    if "permutation" in case:
        is_source = side == (hook != "transpose_dims")
        return lambda x: [tuple(x[dim] for dim in case["permutation"]) if is_source else x]
    if (hook, side) in (("drop_dims", 0), ("infer_reduction", 1)):
        return lambda x: [tuple(i for dim, i in enumerate(x) if dim not in case["dims"])]
    if (hook, side) == ("infer_broadcast", 0):
        added = len(shape) - len(case["other_shape"])
        return lambda x: [tuple(0 if dim in case["stretched"] else x[dim] for dim in range(added, len(x)))]
    if hook == "infer_bitcast":
        bits = case[("result_bits", "source_bits")[side]]
        return lambda x: [(*x[:-1], x[-1] * bits + bit) for bit in range(bits)]
    if hook in ("collapse_dims", "expand_dim", "infer_shape_cast"):
        return lambda x: [sum(i * prod(shape[dim + 1 :]) for dim, i in enumerate(x))]
    return lambda x: [x]


def data_in(case, side, tile, starts):
    names = namer(case, side)
    boxes = (product(*(range(s, s + t) for s, t in zip(start, tile))) for start in starts)
    return [{name for x in box for name in names(x)} for box in boxes]


_LOST = {}


def owners_lost(case, other):
    """The suffixes of the properties that fail between two accepted layouts."""
    key = repr((case, other))
    if key not in _LOST:
        _LOST[key] = _owners_lost(case, other)
    return _LOST[key]


def _owners_lost(case, other):
    sides = tiles(case["layout"], case["shape"]), tiles(other, case["other_shape"])
    if list(sides[0]) != list(sides[1]):
        return {"", "-tile-order"}
    lost = set()
    for kind in sides[0]:
        held = [side[kind][3] for side in sides]
        counts = [[n + 1 for n in max(each)] for each in held]
        for who in product(*(range(max(pair)) for pair in zip(*counts))):
            lists = (each[tuple(i % n for i, n in zip(who, count))] for each, count in zip(held, counts))
            here, there = (data_in(case, n, sides[n][kind][1], each) for n, each in enumerate(lists))
            a, b = set().union(*here), set().union(*there)
            if not a <= b or (a != b and case["hook"] != "infer_broadcast"):
                lost.add("")
            given = there * len(here) if case["hook"] == "infer_broadcast" else [*there, set()]
            if kind == "sg" and not all(x <= y for x, y in zip(here, given)):
                lost.add("-tile-order")
        grid, tile, extents, _ = sides[1][kind]
        reduced = case["dims"] if case["hook"] == "infer_reduction" else []
        if any(tile[dim] < extents[dim] < grid[dim] * tile[dim] for dim in reduced):
            lost.add("")
    return lost


def starts_agree(case, count):
    def listed(layout, id):
        workers = prod(layout.get("sg_layout") or layout["lane_layout"])
        return oracle.starts(PLACEMENT.static_coords, layout, case["shape"], id % workers)

    return all(listed(case["layout"], id) == listed(case["other"], id) for id in range(min(count, 100)))


def lost(rules, case):
    hook = case["hook"]
    name = "compatible-by-starts" if hook == "compared_ids" else hook.replace("_", "-")
    layouts = [case["layout"], *([case["other"]] if hook in PREDICATES else [])]
    rest = [list(x) if isinstance(x := case[each], list) else x for each in ARGUMENTS[hook]]
    try:
        answer = oracle.unwatched(getattr(rules, hook), *map(oracle.as_argument, layouts), *rest)
    except UNDEFINED:
        return set() if hook in PREDICATES else {f"{name}-valid"}
    if answer is None or (answer is False and hook != "compared_ids"):
        return set()
    if hook in PREDICATES:
        other = case["other"]
        if hook == "compared_ids" and not starts_agree(case, answer):
            return set()
    else:
        other = {field: list(map(int, sizes)) for field in oracle.FIELDS if (sizes := getattr(answer, field))}
        other |= {"order": list(answer.order), "slices": answer.slices}
        if not is_usable(other, case["other_shape"]):
            return {f"{name}-valid"}
        if not oracle.accepted(PLACEMENT, other, case["other_shape"]):
            return set() if hook == "infer_reduction" else {f"{name}-valid"}
    return {name + suffix for suffix in owners_lost(case, other)}


def of_counterexample(values):
    layouts = {key: agreement.as_dict(values[key]) for key in ("layout", "other") if key in values}
    return {**values, **layouts} if max(prod(values["shape"]), prod(values["other_shape"])) <= 4096 else None


def subsets(dims):
    return [list(each) for count in range(len(dims) + 1) for each in combinations(dims, count)]


def nearby(random, layout):
    """Mostly the same layout, with one thing changed."""
    other, key = dict(layout), random.choice([*layout, None])
    if key == "slices":
        other[key] = [[random.randrange(len(layout["order"]))] for _ in layout[key][:1]] + layout[key][1:]
    elif key not in (None, "inst_data"):
        swapped = layout[key][::-1]
        other[key] = (
            swapped if key == "order" or random.random() < 0.5 else [random.randint(1, 3) for _ in swapped]
        )
    return other


def questions(random, layout, shape):
    dims, kept = range(len(shape)), oracle.kept(layout)
    for hook in PREDICATES[:2]:
        yield {"hook": hook, "other": nearby(random, layout), "other_shape": shape}
    for p in map(list, permutations(dims)):
        inverse = [p.index(dim) for dim in dims]
        source = [shape[dim] for dim in inverse]
        roots = [kept[inverse[kept.index(d)]] if d in kept else d for d in range(len(layout["order"]))]
        moved = {key: [layout[key][root] for root in roots] for key in oracle.FIELDS if key in layout}
        moved = {**layout, **moved, "order": [roots.index(dim) for dim in layout["order"]]}
        yield {
            "hook": "is_transpose",
            "permutation": p,
            "other": nearby(random, moved),
            "other_shape": source,
        }
        if p != list(dims):
            yield {"hook": "infer_transpose", "permutation": p, "other_shape": source}
            yield {"hook": "transpose_dims", "permutation": p, "other_shape": [shape[dim] for dim in p]}
    for gone in subsets(dims)[1:-1]:
        left = [shape[dim] for dim in dims if dim not in gone]
        grids = [layout[key] for key in ("sg_layout", "lane_layout") if key in layout]
        if all(grid[kept[dim]] == 1 for grid in grids for dim in gone):
            yield {"hook": "drop_dims", "dims": gone, "other_shape": left}
        sliced = {"layout": {**layout, "slices": [*layout["slices"], gone]}, "shape": left}
        yield {"hook": "infer_reduction", **sliced, "dims": gone, "source_shape": shape, "other_shape": shape}
    for first, last in combinations(dims, 2):
        merged = [*shape[:first], prod(shape[first : last + 1]), *shape[last + 1 :]]
        yield {"hook": "collapse_dims", "dims": list(range(first, last + 1)), "other_shape": merged}
        yield {"hook": "infer_shape_cast", "dim": first, "source_shape": merged, "other_shape": merged}
    for dim in dims:
        inner = random.choice([n for n in range(1, shape[dim] + 1) if shape[dim] % n == 0][:3])
        split = [*shape[:dim], shape[dim] // inner, inner, *shape[dim + 1 :]]
        yield {"hook": "expand_dim", "dim": dim, "sizes": split[dim : dim + 2], "other_shape": split}
        yield {"hook": "infer_shape_cast", "dim": dim, "source_shape": split, "other_shape": split}
        for stretched in subsets([d for d in dims[dim:] if shape[d] > 1])[dim == 0 :]:
            source = [1 if d in stretched else shape[d] for d in dims[dim:]]
            yield {
                "hook": "infer_broadcast",
                "stretched": stretched,
                "source_shape": source,
                "other_shape": source,
            }
    for source_bits, result_bits in ((1, 2), (2, 1), (2, 2), (3, 1)):
        if shape[-1] * result_bits % source_bits == 0:
            source = [*shape[:-1], shape[-1] * result_bits // source_bits]
            bits = {"source_bits": source_bits, "result_bits": result_bits}
            yield {"hook": "infer_bitcast", **bits, "source_shape": source, "other_shape": source}


@cache
def _every_case(max_rank):
    random, found = Random(0), []
    for _ in range(900):
        layout, shape = oracle.random_layout(random, max_rank, largest=3, sound=1)
        has_workers = "sg_layout" in layout or "lane_layout" in layout
        if prod(shape) <= 48 and has_workers and oracle.accepted(PLACEMENT, layout, shape):
            every = ({"layout": layout, "shape": shape, **each} for each in questions(random, layout, shape))
            found += [
                x
                for x in every
                if "other" not in x or oracle.accepted(PLACEMENT, x["other"], x["other_shape"])
            ]
    return found


@cache
def cases(max_rank, hook, several_levels):
    def is_wanted(case):
        levels = sum(name.endswith("_data") for name in case["layout"])
        return case["hook"] == hook and (levels > 1) == several_levels

    return list(filter(is_wanted, _every_case(max_rank)))[: 40 if several_levels else 120]

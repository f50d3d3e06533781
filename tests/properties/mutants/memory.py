"""The properties of scattered ops, descriptors and folds by brute force, with CPython running the hooks."""

import re
from functools import cache
from itertools import product
from math import prod
from random import Random
from types import SimpleNamespace

from tests.properties.layout import agreement

UNDEFINED = (ZeroDivisionError, AssertionError)


def attempt(function, *arguments):
    """None where the function is undefined."""
    try:
        return function(*arguments)
    except UNDEFINED:
        return None


def indices(shape):
    return product(*map(range, shape))


def inside(index, shape):
    return all(0 <= i < n for i, n in zip(index, shape, strict=True))


def dot(index, strides):
    return sum(i * s for i, s in zip(index, strides))


def bits_of(element):
    return int(re.search(r"\d+", element)[0])


class Scatter:
    """A case is the element's width, the number of offsets, the chunk, the grid, the tile and the order."""

    TARGET = SimpleNamespace(subgroup_size=16, packing_bits=32, max_chunk=16)

    @staticmethod
    @cache
    def cases(max_rank):
        sizes = product((8, 32), (1, 2, 4, 6, 8), (1, 2, 4), (1, 2, 4), (1, 2), (1, 2, 3), (1, 2, 4))
        small = [(bits, n, chunk, [a, b], [c, d], [1, 0]) for bits, n, chunk, a, b, c, d in sizes]
        return small + [(bits, n, 1, [1, 1], [1, 1], [0, 1]) for bits in (32, 64) for n in (64, 65, 128, 129)]

    @staticmethod
    def of_counterexample(values):
        layout, count, chunk = agreement.as_dict(values["layout"]), values["offsets"], values["chunk_size"]
        grid, tile = ([*layout[name], 1][:2] for name in ("lane_layout", "lane_data"))
        order = layout["order"] if len(layout["order"]) == 2 else [1, 0]
        is_small = count * chunk * prod(grid) * prod(tile) <= 10**6
        return (bits_of(values["element"]), count, chunk, grid, tile, order) if is_small else None

    @classmethod
    def lost(cls, rules, case):
        bits, count, chunk, grid, tile, order = case
        limit = rules.scatter_max_bytes(cls.TARGET)
        op = SimpleNamespace(bits=bits, shape=[count], chunk_size=chunk, max_bytes=limit, target=cls.TARGET)
        op.lane_layout, op.lane_data = grid, tile
        if not attempt(rules.accepts_scatter, op):
            return set()
        holds = {
            "total-size": limit == 0 or count * chunk * bits <= 8 * limit,
            "chunk-packing": chunk == 1 or chunk * bits % 32 == tile[1] * bits % 32 == 0,
            "chunk-ownership": attempt(cls.lanes_are_right, rules, op, order, False),
            "lane-equivalence": attempt(cls.lanes_are_right, rules, op, order, True),
        }
        return {name for name in holds if not holds[name]}

    @staticmethod
    def lanes_are_right(rules, op, order, as_run):
        """Judges the accesses that the lanes make, or else the offsets that they hold."""
        shape, total = (op.shape[0], op.chunk_size), 0
        sides = list(zip(shape, op.lane_layout, op.lane_data))
        slots = [rules.lane_slots(*side) for side in sides]
        for x in indices(shape):
            holders = [rules.lane_holding(*side, i) for side, i in zip(sides, x)]
            for side, i, most, (place, slot) in zip(sides, x, slots, holders):
                assert inside((place, slot), (side[1], most))
                assert rules.lane_coordinate(*side, place, slot) == i
            assert as_run or holders[1][0] == rules.lane_holding(*sides[1], 0)[0]
        assert slots[1] == op.chunk_size
        for place in indices(op.lane_layout):
            lane = place[order[0]] + place[order[1]] * op.lane_layout[order[0]]
            for slot, step in indices(slots):
                index = [rules.lane_coordinate(*each) for each in zip(*zip(*sides), place, (slot, step))]
                assert inside(index, shape)
                offset, plus = rules.lane_offset(op, lane, slot, index[0]) if as_run else (index[0], 0)
                assert [offset, plus + step] == index
                assert not as_run or rules.lane_mask(op, lane, slot, index[0]) == index[0]
                total += 1
        return as_run or op.chunk_size == 1 or total <= prod(shape)


class Descriptor:
    """A case is the memory, the tile's shape and its offsets."""

    @staticmethod
    def case(bits, sizes, strides, offset, tile, offsets):
        return (
            SimpleNamespace(rank=len(sizes), bits=bits, sizes=sizes, strides=strides, offset=offset),
            tile,
            offsets,
        )

    @classmethod
    @cache
    def cases(cls, max_rank):
        random, found = Random(0), []
        for _ in range(1500):
            rank = random.randint(1, max_rank + 1)
            sizes = [random.choice([1, 2, 2, 3, 4, 4, 8, 2**29, 2**31]) for _ in range(rank)]
            strides = [random.choice([1, 2, 4, 6, 8, 16, 2**29]) for _ in range(rank - 1)]
            tile = [random.randint(1, 3) for _ in range(random.randint(1, min(rank, 2)))]
            offsets = [random.randrange(min(n, 4)) for n in sizes[:-2]] + [
                random.randint(-1, 3) for _ in sizes[-2:]
            ]
            bits, last = random.choice([4, 8, 16, 32]), random.choice([1, 1, 1, 2])
            found.append(cls.case(bits, sizes, [*strides, last], random.choice([0, 1, 2, 8]), tile, offsets))
        return found

    @classmethod
    def of_counterexample(cls, values):
        memory = bits_of(values["element"]), values["sizes"], values["strides"], values.get("base_offset", 0)
        return cls.case(*memory, values["tile"], values["offsets"]) if prod(values["tile"]) <= 10**5 else None

    @staticmethod
    def lost(rules, case):
        memory, tile, offsets = case
        if not attempt(rules.accepts_descriptor, memory, tile, offsets):
            return set()
        address = "address" if memory.strides[-1] == 1 else "address/strided-rows"
        lowered = attempt(rules.block_surface if len(tile) == 2 else rules.block_pointer, memory, offsets)
        if lowered is None:
            return {address, "padding", "padding/inside", "fits-i32"}
        base, width, height, pitch, x, y = lowered if len(tile) == 2 else (lowered, 0, 0, 0, 0, 0)
        lost = set() if all(-(2**31) <= n < 2**31 for n in (width, height, pitch, x, y)) else {"fits-i32"}
        for row, column in indices([1, *tile][-2:]):
            index = [
                i + step for i, step in zip(offsets, [*[0] * len(offsets), row, column][-len(offsets) :])
            ]
            exists = inside(index, memory.sizes)
            is_read = len(tile) == 1 or (
                0 <= y + row < height and 0 < (x + column + 1) * memory.bits <= 8 * width
            )
            bit = 8 * (base + (y + row) * pitch) + (x + column) * memory.bits
            if exists and is_read and bit != (memory.offset + dot(index, memory.strides)) * memory.bits:
                lost.add(address)
            if exists != is_read and len(tile) == 2:
                lost |= {"padding", "padding/inside"} if exists else {"padding"}
        return lost


FAMILIES = {"scalar": "load", "vector": "load", "gather": "masked"}
KINDS = {
    "memref.load": "scalar",
    "vector.load": "vector",
    "vector.maskedload": "masked",
    "vector.transfer_read": "transfer",
    "vector.transfer_write": "transfer",
}
OTHER_KINDS = {
    "memref.store": "scalar",
    "vector.store": "vector",
    "vector.gather": "gather",
    "vector.scatter": "gather",
}


class Fold:
    """A case is a view and an access, with the access's start, as a spec gives them."""

    @staticmethod
    def view(sizes, strides, kind, keys):
        view = SimpleNamespace(kind=kind, source_sizes=sizes, source_strides=strides, base=0)
        view.offsets, view.steps, view.groups = (
            keys.get(name, []) for name in ("offsets", "steps", "groups")
        )
        view.kept = [dim for dim in range(len(view.steps)) if dim not in keys.get("drop", [])]
        if kind == "subview":
            view.family, view.base = (
                "dropped-dims" if keys.get("drop") else "subview",
                dot(view.offsets, strides),
            )
            view.sizes = [keys["sizes"][dim] for dim in view.kept]
            view.strides = [strides[dim] * view.steps[dim] for dim in view.kept]
        elif kind == "expand_shape":
            view.family, view.sizes = "expand", keys["sizes"]
            parts = [(s, group, dim) for s, group in zip(strides, view.groups) for dim in group]
            view.strides = [s * prod(view.sizes[dim + 1 : group[-1] + 1]) for s, group, dim in parts]
            view.strides = view.strides or [1] * len(view.sizes)
        else:
            view.family, view.sizes = "collapse", [prod(sizes[dim] for dim in group) for group in view.groups]
            inner = [max((dim for dim in group if sizes[dim] > 1), default=group[0]) for group in view.groups]
            for number, group in enumerate(view.groups):
                if all(strides[dim - 1] == strides[dim] * sizes[dim] for dim in group[1:]):
                    inner[number] = group[-1]
            view.strides = [strides[dim] for dim in inner]
        return view

    @classmethod
    def access(cls, op, shape, dims, in_bounds):
        kind = (KINDS | OTHER_KINDS).get(op, "masked")
        promised = [bool(each) or dim == -1 for each, dim in zip(in_bounds, dims)]
        return SimpleNamespace(op=op, kind=kind, shape=shape, dims=dims, in_bounds=promised)

    @classmethod
    def random_view(cls, random, rank):
        sizes, strides = [random.randint(1, 4) for _ in range(rank)], [random.choice([1, 1, 2, 5])]
        for size in reversed(sizes[1:]):
            strides.insert(0, strides[0] * size if size > 1 else strides[0] * random.choice([1, 3]))
        groups = random.choice([[[dim] for dim in range(rank)], [list(range(rank))]])
        kind = random.choice(["subview", "subview", "expand_shape", "collapse_shape"])
        if kind == "expand_shape":
            merged = [prod(sizes[dim] for dim in group) for group in groups]
            return cls.view(merged, strides[-len(groups) :], kind, {"groups": groups, "sizes": sizes})
        if kind == "collapse_shape":
            return cls.view(sizes, strides, kind, {"groups": groups})
        spans = [
            range(random.randrange(n), n, random.choice([1, 1, 2]))[: random.randint(1, 4)] for n in sizes
        ]
        keys = {
            "offsets": [s.start for s in spans],
            "steps": [s.step for s in spans],
            "sizes": list(map(len, spans)),
        }
        drop = [dim for dim, span in enumerate(spans) if len(span) == 1 and random.random() < 0.5]
        return cls.view(sizes, strides, kind, {**keys, "drop": drop})

    @classmethod
    @cache
    def cases(cls, max_rank, accesses, views):
        every = cls.every_case(max_rank)
        return [x for x in every if (FAMILIES.get(x[1].kind, x[1].kind), x[0].family) == (accesses, views)]

    @classmethod
    @cache
    def every_case(cls, max_rank):
        random, found = Random(0), []
        while len(found) < 1500:
            view, op = cls.random_view(random, random.randint(1, max_rank)), random.choice(list(KINDS))
            rank, is_transfer = len(view.sizes), "transfer" in op
            count = 0 if op == "memref.load" else random.randint(0, rank)
            choices = [*range(rank), *([-1] if op.endswith("read") else [])]
            dims = random.sample(choices, count) if is_transfer else list(range(rank - count, rank))
            promised = [not is_transfer or random.random() < 0.5 for _ in dims]
            access = cls.access(op, [random.randint(1, 3) for _ in dims], dims, promised)
            start = [random.randrange(size) for size in view.sizes]
            kept = all(
                not p or d < 0 or start[d] + n <= view.sizes[d]
                for n, d, p in zip(access.shape, dims, promised)
            )
            verifies = op != "vector.load" or prod(access.shape) == 1 or view.strides[-1] == 1
            if (kept or not is_transfer) and verifies and (count or "masked" not in op):
                found.append((view, access, start))
        return found

    @classmethod
    def of_counterexample(cls, values):
        ((kind, keys),), given = values["view"].items(), values["access"]
        view = cls.view(values["sizes"], values["strides"], kind, keys)
        is_gather = OTHER_KINDS.get(given["op"]) == "gather"
        shape = [max([1, *values.get("element", [])]) + 1] if is_gather else given.get("shape", [])
        dims = list(range(len(view.sizes) - len(shape), len(view.sizes)))
        if "permutation_map" in given:
            dims = [
                int(x[1:]) if x[0] == "d" else -1
                for x in re.findall(r"\w+", given["permutation_map"].split("->")[1])
            ]
        promised = given.get("in_bounds", ["transfer" not in given["op"]] * len(shape))
        access = cls.access(given["op"], shape, dims, promised)
        return (view, access, given.get("indices", [])) if prod(shape) <= 10**5 else None

    @staticmethod
    def lost(rules, case):
        view, access, start = case
        if not attempt(rules.can_fold, view, access):
            return set()
        family = FAMILIES.get(access.kind, access.kind)
        addresses, padding = (f"same-{what}/{family}-{view.family}" for what in ("addresses", "padding"))
        rank, is_transfer = len(view.source_sizes), access.kind == "transfer"
        new_start = attempt(rules.fold_indices, view, list(start))
        dims = attempt(rules.fold_dims, view, access) if is_transfer else range(rank - len(access.dims), rank)
        if new_start is None or dims is None:
            return {addresses, "still-verifies", *([padding] if is_transfer else [])}
        if len(new_start) != rank or len(dims) != len(access.dims):
            raise IndexError
        if not is_transfer and any(dim < 0 and n > 1 for dim, n in zip(dims, access.shape)):
            return {"still-verifies"}
        moving = [dim for dim in dims if dim != -1 or access.op.endswith("write")]
        is_map = len(set(moving)) == len(moving) and all(0 <= dim < rank for dim in moving)
        is_strided = access.kind == "vector" and prod(access.shape) > 1 and view.source_strides[-1:] != [1]
        lost = {"still-verifies"} if is_strided or (is_transfer and not is_map) else set()

        def reached(first, along, element, sizes):
            index = [i + sum(t for t, dim in zip(element, along) if dim == d) for d, i in enumerate(first)]
            tested = [dim for dim, promised in zip(along, access.in_bounds) if not promised and dim >= 0]
            return index, all(dim < len(sizes) and 0 <= index[dim] < sizes[dim] for dim in tested)

        for element in indices([1 if dim == -1 else n for n, dim in zip(access.shape, access.dims)]):
            old, before = reached(start, access.dims, element, view.sizes)
            new, after = reached(new_start, dims, element, view.source_sizes)
            if before != after:
                lost.add(padding)
            if before and view.base + dot(old, view.strides) != dot(new, view.source_strides):
                lost.add(addresses)
        return lost

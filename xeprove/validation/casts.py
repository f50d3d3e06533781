"""Finds the layout behind each cast that a pass has left between a whole value and its parts."""

from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import replace
from math import prod

from xeprove.ir.core import Op, Type, Value, layouts
from xeprove.ir.xegpu import BLOCK_ACCESSES, BlockAccess
from xeprove.semantics.definitions import is_opaque
from xeprove.semantics.dialects.builtin import is_leftover_cast
from xeprove.semantics.program import Part
from xeprove.semantics.values import Thread
from xeprove.validation.pair import Pair
from xeprove.validation.tiles import Tile, identity, layout_of, tilings
from xeprove.xegpu.distribution import Grid
from xeprove.xegpu.indices import Index, row_major
from xeprove.xegpu.layout import Layout


def with_parts(pair: Pair) -> Pair:
    """The pair with a meaning for each such cast that the source's layouts, or its own types, explain."""
    casts = _casts(pair.target.function)
    if earlier := _casts(pair.source.function):
        known = {op: parts for op in (*earlier, *casts) if (parts := _parts_by_types(pair, op))}
        kept = {_types(op) for op in earlier}
        is_bypassed = bool(
            _direct_uses(pair.target.function, earlier) - _direct_uses(pair.source.function, earlier)
        )
        known = {op: parts for op, parts in known.items() if _types(op) in kept and not is_bypassed}
        return replace(
            pair, source=replace(pair.source, parts=known), target=replace(pair.target, parts=known)
        )
    if not casts:
        return pair
    counterparts = _counterparts(pair.source.function, pair.target.function)
    found = {op: parts for op in casts if (parts := _parts(pair, op, counterparts))}
    return replace(pair, target=replace(pair.target, parts=found))


def _casts(function: Op) -> list[Op]:
    return [op for op in function.walk() if is_leftover_cast(op) and op.operands and op.results]


def _types(cast: Op) -> tuple[Type, ...]:
    return tuple(value.type for value in (*cast.operands, *cast.results))


def _direct_uses(function: Op, casts: Sequence[Op]) -> set[str]:
    """The names of the other ops that take a vector like the whole of one of these casts."""
    wholes = {max(_types(cast), key=lambda kind: kind.count) for cast in casts}
    users = (op for op in function.walk() if not is_leftover_cast(op))
    return {
        op.name for op in users for each in op.operands if each.type.kind == "vector" and each.type in wholes
    }


def _parts_by_types(pair: Pair, cast: Op) -> tuple[Part, ...]:
    """For a cast that an earlier pass left, whose layout is gone.

    Both programs get the same cut. If it gives no element to two lanes, no other cut could tell them
    apart where this one does not, so long as the target takes no new way around the cast.
    """
    kinds, lanes = _types(cast), pair.launch.lanes
    if len(kinds) != 2 or len({(each.kind, each.scalar, len(each.shape)) for each in kinds}) > 1:
        return ()
    part, whole = sorted((each.extents for each in kinds), key=prod)
    if kinds[0].kind == "tensor_desc":
        return (_part(identity(part), True, lanes),)
    counts = tuple(n // size for n, size in zip(whole, part))
    if (
        kinds[0].kind != "vector"
        or not pair.source.per_lane
        or prod(counts) != lanes
        or prod(part) * lanes != prod(whole)
    ):
        return ()
    grid = Grid(counts, row_major(counts), part, whole)
    return (_part(replace(identity(part), lanes=grid), True, lanes),)


def _counterparts(source: Op, target: Op) -> dict[Value, Value]:
    """The source's value for each one at the edge of the target: an argument, a result or an opaque op's."""
    counterparts = dict(zip(target.body.arguments, source.body.arguments))
    old, new = ([*filter(is_opaque, each.walk()), each.body.ops[-1]] for each in (source, target))
    for a, b in zip(old, new):
        counterparts.update(zip((*b.operands, *b.results), (*a.operands, *a.results)))
    return counterparts


def _parts(pair: Pair, cast: Op, counterparts: dict[Value, Value]) -> tuple[Part, ...]:
    values = (*cast.operands, *cast.results)
    if any(each.type.kind not in ("vector", "tensor_desc") or None in each.type.shape for each in values):
        return ()
    cuts = len(cast.operands) == 1 and cast.operands[0].type.count > cast.results[0].type.count
    (whole, *others), parts = (cast.operands, cast.results) if cuts else (cast.results, cast.operands)
    if others or len({(each.type.kind, each.type.scalar) for each in values}) > 1:
        return ()
    if len({each.type.shape for each in parts}) > 1:
        return ()
    counterpart, is_descriptor = counterparts.get(whole), whole.type.kind == "tensor_desc"
    if (
        pair.splits
        and counterpart is None
        and not cuts
        and not is_descriptor
        and _is_computed_with(pair, whole)
    ):
        # Within a kernel, nothing could carry the parts from one subgroup to another.
        return ()
    unmoved = _part(identity(parts[0].type.extents), False, pair.launch.lanes)
    if is_descriptor and _is_accessed_with_offsets(pair.target.function, parts):
        return (unmoved,) * len(parts)

    def fitting(candidates: Sequence[Layout]) -> list[tuple[Tile, ...]]:
        place = (counterpart and counterpart.op) or pair.source.function
        found = (
            t
            for each in candidates
            for t in tilings(pair, place, each, whole.type.extents, parts[0].type.extents)
        )
        return list(dict.fromkeys(tuple(tiles) for tiles in found if len(tiles) == len(parts)))

    own = counterpart and (counterpart.type.layout or layout_of(pair, counterpart))
    near = list(_layouts_around(pair.source.function, counterpart)) if counterpart else []
    inferred = whole.op.attributes.get(f"layout_result_{whole.index}") if whole.op else None
    choices = (
        fitting([own] if own else [])
        or fitting([inferred] if isinstance(inferred, Layout) else [])
        or fitting([*near, *pair.layouts])
    )
    is_guess = len(choices) > 1 or counterpart is None
    if not choices:
        choices, is_guess = (
            fitting([other for each in (*near, *pair.layouts) for other in _relatives(each)]),
            True,
        )
    if not choices:
        return (unmoved,) if is_descriptor and len(parts) == 1 else ()
    return tuple(_part(tile, is_guess, pair.launch.lanes) for tile in choices[0])


def _is_computed_with(pair: Pair, value: Value) -> bool:
    users = (op for op in pair.target.function.walk() if value in op.operands)
    return any(op.name.startswith(("vector.", "arith.", "math.", "xegpu.")) for op in users)


def _is_accessed_with_offsets(function: Op, descriptors: Sequence[Value]) -> bool:
    """If so, the pass puts each tile's start in those offsets, and not in its descriptor."""
    accesses = (BlockAccess.of(op) for op in function.walk() if op.name in BLOCK_ACCESSES)
    return any(access.offsets and access.descriptor in descriptors for access in accesses)


def _relatives(layout: Layout) -> Iterator[Layout]:
    """The layouts that a reduction or a broadcast gives the value on its other side."""
    yield replace(layout, slices=layout.slices[:-1])
    yield from (layout.sliced([dim]) for dim in range(len(layout.kept)))


def _layouts_around(function: Op, value: Value) -> Iterator[Layout]:
    """Those of the ops that a value is connected with, nearest first."""
    touching: dict[Value, list[Op]] = {}
    for op in function.walk():
        for each in (*op.operands, *op.results):
            touching.setdefault(each, []).append(op)
    seen, pending = set(), deque([value])
    while pending:
        for op in touching.pop(pending.popleft(), ()):
            if op not in seen:
                seen.add(op)
                yield from layouts(op)
                pending += [each for each in (*op.results, *op.operands) if each.type.shape]


def _part(tile: Tile, is_guess: bool, lanes: int) -> Part:
    grid = tile.lanes
    has_lane_copies = grid is None or prod(grid.share) * lanes != prod(grid.shape)

    def owners(thread: Thread, index: Index) -> list[tuple[Thread, Index]]:
        """The asking thread comes last and so prevails, which puts every copy of an element to the test."""
        subgroups = [tile.subgroups.owner(index)[0] + tile.first_id] if tile.subgroups else []
        found = []
        for subgroup in (*subgroups, thread.subgroup):
            lane, local = tile.locate(Thread(subgroup, thread.lane), index)
            found.append((Thread(subgroup, thread.lane if lane is None else lane), local))
        copies = [(thread, found[-1][1])] if has_lane_copies else []
        return list(dict.fromkeys(found + copies))

    return Part(tile.place, owners, is_guess)

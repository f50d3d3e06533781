"""Rules out races: two subgroups at one cell between the same barriers, at least one of them writing.

Subgroups may share the writes that one store of the input has become, as those agree on the value.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from xeprove.semantics.effects import Access, Buffer, Cell, Effect, Origin, Sync
from xeprove.semantics.integers import wrap
from xeprove.semantics.values import Vector
from xeprove.smt.logic import Bool, all_equal, and_, any_of, eq, ne, not_, or_
from xeprove.smt.ranges import Range
from xeprove.smt.rewrite import substitute, substitute_all, subterms, variables
from xeprove.smt.terms import Int, Term, range_of, variable
from xeprove.validation.proof.loops import Induction, Loop
from xeprove.validation.proof.obligations import Judge, any_index, touch
from xeprove.xegpu.indices import Index

DISTINCT_CELLS = "distinct indices of a memref or descriptor with dynamic strides name distinct cells"

_READ, _SEVERAL = -1, -2


@dataclass(frozen=True)
class _Touch:
    access: Access
    active: Bool
    cell: Cell
    # How many barriers have been passed.
    epoch: Int
    # The store of the input that it belongs to, and the iteration of each loop around it.
    group: int
    counters: Index


def rule_out_races(run: Induction, judge: Judge) -> None:
    if not isinstance(run.who.subgroup, Term):
        return
    by_buffer: dict[Buffer, list[tuple[Access, Int]]] = {}
    for access, epoch in _epochs(run, run.effects, run.control, 0, True):
        by_buffer.setdefault(access.buffer, []).append((access, epoch))
    for buffer, accesses in by_buffer.items():
        groups = {run.twins[access] for access, _ in accesses if access.value}
        is_once = len(groups) == 1 and all(
            access.value and not run.enclosing[access] for access, _ in accesses
        )
        if groups and not is_once and buffer.origin is not Origin.WATCHED:
            indices = {x for access, _ in accesses for x in any_index("j", access.footprint.shape)}
            counters = {loop.counter for access, _ in accesses for loop in run.enclosing[access]}
            # What two subgroups need not agree on.
            private = set(variables(*run.who, *indices, *counters))
            for cluster in _clusters(_touches(run, accesses), private):
                _rule_out(run, judge, cluster, private)


def _barriers(run: Induction, effect: Effect, control: Vector, is_outermost: bool) -> Int:
    """How many barriers every subgroup surely passes in an effect. Counting too few is safe."""
    if effect.control is not control:
        return 0
    if not isinstance(effect, Loop):
        return int(isinstance(effect, Sync) and effect.is_barrier)
    trips = effect.trips.at(run.who)
    if isinstance(trips, Term) and (not is_outermost or set(variables(trips)) & set(variables(*run.who))):
        return 0
    return trips * sum(_barriers(run, inner, effect.inner_control, False) for inner in effect.effects)  # type: ignore[no-any-return]


def _epochs(
    run: Induction, effects: Sequence[Effect], control: Vector | None, epoch: Int, is_outermost: bool
) -> Iterator[tuple[Access, Int]]:
    for effect in effects:
        passed = _barriers(run, effect, control, is_outermost) if control else 0
        if isinstance(effect, Access):
            yield effect, epoch
        elif isinstance(effect, Loop) and passed == 0:
            yield from _epochs(run, effect.effects, None, epoch, False)
        elif isinstance(effect, Loop):
            each = sum(_barriers(run, inner, effect.inner_control, False) for inner in effect.effects)
            yield from _epochs(
                run, effect.effects, effect.inner_control, epoch + each * effect.counter, False
            )
        epoch += passed


def _touches(run: Induction, accesses: list[tuple[Access, Int]]) -> list[_Touch]:
    """One for each distinct pattern of access."""
    assert run.original
    found: dict[object, _Touch] = {}
    for access, epoch in accesses:
        active, cell = touch(access, run.who, any_index("j", access.footprint.shape))
        group = run.original.numbers[run.twins[access]] if access.value else _READ
        counters = tuple(loop.counter for loop in run.enclosing[access])
        new = _Touch(access, active, cell, epoch, group, counters)
        old = found.setdefault((active, cell.address, epoch, group == _READ), new)
        if old.group != group:
            found[active, cell.address, epoch, False] = replace(old, group=_SEVERAL)
    return list(found.values())


def _clusters(touches: list[_Touch], private: set[Term]) -> list[list[_Touch]]:
    """Sets of touches that cannot meet: some function of the epoch or the address keeps them apart."""
    first = touches[0].cell
    anywhere = substitute(first.address, dict.fromkeys(private, 0))
    is_shared = not any(term.op == "apply" for term in subterms(anywhere))
    # Addresses are taken from a point that all ids agree on, so that unknown offsets cancel.
    base = anywhere - substitute(anywhere, dict.fromkeys(variables(anywhere), 0)) if is_shared else 0
    offsets = {each.cell.address: wrap(each.cell.address - base) for each in touches}
    pitches = [stride for stride in first.view.strides if isinstance(stride, int) and stride > 1]

    def measures(item: _Touch) -> list[Range]:
        offset = offsets[item.cell.address]
        return [range_of(each) for each in (item.epoch, offset, *(offset % pitch for pitch in pitches))]

    clusters = [[(measures(each), each) for each in touches]]
    for n in range(2 + len(pitches)):
        coarse, clusters = clusters, []
        for items in coarse:
            reach = None
            for item in sorted(items, key=lambda item: item[0][n]):
                low, high = item[0][n]
                if reach is None or low > reach:
                    clusters.append([])
                clusters[-1].append(item)
                reach = high if reach is None else max(reach, high)
    return [[each for _, each in items] for items in clusters]


def _rule_out(run: Induction, judge: Judge, touches: list[_Touch], private: set[Term]) -> None:
    writes = [each for each in touches if each.group != _READ]
    if not writes:
        return
    other = {term: variable(f"other {term.data[0]}", *term.range) for term in private}

    # With dynamic strides, addresses are products of unknowns. Under one view, coordinates stand in for them.
    views = {each.cell.view[:3] for each in touches}
    offset, sizes, strides = next(iter(views))
    by_coordinates = (
        len(views) == 1
        and Term in map(type, strides)
        and all(each.access.footprint.find for each in touches)
        and not set(variables(offset, *sizes, *strides)) & private
    )
    if by_coordinates:
        run.assume(DISTINCT_CELLS)
    depth = max(len(each.counters) for each in touches)

    def side(candidates: list[_Touch], name: str) -> tuple[Bool, list[Int]]:
        """Some touch happens: where, when, and as part of which store."""
        place = [variable(f"cell{dim}") for dim in range(len(strides) if by_coordinates else 1)]
        instance: list[Int] = [variable(f"{name} store{n}") for n in range(depth + 1)]
        happens = any_of(
            and_(
                each.active,
                all_equal(place, each.cell.coordinates if by_coordinates else (each.cell.address,)),
                eq(variable("epoch"), each.epoch),
                all_equal(instance, (each.group, *each.counters, *(0,) * (depth - len(each.counters)))),
            )
            for each in candidates
        )
        return happens, instance

    first, store = side(writes, "first")
    second, other_store = side(touches, "second")
    second, other_subgroup = substitute_all([second, run.who.subgroup], other)
    unordered = or_(not_(all_equal(store, other_store)), eq(store[0], _SEVERAL))
    race = and_(first, second, ne(run.who.subgroup, other_subgroup), unordered)
    cell = None if by_coordinates else (writes[0].access.buffer, variable("cell0"))
    judge.demand(not_(race), True, writes[0].access.op, "no two subgroups race for a cell", cell)

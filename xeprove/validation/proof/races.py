"""Rules out races: two subgroups at one cell with no barrier between them, at least one of them writing.

Subgroups may share the writes that one store of the source has become, as those agree on the value.
Every barrier is reached by all subgroups or by none, which is an obligation of its own.
"""

from collections.abc import Collection, Hashable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import combinations_with_replacement
from math import inf
from typing import NamedTuple

from xeprove.semantics.assumptions import Assumption
from xeprove.semantics.effects import Access, Control, Sync
from xeprove.semantics.integers import wrap
from xeprove.semantics.memory import Buffer, MemoryCell, Origin
from xeprove.smt.logic import Bool, all_equal, and_, any_of, eq, lt, ne, not_, or_
from xeprove.smt.ranges import Range
from xeprove.smt.rewrite import substitute, substitute_all, subterms, variables
from xeprove.smt.terms import Int, Term, range_of, variable
from xeprove.validation.proof.loops import Induction, Loop, all_effects
from xeprove.validation.proof.obligations import ADDRESS_BITS, ObligationChecker, any_index, failure_of
from xeprove.xegpu.indices import inside

_READ, _SEVERAL = -1, -2


@dataclass(frozen=True)
class _Touch:
    access: Access
    is_active: Bool
    cell: MemoryCell
    # The number of the source's store that it belongs to.
    group: int


class _Phase(NamedTuple):
    """Accesses that lie between the same barriers. Effects are numbered in the order of the text."""

    loops: tuple[Loop, ...]
    # How many barriers come before them in the text.
    barriers: int
    # The nearest barriers that a thread surely passes if it makes one of the accesses.
    previous: float
    following: float


def rule_out_races(
    run: Induction,
    groups: Mapping[Access, int],
    checker: ObligationChecker,
    only: Collection[Buffer] | None = None,
) -> None:
    """`groups` numbers the stores. Those with one number agree, within one iteration."""
    if isinstance(run.thread.subgroup, Term):
        effects = list(all_effects(run.effects))
        by_buffer: dict[Buffer, list[Access]] = {}
        for access in effects:
            if isinstance(access, Access) and access.buffer.origin is not Origin.OBSERVED:
                by_buffer.setdefault(access.buffer, []).append(access)
        for buffer, accesses in by_buffer.items():
            barriers = [
                each for each in effects if isinstance(each, Sync) and buffer.space in (each.orders or ())
            ]
            if any(access.value for access in accesses) and (only is None or buffer in only):
                _Races(run, checker, accesses, barriers, groups).rule_out()


class _Races:
    def __init__(
        self,
        run: Induction,
        checker: ObligationChecker,
        accesses: list[Access],
        barriers: list[Sync],
        groups: Mapping[Access, int],
    ) -> None:
        self.run = run
        self.checker = checker
        self.barriers = barriers
        self.groups = groups
        self.phases: dict[_Phase, list[Access]] = {}
        for access in accesses:
            self.phases.setdefault(self._phase(access), []).append(access)
        indices = {x for access in accesses for x in any_index("j", access.footprint.shape)}
        counters = {loop.counter for access in accesses for loop in run.enclosing[access]}
        # What two subgroups need not agree on.
        self.private = set(variables(*run.thread, *indices, *counters))
        self.other = {term: variable(f"other {term.data[0]}", *term.range) for term in self.private}

    def _is_passed(self, barrier: Sync, control: Control) -> bool:
        """Whether a thread under this control passes the barrier too, in the same iteration of shared
        loops.
        """
        own = barrier.control
        for loop in reversed(self.run.enclosing[barrier]):
            if (
                own is loop.inner_control
                and not control.is_within(own)
                and self.run.constant_trips(loop.trips)
            ):
                own = loop.control
        return control.is_within(own)

    def _phase(self, access: Access) -> _Phase:
        positions, own = self.run.positions, self.run.positions[access]
        passed = [positions[each] for each in self.barriers if self._is_passed(each, access.control)]
        return _Phase(
            self.run.enclosing[access],
            sum(positions[each] < own for each in self.barriers),
            max((n for n in passed if n < own), default=-inf),
            min((n for n in passed if n > own), default=inf),
        )

    def _when_unordered(self, first: _Phase, second: _Phase) -> tuple[Bool, Bool]:
        """When no barrier lies between the two, and when they are in one iteration.

        `second` is the other's.
        """
        positions = self.run.positions
        shared = [a for a, b in zip(first.loops, second.loops) if a is b]
        own = [loop.counter for loop in shared]
        others = substitute_all(own, self.other)
        is_same_iteration = all_equal(own, others)
        early, late = sorted((first, second), key=lambda phase: phase.barriers)
        places = [[positions[access] for access in self.phases[phase]] for phase in (early, late)]
        is_apart = early.following < min(places[1]) or late.previous > max(places[0])
        cases: list[Bool] = [not is_apart and is_same_iteration]
        for depth, loop in enumerate(shared):
            start, end = positions[loop], max(positions[each] for each in all_effects([loop]))
            has_barrier = any(
                start < positions[b] <= end and self._is_passed(b, loop.inner_control) for b in self.barriers
            )
            for (before, i), (after, j) in (
                ((first, own), (second, others)),
                ((second, others), (first, own)),
            ):
                if before.following > end and after.previous < start:
                    is_near = eq(i[depth] + 1, j[depth]) if has_barrier else lt(i[depth], j[depth])
                    cases.append(and_(all_equal(own[:depth], others[:depth]), is_near))
        return any_of(cases), is_same_iteration

    def rule_out(self) -> None:
        for first, second in combinations_with_replacement(self.phases, 2):
            accesses = self.phases[first], self.phases[second]
            is_unordered, is_same_iteration = self._when_unordered(first, second)
            groups = {self.groups[access] if access.value else _READ for each in accesses for access in each}
            is_shared = len(groups) == 1 and first.loops == second.loops and is_unordered is is_same_iteration
            if is_unordered is False or groups == {_READ} or is_shared:
                continue
            sides = [self._touches(each) for each in accesses]
            for cluster in _clusters(list(dict.fromkeys(sides[0] + sides[1])), self.private):
                mine, theirs = ([each for each in cluster if each in side] for side in map(set, sides))
                if mine and theirs and any(each.group != _READ for each in cluster):
                    self._rule_out(
                        mine, theirs, is_unordered, first.loops == second.loops and is_same_iteration
                    )

    def _touches(self, accesses: Sequence[Access]) -> list[_Touch]:
        """One for each distinct pattern of access."""
        found: dict[Hashable, _Touch] = {}
        for access in accesses:
            is_active, cell = access.touch(self.run.thread, any_index("j", access.footprint.shape))
            group = self.groups[access] if access.value else _READ
            key = is_active, cell.address, group == _READ
            old = found.setdefault(key, _Touch(access, is_active, cell, group))
            if old.group != group:
                found[key] = replace(old, group=_SEVERAL)
        return list(found.values())

    def _rule_out(
        self, mine: list[_Touch], theirs: list[_Touch], is_unordered: Bool, is_same_iteration: Bool
    ) -> None:
        # With dynamic strides, addresses are products of unknowns. Under one view, coordinates stand in
        # for them.
        touches = mine + theirs
        views = {(*each.cell.view[:4], each.access.footprint.kind.bits) for each in touches}
        base, offset, sizes, strides, _ = next(iter(views))
        by_coordinates = (
            len(views) == 1
            and Term in map(type, strides)
            and all(map(_is_chosen_by_caller, strides))
            and all(each.access.footprint.is_safe or _is_within_view(each) for each in touches)
            and not set(variables(base, offset, *sizes, *strides)) & self.private
        )
        if by_coordinates:
            self.run.assume(Assumption.DISTINCT_CELLS)
        place = [variable(f"cell{dim}") for dim in range(len(strides) if by_coordinates else 1)]

        def happens(candidates: list[_Touch], group: Term) -> Bool:
            return any_of(
                and_(
                    each.is_active,
                    all_equal(
                        place,
                        each.cell.coordinates if by_coordinates else (wrap(each.cell.address, ADDRESS_BITS),),
                    ),
                    eq(group, each.group),
                )
                for each in candidates
            )

        a, b, subgroup = variable("first group"), variable("second group"), self.run.thread.subgroup
        second, other_subgroup = substitute_all([happens(theirs, b), subgroup], self.other)
        is_harmless = and_(eq(a, b), or_(eq(a, _READ), and_(ne(a, _SEVERAL), is_same_iteration)))
        race = and_(happens(mine, a), second, ne(subgroup, other_subgroup), is_unordered, not_(is_harmless))
        store = next(each.access for each in touches if each.group != _READ)
        cell = None if by_coordinates else (store.buffer, place[0])
        self.checker.demand(not_(race), True, store.op, "no two subgroups race for a cell", cell)


def _is_chosen_by_caller(stride: Int) -> bool:
    """Only then can the caller keep the rows of a view apart."""
    if not isinstance(stride, Term):
        return stride != 0
    return stride.range[1] >= 2**31 - 1 and all(term.data[0].startswith("%") for term in variables(stride))


def _is_within_view(touch: _Touch) -> bool:
    """That the access keeps the bounds which it promises is an obligation of its own."""
    cell = touch.cell
    is_inside = len(cell.coordinates) == len(cell.view.sizes) and inside(cell.coordinates, cell.view.sizes)
    return failure_of(is_inside, and_(touch.is_active, cell.is_in_bounds)) is False


def _clusters(touches: list[_Touch], private: set[Term]) -> list[list[_Touch]]:
    """Sets of touches that cannot meet: some function of the address keeps them apart."""
    first = touches[0]
    anywhere: Int = substitute(first.cell.address, dict.fromkeys(private, 0))
    is_shared = not any(term.op == "apply" for term in subterms(anywhere))
    # Addresses are taken from a point that all ids agree on, so that unknown offsets cancel.
    base = anywhere - substitute(anywhere, dict.fromkeys(variables(anywhere), 0)) if is_shared else 0
    offsets = {each.cell.address: wrap(each.cell.address - base) for each in touches}
    bits = first.access.buffer.bits or 1
    pitches = [stride * bits for stride in first.cell.view.strides if isinstance(stride, int) and stride > 1]

    def measures(item: _Touch) -> list[Range]:
        offset = offsets[item.cell.address]
        return [range_of(each) for each in (offset, *(offset % pitch for pitch in pitches))]

    clusters = [[(measures(each), each) for each in touches]]
    for n in range(1 + len(pitches)):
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

"""The proof that walks both programs' effects side by side, for an unknown id, index and iteration.

Barriers and loops must correspond one to one. Between them, each store of the input becomes a
group of stores of the output, in order, and:

  1. each write of the group is a write of that store, with the same address and value;
  2. each cell that the store writes is written by some id in the group;
  3. no read of the buffer falls inside the group, and no other read leaves the input's cells;
  4. subgroups do not race (see `races`).

By induction over the effects, each read of the output then finds what the input's memory holds.
"""

from collections.abc import Hashable, Sequence
from itertools import chain, islice
from math import prod

from xeprove.ir.core import Op
from xeprove.semantics.effects import Access, Buffer, Effect, Sync
from xeprove.semantics.symbolic import Symbolic
from xeprove.semantics.values import Vector
from xeprove.smt.logic import Bool, all_of, and_, iff, implies
from xeprove.validation.hints.tiles import Placement, Tile, identity, likely_tiles
from xeprove.validation.pair import Pair
from xeprove.validation.proof.equality import Equality, When
from xeprove.validation.proof.loops import Carried, Induction, Loop, all_effects
from xeprove.validation.proof.matches import MAX_QUERIES, Group, Matcher
from xeprove.validation.proof.obligations import (
    Judge,
    UnprovedError,
    any_index,
    failure_of,
    is_in_buffer,
    touch,
)
from xeprove.validation.proof.races import rule_out_races

# How far ahead, among the input's stores to one buffer, a store's twin may be.
_MAX_AHEAD = 4


def _reached(control: Vector) -> When:
    return lambda who, index: control.at(who)


class Lockstep:
    """`bad_guesses` are loop invariants that an earlier attempt found not to hold."""

    def __init__(self, pair: Pair, world: Symbolic, judge: Judge, bad_guesses: frozenset[Hashable]) -> None:
        self.pair = pair
        self.judge = judge
        self.bad_guesses = bad_guesses
        self.equality = Equality(pair, judge)
        self.who = self.equality.who
        self.matcher = Matcher(pair, judge, self.who)
        self.before = Induction(world, pair.before, self.who)
        self.after = Induction(world, pair.after, self.who, self.before)
        self._last_read: dict[Buffer, Access] = {}
        self._writes: list[Bool] = []

    def prove(self) -> bool:
        """Raises UnprovedError, or tells whether the input has any effect to compare."""
        self.judge.given = all_of(demand(self.before.who) for demand in self.before.demands)
        self._scope(self.before.effects, self.after.effects)
        end = self.pair.before.function.body.ops[-1]
        for whole, part in zip(self.before.returned, self.after.returned, strict=True):
            self._same(whole, part, self.after.control, end, "the returned values are the same")
        if self.pair.splits:
            rule_out_races(self.after, self.judge)
        return bool(self.before.returned) or any(map(self.judge.is_possible, self._writes))

    def _same(self, whole: Vector, part: Vector, control: Vector, op: Op, claim: str) -> None:
        if (
            failure := self.equality.failure(whole, part, identity(part.shape), _reached(control))
        ) is not False:
            raise UnprovedError(op, claim, failure)

    def _scope(self, before: Sequence[Effect], after: Sequence[Effect]) -> None:
        if sum(isinstance(each, Loop) for each in before) > sum(isinstance(each, Loop) for each in after):
            before = [each for each in before if not self._is_idle(each)]
        (stretches, marks), (new_stretches, new_marks) = _cut(before), _cut(after)
        if [mark.op.name for mark in marks] != [mark.op.name for mark in new_marks]:
            raise UnprovedError(
                (marks or new_marks)[0].op, "the loops and barriers of both programs correspond"
            )
        reads = _by_buffer([access for stretch in stretches for access in stretch if not access.value])
        for position, (stretch, new_stretch) in enumerate(zip(stretches, new_stretches)):
            self._stretch(stretch, new_stretch, reads)
            if position < len(marks):
                self._mark(marks[position], new_marks[position])

    def _is_idle(self, effect: Effect) -> bool:
        """A loop that only reads, and whose results nothing uses."""
        if not isinstance(effect, Loop):
            return False
        inner = all_effects(effect.effects)
        acts = any(isinstance(each, Sync) or (isinstance(each, Access) and each.value) for each in inner)
        return not acts and not any(
            v.op is effect.op for op in self.pair.before.function.walk() for v in op.operands
        )

    def _mark(self, old: Effect, new: Effect) -> None:
        self.after.twins[new] = old
        reached, now_reached = old.control.at(self.before.who), new.control.at(self.who)
        if isinstance(old, Loop):
            # Fewer ids may run a loop, so long as they make all its writes.
            reach_alike = implies(now_reached, reached)
        elif isinstance(old, Sync) and not old.is_barrier and not self.pair.before.per_lane:
            # Lane 0 may stand for its subgroup.
            reach_alike = and_(
                implies(now_reached, reached), implies(reached, new.control.at(self.who._replace(lane=0)))
            )
        else:
            reach_alike = iff(now_reached, reached)
        self.judge.demand(reach_alike, True, old.op, "the same ids reach the op")
        if isinstance(old, Sync) and isinstance(new, Sync):
            self.judge.demand(old.op.attributes == new.op.attributes, True, old.op, "the op is kept as it is")
            for operands in zip(old.operands, new.operands):
                self._same(*operands, new.control, old.op, "the op is kept as it is")
        elif isinstance(old, Loop) and isinstance(new, Loop):
            self._same(old.trips, new.trips, new.control, old.op, "the loop runs as many times")
            new.twin = old
            self._loop(old, new)

    def _loop(self, old: Loop, new: Loop) -> None:
        """Guess an invariant that holds on entry, and prove that the body keeps it."""
        taken: dict[Carried, list[Tile]] = {twin: [] for twin in old.carried}
        for carried in new.carried:
            if guess := self._guess_twin(old, new, carried, taken):
                carried.twin = guess
                taken[guess[0]].append(guess[1])
        self._scope(old.effects, new.effects)
        broken = {}
        for carried in new.carried:
            if carried.twin:
                twin, placement = carried.twin
                failure = self.equality.failure(
                    twin.following, carried.following, placement, _reached(new.inner_control)
                )
                if failure is not False:
                    broken[_guess(new, carried, twin, placement)] = failure
        if broken:
            error = UnprovedError(old.op, "each iteration gives the same values", next(iter(broken.values())))
            error.bad_guesses = frozenset(broken)
            raise error

    def _guess_twin(
        self, old: Loop, new: Loop, carried: Carried, taken: dict[Carried, list[Tile]]
    ) -> tuple[Carried, Tile] | None:
        """A part of a value of the input that starts out equal. Passes keep the order of values and parts."""
        likely: list[tuple[Carried, Tile]] = []
        others: list[tuple[Carried, Tile]] = []
        for twin, used in taken.items():
            if twin.argument.type.scalar == carried.argument.type.scalar:
                near = (twin.argument, *self.pair.sources[twin.argument])
                is_used_up = sum(tile.elements for tile in used) >= prod(twin.initial.shape)
                for tile in likely_tiles(self.pair, old.op, near, twin.initial.shape, carried.initial.shape):
                    if _guess(new, carried, twin, tile) not in self.bad_guesses:
                        (others if is_used_up or tile in used else likely).append((twin, tile))
        guesses = [
            (twin, (twin.initial, carried.initial, tile, _reached(new.control)))
            for twin, tile in likely + others
        ]
        evident = ((twin, claim[2]) for twin, claim in guesses if self.equality.is_evident(*claim))
        proved = (
            (twin, claim[2])
            for twin, claim in guesses[:MAX_QUERIES]
            if self.equality.failure(*claim) is False
        )
        return next(chain(evident, proved), None)

    def _stretch(self, before: list[Access], after: list[Access], reads: dict[Buffer, list[Access]]) -> None:
        stores = _by_buffer([access for access in before if access.value])
        groups: dict[Access, Group] = {store: [] for each in stores.values() for store in each}
        # For each buffer: the first store of the input whose group may still grow.
        first: dict[Buffer, int] = {}
        for access in after:
            position = first.get(access.buffer, 0)
            near = stores.get(access.buffer, [])[position : position + _MAX_AHEAD]
            if access.value:
                twin, placement = self._store(access, near, groups)
                groups[twin].append((access, placement))
                self.after.twins[access] = twin
                first[access.buffer] = position + near.index(twin)
            else:
                self._read(access, reads.get(access.buffer, []))
                first[access.buffer] = position + bool(near and groups[near[0]])
        self._writes += [self.matcher.cover(store, group) for store, group in groups.items()]

    def _read(self, read: Access, candidates: list[Access]) -> None:
        if read.footprint.is_safe:
            return
        active, cell = touch(read, self.who, any_index("j", read.footprint.shape))
        in_buffer = is_in_buffer(read, cell.address)
        if failure_of(in_buffer, active) is False:
            return
        last = self._last_read.get(read.buffer)
        start = candidates.index(last) if last in candidates else 0
        for whole, _ in self.matcher.matches(
            read, chain(islice(candidates, start, None), islice(candidates, start))
        ):
            self._last_read[read.buffer] = whole
            return
        claim = "the output reads only within the buffer, or cells that the input reads"
        self.judge.demand(in_buffer, active, read.op, claim, (read.buffer, cell.address))

    def _store(
        self, store: Access, candidates: list[Access], groups: dict[Access, Group]
    ) -> tuple[Access, Placement]:
        index = any_index("j", store.footprint.shape)
        active, cell = touch(store, self.who, index)

        def rank(whole: Access) -> tuple[bool, bool]:
            """A store from the same place comes first, and one whose group has written these cells last."""
            is_elsewhere = (whole.op.line, whole.op.column) != (store.op.line, store.op.column)
            first = groups[whole][0][0].footprint if groups[whole] else None
            repeats = (
                first is not None
                and first.shape == store.footprint.shape
                and first.cell(self.who, index) == cell
            )
            return is_elsewhere, repeats

        claim = "each write of the output is one of the input's"
        error = UnprovedError(store.op, claim, active, (store.buffer, cell.address))
        tried: set[tuple[Access, object]] = set()
        for whole, placement in islice(
            self.matcher.matches(store, sorted(candidates, key=rank)), MAX_QUERIES
        ):
            assert whole.value and store.value
            if (attempt := (whole, placement.place(self.who, index))) not in tried:
                tried.add(attempt)
                failure = self.equality.failure(
                    whole.value, store.value, placement, lambda who, j: touch(store, who, j)[0]
                )
                if failure is False:
                    return whole, placement
                error = UnprovedError(whole.op, "the stored values are the same", failure, error.cell)
                if len(candidates) == 1 and store.footprint.find:
                    break
        raise error


def _by_buffer(accesses: Sequence[Access]) -> dict[Buffer, list[Access]]:
    found: dict[Buffer, list[Access]] = {}
    for access in accesses:
        found.setdefault(access.buffer, []).append(access)
    return found


def _cut(effects: Sequence[Effect]) -> tuple[list[list[Access]], list[Effect]]:
    """The runs of accesses, and the loops and barriers between them."""
    stretches: list[list[Access]] = [[]]
    marks: list[Effect] = []
    for effect in effects:
        if isinstance(effect, Access):
            stretches[-1].append(effect)
        else:
            marks.append(effect)
            stretches.append([])
    return stretches, marks


def _guess(loop: Loop, carried: Carried, twin: Carried, placement: object) -> Hashable:
    return loop.name, carried.argument.index, twin.argument.index, placement

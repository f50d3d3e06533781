"""The proof that walks both programs' effects side by side, for an unknown id, index and iteration.

Barriers and loops must correspond one to one. Between them, each store of the input becomes a
group of stores of the output, in order, and:

  1. each write of the group is a write of that store, with the same address and value;
  2. each cell that the store writes is written by some id in the group;
  3. no read of the buffer falls inside the group, and no other read leaves the input's cells;
  4. subgroups do not race (see `races`).

By induction over the effects, each read of the output then finds what the input's memory holds.
"""

from collections.abc import Hashable, Iterator, Sequence
from itertools import accumulate, chain, islice
from operator import mul

from xeprove.mlir.semantics.effects import Access, Buffer, Effect, Ref, Sync
from xeprove.mlir.semantics.symbolic import Symbolic
from xeprove.mlir.semantics.values import Shape, Vector, Who, inside
from xeprove.mlir.validation.induction import Carried, Induction, Loop, all_effects
from xeprove.mlir.validation.obligations import (
    Judge,
    UnprovedError,
    any_index,
    failure_of,
    is_in_buffer,
    touch,
)
from xeprove.mlir.validation.pair import Pair
from xeprove.mlir.validation.placements import ByCoordinates, Placement, Tile, identity, likely_tiles
from xeprove.mlir.validation.races import rule_out_races
from xeprove.solver.logic import Bool, all_equal, all_of, and_, any_of, eq, iff, implies
from xeprove.solver.terms import Int, below, total

# How many guesses of a placement are put to Z3, and how far ahead a store's twin may be.
_MAX_QUERIES = 12
_MAX_SKIPPED = 4

Group = list[tuple[Access, Placement]]


def _any_id(name: str, count: int, grids: Sequence[Sequence[Int]]) -> Int:
    """An unknown id as a sum of digits, so that splitting it along a grid leaves no division."""
    cuts = [1]
    for cut in sorted({cut for grid in grids for cut in accumulate(grid, mul) if isinstance(cut, int)}):
        if cut > cuts[-1] and cut % cuts[-1] == 0 and count % cut == 0:
            cuts.append(cut)
    return total(low * below(f"{name} /{low}", high // low) for low, high in zip(cuts, [*cuts[1:], count]))


def any_who(pair: Pair) -> Who:
    def grids(field: str) -> list[list[Int]]:
        found = [(getattr(each, field), each.effective_order) for each in pair.layouts]
        return [
            [grid[dim] for dim in order]
            for grid, order in found
            if grid and sorted(order) == list(range(len(grid)))
        ]

    subgroup = _any_id("subgroup", pair.after.subgroups, grids("sg_layout"))
    return pair.after.who(Who(subgroup, _any_id("lane", max(pair.after.lanes, 1), grids("lane_layout"))))


class Lockstep:
    def __init__(self, pair: Pair, world: Symbolic, judge: Judge, bad_guesses: frozenset[Hashable]) -> None:
        self.pair = pair
        self.judge = judge
        self.bad_guesses = bad_guesses
        self.who = any_who(pair)
        self.before = Induction(world, pair.before, self.who)
        self.after = Induction(world, pair.after, self.who, self.before)
        # A shuffle by xor only becomes a plain sum once the lane is a number.
        has_shuffles = any(op.name == "gpu.shuffle" for op in pair.ops())
        self._each_who = (
            [Who(self.who.subgroup, n) for n in range(pair.after.lanes)] if has_shuffles else [self.who]
        )
        self._tiles: dict[tuple[Access, Shape], list[Tile]] = {}
        self._last_read: dict[Buffer, int] = {}
        self._writes: list[Bool] = []

    def prove(self) -> bool:
        """Raises UnprovedError, or tells whether the input has any effect to compare."""
        self._scope(self.before.effects, self.after.effects)
        for whole, part in zip(self.before.returned, self.after.returned):
            claim = all_of(self._equal(whole, part, identity(part.shape), who) for who in self._each_who)
            self.judge.demand(
                claim, True, self.pair.before.function.body.ops[-1], "a returned value is the same"
            )
        if self.pair.splits:
            rule_out_races(self.after, self.judge)
        return bool(self.before.returned) or any(map(self.judge.is_possible, self._writes))

    def _equal(self, whole: Vector, part: Vector, placement: Placement, who: Who) -> Bool:
        index = any_index("j", part.shape)
        place = placement.place(who, index)
        if (fits := inside(place, whole.shape)) is False:
            return False
        a, b = whole.at(self.pair.before.who(who), place), part.at(who, index)
        if isinstance(whole, Ref) and isinstance(part, Ref):
            return whole.buffer == part.buffer and and_(eq(a.offset, b.offset), *map(all_equal, a[1:], b[1:]))
        return and_(fits, a is b or eq(a, b))

    def _scope(self, before: Sequence[Effect], after: Sequence[Effect]) -> None:
        if sum(isinstance(each, Loop) for each in before) > sum(isinstance(each, Loop) for each in after):
            before = [each for each in before if not self._is_idle(each)]
        (stretches, marks), (new_stretches, new_marks) = _cut(before), _cut(after)
        if [mark.op.name for mark in marks] != [mark.op.name for mark in new_marks]:
            raise UnprovedError(
                (marks or new_marks)[0].op, "the loops and barriers of both programs correspond"
            )
        reads: dict[Buffer, list[Access]] = {}
        for read in (access for stretch in stretches for access in stretch if not access.value):
            reads.setdefault(read.buffer, []).append(read)
        for position, (stretch, new_stretch) in enumerate(zip(stretches, new_stretches)):
            self._stretch(stretch, new_stretch, reads)
            if position < len(marks):
                self._mark(marks[position], new_marks[position])

    def _is_idle(self, effect: Effect) -> bool:
        """A loop that only reads, and whose results nothing uses."""
        if not isinstance(effect, Loop):
            return False
        acts = any(
            isinstance(each, Sync) or getattr(each, "value", None) for each in all_effects(effect.effects)
        )
        return not acts and not any(
            v.op is effect.op for op in self.pair.before.function.walk() for v in op.operands
        )

    def _mark(self, old: Effect, new: Effect) -> None:
        self.after.twins[new] = old
        reached = old.control.at(self.before.who)
        self.judge.demand(iff(reached, new.control.at(self.who)), True, old.op, "the same ids reach it")
        if isinstance(old, Sync) and isinstance(new, Sync):
            operands = [self._equal(a, b, identity(()), self.who) for a, b in zip(old.operands, new.operands)]
            self.judge.demand(
                and_(old.op.attributes == new.op.attributes, *operands), reached, old.op, "it is kept"
            )
        elif isinstance(old, Loop) and isinstance(new, Loop):
            same_trips = self._equal(old.trips, new.trips, identity(()), self.who)
            self.judge.demand(same_trips, reached, old.op, "the loop runs as many times")
            new.twin = old
            self._loop(old, new)

    def _loop(self, old: Loop, new: Loop) -> None:
        taken: dict[tuple[Carried, Placement], None] = {}
        for carried in new.carried:
            carried.twin = self._guess_twin(old, new, carried, taken)
            if carried.twin:
                taken[carried.twin] = None
        self._scope(old.effects, new.effects)
        broken = {}
        for carried in new.carried:
            if carried.twin:
                twin, placement = carried.twin
                claim = all_of(
                    implies(
                        new.inner_control.at(who),
                        self._equal(twin.following, carried.following, placement, who),
                    )
                    for who in self._each_who
                )
                if not self.judge.holds(claim):
                    broken[_guess(new, carried, twin, placement)] = failure_of(claim, True)
        if broken:
            error = UnprovedError(old.op, "each iteration gives the same values", next(iter(broken.values())))
            error.bad_guesses = frozenset(broken)
            raise error

    def _guess_twin(
        self, old: Loop, new: Loop, carried: Carried, taken: dict[tuple[Carried, Placement], None]
    ) -> tuple[Carried, Placement] | None:
        """A part of a value of the input that starts out equal. Passes keep the order of both."""
        families = []
        for twin in old.carried:
            if twin.argument.type.scalar == carried.argument.type.scalar:
                near = (twin.argument, *self.pair.sources[twin.argument])
                tiles = likely_tiles(self.pair, old.op, near, twin.initial.shape, carried.initial.shape)
                # One value is cut in one way: the others come last.
                used = sum((twin, tile) in taken for tile in tiles)
                is_full = (
                    used * _share(self.pair, tiles, carried) >= twin.argument.type.count if used else False
                )
                families += [(is_full or (twin, tile) in taken, twin, tile) for tile in tiles]
        guesses = [
            (twin, tile)
            for _, twin, tile in sorted(families, key=lambda each: each[0])
            if _guess(new, carried, twin, tile) not in self.bad_guesses
        ]

        def start(twin: Carried, tile: Tile) -> Bool:
            claims = (
                implies(new.control.at(who), self._equal(twin.initial, carried.initial, tile, who))
                for who in self._each_who
            )
            return all_of(claims)

        plain = next((guess for guess in guesses if start(*guess) is True), None)
        return plain or next((g for g in guesses[:_MAX_QUERIES] if self.judge.holds(start(*g))), None)

    def _stretch(self, before: list[Access], after: list[Access], reads: dict[Buffer, list[Access]]) -> None:
        stores: dict[Buffer, list[Access]] = {}
        for access in before:
            if access.value:
                stores.setdefault(access.buffer, []).append(access)
        groups: dict[Access, Group] = {store: [] for each in stores.values() for store in each}
        # For each buffer: the first store of the input whose group may still grow.
        first: dict[Buffer, int] = {}
        for access in after:
            position, candidates = first.get(access.buffer, 0), stores.get(access.buffer, [])
            if not access.value:
                self._read(access, reads.get(access.buffer, []))
                first[access.buffer] = position + bool(
                    position < len(candidates) and groups[candidates[position]]
                )
                continue
            near = candidates[position : position + _MAX_SKIPPED]
            twin, placement = self._store(access, near, groups)
            groups[twin].append((access, placement))
            self.after.twins[access] = twin
            first[access.buffer] = position + near.index(twin)
        for store, group in groups.items():
            self._cover(store, group)

    def _placements(self, whole: Access, part: Access) -> Iterator[Placement]:
        a, b = whole.footprint, part.footprint
        if a.find and b.find:
            if a.shape == b.shape:
                yield identity(a.shape)
            yield ByCoordinates(self.pair.before, a, b)
        if (whole, b.shape) not in self._tiles:
            near = (*whole.op.operands, *whole.op.results)
            self._tiles[whole, b.shape] = likely_tiles(self.pair, whole.op, near, a.shape, b.shape)
        yield from self._tiles[whole, b.shape]

    def _matches(self, part: Access, wholes: Iterator[Access]) -> Iterator[tuple[Access, Placement]]:
        """Each way to see every cell that `part` touches as a cell that one of `wholes` touches."""
        index = any_index("j", part.footprint.shape)
        active, cell = touch(part, self.who, index)
        # Addresses that are the same term need little of Z3, so those come first.
        later = []
        for whole in wholes:
            for placement in self._placements(whole, part):
                place = placement.place(self.who, index)
                if (
                    len(place) != len(whole.footprint.shape)
                    or (fits := inside(place, whole.footprint.shape)) is False
                ):
                    continue
                old_active, old_cell = touch(whole, self.before.who, place)
                claim = and_(fits, old_active, eq(cell.address, old_cell.address))
                if cell.address != old_cell.address:
                    later += [(whole, placement, claim)] if failure_of(claim, active) is not active else []
                elif self.judge.holds(claim, active):
                    self._prefer_next(whole, part, placement)
                    yield whole, placement
        for whole, placement, claim in later[:_MAX_QUERIES]:
            if self.judge.holds(claim, active):
                self._prefer_next(whole, part, placement)
                yield whole, placement

    def _prefer_next(self, whole: Access, part: Access, placement: Placement) -> None:
        tiles = self._tiles.get((whole, part.footprint.shape), [])
        if isinstance(placement, Tile) and placement in tiles:
            cut = tiles.index(placement) + 1
            self._tiles[whole, part.footprint.shape] = tiles[cut:] + tiles[:cut]

    def _read(self, read: Access, candidates: list[Access]) -> None:
        if read.footprint.is_safe:
            return
        active, cell = touch(read, self.who, any_index("j", read.footprint.shape))
        in_buffer = is_in_buffer(read, cell.address)
        if failure_of(in_buffer, active) is False:
            return
        start = self._last_read.get(read.buffer, 0)
        rotated = (candidates[(start + n) % len(candidates)] for n in range(len(candidates)))
        for whole, _ in self._matches(read, rotated):
            self._last_read[read.buffer] = next(
                n % len(candidates)
                for n in range(start, start + len(candidates))
                if candidates[n % len(candidates)] is whole
            )
            return
        reason = "the output reads only within the buffer, or cells that the input reads"
        self.judge.demand(in_buffer, active, read.op, reason, (read.buffer, cell.address))

    def _store(
        self, store: Access, candidates: list[Access], groups: dict[Access, Group]
    ) -> tuple[Access, Placement]:
        index = any_index("j", store.footprint.shape)
        active, cell = touch(store, self.who, index)

        def rank(whole: Access) -> tuple[bool, bool]:
            """A store from the same line comes first, and one whose group has written here comes last."""
            is_elsewhere = (whole.op.line, whole.op.column) != (store.op.line, store.op.column)
            first = groups[whole][0][0].footprint if groups[whole] else None
            repeats = (
                first is not None
                and first.shape == store.footprint.shape
                and first.cell(self.who, index) == cell
            )
            return is_elsewhere, repeats

        error = UnprovedError(
            store.op, "each write of the output is one of the input's", active, (store.buffer, cell.address)
        )
        for whole, placement in islice(
            self._matches(store, iter(sorted(candidates, key=rank))), _MAX_SKIPPED
        ):
            assert whole.value and store.value
            claim = all_of(
                implies(touch(store, who, index)[0], self._equal(whole.value, store.value, placement, who))
                for who in self._each_who
            )
            if self.judge.holds(claim):
                return whole, placement
            error = UnprovedError(
                whole.op, "the stored values are the same", failure_of(claim, True), error.cell
            )
        raise error

    def _cover(self, store: Access, group: Group) -> None:
        # forall id, x.  input writes at x  =>  exists store, id', j.  it writes the same address at j
        index = any_index("x", store.footprint.shape)
        active, cell = touch(store, self.before.who, index)
        self._writes.append(active)
        subgroups = range(self.pair.after.subgroups) if self.pair.splits else [self.who.subgroup]
        is_lane_split = self.pair.after.per_lane and not self.pair.before.per_lane

        def writers(part: Access, placement: Placement, subgroup: Int) -> Iterator[Bool]:
            guess = placement.locate(Who(subgroup, 0), index)[0] if is_lane_split else self.who.lane
            for lane in range(self.pair.after.lanes) if guess is None else [guess]:
                who = Who(subgroup, lane)
                local = placement.locate(who, index)[1]
                if (
                    fits := inside((lane, *local), (self.pair.after.lanes, *part.footprint.shape))
                ) is not False:
                    new_active, new_cell = touch(part, who, local)
                    yield and_(
                        fits,
                        implies(active, new_active) is True or new_active,
                        eq(new_cell.address, cell.address),
                    )

        covered = any_of(
            chain.from_iterable(writers(*each, subgroup) for each in group for subgroup in subgroups)
        )
        self.judge.demand(
            covered, active, store.op, "every cell that it writes is written", (store.buffer, cell.address)
        )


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


def _guess(loop: Loop, carried: Carried, twin: Carried, placement: Placement) -> Hashable:
    return loop.name, carried.argument.index, twin.argument.index, placement


def _share(pair: Pair, tiles: list[Tile], carried: Carried) -> int:
    """How many elements all ids together hold in one value of the output."""
    tile = tiles[0]
    grids = [grid for grid in (tile.subgroups, tile.lanes) if grid]
    count = carried.argument.type.count
    for grid in grids:
        for workers, size, extent in zip(grid.counts, grid.tile, grid.shape):
            count *= min(workers, -(-extent // size))
    return count

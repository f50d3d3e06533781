"""The proof that walks both programs' effects side by side, for an unknown id, index and iteration.

Loops and synchronisation must correspond (see `alignment`). Between them, each store of the source
becomes a group of stores of the target, in order, and:

  1. each write of the group is a write of that store, at the same address, with a value that refines it;
  2. each cell that the store writes is written by some id in the group;
  3. no read of the buffer falls inside the group;
  4. the target has no undefined behaviour;
  5. if the pass splits the workgroup, subgroups do not race (see `races`).

By induction over the effects, what each read of the target finds then refines the source's memory.
"""

from collections.abc import Collection, Hashable, Sequence
from itertools import chain, islice
from math import prod

from xeprove.ir.core import Op
from xeprove.semantics.definitions import Operand
from xeprove.semantics.effects import Access, Allocation, Control, Effect, Sync
from xeprove.semantics.memory import Buffer, MemoryCell, Origin
from xeprove.semantics.values import Thread
from xeprove.smt.logic import Bool, and_, iff, implies
from xeprove.smt.rewrite import subterms
from xeprove.validation.hints.tiles import TilePlacement, likely_tiles
from xeprove.validation.levels import Levels
from xeprove.validation.pair import Pair
from xeprove.validation.proof.alignment import Segment, sections
from xeprove.validation.proof.equality import Equality, Refinement, When
from xeprove.validation.proof.loops import (
    Carried,
    Induction,
    Loop,
    Mode,
    Version,
    Versions,
    all_effects,
    written,
)
from xeprove.validation.proof.matches import MAX_QUERIES, Group, Matcher
from xeprove.validation.proof.obligations import ObligationChecker, UnprovedError, any_index, failure_of
from xeprove.validation.proof.races import rule_out_races
from xeprove.validation.proof.scratch import Scratch
from xeprove.validation.proof.undefined_behaviour import (
    check_access,
    check_preconditions,
    source_bounds,
    source_facts,
)
from xeprove.validation.tiles import Tile, identity
from xeprove.xegpu.indices import Index

# How far ahead, among the source's stores to one buffer, a store's counterpart may be.
_MAX_AHEAD = 4


def _reached(control: Control) -> When:
    return lambda thread, index: control.at(thread)


class Lockstep:
    """`bad_guesses` are loop invariants that an earlier attempt found not to hold."""

    def __init__(
        self, pair: Pair, checker: ObligationChecker, mode: Mode, bad_guesses: frozenset[Hashable]
    ) -> None:
        self.pair = pair
        self.checker = checker
        self.mode = mode
        self.bad_guesses = bad_guesses
        self.equality = Equality(pair, checker)
        self.matcher = Matcher(pair, checker)
        self.thread = pair.any_thread
        self.source = Induction(checker.domain, pair.source, self.thread, mode)
        self.target = Induction(checker.domain, pair.target, self.thread, mode, self.source)
        self._scratch: dict[Buffer, Scratch] = {}
        self._groups: dict[Access, int] = {}
        self._reads: dict[Buffer, list[Access]] = {}
        self._last_read: dict[Buffer, int] = {}
        self._reread: set[Buffer] = set()
        self._effects: list[Bool] = []
        # Whether the target may choose what an unspecified element of the source holds.
        self._may_choose = False
        self._has_warp_regions = not pair.source.per_lane and pair.has("gpu.warp_execute_on_lane_0")
        # The buffers that the source writes while other subgroups run, and those of them that the target
        # reads where the source is not known to.
        self._contended: Collection[Buffer] = ()
        self._newly_read: dict[Buffer, Op] = {}

    def prove(self) -> None:
        """Raises UnprovedError."""
        source, target = self.source, self.target
        source.run()
        target.run()
        self.checker.find_facts = lambda: source_facts(source, self.thread)
        self.checker.find_bounds = lambda: source_bounds(source, source.thread)
        self._may_choose = not _gets_values_back(source)
        self._sort_accesses()
        self._scope(source.effects, target.effects, {})
        end = self.pair.source.function.body.ops[-1]
        if len(source.returned) != len(target.returned):
            raise UnprovedError(end, "both programs return as many values")
        for whole, part in zip(source.returned, target.returned):
            self._same(whole, part, target.control, end, "the returned values are the same")
        check_preconditions(self.pair, source, target, self.checker)
        for scratch in self._scratch.values():
            scratch.check(self.checker)
        if self.pair.splits:
            rule_out_races(target, self._groups, self.checker)
        elif self._newly_read:
            if not self.pair.target.per_subgroup:
                raise UnprovedError(next(iter(self._newly_read.values())), "a new read races with no write")
            rule_out_races(target, self._groups, self.checker, self._newly_read)

    def has_effects(self) -> bool:
        """After `prove`: whether some defined run of the source has anything to compare."""
        return any(map(self.checker.is_possible, [True] if self.source.returned else self._effects))

    def _sort_accesses(self) -> None:
        old, new = (_by_buffer(list(all_effects(run.effects))) for run in (self.source, self.target))
        self._reads = {
            buffer: [each for each in accesses if not each.value] for buffer, accesses in old.items()
        }
        if self.pair.levels is Levels.SUBGROUP and not self.pair.is_single:
            self._contended = written(self.source.effects)
        self._reread = {
            buffer for buffer, accesses in new.items() if not all(each.value for each in accesses)
        }
        for buffer, accesses in new.items():
            if buffer.origin is Origin.ALLOCATED and buffer.name not in self.source.buffers:
                self._scratch[buffer] = Scratch(self.pair, self.target, accesses)
                self.target.forwarded[buffer] = self._scratch[buffer].value
                self._groups.update(dict.fromkeys(accesses, 0))

    def _same(self, whole: Operand, part: Operand, control: Control, op: Op, claim: str) -> None:
        refinement = Refinement(
            whole, part, identity(part.shape), _reached(control), may_choose=self._may_choose
        )
        if whole.shape != part.shape or (failure := self.equality.failure(refinement)) is not False:
            raise UnprovedError(op, claim, whole.shape == part.shape and failure)

    def _scope(self, source: Sequence[Effect], target: Sequence[Effect], versions: Versions) -> None:
        """`versions` names the contents of the source's memory that the target's refines at this point."""
        for section in sections(source, target, self.mode.ignores_barriers, self._is_used):
            self._segment(section.source, section.target, versions)
            if section.sync_points:
                old, new = section.sync_points
                changed = self.source.changed_by(old)
                self._check_reach(old, new)
                if isinstance(old, Loop) and isinstance(new, Loop):
                    self._loop(
                        old, new, {**versions, **dict.fromkeys(changed, Version(old, is_running=True))}
                    )
                elif isinstance(old, Sync) and isinstance(new, Sync):
                    for whole, part in zip(old.operands, new.operands, strict=True):
                        self._same(whole, part, new.control, old.op, "the op has the same operands")
                    self._effects += [old.control.at(self.source.thread)] if old.is_opaque else []
                versions.update(dict.fromkeys(changed, Version(old)))

    def _is_used(self, loop: Loop) -> bool:
        return any(value.op is loop.op for op in self.pair.source.function.walk() for value in op.operands)

    def _check_reach(self, old: Effect, new: Effect) -> None:
        reached, now_reached = old.control.at(self.source.thread), new.control.at(self.thread)
        if isinstance(old, Loop) and not any(isinstance(each, Sync) for each in all_effects([old])):
            # Fewer ids may run a loop, so long as they make all its writes.
            reach_alike = implies(now_reached, reached)
        elif self._has_warp_regions and not (isinstance(old, Sync) and old.orders is not None):
            # In a warp region, lane 0 stands for its subgroup.
            reach_alike = and_(
                implies(now_reached, reached), implies(reached, new.control.at(self.thread._replace(lane=0)))
            )
        else:
            reach_alike = iff(now_reached, reached)
        self.checker.demand(reach_alike, True, old.op, "the same ids reach the op")

    def _invariant(
        self, counterpart: Carried, whole: Operand, part: Operand, place: TilePlacement, control: Control
    ) -> Refinement:
        """Several values of the target may stand for one of the source, so none may choose what it holds."""
        forbids_poison = not counterpart.is_exact and not self.mode.tracks_poison
        return Refinement(whole, part, place, _reached(control), forbids_poison, may_choose=False)

    def _loop(self, old: Loop, new: Loop, versions: Versions) -> None:
        """Guess an invariant that holds on entry, and prove that the body keeps it."""
        if old.trips and new.trips:
            self._same(old.trips, new.trips, new.control, old.op, "the loop runs as many times")
        new.counterpart = old
        taken: dict[Carried, list[Tile]] = {counterpart: [] for counterpart in old.carried}
        for carried in new.carried:
            if not old.trips and carried is new.carried[0]:
                carried.counterpart = old.carried[0], identity(())
                taken[old.carried[0]].append(identity(()))
            elif not carried.is_exact and (guess := self._guess_counterpart(old, new, carried, taken)):
                carried.counterpart = guess
                taken[guess[0]].append(guess[1])
        self._scope(old.effects, new.effects, versions)
        broken = {}
        for carried in new.carried:
            if carried.counterpart:
                counterpart, placement = carried.counterpart
                claim = self._invariant(
                    counterpart, counterpart.following, carried.following, placement, new.inner_control
                )
                if (failure := self.equality.failure(claim)) is not False:
                    broken[_guess(old, new, carried, counterpart, placement)] = failure
        if broken:
            error = UnprovedError(old.op, "each iteration gives the same values", next(iter(broken.values())))
            error.bad_guesses = frozenset(broken)
            raise error

    def _guess_counterpart(
        self, old: Loop, new: Loop, carried: Carried, taken: dict[Carried, list[Tile]]
    ) -> tuple[Carried, Tile] | None:
        """A part of a value of the source that starts out equal.

        Passes keep the order of values and parts.
        """
        likely: list[tuple[Carried, Tile]] = []
        others: list[tuple[Carried, Tile]] = []
        for counterpart, used in taken.items():
            if counterpart.argument.type.scalar.bits == carried.argument.type.scalar.bits:
                near = (counterpart.argument, *self.pair.origins.get(counterpart.argument, ()))
                is_used_up = sum(tile.elements for tile in used) >= prod(counterpart.initial.shape)
                for tile in likely_tiles(
                    self.pair, old.op, near, counterpart.initial.shape, carried.initial.shape
                ):
                    if _guess(old, new, carried, counterpart, tile) not in self.bad_guesses:
                        (others if is_used_up or tile in used else likely).append((counterpart, tile))
        guesses = [
            (
                counterpart,
                tile,
                self._invariant(counterpart, counterpart.initial, carried.initial, tile, new.control),
            )
            for counterpart, tile in likely + others
        ]
        evident = (
            (counterpart, tile) for counterpart, tile, claim in guesses if self.equality.is_evident(claim)
        )
        proved = (
            (counterpart, tile)
            for counterpart, tile, claim in guesses[:MAX_QUERIES]
            if self.equality.failure(claim) is False
        )
        return next(chain(evident, proved), None)

    def _segment(self, source: Segment, target: Segment, versions: Versions) -> None:
        stores = _by_buffer([each for each in source if isinstance(each, Access) and each.value])
        groups: dict[Access, Group] = {store: [] for each in stores.values() for store in each}
        # For each buffer: the first store of the source whose group may still grow.
        first: dict[Buffer, int] = {}
        for effect in target:
            buffer = effect.buffer
            position = first.get(buffer, 0)
            near = stores.get(buffer, [])[position : position + _MAX_AHEAD]
            if buffer in self._scratch:
                if isinstance(effect, Access):
                    check_access(effect, self.thread, self.checker)
            elif isinstance(effect, Allocation):
                self._check_lifetime(effect)
                versions[buffer] = Version(effect)
            elif effect.value:
                counterpart, placement = self._store(effect, near, groups)
                groups[counterpart].append((effect, placement))
                self._groups[effect] = self.source.positions[counterpart]
                first[buffer], versions[buffer] = position + near.index(counterpart), Version(counterpart)
            else:
                self.target.versions[effect] = versions.get(buffer)
                self._read(effect)
                if near and groups[near[0]]:
                    # No read may fall inside a group, so this one is complete.
                    first[buffer] = position + 1
        self._effects += [self.matcher.cover(store, group) for store, group in groups.items()]

    def _check_lifetime(self, new: Allocation) -> None:
        """The target may allocate outside more loops than the source does, which keeps the contents
        longer.
        """
        loops = tuple(loop.counterpart for loop in self.target.enclosing[new])
        olds = [
            each
            for each in self.source.positions
            if isinstance(each, Allocation) and each.buffer == new.buffer
        ]
        if len(olds) != 1 or self.source.enclosing[olds[0]][: len(loops)] != loops:
            raise UnprovedError(new.op, "the allocation lives as long as that of the input")

    def _read(self, read: Access) -> None:
        index = any_index("j", read.footprint.shape)
        is_active, cell = read.touch(self.thread, index)
        is_inside = read.footprint.is_safe or read.buffer.holds(cell.address, read.footprint.kind.bits)
        is_plain = read.footprint.is_safe or all(
            term.op in ("var", "poly") for term in subterms(cell.address)
        )
        is_defined = is_plain and cell.is_legal is True and failure_of(is_inside, is_active) is False
        is_contended = read.buffer in self._contended
        if is_defined and not is_contended:
            return
        candidates, start = self._reads.get(read.buffer, []), self._last_read.get(read.buffer, 0)
        counterparts = (
            whole
            for whole in candidates[start:] + candidates[:start]
            if not is_contended or self.source.versions[whole] == self.target.versions[read]
        )
        for whole, placement in self.matcher.matches(read, counterparts):
            self._last_read[read.buffer] = candidates.index(whole)
            known = [self.matcher.fact(whole, placement.place(self.thread, index))]
            check_access(read, self.thread, self.checker, known, is_matched=True)
            if not is_defined:
                self._take_source_cells(read, whole, placement)
            return
        if is_contended:
            self._newly_read[read.buffer] = read.op
        check_access(read, self.thread, self.checker)

    def _take_source_cells(self, read: Access, whole: Access, placement: TilePlacement) -> None:
        """A read that skips the same elements as the source's takes its addresses.

        Equal values are then the same term.
        """

        def source_cells(thread: Thread, index: Index) -> MemoryCell:
            old = whole.footprint.cell(self.pair.source.thread(thread), placement.place(thread, index))
            return old._replace(is_undefined=False)

        index = any_index("j", read.footprint.shape)
        cell, old = read.footprint.cell(self.thread, index), source_cells(self.thread, index)
        known = [self.matcher.fact(whole, placement.place(self.thread, index))]
        if self.checker.holds(implies(old.is_active, cell.is_active), read.control.at(self.thread), known):
            self.target.source_cells[read] = source_cells

    def _store(
        self, store: Access, candidates: list[Access], groups: dict[Access, Group]
    ) -> tuple[Access, TilePlacement]:
        index = any_index("j", store.footprint.shape)
        is_active, cell = store.touch(self.thread, index)

        def rank(whole: Access) -> tuple[bool, bool]:
            """A store from the same place comes first, and one whose group has written these cells last."""
            is_elsewhere = (whole.op.line, whole.op.column) != (store.op.line, store.op.column)
            first = groups[whole][0][0].footprint if groups[whole] else None
            repeats = (
                first is not None
                and first.shape == store.footprint.shape
                and first.cell(self.thread, index) == cell
            )
            return is_elsewhere, repeats

        # Of positions that overlap, one whole element remains. Narrower stores could mix two.
        candidates = [
            each for each in candidates if each.footprint.find or each.element_bits <= store.element_bits
        ]
        claim = "each write of the output is one of the input's"
        error = UnprovedError(store.op, claim, is_active, (store.buffer, cell.address))
        forbids_poison = store.buffer in self._reread and not self.mode.tracks_poison
        tried: set[tuple[Access, Index]] = set()
        for whole, placement in islice(
            self.matcher.matches(store, sorted(candidates, key=rank)), MAX_QUERIES
        ):
            assert whole.value and store.value
            if (whole, place := placement.place(self.thread, index)) not in tried:
                tried.add((whole, place))
                refinement = Refinement(
                    whole.value,
                    store.value,
                    placement,
                    lambda t, j: store.touch(t, j)[0],
                    forbids_poison,
                    self._may_choose,
                )
                if (failure := self.equality.failure(refinement)) is False:
                    check_access(
                        store, self.thread, self.checker, [self.matcher.fact(whole, place)], is_matched=True
                    )
                    return whole, placement
                error = UnprovedError(whole.op, "the stored values are the same", failure, error.cell)
                if len(candidates) == 1 and store.footprint.find:
                    break
        raise error


def _gets_values_back(run: Induction) -> bool:
    """Whether a value may come back from memory, around a loop or from an opaque op.

    It is then an unknown of its own, which hides that it may be an unspecified value that is used elsewhere.
    """
    effects, stored = list(all_effects(run.effects)), written(run.effects)
    is_reread = any(isinstance(each, Access) and not each.value and each.buffer in stored for each in effects)
    carried = (value for each in effects if isinstance(each, Loop) for value in each.carried)
    has_opaque_op = any(isinstance(each, Sync) and each.is_opaque for each in effects)
    return is_reread or has_opaque_op or not all(value.is_exact for value in carried)


def _by_buffer(effects: Sequence[Effect]) -> dict[Buffer, list[Access]]:
    found: dict[Buffer, list[Access]] = {}
    for effect in effects:
        if isinstance(effect, Access):
            found.setdefault(effect.buffer, []).append(effect)
    return found


def _guess(old: Loop, new: Loop, carried: Carried, counterpart: Carried, placement: object) -> Hashable:
    return new.name, new.carried.index(carried), old.carried.index(counterpart), placement

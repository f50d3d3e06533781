"""The proof that takes every id, iteration and written cell in turn, with memory still unknown.

It needs constant addresses and trip counts, and its cost follows the number of elements. In return
it asks nothing of how the pass has arranged the loops, barriers and stores.
"""

from collections.abc import Iterator, Sequence
from itertools import product

from xeprove.ir.core import Op
from xeprove.semantics.effects import Access, Buffer, Ref, Sync
from xeprove.semantics.interpreter import Program
from xeprove.semantics.symbolic import Symbolic
from xeprove.semantics.values import Element, Who
from xeprove.smt.logic import Bool, all_of, eq, implies
from xeprove.smt.terms import Int
from xeprove.validation.execution import Execution, Schedule
from xeprove.validation.pair import Pair
from xeprove.validation.proof.obligations import Judge, UnprovedError, is_in_buffer, touch
from xeprove.validation.proof.observables import compared_buffers
from xeprove.validation.steps import NotConstantError, Step, Write
from xeprove.xegpu.indices import indices


class _AnySchedule(Execution):
    """A read finds its own subgroup's last write, or else the last one before the barrier.

    Every other value that some schedule would give it is noted, and must be proved equal.
    """

    def __init__(self, world: Symbolic, program: Program, is_collective: bool) -> None:
        self.rivals: list[tuple[Op, Element, list[Write]]] = []
        self.reads: list[tuple[Access, Who, Int, Element]] = []
        schedule = Schedule.IN_STEP if is_collective else Schedule.ASCENDING
        super().__init__(world, program, range(program.subgroups), schedule)

    def read(self, access: Access, who: Who, address: Int) -> Element:
        epoch = self.times[access][0]
        visible = (
            step
            for step in self.earlier(access.buffer, address, (access, who))
            if self.schedule is Schedule.IN_STEP
            or step.subgroup == who.subgroup
            or self.times[step.access][0] < epoch
        )
        value = self._settled(access, address, visible, epoch)
        self.reads.append((access, who, address, value))
        return value

    def final(self, store: Access, address: int) -> Element:
        return self._settled(store, address, self.earlier(store.buffer, address, None), None)

    def _settled(
        self, access: Access, address: Int, steps: Iterator[Step], reading_in: int | None
    ) -> Element:
        buffer = access.buffer
        last = next(steps, None)
        if last is None:
            return self.world.content(buffer.name, buffer.number, access.footprint.kind, address)
        # Any subgroup's last write before a barrier may be the one that stays.
        finals, epoch = {last.subgroup: last}, self.times[last.access][0]
        if self.schedule is not Schedule.IN_STEP and epoch != reading_in:
            for step in steps:
                if self.times[step.access][0] != epoch:
                    break
                finals.setdefault(step.subgroup, step)
        first, *others = (write for step in finals.values() for write in step.at(address))
        value = first.value
        self.rivals.append((last.access.op, value, others))
        return value

    def agreements(self) -> Iterator[tuple[Op, Bool]]:
        """What must hold for every schedule to give the values found so far, and those that this finds."""
        while self.reads or self.rivals:
            if self.rivals:
                op, value, writes = self.rivals.pop()
                yield from ((op, eq(value, write.value)) for write in writes)
                continue
            access, who, address, value = self.reads.pop()
            if self.schedule is not Schedule.IN_STEP and len(self.teams) > 1:
                for step in self.earlier(access.buffer, address, None):
                    if step.subgroup != who.subgroup and self.times[step.access][0] == self.times[access][0]:
                        self.rivals.append((access.op, value, step.at(address)))


def prove_by_cells(pair: Pair, world: Symbolic, judge: Judge) -> tuple[bool, Sequence[Execution]]:
    """Raises UnprovedError, or gives whether there was anything to compare, and both runs."""
    function = pair.before.function
    if pair.is_open:
        raise NotConstantError
    before, after = _AnySchedule(world, pair.before, pair.splits), _AnySchedule(world, pair.after, False)
    judge.given = all_of(demand(who) for demand in before.demands for who in before.ids)
    _check_syncs(function, before, after)
    _check_reads(pair, before, after, judge)
    claims: dict[Op, list[Bool]] = {}
    for buffer in compared_buffers(before, after):
        old, new = before.written(buffer), after.written(buffer)
        store = (before.stores.get(buffer) or after.stores[buffer])[0]
        if new - old:
            raise UnprovedError(store.op, "each write of the output is one of the input's")
        claims.setdefault(store.op, []).extend(
            eq(before.final(store, x), after.final(store, x)) for x in sorted(old)
        )
    for whole, part in zip(before.returned, after.returned):
        if isinstance(whole, Ref):
            raise NotConstantError
        claims.setdefault(function.body.ops[-1], []).extend(
            eq(whole.at(pair.before.who(who), x), part.at(who, x))
            for who in after.ids
            for x in indices(whole.shape)
        )
    has_effects = any(claims.values()) and judge.is_possible(True)
    for op, claim in (*before.agreements(), *after.agreements()):
        claims.setdefault(op, []).append(claim)
    for op, each in claims.items():
        judge.demand(all_of(each), True, op, "every cell ends with the same value, under every schedule")
    return has_effects, (before, after)


def _check_syncs(function: Op, before: Execution, after: Execution) -> None:
    """Barriers are modelled. Fences and named barriers are not, so only `lockstep` can vouch for those."""
    old, new = ([each for each in run.effects if isinstance(each, Sync)] for run in (before, after))
    # Where one subgroup stands for several, this run cannot see what a barrier prevents.
    is_blind = bool(old) and len(after.teams) < after.program.subgroups
    if is_blind or len(new) < len(old) or not all(sync.is_barrier for sync in old + new):
        raise UnprovedError(function, "the barriers and fences of both programs correspond")
    if any(
        sync.control.at(who) is not True
        for run, syncs in ((before, old), (after, new))
        for sync in syncs
        for who in run.ids
    ):
        raise NotConstantError


def _check_reads(pair: Pair, before: Execution, after: Execution, judge: Judge) -> None:
    def reads(run: Execution, buffer: Buffer | None) -> Iterator[tuple[Access, Bool, Int]]:
        for access in run.effects:
            if not isinstance(access, Access) or access.value:
                continue
            if access.buffer == buffer or (buffer is None and not access.footprint.is_safe):
                for who, index in product(run.ids, indices(access.footprint.shape)):
                    run.world.evaluator.spend()
                    active, cell = touch(access, who, index)
                    yield access, active, cell.address

    known: dict[Buffer, set[tuple[Bool, Int]]] = {}
    claims = []
    for access, active, address in reads(after, None):
        if (claim := implies(active, is_in_buffer(access, address))) is not True:
            if access.buffer not in known:
                known[access.buffer] = {(active, at) for _, active, at in reads(before, access.buffer)}
            if not {(active, address), (True, address)} & known[access.buffer]:
                claims.append(claim)
    reason = "the output reads only within its buffers, or cells that the input reads"
    judge.demand(all_of(claims), True, pair.before.function, reason)

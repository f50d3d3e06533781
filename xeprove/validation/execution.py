"""Runs a function id by id and iteration by iteration. Only the cells that are asked for are computed."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from enum import Enum

from xeprove.ir.core import Op, Value
from xeprove.semantics.dialects.arith import either
from xeprove.semantics.effects import Access, Buffer, Effect, Origin, Sync
from xeprove.semantics.interpreter import Body, Machine, Program
from xeprove.semantics.values import Element, UndefinedError, UnsupportedError, Vector, Who
from xeprove.semantics.world import World
from xeprove.smt.logic import lt
from xeprove.smt.terms import Int, Term
from xeprove.validation.proof.obligations import is_in_buffer
from xeprove.validation.steps import NotConstantError, Step, Write


class Schedule(Enum):
    """The order of subgroups between two barriers. The lanes of a subgroup always keep in step."""

    IN_STEP = "all subgroups run each op together"
    ASCENDING = "between barriers, each subgroup runs to the end before the next starts"
    DESCENDING = "between barriers, the subgroups run one after another from the last to the first"


class Execution(Machine):
    def __init__(self, world: World, program: Program, subgroups: Sequence[int], schedule: Schedule) -> None:
        super().__init__(world, program)
        self.schedule = schedule
        lanes = range(program.lanes if program.per_lane else 1)
        self.teams = [[Who(s, lane) for lane in lanes] for s in (subgroups if program.per_subgroup else [0])]
        self.ids = [who for team in self.teams for who in team]
        # Each value as it first came about, with the ids that reached it.
        self.first: dict[Value, tuple[Vector, Vector]] = {}
        # Every cell of memory that has been read as it was at the start.
        self.sources: dict[tuple[Buffer, Int], None] = {}
        self.stores: dict[Buffer, list[Access]] = {}
        # The barriers passed, and the effects done, before each effect.
        self.times: dict[Effect, tuple[int, int]] = {}
        self._epoch = 0
        self._steps: dict[Buffer, list[Step]] = {}
        self.run()

    def execute(self, op: Op, operands: list[Vector]) -> None:
        super().execute(op, operands)
        for result in op.results:
            self.first.setdefault(result, (self.values[result], self.control))

    def record(self, effect: Effect) -> None:
        self.times[effect] = self._epoch, len(self.effects)
        self.effects.append(effect)
        if isinstance(effect, Access) and effect.value:
            self.stores.setdefault(effect.buffer, []).append(effect)
        elif isinstance(effect, Sync) and effect.is_barrier:
            reached = {effect.control.at(who) for who in self.ids}
            if reached >= {True, False}:
                raise UnsupportedError(effect.op, "is reached by only some of the ids")
            self._epoch += reached == {True}

    def repeat(self, op: Op, trips: Vector, initial: Sequence[Vector], body: Body) -> list[Vector]:
        counts = {trips.at(who) for who in self.ids if self.control.at(who) is not False}
        if Term in map(type, counts):
            raise NotConstantError
        carried = list(initial)
        for done in range(max(counts, default=0)):
            self.world.evaluator.spend()
            carried = self._iterate(op, done, trips if done >= min(counts) else None, carried, body)
        return carried

    def _iterate(
        self, op: Op, done: int, trips: Vector | None, carried: list[Vector], body: Body
    ) -> list[Vector]:
        """One iteration. `trips` is given once some ids have left the loop."""
        if trips is None:
            return body(self.scalar(lambda who: done), carried)
        with self.only_if(lambda who: lt(done, trips.at(who))):
            following = body(self.scalar(lambda who: done), carried)
        return [
            either(op, lambda who, _: lt(done, trips.at(who)), new, old)
            for new, old in zip(following, carried)
        ]

    def moment(self, effect: Effect, subgroup: Int) -> tuple[int, Int, int]:
        epoch, count = self.times[effect]
        direction = {Schedule.IN_STEP: 0, Schedule.ASCENDING: 1, Schedule.DESCENDING: -1}[self.schedule]
        return epoch, direction * subgroup, count

    def steps(self, buffer: Buffer) -> list[Step]:
        """The stores to a buffer, in the order in which they happen."""
        steps = self._steps.setdefault(buffer, [])
        teams = [self.ids] if self.schedule is Schedule.IN_STEP else self.teams
        stores = self.stores.get(buffer, [])
        if len(steps) < len(stores) * len(teams):
            steps += [Step(store, team) for store in stores[len(steps) // len(teams) :] for team in teams]
            steps.sort(key=lambda step: self.moment(step.access, step.subgroup))
        return steps

    def earlier(self, buffer: Buffer, address: Int, reader: tuple[Access, Who] | None) -> Iterator[Step]:
        """The steps that write a cell before a read, or before the end, last first."""
        steps = self.steps(buffer)
        end = len(steps)
        if reader:
            now = self.moment(reader[0], reader[1].subgroup)
            end = bisect_left(steps, now, key=lambda step: self.moment(step.access, step.subgroup))
        if end and isinstance(address, Term):
            raise NotConstantError
        self.world.evaluator.spend(end // 16)
        return (steps[n] for n in reversed(range(end)) if steps[n].at(address))

    def last_writes(
        self, buffer: Buffer, address: Int, reader: tuple[Access, Who] | None = None
    ) -> list[Write]:
        """The writes, all of one step, whose value a cell holds."""
        return next((step.at(address) for step in self.earlier(buffer, address, reader)), [])

    def written(self, buffer: Buffer) -> set[int]:
        return set().union(*(step.cells for step in self.steps(buffer)))

    def read(self, access: Access, who: Who, address: Int) -> Element:
        buffer, kind = access.buffer, access.footprint.kind
        if buffer in self.stores and (writes := self.last_writes(buffer, address, (access, who))):
            return agreed(writes)
        if buffer.origin is Origin.LOCAL:
            raise UndefinedError("shared memory that nothing has written")
        if buffer.view and not access.footprint.is_safe and is_in_buffer(access, address) is False:
            raise UndefinedError(f"memory outside {buffer.name}")
        self.sources[buffer, address] = None
        return self.world.content(buffer.name, buffer.number, kind, address)


def agreed(writes: Sequence[Write]) -> Element:
    """The value of writes that happen at once."""
    first, *others = (write.value for write in writes)
    if any(other != first and (other == other or first == first) for other in others):
        raise UndefinedError("a cell that one store gives different values")
    return first

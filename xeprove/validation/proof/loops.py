"""Runs a function on unknowns, with each loop's body run once, for an unknown iteration."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from xeprove.ir.core import Op, Type, Value
from xeprove.semantics.effects import Access, Buffer, Effect, Ref, Sync
from xeprove.semantics.integers import wrap
from xeprove.semantics.interpreter import DEFINITIONS, Body, Machine, Program
from xeprove.semantics.symbolic import Symbolic, unknown
from xeprove.semantics.values import Element, UnsupportedError, Vector, Who
from xeprove.smt.logic import lt, settled
from xeprove.smt.terms import Int, below, range_of
from xeprove.validation.hints.tiles import Placement
from xeprove.validation.proof.structural import is_pure
from xeprove.xegpu.indices import Index

_STEPPING = ("xegpu.update_nd_offset", "xegpu.update_offset")


@dataclass(eq=False)
class Carried:
    """A value that a loop carries. Nothing is known of it but the invariant that `twin` states."""

    argument: Value
    initial: Vector
    # At the head of the unknown iteration, at its end, and after the loop.
    now: Vector = field(init=False)
    following: Vector = field(init=False)
    final: Vector = field(init=False)
    # In the output: this is, in every iteration, that part of that value of the input.
    twin: tuple[Carried, Placement] | None = None


@dataclass(eq=False)
class Loop(Effect):
    trips: Vector
    name: str
    who: Who
    inner_control: Vector = field(init=False)
    effects: list[Effect] = field(default_factory=list)
    carried: list[Carried] = field(default_factory=list)
    twin: Loop | None = None

    @cached_property
    def counter(self) -> Int:
        """The number of iterations done. Twins share it."""
        if self.twin:
            return self.twin.counter
        return below(f"iteration {self.name}", int(max(1, min(range_of(self.trips.at(self.who))[1], 2**64))))


def all_effects(effects: Sequence[Effect]) -> Iterator[Effect]:
    for effect in effects:
        yield effect
        if isinstance(effect, Loop):
            yield from all_effects(effect.effects)


def written(effects: Sequence[Effect]) -> dict[Buffer, None]:
    return {each.buffer: None for each in all_effects(effects) if isinstance(each, Access) and each.value}


class Induction(Machine):
    """A buffer is an uninterpreted function, and a new one after each effect that may change it.

    The output's run is given the input's as `original`, and reads the input's functions. That is
    right once `lockstep` has matched the effects of the two and ruled out races.
    """

    def __init__(
        self, world: Symbolic, program: Program, who: Who, original: Induction | None = None
    ) -> None:
        super().__init__(world, program)
        self.who = program.who(who)
        self.original = original
        self.twins: dict[Effect, Effect] = {}
        self.numbers: dict[Effect, int] = {}
        self.enclosing: dict[Effect, tuple[Loop, ...]] = {}
        self._open: tuple[Loop, ...] = ()
        # For each read: what last may have changed its buffer, and whether that is a loop still running.
        self._last_change: dict[Access, tuple[Effect, bool] | None] = {}
        self.run()
        self._trace_changes(self.effects, dict.fromkeys(written(self.effects)))

    def record(self, effect: Effect) -> None:
        self.numbers[effect] = len(self.numbers)
        self.enclosing[effect] = self._open
        (self._open[-1].effects if self._open else self.effects).append(effect)

    def _trace_changes(
        self, effects: Sequence[Effect], last: dict[Buffer, tuple[Effect, bool] | None]
    ) -> None:
        for effect in effects:
            if isinstance(effect, Loop):
                syncs = any(isinstance(inner, Sync) for inner in all_effects(effect.effects))
                changed = list(last if syncs else written(effect.effects))
                self._trace_changes(effect.effects, {**last, **dict.fromkeys(changed, (effect, True))})
                last.update(dict.fromkeys(changed, (effect, False)))
            elif not isinstance(effect, Access):
                last.update(dict.fromkeys(last, (effect, False)))
            elif effect.value:
                last[effect.buffer] = effect, False
            else:
                self._last_change[effect] = last.get(effect.buffer)

    def read(self, access: Access, who: Who, address: Int) -> Element:
        buffer, kind = access.buffer, access.footprint.kind
        change = self._last_change[access]
        if change is None:
            return self.world.content(buffer.name, buffer.number, kind, address)
        effect, is_running = change
        run, effect = (self.original, self.twins[effect]) if self.original else (self, effect)
        loops = (*run.enclosing[effect], effect) if is_running else run.enclosing[effect]
        name = f"{buffer.name} {'in' if is_running else 'after'} {run.numbers[effect]}"
        return unknown(name, (*_counters(loops), address), kind)

    def repeat(self, op: Op, trips: Vector, initial: Sequence[Vector], body: Body) -> list[Vector]:
        loop = Loop(op, self.control, trips, f"{len(self.numbers)}{'*' * bool(self.original)}", self.who)
        self.record(loop)
        done = self.scalar(lambda who: loop.counter)
        inside = set(op.walk())
        ends: list[Callable[[Vector], Vector]] = []
        heads = []
        for argument, start, yielded in zip(op.body.arguments[1:], initial, op.body.ops[-1].operands):
            head, end = self._carry(loop, inside, argument, start, yielded, done)
            heads.append(head)
            ends.append(end)
        self._open += (loop,)
        with self.only_if(lambda who: settled(lt(loop.counter, trips.at(who)))):
            loop.inner_control = self.control
            following = body(done, heads)
        self._open = self._open[:-1]
        return [end(value) for end, value in zip(ends, following)]

    def _carry(
        self, loop: Loop, inside: set[Op], argument: Value, start: Vector, yielded: Value, done: Vector
    ) -> tuple[Vector, Callable[[Vector], Vector]]:
        """A carried value at the head of the body, and how to get its final value once the body has run."""
        if yielded is argument:
            return start, lambda following: start
        step = yielded.op
        if step and _adds_an_invariant(step, argument, inside):
            # Each iteration adds the same amount, so no invariant is needed.
            def after(times: Vector) -> Vector:
                amounts = [self.values[operand] for operand in step.operands if operand is not argument]
                if step.name in _STEPPING:
                    return DEFINITIONS[step.name].meaning(self, step, start, *amounts, times=times)  # type: ignore[no-any-return]
                return self.scalar(lambda who: wrap(start.at(who) + times.at(who) * amounts[0].at(who)))

            head = start.like(lambda who, index: after(done).at(who, index))
            return head, lambda following: after(loop.trips)
        if isinstance(start, Ref) or not argument.type.scalar.bits:
            raise UnsupportedError(loop.op, "carries a reference that does not move by a fixed step")
        carried = Carried(argument, start)
        outer = self.enclosing[loop]
        carried.now = self._opaque(carried, f"carried {loop.name}", (*outer, loop), lambda twin: twin.now)
        carried.final = self._opaque(carried, f"result {loop.name}", outer, lambda twin: twin.final)
        loop.carried.append(carried)

        def end(following: Vector) -> Vector:
            carried.following = following
            return carried.final

        return carried.now, end

    def _opaque(
        self, carried: Carried, name: str, loops: Sequence[Effect], of: Callable[[Carried], Vector]
    ) -> Vector:
        kind: Type = carried.argument.type

        def element(who: Who, index: Index) -> Element:
            if carried.twin and self.original:
                twin, placement = carried.twin
                return of(twin).at(self.original.program.who(who), placement.place(who, index))
            return unknown(f"{name}.{carried.argument.index}", (*who, *_counters(loops), *index), kind.scalar)

        return self.vector(kind.extents, element)


def _counters(loops: Sequence[Effect]) -> Index:
    return tuple(loop.counter for loop in loops if isinstance(loop, Loop))


def _adds_an_invariant(step: Op, argument: Value, inside: set[Op]) -> bool:
    is_sum = step.name in ("arith.addi", "index.add") and argument.type.kind == "index"
    if is_sum and getattr(step.attributes.get("overflowFlags"), "body", "none") != "none":
        return False
    if not (is_sum or step.name in _STEPPING) or step.operands.count(argument) != 1:
        return False
    arguments = {value for op in inside for region in op.regions for b in region for value in b.arguments}
    pending = [operand for operand in step.operands if operand is not argument]
    seen = set(pending)
    while pending:
        value = pending.pop()
        if value.op in inside:
            if value.op.regions or not is_pure(value.op):
                return False
            pending += [operand for operand in value.op.operands if operand not in seen]
            seen.update(value.op.operands)
        elif value in arguments:
            return False
    return True

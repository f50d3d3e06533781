"""Runs a function on unknowns, with each loop's body run once, for an unknown iteration."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache, cached_property
from typing import NamedTuple

from xeprove.ir.core import Op, Type, Value
from xeprove.semantics.definitions import Operand
from xeprove.semantics.dialects import xegpu_block, xegpu_scattered
from xeprove.semantics.effects import Access, Allocation, Control, Effect, Sync
from xeprove.semantics.integers import truth, wrap
from xeprove.semantics.interpreter import Body, Interpreter
from xeprove.semantics.memory import Buffer, MemoryCell, Origin, Ref, View
from xeprove.semantics.program import Program
from xeprove.semantics.reductions import flags
from xeprove.semantics.symbolic import Symbolic, unknown
from xeprove.semantics.values import (
    NotConstantError,
    Scalar,
    Thread,
    UnsupportedError,
    Vector,
    derived,
    either,
)
from xeprove.smt.logic import Bool, eq, lt, settled
from xeprove.smt.terms import Int, Term, below, range_of
from xeprove.validation.hints.tiles import TilePlacement
from xeprove.validation.proof.structural import is_pure
from xeprove.xegpu.indices import Index

_STEPPING = {"xegpu.update_nd_offset": xegpu_block.advanced, "xegpu.update_offset": xegpu_scattered.advanced}


@dataclass(eq=False)
class Carried:
    """A value that a loop carries."""

    argument: Value
    initial: Vector
    # Whether it has a closed form. If not, only the invariant that `counterpart` states is known of it.
    is_exact: bool = False
    # At the head of the unknown iteration, at its end, and after the loop.
    now: Vector = field(init=False)
    following: Vector = field(init=False)
    final: Vector = field(init=False)
    # In the target: this refines, in every iteration, that part of that value of the source.
    counterpart: tuple[Carried, TilePlacement] | None = None


@dataclass(eq=False)
class Loop(Effect):
    # A while loop has none. Its first carried value says whether a thread is still in it.
    trips: Vector | None
    name: str
    thread: Thread
    inner_control: Control = field(init=False)
    effects: list[Effect] = field(default_factory=list)
    carried: list[Carried] = field(default_factory=list)
    counterpart: Loop | None = None

    @cached_property
    def counter(self) -> Int:
        """The number of iterations done. Counterparts share it."""
        if self.counterpart:
            return self.counterpart.counter
        most = range_of(self.trips.at(self.thread).bits)[1] if self.trips else 2**64
        return below(f"iteration {self.name}", int(max(1, min(most, 2**64))))


class Version(NamedTuple):
    """Names the contents of a buffer after the effect that last may have changed them."""

    effect: Effect
    # Whether that effect is a loop which is still running.
    is_running: bool = False


# A buffer that is not listed is as it was at the start.
Versions = dict[Buffer, Version]


def all_effects(effects: Sequence[Effect]) -> Iterator[Effect]:
    for effect in effects:
        yield effect
        if isinstance(effect, Loop):
            yield from all_effects(effect.effects)


def written(effects: Sequence[Effect]) -> dict[Buffer, None]:
    return {each.buffer: None for each in all_effects(effects) if isinstance(each, Access) and each.value}


def is_barrier(effect: Effect) -> bool:
    return isinstance(effect, Sync) and effect.orders is not None


@dataclass(frozen=True)
class Mode:
    """Choices that make a proof cheaper or stronger. Each is sound."""

    # A loop with a constant number of iterations, up to this, is run as straight-line code.
    unrolls: int = 1
    # Whether memory and carried values may be poison. If not, the proof must show that they never are.
    tracks_poison: bool = False
    # Whether barriers order nothing: all subgroups of the source are in step, or there is only one.
    ignores_barriers: bool = False


class Induction(Interpreter):
    """A buffer is an uninterpreted function, and a new one after each effect that may change it.

    The target's run is given the source's, and reads its functions and its carried values. That makes
    the target at most less defined than it is, once `lockstep` has matched the two and ruled out races.
    """

    def __init__(
        self, domain: Symbolic, program: Program, thread: Thread, mode: Mode, source: Induction | None = None
    ) -> None:
        super().__init__(domain, program)
        self.thread = program.thread(thread)
        self.mode = mode
        self.source = source
        self.positions: dict[Effect, int] = {}
        self.enclosing: dict[Effect, tuple[Loop, ...]] = {}
        self.versions: dict[Access, Version | None] = {}
        # In the target: the cells of a read as the source spells them, and what scratch memory holds.
        self.source_cells: dict[Access, Callable[[Thread, Index], MemoryCell]] = {}
        self.forwarded: dict[Buffer, Callable[[Int], Scalar]] = {}
        self._open: tuple[Loop, ...] = ()
        self._is_running = False

    def run(self) -> None:
        # Until the run has ended, it is not known what a read or a carried value stands for.
        self._is_running = True
        super().run()
        self._is_running = False
        if self.source is None:
            self._trace(self.effects, {})

    def record(self, effect: Effect) -> None:
        self.positions[effect] = len(self.positions)
        self.enclosing[effect] = self._open
        (self._open[-1].effects if self._open else self.effects).append(effect)

    @cached_property
    def _written(self) -> list[Buffer]:
        """What any subgroup may write."""
        if any(isinstance(each, Sync) and each.is_opaque for each in all_effects(self.effects)):
            return list(self.program.memory.kinds)
        return list(written(self.effects))

    def changed_by(self, effect: Effect) -> list[Buffer]:
        if isinstance(effect, Loop):
            return list({buffer: None for inner in effect.effects for buffer in self.changed_by(inner)})
        if isinstance(effect, Sync):
            return [] if self.mode.ignores_barriers and is_barrier(effect) else self._written
        is_change = isinstance(effect, Allocation) or (isinstance(effect, Access) and effect.value)
        return [effect.buffer] if isinstance(effect, Allocation | Access) and is_change else []

    def _trace(self, effects: Sequence[Effect], last: Versions) -> None:
        for effect in effects:
            changed = self.changed_by(effect)
            if isinstance(effect, Loop):
                self._trace(
                    effect.effects, {**last, **dict.fromkeys(changed, Version(effect, is_running=True))}
                )
            elif isinstance(effect, Access) and not effect.value:
                self.versions[effect] = last.get(effect.buffer)
            last.update(dict.fromkeys(changed, Version(effect)))

    def cell_read(self, access: Access, thread: Thread, index: Index) -> MemoryCell:
        return self.source_cells.get(access, access.footprint.cell)(thread, index)

    def read(self, access: Access, thread: Thread, address: Int) -> Scalar:
        self._refuse_while_running()
        buffer, bits = access.buffer, access.footprint.kind.bits
        if buffer in self.forwarded:
            return self.forwarded[buffer](address)
        version = self.versions[access]
        if version is None and buffer.origin is Origin.ARGUMENT:
            return Scalar(
                self.domain.content(buffer.name, buffer.number, access.footprint.kind, address, bits)
            )
        if version is None or isinstance(version.effect, Allocation):
            return self.unspecified(bits)
        (effect, is_running), run = version, self.source or self
        loops = (*run.enclosing[effect], effect) if is_running else run.enclosing[effect]
        # Between barriers, independent subgroups each see their own writes.
        viewer = () if self.mode.ignores_barriers else (run.program.thread(thread).subgroup,)
        name = f"{buffer.name} {'in' if is_running else 'after'} {run.positions[effect]}"
        return _unknown(name, (*viewer, *_counters(loops), address), bits, self.mode.tracks_poison)

    def opaque_result(self, op: Op, name: str, number: int, kind: Type) -> Operand:
        value, loops = super().opaque_result(op, name, number, kind), self._open
        if not loops or isinstance(value, Ref):
            return value

        def element(thread: Thread, index: Index) -> Scalar:
            self._refuse_while_running()
            return Scalar(unknown(f"{name} in a loop", (*_counters(loops), *index), kind.scalar.bits))

        return self.vector(value.shape, element)

    def _refuse_while_running(self) -> None:
        if self._is_running:
            raise NotConstantError

    def constant_trips(self, trips: Vector | None) -> int | None:
        with suppress(NotConstantError):
            if trips and not isinstance(count := trips.at(self.thread).bits, Term):
                return count
        return None

    def repeat(
        self, op: Op, trips: Vector | None, carried: Sequence[Value], initial: Sequence[Operand], body: Body
    ) -> list[Operand]:
        count = self.constant_trips(trips)
        allocates = any(inner in self.program.allocations for inner in op.walk())
        if count is not None and count <= (min(self.mode.unrolls, 1) if allocates else self.mode.unrolls):
            values = list(initial)
            for done in range(count):
                values = body(self._constant(done), values)
            return values
        name = f"{len(self.positions)}*" if self.source else str(len(self.positions))
        loop = Loop(op, self.control, trips, name, self.thread)
        self.record(loop)

        def iterations(thread: Thread) -> Int:
            self._refuse_while_running()
            return loop.counter

        done_now, inside = self.number(iterations), set(op.walk())
        yielded: Sequence[Value | None] = op.body.ops[-1].operands if trips else [None] * len(carried)
        kept = [self._carry(loop, inside, *each, done_now) for each in zip(carried, initial, yielded)]
        heads = [head for head, _ in kept]

        def is_in_loop(thread: Thread) -> Bool:
            if trips:
                return settled(lt(done_now.at(thread).bits, trips.at(thread).bits))
            return truth(loop.carried[0].now.at(thread).bits)

        self._open += (loop,)
        with self.only_if(is_in_loop):
            loop.inner_control = self.control
            following = body(done_now, heads)
        self._open = self._open[:-1]
        return [end(value) for (_, end), value in zip(kept, following)]

    def _constant(self, value: int) -> Vector:
        return self.number(lambda thread: value)

    def _carry(
        self,
        loop: Loop,
        inside: set[Op],
        argument: Value,
        start: Operand,
        yielded: Value | None,
        done: Vector,
    ) -> tuple[Operand, Callable[[Operand], Operand]]:
        """A carried value at the head of the body, and how to get its final value once the body has run."""
        step, trips = yielded.op if yielded else None, loop.trips
        is_stepped = step is not None and _adds_an_invariant(step, argument, inside)
        if isinstance(start, Ref):
            if yielded is argument:
                return start, lambda following: start
            if not (step and trips and is_stepped):
                return self.unknown_reference(loop, start)

            @cache
            def moved(times: Vector) -> Ref:
                self._require_operands(step)
                return _STEPPING[step.name](self, step, start, lambda thread: times.at(thread).bits)

            def after(following: Operand) -> Ref:
                # This fixes the amount, since a later copy of the loop may have another.
                moved(done)
                return moved(trips)

            def now(thread: Thread, index: Index) -> View:
                self._refuse_while_running()
                return moved(done).at(thread, index)

            return start.like(now), after
        value = Carried(argument, start, is_exact=is_stepped or yielded is argument)

        @cache
        def amount() -> Vector:
            """It is fixed when the body has run, since a later copy of the loop may have another."""
            assert step
            (operand,) = (each for each in step.operands if each is not argument)
            self._require_operands(step)
            return self.vector_of(step, operand)

        if step and trips and is_stepped:
            value.now, value.final = (self._stepped(amount, argument, start, n) for n in (done, trips))
        elif yielded is argument:
            value.now = value.final = start
        else:
            name, outer = f"{loop.name}.{len(loop.carried)}", self.enclosing[loop]
            value.now = self._opaque(
                value, f"carried {name}", (*outer, loop), lambda counterpart: counterpart.now
            )
            value.final = self._opaque(value, f"result {name}", outer, lambda counterpart: counterpart.final)
        loop.carried.append(value)

        def end(following: Operand) -> Vector:
            if not isinstance(following, Vector) or following.shape != start.shape:
                raise UnsupportedError(loop.op, "yields a value of another type than it carries")
            value.following = following
            if is_stepped:
                amount()
            return value.final

        return value.now, end

    def _require_operands(self, step: Op) -> None:
        if any(operand not in self.values for operand in step.operands):
            raise UnsupportedError(step, "moves an address by an amount that is computed after its use")

    def unknown_reference(self, loop: Loop, start: Ref) -> tuple[Operand, Callable[[Operand], Operand]]:
        raise UnsupportedError(loop.op, "carries a reference that does not move by a fixed step")

    def _stepped(self, amount: Callable[[], Vector], argument: Value, start: Vector, times: Vector) -> Vector:
        """Each iteration adds the same amount, so no invariant is needed."""

        def value(thread: Thread) -> Scalar:
            first, count, each = start.at(thread), times.at(thread).bits, amount().at(thread)
            moved = derived(wrap(first.bits + count * each.bits, argument.type.bits), (first, each))
            return moved if each.is_undefined is False else either(eq(count, 0), first, moved)

        return self.scalar(value)

    def _opaque(
        self, carried: Carried, name: str, loops: Sequence[Effect], of: Callable[[Carried], Vector]
    ) -> Vector:
        bits = carried.argument.type.scalar.bits

        def element(thread: Thread, index: Index) -> Scalar:
            self._refuse_while_running()
            if carried.counterpart and self.source:
                counterpart, placement = carried.counterpart
                return of(counterpart).at(self.source.program.thread(thread), placement.place(thread, index))
            # Nothing is proved of a value of the target that has no counterpart.
            is_tracked = self.mode.tracks_poison or self.source is not None
            return _unknown(name, (*self.program.thread(thread), *_counters(loops), *index), bits, is_tracked)

        return self.vector(carried.initial.shape, element)


def _unknown(name: str, arguments: Index, bits: int, may_be_poison: bool) -> Scalar:
    return Scalar(
        unknown(name, arguments, bits), may_be_poison and truth(unknown(f"{name} is poison", arguments, 1))
    )


def _counters(loops: Sequence[Effect]) -> Index:
    return tuple(loop.counter for loop in loops if isinstance(loop, Loop))


def _adds_an_invariant(step: Op, argument: Value, inside: set[Op]) -> bool:
    is_sum = (
        step.name in ("arith.addi", "index.add")
        and not argument.type.shape
        and not flags(step, "overflowFlags")
    )
    if not (is_sum or step.name in _STEPPING) or step.operands.count(argument) != 1:
        return False
    arguments = {value for op in inside for region in op.regions for b in region for value in b.arguments}
    pending = [operand for operand in step.operands if operand is not argument]
    seen = set(pending)
    while pending:
        value = pending.pop()
        if value.op in inside:
            if not is_pure(value.op):
                return False
            pending += [operand for operand in value.op.operands if operand not in seen]
            seen.update(value.op.operands)
        elif value in arguments:
            return False
    return True

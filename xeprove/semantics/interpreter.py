"""Runs a function once, for all ids together: each value is a function of the id."""

from __future__ import annotations

import re
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import Any, TypeVar

from xeprove.ir.core import DYNAMIC, Block, Op, Type, Value
from xeprove.semantics.declared import check_type, declared_view, is_shared
from xeprove.semantics.effects import Access, Buffer, Effect, Footprint, Origin, Ref, View
from xeprove.semantics.integers import limits
from xeprove.semantics.values import Element, UnsupportedError, Vector, Who, pick
from xeprove.semantics.world import World
from xeprove.smt.logic import Bool, and_, implies
from xeprove.smt.terms import Int
from xeprove.xegpu.indices import Index, Shape, flatten

Meaning = TypeVar("Meaning", bound=Callable[..., Any])
# Takes the number of iterations done and the carried values, and gives the next carried values.
Body = Callable[[Vector, Sequence[Vector]], list[Vector]]

# Attributes that say how to distribute or cache, and leave the result as it is.
_ADVICE = re.compile(
    r"layout(_(result|operand)_\d+|_a|_b|_cd)?|l[123]_hint|operandSegmentSizes|nontemporal|sg_id_range"
)
_TERMINATORS = frozenset({"func.return", "gpu.return", "scf.yield", "gpu.yield"})
_INDEX = Type("index", "index", bits=64)

NO_OPERAND = "an offset that has no operand"


@dataclass(frozen=True)
class Definition:
    meaning: Callable[..., Any]
    # The attributes that the meaning takes into account. Any other makes the op unsupported.
    attributes: frozenset[str]
    # Whether this use of the op tells the lanes of a subgroup apart.
    per_lane: Callable[[Op], bool]


DEFINITIONS: dict[str, Definition] = {}


def defines(
    *names: str, attributes: str = "", per_lane: Callable[[Op], bool] = lambda op: False
) -> Callable[[Meaning], Meaning]:
    """Registers `meaning(machine, op, *operands)`, which gives the op's result, results or None."""

    def register(meaning: Meaning) -> Meaning:
        DEFINITIONS.update(dict.fromkeys(names, Definition(meaning, frozenset(attributes.split()), per_lane)))
        return meaning

    return register


@dataclass(frozen=True)
class Program:
    """A function, and how it is run."""

    function: Op
    # The names of its arguments.
    names: tuple[str, ...]
    subgroups: int
    lanes: int
    # Whether subgroups, or lanes, can behave differently. If not, one stands for all.
    per_subgroup: bool
    per_lane: bool
    # In a function with no effects: the values that count as stored, each with where it goes.
    # Prefetches then count as stores too.
    watched: Mapping[Value, Footprint] | None = field(default=None)
    # Whether a warp region deals out a value in row-major blocks, whatever its layout says.
    deals_blocks: bool = False

    def who(self, who: Who) -> Who:
        return Who(who.subgroup if self.per_subgroup else 0, who.lane if self.per_lane else 0)


class Machine(ABC):
    """Subclasses say what a read sees and how a loop is run."""

    def __init__(self, world: World, program: Program) -> None:
        self.world = world
        self.program = program
        self.lanes = program.lanes
        self.values: dict[Value, Vector] = {}
        self.effects: list[Effect] = []
        self.returned: list[Vector] = []
        self.control = self.scalar(lambda who: True)
        self.assumptions: dict[str, None] = {}
        # Ops that were run as their types say, although an attribute says otherwise. They bar a proof.
        self.doubts: list[UnsupportedError] = []
        # Ops that could be read in another way than they were. They bar a refutation.
        self.guesses: list[UnsupportedError] = []
        # Ops that were read as a layout says, and have one other reading. A refutation must hold for both.
        self.readings: list[UnsupportedError] = []
        # Values that only hand on another, into a region or out of it.
        self.aliases: dict[Value, Value] = {}
        # What the ops demand of their operands. A pass owes nothing where the input breaks these.
        self.demands: list[Callable[[Who], Bool]] = []
        self.element_types: dict[Buffer, tuple[Type, Op]] = {}
        self._allocations: dict[Op, Buffer] = {}
        self._allocated: Counter[str] = Counter()

    @abstractmethod
    def read(self, access: Access, who: Who, address: Int) -> Element:
        """What a read finds at an address."""

    @abstractmethod
    def repeat(self, op: Op, trips: Vector, initial: Sequence[Vector], body: Body) -> list[Vector]:
        """The carried values after `trips` iterations."""

    def record(self, effect: Effect) -> None:
        self.effects.append(effect)

    def run(self) -> None:
        function = self.program.function
        if len(function.regions[0]) != 1:
            raise UnsupportedError(function, "has more than one block")
        declared = len(function.attributes["function_type"].parameters["inputs"])
        arguments = [self._argument(value, value.index >= declared) for value in function.body.arguments]
        self.returned = self.block(function.body, arguments)

    def block(self, block: Block, arguments: Sequence[Vector] = ()) -> list[Vector]:
        """Run a block, and give what its terminator yields."""
        self.values.update(zip(block.arguments, arguments))
        for op in block.ops:
            if any(operand not in self.values for operand in op.operands):
                raise UnsupportedError(op, "uses a value before its definition")
            operands = [self.values[operand] for operand in op.operands]
            if op.name in _TERMINATORS:
                return operands
            self.execute(op, operands)
        return []

    def execute(self, op: Op, operands: list[Vector]) -> None:
        self.world.evaluator.spend(4)
        definition = DEFINITIONS.get(op.name)
        if definition is None:
            raise UnsupportedError(op)
        for name in op.attributes:
            if name not in definition.attributes and not _ADVICE.fullmatch(name):
                raise UnsupportedError(op, f"has the attribute '{name}', which has no model")
        for result in op.results:
            check_type(op, result.type)
        try:
            found = definition.meaning(self, op, *operands)
        except (AttributeError, LookupError, TypeError, ValueError) as error:
            # Some XeGPU ops have no verifier to speak of, and generic form may have met none at all.
            raise UnsupportedError(op, "has operands and attributes that do not fit together") from error
        for result, value in zip(
            op.results, [found] if isinstance(found, Vector) else found or (), strict=True
        ):
            self.values[result] = value
            if self.program.watched and result in self.program.watched:
                self.store(op, self.program.watched[result], value)

    def vector(self, shape: Shape, element: Callable[[Who, Index], Element]) -> Vector:
        return Vector(self.world.evaluator, shape, element)

    def scalar(self, value: Callable[[Who], Element]) -> Vector:
        return self.vector((), lambda who, index: value(who))

    def result(self, op: Op, element: Callable[[Who, Index], Element]) -> Vector:
        """A value with the shape of the op's result."""
        return self.vector(op.results[0].type.extents, element)

    def ref(self, buffer: Buffer, view: Callable[[Who], View], is_within_buffer: bool = True) -> Ref:
        return Ref(self.world.evaluator, (), lambda who, index: view(who), buffer, is_within_buffer)

    def segments(self, op: Op) -> list[list[Vector]]:
        return [[self.values[operand] for operand in group] for group in op.segments]

    def mixed(self, static: Iterable[int], dynamic: Iterable[Vector]) -> Callable[[Who], Index]:
        """A list of numbers in which operands fill the dynamic places."""
        operands = iter(dynamic)
        # XeGPU's verifiers let an op have fewer operands than dynamic places.
        lost = self.scalar(lambda who: self.world.undefined(_INDEX, NO_OPERAND))
        entries = [next(operands, lost) if entry == DYNAMIC else entry for entry in static]
        return lambda who: tuple([e.at(who) if isinstance(e, Vector) else e for e in entries])

    def constant(self, value: float, kind: Type) -> Element:
        if kind.kind == "float":
            return self.world.constant(value, kind)
        low, _ = limits(kind.bits)
        return (int(value) - low) % 2**kind.bits + low

    def assume(self, assumption: str) -> None:
        self.assumptions[assumption] = None

    def demand(self, condition: Callable[[Who], Bool]) -> None:
        control = self.control
        self.demands.append(lambda who: control.at(who) is False or implies(control.at(who), condition(who)))

    @contextmanager
    def only_if(self, condition: Callable[[Who], Bool]) -> Iterator[None]:
        outer = self.control
        self.control = self.scalar(
            lambda who: False if outer.at(who) is False else and_(outer.at(who), condition(who))
        )
        try:
            yield
        finally:
            self.control = outer

    def across_lanes(self, value: Vector, kind: Type) -> Callable[[Who, Int, Index], Element]:
        """Reads a value in another lane. A lane that does not reach the op has nothing to give."""
        control = self.control

        def element(who: Who, lane: Int, index: Index) -> Element:
            other = Who(who.subgroup, lane)
            if control.at(other) is control.at(who):
                return value.at(other, index)
            absent = "a value of a lane that is not running"
            return pick(
                control.at(other), lambda: value.at(other, index), lambda: self.world.undefined(kind, absent)
            )

        return element

    def load(self, op: Op, footprint: Footprint, fill: Callable[[Who, Index], Element]) -> Vector:
        """Record a read. `fill` gives the elements that touch no memory."""
        access = self._access(op, footprint, None)

        def element(who: Who, index: Index) -> Element:
            cell = footprint.cell(who, index)
            return pick(cell.active, lambda: self.read(access, who, cell.address), lambda: fill(who, index))

        return self.vector(footprint.shape, element)

    def store(self, op: Op, footprint: Footprint, value: Vector) -> None:
        self._access(op, footprint, value)

    def prefetch(self, op: Op, footprint: Footprint) -> None:
        if self.program.watched is not None:
            buffer = replace(
                footprint.buffer, name=f"prefetched {footprint.buffer.name}", origin=Origin.WATCHED
            )
            one = self.vector(footprint.shape, lambda who, index: -1)
            self.store(op, replace(footprint, buffer=buffer, kind=Type("i8", "int", bits=8)), one)

    def _access(self, op: Op, footprint: Footprint, value: Vector | None) -> Access:
        kind, _ = self.element_types.setdefault(footprint.buffer, (footprint.kind, op))
        if kind != footprint.kind:
            raise UnsupportedError(
                op, f"takes {footprint.buffer.name} as {footprint.kind}, and another op as {kind}"
            )
        if not footprint.kind.bits:
            raise UnsupportedError(op, f"moves elements of the type {footprint.kind}")
        access = Access(op, self.control, footprint, value)
        self.record(access)
        return access

    def allocate(self, op: Op, kind: Type) -> Ref:
        """Shared memory. Both programs call their n-th allocation of a type by the same name."""
        if None in kind.shape:
            raise UnsupportedError(op, "allocates memory of a dynamic size")
        if op not in self._allocations:
            self._allocated[kind.text] += 1
            name = f"shared{self._allocated[kind.text]}<{'x'.join(map(str, (*kind.shape, kind.scalar)))}>"
            self._allocations[op] = Buffer(
                name, Origin.LOCAL, 0, declared_view(self.world, op, name, kind), kind.scalar.bits
            )
        buffer = self._allocations[op]
        return self.ref(buffer, lambda who: buffer.view)  # type: ignore[arg-type,return-value]

    def _argument(self, value: Value, is_attribution: bool) -> Vector:
        function, kind, name = self.program.function, value.type, self.program.names[value.index]
        check_type(function, kind)
        if kind.kind in ("memref", "mem_desc"):
            if is_attribution and not is_shared(kind):
                raise UnsupportedError(function, "has private memory")
            view = declared_view(self.world, function, name, kind)
            origin = Origin.LOCAL if is_attribution else Origin.ARGUMENT
            return self.ref(Buffer(name, origin, value.index, view, kind.scalar.bits), lambda who: view)
        if kind.kind == "tensor_desc":
            if kind.parameters["scattered"]:
                raise UnsupportedError(function, "takes a scattered descriptor as an argument")
            view = declared_view(self.world, function, name, replace(kind, shape=(None,) * len(kind.shape)))
            starts = [self.world.parameter(f"{name}.start{d}", *limits(64)) for d in range(len(kind.shape))]
            buffer = Buffer(name, Origin.ARGUMENT, value.index, view, kind.scalar.bits)
            return self.ref(buffer, lambda who: view._replace(origin=tuple(starts)))
        if kind.kind in ("int", "index"):
            return self.scalar(lambda who: self.world.parameter(name, *limits(kind.bits)))
        return self.vector(
            kind.extents,
            lambda who, index: self.world.content(
                name, value.index, kind.scalar, flatten(index, kind.extents)
            ),
        )

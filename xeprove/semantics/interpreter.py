"""Runs a function once, for all threads together: each value is a function of the thread."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import NamedTuple, TypeVar

from xeprove.ir.core import Block, MalformedOpError, Op, Type, Value
from xeprove.ir.types import integer
from xeprove.ir.xegpu import Mixed
from xeprove.semantics.assumptions import Assumption
from xeprove.semantics.definitions import Operand, check_type, definition_of
from xeprove.semantics.domain import Domain
from xeprove.semantics.effects import Access, Control, Effect, HardwareBound, Limits, Precondition
from xeprove.semantics.integers import limits
from xeprove.semantics.memory import (
    Buffer,
    Footprint,
    MemoryCell,
    Origin,
    Ref,
    Space,
    View,
    declared_view,
    space_of,
)
from xeprove.semantics.program import Program
from xeprove.semantics.values import (
    UNSPECIFIED,
    ZERO,
    Lazy,
    Scalar,
    Thread,
    UnsupportedError,
    Vector,
    either,
    pick,
)
from xeprove.semantics.words import regrouped
from xeprove.smt.logic import Bool, all_equal, and_, any_of, eq, iff, not_
from xeprove.smt.terms import Int
from xeprove.xegpu.indices import Index, Shape, flatten

T = TypeVar("T")

# Takes the number of iterations done and the carried values, and gives the next carried values.
Body = Callable[[Vector, Sequence[Operand]], list[Operand]]


_TERMINATORS = frozenset(
    {"func.return", "gpu.return", "llvm.return", "scf.yield", "scf.condition", "gpu.yield"}
)


class Numbers(NamedTuple):
    """Offsets, sizes or strides, as one thread has them."""

    values: Index
    is_undefined: Bool


class Interpreter(ABC):
    """Subclasses say what a read sees and how a loop is run."""

    def __init__(self, domain: Domain, program: Program) -> None:
        self.domain = domain
        self.program = program
        self.lanes = program.launch.lanes
        self.values: dict[Value, Operand] = {}
        self.effects: list[Effect] = []
        self.returned: list[Operand] = []
        self.control = Control(domain.evaluator, None, lambda thread: True)
        self.preconditions: list[Precondition] = []
        # Limits of the hardware, which a proof may assume of the source.
        self.limits: list[Limits] = []
        self.assumptions: dict[str, None] = {}
        # Ops that were run as their types say, although an attribute says otherwise.
        self.proof_blockers: list[UnsupportedError] = []
        # Ops that could be read in another way than they were.
        self.refutation_blockers: list[UnsupportedError] = []
        # Warp regions that were read as a layout says. A refutation must hold for blocks too.
        self.warp_ambiguities: list[UnsupportedError] = []
        # The buffers that were declared, by name, and how many opaque ops have been visited.
        self.buffers: dict[str, Buffer] = {}
        self.opaque_count = 0
        # Inside a warp region, lane 0 acts for its whole subgroup.
        self.is_in_warp_region = False
        # Whether some op lists an offset that it has no operand for, as a buggy pass may leave it.
        self.has_lost_operand = False

    @abstractmethod
    def read(self, access: Access, thread: Thread, address: Int) -> Scalar:
        """What a read finds in the cell at an address."""

    @abstractmethod
    def repeat(
        self, op: Op, trips: Vector | None, carried: Sequence[Value], initial: Sequence[Operand], body: Body
    ) -> list[Operand]:
        """The carried values after `trips` iterations.

        With no `trips`, the first carried value says whether a thread is still in the loop.
        """

    def pointee(self, op: Op, pointer: Vector, space: Space | None) -> Buffer:
        """The buffer that an op's raw pointer points into."""
        known = self.program.memory.pointees[op]
        return self.buffers.get(known.name, known)

    def cell_read(self, access: Access, thread: Thread, index: Index) -> MemoryCell:
        return access.footprint.cell(thread, index)

    def opaque_result(self, op: Op, name: str, number: int, kind: Type) -> Operand:
        """What an op of an unknown dialect gives."""
        return self.input(op, name, number, kind)

    def record(self, effect: Effect) -> None:
        self.effects.append(effect)

    def run(self) -> None:
        function = self.program.function
        if len(function.regions[0]) != 1:
            raise UnsupportedError(function, "has more than one block")
        declared = function.attribute("function_type", Type).parameters.get("inputs", function.body.arguments)
        arguments = [self._argument(value, value.index >= len(declared)) for value in function.body.arguments]
        if "dereferenceable" in repr(function.attributes.get("arg_attrs")):
            self.refutation_blockers.append(UnsupportedError(function, "has a dereferenceable argument"))
        self.returned = self.block(function.body, arguments)

    def block(self, block: Block, arguments: Sequence[Operand] = ()) -> list[Operand]:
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

    def execute(self, op: Op, operands: list[Operand]) -> None:
        self.domain.evaluator.spend(4)
        definition = definition_of(op)
        if definition is None:
            raise UnsupportedError(op)
        definition.check(op, operands)
        found = definition.meaning(self, op, *operands)
        results = [found] if isinstance(found, Vector | Ref) else found or []
        if len(results) != len(op.results):
            raise MalformedOpError(op, "has the wrong number of results")
        for result, value in zip(op.results, results):
            is_ref = result.type.is_reference
            if isinstance(value, Ref) != is_ref or not (is_ref or value.shape == result.type.shape):
                raise MalformedOpError(
                    op, f"has the result type {result.type}, which its operands do not give"
                )
            self.values[result] = value
            if self.program.observed and (footprint := self.program.observed.get(result)):
                self.store(
                    op, footprint, self._surface(value, footprint.shape) if isinstance(value, Ref) else value
                )

    def _surface(self, descriptor: Ref, shape: Shape) -> Vector:
        """The numbers that tell which memory a descriptor describes."""

        def element(thread: Thread, index: Index) -> Scalar:
            view, found = descriptor.at(thread), ZERO
            numbers = (descriptor.buffer.number, view.base, view.offset, *view.sizes, *view.strides)
            for position, number in enumerate(numbers):
                found = either(eq(index[0], position), Scalar(number), found)
            return found

        return self.vector(shape, element)

    # Making values.

    def vector(self, shape: Shape, element: Callable[[Thread, Index], Scalar]) -> Vector:
        return Vector(self.domain.evaluator, shape, element)

    def scalar(self, value: Callable[[Thread], Scalar]) -> Vector:
        return self.vector((), lambda thread, index: value(thread))

    def number(self, value: Callable[[Thread], Int]) -> Vector:
        """A scalar that is never undefined."""
        return self.vector((), lambda thread, index: Scalar(value(thread)))

    def result(self, op: Op, element: Callable[[Thread, Index], Scalar]) -> Vector:
        """A value with the shape of the op's result."""
        if op.results[0].type.kind == "memref":
            raise UnsupportedError(op, f"has no model for a result of the type {op.results[0].type}")
        return self.vector(op.results[0].type.extents, element)

    def ref(self, buffer: Buffer, view: Callable[[Thread], View], is_within_buffer: bool = True) -> Ref:
        return Ref(self.domain.evaluator, (), lambda thread, index: view(thread), buffer, is_within_buffer)

    def unspecified(self, bits: int) -> Scalar:
        return self.domain.unspecified(bits, self.program.is_source)

    def per_thread(self, compute: Callable[[Thread], T]) -> Callable[[Thread], T]:
        """`compute`, done once for each thread."""
        return Lazy(self.domain.evaluator, (), lambda thread, index: compute(thread)).at

    def input(self, op: Op, name: str, number: int, kind: Type, origin: Origin = Origin.ARGUMENT) -> Operand:
        """A value that both programs are given, such as an argument."""
        check_type(op, kind)
        if kind.kind in ("int", "index", "pointer"):
            return self.number(lambda thread: self.domain.parameter(name, *limits(kind.bits)))
        bits = kind.scalar.bits
        if kind.kind in ("float", "vector"):
            return self.vector(
                kind.extents,
                lambda thread, index: Scalar(
                    self.domain.content(name, number, kind.scalar, flatten(index, kind.extents) * bits, bits)
                ),
            )
        if not kind.is_reference or kind.parameters.get("scattered"):
            raise UnsupportedError(op, f"takes a value of the type {kind} from outside")
        is_tile = kind.kind == "tensor_desc"
        view = declared_view(
            self.domain, op, name, replace(kind, shape=(None,) * len(kind.shape)) if is_tile else kind
        )
        self.buffers[name] = Buffer(name, origin, number, view, bits, space_of(op, kind) or Space.GLOBAL)
        starts = (self.domain.parameter(f"{name}.start{dim}", *limits(64)) for dim in range(len(kind.shape)))
        start = view._replace(origin=tuple(starts)) if is_tile else view
        return self.ref(self.buffers[name], lambda thread: start)

    def _argument(self, value: Value, is_attribution: bool) -> Operand:
        function = self.program.function
        if is_attribution and space_of(function, value.type) is not Space.SHARED:
            raise UnsupportedError(function, "has private memory")
        if value.index in self.program.lane_arguments:
            self.assume(Assumption.LANE_ARGUMENT)
            return self.number(lambda thread: thread.lane)
        origin = Origin.ALLOCATED if is_attribution else Origin.ARGUMENT
        return self.input(function, self.program.names[value.index], value.index, value.type, origin)

    # Reading operands.

    def vector_of(self, op: Op, value: Value) -> Vector:
        if not isinstance(found := self.values[value], Vector):
            raise MalformedOpError(op, f"has an operand of the type {value.type} where a number belongs")
        return found

    def ref_of(self, op: Op, value: Value) -> Ref:
        if not isinstance(found := self.values[value], Ref):
            raise UnsupportedError(op, f"has no model for an operand of the type {value.type}")
        return found

    def numbers(self, op: Op, entries: Mixed) -> Callable[[Thread], Numbers]:
        """A list of constants and scalar operands. An entry whose operand was lost is undefined."""
        sources = [self.vector_of(op, entry) if isinstance(entry, Value) else entry for entry in entries]
        self.has_lost_operand |= None in entries
        if any(isinstance(source, Vector) and source.shape for source in sources):
            raise MalformedOpError(op, "has a vector where an index belongs")

        def evaluate(thread: Thread) -> Numbers:
            scalars = [
                UNSPECIFIED if each is None else each.at(thread) if isinstance(each, Vector) else Scalar(each)
                for each in sources
            ]
            return Numbers(tuple([x.bits for x in scalars]), any_of(x.is_undefined for x in scalars))

        return self.per_thread(evaluate)

    def across_lanes(self, value: Vector, bits: int) -> Callable[[Thread, Int, Index], Scalar]:
        """Reads a value in another lane. A lane that does not reach the op has nothing to give."""
        control = self.control

        def element(thread: Thread, lane: Int, index: Index) -> Scalar:
            def held() -> Scalar:
                def of_lane(which: Int) -> Scalar:
                    return value.at(Thread(thread.subgroup, which), index)

                return self.domain.in_lane(of_lane, lane, (thread.subgroup, *index), bits)

            is_running = control.at(Thread(thread.subgroup, lane))
            if is_running is control.at(thread):
                return held()
            return pick(is_running, held, lambda: self.unspecified(bits))

        return element

    # Preconditions and control.

    def assume(self, assumption: Assumption) -> None:
        self.assumptions[assumption.value] = None

    def assumed_limits(self, limits: Limits, thread: Thread) -> list[HardwareBound]:
        chosen = self.program.memory.limited.get(limits.op, ())
        return [limit for n, limit in enumerate(limits.of(thread)) if n in chosen] if chosen else []

    def require(self, op: Op, violation: str, condition: Callable[[Thread], Bool]) -> None:
        self.require_each(op, violation, (), lambda thread, index: condition(thread))

    def require_each(
        self, op: Op, violation: str, shape: Shape, condition: Callable[[Thread, Index], Bool]
    ) -> None:
        self.preconditions.append(Precondition(op, self.control, violation, shape, condition))

    def require_defined(self, op: Op, violation: str, *scalars: Vector) -> None:
        self.require(op, violation, lambda thread: not_(any_of(x.at(thread).is_undefined for x in scalars)))

    def require_all_lanes(self, op: Op, operands: Callable[[Thread], Index] = lambda thread: ()) -> None:
        """The lanes of a subgroup execute a collective op together, and agree on these operands."""
        control = self.control

        def agree(thread: Thread, _: Index) -> Bool:
            first = Thread(thread.subgroup, 0)
            if (is_reached := control.at(thread)) is False:
                return not_(control.at(first))
            is_same = any_of([not_(is_reached), all_equal(operands(thread), operands(first))])
            return and_(iff(is_reached, control.at(first)), is_same)

        violation = "is not executed by all lanes of a subgroup with the same operands"
        self.preconditions.append(Precondition(op, self.everywhere, violation, (), agree))

    def require_whole_subgroup(self, op: Op) -> None:
        """For an op that moves a subgroup's whole tile, in code whose lanes can part ways."""
        if self.program.per_lane and not self.is_in_warp_region:
            self.require_all_lanes(op)

    @property
    def everywhere(self) -> Control:
        control = self.control
        while control.outer:
            control = control.outer
        return control

    @contextmanager
    def only_if(self, condition: Callable[[Thread], Bool]) -> Iterator[None]:
        outer = self.control
        self.control = Control(self.domain.evaluator, outer, condition)
        try:
            yield
        finally:
            self.control = outer

    # Memory.

    def load(self, op: Op, footprint: Footprint, fill: Callable[[Thread, Index], Scalar]) -> Vector:
        """Record a read. `fill` gives the elements that touch no memory."""
        cells = self._in_cells(op, footprint)
        access = Access(op, self.control, cells, None, footprint.kind.bits)
        self.record(access)
        wide, narrow = footprint.kind.bits, cells.kind.bits
        padding = regrouped(self.domain, self.vector(footprint.shape, fill), wide, cells.shape, narrow)

        def element(thread: Thread, index: Index) -> Scalar:
            cell = self.cell_read(access, thread, index)
            if cell.is_undefined is True:
                return UNSPECIFIED
            if cell.is_active is True:
                return self.read(access, thread, cell.address)
            return pick(
                cell.is_active,
                lambda: self.read(access, thread, cell.address),
                lambda: padding.at(thread, index),
            )

        return regrouped(self.domain, self.vector(cells.shape, element), narrow, footprint.shape, wide)

    def store(self, op: Op, footprint: Footprint, value: Vector) -> None:
        if value.shape != footprint.shape:
            raise MalformedOpError(op, "stores a value whose shape is not that of its access")
        cells = self._in_cells(op, footprint)
        pieces = regrouped(self.domain, value, footprint.kind.bits, cells.shape, cells.kind.bits)
        self.record(Access(op, self.control, cells, pieces, footprint.kind.bits))

    def prefetch(self, op: Op, footprint: Footprint) -> None:
        """A prefetch changes nothing. Where it is observed, it counts as a store of ones."""
        if self.program.observed is not None:
            buffer = replace(
                footprint.buffer, name=f"prefetched {footprint.buffer.name}", origin=Origin.OBSERVED
            )
            ones = self.vector(footprint.shape, lambda thread, index: Scalar(-1))
            kind = integer(footprint.kind.bits)
            self.store(op, replace(footprint, buffer=buffer, kind=kind, is_safe=True), ones)

    def _in_cells(self, op: Op, footprint: Footprint) -> Footprint:
        if not footprint.kind.bits:
            raise UnsupportedError(op, f"moves elements of the type {footprint.kind}")
        bits = self.program.memory.cell_bits.get(footprint.buffer, footprint.kind.bits)
        return footprint if bits == footprint.kind.bits else footprint.in_pieces(bits)

"""Reads the tiles that a lowered probe touches, as terms over the hardware's id."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import product

from xeprove.conformance.probes import LOAD_MATRIX, MASK, STEP, STORE_MATRIX, Probe
from xeprove.ir.core import DYNAMIC, Op, Value, functions
from xeprove.ir.xegpu import BLOCK_ACCESSES, Mixed, mixed
from xeprove.results.counterexample import Step, Trace
from xeprove.semantics import dialects  # noqa: F401 (importing it registers every op)
from xeprove.semantics.definitions import Operand, is_opaque
from xeprove.semantics.effects import Access, Control
from xeprove.semantics.interpreter import Body, Interpreter
from xeprove.semantics.program import Launch, Program
from xeprove.semantics.symbolic import Symbolic
from xeprove.semantics.values import Scalar, Thread, UnsupportedError, Vector
from xeprove.smt.logic import settled
from xeprove.smt.terms import Int, below
from xeprove.xegpu.indices import Index, Shape

_MAX_STEPS = 40


class NotLoweredError(Exception):
    """The pass ended without an error, but did not give the op its coordinates."""


@dataclass(frozen=True)
class EmittedTile:
    start: tuple[Int, ...]
    shape: Shape
    # The values of the lowered kernel that give the start.
    sources: tuple[Value, ...]

    def cut(self, shape: Shape) -> list["EmittedTile"]:
        """As tiles of a smaller shape, row-major. A tile that they do not fill stays whole."""
        if any(mine % theirs for mine, theirs in zip(self.shape, shape, strict=True)):
            return [self]
        offsets = product(*(range(0, mine, theirs) for mine, theirs in zip(self.shape, shape)))
        return [
            EmittedTile(tuple(a + b for a, b in zip(self.start, each)), shape, self.sources)
            for each in offsets
        ]


def _prune(function: Op, observed: str) -> None:
    """Remove the ops that no observed op depends on, such as the anchor that gave it its layout."""
    ops = list(function.walk())
    needed = {op for op in ops if op.name == observed or not op.results or op.regions}
    for op in reversed(ops):
        if op in needed:
            needed.update(operand.op for operand in op.operands if operand.op)
    for block in [block for op in ops for region in op.regions for block in region]:
        block.ops = [op for op in block.ops if op in needed]


def _subview(access: Op) -> Op | None:
    """The view that a block op's descriptor starts at. Blocking may put leading offsets there."""
    created = access.operands[0].op if access.name in BLOCK_ACCESSES else None
    view = created.operands[0].op if created and created.operands else None
    if view and (view.name != "memref.subview" or set(view.attributes["static_strides"]) != {1}):
        raise UnsupportedError(view, "is not a view that only moves the descriptor")
    return view


class Recorder(Interpreter):
    """Runs a module's one function. Ops mean what they do to `validate`; observed ones are only noted."""

    def __init__(self, module: Op, observed: str, ids: int, tick: Callable[[], None]) -> None:
        if len(found := functions(module)) != 1:
            raise NotLoweredError(f"the output has {len(found)} functions, where the probe has one")
        (function,) = found.values()
        _prune(function, observed)
        casts = [op for op in function.walk() if op.name == "builtin.unrealized_conversion_cast"]
        if any(len(op.operands) != len(op.results) for op in casts):
            raise NotLoweredError(f"the pass left a cast between tiles, so {observed} has no known operand")
        names = tuple(f"argument{value.index}" for value in function.body.arguments)
        program = Program(
            function=function, names=names, launch=Launch(ids, ids), per_subgroup=True, per_lane=True
        )
        super().__init__(Symbolic(tick, summarises=True), program)
        self._observed = observed
        # Each observed op, with the condition under which it runs.
        self.uses: list[tuple[Op, Control]] = []
        self.run()
        if self.proof_blockers:
            raise self.proof_blockers[0]
        if not self.uses:
            raise UnsupportedError(function, f"has no {observed}")

    def read(self, access: Access, thread: Thread, address: Int) -> Scalar:
        raise UnsupportedError(access.op, "reads memory, which a probe does not")

    def repeat(
        self, op: Op, trips: Vector | None, carried: Sequence[Value], initial: Sequence[Operand], body: Body
    ) -> list[Operand]:
        raise UnsupportedError(op, "is a loop, which a probe does not have")

    def execute(self, op: Op, operands: list[Operand]) -> None:
        if op.name == self._observed:
            self.uses.append((op, self.control))
        elif is_opaque(op):
            raise UnsupportedError(op)
        elif op.name == "llvm.inttoptr":
            self.values[op.results[0]] = operands[0]
        elif op.name == "xegpu.create_nd_tdesc" and op.attributes.get("const_offsets"):
            raise UnsupportedError(op, "has offsets of its own")
        else:
            super().execute(op, operands)

    def bits(self, value: Value, thread: Thread, index: Index = ()) -> Int:
        return self.vector_of(value.op or self.program.function, value).at(thread, index).bits

    def first_operands(self) -> list[Int]:
        """The scalar operands of the first observed op, as the first id has them."""
        return [self.bits(operand, Thread(0, 0)) for operand in self.uses[0][0].operands]


class LoweredProbe(Recorder):
    """A probe after its pass, from which the tiles of any id can be read."""

    def __init__(self, module: Op, probe: Probe, tick: Callable[[], None]) -> None:
        if any(op.name == "gpu.warp_execute_on_lane_0" for op in module.walk()):
            raise NotLoweredError(f"the pass left {probe.op} to lane 0")
        super().__init__(module, "arith.index_cast" if probe.op == STEP else probe.op, probe.ids.stop, tick)
        self.probe = probe
        # A pass must not take a lane's id for a subgroup's, so the other id is left unknown.
        self._other = below("other id", 2**16)

    def _thread(self, id: Int) -> Thread:
        return Thread(self._other, id) if self.probe.op == STORE_MATRIX else Thread(id, self._other)

    def tiles(self, id: Int) -> list[EmittedTile]:
        """What this id touches, in the order of the ops, and in the dimensions of the level."""
        thread, tiles = self._thread(id), []
        for op, control in self.uses:
            if settled(control.at(thread)) is not True:
                raise UnsupportedError(op, "is not known to run on every id")
            tile = {STEP: self._steps, MASK: self._mask}.get(self.probe.op, self._box)(op, thread)
            added = set(range(len(tile.shape))) - set(self.probe.dims)
            if any((tile.start[dim], tile.shape[dim]) != (0, 1) for dim in added):
                raise UnsupportedError(op, "moves along a dimension of size 1 that the probe added")
            start = tuple(0 if dim is None else tile.start[dim] for dim in self.probe.dims)
            shape = tuple(1 if dim is None else tile.shape[dim] for dim in self.probe.dims)
            tiles.append(EmittedTile(start, shape, tile.sources))
        return tiles

    def _box(self, op: Op, thread: Thread) -> EmittedTile:
        offsets = tuple(value for value in op.operands if value.type.kind == "index")
        static = op.attributes.get("const_offsets", ())
        shape = (op.results if op.name == LOAD_MATRIX else op.operands)[0].type.extents
        if len(static) != len(shape) or static.count(DYNAMIC) != len(offsets):
            raise NotLoweredError(f"the pass computed no offsets for {op.name}, and its output is invalid")
        start = self._numbers(mixed(op, "const_offsets", offsets), thread)
        if view := _subview(op):
            moved = self._numbers(mixed(view, "static_offsets", view.segments[1]), thread)
            start = tuple(a + b for a, b in zip(start, moved, strict=True))
        return EmittedTile(start, shape, offsets)

    def _numbers(self, entries: Mixed, thread: Thread) -> tuple[Int, ...]:
        return tuple(self.bits(each, thread) if isinstance(each, Value) else each or 0 for each in entries)

    def _steps(self, op: Op, thread: Thread) -> EmittedTile:
        (offsets,) = op.operands
        shape = offsets.type.extents
        start, slot = self.bits(offsets, thread, (0,)), below("slot", shape[0])
        if self.bits(offsets, thread, (slot,)) != start + slot:
            raise UnsupportedError(op, "has offsets that are not known to be consecutive")
        return EmittedTile((start,), shape, (offsets,))

    def _mask(self, op: Op, thread: Thread) -> EmittedTile:
        # Along each dimension, a tile's mask has min(max(bound - start, 0), tile) elements set.
        starts = []
        for size in op.operands:
            for name in ("arith.minsi", "arith.maxsi", "arith.subi"):
                if size.op is None or size.op.name != name:
                    raise UnsupportedError(op, "has a size that is not a bound less a start, clamped")
                size = size.op.operands[1 if name == "arith.subi" else 0]
            starts.append(size)
        return EmittedTile(
            tuple(self.bits(start, thread) for start in starts), op.results[0].type.extents, (*starts,)
        )

    def trace(self, title: str, tile: EmittedTile, id: int) -> Trace:
        """The scalar ops behind a tile's start, with their values for one id."""
        thread, needed, waiting = self._thread(id), set(), list(tile.sources)
        while waiting:
            if (op := waiting.pop().op) and op not in needed:
                needed.add(op)
                waiting += op.operands
        steps = []
        for op in self.program.function.walk():
            values = (*op.operands, *op.results)
            if op in needed and not op.name.endswith("constant") and not any(v.type.shape for v in values):
                numbers = [str(self.bits(value, thread)) for value in values]
                source = f"{op.name} {', '.join(numbers[: len(op.operands)])}".strip()
                steps.append(Step("", 0, source, f"= {', '.join(numbers[len(op.operands) :])}"))
        return Trace(title, tuple(steps[:_MAX_STEPS]))

"""A kernel's integers as terms, followed back through its arithmetic to constants and unknowns.

A term with a bounded range has wrapped around as the kernel's value would. In any other, wrap-around
is ignored: it changes no remainder by a power of two.
"""

import operator
from collections.abc import Callable, Iterable

from xeprove.frontends.kernel.folds import view_of
from xeprove.frontends.kernel.kernels import Kernel
from xeprove.frontends.kernel.numbers import Unknowns
from xeprove.frontends.kernel.verifier import VIEWS
from xeprove.ir.core import AffineMap, Dense, Op, Opaque, Value
from xeprove.results.errors import InputError
from xeprove.smt.rewrite import variables
from xeprove.smt.terms import Int, Term, TooLargeError, below, range_of, variable
from xeprove.xegpu.memref import Memory, required

# A value further than this from the op that asks for it counts as unknown.
_MAX_DEPTH = 100

_CASTS = (
    *("arith.index_cast", "arith.index_castui", "arith.extsi", "arith.extui", "arith.trunci"),
    *("index.casts", "index.castu", "llvm.inttoptr", "llvm.ptrtoint"),
)
_RING: dict[str, Callable[[Int, Int], Int]] = {
    **dict.fromkeys(("arith.addi", "index.add", "+"), operator.add),
    **dict.fromkeys(("arith.subi", "index.sub"), operator.sub),
    **dict.fromkeys(("arith.muli", "index.mul", "*"), operator.mul),
}
# These are followed only for a positive constant on the right, and nothing negative on the left.
_BY_CONSTANT: dict[str, Callable[[Int, int], Int]] = {
    **dict.fromkeys(
        ("arith.divui", "arith.divsi", "index.divu", "index.divs", "floordiv"), operator.floordiv
    ),
    **dict.fromkeys(("arith.remui", "arith.remsi", "index.remu", "index.rems", "mod"), operator.mod),
    "arith.shli": lambda left, n: left * (1 << min(n, 64)),
    "arith.shrui": lambda left, n: left // (1 << min(n, 64)),
    "arith.shrsi": lambda left, n: left // (1 << min(n, 64)),
}
_IDS = ("gpu.block_id", "gpu.thread_id", "gpu.subgroup_id", "gpu.lane_id")


class Arithmetic(Unknowns):
    """One value of the kernel is one term wherever it is used."""

    def __init__(self, kernel: Kernel, drops_by_position: bool, alignment: int = 1) -> None:
        """Each buffer is taken to start at a multiple of `alignment` bytes."""
        super().__init__()
        self._kernel, self._alignment, self._depth, self._count = kernel, alignment, 0, 0
        self._drops_by_position = drops_by_position
        self._terms: dict[Value, Int] = {}
        self._memories: dict[Value, Memory] = {}
        self._buffers: set[Term] = set()
        # Unknowns that take each value in their range: counters of static loops, and ids in a known grid.
        self._counters: set[Term] = set()

    def number(self, entry: int | Value | None, name: str, low: int = 1) -> Int:
        if isinstance(entry, Value):
            return self.term(entry)
        return self._unknown(low) if entry is None else entry

    def counters(self, terms: Iterable[Int]) -> tuple[Term, ...]:
        return tuple(each for each in variables(*terms) if each in self._counters)

    def has_buffer(self, address: Int) -> bool:
        """Whether an address rests on the alignment of a buffer."""
        return not self._buffers.isdisjoint(variables(address))

    def buffer(self) -> Int:
        """The address in bytes at which some buffer starts."""
        self._buffers.add(start := self._unknown(0))
        return self._alignment * start

    def term(self, value: Value) -> Int:
        if value not in self._terms:
            self._depth += 1
            try:
                found = self._computed(value) if self._depth <= _MAX_DEPTH else None
            except TooLargeError:
                found = None
            finally:
                self._depth -= 1
            self._terms[value] = self._unknown(-(2**63)) if found is None else _wrapped(found, value)
        return self._terms[value]

    def memory_of(self, memref: Value) -> Memory:
        """With the offset and strides that its views give it. Raises NoModelError if it has no strides."""
        chain: list[tuple[Value, Op]] = []
        while memref not in self._memories and memref.op and len(chain) < _MAX_DEPTH:
            if memref.op.name not in (*VIEWS, "memref.cast") or not memref.op.operands:
                break
            chain.append((memref, memref.op))
            memref = memref.op.operands[0]
        if memref not in self._memories:
            self._memories[memref] = self.memory(memref.type)
        memory = self._memories[memref]
        for result, op in reversed(chain):
            memory = self._memories[result] = self._viewed(op, memory) or self.memory(result.type)
        return memory

    def _viewed(self, op: Op, source: Memory) -> Memory | None:
        if source.rank != len(op.operands[0].type.shape):
            return None
        if op.name not in VIEWS:
            return source
        view = view_of(op, self, self._drops_by_position)
        try:
            required(view.requirements(source))
        except InputError:
            # The fold's own check reports an invalid view.
            return None
        return view.of(source)

    def _unknown(self, low: int) -> Term:
        self._count += 1
        return variable(f"value{self._count}", low)

    def _counter(self, name: str, count: int) -> Int:
        counter = below(name, count)
        self._counters.update(variables(counter))
        return counter

    def _computed(self, value: Value) -> Int | None:
        op = value.op
        if op is None:
            loop = self._kernel.parents.get(value)
            return self._induction(loop) if loop and loop.name == "scf.for" and value.index == 0 else None
        if op.name in ("arith.constant", "index.constant", "llvm.mlir.constant"):
            literal = op.attributes.get("value")
            return literal if isinstance(literal, int) else None
        if op.name in _IDS:
            return self._id(op)
        if not op.operands:
            return None
        if op.name in _CASTS:
            inner, bits = self.term(op.operands[0]), op.operands[0].type.bits
            is_unsigned = op.name.endswith(("ui", "castu")) and bits and _is_bounded(inner)
            return inner % (1 << bits) if is_unsigned else inner
        if (op.name in _RING or op.name in _BY_CONSTANT) and len(op.operands) == 2:
            return _applied(op.name, *map(self.term, op.operands))
        if op.name == "affine.apply" and isinstance(mapping := op.attributes.get("map"), AffineMap):
            fits = len(mapping.results) == 1 and len(op.operands) == mapping.dims + mapping.symbols
            return self._affine(mapping.results[0], op, mapping.dims) if fits else None
        if op.name == "vector.extract" and (position := _position(op)) is not None:
            return self._slot(op.operands[0], position * value.type.bits, value.type.bits)
        return self._of_memref(op, value) if op.operands[0].type.kind == "memref" else None

    def _induction(self, loop: Op) -> Int:
        first, end, step = map(self.term, loop.operands[:3])
        span = end - first
        if isinstance(span, int) and isinstance(step, int) and span > 0 and step > 0:
            name = f"iteration of the loop on line {loop.line}, column {loop.column}"
            # Loops that a pass made from one op share its location, but each needs an unknown of its own.
            if any(each.data[0] == name for each in self._counters):
                name = f"{name} ({len(self._counters)})"
            return first + step * self._counter(name, -(-span // step))
        return first + step * self._unknown(0)

    def _id(self, op: Op) -> Int:
        grid, axis = self._kernel.root.attributes.get("known_grid_size"), op.attributes.get("dimension")
        if op.name == "gpu.block_id" and isinstance(grid, tuple) and isinstance(axis, Opaque):
            count = dict(zip("xyz", grid)).get(axis.word)
            if isinstance(count, int) and count > 0:
                return self._counter(f"block id {axis.word}", count)
        return self._unknown(0)

    def _affine(self, expression: object, op: Op, dims: int) -> Int | None:
        match expression:
            case int():
                return expression
            case ("d" | "s" as kind, int() as position):
                return self.term(op.operands[position if kind == "d" else dims + position])
            case (str() as name, left, right):
                a, b = self._affine(left, op, dims), self._affine(right, op, dims)
                return None if a is None or b is None else _applied(name, a, b)
        return None

    def _of_memref(self, op: Op, value: Value) -> Int | None:
        memref = op.operands[0]
        if op.name == "memref.extract_aligned_pointer_as_index":
            return self.buffer()
        if "map" in memref.type.parameters or op.name not in (
            "memref.dim",
            "memref.extract_strided_metadata",
        ):
            return None
        memory = self.memory_of(memref)
        if op.name == "memref.dim":
            dim = self.term(op.operands[-1])
            return memory.sizes[dim] if isinstance(dim, int) and 0 <= dim < memory.rank else None
        return dict(enumerate((memory.offset, *memory.sizes, *memory.strides), 1)).get(value.index)

    def _slot(self, vector: Value, start: int, bits: int) -> Int | None:
        """The integer in some bits of a vector, such as a field of a lowered descriptor."""
        while (op := vector.op) is not None and bits:
            width = vector.type.scalar.bits
            if op.name == "vector.bitcast" and op.operands:
                vector = op.operands[0]
            elif op.name == "vector.insert" and len(op.operands) == 2 and (at := _position(op)) is not None:
                if (at * width, width) == (start, bits):
                    return self.term(op.operands[0])
                if at * width < start + bits and start < (at + 1) * width:
                    return None
                vector = op.operands[1]
            elif op.name == "arith.constant" and isinstance(dense := op.attributes.get("value"), Dense):
                found = dense.values[start // bits % len(dense.values)]
                return found if width == bits and isinstance(found, int) else None
            else:
                break
        return None


def _is_bounded(term: Int) -> bool:
    return all(isinstance(end, int) for end in range_of(term))


def _wrapped(term: Int, value: Value) -> Int:
    """As a signed number of the value's width."""
    half, (low, high) = (1 << value.type.bits) // 2, range_of(term)
    if not half or not _is_bounded(term) or (-half <= low and high < half):
        return term
    return (term + half) % (2 * half) - half


def _position(op: Op) -> int | None:
    """The constant position of an extract or insert in a vector of rank 1."""
    match op.attributes.get("static_position"):
        case (int() as position,) if position >= 0:
            return position
    return None


def _applied(name: str, left: Int, right: Int) -> Int | None:
    if name in _RING:
        result = _RING[name](left, right)
        return None if isinstance(result, int) and abs(result) >= 2**63 else result
    is_followed = name in _BY_CONSTANT and (name == "arith.shli" or range_of(left)[0] >= 0)
    return _BY_CONSTANT[name](left, right) if is_followed and isinstance(right, int) and right > 0 else None

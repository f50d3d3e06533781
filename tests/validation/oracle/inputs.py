"""The arguments, buffers and block ids that a run starts from."""

import re
from dataclasses import dataclass, field
from math import prod

import ml_dtypes
import numpy as np

from tests.validation.oracle.memory import Cells, Memory, space_of, stored_width
from tests.validation.oracle.values import (
    U64,
    Array,
    UnmodelledError,
    encoded,
    float_format,
    literal,
    width_of,
)

# The elements behind an integer argument that is used as an address, before it and from it on.
POINTER_REACH = 8192
_ADDRESS_USERS = {"create_nd_tdesc": 0, "create_tdesc": 0, "load": 0, "store": 1, "inttoptr": 0}


@dataclass(frozen=True)
class Inputs:
    """With seed 0, argument j holds 1000 * j plus its flat index. Other seeds give small random numbers.

    Every fourth seed mixes in the corner values of each type, and aligns buffers only to their elements.
    With every sixteenth, half of the values are corners, so that neighbours are too.
    `given` fixes single values, by the names that counterexamples use: `%arg2`, `%arg0.size1`, `%arg1+5`
    and `block_id.x`.
    """

    seed: int
    given: dict = field(default_factory=dict)
    # Whether integer arguments stay small, as the hardware's limits on block accesses ask.
    keeps_limits: bool = False

    @property
    def has_corners(self):
        return self.seed % 4 == 3


class Start:
    """The state in which a function is entered."""

    def __init__(self, function, inputs):
        self.inputs, self.memory = inputs, Memory()
        self.random = np.random.default_rng(inputs.seed)
        # The name and the element type of each buffer of the memory.
        self.buffers = []
        pointees = _pointees(function)
        self.arguments = [
            self._argument(position, value.type, pointees.get(value))
            for position, value in enumerate(function.body.arguments)
        ]
        limits = function.attributes.get("known_grid_size")
        self.grid, self.block = {}, {}
        for axis, name in enumerate("xyz"):
            drawn = self._small(0, min(limits[axis], 4) if limits else 3)
            self.block[name] = inputs.given.get(f"block_id.{name}", drawn)
            size = limits[axis] if limits else self.block[name] + 1 + self._small(0, 2)
            self.grid[name] = inputs.given.get(f"grid_dim.{name}", size)

    def _small(self, low, high):
        return int(self.random.integers(low, high)) if self.inputs.seed else low

    def _argument(self, position, kind, pointee):
        name = f"%arg{position}"
        if kind.kind == "memref":
            return self._memref(position, kind)
        if kind.kind == "mem_desc":
            return np.array(self._buffer(position, space_of(kind), kind.scalar, 0, kind.count), U64)
        if kind.kind == "tensor_desc":
            raise UnmodelledError(f"an argument of type {kind}")
        if pointee:
            address = self._buffer(position, space_of(kind), pointee, -POINTER_REACH, POINTER_REACH)
            return np.array(address, U64)
        if kind.kind == "vector":
            return self._contents(position, kind, np.arange(kind.count)).reshape(kind.shape)
        if name in self.inputs.given:
            return np.array(literal(self.inputs.given[name], kind), U64)
        if kind.kind == "float":
            return self._contents(position, kind, np.arange(1)).reshape(())
        if self.inputs.has_corners and not self.inputs.keeps_limits and self.random.random() < 0.5:
            return np.array(self.random.choice(_corners(kind)))
        return np.array(
            literal(self._small(1, 49) if self.inputs.seed % 2 else self._small(2, 7) - 2, kind), U64
        )

    def _memref(self, position, kind):
        def parameter(static, key, drawn):
            return self.inputs.given.get(f"%arg{position}.{key}", drawn) if static is None else static

        if "map" in kind.parameters:
            raise UnmodelledError(f"the type {kind}")
        sizes = [parameter(n, f"size{d}", 64 - self._small(0, 48)) for d, n in enumerate(kind.shape)]
        strides = list(kind.parameters.get("strides") or (prod(sizes[d + 1 :]) for d in range(len(sizes))))
        reach = 1
        for dim in reversed(range(len(sizes))):
            sign = -1 if self.inputs.has_corners and dim == 0 else 1
            strides[dim] = parameter(strides[dim], f"stride{dim}", sign * (reach + 8 * self._small(0, 3)))
            reach = max(reach, abs(strides[dim]) * sizes[dim])
        steps = [stride * (size - 1) for size, stride in zip(sizes, strides)]
        below, above = sum(min(step, 0) for step in steps), sum(max(step, 0) for step in steps)
        offset = parameter(kind.parameters.get("offset", 0), "offset", 32 * self._small(0, 3) - below)
        end = offset + above + 1 if all(sizes) else 0
        address = self._buffer(position, space_of(kind), kind.scalar, min(offset + below, 0), end)
        return np.array([address, offset, *sizes, *strides]).astype(U64)

    def _buffer(self, position, space, element, first, end):
        """The address of element 0 of a new buffer that holds the elements from `first` to `end`."""
        width = stored_width(width_of(element))
        skew = width // 8 if self.inputs.has_corners else 0
        buffer = self.memory.allocate(-(-(end - first) * width // 8), space, skew)
        self.buffers.append((f"%arg{position}", element))
        index = np.arange(first, end)
        bits = self._contents(position, element, index)
        for key, value in self.inputs.given.items():
            if (cell := re.fullmatch(rf"%arg{position}\+?([+-]\d+)", key)) and first <= int(cell[1]) < end:
                bits[int(cell[1]) - first] = literal(value, element)
        cells = Cells(space, np.array(buffer.start), index - first, width_of(element), np.array(True))
        self.memory.store(cells, Array(bits), {})
        return buffer.start - first * width // 8

    def _contents(self, position, kind, index):
        is_float = kind.scalar.kind == "float"
        if self.inputs.seed == 0:
            exact = 2 << min(ml_dtypes.finfo(float_format(kind)).nmant, 32) if is_float else 1 << 62
            return encoded((1000 * position + index) % exact, kind)
        if is_float:
            bits = encoded(self.random.integers(-100, 101, len(index)) / 16, kind)
        else:
            bits = encoded(self.random.integers(0, 16, len(index)), kind)
        if self.inputs.has_corners:
            is_dense = len(index) == 1 or self.inputs.seed % 16 == 15
            picked = self.random.random(len(index)) < (0.5 if is_dense else 0.06 if is_float else 0.3)
            bits[picked] = self.random.choice(_corners(kind), picked.sum())
        return bits


def _corners(kind):
    if kind.scalar.kind == "float":
        return encoded(np.array([0.0, -0.0, np.inf, -np.inf, np.nan]), kind)
    half = 1 << width_of(kind) - 1
    return np.array([literal(n, kind) for n in (0, -1, -3, half, half - 1, half // 2)], U64)


def _pointees(function):
    """The element type behind each scalar that is used as an address."""
    found = {}
    for op in function.walk():
        dialect, _, name = op.name.partition(".")
        if dialect not in ("xegpu", "llvm") or name not in _ADDRESS_USERS:
            continue
        value = op.operands[_ADDRESS_USERS[name]]
        element = (op.results or op.operands)[0].type.scalar
        while value.op and value.op.operands and value.type.kind != "memref":
            value = value.op.operands[0]
        found.setdefault(value, element if element.bits else value.type)
    return found

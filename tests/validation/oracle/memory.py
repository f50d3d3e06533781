"""Buffers of bytes at real addresses."""

from dataclasses import dataclass, replace
from enum import Enum

import numpy as np

from tests.validation.oracle.values import (
    POISON,
    U64,
    Array,
    UndefinedBehaviourError,
    UnmodelledError,
    merged,
)

MAX_BYTES = 1 << 23


class Space(Enum):
    """The value is the distance between buffers. Only shared addresses fit in 32 bits."""

    GLOBAL = 1 << 40
    SHARED = 1 << 25


def space_of(kind):
    """Where a memref, a descriptor, a pointer or an integer address of this type points."""
    if kind.kind == "memref":
        space = kind.parameters.get("space")
        is_shared = space == 3 or getattr(space, "word", "") in ("workgroup", "slm")
    elif kind.kind == "tensor_desc":
        is_shared = kind.parameters.get("memory_space") == "slm"
    else:
        is_shared = kind.kind == "mem_desc" or kind.text == "!llvm.ptr<3>" or kind.bits == 32
    return Space.SHARED if is_shared else Space.GLOBAL


def stored_width(width):
    """An element of four bits shares its byte. Any other takes a power of two of whole bytes."""
    return 4 if width == 4 else max(8, 1 << (width - 1).bit_length())


@dataclass(eq=False)
class Buffer:
    start: int
    space: Space
    data: np.ndarray
    flags: np.ndarray
    # For an alloca: how often the writer of each byte had executed it.
    lives: np.ndarray | None = None

    def copy(self):
        return Buffer(self.start, self.space, self.data.copy(), self.flags.copy())


@dataclass
class Cells:
    """The elements that one access touches: element `index` from the byte address `base`, where `active`."""

    space: Space
    base: np.ndarray
    index: np.ndarray
    width: int
    active: np.ndarray
    subgroup: int = 0


class Memory:
    def __init__(self, buffers=()):
        self.buffers = [buffer.copy() for buffer in buffers]
        # Each access since the last barrier: the subgroup, the buffer, the bytes and whether it wrote them.
        self._accesses = []
        # Whether a byte that one subgroup wrote was touched by another between the same barriers.
        self.is_contested = False

    def synchronise(self):
        accesses, self._accesses = self._accesses, []
        writers = {}
        for subgroup, buffer, at, is_write in accesses:
            if is_write:
                if buffer not in writers:
                    writers[buffer] = np.zeros(len(buffer.data), np.int32)
                writers[buffer][at] = subgroup + 1
        for subgroup, buffer, at, _ in accesses:
            if buffer in writers and not self.is_contested:
                last = writers[buffer][at]
                self.is_contested = ((last != 0) & (last != subgroup + 1)).any()

    def allocate(self, size, space, skew=0):
        if not 0 <= size <= MAX_BYTES:
            raise UnmodelledError(f"a buffer of {size} bytes")
        start = (len(self.buffers) + 1) * space.value + space.value // 512 + skew
        self.buffers.append(Buffer(start, space, np.zeros(size, np.uint8), np.full(size, POISON)))
        return self.buffers[-1]

    def load(self, cells, lives):
        """Inactive elements are 0. `lives` counts the reader's executions of each alloca."""
        shape = np.broadcast_shapes(cells.base.shape, cells.index.shape, cells.active.shape)
        result = Array(np.zeros(shape, U64))
        for buffer, picked, at in self._parts(cells, shape):
            self._accesses.append((cells.subgroup, buffer, at, False))
            flags = buffer.flags[at]
            if buffer.lives is not None:
                flags = flags | (buffer.lives[at] < lives.get(buffer, 0)) * POISON
            result.bits[picked] = buffer.data[at].view(f"<u{at.shape[1]}")[:, 0]
            result.flags[picked] = merged(flags, 1)
        if cells.width == 4:
            result.bits >>= (cells.index % 2 * 4).astype(U64)
        if cells.width % 8:
            result.bits &= U64((1 << cells.width) - 1)
        return result

    def store(self, cells, value, lives):
        """A cell that gets different values from one store could keep any of them, so it is poison."""
        if cells.width == 4:
            self._store_halves(cells, value, lives)
            return
        for buffer, picked, at in self._parts(cells, value.shape):
            self._accesses.append((cells.subgroup, buffer, at, True))
            data = value.bits[picked].astype(f"<u{at.shape[1]}").view(np.uint8).reshape(at.shape)
            flags = value.flags[picked][:, None]
            buffer.data[at], buffer.flags[at] = data, flags
            buffer.flags[at[(buffer.data[at] != data) | (flags & POISON != 0)]] = POISON
            if buffer.lives is not None:
                buffer.lives[at] = lives.get(buffer, 0)

    def _store_halves(self, cells, value, lives):
        """The two halves of a byte share their flags."""
        for half in (0, 1):
            whole = replace(
                cells, index=cells.index // 2, width=8, active=cells.active & (cells.index % 2 == half)
            )
            kept = self.load(whole, lives).bits & U64(0xF0 >> 4 * half)
            self.store(whole, Array(kept | value.bits << U64(4 * half), value.flags), lives)

    def _parts(self, cells, shape):
        """Each buffer that is touched, with a mask of the elements in it and the places of their bytes."""
        size = max(stored_width(cells.width) // 8, 1)
        address = np.empty(shape, np.int64)
        address[...] = cells.base + (cells.index // 2 if cells.width == 4 else cells.index * size)
        waiting = np.empty(shape, bool)
        waiting[...] = cells.active
        while waiting.any():
            first = int(address.flat[waiting.argmax()])
            buffer = next((b for b in self.buffers if 0 <= first - b.start <= len(b.data) - size), None)
            if buffer is None:
                raise UndefinedBehaviourError(f"an access at {first:#x} lies outside every buffer")
            if buffer.space is not cells.space:
                raise UndefinedBehaviourError("an access is in the wrong address space")
            place = address - buffer.start
            picked = waiting & (place.view(U64) <= len(buffer.data) - size)
            yield buffer, picked, place[picked][:, None] + np.arange(size)
            waiting ^= picked

"""Values as arrays of bits, and the ways in which a run can end early."""

import ml_dtypes
import numpy as np

U64, I64 = np.uint64, np.int64

# The flags of an element. Each spreads to whatever is computed from the element.
POISON = np.uint8(1)
# A computed NaN or a sum that is zero: its value is fixed, but its bits are not.
LOOSE = np.uint8(2)
# The rounding is open: that of a sum depends on the order of its terms, or a fast-math flag allows it.
INEXACT = np.uint8(4)

FLOATS = {
    "f64": np.float64,
    "f32": np.float32,
    "tf32": np.float32,
    "f16": np.float16,
    "bf16": ml_dtypes.bfloat16,
    "f8E5M2": ml_dtypes.float8_e5m2,
    "f8E4M3FN": ml_dtypes.float8_e4m3fn,
    "f8E8M0FNU": ml_dtypes.float8_e8m0fnu,
    "f4E2M1FN": ml_dtypes.float4_e2m1fn,
}


class UndefinedBehaviourError(Exception):
    pass


class UnmodelledError(Exception):
    """The interpreter cannot tell what the program does."""


class Array:
    """A value in every lane. The first axis is the lane, and each element is a zero-extended encoding.

    A memref or a descriptor is a row of 64-bit fields, so that poison and control flow treat it as they
    treat a vector.
    """

    __slots__ = ("bits", "flags")

    def __init__(self, bits, flags=None):
        self.bits = bits
        self.flags = np.zeros(bits.shape, np.uint8) if flags is None else flags

    @property
    def shape(self):
        return self.bits.shape

    def __getitem__(self, index):
        return Array(self.bits[index], self.flags[index])

    def reshape(self, *shape):
        return Array(self.bits.reshape(shape), self.flags.reshape(shape))

    def moved(self, move):
        """The same elements in the places that a numpy function gives them."""
        return Array(move(self.bits), move(self.flags))

    def signed(self, width=64):
        return signed(self.bits, width)


def signed(bits, width):
    return bits.view(I64) if width == 64 else (bits.view(I64) << 64 - width) >> 64 - width


def wrapped(numbers, width):
    bits = numbers.astype(U64, copy=False)
    return bits if width == 64 else bits & U64((1 << width) - 1)


def width_of(kind):
    bits = kind.scalar.bits or (64 if kind.scalar.text.startswith("!llvm.ptr") else 0)
    if not 0 < bits <= 64:
        raise UnmodelledError(f"the type {kind}")
    return bits


def float_format(kind):
    if kind.scalar.text not in FLOATS:
        raise UnmodelledError(f"the type {kind}")
    return np.dtype(FLOATS[kind.scalar.text])


def decoded(bits, kind):
    """Floats as doubles."""
    form = float_format(kind)
    return bits.astype(f"u{form.itemsize}").view(form).astype(np.float64)


def encoded(numbers, kind):
    """The nearest floats of the type, or the integers wrapped to it."""
    if kind.scalar.kind != "float":
        return wrapped(numbers, width_of(kind))
    form = float_format(kind)
    return numbers.astype(form).view(f"u{form.itemsize}").astype(U64)


def literal(number, kind):
    """The encoding of one number from an attribute."""
    if kind.scalar.kind != "float":
        return int(number) % (1 << width_of(kind))
    return number.bits if hasattr(number, "bits") else int(encoded(np.array([float(number)]), kind)[0])


def computed(numbers, kind, flags):
    """The result of float arithmetic."""
    return Array(encoded(numbers, kind), flags | np.isnan(numbers) * LOOSE)


def poison(shape):
    return Array(np.zeros(shape, U64), np.full(shape, POISON))


def chosen(condition, first, second):
    condition = padded(condition, first.bits.ndim)
    return Array(np.where(condition, first.bits, second.bits), np.where(condition, first.flags, second.flags))


def joined(parts, axis=1):
    return Array(
        np.concatenate([p.bits for p in parts], axis), np.concatenate([p.flags for p in parts], axis)
    )


def padded(array, rank):
    """With unit axes at the end, so that a number for each lane broadcasts against a vector."""
    return array.reshape(array.shape + (1,) * (rank - array.ndim))


def merged(flags, axis):
    return np.bitwise_or.reduce(flags, axis)


def regrouped(value, old, new):
    """Each lane's bits, low bits first, cut into elements of another width."""
    lanes = len(value.bits)
    if old == new:
        return value.reshape(lanes, -1)
    if old > new and old % new == 0:
        shifts = np.arange(0, old, new, dtype=U64)
        bits = wrapped(value.bits.reshape(lanes, -1, 1) >> shifts, new)
        return Array(bits.reshape(lanes, -1), value.flags.reshape(lanes, -1).repeat(old // new, 1))
    if new % old:
        return regrouped(regrouped(value, old, 1), 1, new)
    parts = value.reshape(lanes, -1, new // old)
    return Array(merged(parts.bits << np.arange(0, new, old, dtype=U64), 2), merged(parts.flags, 2))

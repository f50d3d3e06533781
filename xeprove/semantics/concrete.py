"""The domain of a concrete run.

Each float op rounds as its type says. Where correct implementations may differ, as in the order of a
sum, a library function or a fast-math op, the result is an interval that holds all their answers.
"""

import math
import struct
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import reduce
from itertools import product
from typing import NoReturn, Self
from zlib import crc32

from xeprove.ir.core import Type
from xeprove.semantics import floats, integers
from xeprove.semantics.domain import PRODUCT, Domain, Operation
from xeprove.semantics.integers import wrapped
from xeprove.semantics.values import BrokenFlagError, InexactError, NotConstantError, Scalar
from xeprove.smt.terms import Int

# Over an interval of operands, these take their extreme values at its corners.
_MONOTONE = frozenset(
    {f"arith.{name}f" for name in ("add", "sub", "mul", "div", "neg", "ext", "trunc")}
    | {f"arith.{name}f" for name in ("maximum", "minimum", "maxnum", "minnum")}
    | {f"math.{name}" for name in ("exp", "exp2", "expm1", "log", "log2", "log10", "log1p", "sqrt", "rsqrt")}
    | {f"math.{name}" for name in ("tanh", "sinh", "erf", "erfc", "atan", "cbrt", "floor", "ceil", "fma")}
    | {"arith.fptosi", "arith.fptoui", "fits.fptosi", "fits.fptoui", PRODUCT}
)
# These are monotone away from zero.
_SIGN_SENSITIVE = frozenset({"math.absf", "math.isnan", "math.isinf", "math.isfinite"})
_HALF_PRODUCT = f"{PRODUCT}.f16.f16.f32"
_SPECIAL_VALUES = (0.0, -0.0, 1.0, -1.0, math.inf, -math.inf, math.nan, 0.5)
# The seeds of inputs that use every bit of their type, and of inputs that are mostly special values.
FULL_WIDTH, SPECIAL = 4, 6


@dataclass(frozen=True)
class Inputs:
    """The inputs of one concrete run."""

    # With seed 0, argument j holds 1000*j + its flat index. Any other seed gives scrambled values.
    seed: int = 0
    # The value of each integer argument and block id that `parameters` does not name.
    scalar: int = 0
    parameters: Mapping[str, int] = field(default_factory=dict)
    # Integer elements, by buffer and flat index, that hold something else.
    cells: Mapping[tuple[str, int], int] = field(default_factory=dict)

    @property
    def description(self) -> str:
        if self.seed == 0:
            return "argument j holds 1000*j + its flat index, wrapped to what its type holds exactly"
        kind = {FULL_WIDTH: "scrambled", SPECIAL: "zeros, infinities, NaNs and other extreme"}
        return f"the arguments hold {kind.get(self.seed, 'small scrambled')} values (seed {self.seed})"


class Inexact(int):
    """The bits of one possible result. Every other lies in [low, high], or is a NaN if those are.

    Integer arithmetic on such bits has no single answer, so it raises InexactError.
    """

    kind: Type
    low: float
    high: float
    # The parts of a word that was joined from some inexact pieces.
    pieces: tuple[Int, ...] = ()

    @classmethod
    def between(cls, bits: int, kind: Type, low: float, high: float) -> Self:
        value = cls(bits)
        value.kind, value.low, value.high = kind, low, high
        return value

    def _refuse(self, *_: object) -> NoReturn:
        raise InexactError

    __add__ = __radd__ = __sub__ = __rsub__ = __mul__ = __rmul__ = __neg__ = _refuse
    __floordiv__ = __rfloordiv__ = __mod__ = __rmod__ = __divmod__ = __rdivmod__ = _refuse
    __and__ = __rand__ = __or__ = __ror__ = __xor__ = __rxor__ = _refuse


def constant(value: Int) -> int:
    """A concrete run may be asked about an unknown id or index, but has no data for one."""
    if not isinstance(value, int):
        raise NotConstantError
    return value


def _bounds(bits: Int, kind: Type) -> tuple[floats.Number, floats.Number]:
    if isinstance(bits, Inexact):
        if bits.pieces or bits.kind != kind:
            raise InexactError
        return bits.low, bits.high
    value = floats.decode(constant(bits), kind) if kind.kind == "float" else constant(bits)
    return value, value


def _result(kind: Type, low: floats.Number, high: floats.Number, slack: float, is_exact: bool) -> int:
    """The rounded result of an op whose unrounded one lies in [low, high], give or take the slack."""
    if low != low:
        return Inexact.between(floats.encode(math.nan, kind), kind, math.nan, math.nan)
    if is_exact and not slack:
        return floats.encode(low, kind)
    middle = low if low == high else float(low) / 2 + float(high) / 2
    low, high = (floats.decode(floats.encode(end, kind), kind) for end in (low - slack, high + slack))
    if not math.isfinite(high - low) and low != high:
        raise InexactError
    return Inexact.between(floats.encode(middle, kind), kind, low, high)


def _slack(operation: Operation, operands: Sequence[floats.Number], result: floats.Number) -> float:
    """How far from the true result that of a correct implementation may be, before it is rounded."""
    name, flags, kind = operation.name, operation.fastmath, operation.result
    if not math.isfinite(result):
        return 0.0
    size, digits = abs(float(result)), floats.precision(kind)
    if name == PRODUCT:
        return abs(floats.decode(floats.encode(result, kind), kind) - float(result))
    if "afn" in flags and (name in floats.LIBRARY or name in ("math.sqrt", "arith.divf")):
        # Only an exponential keeps its relative precision near zero.
        scale = size if name.startswith("math.exp") else size + 1
        return scale * 2.0 ** -(digits // 2) + floats.smallest(kind)
    if flags & {"reassoc", "contract", "arcp"} and name in ("arith.addf", "arith.subf", "math.fma"):
        size += sum(abs(float(operand)) for operand in operands)
    elif name not in floats.LIBRARY and not (
        flags & {"reassoc", "contract", "arcp"} and name in ("arith.mulf", "arith.divf")
    ):
        return 0.0
    return size * 2.0 ** (3 - digits) + floats.smallest(kind)


class Concrete(Domain):
    def __init__(self, inputs: Inputs, tick: Callable[[], None]) -> None:
        super().__init__(tick)
        self.inputs = inputs
        # The parameters that the run has looked at.
        self.used: dict[str, int] = {}

    def parameter(self, name: str, low: int, high: int, usual: int | None = None) -> Int:
        value = self.inputs.parameters.get(name, self.inputs.scalar if usual is None else usual)
        self.used[name] = max(low, min(value, high))
        return self.used[name]

    def content(self, name: str, number: int, kind: Type, offset: Int, bits: int) -> Int:
        position, within = divmod(constant(offset), kind.bits)
        return wrapped(self._element(name, number, kind, position) >> within, bits)

    def _element(self, name: str, number: int, kind: Type, position: int) -> int:
        seed, is_float = self.inputs.seed, kind.kind == "float"
        if not is_float and (name, position) in self.inputs.cells:
            return self.inputs.cells[name, position]
        scrambled = crc32(f"{seed} {number} {position}".encode()) * 0x9E3779B97F4A7C15 >> 32
        plain = 1000 * number + position
        if not is_float:
            extremes = (0, 1, -1, *integers.limits(kind.bits))
            # Odd seeds give positive values only, which suit logarithms, divisors and offsets.
            small = scrambled % 16 if seed % 2 else scrambled % 61 - 30
            return {0: plain, FULL_WIDTH: scrambled, SPECIAL: extremes[scrambled % 5]}.get(seed, small)
        if kind.text == "f8E8M0FNU":
            return 126 + (plain if seed == 0 else scrambled) % 3
        count = min(2 ** floats.precision(kind), 128)
        least = 1 if seed % 2 else 1 - count // 2
        value = (least + scrambled % count) / max(count // 4, 1)
        if seed == 0:
            value = plain % 2 ** floats.precision(kind)
        elif seed == FULL_WIDTH and kind.bits > 8:
            value = (scrambled % 2**54 / 2**53 - 1) * 2 ** (scrambled % 7)
        elif seed == SPECIAL and kind.bits > 8:
            value = _SPECIAL_VALUES[scrambled % len(_SPECIAL_VALUES)]
        return floats.encode(value, kind)

    def unspecified(self, bits: int, is_source: bool) -> Scalar:
        """Its bits are an ordinary number in every type, and one that no input is likely to hold."""
        filler = int.from_bytes((b"\x41", b"\xc2")[self.inputs.seed % 2] * (bits // 8 + 1))
        return Scalar(wrapped(filler, bits), is_unspecified=True)

    def operate(self, operation: Operation, operands: Sequence[Int]) -> Int:
        name, kind, flags = operation.name, operation.result, operation.fastmath
        if name in integers.SHIFTS:
            return integers.wrap(
                integers.SHIFTS[name](operands[0], 1 << constant(operands[1]), kind.bits), kind.bits
            )
        if name == PRODUCT and (exact := _exact_product(operation, operands)) is not None:
            return exact
        bounds = list(map(_bounds, operands, operation.operands))
        is_exact = Inexact not in map(type, operands)
        corners = [tuple(low for low, _ in bounds)] if is_exact else _corners(operation, bounds)
        results = [floats.evaluate(operation, corner) for corner in corners]
        numbers = (*corners[0], results[0])
        if ("nnan" in flags and any(map(math.isnan, numbers))) or (
            "ninf" in flags and any(map(math.isinf, numbers))
        ):
            raise InexactError if any(low < high for low, high in bounds) else BrokenFlagError
        may_be_rearranged = kind.kind == "float" and flags & {"reassoc", "contract", "arcp", "ninf"}
        if may_be_rearranged and any(abs(float(result)) > floats.largest(kind) for result in results):
            # Computed in another way, the value might not overflow.
            raise InexactError
        if kind.kind != "float":
            if len(set(results)) > 1:
                raise InexactError
            return wrapped(int(results[0]), kind.bits)
        if len({result != result for result in results}) > 1:
            raise InexactError
        slack = max(_slack(operation, corner, result) for corner, result in zip(corners, results))
        is_exact = is_exact and not ("nsz" in flags and results[0] == 0)
        return _result(kind, min(results), max(results), slack, is_exact)

    def reduce(self, operation: Operation, operands: Sequence[Int]) -> Int:
        if operation.name not in ("arith.addf", "arith.mulf"):
            return reduce(lambda a, b: self.operate(operation, (a, b)), operands)
        kind = operation.result
        lows, highs = (list(map(float, ends)) for ends in zip(*(_bounds(x, kind) for x in operands)))
        if not all(map(math.isfinite, lows + highs)):
            raise InexactError
        sizes = [max(abs(low), abs(high)) for low, high in zip(lows, highs)]
        error = len(operands) * 2.0 ** (1 - floats.precision(kind))
        if operation.name == "arith.addf":
            if sum(sizes) * (1 + error) > floats.largest(kind):
                raise InexactError
            low, high = math.fsum(lows), math.fsum(highs)
            is_exact = lows == highs and floats.sums_exactly(lows, kind)
            slack = 0.0 if is_exact else math.expm1(min(error, 50)) * sum(sizes)
            return _result(kind, low, high, slack, is_exact and low != 0)
        # No partial product may overflow or lose digits to underflow.
        most, least = (math.prod(filter(None, (end(size, 1) for size in sizes))) for end in (max, min))
        if lows != highs or most > floats.largest(kind) / 2 or least < floats.smallest(kind) / error:
            raise InexactError
        odd_parts = ((top := abs(x.as_integer_ratio()[0])) // (top & -top) for x in lows if x)
        is_exact, result = math.prod(odd_parts) < 2 ** floats.precision(kind), math.prod(lows)
        return _result(
            kind, result, result, 0.0 if is_exact else math.expm1(min(error, 50)) * abs(result), is_exact
        )

    def join(self, pieces: Sequence[Int], bits: int) -> Int:
        word = constant(super().join([int(constant(piece)) for piece in pieces], bits))
        if Inexact not in map(type, pieces):
            return word
        inexact = Inexact(word)
        inexact.pieces = tuple(pieces)
        return inexact

    def split(self, word: Int, bits: int, count: int) -> tuple[Int, ...]:
        is_joined = isinstance(word, Inexact) and len(word.pieces) == count
        return word.pieces if isinstance(word, Inexact) and is_joined else super().split(word, bits, count)


def _exact_product(operation: Operation, operands: Sequence[Int]) -> int | None:
    """A short cut for most terms of a matrix product: two f16 values multiply exactly in f32."""
    if (
        operation.plain_symbol != _HALF_PRODUCT
        or type(operands[0]) is not int
        or type(operands[1]) is not int
    ):
        return None
    a, b = struct.unpack("2e", struct.pack("2h", *operands))
    return int(struct.unpack("i", struct.pack("f", a * b))[0]) if math.isfinite(a * b) else None


def _corners(
    operation: Operation, bounds: Sequence[tuple[floats.Number, floats.Number]]
) -> list[tuple[floats.Number, ...]]:
    """Operands at which an operation takes its extreme values over the intervals."""
    name = operation.name
    if name == "arith.cmpf":
        (a, b), (c, d) = bounds
        is_clear = not (a <= d and c <= b) or a == b == c == d
    elif name in _SIGN_SENSITIVE or name in ("arith.divf", "math.rsqrt"):
        is_clear = not bounds[-1][0] <= 0 <= bounds[-1][1]
    else:
        is_clear = name in _MONOTONE
    if not is_clear:
        raise InexactError
    return list(product(*(dict.fromkeys(ends) for ends in bounds)))


def differ(a: Int, b: Int) -> bool:
    """Whether two elements differ under every implementation."""
    inexact = a if isinstance(a, Inexact) else b
    if not isinstance(inexact, Inexact):
        return a != b
    if inexact.pieces:
        raise InexactError
    (low, high), (other_low, other_high) = _bounds(a, inexact.kind), _bounds(b, inexact.kind)
    if math.isnan(low) or math.isnan(other_low):
        return math.isnan(low) != math.isnan(other_low)
    return high < other_low or other_high < low

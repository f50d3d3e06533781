"""Floats as numbers: their formats, and what each op computes in a concrete run."""

import math
import operator
import struct
from collections.abc import Callable
from fractions import Fraction
from typing import Any

from xeprove.ir.core import Type

# A float is a Python float, or an exact int or Fraction inside a sum that may be reassociated.
Number = float | int | Fraction

# The bits of the significand, and the largest exponent.
FORMATS = {"f16": (11, 15), "bf16": (8, 127), "tf32": (11, 127), "f32": (24, 127), "f64": (53, 1023)}
# struct's codes for the float, and for an integer of its width. bf16 is the upper half of an f32.
_PACKING = {"f16": ("e", "h"), "f64": ("d", "q"), **dict.fromkeys(("bf16", "tf32", "f32"), ("f", "i"))}


class _NotANumber(float):
    """A NaN that remembers its bits."""

    bits: int


def precision(kind: Type) -> int:
    return FORMATS.get(kind.text, (2, 0))[0]


def as_float(value: Number) -> float:
    try:
        return value if isinstance(value, float) else float(value)
    except OverflowError:
        return math.inf if value > 0 else -math.inf


def rounded(value: Number, kind: Type) -> float:
    """The nearest value of the type, ties to even."""
    value = as_float(value)
    if kind.text not in FORMATS or kind.text == "f64" or value == 0 or not math.isfinite(value):
        return value
    digits, largest = FORMATS[kind.text]
    exponent = max(math.frexp(value)[1], 2 - largest)
    if exponent <= largest + 1:
        nearest = math.ldexp(round(math.ldexp(value, digits - exponent)), exponent - digits)
        if abs(nearest) < 2.0 ** (largest + 1):
            return math.copysign(nearest, value)
    return math.copysign(math.inf, value)


def to_bits(value: Number, kind: Type) -> int:
    """The encoding, as a signed integer."""
    if isinstance(value, _NotANumber):
        return value.bits
    real, whole = _PACKING[kind.text]
    bits: int = struct.unpack(whole, struct.pack(real, rounded(value, kind)))[0]
    return bits >> 16 if kind.text == "bf16" else bits


def from_bits(bits: int, kind: Type) -> float:
    real, whole = _PACKING[kind.text]
    value: float = struct.unpack(real, struct.pack(whole, bits << 16 if kind.text == "bf16" else bits))[0]
    if math.isnan(value):
        value = _NotANumber(value)
        value.bits = bits
    return value


def exact(value: Number) -> Number:
    if isinstance(value, float) and math.isfinite(value):
        return int(value) if value.is_integer() else Fraction(value)
    return value


def _divide(a: float, b: float) -> float:
    return a / b if b else a * math.copysign(math.inf, b)


def _extreme(choose: Callable[..., float], ignores_nan: bool) -> Callable[[float, float], float]:
    def extreme(a: float, b: float) -> float:
        if math.isnan(a) or math.isnan(b):
            return (b if math.isnan(a) else a) if ignores_nan else math.nan
        return choose(a, b, key=lambda x: (x, math.copysign(1, x)))

    return extreme


def _logarithm(function: Callable[[float], float], pole: float = 0) -> Callable[[float], float]:
    return lambda x: -math.inf if x == pole else function(x)


def _integral(function: Callable[[float], int]) -> Callable[[float], float]:
    return lambda x: math.copysign(function(x), x) if math.isfinite(x) else x


_LIBRARY = (
    *("acos", "acosh", "asin", "asinh", "atan", "atan2", "atanh", "cbrt", "copysign", "cos", "cosh"),
    *("erf", "erfc", "exp", "exp2", "expm1", "sin", "sinh", "sqrt", "tan", "tanh"),
)
OPERATIONS: dict[str, Callable[..., Any]] = {
    "arith.addf": operator.add,
    "arith.subf": operator.sub,
    "arith.mulf": operator.mul,
    "arith.divf": _divide,
    "arith.remf": math.fmod,
    "arith.negf": operator.neg,
    "arith.maximumf": _extreme(max, False),
    "arith.minimumf": _extreme(min, False),
    "arith.maxnumf": _extreme(max, True),
    "arith.minnumf": _extreme(min, True),
    "arith.extf": float,
    "arith.truncf": float,
    **{f"math.{name}": getattr(math, name) for name in _LIBRARY},
    "math.absf": abs,
    "math.ceil": _integral(math.ceil),
    "math.floor": _integral(math.floor),
    "math.trunc": _integral(math.trunc),
    "math.roundeven": _integral(round),
    "math.round": _integral(lambda x: math.floor(abs(Fraction(x)) + Fraction(1, 2))),
    "math.log": _logarithm(math.log),
    "math.log2": _logarithm(math.log2),
    "math.log10": _logarithm(math.log10),
    "math.log1p": _logarithm(math.log1p, -1),
    "math.rsqrt": lambda x: _divide(1, math.sqrt(x)),
    "math.powf": math.pow,
    "math.fpowi": math.pow,
    "math.fma": lambda a, b, c: exact(a) * exact(b) + exact(c),
    "vector.fma": lambda a, b, c: exact(a) * exact(b) + exact(c),
    "math.isnan": math.isnan,
    "math.isinf": math.isinf,
    "math.isfinite": math.isfinite,
}

# arith.cmpf's predicates 1 to 7 are false on a NaN, and 8 to 14 are true on one.
_ORDERINGS = (operator.eq, operator.gt, operator.ge, operator.lt, operator.le, operator.ne)


def compare(predicate: int, a: float, b: float) -> bool:
    if math.isnan(a) or math.isnan(b):
        return predicate >= 8
    if predicate in (0, 7, 14, 15):
        return predicate in (7, 15)
    return bool(_ORDERINGS[(predicate - 1) % 7](a, b))


def evaluate(name: str, operands: list[float]) -> Any:
    """The op's result before it is rounded."""
    try:
        return OPERATIONS[name](*operands)
    except ValueError:
        return math.nan
    except OverflowError:
        return math.inf

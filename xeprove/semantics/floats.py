"""Float formats, and what each op computes on numbers, as IEEE 754 and the OCP microscaling formats say."""

import math
import operator
import struct
from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import cache

from xeprove.ir.core import Type
from xeprove.semantics.domain import PRODUCT, Operation
from xeprove.semantics.values import InexactError

Number = float | int | Fraction

# The bits of the significand, and the largest exponent.
_WIDE = {"f16": (11, 15), "bf16": (8, 127), "tf32": (11, 127), "f32": (24, 127), "f64": (53, 1023)}
# struct's codes for the float, and for an integer of its width. bf16 is the upper half of an f32.
_PACKING = {"f16": ("e", "h"), "f64": ("d", "q"), **dict.fromkeys(("bf16", "tf32", "f32"), ("f", "i"))}
_NARROW = frozenset(
    {"f8E5M2", "f8E4M3", "f8E4M3FN", "f8E5M2FNUZ", "f8E4M3FNUZ", "f8E4M3B11FNUZ", "f8E3M4", "f8E8M0FNU"}
    | {"f6E2M3FN", "f6E3M2FN", "f4E2M1FN"}
)


def has_format(kind: Type) -> bool:
    return kind.text in _WIDE or kind.text in _NARROW


def precision(kind: Type) -> int:
    """The bits of the significand. A narrow type's name gives all but the leading one."""
    return _WIDE[kind.text][0] if kind.text in _WIDE else int(kind.text.partition("M")[2][0]) + 1


@cache
def _narrow_values(name: str, bits: int) -> tuple[float, ...]:
    """The value of each encoding."""
    # These take a tenth of a second to import, and few kernels need them.
    import ml_dtypes
    import numpy

    dtype = getattr(ml_dtypes, f"float{bits}_{name[2:].lower()}")
    with numpy.errstate(all="ignore"):
        return tuple(numpy.arange(2**bits, dtype=numpy.uint8).view(dtype).astype(float).tolist())


def largest(kind: Type) -> float:
    if kind.text in _NARROW:
        return max(filter(math.isfinite, _narrow_values(kind.text, kind.bits)))
    digits, exponent = _WIDE[kind.text]
    return math.ldexp(2 - 2.0 ** (1 - digits), exponent)


def smallest(kind: Type) -> float:
    """The least positive value."""
    if kind.text in _NARROW:
        return min(value for value in _narrow_values(kind.text, kind.bits) if value > 0)
    digits, exponent = _WIDE[kind.text]
    return math.ldexp(1, 2 - exponent - digits)


def holds_all_of(wide: Type, narrow: Type) -> bool:
    """Whether every value of one type is a value of another."""
    has_range = largest(wide) >= largest(narrow) and smallest(wide) <= smallest(narrow)
    return wide == narrow or (has_range and precision(wide) >= precision(narrow) and wide.bits > 8)


def decode(bits: int, kind: Type) -> float:
    if kind.text in _NARROW:
        return _narrow_values(kind.text, kind.bits)[bits]
    real, whole = _PACKING[kind.text]
    value: float = struct.unpack(real, struct.pack(whole, bits << 16 if kind.text == "bf16" else bits))[0]
    return value


def encode(value: Number, kind: Type) -> int:
    """The bits, as a signed integer, of the nearest value of the type. A tie goes to the even one."""
    if kind.text in _NARROW:
        code = _narrow_code(value, kind)
        return code - (code >> kind.bits - 1 << kind.bits)
    real, whole = _PACKING[kind.text]
    bits: int = struct.unpack(whole, struct.pack(real, _rounded(value, kind)))[0]
    return bits >> 16 if kind.text == "bf16" else bits


def literal(value: float, kind: Type) -> int:
    """The bits of a constant that is printed in decimal, and so is only near a value of its type."""
    if kind.text not in _NARROW:
        return encode(value, kind)
    values = filter(math.isfinite, _narrow_values(kind.text, kind.bits))
    return encode(value if value == 0 else min(values, key=lambda x: abs(x - value)), kind)


def _rounded(value: Number, kind: Type) -> float:
    if value == 0 or (isinstance(value, float) and not math.isfinite(value)):
        return float(value)
    digits, top = _WIDE[kind.text]
    if not -(2 << top) < value < 2 << top:
        return math.inf if value > 0 else -math.inf
    step = max(math.frexp(value)[1], 2 - top) - digits
    units = round(math.ldexp(value, -step) if isinstance(value, float) else value / Fraction(2) ** step)
    if abs(units).bit_length() + step > top + 1:
        return math.copysign(math.inf, units)
    return math.copysign(math.ldexp(units, step), -1 if value < 0 else 1)


@cache
def _narrow_codes(name: str, bits: int) -> dict[str, int]:
    """The first encoding of each value, by its text, which tells the two zeros apart and makes NaNs equal."""
    return {repr(value): code for code, value in reversed(list(enumerate(_narrow_values(name, bits))))}


def _narrow_code(value: Number, kind: Type) -> int:
    if (code := _narrow_codes(kind.text, kind.bits).get(repr(float(value)))) is not None:
        return code
    # Implementations differ on whether an overflow saturates, and on how a bare exponent is rounded.
    if not -largest(kind) <= value <= largest(kind) or kind.text == "f8E8M0FNU":
        raise InexactError
    is_negative = math.copysign(1, value) < 0
    values = _narrow_values(kind.text, kind.bits)
    below = max(x for x in values if x <= value)
    above = min(x for x in values if x >= value)
    return min(
        (n for n, x in enumerate(values) if x in (below, above)),
        key=lambda n: (
            abs(Fraction(values[n]) - Fraction(value)),
            n % 2,
            (math.copysign(1, values[n]) < 0) != is_negative,
        ),
    )


def _divide(a: float, b: float) -> float:
    return a / b if b else a * math.copysign(math.inf, b)


def _extreme(choose: Callable[..., float], ignores_nan: bool) -> Callable[[float, float], float]:
    def extreme(a: float, b: float) -> float:
        if math.isnan(a) or math.isnan(b):
            return (b if math.isnan(a) else a) if ignores_nan else math.nan
        if ignores_nan and a == b == 0 and math.copysign(1, a) != math.copysign(1, b):
            raise InexactError
        return choose(a, b, key=lambda x: (x, math.copysign(1, x)))

    return extreme


def _integral(function: Callable[[float], int]) -> Callable[[float], float]:
    return lambda x: math.copysign(function(x), x) if math.isfinite(x) else x


def _fused(a: float, b: float, c: float) -> Number:
    if not all(map(math.isfinite, (a, b, c))):
        return a * b + c
    return (Fraction(a) * Fraction(b) + Fraction(c)) or a * b + c


def _from_numpy(name: str) -> Callable[..., float]:
    """numpy gives infinities and NaNs where Python's own functions raise."""

    def function(*operands: float) -> float:
        import numpy

        with numpy.errstate(all="ignore"):
            return float(getattr(numpy, name)(*map(float, operands)))

    return function


# A library computes these to within a few units in the last place.
LIBRARY: dict[str, Callable[..., float]] = {
    **{
        f"math.a{name}": _from_numpy(f"arc{name}")
        for name in ("cos", "cosh", "sin", "sinh", "tan", "tan2", "tanh")
    },
    **{f"math.{name}": _from_numpy(name) for name in ("cos", "cosh", "sin", "sinh", "tan", "tanh", "cbrt")},
    **{
        f"math.{name}": _from_numpy(name)
        for name in ("exp", "exp2", "expm1", "log", "log2", "log10", "log1p")
    },
    "math.erf": math.erf,
    "math.erfc": math.erfc,
    "math.rsqrt": lambda x: _divide(1, _from_numpy("sqrt")(x)),
    "math.powf": _from_numpy("power"),
    "math.fpowi": _from_numpy("power"),
}
# Each gives its result before that is rounded to the type.
OPERATIONS: dict[str, Callable[..., Number]] = {
    **LIBRARY,
    "arith.addf": operator.add,
    "arith.subf": operator.sub,
    "arith.mulf": operator.mul,
    "arith.divf": _divide,
    "arith.remf": _from_numpy("fmod"),
    "arith.negf": operator.neg,
    "arith.maximumf": _extreme(max, False),
    "arith.minimumf": _extreme(min, False),
    "arith.maxnumf": _extreme(max, True),
    "arith.minnumf": _extreme(min, True),
    "arith.extf": float,
    "arith.truncf": float,
    "arith.sitofp": int,
    "arith.uitofp": int,
    "math.absf": abs,
    "math.copysign": math.copysign,
    "math.sqrt": _from_numpy("sqrt"),
    "math.ceil": _integral(math.ceil),
    "math.floor": _integral(math.floor),
    "math.trunc": _integral(math.trunc),
    "math.roundeven": _integral(round),
    "math.round": _integral(lambda x: math.floor(abs(Fraction(x)) + Fraction(1, 2))),
    "math.fma": _fused,
    "math.isnan": math.isnan,
    "math.isinf": math.isinf,
    "math.isfinite": math.isfinite,
}

# arith.cmpf's predicates 1 to 7 are false on a NaN, and 8 to 14 are true on one.
_ORDERINGS = (operator.eq, operator.gt, operator.ge, operator.lt, operator.le, operator.ne)


def _compare(predicate: int, a: Number, b: Number) -> bool:
    if math.isnan(a) or math.isnan(b):
        return predicate >= 8
    if predicate in (0, 7, 14, 15):
        return predicate in (7, 15)
    return bool(_ORDERINGS[(predicate - 1) % 7](a, b))


def evaluate(operation: Operation, operands: Sequence[Number]) -> Number:
    """The result of an operation before it is rounded. A conversion to an integer truncates."""
    if operation.name == "arith.cmpf":
        return _compare(int(operation.variant), *operands)
    if operation.variant:
        raise InexactError
    if operation.name in ("arith.fptosi", "arith.fptoui"):
        return math.trunc(operands[0]) if math.isfinite(operands[0]) else 0
    if operation.name in ("fits.fptosi", "fits.fptoui"):
        bits = operation.operands[1].bits
        low = -(2 ** (bits - 1)) if operation.name == "fits.fptosi" else 0
        return low - 1 < operands[0] < low + 2**bits
    return math.prod(operands) if operation.name == PRODUCT else OPERATIONS[operation.name](*operands)


def numbers_of(operation: Operation, operands: Sequence[int]) -> list[Number]:
    return [decode(x, kind) if kind.kind == "float" else x for x, kind in zip(operands, operation.operands)]


def sums_exactly(values: Sequence[float], kind: Type) -> bool:
    """Whether every partial sum of the values, in any order, is a value of the type."""
    if not all(map(math.isfinite, values)):
        return False
    ratios = [value.as_integer_ratio() for value in values if value]
    quantum = min(((top & -top) / bottom for top, bottom in ratios), default=1.0)
    return sum(map(abs, values)) <= min(quantum * 2 ** precision(kind) - quantum, largest(kind))

"""Steps that compute element by element."""

from xeprove.fuzz.generator import accesses, constants, scalars
from xeprove.fuzz.generator.axes import Tiling
from xeprove.fuzz.generator.builder import KernelBuilder, Operand, bits, is_float
from xeprove.ir.core import Value


def _named(dialect: str, names: str) -> tuple[str, ...]:
    return tuple(f"{dialect}.{name}" for name in names.split())


_FLOAT_UNARY = (
    "arith.negf",
    *_named("math", "absf acos acosh asin asinh atan atanh cbrt ceil cos cosh erf erfc exp exp2 expm1"),
    *_named("math", "floor log log10 log1p log2 round roundeven rsqrt sin sinh sqrt tan tanh trunc"),
)
_FLOAT_BINARY = _named("arith", "addf subf mulf divf remf maximumf minimumf maxnumf minnumf") + _named(
    "math", "atan2 copysign powf"
)
_INT_BINARY = _named("arith", "addi subi muli andi ori xori maxsi maxui minsi minui")
# These are undefined for some right operands, so they get a constant.
_INT_PARTIAL = _named("arith", "divsi divui ceildivsi ceildivui floordivsi remsi remui shli shrsi shrui")
_ELEMENTS = ("f32", "i32", "f16", "i16", "bf16", "i8", "f64", "i64", *constants.IN_REGISTERS)
# The number of `olt` among the predicates of arith.cmpf.
_ORDERED_LESS = 4


def unary(b: KernelBuilder, tiling: Tiling, element: str, operand: Operand) -> Value:
    name = b.pick("unary.op", _FLOAT_UNARY, 0.6) if is_float(element) else "math.absi"
    return b.tiled(name, [operand(tiling, element)], tiling, element)


def binary(b: KernelBuilder, tiling: Tiling, element: str, operand: Operand) -> Value:
    floats = (*_FLOAT_BINARY, "math.fma", "vector.fma", "math.fpowi")
    integers = _INT_BINARY if element == "i1" else _INT_BINARY + _INT_PARTIAL
    name = b.pick("binary.op", floats if is_float(element) else integers, 0.7)
    left = operand(tiling, element)
    if name == "math.fpowi":
        right = constants.splat(b, tiling, "i32", 1)
    elif name in _INT_PARTIAL:
        right = constants.splat(b, tiling, element)
    else:
        right = accesses.source(b, tiling, element, "rhs")
    return b.tiled(name, [left, right, left] if name.endswith(".fma") else [left, right], tiling, element)


def conversion(b: KernelBuilder, tiling: Tiling, element: str, operand: Operand) -> Value:
    source = b.pick("conversion.from", [each for each in _ELEMENTS if each != element])
    if source in constants.IN_REGISTERS:
        b.features.add(f"{source} elements")
    value = operand(tiling, source)
    has_the_bits = bits(source) == bits(element) and "index" not in (source, element)
    if has_the_bits and not is_float(element) and b.flip("conversion.bits", 0.3):
        return b.tiled("arith.bitcast", [value], tiling, element)
    return constants.cast(b, value, tiling, element, not b.flip("conversion.unsigned", 0.3))


def narrowing(b: KernelBuilder, tiling: Tiling, element: str, operand: Operand) -> Value | None:
    """Through a small float and back."""
    if not (b.forms.has_scaled_dpas and element in ("f16", "bf16", "f32")):
        return None
    small = b.pick("narrowing.to", constants.SMALL_FLOATS)
    name = "xegpu.truncf" if element != "f32" and b.flip("narrowing.by XeGPU", 0.3) else "arith.truncf"
    return b.tiled("arith.extf", [b.tiled(name, [operand(tiling, element)], tiling, small)], tiling, element)


def selection(b: KernelBuilder, tiling: Tiling, element: str, operand: Operand) -> Value:
    left, right = operand(tiling, element), accesses.source(b, tiling, element, "rhs")
    if b.feature("scalar condition", 0.15):
        mask = b.compare("eq", scalars.below(b, 2, "selection"), b.index(0))
    elif not is_float(element):
        mask = b.compare("slt", right, left, b.produced(tiling))
    elif test := b.pick("selection.test", ("", "math.isnan", "math.isinf", "math.isfinite"), 0.3):
        mask = b.tiled(test, [right], tiling, "i1")
        # The main operand is the one that ordinary numbers select.
        left, right = (left, right) if test == "math.isfinite" else (right, left)
    else:
        mask = b.tiled("arith.cmpf", [right, left], tiling, "i1", predicate=_ORDERED_LESS)
    return b.tiled("arith.select", [mask, left, right], tiling, element)

"""Elementwise float ops. Each is computed in double precision and rounded once."""

import math
import re
from functools import partial, reduce

import numpy as np

from tests.validation.oracle.dialects.integers import ORDERS
from tests.validation.oracle.table import MEANINGS, means
from tests.validation.oracle.values import (
    INEXACT,
    LOOSE,
    POISON,
    U64,
    Array,
    UnmodelledError,
    computed,
    decoded,
    encoded,
    width_of,
)

_PREDICATES = "false oeq ogt oge olt ole one ord ueq ugt uge ult ule une uno true"


def maximum(x, y):
    """A NaN wins, and -0 is less than +0."""
    return np.where(x == y, np.where(np.signbit(x), y, x), np.maximum(x, y))


def minimum(x, y):
    return -maximum(-x, -y)


_ARITH = {
    "addf": np.add,
    "subf": np.subtract,
    "mulf": np.multiply,
    "divf": np.divide,
    "remf": np.fmod,
    "maximumf": maximum,
    "minimumf": minimum,
    "maxnumf": np.fmax,
    "minnumf": np.fmin,
    "extf": np.positive,
}
_SAME_IN_NUMPY = "exp exp2 expm1 log log2 log10 log1p sqrt cbrt sin cos tan sinh cosh tanh floor ceil trunc"
_MATH = {
    **{name: getattr(np, name) for name in _SAME_IN_NUMPY.split()},
    **{
        f"a{name}": getattr(np, f"arc{name}")
        for name in ("sin", "cos", "tan", "tan2", "sinh", "cosh", "tanh")
    },
    "rsqrt": lambda x: 1 / np.sqrt(x),
    "powf": np.power,
    "roundeven": np.rint,
    "round": lambda x: np.trunc(x + np.copysign(0.5, x)),
    "erf": np.vectorize(math.erf, otypes=[float]),
    "fma": lambda x, y, z: x * y + z,
}
_LIBRARY = {**_MATH, "divide": np.divide, "powr": np.power, "pow": np.power, "rint": np.rint}


def _operand_flags(op, operands, numbers):
    """The flags of the operands, and those that the op's fast-math flags add for these numbers."""
    flags = reduce(np.bitwise_or, [each.flags for each in operands])
    promised = getattr(op.attributes.get("fastmath") or op.attributes.get("fastmathFlags"), "body", "none")
    for word, test in (("nnan", np.isnan), ("ninf", np.isinf)):
        if word in promised or promised == "fast":
            flags = flags | np.any([test(each) for each in numbers], 0) * POISON
    if re.search("fast|contract|reassoc|arcp", promised):
        return flags | INEXACT
    return flags | LOOSE if "nsz" in promised else flags


def _elementwise(function, subgroup, op, *operands):
    numbers = [decoded(each.bits, op.operands[0].type) for each in operands]
    result = function(*numbers)
    flags = _operand_flags(op, operands, [*numbers, result])
    if function in (np.fmax, np.fmin):
        flags = flags | ((numbers[0] == 0) & (numbers[1] == 0)) * LOOSE
    return computed(result, op.results[0].type, flags)


MEANINGS.update({f"arith.{name}": partial(_elementwise, each) for name, each in _ARITH.items()})
MEANINGS.update({f"math.{name}": partial(_elementwise, each) for name, each in _MATH.items()})
MEANINGS["vector.fma"] = MEANINGS["math.fma"]


@means("library call")
def library_call(subgroup, op, *operands):
    """A call of an OpenCL function by its mangled name. A native one counts as the function itself."""
    mangled = re.fullmatch(r"@_Z(\d+)(\w+)", op.attributes["callee"])
    name = (
        mangled[2][: int(mangled[1])].removeprefix("__spirv_ocl_").removeprefix("native_") if mangled else ""
    )
    if name in ("fabs", "copysign"):
        return sign_op(subgroup, op, *operands)
    if name not in _LIBRARY:
        raise UnmodelledError(f"a call of {op.attributes['callee']}")
    return _elementwise(_LIBRARY[name], subgroup, op, *operands)


@means("arith.negf", "math.absf", "math.copysign")
def sign_op(subgroup, op, *operands):
    kind = op.results[0].type
    sign, bits = U64(1 << width_of(kind) - 1), operands[0].bits
    if op.name == "arith.negf":
        bits = bits ^ sign
    else:
        bits = bits & ~sign | (operands[1].bits & sign if operands[1:] else U64(0))
    return Array(bits, _operand_flags(op, operands, [decoded(each.bits, kind) for each in operands]))


@means("arith.truncf", "xegpu.truncf")
def narrow(subgroup, op, a):
    if op.attributes.get("roundingmode", 0) != 0:
        raise UnmodelledError("a rounding mode other than to nearest even")
    return _elementwise(np.positive, subgroup, op, a)


@means("math.isnan", "math.isinf", "math.isfinite")
def classify(subgroup, op, a):
    numbers = decoded(a.bits, op.operands[0].type)
    holds = getattr(np, op.name.removeprefix("math."))(numbers)
    return Array(holds.astype(U64), _operand_flags(op, [a], [numbers]) & POISON)


@means("arith.cmpf")
def compare(subgroup, op, a, b):
    name = _PREDICATES.split()[op.attributes["predicate"]]
    x, y = (decoded(each.bits, op.operands[0].type) for each in (a, b))
    unordered = np.isnan(x) | np.isnan(y)
    if name[1:] in ORDERS:
        result = np.where(unordered, name[0] == "u", ORDERS[name[1:]](x, y))
    else:
        result = np.where(unordered, name in ("uno", "true"), name in ("ord", "true"))
    return Array(result.astype(U64), _operand_flags(op, (a, b), (x, y)) & ~LOOSE)


@means("arith.sitofp", "arith.uitofp")
def from_integer(subgroup, op, a):
    numbers = a.signed(width_of(op.operands[0].type))
    flags = a.flags | ("nonNeg" in op.attributes and (numbers < 0)) * POISON
    return Array(encoded(numbers if op.name == "arith.sitofp" else a.bits, op.results[0].type), flags)


@means("arith.fptosi", "arith.fptoui")
def to_integer(subgroup, op, a):
    width, whole = width_of(op.results[0].type), np.trunc(decoded(a.bits, op.operands[0].type))
    low = -(2.0 ** (width - 1)) if op.name == "arith.fptosi" else 0
    fits = (whole >= low) & (whole < low + 2.0**width)
    numbers = np.where(fits, whole, 0).astype(np.int64 if low else U64)
    return Array(encoded(numbers, op.results[0].type), a.flags & ~LOOSE | ~fits * POISON)

"""Constants, selection and integer arithmetic, in the arith, index, affine and llvm dialects."""

from functools import partial, reduce

import numpy as np

from tests.validation.oracle.table import MEANINGS, means
from tests.validation.oracle.values import (
    POISON,
    U64,
    Array,
    UnmodelledError,
    chosen,
    literal,
    padded,
    poison,
    signed,
    width_of,
    wrapped,
)
from xeprove.ir.core import Dense, Opaque

_PREDICATES = ["eq", "ne", "slt", "sle", "sgt", "sge", "ult", "ule", "ugt", "uge"]
ORDERS = {
    "eq": np.equal,
    "ne": np.not_equal,
    "lt": np.less,
    "le": np.less_equal,
    "gt": np.greater,
    "ge": np.greater_equal,
}


@means("arith.constant", "index.constant", "index.bool.constant", "llvm.mlir.constant")
def constant(subgroup, op):
    known = subgroup.workgroup.constants
    if op not in known:
        kind, value = op.results[0].type, op.attributes["value"]
        if isinstance(value, Opaque):
            raise UnmodelledError(f"a constant that is written as {value.name}")
        bits = np.array(
            [literal(n, kind) for n in (value.values if isinstance(value, Dense) else [value])], U64
        )
        known[op] = subgroup.spread((bits.repeat(kind.count) if len(bits) == 1 else bits).reshape(kind.shape))
    return known[op]


@means("ub.poison", "llvm.mlir.poison", "llvm.mlir.undef")
def undefined(subgroup, op):
    return poison(subgroup.shape(op.results[0]))


@means("arith.select", "llvm.select")
def select(subgroup, op, condition, first, second):
    result = chosen(condition.bits != 0, first, second)
    return Array(result.bits, result.flags | padded(condition.flags, result.bits.ndim))


def _wrap_flags(op):
    flags = op.attributes.get("overflowFlags", 0)
    return flags.body if isinstance(flags, Opaque) else ("", "nsw", "nuw", "nsw nuw")[flags]


def _broken_promises(op, exactly, operands, result):
    """Where `nsw` or `nuw` is set, and the result is not what unbounded integers give."""
    flags, broken = _wrap_flags(op), False
    old, new = width_of(op.operands[0].type), width_of(op.results[0].type)
    if "nsw" in flags:
        broken |= exactly(*(signed(x, old).astype(object) for x in operands)) != signed(result, new).astype(
            object
        )
    if "nuw" in flags:
        broken |= exactly(*(x.astype(object) for x in operands)) != result.astype(object)
    return broken * POISON


def _wrapping(function, subgroup, op, a, b):
    result = wrapped(function(a.bits, b.bits), width_of(op.results[0].type))
    flags = a.flags | b.flags | _broken_promises(op, function, (a.bits, b.bits), result)
    if "isDisjoint" in op.attributes:
        flags |= (a.bits & b.bits != 0) * POISON
    return Array(result, flags)


def _signed(function, subgroup, op, a, b):
    width = width_of(op.results[0].type)
    return Array(wrapped(function(a.signed(width), b.signed(width)), width), a.flags | b.flags)


def _division(function, is_signed, subgroup, op, a, b):
    width = width_of(op.results[0].type)
    subgroup.forbid(subgroup.known(b, "a divisor") == 0, "a division by zero")
    x, y = (a.signed(width), b.signed(width)) if is_signed else (a.bits, b.bits)
    if is_signed:
        may_be_least = (x == -(1 << width - 1)) | (a.flags & POISON != 0)
        subgroup.forbid(may_be_least & (y == -1), "a signed division overflows")
    flags = a.flags | b.flags
    if "isExact" in op.attributes:
        flags |= (x % y != 0) * POISON
    return Array(wrapped(function(x, y), width), flags)


def _shift(direction, subgroup, op, a, b):
    width = width_of(op.results[0].type)
    amount = np.minimum(b.bits, U64(width - 1))
    flags = a.flags | b.flags | (b.bits >= width) * POISON
    if direction == "left":
        result = wrapped(a.bits << amount, width)
        return Array(
            result, flags | _broken_promises(op, lambda x: x << amount.astype(object), [a.bits], result)
        )
    if "isExact" in op.attributes:
        flags |= (a.bits >> amount << amount != a.bits) * POISON
    result = a.signed(width) >> amount.astype(np.int64) if direction == "signed" else a.bits >> amount
    return Array(wrapped(result, width), flags)


def _towards_zero(x, y):
    return (x - np.fmod(x, y)) // y


def _upwards(x, y):
    return x // y + (x % y != 0).astype(x.dtype)


# The name in arith, in index and in llvm.
_BINARY = {
    "addi add add": partial(_wrapping, np.add),
    "subi sub sub": partial(_wrapping, np.subtract),
    "muli mul mul": partial(_wrapping, np.multiply),
    "andi and and": partial(_wrapping, np.bitwise_and),
    "ori or or": partial(_wrapping, np.bitwise_or),
    "xori xor xor": partial(_wrapping, np.bitwise_xor),
    "maxui maxu intr.umax": partial(_wrapping, np.maximum),
    "minui minu intr.umin": partial(_wrapping, np.minimum),
    "maxsi maxs intr.smax": partial(_signed, np.maximum),
    "minsi mins intr.smin": partial(_signed, np.minimum),
    "divui divu udiv": partial(_division, np.floor_divide, False),
    "remui remu urem": partial(_division, np.remainder, False),
    "divsi divs sdiv": partial(_division, _towards_zero, True),
    "remsi rems srem": partial(_division, np.fmod, True),
    "floordivsi floordivs": partial(_division, np.floor_divide, True),
    "ceildivsi ceildivs": partial(_division, _upwards, True),
    "ceildivui ceildivu": partial(_division, _upwards, False),
    "shli shl shl": partial(_shift, "left"),
    "shrui shru lshr": partial(_shift, "unsigned"),
    "shrsi shrs ashr": partial(_shift, "signed"),
}
for names, meaning in _BINARY.items():
    MEANINGS.update({f"{d}.{name}": meaning for d, name in zip(("arith", "index", "llvm"), names.split())})


@means("arith.cmpi", "index.cmp", "llvm.icmp")
def compare(subgroup, op, a, b):
    name = op.attributes["pred"].word if op.name == "index.cmp" else _PREDICATES[op.attributes["predicate"]]
    width = width_of(op.operands[0].type)
    x, y = (a.signed(width), b.signed(width)) if name[0] == "s" else (a.bits, b.bits)
    return Array(ORDERS[name[-2:]](x, y).astype(U64), a.flags | b.flags)


@means("arith.extsi", "arith.index_cast", "index.casts", "llvm.sext")
def signed_cast(subgroup, op, a):
    return Array(wrapped(a.signed(width_of(op.operands[0].type)), width_of(op.results[0].type)), a.flags)


@means("arith.extui", "arith.trunci", "arith.index_castui", "index.castu")
@means("llvm.zext", "llvm.trunc", "llvm.inttoptr", "llvm.ptrtoint")
def unsigned_cast(subgroup, op, a):
    result = wrapped(a.bits, width_of(op.results[0].type))
    flags = a.flags | _broken_promises(op, lambda x: x, [a.bits], result)
    if "nonNeg" in op.attributes:
        flags |= (a.signed(width_of(op.operands[0].type)) < 0) * POISON
    return Array(result, flags)


@means("math.absi")
def magnitude(subgroup, op, a):
    width = width_of(op.results[0].type)
    return Array(wrapped(abs(a.signed(width)), width), a.flags)


@means("affine.apply", "affine.min", "affine.max")
def affine(subgroup, op, *operands):
    mapping = op.attributes["map"]
    inputs = {"d": operands[: mapping.dims], "s": operands[mapping.dims :]}

    def evaluate(term):
        if isinstance(term, int):
            return np.full(subgroup.lanes, term)
        if term[0] in inputs:
            return inputs[term[0]][term[1]].signed()
        x, y = evaluate(term[1]), evaluate(term[2])
        if term[0] in "+*":
            return x + y if term[0] == "+" else x * y
        subgroup.forbid(y <= 0, "an affine divisor is not positive")
        return {"mod": np.mod, "floordiv": np.floor_divide, "ceildiv": _upwards}[term[0]](x, y)

    result = reduce(np.minimum if op.name == "affine.min" else np.maximum, map(evaluate, mapping.results))
    return Array(
        result.astype(U64), reduce(np.bitwise_or, [x.flags for x in operands], np.zeros_like(result, "u1"))
    )


@means("affine.linearize_index")
def linearize(subgroup, op, *operands):
    count = len(op.segments[0])
    basis = subgroup.mixed(op.attributes["static_basis"], operands[count:])
    result = operands[0]
    for position in range(1, count):
        size, digit = basis[:, position - count], operands[position]
        result = Array(result.bits * size.bits + digit.bits, result.flags | size.flags | digit.flags)
    if "disjoint" in op.attributes:
        for position in range(1, basis.shape[1] + 1):
            is_outside = operands[count - position].bits >= basis.bits[:, -position]
            result = Array(result.bits, result.flags | is_outside * POISON)
    return result


@means("affine.delinearize_index")
def delinearize(subgroup, op, index, *dynamic):
    basis = subgroup.known(subgroup.mixed(op.attributes["static_basis"], dynamic), "a basis")
    subgroup.forbid(basis <= 0, "a basis is not positive")
    rest, digits = index.signed(), []
    for position in range(1, len(op.results)):
        rest, digit = np.divmod(rest, basis[:, -position])
        digits.insert(0, digit)
    return [Array(digit.astype(U64), index.flags) for digit in (rest, *digits)]

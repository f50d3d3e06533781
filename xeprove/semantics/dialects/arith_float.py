"""Float ops and `select`, as ArithOps.td and MathOps.td define them.

`vector.fma` (VectorOps.td) and `xegpu.truncf` (XeGPUOps.td) mean what the ops of those names mean here.
"""

from collections.abc import Sequence

from xeprove.ir.core import MalformedOpError, Op, Value
from xeprove.ir.types import BOOLEAN
from xeprove.semantics import floats
from xeprove.semantics.assumptions import Assumption
from xeprove.semantics.definitions import Operand, defines
from xeprove.semantics.dialects.arith import (
    either_value,
    element_types,
    elementwise,
    is_negative_against_promise,
)
from xeprove.semantics.domain import Operation
from xeprove.semantics.integers import signed, unsigned
from xeprove.semantics.interpreter import Interpreter
from xeprove.semantics.reductions import fastmath, flags
from xeprove.semantics.values import BrokenFlagError, Scalar, Thread, UnsupportedError, Vector, derived
from xeprove.smt.logic import Bool, eq
from xeprove.smt.terms import Int
from xeprove.xegpu.indices import Index

_ALIASES = {"vector.fma": "math.fma", "xegpu.truncf": "arith.truncf"}
_CONVERSIONS = ("arith.sitofp", "arith.uitofp", "arith.fptosi", "arith.fptoui")
_ARITIES = {"math.fma": 3, "arith.negf": 1, "arith.extf": 1, "arith.truncf": 1}
_BINARY_MATH = ("math.atan2", "math.copysign", "math.powf", "math.fpowi")
_EXTREMES = ("arith.maximumf", "arith.minimumf", "arith.maxnumf", "arith.minnumf")
# The predicates ugt, ult and uno of arith.cmpf.
_GREATER, _LESS, _UNORDERED = 9, 11, 14


def float_function(
    run: Interpreter, op: Op, name: str, operands: Sequence[Vector], fast: frozenset[str]
) -> Vector:
    kinds = tuple(value.type.scalar for value in op.operands)
    arity = _ARITIES.get(name, 2 if name.startswith("arith.") or name in _BINARY_MATH else 1)
    if len(operands) != arity or kinds[0].kind != "float":
        raise MalformedOpError(op, "has the wrong number or type of operands")
    # Rounding to the nearest even value is mode 0, and the default.
    variant = (
        op.attribute("predicate", int) if name == "arith.cmpf" else op.attribute("roundingmode", int, 0) or ""
    )
    operation = Operation(name, op.results[0].type.scalar, kinds, str(variant), fast, run.program.is_source)
    result = elementwise(run, op, operands, lambda *bits: run.domain.operate(operation, bits))

    def element(thread: Thread, index: Index) -> Scalar:
        # An error in an operand is no concern of this op's flags.
        scalars = [operand.at(thread, index) for operand in operands]
        try:
            return result.element(thread, index)
        except BrokenFlagError:
            return derived(0, scalars, is_poison=True)

    return run.result(op, element) if fast & {"nnan", "ninf"} else result


@defines(
    *(floats.OPERATIONS.keys() - _CONVERSIONS),
    *_ALIASES,
    "arith.cmpf",
    attributes="fastmath predicate roundingmode",
)
def float_op(run: Interpreter, op: Op, *operands: Vector) -> Vector:
    # The exact result is one that any flags allow, and the only one that an expansion can match.
    is_expanded = run.program.is_source and op.name in _EXTREMES and op.name not in run.program.other_op_names
    fast = frozenset() if is_expanded else fastmath(run, op)
    return float_function(run, op, _ALIASES.get(op.name, op.name), operands, fast)


@defines("arith.sitofp", "arith.uitofp", attributes="nonNeg")
def from_integer(run: Interpreter, op: Op, a: Vector) -> Vector:
    source, kind = element_types(op)
    operation, read = Operation(op.name, kind, (source,)), signed if op.name == "arith.sitofp" else unsigned
    return elementwise(
        run,
        op,
        (a,),
        lambda x: run.domain.operate(operation, (read(x, source.bits),)),
        is_negative_against_promise(op),
    )


@defines("arith.fptosi", "arith.fptoui")
def to_integer(run: Interpreter, op: Op, a: Vector) -> Vector:
    """A float that does not fit the integer type gives poison, as in LLVM."""
    source, kind = element_types(op)
    conversion = Operation(op.name, kind, (source,))
    fits = Operation(op.name.replace("arith", "fits"), BOOLEAN, (source, kind))

    def is_poison(x: Int) -> Bool:
        return eq(run.domain.operate(fits, (x,)), 0)

    return elementwise(run, op, (a,), lambda x: run.domain.operate(conversion, (x,)), is_poison)


@defines("arith.select")
def select(run: Interpreter, op: Op, condition: Vector, then: Operand, otherwise: Operand) -> Operand:
    if expansion := _expanded_extreme(run, op):
        name, values = expansion
        kind = op.results[0].type.scalar
        operation = Operation(name, kind, (kind, kind))
        run.assume(Assumption.EXPANDED_EXTREME)
        return elementwise(
            run, op, [run.vector_of(op, x) for x in values], lambda *xs: run.domain.operate(operation, xs)
        )
    if condition.shape not in ((), op.results[0].type.shape):
        raise UnsupportedError(op, "has operands of different shapes")
    return either_value(
        op, lambda thread, index: condition.at(thread, index if condition.shape else ()), then, otherwise
    )


def _comparison(value: Value) -> tuple[object, tuple[Value, ...]]:
    op = value.op
    is_plain = op is not None and op.name == "arith.cmpf" and not flags(op, "fastmath")
    return (op.attributes.get("predicate"), op.operands) if op and is_plain else (None, ())


def _expanded_extreme(run: Interpreter, op: Op) -> tuple[str, tuple[Value, ...]] | None:
    """The op of the source that `arith-expand` has made this select of, and its operands.

    maximumf(a, b) becomes `isnan(b) ? b : (a ugt b ? a : b)`, and maxnumf tests a for NaN instead. That
    is exact but for max(+0, -0). Only the target is read so, and it then equals only that very op.
    """
    is_nan, b, inner = op.operands
    if run.program.is_source or inner.op is None or inner.op.name != "arith.select":
        return None
    predicate, compared = _comparison(inner.op.operands[0])
    if predicate not in (_GREATER, _LESS) or compared != inner.op.operands[1:] or compared[1] is not b:
        return None
    end = "max" if predicate == _GREATER else "min"
    for name, tested in ((f"arith.{end}imumf", b), (f"arith.{end}numf", compared[0])):
        if name in run.program.other_op_names and _comparison(is_nan) == (_UNORDERED, (tested, tested)):
            return name, compared
    return None

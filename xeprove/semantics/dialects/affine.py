"""The affine dialect's index arithmetic, as AffineOps.td defines it."""

from collections.abc import Callable, Sequence
from functools import reduce
from itertools import accumulate

from xeprove.ir.core import AffineExpression, AffineMap, MalformedOpError, Op
from xeprove.ir.xegpu import mixed
from xeprove.semantics.assumptions import Assumption
from xeprove.semantics.definitions import defines
from xeprove.semantics.integers import limits, rounded_up, wrap
from xeprove.semantics.interpreter import Interpreter
from xeprove.semantics.values import Scalar, Thread, Vector, derived
from xeprove.smt.logic import Bool, and_, any_of, le, lt, maximum, minimum, not_, or_, settled, within
from xeprove.smt.terms import Int, div, mod, product
from xeprove.xegpu.indices import inside, unflatten

_DIVISIONS: dict[str, Callable[[Int, Int], Int]] = {"mod": mod, "floordiv": div, "ceildiv": rounded_up}


def _wrapping(run: Interpreter, op: Op) -> Callable[[Int], Scalar]:
    """Lowering marks affine arithmetic as nsw, so an overflow is poison where a pass lowers the op."""
    is_lowered = run.program.is_source and not any(
        name.startswith("affine.") for name in run.program.other_op_names
    )
    low, high = limits(64)

    def wrapped(value: Int) -> Scalar:
        overflows = is_lowered and not_(settled(within(value, low, high + 1)))
        if overflows is not False:
            run.assume(Assumption.NO_AFFINE_OVERFLOW)
        return Scalar(wrap(value), overflows)

    return wrapped


@defines("affine.apply", "affine.min", "affine.max", attributes="map")
def apply(run: Interpreter, op: Op, *operands: Vector) -> Vector:
    mapping, wrapped = op.attribute("map", AffineMap), _wrapping(run, op)
    if len(operands) != mapping.dims + mapping.symbols or not mapping.results:
        raise MalformedOpError(op, "has a map that does not fit its operands")

    def evaluate(expression: AffineExpression, thread: Thread) -> Scalar:
        if isinstance(expression, int):
            return Scalar(expression)
        if len(expression) == 2:
            return operands[expression[1] + (mapping.dims if expression[0] == "s" else 0)].at(thread)
        symbol, a, b = expression[0], evaluate(expression[1], thread), evaluate(expression[2], thread)
        if symbol in _DIVISIONS:
            return derived(_DIVISIONS[symbol](a.bits, b.bits), (a, b), settled(le(b.bits, 0)))
        result = wrapped(a.bits + b.bits if symbol == "+" else a.bits * b.bits)
        return derived(result.bits, (a, b, result))

    def value(thread: Thread) -> Scalar:
        results = [evaluate(result, thread) for result in mapping.results]
        extreme = maximum if op.name == "affine.max" else minimum
        return derived(reduce(extreme, [result.bits for result in results]), results)

    return run.scalar(value)


@defines("affine.linearize_index", attributes="static_basis disjoint")
def linearize(run: Interpreter, op: Op, *operands: Vector) -> Vector:
    digits, dynamic = op.groups(2)
    basis, wrapped = run.numbers(op, mixed(op, "static_basis", dynamic)), _wrapping(run, op)
    position = run.numbers(op, digits)

    def value(thread: Thread) -> Scalar:
        (sizes, is_undefined), (index, is_poison) = basis(thread), position(thread)
        inner = sizes[len(sizes) - len(index) + 1 :]
        addends = [x * product(inner[n:]) for n, x in enumerate(index)]
        steps = [wrapped(each) for each in (*addends, *accumulate(addends))]
        result = derived(steps[-1].bits, steps)
        # `disjoint` promises that each index is below its entry of the basis. The first may be negative.
        is_below = len(sizes) < len(index) or settled(lt(index[0], sizes[0]))
        is_broken = "disjoint" in op.attributes and not_(and_(is_below, inside(index[1:], inner)))
        return Scalar(result.bits, or_(result.is_poison, is_poison, is_undefined, is_broken))

    return run.scalar(value)


@defines("affine.delinearize_index", attributes="static_basis")
def delinearize(run: Interpreter, op: Op, linear: Vector, *dynamic: Vector) -> Sequence[Vector]:
    basis, count = run.numbers(op, mixed(op, "static_basis", op.operands[1:])), len(op.results)

    def digit(position: int) -> Vector:
        def value(thread: Thread) -> Scalar:
            (sizes, is_undefined), flat = basis(thread), linear.at(thread)
            is_empty: Bool = any_of(settled(le(size, 0)) for size in sizes)
            return derived(
                unflatten(flat.bits, (0, *sizes)[-count:])[position], (flat,), or_(is_undefined, is_empty)
            )

        return run.scalar(value)

    return [digit(position) for position in range(count)]

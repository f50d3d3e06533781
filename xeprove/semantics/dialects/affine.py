"""The affine dialect's index arithmetic."""

from collections.abc import Callable, Sequence
from functools import reduce
from typing import Any

from xeprove.ir.core import AffineMap, Op
from xeprove.semantics.integers import wrap
from xeprove.semantics.interpreter import Machine, defines
from xeprove.semantics.operators import or_undefined
from xeprove.semantics.values import Vector, Who
from xeprove.smt.logic import lt, maximum, minimum
from xeprove.smt.terms import Int, product
from xeprove.xegpu.indices import dot, unflatten

_DIVISIONS: dict[str, Callable[[Int, Int], Int]] = {
    "mod": lambda a, b: a % b,
    "floordiv": lambda a, b: a // b,
    "ceildiv": lambda a, b: -(-a // b),
}


@defines("affine.apply", "affine.min", "affine.max", attributes="map")
def apply(m: Machine, op: Op, *operands: Vector) -> Vector:
    mapping: AffineMap = op.attributes["map"]

    def evaluate(expression: Any, who: Who) -> Int:
        if isinstance(expression, int):
            return expression
        if expression[0] in ("d", "s"):
            return operands[expression[1] + (expression[0] == "s") * mapping.dims].at(who)  # type: ignore[no-any-return]
        symbol, a, b = expression[0], evaluate(expression[1], who), evaluate(expression[2], who)
        if symbol in _DIVISIONS:
            cause = "an affine division by a number that is not positive"
            return or_undefined(
                m.world, op.results[0].type, lt(0, b), lambda: _DIVISIONS[symbol](a, b), cause
            )
        return wrap(a + b if symbol == "+" else a * b)

    extreme = maximum if op.name == "affine.max" else minimum
    return m.scalar(lambda who: reduce(extreme, [evaluate(result, who) for result in mapping.results]))


@defines("affine.linearize_index", attributes="static_basis disjoint")
def linearize(m: Machine, op: Op, *operands: Vector) -> Vector:
    digits, dynamic = m.segments(op)
    basis = m.mixed(op.attributes["static_basis"], dynamic)

    def value(who: Who) -> Int:
        inner = basis(who)[len(basis(who)) - len(digits) + 1 :]
        return wrap(
            dot([digit.at(who) for digit in digits], [product(inner[n:]) for n in range(len(digits))])
        )

    return m.scalar(value)


@defines("affine.delinearize_index", attributes="static_basis")
def delinearize(m: Machine, op: Op, linear: Vector, *dynamic: Vector) -> Sequence[Vector]:
    basis, count = m.mixed(op.attributes["static_basis"], dynamic), len(op.results)

    def digit(position: int) -> Vector:
        return m.scalar(lambda who: unflatten(linear.at(who), (0, *basis(who))[-count:])[position])

    return [digit(position) for position in range(count)]

"""Structured control flow."""

from collections.abc import Sequence

from xeprove.ir.core import Op
from xeprove.semantics.dialects.arith import either
from xeprove.semantics.integers import truth, unsigned, wrap
from xeprove.semantics.interpreter import Machine, defines
from xeprove.semantics.operators import or_undefined
from xeprove.semantics.values import Vector, Who
from xeprove.smt.logic import lt, maximum, not_
from xeprove.smt.terms import Int, ceil_div


@defines("scf.if")
def branch(m: Machine, op: Op, condition: Vector) -> Sequence[Vector]:
    """Both branches are run, each under its condition. `sg_id_range` only tells the pass how to count ids."""
    with m.only_if(lambda who: truth(condition.at(who))):
        then = m.block(op.body)
    with m.only_if(lambda who: not_(truth(condition.at(who)))):
        otherwise = m.block(op.regions[1][0]) if op.regions[1] else []
    return [either(op, lambda who, index: truth(condition.at(who)), a, b) for a, b in zip(then, otherwise)]


@defines("scf.for", attributes="unsignedCmp")
def loop(m: Machine, op: Op, low: Vector, high: Vector, step: Vector, *initial: Vector) -> Sequence[Vector]:
    kind = op.operands[0].type

    def trips(who: Who) -> Int:
        start, end, stride = (value.at(who) for value in (low, high, step))
        if "unsignedCmp" in op.attributes:
            start, end, stride = (unsigned(value, kind.bits) for value in (start, end, stride))
        cause = "a loop whose step is not positive"
        return maximum(
            0, or_undefined(m.world, kind, lt(0, stride), lambda: ceil_div(end - start, stride), cause)
        )

    def body(done: Vector, carried: Sequence[Vector]) -> list[Vector]:
        variable = m.scalar(lambda who: wrap(low.at(who) + done.at(who) * step.at(who), kind.bits))
        return m.block(op.body, [variable, *carried])

    return m.repeat(op, m.scalar(trips), initial, body)

"""Structured control flow, as SCFOps.td defines it."""

from collections.abc import Sequence

from xeprove.ir.core import Block, MalformedOpError, Op, Value
from xeprove.ir.types import BOOLEAN
from xeprove.semantics.assumptions import Assumption
from xeprove.semantics.definitions import Operand, defines
from xeprove.semantics.dialects.arith import either_value
from xeprove.semantics.integers import truth, unsigned, wrap
from xeprove.semantics.interpreter import Interpreter
from xeprove.semantics.values import ZERO, Scalar, Thread, UnsupportedError, Vector
from xeprove.smt.logic import lt, maximum, not_, settled
from xeprove.smt.terms import Int, ceil_div

_UNDEFINED_BRANCH = "branches on an undefined value"


def _region(op: Op, position: int, arguments: int, yielded: int) -> Block:
    """The one block of a region, which takes and yields so many values."""
    blocks = op.regions[position] if position < len(op.regions) else ()
    if len(blocks) > 1:
        raise UnsupportedError(op, "has a region with more than one block")
    block = blocks[0] if blocks else Block()
    if (len(block.arguments), len(block.ops[-1].operands) if block.ops else 0) != (arguments, yielded):
        raise MalformedOpError(op, "has a region that does not fit its operands and results")
    return block


@defines("scf.if", effect=True)
def branch(run: Interpreter, op: Op, condition: Vector) -> Sequence[Operand]:
    """Both branches are run, each under its condition. `sg_id_range` only tells the pass how to count ids."""
    run.require_defined(op, _UNDEFINED_BRANCH, condition)
    with run.only_if(lambda thread: truth(condition.at(thread).bits)):
        then = run.block(_region(op, 0, 0, len(op.results)))
    with run.only_if(lambda thread: not_(truth(condition.at(thread).bits))):
        otherwise = run.block(_region(op, 1, 0, len(op.results)))
    return [
        either_value(op, lambda thread, _: Scalar(condition.at(thread).bits), a, b)
        for a, b in zip(then, otherwise)
    ]


@defines("scf.for", attributes="unsignedCmp", effect=True)
def loop(
    run: Interpreter, op: Op, low: Vector, high: Vector, step: Vector, *initial: Operand
) -> Sequence[Operand]:
    bits, block = op.operands[0].type.bits, _region(op, 0, len(initial) + 1, len(initial))

    def read(value: Vector, thread: Thread) -> Int:
        number = value.at(thread).bits
        return unsigned(number, bits) if "unsignedCmp" in op.attributes else number

    def trips(thread: Thread) -> Int:
        stride = read(step, thread)
        return maximum(0, ceil_div(read(high, thread) - read(low, thread), maximum(stride, 1)))

    def body(done: Vector, carried: Sequence[Operand]) -> list[Operand]:
        variable = run.number(lambda t: wrap(low.at(t).bits + done.at(t).bits * step.at(t).bits, bits))
        return run.block(block, [variable, *carried])

    run.require_defined(op, "has an undefined bound or step", low, high, step)
    run.require(op, "has a step that is not positive", lambda thread: settled(lt(0, read(step, thread))))
    return run.repeat(op, run.number(trips), block.arguments[1:], initial, body)


@defines("scf.while", effect=True)
def while_loop(run: Interpreter, op: Op, *initial: Vector) -> Sequence[Operand]:
    """It carries whether the thread is still in the loop, the arguments of the first region, and the
    results.
    """
    count = len(initial)
    run.assume(Assumption.LOOPS_END)
    before, after = _region(op, 0, count, len(op.results) + 1), _region(op, 1, len(op.results), count)

    def body(done: Vector, carried: Sequence[Operand]) -> list[Operand]:
        condition, *forwarded = run.block(before, carried[1 : count + 1])
        if not isinstance(condition, Vector) or not all(isinstance(each, Vector) for each in forwarded):
            raise UnsupportedError(op, "carries a reference")
        run.require_defined(op, _UNDEFINED_BRANCH, condition)
        with run.only_if(lambda thread: truth(condition.at(thread).bits)):
            following = run.block(after, forwarded)
        kept = [
            either_value(op, lambda t, _: Scalar(condition.at(t).bits), *pair)
            for pair in zip(following, carried[1:])
        ]
        return [condition, *kept, *forwarded]

    results = [run.vector(result.type.extents, lambda thread, index: ZERO) for result in op.results]
    carried = [Value(BOOLEAN, None, -1), *before.arguments, *op.results]
    return run.repeat(op, None, carried, [run.number(lambda thread: 1), *initial, *results], body)[
        count + 1 :
    ]

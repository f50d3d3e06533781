"""Reductions and matrix products, which may combine their operands in any order."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from math import prod

from xeprove.ir.core import MalformedOpError, Op, Opaque, Type
from xeprove.semantics import floats, integers
from xeprove.semantics.assumptions import Assumption
from xeprove.semantics.domain import PRODUCT, Domain, Operation
from xeprove.semantics.interpreter import Interpreter
from xeprove.semantics.values import Scalar, UnsupportedError, derived
from xeprove.smt.terms import Int, Term
from xeprove.xegpu.indices import Index, Shape, indices

# The most elements that one reduction may visit.
MAX_OPERANDS = 1 << 16

_INTEGER_KINDS = {"add": "addi", "mul": "muli", "and": "andi", "or": "ori", "xor": "xori"}
_FLOAT_KINDS = {"add": "addf", "mul": "mulf"}
_FAST = frozenset({"reassoc", "nnan", "ninf", "nsz", "arcp", "contract", "afn"})


def flags(op: Op, name: str) -> frozenset[str]:
    """The flags that an attribute such as `#arith.overflow<nsw, nuw>` sets."""
    value = op.attributes.get(name, Opaque("", "none"))
    if not isinstance(value, Opaque):
        raise MalformedOpError(op, f"has a '{name}' that is not a set of flags")
    words = frozenset(value.body.replace(",", " ").split()) - {"none"}
    return _FAST if "fast" in words else words


def fastmath(run: Interpreter, op: Op, name: str = "fastmath") -> frozenset[str]:
    found = flags(op, name)
    if found & {"nnan", "ninf"} and run.program.is_source:
        run.assume(Assumption.FINITE_MATH)
    return found


def combiner_of(op: Op) -> Operation:
    """The operation with which a reduction or a matrix product combines its operands."""
    kind = op.results[0].type.scalar
    name = op.attribute("kind", Opaque, Opaque("", "add")).word
    name = f"arith.{(_FLOAT_KINDS if kind.kind == 'float' else _INTEGER_KINDS).get(name, name)}"
    if name not in (floats.OPERATIONS if kind.kind == "float" else integers.COMMUTATIVE):
        raise MalformedOpError(op, f"has a kind that does not apply to {kind}")
    return Operation(name, kind, (kind, kind), fastmath=flags(op, "fastmath"))


def combine_integers(domain: Domain, operation: Operation, operands: Sequence[Int]) -> Int:
    if Term in map(type, operands):
        if operation.name in ("arith.muli", "arith.andi") and 0 in operands:
            return 0
        if (data := domain.combine_data(operation, operands)) is not None:
            return data
    return integers.combined(operation.name, operands, operation.result.bits)


Reducer = Callable[[Callable[[Index], Scalar], Index, Sequence[Scalar]], Scalar]


def reducer(run: Interpreter, op: Op, extents: Shape) -> Reducer:
    """Combines a box of elements, and some start values, each taken once.

    The second argument holds every id and index on which the elements depend.
    """
    operation, domain = replace(combiner_of(op), is_source=run.program.is_source), run.domain
    fastmath(run, op)
    if operation.name in ("arith.addf", "arith.mulf") and run.program.is_source:
        run.assume(Assumption.REORDERED)

    def reduce(element: Callable[[Index], Scalar], context: Index, start: Sequence[Scalar]) -> Scalar:
        if summary := domain.summary(operation, extents, element, context):
            operands = [*start, summary]
        elif prod(extents) > MAX_OPERANDS:
            raise UnsupportedError(op, f"is split by the pass and has more than {MAX_OPERANDS:,} operands")
        else:
            domain.evaluator.spend(prod(extents))
            operands = [*start, *map(element, indices(extents))]
        bits = [operand.bits for operand in operands]
        if operation.result.kind == "float":
            return derived(domain.reduce(operation, bits), operands)
        return derived(combine_integers(domain, operation, bits), operands)

    return reduce


def multiplier(run: Interpreter, op: Op, kinds: Sequence[Type]) -> Callable[..., Scalar]:
    """One term of a matrix product, from factors of the given types."""
    kind = op.results[0].type.scalar
    if any((factor.kind == "float") != (kind.kind == "float") for factor in kinds):
        raise UnsupportedError(op, "mixes integers and floats")
    if kind.kind == "float":
        product = Operation(PRODUCT, kind, tuple(kinds))
        return lambda *factors: derived(run.domain.operate(product, [x.bits for x in factors]), factors)
    times = Operation("arith.muli", kind, (kind, kind))

    def multiply(*factors: Scalar) -> Scalar:
        widened = [
            integers.wrap(
                (integers.unsigned if source.text[0] == "u" else integers.signed)(x.bits, source.bits),
                kind.bits,
            )
            for x, source in zip(factors, kinds)
        ]
        return derived(combine_integers(run.domain, times, widened), factors)

    return multiply

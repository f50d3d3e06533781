"""The arith, math and index dialects, and the casts that change nothing."""

from collections.abc import Callable, Sequence
from typing import Any

from xeprove.ir.core import Dense, Op, Type
from xeprove.semantics import floats, operators
from xeprove.semantics.effects import Ref, View
from xeprove.semantics.integers import bit, limits, signed, truth, unsigned, wrap
from xeprove.semantics.interpreter import Machine, defines
from xeprove.semantics.operators import flags, or_undefined
from xeprove.semantics.values import Element, UnsupportedError, Vector, Who, pick
from xeprove.semantics.world import Operation
from xeprove.smt.logic import Bool, and_, eq, ite, lt, ne, not_, settled, within
from xeprove.smt.terms import Int, Term, range_of
from xeprove.xegpu.indices import Index, dot, flatten, indices, row_major

# The index dialect's name for each of arith's integer ops.
_INDEX_OPS = {
    **{f"index.{name}": f"arith.{name}i" for name in ("add", "sub", "mul", "and", "or", "xor", "shl")},
    **{
        f"index.{name}{sign}": f"arith.{name}{sign}i"
        for name in ("max", "min", "div", "rem", "ceildiv", "shr")
        for sign in "su"
    },
    "index.floordivs": "arith.floordivsi",
}
_COMMUTATIVE_FLOAT = [f"arith.{name}f" for name in ("add", "mul", "maximum", "minimum", "maxnum", "minnum")]


def _named(*names: str) -> list[str]:
    """The arith ops with these names, and their twins in the index dialect."""
    full = [name if "." in name else f"arith.{name}" for name in names]
    return full + [short for short, name in _INDEX_OPS.items() if name in full]


def _name(op: Op) -> str:
    return _INDEX_OPS.get(op.name, op.name)


def _kinds(op: Op) -> tuple[Type, Type]:
    """The element types of the first operand and of the result."""
    return op.operands[0].type.scalar, op.results[0].type.scalar


def elementwise(m: Machine, op: Op, operands: Sequence[Vector], scalar: Callable[..., Element]) -> Vector:
    if any(operand.shape != op.results[0].type.shape for operand in operands):
        raise UnsupportedError(op, "has operands of different shapes")
    return m.result(op, lambda who, index: scalar(*[operand.at(who, index) for operand in operands]))


@defines("arith.constant", "index.constant", "index.bool.constant", attributes="value")
def constant(m: Machine, op: Op) -> Vector:
    value, kind = op.attributes.get("value"), op.results[0].type
    if not isinstance(value, Dense | int | float):
        raise UnsupportedError(op, "has a value that is not written out as numbers")
    values = [m.constant(x, kind.scalar) for x in (value.values if isinstance(value, Dense) else (value,))]
    if len(values) == 1:
        return m.result(op, lambda who, index: values[0])
    slopes = _slopes(values, kind.extents) if kind.scalar.kind != "float" else None

    def element(who: Who, index: Index) -> Element:
        if slopes is not None:
            return values[0] + dot(slopes, index)
        return _look_up(values, flatten(index, kind.extents), 0, len(values))

    return m.result(op, element)


def _slopes(values: list[int], shape: tuple[int, ...]) -> list[int] | None:
    """The step along each dimension, if the values are an affine function of the index."""
    slopes = [values[stride] - values[0] if n > 1 else 0 for n, stride in zip(shape, row_major(shape))]
    return slopes if all(v == values[0] + dot(slopes, x) for v, x in zip(values, indices(shape))) else None


def _look_up(values: Sequence[Element], position: Int, start: int, end: int) -> Element:
    """values[position], by bisection of [start, end)."""
    low, high = range_of(position)
    middle = (start + end) // 2
    if end - start == 1:
        return values[start]
    if high < middle or low >= middle:
        return _look_up(values, position, *((start, middle) if high < middle else (middle, end)))
    return ite(
        lt(position, middle),
        _look_up(values, position, start, middle),
        _look_up(values, position, middle, end),
    )


@defines("ub.poison", attributes="value")
def poison(m: Machine, op: Op) -> Vector:
    if op.results[0].type.kind not in ("int", "index", "float", "vector"):
        raise UnsupportedError(op, "gives a reference")
    return m.result(op, lambda who, index: m.world.undefined(op.results[0].type.scalar, "poison"))


def _unless_it_overflows(
    m: Machine, op: Op, exact: Callable[..., Int], plain: Callable[..., Int]
) -> Callable[..., Int]:
    """`plain`, except that a result which breaks the op's nsw or nuw flag is undefined."""
    source, kind = _kinds(op)
    promised = flags(op, "overflowFlags")
    if not promised:
        return plain

    def checked(*operands: Int) -> Int:
        holds: list[Bool] = []
        for flag, reading, low in (("nsw", signed, -(2 ** (kind.bits - 1))), ("nuw", unsigned, 0)):
            if flag in promised:
                result = exact(*(reading(operand, source.bits) for operand in operands))
                holds.append(settled(within(result, low, low + 2**kind.bits)))
        return or_undefined(
            m.world, kind, and_(*holds), lambda: plain(*operands), "an overflow that a flag rules out"
        )

    return checked


@defines(*_named(*operators.COMMUTATIVE), *_COMMUTATIVE_FLOAT, attributes="overflowFlags fastmath")
def commutative(m: Machine, op: Op, a: Vector, b: Vector) -> Vector:
    operation = Operation(_name(op), _kinds(op)[1], variant=flags(op, "fastmath"))
    scalar = _unless_it_overflows(
        m,
        op,
        lambda x, y: operators.COMMUTATIVE[operation.name](x, y, operation.result.bits),
        lambda x, y: operators.combine(m.world, operation, (x, y)),
    )
    return elementwise(m, op, (a, b), scalar)


@defines(*_named("subi"), attributes="overflowFlags")
def subtract(m: Machine, op: Op, a: Vector, b: Vector) -> Vector:
    bits = _kinds(op)[1].bits
    return elementwise(
        m, op, (a, b), _unless_it_overflows(m, op, lambda x, y: x - y, lambda x, y: wrap(x - y, bits))
    )


@defines(*_named(*operators.DIVISIONS))
def divide(m: Machine, op: Op, a: Vector, b: Vector) -> Vector:
    kind = _kinds(op)[1]
    reading, quotient = operators.DIVISIONS[_name(op).removeprefix("arith.")]

    def scalar(x: Int, y: Int) -> Int:
        x, y = reading(x, kind.bits), reading(y, kind.bits)
        overflows = and_(settled(eq(y, -1)), settled(eq(x, limits(kind.bits)[0])))
        defined = and_(settled(ne(y, 0)), not_(overflows))
        return or_undefined(
            m.world, kind, defined, lambda: wrap(quotient(x, y), kind.bits), "a division by zero"
        )

    return elementwise(m, op, (a, b), scalar)


@defines(*_named(*operators.SHIFTS), attributes="overflowFlags")
def shift(m: Machine, op: Op, a: Vector, b: Vector) -> Vector:
    kind, name = _kinds(op)[1], _name(op).removeprefix("arith.")

    def scalar(x: Int, distance: Int) -> Int:
        def exact(value: Int) -> Int:
            if isinstance(distance, Term):
                raise UnsupportedError(op, "has an overflow flag and a distance that is not constant")
            return value * (1 << min(distance % 2**kind.bits, kind.bits))

        return _unless_it_overflows(
            m, op, exact, lambda y: operators.shift(m.world, name, kind, y, distance)
        )(x)

    return elementwise(m, op, (a, b), scalar)


@defines("math.absi")
def absolute(m: Machine, op: Op, a: Vector) -> Vector:
    return elementwise(m, op, (a,), lambda x: ite(lt(x, 0), wrap(-x, _kinds(op)[1].bits), x))


@defines("arith.cmpi", "index.cmp", attributes="predicate pred")
def compare(m: Machine, op: Op, a: Vector, b: Vector) -> Vector:
    if op.name == "index.cmp":
        predicate = op.attributes["pred"].body.split()[-1]
    else:
        predicate = operators.PREDICATES[op.attributes["predicate"]]
    return elementwise(
        m, op, (a, b), lambda x, y: bit(operators.compare(predicate, x, y, _kinds(op)[0].bits))
    )


@defines("arith.extsi", "arith.trunci", "arith.index_cast", "index.casts", attributes="overflowFlags")
def cast_signed(m: Machine, op: Op, a: Vector) -> Vector:
    source, kind = _kinds(op)
    scalar = _unless_it_overflows(m, op, lambda x: x, lambda x: wrap(signed(x, source.bits), kind.bits))
    return elementwise(m, op, (a,), scalar)


@defines("arith.extui", "arith.index_castui", "index.castu")
def cast_unsigned(m: Machine, op: Op, a: Vector) -> Vector:
    source, kind = _kinds(op)
    return elementwise(m, op, (a,), lambda x: wrap(unsigned(x, source.bits), kind.bits))


@defines(
    *(name for name in floats.OPERATIONS if name not in _COMMUTATIVE_FLOAT),
    *_named("cmpf", "sitofp", "uitofp", "fptosi", "fptoui"),
    attributes="fastmath predicate",
)
def float_operation(m: Machine, op: Op, *operands: Vector) -> Vector:
    source, kind = _kinds(op)
    variant = ",".join(filter(None, (flags(op, "predicate"), flags(op, "fastmath"))))
    operation = Operation(op.name, kind, tuple(value.type.scalar for value in op.operands), variant)
    if reading := {"arith.sitofp": signed, "arith.uitofp": unsigned}.get(op.name):
        return elementwise(m, op, operands, lambda x: m.world.operate(operation, (reading(x, source.bits),)))
    return elementwise(m, op, operands, lambda *elements: m.world.operate(operation, elements))


def to_bits(m: Machine, op: Op, value: Element, kind: Type) -> Int:
    _check_encoding(op, kind)
    return m.world.to_bits(value, kind) if kind.kind == "float" else value


def from_bits(m: Machine, op: Op, bits: Int, kind: Type) -> Element:
    _check_encoding(op, kind)
    return m.world.from_bits(bits, kind) if kind.kind == "float" else bits


def _check_encoding(op: Op, kind: Type) -> None:
    if kind.kind == "float" and (kind.text not in floats.FORMATS or kind.text == "tf32"):
        raise UnsupportedError(op, f"needs the encoding of {kind}, which has no model")


@defines("arith.bitcast")
def bitcast(m: Machine, op: Op, a: Vector) -> Vector:
    source, kind = _kinds(op)
    if isinstance(a, Ref):
        raise UnsupportedError(op, "casts a memref")
    return elementwise(m, op, (a,), lambda x: from_bits(m, op, to_bits(m, op, x, source), kind))


def either(op: Op, condition: Callable[[Who, Index], Bool], then: Vector, otherwise: Vector) -> Vector:
    """Element by element, `then` where the condition holds."""
    if not isinstance(then, Ref) or not isinstance(otherwise, Ref):
        return then.like(
            lambda who, x: pick(condition(who, x), lambda: then.at(who, x), lambda: otherwise.at(who, x))
        )
    if (then.buffer, then.is_within_buffer) != (otherwise.buffer, otherwise.is_within_buffer):
        raise UnsupportedError(op, "chooses between two buffers")

    def view(who: Who, index: Index) -> Any:
        holds = settled(condition(who, index))
        if not isinstance(holds, Term):
            return (then if holds else otherwise).at(who, index)
        a, b = then.at(who, index), otherwise.at(who, index)
        if list(map(len, a[1:])) != list(map(len, b[1:])):
            raise UnsupportedError(op, "chooses between descriptors of different ranks")
        lists = (tuple(ite(holds, x, y) for x, y in zip(*pair)) for pair in zip(a[1:], b[1:]))
        return View(ite(holds, a.offset, b.offset), *lists)

    return then.like(view)


@defines("arith.select")
def select(m: Machine, op: Op, condition: Vector, then: Vector, otherwise: Vector) -> Vector:
    return either(
        op, lambda who, index: truth(condition.at(who, index if condition.shape else ())), then, otherwise
    )


@defines(
    "builtin.unrealized_conversion_cast",
    attributes="resolve_simt_type_mismatch __xegpu_blocking_tile_shape__ "
    "__xegpu_blocking_pack__ __xegpu_blocking_unpack__",
)
def leftover_cast(m: Machine, op: Op, *operands: Vector) -> Sequence[Vector]:
    def essence(kind: Type) -> object:
        return kind.kind, kind.shape, kind.scalar, kind.parameters

    if [essence(value.type) for value in op.operands] != [essence(value.type) for value in op.results]:
        raise UnsupportedError(op, "was left in the program, and changes more than a layout")
    return operands

"""Integer ops and constants, as ArithOps.td and IndexOps.td define them.

`math.absi` follows MathOps.td, `ub.poison` UBOps.td, and LLVM's constants and pointer casts LLVMOps.td.
"""

from collections.abc import Callable, Sequence
from functools import reduce

from xeprove.ir.core import CMPI_PREDICATES, Dense, EncodedFloat, MalformedOpError, Op, Opaque, Type, Value
from xeprove.semantics import floats, integers
from xeprove.semantics.definitions import Operand, defines
from xeprove.semantics.domain import Operation
from xeprove.semantics.integers import bit, limits, signed, truth, unsigned, wrap, wrapped
from xeprove.semantics.interpreter import Interpreter
from xeprove.semantics.memory import Ref, View
from xeprove.semantics.reductions import combine_integers, flags
from xeprove.semantics.values import POISON, Scalar, Thread, UnsupportedError, Vector, derived, pick
from xeprove.smt.logic import Bool, and_, any_of, choose, eq, ite, lt, ne, not_, or_, settled, within
from xeprove.smt.terms import Int, Term, mod, range_of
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
_CONSTANTS = ("arith.constant", "index.constant", "index.bool.constant", "llvm.mlir.constant")


def _named(*names: str) -> list[str]:
    """The arith ops with these names, and their equivalents in the index dialect."""
    full = [name if "." in name else f"arith.{name}" for name in names]
    return full + [short for short, name in _INDEX_OPS.items() if name in full]


def _name(op: Op) -> str:
    return _INDEX_OPS.get(op.name, op.name)


def element_types(op: Op) -> tuple[Type, Type]:
    """The element types of the first operand and of the result."""
    return op.operands[0].type.scalar, op.results[0].type.scalar


def elementwise(
    run: Interpreter,
    op: Op,
    operands: Sequence[Vector],
    bits: Callable[..., Int],
    is_poison: Callable[..., Bool] | None = None,
) -> Vector:
    """`bits` and `is_poison` take the bits of one element of each operand."""
    if any(operand.shape != op.results[0].type.shape for operand in operands):
        raise UnsupportedError(op, "has operands of different shapes")

    def element(thread: Thread, index: Index) -> Scalar:
        scalars = [operand.at(thread, index) for operand in operands]
        values = [scalar.bits for scalar in scalars]
        return derived(bits(*values), scalars, settled(is_poison(*values)) if is_poison else False)

    return run.result(op, element)


def _encoded(op: Op, value: float, kind: Type) -> int:
    if isinstance(value, EncodedFloat):
        # The 19 bits of a tf32 are the upper ones of its 32.
        return wrapped(value.bits << 13 if kind.text == "tf32" else value.bits, kind.bits)
    if (kind.kind == "float") != isinstance(value, float):
        raise MalformedOpError(op, f"has a value that is not of the type {kind}")
    return floats.literal(value, kind) if kind.kind == "float" else wrapped(int(value), kind.bits)


@defines(*_CONSTANTS, attributes="value")
def constant(run: Interpreter, op: Op) -> Vector:
    value, kind = op.attributes.get("value"), op.results[0].type
    if not isinstance(value, Dense | int | float):
        raise UnsupportedError(op, "has a value that is not written out as numbers")
    values = [_encoded(op, x, kind.scalar) for x in (value.values if isinstance(value, Dense) else (value,))]
    if len(values) not in (1, kind.count):
        raise MalformedOpError(op, "has a value whose shape is not that of its result")
    if len(values) == 1:
        return run.result(op, lambda thread, index: Scalar(values[0]))
    slopes = _slopes(values, kind.extents) if kind.scalar.kind != "float" else None

    def element(thread: Thread, index: Index) -> Scalar:
        if slopes is not None:
            return Scalar(values[0] + dot(slopes, index))
        return Scalar(_look_up(values, flatten(index, kind.extents), 0, len(values)))

    return run.result(op, element)


def _slopes(values: list[int], shape: tuple[int, ...]) -> list[int] | None:
    """The step along each dimension, if the values are an affine function of the index."""
    slopes = [values[stride] - values[0] if n > 1 else 0 for n, stride in zip(shape, row_major(shape))]
    return slopes if all(v == values[0] + dot(slopes, x) for v, x in zip(values, indices(shape))) else None


def _look_up(values: Sequence[int], position: Int, start: int, end: int) -> Int:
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


def constants_of(value: Value) -> tuple[float, ...]:
    """The elements of a value that a constant op gives. Any other value has none."""
    written = value.op.attributes.get("value") if value.op and value.op.name in _CONSTANTS else None
    return written.values if isinstance(written, Dense) else (written,) if isinstance(written, int) else ()


@defines("ub.poison", "llvm.mlir.poison", attributes="value")
def poison(run: Interpreter, op: Op) -> Vector:
    return run.result(op, lambda thread, index: POISON)


def _overflows(op: Op, exact: Callable[..., Int]) -> Callable[..., Bool] | None:
    """When the true result breaks the op's nsw or nuw flag."""
    source, kind = element_types(op)
    promised = flags(op, "overflowFlags")
    readings = [("nsw", signed, -(2 ** (kind.bits - 1))), ("nuw", unsigned, 0)]

    def is_broken(*operands: Int) -> Bool:
        return any_of(
            not_(settled(within(exact(*(read(x, source.bits) for x in operands)), low, low + 2**kind.bits)))
            for flag, read, low in readings
            if flag in promised
        )

    return is_broken if promised else None


@defines(*_named(*integers.COMMUTATIVE), attributes="overflowFlags")
def commutative(run: Interpreter, op: Op, a: Vector, b: Vector) -> Vector:
    name, kind = _name(op), element_types(op)[1]
    operation = Operation(name, kind, (kind, kind))
    overflows = _overflows(op, lambda x, y: integers.COMMUTATIVE[name](x, y, kind.bits))
    result = elementwise(run, op, (a, b), lambda *xs: combine_integers(run.domain, operation, xs), overflows)
    if kind.bits > 1 or name not in ("arith.andi", "arith.ori"):
        return result

    def element(thread: Thread, index: Index) -> Scalar:
        found = result.at(thread, index)
        if found.is_unspecified is False:
            return found
        # One specified operand may decide the result on its own.
        operands = a.at(thread, index), b.at(thread, index)
        decides = (
            and_(not_(x.is_unspecified), truth(1 - x.bits if name == "arith.andi" else x.bits))
            for x in operands
        )
        return found._replace(is_unspecified=and_(found.is_unspecified, not_(any_of(decides))))

    return run.result(op, element)


@defines(*_named("subi"), attributes="overflowFlags")
def subtract(run: Interpreter, op: Op, a: Vector, b: Vector) -> Vector:
    bits = element_types(op)[1].bits
    return elementwise(run, op, (a, b), lambda x, y: wrap(x - y, bits), _overflows(op, lambda x, y: x - y))


def _has_safe_divisor(op: Op) -> bool:
    divisors = constants_of(op.operands[-1]) if op.operands else ()
    top = 2 ** op.operands[-1].type.scalar.bits - 1 if divisors else 0
    return bool(divisors) and all(divisor % (top + 1) not in (0, top) for divisor in divisors)


@defines(*_named(*integers.DIVISIONS), attributes="isExact", pure=_has_safe_divisor)
def divide(run: Interpreter, op: Op, a: Vector, b: Vector) -> Vector:
    bits = element_types(op)[1].bits
    read, quotient = integers.DIVISIONS[_name(op).removeprefix("arith.")]

    def is_defined(thread: Thread, index: Index) -> Bool:
        divisor = b.at(thread, index)
        overflows: Bool = read is signed and settled(eq(read(divisor.bits, bits), -1))
        if overflows is not False:
            dividend = a.at(thread, index)
            is_least = settled(eq(read(dividend.bits, bits), min(limits(bits)[0], -1)))
            overflows = and_(overflows, or_(dividend.is_undefined, is_least))
        return and_(not_(divisor.is_undefined), settled(ne(divisor.bits, 0)), not_(overflows))

    if not _has_safe_divisor(op):
        run.require_each(op, "divides by zero, or overflows", b.shape, is_defined)

    def is_inexact(x: Int, y: Int) -> Bool:
        return ne(mod(read(x, bits), read(y, bits)), 0)

    return elementwise(
        run,
        op,
        (a, b),
        lambda x, y: wrap(quotient(read(x, bits), read(y, bits)), bits),
        is_inexact if "isExact" in op.attributes else None,
    )


@defines(*_named(*integers.SHIFTS), attributes="overflowFlags isExact")
def shift(run: Interpreter, op: Op, a: Vector, b: Vector) -> Vector:
    kind, name = element_types(op)[1], _name(op).removeprefix("arith.")

    def distances(distance: Int) -> range:
        low, high = (int(min(end, kind.bits - 1)) for end in range_of(distance))
        return range(low, high + 1)

    def shifted(x: Int, y: Int) -> Int:
        distance = unsigned(y, kind.bits)
        if len(distances(distance)) > 9:
            return run.domain.operate(Operation(name, kind, (kind, kind)), (x, distance))
        *others, last = (
            (n, wrap(integers.SHIFTS[name](x, 1 << n, kind.bits), kind.bits)) for n in distances(distance)
        )
        return reduce(lambda rest, case: ite(eq(distance, case[0]), case[1], rest), others, last[1])

    def breaks_a_flag(x: Int, amount: int) -> Bool:
        overflows = _overflows(op, lambda value: value * (1 << amount))
        return overflows(x) if overflows else "isExact" in op.attributes and ne(x % (1 << amount), 0)

    def is_poison(x: Int, y: Int) -> Bool:
        distance = unsigned(y, kind.bits)
        broken = (and_(breaks_a_flag(x, n), eq(distance, n)) for n in distances(distance))
        return or_(settled(not_(lt(distance, kind.bits))), *broken)

    return elementwise(run, op, (a, b), shifted, is_poison)


@defines("math.absi")
def absolute(run: Interpreter, op: Op, a: Vector) -> Vector:
    return elementwise(run, op, (a,), lambda x: ite(lt(x, 0), wrap(-x, element_types(op)[1].bits), x))


@defines("arith.cmpi", "index.cmp", attributes="predicate pred")
def compare(run: Interpreter, op: Op, a: Vector, b: Vector) -> Vector:
    if op.name == "index.cmp":
        predicate = op.attribute("pred", Opaque).word
    else:
        predicate = dict(enumerate(CMPI_PREDICATES)).get(op.attribute("predicate", int), "")
    if predicate not in CMPI_PREDICATES:
        raise MalformedOpError(op, "has an unknown predicate")
    bits = element_types(op)[0].bits
    return elementwise(run, op, (a, b), lambda x, y: bit(integers.compare(predicate, x, y, bits)))


@defines("arith.extsi", "arith.trunci", "arith.index_cast", "index.casts", attributes="overflowFlags")
def cast_signed(run: Interpreter, op: Op, a: Vector) -> Vector:
    source, kind = element_types(op)
    return elementwise(
        run, op, (a,), lambda x: wrap(signed(x, source.bits), kind.bits), _overflows(op, lambda x: x)
    )


def is_negative_against_promise(op: Op) -> Callable[[Int], Bool] | None:
    bits = element_types(op)[0].bits
    return (lambda x: lt(signed(x, bits), 0)) if "nonNeg" in op.attributes else None


@defines(
    "arith.extui", "arith.index_castui", "index.castu", "llvm.inttoptr", "llvm.ptrtoint", attributes="nonNeg"
)
def cast_unsigned(run: Interpreter, op: Op, a: Vector) -> Vector:
    source, kind = element_types(op)

    def cast(x: Int) -> Int:
        return wrap(unsigned(x, source.bits) if source.bits < kind.bits else x, kind.bits)

    return elementwise(run, op, (a,), cast, is_negative_against_promise(op))


@defines("arith.bitcast")
def bitcast(run: Interpreter, op: Op, a: Vector) -> Vector:
    check_encodings(op)
    if len({kind.bits for kind in element_types(op)}) > 1:
        raise MalformedOpError(op, "changes the width of its elements")
    return a


def check_encodings(op: Op) -> None:
    if "tf32" in (kind.text for kind in element_types(op)):
        raise UnsupportedError(op, "needs the encoding of tf32, which has no model")


def either_value(
    op: Op, condition: Callable[[Thread, Index], Scalar], then: Operand, otherwise: Operand
) -> Operand:
    """Element by element, `then` where the condition holds. An undefined condition spreads."""
    if isinstance(then, Vector) and isinstance(otherwise, Vector) and then.shape == otherwise.shape:

        def element(thread: Thread, index: Index) -> Scalar:
            test = condition(thread, index)
            chosen = pick(
                truth(test.bits), lambda: then.at(thread, index), lambda: otherwise.at(thread, index)
            )
            if test.is_unspecified is False:
                return derived(chosen.bits, (chosen, test))
            # Either branch may be the one that is taken.
            is_poison = and_(
                test.is_unspecified,
                or_(then.at(thread, index).is_poison, otherwise.at(thread, index).is_poison),
            )
            return derived(chosen.bits, (chosen, test), is_poison)

        return Vector(then.evaluator, then.shape, element)
    if not isinstance(then, Ref) or not isinstance(otherwise, Ref):
        raise MalformedOpError(op, "chooses between values of different types")
    if then.buffer != otherwise.buffer:
        raise UnsupportedError(op, "chooses between two buffers")

    def view(thread: Thread, index: Index) -> View:
        test = condition(thread, ())
        if not isinstance(holds := truth(test.bits), Term):
            chosen = (then if holds else otherwise).at(thread, index)
            return chosen._replace(is_poison=or_(chosen.is_poison, test.is_undefined))
        a, b = then.at(thread, index), otherwise.at(thread, index)
        if (len(a.sizes), len(a.origin)) != (len(b.sizes), len(b.origin)):
            raise UnsupportedError(op, "chooses between descriptors of different ranks")

        def merged(first: Index, second: Index) -> Index:
            return tuple(ite(holds, x, y) for x, y in zip(first, second))

        return View(
            ite(holds, a.base, b.base),
            ite(holds, a.offset, b.offset),
            merged(a.sizes, b.sizes),
            merged(a.strides, b.strides),
            merged(a.origin, b.origin),
            or_(choose(holds, a.is_poison, b.is_poison), test.is_undefined),
        )

    return Ref(
        then.evaluator, then.shape, view, then.buffer, then.is_within_buffer and otherwise.is_within_buffer
    )

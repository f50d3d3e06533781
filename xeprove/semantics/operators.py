"""Scalar operations on integers, and folds over them and over floats."""

from collections.abc import Callable, Sequence
from functools import reduce
from math import prod

from xeprove.ir.core import Op, Opaque, Type
from xeprove.semantics.integers import bit, is_nonnegative, signed, truth, unsigned, wrap
from xeprove.semantics.values import Element, UnsupportedError, pick
from xeprove.semantics.world import Operation, World
from xeprove.smt import logic, terms
from xeprove.smt.logic import Bool, eq, ite, le, lt, ne, settled
from xeprove.smt.terms import Int, Term
from xeprove.xegpu.indices import Index, Shape, indices

# The most elements that one fold may visit.
MAX_FOLD = 1 << 16

_KINDS = {"add": "addi", "mul": "muli", "and": "andi", "or": "ori", "xor": "xori"}
_FLOAT_KINDS = {"add": "addf", "mul": "mulf"}


def _bitwise(op: str, connective: Callable[[Bool, Bool], Bool]) -> Callable[[Int, Int, int], Int]:
    return lambda a, b, bits: bit(connective(truth(a), truth(b))) if bits == 1 else terms.bitwise(op, a, b)


def _extreme(order: Callable[[Int, int], Int], is_max: bool) -> Callable[[Int, Int, int], Int]:
    def extreme(a: Int, b: Int, bits: int) -> Int:
        a, b = sorted((a, b), key=terms.key_of)
        return ite(le(order(a, bits), order(b, bits)), *((b, a) if is_max else (a, b)))

    return extreme


# The commutative and associative ones, which a reduction can fold with. Results are not yet wrapped.
COMMUTATIVE: dict[str, Callable[[Int, Int, int], Int]] = {
    "arith.addi": lambda a, b, bits: a + b,
    "arith.muli": lambda a, b, bits: a * b,
    "arith.andi": _bitwise("bitand", logic.and_),
    "arith.ori": _bitwise("bitor", logic.or_),
    "arith.xori": _bitwise("bitxor", lambda a, b: logic.not_(logic.iff(a, b))),
    "arith.maxsi": _extreme(signed, True),
    "arith.minsi": _extreme(signed, False),
    "arith.maxui": _extreme(unsigned, True),
    "arith.minui": _extreme(unsigned, False),
}


def _truncated(a: Int, b: Int) -> Int:
    """Division that rounds towards zero."""
    if is_nonnegative(a) and is_nonnegative(b):
        return a // b
    return ite(logic.iff(settled(lt(a, 0)), settled(lt(b, 0))), a // b, -(-a // b))


# Each has the reading of its operands, and its result for a divisor that is not 0.
DIVISIONS: dict[str, tuple[Callable[[Int, int], Int], Callable[[Int, Int], Int]]] = {
    "divui": (unsigned, terms.div),
    "remui": (unsigned, terms.mod),
    "ceildivui": (unsigned, lambda a, b: -(-a // b)),
    "divsi": (signed, _truncated),
    "remsi": (
        signed,
        lambda a, b: a % b if is_nonnegative(a) and is_nonnegative(b) else a - b * _truncated(a, b),
    ),
    "floordivsi": (signed, terms.div),
    "ceildivsi": (signed, lambda a, b: -(-a // b)),
}

# Each takes the value, 2 to the power of the distance, and the width.
SHIFTS: dict[str, Callable[[Int, int, int], Int]] = {
    "shli": lambda a, scale, bits: a * scale,
    "shrui": lambda a, scale, bits: unsigned(a, bits) // scale,
    "shrsi": lambda a, scale, bits: signed(a, bits) // scale,
}

PREDICATES = ("eq", "ne", "slt", "sle", "sgt", "sge", "ult", "ule", "ugt", "uge")


def compare(predicate: str, a: Int, b: Int, bits: int) -> Bool:
    if predicate in ("eq", "ne"):
        return eq(a, b) if predicate == "eq" else ne(a, b)
    order = signed if predicate[0] == "s" else unsigned
    a, b = order(a, bits), order(b, bits)
    if predicate[1] == "g":
        a, b = b, a
    return lt(a, b) if predicate[2] == "t" else le(a, b)


def shift(world: World, name: str, kind: Type, a: Int, distance: Int) -> Int:
    def by(amount: int) -> Element:
        if amount == kind.bits:
            return world.undefined(kind, "a shift by the whole width or more")
        return wrap(SHIFTS[name](a, 1 << amount, kind.bits), kind.bits)

    distance = unsigned(distance, kind.bits)
    low, high = (int(min(end, kind.bits)) for end in terms.range_of(distance))
    if high - low > 8:
        return world.operate(Operation(name, kind, (kind, kind)), (a, distance))  # type: ignore[no-any-return]
    return reduce(lambda rest, n: ite(eq(distance, n), by(n), rest), range(low, high), by(high))  # type: ignore[no-any-return]


def _is_plain_product(operands: Sequence[Int]) -> bool:
    """Whether a product is left to arithmetic. One of loaded data is an uninterpreted function."""
    factors = [terms.polynomial(operand) for operand in operands if isinstance(operand, Term)]
    monomials = [atoms for factor in factors for atoms in factor]
    return len(factors) < 2 or (
        len(factors) == 2
        and prod(map(len, factors)) <= 16
        and all(len(atoms) < 2 and all(_is_index(atom) for atom in atoms) for atoms in monomials)
    )


def _is_index(atom: Term) -> bool:
    return atom.op == "var" or (atom.op in ("div", "mod") and atom.range[1] - atom.range[0] < 2**31)


def combine(world: World, operation: Operation, operands: Sequence[Element]) -> Element:
    """The operands joined by a commutative operation on floats or on integers."""
    name, kind = operation.name, operation.result
    if kind.kind == "float":
        return world.combine(operation, operands)
    if name in ("arith.muli", "arith.andi") and 0 in operands:
        return 0
    if Term in map(type, operands):
        # Folded data is compared as a multiset. Offsets and masks need their arithmetic.
        is_folded_data = (name, kind.text) in world.folded and kind.kind == "int" and kind.bits > 1
        if is_folded_data or (name == "arith.muli" and not _is_plain_product(operands)):
            return world.combine(operation, operands)
    return reduce(lambda a, b: wrap(COMMUTATIVE[name](a, b, kind.bits), kind.bits), operands)


def fold(
    world: World,
    op: Op,
    operation: Operation,
    extents: Shape,
    element: Callable[[Index], Element],
    context: Index,
    start: Sequence[Element],
) -> Element:
    """`start` and a box of elements, each taken once, in no particular order."""
    summary = world.summary(operation, extents, element, context)
    if summary is not None:
        return combine(world, operation, [*start, summary])
    if prod(extents) > MAX_FOLD:
        raise UnsupportedError(op, f"is split by the pass and folds more than {MAX_FOLD:,} elements")
    return combine(world, operation, [*start, *map(element, indices(extents))])


def folded_with(op: Op) -> Operation | None:
    """The operation that a reduction or a dpas folds with. Any other op has none."""
    if op.name not in ("xegpu.dpas", "vector.reduction", "vector.multi_reduction"):
        return None
    kind = op.results[0].type.scalar
    name = op.attributes.get("kind", Opaque("", "add")).body
    name = (_FLOAT_KINDS if kind.kind == "float" else _KINDS).get(name, name)
    return Operation(f"arith.{name}", kind, variant=flags(op, "fastmath"))


def flags(op: Op, name: str) -> str:
    """The flags that an attribute sets, or "" for none."""
    value = op.attributes.get(name)
    text = value.body if isinstance(value, Opaque) else "" if value is None else str(value)
    return "" if text == "none" else text


def or_undefined(world: World, kind: Type, holds: Bool, value: Callable[[], Int], cause: str) -> Int:
    return pick(holds, value, lambda: world.undefined(kind, cause))  # type: ignore[no-any-return]

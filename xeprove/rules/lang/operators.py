"""The meaning of operators, on numbers and unknowns alike."""

import ast
import operator
from collections.abc import Callable

from xeprove.rules.lang.joins import Merger, UnmergeableError, as_int
from xeprove.rules.lang.machine import WHOLE_RECORDS, ArithmeticStep, Machine
from xeprove.rules.lang.values import (
    List,
    Range,
    Record,
    RefusedError,
    Rounds,
    RuleError,
    RuleValueError,
    Value,
    as_data,
    is_data,
    is_iterator,
    is_number,
    kind,
)
from xeprove.smt import logic, terms
from xeprove.smt.logic import Bool
from xeprove.smt.terms import Int, Term

MAX_BITS = 256

SYMBOLS: dict[type[ast.operator], str] = {
    ast.Add: "+",
    ast.Sub: "-",
    ast.Mult: "*",
    ast.FloorDiv: "//",
    ast.Mod: "%",
    ast.Pow: "**",
    ast.LShift: "<<",
    ast.RShift: ">>",
    ast.BitAnd: "&",
    ast.BitOr: "|",
    ast.BitXor: "^",
}
_ARITHMETIC: dict[str, Callable[[Int, Int], Int]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": terms.mul,
    "//": terms.div,
    "%": terms.mod,
    "&": lambda a, b: terms.bitwise("bitand", a, b),
    "|": lambda a, b: terms.bitwise("bitor", a, b),
    "^": lambda a, b: terms.bitwise("bitxor", a, b),
}
_ON_FORMULAS: dict[str, Callable[[Bool, Bool], Bool]] = {
    "&": logic.and_,
    "|": logic.or_,
    "^": lambda a, b: logic.not_(logic.iff(a, b)),
}
_ORDERINGS: dict[type[ast.cmpop], Callable[[Int, Int], Bool]] = {
    ast.Lt: logic.lt,
    ast.LtE: logic.le,
    ast.Gt: lambda a, b: logic.lt(b, a),
    ast.GtE: lambda a, b: logic.le(b, a),
}
_TOO_LARGE = f"an integer grows past the limit of {MAX_BITS} bits"


def number(value: Value) -> Int:
    if not is_number(value):
        raise RuleError(f"expected a number, but this is {kind(value)}")
    result: Int = as_int(value)
    return result


def known(value: Value, role: str) -> int:
    """A number that has to be the same for all sizes and ids."""
    result = number(value)
    if isinstance(result, Term):
        raise RefusedError(f"{role} depends on an unknown size or id; visit rounds with tile_offsets")
    return result


def sequence(value: Value) -> list[Value] | tuple[Value, ...]:
    if isinstance(value, Rounds):
        raise RefusedError("rounds are never unrolled; visit them with `for` or a comprehension")
    if not isinstance(value, (List, tuple)):
        raise RuleError(f"expected a list, but this is {kind(value)}")
    return value


def stored(value: Value) -> list[Value] | tuple[Value, ...]:
    """A sequence with a length and positions, which an iterator lacks."""
    items = sequence(value)
    if is_iterator(items):
        raise RuleError("expected a list, but this is an iterator; wrap it in list()")
    return items


def truth(value: Value) -> Bool:
    if type(value) is bool:
        return value
    if logic.is_formula(value):
        result: Bool = value
        return result
    if isinstance(value, Term):
        return logic.ne(value, 0)
    return bool(value if isinstance(value, int | str | Record | None) else stored(value))


def logged(machine: Machine, template: str, operands: tuple[Int, ...], result: Int) -> Int:
    """The result of a step, which is recorded if it works on sizes or ids."""
    if isinstance(result, Term):
        parts = result.data if result.op == "poly" else ()
        machine.spend(len(parts))
        bits = max((coefficient.bit_length() for _, coefficient in parts), default=0)
    else:
        bits = result.bit_length()
    if bits > MAX_BITS:
        raise RefusedError(_TOO_LARGE)
    if not any(map(is_data, operands)):
        return result
    machine.log.operations[ArithmeticStep(machine.guard, machine.place, template, operands, result)] = None
    return as_data(result)


def binary(machine: Machine, symbol: str, left: Value, right: Value) -> Value:
    if not (is_number(left) and is_number(right)):
        return _on_sequences(machine, symbol, left, right)
    if symbol in _ON_FORMULAS and logic.is_formula(left) and logic.is_formula(right):
        return _ON_FORMULAS[symbol](left, right)
    a, b = as_int(left), as_int(right)
    template = f"{{}} {symbol} {{}}"
    if symbol in ("//", "%"):
        machine.require(logic.ne(b, 0), f"{template} divides by zero", a, b)
    if symbol in _ARITHMETIC:
        return logged(machine, template, (a, b), _ARITHMETIC[symbol](a, b))
    machine.require(logic.le(0, b), f"{template} has a negative exponent", a, b)
    power = _power(a if symbol == "**" else 2, b)
    result = power if symbol == "**" else terms.mul(a, power) if symbol == "<<" else terms.div(a, power)
    return logged(machine, template, (a, b), result)


def _power(base: Int, exponent: Int) -> Int:
    low, high = terms.range_of(exponent)
    if high > MAX_BITS:
        raise RefusedError("an exponent or shift is unbounded" if isinstance(exponent, Term) else _TOO_LARGE)
    result = terms.product([base] * int(high))
    for each in range(int(max(0, low)), int(high)):
        result = logic.ite(logic.eq(exponent, each), terms.product([base] * each), result)
    return result


def _on_sequences(machine: Machine, symbol: str, left: Value, right: Value) -> Value:
    if symbol == "*" and is_number(left):
        left, right = right, left
    if is_iterator(left) or is_iterator(right) or Range in (type(left), type(right)):
        raise RuleError(f"`{symbol}` does not apply to {kind(left)} and {kind(right)}; wrap it in list()")
    if isinstance(left, List | tuple):
        build = machine.new_list if isinstance(left, List) else tuple
        if symbol == "+" and type(left) is type(right):
            machine.make_room(len(left) + len(right))
            return build([*left, *right])
        if symbol == "*" and is_number(right):
            times = max(0, known(right, "the length of this list")) if left else 0
            machine.make_room(len(left) * times)
            return build(list(left) * times)
    raise RuleError(f"`{symbol}` does not apply to {kind(left)} and {kind(right)}")


def equal(machine: Machine, a: Value, b: Value) -> Bool:
    machine.spend()
    if is_number(a) and is_number(b):
        return logic.eq(as_int(a), as_int(b))
    if isinstance(a, Record) and isinstance(b, Record):
        machine.log.reads.update(a.fields, (WHOLE_RECORDS,))
        return a.name == b.name and equal(machine, tuple(a.fields.values()), tuple(b.fields.values()))
    if isinstance(a, str | None) or isinstance(b, str | None):
        return type(a) is type(b) and a == b
    if any(is_number(side) or isinstance(side, Record) for side in (a, b)):
        return False
    if isinstance(a, Range) != isinstance(b, Range):
        raise RefusedError("in Python, a range is equal to no list or tuple; wrap it in list()")
    if len(stored(a)) != len(stored(b)) or type(a) is not type(b):
        return False
    return logic.all_of(equal(machine, x, y) for x, y in zip(a, b))


def compare(machine: Machine, op: ast.cmpop, a: Value, b: Value) -> Bool:
    if type(op) in _ORDERINGS:
        return _ORDERINGS[type(op)](number(a), number(b))
    if isinstance(op, ast.In | ast.NotIn):
        holds = logic.any_of(equal(machine, a, item) for item in sequence(b))
    elif isinstance(op, ast.Is | ast.IsNot):
        holds = a is b
    else:
        holds = equal(machine, a, b)
    return logic.not_(holds) if isinstance(op, ast.NotIn | ast.IsNot | ast.NotEq) else holds


def position(machine: Machine, items: Value, index: Value) -> int:
    """The position that an index names. An unknown index makes one path for each."""
    size, at = len(sequence(items)), number(index)
    if not isinstance(at, Term):
        if not -size <= at < size:
            raise RuleValueError(f"index {at} is out of range for a list of {size}")
        return at % size
    machine.require(size > 0 and logic.within(at, -size, size), f"index {{}} is out of range for {size}", at)
    return next((i for i in range(size - 1) if machine.decide(logic.eq(at % size, i))), size - 1)


def element(machine: Machine, items: Value, index: Value) -> Value:
    if not isinstance(index, Term):
        return items[position(machine, items, index)]
    size, at = len(sequence(items)), number(index)
    machine.require(size > 0 and logic.within(at, -size, size), f"index {{}} is out of range for {size}", at)
    machine.spend(size)
    try:
        chosen = items[-1]
        for i in range(size - 1):
            chosen = Merger(logic.eq(at % size, i), machine.clock + 1, machine.new_list).values(
                items[i], chosen
            )
    except UnmergeableError:
        return items[position(machine, items, index)]
    return chosen

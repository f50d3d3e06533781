"""Formulas over integer terms. Plain `True` and `False` are the constants."""

from collections.abc import Iterable, Sequence
from operator import attrgetter
from typing import cast

from xeprove.smt.terms import Int, Term, key_of, node, range_of, recent

Bool = bool | Term

_FORMULAS = frozenset({"nonneg", "zero", "not", "all", "any"})
_KEY = attrgetter("key")


def is_formula(value: object) -> bool:
    return isinstance(value, bool) or (isinstance(value, Term) and value.op in _FORMULAS)


def _leads_negative(term: Term) -> bool:
    return term.op == "poly" and term.data[0][1] < 0


@recent
def nonneg(value: Int) -> Bool:
    if not isinstance(value, Term):
        return value >= 0
    if isinstance(rest := value + 1, Term) and rest.op == "mod" and rest.range[0] == 0:
        # `x % n > 0` is one more way to ask about divisibility.
        return not_(zero(rest))
    if isinstance(rest := -value, Term) and rest.op == "mod" and rest.range[0] == 0:
        return zero(rest)
    # One form for a comparison and its opposite, so that `all_of` sees them cancel.
    return not_(node("nonneg", (-value - 1,))) if _leads_negative(value) else node("nonneg", (value,))


@recent
def zero(value: Int) -> Bool:
    if not isinstance(value, Term):
        return value == 0
    return node("zero", (-value if _leads_negative(value) else value,))


def le(a: Int, b: Int) -> Bool:
    return nonneg(b - a)


def lt(a: Int, b: Int) -> Bool:
    return not_(nonneg(a - b))


def eq(a: Int, b: Int) -> Bool:
    return zero(a - b)


def ne(a: Int, b: Int) -> Bool:
    return not_(eq(a, b))


def within(value: Int, low: Int, high: Int) -> Bool:
    """low <= value < high"""
    return and_(le(low, value), lt(value, high))


def in_range_of(variable: Term, value: Int) -> Bool:
    """The value lies in the variable's range, and so may stand for it."""
    low, high = variable.range
    above = not isinstance(low, int) or settled(le(low, value))
    below = not isinstance(high, int) or settled(le(value, high))
    return and_(above, below)


def all_equal(left: Sequence[Int], right: Sequence[Int]) -> Bool:
    return len(left) == len(right) and all_of(map(eq, left, right))


@recent
def not_(formula: Bool) -> Bool:
    if not isinstance(formula, Term):
        return not formula
    return parts(formula)[0] if formula.op == "not" else node("not", (formula,))


def parts(formula: Term) -> tuple[Term, ...]:
    """The operands of a connective, none of which is a constant."""
    return cast("tuple[Term, ...]", formula.args)


def _connect(op: str, neutral: bool, formulas: Iterable[Bool]) -> Bool:
    operands: set[Term] = set()
    for formula in formulas:
        if not isinstance(formula, Term):
            if bool(formula) is not neutral:
                return not neutral
        elif formula.op == op:
            operands.update(parts(formula))
        else:
            operands.add(formula)
    if len(operands) < 2:
        return operands.pop() if operands else neutral
    for operand in operands:
        if operand.op == "not" and operand.args[0] in operands:
            return not neutral
    return node(op, tuple(sorted(operands, key=_KEY)))


def all_of(formulas: Iterable[Bool]) -> Bool:
    return _connect("all", True, formulas)


def any_of(formulas: Iterable[Bool]) -> Bool:
    return _connect("any", False, formulas)


@recent
def and_(*formulas: Bool) -> Bool:
    return all_of(formulas)


@recent
def or_(*formulas: Bool) -> Bool:
    return any_of(formulas)


def implies(premise: Bool, conclusion: Bool) -> Bool:
    return or_(not_(premise), conclusion)


@recent
def choose(condition: Bool, then: Bool, otherwise: Bool) -> Bool:
    """If-then-else over formulas."""
    if then is otherwise:
        return then
    if then is True:
        return or_(condition, otherwise)
    if otherwise is True:
        return implies(condition, then)
    sides = conjuncts(then), conjuncts(otherwise)
    if shared := [each for each in sides[0] if each in sides[1]]:
        then, otherwise = (all_of(each for each in side if each not in shared) for side in sides)
        return and_(*shared, choose(condition, then, otherwise))
    return or_(and_(condition, then), and_(not_(condition), otherwise))


def iff(a: Bool, b: Bool) -> Bool:
    return True if a is b else choose(a, b, not_(b))


def settled(formula: Bool) -> Bool:
    """The formula's value where the ranges of its variables decide it, else the formula."""
    if isinstance(formula, Term) and formula.range[0] == formula.range[1]:
        return bool(formula.range[0])
    return formula


def ite(condition: Bool, then: Int, otherwise: Int) -> Int:
    """If-then-else over integers."""
    condition = settled(condition)
    if not isinstance(condition, Term):
        return then if condition else otherwise
    if then == otherwise:
        return then
    if condition.op == "not":
        return node("ite", (condition.args[0], otherwise, then))
    return node("ite", (condition, then, otherwise))


@recent
def minimum(a: Int, b: Int) -> Int:
    a, b = sorted((a, b), key=key_of)
    chosen = ite(le(a, b), a, b)
    return b if range_of(b)[1] <= range_of(a)[0] else chosen


def maximum(a: Int, b: Int) -> Int:
    a, b = sorted((a, b), key=key_of)
    chosen = ite(le(a, b), b, a)
    return a if range_of(b)[1] <= range_of(a)[0] else chosen


def conjuncts(formula: Bool) -> list[Bool]:
    """Formulas whose conjunction is this one."""
    if not isinstance(formula, Term):
        return [] if formula else [False]
    if formula.op == "all":
        return [piece for part in parts(formula) for piece in conjuncts(part)]
    if formula.op == "not" and parts(formula)[0].op == "any":
        return [piece for part in parts(parts(formula)[0]) for piece in conjuncts(not_(part))]
    return [formula]


def disjuncts(formula: Bool) -> list[Bool]:
    """Formulas whose disjunction is this one."""
    return [not_(piece) for piece in conjuncts(not_(formula))]

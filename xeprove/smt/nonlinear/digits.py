"""Changes of variables that turn the divisions in a term into digits."""

from collections.abc import Iterator, Sequence
from itertools import combinations, permutations
from math import inf
from typing import Any

from xeprove.smt.nonlinear.normalise import Box, Frame, common_factor, exact_quotient
from xeprove.smt.rewrite import substitute_all, subterms, variables
from xeprove.smt.terms import Int, Term, from_polynomial, polynomial, variable

_MAX_SPLITS = 64


def digit(name: str, bound: Int) -> Term:
    """A variable for [0, bound). An unknown bound must also go into the box."""
    return variable(name, 0, inf if isinstance(bound, Term) else max(bound - 1, 0))


def is_concrete(box: Box, roots: Sequence[Int]) -> bool:
    """No unknown size takes part."""
    return all(each in box for each in variables(*roots, *box.values()))


def normalised(frame: Frame, roots: Sequence[Int]) -> tuple[Frame, list[Any]]:
    """The roots in normal form. A digit with bound 1 becomes 0, and a known bound a range."""
    box: dict[Term, Int] = {}
    changes: dict[Term, Int] = {}
    concrete = is_concrete(frame.box, roots)
    for old, bound in zip(frame.box, frame.box.values() if concrete else frame.normal(frame.box.values())):
        new = digit(old.data[0], bound)
        if bound != 1:
            box[new] = bound
        if bound == 1 or new is not old:
            changes[old] = 0 if bound == 1 else new
    if box != frame.box:
        frame, roots = Frame(frame.prover, box, frame.facts), substitute_all(roots, changes)
    # Over known sizes the constructors of terms have done all that the normaliser would.
    return frame, list(roots) if concrete else frame.normal(roots)


def linear_part(frame: Frame, value: Int) -> dict[Term, Int]:
    """The coefficient of each digit that occurs on its own, times sizes."""
    found: dict[Term, Int] = {}
    for atoms, c in polynomial(value).items():
        moving = [atom for atom in atoms if frame.varies(atom)]
        if len(moving) == 1 and moving[0] in frame.box:
            rest = tuple(atom for atom in atoms if atom is not moving[0])
            found[moving[0]] = found.get(moving[0], 0) + from_polynomial({rest: c})
    return found


def periods(frame: Frame, roots: Sequence[Int]) -> Iterator[tuple[Term, Int]]:
    """Each (d, f) such that some division sees the digit d only as d / f and d % f."""
    for term in subterms(*roots):
        if term.op in ("div", "mod") and not frame.varies(divisor := term.args[1]):
            for each, coefficient in linear_part(frame, term.args[0]).items():
                period = exact_quotient(divisor, common_factor(coefficient, divisor))
                if period is not None and period != 1 and frame.nonneg(period - 1):
                    yield each, period


def split(frame: Frame, roots: Sequence[Int], old: Term, period: Int, count: Int) -> tuple[Frame, list[Any]]:
    """Write a digit as high*period + low, with high < count and low < period."""
    high, low = digit(f"{old.data[0]}.h", count), digit(f"{old.data[0]}.l", period)
    box = {each: bound for each, bound in frame.box.items() if each is not old} | {high: count, low: period}
    return normalised(
        Frame(frame.prover, box, frame.facts), substitute_all(roots, {old: high * period + low})
    )


def refine(frame: Frame, roots: Sequence[Int]) -> tuple[Frame, list[Any]]:
    """Split digits wherever a period divides a bound. Old and new digits correspond one to one."""
    frame, result = normalised(frame, roots)
    for _ in range(_MAX_SPLITS):
        frame.prover.tick()
        for old, period in periods(frame, result):
            count = exact_quotient(frame.box[old], period)
            if count is not None and count != 1:
                frame, result = split(frame, result, old, period, count)
                break
        else:
            break
    return frame, result


def joined(frame: Frame, roots: Sequence[Int]) -> tuple[Frame, list[Any]]:
    """Undo each split of which the roots see only the whole, high*bound(low) + low."""
    for high, low in permutations((each for each in variables(*roots) if each in frame.box), 2):
        bound = frame.box[high] * frame.box[low]
        whole = digit(f"{low.data[0]}.whole", bound)
        result = substitute_all(roots, {low: whole - high * frame.box[low]})
        if high not in variables(*result):
            box = {each: size for each, size in frame.box.items() if each not in (high, low)}
            return joined(Frame(frame.prover, box | {whole: bound}, frame.facts), result)
    return frame, list(roots)


def straighten(frame: Frame, roots: Sequence[Int]) -> list[Any]:
    """Undo mirrors, rotations and xor swizzles. The values taken, and how often, stay the same."""
    result = list(roots)
    marker = variable("marker")
    for term in list(subterms(*result)):
        for permuted, rest in _permutations(frame, term):
            hidden = substitute_all(result, {term: marker})
            if set(linear_part(frame, permuted)).isdisjoint(variables(*hidden, rest)):
                return straighten(frame, frame.normal(substitute_all(hidden, {marker: permuted})))
    mirrors = {
        each: frame.box[each] - 1 - each
        for root in result
        for each, coefficient in linear_part(frame, without_remainders(root)).items()
        if all(c < 0 for c in polynomial(coefficient).values())
    }
    return frame.normal(substitute_all(result, mirrors)) if mirrors else result


def _permutations(frame: Frame, term: Term) -> Iterator[tuple[Int, Int]]:
    """Each (x, e) such that, for a fixed e, the term permutes the values that the digits of x give it."""
    if term.op == "mod":
        # d -> (e + d) % bound permutes [0, bound).
        for each, coefficient in linear_part(frame, term.args[0]).items():
            if coefficient in (1, -1) and frame.box[each] == term.args[1]:
                yield each, term.args[0] - coefficient * each
    if term.op == "bitxor":
        # x -> x ^ e permutes [0, n), if n is a power of two and e is in that range.
        for x, e in (term.args, term.args[::-1]):
            n = _span(frame, x)
            if n is not None and frame.has_only_bits_below(e, n):
                yield x, 0 if _moves_bits_one_way(frame, x, e) else e


def _moves_bits_one_way(frame: Frame, x: Int, e: Int) -> bool:
    """Whether e is made of fields of x's own bits, which do not overlap and all move down or all move up.

    Then x ^ e determines x: of the bits in which two values differ, the highest (or lowest) still differs.
    """
    fields = []
    for atoms, c in polynomial(e).items():
        moving = [atom for atom in atoms if frame.varies(atom)]
        target = from_polynomial({tuple(atom for atom in atoms if atom not in moving): c})
        source = _lowest_bit(frame, x, moving[0]) if len(moving) == 1 else None
        if source is None or not frame.is_power_of_two(target):
            return False
        fields.append((source - target, target, moving[0] * target))
    are_apart = all(
        frame.nonneg(other_target - 1 - value) or frame.nonneg(target - 1 - other_value)
        for (_, target, value), (_, other_target, other_value) in combinations(fields, 2)
    )
    return are_apart and any(all(frame.nonneg(sign * move - 1) for move, _, _ in fields) for sign in (1, -1))


def _lowest_bit(frame: Frame, x: Int, field: Int) -> Int | None:
    """The weight in x of a field's lowest bit. All the digits of x have powers of two as their bounds."""
    if field == x:
        return 1
    if isinstance(field, Term) and field.op in ("div", "mod") and frame.is_power_of_two(field.args[1]):
        below = _lowest_bit(frame, x, field.args[0])
        return below * field.args[1] if below is not None and field.op == "div" else below
    return linear_part(frame, x).get(field) if isinstance(field, Term) else None


def _span(frame: Frame, value: Int) -> Int | None:
    """n, if the value is a number in a mixed radix whose digits give each of [0, n) once."""
    digits = {stride: each for each, stride in linear_part(frame, value).items()}
    span: Int = 1
    while (each := digits.pop(span, None)) is not None:
        value, span = value - each * span, span * frame.box[each]
    return span if value == 0 else None


def without_remainders(value: Int) -> Int:
    """What the value would be if nothing wrapped. It is a guide for guesses, not an equal."""
    while wrapped := {term: term.args[0] for term in subterms(value) if term.op == "mod"}:
        (value,) = substitute_all([value], wrapped)
    return value

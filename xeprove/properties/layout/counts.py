"""Shows coverage, and bounds the copies of a tile, for any sizes. Failure here refutes nothing."""

from collections.abc import Callable
from enum import Enum, auto
from typing import Any, TypeVar

from xeprove.properties.layout.goals import covers, primed
from xeprove.properties.layout.projections import Projection
from xeprove.smt import terms
from xeprove.smt.logic import Bool, all_equal, all_of, conjuncts, eq, implies, le, lt
from xeprove.smt.nonlinear.digits import (
    digit,
    is_concrete,
    joined,
    linear_part,
    periods,
    split,
    straighten,
    without_remainders,
)
from xeprove.smt.nonlinear.normalise import Frame, exact_quotient, inside
from xeprove.smt.nonlinear.tactic import in_every_case, restricted
from xeprove.smt.rewrite import substitute_all, variables
from xeprove.smt.solver import Prover
from xeprove.smt.terms import Int, Term, ceil_div, variable

T = TypeVar("T")
Terms = list[Any]


class _Copies(Enum):
    """How often each tile is held."""

    ONE = auto()
    WITHIN_ALLOWANCE = auto()


def _cases(
    prover: Prover,
    projection: Projection,
    hypothesis: Bool,
    attempt: Callable[[Frame, Terms, Terms, Terms, Terms], T | None],
    *extra: Int,
) -> list[T] | None:
    if (family := projection.plain) is None:
        return None
    rank = len(projection.dims)

    def unpack(frame: Frame, roots: Terms) -> T | None:
        start, tile, shape = (roots[rank * i : rank * (i + 1)] for i in range(3))
        return attempt(frame, straighten(frame, start), tile, shape, roots[3 * rank :])

    roots = [*family.start, *projection.tile, *projection.shape, *extra]
    return in_every_case(prover, (attempt.__name__, rank), unpack, family.box, roots, hypothesis)


def covered(prover: Prover, projection: Projection, hypothesis: Bool) -> bool:
    return _cases(prover, projection, hypothesis, _covered) is not None


def copies(prover: Prover, projection: Projection, hypothesis: Bool, allowance: Int) -> Int | None:
    """A bound on how often one tile is held: a constant if there is one, or else the allowance."""
    if not projection.dims and projection.plain:
        return terms.product(projection.plain.box.values())
    found = _cases(prover, projection, hypothesis, _copies, allowance)
    if found is None:
        return None
    return 1 if all(each is _Copies.ONE for each in found) else allowance


def _injective(frame: Frame, start: Terms, tile: Terms) -> bool:
    """Do the starts determine every digit that they mention?"""
    start = [x if (q := exact_quotient(x, t)) is None else q for x, t in zip(start, tile)]
    box = restricted(frame.box, *start)
    recovered = set()
    if not is_concrete(box, start):
        # A digit d with coefficient c is recovered when (start / c) % bound(d) = d.
        for x in start:
            for each, c in linear_part(frame, x).items():
                if frame.normal([x // c % box[each]]) == [each]:
                    recovered.add(each)
    digits = [each for each in box if each not in recovered]
    if not digits:
        return True
    rest = {each: box[each] for each in digits}
    copy = dict(zip(digits, primed([], rest)[1]))
    same = implies(all_equal(start, substitute_all(start, copy)), all_equal(digits, list(copy.values())))
    return Frame(frame.prover, {**box, **{copy[each]: box[each] for each in digits}}, frame.facts).proves(
        same
    )


def _copies(frame: Frame, start: Terms, tile: Terms, shape: Terms, extra: Terms) -> _Copies | None:
    """None if neither bound is shown."""
    (allowance,) = extra
    return _counted(frame, start, tile, allowance) or _counted(*joined(frame, start), tile, allowance)


def _counted(frame: Frame, start: Terms, tile: Terms, allowance: Int) -> _Copies | None:
    for _ in range(len(frame.box) + 1):
        if _injective(frame, start, tile):
            # The copies of a tile then differ only in the digits that it does not mention.
            count = terms.product(bound for each, bound in frame.box.items() if each not in variables(*start))
            if not frame.proves(le(count, allowance)):
                return None
            return _Copies.ONE if count == 1 else _Copies.WITHIN_ALLOWANCE
        # Round a digit's range up to whole periods. That only adds copies.
        for old, period in periods(frame, start):
            frame, start = split(frame, start, old, period, ceil_div(frame.box[old], period))
            start = straighten(frame, start)
            break
        else:
            break
    return None


def _covered(frame: Frame, start: Terms, tile: Terms, shape: Terms, extra: Terms) -> bool | None:
    if not all(frame.proves(le(1, bound)) for bound in frame.box.values()):
        return None
    return _by_count(frame, start, tile, shape) or _by_witness(frame, start, tile, shape) or None


def _by_count(frame: Frame, start: Terms, tile: Terms, shape: Terms) -> bool:
    # Disjoint tiles inside the shape, whose sizes add up to the shape's, cover it.
    held = terms.product([*restricted(frame.box, *start).values(), *tile])
    placed = (c for s, t, e in zip(start, tile, shape) for c in (eq(s % t, 0), le(0, s), le(s + t, e)))
    return held == terms.product(shape) and all(map(frame.proves, placed)) and _injective(frame, start, tile)


def _by_witness(frame: Frame, start: Terms, tile: Terms, shape: Terms) -> bool:
    """Write an element in the radix that the start's coefficients suggest, and try those digits."""
    guess: dict[Term, Int] = dict.fromkeys(frame.box, 0)
    box: dict[Term, Int] = {}
    element: list[Int] = []
    for dim, x in enumerate(start):
        strides = [pair for pair in linear_part(frame, without_remainders(x)).items() if guess[pair[0]] == 0]
        steps = [c for _, c in strides]
        strides.sort(key=lambda pair: sum(1 for c in steps if exact_quotient(pair[1], c) is not None))
        # element = rest + sum of stride * digit, where only the last digit is unbounded
        parts: list[Int] = []
        unit: Int = 1
        previous: Term | None = None
        for each, stride in strides:
            radix = exact_quotient(stride, unit)
            if radix is None or not frame.nonneg(radix - 1):
                return False
            part = digit(f"x{dim}.{len(parts)}", radix)
            box[part] = radix
            parts.append(part * unit)
            guess |= {previous: part} if previous is not None else {}
            unit, previous = stride, each
        top = variable(f"x{dim}.top", 0)
        guess |= {previous: top} if previous is not None else {}
        element.append(terms.total(parts) + top * unit)
    facts = [lt(x, extent) for x, extent in zip(element, shape)]
    inner = Frame(frame.prover, box, [*frame.facts, *facts, *conjuncts(inside(box))])
    allowed = all_of(lt(value, frame.box[each]) for each, value in guess.items())
    holds = covers(tuple(substitute_all(start, guess)), tuple(tile), tuple(element))
    return all(map(inner.proves, conjuncts(allowed))) and all(map(inner.proves, conjuncts(holds)))

"""Decides coverage and the copies of a tile for known sizes, whatever form the rule has."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import product
from math import prod
from typing import NamedTuple

from xeprove import time_limits
from xeprove.properties.layout.goals import covers
from xeprove.properties.layout.projections import Projection, TileFamily
from xeprove.smt import terms
from xeprove.smt.logic import Bool, all_equal, all_of, and_, ite, lt, not_, within
from xeprove.smt.nonlinear.normalise import inside
from xeprove.smt.rewrite import Model, substitute, substitute_all, variables
from xeprove.smt.solver import Answer, GaveUp, OutOfTimeError, Prover, Sat, Unsat
from xeprove.smt.terms import Int, Term, primed_copy, variable

# The most settings of digits that are written out in one query.
_MAX_EXPANSION = 4096


def _present(family: TileFamily) -> Bool:
    return and_(family.present, inside(family.box))


def _point(projection: Projection, name: str, bounded: bool) -> tuple[Term, ...]:
    ranges = [(0, extent - 1) if bounded else () for extent in projection.shape]
    return tuple(variable(f"{name}{dim}", *ends) for dim, ends in zip(projection.dims, ranges))


def uncovered(prover: Prover, projection: Projection) -> tuple[int, ...] | Unsat | GaveUp:
    """An element in no tile: the first, if that is quick to tell."""
    element = _point(projection, "element", bounded=True)
    open_: list[Bool] = []

    def search(propose: Callable[[], Answer]) -> tuple[int, ...] | Unsat | GaveUp:
        # Each proposed element that has an owner rules out others like it.
        while isinstance(answer := propose(), Sat):
            prover.tick()
            here = tuple(answer.model.evaluate(element))
            for family in projection.families:
                owner = prover.solve(_present(family), covers(family.start, projection.tile, here))
                if isinstance(owner, GaveUp):
                    return owner
                if isinstance(owner, Sat):
                    open_.extend(map(not_, _owned_like(projection, family, owner.model, here, element)))
                    break
            else:
                return here
        return answer

    found = search(lambda: prover.solve(*open_))
    if isinstance(found, tuple):
        with suppress(OutOfTimeError), prover.budget(time_limits.SHRINK_WITNESS):
            first = search(lambda: prover.smallest(all_of(open_), element))
            return min(first, found) if isinstance(first, tuple) else found
    return found


def _owned_like(
    projection: Projection, family: TileFamily, owner: Model, here: tuple[int, ...], element: tuple[Term, ...]
) -> Iterator[Bool]:
    """Conditions under which an element has an owner: this one, or this one with a digit moved along."""
    fixed: dict[Term, Int] = {
        each: owner[each] for each in (*family.box, *variables(family.present, *family.start))
    }
    start = owner.evaluate(family.start)
    choices = [fixed]
    # The digits that move one coordinate, each with its stride.
    strides: dict[int, list[tuple[int, Term]]] = {}
    for each, bound in family.box.items():
        step = 1 if owner[each] + 1 < Model()[bound] else -1
        moved = (
            Model({**owner.values, each: owner[each] + step}).evaluate(family.start) if bound != 1 else start
        )
        match [(dim, (b - a) * step) for dim, (a, b) in enumerate(zip(start, moved)) if a != b]:
            case [(dim, stride)]:
                strides.setdefault(dim, []).append((stride, each))
                along = (element[dim] - start[dim]) // abs(stride)
                choices.append({**fixed, each: owner[each] + (along if stride > 0 else -along)})
    # All of them at once: the element, less what does not move, in the radix of the strides.
    together = dict(fixed)
    for dim, moving in strides.items():
        forward = sorted(((stride, each) for stride, each in moving if stride > 0), key=lambda pair: -pair[0])
        rest = element[dim] - start[dim] + sum(stride * owner[each] for stride, each in forward)
        for stride, each in forward:
            together[each], rest = terms.div_mod(rest, stride)
    choices.append(together)
    holds = and_(_present(family), covers(family.start, projection.tile, element))
    for choice in choices:
        in_range = all_of(within(choice[each], 0, bound) for each, bound in family.box.items())
        yield and_(in_range, substitute(holds, choice))


class MostCopied(NamedTuple):
    """The start of a tile that is held as often as any, or at least more than once."""

    start: tuple[int, ...]
    # A proved bound on how often any tile is held, if one was reached.
    most: int | None


def _collision(prover: Prover, family: TileFamily, free: list[Term]) -> Answer:
    """Two settings that differ only in the free digits and give one start."""
    copy: dict[Term, Int] = {each: primed_copy(each) for each in free}
    also, *other = substitute_all([_present(family), *family.start], copy)
    differ = not_(all_equal(free, list(copy.values())))
    return prover.solve(_present(family), also, all_equal(family.start, other), differ)


def most_copied(prover: Prover, projection: Projection) -> MostCopied:
    target = _point(projection, "start", bounded=False)
    owners: list[Int] = []
    clash = None
    for n, family in enumerate(projection.families):
        free = list({**family.box, **dict.fromkeys(variables(family.present, *family.start))})
        free.sort(key=lambda each: each.range[1])
        fixed: list[Term] = []
        # Write out the smallest digits, until each setting of them holds a tile at most once.
        while not isinstance(answer := _collision(prover, family, free), Unsat):
            clash = tuple(answer.model.evaluate(family.start)) if isinstance(answer, Sat) else clash
            fixed.append(free.pop(0))
            if len(owners) + prod(each.range[1] + 1 for each in fixed) > _MAX_EXPANSION:
                return MostCopied(clash or tuple(Model().evaluate(family.start)), None)
        holds = and_(_present(family), all_equal(family.start, target))
        for i, values in enumerate(product(*(range(int(each.range[1]) + 1) for each in fixed))):
            own: dict[Term, Int] = {each: variable(f"{each.data[0]}.{n}.{i}", *each.range) for each in free}
            owners.append(ite(substitute(holds, {**own, **dict(zip(fixed, values))}), 1, 0))

    count = terms.total(owners)
    most = 0
    while isinstance(answer := prover.solve(lt(most, count), limit=prover.time_left / 4), Sat):
        most, best = answer.model[count], answer
    if most == 0:
        return MostCopied(clash or (0,) * len(target), 0 if isinstance(answer, Unsat) else None)
    with prover.budget(time_limits.SHRINK_WITNESS):
        first = prover.smallest(lt(most - 1, count), target)
    model = (first if isinstance(first, Sat) else best).model
    return MostCopied(tuple(model.evaluate(target)), most if isinstance(answer, Unsat) else None)

"""Proves goals over digits and unknown sizes.

Each conjunct of a goal has its digits split, and keeps only what the hypothesis says of its own sizes.
It is then renamed, so that equal problems are solved once, and is proved in each case of that hypothesis.

A False from here means only "not shown". Refutation is a separate job.
"""

from collections.abc import Callable, Hashable, Iterator, Sequence
from functools import partial
from typing import Any, TypeVar

from xeprove import time_limits
from xeprove.smt.logic import Bool, and_, conjuncts, settled
from xeprove.smt.nonlinear.case_split import comparisons, linked, project, project_closely, split_cases
from xeprove.smt.nonlinear.digits import is_concrete, refine
from xeprove.smt.nonlinear.normalise import Box, Frame, inside
from xeprove.smt.nonlinear.powers import small_or_divisible
from xeprove.smt.rewrite import substitute_all, subterms, variables
from xeprove.smt.solver import Prover, Unsat
from xeprove.smt.terms import Int, Term, TooLargeError, key_of, variable

T = TypeVar("T")


def refined(prover: Prover, box: Box, roots: Sequence[Int]) -> tuple[Box, list[Any]]:
    """The roots after the splits that need no hypothesis, such as an id into places."""

    def compute() -> tuple[Box, list[Any]]:
        new, result = dict(box), list(roots)
        for each, bound in box.items():
            # The divisions that involve one digit and its bound alone recur in many problems.
            atoms = _divisions(result, {each, *variables(bound)}, each)
            if atoms:
                split = partial(_split_digit, prover, each, bound, atoms)
                parts, values = prover.remember(("digit", each, bound, *atoms), split)
                del new[each]
                new |= parts
                result = substitute_all(result, values)
        return _split_up(prover, new, result) if is_concrete(new, result) else (new, result)

    # The types keep the formula True apart from the number 1.
    return prover.remember(("refined", tuple(box.items()), *roots, *map(type, roots)), compute)


def _split_up(prover: Prover, box: Box, roots: Sequence[Int]) -> tuple[Box, list[Any]]:
    frame, result = refine(Frame(prover, box), roots)
    return frame.box, result


def _split_digit(
    prover: Prover, digit: Term, bound: Int, divisions: Sequence[Term]
) -> tuple[Box, dict[Term, Int]]:
    """The parts of one digit, and the digit and its divisions in terms of those parts."""
    # The sizes are renamed by how many divisions mention them, so every order of a grid is one problem.
    sizes = sorted(variables(bound), key=lambda size: sum(1 for each in divisions if size in variables(each)))
    names = {size: variable(f"{digit.data[0]}.size{n}", *size.range) for n, size in enumerate(sizes)}
    bound, *renamed = substitute_all([bound, digit, *divisions], names)
    roots = sorted(renamed, key=key_of)
    parts, values = prover.remember(
        ("parts", digit, bound, *roots), lambda: _split_up(prover, {digit: bound}, roots)
    )
    value_of = dict(zip(roots, values))
    back = {new: old for old, new in names.items()}
    return (
        dict(zip(parts, substitute_all(parts.values(), back))),
        dict(zip([digit, *divisions], substitute_all([value_of[each] for each in renamed], back))),
    )


def _divisions(roots: Sequence[Int], allowed: set[Term], wanted: Term) -> list[Term]:
    """The divisions that mention the wanted variable, and only allowed ones."""
    foreign: set[Int] = set()
    moving: set[Int] = {wanted}
    found = []
    for term in subterms(*roots):
        if (term.op == "var" and term not in allowed) or not foreign.isdisjoint(term.args):
            foreign.add(term)
        elif not moving.isdisjoint(term.args):
            moving.add(term)
            if term.op in ("div", "mod"):
                found.append(term)
    return sorted(found, key=key_of)


def restricted(box: Box, *roots: Int) -> Box:
    """The digits that the roots mention."""
    used = set(variables(*roots))
    return {each: bound for each, bound in box.items() if each in used}


def canonical(box: Box, roots: Sequence[Int]) -> tuple[Box, list[Any]]:
    """The same problem under names that do not tell one dimension from another."""
    found = sorted({*variables(*roots, *box.values()), *box}, key=lambda each: each.data)
    names: dict[Term, Any] = {
        each: variable(f"{'d' if each in box else 'n'}{position}", *each.range)
        for position, each in enumerate(found)
    }
    digits = [each for each in found if each in box]
    renamed = substitute_all([*(box[each] for each in digits), *roots], names)
    return dict(zip((names[each] for each in digits), renamed)), renamed[len(digits) :]


def _hypotheses(prover: Prover, hypothesis: Bool, sizes: frozenset[Term]) -> Iterator[Bool]:
    """What the hypothesis says of these sizes alone, then of all that it ties them to."""
    narrow = prover.remember(("project", hypothesis, sizes), lambda: project(hypothesis, sizes))
    yield narrow
    close = prover.remember(("closely", hypothesis, sizes), lambda: project_closely(hypothesis, sizes))
    if close is not narrow:
        yield close
    classes = linked(map(variables, comparisons(hypothesis)))
    wide = project(hypothesis, sizes.union(*(each for each in classes if not sizes.isdisjoint(each))))
    if wide is not narrow:
        yield wide


def in_every_case(
    prover: Prover,
    name: Hashable,
    attempt: Callable[[Frame, list[Any]], T | None],
    box: Box,
    roots: Sequence[Int],
    hypothesis: Bool,
) -> list[T] | None:
    """What `attempt` gives in each case of the hypothesis, or None if it fails in one.

    `name` identifies the attempt, so that equal problems are solved once.
    """

    def by_cases(box: Box, roots: list[Any], known: Bool) -> list[T] | None:
        results = []
        try:
            for case in split_cases(prover, known, [*box.values(), *roots], box):
                frame = Frame(prover, dict(zip(box, case.terms)), case.facts)
                if (result := attempt(*refine(frame, case.terms[len(box) :]))) is not None:
                    results.append(result)
                elif not isinstance(prover.solve(*case.facts, limit=time_limits.SIDE_QUERY), Unsat):
                    return None
        except TooLargeError:
            return None
        return results

    def by_fields(box: Box, roots: list[Any], known: Bool) -> list[T] | None:
        results = by_cases(box, roots, known)
        if results is None and (more := small_or_divisible(known, roots)) is not True:
            return by_cases(box, roots, and_(known, more))
        return results

    def shared(known: Bool) -> list[T] | None:
        plain_box, (plain_known, *plain) = canonical(box, [known, *roots])
        key = (name, tuple(plain_box.items()), tuple(plain), plain_known)
        return prover.remember(key, lambda: by_fields(plain_box, plain, plain_known))

    sizes = frozenset(variables(*roots, *box.values())).difference(box)
    for known in _hypotheses(prover, hypothesis, sizes):
        key = (name, tuple(box.items()), tuple(roots), known)
        if (results := prover.remember(key, partial(shared, known))) is not None:
            return results
    return None


def always(prover: Prover, goal: Bool, box: Box, hypothesis: Bool = True) -> bool:
    """Does the goal hold for every digit in the box, and all sizes that meet the hypothesis?"""
    known = set(conjuncts(hypothesis))
    # The conjuncts are refined one at a time, since each of them recurs in many goals.
    parts = (part for part in conjuncts(goal) if part not in known and settled(part) is not True)
    return all(_conjunct_holds(prover, part, box, hypothesis) for part in parts)


def _conjunct_holds(prover: Prover, goal: Bool, box: Box, hypothesis: Bool) -> bool:
    box, (goal,) = refined(prover, restricted(box, goal), [goal])
    return all(_part_holds(prover, part, restricted(box, part), hypothesis) for part in conjuncts(goal))


def _part_holds(prover: Prover, goal: Bool, box: Box, hypothesis: Bool) -> bool:
    if settled(goal) is True:
        return True
    if is_concrete(box, [goal]):
        box, (goal,) = canonical(box, [goal])
        return prover.proves(goal, inside(box))
    return in_every_case(prover, "goal", _attempt, box, [goal], hypothesis) is not None


def _attempt(frame: Frame, roots: list[Any]) -> bool | None:
    return all(map(frame.proves, conjuncts(roots[0]))) or None

"""Proves goals over digits and unknown sizes: split, project, rename, case by case.

A False from here means only "not shown". Refutation is a separate job.
"""

from collections.abc import Callable, Hashable, Iterator, Sequence
from functools import partial
from typing import Any, TypeVar

from xeprove import time_limits
from xeprove.smt.logic import Bool, all_of, conjuncts
from xeprove.smt.nonlinear.case_split import comparisons, linked, project, project_closely, split_cases
from xeprove.smt.nonlinear.digits import is_concrete, refine
from xeprove.smt.nonlinear.normalise import Box, Frame, inside
from xeprove.smt.rewrite import substitute_all, subterms, variables
from xeprove.smt.solver import Prover, Unsat
from xeprove.smt.terms import Int, Term, TooLargeError, key_of, variable

T = TypeVar("T")


def refined(prover: Prover, box: Box, roots: Sequence[Int]) -> tuple[Box, list[Any]]:
    """The roots after the splits that need no hypothesis, such as an id into places."""

    def split_up(box: Box, roots: Sequence[Int]) -> tuple[Box, list[Any]]:
        frame, result = refine(Frame(prover, box), roots)
        return frame.box, result

    def compute() -> tuple[Box, list[Any]]:
        new, result = dict(box), list(roots)
        for each, bound in box.items():
            # The divisions that involve one digit and its bound alone recur in many problems.
            atoms = _divisions(result, {each, *variables(bound)}, each)
            if atoms:
                key = ("digit", each, bound, *atoms)
                parts, values = prover.remember(key, partial(split_up, {each: bound}, [each, *atoms]))
                del new[each]
                new |= parts
                result = substitute_all(result, dict(zip([each, *atoms], values)))
        return split_up(new, result) if is_concrete(new, result) else (new, result)

    return prover.remember(("refined", tuple(box.items()), tuple(roots)), compute)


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
            found += [term] if term.op in ("div", "mod") else []
    return sorted(found, key=key_of)


def restricted(box: Box, *roots: Int) -> Box:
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

    def shared(known: Bool) -> list[T] | None:
        plain_box, (plain_known, *plain) = canonical(box, [known, *roots])
        key = (name, tuple(plain_box.items()), tuple(plain), plain_known)
        return prover.remember(key, lambda: by_cases(plain_box, plain, plain_known))

    sizes = frozenset(variables(*roots, *box.values())) - box.keys()
    for known in _hypotheses(prover, hypothesis, frozenset(sizes)):
        key = (name, tuple(box.items()), tuple(roots), known)
        if (results := prover.remember(key, partial(shared, known))) is not None:
            return results
    return None


def always(prover: Prover, goal: Bool, box: Box, hypothesis: Bool = True) -> bool:
    """Does the goal hold for every digit in the box, and all sizes that meet the hypothesis?"""
    known = set(conjuncts(hypothesis))
    goal = all_of(part for part in conjuncts(goal) if part not in known)
    if goal is True:
        return True
    box, (goal,) = refined(prover, restricted(box, goal), [goal])
    return all(_part_holds(prover, part, restricted(box, part), hypothesis) for part in conjuncts(goal))


def _part_holds(prover: Prover, goal: Bool, box: Box, hypothesis: Bool) -> bool:
    if is_concrete(box, [goal]):
        box, (goal,) = canonical(box, [goal])
        return prover.proves(goal, inside(box))
    return in_every_case(prover, "goal", _attempt, box, [goal], hypothesis) is not None


def _attempt(frame: Frame, roots: list[Any]) -> bool | None:
    return all(map(frame.proves, conjuncts(roots[0]))) or None

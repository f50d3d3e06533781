"""Proves a form of layout once for all sizes, when many checks have that form."""

from collections import Counter
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace
from time import perf_counter
from typing import NamedTuple

from xeprove import time_limits
from xeprove.properties.claims import Subject
from xeprove.properties.layout import hooks, names
from xeprove.properties.layout.forms import Chain, orders, unknown_layout, unknown_sizes
from xeprove.properties.layout.levels import malformed
from xeprove.properties.layout.problem import LayoutProblem
from xeprove.properties.layout.subject import LayoutSubject, scope_of
from xeprove.properties.obligation import Claim, established
from xeprove.results.errors import InputError
from xeprove.results.verdict import Finding
from xeprove.rules.lang.ruleset import RuleSet
from xeprove.smt.compiled import Function, compiled
from xeprove.smt.rewrite import variables
from xeprove.smt.solver import OutOfTimeError, Prover
from xeprove.smt.terms import TooLargeError

METHOD = "instance of a proof for all sizes, normaliser, Z3"

# A theorem costs a few checks, and the first one a few dozen.
_LEAST_IN_ALL, _LEAST_ALIKE, _MAX_RANK = 32, 3, 4
_MAX_KEPT = 1024
_CLAIMS = [Claim(name, statement) for name, statement in names.CLAIMS.items()]


class _Form(NamedTuple):
    """All of a layout but its sizes."""

    levels: tuple[str, ...]
    rank: int
    # None only if it is left out, and the rule set can tell that from the default written out.
    order: tuple[int, ...] | None
    slices: Chain


# The theorems that this process has proved, by the digest of their rule set. An autotuner calls many times.
_PRECONDITIONS: dict[tuple[str, _Form], Function] = {}


def sharing_theorems(subjects: Sequence[Subject]) -> dict[Subject, Subject]:
    """For each subject that is worth deciding through a theorem, a subject that does so."""
    forms: dict[LayoutSubject, Hashable] = {
        each: (each.layout.effective_order, each.layout.slices)
        for each in subjects
        if isinstance(each, LayoutSubject)
        and not (each.exclusive or each.parameters.unknowns or each.parameters.texts)
        and each.layout.rank <= _MAX_RANK
    }
    counts = Counter(forms.values())
    common = [each for each, form in forms.items() if counts[form] >= _LEAST_ALIKE]
    return {each: Instance(each) for each in common} if len(common) >= _LEAST_IN_ALL else {}


@dataclass(frozen=True)
class Instance:
    """A check that is an instance of the theorem for its form. If it is not, it is decided by itself."""

    subject: LayoutSubject

    def decide(self, rules: RuleSet, prover: Prover) -> list[Finding]:
        start = perf_counter()
        layout, shape = self.subject.layout, self.subject.shape
        if malformed(layout, shape) is None:
            problem = LayoutProblem(prover, rules, layout, shape)
            if _follows_from_theorem(problem):
                return _findings(problem, round((perf_counter() - start) / len(_CLAIMS), 4))
        return self.subject.decide(rules, prover)


def _findings(problem: LayoutProblem, seconds: float) -> list[Finding]:
    """Thousands of checks have the same findings, so they are built once."""
    scope = scope_of(problem)
    findings = problem.prover.remember(
        ("instance", repr(scope), seconds),
        lambda: [established(claim, METHOD, scope, seconds) for claim in _CLAIMS],
    )
    return list(findings)


def _follows_from_theorem(problem: LayoutProblem) -> bool:
    layout, prover, rules = problem.layout, problem.prover, problem.rules
    if not hooks.accepts_spelling(rules, problem.written):
        return False
    if not (problem.is_small and problem.whole):
        return False
    order = layout.order if hooks.sees_written_order(rules, *hooks.LAYOUT_HOOKS) else layout.effective_order
    form = _Form(tuple(each.name for each in problem.levels), layout.rank, order, layout.slices)
    key = (rules.digest, form)
    # A run that writes its queries out must ask them all.
    precondition = None if prover.emit else _PRECONDITIONS.get(key)
    precondition = precondition or prover.remember(key, lambda: _theorem(prover, rules, form))
    if precondition is None:
        return False
    if len(_PRECONDITIONS) < _MAX_KEPT:
        _PRECONDITIONS[key] = precondition
    return bool(precondition(*layout.sizes, *problem.shape)[0])


def _theorem(prover: Prover, rules: RuleSet, form: _Form) -> Function | None:
    """`accepts` as a function of the sizes and the shape, if it gives the form every property."""
    layout = unknown_layout(form.rank, form.levels, form.order or orders(form.rank)[0], form.slices)
    if hooks.sees_written_order(rules, *hooks.LAYOUT_HOOKS):
        layout = replace(layout, order=form.order)
    shape = unknown_sizes("S", layout.kept)
    try:
        with prover.budget(min(time_limits.SHARED_THEOREM, prover.timeout)):
            problem = LayoutProblem(prover, rules, layout, shape)
            problem.assumed = problem.accepted()
            if not all(map(problem.proves, names.OF_ACCEPTED)):
                return None
    except (OutOfTimeError, TooLargeError, InputError):
        return None
    unknowns = variables(*layout.sizes, *shape)
    return compiled([problem.assumed], unknowns) if set(variables(problem.assumed)) <= set(unknowns) else None

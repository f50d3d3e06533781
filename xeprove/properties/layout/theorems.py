"""The `layout` group of `prove` and `diff`: every form of layout, for all sizes."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial

from xeprove.properties.claims import Theorem
from xeprove.properties.layout import diff, names
from xeprove.properties.layout.claims import LayoutClaim, layout_claim, outcome_of
from xeprove.properties.layout.forms import (
    LEVELS,
    SLICES,
    distinct_layouts,
    unknown_sizes,
)
from xeprove.properties.layout.hooks import accepts_spelling
from xeprove.properties.layout.problem import LayoutProblem
from xeprove.properties.obligation import Proved, Refuted, Unknown, conclude, established
from xeprove.results.errors import InputError
from xeprove.results.verdict import Finding
from xeprove.rules.lang.ruleset import RuleSet
from xeprove.smt.search import Effort
from xeprove.smt.solver import Prover
from xeprove.xegpu.layout import Layout

# After this many forms of one theorem stay unknown, the rest are not tried.
_MAX_OPEN = 4
_VACUOUS = "no layout is accepted on which this is claimed"


def theorems(max_rank: int) -> Sequence[Theorem]:
    return [Forms(rank, levels) for rank in range(1, max_rank + 1) for levels in LEVELS]


def differences(old: RuleSet, max_rank: int) -> Sequence[Theorem]:
    return [Forms(rank, levels, old) for rank in range(1, max_rank + 1) for levels in LEVELS]


@dataclass(frozen=True)
class Forms:
    """All layouts of one rank with these levels. With `old`, the claims are those of `diff`."""

    rank: int
    levels: tuple[str, ...]
    old: RuleSet | None = None

    def decide(self, rules: RuleSet, prover: Prover, unprovable: frozenset[str]) -> list[Finding]:
        # Each of these is made when the first claim needs it, within that claim's time.
        layouts = cache(lambda: list(self._layouts(rules, prover)))
        problem_of = cache(partial(self._problem, rules, prover))

        def each_problem() -> Iterator[LayoutProblem]:
            yield from map(problem_of, layouts())

        findings: list[Finding] = []
        for claim in diff.claims(self.old) if self.old else map(layout_claim, names.OF_ACCEPTED):
            if claim.name in unprovable:
                continue
            is_undefined = names.DEFINED in unprovable or any(
                x.property == names.DEFINED and x.counterexample for x in findings
            )
            if self.old and self.old.fingerprint(*claim.hooks) == rules.fingerprint(*claim.hooks):
                finding = established(claim, "identical text", {})
            else:
                finding = conclude(
                    prover,
                    replace(claim, if_vacuous=_VACUOUS),
                    _outcomes(claim, each_problem(), is_undefined),
                )
            scope = {"hooks": claim.hooks, "sizes": "unbounded", "orders": "all", "slices": SLICES}
            findings.append(replace(finding, scope=scope))
        return findings

    def _layouts(self, rules: RuleSet, prover: Prover) -> Iterator[Layout]:
        rule_sets = (rules, self.old) if self.old else (rules,)
        for layout in distinct_layouts(prover, self.rank, self.levels, *rule_sets):
            yield layout
            # A layout that leaves out its data is an instance of the one above, unless only one
            # of two rule sets allows that.
            bare = replace(layout, sg_data=None, lane_data=None)
            if self.old and accepts_spelling(self.old, bare) != accepts_spelling(rules, bare):
                yield bare

    def _problem(self, rules: RuleSet, prover: Prover, layout: Layout) -> LayoutProblem:
        problem = LayoutProblem(prover, rules, layout, unknown_sizes("S", layout.kept))
        if self.old is None:
            try:
                problem.assumed = problem.accepted()
            except InputError as error:
                problem.blame_flatten(error)
        return problem


def _outcomes(
    claim: LayoutClaim, problems: Iterable[LayoutProblem], is_undefined: bool
) -> Iterator[Proved | Refuted | Unknown]:
    """The claim on each form. Where the rule set is not even defined, only small instances are searched."""
    effort, unknown = Effort.SMALL if is_undefined else Effort.FULL, 0
    for problem in problems:
        problem.prover.tick()
        outcome = outcome_of(problem, claim, effort)
        if not isinstance(outcome, Unknown):
            yield outcome
            continue
        yield replace(outcome, reason=f"{outcome.reason} (for layouts like {problem.written})")
        effort, unknown = Effort.QUICK, unknown + 1
        if is_undefined or unknown >= _MAX_OPEN:
            return

"""Decides goals. For known sizes, one that fails gives a violation."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from xeprove.properties.layout import goals
from xeprove.properties.layout.goals import Goal
from xeprove.properties.layout.levels import DistributionLevel
from xeprove.properties.layout.outcomes import PROVED, Outcome, Violation, first_failure
from xeprove.properties.layout.starts import Starts
from xeprove.properties.obligation import NO_PROOF, Unknown
from xeprove.smt.logic import Bool, all_of, and_, conjuncts, not_
from xeprove.smt.nonlinear.normalise import inside
from xeprove.smt.nonlinear.tactic import always
from xeprove.smt.solver import GaveUp, Prover, Sat


@dataclass(frozen=True)
class GoalProver:
    prover: Prover
    # Some sizes are unknown, so a failed proof says nothing yet.
    symbolic: bool

    def shows(self, claims: Iterable[Goal], hypothesis: Bool) -> bool:
        return all(
            always(self.prover, each.formula, each.box, and_(hypothesis, each.given)) for each in claims
        )

    def decide(
        self, claims: Iterable[Goal], hypothesis: Bool, level: DistributionLevel | None, path: str = ""
    ) -> Outcome:
        outcomes = (self._decide(goal, hypothesis, level, path) for goal in claims)
        if self.symbolic:
            return next((outcome for outcome in outcomes if outcome != PROVED), PROVED)
        return first_failure(outcomes)

    def _decide(self, goal: Goal, hypothesis: Bool, level: DistributionLevel | None, path: str) -> Outcome:
        if self.shows([goal], hypothesis):
            return PROVED
        violated = and_(not_(goal.formula), inside(goal.box), goal.given, hypothesis)
        if self.symbolic:
            return Unknown(NO_PROOF, (violated,))
        answer = self.prover.smallest(violated, goal.where)
        if isinstance(answer, Sat):
            return Violation(level, tuple(answer.model.evaluate(goal.where)), path)
        return Unknown(f"Z3 gave up: {answer.reason}") if isinstance(answer, GaveUp) else PROVED

    def same_lists(self, a: Starts, b: Starts, hypothesis: Bool, defined: bool = False) -> Outcome:
        """Both are undefined, or both give each id the same starts. `defined` takes both to be so."""
        hypothesis = and_(hypothesis, a.level.has_meaning)
        if hypothesis is False:
            return PROVED
        for this, other in ((a, b), (b, a)):
            known = conjuncts(this.usable)
            missing = all_of(each for each in conjuncts(other.usable) if each not in known)
            outcome = self.decide([Goal(missing, {}, (0,), this.usable)], hypothesis, a.level)
            if outcome != PROVED:
                return outcome
        hypothesis = and_(hypothesis, a.usable, b.usable)
        for this, other in () if defined else ((a, b), (b, a)):
            shared = conjuncts(this.evaluation.safe)
            own = all_of(each for each in conjuncts(other.evaluation.safe) if each not in shared)
            outcome = self.decide(goals.in_every_round(other, own), hypothesis, a.level)
            if outcome != PROVED:
                return replace(outcome, is_certain=False) if isinstance(outcome, Violation) else outcome
        alike = goals.alike_in_form(a, b)
        if hypothesis is False or (alike is not None and self.shows(alike, hypothesis)):
            return PROVED
        if (claims := goals.same_lists(a, b)) is not None:
            return self.decide(claims, hypothesis, a.level)
        outcome = self.decide(alike or [Goal(False, {}, (0,))], hypothesis, a.level)
        return (
            Violation(a.level, outcome.where, is_certain=False) if isinstance(outcome, Violation) else outcome
        )

"""The claims of `diff` about layouts: two rule sets accept alike, and place alike."""

from xeprove import time_limits
from xeprove.properties.layout import hooks
from xeprove.properties.layout.claims import LayoutClaim
from xeprove.properties.layout.explanation import Explanation, checked
from xeprove.properties.layout.hooks import DYNAMIC, PATH_NAMES, STATIC
from xeprove.properties.layout.levels import DistributionLevel, as_written
from xeprove.properties.layout.list_difference import lists_differ
from xeprove.properties.layout.outcomes import PROVED, Outcome, Violation, first_failure
from xeprove.properties.layout.placement import Placement
from xeprove.properties.layout.problem import LayoutProblem
from xeprove.properties.obligation import Unknown
from xeprove.rules.lang.ruleset import RuleSet
from xeprove.rules.lang.trace import trace
from xeprove.smt.logic import Bool, and_, iff, not_
from xeprove.smt.nonlinear.tactic import always
from xeprove.xegpu.layout import shape_text

SAME_ACCEPTS = "same-accepts"
SAME_PLACEMENT = "same-placement"


def claims(old: RuleSet) -> list[LayoutClaim]:
    def agree(problem: LayoutProblem) -> Bool:
        return iff(problem.accepted(old), problem.accepted())

    def both(problem: LayoutProblem) -> Bool:
        return and_(problem.accepted(old), problem.accepted())

    def accept_alike(problem: LayoutProblem) -> Outcome:
        before, after = problem.accepted(old), problem.accepted()
        if not problem.unknowns:
            return PROVED if before == after else Violation()
        if before is after or (
            always(problem.prover, after, {}, before) and always(problem.prover, before, {}, after)
        ):
            return PROVED
        if problem.prover.proves(agree(problem), limit=time_limits.QUICK_QUERY):
            return PROVED
        return Unknown("the two conditions could not be shown equal", (not_(agree(problem)),))

    def explain_acceptance(problem: LayoutProblem, violation: Violation) -> Explanation | None:
        sides = {"old": old, "new": problem.rules}
        found = {side: hooks.accepts(rules, problem.layout, problem.shape) for side, rules in sides.items()}
        answers = {
            side: and_(hooks.accepts_spelling(sides[side], problem.written), each.holds())
            for side, each in found.items()
        }
        yes, no = (old, problem.rules) if answers["old"] else (problem.rules, old)
        explanation = Explanation(
            f"{yes.name} accepts this layout on {shape_text(problem.shape)}, and {no.name} does not",
            dict(answers),
            traces=[trace(rules, f"accepts, in {rules.name}", found[side]) for side, rules in sides.items()],
        )
        return checked(
            explanation if answers["old"] != answers["new"] else None, problem, SAME_ACCEPTS, violation
        )

    def place_alike(problem: LayoutProblem) -> Outcome:
        def on(level: DistributionLevel, path: str) -> Outcome:
            outcome = problem.goal_prover.same_lists(
                problem.starts(path, level, old), problem.starts(path, level), both(problem)
            )
            return (
                Violation(level, outcome.where, path, is_certain=outcome.is_certain)
                if isinstance(outcome, Violation)
                else outcome
            )

        levels = [*problem.levels, *filter(None, [as_written(problem.layout, problem.shape)])]
        return first_failure(on(level, path) for level in levels for path in (DYNAMIC, STATIC))

    def explain_placement(problem: LayoutProblem, violation: Violation) -> Explanation | None:
        assert violation.level is not None
        sides = {
            f"the {side} {PATH_NAMES[violation.path]}": Placement(
                problem.prover, rules, violation.path, violation.level
            )
            for side, rules in (("old", old), ("new", problem.rules))
        }
        explanation = checked(
            lists_differ(sides, ("old", "new"), violation), problem, SAME_PLACEMENT, violation
        )
        if explanation:
            explanation.values["path"] = violation.path
        return explanation

    return [
        LayoutClaim(
            SAME_ACCEPTS,
            "both accept the same layouts",
            accept_alike,
            explain_acceptance,
            hooks=["accepts", hooks.MISSING_DATA],
        ),
        LayoutClaim(
            SAME_PLACEMENT,
            "where both accept, each path gives each id the same starts in both",
            place_alike,
            explain_placement,
            premise=both,
            hooks=[DYNAMIC, STATIC],
        ),
    ]

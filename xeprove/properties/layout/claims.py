"""Proves a property of a layout, or finds a counterexample that replays."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

from xeprove import time_limits
from xeprove.properties.layout import names
from xeprove.properties.layout.explanation import Explanation, counterexample
from xeprove.properties.layout.hooks import DYNAMIC, STATIC
from xeprove.properties.layout.outcomes import PROVED, Outcome, Violation
from xeprove.properties.layout.problem import LayoutProblem
from xeprove.properties.layout.replay import replay
from xeprove.properties.obligation import Claim, Proved, Refuted, Unknown, conclude, discharge
from xeprove.results.errors import InputError
from xeprove.results.verdict import Finding
from xeprove.smt import logic
from xeprove.smt.logic import Bool
from xeprove.smt.rewrite import Model, variables
from xeprove.smt.search import Effort, Search
from xeprove.smt.solver import OutOfTimeError
from xeprove.smt.terms import TooLargeError
from xeprove.xegpu.parameters import Parameters

SMALL_SIZES = "every size and the number of ids is below 2^31"
WHERE_DEFINED = "claimed wherever `defined` holds"
REPLAYED = "Z3, then replayed on plain integers"
SEARCHED = "search over sizes, then replayed on plain integers"

_UNSURE = "the rule has a form for which neither a proof nor a counterexample was found"


HOOKS = {
    names.ACCEPTED: ["accepts"],
    names.ORDER: ["delinearize"],
    names.FLATTENING: ["flatten"],
    names.SAME_PATHS: [STATIC, DYNAMIC],
    names.DEFINED: [DYNAMIC, STATIC, "accepts"],
}


@dataclass(frozen=True)
class LayoutClaim(Claim):
    decide: Callable[[LayoutProblem], Outcome]
    replay: Callable[[LayoutProblem, Violation], Explanation | None]
    # Is the claim made of this instance, given that it meets the assumptions?
    applies: Callable[[LayoutProblem], bool] = lambda problem: True
    # A condition on the sizes that `applies` implies, to guide the search.
    premise: Callable[[LayoutProblem], Bool] = lambda problem: True
    hooks: list[str] = field(default_factory=lambda: [DYNAMIC, "accepts"])
    # Further keys of the spec that reproduces a counterexample.
    keys: Callable[[LayoutProblem], dict[str, Any]] = lambda problem: (
        {"exclusive": True} if problem.exclusive else {}
    )


def layout_claim(name: str) -> LayoutClaim:
    claim = LayoutClaim(
        name,
        names.CLAIMS[name],
        lambda problem: problem.decide(name),
        lambda problem, violation: replay(problem, name, violation),
    )
    if name in HOOKS:
        claim = replace(claim, hooks=HOOKS[name])
    if name in names.OF_TILES:
        return replace(
            claim,
            applies=LayoutProblem.is_defined,
            premise=lambda problem: problem.where_defined,
            assumptions=(WHERE_DEFINED,),
        )
    if name == names.DEFINED:
        return replace(claim, applies=lambda problem: problem.is_small, assumptions=(SMALL_SIZES,))
    return claim


def decide_claim(problem: LayoutProblem, claim: LayoutClaim, parameters: Parameters) -> Finding:
    """The claim for the sizes of one check."""

    def outcomes() -> Iterator[Proved | Refuted | Unknown]:
        outcome = outcome_of(problem, claim, Effort.FULL, parameters)
        yield (
            Proved(partial(problem.prover.solve, problem.assumed)) if isinstance(outcome, Proved) else outcome
        )

    return conclude(problem.prover, claim if problem.unknowns else replace(claim, assumptions=()), outcomes())


def outcome_of(
    problem: LayoutProblem, claim: LayoutClaim, effort: Effort, parameters: Parameters | None = None
) -> Proved | Refuted | Unknown:
    try:
        if problem.unknowns:
            return _for_any_sizes(problem, claim, parameters, effort)
        return _for_these_sizes(problem, claim)
    except InputError as error:
        return problem.blame_flatten(error)


def _for_these_sizes(problem: LayoutProblem, claim: LayoutClaim) -> Proved | Refuted | Unknown:
    outcome = claim.decide(problem)
    if not isinstance(outcome, Violation):
        return outcome
    explanation = claim.replay(problem, outcome)
    return _refuted(problem, claim, explanation, REPLAYED) if explanation else Unknown(_UNSURE)


def _for_any_sizes(
    problem: LayoutProblem, claim: LayoutClaim, parameters: Parameters | None, effort: Effort
) -> Proved | Refuted | Unknown:
    suspects: tuple[Bool, ...] = ()
    explanations: dict[tuple[int, ...], Explanation | None] = {}

    def premise() -> Bool:
        return logic.and_(problem.assumed, claim.premise(problem))

    def prove() -> bool:
        nonlocal suspects
        outcome = claim.decide(problem)
        suspects = outcome.suspects if isinstance(outcome, Unknown) else ()
        return outcome == PROVED

    def explained(model: Model) -> Explanation | None:
        key = tuple(model.evaluate(problem.unknowns))
        if key not in explanations:
            explanations[key] = _explanation(problem.instance(model), claim)
        return explanations[key]

    def refute(effort: Effort) -> Refuted | None:
        search = Search(problem.prover, variables(*problem.unknowns, premise()), premise(), suspects)
        model = search.find(lambda sizes: explained(sizes) is not None, suspects, effort)
        if model is None or (explanation := explained(model)) is None:
            return None
        if parameters:
            explanation.values["params"] = values = parameters.values(model)
            explanation.notes.insert(0, "with " + ", ".join(f"{name} = {n}" for name, n in values.items()))
        return _refuted(problem.instance(model), claim, explanation, SEARCHED)

    outcome = discharge(problem.prover, premise, prove, refute, effort)
    if isinstance(outcome, Unknown):
        return Unknown(f"{outcome.reason}, and none of {len(explanations)} instances fails")
    return outcome


def _explanation(instance: LayoutProblem, claim: LayoutClaim) -> Explanation | None:
    try:
        with instance.prover.budget(time_limits.SEARCH_INSTANCE):
            violation = claim.decide(instance) if claim.applies(instance) else None
            return claim.replay(instance, violation) if isinstance(violation, Violation) else None
    except (OutOfTimeError, TooLargeError):
        return None


def _refuted(problem: LayoutProblem, claim: LayoutClaim, explanation: Explanation, how: str) -> Refuted:
    example = counterexample(problem.written, problem.shape, explanation, problem.rules, claim.keys(problem))
    return Refuted(explanation.message, example, how)

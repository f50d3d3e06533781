"""Takes a claim about a scene to a finding: by proof, or by a counterexample that replays."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from xeprove import time_limits
from xeprove.properties.layout import explain, names
from xeprove.properties.layout.faults import Fault, Open, Outcome
from xeprove.properties.layout.hooks import DYNAMIC, STATIC
from xeprove.properties.layout.one_level import SIZE_LIMIT
from xeprove.properties.layout.scene import Scene
from xeprove.properties.layout.story import Story, counterexample
from xeprove.results.errors import InputError
from xeprove.results.verdict import Finding, Verdict
from xeprove.smt import logic
from xeprove.smt.logic import Bool
from xeprove.smt.rewrite import Model, variables
from xeprove.smt.search import Effort, Search, prove_or_refute
from xeprove.smt.solver import GaveUp, OutOfTimeError, Prover, Sat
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
class Claim:
    name: str
    statement: str
    decide: Callable[[Scene], Outcome]
    replay: Callable[[Scene, Fault], Story | None]
    # Is the claim made of this instance, given that it meets the assumptions?
    applies: Callable[[Scene], bool] = lambda scene: True
    # A condition on the sizes that `applies` implies, to guide the search.
    premise: Callable[[Scene], Bool] = lambda scene: True
    assumptions: tuple[str, ...] = ()
    hooks: list[str] = field(default_factory=lambda: [DYNAMIC, "accepts"])
    # Further keys of the spec that reproduces a counterexample.
    keys: Callable[[Scene], dict[str, Any]] = lambda scene: {"exclusive": True} if scene.exclusive else {}


def layout_claim(name: str) -> Claim:
    extra: dict[str, Any] = {"hooks": HOOKS[name]} if name in HOOKS else {}
    if name in names.OF_TILES:
        extra |= {
            "applies": Scene.is_defined,
            "premise": lambda scene: scene.where_defined,
            "assumptions": (WHERE_DEFINED,),
        }
    if name == names.DEFINED:
        extra |= {
            "applies": lambda scene: all(logic.lt(size, SIZE_LIMIT) for size in scene.small_quantities),
            "assumptions": (SMALL_SIZES,),
        }
    return Claim(
        name,
        names.CLAIMS[name],
        lambda scene: scene.decide(name),
        lambda scene, fault: explain.replay(scene, name, fault),
        **extra,
    )


def method(used_z3: bool) -> str:
    return "normaliser, Z3" if used_z3 else "normaliser"


def judge(
    scene: Scene, claim: Claim, parameters: Parameters | None = None, effort: Effort = Effort.FULL
) -> Finding:
    before = scene.prover.answers
    try:
        finding = (
            _for_any_sizes(scene, claim, parameters, effort)
            if scene.unknowns
            else _for_these_sizes(scene, claim)
        )
    except InputError as error:
        return scene.excuse(claim.name, error)
    assumptions = claim.assumptions if scene.unknowns else ()
    how = method(scene.prover.answers > before)
    return finding or Finding(
        claim.name, Verdict.PROVED, claim.statement, method=how, assumptions=assumptions
    )


def _for_these_sizes(scene: Scene, claim: Claim) -> Finding | None:
    outcome = claim.decide(scene)
    if outcome is None:
        return None
    if isinstance(outcome, Fault) and (story := claim.replay(scene, outcome)):
        return _refuted(scene, claim, story, REPLAYED)
    return Finding(claim.name, Verdict.UNKNOWN, outcome.reason if isinstance(outcome, Open) else _UNSURE)


def _for_any_sizes(
    scene: Scene, claim: Claim, parameters: Parameters | None, effort: Effort
) -> Finding | None:
    outcome: Outcome = Open("the proof ran out of time or room")
    stories: dict[tuple[int, ...], Story | None] = {}

    def hypothesis() -> Bool:
        return logic.and_(scene.assumed, claim.premise(scene))

    def prove() -> bool:
        nonlocal outcome
        outcome = claim.decide(scene)
        return outcome is None or admits_something(scene.prover, hypothesis()) is False

    def fails(model: Model) -> bool:
        key = tuple(model.evaluate(scene.unknowns))
        if key not in stories:
            stories[key] = _story(scene.instance(model), claim)
        return stories[key] is not None

    def refute(effort: Effort) -> Model | None:
        suspects = outcome.suspects if isinstance(outcome, Open) else ()
        sizes = variables(*scene.unknowns, hypothesis())
        return Search(scene.prover, sizes, hypothesis(), suspects).find(fails, suspects, effort)

    model = prove_or_refute(scene.prover, prove, refute, effort)
    if model is True:
        return None
    if model is False:
        reason = outcome.reason if isinstance(outcome, Open) else _UNSURE
        return Finding(claim.name, Verdict.UNKNOWN, f"{reason}, and none of {len(stories)} instances fails")
    story = stories[tuple(model.evaluate(scene.unknowns))]
    assert story is not None
    if parameters:
        story.values["params"] = values = parameters.values(model)
        story.notes.insert(0, "with " + ", ".join(f"{name} = {n}" for name, n in values.items()))
    return _refuted(scene.instance(model), claim, story, SEARCHED)


def _story(instance: Scene, claim: Claim) -> Story | None:
    try:
        with instance.prover.budget(time_limits.SEARCH_INSTANCE):
            fault = claim.decide(instance) if claim.applies(instance) else None
            return claim.replay(instance, fault) if isinstance(fault, Fault) else None
    except (OutOfTimeError, TooLargeError):
        return None


def admits_something(prover: Prover, hypothesis: Bool) -> bool | None:
    """None when Z3 cannot tell."""
    if Model()[hypothesis]:
        return True
    answer = prover.solve(hypothesis, limit=time_limits.QUICK_QUERY)
    return None if isinstance(answer, GaveUp) else isinstance(answer, Sat)


def _refuted(scene: Scene, claim: Claim, story: Story, how: str) -> Finding:
    example = counterexample(scene.written, scene.shape, story, scene.rules, claim.keys(scene))
    return Finding(claim.name, Verdict.REFUTED, story.message, example, how)

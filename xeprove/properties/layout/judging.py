"""Takes a claim about a scene to a finding: by proof, or by a counterexample that replays."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from xeprove.model.errors import InputError
from xeprove.model.parameters import Parameters
from xeprove.model.result import Finding, Verdict
from xeprove.properties.layout import explaining, names
from xeprove.properties.layout.explaining import Story
from xeprove.properties.layout.faults import Fault, Open, Outcome
from xeprove.properties.layout.hooks import DYNAMIC, STATIC
from xeprove.properties.layout.one_level import SIZE_LIMIT
from xeprove.properties.layout.scene import Scene
from xeprove.solver import logic
from xeprove.solver.instances import Search
from xeprove.solver.logic import Bool
from xeprove.solver.prover import OutOfTimeError
from xeprove.solver.rewrite import Model, variables
from xeprove.solver.terms import TooLargeError

SMALL_SIZES = "every size and the number of ids is below 2^31"
WHERE_DEFINED = "claimed wherever `defined` holds"
REPLAYED = "Z3, then replayed on plain integers"
SEARCHED = "search over sizes, then replayed on plain integers"

# Seconds for deciding one instance during a search.
_INSTANCE_LIMIT = 3.0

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
            "applies": lambda scene: scene.decide(names.DEFINED) is None,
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
        lambda scene, fault: explaining.replay(scene, name, fault),
        **extra,
    )


def method(used_z3: bool) -> str:
    return "normaliser, Z3" if used_z3 else "normaliser"


def judge(scene: Scene, claim: Claim, parameters: Parameters | None = None) -> Finding:
    before = scene.prover.answers
    try:
        outcome = claim.decide(scene)
    except InputError as error:
        return scene.excuse(claim.name, error)
    if outcome is None:
        assumptions = claim.assumptions if scene.unknowns else ()
        how = method(scene.prover.answers > before)
        return Finding(claim.name, Verdict.PROVED, claim.statement, method=how, assumptions=assumptions)
    if scene.unknowns:
        return refute(scene, claim, outcome, parameters)
    story = claim.replay(scene, outcome) if isinstance(outcome, Fault) else None
    if story:
        return _refuted(scene, claim, story, REPLAYED)
    return Finding(claim.name, Verdict.UNKNOWN, outcome.reason if isinstance(outcome, Open) else _UNSURE)


_UNSURE = "the rule has a form for which neither a proof nor a counterexample was found"


def refute(
    scene: Scene,
    claim: Claim,
    outcome: Fault | Open,
    parameters: Parameters | None = None,
    thorough: bool = True,
) -> Finding:
    """Search the unknown sizes of a scene for an instance of the claim that fails."""
    stories: dict[tuple[int, ...], Story] = {}
    tried = 0

    def fails(model: Model) -> bool:
        nonlocal tried
        tried += 1
        instance = scene.instance(model)
        try:
            with scene.prover.budget(_INSTANCE_LIMIT):
                fault = claim.decide(instance) if claim.applies(instance) else None
                story = claim.replay(instance, fault) if isinstance(fault, Fault) else None
        except (OutOfTimeError, TooLargeError):
            return False
        if story:
            stories[tuple(model.evaluate(scene.unknowns))] = story
        return story is not None

    suspects = outcome.suspects if isinstance(outcome, Open) else ()
    hypothesis = logic.and_(scene.assumed, claim.premise(scene))
    sizes = list(dict.fromkeys((*scene.unknowns, *variables(hypothesis))))
    model = Search(scene.prover, sizes, hypothesis, suspects).find(fails, suspects, thorough)
    if model is None:
        reason = outcome.reason if isinstance(outcome, Open) else _UNSURE
        return Finding(claim.name, Verdict.UNKNOWN, f"{reason}, and none of {tried} instances fails")
    story = stories[tuple(model.evaluate(scene.unknowns))]
    if parameters:
        story.values["params"] = parameters.values(model)
        story.notes.insert(
            0, "with " + ", ".join(f"{name} = {n}" for name, n in story.values["params"].items())
        )
    return _refuted(scene.instance(model), claim, story, SEARCHED)


def _refuted(scene: Scene, claim: Claim, story: Story, how: str) -> Finding:
    example = explaining.counterexample(scene.written, scene.shape, story, scene.rules, claim.keys(scene))
    return Finding(claim.name, Verdict.REFUTED, story.message, example, how)

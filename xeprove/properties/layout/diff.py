"""The claims of `diff` about layouts: two rule sets accept alike, and place alike."""

from xeprove import time_limits
from xeprove.properties.layout import hooks
from xeprove.properties.layout.faults import Fault, Open, Outcome, first_failure
from xeprove.properties.layout.hooks import DYNAMIC, PATH_NAMES, STATIC
from xeprove.properties.layout.levels import Level, as_written
from xeprove.properties.layout.placement import Placement
from xeprove.properties.layout.scene import Scene
from xeprove.properties.layout.story import Story, checked
from xeprove.properties.layout.two_lists import lists_differ
from xeprove.properties.layout.verdicts import Claim
from xeprove.rules.lang.ruleset import RuleSet
from xeprove.rules.lang.trace import trace
from xeprove.smt.logic import Bool, and_, iff, not_
from xeprove.smt.nonlinear.tactic import always
from xeprove.xegpu.layout import shape_text

SAME_ACCEPTS = "same-accepts"
SAME_PLACEMENT = "same-placement"


def claims(old: RuleSet) -> list[Claim]:
    def agree(scene: Scene) -> Bool:
        return iff(scene.accepted(old), scene.accepted())

    def both(scene: Scene) -> Bool:
        return and_(scene.accepted(old), scene.accepted())

    def accept_alike(scene: Scene) -> Outcome:
        before, after = scene.accepted(old), scene.accepted()
        if not scene.unknowns:
            return None if before == after else Fault()
        if before is after or (
            always(scene.prover, after, {}, before) and always(scene.prover, before, {}, after)
        ):
            return None
        if scene.prover.proves(agree(scene), limit=time_limits.QUICK_QUERY):
            return None
        return Open("the two conditions could not be shown equal", (not_(agree(scene)),))

    def tell_acceptance(scene: Scene, fault: Fault) -> Story | None:
        sides = {"old": old, "new": scene.rules}
        found = {side: hooks.accepts(rules, scene.layout, scene.shape) for side, rules in sides.items()}
        answers = {
            side: and_(hooks.accepts_spelling(sides[side], scene.written), each.holds())
            for side, each in found.items()
        }
        yes, no = (old, scene.rules) if answers["old"] else (scene.rules, old)
        story = Story(
            f"{yes.name} accepts this layout on {shape_text(scene.shape)}, and {no.name} does not",
            dict(answers),
            traces=[trace(rules, f"accepts, in {rules.name}", found[side]) for side, rules in sides.items()],
        )
        return checked(story if answers["old"] != answers["new"] else None, scene, SAME_ACCEPTS, fault)

    def place_alike(scene: Scene) -> Outcome:
        def on(level: Level, path: str) -> Outcome:
            outcome = scene.settler.same_lists(
                scene.starts(path, level, old), scene.starts(path, level), both(scene)
            )
            return (
                Fault(level, outcome.where, path, sure=outcome.sure)
                if isinstance(outcome, Fault)
                else outcome
            )

        levels = [*scene.levels, *filter(None, [as_written(scene.layout, scene.shape)])]
        return first_failure(on(level, path) for level in levels for path in (DYNAMIC, STATIC))

    def tell_placement(scene: Scene, fault: Fault) -> Story | None:
        assert fault.level is not None
        sides = {
            f"the {side} {PATH_NAMES[fault.path]}": Placement(scene.prover, rules, fault.path, fault.level)
            for side, rules in (("old", old), ("new", scene.rules))
        }
        story = checked(lists_differ(sides, ("old", "new"), fault), scene, SAME_PLACEMENT, fault)
        if story:
            story.values["path"] = fault.path
        return story

    return [
        Claim(
            SAME_ACCEPTS,
            "both accept the same layouts",
            accept_alike,
            tell_acceptance,
            hooks=["accepts", hooks.MISSING_DATA],
        ),
        Claim(
            SAME_PLACEMENT,
            "where both accept, each path gives each id the same starts in both",
            place_alike,
            tell_placement,
            premise=both,
            hooks=[DYNAMIC, STATIC],
        ),
    ]

"""A shape_cast leaves every element with the same owners."""

from dataclasses import dataclass

from xeprove.properties.layout.goals import covers
from xeprove.properties.layout.hooks import DYNAMIC
from xeprove.properties.layout.levels import DistributionLevel
from xeprove.properties.layout.placement import Placement
from xeprove.properties.layout.starts import starts
from xeprove.properties.obligation import Claim, established
from xeprove.properties.relations.equivalent import SAME_OWNERS
from xeprove.properties.relations.ownership import Ownership, free_rounds, round_robin
from xeprove.results.counterexample import Counterexample
from xeprove.results.deadline import within_budget
from xeprove.results.errors import InternalError
from xeprove.results.verdict import Finding, Verdict
from xeprove.rules.lang.ruleset import RuleSet
from xeprove.smt.logic import and_, not_
from xeprove.smt.solver import GaveUp, Prover, Sat
from xeprove.smt.terms import below
from xeprove.xegpu.indices import dot, known, row_major, unflatten
from xeprove.xegpu.layout import Layout, Sizes, shape_text

_UNSURE = "the rule has a form for which neither a proof nor a counterexample was found"


@dataclass(frozen=True)
class ReshapeSubject:
    """Two complete layouts of one level, on shapes with the same number of elements."""

    layout: Layout
    shape: tuple[int, ...]
    other: Layout
    other_shape: tuple[int, ...]

    def decide(self, rules: RuleSet, prover: Prover) -> list[Finding]:
        return [within_budget(SAME_OWNERS, prover, lambda: self._decide(rules, prover))]

    def _decide(self, rules: RuleSet, prover: Prover) -> Finding:
        # for all id, n:  owns(layout, id, element n of shape) = owns(other, id, element n of other_shape)
        name = self.layout.level_name
        levels = {
            "layout": DistributionLevel(name, self.layout, self.shape),
            "other": DistributionLevel(name, self.other, self.other_shape),
        }
        id = below("owner", max(known(tuple(each.ids for each in levels.values()))))
        found = {side: starts(prover, rules, DYNAMIC, level) for side, level in levels.items()}
        if not all(prover.proves(each.evaluation.safe) for each in found.values()):
            return Finding(
                SAME_OWNERS, Verdict.UNKNOWN, "the rule is not known to be defined on both layouts"
            )
        for has, lacks in (("layout", "other"), ("other", "layout")):
            element = tuple(
                below(f"element{dim}", extent) for dim, extent in enumerate(known(levels[has].shape))
            )
            number = dot(element, row_major(levels[has].shape))
            holds = Ownership((found[has],), (id,)).owns(element, free_rounds("round"))
            # The other side's round is guessed. A wrong guess gives a witness that fails on replay.
            held = Ownership((found[lacks],), (id,)).owns(unflatten(number, levels[lacks].shape), round_robin)
            answer = prover.smallest(and_(holds, not_(held)), [id, number])
            if isinstance(answer, GaveUp):
                return Finding(SAME_OWNERS, Verdict.UNKNOWN, f"Z3 gave up: {answer.reason}")
            if isinstance(answer, Sat):
                return self._refuted(rules, prover, levels, has, lacks, *answer.model.evaluate([id, number]))
        message = "both layouts give every element, counted row-major, the same owners"
        return established(Claim(SAME_OWNERS, message), "Z3", {"workers": [name]})

    def _refuted(
        self,
        rules: RuleSet,
        prover: Prover,
        levels: dict[str, DistributionLevel],
        has: str,
        lacks: str,
        id: int,
        number: int,
    ) -> Finding:
        elements = {side: unflatten(number, level.shape) for side, level in levels.items()}
        if not _owns(rules, prover, levels[has], id, elements[has]):
            raise InternalError(f"the counterexample to {SAME_OWNERS} for {self} does not replay")
        if _owns(rules, prover, levels[lacks], id, elements[lacks]):
            return Finding(SAME_OWNERS, Verdict.UNKNOWN, _UNSURE)
        message = (
            f"{self.layout.level_name} {id} holds element {list(elements[has])} under `{has}`, "
            f"but not the same element, {list(elements[lacks])}, under `{lacks}`"
        )
        values = {"layout": str(self.layout), "shape": list(self.shape), "other": str(self.other)}
        where = {"id": id, "element": list(elements["layout"]), "level": self.layout.level_name}
        example = Counterexample(
            f"{self.layout} on {shape_text(self.shape)}",
            {**values, "other_shape": list(self.other_shape), **where},
            (f"`other` is {self.other} on {shape_text(self.other_shape)}",),
        )
        return Finding(SAME_OWNERS, Verdict.REFUTED, message, example, "Z3, then replayed on plain integers")


def _owns(rules: RuleSet, prover: Prover, level: DistributionLevel, id: int, element: Sizes) -> bool:
    (own,) = known((id % level.ids,))
    tiles = Placement(prover, rules, DYNAMIC, level).tiles(
        lambda start: covers(start, level.tile, element), own
    )
    return next(iter(tiles), None) is not None

"""`kind: equivalent`: two layouts give every element the same owners."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from xeprove.properties.layout import names
from xeprove.properties.layout.claims import LayoutClaim, decide_claim, layout_claim
from xeprove.properties.layout.explanation import Explanation, point, traced
from xeprove.properties.layout.goals import covers
from xeprove.properties.layout.hooks import DYNAMIC
from xeprove.properties.layout.levels import DistributionLevel
from xeprove.properties.layout.maps import ownership_maps
from xeprove.properties.layout.outcomes import Outcome, Violation, first_failure
from xeprove.properties.layout.placement import OwnedTile, Placement, Point
from xeprove.properties.layout.problem import LayoutProblem
from xeprove.properties.layout.subject import LayoutSubject, admits_nothing, well_formed
from xeprove.properties.obligation import NO_PROOF, Unknown
from xeprove.properties.relations.ownership import Ownership, element_not_included, proves_included
from xeprove.results.deadline import within_budget
from xeprove.results.errors import InternalError
from xeprove.results.verdict import Finding, Verdict
from xeprove.rules.lang.ruleset import RuleSet
from xeprove.smt import logic
from xeprove.smt.logic import Bool
from xeprove.smt.nonlinear.digits import digit
from xeprove.smt.rewrite import Model, variables
from xeprove.smt.solver import GaveUp, Prover
from xeprove.xegpu.layout import Layout, Sizes, shape_text
from xeprove.xegpu.parameters import Parameters

SAME_OWNERS = "same-owners"
# The other two are reported only when one of the layouts lacks them.
PROPERTIES = (SAME_OWNERS, names.WELL_FORMED, names.DEFINED)


@dataclass(frozen=True)
class EquivalentSubject:
    layout: Layout
    other: Layout
    shape: Sizes
    parameters: Parameters = field(default_factory=Parameters)

    def __str__(self) -> str:
        return f"{self.layout} and {self.other} on {shape_text(self.shape)}"

    def decide(self, rules: RuleSet, prover: Prover) -> list[Finding]:
        if nothing := admits_nothing(prover, self.parameters):
            return [replace(nothing, property=SAME_OWNERS)]
        finding = within_budget(SAME_OWNERS, prover, lambda: self._decide(rules, prover))
        return [replace(finding, assumptions=self.parameters.texts + finding.assumptions)]

    def _decide(self, rules: RuleSet, prover: Prover) -> Finding:
        assumed = self.parameters.assumed
        for layout in (self.layout, self.other):
            finding = well_formed(
                LayoutSubject(layout, self.shape, parameters=self.parameters), rules, prover
            )
            if finding.verdict is Verdict.PROVED:
                finding = decide_claim(
                    LayoutProblem(prover, rules, layout, self.shape, assumed), _DEFINED, self.parameters
                )
            if finding.verdict is not Verdict.PROVED:
                return finding
        pair = LayoutPair(prover, rules, self.layout, self.other, self.shape, assumed)
        if not pair.common_levels:
            message = "the two layouts have neither subgroups nor lanes in common at their outermost level"
            return Finding(SAME_OWNERS, Verdict.UNSUPPORTED, message)
        statement = f"both layouts give every element to the same {' and '.join(pair.common_levels)}"
        finding = decide_claim(pair, replace(_CLAIM, statement=statement), self.parameters)
        return replace(finding, scope={"workers": pair.common_levels})


class LayoutPair(LayoutProblem):
    """A layout problem with a second layout on the same shape."""

    def __init__(
        self,
        prover: Prover,
        rules: RuleSet,
        layout: Layout,
        other: Layout,
        shape: Sizes,
        assumed: Bool = True,
    ) -> None:
        super().__init__(prover, rules, layout, shape, assumed)
        self.second = LayoutProblem(prover, rules, other, shape, assumed)
        self.unknowns = variables(*self.unknowns, *self.second.unknowns)

    def instance(self, model: Model) -> "LayoutPair":
        first, second = super().instance(model), self.second.instance(model)
        return LayoutPair(self.prover, self.rules, first.written, second.written, first.shape)

    @property
    def common_levels(self) -> list[str]:
        """The names of the levels with ids that both layouts have, from the outermost."""
        kinds = [
            [each.name for each in problem.levels if each.name != "instruction"] or ["instruction"]
            for problem in (self, self.second)
        ]
        return [a for a, b in zip(*kinds) if a == b]

    def down_to(self, level_name: str) -> list[list[DistributionLevel]]:
        return [
            problem.levels[: [each.name for each in problem.levels].index(level_name) + 1]
            for problem in (self, self.second)
        ]


def _same_owners(pair: LayoutProblem) -> Outcome:
    assert isinstance(pair, LayoutPair)
    return first_failure(
        outcome for level_name in pair.common_levels for outcome in _compare(pair, level_name)
    )


def _compare(pair: LayoutPair, level_name: str) -> Iterator[Outcome]:
    # forall ids, element.  owns(layout, ids, element) = owns(other, ids, element)
    sides = pair.down_to(level_name)
    hypothesis = logic.and_(pair.where_defined, pair.second.where_defined)
    counts = {
        name: logic.maximum(*(each.ids for levels in sides for each in levels if each.name == name))
        for name in pair.common_levels[: pair.common_levels.index(level_name) + 1]
        if name != "instruction"
    }
    digits = {name: digit(name, count) for name, count in counts.items()}
    ids = dict(zip(digits.values(), counts.values()))
    owned = [
        Ownership(
            tuple(pair.starts(DYNAMIC, each) for each in levels),
            tuple(digits.get(each.name, 0) for each in levels),
        )
        for levels in sides
    ]
    if _alike(*owned):
        return
    for side, (a, b) in (("layout", owned), ("other", owned[::-1])):
        if proves_included(pair.prover, a, b, ids, hypothesis):
            continue
        found = None if pair.unknowns else element_not_included(pair.prover, a, b, ids, pair.shape)
        if pair.unknowns or isinstance(found, GaveUp):
            yield Unknown(NO_PROOF)
        elif found is not None:
            yield Violation(a.levels[-1].level, found, side)


def _alike(a: Ownership, b: Ownership) -> bool:
    """Level by level, the rule set gives the very same terms."""
    return len(a.levels) == len(b.levels) and all(
        (x.level.ids, x.level.tile, x.pieces) == (y.level.ids, y.level.tile, y.pieces)
        for x, y in zip(a.levels, b.levels)
    )


def _tile_with(
    pair: LayoutPair, levels: list[DistributionLevel], ids: dict[str, int], element: Point
) -> OwnedTile | None:
    """The outermost tile through which these ids own an element."""
    level, *inner = levels
    id = ids.get(level.name, 0) % level.ids
    assert isinstance(id, int)
    placement = Placement(pair.prover, pair.rules, DYNAMIC, level)
    for held in placement.tiles(lambda start: covers(start, level.tile, element), id):
        if not inner or _tile_with(pair, inner, ids, tuple(x - s for x, s in zip(element, held.start))):
            return held
    return None


def _explain(pair: LayoutProblem, violation: Violation) -> Explanation:
    assert isinstance(pair, LayoutPair) and violation.level is not None
    sides = dict(zip(("layout", "other"), pair.down_to(violation.level.name)))
    has, lacks = violation.path, next(side for side in sides if side != violation.path)
    ids = dict(zip((each.name for each in sides[has]), violation.where))
    element = violation.where[len(ids) :]
    held = _tile_with(pair, sides[has], ids, element)
    if held is None or _tile_with(pair, sides[lacks], ids, element):
        raise InternalError(f"the counterexample to {SAME_OWNERS} for {pair.written} does not replay")
    owner = " of ".join(f"{name} {id}" for name, id in reversed(ids.items()) if name != "instruction")
    written = {"layout": pair.written, "other": pair.second.written}
    outermost = {
        side: Placement(pair.prover, pair.rules, DYNAMIC, levels[0]) for side, levels in sides.items()
    }
    flat = all(len(levels) == 1 for levels in sides.values())
    return Explanation(
        f"{owner} holds element {point(element)} under `{has}`, but not under `{lacks}`",
        {
            "other": str(written["other"]),
            "id": ids[violation.level.name],
            "element": list(element),
            "level": violation.level.name,
        },
        [f"`other` is {written['other']}"],
        [traced(outermost[has], held, f"`{has}`, {sides[has][0].owner_name(held.id)}")],
        lambda: ownership_maps(outermost, [(element, (1,) * len(element))], (8, 8)) if flat else [],
    )


_DEFINED = layout_claim(names.DEFINED)
_CLAIM = LayoutClaim(
    SAME_OWNERS,
    "both layouts give every element the same owners",
    _same_owners,
    _explain,
    keys=lambda pair: (
        {"kind": "equivalent", "other": str(pair.second.written)} if isinstance(pair, LayoutPair) else {}
    ),
)

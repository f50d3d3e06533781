"""The `layout` group of `prove` and `diff`: every form of layout, for all sizes."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial

from xeprove.properties.claims import Theorem
from xeprove.properties.layout import diff, names
from xeprove.properties.layout.hooks import LAYOUT_HOOKS, accepts_spelling, sees_written_order
from xeprove.properties.layout.scene import Scene
from xeprove.properties.layout.structures import (
    LEVELS,
    SLICES,
    distinct_chains,
    orders,
    spellings,
    unknown_layout,
    unknown_sizes,
)
from xeprove.properties.layout.verdicts import Claim, admits_something, judge, layout_claim
from xeprove.results.deadline import within_budget
from xeprove.results.errors import InputError
from xeprove.results.verdict import Finding, Verdict
from xeprove.rules.lang.ruleset import RuleSet
from xeprove.smt.logic import and_
from xeprove.smt.search import Effort
from xeprove.smt.solver import Prover
from xeprove.xegpu.layout import Layout

# Being well-formed and accepted are the premises of these.
_PROVED = names.PROPERTIES[2:]
# After this many forms in one share stay open, the rest are not tried.
_MAX_OPEN = 4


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

    def decide(self, rules: RuleSet, prover: Prover, settled: frozenset[str]) -> list[Finding]:
        scenes: dict[Layout, Scene] = {}

        def each_scene() -> Iterator[Scene]:
            for layout in self._layouts(rules, prover):
                if layout not in scenes:
                    scenes[layout] = self._scene(rules, prover, layout)
                yield scenes[layout]

        findings: list[Finding] = []
        for claim in diff.claims(self.old) if self.old else map(layout_claim, _PROVED):
            if claim.name in settled:
                continue
            doomed = names.DEFINED in settled or any(
                x.property == names.DEFINED and x.counterexample for x in findings
            )
            if self.old and self.old.fingerprint(*claim.hooks) == rules.fingerprint(*claim.hooks):
                finding = Finding(claim.name, Verdict.PROVED, claim.statement, method="identical text")
            else:
                finding = within_budget(claim.name, prover, partial(for_all, claim, each_scene(), doomed))
            scope = {"hooks": claim.hooks, "sizes": "unbounded", "orders": "all", "slices": SLICES}
            findings.append(replace(finding, scope=scope))
        return findings

    def _layouts(self, rules: RuleSet, prover: Prover) -> Iterator[Layout]:
        rule_sets = (rules, self.old) if self.old else (rules,)
        written = any(sees_written_order(each, *LAYOUT_HOOKS) for each in rule_sets)
        for chain in distinct_chains(prover, self.rank, LAYOUT_HOOKS, *rule_sets):
            for order in orders(self.rank):
                layout = unknown_layout(self.rank, self.levels, order, chain)
                yield from spellings(layout, written)
                # A layout that leaves out its data is an instance of the one above, unless only one
                # of two rule sets allows that.
                bare = replace(layout, sg_data=None, lane_data=None)
                if self.old and accepts_spelling(self.old, bare) != accepts_spelling(rules, bare):
                    yield bare

    def _scene(self, rules: RuleSet, prover: Prover, layout: Layout) -> Scene:
        scene = Scene(prover, rules, layout, unknown_sizes("S", layout.kept))
        if self.old is None:
            try:
                scene.assumed = scene.accepted()
            except InputError as error:
                scene.excuse(names.ACCEPTED, error)
        return scene


def for_all(claim: Claim, scenes: Iterable[Scene], doomed: bool) -> Finding:
    """The claim on each scene in turn, up to the first refutation.

    A rule set that is `doomed` is not even defined everywhere, so only small instances are searched.
    """
    undecided: list[Finding] = []
    proofs: list[Finding] = []
    admitted: set[bool | None] = set()
    for scene in scenes:
        scene.prover.tick()
        finding = judge(
            scene, claim, effort=Effort.QUICK if undecided else Effort.SMALL if doomed else Effort.FULL
        )
        if finding.verdict is Verdict.REFUTED:
            return finding
        if finding.verdict is not Verdict.PROVED:
            undecided.append(
                replace(finding, message=f"{finding.message} (for layouts like {scene.written})")
            )
            if doomed or len(undecided) >= _MAX_OPEN:
                break
            continue
        proofs.append(finding)
        if True not in admitted:
            admitted.add(admits_something(scene.prover, and_(scene.assumed, claim.premise(scene))))
    if undecided:
        return undecided[0]
    if True in admitted:
        return max(proofs, key=lambda each: len(each.method))
    if None in admitted:
        return Finding(claim.name, Verdict.UNKNOWN, "Z3 could not tell whether any layout is accepted")
    return Finding(claim.name, Verdict.VACUOUS, "no layout is accepted on which this is claimed", method="Z3")

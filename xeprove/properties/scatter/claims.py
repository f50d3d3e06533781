"""Decides one scattered op."""

from dataclasses import replace

from xeprove.properties.memory.claims import Context, Frequency, decide_claim, how_often, remarked
from xeprove.properties.scatter.case import ScatterCase
from xeprove.properties.scatter.equivalence import EQUIVALENCE, takes_literals
from xeprove.properties.scatter.levels import INSTRUCTION
from xeprove.properties.scatter.limits import DISJOINT, PACKING, TOTAL_SIZE
from xeprove.properties.scatter.ownership import OWNERSHIP
from xeprove.properties.scatter.subject import ScatteredOp
from xeprove.results.verdict import Finding
from xeprove.rules.lang.ruleset import RuleSet
from xeprove.smt.solver import Prover

_REMARKS = {
    Frequency.ALWAYS: "{} accepts this access",
    Frequency.NEVER: "{} refuses this access",
    Frequency.SOMETIMES: "{} accepts this access for some sizes",
}


class ScatterSubject(ScatteredOp):
    def decide(self, rules: RuleSet, prover: Prover) -> list[Finding]:
        cases = ScatterCase.each(self, rules)
        whole = cases[-1]
        context = Context(parameters=self.parameters)
        limit = whole.limit[0]
        statement = (
            "there is no limit on the bytes moved"
            if limit == 0
            else f"one instruction moves at most {limit} bytes"
        )
        findings = [
            decide_claim(prover, claim, [whole], context)
            for claim in (PACKING, replace(TOTAL_SIZE, statement=statement))
        ]
        if any(level.name != INSTRUCTION for level in whole.levels):
            equivalence = EQUIVALENCE
            if (self.offsets or self.mask) and not all(map(takes_literals, cases)):
                arbitrary = (
                    "within a subgroup's or an instruction's tile, offsets and mask are taken as arbitrary"
                )
                equivalence = replace(equivalence, assumptions=(*equivalence.assumptions, arbitrary))
            findings = [
                decide_claim(prover, OWNERSHIP, cases, context),
                *findings,
                decide_claim(prover, equivalence, cases, context),
            ]
        if self.offsets is not None and self.stores:
            findings.append(decide_claim(prover, DISJOINT, [whole], context))
        if not whole.has_lanes:
            return findings
        accepted = how_often(prover, whole.given, whole.guard.evaluation.holds())
        return [
            remarked(each, _REMARKS[accepted].format(rules.name), accepted=accepted.value)
            for each in findings
        ]

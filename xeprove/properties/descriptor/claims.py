"""Decides one descriptor."""

from dataclasses import replace

from xeprove.properties.descriptor.case import DescriptorCase
from xeprove.properties.descriptor.conditions import ADDRESS, BLOCK_SHAPE, FITS, PADDING
from xeprove.properties.descriptor.subject import BlockDescriptor
from xeprove.properties.memory.claims import Context, Frequency, admits, decide_claim, how_often, remarked
from xeprove.results.verdict import Finding
from xeprove.rules.lang.ruleset import RuleSet
from xeprove.smt.solver import Prover

_REMARKS = {
    Frequency.ALWAYS: "",
    Frequency.NEVER: "{} refuses this descriptor",
    Frequency.SOMETIMES: "{} accepts only some of these accesses",
}


class DescriptorSubject(BlockDescriptor):
    def decide(self, rules: RuleSet, prover: Prover) -> list[Finding]:
        case = DescriptorCase.of(self, rules)
        free = DescriptorCase.of(replace(self, guarded=False), rules)
        accepted = how_often(prover, free.given, free.guard.evaluation.holds())
        assumptions = []
        if self.memory.rank - len(self.dims_past_end) > 2:
            assumptions.append("indices outside the last two dimensions are in range")
        if self.offsets is None or None in self.offsets:
            assumptions.append("offsets fit in i32")
        if not (case.is_2d and self.boundary_check):
            assumptions.append("there is no boundary check, so the tile stays inside the memory")
        if self.guarded:
            assumptions.append(f"{rules.name} accepts the descriptor")
        context = Context({"accepted": accepted.value}, assumptions, self.parameters)
        if self.guarded and admits(prover, [free]):
            context = replace(context, if_empty=None)
        claims = [ADDRESS, PADDING, FITS, *([BLOCK_SHAPE] if self.op else [])]
        remark = _REMARKS[accepted].format(rules.name)
        return [remarked(decide_claim(prover, claim, [case], context), remark) for claim in claims]

"""Decides one descriptor."""

from dataclasses import replace

from xeprove.properties.descriptor.case import DescriptorCase
from xeprove.properties.descriptor.conditions import ADDRESS, BLOCK_SHAPE, FITS, PADDING
from xeprove.properties.descriptor.subject import BlockDescriptor
from xeprove.properties.memory.claims import Context, admits, decide_claim, how_often, remarked
from xeprove.results.verdict import Finding
from xeprove.rules.lang.ruleset import RuleSet
from xeprove.smt.solver import Prover

_REMARKS = {
    "always": "",
    "never": "{} refuses this descriptor",
    "sometimes": "{} accepts only some of these accesses",
}


class DescriptorSubject(BlockDescriptor):
    def decide(self, rules: RuleSet, prover: Prover) -> list[Finding]:
        return _decide(self, rules, prover)


def _decide(subject: BlockDescriptor, rules: RuleSet, prover: Prover) -> list[Finding]:
    case = DescriptorCase.of(subject, rules)
    free = DescriptorCase.of(replace(subject, guarded=False), rules)
    accepted = how_often(prover, free.given, free.guard.evaluation.holds())
    assumptions = []
    if subject.memory.rank - len(subject.dims_past_end) > 2:
        assumptions.append("indices outside the last two dimensions are in range")
    if subject.offsets is None or None in subject.offsets:
        assumptions.append("offsets fit in i32")
    if not (case.is_2d and subject.boundary_check):
        assumptions.append("there is no boundary check, so the tile stays inside the memory")
    if subject.guarded:
        assumptions.append(f"{rules.name} accepts the descriptor")
    context = Context({"accepted": accepted}, assumptions, subject.parameters)
    if subject.guarded and admits(prover, [free]):
        context = replace(context, if_empty=None)
    claims = [ADDRESS, PADDING, FITS, *([BLOCK_SHAPE] if subject.op else [])]
    remark = _REMARKS[accepted].format(rules.name)
    return [remarked(decide_claim(prover, claim, [case], context), remark) for claim in claims]

"""Every descriptor that a rule set accepts is lowered correctly, for all sizes, strides and offsets."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from xeprove.properties.claims import Theorem
from xeprove.properties.descriptor.case import GUARD, POINTER, SURFACE, DescriptorCase
from xeprove.properties.descriptor.conditions import ADDRESS, FITS, NOTHING_LOST, PADDING
from xeprove.properties.descriptor.subject import BlockDescriptor
from xeprove.properties.layout.forms import unknown_sizes
from xeprove.properties.memory.claims import Context, decide_claim
from xeprove.properties.memory.diff import SameBehaviour
from xeprove.results.verdict import Finding
from xeprove.rules.lang.ruleset import RuleSet
from xeprove.smt.solver import Prover
from xeprove.smt.terms import Int, variable
from xeprove.xegpu.element_types import ONE_OF_EACH_WIDTH
from xeprove.xegpu.memref import Memory

_STRIDED_ROWS = replace(
    ADDRESS, name="address/strided-rows", statement="a last stride above 1 is refused, or lowered correctly"
)
_ASSUMED = (
    "sizes and strides are positive",
    "offsets fit in i32, and those outside the last two are in range",
)


def _cases(rules: RuleSet, max_rank: int, last_stride: Int, guarded: bool) -> list[DescriptorCase]:
    """2-D tiles and then 1-D tiles, on memory of up to one rank more than `max_rank`."""
    cases = []
    for tile in ((variable("rows", 1), variable("columns", 1)), (variable("columns", 1),)):
        for rank in range(len(tile), max_rank + 2):
            sizes = unknown_sizes("n", range(rank))
            strides = (*unknown_sizes("s", range(rank - 1)), last_stride)
            memory = Memory(sizes, strides, variable("f", 0))
            subjects = [BlockDescriptor(each, memory, tile, guarded=guarded) for each in ONE_OF_EACH_WIDTH]
            cases += [DescriptorCase.of(subject, rules) for subject in subjects]
    return cases


@dataclass(frozen=True)
class DescriptorTheorem:
    max_rank: int
    rank: int = 1

    def decide(self, rules: RuleSet, prover: Prover, unprovable: frozenset[str]) -> list[Finding]:
        scope = {"memory_ranks": [1, self.max_rank + 1], "bits": sorted(e.bits for e in ONE_OF_EACH_WIDTH)}
        context = Context(scope, _ASSUMED, if_empty=f"{rules.name} accepts no descriptor")
        usual, strided = (_cases(rules, self.max_rank, stride, True) for stride in (1, variable("step", 2)))
        # A stride that the hardware lacks is a property of its own, or its counterexample would hide others.
        return [
            decide_claim(prover, ADDRESS, usual, context),
            decide_claim(prover, _STRIDED_ROWS, strided, replace(context, if_empty=None)),
            *(
                decide_claim(prover, claim, usual + strided, context)
                for claim in (PADDING, NOTHING_LOST, FITS)
            ),
        ]


def theorems(max_rank: int) -> Sequence[Theorem]:
    return [DescriptorTheorem(max_rank)]


def _every_case(rules: RuleSet, max_rank: int) -> list[DescriptorCase]:
    return _cases(rules, max_rank, variable("step", 1), False)


def differences(old: RuleSet, max_rank: int) -> Sequence[Theorem]:
    return [SameBehaviour(old, (GUARD,), (SURFACE, POINTER), _every_case, max_rank)]

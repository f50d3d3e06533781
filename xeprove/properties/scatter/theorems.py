"""Every scattered op that a rule set accepts has the four properties, for all sizes."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import product

from xeprove.properties.claims import Theorem
from xeprove.properties.layout.forms import orders, unknown_sizes
from xeprove.properties.memory.cases import ErrorCondition
from xeprove.properties.memory.claims import (
    AccessClaim,
    Context,
    admits,
    decide_claim,
    example,
    holds_of,
    remarked,
)
from xeprove.properties.memory.diff import SameBehaviour
from xeprove.properties.scatter.case import (
    COORDINATE,
    GUARD,
    HOLDING,
    LIMIT,
    MASK,
    OFFSET,
    SLOTS,
    ScatterCase,
)
from xeprove.properties.scatter.equivalence import EQUIVALENCE
from xeprove.properties.scatter.limits import PACKING, TOTAL_SIZE, too_large, unpacked
from xeprove.properties.scatter.ownership import OWNERSHIP
from xeprove.properties.scatter.subject import ScatteredOp
from xeprove.results.deadline import within_budget
from xeprove.results.verdict import Finding, Verdict
from xeprove.rules.lang.ruleset import RuleSet
from xeprove.smt.logic import all_of, and_, conjuncts, eq, not_
from xeprove.smt.solver import Prover
from xeprove.smt.terms import Int, variable
from xeprove.xegpu.element_types import ONE_OF_EACH_WIDTH
from xeprove.xegpu.layout import Layout, Sizes
from xeprove.xegpu.uarch import DEFAULT_TARGET, target_named, targets

_ASSUMED = ("the layout is an unsliced one of lanes, and the offsets and mask follow it",)


def _forms(max_rank: int) -> Iterator[tuple[Sizes, Int, Layout]]:
    """The shape of the offsets, the chunk size and the layout. Chunks are there even at rank 1."""
    for rank in range(1, max(max_rank, 2) + 1):
        flat: list[tuple[int, Int]] = [(rank, 1)] if rank <= max_rank else []
        chunked: list[tuple[int, Int]] = [(rank - 1, variable("chunk", 2)), (rank - 1, 1)] if rank > 1 else []
        for offsets_rank, chunk in (*chunked, *flat):
            for order in (None, *orders(rank)[1:]):
                layout = Layout(
                    lane_layout=unknown_sizes("L", range(rank)),
                    lane_data=unknown_sizes("D", range(rank)),
                    order=order,
                )
                yield unknown_sizes("N", range(offsets_rank)), chunk, layout


def _instances(rules: RuleSet) -> Iterator[ScatterCase]:
    """Small ops, first on a whole subgroup. They are quick to refute, and prove nothing."""
    lanes = target_named(DEFAULT_TARGET).subgroup_size
    whole_rounds = product((1, 2), (lanes, 2 * lanes), ((lanes, 1), (lanes // 2, 2)))
    # A sound guard refuses most of these, so they cost little.
    uneven = product((1, 2, 3), (1, 2, 3, 4), ((1, 1), (2, 1), (1, 2), (3, 1), (lanes, 1)))
    for (chunk, count, grid), tile in product([*whole_rounds, *uneven], product((1, 2), repeat=2)):
        if chunk > 1 or grid[1] == tile[1] == 1:
            rank = 2 if chunk > 1 else 1
            layout = Layout(lane_layout=grid[:rank], lane_data=tile[:rank])
            subject = ScatteredOp(ONE_OF_EACH_WIDTH[0], (count,), chunk, layout)
            yield replace(ScatterCase.each(subject, rules)[0], guarded=True)


def _variants(rules: RuleSet, shape: Sizes, chunk: Int, layout: Layout) -> list[ScatterCase]:
    """One form, for each element width on each distinct target."""
    return [
        ScatterCase.each(ScatteredOp(element, shape, chunk, layout, target=target.name), rules)[0]
        for target in dict.fromkeys(targets().values())
        for element in ONE_OF_EACH_WIDTH
    ]


def _condensed(
    prover: Prover, claim: AccessClaim[ScatterCase], variants: list[ScatterCase]
) -> list[ScatterCase]:
    """One case in place of all, if the claim follows from what the guard asks of every variant."""
    if (
        len({(case.used.numbers, *(call.evaluation.safe for call in case.used.calls)) for case in variants})
        == 1
    ):
        shared = set.intersection(*(set(conjuncts(case.given)) for case in variants))
        general = replace(variants[0], guarded=False, assumed=all_of(shared))
        if holds_of(prover, claim, general):
            return [general]
    return variants


def _decide_by_forms(
    prover: Prover, claim: AccessClaim[ScatterCase], forms: list[list[ScatterCase]], context: Context
) -> Finding:
    def decide() -> Finding:
        if not admits(prover, every := [case for form in forms for case in form]):
            return decide_claim(prover, claim, every, context)
        admitting = replace(context, if_empty=None)
        small = decide_claim(prover, claim, list(_instances(every[0].rules)), admitting)
        if small.verdict is Verdict.REFUTED:
            return small
        proved: list[ScatterCase] = []
        for number, form in enumerate(forms):
            fewer = _condensed(prover, claim, form)
            # Stop at the first form that fails, before time goes into proving the rest.
            if fewer is form and decide_claim(prover, claim, form, admitting).verdict is not Verdict.PROVED:
                return decide_claim(
                    prover, claim, [case for rest in forms[number:] for case in rest], admitting
                )
            proved += fewer
        return decide_claim(prover, claim, proved, admitting)

    return within_budget(claim.name, prover, decide)


def _refused(case: ScatterCase) -> ErrorCondition:
    """Only for a remark: an op with one chunk to a lane is within the hardware's limits, but is refused."""
    whole_units = eq(case.chunk % case.level.value.tile[-1], 0)
    sound = and_(whole_units, not_(unpacked(case).wrong), not_(too_large(case).wrong))
    return ErrorCondition(not_(case.guard.evaluation.holds()), list, where=sound)


def _with_refusals(finding: Finding, rules: RuleSet, prover: Prover) -> Finding:
    refused = []
    for lanes in dict.fromkeys(target.subgroup_size for target in targets().values()):
        layout = Layout(lane_layout=(lanes, 1), lane_data=(1, variable("D", 1)))
        variants = _variants(rules, (lanes,), variable("chunk", 2), layout)
        cases = [case for case in variants if case.target.subgroup_size == lanes]
        refused += [found.case for case in cases if (found := example(prover, [case], _refused))]
    if not refused:
        return finding
    shown = [
        f"{case.chunk} x {case.subject.element} with lane_data {list(case.level.value.tile)}"
        for case in refused
    ]
    remark = f"{rules.name} refuses sound chunks, such as {', '.join(shown[:4])}"
    return remarked(finding, remark, declines=shown)


@dataclass(frozen=True)
class ScatterTheorem:
    max_rank: int
    rank: int = 1

    def decide(self, rules: RuleSet, prover: Prover, unprovable: frozenset[str]) -> list[Finding]:
        forms = [
            [replace(case, guarded=True) for case in _variants(rules, *form)]
            for form in _forms(self.max_rank)
        ]
        forms = [live for form in forms if (live := [case for case in form if case.given is not False])]
        every = [case for form in forms for case in form]
        scope = {"bits": sorted(each.bits for each in ONE_OF_EACH_WIDTH), "targets": list(targets())}
        context = Context(scope, _ASSUMED, if_empty=f"{rules.name} accepts no scattered op")

        limited = any(case.limit[0] != 0 for case in every)
        total_size = (
            TOTAL_SIZE if limited else replace(TOTAL_SIZE, statement=f"{rules.name} sets no limit on bytes")
        )
        return [
            _decide_by_forms(prover, OWNERSHIP, forms, context),
            _with_refusals(decide_claim(prover, PACKING, every, context), rules, prover),
            decide_claim(prover, total_size, every, context),
            _decide_by_forms(prover, EQUIVALENCE, forms, context),
        ]


def theorems(max_rank: int) -> Sequence[Theorem]:
    return [ScatterTheorem(max_rank)]


def _every_case(rules: RuleSet, max_rank: int) -> list[ScatterCase]:
    return [case for form in _forms(max_rank) for case in _variants(rules, *form)]


def differences(old: RuleSet, max_rank: int) -> Sequence[Theorem]:
    return [
        SameBehaviour(
            old, (GUARD, LIMIT), (OFFSET, MASK, COORDINATE, HOLDING, SLOTS, LIMIT), _every_case, max_rank
        )
    ]

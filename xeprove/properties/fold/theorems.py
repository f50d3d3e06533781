"""Every fold that a rule set makes is sound, for all sizes, strides, steps and indices."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import product

from xeprove.properties.claims import Theorem
from xeprove.properties.fold.case import DIMS, GUARD, INDICES, FoldCase
from xeprove.properties.fold.conditions import (
    ADDRESSES,
    PADDING,
    VERIFIES,
    declined,
    moved,
    runs_past,
    strides_agree,
)
from xeprove.properties.fold.families import ACCESSES, VIEWS, cases
from xeprove.properties.memory.cases import ErrorCondition
from xeprove.properties.memory.claims import AccessClaim, Context, admits, decide_claim, example, remarked
from xeprove.properties.memory.diff import SameBehaviour
from xeprove.results.verdict import Finding, Verdict
from xeprove.rules.lang.ruleset import RuleSet
from xeprove.smt.logic import and_
from xeprove.smt.solver import Prover

_ASSUMED = (
    "the op and its view verify, with positive sizes, strides and steps",
    "leading unit dimensions are stripped from a vector that the source has too few dimensions for",
)


def _folds_anything(rules: RuleSet, prover: Prover, max_rank: int) -> bool:
    every = (case for family in product(ACCESSES, VIEWS) for case in cases(rules, *family, max_rank, True))
    return prover.remember(("folds", rules.digest, max_rank), lambda: admits(prover, every))


@dataclass(frozen=True)
class FoldTheorem:
    """One family of accesses through one family of views, so that each bug is shown on its own."""

    access: str
    view: str
    max_rank: int
    rank: int = 1

    def decide(self, rules: RuleSet, prover: Prover, unprovable: frozenset[str]) -> list[Finding]:
        every = cases(rules, self.access, self.view, self.max_rank, guarded=True)
        if not every:
            return []
        made = [case for case in every if case.folds is not False]
        # A family that is never folded is sound. Only a guard that folds nothing at all is vacuous.
        empty = None if _folds_anything(rules, prover, self.max_rank) else f"{rules.name} makes no fold"
        context = Context({}, _ASSUMED, if_empty=empty)
        claims = [ADDRESSES, PADDING] if self.access == "transfer" else [ADDRESSES]
        named = [replace(claim, name=f"{claim.name}/{self.access}-{self.view}") for claim in claims]
        addresses, *others = (decide_claim(prover, claim, made, context) for claim in named)

        merges = addresses.verdict is Verdict.PROVED and self.view == "collapse"
        if merges and (past := example(prover, made, runs_past)):
            remark = f"some are formally out of bounds, as for {past.case} {past.sentences()[0]}"
            addresses = remarked(addresses, remark, runs_past=str(past.case))
        if legal := example(prover, (case.unguarded() for case in every), declined):
            remark = f"{rules.name} declines legal folds here, such as {legal.case}"
            addresses = remarked(addresses, remark, declines=str(legal.case))
        return [addresses, *others, decide_claim(prover, VERIFIES, made, context)]


def _moved_though_strides_agree(case: FoldCase) -> ErrorCondition:
    error = moved(case)
    return replace(error, where=and_(error.where, strides_agree(case)))


@dataclass(frozen=True)
class UnitDimensions:
    """Whatever the guard says, a fold is legal once each dimension of extent above 1 keeps its stride."""

    max_rank: int
    rank: int = 1

    def decide(self, rules: RuleSet, prover: Prover, unprovable: frozenset[str]) -> list[Finding]:
        holds = (
            "a dimension of extent 1 imposes nothing on a fold, so leading unit dimensions may be stripped"
        )
        claim = AccessClaim("unit-dimensions", holds, [_moved_though_strides_agree], [INDICES])
        every = [case for view in VIEWS for case in cases(rules, "load", view, self.max_rank, guarded=False)]
        loads = [replace(case, verified=False) for case in every if case.op == "vector.load"]
        return [decide_claim(prover, claim, loads, Context())]


def theorems(max_rank: int) -> Sequence[Theorem]:
    return [
        UnitDimensions(max_rank),
        *(FoldTheorem(*family, max_rank) for family in product(ACCESSES, VIEWS)),
    ]


def _every_case(rules: RuleSet, max_rank: int) -> list[FoldCase]:
    return [case for family in product(ACCESSES, VIEWS) for case in cases(rules, *family, max_rank, False)]


def differences(old: RuleSet, max_rank: int) -> Sequence[Theorem]:
    return [SameBehaviour(old, (GUARD,), (INDICES, DIMS), _every_case, max_rank)]

"""Decides one fold, and says whether the rule set makes it."""

from dataclasses import replace

from xeprove.properties.fold.case import FoldCase
from xeprove.properties.fold.conditions import ADDRESSES, PADDING, runs_past
from xeprove.properties.fold.subject import ViewedAccess
from xeprove.properties.memory.claims import (
    Context,
    Frequency,
    admits,
    decide_claim,
    example,
    how_often,
    remarked,
)
from xeprove.results.verdict import Finding, Verdict
from xeprove.rules.lang.ruleset import RuleSet
from xeprove.smt.logic import and_
from xeprove.smt.solver import Prover
from xeprove.xegpu.access import GATHER, TRANSFER
from xeprove.xegpu.views import Collapse

_REMARKS = {
    Frequency.ALWAYS: "{} makes this fold",
    Frequency.NEVER: "{} declines this fold",
    Frequency.SOMETIMES: "{} makes this fold for some sizes",
}


class FoldSubject(ViewedAccess):
    def decide(self, rules: RuleSet, prover: Prover) -> list[Finding]:
        free = FoldCase.of(rules, self.source, self.view, self.access)
        free = replace(free, assumed=and_(self.parameters.assumed, self.valid()))
        case = replace(free, guarded=self.guarded)
        folds = how_often(prover, free.given, free.folds)
        assumptions = [
            f"the access {'keeps its promises' if case.kind == TRANSFER else 'starts in the view'}"
        ]
        if case.kind == GATHER:
            assumptions.append("the index vector moves along the last dimension")
        if self.valid() is not True:
            assumptions.append("the sizes make the view valid")
        if self.guarded:
            assumptions.append(f"{rules.name} makes the fold")
        empty = "no sizes and indices meet the assumptions and keep the access in the view"
        context = Context({"folds": folds.value}, assumptions, self.parameters, empty)
        if self.guarded and admits(prover, [free]):
            context = replace(context, if_empty=None)
        addresses, padding = (decide_claim(prover, claim, [case], context) for claim in (ADDRESSES, PADDING))
        sound = addresses.verdict is Verdict.PROVED and isinstance(self.view, Collapse)
        if sound and (past := example(prover, [case], runs_past)):
            remark = (
                f"it is formally out of bounds, though: from {list(past.case.indices)} {past.sentences()[0]}"
            )
            addresses = remarked(addresses, remark, runs_past=str(past.case))
        return [remarked(finding, _REMARKS[folds].format(rules.name)) for finding in (addresses, padding)]

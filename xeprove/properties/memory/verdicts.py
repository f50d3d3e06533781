"""Turns a claim about some cases into a finding."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from math import inf
from typing import Any, Generic

from xeprove import time_limits
from xeprove.properties.memory.cases import Case, Fault
from xeprove.properties.memory.witnesses import C, Witness, look_for, plainest, shrink
from xeprove.results.deadline import within_budget
from xeprove.results.verdict import Finding, Verdict
from xeprove.smt.logic import Bool, and_, not_
from xeprove.smt.nonlinear.premises import satisfy
from xeprove.smt.solver import GaveUp, Prover, Sat, Unsat
from xeprove.xegpu.parameters import Parameters


@dataclass(frozen=True)
class Claim(Generic[C]):
    name: str
    # What is true when it is proved.
    holds: str
    # The ways in which it can fail. Each may rely on those before it not occurring.
    faults: Sequence[Callable[[C], Fault]]
    hooks: Sequence[str] = ()
    assumptions: Sequence[str] = ()


@dataclass(frozen=True)
class Context:
    """What the findings about some cases share."""

    scope: Mapping[str, Any] = field(default_factory=dict)
    assumptions: Sequence[str] = ()
    parameters: Parameters = field(default_factory=Parameters)
    # The message when the cases admit nothing. With None, that is known not to be so.
    if_empty: str | None = "no input meets the assumptions"


def judge(prover: Prover, claim: Claim[C], cases: Sequence[C], context: Context) -> Finding:
    finding = within_budget(claim.name, prover, lambda: _judge(prover, claim, cases, context))
    return replace(
        finding,
        scope={**context.scope, "hooks": list(claim.hooks)},
        assumptions=(*context.parameters.texts, *context.assumptions, *claim.assumptions),
    )


def _judge(prover: Prover, claim: Claim[C], cases: Sequence[C], context: Context) -> Finding:
    answers = prover.answers
    waiting = [(state, number) for number in range(len(cases)) for state in claim.faults]
    reason = ""
    # One hard case must not use up the time in which a later one would be refuted.
    for limit in (time_limits.QUICK_QUERY, inf):
        undecided = []
        for state, number in waiting:
            prover.tick()
            case = cases[number]
            if case.given is False or (fault := state(case)).occurs is False:
                continue
            answer = satisfy(prover, and_(case.given, fault.where), fault.occurs, limit)
            if isinstance(answer, Sat):
                witness = plainest(prover, cases[number:], state, answer.model)
                found = witness.counterexample(context.parameters)
                return Finding(claim.name, Verdict.REFUTED, witness.sentences()[0], found, "Z3")
            if isinstance(answer, GaveUp):
                undecided.append((state, number))
                reason = answer.reason
        waiting = undecided
    if waiting:
        return Finding(claim.name, Verdict.UNKNOWN, f"Z3 gave up: {reason}", method="Z3")
    method = "normaliser, Z3" if prover.answers > answers else "normaliser"
    if context.if_empty is not None:
        match admits(prover, cases):
            case False:
                return Finding(claim.name, Verdict.VACUOUS, context.if_empty, method=method)
            case None:
                message = "Z3 could not tell whether any input meets the assumptions"
                return Finding(claim.name, Verdict.UNKNOWN, message, method=method)
    return Finding(claim.name, Verdict.PROVED, claim.holds, method=method)


def holds_of(prover: Prover, claim: Claim[C], case: C) -> bool:
    """True only if it is quickly shown that none of the claim's faults occurs."""
    faults = (state(case) for state in claim.faults)
    return all(
        isinstance(
            satisfy(prover, and_(case.given, fault.where), fault.occurs, 4 * time_limits.QUICK_QUERY), Unsat
        )
        for fault in faults
    )


def admits(prover: Prover, cases: Iterable[Case]) -> bool | None:
    """Whether some input meets what is given in some case. None if that is not known."""
    known: bool | None = False
    for case in cases:
        answer = satisfy(prover, case.given, True, 5 * time_limits.QUICK_QUERY)
        if isinstance(answer, Sat):
            return True
        if isinstance(answer, GaveUp):
            known = None
    return known


def how_often(prover: Prover, given: Bool, holds: Bool) -> str:
    """ "always" or "never" where that is proved, and else "sometimes"."""
    for word, exception in (("always", not_(holds)), ("never", holds)):
        if isinstance(satisfy(prover, given, exception, time_limits.QUICK_QUERY), Unsat):
            return word
    return "sometimes"


def example(prover: Prover, cases: Iterable[C], state: Callable[[C], Fault]) -> Witness[C] | None:
    """The first small case of something that is worth a remark, if one is found in good time."""
    with prover.budget():
        for case in cases:
            answer = look_for(prover, case, state(case))
            if not isinstance(answer, Unsat):
                return shrink(prover, case, state) if isinstance(answer, Sat) else None
    return None


def remarked(finding: Finding, remark: str, **scope: Any) -> Finding:
    """The finding with one more thing said, which changes no verdict."""
    finding = replace(finding, scope={**finding.scope, **scope})
    if not remark:
        return finding
    if finding.counterexample is None:
        return replace(finding, message=f"{finding.message}; {remark}")
    notes = (*finding.counterexample.notes, remark)
    return replace(finding, counterexample=replace(finding.counterexample, notes=notes))

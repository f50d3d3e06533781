"""Proves a claim about some memory accesses, or finds a counterexample that replays."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import Enum
from functools import partial
from math import inf
from typing import Generic

from xeprove import time_limits
from xeprove.properties.memory.cases import AccessCase, ErrorCondition
from xeprove.properties.memory.witnesses import C, Witness, look_for, shrink, simplest
from xeprove.properties.obligation import Claim, Proved, Refuted, Unknown, conclude, first_input
from xeprove.results.verdict import Finding
from xeprove.smt.logic import Bool, and_, not_
from xeprove.smt.nonlinear.premises import satisfy
from xeprove.smt.solver import Answer, GaveUp, Prover, Sat, Unsat
from xeprove.xegpu.parameters import Parameters


@dataclass(frozen=True)
class AccessClaim(Claim, Generic[C]):
    # The ways in which it can fail. Each may rely on those before it not occurring.
    errors: Sequence[Callable[[C], ErrorCondition]]
    hooks: Sequence[str] = ()


@dataclass(frozen=True)
class Context:
    """What the findings about some cases share."""

    scope: Mapping[str, object] = field(default_factory=dict)
    assumptions: Sequence[str] = ()
    parameters: Parameters = field(default_factory=Parameters)
    # The message if no input meets what is given. It is None where the claim is known not to be vacuous.
    if_empty: str | None = "no input meets the assumptions"


def decide_claim(prover: Prover, claim: AccessClaim[C], cases: Sequence[C], context: Context) -> Finding:
    stated = replace(claim, if_vacuous=context.if_empty or claim.if_vacuous)
    return replace(
        conclude(prover, stated, _outcomes(prover, claim, cases, context)),
        scope={**context.scope, "hooks": list(claim.hooks)},
        assumptions=(*context.parameters.texts, *context.assumptions, *claim.assumptions),
    )


def _outcomes(
    prover: Prover, claim: AccessClaim[C], cases: Sequence[C], context: Context
) -> Iterator[Proved | Refuted | Unknown]:
    waiting = [(state, number) for number in range(len(cases)) for state in claim.errors]
    reason = ""
    # One hard case must not use up the time in which a later one would be refuted.
    for limit in (time_limits.QUICK_QUERY, inf):
        undecided = []
        for state, number in waiting:
            prover.tick()
            case = cases[number]
            if case.given is False or (error := state(case)).occurs is False:
                continue
            answer = satisfy(prover, and_(case.given, error.where), error.occurs, limit)
            if isinstance(answer, Sat):
                witness = simplest(prover, cases[number:], state, answer.model)
                yield Refuted(witness.sentences()[0], witness.counterexample(context.parameters), "Z3")
                return
            if isinstance(answer, GaveUp):
                undecided.append((state, number))
                reason = answer.reason
        waiting = undecided
    if waiting:
        yield Unknown(f"Z3 gave up: {reason}")
    else:
        yield Proved(None if context.if_empty is None else partial(_find_input, prover, cases))


def holds_of(prover: Prover, claim: AccessClaim[C], case: C) -> bool:
    """True only if it is quickly shown that none of the claim's errors occurs."""
    errors = (state(case) for state in claim.errors)
    return all(
        isinstance(
            satisfy(prover, and_(case.given, error.where), error.occurs, time_limits.MEMORY_CASE), Unsat
        )
        for error in errors
    )


def _find_input(prover: Prover, cases: Iterable[AccessCase]) -> Answer:
    return first_input(satisfy(prover, case.given, True, time_limits.MEMORY_INPUT) for case in cases)


def admits(prover: Prover, cases: Iterable[AccessCase]) -> bool:
    """True only if an input is found that meets what is given in some case."""
    return isinstance(_find_input(prover, cases), Sat)


class Frequency(Enum):
    """For which inputs a guard holds. The values appear in a finding's scope."""

    ALWAYS = "always"
    NEVER = "never"
    # Neither of the others is proved.
    SOMETIMES = "sometimes"


def how_often(prover: Prover, given: Bool, holds: Bool) -> Frequency:
    for frequency, exception in ((Frequency.ALWAYS, not_(holds)), (Frequency.NEVER, holds)):
        if isinstance(satisfy(prover, given, exception, time_limits.QUICK_QUERY), Unsat):
            return frequency
    return Frequency.SOMETIMES


def example(prover: Prover, cases: Iterable[C], state: Callable[[C], ErrorCondition]) -> Witness[C] | None:
    """The first small case of something that is worth a remark, if one is found in good time."""
    with prover.budget():
        for case in cases:
            answer = look_for(prover, case, state(case))
            if not isinstance(answer, Unsat):
                return shrink(prover, case, state) if isinstance(answer, Sat) else None
    return None


def remarked(finding: Finding, remark: str, **scope: object) -> Finding:
    """The finding with a remark added to its message or its counterexample. The verdict is unchanged."""
    finding = replace(finding, scope={**finding.scope, **scope})
    if not remark:
        return finding
    if finding.counterexample is None:
        return replace(finding, message=f"{finding.message}; {remark}")
    notes = (*finding.counterexample.notes, remark)
    return replace(finding, counterexample=replace(finding.counterexample, notes=notes))

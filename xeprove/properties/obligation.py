"""The one path from a claim to a verdict.

A claim gives rise to proof obligations, such as one for each form of layout. Whoever discharges them
reports an outcome for each, and `conclude` makes the verdict of those.
"""

from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field

from xeprove import time_limits
from xeprove.results.counterexample import Counterexample
from xeprove.results.deadline import within_budget
from xeprove.results.verdict import Finding, Verdict
from xeprove.smt.logic import Bool
from xeprove.smt.rewrite import Model, variables
from xeprove.smt.search import Effort
from xeprove.smt.solver import Answer, GaveUp, OutOfTimeError, Prover, Sat, Unsat
from xeprove.smt.terms import TooLargeError

NO_PROOF = "the normaliser and Z3 found no proof"


@dataclass(frozen=True)
class Claim:
    name: str
    # What is true when it is proved.
    statement: str
    assumptions: tuple[str, ...] = field(default=(), kw_only=True)
    # The message when no input meets the premise of any obligation.
    if_vacuous: str = field(default="no input meets the assumptions", kw_only=True)


@dataclass(frozen=True)
class Proved:
    """The claim holds of every input that meets the obligation's premise."""

    # Looks for such an input. It is None if there is no premise, or if one is known to meet it.
    find_input: Callable[[], Answer] | None = None


@dataclass(frozen=True)
class Refuted:
    message: str
    counterexample: Counterexample
    method: str


@dataclass(frozen=True)
class Unknown:
    reason: str
    # Formulas whose models may be sizes at which the claim fails.
    suspects: tuple[Bool, ...] = ()


class Unsupported(Unknown):
    """The obligation could not even be stated."""


def conclude(prover: Prover, claim: Claim, outcomes: Iterable[Proved | Refuted | Unknown]) -> Finding:
    """The first refutation, or else the first unknown, or else a proof if that is not vacuous.

    The outcomes are drawn one at a time, within the time limit for one property.
    """
    return within_budget(claim.name, prover, lambda: _conclude(prover, claim, outcomes))


def _conclude(prover: Prover, claim: Claim, outcomes: Iterable[Proved | Refuted | Unknown]) -> Finding:
    before = prover.answers
    proofs: list[Proved] = []
    undecided: list[Unknown] = []
    for outcome in outcomes:
        if isinstance(outcome, Refuted):
            return Finding(
                claim.name, Verdict.REFUTED, outcome.message, outcome.counterexample, outcome.method
            )
        if isinstance(outcome, Proved):
            proofs.append(outcome)
        else:
            undecided.append(outcome)
    if undecided:
        verdict = Verdict.UNSUPPORTED if isinstance(undecided[0], Unsupported) else Verdict.UNKNOWN
        return Finding(claim.name, verdict, undecided[0].reason)
    method = "normaliser, Z3" if prover.answers > before else "normaliser"
    match first_input(proof.find_input() if proof.find_input else Sat(Model()) for proof in proofs):
        case Unsat():
            return Finding(claim.name, Verdict.VACUOUS, claim.if_vacuous, method=method)
        case GaveUp():
            message = "Z3 could not tell whether any input meets the assumptions"
            return Finding(claim.name, Verdict.UNKNOWN, message, method=method)
    return Finding(claim.name, Verdict.PROVED, claim.statement, method=method, assumptions=claim.assumptions)


def established(claim: Claim, method: str, scope: Mapping[str, object], seconds: float = 0.0) -> Finding:
    """The finding for a claim that has no premise, and that `method` has shown outright."""
    return Finding(
        claim.name, Verdict.PROVED, claim.statement, None, method, scope, claim.assumptions, seconds
    )


def first_input(answers: Iterable[Answer]) -> Answer:
    """The first model. Without one, the answer is `Unsat` only if all are."""
    found: Answer = Unsat()
    for answer in answers:
        if isinstance(answer, Sat):
            return answer
        if isinstance(answer, GaveUp):
            found = answer
    return found


def find_sizes(prover: Prover, premise: Bool) -> Answer:
    """Sizes that meet a premise. The least sizes mostly do, or else twos, which needs no solver."""
    twos = Model({size: 2 for size in variables(premise) if size.range[0] <= 2 <= size.range[1]})
    easy = next((model for model in (Model(), twos) if model[premise]), None)
    return Sat(easy) if easy else prover.solve(premise, limit=time_limits.QUICK_QUERY)


def discharge(
    prover: Prover,
    premise: Callable[[], Bool],
    prove: Callable[[], bool],
    refute: Callable[[Effort], Refuted | None],
    effort: Effort,
) -> Proved | Refuted | Unknown:
    """One obligation over unknown sizes, by turns of a proof and a search for a counterexample.

    A false claim mostly fails on tiny sizes, while its proof can take long to give up. So a proof
    that is not quick waits for a small search, and half of the time is kept back for the full one.
    """

    def find_input() -> Answer:
        return find_sizes(prover, premise())

    reason = "the proof ran out of time or room"
    for seconds, is_first in ((time_limits.FIRST_PROOF, True), (prover.time_left / 2, False)):
        with suppress(OutOfTimeError, TooLargeError), prover.budget(seconds):
            if prove() or isinstance(find_input(), Unsat):
                return Proved(find_input)
            prover.tick()
            reason = NO_PROOF
            break
        if is_first and (refuted := refute(Effort.SMALLEST)):
            return refuted
    return refute(effort) or Unknown(reason)

"""Turns a finished proof into a finding that names every assumption behind it."""

from xeprove.results.verdict import Finding, Verdict
from xeprove.semantics.assumptions import Assumption
from xeprove.validation.levels import Levels
from xeprove.validation.pair import PROPERTY
from xeprove.validation.proof.lockstep import Lockstep
from xeprove.validation.proof.unrolled import Unrolled


def conclusion(proof: Lockstep | Unrolled, has_effects: bool, method: str) -> Finding:
    """Raises UnsupportedError if an op was not run as all its attributes say."""
    pair, runs, checker = proof.pair, (proof.source, proof.target), proof.checker
    if blockers := [blocker for run in runs for blocker in run.proof_blockers]:
        raise blockers[0]
    if not has_effects:
        message = "in no run with defined behaviour does it store or return anything, so nothing was compared"
        return Finding(PROPERTY, Verdict.VACUOUS, message)
    general = {
        Assumption.NO_ALIASING: True,
        Assumption.FLOATS: any(
            each.operands[0].kind == "float" for each in checker.domain.operations.values()
        ),
        Assumption.ONE_UNSPECIFIED: checker.domain.has_unspecified,
        Assumption.LANES_IN_STEP: pair.target.per_lane,
        Assumption.RACE_FREE: pair.levels is Levels.SUBGROUP and not pair.is_single,
        Assumption.FAST_MATH: proof.equality.relaxer.uses_fast_math,
        Assumption.EXACT_FAST_MATH: checker.domain.has_dropped_target_flags,
    }
    assumptions: list[str] = [text for text, is_used in general.items() if is_used]
    assumptions += [text for run in runs for text in run.assumptions]
    assumptions += [fact.assumption for fact in checker.used if fact.assumption]
    message = "the output stores and returns the same values, for all inputs"
    if pair.source.observed is not None:
        message = "it stores nothing, but its prefetches and remaining unused values follow their layouts"
    return Finding(
        PROPERTY,
        Verdict.PROVED,
        message,
        method=method,
        assumptions=tuple(dict.fromkeys(map(str, assumptions))),
    )

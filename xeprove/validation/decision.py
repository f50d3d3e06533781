"""Decides one pair at given levels: quick proofs first, then concrete runs, then the slower proofs."""

from collections.abc import Hashable, Iterator
from contextlib import suppress
from dataclasses import replace
from enum import Enum, auto
from itertools import chain, islice

from xeprove import time_limits
from xeprove.ir.core import Op
from xeprove.results.verdict import Finding, Verdict
from xeprove.semantics.definitions import definition_of, is_opaque
from xeprove.semantics.symbolic import Symbolic
from xeprove.semantics.values import ExhaustedError, NotConstantError, UnsupportedError
from xeprove.smt.solver import Prover
from xeprove.smt.terms import TooLargeError
from xeprove.validation.casts import with_parts
from xeprove.validation.pair import PROPERTY, Pair
from xeprove.validation.proof.conclusion import conclusion
from xeprove.validation.proof.equality import PoisonError
from xeprove.validation.proof.lockstep import Lockstep
from xeprove.validation.proof.loops import Mode, written
from xeprove.validation.proof.matrices import with_lowered_strides
from xeprove.validation.proof.obligations import ObligationChecker, UnprovedError
from xeprove.validation.proof.observables import observe_unused_values
from xeprove.validation.proof.pointers import analyse_memory
from xeprove.validation.proof.unrolled import Unrolled
from xeprove.validation.testing.inputs import Attempt, hinted_attempts, usual_attempts
from xeprove.validation.testing.refutation import Refuter

NOTHING_LEFT = "it stores and returns nothing, and its values are not in the output"

# Steps of evaluation for a first concrete run, for the others, and for the unrolled proof.
_SHORT_RUN, _LONG_RUN, _UNROLLED = 20_000, 400_000, 1_500_000
_MAX_GUESSES = 8
_MAX_UNROLLED_TRIPS = 16
_SYNCHRONISING = ("xegpu.fence", "xevm.memfence", "xegpu.nbarrier_arrive", "xegpu.nbarrier_wait")
_ACROSS_LANES = (
    "gpu.shuffle",
    "xegpu.lane_shuffle",
    "xegpu.dpas",
    "xegpu.dpas_mx",
    "xevm.mma",
    "xevm.mma_mx",
)


class _Detail(Enum):
    """How much of a reduction the terms of a proof spell out."""

    SUMMARIES = auto()
    OWN_LANE = auto()
    EVERYTHING = auto()


def decide(pair: Pair, prover: Prover) -> Finding:
    """Raises UnsupportedError."""
    pair = with_parts(pair)
    source, target = analyse_memory(pair, prover.tick)
    is_consumed = any(is_opaque(op) and op.operands for op in pair.source.function.walk())
    if not (source.returned or is_consumed or written(source.effects)):
        if observed := observe_unused_values(pair):
            pair = observed
            analyse_memory(pair, prover.tick)
        elif not (source.opaque_count or written(target.effects)):
            finding = next(filter(None, _Decision(pair, prover).findings()))
            return replace(finding, message=NOTHING_LEFT) if finding.verdict is Verdict.VACUOUS else finding
    if (reordered := with_lowered_strides(pair)) and (proof := _Decision(reordered, prover).quick_proof()):
        return proof
    return next(filter(None, _Decision(pair, prover).findings()))


class _Decision:
    def __init__(self, pair: Pair, prover: Prover) -> None:
        self.pair = pair
        self.prover = prover
        self.answers = prover.answers
        self.refuter = Refuter(pair, prover)
        self.errors: list[UnprovedError] = []
        self.blocker: UnsupportedError | TooLargeError | None = None
        self.gave_up = False
        self.mode = Mode(ignores_barriers=pair.is_single or (pair.splits and not _has_other_effects(pair)))

    def findings(self) -> Iterator[Finding | None]:
        pair, refute = self.pair, self.refuter.refute
        long_limit = self.prover.timeout * time_limits.LONG_QUERY_SHARE
        first, *others = _details(pair)
        yield self._in_lockstep(first, time_limits.FIRST_PROOF)
        yield refute(islice(usual_attempts(pair), 1), _SHORT_RUN)
        for detail in others:
            yield self._in_lockstep(detail, time_limits.FIRST_PROOF)
        yield refute(islice(usual_attempts(pair), 4), _SHORT_RUN)
        hinted = list(self._hinted())
        yield refute(hinted, _SHORT_RUN)
        if self.errors and self.errors[-1].bad_guesses:
            yield self._in_lockstep(_Detail.EVERYTHING, time_limits.FIRST_PROOF, _MAX_GUESSES)
        yield refute(usual_attempts(pair), _SHORT_RUN)
        yield refute(chain(hinted, self._hinted(), islice(usual_attempts(pair), 2)), _LONG_RUN)
        if pair.has("scf.for"):
            self.mode, mode = replace(self.mode, unrolls=_MAX_UNROLLED_TRIPS), self.mode
            yield self._in_lockstep(_Detail.EVERYTHING, time_limits.FIRST_PROOF)
            self.mode = mode
        is_hard, known = self.gave_up, len(self.errors)
        yield self._unrolled(time_limits.FIRST_PROOF)
        yield refute(self._hinted() if self.errors[known:] else (), _LONG_RUN)
        if is_hard:
            self.gave_up = False
            yield self._in_lockstep(_Detail.EVERYTHING, long_limit, _MAX_GUESSES)
            yield refute(self._hinted(), _LONG_RUN)
        if self.gave_up:
            yield self._unrolled(long_limit)
        yield refute(islice(usual_attempts(pair), 2, None), _LONG_RUN)
        yield self._undecided()

    def quick_proof(self) -> Finding | None:
        attempts = (self._in_lockstep(detail, time_limits.FIRST_PROOF) for detail in _details(self.pair))
        return next(filter(None, attempts), None)

    def _hinted(self) -> Iterator[Attempt]:
        return hinted_attempts(self.pair, self.prover, self.errors[-1]) if self.errors else iter(())

    def _checker(self, detail: _Detail, limit: float) -> ObligationChecker:
        own_lane = self.pair.any_thread.lane if detail is _Detail.OWN_LANE else None
        return ObligationChecker(
            self.prover,
            limit,
            Symbolic(self.prover.tick, self.pair.reduced, detail is _Detail.SUMMARIES, own_lane),
        )

    def _in_lockstep(self, detail: _Detail, limit: float, guesses: int = 1) -> Finding | None:
        """Each loop invariant that fails is ruled out for the next guess."""
        bad_guesses: frozenset[Hashable] = frozenset()
        while guesses:
            proof = Lockstep(self.pair, self._checker(detail, limit), self.mode, bad_guesses)
            try:
                return self._concluded(proof, "in lockstep, for an unknown id, index and iteration")
            except PoisonError:
                self.mode = replace(self.mode, tracks_poison=True)
            except UnprovedError as error:
                self.errors.append(error)
                guesses = guesses - 1 if error.bad_guesses - bad_guesses else 0
                bad_guesses |= error.bad_guesses
        return None

    def _unrolled(self, limit: float) -> Finding | None:
        checker = self._checker(_Detail.EVERYTHING, limit)
        checker.domain.evaluator.limit = _UNROLLED
        with suppress(NotConstantError, ExhaustedError):
            try:
                return self._concluded(Unrolled(self.pair, checker), "for each id and written cell in turn")
            except UnprovedError as error:
                self.errors.append(error)
        return None

    def _concluded(self, proof: Lockstep | Unrolled, how: str) -> Finding | None:
        try:
            proof.prove()
            has_effects = proof.has_effects()
            basis = (
                "Z3 and xeprove's simplifier"
                if self.prover.answers > self.answers
                else "xeprove's simplifier alone"
            )
            return conclusion(proof, has_effects, f"{how}, by {basis}")
        except (UnsupportedError, TooLargeError) as error:
            self.blocker = self.blocker or error
            raise UnprovedError(self.pair.source.function, str(error)) from error
        finally:
            self.gave_up |= proof.checker.gave_up

    def _undecided(self) -> Finding:
        if blocker := self.refuter.blocker or self.blocker:
            raise blocker
        error, violation = self.errors[0], self.refuter.source_violation
        runs = (
            f"the input has undefined behaviour wherever a run differs ({violation}), and"
            if violation
            else "no run shows a difference, but"
        )
        proof = "Z3 gave up proving" if self.gave_up else "there is no proof"
        return Finding(
            PROPERTY, Verdict.UNKNOWN, f"{runs} {proof} that {error} ({error.op.name}, line {error.op.line})"
        )


def _has_other_effects(pair: Pair) -> bool:
    """Whether a barrier of the source may order more than accesses, which is all that a race is about."""
    ops = list(pair.source.function.walk())
    has_others = any(is_opaque(op) or op.name in _SYNCHRONISING for op in ops)
    return has_others and any(op.name == "gpu.barrier" for op in ops)


def _details(pair: Pair) -> list[_Detail]:
    """The levels of detail that may give a proof, cheapest first."""
    old, new = _reduced_extents(pair.source.function), _reduced_extents(pair.target.function)
    if pair.source.per_lane and pair.has(*_ACROSS_LANES):
        return [_Detail.OWN_LANE, _Detail.EVERYTHING]
    if old and old == new and pair.source.per_lane == pair.target.per_lane:
        return [_Detail.SUMMARIES, _Detail.EVERYTHING]
    return [_Detail.EVERYTHING]


def _reduced_extents(function: Op) -> set[tuple[int, ...]]:
    """If a pass keeps these, it has probably split no reduction."""
    definitions = ((op, definition_of(op)) for op in function.walk())
    return {known.reduced_extents(op) for op, known in definitions if known and known.reduced_extents}

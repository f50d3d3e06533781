"""Makes a finding of the first difference that a possible, defined run of the source shows."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from math import inf

from xeprove.results.verdict import Finding, Verdict
from xeprove.semantics.effects import Precondition
from xeprove.semantics.memory import Buffer
from xeprove.semantics.values import ExhaustedError, InexactError, UnsupportedError
from xeprove.smt.solver import Prover
from xeprove.validation.levels import Levels
from xeprove.validation.pair import PROPERTY, Pair
from xeprove.validation.testing.counterexample import describe
from xeprove.validation.testing.differential import Difference, RunComparison, Symptom, Trial
from xeprove.validation.testing.inputs import Attempt
from xeprove.validation.testing.runs import Schedule

# Checking that the source is defined may take this many times the steps of the search for a difference.
_CHECK_FACTOR = 8


class Refuter:
    def __init__(self, pair: Pair, prover: Prover) -> None:
        self.pair = pair
        self.prover = prover
        # Why a difference that a run showed could not be reported.
        self.blocker: UnsupportedError | None = None
        self.source_violation: str | None = None
        # Each trial so far, with the steps that it was given. It is repeated only if it ran out of them.
        self._tried: list[tuple[Trial, float]] = []

    def refute(self, attempts: Iterable[Attempt], work: int) -> Finding | None:
        """`work` is the most steps of evaluation for each part of one run."""
        pair = self.pair
        for inputs, subgroups, hint in attempts:
            is_parallel = pair.target.per_subgroup and subgroups > 1 and pair.levels is not Levels.WORKGROUP
            for schedule in (Schedule.ASCENDING, Schedule.DESCENDING) if is_parallel else (Schedule.IN_STEP,):
                trial = Trial(inputs, subgroups, schedule)
                if any(each == trial and given >= work for each, given in self._tried):
                    continue
                self._tried.append((trial, work))
                # These inputs may take an op outside its model, or a loop past the steps.
                with suppress(UnsupportedError, InexactError, ExhaustedError):
                    if finding := self._try(trial, hint, work):
                        return finding
        return None

    def _try(self, trial: Trial, hint: tuple[Buffer, int] | None, work: int) -> Finding | None:
        pair, prover = self.pair, self.prover
        run = RunComparison(pair, trial, prover, _CHECK_FACTOR * work)
        found = None if run.opaque_ops is None else run.first(work, hint)
        if found is None or not self._is_defined(run, work):
            if not run.was_cut_short:
                self._tried.append((trial, inf))
            return None
        if blockers := run.source.refutation_blockers + run.target.refutation_blockers:
            self.blocker = blockers[0]
            return None
        if not self._holds_in_every_reading(run, found, work):
            return None
        in_step = replace(trial, schedule=Schedule.IN_STEP)
        if (
            trial != in_step
            and not found.violation
            and not RunComparison(pair, in_step, prover, inf).again(found)
        ):
            found = replace(found, symptom=Symptom.RACE)
        message, example = describe(run, found)
        relied_on = tuple({**run.source.assumptions, **run.target.assumptions})
        return Finding(
            PROPERTY,
            Verdict.REFUTED,
            message,
            example,
            "a concrete run of both programs",
            assumptions=relied_on,
        )

    def _is_defined(self, run: RunComparison, work: int) -> bool:
        """If the source has undefined behaviour on these inputs, the pass owes it nothing."""
        with run.at_most(_CHECK_FACTOR * work):
            if (violation := run.search(run.source).in_source()) is None:
                return True
            cause = violation.cause
            what = (
                cause.violation
                if isinstance(cause, Precondition)
                else "is out of bounds or has no defined address"
            )
            self.source_violation = f"{cause.op.name} at line {cause.op.line} {what}"
        return False

    def _holds_in_every_reading(self, run: RunComparison, found: Difference, work: int) -> bool:
        pair, trial, prover = self.pair, run.trial, self.prover
        if pair.levels is Levels.SUBGROUP and len(run.source.by_subgroup) > 1:
            # A source whose own subgroups race has no one right answer.
            for schedule in (Schedule.ASCENDING, Schedule.DESCENDING):
                other = RunComparison(pair, replace(trial, source_schedule=schedule), prover, inf).again(
                    found
                )
                if other is None or other.expected != found.expected:
                    self.source_violation = "its subgroups race"
                    return False
        if unclear := run.source.warp_ambiguities + run.target.warp_ambiguities:
            # The vector dialect distributes a warp region's values in blocks. A difference must show
            # that way too.
            source, target = (replace(each, distributes_blocks=True) for each in (pair.source, pair.target))
            if not RunComparison(replace(pair, source=source, target=target), trial, prover, inf).first(
                work, None
            ):
                self.blocker = unclear[0]
                return False
        return True

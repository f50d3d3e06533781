"""The two units of a hunt's work. Each depends on its fields alone, until its tool's deadline."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass

from xeprove.fuzz.choices import Compiler, Target
from xeprove.fuzz.generator.kernel import generate
from xeprove.fuzz.reduce import shrink
from xeprove.fuzz.reproducers import reproduced
from xeprove.fuzz.tally import Tally
from xeprove.fuzz.triage import Profile, is_explained
from xeprove.fuzz.trial import PastDeadlineError, TimedOpt, Trial, run_trials
from xeprove.smt.solver import Prover

_NO_SYMBOLIZER = "LLVM_DISABLE_SYMBOLIZATION"


@contextmanager
def _until_deadline() -> Iterator[None]:
    """Meanwhile LLVM starts no symbolizer for a crash, which would take five times as long as the run."""
    was_set = _NO_SYMBOLIZER in os.environ
    os.environ.setdefault(_NO_SYMBOLIZER, "1")
    try:
        with suppress(PastDeadlineError):
            yield
    finally:
        if not was_set:
            del os.environ[_NO_SYMBOLIZER]


@dataclass(frozen=True)
class Searched:
    tally: Tally
    failures: list[Trial]


@dataclass(frozen=True)
class Search:
    """One batch of fresh kernels."""

    tool: TimedOpt
    compiler: Compiler
    target: Target
    seed: int
    batch: int
    count: int

    def __call__(self, prover: Prover) -> Searched:
        found = Searched(Tally(), [])
        with _until_deadline():
            self.tool.check_time()
            kernels = [
                generate(self.target, self.compiler, f"{self.seed} {self.batch} {n}")
                for n in range(self.count)
            ]
            for trial in run_trials(kernels, self.tool, prover):
                found.tally.add(trial)
                found.failures.extend([trial] if trial.kind else [])
        return found


@dataclass(frozen=True)
class Reduced:
    suspect: Trial
    # The trial of the finished file, or None if it is a known fault or did not fail again.
    reproducer: Trial | None = None
    # If the time ran out, the plainest failure until then.
    unfinished: Trial | None = None


@dataclass(frozen=True)
class Reduce:
    """From a failure to its reproducer."""

    tool: TimedOpt
    suspect: Trial
    known: tuple[Profile, ...] = ()
    shrinks: bool = True

    def __call__(self, prover: Prover) -> Reduced:
        path = [self.suspect]
        with _until_deadline():
            for plainer in shrink(self.suspect, self.tool, prover) if self.shrinks else ():
                if is_explained(plainer, self.known):
                    return Reduced(self.suspect)
                path.append(plainer)
            # The plainest kernel may fail only by chance, where one before it fails every time.
            attempts = (reproduced(each, self.tool, prover, self.shrinks) for each in reversed(path))
            return Reduced(self.suspect, next(filter(None, attempts), None))
        return Reduced(self.suspect, unfinished=path[-1])

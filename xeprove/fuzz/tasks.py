"""The two units of a hunt's work. Each depends on its fields alone, until its tool's deadline."""

from dataclasses import dataclass

from xeprove.fuzz.coverage import Coverage, draw
from xeprove.fuzz.generator.choices import Scenario
from xeprove.fuzz.reducer import shrink
from xeprove.fuzz.reproducers import Reproducer, reproduced
from xeprove.fuzz.timed_opt import until_deadline
from xeprove.fuzz.triage import BugProfile, is_explained
from xeprove.fuzz.trial import KernelHarness, KernelTrial
from xeprove.smt.solver import Prover


@dataclass(frozen=True)
class Searched:
    scenario: Scenario
    trials: list[KernelTrial]


@dataclass(frozen=True)
class SearchTask:
    """One batch of fresh kernels."""

    harness: KernelHarness
    scenario: Scenario
    seed: int
    batch: int
    count: int
    # What earlier rounds have tried in this scenario, and what they have found.
    coverage: Coverage
    known: tuple[BugProfile, ...]

    def __call__(self, prover: Prover) -> Searched:
        found = Searched(self.scenario, [])
        with until_deadline():
            self.harness.tool.check_time()
            seeds = (f"{self.seed} {self.batch} {n}" for n in range(self.count))
            kernels = list(draw(self.scenario, self.harness.facts, seeds, self.coverage, self.known))
            # One at a time, so that the deadline costs only the rest.
            for trial in self.harness.run(kernels, prover):
                found.trials.append(trial)
        return found


@dataclass(frozen=True)
class Reduced:
    suspect: KernelTrial
    # None if it is a known bug, or one that the older compiler has, or did not fail again.
    reproducer: Reproducer | None = None
    # If the time ran out, the smallest failure until then.
    unfinished: KernelTrial | None = None


@dataclass(frozen=True)
class ReduceTask:
    """From a failure to its reproducer."""

    harness: KernelHarness
    suspect: KernelTrial
    known: tuple[BugProfile, ...] = ()
    shrinks: bool = True

    def __call__(self, prover: Prover) -> Reduced:
        path = [self.suspect]
        with until_deadline():
            for smaller in shrink(self.suspect, self.harness, prover) if self.shrinks else ():
                if smaller.is_old or is_explained(smaller, self.known):
                    return Reduced(self.suspect)
                path.append(smaller)
            # The smallest kernel may fail only by chance, where one before it fails every time.
            attempts = (reproduced(each, self.harness, prover, self.shrinks) for each in reversed(path))
            return Reduced(self.suspect, next(filter(None, attempts), None))
        return Reduced(self.suspect, unfinished=path[-1])

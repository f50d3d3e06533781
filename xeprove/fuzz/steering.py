"""Draws kernels that are unlike those tried so far, and that avoid the bugs found so far."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations

from xeprove.fuzz.choices import CompilerFacts, Scenario
from xeprove.fuzz.generator.builder import GeneratedKernel
from xeprove.fuzz.generator.kernel import generate
from xeprove.fuzz.triage import BugProfile, family

# Two traits of one kernel. A trait is a family of ops or a feature.
Combination = tuple[str, str]

_CANDIDATES = 3


def combinations_of(kernel: GeneratedKernel) -> set[Combination]:
    return set(combinations(sorted({*map(family, kernel.ops), *kernel.features}), 2))


def draw(
    scenario: Scenario,
    compiler: CompilerFacts,
    seeds: Iterable[str],
    tried: frozenset[Combination],
    known: Sequence[BugProfile],
) -> Iterator[GeneratedKernel]:
    """For each seed, the first of a few kernels that is best on both counts."""
    seen = set(tried)

    def merit(kernel: GeneratedKernel) -> tuple[bool, bool]:
        return not any(bug.is_likely_in(kernel) for bug in known), not combinations_of(kernel) <= seen

    for seed in seeds:
        candidates = []
        for attempt in range(_CANDIDATES):
            candidates.append(generate(scenario, compiler, f"{seed} {attempt}"))
            if all(merit(candidates[-1])):
                break
        chosen = max(candidates, key=merit)
        seen |= combinations_of(chosen)
        yield chosen

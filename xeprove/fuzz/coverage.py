"""Draws kernels that are unlike those tried so far, and that avoid the bugs found so far."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import combinations, product
from random import Random

from xeprove.fuzz.generator.builder import GeneratedKernel
from xeprove.fuzz.generator.choices import CompilerFacts, Recipe, Scenario
from xeprove.fuzz.generator.kernel import build, generate
from xeprove.fuzz.triage import BugProfile, family
from xeprove.fuzz.trial import BugClass, KernelTrial

# Two traits of one kernel. A trait is a family of ops or a feature.
Combination = tuple[str, str]

_CANDIDATES = 4
# How many recipes are kept to be varied, how often one is, and how much of it then stays.
_PARENTS, _VARIED, _INHERITED = 24, 0.3, 0.8


def combinations_of(kernel: GeneratedKernel) -> set[Combination]:
    return set(combinations(sorted({*map(family, kernel.ops), *kernel.features}), 2))


@dataclass(frozen=True)
class Coverage:
    """What has been tried in one scenario."""

    inputs: frozenset[Combination] = frozenset()
    # A step of a kernel, with a family of ops that the passes added to it.
    outputs: frozenset[Combination] = frozenset()
    # The latest kernels that added to those. They reached a new part of a pass, so their like may go on.
    parents: tuple[Recipe, ...] = ()

    def extended(self, trials: Iterable[KernelTrial]) -> "Coverage":
        inputs, outputs, parents = set(self.inputs), set(self.outputs), list(self.parents)
        for trial in trials:
            inputs |= combinations_of(trial.kernel)
            reached = set(product(trial.kernel.steps or {""}, map(family, trial.added_ops)))
            if not reached <= outputs:
                outputs |= reached
                parents.append(trial.kernel.recipe)
        return Coverage(frozenset(inputs), frozenset(outputs), tuple(parents[-_PARENTS:]))


def draw(
    scenario: Scenario,
    compiler: CompilerFacts,
    seeds: Iterable[str],
    coverage: Coverage,
    known: Sequence[BugProfile],
) -> Iterator[GeneratedKernel]:
    """For each seed, the first of a few kernels that is best on both counts."""
    seen = set(coverage.inputs)
    # A pass often refuses most kernels of a kind and miscompiles the few that it takes.
    avoided = [bug for bug in known if bug.signature.bug_class is not BugClass.REFUSAL]

    def merit(kernel: GeneratedKernel) -> tuple[bool, bool]:
        return not any(bug.is_likely_in(kernel) for bug in avoided), not combinations_of(kernel) <= seen

    for seed in seeds:
        candidates = []
        for attempt in range(_CANDIDATES):
            own = f"{seed} {attempt}"
            candidates.append(_varied(coverage.parents, own) or generate(scenario, compiler, own))
            if all(merit(candidates[-1])):
                break
        chosen = max(candidates, key=merit)
        seen |= combinations_of(chosen)
        yield chosen


def _varied(parents: Sequence[Recipe], seed: str) -> GeneratedKernel | None:
    """Now and then, an earlier kernel with some of its choices made again."""
    chance = Random(f"vary {seed}")
    if not parents or chance.random() >= _VARIED:
        return None
    parent = chance.choice(parents)
    kept = {name: each for name, each in parent.choices.items() if chance.random() < _INHERITED}
    kernel = build(replace(parent, choices=kept), chance)
    return kernel if kernel.is_small else None

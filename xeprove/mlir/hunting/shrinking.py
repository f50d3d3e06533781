"""Makes a failing kernel plainer by taking choices out of its recipe."""

from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import groupby, islice
from random import Random

from xeprove.mlir.hunting.builder import Kernel
from xeprove.mlir.hunting.generator import build
from xeprove.mlir.hunting.grouping import signature
from xeprove.mlir.hunting.layouts import TILING
from xeprove.mlir.hunting.trial import Kind, TimedOpt, Trial, run_trials
from xeprove.solver.prover import Prover

Change = Mapping[str, Hashable]

# No option equals this, so the choice falls back on its first.
_DROPPED = "(dropped)"
_RETILINGS = 150


def shrink(failure: Trial, tool: TimedOpt, prover: Prover) -> Iterator[Trial]:
    """Ever plainer failures, until no one change leaves a failure. Each round is a batch or two."""
    tried = {failure.kernel.text}

    def survivors(changes: Sequence[Change]) -> Iterator[tuple[Change, Trial]]:
        candidates = []
        for change in changes:
            recipe = failure.kernel.recipe
            kernel = build(replace(recipe, choices={**recipe.choices, **change}))
            if kernel.size < failure.kernel.size and kernel.text not in tried and kernel.is_small:
                tried.add(kernel.text)
                candidates.append((change, kernel))
        trials = run_trials([kernel for _, kernel in candidates], tool, prover)
        return (
            (change, trial) for (change, _), trial in zip(candidates, trials) if _still_fails(failure, trial)
        )

    while good := next(filter(None, (list(survivors(way(failure.kernel))) for way in _WAYS)), None):
        good.sort(key=lambda each: each[1].kernel.size)
        # Changes that work alone mostly work together: all of them, else all but the last, and so on.
        merged = [
            {k: v for change, _ in good[:n] for k, v in change.items()} for n in range(len(good), 1, -1)
        ]
        _, failure = next(survivors(merged), good[0])
        tried -= {trial.kernel.text for _, trial in good}
        yield failure


def _drops(kernel: Kernel) -> list[Change]:
    return [{name: _DROPPED} for name in kernel.simpler]


def _lowerings(kernel: Kernel) -> list[Change]:
    """Choices that must stay may still take a simpler option, or go two at a time."""
    names = list(kernel.simpler)
    lowered: list[Change] = [{name: each} for name in names for each in kernel.simpler[name][1:2]]
    pairs = zip(names, names[1:])
    return lowered + [dict.fromkeys(pair, _DROPPED) for pair in pairs]


def _retilings(kernel: Kernel) -> list[Change]:
    """Other tilings, with only some of this one's corners. No small change may lead to them."""
    old = kernel.recipe.choices
    rest = replace(kernel.recipe, choices={k: v for k, v in old.items() if not k.startswith(TILING)})
    chance = Random(0)
    others = [build(rest, chance, TILING) for _ in range(_RETILINGS if rest != kernel.recipe else 0)]
    others = [each for each in others if each.corners < kernel.corners and each.is_small]
    # For each set of corners, the plainest few.
    others.sort(key=lambda each: (sorted(each.corners), each.size))
    groups = groupby({each.text: each for each in others}.values(), key=lambda each: each.corners)
    chosen = [each for _, group in groups for each in islice(group, 3)]
    return [{**dict.fromkeys(old, _DROPPED), **each.recipe.choices} for each in chosen]


_WAYS = (_drops, _retilings, _lowerings)


def _still_fails(old: Trial, new: Trial) -> bool:
    """The op and the symptom may change on the way, so that two views of one fault end as one kernel."""
    if new.kind is None or new.fact("pass") != old.fact("pass"):
        return False
    if old.kind is Kind.REFUSAL:
        return signature(new) == signature(old)
    # If the fault stays when the flaw goes, the flaw was not its cause.
    return new.kind is old.kind or (old.kind, new.kind) == (Kind.ACCEPTED, Kind.MISCOMPILE)

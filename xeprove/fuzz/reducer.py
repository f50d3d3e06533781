"""Makes a failing kernel smaller by taking choices out of its recipe."""

import re
from collections.abc import Hashable, Iterable, Iterator, Mapping
from dataclasses import replace
from itertools import groupby, islice, pairwise
from random import Random

from xeprove.fuzz.generator.builder import STEP, GeneratedKernel
from xeprove.fuzz.generator.kernel import SIMPLER_STEPS, build
from xeprove.fuzz.generator.layouts import TILING
from xeprove.fuzz.triage import signature
from xeprove.fuzz.trial import BugClass, KernelHarness, KernelTrial
from xeprove.smt.solver import Prover

Choices = Mapping[str, Hashable]

_OTHER_SOURCES = ("rhs.", "lhs.", "acc.")
# The choices of every access, and then of each alone.
_GROUPS = [re.compile(rf"({scope})\.") for scope in ("src|dst|rhs|lhs|acc", "dst", "src", "rhs|lhs|acc")]
# How many tilings are drawn for each form of a kernel, and how many in all are compiled.
_DRAWN, _COMPILED = 40, 20


def shrink(failure: KernelTrial, harness: KernelHarness, prover: Prover) -> Iterator[KernelTrial]:
    """Ever smaller failures, until no change leaves one. Each set of candidates is one batch."""
    passed: set[str] = set()

    def failing(kernels: Iterable[GeneratedKernel]) -> Iterator[KernelTrial]:
        smaller = {each.text: each for each in kernels if _is_reduction_of(each, failure.kernel)}
        batch = [each for text, each in smaller.items() if text not in passed]
        for trial in harness.run(batch, prover, like=failure):
            if _still_fails(failure, trial):
                yield trial
            else:
                passed.add(trial.kernel.text)

    # Most choices are noise, and one trial can drop a whole group of them.
    for group in _GROUPS:
        noise = [name for name in failure.kernel.simpler if group.match(name)]
        if len(noise) > 1 and (lighter := next(failing([_without(failure.kernel, noise)]), None)):
            yield (failure := lighter)

    while True:
        kernel = failure.kernel
        drops = {name: _without(kernel, [name]) for name in kernel.simpler}
        good = sorted(failing(drops.values()), key=lambda each: each.kernel.size)
        # Choices that can each go can mostly go together: all of them, else all but the last, and so on.
        names = [name for trial in good for name, each in drops.items() if each.text == trial.kernel.text]
        together = (_without(kernel, names[:count]) for count in range(len(names), 1, -1))
        # Refusals are many and their message says most, so they are not worth a long search.
        is_over = good or failure.bug_class is BugClass.REFUSAL
        others = together if is_over else sorted(_neighbours(failure), key=lambda each: each.size)
        if (smaller := next(failing(others), good[0] if good else None)) is None:
            return
        yield (failure := smaller)


def _is_reduction_of(new: GeneratedKernel, old: GeneratedKernel) -> bool:
    """A kernel that gains a case would slip to another part of the pass, and so to another bug."""
    return new.size < old.size and new.is_small and new.cases <= old.cases


def _rebuilt(kernel: GeneratedKernel, choices: Choices, chance: Random | None = None) -> GeneratedKernel:
    return build(replace(kernel.recipe, choices=choices), chance, TILING)


def _dropping(choices: Choices, names: Iterable[str]) -> Choices:
    gone = set(names)
    return {name: each for name, each in choices.items() if name not in gone}


def _without(kernel: GeneratedKernel, names: Iterable[str]) -> GeneratedKernel:
    return _rebuilt(kernel, _dropping(kernel.recipe.choices, names))


def _neighbours(failure: KernelTrial) -> Iterator[GeneratedKernel]:
    """Where no one choice can go: two at a time, a simpler option, another form, or another tiling."""
    kernel, choices = failure.kernel, failure.kernel.recipe.choices
    yield from (_without(kernel, pair) for pair in pairwise(kernel.simpler))
    for name, options in kernel.simpler.items():
        yield from (_rebuilt(kernel, {**choices, name: each}) for each in options[1:2])
    forms = list(_forms(kernel))
    yield from (_rebuilt(kernel, form) for form in forms)
    if failure.bug_class is BugClass.MISCOMPILE and any(name.startswith(TILING) for name in choices):
        yield from islice(_retilings(kernel, forms), _COMPILED)


def _forms(kernel: GeneratedKernel) -> Iterator[Choices]:
    """The recipe, with fewer or simpler steps, and with nothing but one of its operands or its mask."""
    choices = kernel.recipe.choices
    steps = [name for name in kernel.simpler if name.startswith(STEP)]
    yield choices
    # A step may have set the rank, which then is no choice.
    for fewer in (_dropping(choices, [name]) for name in steps):
        yield from (fewer, {**fewer, f"{TILING}rank": 2})
    yield from (
        {**choices, name: SIMPLER_STEPS[step]} for name in steps if (step := choices[name]) in SIMPLER_STEPS
    )
    stepless = _dropping(choices, steps)
    if len(steps) > 1:
        yield stepless
    if masked := [name for name in kernel.simpler if name.endswith("partial mask")]:
        yield from ({**_dropping(each, masked), "src.kind": "mask"} for each in (choices, stepless))
    for scope in _OTHER_SOURCES:
        if moved := {
            name.replace(scope, "src.", 1): each for name, each in choices.items() if name.startswith(scope)
        }:
            yield {**stepless, **moved}


def _retilings(kernel: GeneratedKernel, forms: Iterable[Choices]) -> Iterator[GeneratedKernel]:
    """Under tilings drawn afresh, the smallest two kernels for each part of this one's features."""
    chance = Random(0)
    found: dict[str, GeneratedKernel] = {}
    for form in forms:
        rest = _dropping(form, [name for name in form if name.startswith(TILING)])
        found |= {each.text: each for each in (_rebuilt(kernel, rest, chance) for _ in range(_DRAWN))}

    def group(each: GeneratedKernel) -> tuple[int, list[str], list[str]]:
        return len(each.features), sorted(each.features), sorted(each.ops)

    smaller = [
        each
        for each in found.values()
        if each.features <= kernel.features and each.size[:3] < kernel.size[:3] and each.is_small
    ]
    # Those nearest to the kernel come first, as they are the likeliest to fail.
    smaller.sort(key=lambda each: (-len(each.features), group(each), each.size))
    for _, alike in groupby(smaller, key=group):
        yield from islice(alike, 2)


def _still_fails(old: KernelTrial, new: KernelTrial) -> bool:
    """The op and the symptom may change on the way, so that two views of one bug end as one kernel."""
    if new.bug_class is None or new.culprit != old.culprit or (new.is_old and old.previous):
        return False
    if old.bug_class is BugClass.REFUSAL:
        return signature(new) == signature(old)
    # If the bug stays when the violation goes, the violation was not its cause.
    return new.bug_class is old.bug_class or (old.bug_class, new.bug_class) == (
        BugClass.ACCEPTED,
        BugClass.MISCOMPILE,
    )

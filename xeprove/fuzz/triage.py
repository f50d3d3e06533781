"""Tells which failures are one bug, and which are worth shrinking."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from xeprove.fuzz.generator.builder import BELOW_WORKGROUPS, FOLDABLE, GeneratedKernel
from xeprove.fuzz.trial import BugClass, KernelTrial
from xeprove.toolchain.stages import FAILS_VERIFIER

# Ops that a pass rewrites by one rule count as one: a load and its store, the masks, the elementwise ops.
_FAMILIES = {
    r"\b(math\.\w+|arith\.(?!constant)\w+|vector\.fma)": "elementwise",
    r"\b(xegpu|vector|memref)\.(masked)?store": r"\1.\2load",
    r"\bvector\.transfer_write": "vector.transfer_read",
    r"\bvector\.create_mask": "vector.constant_mask",
}
# Types, numbers and printed ops, which differ from one kernel to the next.
_DETAILS = re.compile(
    r"(?<=illegal): .*|\(?'(?:vector|!xegpu\.\w+|memref)<.*|\[[\d, ]*\]|(?<!\w)#?-?\d+| of operation \S+"
)
# A crash that says no more than this may have any cause.
_MUTE = ("segmentation fault", "floating point exception", "bus error", "aborted")
# Almost every kernel has these.
_PLUMBING = {"elementwise", "arith.constant", "xegpu.create_nd_tdesc", "xegpu.load_nd"}
_BROKEN_OUTPUT = "' op "


def family(text: str) -> str:
    for pattern, name in _FAMILIES.items():
        text = re.sub(pattern, name, text)
    return text


class BugSignature(NamedTuple):
    bug_class: BugClass
    culprit: str
    # The first op that diverges. A crash or a refusal has none.
    op: str
    # How the output is wrong, or the compiler's message less its sizes and types.
    symptom: str


def signature(trial: KernelTrial) -> BugSignature:
    assert trial.bug_class
    cause = trial.fact("cause").removeprefix(f"{FAILS_VERIFIER}: ")
    symptom = trial.fact("symptom") or " ".join(_DETAILS.sub("", family(cause)).split())
    return BugSignature(trial.bug_class, trial.culprit, family(trial.fact("op")), symptom)


@dataclass(frozen=True)
class BugProfile:
    """All that grouping looks at."""

    signature: BugSignature
    features: frozenset[str]
    layout_features: frozenset[str]
    cases: frozenset[str]
    violations: frozenset[str]
    ops: frozenset[str]
    steps: frozenset[str]
    # Whether the guilty pass got its layouts from propagation, so that the features do not describe them.
    is_indirect: bool
    # Whether propagation ran, and so may be the cause although a later pass shows the bug.
    is_propagated: bool

    @classmethod
    def of(cls, trial: KernelTrial) -> "BugProfile":
        kernel, recipe = trial.kernel, trial.kernel.recipe
        is_later = recipe.compiler.release.role_of(trial.culprit) is not recipe.scenario.role
        is_indirect = kernel.is_bare or (recipe.scenario.is_pipeline and is_later)
        ops = frozenset(map(family, kernel.ops))
        return cls(
            signature(trial),
            kernel.features,
            kernel.layout_features,
            kernel.cases,
            kernel.violations,
            ops,
            kernel.steps,
            is_indirect,
            recipe.scenario.is_propagated,
        )

    @property
    def _seen_elsewhere(self) -> frozenset[str]:
        """An op that is folded or left whole has no tiles to compare, so any op near it may diverge first."""
        return self.features & (
            {BELOW_WORKGROUPS, FOLDABLE} if self.signature.op != "arith.constant" else set()
        )

    def is_likely_in(self, kernel: GeneratedKernel) -> bool:
        """Whether a kernel has all that this failure, which is shrunk, needed."""
        recipe, needed = kernel.recipe, self.ops - _PLUMBING | {self.signature.op} - {""}
        return (
            recipe.compiler.release.role_of(self.signature.culprit) in recipe.scenario.roles
            and self.is_indirect <= (kernel.is_bare or recipe.scenario.is_pipeline)
            and self.features <= kernel.features
            and self.violations <= kernel.violations
            and needed <= set(map(family, kernel.ops))
        )

    def explains(self, other: "BugProfile") -> bool:
        """Whether this failure, which is shrunk, accounts for another."""
        old, new = self.signature, other.signature
        if (old.bug_class, old.culprit) != (new.bug_class, new.culprit):
            return False
        if self.violations:
            return self.violations <= other.violations
        has_its_features = self.features <= other.features
        if old.bug_class is BugClass.MISCOMPILE:
            return self._explains_miscompile(other)
        if old.symptom == new.symptom and not old.symptom.startswith(_MUTE):
            return True
        # Where the verifier first objects to broken output, or where a crash ends, says little of the cause.
        is_damage = old.bug_class is BugClass.CRASH or (
            _BROKEN_OUTPUT in old.symptom and _BROKEN_OUTPUT in new.symptom
        )
        return is_damage and has_its_features and (bool(self.features) or self.ops <= other.ops)

    def _explains_miscompile(self, other: "BugProfile") -> bool:
        old, new = self.signature, other.signature
        if old.symptom == new.symptom == "race":
            # A race has no wrong op, and comes with any layout that gives it two sides.
            return self.steps <= other.steps
        if self._seen_elsewhere & other._seen_elsewhere:
            return True
        if self.is_indirect > other.is_indirect or self.is_propagated > other.is_propagated:
            return False
        if old.op != new.op:
            # A case belongs to its op, even where the wrong value is first seen at a user.
            return bool(self.cases) and old.op in other.ops and self.features <= other.features
        if other.is_indirect:
            return self.features - (set() if self.is_indirect else self.layout_features) <= other.features
        # One bug shows different symptoms, depending on what uses the wrong value.
        # With no feature to go by, only the symptom sets it apart from the op's other bugs.
        return self.features <= other.features and (bool(self.features) or old.symptom == new.symptom)


def is_explained(failure: KernelTrial, known: Iterable[BugProfile]) -> bool:
    profile = BugProfile.of(failure)
    return any(each.explains(profile) for each in known)


class BugBuckets:
    """The bugs found so far, and the failures that none of them explains."""

    def __init__(self) -> None:
        self.bugs: list[BugProfile] = []
        self._suspects: dict[BugSignature, KernelTrial] = {}
        self._seen: Counter[BugSignature] = Counter()
        self._in_vain: Counter[BugSignature] = Counter()

    def suspect(self, failures: Iterable[KernelTrial]) -> None:
        """Keep the smallest failure of each signature. One that has led nowhere must come ever more often."""
        for failure in failures:
            if not is_explained(failure, self.bugs):
                key = signature(failure)
                self._seen[key] += 1
                if self._seen[key] > 2 ** self._in_vain[key] - 1:
                    rivals = (self._suspects.get(key, failure), failure)
                    self._suspects[key] = min(rivals, key=lambda each: each.kernel.size)

    def waiting(self) -> list[KernelTrial]:
        """The suspects: every miscompile first, and then the other classes by turns."""
        self._suspects = {k: each for k, each in self._suspects.items() if not is_explained(each, self.bugs)}
        turns: Counter[BugClass] = Counter()

        def turn(key: BugSignature) -> int:
            if key.bug_class is not BugClass.MISCOMPILE:
                turns[key.bug_class] += 1
            return turns[key.bug_class]

        promising = sorted(self._suspects, key=lambda key: (self._in_vain[key], -self._seen[key]))
        return [self._suspects[key] for key in sorted(promising, key=turn)]

    def record(self, suspect: KernelTrial, shrunk: KernelTrial | None) -> bool:
        """Record what a suspect shrank to, if anything. True if no bug so far explains that.

        It then takes the place of every bug that it explains.
        """
        key = signature(suspect)
        self._suspects.pop(key, None)
        if shrunk is None or is_explained(shrunk, self.bugs):
            self._in_vain[key] += 1
            return False
        new = BugProfile.of(shrunk)
        self.bugs = [*(each for each in self.bugs if not new.explains(each)), new]
        return True

    def is_novel(self, suspect: KernelTrial) -> bool:
        """Whether a failure is so unlike every bug that it is worth keeping with no shrinking."""
        mine = BugProfile.of(suspect)
        near = [each for each in self.bugs if each.signature[:2] == mine.signature[:2]]
        if mine.signature.op and any(each.signature.op == mine.signature.op for each in near):
            return False
        has_their_features = any(
            each.features <= mine.features and each.signature.op in mine.ops for each in near
        )
        return not (has_their_features or self._in_vain[mine.signature] or is_explained(suspect, near))

"""Tells which failures are one fault, and which are worth shrinking."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from xeprove.fuzz.trial import Kind, Trial

# Ops that a pass rewrites by one rule count as one: a load and its store, the masks, the elementwise ops.
_FAMILIES = {
    r"\b(math\.\w+|arith\.(?!constant)\w+|vector\.fma)": "elementwise",
    r"\b(xegpu|vector|memref)\.(masked)?store": r"\1.\2load",
    r"\bvector\.transfer_write": "vector.transfer_read",
    r"\bvector\.create_mask": "vector.constant_mask",
}
_DETAILS = re.compile(r"\(?'(?:vector|!xegpu\.\w+|memref)<.*|\[[\d, ]*\]|(?<!\w)#?-?\d+| of operation \S+")
# A crash that says no more than this may have any cause.
_MUTE = ("segmentation fault", "floating point exception", "bus error", "aborted")
_BROKEN_OUTPUT = "' op "


def family(text: str) -> str:
    for pattern, name in _FAMILIES.items():
        text = re.sub(pattern, name, text)
    return text


class Signature(NamedTuple):
    kind: Kind
    culprit: str
    # The first op that diverges. A crash or a refusal has none.
    op: str
    # How the output is wrong, or the compiler's message less its sizes and types.
    symptom: str


def signature(trial: Trial) -> Signature:
    assert trial.kind
    symptom = trial.fact("symptom") or " ".join(_DETAILS.sub("", family(trial.fact("cause"))).split())
    return Signature(trial.kind, trial.fact("pass"), family(trial.fact("op")), symptom)


@dataclass(frozen=True)
class Profile:
    """All that grouping looks at."""

    signature: Signature
    corners: frozenset[str]
    flaws: frozenset[str]
    ops: frozenset[str]

    @classmethod
    def of(cls, trial: Trial) -> "Profile":
        kernel = trial.kernel
        return cls(signature(trial), kernel.corners, kernel.flaws, frozenset(map(family, kernel.ops)))

    def explains(self, other: "Profile") -> bool:
        """Whether this failure, which is shrunk, accounts for another."""
        old, new = self.signature, other.signature
        if (old.kind, old.culprit) != (new.kind, new.culprit):
            return False
        if self.flaws:
            return self.flaws <= other.flaws
        has_its_corners = self.corners <= other.corners
        if old.kind is Kind.MISCOMPILE:
            # One fault shows different symptoms, depending on what uses the wrong value.
            # With no corner to go by, only the symptom sets it apart from the op's other faults.
            is_alike = bool(self.corners) or old.symptom == new.symptom
            return (old.op == new.op and has_its_corners and is_alike) or old.symptom == new.symptom == "race"
        if old.symptom == new.symptom and not old.symptom.startswith(_MUTE):
            return True
        # Where the verifier first objects to broken output, or where a crash ends, says little of the cause.
        is_damage = old.kind is Kind.CRASH or (
            _BROKEN_OUTPUT in old.symptom and _BROKEN_OUTPUT in new.symptom
        )
        return is_damage and has_its_corners and (bool(self.corners) or self.ops <= other.ops)


def is_explained(failure: Trial, known: Iterable[Profile]) -> bool:
    profile = Profile.of(failure)
    return any(each.explains(profile) for each in known)


class Ledger:
    """The faults found so far, and the failures that none of them explains."""

    def __init__(self) -> None:
        self.faults: list[Profile] = []
        self._suspects: dict[Signature, Trial] = {}
        self._seen: Counter[Signature] = Counter()
        self._in_vain: Counter[Signature] = Counter()

    def suspect(self, failures: Iterable[Trial]) -> None:
        """Keep the plainest failure of each signature. One that has led nowhere must come ever more often."""
        for failure in failures:
            if not is_explained(failure, self.faults):
                key = signature(failure)
                self._seen[key] += 1
                if self._seen[key] > 2 ** self._in_vain[key] - 1:
                    rivals = (self._suspects.get(key, failure), failure)
                    self._suspects[key] = min(rivals, key=lambda each: each.kernel.size)

    def waiting(self) -> list[Trial]:
        """The suspects: every miscompile first, and then the other classes by turns."""
        self._suspects = {
            k: each for k, each in self._suspects.items() if not is_explained(each, self.faults)
        }
        turns: Counter[Kind] = Counter()

        def turn(key: Signature) -> int:
            turns[key.kind] += key.kind is not Kind.MISCOMPILE
            return turns[key.kind]

        promising = sorted(self._suspects, key=lambda key: (self._in_vain[key], -self._seen[key]))
        return [self._suspects[key] for key in sorted(promising, key=turn)]

    def settle(self, suspect: Trial, shrunk: Trial | None) -> bool:
        """Record what a suspect shrank to, if anything. True if no fault so far explains that.

        It then takes the place of every fault that it explains.
        """
        key = signature(suspect)
        self._suspects.pop(key, None)
        if shrunk is None or is_explained(shrunk, self.faults):
            self._in_vain[key] += 1
            return False
        new = Profile.of(shrunk)
        self.faults = [*(each for each in self.faults if not new.explains(each)), new]
        return True

    def is_novel(self, suspect: Trial) -> bool:
        """Whether a failure is so unlike every fault that it is worth keeping with no shrinking."""
        mine = Profile.of(suspect)
        near = [each for each in self.faults if each.signature[:2] == mine.signature[:2]]
        if mine.signature.op and any(each.signature.op == mine.signature.op for each in near):
            return False
        has_the_makings = any(each.corners <= mine.corners and each.signature.op in mine.ops for each in near)
        return not (has_the_makings or self._in_vain[mine.signature] or is_explained(suspect, near))

"""Tells which failures are one fault, and which are worth shrinking."""

import re
from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from xeprove.mlir.hunting.trial import Kind, Trial

# Passes treat all of these by one pattern.
_ELEMENTWISE = re.compile(r"\b(?:math\.\w+|arith\.(?!constant)\w+|vector\.fma)")
_DETAILS = re.compile(r"\(?'(?:vector|!xegpu\.\w+|memref)<.*|\[[\d, ]*\]|-?\d+")


def family(op: str) -> str:
    return _ELEMENTWISE.sub("elementwise", op)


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


def _features(trial: Trial) -> set[str]:
    kernel = trial.kernel
    return {*kernel.corners, *kernel.flaws, *map(family, kernel.ops)}


def explains(fault: Trial, failure: Trial) -> bool:
    """Whether a shrunk failure accounts for another failure."""
    old, new = signature(fault), signature(failure)
    if (old.kind, old.culprit) != (new.kind, new.culprit):
        return False
    if old.kind is Kind.ACCEPTED:
        return fault.kernel.flaws <= failure.kernel.flaws
    if old.kind is Kind.MISCOMPILE:
        # One fault shows different symptoms, depending on what uses the wrong value.
        return old.op == new.op and fault.kernel.corners <= failure.kernel.corners
    # Once memory is damaged, where the compiler stops is chance.
    return old.symptom == new.symptom or _features(fault) <= _features(failure)


class Ledger:
    """The faults found so far, and the failures that none of them explains."""

    def __init__(self) -> None:
        self._shrunk: list[Trial] = []
        self._suspects: dict[Signature, Trial] = {}
        self._seen: Counter[Signature] = Counter()
        self._in_vain: Counter[Signature] = Counter()

    def _is_known(self, failure: Trial) -> bool:
        return any(explains(fault, failure) for fault in self._shrunk)

    def suspect(self, failures: Iterable[Trial]) -> None:
        """Keep the plainest failure of each signature. One that has led nowhere must come ever more often."""
        for failure in failures:
            if not self._is_known(failure):
                key = signature(failure)
                self._seen[key] += 1
                if self._seen[key] >= 3 ** self._in_vain[key]:
                    rivals = (self._suspects.get(key, failure), failure)
                    self._suspects[key] = min(rivals, key=lambda each: each.kernel.size)

    def waiting(self) -> list[Trial]:
        """The suspects, gravest first."""
        self._suspects = {key: each for key, each in self._suspects.items() if not self._is_known(each)}
        return sorted(self._suspects.values(), key=lambda each: list(Kind).index(signature(each).kind))

    def settle(self, suspect: Trial, shrunk: Trial | None) -> bool:
        """Record what a suspect shrank to, or None if it did not fail again. True if that is a new fault."""
        key = signature(suspect)
        self._suspects.pop(key, None)
        is_new = shrunk is not None and not any(
            explains(known, shrunk) or explains(shrunk, known) for known in self._shrunk
        )
        self._shrunk += [shrunk] if shrunk and not self._is_known(shrunk) else []
        self._in_vain[key] += not is_new
        return is_new

    def is_novel(self, suspect: Trial) -> bool:
        """Whether nothing like a suspect has been shrunk, so that it is worth keeping as it is."""
        key = signature(suspect)
        alike = slice(3 if key.op else 4)
        return (
            not self._is_known(suspect)
            and not self._in_vain[key]
            and all(signature(each)[alike] != key[alike] for each in self._shrunk)
        )

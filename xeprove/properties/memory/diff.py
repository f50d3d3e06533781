"""`diff` for the memory rules: two rule sets accept the same inputs, and do the same with them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Protocol, Self

from xeprove.properties.memory.cases import NO_ERROR, AccessCase, Call, ErrorCondition
from xeprove.properties.memory.claims import AccessClaim, Context, decide_claim
from xeprove.properties.obligation import Claim, established
from xeprove.results.verdict import Finding
from xeprove.rules.lang.ruleset import RuleSet
from xeprove.smt.logic import Bool, all_equal, all_of, and_, iff, not_, or_
from xeprove.smt.solver import Prover
from xeprove.smt.terms import Int

_SAME_ACCEPTS = Claim("same-accepts", "both rule sets accept the same inputs")
_SAME_PLACEMENT = Claim("same-placement", "where both accept an input, they give the same accesses")


@dataclass(frozen=True)
class Observable:
    """One thing that a rule set does with an input."""

    what: str
    numbers: Sequence[Int]
    calls: Sequence[Call]
    # The element or slot that it is about exists.
    where: Bool = True
    # Puts plain numbers in words.
    spell: Callable[[Sequence[Int]], str] = lambda numbers: str(list(numbers))

    @property
    def safe(self) -> Bool:
        return all_of(call.evaluation.safe for call in self.calls)

    def __str__(self) -> str:
        return self.spell(self.numbers) if self.safe else "undefined"


class Comparable(AccessCase, Protocol):
    """A case whose `given` does not depend on the rule set."""

    @property
    def guard(self) -> Call: ...

    def observables(self) -> Sequence[Observable]: ...

    def under(self, rules: RuleSet) -> Self: ...


@dataclass(frozen=True)
class CasePair:
    new: Comparable
    old_rules: RuleSet

    @cached_property
    def old(self) -> Comparable:
        return self.new.under(self.old_rules)

    @cached_property
    def observables(self) -> list[tuple[Observable, Observable]]:
        return list(zip(self.old.observables(), self.new.observables(), strict=True))

    @property
    def rules(self) -> RuleSet:
        return self.new.rules

    @property
    def given(self) -> Bool:
        return self.new.given

    @property
    def simple_inputs(self) -> Sequence[Bool]:
        return self.new.simple_inputs

    def spec(self) -> dict[str, object]:
        return self.new.spec()

    def __str__(self) -> str:
        return str(self.new)


def _named(calls: Sequence[Call]) -> list[Call]:
    """The calls that are defined, each titled with its rule set."""
    defined = [call for call in calls if call.evaluation.safe is True]
    return [replace(call, title=f"{call.rules.name}: {call.title}") for call in defined]


def _accepts_differently(pair: CasePair) -> ErrorCondition:
    old, new = pair.old.guard.evaluation.holds(), pair.new.guard.evaluation.holds()

    def explain() -> list[str]:
        yes, no = (pair.old_rules, pair.rules) if old else (pair.rules, pair.old_rules)
        return [f"{yes.name} accepts this, and {no.name} does not"]

    return ErrorCondition(not_(iff(old, new)), explain, _named([pair.old.guard, pair.new.guard]))


def _differs(number: int) -> Callable[[CasePair], ErrorCondition]:
    def state(pair: CasePair) -> ErrorCondition:
        old, new = pair.observables[number]
        unlike = and_(old.safe, new.safe, not_(all_equal(old.numbers, new.numbers)))
        wrong = or_(not_(iff(old.safe, new.safe)), unlike)
        if wrong is False:
            return NO_ERROR
        return ErrorCondition(
            wrong,
            lambda: [f"{new.what} is {old} in {pair.old_rules.name}, but {new} in {pair.rules.name}"],
            _named([*old.calls, *new.calls]),
            and_(pair.old.guard.evaluation.holds(), pair.new.guard.evaluation.holds(), old.where, new.where),
        )

    return state


@dataclass(frozen=True)
class SameBehaviour:
    """The theorem that `diff` proves for one group."""

    old: RuleSet
    # The hooks that decide what is accepted, and those that decide what is done with it.
    guards: tuple[str, ...]
    effects: tuple[str, ...]
    # A module's function, so that this can be pickled.
    cases: Callable[[RuleSet, int], Sequence[Comparable]]
    max_rank: int
    rank: int = 1

    def decide(self, rules: RuleSet, prover: Prover, unprovable: frozenset[str]) -> list[Finding]:
        pairs: list[CasePair] = []
        findings = []
        for claim, hooks in ((_SAME_ACCEPTS, self.guards), (_SAME_PLACEMENT, self.effects)):
            if self.old.fingerprint(*hooks) == rules.fingerprint(*hooks):
                findings.append(established(claim, "identical text", {"hooks": list(hooks)}))
                continue
            pairs = pairs or [CasePair(case, self.old) for case in self.cases(rules, self.max_rank)]
            differences = [_differs(number) for number in range(len(pairs[0].observables))]
            errors = [_accepts_differently] if claim is _SAME_ACCEPTS else differences
            stated = AccessClaim(claim.name, claim.statement, errors, hooks)
            findings.append(decide_claim(prover, stated, pairs, Context()))
        return findings

"""Wrappers that adapt the subjects of specs, and their findings, to a kernel."""

import re
from dataclasses import dataclass, replace

from xeprove.properties.claims import Subject
from xeprove.properties.layout.names import ACCEPTED
from xeprove.properties.layout.subject import LayoutSubject
from xeprove.properties.obligation import Claim, established
from xeprove.results.verdict import Finding, Verdict
from xeprove.rules.lang.ruleset import RuleSet
from xeprove.smt.solver import Prover

CONVERTED = "layout propagation inserts the conversion that this needs, which `validate` can check"

_ROLES = {"layout": "the producer's layout", "other": "the consumer's layout"}


def decided(subject: Subject, rules: RuleSet, prover: Prover) -> list[Finding]:
    """A subject's findings, worked out once however many others wrap it."""
    key: tuple[object, ...] = ("decided", subject, rules.name, rules.digest)
    return prover.remember(key, lambda: subject.decide(rules, prover))


@dataclass(frozen=True)
class Unverified:
    """A layout where no verifier reads it. A refusal by `accepts` is then left out if all else holds."""

    subject: LayoutSubject

    def decide(self, rules: RuleSet, prover: Prover) -> list[Finding]:
        findings = decided(self.subject, rules, prover)
        failed = [each.property for each in findings if each.verdict is not Verdict.PROVED]
        return [each for each in findings if failed != [ACCEPTED] or each.property != ACCEPTED]


@dataclass(frozen=True)
class Between:
    """A comparison of two layouts, where `layout` is a producer's and `other` is what a consumer needs."""

    subject: Subject
    producer: str
    producer_line: int
    consumer: str
    consumer_line: int
    # The consumer's value that is concerned, such as "operand A".
    operand: str
    # Whether layout propagation is going to put a conversion between the two.
    is_converted: bool = False

    def decide(self, rules: RuleSet, prover: Prover) -> list[Finding]:
        return [self._reworded(each) for each in decided(self.subject, rules, prover)]

    def _reworded(self, finding: Finding) -> Finding:
        example = finding.counterexample
        if example is None:
            return finding
        where = (
            f"{self.operand} of {self.consumer} on line {self.consumer_line} "
            f"has its layout from {self.producer} on line {self.producer_line}"
        )
        message = f"{where}, and {_in_roles(finding.message)}"
        if self.is_converted:
            claim = "the owners differ, and layout propagation is to convert between them"
            converted = Claim(finding.property, claim, assumptions=(CONVERTED,))
            return replace(established(converted, finding.method, {}), warnings=(message,))
        ops = {"producer": self.producer, "consumer": self.consumer, "operand": self.operand}
        lines = {"producer_line": self.producer_line, "consumer_line": self.consumer_line}
        example = replace(
            example,
            values={**example.values, **ops, **lines},
            notes=tuple(map(_in_roles, example.notes)),
            traces=tuple(replace(each, title=_in_roles(each.title)) for each in example.traces),
            maps=tuple(replace(each, title=_ROLES.get(each.title, each.title)) for each in example.maps),
        )
        return replace(finding, message=message, counterexample=example)


def _in_roles(text: str) -> str:
    return re.sub(r"`(layout|other)`", lambda found: _ROLES[found[1]], text)

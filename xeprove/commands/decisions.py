"""Decides checks: each distinct subject once, then placed wherever it was asked for."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from xeprove.properties.claims import Check, Subject
from xeprove.properties.layout.shared_proofs import sharing_theorems
from xeprove.results.errors import InputError
from xeprove.results.verdict import Finding, Report, Result, Verdict
from xeprove.rules.lang.ruleset import RuleSet
from xeprove.rules.loader import DEFAULT, load_rules
from xeprove.runner.workers import Workers
from xeprove.smt.solver import Prover


@dataclass(frozen=True)
class Decide:
    subject: Subject
    rules: RuleSet

    def __call__(self, prover: Prover) -> list[Finding] | InputError:
        try:
            findings = self.subject.decide(self.rules, prover)
        except InputError as error:
            return error
        return [replace(each, scope={"rules": self.rules.name, **each.scope}) for each in findings]


def decide_checks(checks: Sequence[Check], rules: str | None, workers: Workers) -> Report:
    """`rules` overrides the rule set that each check asks for."""
    errors: dict[str, InputError] = {}
    loaded: dict[str, RuleSet | None] = {}
    asked: list[tuple[Check, Decide]] = []
    stand_ins = sharing_theorems([check.subject for check in checks])
    for check in checks:
        name = rules or check.rules or DEFAULT
        if name not in loaded:
            try:
                loaded[name] = load_rules(name)
            except InputError as error:
                loaded[name] = None
                errors[name] = error if rules else error.at(check.file, check.rules_line)
        if chosen := loaded[name]:
            asked.append((check, Decide(stand_ins.get(check.subject, check.subject), chosen)))

    tasks = list({task: None for _, task in asked})
    outcomes = dict(zip(tasks, list(workers.run(tasks, "checking"))))
    results: list[Result] = []
    for check, task in asked:
        outcome = outcomes[task]
        if isinstance(outcome, InputError):
            cause = f"{outcome.cause} (checking {check.file}:{check.line})" if outcome.file else outcome.cause
            placed = InputError(cause, outcome.file, outcome.line).at(check.file, check.line)
            errors.setdefault(str(outcome.at(check.file, check.line)), placed)
        else:
            results += _placed(check, outcome)
    return Report(tuple(results), tuple(errors.values()))


def _placed(check: Check, findings: list[Finding]) -> list[Result]:
    # An expectation of a property that was never reached must not pass in silence.
    reported = {finding.property for finding in findings}
    reason = "expected, but not reported, because a property that it rests on does not hold"
    missing = [Finding(name, Verdict.UNSUPPORTED, reason) for name in check.expect if name not in reported]
    return [
        finding.at(check.name, check.file, check.line, check.expect.get(finding.property))
        for finding in (*findings, *missing)
    ]

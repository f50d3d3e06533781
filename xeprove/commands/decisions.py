"""Decides checks: each distinct subject once, then placed wherever it was asked for."""

from collections.abc import Sequence
from dataclasses import dataclass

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
            return self.subject.decide(self.rules, prover)
        except InputError as error:
            return error


def decide_checks(checks: Sequence[Check], rules: str | None, workers: Workers) -> Report:
    """`rules` overrides the rule set that each check asks for."""
    errors: dict[str, InputError] = {}
    loaded: dict[str, RuleSet | None] = {}
    # Each distinct task with its number, and each check with its rule set and the number of its task.
    tasks: dict[Decide, int] = {}
    asked: list[tuple[Check, RuleSet, int]] = []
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
            task = Decide(stand_ins.get(check.subject, check.subject), chosen)
            asked.append((check, chosen, tasks.setdefault(task, len(tasks))))

    outcomes = list(workers.run(list(tasks), "checking"))
    results: list[Result] = []
    for check, chosen, number in asked:
        outcome = outcomes[number]
        if isinstance(outcome, InputError):
            cause = f"{outcome.cause} (checking {check.file}:{check.line})" if outcome.file else outcome.cause
            placed = InputError(cause, outcome.file, outcome.line).at(check.file, check.line)
            errors.setdefault(str(outcome.at(check.file, check.line)), placed)
        else:
            results += _placed(check, chosen, outcome)
    return Report(tuple(results), tuple(errors.values()))


def _placed(check: Check, rules: RuleSet, findings: list[Finding]) -> list[Result]:
    # An expectation of a property that was never reached must not pass in silence.
    reported = {finding.property for finding in findings}
    reason = "expected, but not reported, because a property that it rests on does not hold"
    missing = [Finding(name, Verdict.UNSUPPORTED, reason) for name in check.expect if name not in reported]
    # An autotuner asks for thousands of results at a time, so each is built in one step.
    return [
        Result(
            **{**vars(each), "scope": {"rules": rules.name, **each.scope}},
            check=check.name,
            file=check.file,
            line=check.line,
            expected=check.expect.get(each.property),
        )
        for each in findings
    ] + [each.at(check.name, check.file, check.line, check.expect[each.property]) for each in missing]

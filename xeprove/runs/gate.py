"""`gate`: specs, rule sets and kernels, held against a committed baseline."""

import os
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from xeprove.lang.ruleset import RuleSet
from xeprove.mlir import opt
from xeprove.model.errors import InputError, read_text
from xeprove.model.result import Exit, Report, Verdict
from xeprove.properties.groups import GROUPS
from xeprove.report.wording import counted
from xeprove.rulesets import DEFAULT, load_rules
from xeprove.runs import rule_changes
from xeprove.runs.baseline import Baseline, Paths, Scope, baseline_text, damaged, entries_of, read_baseline
from xeprove.runs.cache import Cache
from xeprove.runs.check import check
from xeprove.runs.gate_inputs import sort_inputs
from xeprove.runs.judging import RECORD, judge, judge_scope
from xeprove.runs.proving import DEFAULT_RANK, prove
from xeprove.runs.settings import Settings
from xeprove.runs.workers import Workers
from xeprove.runs.writing import write_whole


def gate(
    paths: Iterable[str | Path],
    baseline: str | Path,
    settings: Settings,
    *,
    update: bool = False,
    rules: str | None = None,
    passes: Sequence[str] = (),
    max_rank: int = DEFAULT_RANK,
    only: Sequence[str] | None = None,
) -> Report:
    """With `update`, the baseline is rewritten to hold this run's verdicts and rules."""
    if not update and not os.path.exists(baseline):
        raise InputError("there is no baseline here; run with --update to record one", str(baseline))
    before = read_baseline(baseline) if os.path.exists(baseline) else None
    names = Paths(baseline)
    groups = tuple(dict.fromkeys(sorted(only or GROUPS)))
    scope = Scope(max_rank, groups, tuple(passes), names.stored(rules) if rules else "")
    report, rule_sets = _decide(paths, rules, scope, settings)
    layers = {names.stored(each.name): rule_changes.layers_of(each, names) for each in rule_sets}
    now = Baseline(scope, entries_of(report.results, names), layers)
    if not report.results and not report.errors:
        return report
    if update:
        return _record(report, before, now, baseline, names)

    assert before
    report = judge(report, before.entries, names) + judge_scope(before.scope, scope, str(baseline))
    recorded = {file for file, _, _ in before.entries}
    for new in rule_sets:
        name = names.stored(new.name)
        if name not in before.rules and name in recorded:
            raise damaged(baseline, f"it lacks the text of {name}")
        if name not in before.rules:
            report += Report(notes=(f"{new.name}: a change to it is not caught until {RECORD} its text",))
        elif before.rules[name] != layers[name]:
            try:
                old = rule_changes.restored(name, before.rules[name])
            except InputError as error:
                raise damaged(baseline, f"its rules do not load: {error}") from None
            report += rule_changes.changes(old, new, scope, settings)
    return report


def _decide(
    paths: Iterable[str | Path], rules: str | None, scope: Scope, settings: Settings
) -> tuple[Report, list[RuleSet]]:
    """Every verdict, before any is compared with the baseline, and the rule sets that were proved."""
    inputs = sort_inputs(paths)
    cache = Cache(settings)
    rule_sets: list[RuleSet] = []

    def prove_rules(name: str) -> Report:
        rule_sets.append(loaded := load_rules(name))
        job = partial(prove, name, scope.max_rank, scope.groups, settings)
        return cache.report((loaded, scope.max_rank, scope.groups), job)

    jobs: list[Callable[[], Report]] = [partial(check, inputs.specs, rules, settings)] if inputs.specs else []
    jobs += [partial(prove_rules, name) for name in inputs.rules]
    jobs += [partial(_kernel, file, rules, scope.passes, cache, settings) for file in inputs.kernels]
    report = inputs.remarks
    for job in jobs:
        try:
            report += job()
        except InputError as error:
            report += Report(errors=(error,))
    errors = {str(error): error for error in report.errors}
    return replace(report, errors=tuple(errors.values()), notes=tuple(dict.fromkeys(report.notes))), rule_sets


def _kernel(file: str, rules: str | None, passes: Sequence[str], cache: Cache, settings: Settings) -> Report:
    """Kept whole in the cache, since even reading a kernel starts the compiler."""
    text = read_text(file)

    def decide() -> Report:
        from xeprove.runs.validate import validate, validate_by_header

        report = check([file], rules, settings)
        if passes:
            return report + validate(file, settings, passes)
        with Workers(settings) as workers:
            return report + (validate_by_header(file, workers) or Report())

    compiler = opt.find(settings.mlir_opt, settings.timeout)
    return cache.report((file, text, load_rules(rules or DEFAULT), tuple(passes), compiler), decide)


def _record(report: Report, before: Baseline | None, now: Baseline, file: str | Path, names: Paths) -> Report:
    if report.errors:
        return report + Report(notes=(f"{file} is left as it was, since an input is unusable",))
    text = baseline_text(now)
    if before and baseline_text(before) == text:
        notes = [f"{file} was up to date"]
    else:
        write_whole(file, text)
        failures = [
            each for each in judge(report, before.entries if before else {}, names).results if each.exit_code
        ]
        notes = [f"recorded {counted(len(report.results), 'verdict')} in {file}"]
        if failures:
            notes[0] += f", and so accepted {counted(len(failures), 'failure')} that it did not have"
    undecided = [each for each in report.results if each.exit_code is Exit.NOT_PROVED]
    if any(each.verdict is Verdict.UNKNOWN for each in undecided):
        notes.append(
            "some verdicts are recorded as unknown, and will pass; a longer --timeout may decide them"
        )
    return judge(report, now.entries, names) + Report(notes=tuple(notes))

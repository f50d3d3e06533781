"""`gate`: specs, rule sets and kernels, held against a committed baseline."""

import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from xeprove.commands.gate import rule_changes
from xeprove.commands.gate.baseline import (
    Baseline,
    GateScope,
    Paths,
    baseline_text,
    damaged,
    entries_of,
    read_baseline,
)
from xeprove.commands.gate.compare import RECORD, compare_results, compare_scope
from xeprove.commands.gate.inputs import sort_inputs
from xeprove.commands.gate.jobs import GateJobs
from xeprove.commands.prove import DEFAULT_RANK
from xeprove.properties.groups import GROUPS
from xeprove.report.phrases import counted
from xeprove.results.errors import InputError
from xeprove.results.verdict import Report, Result, Verdict
from xeprove.runner.output import write_whole
from xeprove.runner.settings import Settings

NATIVE_SWEEP = 20_000


def gate(
    paths: Sequence[str | Path],
    baseline: str | Path,
    settings: Settings,
    *,
    update: bool = False,
    rules: str | None = None,
    passes: Sequence[str] = (),
    max_rank: int = DEFAULT_RANK,
    only: Sequence[str] | None = None,
    native: bool = False,
    sweep: int | None = None,
    include: Sequence[str] = (),
    against: str | None = None,
) -> Report:
    """With `update`, the baseline is rewritten to hold this run's verdicts and rules.

    With `native`, it holds those of `conform --native` too, which `sweep`, `include` and `against` are for.
    """
    if not (paths or native):
        raise InputError("give a spec, a rule set, a kernel or --native")
    for flag, is_given in (("--sweep", sweep is not None), ("--include", include), ("--against", against)):
        if is_given and not native:
            raise InputError(f"{flag} is an option of --native, which is not given")
    if not update and not os.path.exists(baseline):
        raise InputError("there is no baseline here; run with --update to record one", str(baseline))
    before = read_baseline(baseline) if os.path.exists(baseline) else None
    names = Paths(baseline)
    groups = tuple(dict.fromkeys(sorted(only or GROUPS)))
    count = (NATIVE_SWEEP if sweep is None else sweep) if native else 0
    scope = GateScope(max_rank, groups, tuple(passes), names.stored(rules) if rules else "", count)

    def is_known(result: Result) -> bool:
        entries = before.entries.get(names.key(result), ()) if before and not update else ()
        return any(entry.verdict is result.verdict for entry in entries)

    recorded, changes = _native(count, rules, include, against, settings) if native else (Report(), Report())
    report, rule_sets = GateJobs(scope, rules, settings, is_known).run(sort_inputs(paths))
    report += recorded
    layers = {names.stored(each.name): rule_changes.layers_of(each, names) for each in rule_sets}
    now = Baseline(scope, entries_of(report.results, names), layers)
    if not report.results and not report.errors:
        return report
    if update:
        return _record(report, before, now, baseline, names) + changes

    assert before
    report = compare_results(report, before.entries, names) + compare_scope(
        before.scope, scope, str(baseline)
    )
    files = {file for file, _, _ in before.entries}
    for new in rule_sets:
        name = names.stored(new.name)
        if name not in before.rules and name in files:
            raise damaged(baseline, f"it lacks the text of {name}")
        if name not in before.rules:
            report += Report(notes=(f"{new.name}: a change to it is not caught until {RECORD} its text",))
        elif before.rules[name] != layers[name]:
            try:
                old = rule_changes.restored(name, before.rules[name])
            except InputError as error:
                raise damaged(baseline, f"its rules do not load: {error}") from None
            report += rule_changes.changes(old, new, scope, settings)
    return report + changes


def _native(
    count: int, rules: str | None, include: Sequence[str], against: str | None, settings: Settings
) -> tuple[Report, Report]:
    """The verdicts that the baseline holds, and those about what changed since the older compiler."""
    from xeprove.commands.conform import conform
    from xeprove.conformance.native.tally import NO_REGRESSION

    report = conform([], rules, settings, count, against=against, native=True, include=include)
    own = [replace(each, previous=None, expected=None) for each in report.results]
    changes = tuple(each for each in own if each.property == NO_REGRESSION)
    kept = tuple(each for each in own if each.property != NO_REGRESSION)
    return replace(report, results=kept), Report(changes)


def _record(report: Report, before: Baseline | None, now: Baseline, file: str | Path, names: Paths) -> Report:
    if report.errors:
        return report + Report(notes=(f"{file} is left as it was, since an input is unusable",))
    text = baseline_text(now)
    if before and baseline_text(before) == text:
        notes = [f"{file} was up to date"]
    else:
        write_whole(file, text)
        failures = [
            each
            for each in compare_results(report, before.entries if before else {}, names).results
            if each.exit_code
        ]
        notes = [f"recorded {counted(len(report.results), 'verdict')} in {file}"]
        if failures:
            notes[0] += f", and so accepted {counted(len(failures), 'failure')} that it did not have"
    if any(each.verdict is Verdict.UNKNOWN and each.exit_code for each in report.results):
        notes.append(
            "some verdicts are recorded as unknown, and will pass; a longer --timeout may decide them"
        )
    return compare_results(report, now.entries, names) + Report(notes=tuple(notes))

"""The report for a terminal: what passes in brief, then failures in full, then the summary."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import replace

from xeprove.report import phrases
from xeprove.report.detail import details, labelled, pass_table, passes_of, warnings_of
from xeprove.report.terminal import PLAIN, Terminal, indented
from xeprove.results.verdict import PASSING, Exit, Report, Result

# A run with no more results than this names each property, if nothing failed.
_MAX_LISTED = 48
# An assumption of no more checks than this is stated under each of them.
_MAX_REPEATS = 3
# Only so many failures are shown with the IR before and after their pass.
_MAX_WITH_IR = 3
_STYLES = {Exit.OK: "green", Exit.REFUTED: "red", Exit.UNUSABLE: "red", Exit.NOT_PROVED: "yellow"}
_SEVERITIES = {Exit.OK: "note", Exit.REFUTED: "error", Exit.NOT_PROVED: "not proved"}


def render(report: Report, terminal: Terminal = PLAIN, verbose: bool = False, errors: bool = True) -> str:
    """With `verbose`, every property is listed, and expected failures are shown in full too."""
    listed = verbose or (len(report.results) <= _MAX_LISTED and not phrases.failures(report))
    checks = phrases.by_check(report.results)
    particular = _particular_assumptions(checks, verbose)
    detailed = (phrases.known_failures(report) if verbose else []) + phrases.failures(report)
    sections = [
        [line for each in checks for line in _check(each, terminal, listed, particular)],
        _basis(report, terminal, particular),
        *(_in_full(result, terminal, verbose or n < _MAX_WITH_IR) for n, result in enumerate(detailed)),
        [line for error in report.errors if errors for line in phrases.printable_lines(f"error: {error}")],
        *(_trend(kind, results, terminal) for kind, results in phrases.by_trend(report.results).items()),
        pass_table(report.results, terminal),
        _ending(report, detailed, terminal),
    ]
    return phrases.without_log_commands("\n\n".join("\n".join(lines) for lines in sections if lines) + "\n")


def _assumptions(results: Sequence[Result]) -> list[str]:
    """Those of the results that pass. A failure states its own."""
    return list({text: None for each in results if not each.exit_code for text in each.assumptions})


def _particular_assumptions(checks: Sequence[Sequence[Result]], verbose: bool) -> set[str]:
    """Those to state under their checks. The others are stated once, after all the checks."""
    counts = Counter(text for check in checks for text in _assumptions(check))
    most = len(checks) - 1 if verbose else min(len(checks) - 1, _MAX_REPEATS)
    return {text for text, count in counts.items() if count <= most}


def _check(
    results: Sequence[Result], terminal: Terminal, listed: bool, particular: Collection[str]
) -> list[str]:
    first = results[0]
    tally = terminal.paint(phrases.tally(results), _STYLES[Report(tuple(results)).exit_code])
    lines = [f"{terminal.paint(phrases.place(*results))}: {terminal.paint(first.check, 'bold')}: {tally}"]
    shown = [each for each in results if listed or each.exit_code or each.verdict not in PASSING]
    verdicts = max((len(each.verdict) for each in shown), default=0)
    names = max((len(each.property) for each in shown), default=0)
    for each in shown:
        verdict = terminal.paint(f"{each.verdict:{verdicts}}", _STYLES[each.exit_code])
        message = "see below" if each.exit_code else each.message.partition("\n")[0]
        lines.append(f"  {verdict}  {terminal.paint(f'{each.property:{names}}  {message}')}".rstrip())
    inner = replace(terminal, width=terminal.width - 2)
    for each in results:
        if not each.exit_code:
            lines += indented([*warnings_of(each, inner), *passes_of(each, inner)])
    assumed = [("assumes", text) for text in _assumptions(results) if text in particular]
    return lines + indented(labelled(assumed, inner))


def _basis(report: Report, terminal: Terminal, particular: Collection[str]) -> list[str]:
    passing = [result for result in report.results if not result.exit_code]
    basis = phrases.basis(passing, particular)
    lines = labelled([*basis, *report.tools.items()], terminal)
    if basis and len(passing) < len(report.results):
        # These lines would otherwise be read as part of the failure above them.
        return [terminal.paint("for the verdicts that pass:", "dim"), *lines]
    return lines


def _trend(kind: phrases.Trend, results: Sequence[Result], terminal: Terminal) -> list[str]:
    lines = [terminal.paint(f"  {phrases.place(each)}: {phrases.headline(each)}") for each in results]
    return [terminal.paint(f"{kind}:", "bold"), *lines] if lines else []


def _in_full(result: Result, terminal: Terminal, has_ir: bool) -> list[str]:
    if (example := result.counterexample) and example.traces and "symptom" in example.values and not has_ir:
        notes = (*example.notes, "-v shows the ops that feed it")
        result = replace(result, counterexample=replace(example, traces=(), notes=notes))
    where = terminal.paint(f"{phrases.place(result)}:", "bold")
    severity = terminal.paint(f"{_SEVERITIES[result.exit_code]}:", _STYLES[result.exit_code])
    body = details(result, replace(terminal, width=terminal.width - 2))
    return [f"{where} {severity} {terminal.paint(phrases.headline(result), 'bold')}", *indented(body)]


def _ending(report: Report, detailed: Sequence[Result], terminal: Terminal) -> list[str]:
    lines = []
    for note in phrases.notes(report):
        first, *rest = phrases.printable_lines(note)
        lines += [f"note: {first}", *indented(rest)]
    if any(result.counterexample and result.counterexample.reproducers for result in detailed):
        lines.append(terminal.paint("--reproducers DIR saves each counterexample as a file to run", "dim"))
    verdict = terminal.paint(phrases.outcome(report).upper(), _STYLES[report.exit_code])
    return [*lines, f"{verdict}: {phrases.summary(report)}"]

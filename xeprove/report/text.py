"""The report for a terminal: passes in brief, then failures in full, then the summary."""

from collections.abc import Sequence
from dataclasses import replace

from xeprove.report import phrases as wording
from xeprove.report.detail import labelled, tell
from xeprove.report.terminal import PLAIN, Terminal, indented
from xeprove.results.verdict import Exit, Report, Result, Verdict

# A run with no more results than this names each property, if nothing failed.
_MAX_LISTED = 48
_MAX_BASIS = 12
_STYLES = {Exit.OK: "green", Exit.REFUTED: "red", Exit.UNUSABLE: "red", Exit.NOT_PROVED: "yellow"}
_SEVERITIES = {Exit.OK: "note", Exit.REFUTED: "error", Exit.NOT_PROVED: "not proved"}


def render(report: Report, terminal: Terminal = PLAIN, verbose: bool = False, errors: bool = True) -> str:
    """With `verbose`, every property is listed, and expected failures are told in full too."""
    listed = verbose or (len(report.results) <= _MAX_LISTED and not wording.failures(report))
    passes = [line for each in wording.by_check(report.results) for line in _check(each, terminal, listed)]
    told = (wording.known_failures(report) if verbose else []) + wording.failures(report)
    sections = [
        passes,
        _basis(report, terminal, verbose),
        *(_in_full(result, terminal) for result in told),
        [line for error in report.errors if errors for line in wording.printable_lines(f"error: {error}")],
        _ending(report, told, terminal),
    ]
    return "\n\n".join("\n".join(lines) for lines in sections if lines) + "\n"


def _check(results: Sequence[Result], terminal: Terminal, listed: bool) -> list[str]:
    first = results[0]
    tally = terminal.paint(wording.tally(results), _STYLES[Report(tuple(results)).exit_code])
    lines = [f"{terminal.paint(wording.place(*results))}: {terminal.paint(first.check, 'bold')}: {tally}"]
    shown = [each for each in results if listed or each.exit_code or each.verdict is not Verdict.PROVED]
    verdicts = max((len(each.verdict) for each in shown), default=0)
    names = max((len(each.property) for each in shown), default=0)
    for each in shown:
        verdict = terminal.paint(f"{each.verdict:{verdicts}}", _STYLES[each.exit_code])
        message = "see below" if each.exit_code else each.message.partition("\n")[0]
        lines.append(f"  {verdict}  {terminal.paint(f'{each.property:{names}}  {message}')}".rstrip())
    return lines


def _basis(report: Report, terminal: Terminal, verbose: bool) -> list[str]:
    phrases = wording.basis([result for result in report.results if not result.exit_code])
    if not verbose and len(phrases) > _MAX_BASIS:
        phrases[_MAX_BASIS:] = [("assumes", f"{len(phrases) - _MAX_BASIS} more, which --verbose lists")]
    return labelled([*phrases, *report.tools.items()], terminal)


def _in_full(result: Result, terminal: Terminal) -> list[str]:
    where = terminal.paint(f"{wording.place(result)}:", "bold")
    severity = terminal.paint(f"{_SEVERITIES[result.exit_code]}:", _STYLES[result.exit_code])
    body = tell(result, replace(terminal, width=terminal.width - 2))
    return [f"{where} {severity} {terminal.paint(wording.headline(result), 'bold')}", *indented(body)]


def _ending(report: Report, told: Sequence[Result], terminal: Terminal) -> list[str]:
    lines = []
    for note in report.notes:
        first, *rest = wording.printable_lines(note)
        lines += [f"note: {first}", *indented(rest)]
    if any(result.counterexample and result.counterexample.reproducers for result in told):
        lines.append(terminal.paint("--reproducers DIR saves each counterexample as a file to run", "dim"))
    verdict = terminal.paint(wording.outcome(report).upper(), _STYLES[report.exit_code])
    return [*lines, f"{verdict}: {wording.summary(report)}"]

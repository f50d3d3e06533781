"""Markdown, for a job summary or a review. A user's text stands only in code spans and code blocks."""

import re
from collections.abc import Iterable, Sequence

from xeprove.report import passes, phrases
from xeprove.report.detail import details
from xeprove.report.reproducers import file_stem
from xeprove.report.terminal import Terminal
from xeprove.results.verdict import Report, Result

# GitHub drops a job summary that is larger than 1 MiB.
_MAX_CHARACTERS = 300_000
_MAX_ROWS = 200
_HEADS = ("Where", "Check", "Property", "Verdict")


def render(report: Report) -> str:
    blocks = [f"## xeprove: {phrases.outcome(report)}", f"{phrases.summary(report)}."]
    if report.errors:
        blocks += ["### Errors", _fenced(map(str, report.errors))]
    failures = phrases.failures(report)
    if failures:
        blocks += ["### Failures", _table(_HEADS, list(map(_row, failures)))]
    for kind, results in phrases.by_trend(report.results).items():
        if rows := [(*_row(result), str(result.previous)) for result in results]:
            blocks += [f"### {kind.capitalize()}", _table((*_HEADS, "Before"), rows)]
    if failures and phrases.by_trend(report.results):
        blocks.append("### Each failure in full")
    room = _MAX_CHARACTERS
    for number, result in enumerate(failures):
        blocks.append(_in_full(result))
        room -= len(blocks[-1])
        if room < 0 and (left := len(failures) - number - 1):
            blocks.append(
                f"{phrases.counted(left, 'more failure is', 'more failures are')} in the other formats."
            )
            break
    if warned := [(phrases.place(it), it.check, text) for it in report.results for text in it.warnings]:
        blocks += ["### Warnings", _table(("Where", "Check", "Warning"), warned)]
    blocks += _by_pass(report.results)
    if notes := phrases.notes(report):
        blocks += ["### Notes", _fenced(notes)]
    if known := phrases.known_failures(report):
        rows = [(*_row(result), result.message) for result in known]
        blocks.append(_folded("Known failures", _table((*_HEADS, "Why"), rows)))
    if sequences := [
        (phrases.place(result), result.check, passes.in_brief(result))
        for result in report.results
        if len(result.passes) > 1 and not result.exit_code
    ]:
        blocks.append(_folded("Passes in order", _table(("Where", "Check", "Passes"), sequences)))
    if report.results:
        checks = phrases.by_check(report.results)
        tallies = [(phrases.place(*each), each[0].check, phrases.tally(each)) for each in checks]
        basis = [*phrases.basis(report.results)[:_MAX_ROWS], *report.tools.items()]
        table = _table(("Where", "Check", "Verdicts"), tallies)
        blocks.append(_folded("All checks", table, _fenced(f"{label}: {text}" for label, text in basis)))
    return phrases.without_log_commands("\n\n".join(blocks) + "\n")


def _by_pass(results: Sequence[Result]) -> list[str]:
    if not (table := passes.by_pass(results)):
        return []
    columns = passes.columns(table)
    heads = ["Pass", *(passes.heading(each).capitalize() for each in columns)]
    rows = [(name, *(str(tally.counts[each]) for each in columns)) for name, tally in table.items()]
    blocks = ["### By pass", _table(heads, rows)]
    if reasons := [(name, *map(str, each)) for name in table for each in table[name].commonest_reasons()]:
        blocks.append(_table(("Pass", "Functions", "Verdict", "Commonest reason"), reasons))
    return blocks


def _row(result: Result) -> tuple[str, ...]:
    return phrases.place(result), result.check, result.property, result.verdict


def _in_full(result: Result) -> str:
    blocks = [f"#### {_code(result.check)}: {_code(result.property)}"]
    headline = f"{phrases.place(result)}: {phrases.headline(result)}"
    blocks.append(_fenced([phrases.printable(headline), *details(result, Terminal(width=104))]))
    for kind, text in result.counterexample.reproducers.items() if result.counterexample else ():
        blocks.append(_folded(f"Reproducer: {file_stem(result)}.{kind}", _fenced([text], kind)))
    return "\n\n".join(blocks)


def _folded(title: str, *blocks: str) -> str:
    return "\n\n".join([f"<details><summary>{title}</summary>", *filter(None, blocks), "</details>"])


def _table(heads: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    cells = [[_code(text).replace("|", "\\|") for text in row] for row in rows[:_MAX_ROWS]]
    table = "\n".join(f"| {' | '.join(row)} |" for row in (heads, ["---"] * len(heads), *cells))
    return table + (f"\n\n{len(rows) - _MAX_ROWS} more are left out." if len(rows) > _MAX_ROWS else "")


def _ticks(text: str, least: int) -> str:
    """More backticks than the text has in a row, so that it cannot close its own quotation."""
    return "`" * max([least, *(len(run) + 1 for run in re.findall("`+", text))])


def _code(text: str) -> str:
    text = phrases.printable(text)
    ticks = _ticks(text, 1)
    return f"{ticks} {text} {ticks}" if "`" in text or not text else f"{ticks}{text}{ticks}"


def _fenced(texts: Iterable[str], language: str = "text") -> str:
    body = "\n".join(map(phrases.printable_block, texts))
    return f"{_ticks(body, 3)}{language}\n{body}\n{_ticks(body, 3)}" if body else ""

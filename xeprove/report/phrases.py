"""The phrases that every format shares."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from enum import StrEnum
from itertools import groupby, pairwise

from xeprove.results.counterexample import Cell
from xeprove.results.verdict import PASSING, SEVERITY, Exit, Report, Result, Verdict

# Controls, line separators, overrides of the writing direction, and what is no character in XML.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")
# GitHub Actions obeys a line of a log that starts with `::` or holds `##[`, and Azure one with `##vso[`.
_LOG_COMMAND = re.compile(r"^[^\S\n]*:(?=:)|##(?=\[|vso\[)", re.MULTILINE)

UNCHANGED = "unchanged"
TESTED_MEANS = "a verdict of tested covers only the inputs that were tried"

_OUTCOMES = {
    Exit.OK: "passed",
    Exit.REFUTED: "failed",
    Exit.UNUSABLE: "unusable input",
    Exit.NOT_PROVED: "not proved",
}
_PREDICATES = {
    Verdict.COMPILER_REFUSED: "is not proved (compiler-refused)",
    Verdict.COMPILER_CRASHED: "fails (compiler-crashed)",
}
_POSITIONS = {verdict: position for position, verdict in enumerate(Verdict)}
# A key of the scope is summed up for a whole run only if it takes this few values.
_MAX_SCOPE_VALUES = 4


class Trend(StrEnum):
    """How a result compares with its verdict under the older compiler."""

    WORSE = "got worse"
    BETTER = "got better"
    ALREADY_FAILING = "already failing"


def printable(text: object) -> str:
    """One line, in which a control character is spelt out and so does nothing."""
    return _UNPRINTABLE.sub(lambda found: ascii(found[0])[1:-1], str(text))


def printable_lines(text: object) -> list[str]:
    return [printable(line.expandtabs(4)) for line in str(text).rstrip("\n").split("\n")]


def printable_block(text: object) -> str:
    return "\n".join(printable_lines(text))


def without_log_commands(text: str, escape: str = "\\x{:02x}") -> str:
    """A finished report, with one character of whatever a CI system would obey written as `escape`."""
    return _LOG_COMMAND.sub(lambda found: found[0][:-1] + escape.format(ord(found[0][-1])), text)


def counted(number: int, noun: str, plural: str = "") -> str:
    return f"{number} {noun if number == 1 else plural or noun + 's'}"


def place(first: Result, *others: Result) -> str:
    """The file, and the line if these results share one."""
    shared = first.line and all(each.line == first.line for each in others)
    return f"{first.file}:{first.line}" if shared else first.file


def headline(result: Result) -> str:
    text = f"{result.property} {_PREDICATES.get(result.verdict, f'is {result.verdict}')} for '{result.check}'"
    if result.previous and trend(result):
        return text + (", as before" if result.previous is result.verdict else f", and was {result.previous}")
    if result.expected is None or (result.expected is result.verdict and result.verdict in PASSING):
        return text
    return text + (", as expected" if result.expected is result.verdict else f", expected {result.expected}")


def trend(result: Result) -> Trend | None:
    """None if there is no older verdict, or if both pass."""
    if result.previous is None:
        return None
    now, before = SEVERITY[result.verdict], SEVERITY[result.previous]
    if now != before:
        return Trend.WORSE if now > before else Trend.BETTER
    return None if result.verdict in PASSING else Trend.ALREADY_FAILING


def by_trend(results: Sequence[Result]) -> dict[Trend, list[Result]]:
    """Empty if no result has an older verdict."""
    if not any(result.previous for result in results):
        return {}
    return {kind: [result for result in results if trend(result) is kind] for kind in Trend}


def is_unchanged(result: Result) -> bool:
    """Whether it is proved only because no pass touched the function."""
    passes = result.passes
    return result.verdict is Verdict.PROVED and bool(passes) and not any(each.changed for each in passes)


def outcome(report: Report) -> str:
    return _OUTCOMES[report.exit_code] if report.results or report.errors else "nothing to check"


def tally(results: Iterable[Result]) -> str:
    """Such as "8 proved, 1 refuted, 2 refuted as expected"."""
    counts = Counter((_POSITIONS[result.verdict], _status(result)) for result in results)
    return ", ".join(f"{count} {status}" for (_, status), count in sorted(counts.items()))


def _status(result: Result) -> str:
    if result.exit_code:
        return f"{result.verdict} unexpectedly" if result.verdict in PASSING else result.verdict
    if result.verdict in PASSING:
        return UNCHANGED if is_unchanged(result) else result.verdict
    return f"{result.verdict} {'as expected' if result.verdict is result.expected else 'but no worse'}"


def summary(report: Report) -> str:
    """The counts of a run, in one line."""
    parts = [counted(len(report.errors), "error")] if report.errors else []
    if report.results:
        parts.append(f"{tally(report.results)} in {counted(len(by_check(report.results)), 'check')}")
    if trends := by_trend(report.results):
        parts.append(", ".join(f"{len(results)} {kind}" for kind, results in trends.items()))
    if warnings := sum(len(result.warnings) for result in report.results):
        parts.append(counted(warnings, "warning"))
    return "; ".join(parts) or "no results"


def notes(report: Report) -> list[str]:
    is_tested = any(result.verdict is Verdict.TESTED for result in report.results)
    return [*report.notes, TESTED_MEANS] if is_tested else list(report.notes)


def by_check(results: Iterable[Result]) -> list[list[Result]]:
    """Neighbours of one name are one check, until a property comes again. Its lines may differ."""
    checks: list[list[Result]] = []
    for result in results:
        last = checks[-1] if checks else []
        continues = last and (last[0].file, last[0].check) == (result.file, result.check)
        if continues and all(each.property != result.property for each in last):
            last.append(result)
        else:
            checks.append([result])
    return checks


def failures(report: Report) -> list[Result]:
    """The results that fail the run, the undecided ones last."""
    return sorted((result for result in report.results if result.exit_code), key=lambda it: it.exit_code)


def known_failures(report: Report) -> list[Result]:
    return [each for each in report.results if not each.exit_code and each.verdict not in PASSING]


def _value(value: object) -> str:
    if isinstance(value, Mapping):
        return f"({', '.join(f'{key}: {_value(each)}' for key, each in value.items())})" if value else ""
    if isinstance(value, list | tuple):
        return ", ".join(f"[{_value(it)}]" if isinstance(it, list | tuple) else _value(it) for it in value)
    return str(value)


def basis(results: Sequence[Result], stated: Collection[str] = ()) -> list[tuple[str, str]]:
    """What these verdicts range over and rest on, as labelled phrases with nothing said twice.

    The assumptions in `stated` are left out.
    """
    scopes: dict[str, dict[str, None]] = {}
    for result_scope, _ in groupby(result.scope for result in results):
        for key, value in result_scope.items():
            # What is particular to one property would mislead in a summary of several.
            if len(results) == 1 or not (key == "hooks" or isinstance(value, Mapping)):
                scopes.setdefault(key, {})[_value(value)] = None
    scope = "; ".join(
        f"{key.replace('_', ' ')} = {' or '.join(sorted(values))}"
        for key, values in scopes.items()
        if len(values) <= _MAX_SCOPE_VALUES and any(values)
    )
    assumed = Counter(text for result in results for text in result.assumptions if text not in stated)
    method = results[0].method if len(results) == 1 else _methods(results)
    phrases = [("scope", scope), ("method", method)] + [
        ("assumes", text if count == len(results) else f"{text} ({counted(count, 'verdict')})")
        for text, count in assumed.most_common()
    ]
    return [(label, text) for label, text in phrases if text]


def _methods(results: Sequence[Result]) -> str:
    """Lists of tools, such as "normaliser, Z3", are merged. A method that is a phrase stays whole."""
    methods = dict.fromkeys(method for result in results for method in result.method.split("; ") if method)
    phrases = [method for method in methods if any(part.count(" ") > 1 for part in method.split(", "))]
    tools = {part: None for method in methods if method not in phrases for part in method.split(", ")}
    return "; ".join(filter(None, [", ".join(tools), *phrases]))


def span(bounds: tuple[int, int]) -> str:
    """A half-open range of elements, as its first and last."""
    start, end = bounds
    return str(start) if end - start == 1 else f"{start}-{end - 1}"


def owners(cell: Cell, most: int = 3) -> str:
    """The ids of a cell, in few characters."""
    ids = cell.owners
    steps = {second - first for first, second in pairwise(ids)}
    if len(ids) > 2 and steps == {1}:
        return f"{ids[0]}-{ids[-1]}"
    if len(ids) <= most:
        return ",".join(map(str, ids))
    return f"{ids[0]},{ids[1]}..{ids[-1]}" if len(steps) == 1 else f"{ids[0]},{ids[1]}+{len(ids) - 2}"

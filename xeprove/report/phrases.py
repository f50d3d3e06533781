"""The phrases that every format shares."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from itertools import pairwise
from typing import Any

from xeprove.results.counterexample import Cell
from xeprove.results.verdict import Exit, Report, Result, Verdict

# Controls, line separators, overrides of the writing direction, and what is no character in XML.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")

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
# A key of the scope is summed up for a whole run only if it takes this few values.
_MAX_SCOPE_VALUES = 4


def printable(text: object) -> str:
    """One line, in which a control character is spelt out and so does nothing."""
    return _UNPRINTABLE.sub(lambda found: ascii(found[0])[1:-1], str(text))


def printable_lines(text: object) -> list[str]:
    return [printable(line.expandtabs(4)) for line in str(text).rstrip("\n").split("\n")]


def printable_block(text: object) -> str:
    return "\n".join(printable_lines(text))


def counted(number: int, noun: str, plural: str = "") -> str:
    return f"{number} {noun if number == 1 else plural or noun + 's'}"


def place(first: Result, *others: Result) -> str:
    """The file, and the line if these results share one."""
    shared = first.line and all(each.line == first.line for each in others)
    return f"{first.file}:{first.line}" if shared else first.file


def headline(result: Result) -> str:
    text = f"{result.property} {_PREDICATES.get(result.verdict, f'is {result.verdict}')} for '{result.check}'"
    if result.expected is None or result.expected is result.verdict is Verdict.PROVED:
        return text
    return text + (", as expected" if result.expected is result.verdict else f", expected {result.expected}")


def outcome(report: Report) -> str:
    return _OUTCOMES[report.exit_code] if report.results or report.errors else "nothing to check"


def tally(results: Iterable[Result]) -> str:
    """Such as "8 proved, 1 refuted, 2 refuted as expected"."""
    counts = Counter((result.verdict, _remark(result)) for result in results)
    kinds = sorted(counts, key=lambda kind: (list(Verdict).index(kind[0]), kind[1]))
    return ", ".join(f"{counts[verdict, remark]} {verdict}{remark}" for verdict, remark in kinds)


def _remark(result: Result) -> str:
    if result.verdict is Verdict.PROVED:
        return " unexpectedly" if result.exit_code else ""
    return "" if result.exit_code else " as expected"


def summary(report: Report) -> str:
    """The counts of a run, in one line."""
    parts = [counted(len(report.errors), "error")] if report.errors else []
    if report.results:
        parts.append(f"{tally(report.results)} in {counted(len(by_check(report.results)), 'check')}")
    return "; ".join(parts) or "no results"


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
    return [each for each in report.results if not each.exit_code and each.verdict is not Verdict.PROVED]


def _value(value: Any) -> str:
    if isinstance(value, Mapping):
        return f"({', '.join(f'{key}: {_value(each)}' for key, each in value.items())})" if value else ""
    if isinstance(value, list | tuple):
        return ", ".join(f"[{_value(it)}]" if isinstance(it, list | tuple) else _value(it) for it in value)
    return str(value)


def basis(results: Sequence[Result]) -> list[tuple[str, str]]:
    """What these verdicts range over and rest on, as labelled phrases with nothing said twice."""
    scopes: dict[str, dict[str, None]] = {}
    for result in results:
        for key, value in result.scope.items():
            # What is particular to one property would mislead in a summary of several.
            if len(results) == 1 or not (key == "hooks" or isinstance(value, Mapping)):
                scopes.setdefault(key, {})[_value(value)] = None
    scope = "; ".join(
        f"{key.replace('_', ' ')} = {' or '.join(sorted(values))}"
        for key, values in scopes.items()
        if len(values) <= _MAX_SCOPE_VALUES and any(values)
    )
    method = ", ".join({part: None for result in results for part in result.method.split(", ") if part})
    assumed = Counter(text for result in results for text in result.assumptions)
    method = results[0].method if len(results) == 1 else method
    phrases = [("scope", scope), ("method", method)] + [
        ("assumes", text if count == len(results) else f"{text} ({counted(count, 'verdict')})")
        for text, count in assumed.most_common()
    ]
    return [(label, text) for label, text in phrases if text]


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

"""JUnit XML: a suite for each file, and a case for each property of each check."""

from collections import Counter
from xml.etree import ElementTree

from junitparser import Error, Failure, JUnitXml, TestCase, TestSuite

from xeprove.report.detail import details, pass_table
from xeprove.report.phrases import headline, notes, place, printable, printable_block, without_log_commands
from xeprove.results.errors import InputError
from xeprove.results.verdict import Exit, Report, Result, Verdict


def render(report: Report) -> str:
    cases: dict[str, list[TestCase]] = {}
    seen: Counter[tuple[str, str, str]] = Counter()
    for result in report.results:
        seen[identity := (result.file, result.check, result.property)] += 1
        cases.setdefault(result.file, []).append(_case(result, seen[identity]))
    # A file with no cases would pass.
    for error in report.errors or ([] if report.results else [InputError("nothing to check")]):
        case = TestCase(f"line {error.line}" if error.line else "input", printable(error.file or "xeprove"))
        case.result = [_problem(Error(printable(error), "unusable"), printable_block(error))]
        cases.setdefault(error.file or "xeprove", []).append(case)

    document = JUnitXml("xeprove")
    for file, each in cases.items():
        suite = TestSuite(printable(file))
        suite.add_testcases(each)
        document.append(suite)
    document.update_statistics()
    root = ElementTree.fromstring(document.tostring())
    # Jenkins' schema allows this count only on a suite.
    del root.attrib["skipped"]
    if closing := [*pass_table(report.results), *(printable_block(f"note: {it}") for it in notes(report))]:
        ElementTree.SubElement(root[-1], "system-out").text = "\n".join(closing)
    text = f'<?xml version="1.0" encoding="utf-8"?>\n{ElementTree.tostring(root).decode()}\n'
    return without_log_commands(text, "&#{};")


def _case(result: Result, occurrence: int) -> TestCase:
    name = f"{result.check}: {result.property}" + (f" ({occurrence})" if occurrence > 1 else "")
    case = TestCase(printable(name), printable(result.file), round(result.seconds, 3))
    has_more = result.warnings or result.assumptions or result.passes or result.previous
    if result.verdict is Verdict.PROVED and not result.exit_code and not has_more:
        return case
    text = "\n".join([printable(f"{place(result)}: {headline(result)}"), *details(result)])
    if result.exit_code is Exit.OK:
        case.system_out = text
    else:
        # Undecided is an error, since a skipped case would pass.
        kind = Failure if result.exit_code is Exit.REFUTED else Error
        case.result = [_problem(kind(printable(result.message), str(result.verdict)), text)]
    return case


def _problem(problem: Error | Failure, text: str) -> Error | Failure:
    problem.text = text
    return problem

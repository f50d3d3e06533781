"""The report for a terminal."""

from xeprove.model.result import Report


def render(report: Report) -> str:
    return "".join(
        f"{r.file}:{r.line}: {r.check}: {r.property} {r.verdict}: {r.message}\n" for r in report.results
    )

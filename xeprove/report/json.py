"""The JSON report."""

import json
from dataclasses import asdict

from xeprove.report import passes, phrases
from xeprove.results.counterexample import Counterexample
from xeprove.results.verdict import Report, Result

FORMAT = 1
ESCAPE = "\\u{:04x}"


def render(report: Report) -> str:
    errors = [{"file": each.file, "line": each.line, "message": each.cause} for each in report.errors]
    head = {
        "format": FORMAT,
        "exit": report.exit_code,
        "errors": errors,
        "notes": report.notes,
        "tools": dict(report.tools),
        "summary": phrases.summary(report),
        "by_pass": by_pass(report),
    }
    # One result to a line keeps a large report quick to write and easy to search.
    results = ",".join(f"\n  {json.dumps(_result(each))}" for each in report.results)
    return phrases.without_log_commands(f'{json.dumps(head)[:-1]}, "results": [{results}\n]}}\n', ESCAPE)


def by_pass(report: Report) -> list[dict[str, object]]:
    table = passes.by_pass(report.results)
    columns = passes.columns(table)
    return [
        {
            "pass": name,
            **{column: tally.counts[column] for column in columns},
            "reasons": [
                dict(zip(("count", "verdict", "reason"), each)) for each in tally.commonest_reasons()
            ],
        }
        for name, tally in table.items()
    ]


def _result(result: Result) -> dict[str, object]:
    return {
        "check": result.check,
        "file": result.file,
        "line": result.line,
        "property": result.property,
        "verdict": result.verdict,
        "message": result.message,
        "seconds": round(result.seconds, 4),
        "counterexample": result.counterexample and _counterexample(result.counterexample),
        "expected": result.expected,
        "method": result.method,
        "scope": dict(result.scope),
        "assumptions": result.assumptions,
        "passes": [
            {
                "pass": step.name,
                "verdict": step.verdict,
                "changed": step.changed,
                "seconds": round(step.seconds, 4),
            }
            for step in result.passes
        ],
        "warnings": result.warnings,
        "previous": result.previous,
        **({"trend": phrases.trend(result)} if result.previous else {}),
    }


def _counterexample(example: Counterexample) -> dict[str, object]:
    """The witness's own values come first, and win where a name is taken twice."""
    fields = asdict(example)
    values = fields.pop("values")
    return {**values, **fields, **values}

"""SARIF 2.1.0, for code scanning. What is proved is left out; a known failure is a suppressed note."""

import json
import os
from collections import Counter
from hashlib import sha256
from pathlib import Path
from typing import Any
from urllib.parse import quote

from xeprove.report import phrases
from xeprove.report.detail import tell
from xeprove.results.verdict import Exit, Report, Result
from xeprove.results.version import VERSION

_LEVELS = {Exit.OK: "note", Exit.REFUTED: "error", Exit.NOT_PROVED: "warning"}
_SCHEMA = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"


def render(report: Report) -> str:
    results = phrases.failures(report) + phrases.known_failures(report)
    rules = [
        {"id": name, "shortDescription": {"text": f"The property {name} must be proved."}}
        for name in sorted({result.property for result in report.results})
    ]
    notifications = [
        {"level": "error", "message": _message(error.cause)}
        | ({"locations": [_location(error.file, error.line)]} if error.file else {})
        for error in report.errors
    ] + [{"level": "note", "message": _message(note)} for note in report.notes]
    seen: Counter[str] = Counter()
    run = {
        "tool": {"driver": {"name": "xeprove", "version": VERSION, "rules": rules}},
        "invocations": [
            {
                "executionSuccessful": report.exit_code is not Exit.UNUSABLE,
                "exitCode": report.exit_code,
                "toolExecutionNotifications": notifications,
            }
        ],
        "results": [_result(result, seen) for result in results],
        "properties": {"summary": phrases.summary(report), "tools": dict(report.tools)},
    }
    return json.dumps({"$schema": _SCHEMA, "version": "2.1.0", "runs": [run]}, indent=2) + "\n"


def _result(result: Result, seen: Counter[str]) -> dict[str, Any]:
    # The fingerprint follows a finding when its line moves.
    identity = sha256(ascii((_uri(result.file), result.check, result.property)).encode()).hexdigest()[:32]
    seen[identity] += 1
    entry = {
        "ruleId": result.property,
        "level": _LEVELS[result.exit_code],
        "message": _message("\n".join([phrases.printable(phrases.headline(result)), *tell(result)])),
        "locations": [_location(result.file, result.line)],
        "partialFingerprints": {"xeprove/v1": f"{identity}:{seen[identity]}"},
        "properties": {"check": result.check, "verdict": result.verdict},
    }
    traces = result.counterexample.traces if result.counterexample else ()
    steps = [step for trace in traces for step in trace.steps if os.path.isfile(step.file)]
    if steps:
        entry["relatedLocations"] = [
            {"id": number, **_location(step.file, step.line), "message": _message(step.value or step.source)}
            for number, step in enumerate(steps)
        ]
    if not result.exit_code:
        entry["suppressions"] = [{"kind": "external", "justification": "expected, or in the baseline"}]
    return entry


def _message(text: str) -> dict[str, str]:
    # Even in plain text, SARIF reads [words](target) as a link.
    return {"text": phrases.printable_block(text).replace("](", "\\](")}


def _location(file: str, line: int | None) -> dict[str, Any]:
    region = {"region": {"startLine": line}} if line else {}
    return {"physicalLocation": {"artifactLocation": {"uri": _uri(file)}, **region}}


def _uri(file: str) -> str:
    """Relative to the working directory where it can be, as code scanning expects."""
    path = Path(os.path.abspath(file))
    inside = path.is_relative_to(Path.cwd())
    shown = path.relative_to(Path.cwd()) if inside else path
    return ("" if inside else "file://") + quote(shown.as_posix(), errors="backslashreplace")

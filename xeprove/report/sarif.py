"""SARIF 2.1.0, for code scanning.

Only what fails the run is a result, because GitHub opens an alert even for a suppressed one. Known
failures, warnings and notes are notifications.
"""

import json
import os
from collections import Counter
from collections.abc import Iterator
from functools import cache
from hashlib import sha256
from pathlib import Path
from urllib.parse import quote

from xeprove.report import phrases, sources
from xeprove.report.descriptions import statement
from xeprove.report.detail import details
from xeprove.report.json import ESCAPE, by_pass
from xeprove.results.verdict import Exit, Report, Result
from xeprove.results.version import VERSION

_LEVELS = {Exit.REFUTED: "error", Exit.NOT_PROVED: "warning"}
_SCHEMA = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
# GitHub refuses a run with more results, and shows no more locations for one result.
_MAX_RESULTS = 25_000
_MAX_RELATED = 100
_ADVICE = (
    "An error gives an input on which this fails, or a verdict other than the expected one. "
    "A warning means that xeprove could not decide, and says why. "
    "Run again with --reproducers DIR to save each counterexample as a file. "
    "To accept a failure, name it under `expect:` in its spec, or record it with `xeprove gate --update`."
)

_Object = dict[str, object]


def render(report: Report) -> str:
    log = _Log()
    names = sorted({result.property for result in report.results})
    run = {
        "tool": {"driver": {"name": "xeprove", "version": VERSION, "rules": list(map(_rule, names))}},
        "invocations": [
            {
                "executionSuccessful": report.exit_code is not Exit.UNUSABLE,
                "exitCode": report.exit_code,
                "toolExecutionNotifications": list(log.notifications(report)),
            }
        ],
        "columnKind": "unicodeCodePoints",
        "results": [log.result(each) for each in phrases.failures(report)[:_MAX_RESULTS]],
        "properties": {
            "summary": phrases.summary(report),
            "tools": dict(report.tools),
            "byPass": by_pass(report),
        },
    }
    text = json.dumps({"$schema": _SCHEMA, "version": "2.1.0", "runs": [run]}, indent=2)
    return phrases.without_log_commands(text, ESCAPE) + "\n"


class _Log:
    def __init__(self) -> None:
        self._lines_of = cache(sources.lines_of)
        self._seen: Counter[str] = Counter()

    def result(self, result: Result) -> _Object:
        # The fingerprint follows a finding when its line moves or is edited.
        identity = sha256(ascii((_uri(result.file), result.check, result.property)).encode()).hexdigest()[:32]
        self._seen[identity] += 1
        fingerprint = f"{identity}:{self._seen[identity]}"
        entry: _Object = {
            "ruleId": result.property,
            "level": _LEVELS[result.exit_code],
            "message": _message("\n".join([phrases.printable(phrases.headline(result)), *details(result)])),
            "locations": [self._location(sources.file_of(result), result.line)],
            # GitHub reads only the first of these.
            "partialFingerprints": {"primaryLocationLineHash": fingerprint, "xeprove/v1": fingerprint},
            "properties": {"check": result.check, "verdict": result.verdict},
        }
        traces = result.counterexample.traces if result.counterexample else ()
        if steps := [step for trace in traces for step in trace.steps if sources.real_file(step.file)]:
            entry["relatedLocations"] = [
                {
                    "id": n,
                    **self._location(step.file, step.line),
                    "message": _message(step.value or step.source),
                }
                for n, step in enumerate(steps[:_MAX_RELATED])
            ]
        return entry

    def notifications(self, report: Report) -> Iterator[_Object]:
        for error in report.errors:
            yield self._notification("error", error.cause, error.file, error.line)
        known = {id(result) for result in phrases.known_failures(report)}
        for each in (result for result in report.results if not result.exit_code):
            for warning in each.warnings:
                yield self._notification("warning", f"{each.check}: {warning}", each.file, each.line)
            if id(each) in known or phrases.trend(each):
                text = f"{phrases.headline(each)}: {each.message}"
                yield self._notification("note", text, each.file, each.line)
        for note in phrases.notes(report):
            yield self._notification("note", note)
        if (left := len(phrases.failures(report)) - _MAX_RESULTS) > 0:
            yield self._notification("warning", f"{left} more failures are in the other formats")

    def _notification(
        self, level: str, text: str, file: str | None = None, line: int | None = None
    ) -> _Object:
        where = {"locations": [self._location(file, line)]} if file else {}
        return {"level": level, "message": _message(text), **where}

    def _location(self, file: str, line: int | None) -> _Object:
        """The text of the line, or of the first line for what concerns the whole file."""
        line = line or 1
        text = "".join(self._lines_of(file)[line - 1 : line]).rstrip()
        start, end = len(text) - len(text.lstrip()) + 1, len(text) + 1
        region = {"startLine": line, "startColumn": start, "endLine": line, "endColumn": end}
        return {"physicalLocation": {"artifactLocation": {"uri": _uri(file)}, "region": region}}


def _rule(name: str) -> _Object:
    sentence = statement(name)
    return {
        "id": name,
        "shortDescription": _message(f"The property {name} must hold."),
        "fullDescription": _message(sentence),
        "help": _message(f"{sentence}\n{_ADVICE}"),
    }


def _message(text: str) -> dict[str, str]:
    # Even in plain text, SARIF reads [words](target) as a link and {0} as a placeholder.
    plain = phrases.printable_block(text)
    return {"text": plain.replace("](", "\\](").replace("{", "{{").replace("}", "}}")}


def _uri(file: str) -> str:
    """Relative to the working directory where it can be, and past any link, as git records the file."""
    real = sources.real_file(file)
    paths = (
        [Path(os.path.realpath(real)), Path(os.path.abspath(real))] if real else [Path(os.path.abspath(file))]
    )
    inside = next((path.relative_to(Path.cwd()) for path in paths if path.is_relative_to(Path.cwd())), None)
    return ("" if inside else "file://") + quote((inside or paths[0]).as_posix(), errors="backslashreplace")

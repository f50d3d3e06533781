"""SARIF as GitHub reads it, and JUnit as Jenkins does."""

import json
from pathlib import Path
from urllib.parse import unquote
from xml.etree import ElementTree

import jsonschema
import pytest
import xmlschema
import yaml

from tests.report.samples import LAYOUT, mixed, result, saying, validated
from xeprove.report import render
from xeprove.report.descriptions import statement
from xeprove.results.verdict import Report, Verdict

ROOT = Path(__file__).parents[2]
REPORTS = {
    "mixed": mixed(),
    "odd names": saying("{a} ]]> \x00\n::error::b"),
    "passes": Report((validated("a", "proved", seconds=1e-5), validated("b", "unknown", seconds=1234.56789))),
    "empty": Report(),
}


def having(**properties):
    return {"type": "object", "required": list(properties), "properties": properties}


def each(item, **limits):
    return {"type": "array", "items": item, **limits}


# Braces come in pairs, since a single one would open a placeholder.
TEXT = having(text={"type": "string", "minLength": 1, "not": {"pattern": r"(?<!\{)(\{\{)*\{(?!\{)"}})
POSITION = {"type": "integer", "minimum": 1}
LOCATION = having(
    physicalLocation=having(
        artifactLocation=having(uri={"type": "string", "pattern": r"^(file://)?[\w%./~-]+$"}),
        region=having(startLine=POSITION, startColumn=POSITION, endLine=POSITION, endColumn=POSITION),
    )
)
RULE = having(id={"type": "string"}, shortDescription=TEXT, fullDescription=TEXT, help=TEXT)
RESULT = having(
    ruleId={"type": "string"},
    message=TEXT,
    locations=each(LOCATION, minItems=1),
    partialFingerprints=having(primaryLocationLineHash={"type": "string"}),
) | {"not": {"required": ["suppressions"]}}
RUN = having(
    tool=having(driver=having(name={"const": "xeprove"}, rules=each(RULE))),
    invocations=each(having(toolExecutionNotifications=each(having(message=TEXT)))),
    results=each(RESULT),
)
CODE_SCANNING = having(version={"const": "2.1.0"}, runs=each(RUN))


def run_of(report):
    return json.loads(render(report, "sarif"))["runs"][0]


def place_of(entry):
    return entry["locations"][0]["physicalLocation"]


@pytest.mark.parametrize("name", REPORTS)
def test_sarif_has_what_code_scanning_needs(name):
    jsonschema.validate(json.loads(render(REPORTS[name], "sarif")), CODE_SCANNING)


def test_only_what_fails_the_run_opens_an_alert():
    run = run_of(mixed())
    assert [entry["level"] for entry in run["results"]] == ["error", "error", "warning"]
    told = [entry["message"]["text"] for entry in run["invocations"][0]["toolExecutionNotifications"]]
    assert "in-bounds is refuted for 'known', as expected: told" in told
    passing = (result(Verdict.TESTED), result(Verdict.REFUTED, previous=Verdict.REFUTED, warnings=("w",)))
    assert run_of(Report(passing))["results"] == []


def test_a_fingerprint_stays_when_lines_move_and_tells_checks_apart():
    def fingerprints(line):
        report = Report(tuple(result(Verdict.REFUTED, check=name, line=line) for name in "aab"))
        return [
            entry["partialFingerprints"]["primaryLocationLineHash"] for entry in run_of(report)["results"]
        ]

    assert fingerprints(7) == fingerprints(9)
    assert len(set(fingerprints(7))) == 3


def test_a_region_spans_its_line_in_the_file_that_git_records(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("a b#").mkdir()
    Path("a b#/ü.yaml").write_text("checks:\n  - name: größe\n", "utf-8")
    Path("link").symlink_to("a b#")
    assert place_of(run_of(Report((result(Verdict.REFUTED, file="link/ü.yaml", line=2),)))["results"][0]) == {
        "artifactLocation": {"uri": "a%20b%23/%C3%BC.yaml"},
        "region": {"startLine": 2, "startColumn": 3, "endLine": 2, "endColumn": 16},
    }


def test_a_shipped_rule_file_is_named_by_its_real_path(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    run = cli("prove", "llvm22", "--only", "layout", "--max-rank", 1, "--format", "sarif").json["runs"][0]
    uris = [place_of(entry)["artifactLocation"]["uri"] for entry in run["results"]]
    assert uris and all(Path(unquote(uri.removeprefix("file://"))).is_file() for uri in uris)


def test_every_property_in_the_baseline_is_described():
    files = json.loads((ROOT / "reports/baseline.json").read_text())["results"]
    names = {name for checks in files.values() for verdicts in checks.values() for name in verdicts}
    assert [name for name in names if statement(name).startswith("The property")] == []


def test_the_example_workflow_uploads_the_file_that_it_writes():
    steps = yaml.safe_load((ROOT / "docs/github-actions.yml").read_text())["jobs"]["gate"]["steps"]
    assert steps[-1]["uses"] == "github/codeql-action/upload-sarif@v4"
    assert any(f"sarif={steps[-1]['with']['sarif_file']}" in step.get("run", "") for step in steps)


@pytest.mark.parametrize("name", REPORTS)
def test_junit_is_valid_for_jenkins(name):
    xmlschema.validate(render(REPORTS[name], "junit"), str(Path(__file__).with_name("jenkins.xsd")))


def test_junit_passes_only_what_the_exit_code_passes():
    root = ElementTree.fromstring(render(mixed(), "junit"))
    assert [root.get(name) for name in ("tests", "failures", "errors")] == ["6", "2", "2"]
    assert LAYOUT in root.find(".//failure").text
    assert ElementTree.fromstring(render(Report(), "junit")).get("errors") == "1"

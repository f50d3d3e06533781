"""Replays the bugs that reports/findings.md lists. Main moves, so its column is not held to."""

import re
from pathlib import Path

import pytest
import yaml

from tests.fuzz.confirmation import compared
from tests.toolchain.headers import read_header
from tests.validation.oracle import Runs
from xeprove.toolchain.opt import MlirOpt
from xeprove.toolchain.run_line import read_ids

REPORTS = Path(__file__).parents[2] / "reports"
BUGS = yaml.safe_load((REPORTS / "findings.yaml").read_text())
ROWS = {
    found[1]: [cell.strip(" *") for cell in line.split("|")[1:-1]]
    for line in (REPORTS / "findings.md").read_text().splitlines()
    if (found := re.search(r"\[test\]\((.*?)\)", line))
}
VERDICTS = {"miscompile": "refuted", "accepted": "refuted", "refusal": "compiler-refused"}


def is_for_main(file):
    return (REPORTS / file).with_suffix(".md").exists()


def cases(on_main, classes):
    return [
        pytest.param(bug, REPORTS / file, id=Path(file).stem)
        for bug in BUGS
        for file in bug["files"]
        if is_for_main(file) == on_main and bug["class"] in classes
    ]


def result_of(cli, path, tool):
    """None if the release cannot read the file."""
    results = cli("validate", path, "--format", "json", "--mlir-opt", tool, "--timeout", 600).json["results"]
    return next((each for each in results if each["property"] == "same-behaviour"), None)


def test_the_page_lists_every_bug_and_every_reproducer():
    assert {bug["files"][0]: [bug["pass"], bug["class"], bug["bug"]] for bug in BUGS} == {
        file: row[:3] for file, row in ROWS.items()
    }
    written = {str(path.relative_to(REPORTS)) for path in (REPORTS / "findings").rglob("*.mlir")}
    assert written <= {file for bug in BUGS for file in bug["files"]}


@pytest.mark.parametrize(("bug", "path"), cases(False, VERDICTS))
def test_a_bug_of_llvm_22_shows(bug, path, cli, compiler):
    assert result_of(cli, path, compiler(22))["verdict"] == VERDICTS[bug["class"]]


def test_the_input_of_each_crash_passes_the_verifier(compiler):
    """The crashes come from undefined behaviour in the compiler, so no test may expect one."""
    texts = [case.values[1].read_text() for case in cases(False, ["crash"])]
    outcomes = MlirOpt(compiler(22)).run_many(texts)
    assert outcomes and [each.cause for each in outcomes if not each.ok] == []


@pytest.mark.parametrize(
    ("bug", "path"),
    [case for case in cases(True, ["miscompile"]) if ROWS[case.values[0]["files"][0]][4] == "wrong"],
)
def test_an_independent_interpreter_confirms_a_miscompile_of_llvm_23(bug, path, cli, compiler):
    if not (result := result_of(cli, path, compiler(23))):
        result = result_of(cli, path := REPORTS / bug["files"][1], compiler(23))
    text = path.read_text()
    assert result["verdict"] == "refuted"
    header, level = read_header(text, path.name), read_ids(text, path.name).level
    given = result["counterexample"]["inputs"]
    _, comparison = compared(text, MlirOpt(compiler(23)), header.passes, header.subgroups, level, given)
    assert comparison.runs is Runs.DIFFER

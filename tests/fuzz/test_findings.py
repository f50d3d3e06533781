"""Replays every bug that reports/findings.md lists."""

import re
import shlex
import subprocess
from pathlib import Path

import pytest

from tests.validation import oracle
from xeprove.ir.core import functions
from xeprove.ir.source import Chunk
from xeprove.toolchain.reader import read_chunks
from xeprove.toolchain.run_line import read_header

REPORTS = Path(__file__).parents[2] / "reports"
SECTIONS = re.split(r"^## ", (REPORTS / "findings.md").read_text(), flags=re.MULTILINE)[1:]
LISTED = [
    (section.partition("\n")[0], (REPORTS / link).resolve())
    for section in SECTIONS
    for link in re.findall(r"\]\(([^)]+\.mlir)\)", section)
]
CRASHES = "Intermittent crashes"
STEADY = [(title, path) for title, path in LISTED if title != CRASHES]
VERDICTS = {
    "Wrong code from sound input": {"refuted"},
    "Bad input accepted": {"refuted"},
    "Sound input refused": {"compiler-refused"},
}


def test_every_reproducer_is_listed():
    assert {title for title, _ in LISTED} == {*VERDICTS, CRASHES}
    assert set((REPORTS / "findings").resolve().rglob("*.mlir")) <= {path for _, path in LISTED}


@pytest.mark.parametrize(("title", "path"), STEADY, ids=[path.stem[:70] for _, path in STEADY])
def test_the_bug_shows_under_validate_and_under_its_run_line(title, path, cli, mlir_opt):
    results = cli("validate", path, "--format", "json", "--mlir-opt", mlir_opt).json["results"]
    (result,) = (each for each in results if each["property"] == "same-behaviour")
    assert result["verdict"] in VERDICTS[title]
    flags = shlex.split(re.search(r"RUN: \S+ %s(.*)", path.read_text())[1])
    code = subprocess.run([mlir_opt, path, *flags], capture_output=True).returncode
    assert code == (title == "Sound input refused")


def test_the_input_of_each_crash_passes_the_verifier(harness):
    """The crashes come from undefined behaviour in the compiler, so no test may expect one."""
    outcomes = harness.tool.run_many([path.read_text() for title, path in LISTED if title == CRASHES])
    assert outcomes and [each.cause for each in outcomes if not each.ok] == []


def test_an_independent_interpreter_sees_the_hunted_miscompiles(harness):
    """That interpreter has no views of memrefs and no warp regions, so some are left to the test above."""
    hunted = sorted((REPORTS / "findings").glob("*.mlir"))
    paths = [
        path for path in hunted if "alias-ops" not in path.read_text() and path.stem != "lane-mask-rank-3"
    ]
    assert len(paths) >= 10
    for path in paths:
        chunk = Chunk(path.name, 1, path.read_text())
        header = read_header(chunk.text, chunk.file)
        before, after = (
            functions(read_chunks([chunk], harness.tool, each)[0].module)["k"] for each in ((), header.passes)
        )
        splits = "xegpu-wg-to-sg-distribute" in header.passes
        assert oracle.differs(before, after, header.subgroups, header.lanes, splits), path.name

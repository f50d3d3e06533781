"""The baseline, spec, rule file and kernel in `first_release` are as commit 9dac655 read them.

That commit itself wrote the baseline, so it must not be regenerated.
"""

import json
import shutil
from pathlib import Path

import pytest

FOLDER = Path(__file__).parent / "first_release"
BASELINE = json.loads((FOLDER / "baseline.json").read_text())
GATE = ("gate", "--baseline", "baseline.json", "--only", "layout", "--max-rank", 1, "--format", "json")


@pytest.fixture(autouse=True)
def copy(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(FOLDER, tmp_path / "copy"))


def verdicts(run):
    assert run.json["errors"] == []
    return {(each["file"], each["check"], each["property"]): each["verdict"] for each in run.json["results"]}


def recorded(*files):
    return {
        (file, check, name): verdict
        for file in files
        for check, properties in BASELINE["results"][file].items()
        for name, verdict in properties.items()
    }


def test_the_gate_passes_with_every_recorded_verdict(cli, mlir_opt):
    files = ("spec.yaml", "rules.py", "transpose.mlir")
    run = cli(*GATE, *files, "--mlir-opt", mlir_opt)
    assert run.code == 0, run.out
    assert verdicts(run).items() >= recorded(*files).items()


def test_the_stored_rules_still_load_and_an_edit_is_compared_with_them(cli):
    """This needs no compiler. The gate parses a baseline's rules only when the rule file differs."""
    rules = Path("rules.py")
    rules.write_text(rules.read_text().replace("(b + p) % s", "(p + b) % s"))
    found = verdicts(cli(*GATE, "spec.yaml", "rules.py"))
    assert found.items() >= recorded("spec.yaml", "rules.py").items()
    compared = {verdict for (_, check, _), verdict in found.items() if check == "layout against the baseline"}
    assert compared == {"proved"}

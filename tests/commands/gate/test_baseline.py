import json
import os
import shutil
from pathlib import Path

import pytest

from tests.commands.gate.conftest import SPEC

SOUND = "{shape: [16], layout: {sg_layout: [2], sg_data: [8]}}"
FAULTY = "{shape: [20], layout: {sg_layout: [3], sg_data: [8]}}"


def failing(run):
    passes = lambda each: each["verdict"] == (each["expected"] or "proved")  # noqa: E731
    return {(each["check"], each["property"]) for each in run.json["results"] if not passes(each)}


def test_known_failures_pass(project):
    project.record()
    run = project.gate()
    assert run.code == 0
    assert "refuted as expected" in run.out


def test_a_missing_baseline_is_an_error(project):
    run = project.gate()
    assert run.code == 2
    assert "--update" in run.err
    assert not project.baseline.exists()


def test_a_new_refutation_fails_until_it_is_recorded(project):
    project.record()
    recorded = project.baseline.read_text()
    project.write("specs/b.yaml", FAULTY)
    run = project.gate()
    assert run.code == 1
    assert "(not in the baseline)" in run.out
    assert project.baseline.read_text() == recorded
    project.record()
    assert project.gate().code == 0


def test_a_lost_proof_fails(project):
    project.record()
    project.edit("specs/a.yaml", "32x32", "24x32")
    run = project.gate()
    assert run.code == 1
    assert "(proved in the baseline)" in run.out


def test_a_new_proof_and_a_mended_failure_pass_and_are_told(project):
    project.record()
    project.edit("specs/a.yaml", "[12]", "[24]")
    project.write("specs/b.yaml", SOUND)
    run = project.gate()
    assert run.code == 0
    assert "'overrun': in-bounds was refuted and is now proved" in run.out
    assert "the baseline lacks 9 new verdicts" in run.out


def test_a_proof_that_became_unknown_exits_3(project):
    project.write("specs/a.yaml", "{params: [n], shape: [16 * n], layout: {sg_layout: [2], sg_data: [8]}}")
    project.record()
    assert project.gate("--timeout", "1e-9").code == 3


@pytest.mark.parametrize(
    ("change", "check"),
    [
        (lambda project: project.write("specs/a.yaml", SPEC.partition("  - name: overrun")[0]), "overrun"),
        (lambda project: project.edit("specs/a.yaml", "name: sound", "name: renamed"), "sound"),
        (lambda project: Path("specs/b.yaml").unlink(), "lone"),
        (lambda project: project.edit("specs/b.yaml", "[8]", "[0]"), "lone"),
    ],
    ids=["deleted", "renamed", "its file deleted", "properties no longer reached"],
)
def test_what_vanished_fails_until_it_is_recorded(project, change, check):
    project.write("specs/b.yaml", SOUND.replace("{", "{name: lone, ", 1))
    project.record()
    change(project)
    run = project.gate("--format", "json")
    assert run.code == 1
    assert (check, "still-checked") in failing(run)
    project.record()
    assert project.gate().code == 0


def test_checks_of_one_name_may_move_but_not_stand_in_for_each_other(project):
    def write(*checks):
        project.write("specs/a.yaml", "checks:\n" + "".join(f"- {{name: same, {it[1:]}\n" for it in checks))

    write(SOUND, FAULTY)
    project.record()
    write(FAULTY, SOUND)
    assert project.gate().code == 0
    write(FAULTY.replace("[20]", "[24]"), SOUND.replace("[16]", "[12]"))
    assert ("same", "in-bounds") in failing(project.gate("--format", "json"))
    write(FAULTY)
    assert failing(project.gate("--format", "json")) == {("same", "still-checked")}


def test_the_baseline_does_not_excuse_a_new_expectation(project):
    project.record()
    project.edit("specs/a.yaml", "name: sound", "name: sound\n    expect: {coverage: refuted}")
    assert failing(project.gate("--format", "json")) == {("sound", "coverage")}
    project.record()
    assert project.gate().code == 0


def test_the_baseline_ignores_lines_order_and_where_it_is_run(project, tmp_path):
    project.write("specs/größe/b.yaml", SOUND)
    project.record()
    recorded = project.baseline.read_text()
    assert str(tmp_path) not in recorded
    _, first, second = SPEC.split("  - name")
    project.write("specs/a.yaml", f"# moved\n\nchecks:\n  - name{second}  - name{first}")
    shutil.copytree(".", tmp_path / "clone")
    os.chdir(tmp_path / "clone" / "specs")
    project.baseline = tmp_path / "clone/ci/baseline.json"
    assert project.gate(paths=["."]).code == 0
    project.baseline.unlink()
    project.record(paths=[Path.cwd() / "größe", "a.yaml"])
    assert project.baseline.read_text() == recorded


def without(key):
    return lambda text: json.dumps({name: each for name, each in json.loads(text).items() if name != key})


@pytest.mark.parametrize(
    "damage",
    [
        lambda text: "",
        lambda text: "{}",
        lambda text: "[]",
        lambda text: "[" * 100_000,
        lambda text: text[: len(text) // 2],
        lambda text: f"<<<<<<< HEAD\n{text}",
        lambda text: text.replace('"refuted"', '"fine"'),
        lambda text: text.replace('"refuted"', "[]"),
        lambda text: text.replace('"refuted"', "null"),
        lambda text: text.replace('"sound"', '"overrun"'),
        lambda text: text.replace('"format": 1', '"format": 2'),
        lambda text: json.dumps(json.loads(text) | {"results": {}}),
        *map(without, ("results", "rules", "scope")),
    ],
)
def test_a_damaged_baseline_is_an_error_even_for_update(project, damage):
    project.record()
    project.baseline.write_text(text := damage(project.baseline.read_text()))
    for run in (project.gate(), project.gate("--update")):
        assert run.code == 2
        assert run.err.startswith("xeprove: error: ci/baseline.json")
    assert project.baseline.read_text() == text


def test_a_baseline_saved_with_a_bom_and_crlf_is_the_same(project):
    project.record()
    project.baseline.write_text(project.baseline.read_text(), encoding="utf-8-sig", newline="\r\n")
    assert "was up to date" in project.record().out


def test_an_unusable_input_is_never_recorded_as_vanished(project):
    project.write("specs/b.yaml", SOUND)
    project.record()
    recorded = project.baseline.read_text()
    project.edit("specs/b.yaml", "shape", "shpae")
    for run in (project.gate(), project.gate("--update")):
        assert run.code == 2
        assert "vanished" not in run.out
    assert project.baseline.read_text() == recorded


def test_a_failed_write_leaves_the_old_baseline(project, monkeypatch):
    def full(path, content):
        path.write_text("half")
        raise OSError(28, "No space left on device")

    project.record()
    recorded = project.baseline.read_text()
    project.write("specs/b.yaml", FAULTY)
    monkeypatch.setattr(Path, "write_bytes", full)
    run = project.gate("--update")
    assert (run.code, "No space left" in run.err) == (2, True)
    assert [path.read_text() for path in Path("ci").iterdir()] == [recorded]

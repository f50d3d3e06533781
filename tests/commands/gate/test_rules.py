import json
import shlex
from pathlib import Path

import pytest
import yaml

from xeprove.commands.gate import jobs

ROOT = Path(__file__).parents[3]
STATIC_START = "place[dim] * tile[dim]"
PICKY = "def accepts(layout, shape):\n    return False\n"
# Sound, and stricter than the reference: it has no wrap-around.
WHOLE_ROUNDS = """def splits_evenly(shape, grid, tile):
    return all(s % (g * t) == 0 for s, g, t in zip(shape, grid, tile))
"""


@pytest.fixture
def rules(project):
    """The path of a copy of the reference rules, recorded in the baseline."""
    Path("specs/a.yaml").unlink()
    project.write("specs/rules.py", project.cli("rules", "reference").out)
    project.record()
    return "specs/rules.py"


def test_one_edited_rule_fails_the_gate_until_the_edit_is_undone(project, rules):
    project.edit(rules, STATIC_START, "place[dim]")
    run = project.gate("--cache", "cache")
    assert run.code == 1
    assert "edited since the baseline: static_coords" in run.out
    assert "error: static-equals-dynamic is refuted" in run.out
    assert "#xegpu.layout<sg_layout = [2], sg_data = [2]> on 2" in run.out
    project.edit(rules, "base[i] + place[dim]", f"base[i] + {STATIC_START}")
    assert project.gate("--cache", "cache").code == 0


def test_a_harmless_refactoring_passes(project, rules):
    project.edit(rules, STATIC_START, "tile[dim] * place[dim]")
    run = project.gate()
    assert run.code == 0
    assert "layout against the baseline" in run.out


def test_comments_are_no_change(project, rules):
    project.edit(rules, "def keep", "# A remark.\n\n\ndef keep")
    run = project.gate()
    assert (run.code, "baseline" in run.out) == (0, False)


def test_a_sound_change_of_meaning_in_an_inherited_file_fails_until_it_is_recorded(project):
    project.write("specs/top.py", 'extends = "../common/base.py"\n')
    project.write("common/base.py", 'extends = "reference"\n')
    project.record()
    project.write("common/base.py", WHOLE_ROUNDS)
    run = project.gate("--format", "json")
    assert run.code == 1
    news = {
        each["check"] for each in run.json["results"] if each["verdict"] != (each["expected"] or "proved")
    }
    assert news == {"layout against the baseline"}
    project.record()
    assert project.gate().code == 0


def test_a_shipped_set_is_gated_by_name_and_by_text(project):
    project.record(paths=["reference"])
    assert project.gate(paths=["reference"]).code == 0
    project.edit(project.baseline, STATIC_START, "place[dim]")
    assert project.gate(paths=["reference"]).code == 1
    assert "did you mean 'llvm22'" in project.gate(paths=["lvm22"]).err


@pytest.mark.parametrize("damage", [{"rules": {}}, {"sources": {"../specs/rules.py": ["def ("]}}])
def test_a_baseline_whose_rules_are_lost_is_damaged(project, rules, damage):
    project.baseline.write_text(json.dumps(json.loads(project.baseline.read_text()) | damage))
    run = project.gate()
    assert (run.code, "damaged" in run.err) == (2, True)


def test_ordinary_python_is_passed_over_and_a_broken_rule_file_is_not(project):
    project.write("specs/generate.py", "import sys\nprint(sys.argv)\n")
    assert "holds no rules: specs/generate.py" in project.record().out
    for broken in (PICKY.replace("accepts", "acepts"), f"import sys\n{PICKY}"):
        project.write("specs/broken.py", broken)
        assert project.gate().code == 2


def test_narrower_options_fail_and_wider_ones_pass(project):
    project.record("--max-rank", 2)
    assert "--max-rank fell from 2 to 1" in project.gate().out
    assert [project.gate("--max-rank", rank).code for rank in (1, 2, 3)] == [1, 0, 0]
    assert project.gate("--max-rank", 2, "--rules", "llvm22").code == 1


def test_a_warm_gate_proves_nothing_again(project, rules, monkeypatch):
    cold = project.gate("--cache", "cache")
    monkeypatch.setattr(jobs, "prove_loaded", lambda *_: pytest.fail("proved again"))
    assert project.gate("--cache", "cache") == cold


def test_a_cached_unknown_is_tried_again_unless_the_baseline_has_it(project, rules, monkeypatch):
    runs = []
    prove = jobs.prove_loaded
    monkeypatch.setattr(jobs, "prove_loaded", lambda *arguments: runs.append(1) or prove(*arguments))
    hurried = ("--cache", "cache", "--timeout", "1e-9")
    assert [project.gate(*hurried).code, project.gate(*hurried).code, len(runs)] == [3, 3, 2]
    assert "recorded as unknown" in project.record(*hurried).out
    assert [project.gate(*hurried).code, len(runs)] == [0, 3]


def test_the_hook_and_the_workflow_run(project):
    (hook,) = yaml.safe_load((ROOT / ".pre-commit-hooks.yaml").read_text())
    command = [*hook["entry"].split()[1:], *hook["args"]]
    assert [project.cli(*command, "--update").code, project.cli(*command).code] == [0, 0]
    steps = yaml.safe_load((ROOT / "docs/github-actions.yml").read_text())["jobs"]["gate"]["steps"]
    (step,) = (each["run"] for each in steps if each.get("name") == "Gate")
    assert project.cli(*shlex.split(step.replace("$GITHUB_STEP_SUMMARY", "summary"))[1:]).code == 0
    assert Path("summary").read_text().startswith("## xeprove: passed")
    assert Path(steps[-1]["with"]["sarif_file"]).exists()

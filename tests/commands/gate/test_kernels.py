import subprocess
import sys
from pathlib import Path

import pytest

MISCOMPILED = (Path(__file__).parents[3] / "reports/inputs/transpose.mlir").read_text()
# With one round for each subgroup, the same kernel is compiled rightly.
SOUND = MISCOMPILED.replace("sg_data = [1, 1]", "sg_data = [2, 2]")
PASS = "xegpu-wg-to-sg-distribute"

# Runs the command line, and then tells whether it read MLIR or started the compiler.
WATCHED = """
import sys
from xeprove.cli import main
started = []
sys.addaudithook(lambda event, details: event == "subprocess.Popen" and started.append(details[0]))
code = main(sys.argv[1:])
print(code, "xdsl" in sys.modules, any("mlir-opt" in program for program in started))
"""


@pytest.fixture(autouse=True)
def compiler(mlir_opt, monkeypatch):
    monkeypatch.setenv("XEPROVE_MLIR_OPT", mlir_opt)


def properties(run):
    return {each["property"] for each in run.json["results"] if each["file"].endswith(".mlir")}


def test_a_kernel_is_checked_and_validated_if_it_names_a_pass_or_the_gate_does(project):
    project.write("specs/k.mlir", SOUND)
    assert {"coverage", "same-behaviour"} <= properties(project.record("--format", "json"))
    project.write("specs/k.mlir", SOUND.partition("\n")[2])
    assert project.gate("--pass", PASS).code == 0
    run = project.gate("--format", "json")
    assert run.code == 1
    assert {"same-behaviour", "still-checked"} & properties(run) == {"still-checked"}


def test_a_folder_of_kernels_is_validated_together_and_cached_apart(project):
    project.write("specs/a.mlir", SOUND)
    project.write("specs/b.mlir", MISCOMPILED)
    (row,) = project.record("--cache", "cache", "--jobs", 2, "--format", "json").json["by_pass"]
    assert (row["pass"], row["proved"], row["refuted"]) == (PASS, 1, 1)
    project.write("specs/a.mlir", MISCOMPILED)
    run = project.gate("--cache", "cache", "--format", "json")
    refuted = [(each["file"], each["expected"]) for each in run.json["results"] if each["passes"]]
    assert (run.code, refuted) == (1, [("specs/a.mlir", None), ("specs/b.mlir", "refuted")])


def test_a_kernel_may_move_but_not_be_miscompiled(project):
    project.write("specs/k.mlir", SOUND)
    project.record("--cache", "cache")
    project.write("specs/k.mlir", f"\n\n\n{SOUND}")
    assert project.gate("--cache", "cache").code == 0
    project.write("specs/k.mlir", MISCOMPILED)
    run = project.gate("--cache", "cache", "--reproducers", "cases")
    assert run.code == 1
    assert "same-behaviour is refuted for 'transpose'" in run.out
    assert project.cli("validate", "cases/transpose-same-behaviour.mlir").code == 1


def test_a_warm_gate_neither_reads_mlir_nor_starts_the_compiler(project, require_tool):
    require_tool("ldd")
    project.write("specs/k.mlir", MISCOMPILED)

    def watched(*options):
        command = [sys.executable, "-c", WATCHED, "gate", "specs", "--baseline=b.json", "--cache=c", *options]
        return subprocess.run(command, capture_output=True, text=True, timeout=120).stdout.splitlines()[-1]

    assert [watched("--update"), watched()] == ["0 True True", "0 False False"]

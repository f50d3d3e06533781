import json
import re
import signal
import subprocess
import sys
from pathlib import Path

import pytest

FOLDERS = {"miscompile": ".", "accepted": "accepted", "crash": "crashes", "refusal": "refusals"}
HEADER = r"// RUN: mlir-opt-22 %s( '?--.+)+\n// IDS: subgroups=\d+ lanes=\d+\n// EXPECTED: .+\n// ACTUAL: "
VERDICTS = {"crash": "compiler-crashed", "refusal": "compiler-refused"}


def command(out, *arguments):
    return [sys.executable, "-m", "xeprove", "hunt", "--out", str(out), *map(str, arguments)]


def files(folder):
    return {str(path.relative_to(folder)): path.read_text() for path in folder.rglob("*") if path.is_file()}


def hunted(out, mlir_opt, *arguments):
    options = ["--kernels", 30, "--seed", 2, "--timeout", 60, "--format", "json", "--mlir-opt", mlir_opt]
    done = subprocess.run(command(out, *options, *arguments), capture_output=True, text=True)
    assert done.returncode == 1, done.stderr
    return json.loads(done.stdout)


@pytest.fixture(scope="module")
def hunt(tmp_path_factory, mlir_opt):
    out = tmp_path_factory.mktemp("hunt")
    return out, hunted(out, mlir_opt)


@pytest.fixture
def fake(tmp_path, mlir_opt):
    """A compiler that reads modules as the real one does, and runs a script in place of one pass."""

    def write(script):
        path = tmp_path / "fake-opt"
        path.write_text(f'#!/bin/sh\ncase "$*" in *wg-to-sg*) {script};; esac\nexec {mlir_opt} "$@"\n')
        path.chmod(0o755)
        return path

    return write


def test_each_reproducer_is_in_the_folder_of_its_class_and_fails_again(hunt, cli, mlir_opt):
    out, report = hunt
    assert {Path(each["file"]) for each in report["results"]} == set(out.rglob("*.mlir"))
    assert "miscompile" in {each["scope"]["class"] for each in report["results"]}
    for result in report["results"]:
        path, bug_class = Path(result["file"]), result["scope"]["class"]
        assert path.parent == out / FOLDERS[bug_class]
        assert re.match(HEADER, path.read_text())
        results = cli("validate", path, "--format", "json", "--mlir-opt", mlir_opt).json["results"]
        (again,) = (each for each in results if each["property"] == "same-behaviour")
        assert again["verdict"] == result["verdict"] == VERDICTS.get(bug_class, "refuted")
        assert again["counterexample"]["line"] == result["counterexample"]["line"]


def test_the_table_accounts_for_every_kernel(hunt):
    table = next(note for note in hunt[1]["notes"] if "tried" in note)
    rows = [list(map(int, line.split()[-6:])) for line in table.splitlines() if line.startswith("  ")]
    assert all(tried == sum(rest) for tried, *rest in rows)
    assert rows[-1][0] == 30
    assert "xegpu.load_nd" in table and "rounds" in table


def test_two_jobs_find_the_same_and_keep_earlier_files(hunt, tmp_path, mlir_opt):
    out, report = hunt
    taken = next(out.glob("*.mlir")).name
    (tmp_path / taken).write_text("my notes")
    again = hunted(tmp_path, mlir_opt, "--jobs", 2)
    assert files(tmp_path)[taken] == "my notes"
    kernels = [sorted(path.read_text() for path in each.rglob("*.mlir")) for each in (tmp_path, out)]
    assert kernels[0] == sorted([*kernels[1], "my notes"])
    assert [note.replace(str(tmp_path), str(out)) for note in again["notes"]] == report["notes"]


def test_an_interrupt_keeps_what_was_found(tmp_path, mlir_opt):
    arguments = command(tmp_path, "--kernels", 100_000, "--mlir-opt", mlir_opt, "--jobs", 2)
    with subprocess.Popen(arguments, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
        first = Path(process.stderr.readline().rstrip().rpartition(": ")[2])
        was_written = first.is_file()
        process.send_signal(signal.SIGINT)
        out, err = process.communicate(timeout=60)
    assert (was_written, process.returncode) == (True, 130)
    assert "distinct bugs" in out and "Traceback" not in err
    assert list(tmp_path.glob("*.mlir"))


def test_a_compiler_that_always_crashes_gives_one_reproducer(cli, tmp_path, fake):
    run = cli("hunt", "--out", tmp_path / "out", "--kernels", 1, "--mlir-opt", fake("kill -SEGV $$"))
    assert run.code == 1
    assert set(files(tmp_path / "out")) == {
        f"crashes/wg-to-sg-distribute--segmentation-fault.{suffix}" for suffix in ("mlir", "md")
    }


def test_a_compiler_that_hangs_does_not_hold_up_the_end(cli, tmp_path, fake):
    run = cli("hunt", "--out", tmp_path / "out", "--seconds", 4, "--mlir-opt", fake("exec sleep 1000"))
    assert run.code == 2
    assert "no kernel was validated" in run.err


def test_the_compiler_runs_under_a_memory_limit(cli, tmp_path, fake):
    cli(
        "hunt", "--out", tmp_path / "out", "--kernels", 1, "--mlir-opt", fake(f"ulimit -d > {tmp_path}/limit")
    )
    assert (tmp_path / "limit").read_text() == f"{2**20}\n"


def test_a_pass_that_the_release_lacks_is_left_out(cli, tmp_path, fake):
    lacking = fake("echo \"Unknown command line argument '--wg'\" >&2; exit 1")
    run = cli("hunt", "--out", tmp_path / "out", "--kernels", 1, "--mlir-opt", lacking)
    assert "lacks --xegpu-wg-to-sg-distribute" in run.out and "  blocking  " in run.out


def test_a_hunt_that_finds_nothing_passes(cli, tmp_path, mlir_opt):
    run = cli("hunt", "--out", tmp_path, "--kernels", 1, "--seed", 0, "--mlir-opt", mlir_opt)
    assert (run.code, files(tmp_path)) == (0, {})


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--seconds", "0"], "--seconds must be a positive number"),
        (["--seconds", "nan"], "--seconds must be a positive number"),
        (["--kernels", "0"], "--kernels must be at least 1"),
        (["--mlir-opt", "absent-opt"], "not a program"),
        (["--mlir-opt", "false"], "fails on an empty module"),
        (["--mlir-opt", "true", "--out", __file__], "is not a folder"),
    ],
)
def test_unusable_options_are_refused(arguments, cause, cli, tmp_path):
    run = cli("hunt", "--out", tmp_path / "out", *arguments)
    assert (run.code, cause in run.err) == (2, True)
    assert not (tmp_path / "out").exists()

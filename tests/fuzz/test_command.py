import json
import re
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from xeprove.fuzz.generator.choices import Scenario
from xeprove.toolchain.release import LLVM_22, Role

FOLDERS = {"miscompile": ".", "accepted": "accepted", "crash": "crashes", "refusal": "refusals"}
HEADER = r"// RUN: mlir-opt-22 %s( '?--.+)+\n// IDS: subgroups=\d+ lanes=\d+\n// EXPECTED: .+\n// ACTUAL: "
LACKS = "echo \"Unknown command line argument '--absent'\" >&2; exit 1"
VERDICTS = {"crash": "compiler-crashed", "refusal": "compiler-refused"}


def command(out, *arguments):
    return [sys.executable, "-m", "xeprove", "hunt", "--out", str(out), *map(str, arguments)]


def files(folder):
    return {str(path.relative_to(folder)): path.read_text() for path in folder.rglob("*") if path.is_file()}


def hunted(out, mlir_opt, *arguments):
    options = ["--kernels", 24, "--seed", 2, "--timeout", 60, "--format", "json", "--mlir-opt", mlir_opt]
    done = subprocess.run(command(out, *options, *arguments), capture_output=True, text=True)
    assert done.returncode == 1, done.stderr
    return json.loads(done.stdout)


def with_one_pass(path, real, name):
    """A build of the real compiler that has only one of the hunted passes."""
    others = "|".join(f"*--{each}*" for each in LLVM_22.passes.values() if each != name)
    path.write_text(f'#!/bin/sh\ncase "$*" in {others}) {LACKS};; esac\nexec {real} "$@"\n')
    path.chmod(0o755)
    return path


@pytest.fixture(scope="module")
def narrow_opt(tmp_path_factory, mlir_opt):
    """All kernels go to the workgroup pass, so that a few are enough to find a miscompile."""
    path = tmp_path_factory.mktemp("bin") / "mlir-opt-22"
    return with_one_pass(path, mlir_opt, LLVM_22.passes[Role.WORKGROUP])


@pytest.fixture(scope="module")
def hunt(tmp_path_factory, narrow_opt):
    out = tmp_path_factory.mktemp("hunt")
    return out, hunted(out, narrow_opt)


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
    assert rows[-1][0] == 24
    assert "xegpu.load_nd" in table and "rounds" in table


def test_two_jobs_find_the_same_and_keep_earlier_files(hunt, tmp_path, narrow_opt):
    out, report = hunt
    taken = next(out.glob("*.mlir")).name
    (tmp_path / taken).write_text("my notes")
    again = hunted(tmp_path, narrow_opt, "--jobs", 2)
    assert files(tmp_path)[taken] == "my notes"
    kernels = [sorted(path.read_text() for path in each.rglob("*.mlir")) for each in (tmp_path, out)]
    assert kernels[0] == sorted([*kernels[1], "my notes"])
    assert [note.replace(str(tmp_path), str(out)) for note in again["notes"]] == report["notes"]


def test_a_cluster_of_two_workers_writes_the_same_files(hunt, tmp_path, narrow_opt):
    cluster = pytest.importorskip("tests.runner.test_cluster")
    with cluster.local_cluster(2) as running:
        hunted(tmp_path, narrow_opt, "--scheduler", running.scheduler_address)
    assert files(tmp_path) == files(hunt[0])


def test_every_pass_of_a_release_is_hunted(release, compiler, cli, tmp_path):
    scenarios = [each for each in Scenario if each.is_in(release)]
    options = ("--kernels", len(scenarios), "--format", "json", "--mlir-opt", compiler(release.major))
    table = next(note for note in cli("hunt", "--out", tmp_path, *options).json["notes"] if "tried" in note)
    rows = [line.rsplit(maxsplit=6)[0].strip() for line in table.partition("\npasses")[2].splitlines()[1:-1]]
    assert len(rows) == len(scenarios)
    assert all(name.removeprefix("xegpu-") in " ".join(rows) for name in release.passes.values())


def test_against_itself_a_compiler_has_no_regression(hunt, cli, tmp_path, narrow_opt):
    options = ("--kernels", 24, "--seed", 2, "--timeout", 60, "--mlir-opt", narrow_opt)
    run = cli("hunt", "--out", tmp_path, *options, "--against", narrow_opt)
    assert files(hunt[0]) and (run.code, files(tmp_path)) == (0, {})
    assert re.search(r"does no better: [1-9]\d* refuted", " ".join(run.out.split()))


def test_against_an_older_compiler_a_new_crash_is_kept(cli, tmp_path, fake, mlir_opt):
    options = ("--kernels", 1, "--format", "json", "--mlir-opt", fake("kill -SEGV $$"))
    run = cli("hunt", "--out", tmp_path / "out", *options, "--against", mlir_opt)
    (result,) = run.json["results"]
    assert (run.code, result["verdict"], result["previous"]) == (1, "compiler-crashed", "proved")
    assert "This is a regression" in Path(result["file"]).with_suffix(".md").read_text()


def test_a_bug_of_a_pass_that_the_older_compiler_lacks_is_kept(cli, tmp_path, fake, mlir_opt):
    older = with_one_pass(tmp_path / "older", mlir_opt, LLVM_22.passes[Role.BLOCKING])
    options = ("--kernels", 1, "--format", "json", "--mlir-opt", fake("kill -SEGV $$"))
    (result,) = cli("hunt", "--out", tmp_path / "out", *options, "--against", older).json["results"]
    assert (result["verdict"], result.get("previous")) == ("compiler-crashed", None)


def test_an_interrupt_keeps_what_was_found(tmp_path, narrow_opt):
    arguments = command(tmp_path, "--kernels", 100_000, "--mlir-opt", narrow_opt, "--jobs", 2)
    with subprocess.Popen(arguments, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
        first = Path(process.stderr.readline().rstrip().rpartition(": ")[2])
        was_written = first.is_file()
        process.send_signal(signal.SIGINT)
        out, err = process.communicate(timeout=60)
    assert (was_written, process.returncode) == (True, 130)
    assert "distinct bugs" in out and "Traceback" not in err
    assert list(tmp_path.rglob("*.mlir"))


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
        "hunt",
        "--out",
        tmp_path / "out",
        "--kernels",
        1,
        "--mlir-opt",
        fake(f"cat > /dev/null; ulimit -d >> {tmp_path}/limit"),
    )
    assert (tmp_path / "limit").read_text().split()[-1] == str(2**20)


def test_a_pass_that_the_release_lacks_is_left_out(cli, tmp_path, fake):
    lacking = fake(LACKS)
    run = cli("hunt", "--out", tmp_path / "out", "--kernels", 1, "--mlir-opt", lacking)
    assert "lacks --xegpu-wg-to-sg-distribute" in run.out and "  blocking  " in run.out


def test_a_hunt_that_finds_nothing_passes(cli, tmp_path, fake):
    harmless = fake('set -- $(echo "$*" | sed s/xegpu-wg-to-sg-distribute/symbol-dce/)')
    run = cli("hunt", "--out", tmp_path / "out", "--kernels", 1, "--mlir-opt", harmless)
    assert (run.code, files(tmp_path / "out")) == (0, {})


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--seconds", "0"], "--seconds must be a positive number"),
        (["--seconds", "nan"], "--seconds must be a positive number"),
        (["--kernels", "0"], "--kernels must be at least 1"),
        (["--mlir-opt", "absent-opt"], "not a program"),
        (["--mlir-opt", "true", "--against", "absent-opt"], "--against names 'absent-opt'"),
        (["--mlir-opt", "true", "--against", "false"], "fails on an empty module"),
        (["--mlir-opt", "false"], "fails on an empty module"),
        (["--mlir-opt", "true", "--out", __file__], "is not a folder"),
    ],
)
def test_unusable_options_are_refused(arguments, cause, cli, tmp_path):
    run = cli("hunt", "--out", tmp_path / "out", *arguments)
    assert (run.code, cause in run.err) == (2, True)
    assert not (tmp_path / "out").exists()

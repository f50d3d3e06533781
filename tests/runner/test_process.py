"""The program as a process: its start, its standard streams, and the signals that end a hunt."""

import json
import os
import resource
import signal
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
ENVIRONMENT = {**os.environ, "PYTHONPATH": str(ROOT), "PYTHONDONTWRITEBYTECODE": "1"}
XEPROVE = [sys.executable, "-m", "xeprove"]

# The installed script, with Ctrl-C pressed as the module in its first argument is imported.
INTERRUPTED_START = """
import os, sys
module = sys.argv.pop(1)
before = set(sys.modules)
from xeprove.cli import program
assert set(sys.modules) - before == {"xeprove", "xeprove.cli"}
sys.addaudithook(lambda event, what: event == "import" and what[0] == module and os.kill(os.getpid(), 2))
sys.exit(program())
"""


def run(*command, environment=(), **options):
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "timeout": 60, **options}
    done = subprocess.run(list(map(str, command)), text=True, env=ENVIRONMENT | dict(environment), **options)
    assert "Traceback" not in done.stderr
    return done


@pytest.fixture
def spec(tmp_path):
    (path := tmp_path / "spec.yaml").write_text("shape: 16\nlayout: {sg_layout: 2, sg_data: 8}\n")
    return path


@pytest.mark.parametrize("module", ["signal", "argparse", "xeprove.results.verdict", "z3"])
def test_an_interrupt_during_start_up(spec, module):
    # Unknown sizes make the check ask Z3, which is imported only then.
    spec.write_text("params: n\nassume: n % 16 == 0\nshape: n\nlayout: {sg_layout: 2, sg_data: 8}\n")
    done = run(sys.executable, "-c", INTERRUPTED_START, module, "check", spec)
    assert (done.returncode, done.stdout) == (130, "")


@pytest.mark.parametrize(
    ("closed", "arguments", "code", "message"),
    [
        (0, "check -", 2, "standard input is closed"),
        (1, "check {spec}", 2, "standard output is closed"),
        (1, "rules", 2, "cannot write"),
        (1, "check {spec} --jobs 2 --output {spec}.txt", 0, ""),
        (2, "check {spec} {spec}.absent --format json", 2, ""),
    ],
)
def test_a_closed_standard_stream(spec, closed, arguments, code, message):
    words = [word.format(spec=spec) for word in arguments.split()]
    done = run(*XEPROVE, *words, preexec_fn=lambda: os.close(closed))
    assert done.returncode == code
    assert message in done.stderr
    assert closed != 2 or json.loads(done.stdout)["exit"] == code


@pytest.mark.parametrize("arguments", ["check {spec}", "rules reference", "--help"])
def test_unbuffered_output_that_a_full_disk_cuts_short_is_an_error(spec, tmp_path, arguments):
    with open(tmp_path / "out", "w") as out:
        done = run(
            *XEPROVE,
            *(word.format(spec=spec) for word in arguments.split()),
            environment={"PYTHONUNBUFFERED": "1"},
            stdout=out,
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (64, 64)),
        )
    assert (done.returncode, done.stderr) == (2, "xeprove: error: cannot write: File too large\n")


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux can shrink a pipe")
def test_unbuffered_output_that_a_closed_pipe_cuts_short_is_an_error():
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "bufsize": 0, "pipesize": 4096}
    environment = ENVIRONMENT | {"PYTHONUNBUFFERED": "1"}
    with subprocess.Popen([*XEPROVE, "rules", "reference"], env=environment, **options) as process:
        process.stdout.read(1)
        process.stdout.close()
        assert process.wait(60) == 141


def test_an_input_on_standard_input_is_not_replaced(tmp_path):
    (kernel := tmp_path / "k.mlir").write_text("module {}\n")
    with kernel.open() as source:
        done = run(*XEPROVE, "check", "-", "--output", kernel, stdin=source)
    assert (done.returncode, kernel.read_text()) == (2, "module {}\n")


@pytest.mark.parametrize(("number", "jobs"), [(signal.SIGTERM, 2), (signal.SIGHUP, 1)])
def test_a_hunt_that_is_ended_from_outside_reports_what_it_found(mlir_opt, tmp_path, number, jobs):
    options = ["--seconds", "600", "--jobs", str(jobs), "--format", "json", "--mlir-opt", mlir_opt]
    with subprocess.Popen(
        [*XEPROVE, "hunt", "--out", str(tmp_path), *options],
        env=ENVIRONMENT,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        process_group=0,
    ) as process:
        try:
            assert any(b".mlir" in line for line in process.stderr)
            # As `timeout` does: first to the command, and then to its group.
            os.kill(process.pid, number)
            os.killpg(process.pid, number)
            out, _ = process.communicate(timeout=120)
        finally:
            process.kill()
    assert process.returncode == 128 + number
    files = [Path(each["file"]) for each in json.loads(out)["results"]]
    assert files and all(file.is_file() for file in files)

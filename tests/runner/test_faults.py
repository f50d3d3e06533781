"""What stops a command from outside, seen as a shell sees it."""

import os
import pty
import signal
import subprocess
import sys
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil
import pytest

from tests.runner.tasks import eventually, hanging_compiler, is_running

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs /proc and /dev/full")

# A command like any other, whose job is the expression in its first argument.
COMMAND = """
import argparse, sys
from tests.report.samples import *
from tests.runner.tasks import *
from xeprove.cli import failures, options
from xeprove.runner.workers import Workers

def job(settings):
    with Workers(settings) as workers:
        return Report(tuple(workers.run(eval(sys.argv[1]), "[red]label")))

parser = argparse.ArgumentParser()
options.add_common(parser)
sys.exit(failures.guarded(lambda: options.deliver(parser.parse_args(sys.argv[2:]), job)))
"""
PROVED = "[Echo(result())] * 2"


@contextmanager
def started(tasks, *arguments, **options):
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **options}
    command = [sys.executable, "-c", COMMAND, tasks, *map(str, arguments)]
    with subprocess.Popen(
        command, cwd=Path(__file__).parents[2], text=True, process_group=0, **options
    ) as process:
        try:
            yield process
        finally:
            process.kill()


def ended(process):
    out, err = process.communicate(timeout=60)
    assert "Traceback" not in err
    return process.returncode, out, err


def run(tasks, *arguments, **options):
    with started(tasks, *arguments, **options) as process:
        return ended(process)


@pytest.mark.parametrize(
    ("jobs", "stop", "code", "message"),
    [
        (1, lambda pid: os.killpg(pid, signal.SIGINT), 130, "xeprove: interrupted\n"),
        (2, lambda pid: os.killpg(pid, signal.SIGINT), 130, "xeprove: interrupted\n"),
        (2, lambda pid: os.kill(pid, signal.SIGTERM), 143, "xeprove: terminated\n"),
        (2, lambda pid: os.killpg(pid, signal.SIGHUP), 129, "xeprove: hung up\n"),
        (2, lambda pid: os.kill(pid, signal.SIGKILL), -9, ""),
    ],
)
def test_a_signal_ends_every_process_and_reports_nothing(tmp_path, jobs, stop, code, message):
    tool, noted = hanging_compiler(tmp_path)
    with started(f"[Compile({tool!r})] * 2", "--jobs", jobs, "--output", tmp_path / "report") as process:
        eventually(lambda: noted.exists() and len(noted.read_text().split()) == jobs)
        family = [child.pid for child in psutil.Process(process.pid).children(recursive=True)]
        stop(process.pid)
        assert ended(process) == (code, "", message)
    eventually(lambda: not any(map(is_running, family)), 10)
    assert not (tmp_path / "report").exists()


@pytest.mark.parametrize("number", [2, 15])
def test_a_signal_stops_a_running_query(number):
    assert run(f"[Fermat({number})]")[:2] == (128 + number, "")


def test_an_interrupt_inside_a_finalizer_is_not_lost():
    assert run("[InterruptFinalizer(), Echo(result(), 30)]") == (130, "", "xeprove: interrupted\n")


@pytest.mark.parametrize("task", ["Fail('killed')", "KilledWhileAnswering()"])
def test_a_killed_worker_is_no_proof(task):
    code, out, err = run(f"[Echo(result()), {task}]", "--jobs", 2)
    assert (code, out) == (4, "")
    assert "a worker process was killed" in err


@pytest.mark.parametrize("jobs", [1, 2])
def test_an_unexpected_exception_is_our_fault(jobs):
    code, out, err = run("[Echo(result()), Fail('bug')]", "--jobs", jobs)
    assert (code, out) == (4, "")
    assert "internal error: KeyError: 'a bug'" in err


def test_a_full_standard_output():
    with open("/dev/full", "w") as full:
        assert run(PROVED, stdout=full) == (
            2,
            None,
            "xeprove: error: cannot write: No space left on device\n",
        )


def test_a_full_disk_leaves_the_old_report_and_the_others_are_still_written(tmp_path):
    import resource

    (report := tmp_path / "report.json").write_text("before")
    code, out, err = run(
        PROVED,
        f"--report=json={report}",
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (64, 64)),
        env={**os.environ, "PYTHONDONTWRITEBYTECODE": "1"},
    )
    assert code == 2
    assert f"{report}: cannot be written" in err
    assert "2 proved" in out
    assert [path.read_text() for path in tmp_path.iterdir()] == ["before"]


def test_a_closed_pipe():
    reader, writer = os.pipe()
    os.close(reader)
    code, _, err = run(PROVED, stdout=writer)
    os.close(writer)
    assert (code, err) == (141, "xeprove: the output was closed before all of it was written\n")


def on_a_terminal(tasks, **environment):
    ours, theirs = pty.openpty()
    environment = {**os.environ, "TERM": "xterm", "NO_COLOR": "", **environment}
    with (
        started(tasks, stdout=theirs, stderr=theirs, env=environment),
        open(ours, "rb", buffering=0) as screen,
    ):
        os.close(theirs)
        shown = b""
        with suppress(OSError):
            while chunk := screen.read(4096):
                shown += chunk
    return shown.decode()


def test_only_a_long_run_on_a_terminal_has_a_progress_bar():
    slow = "[Echo(result(), 3)]"
    assert "[red]label" in on_a_terminal(slow)
    assert "label" not in on_a_terminal(PROVED)
    assert run("[Echo(result(), 1)]")[2] == ""


def test_only_a_terminal_that_wants_colour_gets_it():
    assert "\x1b[32m" in on_a_terminal(PROVED)
    assert "\x1b" not in on_a_terminal(PROVED, NO_COLOR="1")
    assert "\x1b" not in run(PROVED)[1]

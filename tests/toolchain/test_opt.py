import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from xeprove.results.errors import InputError
from xeprove.toolchain import opt
from xeprove.toolchain.opt import MlirOpt, Status

GOOD = "func.func @f{}() {{\n  return\n}}\n"
BAD = "func.func @f() {\n  %a = arith.nothing\n  return\n}\n"
CRASHING = """
#a = #xegpu.layout<sg_layout = [2], sg_data = [4]>
func.func @k() {
  %i = vector.step {layout_result_0 = #a} : vector<12xindex>
  return
}
"""
PASSES = ["xegpu-wg-to-sg-distribute"]


def script(folder, name, body):
    path = folder / name
    path.write_text(f"#!/bin/sh\n{body}\n")
    path.chmod(0o755)
    return str(path)


def is_running(pid):
    for _ in range(100):
        try:
            if Path(f"/proc/{pid}/stat").read_text().split()[2] == "Z":
                return False
        except OSError:
            return False
        time.sleep(0.02)
    return True


def test_the_flag_comes_before_the_variable_and_the_variable_before_path(tmp_path, monkeypatch):
    named, variable, _, newest = (
        script(tmp_path, name, "") for name in ("a", "b", "mlir-opt-21", "mlir-opt-23")
    )
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setenv(opt.VARIABLE, variable)
    assert opt.find(named).path == named
    assert opt.find().path == variable
    monkeypatch.delenv(opt.VARIABLE)
    assert opt.find().path == newest


def test_a_missing_tool_says_how_to_get_one(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.delenv(opt.VARIABLE, raising=False)
    assert opt.find() is None
    with pytest.raises(InputError, match="mlir-22-tools"):
        opt.require()
    with pytest.raises(InputError, match="--mlir-opt names 'nowhere'"):
        opt.find("nowhere")


def test_a_hang_ends_the_tool_and_its_children(tmp_path):
    tool = MlirOpt(script(tmp_path, "hang", f"sleep 60 & echo $! > {tmp_path}/pid; wait"), timeout=0.5)
    assert tool.run("").status is Status.HUNG
    assert not is_running(int((tmp_path / "pid").read_text()))


def test_an_interrupt_ends_the_tool(tmp_path):
    pid = tmp_path / "pid"
    path = script(tmp_path, "hang", f"cat; echo $$ > {pid}.new; mv {pid}.new {pid}; exec sleep 60")
    program = (
        "import signal; signal.signal(signal.SIGINT, signal.default_int_handler); "
        f"from xeprove.toolchain.opt import MlirOpt; MlirOpt({path!r}).run('')"
    )
    with subprocess.Popen([sys.executable, "-c", program], stderr=subprocess.DEVNULL) as process:
        while not pid.exists() and process.poll() is None:
            time.sleep(0.02)
        os.kill(process.pid, signal.SIGINT)
    assert not is_running(int(pid.read_text()))


def test_a_pass_name_reaches_no_shell(tmp_path):
    tool = MlirOpt(script(tmp_path, "echo", 'printf "%s\\n" "$@"'))
    assert "--a b; $(c)\n" in tool.run("", ["a b; $(c)"]).output


def test_success_refusal_and_crash_are_told_apart(mlir_opt):
    tool = MlirOpt(mlir_opt)
    assert tool.version.startswith("22.")
    assert '"func.return"' in tool.run(GOOD.format(0)).output
    refused = tool.run(BAD)
    assert (refused.status, refused.line) == (Status.REFUSED, 2)
    assert "arith.nothing" in refused.cause
    crashed = tool.run(CRASHING, PASSES)
    assert crashed.status is Status.CRASHED
    assert "segmentation fault" in crashed.cause


def test_an_unknown_pass_is_the_users_error(mlir_opt):
    with pytest.raises(InputError, match="did you mean 'xegpu-blocking'"):
        MlirOpt(mlir_opt).run_many([GOOD.format(0), GOOD.format(1)], ["xegpu-blockin"])


def test_a_batch_survives_crashes_and_agrees_with_single_runs(mlir_opt):
    tool = MlirOpt(mlir_opt)
    texts = [GOOD.format(0), BAD, CRASHING, GOOD.format(1), "// xeprove_fence\n" + BAD, GOOD.format(2), BAD]
    for text, outcome in zip(texts, tool.run_many(texts, PASSES), strict=True):
        alone = tool.run(text, PASSES)
        assert (outcome.status, outcome.cause, outcome.line) == (alone.status, alone.cause, alone.line)
        assert outcome.output.strip().splitlines()[:-1] == alone.output.strip().splitlines()[:-1]


def test_a_batch_takes_few_processes(mlir_opt, tmp_path):
    tool = MlirOpt(script(tmp_path, "count", f'echo >> {tmp_path}/runs; exec {mlir_opt} "$@"'))
    outcomes = tool.run_many([GOOD.format(n) if n % 7 else BAD for n in range(150)])
    assert [outcome.ok for outcome in outcomes] == [n % 7 != 0 for n in range(150)]
    assert (tmp_path / "runs").read_text() == "\n"

import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from xeprove.results.errors import InputError
from xeprove.toolchain import opt, process
from xeprove.toolchain.opt import MlirOpt, Status

GOOD = "func.func @f{}() {{\n  return\n}}\n"
BAD = "func.func @f() {\n  %a = arith.nothing\n  return\n}\n"
CRASHING = "func.func @crash() {\n  return\n}\n"
PASSES = ["cse"]


@pytest.fixture
def fragile(script, mlir_opt, tmp_path):
    """The real compiler, except that it dies on reaching the function `crash`."""
    before = f"sed '/@crash/,$d' {tmp_path}/input | {mlir_opt} \"$@\""
    body = f"cat > {tmp_path}/input; {before}; code=$?; grep -q @crash {tmp_path}/input && kill -s SEGV $$"
    return MlirOpt(script("fragile", f"{body}; exit $code"))


def is_running(pid):
    for _ in range(100):
        try:
            if Path(f"/proc/{pid}/stat").read_text().split()[2] == "Z":
                return False
        except OSError:
            return False
        time.sleep(0.02)
    return True


def test_the_flag_comes_before_the_variable_and_the_variable_before_path(script, tmp_path, monkeypatch):
    named, variable, _, newest = (script(name, "") for name in ("a", "b", "mlir-opt-21", "mlir-opt-23"))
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


def test_a_hang_ends_the_tool_and_its_children(script, tmp_path):
    tool = MlirOpt(script("hang", f"sleep 60 & echo $! > {tmp_path}/pid; wait"), timeout=0.5)
    assert tool.run("").status is Status.HUNG
    assert not is_running(int((tmp_path / "pid").read_text()))


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGKILL])
def test_the_tool_and_its_children_end_with_xeprove(number, script, tmp_path):
    pid = tmp_path / "pid"
    path = script("hang", f"cat; sleep 60 & echo $! > {pid}.new; mv {pid}.new {pid}; wait")
    program = (
        "import signal; signal.signal(signal.SIGINT, signal.default_int_handler); "
        f"from xeprove.toolchain.opt import MlirOpt; MlirOpt({path!r}).run('')"
    )
    with subprocess.Popen([sys.executable, "-c", program], stderr=subprocess.DEVNULL) as running:
        while not pid.exists() and running.poll() is None:
            time.sleep(0.02)
        os.kill(running.pid, number)
    assert not is_running(int(pid.read_text()))


def test_a_pass_name_reaches_no_shell(script, tmp_path):
    tool = MlirOpt(script("echo", 'printf "%s\\n" "$@"'))
    assert "--a b; $(c)\n" in tool.run("", ["a b; $(c)"]).output


def test_success_refusal_and_crash_are_told_apart(fragile):
    tool = fragile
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


def test_a_batch_survives_crashes_and_agrees_with_single_runs(fragile):
    tool = fragile
    texts = [GOOD.format(0), BAD, CRASHING, GOOD.format(1), "// xeprove_fence\n" + BAD, GOOD.format(2), BAD]
    for text, outcome in zip(texts, tool.run_many(texts, PASSES), strict=True):
        alone = tool.run(text, PASSES)
        assert (outcome.status, outcome.cause, outcome.line) == (alone.status, alone.cause, alone.line)
        assert outcome.output.strip().splitlines()[:-1] == alone.output.strip().splitlines()[:-1]


def test_a_batch_takes_few_processes(script, mlir_opt, tmp_path):
    tool = MlirOpt(script("count", f'echo >> {tmp_path}/runs; exec {mlir_opt} "$@"'))
    outcomes = tool.run_many([GOOD.format(n) if n % 7 else BAD for n in range(150)])
    assert [outcome.ok for outcome in outcomes] == [n % 7 != 0 for n in range(150)]
    assert (tmp_path / "runs").read_text() == "\n"


@pytest.mark.parametrize(
    ("versions", "chosen"),
    [
        ({"-22": 22, "-23": 23, "-24": 24, "-25": 25}, "-23"),
        ({"-22": 22, "-24": 24}, "-24"),
        ({"": 22, "-23": 23}, ""),
        ({"": 18, "-22": 22, "-25": 25}, "-22"),
        ({"-21": 21, "-25": 25}, "-25"),
    ],
)
def test_a_supported_release_is_preferred_and_named(versions, chosen, script, tmp_path, monkeypatch):
    for suffix, major in versions.items():
        script(f"mlir-opt{suffix}", f"echo LLVM version {major}.1.0")
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.delenv(opt.VARIABLE, raising=False)
    choice, *remarks = opt.report_on(opt.find()).notes
    assert f"using mlir-opt{chosen};" in choice
    assert ["treated as LLVM main" in remark for remark in remarks] == ([True] if chosen == "-25" else [])


@pytest.mark.parametrize("stream", [1, 2])
def test_a_flood_of_output_is_cut_off(stream, script, monkeypatch):
    monkeypatch.setattr(process, "MAX_OUTPUT_BYTES", 2**20)
    outcome = MlirOpt(script("flood", f"exec yes again >&{stream}")).run("")
    assert (outcome.status, "more than the limit" in outcome.cause) == (Status.CRASHED, True)
    assert len(outcome.diagnostics) < 4 * 2**20


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux can limit another process")
def test_memory_is_limited_unless_that_is_lifted_or_stops_a_sanitizer(script, monkeypatch):
    tool = MlirOpt(script("limit", "cat; ulimit -d"))
    monkeypatch.setenv(process.MEMORY_VARIABLE, "0")
    lifted = tool.run("").output
    monkeypatch.setenv(process.MEMORY_VARIABLE, "0.5")
    assert tool.run("").output == f"{2**19}\n" != lifted
    refusal = "echo '==1==ERROR: AddressSanitizer failed to allocate' >&2; exit 1"
    sanitized = script("asan", f'cat; if [ "$(ulimit -d)" = {2**19} ]; then {refusal}; fi; ulimit -d')
    assert MlirOpt(sanitized).run("").output == lifted

"""`validate` over folders, RUN lines and pipelines, and with compilers that misbehave."""

import errno
import os
import signal
import threading
from pathlib import Path

import pytest

import xeprove
from tests.toolchain.headers import read_header
from tests.validation.recording import DATA
from xeprove.runner.keys import Keys, NoKeyError
from xeprove.toolchain import opt
from xeprove.toolchain.passes import steps_of
from xeprove.validation.history import step_options
from xeprove.validation.pair import Options
from xeprove.validation.pipeline import StepProof

WORKGROUP = "xegpu-wg-to-sg-distribute"
LANE = "xegpu-sg-to-lane-distribute"
RIGHT, WRONG = (
    "".join(line for line in (DATA / kind / "transpose-round-robin.mlir").open() if not line.startswith("//"))
    for kind in ("correct", "miscompiled")
)
RUN = f"// RUN: mlir-opt %s --{WORKGROUP}\n"
COPY = """#l = #xegpu.layout<sg_layout = [2, 1], sg_data = [8, 16], inst_data = [8, 16]>
gpu.module @m [#xevm.target<chip = "pvc">] {
  gpu.func @k(%src: memref<16x16xf32>, %dst: memref<16x16xf32>) kernel {
    %from = xegpu.create_nd_tdesc %src : memref<16x16xf32> -> !xegpu.tensor_desc<16x16xf32, #l>
    %v = xegpu.load_nd %from[0, 0] <{layout = #l}> : !xegpu.tensor_desc<16x16xf32, #l> -> vector<16x16xf32>
    %to = xegpu.create_nd_tdesc %dst : memref<16x16xf32> -> !xegpu.tensor_desc<16x16xf32, #l>
    xegpu.store_nd %v, %to[0, 0] <{layout = #l}> : vector<16x16xf32>, !xegpu.tensor_desc<16x16xf32, #l>
    gpu.return
  }
}
"""
PROGRAM = f"""{COPY.partition(chr(10))[0]}
module attributes {{gpu.container_module}} {{
{COPY.partition(chr(10))[2]}
func.func private @show(f32)
func.func @main(%a: memref<16x16xf32>, %b: memref<16x16xf32>) {{
  %c1 = arith.constant 1 : index
  %c32 = arith.constant 32 : index
  %again = arith.constant 1 : index
  gpu.launch_func @m::@k blocks in (%c1, %c1, %again) threads in (%c32, %c1, %c1)
    args(%a : memref<16x16xf32>, %b : memref<16x16xf32>)
  %row = vector.load %b[%c1, %c1] : memref<16x16xf32>, vector<8xf32>
  %sum = vector.reduction <add>, %row : vector<8xf32> into f32
  call @show(%sum) : (f32) -> ()
  return
}}
}}
"""


@pytest.fixture
def write(tmp_path):
    def written(text, name="k.mlir"):
        (path := tmp_path / "suite" / name).parent.mkdir(exist_ok=True)
        path.write_text(text)
        return path

    return written


def verdicts(report):
    return [(Path(result.file).stem, result.verdict) for result in report.results]


def test_a_folder_lists_all_that_is_not_validated(write, recorded):
    write(RUN + RIGHT, "a.mlir")
    write("// RUN: mlir-opt %s --cse\n// RUN: mlir-opt %s | FileCheck %s\n" + RUN + WRONG, "b.mlir")
    write(RIGHT, "c.mlir")
    folder = write(RUN + "// expected-error@+1 {{unknown}}\nbad\n", "d.mlir").parent
    report = xeprove.validate(folder)
    assert verdicts(report) == [
        ("a", "proved"),
        ("b", "proved"),
        ("b", "refuted"),
        ("c", "unsupported"),
        ("d", "unsupported"),
    ]
    assert [step.changed for step in report.results[1].passes] == [False]
    assert (report.exit_code, report.errors) == (1, ())
    assert [note.removeprefix(f"{folder}/") for note in report.notes] == [
        "b.mlir:2: this RUN line is not validated: it runs no pass",
        "d.mlir:1: this module is not validated: it expects an error",
    ]


def test_a_pass_that_a_header_may_not_name_is_listed_and_stops_no_nightly_run(write, mlir_opt, tmp_path):
    snapshot = f"// RUN: mlir-opt %s --snapshot-op-locations=filename={tmp_path}/out\n"
    write(snapshot + RIGHT, "b.mlir")
    folder = write(RUN + RIGHT, "a.mlir").parent
    report = xeprove.validate(folder, mlir_opt=mlir_opt)
    assert (verdicts(report), report.exit_code) == ([("a", "proved"), ("b", "unsupported")], 3)
    assert xeprove.validate(folder, mlir_opt=mlir_opt, against=mlir_opt).exit_code == 0
    assert not (tmp_path / "out").exists()


def test_an_unusable_file_hides_no_other(write, recorded, tmp_path):
    refused = write(f"// RUN: mlir-opt %s --cse -o {tmp_path}/out\n" + RIGHT, "a.mlir")
    pasted = write(RUN + RIGHT.replace("gpu.return", "\u00a0gpu.return"), "b.mlir")
    report = xeprove.validate(refused, pasted, write(RUN + RIGHT, "c.mlir"))
    assert (verdicts(report), report.exit_code) == ([("c", "proved")], 2)
    assert not (tmp_path / "out").exists()
    assert "no-break space" in report.errors[1].cause
    assert "gpu.return" in pasted.read_text().splitlines()[report.errors[1].line - 1]


def test_modules_that_are_not_split_share_their_aliases(write, recorded):
    assert verdicts(xeprove.validate(write(RUN + COPY.replace("\n", "\n// -----\n", 1)))) == [("k", "proved")]


def test_an_unregistered_op_costs_no_other_function(write, recorded):
    other = 'gpu.module @n { gpu.func @f() { "some.op"() : () -> ()\n gpu.return } }'
    assert xeprove.validate(write(RUN + WRONG + other)).results[0].verdict == "refuted"


@pytest.mark.parametrize(
    ("passes", "levels"),
    [
        (["cse"], [(None, None, True)]),
        (
            ["cse", LANE, "cse"],
            [("subgroup", "subgroup", True), ("subgroup", "lane", False), ("lane", "lane", True)],
        ),
        ([WORKGROUP, WORKGROUP], [("workgroup", "subgroup", False), ("subgroup", "subgroup", True)]),
        ([f"test-{LANE}"], [("subgroup", "lane", False)]),
        (["xegpu-new-distribute", "cse"], [(None, None, False), (None, None, True)]),
    ],
)
def test_each_step_gets_its_levels(passes, levels):
    found = step_options(steps_of(passes).steps, Options())
    assert [(step.source_level, step.target_level, step.keeps_level) for step in found] == levels


@pytest.mark.parametrize("major", [22, 23, 24])
def test_the_pipeline_is_followed_to_xevm_beside_host_code(major, compiler, write):
    report = xeprove.validate(write(PROGRAM), pipeline="workgroup", mlir_opt=compiler(major))
    (result,) = [result for result in report.results if result.property == "same-behaviour"]
    steps = {step.name: step for step in result.passes}
    assert (result.check, result.scope["stopped_after"]) == ("k", "convert-xegpu-to-xevm")
    assert (steps[WORKGROUP].verdict, steps[WORKGROUP].changed) == ("proved", True)
    assert result.passes[-1].changed
    assert report.notes[-1].endswith("host code is not validated: @main")


def test_a_pass_is_kept_from_host_code(compiler, write):
    passes = ["xegpu-propagate-layout=layout-kind=subgroup", WORKGROUP, "xegpu-vector-linearize"]
    report = xeprove.validate(write(PROGRAM), passes=passes, mlir_opt=compiler(23))
    assert [(result.check, result.property, result.verdict) for result in report.results] == [
        ("k", "same-behaviour", "proved"),
        ("k", "consistent-layouts", "proved"),
    ]


def test_a_reproducer_is_the_input_of_the_guilty_pass(write, recorded):
    unused = WRONG.replace("gpu.return", "%unused = arith.constant 77 : i32\n gpu.return")
    (result,) = xeprove.validate(write(unused), passes=["cse", WORKGROUP, "canonicalize"]).results
    assert [step.verdict for step in result.passes][:2] == ["proved", "refuted"]
    assert "vector.transpose" in unused.splitlines()[result.counterexample.values["line"] - 1]
    text = result.counterexample.reproducers["mlir"]
    assert read_header(text, "").passes == (WORKGROUP,)
    assert "77" not in text
    (again,) = xeprove.validate(write(text, "again.mlir")).results
    assert again.counterexample.values["cell"] == result.counterexample.values["cell"]


def test_what_a_pass_left_behind_is_a_warning(write, mlir_opt, script):
    idle = script("idle", f'exec {mlir_opt} $(echo "$@" | sed s/{WORKGROUP}/cse/)')
    (result,) = xeprove.validate(write(RUN + COPY), mlir_opt=idle).results
    assert result.warnings == (f"{WORKGROUP} left sg_layout in a layout (xegpu.create_nd_tdesc, line 5)",)


def test_a_cast_that_nothing_can_lower_is_a_bug_of_the_pass(write, recorded):
    text = COPY.replace("sg_layout = [2, 1], sg_data = [8, 16], ", "").replace("%src :", "%src[0, 0] :")
    (result,) = xeprove.validate(write(text), passes="xegpu-blocking").results
    assert result.verdict == "compiler-refused"
    assert "a bug of the pass" in result.message


def test_wrong_layouts_are_refuted_although_they_change_no_value(write, recorded):
    plain = COPY.replace(", #l>", ">").replace(" <{layout = #l}>", "").partition("\n")[2]
    across = "#xegpu.layout<lane_layout = [16, 1], lane_data = [1, 1]>"
    along = "#l = #xegpu.layout<lane_layout = [1, 16], lane_data = [1, 1]>\n" + COPY.partition("\n")[2]
    lines = along.splitlines()
    crossed = "\n".join([*lines[:5], *(line.replace("#l", across) for line in lines[5:])])
    for after, verdict in ((along, "proved"), (crossed, "refuted")):
        report = xeprove.validate(write(plain), after=write(after, "after.mlir"))
        assert [(result.property, result.verdict) for result in report.results] == [
            ("same-behaviour", "proved"),
            ("consistent-layouts", verdict),
        ]


@pytest.mark.parametrize(("memory", "verdict"), [("16x16xf32>", "proved"), ("16x18xf32>", "refuted")])
def test_a_target_adds_the_limits_of_the_hardware(memory, verdict, write, recorded):
    path = write(RUN + COPY.replace("memref<16x16xf32>", f"memref<{memory}"))
    limits = xeprove.validate(path, target="pvc").results[-1]
    assert (limits.property, limits.verdict) == ("hardware-limits", verdict)


def test_against_an_older_compiler_only_what_got_worse_fails(write, mlir_opt, script):
    write(RUN + "bad\n", "c.mlir")
    write(RUN + WRONG, "b.mlir")
    folder = write(RUN + RIGHT, "a.mlir").parent
    assert xeprove.validate(folder, mlir_opt=mlir_opt, against=mlir_opt).exit_code == 0
    patched = script(
        "patched", f'{mlir_opt} "$@" | sed s/index.remu/index.divu/g\\;s/arith.remui/arith.divui/g'
    )
    report = xeprove.validate(folder / "a.mlir", mlir_opt=patched, against=mlir_opt)
    assert (report.exit_code, report.results[0].previous) == (1, "proved")


@pytest.mark.parametrize("ending", ["kill -s KILL $$", "exit 0", "exit 1"])
def test_a_compiler_that_dies_midway_proves_nothing(ending, write, mlir_opt, script, tmp_path):
    cut = f'{mlir_opt} "$@" 2>&1 >/dev/null | sed /stage-9/q >&2; {ending}'
    dying = script("dying", f'case "$*" in *{WORKGROUP}*) {cut};; esac; exec {mlir_opt} "$@"')
    report = xeprove.validate(write(COPY), pipeline="workgroup", target="pvc", mlir_opt=dying)
    assert report.results
    assert "proved" not in {result.verdict for result in report.results}


@pytest.mark.parametrize("fault", ["killed worker", "full disk"])
def test_a_step_that_is_lost_midway_proves_nothing(fault, write, recorded, cli, tmp_path, monkeypatch):
    prove, parent = StepProof.__call__, os.getpid()

    def failing(proof, *arguments):
        if proof.step.name != "xegpu-blocking":
            return prove(proof, *arguments)
        if fault == "killed worker" and os.getpid() != parent:
            os.kill(os.getpid(), signal.SIGKILL)
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    monkeypatch.setattr(StepProof, "__call__", failing)
    # Only a fork inherits the fault, and workers are forked only while no other thread runs.
    monkeypatch.setattr(threading, "active_count", lambda: 1)
    run = cli("validate", write(COPY), "--pipeline=workgroup", "--jobs=2", "--cache", tmp_path / "cache")
    assert (run.code, run.out) == (4 if fault == "killed worker" else 2, "")


def test_a_second_run_proves_nothing_again_even_behind_a_script(
    write, mlir_opt, script, tmp_path, monkeypatch
):
    tool = script("count", f'echo >> {tmp_path}/runs; exec {mlir_opt} "$@"')
    write(RUN + WRONG, "b.mlir")
    folder = write(RUN + RIGHT, "a.mlir").parent
    first = xeprove.validate(folder, mlir_opt=tool, cache=tmp_path / "cache", jobs=2)
    (tmp_path / "runs").unlink()
    monkeypatch.setattr(StepProof, "__call__", None)
    assert xeprove.validate(folder, mlir_opt=tool, cache=tmp_path / "cache") == first
    assert (tmp_path / "runs").read_text() == "\n\n"


def test_a_second_run_of_the_same_program_compiles_nothing(
    write, mlir_opt, require_tool, tmp_path, monkeypatch
):
    require_tool("ldd")
    path = write(RUN + WRONG)
    first = xeprove.validate(path, mlir_opt=mlir_opt, cache=tmp_path / "cache")
    monkeypatch.setattr(opt.MlirOpt, "run_many", None)
    assert xeprove.validate(path, mlir_opt=mlir_opt, cache=tmp_path / "cache") == first


def test_a_launcher_is_known_by_the_program_that_it_starts(script, require_tool, tmp_path):
    require_tool("ldd")
    (program := tmp_path / "program").write_bytes(Path(require_tool("true")).read_bytes())
    tool = opt.MlirOpt(script("launcher", f'exec {program} "$@"'))
    key = Keys().key(tool)
    assert Keys().key(tool) == key
    os.utime(program, (0, 0))
    assert Keys().key(tool) != key
    program.write_text("#!/bin/sh\n")
    with pytest.raises(NoKeyError):
        Keys().key(tool)


def test_a_default_compiler_gives_way_to_one_that_reads_the_file(write, compiler, tmp_path, monkeypatch):
    for major in (22, 23):
        (tmp_path / f"mlir-opt-{major}").symlink_to(compiler(major))
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.delenv(opt.VARIABLE, raising=False)
    old = COPY.replace(" : memref<16x16xf32> ->", "[0, 0] : memref<16x16xf32> ->")
    old = old.replace("%from[0, 0]", "%from").replace("%to[0, 0]", "%to")
    for text, version in (
        (RUN + COPY, "23"),
        (RUN + old, "22"),
        (RUN.replace("-opt", "-opt-22") + COPY, "22"),
    ):
        report = xeprove.validate(write(text))
        assert (report.tools["mlir-opt"][:2], report.exit_code) == (version, 0)
        assert f"using mlir-opt-{version}" in report.notes[0]
    assert xeprove.validate(write(RUN + old), mlir_opt="mlir-opt-23").exit_code == 2

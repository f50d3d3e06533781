"""`conform --native` and `gate --native`, on LLVM 23 and on copies of it that were made to misbehave."""

import json

import pytest

from xeprove.conformance.native import plugin
from xeprove.conformance.native.headers import include_folders
from xeprove.results.errors import InputError
from xeprove.toolchain.opt import MlirOpt

# The starts of subgroup 1 in the spec's layout, as the plugin prints them.
STARTS = r"\[\[2\],\[6\]\]"


@pytest.fixture
def run(cli, spec, tool):
    return lambda *options, on=tool: cli(
        "conform", spec, "--native", "--format", "json", "--mlir-opt", on, *options
    )


def failures(found):
    results = found.json["results"]
    return {(each["check"], each["property"]): each for each in results if each["verdict"] != "tested"}


def test_a_sound_layout_is_tested_and_never_proved(run):
    found = run()
    assert found.code == 0 and not failures(found)
    assert {each["property"] for each in found.json["results"]} >= {
        "matches-compiler",
        "coverage",
        "in-bounds",
        "non-overlap",
        "static-equals-dynamic",
    }


def test_the_two_paths_differ_for_lanes_under_inst_data(run, spec):
    spec.write_text("name: a\nshape: 2\nlayout: {inst_data: 2, lane_layout: 2}\n")
    ((key, result),) = failures(run()).items()
    assert key == ("a", "static-equals-dynamic")
    assert result["counterexample"]["dynamic"] != result["counterexample"]["static"]


@pytest.mark.parametrize(
    "text",
    [
        "params: [n]\nshape: [n]\nlayout: {sg_layout: 1}",
        "shape: 2x2\nlayout: {sg_layout: 2}",
        "shape: 1048576\nlayout: {sg_layout: 1, sg_data: 1}",
    ],
)
def test_what_the_library_cannot_be_asked_is_unsupported(run, spec, text):
    spec.write_text(text)
    assert run().code == 3


@pytest.mark.parametrize(
    ("starts", "broken"),
    [("[[2],[7]]", {"in-bounds", "coverage"}), ("[[0],[6]]", {"coverage", "non-overlap"})],
)
def test_wrong_answers_fail_the_properties(run, wrapped, starts, broken):
    found = failures(run(on=wrapped(f"| sed 's/{STARTS}/{starts}/'")))
    assert {name for check, name in found if check == "rows"} == broken
    assert found["rows: static_coords", "matches-compiler"]["counterexample"]["id"] == 1


def test_an_answer_that_varies_is_the_librarys_bug_and_no_difference(run, wrapped):
    found = failures(run(on=wrapped(f'| sed "s/{STARTS}/[[2],[$$]]/"')))
    assert set(found) == {("rows", "deterministic")}


def test_a_crash_is_a_finding_with_its_input(run, wrapped):
    found = failures(run(on=wrapped(f"""| sed '/{STARTS}/s/ .*/ {{"signal":11,"said":""}}/'""")))
    result = found["rows", "defined"]
    assert (result["verdict"], result["counterexample"]["shape"]) == ("compiler-crashed", [8])


def test_a_patch_is_judged_by_whether_its_new_answer_is_wrong(run, wrapped, tool):
    patched = wrapped(f"| sed 's/{STARTS}/[[2],[7]]/'")
    broken, mended = run("--against", tool, on=patched), run("--against", patched)
    worse = failures(broken)["rows: dynamic_coords", "no-regression"]
    assert (broken.code, worse["counterexample"]["previous"]) == (1, [[[2], [6]]])
    assert mended.code == 0 and "no property fails on the new answer" in mended.out


def test_a_sound_patch_needs_no_new_rules_unless_they_are_named(run, wrapped, tool):
    patched = wrapped(f"| sed 's/{STARTS}/[[6],[2]]/'")
    assert run("--against", tool, on=patched).code == 0
    assert run("--against", tool, "--rules", "llvm23", on=patched).code == 1


@pytest.mark.parametrize(
    ("before", "after"),
    [
        pytest.param("", "| head -n 1", id="output cut short"),
        pytest.param("", "; kill -s KILL $$", id="killed compiler"),
        pytest.param("", "> /dev/full", id="full disk"),
        pytest.param("", """| sed '2s/ .*/ {"signal":9,"said":""}/'""", id="killed worker of the plugin"),
        pytest.param("exit 0; ", "", id="no output"),
    ],
)
def test_an_interrupted_run_is_never_tested(run, wrapped, short_sweeps, before, after):
    found = run("--sweep", 20, on=wrapped(after, before))
    assert (found.code, found.json["results"]) == (2, [])


def test_a_killed_worker_of_xeprove_is_never_tested(cli, wrapped):
    tool = wrapped("", "kill -s KILL $PPID; ")
    found = cli("conform", "--native", "--sweep", 20, "--jobs", 2, "--mlir-opt", tool)
    assert found.code in (2, 4) and "tested" not in found.out


@pytest.mark.parametrize(
    ("body", "told"),
    [
        (None, "needs a C++ compiler"),
        ("echo 'error: No space left on device' >&2; exit 1", "No space left"),
        ("kill -s KILL $$", "stopped before it finished"),
    ],
)
def test_a_build_that_fails_is_explained_and_not_kept(run, script, tmp_path, monkeypatch, body, told):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    monkeypatch.setenv("CXX", script("c++", body) if body else "no-such-compiler")
    found = run()
    assert (found.code, told in found.err, list(tmp_path.rglob("*.so"))) == (2, True, [])


def test_the_plugin_is_built_again_only_when_a_header_changes(script, tmp_path, monkeypatch):
    header, builds = tmp_path / "a b.h", []
    header.write_text("")
    listing = str(header).replace(" ", "\\ ")
    body = f"""while [ "$1" != -MF ]; do shift; done; printf %s 'plugin: {listing}' > "$2"; : > "$4" """
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    monkeypatch.setenv("CXX", script("c++", body))
    for text in (None, None, "changed"):
        if text:
            header.write_text(text)
        assert plugin.built_plugin([tmp_path], lambda text=text: builds.append(text)).is_file()
    assert builds == [None, "changed"]


def test_the_headers_of_a_build_tree_are_found(script, tmp_path, monkeypatch):
    folders = {
        "build/include": ["llvm/Config/llvm-config.h"],
        "build/tools/mlir/include": ["mlir/Dialect/XeGPU/IR/XeGPUAttrs.h.inc"],
        "llvm/include": ["llvm/ADT/SmallVector.h"],
        "mlir/include": [
            "mlir/Tools/Plugins/PassPlugin.h",
            "mlir/Dialect/XeGPU/Transforms/XeGPULayoutImpl.h",
        ],
    }
    for path in (tmp_path / folder / name for folder, names in folders.items() for name in names):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text('#define LLVM_VERSION_STRING "24.0.0git"')
    (tmp_path / "build/bin").mkdir()
    tool = MlirOpt(script("build/bin/mlir-opt", "echo LLVM version 24.0.0git"))
    with pytest.raises(InputError, match=r"SmallVector\.h was not found.*--include"):
        include_folders(tool)
    settings = [f"{name.upper()}_SOURCE_DIR:STATIC={tmp_path / name}" for name in ("llvm", "mlir")]
    (tmp_path / "build/CMakeCache.txt").write_text("\n".join(settings))
    assert include_folders(tool) == [tmp_path / each for each in folders]
    monkeypatch.setenv("PATH", str(tmp_path / "build/bin"))
    for named in ("mlir-opt", f"'{tool.path}'"):
        assert include_folders(MlirOpt(script("launcher", f'exec {named} "$@"'))) == include_folders(tool)
    other = MlirOpt(script("build/bin/mlir-opt-23", "echo LLVM version 23.1.0"))
    with pytest.raises(InputError, match="is a header of LLVM 24"):
        include_folders(other)


def test_llvm_22_is_refused_with_the_reason(cli, spec, mlir_opt):
    found = cli("conform", spec, "--native", "--mlir-opt", mlir_opt)
    assert found.code == 2 and "LLVM 23 or later" in found.err


def test_the_gate_holds_the_library_to_its_baseline(cli, tool, wrapped, short_sweeps, tmp_path, monkeypatch):
    baseline = tmp_path / "baseline.json"

    def gate(on, *options, sweep=200):
        return cli("gate", "--baseline", baseline, "--native", "--sweep", sweep, "--mlir-opt", on, *options)

    assert gate(tool, "--update").code == 0
    assert json.loads(baseline.read_text())["results"]["<library>"]["accepts"] == {
        "matches-compiler": "tested"
    }
    monkeypatch.chdir(tmp_path)
    assert gate(tool).code == 0
    assert "--sweep 200" in gate(tool, sweep=199).out
    patched = gate(wrapped(r"| sed 's/ \[\[\[0/ [[[1/'"), "--against", tool)
    assert patched.code == 1
    assert "(tested in the baseline)" in patched.out and "the new answer is wrong" in patched.out

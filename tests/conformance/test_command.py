"""`conform` and `prove --confirm`, on the real compiler."""

from pathlib import Path

import pytest

from tests.conformance.recording import CASES
from xeprove.commands.confirm import confirm
from xeprove.commands.conform import conform
from xeprove.conformance.cases import conformance
from xeprove.conformance.sweep import sweep
from xeprove.results.counterexample import Counterexample
from xeprove.results.verdict import Finding, Report, Verdict
from xeprove.rules.loader import load_rules
from xeprove.runner.settings import Settings
from xeprove.smt.solver import Prover
from xeprove.toolchain.opt import MlirOpt
from xeprove.toolchain.release import Role

KERNELS = Path(__file__).parents[2] / "specs" / "kernels"
OVERRUN = "shape: [12]\nlayout: {sg_layout: [3], sg_data: [8]}\n"


@pytest.fixture
def run(cli, mlir_opt):
    return lambda *arguments: cli(*arguments, "--format", "json", "--mlir-opt", mlir_opt)


def test_the_example_kernels_conform(run):
    found = run("conform", KERNELS, "--rules", "llvm22")
    assert found.code == 0
    assert found.json["tools"]["mlir-opt"].startswith("22.")


def test_a_spec_names_its_rules_and_the_flag_overrides_them(run, tmp_path):
    spec = tmp_path / "spec.yaml"
    spec.write_text(f"rules: llvm22\n{OVERRUN}")
    assert run("conform", spec).code == 0
    assert run("conform", spec, "--rules", "reference").code == 1


def test_unknown_sizes_are_not_proved(run, tmp_path):
    spec = tmp_path / "spec.yaml"
    spec.write_text("params: [n]\nshape: [4 * n]\nlayout: {sg_layout: [4], sg_data: [n]}\n")
    assert run("conform", spec).code == 3


@pytest.mark.parametrize("major", [22, 23, 24])
def test_a_sweep_is_decided_on_every_pass(cli, compiler, major):
    rules = "llvm22" if major == 22 else "llvm23-dev"
    options = ["--rules", rules, "--format", "json", "--mlir-opt", compiler(major)]
    results = cli("conform", "--sweep", 60, "--seed", 7, *options).json["results"]
    assert len({each["check"] for each in results}) == 60
    assert len({each["property"] for each in results if each["verdict"] == "proved"}) == 4
    assert [each for each in results if each["verdict"] in ("unknown", "unsupported")] == []
    assert [
        each for each in results if each["verdict"] == "refuted" and "cause" not in each["counterexample"]
    ] == []


@pytest.mark.parametrize("major", [22, 23, 24])
def test_a_reproducer_is_in_custom_syntax_and_shows_the_same_tiles(compiler, major):
    tool = MlirOpt(compiler(major))
    ((_, finding),) = conformance([CASES["lane-rounds"]], load_rules("reference"), tool, Prover())
    text, name = finding.counterexample.reproducers["mlir"], tool.release.passes[Role.LANE]
    assert (
        text.startswith(f"// RUN: mlir-opt %s --{name}\n")
        and "xegpu.store_matrix %cst, %matrix[0, 0]" in text
    )
    assert "vector<1x2xf32>" in tool.run(text, [name]).output


def test_against_an_older_compiler_only_what_got_worse_fails(compiler, tmp_path):
    spec, old, new = tmp_path / "spec.yaml", compiler(22), compiler(23)
    spec.write_text(OVERRUN)
    worse = conform([spec], "llvm22", Settings(mlir_opt=new), against=old)
    assert (worse.exit_code, worse.results[0].verdict, worse.results[0].previous) == (1, "refuted", "proved")
    assert worse.tools["previous mlir-opt"].startswith("22.")
    assert conform([spec], "llvm22", Settings(mlir_opt=new), against=new).exit_code == 0


def test_a_compiler_that_returns_an_empty_module_has_refused_the_probe(cli, mlir_opt, script, tmp_path):
    empty = """'"builtin.module"() ({\n^bb0:\n}) : () -> ()'"""
    tool = script(
        "mlir-opt", f'case "$*" in *--xegpu-*) cat >/dev/null; echo {empty};; *) exec {mlir_opt} "$@";; esac'
    )
    (tmp_path / "spec.yaml").write_text("shape: 8\nlayout: {sg_layout: 2, sg_data: 4}\n")
    found = cli("conform", tmp_path / "spec.yaml", "--mlir-opt", tool, "--format", "json")
    assert (found.code, found.json["results"][-1]["verdict"]) == (3, "compiler-refused")


def test_a_sweep_follows_its_seed():
    assert sweep(50, 1)[:20] == sweep(20, 1) != sweep(20, 2)


@pytest.mark.parametrize(
    "arguments", [[], ["--sweep", "0"], ["missing.yaml"], ["--sweep", "1", "--rules", "llvm"]]
)
def test_unusable_commands(run, arguments):
    assert run("conform", *arguments).code == 2


@pytest.mark.parametrize("command", [["conform", "--sweep", "1"], ["prove", "llvm22", "--confirm"]])
def test_a_missing_compiler_is_named(cli, monkeypatch, command):
    monkeypatch.setenv("PATH", "")
    monkeypatch.delenv("XEPROVE_MLIR_OPT", raising=False)
    found = cli(*command)
    assert found.code == 2 and "mlir-22-tools" in found.err


def standings(found):
    refuted = [each for each in found.json["results"] if each["verdict"] == "refuted"]
    return {each["property"]: each["counterexample"]["confirmation"]["status"] for each in refuted}


def test_the_faults_of_llvm22_are_confirmed(run):
    found = run("prove", "llvm22", "--only", "layout", "--max-rank", 1, "--confirm")
    assert (found.code, standings(found)) == (1, {"in-bounds": "confirmed", "non-overlap": "confirmed"})


def layout(fields):
    return f"#xegpu.layout<{fields}>"


WRAP = {"layout": layout("sg_layout = [3], sg_data = [8]"), "shape": [12], "level": "subgroup"}
SCATTER = {"element": "f32", "offsets": 16, "chunk_size": 2}
SPREAD = {**SCATTER, "layout": layout("lane_layout = [8, 2], lane_data = [1, 1]")}
WHOLE = {**SCATTER, "layout": layout("lane_layout = [16, 1], lane_data = [1, 2]")}
PLANES = {"element": "f32", "sizes": [2, 2, 1], "strides": [2, 1, 1], "tile": [1, 1], "offsets": [0, 1, 0]}
STEPPED = {
    "sizes": [3, 1],
    "strides": [1, 1],
    "view": {"subview": {"offsets": [0, 0], "sizes": [2, 1], "steps": [2, 1]}},
}
BITCAST = {"hook": "infer_bitcast", "shape": [12], "other_shape": [6], "source_bits": 16, "result_bits": 8}
BITCAST["layout"] = layout("lane_layout = [2], lane_data = [3]")
TRANSPOSE = {"hook": "infer_transpose", "shape": [2, 2], "other_shape": [2, 2], "permutation": [1, 0]}
TRANSPOSE["layout"] = layout("sg_layout = [1, 1], sg_data = [1, 1], order = [0, 1]")
TRANSPOSE["other"] = layout("sg_layout = [1, 1], sg_data = [1, 1]")
ONE = layout("sg_layout = [1], sg_data = [1]")
BROADCAST = {"hook": "infer_broadcast", "shape": [2], "other_shape": [1], "layout": ONE, "other": ONE}
BROADCAST |= {"source_shape": [1], "stretched": [0]}


def cube(order=""):
    return layout(f"sg_layout = [1, 2, 2], sg_data = [1, 1, 1]{order}")


CUBE = {
    "hook": "is_transpose",
    "shape": [1, 1, 2],
    "other_shape": [1, 2, 1],
    "permutation": [0, 2, 1],
    "layout": cube(),
}


def confirmed(mlir_opt, rules, group, name, values):
    result = Finding(name, Verdict.REFUTED, "", Counterexample("", values)).at(group, rules, 1)
    return confirm(Report((result,)), rules, Settings(mlir_opt=mlir_opt)).results[0]


def access(op):
    return {**STEPPED, "access": {"op": op, "shape": [2, 1], "indices": [0, 0]}}


@pytest.mark.parametrize(
    ("rules", "group", "name", "values", "status"),
    [
        ("llvm22", "layout", "in-bounds", WRAP, "confirmed"),
        ("llvm22", "layout", "in-bounds", {**WRAP, "shape": [28]}, "not confirmed"),
        ("llvm22", "layout", "static-equals-dynamic", WRAP, "not run"),
        ("llvm22", "scatter", "chunk-ownership", SPREAD, "confirmed"),
        ("llvm22", "scatter", "chunk-packing", {**WHOLE, "element": "i8"}, "not confirmed"),
        ("llvm22", "scatter", "lane-equivalence", SPREAD, "confirmed"),
        ("llvm22", "scatter", "lane-equivalence", WHOLE, "not confirmed"),
        ("llvm22", "descriptor", "address", PLANES, "confirmed"),
        ("llvm23-dev", "descriptor", "address", PLANES, "not confirmed"),
        ("llvm22", "fold", "same-addresses", access("vector.load"), "confirmed"),
        ("llvm22", "fold", "same-addresses", access("vector.store"), "confirmed"),
        ("llvm22", "fold", "same-addresses", access("vector.maskedstore"), "confirmed"),
        ("llvm22", "fold", "same-addresses", access("vector.transfer_write"), "not confirmed"),
        ("llvm22", "fold", "same-addresses", access("vector.gather"), "not run"),
        (
            "llvm22",
            "relations",
            "infer-bitcast",
            {**BITCAST, "other": layout("lane_layout = [2], lane_data = [1]")},
            "confirmed",
        ),
        (
            "llvm22",
            "relations",
            "infer-bitcast",
            {**BITCAST, "other": layout("lane_layout = [2], lane_data = [2]")},
            "not confirmed",
        ),
        ("llvm22", "relations", "infer-transpose-tile-order", TRANSPOSE, "confirmed"),
        (
            "llvm22",
            "relations",
            "infer-transpose-tile-order",
            {**TRANSPOSE, "layout": TRANSPOSE["other"]},
            "confirmed",
        ),
        ("llvm22", "relations", "infer-broadcast-tile-order", BROADCAST, "confirmed"),
        ("llvm22", "relations", "is-transpose", {**CUBE, "other": cube(", order = [2, 0, 1]")}, "confirmed"),
        ("llvm22", "relations", "is-transpose", {**CUBE, "other": cube()}, "not confirmed"),
        ("llvm23-dev", "relations", "expand-dim", {**WRAP, "hook": "expand_dim"}, "not run"),
    ],
)
def test_confirmation(mlir_opt, rules, group, name, values, status):
    told = confirmed(mlir_opt, rules, group, name, values)
    assert told.verdict is Verdict.REFUTED
    assert told.counterexample.values["confirmation"]["status"] == status
    assert told.counterexample.notes[-1].startswith(f"{status} on mlir-opt 22.")


GRID = layout("sg_layout = [2, 2], sg_data = [1, 1]")
SLICES = {
    "hook": "compatible",
    "shape": [2],
    "other_shape": [2],
    "layout": f"#xegpu.slice<{GRID}, dims = [0]>",
}
LANES = {"layout": layout("inst_data = [2], lane_layout = [2], lane_data = [1]"), "shape": [2], "id": 1}
SPLIT = {"hook": "expand_dim", "layout": layout("sg_layout = [3], sg_data = [2]"), "shape": [12], "dim": 0}
DROPPED = {
    "sizes": [2, 2, 1],
    "strides": [2, 1, 1],
    "view": {"subview": {"offsets": [0, 0, 0], "sizes": [2, 1, 1], "steps": [1, 1, 1], "drop": [1]}},
    "access": {"op": "vector.load", "shape": [2, 1], "indices": [0, 0]},
}


@pytest.mark.parametrize(
    ("group", "name", "values", "told"),
    [
        ("layout", "in-bounds", WRAP, "not confirmed: not reachable, because isDistributable refuses"),
        ("layout", "static-equals-dynamic", LANES, "confirmed: in the library, lane 1 starts at 1"),
        ("layout", "static-equals-dynamic", {**LANES, "layout": ONE}, "not confirmed: not reachable"),
        ("relations", "expand-dim", {**SPLIT, "sizes": [3, 4], "other_shape": [3, 4]}, "confirmed"),
        (
            "relations",
            "expand-dim",
            {**SPLIT, "sizes": [2, 6], "other_shape": [2, 6]},
            "not confirmed: not reachable",
        ),
        ("relations", "compatible", {**SLICES, "other": f"#xegpu.slice<{GRID}, dims = [1]>"}, "confirmed"),
        ("relations", "compatible", {**SLICES, "other": SLICES["layout"]}, "not confirmed"),
        ("relations", "infer-transpose-tile-order", TRANSPOSE, "confirmed"),
        ("relations", "infer-broadcast-tile-order", BROADCAST, "not confirmed"),
        ("fold", "same-addresses", DROPPED, "confirmed"),
        ("fold", "same-addresses", access("vector.load"), "not confirmed"),
    ],
)
def test_confirmation_on_llvm_23(compiler, group, name, values, told):
    found = confirmed(compiler(23), "llvm23-dev", group, name, values).counterexample.values["confirmation"]
    assert f"{found['status']}: {found['reason']}".startswith(told)

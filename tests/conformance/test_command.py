"""`conform` and `prove --confirm`, on the real compiler."""

from pathlib import Path

import pytest

from xeprove.commands.confirm import confirm
from xeprove.conformance.sweep import sweep
from xeprove.results.counterexample import Counterexample
from xeprove.results.verdict import Finding, Report, Verdict
from xeprove.runner.settings import Settings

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


def test_every_disagreement_of_a_sweep_has_a_known_cause(run):
    results = run("conform", "--rules", "llvm22", "--sweep", 200, "--seed", 7).json["results"]
    assert len({each["check"] for each in results}) == 200
    assert sum(each["verdict"] == "proved" for each in results) > 300
    assert [
        each
        for each in results
        if each["verdict"] != "proved" and "cause" not in (each["counterexample"] or {})
    ] == []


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
        ("llvm23-dev", "relations", "compatible", {**WRAP, "hook": "compatible"}, "not run"),
    ],
)
def test_confirmation(mlir_opt, rules, group, name, values, status):
    result = Finding(name, Verdict.REFUTED, "", Counterexample("", values)).at(group, rules, 1)
    (told,) = confirm(Report((result,)), rules, Settings(mlir_opt=mlir_opt)).results
    assert told.verdict is Verdict.REFUTED
    assert told.counterexample.values["confirmation"]["status"] == status
    assert told.counterexample.notes[-1].startswith(f"{status} on mlir-opt 22.")

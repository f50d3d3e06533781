"""The rule sets and the properties, on the real libraries."""

import pytest

from xeprove.conformance.native import sweep
from xeprove.conformance.native.calls import FUNCTIONS, Crash, LibraryCall
from xeprove.conformance.native.findings import findings
from xeprove.conformance.native.harness import Harness
from xeprove.conformance.native.tally import MATCHES
from xeprove.rules.loader import load_rules
from xeprove.smt.solver import Prover
from xeprove.xegpu.layout import Layout

# Bugs of LLVM 23.1, each by the family of inputs and the property that show it.
BUGS = {
    ("lanes under inst_data", "static-equals-dynamic"): "refuted",
    ("plain layouts", "infer-broadcast-tile-order"): "refuted",
    ("splits of an outer dimension", "infer-shape-cast-valid"): "refuted",
    ("written orders", "infer-shape-cast-defined"): "compiler-crashed",
    ("extents of 1", "infer-shape-cast"): "refuted",
    ("a layout and a slice", "is-transpose"): "refuted",
    ("plain layouts", "expand-dim"): "refuted",
    ("plain layouts", "infer-bitcast"): "refuted",
    ("lanes under inst_data", "expand-dim-defined"): "compiler-crashed",
    ("lanes under inst_data", "compatible"): "refuted",
}


def test_llvm23_matches_its_library_and_the_library_has_its_known_bugs(cli, tool):
    run = cli("conform", "--native", "--sweep", 2000, "--mlir-opt", tool, "--format", "json")
    found = {(each["check"], each["property"]): each["verdict"] for each in run.json["results"]}
    assert {hook: found[hook, MATCHES] for hook in FUNCTIONS} == dict.fromkeys(FUNCTIONS, "tested")
    assert {bug: found[bug] for bug in BUGS} == BUGS
    assert {verdict for (family, _), verdict in found.items() if family == "one level"} == {"tested"}
    assert run.code == 1 and "proved" not in found.values()


def test_a_function_that_does_not_return_costs_only_its_own_answer(libraries):
    layout = Layout(sg_layout=(1, 1), sg_data=(1, 1))
    calls = [LibraryCall("dynamic_coords", (layout,), ((size, size), (0,))) for size in (2**11, 1)]
    assert libraries(23).new.answers(calls) == [Crash("it does not return"), (((0, 0),),)]


def differences(harness, inputs):
    tally = harness.tally(inputs, only=MATCHES)
    harness.shrink(tally)
    return {
        criterion.check: each.counterexample
        for criterion, each in findings(harness, tally, {})
        if each.counterexample
    }


@pytest.mark.parametrize(
    ("rules", "major", "hooks"),
    [
        ("llvm24-dev", 24, set()),
        ("llvm23", 24, {"collapse_dims"}),
        ("llvm24-dev", 23, {"collapse_dims"}),
        ("llvm23-dev", 23, {"collapse_dims", "transpose_dims"}),
    ],
)
def test_a_rule_set_is_told_from_another_release(libraries, rules, major, hooks):
    inputs = sweep.small_inputs(["collapse_dims", "transpose_dims"])
    assert set(differences(Harness(libraries(major), load_rules(rules)), inputs)) == hooks


def edited(tmp_path, text):
    (tmp_path / "rules.py").write_text(f'extends = "llvm23"\n{text}')
    return load_rules(tmp_path / "rules.py")


def test_a_rule_that_is_wrong_at_one_size_of_rank_3_is_found_by_the_solver(libraries, tmp_path):
    rules = edited(
        tmp_path,
        "def has_distributed_shape(shape, grid, tile):\n"
        "    if len(shape) == 3 and shape[1] == 1234:\n"
        "        return False\n"
        "    return all(s % (g * t) == 0 or s == t for s, g, t in zip(shape, grid, tile))\n",
    )
    inputs = sweep.solved_inputs(Prover(), rules, load_rules("llvm23"), "layout")
    found = differences(Harness(libraries(23), rules), inputs)["accepts"].values
    assert (found["shape"][1], found["compiler"], found["rules"]) == (1234, True, False)


def test_a_difference_is_shrunk(libraries, tmp_path):
    rules = edited(
        tmp_path,
        "def infer_bitcast(result, source_shape, source_bits, result_bits):\n"
        "    return scaled_data(result, result_bits, source_bits) if source_shape[0] < 5 else None\n",
    )
    inputs = [each for each in sweep.random_inputs("0", 2000) if each.form.hook == "infer_bitcast"]
    large = [each for each in inputs if each.question.other_shape[0] > 100]
    assert (
        5 <= differences(Harness(libraries(23), rules), large)["infer_bitcast"].values["source_shape"][0] < 10
    )

"""`kind: equivalent` against brute force, and the `relations` group."""

import json
from itertools import product
from math import prod
from random import Random

import pytest

import xeprove
from tests.properties.layout import agreement, oracle, variants
from tests.properties.mutants import relations as brute_force
from xeprove.properties.relations.equivalent import EquivalentSubject
from xeprove.properties.relations.questions import question_from
from xeprove.properties.relations.theorems import HookTheorem
from xeprove.rules.loader import load_rules
from xeprove.smt.solver import Prover
from xeprove.xegpu.syntax import parse_layout


def owned(rules, layout, shape, id):
    ((given, _, grid, tile),) = oracle.levels(layout, shape)
    starts = oracle.starts(rules.dynamic_coords, given, shape, id % prod(grid))
    return {x for start in starts for x in product(*(range(s, s + t) for s, t in zip(start, tile)))}


@pytest.mark.parametrize("text", [oracle.REFERENCE, variants.SOUND["blocked"], variants.SOUND["rotated"]])
def test_same_owners_agrees_with_brute_force(tmp_path, text):
    (tmp_path / "rules.py").write_text(text)
    rules, brute = load_rules(tmp_path / "rules.py"), oracle.run_rules(text)
    random, prover, seen = Random(0), Prover(), set()
    for _ in range(60):
        shape, grid = (
            [random.choice([2, 4, 8]) for _ in range(2)],
            [random.choice([1, 1, 2, 4]) for _ in range(2)],
        )
        pair = [
            {
                "sg_layout": random.choice([grid, grid, grid[::-1]]),
                "sg_data": [random.choice([1, 2, size]) for size in shape],
                "order": random.choice([[0, 1], [1, 0]]),
                "slices": [],
            }
            for _ in range(2)
        ]
        same = all(
            owned(brute, pair[0], shape, id) == owned(brute, pair[1], shape, id) for id in range(prod(grid))
        )
        (finding,) = EquivalentSubject(*map(agreement.as_layout, pair), tuple(shape)).decide(rules, prover)
        assert finding.verdict == ("proved" if same else "refuted"), (pair, shape)
        seen.add(same)
    assert seen == {True, False}


def equivalent(tmp_path, shape, layout, other, **keys):
    spec = {"kind": "equivalent", "shape": shape, "layout": layout, "other": other, **keys}
    (tmp_path / "spec.yaml").write_text(json.dumps(spec))
    (result,) = xeprove.check(tmp_path / "spec.yaml").results
    return result


def test_two_slices_with_equal_fields_differ(tmp_path):
    parent = {"sg_layout": [2, 2], "sg_data": [4, 4]}
    result = equivalent(tmp_path, 8, {"slice": parent, "dims": [0]}, {"slice": parent, "dims": [1]})
    assert [result.counterexample.values[key] for key in ("id", "element")] == [1, [4]]


def test_lanes_are_compared_through_the_levels_above_them(tmp_path):
    def layout(inst, lanes):
        return {
            "sg_layout": [8, 4],
            "sg_data": [32, 64],
            "inst_data": inst,
            "lane_layout": [1, 16],
            "lane_data": lanes,
        }

    assert (
        equivalent(tmp_path, "4096x4096", layout([8, 16], [1, 1]), layout([16, 32], [2, 1])).verdict
        == "proved"
    )
    result = equivalent(tmp_path, "4096x4096", layout([8, 16], [1, 1]), layout([8, 32], [1, 2]))
    assert result.counterexample.values["level"] == "lane"


def test_equivalence_for_all_sizes(tmp_path):
    lanes = [{"lane_layout": [1, 16], "lane_data": data} for data in ([1, 1], [2, 1], [1, "n"])]
    assert equivalent(tmp_path, [4, "16 * n"], lanes[0], lanes[1], params=["n"]).verdict == "proved"
    result = equivalent(tmp_path, [4, "16 * n"], lanes[0], lanes[2], params=["n"])
    assert result.counterexample.values["params"] == {"n": 2}


def test_layouts_that_mean_nothing_are_never_the_same(tmp_path):
    ragged = {"sg_layout": [2], "sg_data": [4]}
    result = equivalent(tmp_path, 12, ragged, ragged)
    assert (result.property, result.verdict) == ("defined", "refuted")
    assert equivalent(tmp_path, 8, ragged, {"lane_layout": [2], "lane_data": [4]}).verdict == "unsupported"


def prove(rules, rank):
    report = xeprove.prove(rules, max_rank=rank, only="relations")
    assert not report.errors
    return {each.property: each for each in report.results}


def test_the_reference_relations_hold():
    results = prove("reference", 2)
    assert len(results) == 23
    assert {each.verdict for each in results.values()} == {"proved"}


def decided(rules, rank, hook, several_levels=False):
    findings = HookTheorem(rank, hook, None, several_levels).decide(rules, Prover(), frozenset())
    return {each.property: each for each in findings}


def test_llvm22_takes_a_wrong_order_for_a_transpose_at_rank_3():
    rules = load_rules("llvm22")
    assert decided(rules, 2, "is_transpose")["is-transpose"].verdict == "proved"
    values = decided(rules, 3, "is_transpose")["is-transpose"].counterexample.values
    result, source = (agreement.as_dict(values[key]) for key in ("layout", "other"))
    brute, p = oracle.shipped("llvm22"), values["permutation"]
    transposed = {
        tuple(x[dim] for dim in p) for x in owned(brute, source, values["other_shape"], values["id"])
    }
    assert transposed != owned(brute, result, values["shape"], values["id"])


@pytest.mark.parametrize(
    ("rank", "hook", "name", "layout", "other"),
    [
        (2, "compatible", "compatible", "slice<", "slice<|layout<"),
        (
            1,
            "compared_ids",
            "compatible-by-starts",
            "sg_layout = [1], sg_data = [2]",
            "sg_layout = [2], sg_data = [1]",
        ),
        (
            2,
            "collapse_dims",
            "collapse-dims",
            "sg_layout = [1, 2], sg_data = [1, 1]",
            "sg_layout = [2], sg_data = [1]",
        ),
        (2, "infer_transpose", "infer-transpose-tile-order", "sg_layout = [1, 1]", "order = [0, 1]"),
    ],
)
def test_faults_of_main_are_found(rank, hook, name, layout, other):
    values = decided(load_rules("llvm23-dev"), rank, hook)[name].counterexample.values
    assert any(each in values["layout"] + values["other"] for each in layout.split("|"))
    assert any(each in values["other"] for each in other.split("|"))


SWAPPED = "replace({0}, order={0}.order[::-1])"
WRONG = {
    "compatible": ("a, b, shape", "layout_fields(a) == layout_fields(b)"),
    "compared_ids": ("a, b", "1"),
    "is_transpose": ("result, source, permutation", "compatible(result, source, [])"),
    "transpose_dims": ("layout, shape, permutation", "layout"),
    "drop_dims": ("layout, shape, dims", "with_unit_data(sliced_at(layout, dims), [0])"),
    "collapse_dims": ("layout, shape, dims", "sliced_at(layout, dims[1:])"),
    "expand_dim": (
        "layout, shape, dim, sizes",
        "respliced(layout, 0, 1, [f[:1] + [1] for f in layout_fields(layout)])",
    ),
    "infer_transpose": ("result, shape, permutation", SWAPPED.format("transposed(result, permutation)")),
    "infer_broadcast": (
        "result, shape, source_shape, stretched",
        "sliced_at(result, [1][: len(shape) - len(source_shape)])",
    ),
    "infer_reduction": ("result, source_shape, dims", "unsliced(result, dims) if dims == [0] else result"),
    "infer_shape_cast": (
        "result, shape, source_shape, dim",
        "sliced_at(result, [1]) if len(shape) == 2 else result",
    ),
    "infer_bitcast": ("result, source_shape, source_bits, result_bits", "result"),
}


@pytest.mark.parametrize("hook", WRONG)
def test_every_property_can_be_refuted(tmp_path, hook):
    (tmp_path / "rules.py").write_text(f"def {hook}({WRONG[hook][0]}):\n    return {WRONG[hook][1]}\n")
    found = decided(
        load_rules(tmp_path / "rules.py"), 1 if hook in ("expand_dim", "compared_ids") else 2, hook
    )
    assert {name: each.verdict for name, each in found.items()} == dict.fromkeys(found, "refuted") or (
        hook == "infer_transpose" and found["infer-transpose"].verdict == "refuted"
    )


def test_a_transform_that_gives_an_unaccepted_layout_is_refuted(tmp_path):
    (tmp_path / "rules.py").write_text(
        "def infer_transpose(result, shape, permutation):\n    return result\n"
    )
    assert (
        decided(load_rules(tmp_path / "rules.py"), 2, "infer_transpose")["infer-transpose-valid"].verdict
        == "refuted"
    )


def test_diff_sees_a_changed_relation_hook(tmp_path):
    (tmp_path / "rules.py").write_text("def compatible(a, b, shape):\n    return False\n")
    report = xeprove.diff("reference", tmp_path / "rules.py", max_rank=1, only="relations")
    assert [each.property for each in report.results if each.verdict != "proved"] == [
        "same-compatible",
        "same-is-transpose",
    ]
    assert report.exit_code == 1


def test_diff_sees_whether_a_broadcast_reuses_the_tiles_of_its_source(tmp_path):
    (tmp_path / "rules.py").write_text("def repeats_source_tiles():\n    return False\n")
    report = xeprove.diff("reference", tmp_path / "rules.py", max_rank=1, only="relations")
    (changed,) = (each for each in report.results if each.verdict != "proved")
    assert (changed.property, changed.verdict) == ("same-infer-broadcast", "refuted")
    assert changed.message.count("reused in turn") == 1
    assert "reused in turn in reference" in changed.message


def test_a_bitcast_is_asked_about_every_width(tmp_path):
    text = """
def infer_bitcast(result, source_shape, source_bits, result_bits):
    return result if min(source_bits, result_bits) > 8 else None
"""
    (tmp_path / "rules.py").write_text(text)
    assert (
        decided(load_rules(tmp_path / "rules.py"), 1, "infer_bitcast")["infer-bitcast"].verdict == "refuted"
    )


@pytest.mark.parametrize(
    ("hook", "text"),
    [
        ("compatible", "a, b, shape):\n    return a.slices == b.slices and outer_level(a) == outer_level(b)"),
        (
            "infer_bitcast",
            "result, source_shape, source_bits, result_bits):\n"
            "    if not scales_exactly(result, result_bits, source_bits):\n        return None\n"
            "    scaled = scaled_data(result, result_bits, source_bits)\n"
            "    return replace(scaled, lane_data=result.lane_data) if result.sg_layout else scaled",
        ),
    ],
)
def test_a_bug_that_needs_several_levels_is_refuted(tmp_path, hook, text):
    (tmp_path / "rules.py").write_text(f"def {hook}({text}\n")
    rules, name = load_rules(tmp_path / "rules.py"), hook.replace("_", "-")
    assert decided(rules, 1, hook)[name].verdict == "proved"
    values = decided(rules, 1, hook, several_levels=True)[name].counterexample.values
    case = brute_force.of_counterexample(values)
    assert "" in brute_force.owners_lost(case, case["other"])


@pytest.mark.parametrize(
    "test",
    ["len(a.slices) > 1", "a == replace(a, slices=[[0], [0]])", "a.slices[:1] == [[1, 0]]"],
)
def test_a_bug_that_needs_one_spelling_of_a_slice_is_refuted(tmp_path, test):
    (tmp_path / "rules.py").write_text(f"def compatible(a, b, shape):\n    return {test}\n")
    assert decided(load_rules(tmp_path / "rules.py"), 3, "compatible")["compatible"].verdict == "refuted"


def test_a_bug_of_one_level_does_not_hide_one_of_several():
    theorem = HookTheorem(2, "compared_ids", None, several_levels=True)
    (finding,) = theorem.decide(load_rules("llvm23"), Prover(), frozenset(["compatible-by-starts"]))
    assert "inst_data" in finding.warnings[0]


def test_a_hook_that_was_written_for_one_level_is_no_error(tmp_path):
    text = "def compatible(a, b, shape):\n    return a.inst_data[5] == 0 if a.inst_data else a == b\n"
    (tmp_path / "rules.py").write_text(text)
    found = decided(load_rules(tmp_path / "rules.py"), 1, "compatible", several_levels=True)
    assert found["compatible"].verdict == "unsupported"


def test_an_order_that_is_too_short_is_not_taken_for_the_default(tmp_path):
    text = "def transpose_dims(layout, shape, p):\n    return replace(transposed(layout, p), order=[0])\n"
    (tmp_path / "rules.py").write_text(text)
    found = decided(load_rules(tmp_path / "rules.py"), 2, "transpose_dims")
    assert "is not a permutation" in found["transpose-dims-valid"].message


@pytest.mark.parametrize(
    ("hook", "text"),
    [
        ("transpose_dims", "layout, shape, p):\n    return transposed(layout, [1, 0])"),
        ("infer_transpose", "layout, shape, p):\n    return transposed(layout, [1, 0])"),
        (
            "infer_broadcast",
            "result, shape, source_shape, stretched):\n"
            "    if len(shape) == len(source_shape) and not stretched:\n"
            "        return replace(result, order=result.order[::-1])",
        ),
    ],
)
def test_an_op_that_moves_nothing_is_asked_about(tmp_path, hook, text):
    (tmp_path / "rules.py").write_text(f"def {hook}({text}\n")
    values = decided(load_rules(tmp_path / "rules.py"), 2, hook)[hook.replace("_", "-")].counterexample.values
    case = brute_force.of_counterexample(values)
    assert "" in brute_force.owners_lost(case, case["other"])
    assert question_from(values, parse_layout(values["layout"]), None).values.items() <= values.items()

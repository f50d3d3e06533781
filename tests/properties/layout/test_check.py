"""`check` on layouts, against brute force and against known answers."""

import json
from math import prod
from random import Random

import islpy
import pytest

import xeprove
from tests.properties.layout import agreement, oracle, variants
from xeprove.properties.layout import counts, known_sizes
from xeprove.properties.layout.names import PROPERTIES
from xeprove.results.errors import InternalError
from xeprove.rules.loader import SHIPPED, load_rules
from xeprove.smt.solver import Prover

FILES = {**variants.SOUND, "xor": variants.XOR, **{name: text for name, (text, _) in variants.BROKEN.items()}}


def agrees(rules, brute, seed, count):
    random, prover, lost = Random(seed), Prover(), set()
    for _ in range(count):
        (layout, shape), exclusive = oracle.random_layout(random), random.random() < 0.15
        try:
            expected = oracle.verdicts(brute, layout, shape, exclusive)
        except IndexError:
            continue
        assert agreement.checked(rules, prover, layout, shape, exclusive) == expected, (layout, shape)
        lost |= {name for name, holds in expected.items() if not holds}
    return lost


@pytest.mark.parametrize("name", SHIPPED)
def test_shipped_rules_agree_with_brute_force(name):
    lost = agrees(load_rules(name), oracle.shipped(name), 0, 120)
    assert {"accepted", "defined", "in-bounds", "non-overlap"} <= lost


@pytest.mark.parametrize("name", FILES)
def test_other_rules_agree_with_brute_force(tmp_path, name):
    (tmp_path / "rules.py").write_text(FILES[name])
    assert agrees(load_rules(tmp_path / "rules.py"), oracle.run_rules(FILES[name]), name, 25)


@pytest.fixture
def check(tmp_path):
    def run(shape, layout, rules=None, **keys):
        (tmp_path / "spec.yaml").write_text(json.dumps({"shape": shape, "layout": layout, **keys}))
        if rules and rules not in SHIPPED:
            (tmp_path / "rules.py").write_text(rules)
            rules = tmp_path / "rules.py"
        report = xeprove.check(tmp_path / "spec.yaml", rules=rules)
        assert not report.errors
        return {result.property: result for result in report.results}

    return run


def refuted(results):
    assert {each.verdict for each in results.values()} <= {"proved", "refuted"}
    return {name: each.counterexample.values for name, each in results.items() if each.counterexample}


@pytest.mark.parametrize(
    ("shape", "layout", "cause"),
    [
        ([4, 4], {"sg_layout": [2, 2], "order": [0, 0]}, "not a permutation"),
        ([4], {"sg_layout": [0]}, "not positive"),
        ([-4], {"sg_layout": [2]}, "not positive"),
        ([4], {"sg_layout": [2], "sg_data": [2, 2]}, "sg_data has rank 2"),
        ([4, 4], {"sg_layout": [2]}, "the shape has rank 2"),
        ([4], {"sg_data": [2]}, "without sg_layout"),
        ([4], {"sg_layout": []}, "is empty"),
        ([4], {}, "none of"),
        ([4], {"slice": {"sg_layout": [2, 2]}, "dims": [2]}, "out of range"),
        ([4], {"slice": {"sg_layout": [2, 2, 2]}, "dims": [1, 1]}, "repeat"),
    ],
)
def test_a_malformed_layout_has_no_other_property(check, shape, layout, cause):
    (result,) = check(shape, layout).values()
    assert (result.property, result.verdict) == ("well-formed", "refuted")
    assert cause in result.message


def test_llvm22_accepts_a_tile_that_overruns(check):
    results = check([12], {"sg_layout": [3], "sg_data": [8]}, "llvm22")
    assert refuted(results).keys() == {"in-bounds", "non-overlap"}
    assert results["in-bounds"].message == "subgroup 1 holds [8, 16), past the extent 12"
    example = results["in-bounds"].counterexample
    assert (example.values["id"], example.values["element"]) == (1, [12])
    assert [cell.marked for cell in example.maps[0].cells[0]] == [False] * 12 + [True] * 4
    assert "8 % 12 = 8" in example.traces[0].steps[-1].value


def test_the_static_path_of_main_goes_wrong_with_inst_data(check):
    layout = {"inst_data": [16], "lane_layout": [16], "lane_data": [1]}
    assert not refuted(check([32], layout))
    results = check([32], layout, "llvm23-dev")
    assert refuted(results).keys() == {"static-equals-dynamic"}
    assert len(results["static-equals-dynamic"].counterexample.maps) == 2


def test_data_left_out_is_the_shape_over_the_grid(check):
    assert not refuted(check([64, 64], {"sg_layout": [4, 2], "lane_layout": [1, 16]}, exclusive=True))
    assert refuted(check([10], {"sg_layout": [4]})).keys() == {"accepted", "defined"}


def test_everything_may_be_sliced_away(check):
    assert not refuted(check([], {"slice": {"sg_layout": [2], "sg_data": [4]}, "dims": [0]}))


HUGE = [2**20, 2**20], {"sg_layout": [32, 32], "sg_data": [8, 16]}


@pytest.mark.parametrize("name", [*variants.SOUND, "xor"])
def test_huge_shapes_prove(check, name):
    assert not refuted(check(*HUGE, FILES[name]))


@pytest.mark.parametrize(
    ("start", "name", "element"),
    [
        ("(b + p * t) % s % 2**19", "coverage", [2**19, 0]),
        ("(b + p * t) % s + (1 if b == 2**18 else 0)", "coverage", [2**18, 0]),
        ("(b + p * t) % s + (t if b + p * t + t == s else 0)", "in-bounds", [0, 2**20]),
        ("p * t", "non-overlap", [0, 0]),
    ],
)
def test_one_fault_in_a_huge_shape_is_found(check, start, name, element):
    assert refuted(check(*HUGE, variants.placing(start)))[name]["element"] == element


def test_arithmetic_past_63_bits_is_undefined(check):
    results = check(
        [2**40], {"sg_layout": [2], "sg_data": [2**20]}, variants.placing("(b + p * t) * s // s % s")
    )
    assert refuted(results).keys() == {"defined"}
    assert "outside [0, 2^63)" in results["defined"].message


def test_a_wrong_flatten_is_refuted_even_when_it_breaks_the_other_hooks(check):
    layout = {"slice": {"slice": {"sg_layout": [2, 3, 2], "sg_data": [1, 2, 1]}, "dims": [0]}, "dims": [0]}
    results = check([2], layout, variants.BROKEN["slices-by-root-dim"][0])
    assert results["slice-flattening"].counterexample.values["actual"] == [1, 2]
    assert results["coverage"].verdict != "proved"


def test_paths_that_loop_differently_may_still_agree(check):
    rules = """
def static_coords(layout, shape, id):
    grid, tile = outer_level(layout)
    for k in range(shape[0] // (grid[0] * tile[0])):
        yield [(k * grid[0] + id) * tile[0] + {}]
"""
    assert not refuted(check([24], {"sg_layout": [2], "sg_data": [3]}, rules.format(0)))
    found = refuted(check([24], {"sg_layout": [2], "sg_data": [3]}, rules.format("k // 3 * id")))
    assert [found["static-equals-dynamic"][key] for key in ("id", "round", "dynamic", "static")] == [
        1,
        3,
        [21],
        [22],
    ]


def test_params_range_over_all_sizes(check):
    layout = {"lane_layout": [1, 16], "lane_data": [1, 1]}
    assert not refuted(check(["8 * m", "n"], layout, params=["m", "n"], assume=["n % 16 == 0"]))
    found = refuted(check(["8 * m", "n"], layout, params=["m", "n"], assume=["n % 16 == 0 or n > 100000"]))
    assert found["defined"]["params"] == {"m": 1, "n": 100001}
    assert refuted(check([1, "n - 3"], layout, params=["n"]))["well-formed"]["params"] == {"n": 1}
    assert not refuted(check(["4 * (n + 1)"], {"sg_layout": [2], "sg_data": ["n + 1"]}, params=["n"]))
    assert not refuted(
        check(["g * t * r"], {"sg_layout": ["g"], "sg_data": ["t"]}, params=["g", "t", "r"], exclusive=True)
    )


def test_assumptions_that_admit_nothing_prove_nothing(check):
    results = check(["n"], {"sg_layout": [2]}, params=["n"], assume=["n % 4 == 0", "n % 2 == 1"])
    assert {name: each.verdict for name, each in results.items()} == dict.fromkeys(PROPERTIES, "vacuous")


def test_no_time_is_unknown(cli, tmp_path):
    (tmp_path / "spec.yaml").write_text("shape: 12\nlayout: {sg_layout: 3, sg_data: 8}\n")
    run = cli("check", tmp_path / "spec.yaml", "--timeout", "1e-9", "--format", "json")
    assert {each["property"]: each["verdict"] for each in run.json["results"]}["in-bounds"] == "unknown"


def test_a_counterexample_that_does_not_replay_is_our_fault(check, monkeypatch):
    monkeypatch.setattr(counts, "covered", lambda *arguments, **keywords: False)
    monkeypatch.setattr(known_sizes, "uncovered", lambda *arguments: (1,))
    with pytest.raises(InternalError):
        check([8], {"sg_layout": [2], "sg_data": [4]})


def test_a_reproducer_fails_the_same_way(check, tmp_path):
    first = check(["n"], {"sg_layout": [3], "sg_data": [8]}, "llvm22", params=["n"])["defined"]
    (tmp_path / "again.yaml").write_text(first.counterexample.reproducers["yaml"])
    assert first.message in [each.message for each in xeprove.check(tmp_path / "again.yaml").results]


@pytest.mark.parametrize("name", SHIPPED)
def test_many_checks_share_theorems_and_still_agree_with_brute_force(tmp_path, name):
    random = Random(5)
    cases = [oracle.random_layout(random, max_rank=2) for _ in range(70)]
    checks = [{"shape": shape, "layout": str(agreement.as_layout(layout))} for layout, shape in cases]
    (tmp_path / "many.yaml").write_text("checks:\n" + "".join(f"- {json.dumps(each)}\n" for each in checks))
    results = xeprove.check(tmp_path / "many.yaml", rules=name).results
    for line, case in enumerate(cases, 2):
        found = {each.property: each.verdict == "proved" for each in results if each.line == line}
        assert found == oracle.verdicts(oracle.shipped(name), *case), case
    assert any("instance of a proof" in each.method for each in results)


def test_isl_agrees_on_shapes_too_large_to_list(check):
    random = Random(3)
    for _ in range(15):
        grid, tile = random.randint(2, 40), random.randint(2, 5000)
        extent = random.choice([grid * tile * random.randint(1, 10**6), random.randint(tile, grid * tile)])
        unit = min(extent, grid * tile)
        held = islpy.Set(
            f"{{ [x] : exists p, k, j : 0 <= p < {grid} and 0 <= k < {extent // unit} and 0 <= j < {tile} "
            f"and x = ({unit} * k + {tile} * p) mod {extent} + j }}"
        )
        whole = islpy.Set(f"{{ [x] : 0 <= x < {extent} }}")
        lost = refuted(check([extent], {"sg_layout": [grid], "sg_data": [tile]}))
        assert ("coverage" not in lost, "in-bounds" not in lost) == (whole <= held, held <= whole)


def test_show_draws_owners_and_prints_a_formula_that_gives_them(cli):
    run = cli("show", "#xegpu.layout<sg_layout = [2, 3], sg_data = [2, 1], order = [0, 1]>", "--shape", "8x3")
    formulas = [line.split(" = ")[1] for line in run.out.splitlines() if "start[" in line]
    layout = {"sg_layout": [2, 3], "sg_data": [2, 1], "order": [0, 1], "slices": []}
    for id in range(prod(layout["sg_layout"])):
        printed = [tuple(eval(each, {"id": id, "k0": k}) for each in formulas) for k in range(2)]
        assert printed == oracle.starts(oracle.shipped("reference").dynamic_coords, layout, [8, 3], id)


def test_copies_are_counted_in_every_dimension_under_a_condition(check):
    rules = variants.placing(skip="if id // 2 * 2 + id % 2 != id: continue")
    assert "non-overlap" in refuted(
        check([2, 1], {"sg_layout": [2, 2], "sg_data": [1, 1]}, rules, exclusive=True)
    )


def test_a_path_that_fails_for_one_id_as_written_differs(check):
    rules = variants.edited(
        "    stride = 1\n", "    stride = 1\n    assert not layout.inst_data or id != 3\n"
    )
    found = refuted(check([32], {"inst_data": [16], "lane_layout": [16], "lane_data": [1]}, rules))
    assert found["static-equals-dynamic"]["id"] == 3


def test_arithmetic_on_dimension_numbers_may_go_below_zero(check):
    rules = variants.placing("(b + p * t) % s", skip="back = min(layout.rank, 2) - 3")
    assert not refuted(check([2, 2], {"sg_layout": [2, 2], "sg_data": [1, 1]}, rules))

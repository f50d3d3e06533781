from collections import defaultdict
from itertools import combinations, product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.properties.memory.support import (
    SPECS,
    assert_reproduces,
    decide,
    differences,
    refuted,
    rule_file,
    theorems,
)
from xeprove.results.verdict import Verdict

RULES = SPECS / "rules"
GATHER = {
    "kind": "scatter",
    "element": "f32",
    "offsets": 16,
    "layout": {"lane_layout": [16], "lane_data": [1]},
}


def deal(shape, grid, tile):
    """The indices that each place in the grid holds, row-major."""
    held = defaultdict(list)
    for index in product(*map(range, shape)):
        held[tuple(i // d % g for i, g, d in zip(index, grid, tile))].append(index)
    return held


def lanes_load_the_value(count, chunk, grid, tile, mask_tile):
    """Runs the lanes on one memory, with each mask that has a single bit set."""
    offsets = [1000 * i * i for i in range(count)]
    value, own, bits = (
        deal((count, chunk), grid, tile),
        deal([count], grid, tile),
        deal([count], grid, [mask_tile]),
    )
    for active, (place, indices) in product(range(count), value.items()):
        loaded = [
            offsets[i] + c if j == active else None
            for (i,), (j,) in zip(own[place[:1]], bits[place[:1]])
            for c in range(chunk)
        ]
        if loaded != [offsets[i] + c if i == active else None for i, c in indices]:
            return False
    return True


@settings(max_examples=30)
@given(st.data())
def test_verdicts_agree_with_running_the_lanes(data):
    one_of = lambda *choices: data.draw(st.sampled_from(choices))  # noqa: E731
    grid, tile, mask_tile = [one_of(2, 4), one_of(1, 1, 2)], [one_of(1, 2), one_of(1, 2, 3)], one_of(1, 2)
    count, chunk = grid[0] * 2 * one_of(1, 3), grid[1] * tile[1] * one_of(1, 2)
    element, bits = one_of(("i4", 4), ("i8", 8), ("bf16", 16), ("tf32", 32), ("f64", 64))
    findings = decide(
        {
            **GATHER,
            "element": element,
            "offsets": count,
            "chunk_size": chunk,
            "layout": {"lane_layout": grid, "lane_data": tile},
            "mask_layout": {
                "slice": {"lane_layout": grid, "lane_data": [mask_tile, 1]},
                "dims": [1],
            },
        }
    )
    right = lanes_load_the_value(count, chunk, grid, tile, mask_tile)
    holds = {
        "chunk-ownership": right,
        "lane-equivalence": right,
        "chunk-packing": chunk == 1 or tile[1] * bits % 32 == 0,
        "total-size": count * chunk * bits <= 4096,
    }
    assert refuted(findings) == {name for name in holds if not holds[name]}


@settings(max_examples=40)
@given(st.lists(st.tuples(st.integers(-6, 20), st.booleans()), min_size=1, max_size=6), st.integers(1, 3))
def test_collisions_agree_with_writing_every_cell(stores, chunk):
    offsets, mask = map(list, zip(*stores))
    findings = decide(
        {"kind": "scatter", "element": "f32", "offsets": offsets, "mask": mask, "chunk_size": chunk}
    )
    cells = [set(range(offset, offset + chunk)) for offset, active in stores if active]
    assert ("disjoint-stores" in refuted(findings)) == any(a & b for a, b in combinations(cells, 2))


def test_a_load_may_repeat_an_offset():
    assert "disjoint-stores" not in decide({**GATHER, "offsets": [0] * 16, "op": "load"})


def test_a_wrong_rule_is_right_for_the_offsets_that_it_assumes():
    rules = RULES / "first-offset-plus-lane.py"
    assert not refuted(decide({**GATHER, "offsets": list(range(7, 23))}, rules))
    finding = decide({**GATHER, "offsets": [0, 5, *range(20, 34)]}, rules)["lane-equivalence"]
    assert finding.message == "lane 1 accesses address 1 for value[1], which is at 5"


@pytest.mark.parametrize(
    ("layout", "cause"),
    [
        ({"sg_layout": [1, 2], "sg_data": [16, 4]}, "spread over subgroups"),
        ({"sg_layout": [1, 1], "sg_data": [16, 4]}, "tile is 4 wide"),
        ({"inst_data": [16, 3], "lane_layout": [16, 1], "lane_data": [1, 1]}, "does not divide"),
        ({"lane_layout": [16, 1], "lane_data": [1, 3]}, "no lane holds element [0, 6]"),
        ({"lane_layout": [16, 1], "lane_data": [1, 16]}, "shares do not match"),
        ({"lane_layout": [16, 1], "lane_data": [2, 1]}, "belongs to two lanes"),
        ({"lane_layout": [16, 1], "lane_data": [3, 1]}, "outside 16x8"),
    ],
)
def test_each_way_to_lose_a_chunk_is_named(layout, cause):
    finding = decide({**GATHER, "chunk_size": 8, "layout": layout})["chunk-ownership"]
    assert cause in finding.message
    assert_reproduces(finding)


@pytest.mark.parametrize(
    "keys",
    [
        {"offsets": 1},
        {"layout": {"slice": {"lane_layout": [2, 8], "lane_data": [1, 1]}, "dims": [0]}},
        {"offsets": "4x8x32", "layout": {"sg_layout": [4, 8, 1], "sg_data": [1, 1, 32]}},
        {"layout": {"lane_layout": [16, 1]}},
        {"layout": "#xegpu.sg_map<wi_layout = [1, 16], wi_data = [1, 1]>"},
        {"chunk_size": 16, "layout": {"inst_data": [16, 4], "lane_layout": [16, 1], "lane_data": [1, 1]}},
    ],
)
def test_replicas_and_outer_levels_are_no_fault(keys):
    assert not refuted(decide({**GATHER, **keys}))


def test_the_byte_limit_belongs_to_the_rule_set_or_the_check():
    large = {**GATHER, "offsets": 256}
    assert refuted(decide(large)) == {"total-size"}
    assert not refuted(decide(large, "llvm22"))
    assert not refuted(decide({**large, "max_bytes": None}))
    assert refuted(decide({**large, "max_bytes": 1023}, "llvm22")) == {"total-size"}


def test_parameters_are_shrunk():
    finding = decide({**GATHER, "params": ["n"], "offsets": "16 * n"})["total-size"]
    assert finding.counterexample.values["params"] == {"n": 9}


def test_reference_is_proved():
    found = theorems("reference", "scatter")
    assert len(found) == 4
    assert not refuted(found)
    assert "declines" not in found["chunk-packing"].scope


def test_llvm22_spreads_a_chunk_over_lanes():
    found = theorems("llvm22", "scatter")
    assert refuted(found) == {"chunk-ownership", "lane-equivalence"}
    assert "spread over lanes" in found["chunk-ownership"].message
    assert_reproduces(found["lane-equivalence"])


@pytest.mark.parametrize(
    ("name", "admits", "refuses"),
    [
        ("lane-data-is-chunk", {"chunk-packing", "total-size"}, "4 x f16 with lane_data [1, 2]"),
        ("lane-data-is-32-bits", {"total-size"}, "2 x f64"),
        ("either-with-alignment", set(), "8 x f16 with lane_data [1, 4]"),
        ("first-offset-plus-lane", {"lane-equivalence"}, ""),
        ("one-mask-bit", {"lane-equivalence"}, ""),
        ("merged-lane-data", {"lane-equivalence"}, ""),
    ],
)
def test_what_each_example_rule_gets_wrong(name, admits, refuses):
    found = theorems(RULES / f"{name}.py", "scatter", max_rank=1)
    assert refuted(found) == admits
    packing = found["chunk-packing"]
    assert refuses in " ".join(
        [packing.message, *(packing.counterexample.notes if admits & {"chunk-packing"} else ())]
    )
    for each in admits:
        assert_reproduces(found[each])


def test_a_fault_beyond_the_small_instances_is_found(tmp_path):
    rules = rule_file(tmp_path, "def lane_mask(op, lane, slot, own):\n    return own % 100\n")
    finding = theorems(rules, "scatter", max_rank=1)["lane-equivalence"]
    assert finding.counterexample.values["offsets"] > 100


@pytest.mark.parametrize("unit", ["tile", "(grid * tile - 1)", "(grid * tile // 2)"])
def test_a_guard_that_admits_a_partial_round_is_refuted(tmp_path, unit):
    text = f"""
def chunk_stays_in_a_lane(op):
    rounds = zip([*op.shape, op.chunk_size], op.lane_layout, op.lane_data)
    return op.lane_layout[-1] == 1 and all(extent % {unit} == 0 for extent, grid, tile in rounds)
"""
    assert "lane-equivalence" in refuted(theorems(rule_file(tmp_path, text), "scatter", max_rank=1))


def test_blocked_rounds_are_proved_with_no_hint(tmp_path):
    text = (
        "def lane_coordinate(extent, grid, tile, place, slot):\n"
        "    return place * (extent // grid) + slot\n"
        "def lane_holding(extent, grid, tile, coordinate):\n"
        "    return list(divmod(coordinate, extent // grid))\n"
    )
    assert not refuted(theorems(rule_file(tmp_path, text), "scatter", max_rank=2))


def test_an_undefined_hook_is_refuted(tmp_path):
    rules = rule_file(tmp_path, "def lane_mask(op, lane, slot, own):\n    return own * lane // lane\n")
    assert "lane_mask is undefined" in decide(GATHER, rules)["lane-equivalence"].message


def test_a_guard_that_accepts_nothing_is_vacuous(tmp_path):
    rules = rule_file(tmp_path, "def accepts_scatter(op):\n    return op.chunk_size < 1\n")
    assert {each.verdict for each in theorems(rules, "scatter", 1).values()} == {Verdict.VACUOUS}


def test_diff_sees_a_limit_that_reaches_the_guard_as_data(tmp_path):
    rules = rule_file(tmp_path, "def scatter_max_bytes(target):\n    return 256\n")
    assert refuted(differences("reference", rules, "scatter")) == {"same-accepts", "same-placement"}

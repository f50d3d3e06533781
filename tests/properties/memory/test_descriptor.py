from itertools import product
from math import prod

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.properties.memory.support import (
    assert_reproduces,
    decide,
    differences,
    refuted,
    rule_file,
    theorems,
)
from xeprove.results.verdict import Verdict

BATCH = {"kind": "descriptor", "element": "f32", "sizes": [4, 32, 64], "tile": [8, 16]}


def surface(rules, n, s, x):
    """Base, width, height, pitch and first row, in elements."""
    if rules == "reference":
        return sum(a * b for a, b in zip(x[:-2], s)), n[-1], n[-2], s[-2], x[-2]
    if rules == "llvm22":
        return 0, n[1], n[0], s[0], x[-2]
    return 0, n[-1], prod(n[:-1]), s[-2], x[-2] + sum(a * (b // s[-2]) for a, b in zip(x[:-2], s))


@settings(max_examples=90)
@given(st.data(), st.sampled_from(["reference", "llvm22", "llvm23-dev"]), st.integers(2, 4))
def test_verdicts_agree_with_reading_the_tile(data, rules, rank):
    sizes = [data.draw(st.integers(1, 4)) for _ in range(rank)]
    strides = [data.draw(st.sampled_from([1, 1, 1, 2]))]
    for size in reversed(sizes[1:]):
        strides.insert(0, strides[0] * size + data.draw(st.integers(0, 2)))
    at = [data.draw(st.sampled_from([*range(n), *range(-1, n + 1)])) for n in sizes[:-2]]
    at += [data.draw(st.integers(-1, 3)) for _ in "yx"]
    tile = [data.draw(st.integers(1, 3)) for _ in "yx"]

    cells = {z: sum(a * b for a, b in zip(z, strides)) for z in product(*map(range, sizes))}
    base, width, height, pitch, y = surface(rules, sizes, strides, at)
    plane = {(r, c): base + r * pitch + c for r in range(height) for c in range(width)}
    expected = set()
    for r, c in product(*map(range, tile)):
        meant, read = cells.get((*at[:-2], at[-2] + r, at[-1] + c)), plane.get((y + r, at[-1] + c))
        if meant != read:
            expected.add("padding" if None in (meant, read) else "address")

    element = data.draw(st.sampled_from(["i8", "bf16", "tf32", "i64"]))
    spec = {**BATCH, "element": element, "sizes": sizes, "strides": strides, "tile": tile, "offsets": at}
    assert refuted(decide(spec, rules)) == expected


@pytest.mark.parametrize(
    ("keys", "faults"),
    [
        ({"element": "i4"}, set()),
        ({"element": "i4", "sizes": [2, 3]}, {"address", "padding"}),
        ({"sizes": [100], "tile": [16]}, set()),
        ({"sizes": [100], "strides": [2], "tile": [16]}, {"address"}),
        ({"tile": [2, 8, 16], "base_offset": 40}, set()),
        ({"offsets": [3, "any", 2**31]}, {"fits-i32"}),
        ({"sizes": [2, 2**29 - 1]}, set()),
        ({"sizes": [2, 2**29]}, {"fits-i32"}),
        ({"op": "store", "target": "cri"}, set()),
        ({"op": "transposed-load"}, {"block-shape"}),
        ({"op": "load", "element": "f64"}, {"block-shape"}),
    ],
)
def test_verdicts(keys, faults):
    findings = decide({**BATCH, **keys})
    assert refuted(findings) == faults
    for name in faults:
        assert_reproduces(findings[name])


def test_without_a_boundary_check_only_elements_inside_count():
    spill = {**BATCH, "sizes": [2, 4, 16], "offsets": [0, 0, 0]}
    assert refuted(decide(spill, "llvm23-dev")) == {"padding"}
    assert not refuted(decide({**spill, "boundary_check": False}, "llvm23-dev"))


@pytest.mark.parametrize("plane", [-1, 4, 9])
@pytest.mark.parametrize(("rules", "faults"), [("reference", {"padding"}), ("llvm24-dev", set())])
def test_a_leading_offset_outside_the_memory_asks_for_padding(plane, rules, faults):
    findings = decide({**BATCH, "offsets": [plane, 0, 0]}, rules)
    assert refuted(findings) == faults
    assert not findings["padding"].assumptions
    for name in faults:
        assert_reproduces(findings[name])


@pytest.mark.parametrize("keys", [{"boundary_check": False}, {"tile": [16]}])
def test_a_tile_outside_the_memory_with_no_boundary_check_is_never_proved(keys):
    findings = decide({**BATCH, "offsets": [4, 0, 0], **keys})
    assert {each.verdict for each in findings.values()} == {Verdict.VACUOUS}


def test_a_guarded_check_excuses_what_the_rule_set_refuses():
    strided = {**BATCH, "sizes": [8, 16], "strides": [32, 2], "guarded": True}
    assert decide(strided)["address"].scope["accepted"] == "never"
    assert not refuted(decide(strided))
    assert refuted(decide(strided, "llvm22")) == {"address"}


def test_contradictory_assumptions_are_vacuous():
    findings = decide({**BATCH, "params": ["n"], "assume": ["n > 4", "n < 3"], "sizes": ["n", 8, 16]})
    assert {each.verdict for each in findings.values()} == {Verdict.VACUOUS}


def test_reference_is_proved_through_rank_4():
    found = theorems("reference", "descriptor")
    assert not refuted(found)
    assert found["address"].scope["memory_ranks"] == [1, 4]


def test_llvm22_takes_the_outer_dimensions():
    finding = theorems("llvm22", "descriptor")["address"]
    assert finding.counterexample.values["sizes"] == [2, 2, 1]
    assert finding.counterexample.traces
    assert_reproduces(finding)
    assert theorems("llvm22", "descriptor", max_rank=1)["address"].verdict is Verdict.PROVED


def test_stacked_planes_leak_and_lose_data():
    found = theorems("llvm23-dev", "descriptor")
    assert refuted(found) == {"padding", "padding/inside", "fits-i32"}
    assert "should be zero" in found["padding"].message
    assert "reads as zero" in found["padding/inside"].message
    assert found["padding/inside"].counterexample.values["strides"] == [2, 1, 1]
    for name in refuted(found):
        assert_reproduces(found[name])


SURFACE = """
def block_surface(memory, offsets):
    n, s, x, e = memory.sizes, memory.strides, offsets, memory.bits
    base = (memory.offset + sum(i * stride for i, stride in zip(x[:-2], s))) * e // 8
    return [base, n[-1] * e // 8, n[-2], s[-2] * e // 8, x[-1], x[-2]]
"""


@pytest.mark.parametrize(
    ("old", "new", "fault"),
    [
        ("s[-2] * e", "n[-1] * e", "address"),
        ("zip(x[:-2], s)", "zip(x[:-2], n)", "address"),
        ("s))) * e // 8", "s)))", "address"),
        ("memory.offset + ", "", "address"),
        ("n[-2], s", "n[-2] + 1, s", "padding"),
        ("n[-2], s", "n[-2] % 100000, s", "padding"),
    ],
)
def test_a_wrong_surface_is_refuted_at_its_line(tmp_path, old, new, fault):
    assert old in SURFACE
    finding = theorems(rule_file(tmp_path, SURFACE.replace(old, new)), "descriptor", max_rank=2)[fault]
    assert (finding.verdict, finding.line) == (Verdict.REFUTED, 2)
    assert_reproduces(finding)


def test_diff(tmp_path):
    assert not refuted(differences("reference", rule_file(tmp_path, SURFACE), "descriptor"))
    assert refuted(differences("reference", "llvm22", "descriptor")) == {"same-accepts", "same-placement"}

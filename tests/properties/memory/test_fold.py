from itertools import product
from math import prod

import numpy as np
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

WINDOW = {"kind": "fold", "sizes": [16], "view": {"subview": {"sizes": [8], "steps": [2]}}}


@st.composite
def views(draw):
    """A source's sizes, a view's keys, the view in numpy, and the source dim under each of its own."""
    sizes = draw(st.lists(st.integers(1, 4), min_size=1, max_size=3))
    kind = draw(st.sampled_from(["subview", "expand_shape", "collapse_shape"]))
    if kind == "subview":
        spans = [range(draw(st.integers(0, n - 1)), n, draw(st.integers(1, 2))) for n in sizes]
        spans = [span[: draw(st.integers(1, len(span)))] for span in spans]
        drop = [dim for dim, span in enumerate(spans) if len(span) == 1 and draw(st.booleans())]
        keys = {"offsets": [s.start for s in spans], "sizes": list(map(len, spans)), "drop": drop}
        keys["steps"] = [span.step for span in spans]
        kept = [dim for dim in range(len(sizes)) if dim not in drop]
        return sizes, {kind: keys}, lambda a: a[np.ix_(*spans)].squeeze(tuple(drop)), kept
    groups = [[0]]
    for dim in range(1, len(sizes)):
        groups[-1].append(dim) if draw(st.booleans()) else groups.append([dim])
    merged = [prod(sizes[dim] for dim in group) for group in groups]
    if kind == "collapse_shape":
        return sizes, {kind: {"groups": groups}}, lambda a: a.reshape(merged), [group[-1] for group in groups]
    under = [number for number, group in enumerate(groups) for _ in group]
    return merged, {kind: {"groups": groups, "sizes": sizes}}, lambda a: a.reshape(sizes), under


@settings(max_examples=120)
@given(views(), st.data())
def test_verdicts_agree_with_reading_both_ways(view, data):
    sizes, keys, take, under = view
    source = np.arange(prod(sizes)).reshape(sizes)
    viewed, strides = take(source), [step // source.itemsize for step in source.strides]
    rank, count = viewed.ndim, data.draw(st.integers(0, viewed.ndim))
    transfer = data.draw(st.booleans())
    dims = data.draw(st.permutations(range(rank)))[:count] if transfer else list(range(rank - count, rank))
    new_dims = [under[dim] for dim in dims] if transfer else list(range(len(sizes) - count, len(sizes)))
    promised = [not transfer or data.draw(st.booleans()) for _ in dims]
    shape = [data.draw(st.integers(1, viewed.shape[d] + 2 * (not p))) for d, p in zip(dims, promised)]
    room = list(viewed.shape)
    for dim, extent, promise in zip(dims, shape, promised):
        room[dim] -= (extent - 1) * promise
    start = [data.draw(st.integers(0, size - 1)) for size in room]

    expected = set()
    for element in product(*map(range, shape)):
        old, new = list(start), list(np.unravel_index(viewed[tuple(start)], sizes))
        for step, dim, new_dim in zip(element, dims, new_dims):
            old[dim] += step
            if new_dim >= 0:
                new[new_dim] += step
        in_view = all(i < n for i, n in zip(old, viewed.shape))
        if in_view != all(p or new[dim] < sizes[dim] for dim, p in zip(new_dims, promised)):
            expected.add("same-padding")
        if in_view and viewed[tuple(old)] != np.dot(new, strides):
            expected.add("same-addresses")

    access = {"op": "vector.load", "shape": shape, "indices": start}
    if transfer:
        names = [f"d{dim}" for dim in range(rank)]
        access |= {"op": "vector.transfer_read", "in_bounds": promised}
        access["permutation_map"] = f"({', '.join(names)}) -> ({', '.join(names[dim] for dim in dims)})"
    findings = decide({"kind": "fold", "sizes": sizes, "view": keys, "access": access})
    assert refuted(findings) == expected
    assert not expected or findings["same-addresses"].scope["folds"] == "never"


@pytest.mark.parametrize(
    ("access", "legal"),
    [
        ({"op": "memref.store"}, True),
        ({"op": "vector.load", "shape": [1]}, True),
        ({"op": "vector.load", "shape": ["?"]}, False),
        ({"op": "vector.maskedload", "shape": [4]}, False),
        ({"op": "vector.gather", "shape": [1]}, False),
        ({"op": "vector.transfer_read", "shape": [4], "permutation_map": "affine_map<(i) -> (0)>"}, True),
    ],
)
def test_only_an_extent_of_one_survives_a_step(access, legal):
    findings = decide({**WINDOW, "access": access})
    assert refuted(findings) == (set() if legal else {"same-addresses"})
    assert findings["same-addresses"].scope["folds"] == ("always" if legal else "never")


def test_a_legal_fold_that_is_declined_says_so():
    finding = decide({**WINDOW, "access": {"op": "vector.load", "shape": [1]}}, "llvm23-dev")[
        "same-addresses"
    ]
    assert finding.verdict is Verdict.PROVED
    assert finding.message.endswith("llvm23-dev declines this fold")


def test_a_guarded_check_judges_only_the_folds_that_are_made():
    spec = {**WINDOW, "access": {"op": "vector.maskedload", "shape": [4]}, "guarded": True}
    assert not refuted(decide(spec))
    assert refuted(decide(spec, "llvm22")) == {"same-addresses"}


def test_running_past_a_merged_dimension_is_reported_apart():
    view = {"collapse_shape": {"groups": [[0, 1]]}}
    spec = {"kind": "fold", "sizes": [2, 4], "view": view, "access": {"op": "vector.load", "shape": [8]}}
    finding = decide(spec)["same-addresses"]
    assert finding.verdict is Verdict.PROVED
    assert "reaches [0, 4] of the source" in finding.message


def test_a_collapse_of_the_highest_rank_is_decided():
    view = {"collapse_shape": {"groups": [list(range(16))]}}
    spec = {"kind": "fold", "sizes": [2] * 15 + [3], "view": view, "access": {"op": "memref.load"}}
    assert not refuted(decide(spec))


def test_a_promise_that_cannot_be_kept_is_vacuous():
    findings = decide({**WINDOW, "access": {"op": "vector.transfer_read", "shape": [9], "in_bounds": [True]}})
    assert {each.verdict for each in findings.values()} == {Verdict.VACUOUS}


def test_reference_is_proved():
    found = theorems("reference", "fold")
    assert not refuted(found)
    assert {"unit-dimensions", "still-verifies", "same-padding/transfer-collapse"} <= found.keys()
    assert "declines" not in found["same-addresses/load-subview"].scope


def test_the_faults_of_llvm22_are_found():
    found = theorems("llvm22", "fold")
    views = ("subview", "dropped-dims", "expand", "collapse")
    faults = {f"same-addresses/{access}-{view}" for access in ("load", "masked") for view in views}
    faults |= {"same-addresses/transfer-expand", "same-padding/transfer-expand"}
    assert refuted(found) == faults | {"still-verifies"}
    assert found["same-addresses/load-subview"].counterexample.values["view"]["subview"]["steps"] == [2, 1]
    for name in faults:
        assert_reproduces(found[name])


def test_the_three_holes_in_the_guards_of_llvm23_are_real():
    found = theorems("llvm23-dev", "fold")
    dropped, collapse, transfer = (
        found[f"same-addresses/{family}"]
        for family in ("load-dropped-dims", "load-collapse", "transfer-subview")
    )
    assert dropped.counterexample.values["view"]["subview"]["drop"] == [1]
    assert collapse.counterexample.values["sizes"] == [2, 1, 1]
    assert transfer.counterexample.values["access"]["permutation_map"] == "(d0, d1) -> (d0)"
    for finding in (dropped, collapse, transfer):
        assert_reproduces(finding)
    assert found["same-addresses/load-subview"].verdict is Verdict.PROVED
    assert found["same-addresses/load-subview"].scope["declines"].startswith("vector.load of 1 ")


def test_wrong_indices_are_refuted(tmp_path):
    text = "def fold_indices(view, indices):\n    return [sum(indices) for _ in view.source_sizes]\n"
    found = theorems(rule_file(tmp_path, text), "fold", max_rank=1)
    assert {"unit-dimensions", "same-addresses/load-subview"} <= refuted(found)
    assert refuted(differences("reference", tmp_path / "rules.py", "fold", 1)) == {"same-placement"}


def test_a_guard_is_vacuous_only_if_it_folds_nothing(tmp_path):
    scalars = rule_file(tmp_path, 'def can_fold(view, access):\n    return access.kind == "scalar"\n')
    assert not refuted(theorems(scalars, "fold", max_rank=1))
    nothing = rule_file(tmp_path, "def can_fold(view, access):\n    return False\n")
    assert theorems(nothing, "fold", 1)["same-addresses/load-subview"].verdict is Verdict.VACUOUS

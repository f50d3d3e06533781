import pytest
import yaml

from tests.properties.memory.support import SPECS, differences, refuted, rule_file
from xeprove.frontends.spec.reader import read_spec

SCATTER = {
    "kind": "scatter",
    "element": "f16",
    "offsets": 16,
    "layout": {"lane_layout": [16], "lane_data": [1]},
}
DESCRIPTOR = {"kind": "descriptor", "element": "f16", "sizes": [4, 8, 16], "tile": [8, 16]}
FOLD = {
    "kind": "fold",
    "sizes": [4, 4],
    "view": {"subview": {"sizes": [2, 4]}},
    "access": {"op": "memref.load"},
}
READ = {"op": "vector.transfer_read", "shape": [2]}


@pytest.mark.parametrize("name", ["chunks", "scatter", "descriptors", "folds"])
def test_the_examples_have_their_verdicts(cli, name):
    run = cli("check", SPECS / f"{name}.yaml")
    assert run.code == 0, run.out + run.err


@pytest.mark.parametrize(
    ("spec", "cause"),
    [
        ({**SCATTER, "element": "fp16"}, "unknown element type 'fp16'; did you mean"),
        ({**SCATTER, "target": "a770"}, "expected one of: bmg, cri, pvc"),
        ({**SCATTER, "offsets": 0}, "must be positive"),
        ({**SCATTER, "offsets": []}, "must be positive"),
        ({**SCATTER, "chunk_size": 0}, "'chunk_size' must be positive"),
        ({**SCATTER, "chunk_size": 4}, "'layout' has rank 1, but its vector has the shape 16x4"),
        ({**SCATTER, "mask": [1, 0]}, "'mask' has 2 entries, but there are 16 offsets"),
        ({**SCATTER, "mask": [2] * 16}, "true, false, 1 or 0"),
        ({**SCATTER, "layout": {"lane_layout": [16], "lane_data": [0]}}, "must be positive"),
        ({**SCATTER, "layout": {"lane_layout": [16], "order": [1]}}, "not a permutation"),
        ({**DESCRIPTOR, "strides": [16, 1]}, "'strides' has 2 entries, but the memory has rank 3"),
        ({**DESCRIPTOR, "sizes": [16]}, "the tile has rank 2"),
        ({**DESCRIPTOR, "op": "lod"}, "did you mean 'load'"),
        ({**FOLD, "view": {}}, "a mapping with one key"),
        ({**FOLD, "view": {"subview": {"sizes": [2]}}}, "has 1 entry, but its source has rank 2"),
        (
            {**FOLD, "view": {"subview": {"sizes": [3, 4], "steps": [2, 1]}}},
            "runs from 0 to 4 in dimension 0",
        ),
        ({**FOLD, "view": {"subview": {"sizes": [2, 4], "drop": [0]}}}, "only 1 can be dropped"),
        ({**FOLD, "view": {"subview": {"sizes": [1, 4], "drop": [2]}}}, "distinct dimensions from 0 to 1"),
        ({**FOLD, "view": {"expand_shape": {"groups": [[0], [1, 2]], "sizes": [4, 2, 3]}}}, "is not 2x3"),
        ({**FOLD, "view": {"collapse_shape": {"groups": [[1, 0]]}}}, "once each, in order"),
        ({**FOLD, "strides": [8, 1], "view": {"collapse_shape": {"groups": [[0, 1]]}}}, "not contiguous"),
        ({**FOLD, "access": {"op": "vector.lod"}}, "did you mean 'vector.load'"),
        ({**FOLD, "access": {"op": "vector.load"}}, "'shape' is missing"),
        ({**FOLD, "access": {"op": "vector.load", "shape": [1, 1, 1]}}, "the view has only rank 2"),
        ({**FOLD, "access": {**READ, "in_bounds": [True, True]}}, "the vector has rank 1"),
        ({**FOLD, "access": {**READ, "permutation_map": "(d0, d1) -> (d0 + d1)"}}, "not 'd0+d1'"),
    ],
)
def test_bad_input_is_named_and_placed(spec, cause):
    checks, (error,) = read_spec(yaml.safe_dump(spec), "spec.yaml")
    assert not checks
    assert cause in error.cause
    assert error.file == "spec.yaml"
    assert error.line


@pytest.mark.parametrize("group", ["scatter", "descriptor", "fold"])
def test_diff_sees_at_once_that_a_layout_hook_changes_nothing_here(tmp_path, group):
    rules = rule_file(tmp_path, "def accepts(layout, shape):\n    return True\n")
    found = differences("reference", rules, group)
    assert not refuted(found)
    assert {each.method for each in found.values()} == {"identical text"}

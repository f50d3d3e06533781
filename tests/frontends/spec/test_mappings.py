"""Specs that an autotuner gives as Python data."""

import json

import numpy
import pytest

import xeprove

SOUND = {"shape": [16, 16], "layout": {"sg_layout": [2, 2], "sg_data": [8, 8]}}
OVERRUN = {"shape": [12], "layout": {"sg_layout": [3], "sg_data": [8]}}


def outline(report):
    return [(each.check, each.property, each.verdict, each.message) for each in report.results]


def test_a_mapping_gives_what_its_file_gives(tmp_path):
    descriptor = {"kind": "descriptor", "element": "f16", "sizes": [8, 20], "tile": [8, 16], "target": "pvc"}
    spec = {"rules": "llvm22", "checks": [SOUND, OVERRUN, descriptor]}
    (tmp_path / "spec.yaml").write_text(json.dumps(spec))
    report = xeprove.check(spec)
    assert outline(report) == outline(xeprove.check(tmp_path / "spec.yaml"))
    assert {each.line for each in report.results if each.verdict == "refuted"} == {2, 3}


def test_tuples_and_arrays_are_lists():
    layout = {"sg_layout": numpy.array([2, 2]), "sg_data": (numpy.int64(8), 8)}
    assert outline(xeprove.check({"shape": "16x16", "layout": layout})) == outline(xeprove.check(SOUND))


def test_many_mappings_are_told_apart_and_judged_as_each_alone():
    specs = [
        {"shape": [extent], "layout": {"sg_layout": [grid], "sg_data": [tile]}}
        for extent in (8, 12, 16)
        for grid in (1, 2, 3, 4)
        for tile in (2, 4, 8)
    ]
    together = xeprove.check(*specs)
    assert len({each.file for each in together.results}) == len(specs)
    assert outline(together) == [line for spec in specs for line in outline(xeprove.check(spec))]


def test_what_was_proved_of_one_rule_file_is_not_kept_for_its_next_version(tmp_path):
    specs = {
        "checks": [{"shape": [2 * n], "layout": {"sg_layout": [2], "sg_data": [n]}} for n in range(1, 41)]
    }
    rules = tmp_path / "rules.py"
    for place, code in (("id % grid[0]", 0), ("0", 1)):
        rules.write_text(f"def delinearize(id, grid, order):\n    return [{place}]\n")
        assert xeprove.check(specs, rules=rules).exit_code == code


CIRCULAR: dict = {}
CIRCULAR["layout"] = CIRCULAR


@pytest.mark.parametrize(
    ("spec", "cause"),
    [
        ({}, "empty"),
        ({**SOUND, "shap": 1}, "did you mean 'shape'"),
        ({**SOUND, "shape": {16}}, "not set"),
        ({**SOUND, "shape": [16, 1.5]}, "only integers"),
        ({**SOUND, "shape": [16, True]}, "must be an integer"),
        ({**SOUND, "shape": [16, 10**5000]}, "70 digits"),
        (CIRCULAR, "nested deeper"),
    ],
)
def test_a_bad_mapping_is_an_error_that_hides_no_other(spec, cause):
    report = xeprove.check(SOUND, spec)
    ((file, message),) = ((error.file, error.cause) for error in report.errors)
    assert file == "<mapping 2>"
    assert cause in message
    assert report.results

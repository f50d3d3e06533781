"""What programs written against a release rely on."""

import json
from inspect import signature

import pytest

import xeprove


def test_the_public_names_and_their_parameters():
    assert {
        name: list(signature(getattr(xeprove, name)).parameters)
        for name in xeprove.__all__
        if name[0].islower()
    } == {
        "check": ["paths", "rules", "options"],
        "prove": ["rules", "max_rank", "only", "options"],
        "diff": ["old", "new", "max_rank", "only", "options"],
        "validate": ["path", "passes", "after", "subgroups", "lanes", "options"],
        "render": ["report", "format"],
    }


def test_a_report_and_its_json(tmp_path):
    (tmp_path / "spec.yaml").write_text("name: overrun\nshape: 12\nlayout: {sg_layout: 3, sg_data: 8}\n")
    report = xeprove.check(tmp_path / "spec.yaml", rules="llvm22", timeout=30)
    first = next(each for each in report.results if each.verdict is xeprove.Verdict.REFUTED)
    assert (report.exit_code, first.check, first.line, first.property) == (1, "overrun", 1, "in-bounds")
    written = json.loads(xeprove.render(report, "json"))
    assert written["format"] == 1
    assert next(each for each in written["results"] if each["verdict"] == "refuted")["counterexample"][
        "element"
    ] == [12]


def test_unusable_arguments_raise_and_unusable_files_are_reported(tmp_path):
    with pytest.raises(xeprove.InputError, match="llvm22"):
        xeprove.prove("llvm-22")
    with pytest.raises(TypeError):
        xeprove.check(tmp_path, timout=1)
    report = xeprove.check(tmp_path / "absent.yaml")
    assert (report.exit_code, len(report.errors)) == (2, 1)

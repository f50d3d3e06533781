"""What programs written against a release rely on."""

import json
from inspect import signature

import pytest

import xeprove


def test_calls_written_against_the_first_release_still_bind():
    common = dict.fromkeys(["timeout", "jobs", "cache", "emit_smt", "mlir_opt"])
    signature(xeprove.check).bind("a", "b", rules=None, **common)
    signature(xeprove.prove).bind(rules="r", max_rank=1, only=(), **common)
    signature(xeprove.diff).bind(old="r", new="s", max_rank=1, only=(), **common)
    signature(xeprove.validate).bind(path="k", passes=(), after=None, subgroups=1, lanes=1, **common)
    signature(xeprove.render).bind(report=None, format="text")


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

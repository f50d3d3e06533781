import json

import pytest

from xeprove.report import FORMATS


@pytest.fixture
def spec(tmp_path):
    path = tmp_path / "spec.yaml"
    path.write_text("name: overrun\nshape: [12]\nlayout: {sg_layout: [3], sg_data: [8]}\n")
    return path


def test_one_run_writes_every_format(cli, spec, tmp_path):
    run = cli("check", spec, *(f"--report={format}={tmp_path}/new/{format}" for format in FORMATS))
    assert run.code == 1
    assert run.out == (tmp_path / "new/text").read_text()
    assert all("in-bounds" in (tmp_path / "new" / format).read_text("utf-8") for format in FORMATS)


def test_a_saved_reproducer_fails_again(cli, spec, tmp_path):
    cli("check", spec, "--reproducers", tmp_path / "saved")
    again = cli("check", tmp_path / "saved/overrun-in-bounds.yaml", "--format", "json").json["results"]
    assert ("in-bounds", "refuted") in [(each["property"], each["verdict"]) for each in again]


def test_an_unusable_run_replaces_the_report_of_an_earlier_one(cli, tmp_path):
    (report := tmp_path / "report.json").write_text("all proved")
    run = cli(
        "prove",
        tmp_path / "missing.py",
        "--format",
        "json",
        "--output",
        report,
        f"--report=text={report}.txt",
    )
    assert (run.code, run.out) == (2, "")
    assert json.loads(report.read_text())["errors"][0]["message"] in run.err
    assert run.err.removeprefix("xeprove: ") in (tmp_path / "report.json.txt").read_text()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--timeout 0", "positive"),
        ("--timeout nan", "positive"),
        ("--jobs 0", "between 1 and"),
        ("--report pdf=x", "FORMAT=FILE"),
        ("--report json", "FORMAT=FILE"),
        ("--report json=-", "two reports would go to standard output"),
        ("--output {spec}", "is an input of this run"),
        ("--output {spec.parent}", "is a folder"),
        ("--cache {spec}", "is not a folder"),
        ("--emit-smt {spec}", "is not a folder"),
    ],
)
def test_a_bad_option_is_refused_before_the_work(cli, spec, options, message):
    before = spec.read_text()
    run = cli("check", spec, *(word.format(spec=spec) for word in options.split()))
    assert (run.code, run.out) == (2, "")
    assert message in run.err
    assert spec.read_text() == before

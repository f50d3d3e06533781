import json
import os
import shutil
import tempfile
from pathlib import Path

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


@pytest.fixture
def project(tmp_path, monkeypatch):
    """Specs in a folder, one of which names a rule file that extends another."""
    monkeypatch.chdir(tmp_path)
    files = {
        "specs/deep/a.yaml": "rules: ../../rules.py\nshape: 16\nlayout: {sg_layout: 2, sg_data: 8}\n",
        "rules.py": "extends = 'base.txt'\n",
        "base.txt": "extends = 'reference'\n",
    }
    Path("specs/deep").mkdir(parents=True)
    for name, text in files.items():
        Path(name).write_text(text)
    Path("link").symlink_to("specs/deep/a.yaml")
    yield
    assert {name: Path(name).read_text() for name in files} == files


@pytest.mark.parametrize(
    "command",
    [
        "check specs --output specs/deep/a.yaml",
        "check specs --report json=link",
        "check specs --output rules.py",
        "check specs --report junit=base.txt",
        "gate . --baseline b.json --update --only layout --max-rank 1 --output specs/deep/a.yaml",
        "show #xegpu.layout<sg_layout=[2],sg_data=[8]> --shape 16 --rules rules.py --output base.txt",
    ],
)
def test_no_report_replaces_an_input_however_it_was_reached(cli, project, command):
    run = cli(*command.split())
    assert run.code == 2
    assert "is an input of this run" in run.err


def test_a_report_does_not_replace_a_baseline_that_is_yet_to_be_written(cli, project):
    run = cli("gate", "specs", "--baseline", "b.json", "--update", "--output", "./b.json")
    assert (run.code, Path("b.json").exists()) == (2, False)


def test_a_reproducer_does_not_replace_an_input(cli, spec, tmp_path):
    before = spec.read_text()
    spec = spec.rename(tmp_path / "overrun-in-bounds.yaml")
    assert cli("check", tmp_path, "--reproducers", tmp_path).code == 1
    assert spec.read_text() == before
    assert cli("check", tmp_path / "overrun-in-bounds.2.yaml").code == 1


@pytest.mark.skipif(not os.access("/dev/shm", os.W_OK), reason="needs a folder under /dev")
def test_a_regular_file_under_dev_is_replaced(cli, spec):
    folder = tempfile.mkdtemp(dir="/dev/shm")
    try:
        (report := Path(folder, "report.json")).write_text("before")
        cli("check", spec, "--format", "json", "--output", report)
        assert json.loads(report.read_text())["exit"] == 1
    finally:
        shutil.rmtree(folder)


def test_a_descriptor_is_written_to_and_not_replaced(cli, spec, tmp_path):
    with open(tmp_path / "log", "w", buffering=1) as log:
        (tmp_path / "link").symlink_to(f"/dev/fd/{log.fileno()}")
        print("before", file=log)
        cli("check", spec, "--output", tmp_path / "link")
        print("after", file=log)
    assert (tmp_path / "log").read_text() == f"before\n{cli('check', spec).out}after\n"


@pytest.mark.parametrize("arguments", [["x\n::error::a.yaml"], ["a.yaml", "--x\n::error::y"], ["##[error]"]])
def test_standard_error_holds_no_command_to_a_ci_system(cli, arguments):
    run = cli("check", *arguments)
    assert run.code == 2
    assert not [line for line in run.err.splitlines() if line.lstrip().startswith("::") or "##[" in line]

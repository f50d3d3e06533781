import pytest

from tests.toolchain.headers import read_header
from tests.validation.recording import DATA, TOOL
from xeprove.commands.validate import validate_each
from xeprove.commands.validate.jobs import Request, jobs_of
from xeprove.runner.settings import Settings
from xeprove.runner.workers import Workers
from xeprove.toolchain import opt
from xeprove.toolchain.run_line import Header

WORKGROUP = "xegpu-wg-to-sg-distribute"
RIGHT, WRONG = (DATA / kind / "transpose-round-robin.mlir" for kind in ("correct", "miscompiled"))
HOST = """
func.func private @report(index)
func.func @main() {
  %c1 = arith.constant 1 : index
  call @report(%c1) : (index) -> ()
  %again = arith.constant 1 : index
  call @report(%again) : (index) -> ()
  return
}
"""


@pytest.fixture
def validate(cli, recorded, tmp_path):
    def run(text, *arguments):
        (tmp_path / "k.mlir").write_text(text)
        return cli("validate", tmp_path / "k.mlir", *arguments, "--format", "json")

    return run


def verdicts(run):
    return [(result["check"], result["verdict"]) for result in run.json["results"]]


def test_ids_come_from_the_layouts_unless_given(validate):
    run = validate(RIGHT.read_text(), "--pass", WORKGROUP)
    assert (run.code, run.json["results"][0]["scope"]["subgroups"]) == (0, 4)
    assert validate(RIGHT.read_text(), "--pass", WORKGROUP, "--subgroups", "3").code == 1
    assert validate(RIGHT.read_text(), "--subgroups", "0").code == 2


def test_the_pass_at_fault_is_named(validate):
    (result,) = validate(
        WRONG.read_text(), "--pass", "cse", "--pass", WORKGROUP, "--pass", "canonicalize"
    ).json["results"]
    assert result["counterexample"]["pass"] == WORKGROUP
    assert result["message"].startswith(WORKGROUP)


@pytest.mark.parametrize(("path", "code"), [(RIGHT, 0), (WRONG, 1)])
def test_generic_output_made_elsewhere_needs_no_compiler(path, code, cli, tmp_path, monkeypatch):
    for name, passes in (("before", []), ("after", [WORKGROUP, "canonicalize"])):
        (tmp_path / f"{name}.mlir").write_text(TOOL.run_many([path.read_text()], passes)[0].output)
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.delenv(opt.VARIABLE, raising=False)
    assert cli("validate", tmp_path / "before.mlir", "--after", tmp_path / "after.mlir").code == code
    missing = cli("validate", path)
    assert (missing.code, "mlir-22-tools" in missing.err) == (2, True)


def test_three_levels_at_once(validate, tmp_path):
    text = (DATA / "correct" / "gemm.mlir").read_text()
    (outcome,) = TOOL.run_many([text], read_header(text, "").passes)
    (tmp_path / "after.mlir").write_text(outcome.output)
    (result,) = validate(text, "--after", tmp_path / "after.mlir").json["results"]
    assert (result["verdict"], result["scope"]["subgroups"], result["scope"]["lanes"]) == ("proved", 4, 16)


def test_host_code_is_neither_a_proof_nor_an_obstacle(validate):
    assert verdicts(validate(RIGHT.read_text() + HOST, "--pass", WORKGROUP, "--pass", "cse")) == [
        ("k", "proved")
    ]
    alone = validate(HOST, "--pass", WORKGROUP)
    assert (alone.code, verdicts(alone)) == (3, [("(module)", "vacuous")])


def test_changed_host_code_is_not_passed_over(validate, tmp_path):
    (tmp_path / "after.mlir").write_text(
        HOST.replace("%again = arith.constant 1", "%again = arith.constant 2")
    )
    assert verdicts(validate(HOST, "--after", tmp_path / "after.mlir")) == [("main", "unsupported")]


def test_an_untouched_kernel_is_reported_as_such(validate):
    (result,) = validate(RIGHT.read_text(), "--pass", "fold-memref-alias-ops").json["results"]
    assert (result["verdict"], result["message"]) == ("proved", "the pass left it unchanged")


def test_each_chunk_has_its_own_result_and_lines(validate):
    right, wrong = RIGHT.read_text(), WRONG.read_text()
    refused = right.replace("order = [0, 1]", "order = [1, 0]")
    text = "// -----\n".join([right, "bad\n", wrong, refused])
    run = validate(text, "--pass", WORKGROUP)
    assert [verdict for _, verdict in verdicts(run)] == ["proved", "refuted", "compiler-refused"]
    lines = text.splitlines()
    assert all("gpu.func" in lines[result["line"] - 1] for result in run.json["results"])
    assert "vector.transpose" in lines[run.json["results"][1]["counterexample"]["line"] - 1]
    assert (run.code, f"k.mlir:{lines.index('bad') + 1}:" in run.err) == (2, True)


def test_a_reproducer_fails_again(cli, recorded, tmp_path):
    assert cli("validate", WRONG, "--pass", WORKGROUP, "--reproducers", tmp_path / "out").code == 1
    (saved,) = (tmp_path / "out").glob("*.mlir")
    assert read_header(saved.read_text(), "") == Header((WORKGROUP,), 4, 1)
    assert cli("validate", saved).code == 1


def test_a_timeout_is_unknown(validate):
    run = validate((DATA / "correct" / "gemm.mlir").read_text(), "--timeout", "0.0001")
    assert (run.code, verdicts(run)[0]) == (3, ("k", "unknown"))


def test_a_file_with_no_header(cli, recorded, tmp_path):
    path = tmp_path / "k.mlir"
    path.write_text("// RUN: mlir-opt %s | FileCheck %s\n" + HOST)
    with Workers(Settings()) as workers:
        without, wrong = validate_each([str(path), str(WRONG)], (), workers)
    assert (without.results, without.errors, wrong.exit_code) == ((), (), 1)
    run = cli("validate", path)
    assert (run.code, "--pass" in run.err) == (2, True)


def test_headers_as_people_write_them():
    text = (
        '// RUN: /opt/bin/mlir-opt -split-input-file --xegpu-propagate-layout="layout-kind=inst" \\\n'
        "// RUN:   -cse %s | FileCheck %s --check-prefix=A\n//IDS: lanes = 16, subgroups=2\n"
    )
    assert read_header(text, "k.mlir") == Header(("xegpu-propagate-layout=layout-kind=inst", "cse"), 2, 16)


@pytest.mark.parametrize(
    "rest", ["--load-pass-plugin=./x.so", "-o out.txt", "--cse 'open", "--cse\n// IDS: sub=2"]
)
def test_a_header_may_name_only_passes_and_ids(tmp_path, rest):
    path = tmp_path / "k.mlir"
    path.write_text(f"// RUN: mlir-opt %s {rest}\nmodule {{}}\n")
    listed = jobs_of(str(path), Request())
    assert listed.jobs == ()
    assert [error.file for error in listed.remarks.errors] == [str(path)]

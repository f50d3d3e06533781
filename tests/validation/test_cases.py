import re

import pytest

from tests.validation.recording import DATA


def kernels(folder):
    return pytest.mark.parametrize("path", sorted((DATA / folder).glob("*.mlir")), ids=lambda path: path.stem)


def behaviour(run):
    return [result for result in run.json["results"] if result["property"] == "same-behaviour"]


@kernels("correct")
def test_correct_output_is_proved(path, cli, recorded):
    run = cli("validate", path, "--format", "json")
    assert run.code == 0, run.out
    assert all(result["assumptions"] for result in behaviour(run))


@kernels("miscompiled")
def test_wrong_output_is_refuted(path, cli, recorded):
    run = cli("validate", path, "--format", "json")
    assert run.code == 1
    (result,) = behaviour(run)
    assert result["verdict"] == "refuted"
    example, text = result["counterexample"], path.read_text()
    assert example["op"] in text.splitlines()[example["line"] - 1]
    # These witnesses come from an interpreter that shares nothing with xeprove.
    pattern = (
        r"WITNESS.*: (\w+)(\[.*\]) expected (\w+), "
        r"(?:never written|(?:sg|lane)(\d+) writes (\d+))\. (\d+) cells"
    )
    if witness := re.search(pattern, text):
        numbers = [int(word) if word and word.isdigit() else None for word in witness.groups()[2:]]
        assert (example["buffer"], str(example["cell"])) == (f"%{witness[1]}", witness[2])
        assert (example["expected"], example["actual"], example["cells_differing"]) == (
            numbers[0],
            *numbers[2:],
        )
        assert numbers[1] in (None, example["id"])


@pytest.mark.parametrize(
    ("name", "op", "symptom", "who", "turn"),
    [
        ("transpose-round-robin", "vector.transpose", "wrong-value", 0, 1),
        ("splat-round-robin", "arith.constant", "never-written", 0, 1),
        ("broadcast-round-robin", "vector.broadcast", "never-written", 0, 1),
        ("dpas-k-rounds", "xegpu.dpas", "wrong-value", 0, 0),
        ("range-step", "vector.step", "wrong-value", 1, 0),
        ("shape-cast-owners", "vector.shape_cast", "wrong-value", 0, 0),
        ("blocking-load-nd-transpose", "xegpu.load_nd", "wrong-value", 0, 1),
        ("lane-mask-order", "vector.constant_mask", "wrong-value", 6, 0),
        ("gather-chunk-transposed", "xegpu.load", "wrong-value", 1, 0),
        ("wrap-overrun", "xegpu.load_nd", "extra-write", 1, 0),
        ("replicated-update-race", "xegpu.load_nd", "race", 1, 0),
    ],
)
def test_the_first_diverging_op_is_named(name, op, symptom, who, turn, cli, recorded):
    run = cli("validate", DATA / "miscompiled" / f"{name}.mlir", "--format", "json")
    example = run.json["results"][0]["counterexample"]
    assert (example["op"], example["symptom"], example["id"], example["round"]) == (op, symptom, who, turn)


COLUMN_SUMS = """
// RUN: mlir-opt %s --convert-xegpu-to-xevm
// IDS: subgroups=1 lanes=16 level=lane
gpu.module @m [#xevm.target<chip = "pvc">] {
  gpu.func @k(%mem: memref<128xi8, 3>, %dst: memref<16xi32>) kernel {
    %lane = gpu.lane_id
    %c0 = arith.constant 0 : index
    %matrix = xegpu.create_mem_desc %mem : memref<128xi8, 3> -> !xegpu.mem_desc<2x16xi32>
    %column = xegpu.load_matrix %matrix[%c0, %lane]
      : !xegpu.mem_desc<2x16xi32>, index, index -> vector<2x1xi32>
    %flat = vector.shape_cast %column : vector<2x1xi32> to vector<2xi32>
    %sum = vector.reduction <add>, %flat : vector<2xi32> into i32
    %one = vector.broadcast %sum : i32 to vector<1xi32>
    vector.store %one, %dst[%lane] : memref<16xi32>, vector<1xi32>
    gpu.return
  }
}
"""


def test_the_first_diverging_op_is_found_behind_a_scalar(cli, compiler, tmp_path):
    (path := tmp_path / "sums.mlir").write_text(COLUMN_SUMS)
    run = cli("validate", path, "--format", "json", "--mlir-opt", compiler(23))
    assert run.json["results"][0]["counterexample"]["op"] == "xegpu.load_matrix"


def test_a_refutation_says_where_the_value_came_from(cli, recorded):
    out = " ".join(cli("validate", DATA / "miscompiled" / "transpose-round-robin.mlir").out.split())
    assert "should have come from %src[2, 0]; it came from %src[0, 2]" in out


def test_every_corpus_kernel_that_compiles_is_proved(cli, corpus, recorded):
    verdicts = {}
    for path in sorted(corpus.rglob("*.mlir")):
        run = cli("validate", path, "--pass", "xegpu-wg-to-sg-distribute", "--format", "json")
        verdicts.update({(path.stem, r["check"]): r["verdict"] for r in run.json["results"]})
    assert set(verdicts.values()) <= {"proved", "compiler-refused"}
    assert all(verdict == "proved" for (stem, _), verdict in verdicts.items() if "attention" not in stem)
    assert not any(name == "main" for _, name in verdicts)

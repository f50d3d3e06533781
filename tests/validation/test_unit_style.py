"""Functions in the style of a compiler's unit tests: unknown ops, unused values and leftover casts."""

import re
from pathlib import Path

import pytest

import xeprove

SUITE = Path(__file__).parent / "suite"
# LLVM 23 orders the rounds of a transpose wrongly, and gives each round of a sum the first accumulator.
MISCOMPILED = {("workgroup-rounds", "transpose"), ("workgroup-rounds", "sums_from_loaded_starts")}


@pytest.mark.parametrize("file", sorted(SUITE.rglob("*.mlir")), ids=lambda file: file.stem)
def test_every_function_of_the_suite_is_decided(file, compiler):
    report = xeprove.validate(file, mlir_opt=compiler(22 if file.parent.name == "llvm22" else 23))
    names = re.findall(r"func @(\w+)", file.read_text())
    assert {(result.check, result.verdict) for result in report.results} == {
        (name, "refuted" if (file.stem, name) in MISCOMPILED else "proved") for name in names
    }


@pytest.mark.parametrize(
    ("file", "name", "edit"),
    [
        ("workgroup", "splat", "s/dense<-3>/dense<-4>/"),
        ("workgroup", "step_of_a_slice", "s/arith.addi/arith.subi/"),
        ("workgroup", "descriptor_alone", "/create_nd_tdesc/s/(%arg0)/(%arg1)/"),
        ("workgroup", "conversion_through_shared_memory", "/gpu.barrier/d"),
        ("workgroup-careless", "guard_narrower_than_its_range", "s/arith.muli/arith.addi/"),
        ("lane", "extract_a_row", "s/array<i64: 2>/array<i64: 3>/"),
        ("lane", "sum_of_a_line", "s/arith.addf/arith.mulf/"),
        ("lane", "product_of_unknown_vectors", r"/xegpu.dpas/s/%8/%11/;/xegpu.dpas/i%11 = ZEROS"),
        ("to-xevm", "scattered_prefetch", "s/value = 4 : i64/value = 2 : i64/"),
        ("to-xevm", "matrix_argument", "s/value = 9 :/value = 8 :/"),
        ("to-xevm", "unused_gather", "s/value = 4 : i64/value = 8 : i64/"),
        ("unrolling", "stored_argument", "s/value = 48/value = 64/"),
    ],
)
def test_a_wrong_output_is_refuted(file, name, edit, compiler, script, tmp_path):
    text = (SUITE / f"{file}.mlir").read_text()
    others = rf"  \w+.func @(?!{name}\().*?\n  }}\n|// RUN[^\n]*-cse[^\n]*"
    (path := tmp_path / "k.mlir").write_text(re.sub(others, "", text, flags=re.DOTALL))
    zeros = '"arith.constant"() <{value = dense<0.0> : vector<4xf32>}> : () -> vector<4xf32>'
    faulty = script("faulty", f"{compiler(23)} \"$@\" | sed '{edit.replace('ZEROS', zeros)}'")
    assert [result.verdict for result in xeprove.validate(path, mlir_opt=faulty).results] == ["refuted"]


def test_a_cleanup_is_not_proved_if_it_changes_what_passes_through_an_earlier_cast(
    compiler, script, tmp_path
):
    text = (SUITE / "lane-careless.mlir").read_text().replace("--cse", "")
    (path := tmp_path / "k.mlir").write_text(
        re.sub(r"  gpu.func @(?!sums_of).*?\n  }\n", "", text, flags=re.DOTALL)
    )
    faulty = script("faulty", f'{compiler(23)} "$@" | sed s/arith.addf/arith.mulf/')
    (result,) = xeprove.validate(path, mlir_opt=faulty).results
    assert [step.verdict == "proved" for step in result.passes] == [True, True, False]


@pytest.mark.parametrize(("edit", "verdict"), [("", "proved"), ("s/value = 16/value = 17/", "refuted")])
def test_descriptors_that_a_cast_joins_must_be_the_tiles_of_one(edit, verdict, mlir_opt, script, tmp_path):
    kind = "!xegpu.tensor_desc<16x32xf32, #xegpu.layout<inst_data = [8, 16]>>"
    (path := tmp_path / "k.mlir").write_text(
        f"""gpu.module @m {{ gpu.func @k(%src: memref<64x64xf32>, %y: index) -> {kind} {{
          %t = xegpu.create_nd_tdesc %src[%y, 0] : memref<64x64xf32> -> {kind}
          gpu.return %t : {kind}
        }} }}"""
    )
    faulty = script("faulty", f"{mlir_opt} \"$@\" | sed '{edit}'")
    (result,) = xeprove.validate(path, passes="xegpu-blocking", mlir_opt=faulty).results
    assert result.verdict == verdict, result.message

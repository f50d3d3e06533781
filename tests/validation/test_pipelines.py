"""Kernels that the latest releases compile rightly, each of which needs one more idea in the proof."""

import re

import pytest

from tests.validation.oracle import Inputs, Launch, Reference, Runs
from tests.validation.recording import DATA
from xeprove.ir.core import functions
from xeprove.ir.source import Chunk
from xeprove.toolchain.opt import MlirOpt
from xeprove.toolchain.reader import read_chunks

MASKED_COPY = """
#l = #xegpu.layout<sg_layout = [2], sg_data = [16]>
gpu.module @m {
  gpu.func @k(%src: memref<32xi32>, %dst: memref<32xi32>, %n: index) kernel {
    %at = vector.step {layout_result_0 = #l} : vector<32xindex>
    %on = vector.create_mask %n {layout_result_0 = #l} : vector<32xi1>
    %v = xegpu.load %src[%at], %on <{layout = #l}> : memref<32xi32>, vector<32xindex>, vector<32xi1> -> vector<32xi32>
    xegpu.store %v, %dst[%at], %on <{layout = #l}> : vector<32xi32>, memref<32xi32>, vector<32xindex>, vector<32xi1>
    gpu.return
  }
}
"""  # noqa: E501


@pytest.mark.parametrize("path", sorted((DATA / "pipelines").glob("*.mlir")), ids=lambda path: path.stem)
def test_a_kernel_is_proved_under_the_assumption_that_it_needs(path, cli, compiler):
    run = cli("validate", path, "--mlir-opt", compiler(23), "--timeout", "600", "--format", "json")
    assert run.code == 0, run.out
    needed = re.search(r"ASSUMING: (.*)", path.read_text())[1]
    assert any(needed in text for each in run.json["results"] for text in each["assumptions"])


def test_the_bound_of_a_mask_wraps_around_in_the_independent_interpreter_too(cli, compiler, tmp_path):
    """The workgroup pass takes each subgroup's offset from the bound, which can overflow."""
    path, passes = tmp_path / "k.mlir", ("xegpu-wg-to-sg-distribute",)
    path.write_text(MASKED_COPY)
    run = cli("validate", path, "--pass", *passes, "--mlir-opt", compiler(23), "--format", "json")
    bound = run.json["results"][0]["counterexample"]["inputs"]["%n"]
    assert bound < 16 - 2**63
    tool, chunks = MlirOpt(compiler(23)), [Chunk("k.mlir", 1, MASKED_COPY)]
    source, target = (functions(read_chunks(chunks, tool, each)[0].module)["k"] for each in ((), passes))
    reference = Reference(source, Launch(1, 1), Launch(2, 1))
    assert reference.compare(target, [Inputs(0, {"%arg2": bound})]).runs is Runs.DIFFER
    assert reference.compare(target, [Inputs(0, {"%arg2": -1})]).runs is Runs.AGREE

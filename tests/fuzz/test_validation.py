"""Verdicts of `validate` on kinds of output that only generated kernels have shown."""

import pytest

from xeprove.fuzz.choices import Recipe, Target
from xeprove.fuzz.generator.kernel import build
from xeprove.fuzz.trial import run_trials
from xeprove.results.verdict import Verdict
from xeprove.smt.solver import Prover

ROWS = {"tiling.rank": 2, "tiling.axis 2.tile": 1, "tiling.axis 2.rounds": 2, "tiling.axis 1.rounds": 2}


@pytest.fixture
def verdict(compiler, tool):
    def run(target, choices):
        return next(run_trials([build(Recipe(target, compiler, choices))], tool, Prover())).result.verdict

    return run


def test_a_difference_that_rests_on_how_a_warp_region_deals_is_no_refutation(verdict):
    """A step of 32 is left in the region. Dealt in blocks, it gives the right pairs."""
    choices = {"step 0": "bitcast", "src.access": "scattered"}
    assert verdict(Target.PROPAGATION, choices) is Verdict.UNSUPPORTED


def test_a_fault_beside_a_warp_region_is_still_refuted(verdict):
    choices = {"tiling.rank": 2, "tiling.axis 1.rounds": 2, "src.kind": "table", "dst.access": "matrix"}
    assert verdict(Target.LANES, choices) is Verdict.REFUTED


def test_a_fault_that_needs_a_larger_argument_is_refuted(verdict):
    moving = {"dst.run-time offsets": True, "dst.moving dim": 1, "dst.formula": "shrs"}
    assert verdict(Target.LANES, {"tiling.rank": 2, **moving}) is Verdict.REFUTED


def test_a_matrix_may_be_stored_row_by_row(compiler, cli, tool, tmp_path):
    text = build(
        Recipe(Target.BLOCKING, compiler, {**ROWS, "step 0": "relayout", "dst.access": "matrix"})
    ).text
    output = tool.run(text, Target.BLOCKING.passes, generic=False).output
    assert "vector<2xf32>, !xegpu.mem_desc" in output
    before, after = tmp_path / "before.mlir", tmp_path / "after.mlir"
    before.write_text(text)
    for changed, code in ((output, 0), (output.replace("%arg1[%c1, %c2]", "%arg1[%c0, %c2]"), 1)):
        after.write_text(changed)
        assert cli("validate", before, "--after", after, "--mlir-opt", tool.path).code == code

"""`consistent-layouts`, on what the real propagation assigns and on wrong versions of that."""

from pathlib import Path

import pytest

from tests.frontends.kernel.writing import function, lanes, sg, stating, vector
from xeprove.commands.stage_checks import consistent_layouts
from xeprove.smt.solver import Prover
from xeprove.toolchain import opt
from xeprove.toolchain.reader import read_text
from xeprove.toolchain.release import Role

GEMM = (Path(__file__).parents[3] / "specs" / "kernels" / "gemm.mlir").read_text()
ROWS, COLUMNS = sg([4, 1], [2, 8]), sg([1, 4], [8, 2])


def judged(tool, source, target, release=None):
    modules = [read_text(text, "k.mlir", tool)[0].module for text in (source, target)]
    (finding,) = consistent_layouts(*modules, Prover(20), release).values()
    return finding


@pytest.mark.parametrize("release", [23, 24])
def test_real_propagation_is_proved_and_a_changed_order_is_not(compiler, release):
    tool = opt.find(compiler(release))
    output = tool.run(GEMM, [tool.release.propagation(Role.WORKGROUP)]).output
    assert judged(tool, GEMM, output, tool.release).verdict == "proved"
    finding = judged(tool, GEMM, output.replace("order = [0, 1]", "order = [1, 0]"), tool.release)
    assert finding.verdict == "refuted"
    assert finding.counterexample.values["consumer"] == "vector.transpose"


def chain(*layouts):
    """Each op takes the last one's result, and states the layout if it is given one."""
    lines = [
        stating(f"%v{n + 1}", f"%v{n}", each, (8, 8)).replace("{layout_result_0 = None}", "")
        for n, each in enumerate(layouts)
    ]
    return function(f"%v0: {vector((8, 8))}", *lines)


@pytest.mark.parametrize(
    ("source", "target", "verdict"),
    [
        ((ROWS, None, ROWS), (ROWS, ROWS, ROWS), "proved"),
        ((ROWS, None, ROWS), (ROWS, COLUMNS, ROWS), "refuted"),
        ((None, None), (lanes([1, 8], [1, 1]), lanes([8, 1], [1, 1])), "refuted"),
        ((None, ROWS), (sg([4], [2]), ROWS), "refuted"),
    ],
    ids=["filled-in", "wrongly-filled-in", "lanes", "wrong-rank"],
)
def test_assigned_layouts_must_fit(mlir_opt, source, target, verdict):
    assert judged(opt.find(mlir_opt), chain(*source), chain(*target)).verdict == verdict


def test_a_conflict_in_the_input_is_not_blamed_on_the_pass(mlir_opt):
    finding = judged(opt.find(mlir_opt), chain(ROWS, None, COLUMNS), chain(ROWS, COLUMNS, COLUMNS))
    assert finding.verdict == "proved"
    assert "already conflict" in finding.warnings[0]

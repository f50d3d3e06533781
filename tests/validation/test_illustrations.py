"""The IR and the map that come with a counterexample."""

from pathlib import Path

import pytest

import xeprove
from tests.validation.recording import DATA

EXAMPLE = Path(__file__).parents[2] / "examples" / "transpose.mlir"
WORKGROUP = "xegpu-wg-to-sg-distribute"


@pytest.fixture(scope="module")
def report(mlir_opt):
    return xeprove.validate(EXAMPLE, passes=WORKGROUP, mlir_opt=mlir_opt)


def test_the_map_marks_the_tiles_of_the_two_rounds_that_are_swapped(report):
    (drawn,) = report.results[0].counterexample.maps
    assert drawn.rows == drawn.columns == ((0, 16), (16, 32), (32, 48), (48, 64))
    assert [[(cell.owners, cell.marked) for cell in row] for row in drawn.cells] == [
        [((row % 2 * 2 + column % 2,), row // 2 != column // 2) for column in range(4)] for row in range(4)
    ]
    assert "subgroup 3; the violation" in xeprove.render(report, "html")


def test_the_ir_is_cut_down_to_the_one_round_that_feeds_the_cell(report):
    example = report.results[0].counterexample
    for trace, value in zip(example.traces, ("expected", "actual"), strict=True):
        (load,) = (step for step in trace.steps if "load_nd" in step.source)
        assert "load_nd" in EXAMPLE.read_text().splitlines()[load.line - 1]
        assert load.value.endswith(f"] = {example.values[value]}")
        assert sum("store_nd" in step.source for step in trace.steps) == 1


def test_only_the_first_few_failures_are_told_with_their_ir(cli, recorded):
    files = sorted((DATA / "miscompiled").glob("fold-load-*.mlir"))
    assert cli("validate", *files).out.count("before the pass") == 3
    assert cli("validate", *files, "-v").out.count("before the pass") == len(files) > 3

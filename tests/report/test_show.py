import json
from dataclasses import replace

import pytest

from tests.report.samples import ownership
from xeprove.report import picture
from xeprove.results.picture import Drawing

LAYOUT = "#xegpu.layout<sg_layout = [2, 2], sg_data = [1, 1], order = [0, 1]>"


def test_text_draws_the_owners_and_the_formula(cli):
    run = cli("show", LAYOUT, "--shape", "2x2")
    rows = [line.partition(":")[2].split() for line in run.out.splitlines() if " : " in line]
    assert (run.code, rows) == (0, [["0", "2"], ["1", "3"]])
    assert "start[0] = id % 2" in run.out


def test_json_and_html_hold_the_same_map(cli, tmp_path):
    (drawn,) = cli("show", LAYOUT, "--shape", "2x2", "--format", "json").json["maps"]
    assert [[cell["owners"] for cell in row] for row in drawn["cells"]] == [[[0], [2]], [[1], [3]]]
    assert cli("show", LAYOUT, "--shape", "2x2", "--format", "html", "--output", tmp_path / "page").out == ""
    assert "[0, 1) × [1, 2): subgroup 2" in (tmp_path / "page").read_text("utf-8")


@pytest.mark.parametrize(("attribute", "shape"), [("#xegpu.layout<", "2x2"), (LAYOUT, "eight")])
def test_bad_input_is_an_error(cli, attribute, shape):
    run = cli("show", attribute, "--shape", shape)
    assert (run.code, run.out) == (2, "")
    assert run.err.startswith("xeprove: error:")


def test_a_rule_file_s_name_stays_text():
    name = "<i>\x1b[31m"
    drawn = Drawing(LAYOUT, (12,), (replace(ownership(), note=name),), (name,), (name,))
    assert picture.render(drawn).count("<i>\\x1b[31m") == 3
    assert picture.render(drawn, "html").count("&lt;i&gt;\\x1b[31m") == 3
    assert json.loads(picture.render(drawn, "json"))["notes"] == [name]

import json
import re
from dataclasses import replace
from html.parser import HTMLParser
from xml.etree import ElementTree

import pytest
from markdown_it import MarkdownIt

from tests.report.samples import LAYOUT, counterexample, mixed, ownership, result, saying
from xeprove.report import FORMATS, html, phrases, render, text
from xeprove.report.reproducers import reproducer_files
from xeprove.report.terminal import Terminal
from xeprove.results.counterexample import Cell
from xeprove.results.verdict import Report, Verdict

MARKUP = [
    '<b id="x">&amp;</b></pre></title></svg>',
    "[link](target) **bold** | `tick` \\| _x_",
    "```\n# heading\n</details>",
    "[red]rich[/red] :smile: {{ 1 + 1 }}",
    "]]> \x00\x07\x1b[31m\r\x9b\u202e\ud800\uffff",
    "größe 布局",
]


class Page(HTMLParser):
    def __init__(self, source):
        super().__init__()
        self.tags, self.text = [], ""
        self.feed(source)

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, [name for name, _ in attributes]))

    def handle_data(self, data):
        self.text += data


def test_a_failure_reads_where_what_the_input_the_steps_and_the_map():
    refuted = result(Verdict.REFUTED, message="subgroup 1 overruns", method="z3", assumptions=("n < 2^31",))
    assert render(Report((refuted,))).split("\n\n", 1)[1] == (
        f"""layout.yaml:7: error: in-bounds is refuted for 'overrun'
  subgroup 1 overruns
  input: {LAYOUT} on 12
  element 12 is past the end

  dynamic path                       |  static path
  in rules.py                        |  in rules.py
  41  start = index * size % extent  |  41  start = index * size % extent
        1 * 8 = 8, 8 % 12 = 8        |        1 * 4 = 4

  dynamic path (subgroup ids)    |  static path (subgroup ids)
   0-3   4-7   8-11 12-15 16-19  |   0-3   4-7   8-11 12-15 16-19
    0    0,2   1,2  *(1)*   .    |    0    0,2   1,2  *(1)*   .
  *n* marks the violation; (n) is past the end of the shape; . has no owner

  method: z3
  assumes: n < 2^31

--reproducers DIR saves each counterexample as a file to run
FAILED: 1 refuted in 1 check
"""
    )


def test_colour_changes_nothing_else():
    coloured = text.render(mixed(), Terminal(colour=True))
    assert (
        re.sub(r" *$", "", re.sub("\x1b\\[[0-9;]*m", "", coloured), flags=re.M) == render(mixed()) != coloured
    )


def test_a_wide_map_is_folded_to_the_terminal():
    cells = (tuple(Cell((id,)) for id in range(100, 140)),)
    wide = replace(ownership(), columns=tuple((n, n + 1) for n in range(40)), cells=cells)
    report = Report((result(Verdict.REFUTED, counterexample=replace(counterexample(), maps=(wide, wide))),))
    shown = text.render(report, Terminal(width=70))
    assert max(map(len, shown.splitlines())) <= 70
    assert all(shown.count(str(id)) == 2 for id in range(100, 140))


def test_many_passes_take_a_line_each_and_state_their_assumptions_once():
    results = [
        result(check=f"c{n}", property=name, assumptions=("n < 2^31",)) for n in range(400) for name in "abc"
    ]
    shown = render(Report(tuple(results)))
    assert len(shown.splitlines()) < 410
    assert shown.count("assumes: n < 2^31") == 1
    assert shown.endswith("PASSED: 1200 proved in 400 checks\n")


def test_an_expected_failure_is_told_in_full_only_on_request():
    report = Report((result(Verdict.REFUTED, expected=Verdict.REFUTED),))
    assert LAYOUT not in render(report)
    assert LAYOUT in text.render(report, verbose=True)


@pytest.mark.parametrize(
    ("ids", "label"),
    [((3,), "3"), ((0, 4), "0,4"), ((2, 3, 4), "2-4"), ((0, 4, 8, 12), "0,4..12"), ((0, 1, 4, 5), "0,1+2")],
)
def test_owners_in_few_characters(ids, label):
    assert phrases.owners(Cell(ids)) == label


def test_json_has_the_promised_fields():
    document = json.loads(render(mixed(), "json"))
    assert (document["format"], document["notes"], document["tools"]) == (
        1,
        ["a remark"],
        {"mlir-opt": "22.1"},
    )
    assert document["errors"] == [{"file": "bad.yaml", "line": 3, "message": "unknown key 'shpe'"}]
    proved, _, refuted, known, _ = document["results"]
    assert proved == {
        **{"check": "sound", "file": "layout.yaml", "line": 2, "property": "in-bounds", "verdict": "proved"},
        **{"message": "told", "seconds": 0, "counterexample": None, "expected": None, "method": "z3"},
        **{"scope": {"rules": "llvm22"}, "assumptions": ["n < 2^31"]},
        **{"passes": [], "warnings": [], "previous": None},
    }
    assert refuted["counterexample"].items() >= counterexample().values.items()
    assert known["expected"] == "refuted"


def test_markdown_fits_a_job_summary():
    summary = render(Report((result(Verdict.REFUTED),) * 3000), "markdown")
    assert len(summary.encode()) < 2**20
    assert "more failures are in the other formats" in summary


@pytest.mark.parametrize("format", FORMATS)
def test_an_empty_report_does_not_pass(format):
    assert "passed" not in render(Report(), format).lower()


@pytest.mark.parametrize("name", MARKUP, ids=range(len(MARKUP)))
class TestNamesStayText:
    @pytest.mark.parametrize("format", FORMATS)
    def test_no_control_character_gets_through(self, name, format):
        assert all(line.isprintable() for line in render(saying(name), format).split("\n"))

    def test_text(self, name):
        assert f"for '{phrases.printable(name)}'" in text.render(saying(name), Terminal(colour=True))

    def test_json_and_sarif(self, name):
        assert json.loads(render(saying(name), "json"))["results"][0]["check"] == name
        (first, *_) = json.loads(render(saying(name), "sarif"))["runs"][0]["results"]
        assert first["properties"]["check"] == name
        assert not re.search(r"(?<!\\)\]\(", first["message"]["text"])

    def test_xml(self, name):
        case = ElementTree.fromstring(render(saying(name), "junit")).find(".//testcase")
        assert case.get("name") == f"{phrases.printable(name)}: in-bounds"
        picture = ElementTree.fromstring(html.picture(saying(name).results[1]))
        assert phrases.printable_block(name) in "".join(picture.itertext())

    @pytest.mark.parametrize("format", ["html", "markdown"])
    def test_pages_have_the_tags_that_a_plain_name_gives(self, name, format):
        def page(report):
            source = render(report, format)
            return Page(MarkdownIt().enable("table").render(source) if format == "markdown" else source)

        assert page(saying(name)).tags == page(saying("plain")).tags
        assert phrases.printable_lines(name)[-1] in page(saying(name)).text


@pytest.mark.parametrize("format", FORMATS)
@pytest.mark.parametrize(
    "name",
    ["::error::x.yaml", "x\n::error::y", "x\n \xa0::stop-commands::y", "a ##[error]b", "##vso[task.x]"],
)
def test_no_line_is_a_command_to_a_ci_system(name, format):
    lines = render(saying(name), format).splitlines()
    assert not [line for line in lines if line.lstrip().startswith("::") or "##[" in line or "##vso[" in line]


def test_a_name_that_looks_like_a_command_is_intact_where_the_format_can_escape_it():
    name = "::error::a ##[error]b"
    report = Report((result(Verdict.UNKNOWN, message=f"\n{name}"),))
    assert name in json.loads(render(report, "json"))["results"][0]["message"]
    assert name in ElementTree.fromstring(render(report, "junit")).find(".//error").text
    assert name in Page(render(report, "html")).text


def test_reproducers_get_safe_and_distinct_names():
    results = [result(Verdict.REFUTED, check=check) for check in ("../up", "../UP", "布局", "x" * 999)]
    names = list(reproducer_files(results))
    assert names[:3] == ["up-in-bounds.yaml", "up-in-bounds_2.yaml", "in-bounds.yaml"]
    assert len(names[3]) < 255

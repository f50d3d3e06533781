"""How the reports show passes, warnings, tests and verdicts under an older compiler."""

import json
import re
from dataclasses import replace

import pytest

from tests.report.samples import PIPELINE, counterexample, result, validated
from xeprove.report import FORMATS, render, text
from xeprove.report.terminal import Terminal
from xeprove.results.counterexample import Step, Trace
from xeprove.results.verdict import Report, Verdict

SUITE = Report(
    (
        validated("fine", "proved", "proved", "unchanged"),
        validated("untouched", "unchanged", "unchanged", "unchanged"),
        validated("wrong", "proved", "refuted"),
        validated("a", "proved", "unsupported", message="xegpu-blocking: foo.bar at line 3 has no model"),
        validated(
            "b",
            "proved",
            "unsupported",
            message="xegpu-blocking: foo.bar has no model (line 9, in the input)",
        ),
        validated("c", "unchanged", "unknown", "proved", message="xegpu-blocking: no answer in time"),
        validated("d", "compiler-crashed", message="it crashed"),
    )
)
AGAINST = Report(
    (
        result(Verdict.REFUTED, check="broken", previous=Verdict.PROVED),
        result(check="mended", previous=Verdict.COMPILER_CRASHED),
        result(Verdict.REFUTED, check="old", previous=Verdict.REFUTED),
        result(check="steady", previous=Verdict.PROVED),
    )
)


@pytest.mark.parametrize("format", FORMATS)
def test_tested_passes_and_is_never_called_a_proof(format):
    report = Report((result(Verdict.TESTED, message="no difference on 200 inputs"),))
    shown = render(report, format)
    assert report.exit_code == 0
    assert "tested" in shown
    assert not re.search(r"\b(proved|proof)|known failure|as expected", shown, re.IGNORECASE)


@pytest.mark.parametrize("format", FORMATS)
@pytest.mark.parametrize("verdict", [Verdict.PROVED, Verdict.REFUTED])
def test_a_warning_is_shown_even_in_a_large_run(format, verdict):
    report = Report((*[result()] * 60, result(verdict, check="warned", warnings=("a cast is left",))))
    assert "a cast is left" in render(report, format)


def test_only_what_got_worse_is_a_failure():
    shown = render(AGAINST)
    assert shown.count("error:") == 1
    assert (
        """got worse:
  layout.yaml:7: in-bounds is refuted for 'broken', and was proved

got better:
  layout.yaml:7: in-bounds is proved for 'mended', and was compiler-crashed

already failing:
  layout.yaml:7: in-bounds is refuted for 'old', as before
"""
        in shown
    )
    assert shown.endswith(
        "FAILED: 2 proved, 1 refuted, 1 refuted but no worse in 4 checks; "
        "1 got worse, 1 got better, 1 already failing\n"
    )
    trends = [each["trend"] for each in json.loads(render(AGAINST, "json"))["results"]]
    assert trends == ["got worse", "got better", "already failing", None]
    assert render(AGAINST, "junit").count("<failure") == 1


@pytest.mark.parametrize("format", ["sarif", "junit"])
def test_formats_for_machines_name_the_older_verdict(format):
    shown = render(AGAINST, format)
    assert all(it in shown for it in ("and was proved", "and was compiler-crashed", "'old', as before"))


@pytest.mark.parametrize("format", ["markdown", "html"])
def test_pages_have_a_section_for_each_trend(format):
    sections = "Got worse.*broken.*Got better.*mended.*Already failing.*old"
    assert re.search(sections, render(AGAINST, format), re.DOTALL)


def test_an_unchanged_function_is_counted_apart():
    assert render(Report(SUITE.results[:2])).endswith("PASSED: 1 proved, 1 unchanged in 2 checks\n")


def test_passes_are_listed_briefly_when_proved_and_in_full_when_not():
    shown = render(SUITE)
    assert f"\n  passes: {PIPELINE[0]} (proved), xegpu-blocking (proved), cse (unchanged)\n" in shown
    assert (
        f"""  passes, in order:
    unchanged  {PIPELINE[0]}
  > unknown    xegpu-blocking
    proved     cse
"""
        in shown
    )


@pytest.mark.parametrize("format", FORMATS)
def test_every_format_lists_the_passes_of_a_failure(format):
    assert re.search(".*".join(PIPELINE), render(Report(SUITE.results[5:6]), format), re.DOTALL)


def test_a_run_of_several_functions_closes_with_a_table_by_pass():
    assert """pass                    proved  unchanged  refuted  unknown  unsupported  crashed
xegpu-propagate-layout       4          2        0        0            0        1
xegpu-blocking               1          1        1        1            2        0
cse                          1          2        0        0            0        0

the commonest reasons for xegpu-propagate-layout
  1 compiler-crashed: it crashed

the commonest reasons for xegpu-blocking
  2 unsupported: foo.bar has no model
  1 unknown: no answer in time
""" in render(SUITE)
    assert "unsupported" not in render(Report(SUITE.results[:1]))


@pytest.mark.parametrize("format", FORMATS)
def test_every_format_has_the_commonest_reasons(format):
    assert "foo.bar has no model" in render(SUITE, format)


def test_each_assumption_is_stated_and_a_rare_one_under_its_check():
    results = [result(check=f"c{n}", assumptions=("common", f"rare {n}")) for n in range(60)]
    shown = render(Report(tuple(results)))
    assert all(f"c{n}: 1 proved\n  assumes: rare {n}\n" in shown for n in range(60))
    assert shown.count("assumes: common") == 1


@pytest.mark.parametrize(("repeats", "is_paired"), [(2, True), (8, False)])
def test_long_lines_of_ir_are_folded_and_the_longest_get_the_whole_width(repeats, is_paired):
    line = "%v = xegpu.load_nd %t" + " : !xegpu.tensor_desc<8x16xf32, #layout>" * repeats
    traces = tuple(Trace(side, (Step("k.mlir", 12, line, "[0, 1] = 7"),)) for side in ("source", "target"))
    example = replace(counterexample(), traces=traces, maps=())
    shown = text.render(Report((result(Verdict.REFUTED, counterexample=example),)), Terminal(width=100))
    assert max(map(len, shown.splitlines())) <= 100
    assert shown.count("!xegpu.tensor_desc<8x16xf32,") == 2 * repeats
    assert ("  |  " in shown) == is_paired


def test_the_methods_of_several_results_stay_readable():
    methods = ("normaliser, Z3", "evaluation, Z3", "in lockstep, for an unknown id, by Z3; a concrete run")
    shown = render(Report(tuple(result(check=method, method=method) for method in methods)))
    assert (
        "method: normaliser, Z3, evaluation; in lockstep, for an unknown id, by Z3; a concrete run\n" in shown
    )

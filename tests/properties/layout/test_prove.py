"""`prove` and `diff` on the layout group."""

import cvc5
import pytest

import xeprove
from tests.properties.layout import variants
from xeprove.properties.layout.names import PROPERTIES


@pytest.fixture
def file(tmp_path):
    def write(text):
        (tmp_path / "rules.py").write_text(text)
        return tmp_path / "rules.py"

    return write


def lost(report):
    """The smallest instance of each property that is refuted. Nothing may be left undecided."""
    assert not report.errors
    assert {each.verdict for each in report.results} <= {"proved", "refuted"}
    found = {each.property: each.counterexample for each in report.results if each.counterexample}
    return {name: each.subject.replace("#xegpu.", "") for name, each in found.items()}


def prove(rules, rank):
    return xeprove.prove(rules, max_rank=rank, only="layout")


def test_reference_has_every_property_through_rank_3():
    report = prove("reference", 3)
    assert {each.property: each.verdict for each in report.results} == dict.fromkeys(PROPERTIES[2:], "proved")
    assert all(each.method and each.scope["max_rank"] == 3 for each in report.results)


def test_llvm22_admits_tiles_that_overrun():
    assert lost(prove("llvm22", 2)) == {
        "in-bounds": "layout<sg_layout = [1], sg_data = [2]> on 1",
        "non-overlap": "layout<sg_layout = [2], sg_data = [3]> on 2",
    }


def test_main_tests_the_wrong_share_and_has_two_paths_that_differ():
    found = lost(prove("llvm23-dev", 1))
    assert found["in-bounds"] == "layout<sg_layout = [1], sg_data = [1], inst_data = [2]> on 2"
    assert (
        found["static-equals-dynamic"] == "layout<inst_data = [1], lane_layout = [2], lane_data = [1]> on 2"
    )


@pytest.mark.parametrize("name", variants.SOUND)
def test_other_sound_rules_prove_with_no_hint(file, name):
    assert not lost(prove(file(variants.SOUND[name]), 2))


@pytest.mark.parametrize("name", [name for name in variants.BROKEN if name != "divides-by-place"])
def test_broken_rules_are_refuted(file, name):
    text, property = variants.BROKEN[name]
    rank = {"static-stride": 3, "order-ignored": 2, "slices-by-root-dim": 2}.get(name, 1)
    assert {each.property: each.verdict for each in prove(file(text), rank).results}[property] == "refuted"


def test_an_xor_swizzle_fails_on_a_grid_of_three(file):
    assert lost(prove(file(variants.XOR), 1))["coverage"] == "layout<sg_layout = [3], sg_data = [1]> on 6"


@pytest.mark.parametrize(
    ("start", "extent"), [("(b + p * t) % s % 65536", 65537), ("(b + p * t) % s if s != 70001 else 0", 70001)]
)
def test_a_fault_that_needs_a_large_extent_is_found(file, start, extent):
    found = lost(prove(file(variants.placing(start)), 1))
    assert found["coverage"] == f"layout<sg_layout = [1], sg_data = [1]> on {extent}"


def test_overflow_is_found_within_the_assumed_sizes(file):
    (result,) = [
        x
        for x in prove(file(variants.placing("(b + p * t) % s + s * s * s * 0")), 1).results
        if x.counterexample
    ]
    assert (result.property, result.counterexample.values["shape"]) == ("defined", [2**21])


def test_a_rule_that_looks_at_its_slices_is_tried_on_every_nesting(file):
    text = variants.edited(
        "    if layout.inst_data:\n",
        "    if layout.slices == [[1], []]:\n        return True\n    if layout.inst_data:\n",
    )
    results = {each.property: each for each in prove(file(text), 2).results}
    assert results["in-bounds"].counterexample.values["layout"].endswith("dims = [1]>, dims = []>")


def test_accepting_nothing_proves_nothing(file):
    report = prove(
        file("def accepts(layout, shape):\n    return all(s < 0 for s in shape) and len(shape) > 0\n"), 2
    )
    assert {each.verdict for each in report.results} == {"vacuous"}
    assert report.exit_code == 3


def test_cvc5_confirms_the_exported_queries(tmp_path):
    assert xeprove.prove("reference", max_rank=2, only="layout", emit_smt=tmp_path).exit_code == 0
    files = sorted(tmp_path.glob("*.smt2"))
    assert len(files) > 10
    for path in files:
        solver = cvc5.Solver(cvc5.TermManager())
        solver.setOption("tlimit-per", "20000")
        parser = cvc5.InputParser(solver)
        parser.setFileInput(cvc5.InputLanguage.SMT_LIB_2_6, str(path))
        said = ""
        while not (command := parser.nextCommand()).isNull():
            said += command.invoke(solver, parser.getSymbolManager())
        assert said.strip() == "unsat", path.read_text()


def diff(old, new, rank=2):
    return xeprove.diff(old, new, max_rank=rank, only="layout")


def test_a_refactoring_changes_nothing(file):
    accepts = """
def splits_evenly(shape, grid, tile):
    for s, g, t in zip(shape, grid, tile):
        if s % t != 0:
            return False
        if (s // t) % g != 0 and g % (s // t) != 0:
            return False
    return True
"""
    assert not lost(diff("reference", file(variants.placing("(t * p % s + b) % s") + accepts)))


def test_diff_shows_the_smallest_layout_and_id_where_two_sets_part(file):
    report = diff("reference", file(variants.SOUND["mirrored-ids"]))
    assert lost(report) == {"same-placement": "layout<sg_layout = [2], sg_data = [1]> on 2"}
    values = report.results[1].counterexample.values
    assert (values["id"], values["old"], values["new"]) == (0, [0], [1])
    assert lost(diff("reference", "llvm22")) == {
        "same-accepts": "layout<sg_layout = [1], sg_data = [2]> on 1"
    }


def test_diff_finds_a_change_that_only_large_sizes_show(file):
    text = variants.edited("return all(s % (g", "return all(s < 100000 for s in shape) and all(s % (g")
    assert lost(diff("reference", file(text), 1)) == {
        "same-accepts": "layout<sg_layout = [1], sg_data = [1]> on 100000"
    }


def test_diff_sees_a_path_that_now_fails_for_one_id(file):
    report = diff("reference", file(variants.placing(before="assert id != 3")), 1)
    assert lost(report) == {"same-placement": "layout<sg_layout = [4], sg_data = [1]> on 1"}


def test_a_mistake_behind_an_unknown_condition_is_an_error_and_not_a_refusal(file):
    text = "def accepts(layout, shape):\n    return all(s < 2 for s in shape) or max(shape, default=1) < 9\n"
    report = prove(file(text), 1)
    assert (report.exit_code, report.errors[0].line) == (2, 2)

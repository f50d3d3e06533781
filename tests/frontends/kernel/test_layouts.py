"""Where layouts are found, their shapes, the number of ids, and the command as a whole."""

import io
import sys
from pathlib import Path

import pytest

from tests.frontends.kernel.writing import failures, function, lanes, results, sg, stating, vector

EXAMPLES = sorted((Path(__file__).parents[3] / "specs" / "kernels").glob("*.mlir"))
V = vector((12,))
OVERRUN, SOUND = sg([3], [8]), sg([3], [4])
GENERIC = f"""
"func.func"() <{{function_type = () -> (), sym_name = "k"}}> ({{
  %0 = "vector.step"() {{layout_result_0 = {OVERRUN}}} : () -> vector<12xindex>
  "func.return"() : () -> ()
}}) : () -> ()
"""


@pytest.mark.parametrize(
    ("release", "rules"), [(22, "reference"), (22, "llvm22"), (23, "llvm23"), (24, "llvm24-dev")]
)
@pytest.mark.parametrize("path", EXAMPLES, ids=lambda path: path.stem)
def test_the_examples_pass(check, path, release, rules):
    run = check(path.read_text(), "--rules", rules, "--target", "pvc", release=release)
    assert run.code == 0
    assert run.json["tools"]["mlir-opt"].startswith(f"{release}.")


@pytest.mark.parametrize(
    "line",
    [
        f"%t = xegpu.create_nd_tdesc %m : memref<12xf32> -> !xegpu.tensor_desc<12xf32, {OVERRUN}>",
        stating("%a", "%x", OVERRUN, (12,)),
        f"%a = math.exp %x {{layout_operand_0 = {OVERRUN}}} : {V}",
        f"%a = xegpu.convert_layout %x <{{input_layout = {SOUND}, target_layout = {OVERRUN}}}> : {V}",
        f"xegpu.store_nd %x, %d[0] <{{layout = {OVERRUN}}}> : {V}, !xegpu.tensor_desc<12xf32>",
        f"xegpu.prefetch %m[%o] <{{layout = {OVERRUN}}}> : memref<12xf32>, vector<12xindex>",
    ],
    ids=["type", "result", "operand", "convert", "block", "prefetch"],
)
def test_each_kind_of_site_is_checked_at_its_line(check, line):
    arguments = f"%x: {V}, %m: memref<12xf32>, %d: !xegpu.tensor_desc<12xf32>, %o: vector<12xindex>"
    assert (2, "in-bounds") in failures(check(function(arguments, line)))


@pytest.mark.parametrize(
    ("encoding", "keys", "result"),
    [
        ("", "packed, ", "8x16x2"),
        ("#xegpu.block_tdesc_attr<array_length = 2 : i64>, ", "", "2x16x16"),
        ("", "transpose = array<i64: 1, 0>, ", "16x16"),
    ],
    ids=["packed", "array", "transposed"],
)
def test_a_load_is_checked_on_the_shape_of_its_block(check, encoding, keys, result):
    layout = lanes([1, 16], [2, 1])
    tile = f"!xegpu.tensor_desc<16x16xf16, {encoding}{layout}>"
    load = f"%v = xegpu.load_nd %t[0, 0] <{{{keys}layout = {layout}}}> {{layout_result_0 = {layout}}}"
    run = check(function(f"%t: {tile}", f"{load} : {tile} -> vector<{result}xf16>"))
    assert run.code == 0
    assert {each["check"] for each in run.json["results"]} == {"k: lane 1x16/2x1 on 16x16"}


@pytest.mark.parametrize(
    ("layout", "shape", "fault"),
    [
        (sg([2, 2], [2, 2], "order = [0, 0]"), (4, 4), "well-formed"),
        (sg([2], [4]), (12,), "defined"),
        ("#xegpu.layout<inst_data = [16, 4]>", (32, 6), "defined"),
    ],
)
def test_what_would_crash_a_pass_is_refuted(check, layout, shape, fault):
    run = check(function(f"%x: {vector(shape)}", stating("%a", "%x", layout, shape)))
    assert run.code == 1
    assert (2, fault) in failures(run)


def test_a_limit_that_no_verifier_applies_is_no_fault(check):
    text = function("%x: vector<8x1xf32>", stating("%a", "%x", lanes([1, 16], [1, 1]), (8, 1)))
    assert check(text, "--rules", "llvm22").code == 0


def counted(*layouts, around=("", "")):
    lines = [stating(f"%v{n}", "%x", layout, (16,)) for n, layout in enumerate(layouts)]
    return function("%x: vector<16xf32>, %p: i1", *lines[:-1], f"{around[0]} {lines[-1]} {around[1]}")


@pytest.mark.parametrize("spell", [sg, lanes])
def test_grids_of_two_sizes_are_refuted_only_where_a_value_changes_owners(check, spell):
    def passing(first, second):
        lines = [stating("%a", "%x", first, (16,)), stating("%b", "%a", second, (16,))]
        return check(function("%x: vector<16xf32>", *lines))

    assert check(counted(spell([2], [8]), spell([4], [4]))).code == 0
    assert passing(spell([1], [16]), spell([4], [16])).code == 0
    run = passing(spell([2], [8]), spell([4], [4]))
    assert sorted(failures(run)) == [(3, "same-id-count"), (3, "same-owners")]


def test_a_range_has_its_own_number_of_ids(check):
    def ranged(first, end):
        around = "scf.if %p {", f"}} {{sg_id_range = #xegpu.range<[{first}, {end}]>}}"
        return check(counted(sg([4], [4]), sg([2], [8]), around=around))

    assert ranged(1, 3).code == 0
    assert failures(ranged(1, 4)) == [(3, "same-id-count")]


def test_a_descriptor_counts_where_it_is_used(check):
    tile = f"!xegpu.tensor_desc<16xf32, {sg([2], [8])}>"
    lines = [
        stating("%a", "%x", sg([4], [4]), (16,)),
        f"%t = xegpu.create_nd_tdesc %m : memref<16xf32> -> {tile}",
        f"scf.if %p {{ xegpu.prefetch_nd %t[0] : {tile} }} {{sg_id_range = #xegpu.range<[2, 4]>}}",
    ]
    assert check(function("%x: vector<16xf32>, %m: memref<16xf32>, %p: i1", *lines)).code == 0


def test_each_launch_has_its_own_number_of_ids(check):
    grid = "(%a, %b, %c) in (%d = %n, %e = %n, %f = %n) threads(%g, %h, %i) in (%j = %n, %k = %n, %l = %n)"
    launches = [
        f"gpu.launch blocks{grid} {{ {stating('%v', '%x', layout, (16,))}\ngpu.terminator }}"
        for layout in (sg([4], [4]), sg([2], [8]))
    ]
    run = check(function("%x: vector<16xf32>, %n: index", *launches))
    assert run.code == 0
    assert {each["check"].partition(":")[0] for each in run.json["results"]} == {"k.launch", "k.launch#2"}


def test_names_are_distinct_and_outlast_moved_lines(check):
    text = EXAMPLES[0].read_text()
    before, after = (check(each).json["results"] for each in (text, "\n\n" + text))
    names = [(each["check"], each["property"]) for each in before]
    assert len(set(names)) == len(names)
    assert [(each["check"], each["property"]) for each in after] == names
    assert [each["line"] - 2 for each in after] == [each["line"] for each in before]


def test_a_broken_chunk_does_not_hide_the_rest(check):
    good = function(f"%x: {V}", stating("%a", "%x", SOUND, (12,)))
    run = check(f"{good}// -----\nnonsense\n// -----\n{good}")
    assert (run.code, [each["line"] for each in run.json["errors"]]) == (2, [6])
    assert [(each["check"], each["line"]) for each in results(run, "coverage")] == [
        ("k: sg 3/4 on 12", 2),
        ("k#2: sg 3/4 on 12", 9),
    ]


def test_a_crash_while_parsing_is_a_verdict(check, script):
    crashing = script("crashing", "kill -s FPE $$")
    run = check(function(f"%t: !xegpu.tensor_desc<8xf32, {sg([0], [4])}>"), "--mlir-opt", crashing)
    assert (run.code, [each["verdict"] for each in run.json["results"]]) == (1, ["compiler-crashed"])


def test_a_kernel_with_nothing_to_check_is_unusable(check):
    run = check(function("%n: index", "%m = arith.addi %n, %n : index"))
    assert run.code == 2
    assert "has no layout" in run.json["notes"][0]


@pytest.fixture
def without_tool(monkeypatch, cli):
    monkeypatch.setenv("PATH", "")
    monkeypatch.delenv("XEPROVE_MLIR_OPT", raising=False)

    def run(text):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(text.encode())))
        return cli("check", "-", "--format", "json")

    return run


def test_generic_form_on_standard_input_needs_no_tool(without_tool):
    assert (3, "in-bounds") in failures(without_tool(GENERIC))


@pytest.mark.parametrize(
    "op",
    ["xegpu.load", "xegpu.create_nd_tdesc", "xegpu.dpas", "vector.transpose", "xegpu.store_nd", "scf.for"],
)
def test_an_unverified_op_gives_no_traceback(without_tool, op):
    text = GENERIC.replace('"vector.step"()', f'"{op}"()').replace(OVERRUN, f"{SOUND}, layout_a = {SOUND}")
    assert without_tool(text).code in (2, 3)


# The corpus has a layout_a wider than its operand, and a prefetch given the other matrix's layout.
KNOWN = {"2026-01/flash_attention_fwd.mlir": {214}, "2026-01/simple_gemm.mlir": {59}}


@pytest.mark.parametrize("rules", ["reference", "llvm22"])
def test_real_kernels_raise_no_false_alarm(cli, mlir_opt, corpus, rules):
    run = cli("check", corpus, "--format", "json", "--rules", rules, "--mlir-opt", mlir_opt)
    found = {}
    for each in run.json["results"]:
        if each["verdict"] != "proved":
            assert each["verdict"] == "refuted"
            found.setdefault(Path(each["file"]).relative_to(corpus).as_posix(), set()).add(each["line"])
    assert (found, run.json["errors"]) == (KNOWN, [])

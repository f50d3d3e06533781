"""The ops of LLVM 23 and main, where layouts sit on anchor ops only."""

import pytest

from tests.frontends.kernel.writing import (
    descriptor,
    failures,
    function,
    lanes,
    loading,
    results,
    sg,
    stating,
    storing,
    vector,
)

SHAPE = (16, 32)
V = vector(SHAPE, "f16")
ROWS, COLUMNS = sg([2, 1], [8, 32]), sg([1, 2], [16, 16])
BY_ROWS, BY_COLUMNS = lanes([16, 1], [1, 1]), lanes([1, 16], [1, 1])


@pytest.fixture(params=[23, 24])
def release(request):
    return request.param


def between(middle, last, shape=SHAPE, element="f16", first=ROWS):
    """Loads %a in the first layout, makes %b of it, and stores %b in the last."""
    arguments = f"%a_from: {descriptor(SHAPE, 'f16')}, %b_to: {descriptor(shape, element)}"
    return function(
        arguments, loading("%a", first, SHAPE, "f16"), middle, storing("%b", last, shape, element)
    )


def resized(line, columns, element="f16"):
    """A sound and an unsound kernel round an op that keeps each half of the columns together."""
    layouts = sg([1, 2], [16, columns // 2]), sg([1, 2], [16, columns // 4])
    return [between(line, last, (16, columns), element, COLUMNS) for last in layouts]


def product(name, shapes, elements, layouts, segments=""):
    types = [vector(*each) for each in zip(shapes, elements)]
    arguments = ", ".join(f"%v{n}: {each}" for n, each in enumerate(types))
    keys = ", ".join(
        f"layout_{key} = {each}" for key, each in zip(("a", "b", "cd", "a_scale", "b_scale"), layouts)
    )
    operands = ", ".join(f"%v{n}" for n in range(len(types)))
    line = f'%c = "xegpu.{name}"({operands}) <{{{keys}{segments}}}> : ({", ".join(types)}) -> {types[2]}'
    return function(arguments, line)


def scaled(order):
    shapes = [(16, 64), (64, 32), (16, 32), (16, 2), (2, 32)]
    layouts = [sg([2, 2], tile) for tile in ([8, 64], [64, 16], [8, 16], [8, 2])]
    layouts.append(sg([2, 2], [2, 16], f"order = {order}"))
    elements = ["f8E5M2", "f8E5M2", "f32", "f8E8M0FNU", "f8E8M0FNU"]
    return product("dpas_mx", shapes, elements, layouts, ", operandSegmentSizes = array<i32: 1, 1, 1, 1, 1>")


def batched(order):
    layouts = [sg([2, 2, 1], [1, 8, 16], f"order = {each}") for each in (order, [2, 1, 0])]
    layouts.insert(1, sg([2, 2, 1], [1, 16, 16]))
    return product("dpas", [(2, 16, 16)] * 3, ["f16", "f16", "f32"], layouts)


def stacked(last):
    tile = "!xegpu.tensor_desc<16x16xf16, #xegpu.block_tdesc_attr<array_length = 2 : i64>>"
    return function(
        f"%t: {tile}, %b_to: {descriptor((16, 16), 'f16')}",
        f"%a = xegpu.load_nd %t[0, 0] <{{layout = {BY_COLUMNS}}}> : {tile} -> vector<32x16xf16>",
        '%b = "vector.extract_strided_slice"(%a) <{offsets = [16, 0], sizes = [16, 16], strides = [1, 1]}>'
        " : (vector<32x16xf16>) -> vector<16x16xf16>",
        storing("%b", last, (16, 16), "f16"),
    )


def contiguous(offsets):
    return function(
        "%m: memref<64xf32>, %p: vector<4xi1>",
        f"%o = arith.constant dense<{offsets}> : vector<4xindex>",
        f"%v = xegpu.load %m[%o], %p <{{contiguity = 2 : i64, layout = {sg([2], [2])}}}>"
        " : memref<64xf32>, vector<4xindex>, vector<4xi1> -> vector<4xf32>",
    )


def shared(last):
    matrix, value = "!xegpu.mem_desc<2x4x4xf32>", vector((2, 4, 4))
    return function(
        f"%m: {matrix}",
        f"%v = xegpu.load_matrix %m[0, 0, 0] <{{layout = {sg([2, 1, 1], [1, 4, 4])}}}> : {matrix} -> {value}",
        "gpu.barrier",
        f"xegpu.store_matrix %v, %m[0, 0, 0] <{{layout = {last}}}> : {value}, {matrix}",
    )


def sliced(dim):
    tile = f"!xegpu.tensor_desc<16xf32, #xegpu.slice<{sg([2, 2], [8, 8])}, dims = [0]>>"
    layout = f"#xegpu.slice<{sg([2, 2], [8, 8])}, dims = [{dim}]>"
    return function(f"%t: {tile}", f"xegpu.prefetch_nd %t[0] <{{layout = {layout}}}> : {tile}")


# A sound kernel, its unsound twin, and the property that the twin lacks.
FORMS = {
    "truncf": (
        *resized(f'%b = "xegpu.truncf"(%a) : ({V}) -> vector<16x32xf8E5M2>', 32, "f8E5M2"),
        "same-owners",
    ),
    "interleave": (*resized(f"%b = vector.interleave %a, %a : {V} -> vector<16x64xf16>", 64), "same-owners"),
    "deinterleave": (
        *resized(f"%e, %b = vector.deinterleave %a : {V} -> vector<16x16xf16>", 16),
        "same-owners",
    ),
    "bitcast": (*resized(f"%b = vector.bitcast %a : {V} to vector<16x16xf32>", 16, "f32"), "same-owners"),
    "dpas_mx": (scaled([1, 0]), scaled([0, 1]), "same-owners"),
    "batched-dpas": (batched([2, 1, 0]), batched([0, 1, 2]), "same-owners"),
    "stacked-array": (stacked(BY_COLUMNS), stacked(lanes([1, 8], [1, 2])), "same-owners"),
    "contiguity": (contiguous([6, 7, 2, 3]), contiguous([6, 7, 2, 4]), "well-formed"),
    "rank-3-matrix": (shared(sg([2, 1, 1], [1, 2, 4])), shared(sg([1, 2, 1], [2, 2, 4])), "same-owners"),
    "sliced-descriptor": (sliced(0), sliced(1), "same-owners"),
}


@pytest.mark.parametrize(("sound", "unsound", "lacked"), FORMS.values(), ids=FORMS)
def test_each_new_form_is_read(check, release, sound, unsound, lacked):
    run = check(f"{sound.replace('@k', '@sound')}// -----\n{unsound}", release=release)
    assert not run.json["errors"]
    verdicts = {(each["check"].partition(":")[0], each["verdict"]) for each in run.json["results"]}
    assert verdicts == {("sound", "proved"), ("k", "proved"), ("k", "refuted")}
    assert lacked in {name for _, name in failures(run)}


def test_ops_that_carry_no_layout_are_passed_over(check):
    scalar = f"#xegpu.slice<{ROWS}, dims = [0, 1]>"
    text = function(
        f"%s: f32, %v: vector<4xi16>, %m: memref<?x?xf16>, %a_to: {descriptor(SHAPE, 'f16')}",
        f"%c = xegpu.convert_layout %s <{{input_layout = {scalar}, target_layout = {scalar}}}> : f32",
        '%p = "xegpu.lane_shuffle"(%v) <{mode = #xegpu.lane_shuffle_mode<pack>}>'
        " : (vector<4xi16>) -> vector<4xi16>",
        f"%x_from = xegpu.create_nd_tdesc %m : memref<?x?xf16> -> {descriptor(SHAPE, 'f16')}",
        loading("%x", ROWS, SHAPE, "f16"),
        f"%a = xegpu.convert_layout %x <{{target_layout = {COLUMNS}}}> : {V}",
        storing("%a", COLUMNS, SHAPE, "f16"),
    )
    run = check(text, release=24)
    assert run.code == 0
    assert "run-time sizes" in results(run, "address")[0]["assumptions"][0]


def test_a_temporary_layout_is_compared_only_where_a_pass_reads_it(check):
    text = between(stating("%b", "%a", COLUMNS, SHAPE).replace("f32", "f16"), ROWS)
    assert failures(check(text)) == [(3, "same-owners"), (4, "same-owners")]
    run = check(text, release=23)
    assert run.code == 0
    assert "recompute" in run.json["notes"][0]


PROPAGATE, DISTRIBUTE = "--xegpu-propagate-layout=layout-kind=subgroup", "--xegpu-wg-to-sg-distribute"


@pytest.mark.parametrize(
    ("release", "runs", "is_converted"),
    [
        (23, [f"{PROPAGATE} {DISTRIBUTE}"], True),
        (23, ["--gpu-lower-to-xevm-pipeline", "--cse"], True),
        (23, [], False),
        (23, [f"{DISTRIBUTE} {PROPAGATE}"], False),
        (23, [PROPAGATE, DISTRIBUTE], False),
        (22, [f"{PROPAGATE} {DISTRIBUTE}"], False),
    ],
)
def test_anchors_may_disagree_where_propagation_converts(check, release, runs, is_converted):
    header = "".join(f"// RUN: mlir-opt %s {passes}\n" for passes in runs)
    run = check(header + between(f"%b = arith.negf %a : {V}", sg([1, 4], [16, 8])), release=release)
    (result,) = results(run, "same-owners")
    assert run.code == (0 if is_converted else 1)
    assert any("inserts the conversion" in each for each in result["assumptions"]) == is_converted


def test_no_conversion_mends_a_product_whose_grids_conflict(check, release):
    layouts = [sg([2, 1], [8, 16]), sg([2, 4], [16, 16]), sg([2, 4], [8, 16])]
    text = product("dpas", [(16, 16), (16, 64), (16, 64)], ["f16", "f16", "f32"], layouts)
    run = check(f"// RUN: mlir-opt %s --gpu-lower-to-xevm-pipeline\n{text}", release=release)
    (result,) = results(run, "same-id-count")
    assert result["verdict"] == "refuted"
    assert "operand A of xegpu.dpas on line 3" in result["message"]


@pytest.mark.parametrize(
    ("end", "narrow", "faults"),
    [(32, "i32", set()), (40, "i32", {"padding", "fits-i32"}), (32, "i5", {"padding", "fits-i32"})],
)
def test_rows_that_stay_inside_a_plane_need_no_padding(check, end, narrow, faults):
    tile = descriptor((1, 8, 16))
    text = function(
        "%m: memref<4x32x16xf32>, %plane: index",
        *(f"%c{n} = arith.constant {n} : index" for n in (0, 8, end)),
        f"%t = xegpu.create_nd_tdesc %m : memref<4x32x16xf32> -> {tile}",
        f"scf.for %i = %c0 to %c{end} step %c8 {{",
        f"%short = arith.index_cast %i : index to {narrow}",
        f"%row = arith.index_cast %short : {narrow} to index",
        f"%v = xegpu.load_nd %t[%plane, %row, 0] : {tile} -> vector<1x8x16xf32> }}",
    )
    assert {name for _, name in failures(check(text, "--rules", "llvm24-dev", release=23))} == faults


def test_a_file_that_only_another_installed_compiler_reads(cli, compiler, tmp_path, monkeypatch):
    folder = tmp_path / "bin"
    folder.mkdir()
    for release in (22, 23):
        (folder / f"mlir-opt-{release}").symlink_to(compiler(release))
    monkeypatch.setenv("PATH", str(folder))
    monkeypatch.delenv("XEPROVE_MLIR_OPT", raising=False)
    line = "%t = xegpu.create_nd_tdesc %m[0, 0] : memref<8x16xf32> -> !xegpu.tensor_desc<8x16xf32>"
    (tmp_path / "old.mlir").write_text(function("%m: memref<8x16xf32>", line))
    run = cli("check", tmp_path / "old.mlir", "--format", "json")
    assert run.code == 0
    assert "read by mlir-opt-22" in run.json["notes"][0]

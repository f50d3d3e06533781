"""Scattered ops, descriptors and views."""

import pytest

from tests.frontends.kernel.writing import failures, function, lanes, results, sg


def gather(value, keys, count=16, mask=16, memory="memref<4096xf32>"):
    offsets, bits = f"vector<{count}xindex>", f"vector<{mask}xi1>"
    load = f"%v = xegpu.load %m[%o], %p <{{{keys}}}> : {memory}, {offsets}, {bits} -> vector<{value}>"
    return function(f"%m: {memory}, %o: {offsets}, %p: {bits}", load)


@pytest.mark.parametrize(
    ("text", "faults"),
    [
        (gather("16x16xf32", f"chunk_size = 16, layout = {lanes([16, 1], [1, 1])}"), []),
        (
            gather("16x16xf32", f"chunk_size = 16, layout = {lanes([1, 16], [1, 1])}"),
            ["chunk-ownership", "lane-equivalence"],
        ),
        (
            gather("16x8xf32", f"chunk_size = 8, layout = {sg([1, 2], [16, 4])}"),
            ["chunk-ownership", "lane-equivalence"],
        ),
        (gather("16x3xi8", "chunk_size = 3", memory="i64"), ["chunk-packing"]),
        (gather("4xf32", "chunk_size = 4", count=1, mask=1), []),
        (gather("16xf32", "chunk_size = 1", count=8), ["well-formed"]),
        (gather("16x8xf32", "chunk_size = 4"), ["well-formed"]),
        (gather("16xf32", "chunk_size = 1", memory="memref<64xf32, strided<[2]>>"), ["well-formed"]),
    ],
    ids=[
        "kilobyte",
        "over-lanes",
        "over-subgroups",
        "24-bits",
        "one-lane",
        "few-offsets",
        "other-chunk",
        "strided",
    ],
)
def test_scattered_ops(check, text, faults):
    run = check(text)
    assert run.json["results"]
    assert failures(run) == [(2, fault) for fault in faults]


def test_a_mask_split_otherwise_than_the_value_is_refuted(check):
    types = "i64, vector<32xindex>, vector<32xi1> -> vector<32xf32>"
    lines = [
        f"%p = vector.constant_mask [5] {{layout_result_0 = {lanes([16], [2])}}} : vector<32xi1>",
        f"%v = xegpu.load %m[%o], %p <{{layout = {lanes([16], [1])}}}> : {types}",
    ]
    assert (3, "lane-equivalence") in failures(check(function("%m: i64, %o: vector<32xindex>", *lines)))


@pytest.mark.parametrize(("mask", "faults"), [("%on", [(4, "disjoint-stores")]), ("%p", [])])
def test_overlapping_stores_are_a_fault_only_under_a_known_mask(check, mask, faults):
    lines = [
        "%o = arith.constant dense<[0, 1, 1, 3]> : vector<4xindex>",
        "%on = arith.constant dense<true> : vector<4xi1>",
        f"xegpu.store %v, %m[%o], {mask} : vector<4xf32>, i64, vector<4xindex>, vector<4xi1>",
    ]
    assert failures(check(function("%m: i64, %v: vector<4xf32>, %p: vector<4xi1>", *lines))) == faults


def block(memory, sizes=""):
    tile = "!xegpu.tensor_desc<8x16xf32>"
    lines = [
        f"%t = xegpu.create_nd_tdesc %m{sizes} : {memory} -> {tile}",
        f"xegpu.prefetch_nd %t[%n, %n] : {tile}",
    ]
    return function(f"%m: {memory}, %n: index, %s: index", *lines)


@pytest.mark.parametrize(
    ("text", "rules", "faults"),
    [
        (block("memref<?x?xf32>"), "llvm22", []),
        (block("i64", ", shape : [%n, %n], strides : [%n, %s]"), "reference", []),
        (block("i64", ", shape : [%n, 64], strides : [128, 2]"), "reference", ["address"]),
        (block("memref<32x64xf32, strided<[128, 2]>>"), "reference", ["address"]),
        (block("memref<8x1073741824xf32>"), "reference", ["fits-i32"]),
        (block("memref<4x32x64xf32>"), "reference", []),
        (block("memref<4x32x64xf32>"), "llvm22", ["address", "padding"]),
    ],
    ids=["dynamic", "pointer", "strided-pointer", "strided", "too-wide", "planes", "planes-in-llvm22"],
)
def test_descriptors(check, text, rules, faults):
    run = check(text, "--rules", rules)
    assert len(run.json["results"]) == 3
    assert failures(run) == [(2, fault) for fault in faults]


STEPPED = (
    "memref.subview %m[0, 0] [2, 4] [2, 1] : {} to {}",
    "memref<4x4xf32>",
    "memref<2x4xf32, strided<[8, 1]>>",
)
DROPPED = "memref.subview %m[0, 0, 0] [2, 1, 4] [1, 1, 1] : {} to {}", "memref<2x2x4xf32>", STEPPED[2]
MOVED = (
    "memref.subview %m[%n, %n] [2, 4] [1, 1] : {} to {}",
    "memref<?x?xf32>",
    "memref<2x4xf32, strided<[?, 1], offset: ?>>",
)
SPLIT = "memref.expand_shape %m [[0, 1]] output_shape [2, 4] : {} into {}", "memref<8xf32>", "memref<2x4xf32>"
MERGED = "memref.collapse_shape %m [[0], [1, 2]] : {} into {}", "memref<2x2x4xf32>", "memref<2x8xf32>"
LOAD = "%r = vector.load %v[%n, %n] : {}, vector<2x4xf32>"


@pytest.mark.parametrize(
    ("view", "access", "faults"),
    [
        (STEPPED, LOAD, ["same-addresses"]),
        (STEPPED, "vector.store %x, %v[%n, %n] : {}, vector<2x4xf32>", ["same-addresses"]),
        (STEPPED, "vector.transfer_write %x, %v[%n, %n] : vector<2x4xf32>, {}", []),
        (STEPPED, "memref.store %f, %v[%n, %n] : {}", []),
        (DROPPED, LOAD, ["same-addresses"]),
        (MOVED, LOAD, []),
        (SPLIT, "%r = vector.transfer_read %v[%n, %n], %f : {}, vector<4xf32>", ["same-padding"]),
        (MERGED, LOAD, ["same-addresses"]),
    ],
)
def test_a_fold_is_a_fault_only_where_the_rule_set_makes_it(check, view, access, faults):
    op, source, result = view
    arguments = f"%m: {source}, %n: index, %f: f32, %x: vector<2x4xf32>"
    text = function(arguments, f"%v = {op.format(source, result)}", access.format(result))
    assert check(text).code == 0
    run = check(text, "--rules", "llvm22")
    assert results(run, "same-addresses")
    assert failures(run) == [(3, fault) for fault in faults]


def load_through(source, sizes, result, access, steps=None):
    view = (
        f"%v = memref.subview %m{[0] * len(sizes)} {sizes} {steps or [1] * len(sizes)} : {source} to {result}"
    )
    return function(f"%m: {source}, %n: index", view, f"%r = {access.format(result)}")


# Dimensions 1 and 2 both have size 1 and stride 8. MLIR drops the first, and then folds.
EQUAL_STRIDES = load_through(
    "memref<4x4x1x8xf32>",
    [2, 1, 1, 8],
    "memref<2x1x8xf32, strided<[32, 8, 1]>>",
    "vector.load %v[%n, %n, %n] : {}, vector<2x1x8xf32>",
)
# Only dimension 2 can go, but where MLIR compares strides it drops dimension 0.
DYNAMIC_STRIDES = load_through(
    "memref<?x?x?x?xf32>",
    [1, 4, 1, 2],
    "memref<1x4x2xf32, strided<[?, ?, 1]>>",
    "memref.load %v[%n, %n, %n] : {}",
)
ONE_STATIC_STRIDE = load_through(
    "memref<?x?x?x?x8xf32>",
    [1, 4, 1, 2, 8],
    "memref<1x4x2x8xf32, strided<[?, ?, 8, 1]>>",
    "memref.load %v[%n, %n, %n, %n] : {}",
)
# The step hides the stride of dimension 1, so MLIR keeps dimension 0, against the type.
STEPPED_UNIT = load_through(
    "memref<4x4x8xf32>",
    [1, 1, 8],
    "memref<1x8xf32, strided<[16, 1]>>",
    "vector.load %v[%n, %n] : {}, vector<2x8xf32>",
    steps=[1, 2, 1],
)
# MLIR finds the strides in the map, drops dimension 1, and then reads the second row from the wrong place.
STRIDES_IN_A_MAP = load_through(
    "memref<4x4x8xf32>",
    [1, 1, 8],
    "memref<1x8xf32, affine_map<(d0, d1) -> (d0 * 32 + d1)>>",
    "vector.load %v[%n, %n] : {}, vector<2x8xf32>",
)
NO_CHOICE_WITH_A_MAP = STRIDES_IN_A_MAP.replace("[1, 1, 8]", "[2, 1, 8]").replace("<1x8", "<2x8")


@pytest.mark.parametrize(
    ("text", "release", "verdict"),
    [
        (EQUAL_STRIDES, 23, "refuted"),
        (DYNAMIC_STRIDES, 22, "unsupported"),
        (DYNAMIC_STRIDES, 23, "proved"),
        (ONE_STATIC_STRIDE, 23, "unsupported"),
        (STEPPED_UNIT, 23, "unsupported"),
        (STRIDES_IN_A_MAP, 23, "unsupported"),
        (NO_CHOICE_WITH_A_MAP, 23, "refuted"),
    ],
    ids=["equal-strides", "dynamic-in-22", "dynamic-in-23", "one-static-stride", "stepped", "map", "one-way"],
)
def test_a_subview_drops_the_unit_dimensions_that_the_release_picks(check, text, release, verdict):
    run = check(text, "--rules", f"llvm{release}", release=release)
    assert run.json["results"][0]["verdict"] == verdict

"""`hardware-limits`, beside the tables and rules of Khronos's extensions for 2-D block I/O."""

from itertools import product

import pytest

import xeprove
from tests.frontends.kernel.writing import descriptor, function, lanes, results, vector
from xeprove.commands.stage_checks import hardware_limits
from xeprove.ir.source import Chunk
from xeprove.smt.solver import Prover
from xeprove.toolchain.opt import MlirOpt
from xeprove.toolchain.reader import read_chunks, read_text

HEIGHTS = (1, 2, 4, 8, 16, 32)
# Operations, element bytes, widths, heights and numbers of blocks.
INSTRUCTIONS = [
    ("load prefetch", [1], [32], HEIGHTS, [1, 2]),
    ("load prefetch", [1], [16], [8, 16, 32], [4]),
    ("prefetch", [1], [16], [32], [1, 2]),
    ("load prefetch", [2], [16], HEIGHTS, [1, 2]),
    ("load prefetch", [4], [8], HEIGHTS, [1, 2]),
    ("load prefetch", [4], [16], HEIGHTS, [1]),
    ("packed", [1], [16], [32], [1, 2, 4]),
    ("packed", [2], [16], [16, 32], [1, 2]),
    ("transposed", [4], [8], [16, 32], [1]),
    ("store", [1], [16, 32], [1, 2, 4, 8], [1]),
    ("store", [2, 4], [16], [1, 2, 4, 8], [1]),
]
SOUND_SURFACE = {"base": 128, "width": 64, "height": 1, "pitch": 80, "x": 2}


def lowered(name, op="load", size=2, columns=16, rows=8, count=1, **surface):
    """A function in generic form with one XeVM block access."""
    flag = {"packed": ", pack_register = true", "transposed": ", transpose = true"}.get(op, "")
    sizes = (
        f"elem_size_in_bits = {8 * size}, tile_width = {columns}, tile_height = {rows}, v_blocks = {count}"
    )
    numbers = {**SOUND_SURFACE, **surface}
    return "\n".join(
        [
            f'"func.func"() <{{function_type = () -> (), sym_name = "{name}"}}> ({{',
            *(
                f'%{key} = "arith.constant"() <{{value = {n} : i32}}> : () -> i32'
                for key, n in numbers.items()
            ),
            f'"xevm.block{"load" if flag else op}2d"(%base, %width, %height, %pitch, %x, %x)'
            f" <{{{sizes}{flag}}}> : (i32, i32, i32, i32, i32, i32) -> ()",
            "}) : () -> ()\n",
        ]
    )


def judged(functions):
    (reading,) = read_text("".join(functions), "k.mlir", None)
    return hardware_limits(reading.module, "pvc", Prover(20))


def test_just_the_listed_instructions_exist():
    listed = {each for ops, *sizes in INSTRUCTIONS for each in product(ops.split(), *sizes)}
    ops = ("load", "prefetch", "store", "packed", "transposed")
    tried = [*product(ops, (1, 2, 4), (8, 16, 32), (1, 8, 16, 32), (1, 2, 4)), ("load", 8, 8, 8, 1)]
    findings = judged(lowered(f"k{n}", *each, x=4) for n, each in enumerate(tried))
    verdicts = {each: findings[f"k{n}"].verdict for n, each in enumerate(tried)}
    assert verdicts == {each: "proved" if each in listed else "refuted" for each in tried}


@pytest.mark.parametrize(
    ("surface", "breach"),
    [
        ({}, None),
        ({"width": 2**24, "pitch": 2**24, "height": 2**24, "x": -2}, None),
        ({"base": 32}, "base address is 32 bytes past"),
        ({"width": 60}, "a row is 64 to"),
        ({"width": 2**24 + 16, "pitch": 2**25}, "a row is 64 to"),
        ({"width": 66}, "multiple of 4 bytes"),
        ({"height": 0}, "there are 0 rows"),
        ({"height": 2**24 + 1}, "1 to 16777216 rows"),
        ({"width": 96}, "at least the width"),
        ({"pitch": 72}, "the pitch is 72 bytes"),
        ({"x": 1}, "offset in its row is 2 bytes past"),
    ],
)
def test_each_rule_of_the_surface(surface, breach):
    finding = judged([lowered("k", **surface)])["k"]
    assert finding.verdict == ("refuted" if breach else "proved")
    assert (breach or "within the limits") in finding.message


def loads(memory="64x64xf16", tile=(8, 16), inst=(8, 16), step=16, view=None):
    """Loads at each multiple of `step` along a row."""
    lines = [f"%c{n} = arith.constant {n} : index" for n in {0, step, 48}]
    source = f"%m : memref<{memory}>"
    if view is not None:
        viewed = f"memref<64x32xf16, strided<[64, 1], offset: {view}>>"
        lines.append(f"%v = memref.subview %m[0, {view}] [64, 32] [1, 1] : memref<{memory}> to {viewed}")
        source = f"%v : {viewed}"
    layout = f" <{{layout = #xegpu.layout<inst_data = {list(inst)}>}}>" if inst else ""
    return function(
        f"%m: memref<{memory}>",
        *lines,
        f"%t = xegpu.create_nd_tdesc {source} -> {descriptor(tile, 'f16')}",
        f"scf.for %x = %c0 to %c48 step %c{step} {{",
        f"%a = xegpu.load_nd %t[0, %x]{layout} : {descriptor(tile, 'f16')} -> {vector(tile, 'f16')} }}",
    )


def multiplies(m=8, k=16, element="f16", result="f32"):
    a, b, c = vector((m, k), element), vector((k, 16), element), vector((m, 16), result)
    keys = [f"layout_{key} = {lanes([1, 16], [1, 1])}" for key in ("a", "b", "cd")]
    return function(f"%a: {a}, %b: {b}", f"%c = xegpu.dpas %a, %b {{{', '.join(keys)}}} : {a}, {b} -> {c}")


def allocates(*kibibytes):
    return function("", *(f"%m{n} = memref.alloca() : memref<{n}x256xf32, 3>" for n in kibibytes))


KERNELS = {
    "sound": (loads(), "proved"),
    "narrow-rows": (loads("64x16xf16"), "refuted"),
    "odd-pitch": (loads("64x68xf16"), "refuted"),
    "odd-column-in-a-later-iteration": (loads(step=3), "refuted"),
    "aligned-view": (loads(view=32), "proved"),
    "unaligned-view": (loads(view=16), "refuted"),
    "cut-into-instructions": (loads(tile=(64, 64)), "proved"),
    "no-such-instruction": (loads(tile=(24, 16), inst=(12, 16)), "refuted"),
    "perhaps-cut-later": (loads(tile=(64, 64), inst=None), "unknown"),
    "product": (multiplies(), "proved"),
    "three-rows": (multiplies(m=3), "refuted"),
    "long-sum": (multiplies(k=32), "refuted"),
    "wrong-accumulator": (multiplies(result="bf16"), "refuted"),
    "all-shared-memory": (allocates(200, 56), "proved"),
    "too-much-shared-memory": (allocates(200, 57), "refuted"),
}


def test_kernels_before_any_pass(check):
    text = "".join(text.replace("@k", f'@"{name}"') for name, (text, _) in KERNELS.items())
    found = dict.fromkeys(KERNELS)
    for each in results(check(text, "--target", "bmg", release=23), "hardware-limits"):
        name = each["check"].partition(":")[0]
        if found[name] in (None, "proved"):
            found[name] = each["verdict"]
    assert found == {name: verdict for name, (_, verdict) in KERNELS.items()}


def test_loops_that_a_pass_made_from_one_op_count_apart(compiler):
    """The three loops share a location. The column is odd only where the inner two differ."""
    kernel = function(
        "%m: memref<64x64xf16>",
        f"%t = xegpu.create_nd_tdesc %m : memref<64x64xf16> -> {descriptor((8, 16), 'f16')}",
        "scf.forall (%i, %j, %k) in (2, 2, 2) {",
        "%a = arith.addi %i, %i : index",
        "%b = arith.addi %j, %k : index",
        "%x = arith.addi %a, %b : index",
        f"xegpu.prefetch_nd %t[0, %x] : {descriptor((8, 16), 'f16')} }}",
    )
    (reading,) = read_chunks([Chunk("k.mlir", 1, kernel)], MlirOpt(compiler(23)), ["scf-forall-to-for"])
    finding = hardware_limits(reading.module, "pvc", Prover(20))["k"]
    assert finding.verdict == "refuted"
    assert "offset in its row is 2 bytes past" in finding.message


def test_the_limits_are_the_chip_s_own_and_need_a_target(check):
    text = allocates(300) + loads().replace("@k", "@other")
    assert [check(text, *target).code for target in ((), ("--target=pvc",), ("--target=BMG",))] == [0, 0, 1]
    assert not results(check(text), "hardware-limits")
    assert "did you mean 'pvc'" in check(text, "--target=pcv").err


def test_what_only_a_run_can_tell_is_a_printed_assumption(check):
    (result,) = results(check(loads("64x?xf16"), "--target=pvc", release=24), "hardware-limits")
    assert result["verdict"] == "proved"
    assert "at run time, the pitch is a multiple of 16 bytes" in result["assumptions"]


@pytest.mark.parametrize(
    ("memory", "release", "message"),
    [
        ("2x9x40", 23, "the base address is 16 bytes past"),
        ("2x9x40", 24, "within the limits"),
        ("4097x4096x32", 24, "there are 16781312 rows"),
        ("?x?x?", 24, "within the limits"),
    ],
)
def test_main_stacks_the_planes_of_a_block_access_as_rows(check, memory, release, message):
    tile = (1, 8, 16)
    text = function(
        f"%m: memref<{memory}xf16>",
        f"%t = xegpu.create_nd_tdesc %m : memref<{memory}xf16> -> {descriptor(tile, 'f16')}",
        f"%a = xegpu.load_nd %t[1, 0, 0] : {descriptor(tile, 'f16')} -> {vector(tile, 'f16')}",
    )
    (result,) = results(check(text, "--target=pvc", release=release), "hardware-limits")
    assert message in result["message"]


@pytest.mark.parametrize(("release", "verdict"), [(22, "refuted"), (23, "proved")])
def test_the_pitch_of_a_single_row_is_the_stride_that_the_release_keeps(check, compiler, release, verdict):
    row = "memref<1x32xf32, strided<[?, 1]>>"
    text = function(
        "%m: memref<2x4x33xf32>",
        "%c = memref.cast %m : memref<2x4x33xf32> to memref<?x?x?xf32>",
        f"%v = memref.subview %c[0, 0, 0] [1, 1, 32] [1, 1, 1] : memref<?x?x?xf32> to {row}",
        f"%t = xegpu.create_nd_tdesc %v : {row} -> {descriptor((1, 16))}",
        f"%a = xegpu.load_nd %t[0, 0] : {descriptor((1, 16))} -> {vector((1, 16))}",
    )
    (result,) = results(check(text, "--target=pvc", release=release), "hardware-limits")
    tool = MlirOpt(compiler(release))
    (reading,) = read_chunks([Chunk("k.mlir", 1, text)], tool)
    staged = hardware_limits(reading.module, "pvc", Prover(20), tool.release)["k"]
    assert (result["verdict"], staged.verdict) == (verdict, verdict)


BLOCK = {"kind": "descriptor", "element": "f16", "sizes": [64, 64], "tile": [8, 16], "target": "pvc"}


@pytest.mark.parametrize(
    ("spec", "verdict"),
    [
        (BLOCK, "proved"),
        ({**BLOCK, "base_offset": 16}, "refuted"),
        ({**BLOCK, "offsets": [0, 1]}, "refuted"),
        ({**BLOCK, "tile": [8, 8], "op": "store"}, "refuted"),
        ({**BLOCK, "params": ["n"], "assume": ["n < 999"], "sizes": [64, "32 * n"]}, "proved"),
        ({**BLOCK, "params": ["n"], "assume": ["n < 999"], "sizes": [64, "32 + 4 * n"]}, "refuted"),
        ({"target": "bmg", "checks": [{"shape": [16], "layout": {"lane_layout": [16]}}]}, "proved"),
        ({"target": "bmg", "checks": [{"shape": [32], "layout": {"lane_layout": [32]}}]}, "refuted"),
    ],
)
def test_a_spec_s_target_adds_the_limits(spec, verdict):
    limits = [each for each in xeprove.check(spec).results if each.property == "hardware-limits"]
    assert [each.verdict for each in limits] == [verdict]

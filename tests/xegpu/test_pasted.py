"""Layouts and their shapes, as people copy them out of IR."""

import pytest

from xeprove.results.errors import InputError
from xeprove.xegpu.layout import Layout
from xeprove.xegpu.pasted import Pasted, parse_pasted

LAYOUT = "#xegpu.layout<sg_layout = [2, 4], sg_data = [8, 8]>"
TYPE = f"!xegpu.tensor_desc<16x32xf16, {LAYOUT}>"
ARRAY = "#xegpu.block_tdesc_attr<array_length = 2 : i64, boundary_check = false>"


@pytest.mark.parametrize(
    "text",
    [
        TYPE,
        f"tensor_desc<16x32xf16,\n  {ARRAY}, {LAYOUT}>",
        f"!tile = {TYPE}",
        f"%t = xegpu.create_nd_tdesc %m : memref<64x64xf16> -> {TYPE}",
        f"%v = xegpu.load_nd %t[0, 0] <{{layout = {LAYOUT}, packed}}> : {TYPE} -> vector<8x32x2xf16>",
        f"%v = xegpu.load_nd %t[0, 0] <{{layout = {LAYOUT}}}> : !xegpu.tensor_desc<16x32xf16>",
        f"transpose %a, [1, 0] {{layout_result_0 = {LAYOUT}}} : vector<32x16xf32> to vector<16x32xf32>",
        f"xegpu.store %v, %m[%o], %p <{{layout = {LAYOUT}}}> : vector<16x32xf32>, i64, vector<16xindex>",
        f"#a = {LAYOUT}\n%b = math.exp %x {{layout_result_0 = #a}} : vector<16x32xf32>",
        f"#a = {LAYOUT}\n!xegpu.tensor_desc<16x32xf16, #a>",
        f"{LAYOUT} : vector<16x32xbf16>",
    ],
)
def test_the_layout_and_its_shape_are_found(text):
    assert parse_pasted(text) == Pasted(Layout((2, 4), (8, 8)), (16, 32))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("!xegpu.tensor_desc<16x32xf16>", "has no layout"),
        ("!xegpu.tensor_desc<16x32xf16, #a>", "'#a' is an alias"),
        ("math.exp %x {layout_result_0 = #a} : vector<16xf32>", "'#a' is an alias"),
        (f"{{layout_a = {LAYOUT}, layout_b = {LAYOUT.replace('4', '2')}}} : vector<16x32xf16>", "2 layouts"),
        (f"{{layout_operand_0 = {LAYOUT}}} : vector<32x16xf32> to vector<16x32xf32>", "32x16 or 16x32"),
        (TYPE[:-1], "ends too early"),
        (TYPE + " " * 10_000, "limit of 10,000 characters"),
        (TYPE.replace("16x32", "1x" * 16 + "1"), "limit of 16"),
        (f"#a = #xegpu.layout<{' ' * 5000}> vector<1xf32> {'#a ' * 99}", "aliases written out"),
    ],
    ids=lambda each: each[:20],
)
def test_what_cannot_be_used_is_named(text, cause):
    with pytest.raises(InputError, match=cause):
        parse_pasted(text)


def test_show_needs_a_shape_only_where_none_is_pasted(cli):
    assert cli("show", TYPE).out == cli("show", LAYOUT, "--shape", "16x32").out != ""
    assert cli("show", TYPE, "--shape", "32x32").out == cli("show", LAYOUT, "--shape", "32x32").out
    assert "the shape is missing" in cli("show", LAYOUT).err

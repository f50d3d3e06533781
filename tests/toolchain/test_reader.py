import io
import math
import pickle
import sys

import pytest

from xeprove.ir.core import AffineMap, Dense, functions
from xeprove.results.errors import InputError
from xeprove.toolchain.opt import MlirOpt
from xeprove.toolchain.reader import read_file, read_text
from xeprove.xegpu.layout import Layout

LAYOUT = Layout(sg_layout=(2, 2), sg_data=(4, 8))

CUSTOM = """\
// A comment.
#a = #xegpu.layout<sg_layout = [2, 2], sg_data = [4, 8]>
func.func private @host(memref<*xf32>)
gpu.module @m {
  gpu.func @k(%src: memref<8x16xf32>) {
    %t = xegpu.create_nd_tdesc %src : memref<8x16xf32> -> !xegpu.tensor_desc<8x16xf32, #xegpu.block_tdesc_attr<boundary_check = false>, #a>
    %s = vector.step {layout_result_0 = #xegpu.slice<#a, dims = [0]>} : vector<16xindex> loc("model.py":70:1)
    gpu.return
  }
}
"""  # noqa: E501

GENERIC = """\
// A comment.
#a = #xegpu.layout<sg_layout = [2, 2],
                   sg_data = [4, 8]>
"gpu.module"() <{sym_name = "m"}> ({ "gpu.func"() <{function_type = (memref<8x16xf32>) -> ()}> ({
  ^bb0(%src: memref<8x16xf32> loc(#loc1)):
    %t = "xegpu.create_nd_tdesc"(%src) <{operandSegmentSizes = array<i32: 1, 0, 0, 0>}> : (memref<8x16xf32>) -> !xegpu.tensor_desc<8x16xf32, #xegpu.block_tdesc_attr<boundary_check = false>, #a>
    %s = "vector.step"() {layout_result_0 = #xegpu.slice<#a, dims = [0]>} : () -> vector<16xindex> loc(#loc1)
    "gpu.return"() : () -> ()
  }) {sym_name = "k"} : () -> ()
}) : () -> ()
#loc1 = loc("model.py":70:1)
"""  # noqa: E501


@pytest.fixture(params=["custom", "generic", "generic, no tool"])
def sample(request):
    if request.param == "generic, no tool":
        return GENERIC, None
    return (CUSTOM if request.param == "custom" else GENERIC), MlirOpt(request.getfixturevalue("mlir_opt"))


def assert_is_the_kernel(reading, first_line=1):
    assert reading.error is None
    ((name, kernel),) = functions(reading.module).items()
    create, step, _ = kernel.body.ops
    assert (name, create.line, step.line) == ("k", first_line + 5, first_line + 6)
    descriptor = create.results[0].type
    assert (descriptor.shape, descriptor.element.bits, descriptor.layout) == ((8, 16), 32, LAYOUT)
    assert descriptor.parameters["boundary_check"] is False
    assert step.attributes["layout_result_0"] == LAYOUT.sliced([0])
    assert create.operands[0] is kernel.body.arguments[0]


def test_aliases_lines_and_layouts(sample):
    text, tool = sample
    (reading,) = read_text(text, "k.mlir", tool)
    assert_is_the_kernel(reading)
    assert_is_the_kernel(pickle.loads(pickle.dumps(reading)))


def test_a_bad_chunk_hides_no_other(sample):
    text, tool = sample
    first, bad, last = read_text(f'{text}// -----\n\n"a.b"(%\n// -----\n{text}// -----\n', "k.mlir", tool)
    lines = text.count("\n")
    assert_is_the_kernel(first)
    assert (bad.error.file, bad.error.line) == ("k.mlir", lines + 3)
    assert_is_the_kernel(last, lines + 5)


def test_bom_and_crlf_in_a_file_and_on_standard_input(sample, tmp_path, monkeypatch):
    text, tool = sample
    data = ("\ufeff" + text.replace("\n", "\r\n")).encode()
    (tmp_path / "é k.mlir").write_bytes(data)
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(data)))
    assert_is_the_kernel(*read_file(tmp_path / "é k.mlir", tool))
    assert_is_the_kernel(*read_file("-", tool))


def test_custom_form_with_no_tool_says_how_to_get_one():
    (reading,) = read_text(CUSTOM, "k.mlir", None)
    assert "mlir-22-tools" in reading.error.cause


@pytest.mark.parametrize(
    ("written", "value"),
    [
        ("0xFF800000 : f32", -math.inf),
        ("-1.500000e+00 : bf16", -1.5),
        ("dense<0xFC00> : vector<4xf16>", (-math.inf,)),
        ("dense<[[1, -2], [3, 4]]> : vector<2x2xi4>", (1, -2, 3, 4)),
        ('dense<"0x0000803F00000040"> : vector<2xf32>', (1.0, 2.0)),
        ("dense<[true, false]> : vector<2xi1>", (True, False)),
        ("#xegpu.range<[1 : i64, 3 : i64]>", (1, 3)),
        ("array<i64: 4, -1>", (4, -1)),
        (
            "affine_map<()[a, b] -> (a * b - 2)>",
            AffineMap(0, 2, (("+", ("*", ("s", 0), ("s", 1)), ("*", 2, -1)),)),
        ),
        ("affine_map<(i) -> (-i ceildiv 2)>", AffineMap(1, 0, (("ceildiv", ("*", ("d", 0), -1), 2),))),
        ("affine_map<(d0)[s0] -> (d0 mod 4, s0)>", AffineMap(1, 1, (("mod", ("d", 0), 4), ("s", 0)))),
    ],
)
def test_attribute_values(written, value):
    (reading,) = read_text(f'"a.b"() {{x = {written}}} : () -> ()', "k.mlir", None)
    found = reading.module.body.ops[0].attributes["x"]
    assert (found.values if isinstance(found, Dense) else found) == value


def test_repeated_names_are_qualified():
    function = '"func.func"() ({ "func.return"() : () -> () }) {sym_name = "k"} : () -> ()'
    text = "\n".join(f'"gpu.module"() ({{ {function} }}) {{sym_name = "{name}"}} : () -> ()' for name in "ab")
    assert list(functions(read_text(text, "k.mlir", None)[0].module)) == ["a::k", "b::k"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('"a.b"() {x = ' + "[" * 5000, "nested deeper"),
        ('"a.b"() : () -> vector<' + "1x" * 40 + "f32>", "rank 40"),
        ('"a.b"() {x = #xegpu.layout<sg_layuot = [1]>} : () -> ()', "did you mean 'sg_layout'"),
        (
            "#a0 = [1]\n" + "".join(f"#a{n + 1} = [#a{n}, #a{n}]\n" for n in range(60)) + '"a.b"()',
            "expand past",
        ),
    ],
    ids=["nesting", "rank", "layout", "aliases"],
)
def test_bad_input_is_refused_with_its_cause(text, cause):
    (reading,) = read_text(text, "k.mlir", None)
    assert cause in reading.error.cause
    assert reading.error.file == "k.mlir"


def test_a_file_of_comments_is_an_error():
    with pytest.raises(InputError, match="holds no MLIR"):
        read_text("// nothing\n// -----\n", "k.mlir", None)


def test_every_corpus_file_is_read(corpus, mlir_opt):
    paths = sorted(corpus.rglob("*.mlir"))
    assert paths
    for path in paths:
        (reading,) = read_file(path, MlirOpt(mlir_opt))
        assert any(op.name == "gpu.func" for op in functions(reading.module).values())

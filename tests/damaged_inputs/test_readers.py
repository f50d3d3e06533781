import pytest

from tests.damaged_inputs.inputs import READERS, pasted, seeds, survive
from tests.damaged_inputs.tool_output import DUMPS, dumps, pass_list, plugin_answers, run_lines
from xeprove.results.errors import InputError
from xeprove.toolchain import reader as ir_reader


@pytest.mark.parametrize("reader", READERS)
def test_damaged_input_is_read_or_refused(reader):
    assert 0 < survive(reader, 500) < 500


@pytest.mark.parametrize("reader", [run_lines, pass_list, pasted, plugin_answers])
def test_the_inputs_are_sound_before_they_are_damaged(reader):
    for text in seeds()[reader]:
        reader(text)


@pytest.mark.parametrize(
    ("reader", "text"),
    [
        (run_lines, "// RUN: mlir-opt %s -cse\n" * 1000),
        (run_lines, "// RUN: mlir-opt %s " + "-cse " * 10_000),
        (
            run_lines,
            "".join(f"// DEFINE: %{{a{n + 1}}} = {f'%{{a{n}}}' * 9}\n" for n in range(30)) + "// RUN: %{a30}",
        ),
        (pass_list, "builtin.module(" * 1000),
        (pasted, "vector<" * 10_000),
        (plugin_answers, f"0 {'[' * (2**24 + 1)}\n1 null\n2 null\n3 null\n"),
    ],
    ids=range(6),
)
def test_input_past_a_limit_is_refused_with_that_limit(reader, text):
    with pytest.raises(InputError, match=r"limit of \d"):
        reader(text)


def test_a_dump_has_a_limit_on_its_ops(monkeypatch):
    dumps(DUMPS[0])
    monkeypatch.setattr(ir_reader, "MAX_OPS", 4)
    with pytest.raises(InputError, match="limit of 4 ops"):
        dumps(DUMPS[0].replace('"k"', '"other"'))


@pytest.mark.parametrize("ending", ["", '\\q"'])
def test_a_long_string_that_is_not_closed_is_refused_at_its_line(ending):
    text = f'"builtin.module"() ({{\n"a.b"() {{name = "{"x" * 200}{ending}}} : () -> ()\n}}) : () -> ()\n'
    (reading,) = ir_reader.read_text(text, "k.mlir", None)
    assert (reading.error.line, "string is not closed" in reading.error.cause) == (2, True)

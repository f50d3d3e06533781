"""Specs as people write them, well and badly."""

import pytest

from xeprove.frontends.spec.reader import read_spec
from xeprove.xegpu.layout import Layout

LAYOUT = "layout: {sg_layout: [2, 2], sg_data: [8, 8]}\n"
CLEAN = "shape: [16, 16]\n" + LAYOUT
ATTRIBUTE = "#xegpu.layout<sg_layout = [2, 2], sg_data = [8, 8]>"
TYPE = f"!xegpu.tensor_desc<16x16xf32, {ATTRIBUTE}>"
BOMB = "a0: &a0 [1, 1, 1, 1, 1, 1, 1, 1]\n" + "".join(
    f"a{n + 1}: &a{n + 1} [{', '.join([f'*a{n}'] * 8)}]\n" for n in range(20)
)

SAME = [
    *(
        f"shape: {shape}\n{LAYOUT}"
        for shape in ("16x16", "16X16", "16 x 16", "16×16", "'16, 16'", "['16', \"16\"]")
    ),
    *(
        f"shape: {shape}\n{LAYOUT}"
        for shape in ("vector<16x16xf16>", "16x16xbf16", "[016, 2 * 8]", "[16x16]")
    ),
    f"shape: '!xegpu.tensor_desc<16x16xf32, #a>'\n{LAYOUT}",
    f"shape: 16x16\nlayout: '{ATTRIBUTE}'\n",
    f"shape: 16x16\nlayout: '#a = {ATTRIBUTE}'\n",
    "shape: 16x16\nlayout: >\n  #xegpu.layout<sg_data=[8,8],\n     sg_layout=[2,2]>\n",
    'shape: 16x16\nlayout: "#xegpu.layout<sg_layout = [2, 2],\n  sg_data = [8, 8]>"\n',
    "shape: 16x16\nlayout:  #xegpu.layout in the kernel\n  sg_layout: 2x2\n  sg_data:\n    - 8\n    - 8\n",
    f"layout: '{TYPE}'\n",
    f"layout: '%b = math.exp %a {{layout_result_0 = {ATTRIBUTE}}} : vector<16x16xf32>'\n",
    CLEAN + "\t\n",
    "shape: 16x16\n \t \nlayout:\n  sg_layout: [2, 2]\n\t# the tile\n\xa0\n  sg_data: [8, 2**3]\n",
    "version: '1'\n" + CLEAN,
    "---\n" + CLEAN + "---\n",
    "shape:\t[16,\t16]\n" + LAYOUT,
    '{"checks": [{"shape": [16, 16], "layout": {"sg_layout": [2, 2], "sg_data": [8, 8]}}]}',
    "checks:\n- shape: &s [16, 16]\n  layout: {<<: {sg_layout: [2, 2], sg_data: [1, 1]}, sg_data: [8, 8]}\n",
]

BAD = [
    ("", 1, "empty"),
    ("# nothing\n", 1, "empty"),
    ("checks: []\n", 1, "empty"),
    ("version: 1\n", 1, "empty"),
    ("- shape: 4\n", 1, "under `checks:`"),
    ("version: 2\nnew: key\n", 1, "version 2 is newer"),
    ("check:\n- shape: 4\n", 1, "did you mean 'checks'"),
    (CLEAN + "exclusiv: true\n", 3, "did you mean 'exclusive'"),
    ("shape: 4\nlayout:\n  sg_layout: [2]\n  sg_dat: [2]\n", 4, "did you mean 'sg_data'"),
    ("shape: 4\nlayout: {sg_layout = 2}\n", 2, "with a colon"),
    (CLEAN + "shape: [4]\n", 3, "'shape' is repeated; it is first at line 1"),
    (LAYOUT, 1, "'shape' is missing"),
    ("shape: {a: 1}\n" + LAYOUT, 1, "must be a list of sizes"),
    ("shape: [16, 1.5]\n" + LAYOUT, 1, "only integers"),
    ("shape: [16, true]\n" + LAYOUT, 1, "must be an integer"),
    ("shape: [16, n]\n" + LAYOUT, 1, "'n' is not among the `params`"),
    ("shape: vector<?x16xf32>\n" + LAYOUT, 1, "`params`"),
    ("shape: 16x\n" + LAYOUT, 1, "is not a shape"),
    (f"shape: {[1] * 17}\n{LAYOUT}", 1, "limit of 16"),
    (CLEAN + "exclusive: maybe\n", 3, "true or false"),
    (CLEAN + "kind: layouts\n", 3, "did you mean 'layout'"),
    (CLEAN + "expect: {in_bounds: refuted}\n", 3, "did you mean 'in-bounds'"),
    (CLEAN + "expect: {coverage: refute}\n", 3, "did you mean 'refuted'"),
    (CLEAN + "params: [n]\nassume: [n % 16]\n", 4, "not a condition"),
    (CLEAN + "params: [n, n]\n", 3, "repeated"),
    ("params: n\nshape: [4 // (n - 1)]\n" + LAYOUT, 2, "divisor may be zero"),
    (f"shape: 16x16\nlayout: {ATTRIBUTE}\n", 2, f"put it in quotes: layout: '{ATTRIBUTE}'"),
    (f"checks:\n- {{shape: 16x16, layout: {ATTRIBUTE}}}\n", 2, f"layout: '{ATTRIBUTE}'"),
    ("shape: 4\nlayout: #xegpu.layout<sg_layout = [2],\n   sg_data = [2]>\n", 2, "comment"),
    ("shape: 4\nlayout: '#xegpu.layout<sg_layout = [2]'\n", 2, "ends too early"),
    ("shape: 4\nlayout: '#xegpu.layout<sg_layuot = [2]>'\n", 2, "did you mean 'sg_layout'"),
    ("shape: 4\nlayout: '#xegpu.layout<order = [0], order = [0]>'\n", 2, "twice"),
    ("shape: 4\nlayout: '#xegpu.slice<#a, dims = [0]>'\n", 2, "alias"),
    ("shape: 4\nlayout: {slice: {sg_layout: [2]}}\n", 2, "'slice' and 'dims'"),
    ("shape: !xegpu.tensor_desc<4xf32> \n", 1, "as a tag"),
    ("shape: 4\nlayout:\n\tsg_layout: [2]\n", 3, "tab"),
    ("shape: [4\nlayout: x\n", 2, "not valid YAML"),
    ("shape: 4\nname: a\x01\n", 2, "control character"),
    ("shape:\xa04\n" + LAYOUT, 1, "no-break space"),
    (f"shape: 4\nlayout: ‘{ATTRIBUTE}’\n", 2, "curly quotes"),
    ("```yaml\n" + CLEAN + "```\n", 1, "code fence"),
    ("shape: &a [*a]\n", 1, "alias"),
    (BOMB, 7, "aliases written out"),
    # Some versions of libyaml meet a limit of their own first, and word it in their own way.
    ("shape: " + "[" * 100_000, 1, ""),
    ("shape: [2^4, 16]\n" + LAYOUT, 1, "as in '2**4'"),
    ("shape: 16x16\nlayout: {sg_layout: [2, 2], sg_data: [2 ^ 3, 8]}\n", 2, "`**`"),
    (CLEAN + "params: [n]\nassume: [n < 2^5]\n", 4, "as in 'n < 2**5'"),
    (f"layout: {TYPE}\n", 1, "put it in quotes"),
    (f"layout: '{TYPE.replace('16x16', '?x16')}'\n", 1, "`params`"),
    (f"layout: '{TYPE}{' ' * 10_000}'\n", 1, "limit of 10,000"),
    ("shape: " + "[" * 70 + "]" * 70, 1, "nested deeper"),
    ("checks:\n" + "- 1\n" * 25_001, 2, "25,000 items"),
]


@pytest.mark.parametrize("text", SAME)
def test_each_spelling_gives_the_same_check(text):
    (check,), errors = read_spec(text, "spec.yaml")
    assert not errors
    assert (check.subject.layout, check.subject.shape) == (Layout((2, 2), (8, 8)), (16, 16))


@pytest.mark.parametrize(("text", "line", "cause"), BAD, ids=[each[2] for each in BAD])
def test_bad_input_gets_file_line_and_cause(cli, tmp_path, text, line, cause):
    (tmp_path / "spec.yaml").write_text(text)
    run = cli("check", tmp_path / "spec.yaml")
    assert run.code == 2
    assert f"spec.yaml:{line}: " in run.err
    assert cause in run.err


def test_words_that_yaml_would_convert_stay_as_typed():
    checks, _ = read_spec(
        "checks:\n" + "".join(f"- {{name: {n}, shape: 0x16, layout: {{}}}}\n" for n in ("no", "1.10", "007")),
        "f",
    )
    assert [check.name for check in checks] == ["no", "1.10", "007"]
    assert checks[0].subject.shape == (0, 16)


def test_old_and_sliced_spellings():
    def layout(text, shape):
        return read_spec(f"shape: {shape}\nlayout: {text}\n", "f")[0][0].subject.layout

    old = "'#xegpu.sg_map<wi_layout = [1, 16], wi_data = [1, 2]>'"
    assert layout(old, "8x32") == Layout(lane_layout=(1, 16), lane_data=(1, 2))
    assert layout(old, 32) == Layout(lane_layout=(16,), lane_data=(2,))
    pasted = layout(f"'#xegpu.slice<#xegpu.slice<{ATTRIBUTE}, dims = [1]>, dims = []>'", 16)
    mapping = layout("{slice: {slice: {sg_layout: [2, 2], sg_data: [8, 8]}, dims: 1}, dims: []}", 16)
    assert pasted == mapping == Layout((2, 2), (8, 8), slices=((1,), ()))


def test_bad_files_and_checks_do_not_hide_the_others(cli, tmp_path):
    folder = tmp_path / "größe 形"
    folder.mkdir()
    (folder / "a.yaml").write_bytes(CLEAN.encode("utf-16"))
    good = (
        "\ufeffchecks:\n- {name: ü, shape: 4, layout: {sg_layout: 2}}\n- {shape: 4}\n---\nname: b\n" + CLEAN
    )
    (folder / "b.yml").write_bytes(good.replace("\n", "\r\n").encode())
    run = cli("check", folder, tmp_path / "absent.yaml", "--format", "json")
    assert run.code == 2
    assert {(each["check"], each["line"]) for each in run.json["results"]} == {("ü", 2), ("b", 5)}
    assert all(
        part in run.err for part in ("a.yaml:1: is not UTF-8", "b.yml:3: ", "absent.yaml: cannot be read")
    )


def test_rules_are_found_beside_the_spec_and_the_flag_wins(cli, tmp_path):
    (tmp_path / "none.py").write_text("def accepts(layout, shape):\n    return False\n")
    (tmp_path / "spec.yaml").write_text("rules: none.py\n" + CLEAN)
    assert cli("check", tmp_path / "spec.yaml").code == 1
    assert cli("check", tmp_path / "spec.yaml", "--rules", "reference").code == 0
    (tmp_path / "spec.yaml").write_text(CLEAN + "rules: llvm9\n")
    assert "spec.yaml:3: " in cli("check", tmp_path / "spec.yaml").err


@pytest.mark.parametrize(
    ("expect", "code"),
    [
        ("{accepted: refuted, defined: refuted}", 0),
        ("{accepted: refuted}", 1),
        ("{accepted: refuted, defined: refuted, order: refuted}", 1),
        ("{accepted: refuted, defined: refuted, coverage: proved}", 1),
    ],
)
def test_every_expectation_must_be_met(cli, tmp_path, expect, code):
    (tmp_path / "spec.yaml").write_text(
        f"shape: 12\nlayout: {{sg_layout: 2, sg_data: 4}}\nexpect: {expect}\n"
    )
    assert cli("check", tmp_path / "spec.yaml").code == code

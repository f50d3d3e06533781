import shutil
import subprocess
from itertools import product

import pytest

import xeprove
from tests.properties.guards.weakened import NEVER_WRAPS, WEAKENED
from tests.properties.layout import agreement, oracle
from tests.properties.layout.variants import edited, placing
from xeprove.results.errors import InputError


def suggest(folder, text, rank=1):
    (folder / "rules.py").write_text(text)
    file = folder / "out" / "guarded.py"
    report = xeprove.prove(folder / "rules.py", max_rank=rank, only="layout", suggest=file)
    assert not report.errors
    return report.notes[-1], file


def assert_keeps_just_the_sound_layouts(texts, file, rank):
    before, after = oracle.run_rules(*texts), oracle.run_rules(*texts, file.read_text())
    seen = set()
    for layout, shape in agreement.samples(rank, count=60):
        is_sound = oracle.accepted(before, layout, shape) and all(
            oracle.verdicts(before, layout, shape).values()
        )
        assert oracle.accepted(after, layout, shape) == is_sound, (layout, shape)
        seen.add(is_sound)
    assert seen == {True, False}


def test_llvm22_lacks_one_divisibility(cli, tmp_path):
    run = cli("prove", "llvm22", "--only", "layout", "--max-rank", "2", "--suggest", tmp_path / "guarded.py")
    assert run.code == 1
    assert "with sg_layout: shape[i] % sg_data[i] == 0\n" in run.out
    assert "layout.getEffectiveSgDataAsInt()" in run.out
    assert "proved to be the weakest" in run.out
    texts = oracle.with_parents('extends = "llvm22"')
    assert_keeps_just_the_sound_layouts(texts, tmp_path / "guarded.py", 2)


@pytest.mark.parametrize("text", [WEAKENED["inner-levels-on-the-shape"], NEVER_WRAPS])
def test_the_file_is_proved_and_refuses_nothing_sound(tmp_path, text):
    note, file = suggest(tmp_path, text)
    assert "It is proved to be the weakest" in note
    assert xeprove.prove(file, max_rank=1, only="layout").exit_code == 0
    assert_keeps_just_the_sound_layouts([text], file, 1)


def test_a_guard_is_the_weakest_only_through_the_rank_that_was_proved(tmp_path):
    text = placing("(b + p * t) % s if len(shape) > 1 else b + p * t")
    note, file = suggest(tmp_path, text)
    refused = {"sg_layout": [2, 1], "sg_data": [1, 1], "order": [1, 0], "slices": []}, [1, 1]
    assert all(oracle.verdicts(oracle.run_rules(text), *refused).values())
    assert not oracle.accepted(oracle.run_rules(text, file.read_text()), *refused)
    assert "is unsound.\n  Above rank 1, it may refuse sound layouts." in note


@pytest.mark.skipif(not shutil.which("g++"), reason="needs a C++ compiler")
def test_the_cpp_condition_means_what_the_rule_file_does(tmp_path):
    note, file = suggest(tmp_path, WEAKENED["anything"])
    names = ("SgLayout", "SgData", "InstData", "LaneLayout", "LaneData")
    getters = "".join(
        f"V getEffective{x}AsInt() {{ return v[{n}] ? V{{v[{n}]}} : V{{}}; }}" for n, x in enumerate(names)
    )
    body = note[note.index("auto ") : note.index("With it")]
    (tmp_path / "guard.cpp").write_text(
        "#include <cstdio>\n#include <vector>\nusing V = std::vector<long>;\n"
        f"struct Layout {{ long v[5]; {getters} }};\n"
        f"bool passes(Layout layout, V shape) {{ {body} return true; }}\n"
        "int main() { Layout l; long s, *v = l.v;\n"
        'while (scanf("%ld%ld%ld%ld%ld%ld", v, v+1, v+2, v+3, v+4, &s) == 6) printf("%d", passes(l, {s})); }'
    )
    subprocess.run(["g++", "-o", tmp_path / "guard", tmp_path / "guard.cpp"], check=True)
    pairs = [(0, 0), *product((1, 2, 3), (1, 2, 4))]
    rows = [
        (*a, i, *b, s) for a, i, b, s in product(pairs, (0, 2, 3), pairs, (4, 6, 12)) if a[0] or i or b[0]
    ]
    given = "\n".join(" ".join(map(str, row)) for row in rows)
    answers = subprocess.run(
        [tmp_path / "guard"], input=given, text=True, capture_output=True, check=True
    ).stdout
    rules = oracle.run_rules(file.read_text())
    for row, answer in zip(rows, answers, strict=True):
        layout = {name: [n] for name, n in zip(oracle.FIELDS, row) if n} | {"order": [0], "slices": []}
        assert oracle.accepted(rules, layout, row[-1:]) == (answer == "1"), row


def test_a_guard_that_is_too_strong_shows_a_sound_layout_that_it_refuses(tmp_path):
    text = placing("(b + p * t) % s if s != 2 * g * t + 2 else 0") + (
        "\ndef accepts(layout, shape):\n"
        "    is_plain = layout.sg_layout and not (layout.inst_data or layout.lane_layout or layout.slices)\n"
        "    return bool(is_plain) and shape[0] % (layout.sg_layout[0] * layout.sg_data[0]) == 0\n"
    )
    note, file = suggest(tmp_path, text)
    layout, shape = note.split("it refuses ")[1].split(", which is sound")[0].split(" on ")
    refused = agreement.as_dict(layout), [int(shape)]
    assert all(oracle.verdicts(oracle.run_rules(text), *refused).values())
    assert not oracle.accepted(oracle.run_rules(text, file.read_text()), *refused)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (placing("(b + p) % s"), "the bug is in a formula"),
        (placing("b + p * t + s"), "the bug is in a formula"),
        (
            edited("if position not in dims", "if position in dims"),
            "the bug is in the formula of flatten",
        ),
        ('extends = "reference"', "no layout property is refuted"),
    ],
)
def test_no_file_is_written_without_a_useful_guard(tmp_path, text, words):
    note, file = suggest(tmp_path, text)
    assert words in note
    assert not file.exists()


def test_the_file_may_not_replace_an_input(tmp_path):
    (tmp_path / "base.py").write_text(WEAKENED["anything"])
    (tmp_path / "rules.py").write_text('extends = "base.py"')
    with pytest.raises(InputError, match="is an input"):
        xeprove.prove(tmp_path / "rules.py", suggest=tmp_path / "base.py")
    with pytest.raises(InputError, match="leaves out"):
        xeprove.prove("llvm22", only="fold", suggest=tmp_path / "new.py")


def test_the_file_may_not_replace_a_shipped_one():
    # Nothing is refuted of `reference`, so no file would be written even without the check.
    with pytest.raises(InputError, match="among the shipped"):
        xeprove.prove("reference", max_rank=1, only="layout", suggest=oracle.RULESETS / "llvm22" / "fold.py")


@pytest.mark.parametrize("option", ["--output=", "--report=json="])
def test_nor_may_a_report_replace_a_shipped_file(cli, monkeypatch, tmp_path, option):
    written = []
    monkeypatch.setattr("xeprove.cli.output.write_whole", lambda file, _: written.append(file))
    (tmp_path / "link.py").symlink_to(oracle.RULESETS / "llvm22" / "layout.py")
    for file in (tmp_path / "link.py", oracle.RULESETS / "reference" / "new.py"):
        run = cli("prove", "llvm22", "--max-rank=1", "--only=layout", f"{option}{file}")
        assert (run.code, written) == (2, [])
        assert "among the shipped" in run.err


def test_completeness_is_a_note_that_fails_nothing(tmp_path):
    report = xeprove.prove("reference", max_rank=1, only=["layout", "relations"])
    assert report.exit_code == 0
    assert report.notes[0].endswith("#xegpu.layout<sg_layout = [3], sg_data = [1]> on 2")
    assert "sg_data = [1]> and #xegpu.layout<sg_layout = [1], sg_data = [2]> on 2" in report.notes[1]
    (tmp_path / "rules.py").write_text(edited("(g * t) % s == 0)", "g * t >= s)"))
    (note,) = xeprove.prove(tmp_path / "rules.py", max_rank=1, only="layout").notes
    assert "is proved to refuse no sound layout" in note

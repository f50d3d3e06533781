"""Rule files through the command line: what is refused, and where the message points."""

import pytest

from xeprove.rules.loader import SHIPPED, load_rules

HOOK = "def accepts(layout, shape):\n"
TRUE = HOOK + "    return True\n"
ROUNDS = (
    "def dynamic_coords(layout, shape, id):\n    n, out = 0, []\n    for base in tile_offsets(shape, [1]):\n"
)
BOMB = "".join(f"def f{n}(x):\n    return f{n + 1}(x * 2) + f{n + 1}(x * 2 + 1)\n" for n in range(30))

REFUSED = [
    (HOOK + "    while True:\n        pass\n", 2, "`while`"),
    (HOOK + "    return accepts(layout, shape)\n", 1, "recursion"),
    ("def keep(layout, values):\n    return dynamic_coords(layout, values, 0)\n", 1, "recursion"),
    (HOOK + "    return len([0] * 10**9) > 0\n", 2, "limit of 10,000 items"),
    (HOOK + "    return len(range(10**12)) > 0\n", 2, "limit of 10,000 items"),
    (HOOK + "    x = [1]\n    for i in x:\n        x.append(i)\n", 4, "limit of 10,000 items"),
    (HOOK + "    return 9 ** 9 ** 9 > 0\n", 2, "256 bits"),
    (HOOK + "    return 1 << 10**9 > 0\n", 2, "256 bits"),
    (HOOK + "    x = 3\n    for i in range(99):\n        x = x * x\n", 4, "256 bits"),
    (HOOK + "    return sum([i for i in range(9999) for j in range(9999)])\n", 2, "steps"),
    (HOOK + "    return f0(1) > 0\n" + BOMB + "def f30(x):\n    return x\n", None, "steps"),
    (HOOK + "    return " + "-" * 500 + "1\n", 2, "nested"),
    (HOOK + "    return " + "(" * 5000 + "1" + ")" * 5000 + "\n", 2, "nested"),
    (HOOK + "    return shape[0] / 2\n", 2, "use `//`"),
    (HOOK + "    return 0.5\n", 2, "only integers"),
    (HOOK + "    return shape[7] > 0\n", 2, "index 7 is out of range"),
    (HOOK + "    return layout.sg_dta == []\n", 2, "did you mean 'sg_data'"),
    (HOOK + "    return layout.__class__\n", 2, "no such field"),
    (HOOK + "    return splits_evenli(shape, [], [])\n", 2, "did you mean 'splits_evenly'"),
    (HOOK + "    return keep(layout)\n", 2, "do not fit keep(layout, values)"),
    (HOOK + "    return len(1, 2)\n", 2, "len()"),
    (HOOK + "    return open('x')\n", 2, "'open' is not defined"),
    (HOOK + "    layout.slices.append([0])\n", 2, "cannot be changed"),
    (HOOK + "    z = zip(shape)\n    return len(list(z)) == len(list(z))\n", 3, "used already"),
    (ROUNDS.replace("n, out = 0, []", "z = zip(shape)") + "        yield list(z)[0]\n", 4, "use up"),
    ("SKEW = [0]\n" + HOOK + "    SKEW[0] = 1\n", 3, "cannot be changed"),
    (HOOK + "    pass\n", 1, "must return True or False"),
    (HOOK + "    return (\n", 2, "never closed"),
    ("import os\n", 1, "can import only"),
    ("print(1)\n", 1, "only functions, constants"),
    ("def accepts(layout):\n    return True\n", 1, "accepts(layout, shape)"),
    ("\ndef static_cords(layout, shape, id):\n    return []\n", 2, "did you mean 'static_coords'"),
    ("extend = 'llvm22'\n", 1, "did you mean 'extends'"),
    ("\nextends = 'llvm-22'\n", 2, "did you mean 'llvm22'"),
    ("extends = 'rules.py'\n", 1, "circle"),
    (HOOK + "    return True\n" + HOOK + "    return False\n", 3, "already defined at line 1"),
    (ROUNDS + "        n += 1\n        yield [n]\n", 4, "carried out of a round"),
    (ROUNDS + "        out.insert(0, base)\n    return out\n", 4, "except by appending"),
    (ROUNDS + "        yield base\n        break\n", 5, "left early"),
    (ROUNDS + "        yield base + base\n", 1, "each a list of 1 numbers"),
    ("", 1, "holds no rules"),
    ('"""To do."""\nfrom math import prod\n# extends = "llvm22"\n', 1, "holds no rules"),
    ("base = 'llvm22'\n", 1, "holds no rules"),
    ("extends: str\n", 1, "only functions, constants"),
    ("extends = 'llvm22'\nextends: str = 'reference'\n", 2, "write `extends` once"),
    ("from .math import prod\n" + TRUE, 1, "can import only"),
    ("SIZES = [1]\n_ = SIZES.append(2)\n" + TRUE, 2, "cannot be changed"),
    ("SIZES = [1]\nX: SIZES.append(2) = 0\n" + TRUE, 2, "only name a type"),
    (TRUE + "X = 1 // 0\n", 3, "1 // 0 divides by zero"),
    (TRUE + "X = nothing\n", 3, "'nothing' is not defined"),
    ("A = B\nB = 1\n" + HOOK + "    return A\n", 1, "'B' is used before it is defined, at line 2"),
    ("def accepts(layout, shape, n=N):\n    return n\nN = 1\n", 1, "'N' is used before"),
    ("def accepts(layout, shape, n=shape):\n    return n\n", 1, "'shape' is not defined"),
    ("def accepts(layout, layout):\n    return True\n", 1, "duplicate argument"),
    ("N = 1\n" + HOOK + "    N += 1\n    return N\n", 3, "'N' has no value"),
    ("Z = reversed([1])\n" + HOOK + "    return all(Z)\n", 1, "used up by its first reader"),
    (HOOK + "    return [y for x in shape if y for y in shape]\n", 2, "'y' is read before"),
    (HOOK + "    return layout.order == range(1)\n", 2, "a range is equal to no list"),
    (HOOK + "    return len(range(1) + [1]) > 0\n", 2, "a range and a list"),
    (HOOK + "    g = [reversed(shape)]\n    return sum(g[0]) == sum(g[0])\n", 3, "has been used already"),
    (HOOK + "    return reversed(shape) == shape\n", 2, "this is an iterator"),
    (HOOK + "    return not (s for s in shape if s < 0)\n", 2, "this is an iterator"),
    (
        HOOK + "    k = 1\n    g = (s * k for s in shape)\n    k = 0\n    return all(g)\n",
        5,
        "generator reads",
    ),
    (HOOK + "    (shape.pop() for _ in [0])\n    return True\n", 2, "generator reads"),
    (HOOK + "    for s in reversed(shape):\n        shape.append(s)\n", 3, "while it is reversed"),
    (
        "def each(x):\n    yield x[0]\n    yield x[0]\n"
        + HOOK
        + "    for s in each(shape):\n        shape[0] = 1\n",
        6,
        "generator reads",
    ),
]


@pytest.fixture
def check(cli, tmp_path):
    def run(text, spec="shape: [32]\nlayout: {sg_layout: [2], sg_data: [8]}\n"):
        (tmp_path / "rules.py").write_bytes(text.encode())
        (tmp_path / "spec.yaml").write_text(spec)
        return cli("check", tmp_path / "spec.yaml", "--rules", tmp_path / "rules.py", "--format", "json")

    return run


@pytest.mark.parametrize(("text", "line", "cause"), REFUSED, ids=[each[2] for each in REFUSED])
def test_a_bad_rule_file_gets_its_line_and_cause(check, text, line, cause):
    run = check(text)
    assert run.code == 2
    assert f"rules.py:{line or ''}" in run.err
    assert cause in run.err


def test_a_rule_file_is_never_run(check, tmp_path):
    marker = tmp_path / "ran"
    assert check(f"X = open({str(marker)!r}, 'w')\n{HOOK}    return X\n").code == 2
    assert not marker.exists()


def test_a_file_saved_on_windows_reads_the_same(check):
    text = "\ufeff# größe\r\ndef accepts(layout: 'Layout', shape) -> bool:\r\n\treturn False\r\n"
    assert [each["property"] for each in check(text).json["results"] if each["verdict"] != "proved"] == [
        "accepted"
    ]


def test_inherited_functions_call_the_overriding_ones(check):
    run = check("def delinearize(id, grid, order):\n    return [0] * len(grid)\n")
    verdicts = {each["property"]: each["verdict"] for each in run.json["results"]}
    assert verdicts["coverage"] == verdicts["static-equals-dynamic"] == "refuted"


def test_extends_may_be_annotated(check):
    run = check("extends: str = 'llvm22'\n", "shape: 12\nlayout: {sg_layout: [3], sg_data: [8]}\n")
    assert {each["property"]: each["verdict"] for each in run.json["results"]}["accepted"] == "proved"


def test_diff_sees_a_constant_that_shares_its_name_with_a_loop_variable(cli, tmp_path):
    for limit in (4, 8):
        text = f"n = {limit}\n{HOOK}    return all([n > 0 for n in shape]) and shape[0] < n\n"
        (tmp_path / f"{limit}.py").write_text(text)
    assert cli("diff", tmp_path / "4.py", tmp_path / "8.py", "--only", "layout", "--max-rank", 1).code == 1


def test_extends_chains_through_files(check, tmp_path):
    (tmp_path / "base.py").write_text("extends = 'llvm22'\n")
    run = check("extends = 'base.py'\n", "shape: 12\nlayout: {sg_layout: [3], sg_data: [8]}\n")
    assert {each["property"]: each["verdict"] for each in run.json["results"]}["accepted"] == "proved"


@pytest.mark.parametrize("name", SHIPPED)
def test_a_copied_rule_set_equals_the_shipped_one(cli, tmp_path, name):
    assert name in cli("rules").out
    assert cli("rules", name, "--output", tmp_path / "mine.py").code == 0
    assert cli("diff", name, tmp_path / "mine.py").code == 0
    assert cli("rules", name, "--output", tmp_path / "mine.py").code == 2


def test_editing_only_static_coords_in_a_copy_is_caught(cli, check):
    copy = cli("rules", "reference").out
    assert check(copy).code == 0
    run = check(copy.replace("(base[i] + place[dim] * tile[dim])", "(base[i] + place[dim])"))
    (lost,) = [each for each in run.json["results"] if each["verdict"] != "proved"]
    assert (run.code, lost["property"], lost["verdict"]) == (1, "static-equals-dynamic", "refuted")
    assert [lost["counterexample"][key] for key in ("id", "dynamic", "static")] == [1, [8], [1]]


@pytest.mark.parametrize("given", ["reference/layout.py", "outer.py"])
def test_a_file_may_have_the_name_of_a_shipped_one(tmp_path, monkeypatch, given):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "reference").mkdir()
    (tmp_path / "reference" / "layout.py").write_text(TRUE)
    (tmp_path / "outer.py").write_text("extends = 'reference/layout.py'\n")
    rules = load_rules(given)
    assert rules.text(rules.definitions["accepts"]) == TRUE.splitlines()
    assert rules.source(rules.place("dynamic_coords")).startswith("def dynamic_coords")

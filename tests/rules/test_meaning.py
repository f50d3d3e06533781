"""A rule means what CPython says, on numbers and on unknowns alike."""

from itertools import product
from textwrap import indent

import pytest

from xeprove import lang
from xeprove.results.errors import InputError
from xeprove.rules.lang.ruleset import RuleSet
from xeprove.rules.lang.syntax import parse_rules
from xeprove.smt.rewrite import Model
from xeprove.smt.terms import variable

BODIES = [
    "return [a + b, a - b, a * b, -a, +a, ~a, a ** 2, 2 ** (b % 3)]",
    "return [a // b, a % b, *divmod(a, b)]",
    "return [a & b, a | b, a ^ b, a << 2, a >> 1, a & 5, a ^ -3, 1 << abs(b)]",
    "return [min(a, b), max([a, b, 1]), sum([a, b], 3), prod((a, b)), abs(a), int(a > b), (a > 0) + (b > 0)]",
    "return [0 <= a < b, a == b or b > 2, not a, a != 1 and b, a or b, (a > 0) ^ (b > 0)]",
    "return [b != 0 and a % b == 0, a // b if b else 7]",
    "return [all(x != 0 and 6 % x == 0 for x in (a, b)), any(x == 0 or 1 // x for x in (a, b))]",
    "return [all(x > 0 for x in [a, b, 1] if x != 2), any([a == 1, b == 1]), all([])]",
    "return [all(6 // b > 0 if i else b != 0 for i in range(2))]",
    "if a > b:\n    return [1]\nelif a == b:\n    return [2, 3]\nreturn []",
    "x = [1, 2, 3]\ny = x\nif a > 0:\n    y[1] = b\nreturn x",
    "x, y = [a], [b]\nz = x if a < b else y\nz[0] = 9\nreturn x + y",
    "x = [a]\nif b > 0:\n    x.append(b)\nx += [7]\nreturn x + [len(x)]",
    "x = [5, 6, 7]\nx[a % 3] += b\nreturn [x[b % 3], x[-1], *x[::-1], *x[1:]]",
    "return [[4, 5][a]]",
    "t = 0\nfor i in range(4):\n    if i == a:\n        continue\n    if i == b:\n        break\n    t += i\nreturn [t]",
    "for i, x in enumerate([a, b, 2], 1):\n    if x == 2:\n        return [i]",
    "return [x * y for x in (a, b) for y in range(1, 3) if x > 0]",
    "first, *rest = [a, b, 3]\n(p, q), r = zip(rest, reversed(rest))\nreturn [first, p, q, *r]",
    "return [a in (1, 2), b not in [a], [a, b] == [b, a], [a] == (a,), [0, a, b].index(b), [a, b].count(1)]",
    "if a > 0:\n    t = b\nif a > 1:\n    return [t]\nreturn [0]",
    "if a > 0:\n    t = b\nreturn [t]",
    "assert a != b\nreturn [a]",
    "s = [1, 0, 0]\nfor i, (g, t) in enumerate(zip([a, b], s)):\n    s[i + 1] = g * t\nreturn s",
    "x = [a, b, 3]\nx[0:1] += [7]\ni = [0, 1]\nx[i.pop()] += 5\nreturn x + i",
    "if a > 0:\n    LIMIT = b\nreturn [LIMIT]",
    "x, y = [a], [b]\nz = zip(x, y)\nx[0] = 7\nreturn [p + q for p, q in z]",
    "x = [a, b]\ng = (v + 1 for v in x)\nx = [0]\nreturn list(g) + x",
    "r = range(3) if a > 0 else range(3)\nreturn [r[1:] == range(1, 3), b in r, *r[::-1]]",
    "return [v for v in sums(zip([a, b], [1, 2]))] + [*sums(enumerate([a]))]",
    "x = [a, b]\nbump(x)\nbump(x, by=b)\nreturn x + same(x) + [same(x) == x]",
    "x = [a]\nsame(x).append(1)\nsame(x).append(2)\nfresh(a).append(3)\nreturn x + fresh(a)",
    "return [scaled(a), scaled(a, b), *[LIMIT for LIMIT in (1, 2)], LIMIT]",
    "x = [1, 2, 3]\nx.insert(1, a)\nx.reverse()\ny = x.copy()\nreturn [x.pop(), x.pop(0), *x, *y, LIMIT]",
]
HELPERS = """
LIMIT = 2 ** 4

def bump(items, by=1):
    if items[0] > 0:
        items[1] += by

def scaled(LIMIT, by=LIMIT):
    return LIMIT * by

def sums(pairs):
    for p, q in pairs:
        yield p + q

def same(items):
    return items

def fresh(n):
    return [n]
"""


def load(body, parameters="a, b"):
    text = f"def f({parameters}):\n{indent(body, '    ')}\n{HELPERS}"
    python = dict(vars(lang))
    exec(text, python)
    return RuleSet("rules", [[parse_rules(text, "rules.py")], []], {"f": parameters.split(", ")}), python["f"]


@pytest.mark.parametrize("body", BODIES)
def test_one_evaluation_on_unknowns_agrees_with_python_everywhere(body):
    rules, python = load(body)
    a, b = variable("a", -2, 3), variable("b", -2, 3)
    general = rules.call("f", a, b)
    for point in product(range(-2, 4), repeat=2):
        model = Model(dict(zip((a, b), point)))
        try:
            expected = python(*point)
        except (ZeroDivisionError, AssertionError, IndexError, NameError):
            assert not model[general.safe], point
            continue
        assert model[general.safe], point
        assert [model.evaluate(value) for when, value in general.paths if model[when]] == [expected], point
        assert rules.call("f", *point).paths == ((True, tuple(expected)),), point


SEQUENCES = [
    "for o in tile_offsets([4, 6], [2, 3]):\n    yield [o[0] + o[1] + a]",
    "return [[x + y] for x, y in tile_offsets([4, 6], [2, 3])]",
    "for i, o in enumerate(tile_offsets([4, 6], [2, 2])):\n    yield [i * 10 + o[1]]",
    "yield from reversed(list(tile_offsets([6], [2])))",
    "yield [9]\nfor o in tile_offsets([4], [1]):\n    if o[0] == a:\n        continue\n    yield o\n    yield [a]",
    "for o in tile_offsets([4], [2]):\n    for p in tile_offsets([3], [1]):\n        yield [o[0] * 10 + p[0]]",
    "if a > 1:\n    yield [a]\n    return\nfor o in tile_offsets([3], [1]):\n    yield [len(list(tile_offsets([6], [2])))]",
    "inner = list(tile_offsets([2], [1]))\nfor o in tile_offsets([3], [1]):\n    for p in inner:\n        yield [o[0] - p[0]]",
    "out = []\nfor o in tile_offsets([4, 6], [2, 3]):\n    out.append([o[0] + o[1] + a])\nreturn out",
    "out = [[9]]\nfor o in tile_offsets([4], [1]):\n    if o[0] != a:\n        out += [o, [a]]\nout.append([7])\nreturn out",
    "out = list()\nfor o in tile_offsets([4], [2]):\n    for p in tile_offsets([3], [1]):\n        out = out + [[o[0] * 10 + p[0]]]\nreturn out",
    "x, y = [], []\nfor o in tile_offsets([3], [1]):\n    x.append(o)\n    if o[0] < a:\n        y.append([5])\nyield from y\nyield from x",
    "out = []\nfor n in (1, 2):\n    for o in tile_offsets([4], [n]):\n        out.append(o)\n    if a == n:\n        return out\nreturn out",
    "out = []\nfor o in tile_offsets([3], [1]):\n    s = []\n    out.append(s)\n    s.append(o[0] + a)\nreturn list(reversed(out))",
    "out = []\nfor o in tile_offsets([2], [1]):\n    out.extend([o[0] * 5 + p[0]] for p in tile_offsets([3], [1]))\nreturn [[v + a] for v, in out]",
    "out = []\nif a > 1:\n    for o in tile_offsets([3], [1]):\n        out.append(o)\nelse:\n    out.append([a])\nreturn out",
    "out = []\nfor o in tile_offsets([3], [1]):\n    out.append([1] if o[0] == a else o)\n    yield [8]\nyield from out",
]
# Rounds that were made before a loop, and are used in it.
SEQUENCES += [
    "x = list(tile_offsets([3], [1]))\ny, z = [(p[0],) for p in x], [(7,) for p in x]\nout = []\n"
    f"for o in tile_offsets([3], [1]):\n{indent(use, '    ')}\nreturn [list(p) for p in out]"
    for use in (
        "out.extend(x)",
        "if o[0] == a:\n    out += x",
        "out.extend(enumerated[:1] for enumerated in enumerate(x, o[0]))",
        "for p in y if o[0] == a else z:\n    out.append(p)",
        "out += [y, z][o[0] % 2]",
    )
]
# Python gives each of these a meaning that one run of the loop's body cannot stand for.
CARRIED = [
    "out = []\nalias = out\nfor o in tile_offsets([3], [1]):\n    out.append(o)\nreturn alias",
    "out = alias = []\nfor o in tile_offsets([3], [1]):\n    out.append(o)\nreturn alias",
    "out = []\nfor o in tile_offsets([3], [1]):\n    out.append([len(out)])\nreturn out",
    "out = []\nfor o in tile_offsets([3], [1]):\n    if o not in out:\n        out.append(o)\nreturn out",
    "out = []\nfor o in tile_offsets([3], [1]):\n    out.insert(0, o)\nreturn out",
    "out = []\nfor o in tile_offsets([3], [1]):\n    out = []\n    out.append(o)\nreturn out",
    "out = []\nfor n in (1, 2):\n    for o in tile_offsets([4], [n]):\n        out.append(o)\n    if n == 1:\n        first = out\nreturn first",
    "out = []\ns = [0]\nfor o in tile_offsets([3], [1]):\n    s[0] = o[0]\n    out.append(s)\nreturn out",
    "out = []\nfor o in tile_offsets([3], [1]):\n    out.append(o)\nfor s in out:\n    s[0] += 1\nreturn out",
    "out = [o for o in tile_offsets([3], [1])]\nfor s in out:\n    s[0] += 1\nreturn out",
    "out = list(tile_offsets([3], [1]))\nfor s in reversed(out):\n    s[0] += 1\nreturn out",
]


@pytest.mark.parametrize("body", CARRIED)
def test_what_one_round_could_see_of_another_is_refused(body):
    with pytest.raises(InputError, match=r"never unrolled|cannot be changed"):
        load(body, "a")[0].call("f", variable("a", 0, 3))


@pytest.mark.parametrize("body", SEQUENCES)
def test_rounds_stand_for_the_list_that_python_makes(body):
    rules, python = load(body, "a")
    a = variable("a", 0, 3)
    paths = rules.call("f", a).starts(1)
    for value in range(4):
        expected = list(python(value))
        ((_, pieces, length),) = [path for path in paths if Model({a: value})[path[0]]]
        models = [
            (piece, Model({a: value, **dict(zip(piece.counters, rounds))}))
            for piece in pieces
            for rounds in product(*map(range, piece.counts))
        ]
        present = sorted(
            ((m.evaluate(p.key), p, m) for p, m in models if m[p.guard]), key=lambda each: each[0]
        )
        assert [m.evaluate(p.value) for _, p, m in present] == expected
        assert all(p.position is None or m[p.position] == n for n, (_, p, m) in enumerate(present))
        assert length is None or Model({a: value})[length] == len(expected)
        assert rules.call("f", value, unroll=True).paths == ((True, tuple(map(tuple, expected))),)

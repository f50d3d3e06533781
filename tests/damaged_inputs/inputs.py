"""Damaged inputs of every kind, and the readers that must survive them."""

import re
import signal
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from random import Random

from tests.damaged_inputs import tool_output
from tests.properties.layout.oracle import REFERENCE
from tests.rules.test_meaning import BODIES, SEQUENCES
from xeprove.frontends.spec.reader import read_spec
from xeprove.properties.layout import hooks
from xeprove.results.errors import InputError
from xeprove.rules.lang.evaluation import evaluate_expression
from xeprove.rules.lang.ruleset import RuleSet
from xeprove.rules.lang.syntax import parse_rules
from xeprove.smt.terms import variable
from xeprove.xegpu.layout import Layout
from xeprove.xegpu.pasted import parse_pasted
from xeprove.xegpu.shape import parse_shape
from xeprove.xegpu.syntax import parse_layout

SPECS = Path(__file__).parents[2] / "specs"
N = variable("n", 1)
# Seconds of processor time after which a reader counts as hung.
HANG = 20

_WORDS = "0 -1 1.5 0x10 1e9 '' True None ~ [] {} () [[ ]] ** // << &a *a 8x [:] [::0] yield for in if"
ODD = [
    *_WORDS.split(),
    *'",:-*%#?&!|><=.\\é٣²@ \n\t\r\x00\ufeff\u2028',
    "9" * 30,
    "9" * 5000,
    "---\n",
    "<<: ",
]


def damaged(random, seeds):
    tokens = re.findall(r"\w+|\s+|.", random.choice(seeds))
    for _ in range(random.choice([1, 1, 1, 2, 3])):
        at = random.randrange(len(tokens) + 1)
        alike = [each for each in tokens if each[0].isalnum() == "".join(tokens[at : at + 1])[:1].isalnum()]
        change = random.choice(
            [[], [random.choice(ODD)], *[[random.choice(alike or ODD)]] * 2, tokens[at : at + 3] * 2]
        )
        tokens[at : at + random.choice([0, 1, 1, 1])] = change
    # Now and then the text is cut short, or a piece is repeated until a slow pattern would show.
    at, chance = random.randrange(len(tokens) + 1), random.random()
    if chance < 0.03:
        del tokens[at:]
    elif chance < 0.04:
        tokens[at:at] = "".join(tokens[at : at + random.randint(1, 6)])[:20] * random.choice([50, 400, 3000])
    return "".join(tokens)


def attribute(text):
    with suppress(InputError):
        parse_shape(text)
    str(parse_layout(text, 1))


def pasted(text):
    str(parse_pasted(text).layout)


def expression(text):
    evaluate_expression(text, {"n": N, "m": 3}).holds()


def rule(text):
    part = parse_rules(text, "rules.py")
    name = next(iter(part.definitions), None)
    if name == "f":
        rules = RuleSet("rules", [[part], []], {"f": ["a", "b"]})
        rules.call("f", 2, 3, unroll=True)
        rules.call("f", variable("a", 0, 9), N).starts(1)
    elif {"accepts", "dynamic_coords"} <= part.definitions.keys():
        rules = RuleSet("rules", [[part], []], {"accepts": "ab", "dynamic_coords": "abc"})
        layout = Layout((2, N), (4, 1), slices=((0,),))
        hooks.accepts(rules, layout, (N,)).holds()
        hooks.coords(rules, "dynamic_coords", layout, (N,), variable("id", 0)).starts(1)


def spec(text):
    checks, errors = read_spec(text, "spec.yaml")
    assert checks or errors
    assert all(error.file and error.line for error in errors)
    if errors:
        raise errors[0]


@cache
def seeds():
    bodies = ["def f(a, b):\n    " + body.replace("\n", "\n    ") + "\n" for body in BODIES[:-5] + SEQUENCES]
    checks = [each for path in sorted(SPECS.glob("*.yaml")) for each in path.read_text().split("\n  - ")[1:]]
    return {
        attribute: [
            "#xegpu.slice<#xegpu.layout<sg_layout = [2, 4], sg_data = [8, 8], order = [0, 1]>, dims = [1]>",
            "#a = #xegpu.sg_map<wi_layout = [1, 16], wi_data = [1, 1]>",
            "vector<8x16xf32>",
        ],
        pasted: [
            "!xegpu.tensor_desc<8x16xf16, #xegpu.block_tdesc_attr<array_length = 2 : i64, "
            "boundary_check = false>, #xegpu.layout<lane_layout = [1, 16], lane_data = [1, 1]>>",
            "#a = #xegpu.layout<sg_layout = [2, 4], sg_data = [8, 8]>\n#s = #xegpu.slice<#a, dims = [0]>\n"
            "%r = vector.multi_reduction <add>, %v, %z {layout_result_0 = #s} [0] : vector<16x32xf32> "
            "to vector<32xf32>",
            "%v = xegpu.load_nd %t[0, %x] <{layout = #xegpu.layout<inst_data = [8, 16]>}> : "
            "!xegpu.tensor_desc<32x32xf32> -> vector<32x32xf32>",
        ],
        tool_output.run_lines: tool_output.RUN_LINES,
        tool_output.pass_list: tool_output.PASS_LISTS,
        tool_output.dumps: tool_output.DUMPS,
        tool_output.plugin_answers: tool_output.PLUGIN_ANSWERS,
        expression: [
            "n % 16 == 0 and 2 <= m < n",
            "max(n, 4) * 2 ** m if n in (1, 2) else [m, n][n % 2] // 3",
        ],
        rule: [*bodies, REFERENCE],
        spec: [f"checks:\n  - {each}" for each in checks],
    }


@contextmanager
def _watched():
    def hung(*_):
        raise AssertionError(f"no answer in {HANG} s of processor time")

    before = signal.signal(signal.SIGVTALRM, hung)
    signal.setitimer(signal.ITIMER_VIRTUAL, HANG)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, before)


def survive(reader, count, seed=0):
    """How many of the damaged inputs were refused. Any other exception escapes, with its input."""
    random, texts, refused = Random(seed), seeds()[reader], 0
    for _ in range(count):
        text = damaged(random, texts)
        try:
            with _watched():
                reader(text)
        except InputError:
            refused += 1
        except Exception as error:
            error.add_note(repr(text[:2000]))
            raise
    return refused


READERS = tuple(seeds())

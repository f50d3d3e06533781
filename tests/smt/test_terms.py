"""Terms simplify as they are built. Python's own arithmetic says whether they still mean the same."""

import operator
import pickle
from itertools import product
from random import Random

import pytest

from xeprove.smt import logic, terms
from xeprove.smt.enumeration import solutions
from xeprove.smt.printer import show
from xeprove.smt.rewrite import Model, substitute
from xeprove.smt.solver import GaveUp, Prover, Sat, Unsat

RANGES = {"x": (0, 11), "y": (1, 4), "z": (-3, 3)}
VARIABLES = {name: terms.variable(name, *ends) for name, ends in RANGES.items()}
POINTS = [dict(zip(RANGES, values)) for values in product(*(range(a, b + 1) for a, b in RANGES.values()))]

OPERATORS = [
    *[(operator.add, operator.add)] * 3,
    (operator.sub, operator.sub),
    *[(terms.mul, operator.mul)] * 3,
    *[(terms.div, lambda a, b: a // b if b else 0)] * 2,
    *[(terms.mod, lambda a, b: a % b if b else a)] * 2,
    (logic.minimum, min),
    (logic.maximum, max),
    (lambda a, b: logic.ite(logic.lt(a, b), a + 1, b * 2), lambda a, b: a + 1 if a < b else b * 2),
    (lambda a, b: terms.bitwise("bitxor", a, b), operator.xor),
    (lambda a, b: terms.bitwise("bitand", a, b), operator.and_),
    (lambda a, b: terms.bitwise("bitor", a, b), operator.or_),
]


def expression(random, depth):
    """A term, and the Python function that it should equal."""
    if depth == 0 or random.random() < 0.15:
        leaf = random.choice([*RANGES, *RANGES, -2, 0, 1, 2, 3, 4, 6, 8, 12])
        return VARIABLES.get(leaf, leaf), lambda point: point.get(leaf, leaf)
    build, compute = random.choice(OPERATORS)
    (a, f), (b, g) = expression(random, depth - 1), expression(random, random.randrange(depth))
    return build(a, b), lambda point: compute(f(point), g(point))


def model(point):
    return Model({VARIABLES[name]: value for name, value in point.items()})


def test_terms_keep_their_value_and_stay_in_their_range():
    random = Random(0)
    for _ in range(1200):
        term, function = expression(random, 4)
        low, high = terms.range_of(term)
        for point in random.sample(POINTS, 8):
            assert model(point)[term] == function(point), (term, point)
            assert low <= function(point) <= high


def test_z3_and_the_interval_search_find_what_listing_finds():
    random, prover = Random(1), Prover()
    for _ in range(120):
        term, function = expression(random, 3)
        wanted = random.randint(-2, 9)
        expected = [point for point in POINTS if function(point) == wanted]
        answer = prover.smallest(logic.eq(term, wanted), [VARIABLES["x"]])
        assert isinstance(answer, Sat if expected else Unsat), term
        if expected:
            assert answer.model[VARIABLES["x"]] == min(point["x"] for point in expected)

        fixed = substitute(logic.eq(term, wanted), {VARIABLES["y"]: 3, VARIABLES["z"]: -2})
        found = sorted(each[VARIABLES["x"]] for each in solutions(fixed, {VARIABLES["x"]: 12}))
        assert found == [point["x"] for point in expected if (point["y"], point["z"]) == (3, -2)]


def test_a_printed_term_is_python_with_the_same_value():
    random = Random(2)
    for _ in range(300):
        term, function = expression(random, 3)
        point = random.choice(POINTS)
        try:
            assert eval(show(term), dict(point)) == function(point), show(term)
        except ZeroDivisionError:
            continue


def test_a_pickled_term_is_the_same_object():
    term = (VARIABLES["x"] * 3 + VARIABLES["z"]) % VARIABLES["y"]
    assert pickle.loads(pickle.dumps(term)) is term


def test_a_formula_has_no_truth_value():
    with pytest.raises(TypeError):
        bool(logic.lt(VARIABLES["x"], 3))


def test_no_time_is_never_a_proof():
    prover = Prover()
    with prover.budget(0):
        assert isinstance(prover.solve(logic.lt(VARIABLES["x"], 0)), GaveUp)
        assert not prover.proves(logic.le(0, VARIABLES["x"]))
    assert prover.proves(logic.le(0, VARIABLES["x"]))


def test_an_approximated_bit_operator_gives_no_false_model():
    a, b = terms.variable("a", 0), terms.variable("b", 0)
    both = terms.bitwise("bitand", a, b)
    answer = Prover().solve(logic.eq(a, 1), logic.eq(b, 2), logic.eq(both, 1))
    assert not isinstance(answer, Sat)

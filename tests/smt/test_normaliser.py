"""The trusted steps, each against evaluation on small sizes."""

from collections import Counter
from itertools import islice, permutations, product
from random import Random

from xeprove.smt import logic, terms
from xeprove.smt.nonlinear.bounds import stays_below
from xeprove.smt.nonlinear.case_split import project, project_closely, split_cases
from xeprove.smt.nonlinear.digits import joined, refine, straighten
from xeprove.smt.nonlinear.normalise import Frame
from xeprove.smt.nonlinear.tactic import always, refined
from xeprove.smt.rewrite import Model, variables
from xeprove.smt.solver import Prover

A, B, C = (terms.variable(name, 1) for name in "ABC")
P, Q = terms.variable("p", 0), terms.variable("q", 0)
SIZES = [1, 2, A, B, C, A * B, B * C, 2 * A, A * B * C]


def expression(random, depth):
    if depth == 0:
        return random.choice([P, P, Q, Q, A, B, 1])
    inner, size = expression(random, depth - 1), random.choice(SIZES)
    return random.choice(
        [
            lambda: inner * size,
            lambda: inner + expression(random, depth - 1) * size,
            lambda: inner // size,
            lambda: inner % size,
            lambda: inner % size,
            lambda: size - 1 - inner,
            lambda: logic.minimum(inner, size),
        ]
    )()


def values(box, roots, sizes):
    bounds = Model(sizes).evaluate(box.values())
    for digits in product(*map(range, bounds)):
        yield tuple(Model({**sizes, **dict(zip(box, digits))}).evaluate(roots))


def some_sizes(random):
    return {each: random.randint(1, 3) for each in (A, B, C)}


def test_changes_of_variables_keep_the_values_and_how_often_they_occur():
    random, prover = Random(0), Prover()
    for _ in range(150):
        box = {P: random.choice(SIZES[2:]), Q: random.choice(SIZES[1:5])}
        roots = [expression(random, 3), expression(random, 2)]
        frame, new = refine(Frame(prover, box), roots)
        new = straighten(frame, new)
        for sizes in (some_sizes(random), some_sizes(random)):
            assert Counter(values(box, roots, sizes)) == Counter(values(frame.box, new, sizes)), roots


def test_the_orders_of_a_grid_share_a_split_and_each_keeps_its_values():
    prover, box, sizes = Prover(), {P: A * B * C}, {A: 2, B: 3, C: 4}
    for fast, middle, slow in permutations((A, B, C)):
        places = [P % fast, P // fast % middle, P // (fast * middle) % slow]
        for roots in ([P, *places], [P, places[1]], [P, places[0], places[2]]):
            digits, new = refined(prover, box, roots)
            assert all(each in digits for each in new[1:])
            assert Counter(values(box, roots, sizes)) == Counter(values(digits, new, sizes)), roots


def test_refining_keeps_the_formula_true_apart_from_the_number_one():
    prover = Prover()
    assert [type(refined(prover, {}, [root])[1][0]) for root in (1, True)] == [int, bool]


def test_a_ceiling_is_an_upper_bound():
    random, prover = Random(1), Prover()
    found = 0
    for _ in range(200):
        box, term = {P: random.choice(SIZES[2:]), Q: random.choice(SIZES[1:5])}, expression(random, 3)
        if (top := Frame(prover, box).ceiling(term)) is not None:
            found += 1
            sizes = some_sizes(random)
            assert max(values(box, [term], sizes))[0] <= Model(sizes)[top], term
    assert found > 100


def condition(random):
    a, b = random.choice(SIZES[2:]), random.choice(SIZES[1:])
    return random.choice(
        [logic.eq(a % b, 0), logic.eq(a % b, 0), logic.eq(a, b), logic.le(a, b), logic.ne(a, b)]
    )


def hypothesis(random):
    return logic.and_(
        condition(random), logic.choose(condition(random), condition(random), condition(random))
    )


def test_cases_reach_exactly_the_sizes_that_meet_the_hypothesis():
    random, prover = Random(2), Prover()
    grid = list(product(range(1, 4), repeat=3))
    for _ in range(40):
        known = hypothesis(random)
        reached = set()
        for case in split_cases(prover, known, [A, B, C]):
            free = variables(*case.terms, *case.facts)
            for choice in islice(product(range(4), repeat=len(free)), 1024):
                model = Model(dict(zip(free, choice)))
                if all(x.range[0] <= n <= x.range[1] for x, n in zip(free, choice)) and all(
                    model.evaluate(case.facts)
                ):
                    reached.add(tuple(model.evaluate(case.terms)))
        assert reached & set(grid) == {
            sizes for sizes in grid if Model(dict(zip((A, B, C), sizes)))[known]
        }, known


def test_a_projection_follows_from_the_hypothesis():
    random = Random(3)
    for _ in range(100):
        known = hypothesis(random)
        for weaker in (project(known, {A, B}), project_closely(known, {A, B})):
            assert C not in variables(weaker)
            for model in (Model(some_sizes(random)) for _ in range(10)):
                assert model[weaker] or not model[known]


def test_always_proves_what_holds_and_nothing_nearby():
    prover, box = Prover(), {P: A * B}
    assert always(prover, logic.lt(P // A, B), box)
    assert not always(prover, logic.lt(P // A, B - 1), box)
    assert always(prover, logic.lt(P // C, A * B // C), box, logic.eq(A % C, 0))
    assert not always(prover, logic.lt(P // C, A * B // C), box)


def test_magnitude_counts_how_many_small_quantities_a_product_needs():
    def below(term, small):
        return stays_below(Prover(5), [term], 2**63, {P: A}, True, small, 2**31 - 1)

    assert below(P * B, [A, B])
    assert below(P * B * C, [A * B, C])
    assert not below(P * B * C, [A, B, C])
    assert not below(3 * A * B, [A, B])


def bits(random, depth):
    if depth == 0:
        return random.choice([P, Q, P + Q * A, Q % A, P % B, A - 1, A * B - 1, A - 1 - P, -A, C, 3])
    size = random.choice([1, 1, 1, 2, 3, A, B, C])
    operands = (bits(random, random.randrange(depth)) * size for _ in range(2))
    return terms.bitwise(random.choice(["bitxor", "bitxor", "bitand", "bitor"]), *operands)


def test_bit_operators_are_rewritten_and_bounded_rightly_where_only_some_sizes_are_powers_of_two():
    random, prover = Random(4), Prover()
    spellings = [
        lambda x: logic.eq(terms.bitwise("bitand", x, x - 1), 0),
        lambda x: logic.eq(terms.bitwise("bitand", x, -x), x),
        lambda x: logic.eq(64 % x, 0),
        lambda x: logic.eq(12 % x, 0),
        lambda x: logic.eq(terms.bitwise("bitand", x, x + 1), 0),
    ]
    simplified = 0
    for _ in range(400):
        fact = random.choice(spellings)(random.choice([A, A, A * B]))
        box = {P: random.choice([A, A, A * B, C]), Q: random.choice([A, B, C, 2])}
        roots = [bits(random, random.choice([1, 1, 2])), random.choice([0, P, Q])]
        frame, new = refine(Frame(prover, box, [fact]), roots)
        top, new = Frame(prover, box, [fact]).ceiling(roots[0]), straighten(frame, new)
        simplified += "bit" in repr(roots[0]) and "bit" not in repr(new[0])
        tried = ({each: random.randint(1, 4) for each in (A, B, C)} for _ in range(30))
        for sizes in islice((each for each in tried if Model(each)[fact]), 3):
            taken = Counter(values(box, roots, sizes))
            assert taken == Counter(values(frame.box, new, sizes)), (fact, box, roots)
            assert top is None or max(taken)[0] <= Model(sizes)[top], (fact, box, roots)
    assert simplified > 20


def field(random, x):
    value = random.choice([x, x, P, Q])
    for _ in range(random.randrange(3)):
        divisor = random.choice([2, 2, 4, 3, A, B])
        value = random.choice([value // divisor, value // divisor, value % divisor])
    return value * random.choice([1, 1, 1, 2, 4, 3, B])


def test_a_value_xored_with_fields_of_its_own_bits_keeps_the_values_that_it_takes():
    random, prover = Random(5), Prover()
    fact, undone = logic.eq(terms.bitwise("bitand", A * B, A * B - 1), 0), 0
    for _ in range(300):
        x, box = random.choice([(P, {P: A * B, Q: 2}), (P * 2 + Q, {P: A, Q: 2}), (P * B + Q, {P: A, Q: B})])
        swizzled = terms.bitwise("bitxor", x, sum(field(random, x) for _ in range(random.choice([1, 1, 2]))))
        roots = [random.choice([swizzled, swizzled, swizzled % A, swizzled // 2, swizzled % C])]
        frame, new = refine(Frame(prover, box, [fact]), roots)
        frame, new = joined(frame, straighten(frame, new))
        undone += "bit" in repr(roots) and "bit" not in repr(new)
        for sizes in ({A: a, B: b, C: 3} for a, b in ((1, 1), (2, 4), (8, 1), (8, 2))):
            assert Counter(values(box, roots, sizes)) == Counter(values(frame.box, new, sizes)), (box, roots)
    assert undone > 20


def test_a_power_of_two_is_a_multiple_of_the_smaller_ones_alone():
    known = logic.and_(logic.eq(terms.bitwise("bitand", A, A - 1), 0), logic.le(3, A))
    assert always(Prover(), logic.eq(A % 4, 0), {}, known)
    assert not always(Prover(), logic.eq(A % 8, 0), {}, known)

"""Producers and consumers."""

from itertools import product
from math import prod
from random import Random

import pytest

from tests.frontends.kernel.writing import failures, function, lanes, results, sg, stating, vector

SQUARE = (8, 8)
V = vector(SQUARE)
ROWS, COLUMNS = sg([4, 1], [2, 8]), sg([1, 4], [8, 2])


def through(*middle, first=ROWS, last=ROWS):
    """%a has the first layout, the middle makes %b of it, and the last line needs %b in the last layout."""
    lines = [stating("%a", "%x", first, SQUARE), *middle, stating("%c", "%b", last, SQUARE)]
    return function(f"%x: {V}, %n: index, %p: i1", *lines)


BETWEEN = {
    "elementwise": [f"%b = arith.addf %a, %a : {V}"],
    "loop": [
        f"%b = scf.for %i = %n to %n step %n iter_args(%v = %a) -> {V} {{",
        f"%w = arith.negf %v : {V}",
        f"scf.yield %w : {V} }}",
    ],
    "loop-yield": [f"%b = scf.for %i = %n to %n step %n iter_args(%v = %x) -> {V} {{ scf.yield %a : {V} }}"],
    "else": [f"%b = scf.if %p -> {V} {{ scf.yield %x : {V} }} else {{ scf.yield %a : {V} }}"],
    "while": [
        f"%b = scf.while (%v = %a) : ({V}) -> {V} {{ scf.condition(%p) %v : {V} }}",
        f"do {{ ^body(%w: {V}): scf.yield %w : {V} }}",
    ],
    "reduce-and-broadcast": [
        "%zero = arith.constant dense<0.0> : vector<8xf32>",
        f"%sums = vector.multi_reduction <add>, %a, %zero [1] : {V} to vector<8xf32>",
        f"%wide = vector.broadcast %sums : vector<8xf32> to {V}",
        f"%b = vector.transpose %wide, [1, 0] : {V} to {V}",
    ],
}


@pytest.mark.parametrize("middle", BETWEEN.values(), ids=BETWEEN)
def test_a_need_passes_through_ops_that_state_no_layout(check, middle):
    assert check(through(*middle)).code == 0
    run = check(through(*middle, last=COLUMNS))
    assert failures(run) == [(3 + len(middle), "same-owners")]
    assert results(run, "same-owners")[0]["counterexample"]["producer_line"] == 2


def test_convert_layout_mends_a_mismatch_but_must_name_its_input(check):
    def converting(given):
        return f"%b = xegpu.convert_layout %a <{{input_layout = {given}, target_layout = {COLUMNS}}}> : {V}"

    assert check(through(converting(ROWS), last=COLUMNS)).code == 0
    assert failures(check(through(converting(COLUMNS), last=COLUMNS))) == [(3, "same-owners")]


@pytest.mark.parametrize(
    ("first", "last"),
    [
        (sg([4, 1], [2, 8], "inst_data = [1, 8]"), sg([4, 1], [2, 8], "inst_data = [2, 4]")),
        (ROWS, sg([4, 1], [2, 8], "lane_layout = [1, 8], lane_data = [1, 1]")),
        (ROWS, sg([4, 1], [2, 8], "order = [0, 1]")),
        (ROWS, "#xegpu.layout<sg_layout = [4, 1]>"),
        (lanes([1, 8], [1, 1], "inst_data = [2, 8]"), lanes([1, 8], [2, 1], "inst_data = [4, 8]")),
    ],
    ids=["inst-data", "further-level", "idle-order", "default-data", "packing"],
)
def test_a_difference_that_moves_no_data_is_no_fault(check, first, last):
    assert check(through(*BETWEEN["elementwise"], first=first, last=last)).code == 0


def test_lanes_are_compared_under_equal_subgroups(check):
    first, last = (
        sg([2, 1], [4, 8], f"lane_layout = {grid}, lane_data = [1, 1]") for grid in ([1, 4], [4, 1])
    )
    (result,) = results(check(through(*BETWEEN["elementwise"], first=first, last=last)), "same-owners")
    assert (result["verdict"], result["counterexample"]["level"]) == ("refuted", "lane")


def test_a_splat_needs_only_tiles_of_the_right_shape(check):
    def using(layout):
        splat = f"%b = arith.constant {{layout_result_0 = {sg([2, 2], [4, 4])}}} dense<1.0> : {V}"
        return check(function("", splat, stating("%c", "%b", layout, SQUARE)))

    assert using(sg([2, 2], [4, 4], "order = [0, 1]")).code == 0
    assert failures(using(ROWS)) == [(3, "same-owners")]


def test_operands_must_agree_even_if_nothing_uses_the_result(check):
    lines = [stating("%a", "%x", ROWS, SQUARE), stating("%b", "%x", COLUMNS, SQUARE)]
    assert failures(check(function(f"%x: {V}", *lines, f"%c = arith.addf %a, %b : {V}"))) == [
        (4, "same-owners")
    ]


def test_an_op_must_agree_with_its_descriptor(check):
    tile = f"!xegpu.tensor_desc<8x8xf32, {ROWS}>"
    text = function(f"%t: {tile}", f"xegpu.prefetch_nd %t[0, 0] <{{layout = {COLUMNS}}}> : {tile}")
    assert failures(check(text)) == [(2, "same-owners")]


@pytest.mark.parametrize(
    ("a", "faults"),
    [(sg([2, 2], [8, 16]), []), (sg([2, 2], [8, 8]), [2]), (sg([2, 2], [8, 16], "order = [0, 1]"), [2])],
    ids=["replicated", "k-split", "other-rows"],
)
def test_a_subgroup_needs_whole_rows_of_a_dpas_operand(check, a, faults):
    operand, result = vector((16, 16), "f16"), vector((16, 16))
    layouts = f"layout_a = {a}, layout_b = {sg([2, 2], [16, 8])}, layout_cd = {sg([2, 2], [8, 8])}"
    dpas = f"%c = xegpu.dpas %a, %b {{{layouts}}} : {operand}, {operand} -> {result}"
    run = check(function(f"%a: {operand}, %b: {operand}", dpas))
    assert failures(run) == [(line, "same-owners") for line in faults]


def owners(grid, tile, order, shape):
    """Who holds each element, from the definition alone."""
    held = {}
    for id in range(prod(grid)):
        place, rest = {}, id
        for dim in order:
            rest, place[dim] = divmod(rest, grid[dim])
        for x in product(*map(range, shape)):
            if all(x[d] // tile[d] % grid[d] == place[d] % (shape[d] // tile[d]) for d in place):
                held.setdefault(x, set()).add(id)
    return held


def draw(random, shape):
    """A sound layout of four workers."""
    grid = random.choice([each for each in product((1, 2, 4), repeat=len(shape)) if prod(each) == 4])
    tile = [random.choice([n for n in (1, 2, 4, 8, 16) if n <= extent]) for extent in shape]
    return grid, tile, random.sample(range(len(shape)), len(shape))


# The source's shape, the result's, the op, and the element of the result that a source element goes to.
MOVES = [
    ((2, 4, 2), (4, 2, 2), "vector.transpose %a, [1, 2, 0] {}", lambda x: [(x[1], x[2], x[0])]),
    ((4, 2), (2, 4), "vector.transpose %a, [1, 0] {}", lambda x: [x[::-1]]),
    ((4, 1), (2, 4, 2), "vector.broadcast %a {}", lambda x: list(product(range(2), x[:1], range(2)))),
    ((2, 4), (8,), "vector.shape_cast %a {}", lambda x: [(4 * x[0] + x[1],)]),
    ((4, 2), (2, 4), "vector.shape_cast %a {}", lambda x: [divmod(2 * x[0] + x[1], 4)]),
    ((4,), (1, 4, 1), "vector.shape_cast %a {}", lambda x: [(0, x[0], 0)]),
    ((2, 4), (4,), "vector.multi_reduction <add>, %a, %y {} [0]", lambda x: [x[1:]]),
]


@pytest.mark.parametrize("spell", [sg, lanes])
def test_verdicts_agree_with_enumeration(check, spell):
    random, texts, wrong = Random(spell.__name__), [], set()
    for n in range(15 * len(MOVES)):
        before, after, op, goes_to = MOVES[n % len(MOVES)]
        # Random pairs seldom agree, so every other one is drawn until it does.
        while True:
            sides = draw(random, before), draw(random, after)
            has, needs = owners(*sides[0], before), owners(*sides[1], after)
            gathered = {}
            for x, ids in has.items():
                gathered.setdefault(tuple(goes_to(x)), set()).update(ids)
            agree = all(ids == set().union(*(needs[y] for y in ys)) for ys, ids in gathered.items())
            if agree or n % 2:
                break
        first, last = (spell(grid, tile, f"order = {order}") for grid, tile, order in sides)
        move = f"%b = {op.format(f'{{layout_result_0 = {last}}}')} : {vector(before)} to {vector(after)}"
        arguments = f"%x: {vector(before)}, %y: {vector(after)}"
        texts.append(function(arguments, stating("%a", "%x", first, before), move, name=f"k{n}"))
        wrong |= set() if agree else {f"k{n}"}
    failed = [each for each in check("".join(texts)).json["results"] if each["verdict"] != "proved"]
    assert {(each["property"], each["verdict"]) for each in failed} == {("same-owners", "refuted")}
    assert {each["check"].partition(":")[0] for each in failed} == wrong

"""Pairs that differ in one easily missed way, each beside a twin that is the same."""

import pytest

from tests.validation.pairs import judge
from xeprove.results.verdict import Verdict

BUFFERS = "(%a: !m, %b: !m, %n: index)"


def load(name, buffer, at):
    return f"%{name} = vector.load %{buffer}[%{at}] : !m, !v\n"


def store(name, buffer, at):
    return f"vector.store %{name}, %{buffer}[%{at}] : !m, !v\n"


def loop(end, body, start="c0"):
    return f"scf.for %i = %{start} to %{end} step %c1 {{\n{body}}}\n"


def returning(*ops):
    return "\n".join(f"%r{n} = {op}" for n, op in enumerate(ops)) + f"\ngpu.return %r{len(ops) - 1} : i32"


def gather(base, kind, mask):
    return (
        "%o = vector.step : !offsets\n%some = vector.constant_mask [2] : !mask\n"
        "%all = vector.constant_mask [4] : !mask\n"
        f"%x = xegpu.load %{base}[%o], %{mask} : {kind}, !offsets, !mask -> !v\n"
        "xegpu.store %x, %b[%o], %some : !v, !m, !offsets, !mask\n"
    )


X, Y = load("x", "a", "c0"), load("y", "a", "c4")
SUM = """%zero = arith.constant dense<0> : !v
%r = scf.for %i = %c0 to %n step %c1 iter_args(%s = %zero) -> !v {{
  %t = {} : !v
  scf.yield %t : !v
}}
""" + store("r", "b", "c0")
INTEGERS = "(%x: i32, %y: i32) -> i32"
ONE = "arith.constant 1 : i32"
TWO = "arith.constant 2 : i32"

DIFFERENT = {
    "overlapping stores swapped": (
        BUFFERS,
        X + Y + store("x", "b", "c0") + store("y", "b", "c2"),
        X + Y + store("y", "b", "c2") + store("x", "b", "c0"),
    ),
    "a load moved past a store": (
        BUFFERS,
        X + load("y", "b", "c2") + store("x", "b", "c0") + store("y", "a", "c4"),
        X + store("x", "b", "c0") + load("y", "b", "c2") + store("y", "a", "c4"),
    ),
    "a load moved out of a loop that writes": (
        BUFFERS,
        loop("n", X + "%d = arith.addi %x, %x : !v\n" + store("d", "a", "c0")),
        X + loop("n", "%d = arith.addi %x, %x : !v\n" + store("d", "a", "c0")),
    ),
    "a load between the halves of a store": (
        BUFFERS,
        "%w = vector.load %a[%c0] : !m, !w\nvector.store %w, %b[%c0] : !m, !w\n"
        + load("z", "b", "c4")
        + store("z", "a", "c0"),
        X + Y + store("x", "b", "c0") + load("z", "b", "c4") + store("y", "b", "c4") + store("z", "a", "c0"),
    ),
    "a store moved out of a loop that may not run": (
        BUFFERS,
        X + loop("n", store("x", "b", "c0")),
        X + store("x", "b", "c0"),
    ),
    "a loop that starts late": (
        BUFFERS,
        X + loop("n", store("x", "b", "i")),
        X + loop("n", store("x", "b", "i"), "c1"),
    ),
    "an accumulator that is not used": (
        BUFFERS,
        X + SUM.format("arith.addi %s, %x"),
        X + SUM.format("arith.addi %zero, %x"),
    ),
    "a store that rewrites what is there": (
        BUFFERS,
        X + store("x", "b", "c0"),
        X + Y + store("x", "b", "c0") + store("y", "a", "c4"),
    ),
    "a store where there was none": (BUFFERS, X, X + store("x", "b", "c0")),
    "a branch on one rare value": (
        BUFFERS,
        X + store("x", "b", "c0"),
        X
        + "%k = arith.constant 123456789 : index\n%c = arith.cmpi ne, %n, %k : index\nscf.if %c {\n"
        + store("x", "b", "c0")
        + "}",
    ),
    "one rare value in memory": (
        BUFFERS,
        X + store("x", "b", "c0"),
        X
        + "%k = arith.constant dense<2000000000> : !v\n%m = arith.minsi %x, %k : !v\n"
        + store("m", "b", "c0"),
    ),
    "a dropped mask behind a pointer": (
        "(%p: ui64, %b: !m)",
        gather("p", "ui64", "some"),
        gather("p", "ui64", "all"),
    ),
    "a dropped mask at a buffer's end": (
        "(%p: memref<2xi32>, %b: !m)",
        gather("p", "memref<2xi32>", "some"),
        gather("p", "memref<2xi32>", "all"),
    ),
    "signedness": (
        INTEGERS,
        returning(TWO, "arith.divsi %x, %r0 : i32"),
        returning(TWO, "arith.divui %x, %r0 : i32"),
    ),
    "rounding of division": (
        INTEGERS,
        returning(TWO, "arith.divsi %x, %r0 : i32"),
        returning(ONE, "arith.shrsi %x, %r0 : i32"),
    ),
    "wrap-around": (
        INTEGERS,
        returning(ONE, "arith.addi %x, %r0 : i32"),
        returning(ONE, "arith.addi %x, %r0 : i32", "arith.maxsi %r1, %x : i32"),
    ),
    "an added overflow flag": (
        INTEGERS,
        returning("arith.addi %x, %y : i32"),
        returning("arith.addi %x, %y overflow<nsw> : i32"),
    ),
    "a division by zero in an address": (
        BUFFERS,
        X + store("x", "b", "c0"),
        X + "%z = arith.remui %c0, %n : index\n" + store("x", "b", "z"),
    ),
    "a shuffle from beyond its width": (
        INTEGERS,
        "gpu.return %x : i32",
        f"%one = {ONE}\n%two = {TWO}\n%s, %ok = gpu.shuffle xor %x, %two, %two : i32\ngpu.return %s : i32",
    ),
}

SAME = {
    "separate stores swapped": (
        BUFFERS,
        X + Y + store("x", "b", "c0") + store("y", "b", "c4"),
        X + Y + store("y", "b", "c4") + store("x", "b", "c0"),
    ),
    "a dead store removed": (
        BUFFERS,
        X + Y + store("x", "b", "c0") + store("y", "b", "c0"),
        Y + store("y", "b", "c0"),
    ),
    "a stored value forwarded": (
        BUFFERS,
        X + store("x", "b", "c0") + load("z", "b", "c0") + store("z", "a", "c4"),
        X + store("x", "b", "c0") + store("x", "a", "c4"),
    ),
    "a load moved out of a loop": (
        BUFFERS,
        loop("n", X + store("x", "b", "i")),
        X + loop("n", store("x", "b", "i")),
    ),
    "a loop unrolled": (
        BUFFERS,
        X + loop("c2", store("x", "b", "i")),
        X + store("x", "b", "c0") + store("x", "b", "c1"),
    ),
    "operands commuted in a loop": (
        BUFFERS,
        X + SUM.format("arith.muli %s, %x"),
        X + SUM.format("arith.muli %x, %s"),
    ),
    "a dropped mask within the buffer": (
        "(%p: !m, %b: !m)",
        gather("p", "!m", "some"),
        gather("p", "!m", "all"),
    ),
    "a shift for a division": (
        INTEGERS,
        returning(TWO, "arith.divui %x, %r0 : i32"),
        returning(ONE, "arith.shrui %x, %r0 : i32"),
    ),
    "wrap-around undone": (
        INTEGERS,
        "gpu.return %x : i32",
        returning("arith.addi %x, %y : i32", "arith.subi %r0, %y : i32"),
    ),
}


@pytest.mark.parametrize("name", DIFFERENT)
def test_a_difference_is_refuted(name):
    finding = judge(*DIFFERENT[name])
    assert finding.verdict is Verdict.REFUTED, finding.message


@pytest.mark.parametrize("name", SAME)
def test_an_equivalent_rewrite_is_proved(name):
    finding = judge(*SAME[name])
    assert finding.verdict is Verdict.PROVED, finding.message


FLOATS = "(%x: f32, %y: f32, %z: f32) -> f32"


def test_floats_outside_a_fold_are_not_reassociated():
    before = "%s = arith.addf %x, %y : f32\n%r = arith.addf %s, %z : f32\ngpu.return %r : f32"
    after = "%s = arith.addf %y, %z : f32\n%r = arith.addf %x, %s : f32\ngpu.return %r : f32"
    assert judge(FLOATS, before, after).verdict is Verdict.UNKNOWN
    assert judge(FLOATS, before, before.replace("%x, %y", "%y, %x")).verdict is Verdict.PROVED
    assert judge(FLOATS, before, before.replace("%z :", "%z fastmath<reassoc> :")).verdict is Verdict.UNKNOWN
    assert judge(FLOATS, before, before.replace("%z :", "%z fastmath<fast> :")).verdict is Verdict.REFUTED


@pytest.mark.parametrize(
    ("kind", "second_half", "verdict"),
    [
        ("add", 4, "proved"),
        ("add", 3, "refuted"),
        ("add", 0, "refuted"),
        ("maximumf", 4, "proved"),
        ("maximumf", 3, "refuted"),
    ],
)
def test_a_split_reduction_must_take_each_operand_once(kind, second_half, verdict):
    def half(n, offset, start):
        return (
            f"%h{n} = vector.extract_strided_slice %x {{offsets = [{offset}], sizes = [4], strides = [1]}}"
            " : vector<8xf32> to vector<4xf32>\n"
            f"%r{n} = vector.reduction <{kind}>, %h{n}, {start} : vector<4xf32> into f32\n"
        )

    before = f"%r = vector.reduction <{kind}>, %x, %s : vector<8xf32> into f32\ngpu.return %r : f32"
    after = half(0, second_half, "%s") + half(1, 0, "%r0") + "gpu.return %r1 : f32"
    assert judge("(%s: f32, %x: vector<8xf32>) -> f32", before, after).verdict == verdict


def whole(access):
    """The workgroup's access to 8 cells."""
    return (
        access.replace("TYPE", "!xegpu.tensor_desc<8xi32, #a>").replace("VALUE", "!w").replace("OWN", "%c0")
    )


def share(access):
    """A subgroup's access to its 4."""
    ids = "%id = gpu.subgroup_id : index\n%own = arith.muli %id, %c4 : index\n"
    return ids + access.replace("TYPE", "!xegpu.tensor_desc<4xi32>").replace("VALUE", "!v").replace(
        "OWN", "%own"
    )


SHIFT = """%t = xegpu.create_nd_tdesc %a : !m -> TYPE
%next = arith.addi OWN, %{shift} : index
scf.for %i = %c0 to %n step %c1 {{
  %x = xegpu.load_nd %t[%next] : TYPE -> VALUE
  %y = arith.addi %x, %x : VALUE
  {middle}
  xegpu.store_nd %y, %t[OWN] : VALUE, TYPE
  {end}
}}
"""


@pytest.mark.parametrize(
    ("shift", "middle", "end", "verdict"),
    [
        ("c0", "", "", "proved"),
        ("c1", "gpu.barrier", "gpu.barrier", "proved"),
        ("c1", "", "", "refuted"),
        ("c1", "gpu.barrier", "", "refuted"),
        ("c1", "", "gpu.barrier", "refuted"),
        ("c1", "xegpu.fence memory_kind = global, fence_scope = workgroup", "gpu.barrier", "refuted"),
    ],
)
def test_subgroups_that_read_each_others_cells_need_barriers(shift, middle, end, verdict):
    kernel = SHIFT.format(shift=shift, middle=middle, end=end)
    finding = judge(BUFFERS, whole(kernel), share(kernel))
    assert finding.verdict == verdict, finding.message
    assert verdict == "proved" or finding.counterexample.values["symptom"] == "race"


def test_too_few_subgroups_leave_cells_unwritten():
    kernel = SHIFT.format(shift="c0", middle="", end="")
    assert judge(BUFFERS, whole(kernel), share(kernel), subgroups=1).verdict is Verdict.REFUTED


def test_a_barrier_may_not_be_dropped_or_crossed():
    """Even where this function alone shows no difference: other subgroups may rely on it."""
    first, second = X + store("x", "b", "c0"), load("z", "b", "c4") + store("z", "a", "n")
    before = f"{first}gpu.barrier\n{second}"
    for after in (first + second, f"{first}{second}gpu.barrier"):
        assert judge(BUFFERS, before, after).verdict is not Verdict.PROVED


@pytest.mark.parametrize(
    ("op", "named"),
    [
        ("%y = math.ctpop %x : !v", "math.ctpop has no model (line 14"),
        ("%y = arith.addi %x, %x {saturating} : !v", "the attribute 'saturating'"),
        ("%y = builtin.unrealized_conversion_cast %x : !v to !w", "unrealized_conversion_cast was left"),
        ("%y = memref.alloca() : !m", "not the workgroup's shared memory"),
    ],
)
def test_what_has_no_model_is_unsupported(op, named):
    finding = judge(BUFFERS, X + store("x", "b", "c0"), f"{X}{op}\n" + store("x", "b", "c0"))
    assert finding.verdict is Verdict.UNSUPPORTED
    assert named in finding.message


def test_a_chunk_size_that_belies_the_types_bars_a_proof():
    before = (
        gather("a", "!m", "some")
        .replace("!v", "vector<4x2xi32>")
        .replace("%some :", "%some <{chunk_size = 2}> :")
    )
    after = before.replace("chunk_size = 2", "chunk_size = 4")
    assert judge(BUFFERS, before, after).verdict is Verdict.UNSUPPORTED


def test_no_effects_are_no_proof():
    never = "%false = arith.constant false\nscf.if %false {\n" + store("x", "b", "c0") + "}"
    assert judge(BUFFERS, X, "").verdict is Verdict.VACUOUS
    assert judge(BUFFERS, X + never, Y + X + never).verdict is Verdict.VACUOUS


def test_a_long_chain_needs_no_deep_recursion():
    def chain(operands):
        steps = [
            f"%x{n + 1} = arith.maximumf {operands.format(n)} : f32\n%y{n + 1} = math.exp %x{n + 1} : f32"
            for n in range(700)
        ]
        return "\n".join(["%y0 = math.exp %x : f32", *steps, "gpu.return %y700 : f32"])

    assert judge(FLOATS, chain("%y{}, %z"), chain("%z, %y{}")).verdict is Verdict.PROVED


def test_a_subview_is_taken_to_fit_its_source():
    tile, view = "!xegpu.tensor_desc<4xi32>", "memref<8xi32, strided<[1], offset: ?>>"
    rest = f"%x = xegpu.load_nd %t : {tile} -> !v\n" + store("x", "b", "c0")
    before = f"%s = memref.subview %a[%n] [8] [1] : !m to {view}\n"
    before += f"%t = xegpu.create_nd_tdesc %s[AT] : {view} -> {tile}\n"
    after = f"%at = arith.addi %n, AT : index\n%t = xegpu.create_nd_tdesc %a[%at] : !m -> {tile}\n"

    def verdict(at):
        start = f"%start = arith.constant {at} : index\n"
        return judge(
            BUFFERS, *(start + text.replace("AT", "%start") + rest for text in (before, after))
        ).verdict

    assert (verdict(4), verdict(5)) == (Verdict.PROVED, Verdict.REFUTED)


def test_branches_to_other_blocks_are_not_the_same_program():
    body = "cf.cond_br %c, ^{}, ^{}\n^a:\ngpu.return %c0 : index\n^b:\ngpu.return %c1 : index"
    assert judge("(%c: i1) -> index", body.format(*"ab"), body.format(*"ba")).verdict is Verdict.UNSUPPORTED

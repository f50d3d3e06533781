"""Op meanings against mlir-opt's constant folder, and the two domains against each other."""

import inspect
import itertools
import math
import struct

import numpy as np
import pytest

from tests.validation.pairs import judge
from tests.validation.recording import TOOL
from xeprove.ir.attributes import scalar_type
from xeprove.ir.core import functions
from xeprove.ir.source import Chunk
from xeprove.results.verdict import Verdict
from xeprove.semantics import floats
from xeprove.semantics.concrete import Concrete, Inputs
from xeprove.semantics.definitions import DEFINITIONS, OPAQUE
from xeprove.semantics.integers import wrap
from xeprove.semantics.program import Launch, Program
from xeprove.semantics.symbolic import Symbolic
from xeprove.semantics.values import Thread
from xeprove.smt.rewrite import Model
from xeprove.smt.terms import variable
from xeprove.toolchain.reader import read_chunks
from xeprove.validation.testing.runs import Run, Schedule
from xeprove.xegpu.indices import indices

NOBODY = Thread(0, 0)
NUMBERS = (-128, -7, -1, 0, 3, 127)
BINARY = ("addi", "subi", "muli", "andi", "ori", "xori", "maxsi", "minsi", "maxui", "minui", "divui", "divsi")
BINARY += ("remui", "remsi", "ceildivui", "ceildivsi", "floordivsi", "shli", "shrui", "shrsi")
PREDICATES = ("eq", "ne", "slt", "sle", "sgt", "sge", "ult", "ule", "ugt", "uge")
SCALAR_OPS = {
    **{name: f"%r = arith.{name} %x, %y : i8" for name in BINARY},
    **{p: f"%c = arith.cmpi {p}, %x, %y : i8\n%r = arith.extsi %c : i1 to i8" for p in PREDICATES},
    "casts": "%w = arith.extui %x : i8 to i32\n%i = arith.index_cast %w : i32 to index\n"
    "%j = arith.index_cast %y : i8 to index\n%q = index.sub %j, %i\n"
    "%a = affine.apply affine_map<(i)[j] -> (i floordiv 3 - j mod 5 + j ceildiv 2)>(%q)[%j]\n"
    "%r = arith.index_cast %a : index to i8",
}


def compiled(signature, body, passes=()):
    (reading,) = read_chunks([Chunk("k.mlir", 1, f"func.func @f{signature} {{\n{body}\n}}")], TOOL, passes)
    assert reading.error is None, reading.error
    return functions(reading.module)["f"]


def results(function, domain):
    return run_of(function, domain).returned


def run_of(function, domain, per_lane=False):
    program = Program(function=function, names=("%x", "%y"), launch=Launch(1, 16), per_lane=per_lane)
    run = Run(domain, program, 1, Schedule.IN_STEP)
    program.memory.kinds.update({each.buffer: each.footprint.kind for each in run.effects})
    return run


def concrete(**parameters):
    return Concrete(Inputs(parameters={f"%{name}": x for name, x in parameters.items()}), lambda: None)


@pytest.mark.parametrize("name", SCALAR_OPS)
def test_integer_ops_agree_with_the_compilers_folding(name):
    cases = list(itertools.product(NUMBERS, repeat=2))
    lines = []
    for n, (x, y) in enumerate(cases):
        text = f"%x = arith.constant {x} : i8\n%y = arith.constant {y} : i8\n{SCALAR_OPS[name]}"
        lines.append(text.replace("%", f"%n{n}"))
    types = ", ".join(["i8"] * len(cases))
    lines.append(f"return {', '.join(f'%n{n}r' for n in range(len(cases)))} : {types}")
    folded = compiled(f"() -> ({types})", "\n".join(lines), ["canonicalize"]).body.ops[-1].operands

    function = compiled("(%x: i8, %y: i8) -> i8", f"{SCALAR_OPS[name]}\nreturn %r : i8")
    domain = Symbolic(lambda: None)
    term = results(function, domain)[0].at(NOBODY).bits
    compared = 0
    for (x, y), value in zip(cases, folded):
        run = run_of(function, concrete(x=x, y=y))
        number, is_poison, _ = run.returned[0].at(NOBODY)
        if is_poison or not all(each.at(NOBODY) for each in run.preconditions):
            continue
        assert Model({domain.parameters["%x"]: x, domain.parameters["%y"]: y})[term] == number, (x, y)
        if value.op.name == "arith.constant":
            assert number == value.op.attributes["value"], (x, y)
            compared += 1
    assert compared >= 10


SOURCE = np.arange(24).reshape(2, 3, 4)
V = "vector<2x3x4xi16>"


@pytest.mark.parametrize(
    ("op", "expected"),
    [
        (f"vector.transpose %x, [1, 2, 0] : {V} to RESULT", SOURCE.transpose(1, 2, 0)),
        (f"vector.shape_cast %x : {V} to RESULT", SOURCE.reshape(4, 1, 6)),
        (f"vector.broadcast %x : {V} to RESULT", np.stack([SOURCE] * 2)),
        (f"vector.extract %x[1] : RESULT from {V}", SOURCE[1]),
        (f"vector.shuffle %x, %x [3, 0, 1] : {V}, {V}", SOURCE[[1, 0, 1]]),
        (
            "vector.extract_strided_slice %x {offsets = [1, 1], sizes = [1, 2], strides = [1, 1]}"
            f" : {V} to RESULT",
            SOURCE[1:, 1:],
        ),
        (f"vector.bitcast %x : {V} to RESULT", SOURCE.astype("<i2").view("<i1")),
        (f"vector.bitcast %x : {V} to RESULT", SOURCE.astype("<i2").view("<i4")),
        (f"vector.multi_reduction <add>, %x, %ones [2, 0] : {V} to RESULT", SOURCE.sum(axis=(0, 2)) + 1),
        (f"vector.multi_reduction <maxui>, %x, %ones [0, 2] : {V} to RESULT", SOURCE.max(axis=(0, 2))),
    ],
    ids=lambda each: each.split()[0] if isinstance(each, str) else "",
)
def test_vector_ops_agree_with_numpy(op, expected):
    bits = 8 * expected.itemsize if "bitcast" in op else 16
    kind = f"vector<{'x'.join(map(str, expected.shape))}xi{bits}>"
    body = f"%ones = arith.constant dense<1> : vector<3xi16>\n%r = {op}\nreturn %r : RESULT"
    (result,) = results(compiled(f"(%x: {V}) -> {kind}", body.replace("RESULT", kind)), concrete())
    assert [result.at(NOBODY, index).bits for index in indices(expected.shape)] == expected.ravel().tolist()


MEMORY = np.pad(np.arange(6 * 40).reshape(6, 40), ((0, 2), (0, 0)))


@pytest.mark.parametrize(
    ("descriptor", "attributes", "expected"),
    [
        ("8x16xi16", "", MEMORY[:, 1:17]),
        ("8x16xi16", "<{transpose = array<i64: 1, 0>}>", MEMORY[:, 1:17].T),
        ("8x16xi16", "<{packed}>", MEMORY[:, 1:17].reshape(4, 2, 16).transpose(0, 2, 1)),
        (
            "8x16xi16, #xegpu.block_tdesc_attr<array_length = 2>",
            "",
            np.stack([MEMORY[:, 1:17], MEMORY[:, 17:33]]),
        ),
    ],
    ids=["padded", "transposed", "packed", "array"],
)
def test_block_loads_agree_with_numpy(descriptor, attributes, expected):
    kind = f"vector<{'x'.join(map(str, expected.shape))}xi16>"
    body = (
        f"%t = xegpu.create_nd_tdesc %x : memref<6x40xi16> -> !xegpu.tensor_desc<{descriptor}>\n"
        f"%r = xegpu.load_nd %t[0, 1] {attributes} : !xegpu.tensor_desc<{descriptor}> -> {kind}\n"
        f"return %r : {kind}"
    )
    (result,) = results(compiled(f"(%x: memref<6x40xi16>) -> {kind}", body), concrete())
    assert [result.at(NOBODY, index).bits for index in indices(expected.shape)] == expected.ravel().tolist()


def test_a_packed_operand_gives_the_same_product():
    def product(attribute, kind):
        return (
            "%t = xegpu.create_nd_tdesc %b : memref<16x16xf16> -> !xegpu.tensor_desc<16x16xf16>\n"
            f"%v = xegpu.load_nd %t[0, 0] {attribute} : !xegpu.tensor_desc<16x16xf16> -> {kind}\n"
            f"%r = xegpu.dpas %a, %v : vector<8x16xf16>, {kind} -> vector<8x16xf32>\n"
            "gpu.return %r : vector<8x16xf32>"
        )

    signature = "(%a: vector<8x16xf16>, %b: memref<16x16xf16>) -> vector<8x16xf32>"
    plain = product("", "vector<16x16xf16>")
    assert judge(signature, plain, product("<{packed}>", "vector<8x16x2xf16>")).verdict is Verdict.PROVED
    transposed = product("<{transpose = array<i64: 1, 0>}>", "vector<16x16xf16>")
    assert judge(signature, plain, transposed).verdict is Verdict.REFUTED


def test_wrapping_a_term_is_wrapping_its_value():
    x, y = variable("x", -128, 127), variable("y", 0, 5)

    def formula(x, y):
        return wrap(wrap(wrap(x * 64 + y, 8) * y + 100, 8) * 4 - wrap(x * 3, 6) + (x % 4) * 64, 8)

    term = formula(x, y)
    assert all(Model({x: a, y: b})[term] == formula(a, b) for a in range(-128, 128) for b in range(6))


@pytest.mark.parametrize(("name", "code"), [("f16", "e"), ("f32", "f")])
def test_rounding_agrees_with_the_platform(name, code):
    for value in (0.1, 1 / 3, 2049.0, 2051.0, -65519.0, 1e-7, 3e-8, 1e-40, 16777217.0):
        try:
            expected = struct.unpack(f"<{code}", struct.pack(f"<{code}", value))[0]
        except OverflowError:
            expected = math.copysign(math.inf, value)
        assert floats.decode(floats.encode(value, scalar_type(name)), scalar_type(name)) == expected


@pytest.mark.parametrize("kind", ["vector<32x16xi16>", "vector<32xi16>"], ids=["whole", "one lane's share"])
def test_a_large_store_finds_one_cell_as_listing_them_all_does(kind):
    memref, descriptor = "memref<30x20xi16, strided<[24, 1], offset: 3>>", "!xegpu.tensor_desc<32x16xi16>"
    body = (
        f"%t = xegpu.create_nd_tdesc %x : {memref} -> {descriptor}\n"
        f"xegpu.store_nd %y, %t[-1, 7] : {kind}, {descriptor}\nreturn"
    )
    run = run_of(compiled(f"(%x: {memref}, %y: {kind})", body), concrete(), per_lane="x16x" not in kind)
    (step,) = run.steps(*run.stores)
    found = {address: writes for address in range(-30 * 16, 800 * 16, 16) if (writes := step.at(address))}
    assert len(found) == 30 * 13
    assert found == step.cells


def test_each_model_cites_the_file_that_defines_its_op():
    def is_cited(name):
        text = inspect.getmodule(DEFINITIONS[name].meaning).__doc__
        return f"{name.partition('.')[0]}ops.td" in text.lower()

    assert [name for name in DEFINITIONS if name != OPAQUE and not is_cited(name)] == []

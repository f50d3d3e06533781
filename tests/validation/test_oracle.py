"""The oracle judges the validator, so it is itself checked against labelled kernels and the stated model."""

import re
from pathlib import Path

import pytest

from tests.validation.oracle import Launch, Reference, Runs
from xeprove.ir.core import functions
from xeprove.ir.source import Chunk
from xeprove.toolchain.opt import MlirOpt
from xeprove.toolchain.reader import read_chunks

CASES = Path(__file__).parent / "oracle" / "cases"
# The launches of the source and the target of each kernel that LLVM 23 miscompiles.
LAUNCHES = {
    "slm-reuse-race": (Launch(), Launch(2)),
    "reduction-order-ignored": (Launch(), Launch(4)),
    "lane-halving-shuffle": (Launch(), Launch(1, 16)),
    "peephole-view-offset": (Launch(), Launch()),
    "transfer-slm-transposed": (Launch(), Launch()),
    "nd-column-stride": (Launch(1, 16), Launch(1, 16)),
}

KERNEL = """
gpu.module @m {
  gpu.func @k(%a: memref<32xi32>, %b: memref<32xi32>, %x: i32) kernel {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c16 = arith.constant 16 : index
    %zero = arith.constant 0 : i32
    %one = arith.constant 1 : i32
    %id = gpu.subgroup_id : index
    %lane = gpu.lane_id
    %first = arith.muli %id, %c16 : index
    %own = arith.addi %first, %lane : index
    %other = arith.xori %own, %c16 : index
    %s = memref.alloca() : memref<32xi32, 3>
    %v = memref.load %a[%own] : memref<32xi32>
    BODY
    memref.store %r, %b[%own] : memref<32xi32>
    gpu.return
  }
}"""
COPY = "%r = arith.addi %v, %zero : i32"
WRITE, READ = (
    "memref.store %v, %s[%own] : memref<32xi32, 3>",
    "%r = memref.load %s[%other] : memref<32xi32, 3>",
)
ADDRESS = """%p = memref.extract_aligned_pointer_as_index %a : memref<32xi32> -> index
    %i = arith.index_cast %p : index to i64"""
FIRST_CELL = "%r = memref.load %a[%c0] : memref<32xi32>"


def guarded(index, body):
    return f"%is = arith.cmpi eq, {index}, %c0 : index scf.if %is {{ {body} }} {COPY}"


def through_pointer(space, attributes=""):
    pointer = f"!llvm.ptr<{space}>"
    load = f"%r = llvm.load %q {attributes} : {pointer} -> i32"
    return f"{ADDRESS} %q = llvm.inttoptr %i : i64 to {pointer} {load}"


def shuffled(mode, width):
    return f"%w = arith.constant {width} : i32 %r, %ok = gpu.shuffle {mode} %v, %one, %w : i32"


def tile(offset):
    descriptor = "!xegpu.tensor_desc<32xi32>"
    return f"""%t = xegpu.create_nd_tdesc %a : memref<32xi32> -> {descriptor}
        %u = xegpu.load_nd %t[{offset}] : {descriptor} -> vector<2xi32> {COPY}"""


# In each pair, the second body refines the first, and the first does not refine the second.
STRICT_REFINEMENTS = {
    "poison": ("%r = ub.poison : i32", COPY),
    "nsw": ("%r = arith.addi %v, %v overflow<nsw> : i32", "%r = arith.addi %v, %v : i32"),
    "wide shift": ("%r = arith.shrui %zero, %x : i32", "%r = arith.constant 0 : i32"),
    "division": (f"%d = arith.divui %one, %v : i32 {COPY}", COPY),
    "outside": (f"%n = arith.addi %own, %c1 : index %u = memref.load %a[%n] : memref<32xi32> {COPY}", COPY),
    "unwritten": (READ, COPY),
    "race": (f"{WRITE} {READ}", f"{WRITE} gpu.barrier {READ}"),
    "lone barrier": (guarded("%id", "gpu.barrier"), COPY),
    "alignment": (through_pointer(1, "{alignment = 16 : i64}"), FIRST_CELL),
    "address space": (through_pointer(3), through_pointer(1)),
    "shuffle width": (shuffled("idx", 8), shuffled("idx", 16)),
    "lanes disagree": (tile("%lane"), tile("%id")),
}


def read(tool, text, passes=()):
    (reading,) = read_chunks([Chunk("kernel", 1, text)], MlirOpt(tool), passes)
    assert reading.error is None
    return functions(reading.module)["k"]


@pytest.mark.parametrize("name", LAUNCHES)
@pytest.mark.parametrize(("label", "runs"), [("correct", Runs.AGREE), ("miscompiled", Runs.DIFFER)])
def test_runs_differ_just_where_the_compiler_is_wrong(name, label, runs, compiler):
    text = (CASES / label / f"{name}.mlir").read_text()
    passes = re.findall(r"--(\S+)", text.partition("\n")[0])
    source, target = read(compiler(23), text), read(compiler(23), text, passes)
    assert Reference(source, *LAUNCHES[name]).compare(target).runs is runs


@pytest.mark.parametrize("name", STRICT_REFINEMENTS)
def test_poison_and_undefined_behaviour_may_go_but_not_come(name, compiler):
    weak, strong = (read(compiler(23), KERNEL.replace("BODY", body)) for body in STRICT_REFINEMENTS[name])
    launch = Launch(2, 16)
    assert Reference(weak, launch, launch).compare(strong).runs is not Runs.DIFFER
    assert Reference(strong, launch, launch).compare(weak).runs is Runs.DIFFER

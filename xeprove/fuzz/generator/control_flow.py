"""Steps that put their operand in a loop or a branch."""

from xeprove.fuzz.generator import accesses, scalars
from xeprove.fuzz.generator.axes import Tiling
from xeprove.fuzz.generator.builder import KernelBuilder, Operand, is_float
from xeprove.ir import types
from xeprove.ir.core import Value


def loop(b: KernelBuilder, tiling: Tiling, element: str, operand: Operand) -> Value:
    """Adds the operand up, once in each iteration."""
    start = accesses.source(b, tiling, element, "acc")
    trips = scalars.below(b, 4, "loop") if b.feature("run-time trip count", 0.4, "loop") else b.index(2)
    result = b.tiled("scf.for", [b.index(0), trips, b.index(1), start], tiling, element)
    assert result.op
    b.features.add("loop")
    with b.region(result.op, types.INDEX, result.type) as (counter, carried):
        outer, b.counter = b.counter, counter
        value = operand(tiling, element)
        b.counter = outer
        name = "arith.addf" if is_float(element) else "arith.addi"
        b.op("scf.yield", [b.tiled(name, [carried, value], tiling, element)])
    return result


def branch(b: KernelBuilder, tiling: Tiling, element: str, operand: Operand) -> Value:
    """Every id takes the same arm. The operand is computed before the branch, or in its first arm."""
    early = None if b.feature("work in a branch", 0.4) else operand(tiling, element)
    test = b.compare("eq", scalars.below(b, 2, "branch"), b.index(0))
    result = b.tiled("scf.if", [test], tiling, element)
    assert result.op
    with b.region(result.op):
        b.op("scf.yield", [early or operand(tiling, element)])
    with b.region(result.op):
        b.op("scf.yield", [accesses.source(b, tiling, element, "rhs")])
    return result

"""Steps that put their operand in a loop or a branch."""

from collections.abc import Callable, Sequence

from xeprove.fuzz.generator import accesses, scalars
from xeprove.fuzz.generator.axes import Tiling
from xeprove.fuzz.generator.builder import KernelBuilder, Operand, is_float
from xeprove.ir import types
from xeprove.ir.core import Value

# From the counter and the carried values to the next carried values.
_Body = Callable[[Value, Sequence[Value]], list[Value]]


def loop(b: KernelBuilder, tiling: Tiling, element: str, operand: Operand) -> Value:
    """Adds the operand up, once in each iteration. A second carried value trails the sum by one."""
    starts = [accesses.source(b, tiling, element, "acc")]
    if b.feature("two carried values", 0.15):
        starts.append(accesses.source(b, tiling, element, "rhs"))
    trips = scalars.below(b, 4, "loop") if b.feature("run-time trip count", 0.4, "loop") else b.index(2)
    b.features.add("loop")

    def body(counter: Value, carried: Sequence[Value]) -> list[Value]:
        outer, b.counter = b.counter, counter
        value = operand(tiling, element)
        b.counter = outer
        name = "arith.addf" if is_float(element) else "arith.addi"
        return [b.tiled(name, [carried[0], value], tiling, element), *carried[:-1]]

    form = _while if b.feature("scf.while", 0.15) else _for
    results = form(b, tiling, trips, starts, body)
    if len(results) == 1:
        return results[0]
    return b.tiled("arith.mulf" if is_float(element) else "arith.muli", results, tiling, element)


def _layouts(b: KernelBuilder, tiling: Tiling, count: int) -> dict[str, object]:
    return {f"layout_result_{n}": b.produced(tiling) for n in range(count)}


def _for(b: KernelBuilder, tiling: Tiling, trips: Value, starts: list[Value], body: _Body) -> Sequence[Value]:
    carried = [each.type for each in starts]
    op = b.op(
        "scf.for", [b.index(0), trips, b.index(1), *starts], carried, **_layouts(b, tiling, len(starts))
    )
    with b.region(op, types.INDEX, *carried) as (counter, *values):
        b.op("scf.yield", body(counter, values))
    return op.results


def _while(
    b: KernelBuilder, tiling: Tiling, trips: Value, starts: list[Value], body: _Body
) -> Sequence[Value]:
    carried = [*(each.type for each in starts), types.INDEX]
    op = b.op("scf.while", [*starts, b.index(0)], carried, **_layouts(b, tiling, len(starts)))
    with b.region(op, *carried) as state:
        b.op("scf.condition", [b.compare("slt", state[-1], trips), *state])
    with b.region(op, *carried) as (*values, counter):
        b.op("scf.yield", [*body(counter, values), b.value("arith.addi", [counter, b.index(1)], types.INDEX)])
    return op.results[:-1]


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

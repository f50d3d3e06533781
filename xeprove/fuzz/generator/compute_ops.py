"""Steps that compute: elementwise ops, reductions, dpas, loops and branches.

A step is asked for a value of a given tiling and element type. It asks `operand` for its main operand,
or returns None, having written nothing, if it cannot give such a value.
"""

from collections.abc import Callable
from dataclasses import replace

from xeprove.fuzz.choices import Target
from xeprove.fuzz.generator import accesses, constants, scalars
from xeprove.fuzz.generator.axes import Axis, Tiling
from xeprove.fuzz.generator.builder import BITS, LANES, Builder, attributes, is_float, vector
from xeprove.fuzz.generator.layouts import is_accepted, mismatched

Operand = Callable[[Tiling, str], str]


def _named(dialect: str, names: str) -> tuple[str, ...]:
    return tuple(f"{dialect}.{name}" for name in names.split())


_FLOAT_UNARY = (
    "arith.negf",
    *_named("math", "absf acos acosh asin asinh atan atanh cbrt ceil cos cosh erf erfc exp exp2 expm1"),
    *_named("math", "floor log log10 log1p log2 round roundeven rsqrt sin sinh sqrt tan tanh trunc"),
)
_FLOAT_BINARY = _named("arith", "addf subf mulf divf remf maximumf minimumf maxnumf minnumf") + _named(
    "math", "atan2 copysign powf"
)
_INT_BINARY = _named("arith", "addi subi muli andi ori xori maxsi maxui minsi minui")
# These are undefined for some right operands, so they get a constant.
_INT_PARTIAL = _named("arith", "divsi divui ceildivsi ceildivui floordivsi remsi remui shli shrsi shrui")
_ELEMENTS = ("f32", "i32", "f16", "i16", "bf16")


def unary(b: Builder, tiling: Tiling, element: str, operand: Operand) -> str:
    name = b.pick("unary.op", _FLOAT_UNARY, 0.85) if is_float(element) else "math.absi"
    return b.op(f"{name} {operand(tiling, element)}", tiling, vector(tiling, element))


def binary(b: Builder, tiling: Tiling, element: str, operand: Operand) -> str:
    kind = vector(tiling, element)
    names = (
        (*_FLOAT_BINARY, "math.fma", "vector.fma", "math.fpowi")
        if is_float(element)
        else _INT_BINARY + _INT_PARTIAL
    )
    name, left = b.pick("binary.op", names, 0.7), operand(tiling, element)
    if name == "math.fpowi":
        return b.op(
            f"{name} {left}, {constants.splat(b, tiling, 'i32', 1)}",
            tiling,
            f"{kind}, {vector(tiling, 'i32')}",
        )
    right = (
        constants.splat(b, tiling, element)
        if name in _INT_PARTIAL
        else accesses.source(b, tiling, element, "rhs")
    )
    return b.op(f"{name} {left}, {right}" + f", {left}" * name.endswith(".fma"), tiling, kind)


def conversion(b: Builder, tiling: Tiling, element: str, operand: Operand) -> str:
    source = b.pick("conversion.from", [each for each in _ELEMENTS if each != element])
    value = operand(tiling, source)
    if BITS[source] == BITS[element] and not is_float(element) and b.flip("conversion.bits", 0.3):
        return b.op(
            f"arith.bitcast {value}", tiling, f"{vector(tiling, source)} to {vector(tiling, element)}"
        )
    return constants.cast(b, value, tiling, source, element, not b.flip("conversion.unsigned", 0.3))


def selection(b: Builder, tiling: Tiling, element: str, operand: Operand) -> str:
    kind, left = vector(tiling, element), operand(tiling, element)
    right = accesses.source(b, tiling, element, "rhs")
    tests = (
        ("arith.cmpf olt,", "math.isnan", "math.isinf", "math.isfinite")
        if is_float(element)
        else ("arith.cmpi slt,",)
    )
    test = b.pick("selection.test", tests, 0.3)
    mask = b.op(f"{test} {right}" + f", {left}" * test.endswith(","), tiling, kind)
    left, right = (right, left) if test in tests[1:3] else (left, right)
    return b.op(f"arith.select {mask}, {left}, {right}", tiling, f"{vector(tiling, 'i1')}, {kind}")


def _combining(b: Builder, element: str) -> str:
    kinds = ("add", "maximumf", "minnumf", "mul") if is_float(element) else ("add", "maxsi", "xor", "mul")
    return b.pick("reduction.kind", kinds, 0.3)


def reduction(b: Builder, tiling: Tiling, element: str, operand: Operand) -> str | None:
    """The result's hidden axes are those that are reduced."""
    dims = [place for place, axis in enumerate(tiling.axes) if axis.hidden]
    if not dims or len(tiling.axes) > 3:
        return None
    source = Tiling(tuple(replace(axis, hidden=False) for axis in tiling.axes))
    value = operand(mismatched(b, source, "vector.multi_reduction"), element)
    start = accesses.source(b, tiling, element, "acc")
    head = f"vector.multi_reduction <{_combining(b, element)}>, {value}, {start}{b.tag(tiling)} {dims}"
    return b.let(f"{head} : {vector(source, element)} to {vector(tiling, element)}")


def total(b: Builder, tiling: Tiling, element: str, operand: Operand) -> str | None:
    """A reduction to a scalar, which is then broadcast."""
    if not b.target.has_lanes:
        return None
    source = Tiling((Axis(LANES * b.pick("total.rounds", (1, 2), 0.3), 1, LANES),))
    value = operand(source, element)
    start = f", {b.argument('x', element)}" if b.corner("accumulator", 0.4, "total") else ""
    head = f"vector.reduction <{_combining(b, element)}>, {value}{start}"
    scalar = b.let(f"{head} : {vector(source, element)} into {element}")
    return b.op(f"vector.broadcast {scalar}", tiling, f"{element} to {vector(tiling, element)}")


def dpas(b: Builder, tiling: Tiling, element: str, operand: Operand) -> str | None:
    if len(tiling.axes) != 2 or tiling.rank != 2 or element not in ("f32", "i32"):
        return None
    rows, columns = tiling.axes
    factor = b.pick("dpas.factors", ("f16", "bf16"), 0.2) if element == "f32" else "i8"
    if b.target.has_lanes:
        if rows.extent > 8 or (rows.tile, columns.tile, columns.grid, columns.extent) != (1, 1, LANES, LANES):
            return None
        depth, packing = 256 // BITS[factor], 32 // BITS[factor]
        along_a, along_b = (
            replace(columns, extent=depth, tile=packing // 2),
            replace(rows, extent=depth, tile=packing),
        )
    else:
        tile = b.pick("dpas.tile", (2, 4), 0.3)
        depth = tile * b.pick("dpas.rounds", (1, 2), 0.6)
        # Each worker needs the whole of K: in rounds if it is alone along that axis, else as one tile.
        along_a, along_b = (
            replace(axis, extent=depth, tile=tile if tiling.workers == 1 else depth)
            for axis in (columns, rows)
        )
    left, right = Tiling((rows, along_a)), Tiling((along_b, columns))
    values = {accesses.source(b, left, factor, "lhs"): vector(left, factor)}
    values[operand(right, factor)] = vector(right, factor)
    if b.corner("accumulator", 0.5, "dpas"):
        values[accesses.source(b, tiling, element, "acc")] = vector(tiling, element)
    keys = {"layout_a": left, "layout_b": right, "layout_cd": tiling, "layout_result_0": tiling}
    tags = attributes(*(b.entry(key, each) for key, each in keys.items()))
    return b.let(
        f"xegpu.dpas {', '.join(values)}{tags} : {', '.join(values.values())} -> {vector(tiling, element)}"
    )


def loop(b: Builder, tiling: Tiling, element: str, operand: Operand) -> str:
    """Adds the operand up, once in each iteration."""
    kind, start = vector(tiling, element), accesses.source(b, tiling, element, "acc")
    trips = scalars.below(b, 4, "loop") if b.corner("run-time trip count", 0.4, "loop") else b.index(2)
    bounds = f"{b.index(0)} to {trips} step {b.index(1)}"
    result, counter, carried = b.name(), b.name(), b.name()
    head = f"{result} = scf.for {counter} = {bounds} iter_args({carried} = {start}) -> ({kind})"
    with b.region(head, b.tag(tiling)):
        outer, b.counter = b.counter, counter
        value = operand(tiling, element)
        b.counter = outer
        added = b.op(f"arith.add{'f' if is_float(element) else 'i'} {carried}, {value}", tiling, kind)
        b.do(f"scf.yield {added} : {kind}")
    return result


def branch(b: Builder, tiling: Tiling, element: str, operand: Operand) -> str:
    kind, value = vector(tiling, element), operand(tiling, element)
    test = b.let(f"arith.cmpi eq, {scalars.below(b, 2, 'branch')}, {b.index(0)} : index")
    result = b.name()
    with b.region(f"{result} = scf.if {test} -> ({kind})"):
        b.do(f"scf.yield {value} : {kind}")
    with b.region("else", b.tag(tiling)):
        b.do(f"scf.yield {accesses.source(b, tiling, element, 'rhs')} : {kind}")
    return result


def relayout(b: Builder, tiling: Tiling, element: str, operand: Operand) -> str | None:
    last = tiling.shown[-1]
    if b.is_bare:
        return None
    source = tiling
    if b.target is Target.BLOCKING or (last.rounds > 1 and b.corner("change of owners", 0.3)):
        source = tiling.changed(-1, tile=last.tile * last.rounds if last.rounds > 1 else 1)
    if not all(is_accepted(b, each) for each in (source, tiling)):
        return None
    value = operand(source, element)
    layouts = attributes(b.entry("input_layout", source), b.entry("target_layout", tiling), inherent=True)
    return b.op(f"xegpu.convert_layout {value}{layouts}", tiling, vector(tiling, element))

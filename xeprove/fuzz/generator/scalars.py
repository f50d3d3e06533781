"""Index arithmetic on block ids and arguments, for offsets that are known only at run time."""

from xeprove.fuzz.generator.builder import KernelBuilder
from xeprove.ir import types
from xeprove.ir.attributes import scalar_type
from xeprove.ir.core import AffineMap, Value
from xeprove.ir.types import BOOLEAN, INDEX

_BY_CONSTANT = (
    *("add", "sub", "mul", "and", "or", "xor", "shl", "shrs", "shru", "maxs", "maxu", "mins", "minu"),
    *("divs", "divu", "ceildivs", "ceildivu", "floordivs", "rems", "remu"),
)
_QUERIES = {"gpu.block_id": "x", "gpu.block_dim": "x", "gpu.grid_dim": "y"}
_COUNTS = ("gpu.num_subgroups", "gpu.subgroup_size")
_CASTS = ("index.casts", "index.castu")
_SIZES = ("memref.dim", "memref.extract_strided_metadata")
_MAPS = {
    "affine.apply": AffineMap(1, 0, (("+", ("*", ("d", 0), 2), 1),)),
    "affine.min": AffineMap(1, 0, (("d", 0), 2)),
    "affine.max": AffineMap(1, 0, (("d", 0), 2)),
}


def below(b: KernelBuilder, bound: int, scope: str) -> Value:
    """An index in [0, bound) that is the same for every id of a workgroup."""
    origin = b.pick(f"{scope}.origin", ("argument", *_QUERIES, *_COUNTS, *_CASTS, *_SIZES), 0.5)
    value = _origin(b, origin)
    if how := b.pick(f"{scope}.formula", ("", *_BY_CONSTANT, *_MAPS, "joined", "digits", "choice"), 0.6):
        value = _formula(b, how, value)
    return b.value("arith.remui", [value, b.index(bound)], INDEX)


def moving(b: KernelBuilder, scope: str) -> Value:
    """An index from 0 to 2. In a loop it is the counter, so that each iteration works on other data."""
    return b.counter or below(b, 2, scope)


def _origin(b: KernelBuilder, op: str) -> Value:
    if op in _SIZES:
        source = b.argument("sized", types.memref([None], "i32"))
        if op == "memref.dim":
            return b.value(op, [source, b.index(0)], INDEX)
        _base, _offset, size, _stride = b.op(
            op, [source], [types.memref([], "i32"), INDEX, INDEX, INDEX]
        ).results
        return size
    if op in _CASTS:
        return b.value(op, [b.argument("n", scalar_type("i32"))], INDEX)
    if op in _QUERIES:
        return b.value(op, (), INDEX, dimension=b.enum("gpu", "dim", _QUERIES[op]))
    return b.value(op, (), INDEX) if op in _COUNTS else b.argument("n", INDEX)


def _formula(b: KernelBuilder, how: str, value: Value) -> Value:
    if how in _BY_CONSTANT:
        return b.value(f"index.{how}", [value, b.value("index.constant", (), INDEX, value=3)], INDEX)
    if how in _MAPS:
        return b.value(how, [value], INDEX, map=_MAPS[how])
    if how == "joined":
        digits = [value, b.value("arith.remui", [value, b.index(3)], INDEX)]
        return b.segmented("affine.linearize_index", [digits, []], [INDEX], static_basis=(3,)).results[0]
    if how == "digits":
        return b.op("affine.delinearize_index", [value], [INDEX, INDEX], static_basis=(3,)).results[1]
    limit = b.index(1)
    is_less = b.value("index.cmp", [value, limit], BOOLEAN, pred=b.enum("index", "cmp_predicate", "ult"))
    negated = b.value(
        "arith.xori", [is_less, b.value("index.bool.constant", (), BOOLEAN, value=True)], BOOLEAN
    )
    return b.value("arith.select", [negated, value, limit], INDEX)

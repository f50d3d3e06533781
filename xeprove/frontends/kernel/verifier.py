"""Checks what the front end relies on in ops outside XeGPU, since generic form may have met no verifier.

XeGPU's own ops are checked by their views.
"""

from xeprove.frontends.kernel.kernels import Kernel
from xeprove.ir.core import DYNAMIC, AffineMap, MalformedOpError, Op, Value
from xeprove.xegpu.access import OPS, SCALAR, TRANSFER

VIEWS = ("memref.subview", "memref.expand_shape", "memref.collapse_shape")
_SHAPE_OPS = ("vector.transpose", "vector.shape_cast", "vector.bitcast", "vector.broadcast", "vector.splat")
_REDUCTION = "vector.multi_reduction"


def verify(kernel: Kernel) -> None:
    """Raises MalformedOpError for the first op that lacks what its name calls for."""
    for op in kernel.ops:
        if op.name.startswith(("vector.", "xegpu.")):
            vectors = [each.type for each in (*op.operands, *op.results) if each.type.kind == "vector"]
            _require(op, all(all(each.shape) for each in vectors), "has a vector with no elements")
        if op.name in (*_SHAPE_OPS, _REDUCTION):
            _verify_shape_op(op)
        elif op.name in VIEWS:
            _verify_view(op)
        elif op.name in OPS:
            _verify_access(op)
        elif op.name in ("scf.for", "scf.while"):
            _verify_loop(op)
        elif op.name.startswith("xegpu."):
            sizes = op.attributes.get("operandSegmentSizes")
            _require(op, sizes is None or _are_segments(op), "has operand segments that do not add up")


def terminators(op: Op) -> list[tuple[Value, ...]]:
    """The operands of the last op of each region that is not empty."""
    return [region[-1].ops[-1].operands for region in op.regions if region and region[-1].ops]


def _require(op: Op, holds: object, cause: str) -> None:
    if not holds:
        raise MalformedOpError(op, cause)


def _are_integers(value: object) -> bool:
    return isinstance(value, tuple) and all(isinstance(each, int) for each in value)


def _are_segments(op: Op) -> bool:
    sizes = op.attributes.get("operandSegmentSizes", ())
    return _are_integers(sizes) and min(sizes, default=0) >= 0 and sum(sizes) == len(op.operands)


def _verify_shape_op(op: Op) -> None:
    count = 2 if op.name == _REDUCTION else 1
    _require(op, (len(op.operands), len(op.results)) == (count, 1), "lacks an operand or its result")
    source, result = op.operands[0].type, op.results[0].type
    if source.kind != "vector" or result.kind != "vector":
        # A scalable vector has a type with no shape, so nothing is inferred through it.
        is_reshaped = op.name in ("vector.transpose", "vector.shape_cast")
        _require(op, not (is_reshaped and (source.shape or result.shape)), "does not work on two vectors")
        _require(op, op.name != _REDUCTION or not result.shape, "does not reduce a vector")
        return
    rank = len(source.shape)
    if op.name == "vector.transpose":
        order = op.integers("permutation")
        _require(op, sorted(order) == list(range(rank)), "has a permutation that does not fit its source")
        _require(op, result.shape == tuple(source.shape[d] for d in order), "has the wrong result type")
    elif op.name == _REDUCTION:
        kept = tuple(n for d, n in enumerate(source.shape) if d not in op.integers("reduction_dims"))
        _require(op, result.shape == kept == op.operands[1].type.shape, "has the wrong result type")
    elif op.name == "vector.shape_cast":
        _require(op, source.count == result.count, "changes the number of elements")


def _verify_view(op: Op) -> None:
    kinds = [each.type.kind for each in (*op.operands[:1], *op.results)]
    _require(op, op.operands and kinds == ["memref", "memref"], "does not take and give a memref")
    if op.name == "memref.subview":
        for name, operands in zip(("static_offsets", "static_sizes", "static_strides"), op.groups(4)[1:]):
            static = op.integers(name)
            fits = len(static) == len(op.operands[0].type.shape) and static.count(DYNAMIC) == len(operands)
            _require(op, fits, f"has a '{name}' that does not fit its source and operands")
        return
    groups = op.attributes.get("reassociation")
    _require(op, isinstance(groups, tuple) and all(map(_are_integers, groups)), "has no 'reassociation'")
    if op.name == "memref.expand_shape":
        dynamic = op.integers("static_output_shape").count(DYNAMIC)
        _require(op, dynamic == len(op.operands) - 1, "lacks an operand for a dynamic size")


def _verify_access(op: Op) -> None:
    kind = OPS[op.name]
    has_data = op.results or any(each.type.text.startswith("vector") for each in op.operands)
    _require(op, kind == SCALAR or has_data, "has no vector")
    if kind == TRANSFER:
        _require(op, isinstance(op.attributes.get("permutation_map"), AffineMap), "has no 'permutation_map'")
        results = op.attributes["permutation_map"].results
        is_plain = all(each == 0 or (isinstance(each, tuple) and each[0] == "d") for each in results)
        _require(op, is_plain, "has a permutation map that computes")
        _require(op, _are_integers(op.attributes.get("in_bounds", ())), "has an 'in_bounds' that is no list")


def _verify_loop(op: Op) -> None:
    ends, carried = [len(each) for each in terminators(op)], len(op.body.arguments)
    if op.name == "scf.for":
        count = len(op.results)
        fits = ends == [count] and carried == 1 + count and len(op.operands) == 3 + count
    else:
        fits = ends == [1 + len(op.results), len(op.operands)] and carried == len(op.operands)
        fits = fits and len(op.regions) == 2 and len(op.regions[1][0].arguments) == len(op.results)
    _require(op, fits, "does not take, yield and give the same number of values")

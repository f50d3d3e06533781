"""Reductions and matrix products, whose terms may be combined in any order."""

import re
from functools import reduce

import ml_dtypes
import numpy as np

from tests.validation.oracle.dialects.floats import maximum, minimum
from tests.validation.oracle.lanes import block_places
from tests.validation.oracle.table import means
from tests.validation.oracle.values import (
    INEXACT,
    LOOSE,
    POISON,
    Array,
    UnmodelledError,
    computed,
    decoded,
    float_format,
    joined,
    merged,
    poison,
    width_of,
    wrapped,
)

_FOLDS = {
    "add": np.add,
    "mul": np.multiply,
    "and": np.bitwise_and,
    "or": np.bitwise_or,
    "xor": np.bitwise_xor,
    "maxsi": np.maximum,
    "minsi": np.minimum,
    "maxui": np.maximum,
    "minui": np.minimum,
    "maximumf": maximum,
    "minimumf": minimum,
    "maxnumf": np.fmax,
    "minnumf": np.fmin,
}


def _numbers(value, kind, is_unsigned=False):
    if kind.scalar.kind == "float":
        return decoded(value.bits, kind)
    return value.bits if is_unsigned else value.signed(width_of(kind))


def _folded(name, terms, flags, kind):
    """Combines numbers along their last axis."""
    fold, flags = _FOLDS[name], merged(flags, -1)
    result = fold.reduce(terms, -1) if isinstance(fold, np.ufunc) else reduce(fold, np.moveaxis(terms, -1, 0))
    if kind.scalar.kind != "float":
        return Array(wrapped(result, width_of(kind)), flags)
    if name == "add":
        # Every partial sum is exact if all terms are multiples of the last place of the largest possible sum.
        digits = ml_dtypes.finfo(float_format(kind)).nmant + 1
        scaled = np.ldexp(terms, digits - np.frexp(abs(terms).sum(-1, keepdims=True))[1])
        flags = flags | ((scaled != np.rint(scaled)).any(-1) & np.isfinite(result)) * INEXACT
    elif name == "mul":
        # In some order, a part of the product may leave the range of the type. Then nothing is known.
        form, sizes = (
            ml_dtypes.finfo(float_format(kind)),
            np.where(np.isfinite(terms) & (terms != 0), abs(terms), 1),
        )
        fits = (np.maximum(sizes, 1).prod(-1) <= form.max) & (np.minimum(sizes, 1).prod(-1) >= form.tiny)
        flags = flags | INEXACT | ~fits * POISON
    return computed(result, kind, flags if name.endswith("mumf") else flags | (result == 0) * LOOSE)


@means("vector.reduction", "vector.multi_reduction")
def reduction(subgroup, op, value, *accumulator):
    kind, name, shape = op.results[0].type, op.attributes["kind"].word, subgroup.shape(op.results[0])
    axes = [dim + 1 for dim in op.attributes.get("reduction_dims", [0])]
    terms = value.moved(lambda x: np.moveaxis(x, axes, range(-len(axes), 0))).reshape(*shape, -1)
    terms = joined([terms, *(each.reshape(*shape, 1) for each in accumulator)], -1)
    return _folded(name, _numbers(terms, kind, name.endswith("ui")), terms.flags, kind)


def _product(op, a, b, accumulator, unsigned=(False, False)):
    """The factors broadcast against each other, and are summed along their last axis."""
    kind = op.results[0].type
    x, y = (_numbers(v, operand.type, u) for v, operand, u in zip((a, b), op.operands, unsigned))
    terms = x * y if kind.scalar.kind == "float" else x.astype(np.int64) * y.astype(np.int64)
    flags = a.flags | b.flags
    for each in accumulator:
        terms = np.concatenate([terms, _numbers(each, op.operands[2].type)[..., None]], -1)
        flags = np.concatenate([flags, each.flags[..., None]], -1)
    return _folded("add", terms, flags, kind)


def _matrix_product(op, a, b, accumulator, unsigned):
    columns = b.moved(lambda x: x.swapaxes(-1, -2))
    return _product(op, a[..., :, None, :], columns[..., None, :, :], accumulator, unsigned)


def _lane_product(subgroup, op, a, b, accumulator, unsigned):
    """Lane l holds column l of B, of the accumulator and of the result. A is dealt out as a block is."""
    subgroup.together(op)
    rows, depth = op.results[0].type.count, op.operands[1].type.count
    if rows * depth != a.bits.size:
        raise UnmodelledError(f"{op.name} on lanes that do not hold all of A")
    places = block_places(1, rows, depth, width_of(op.operands[0].type), subgroup.lanes)
    whole = poison(rows * depth)
    whole.bits[places], whole.flags[places] = a.bits, a.flags
    return _product(op, whole.reshape(1, rows, depth), b[:, None], accumulator, unsigned)


@means("xegpu.dpas")
def dpas(subgroup, op, a, b, *accumulator):
    unsigned = [operand.type.scalar.text.startswith("u") for operand in op.operands[:2]]
    if len(op.results[0].type.shape) == 1:
        return _lane_product(subgroup, op, a, b, accumulator, unsigned)
    if b.bits.ndim > a.bits.ndim:
        b = b.moved(lambda x: x.swapaxes(-1, -2)).reshape(*b.shape[:-3], -1, b.shape[-2])
    if a.shape[-1] != b.shape[-2]:
        raise UnmodelledError("a dpas whose operands have different depths")
    return _matrix_product(op, a, b, accumulator, unsigned)


@means("xegpu.dpas_mx")
def scaled_dpas(subgroup, op, *operands):
    """Each scale multiplies an equal share of the terms."""
    given = iter(zip(operands, op.operands))
    a, b, start, scale_a, scale_b = (next(given) if n else None for n in op.attributes["operandSegmentSizes"])
    if any(each and len(each[1].type.shape) < 2 for each in (a, b, scale_a, scale_b)):
        raise UnmodelledError("a dpas_mx at lane level, or with a scalar scale")
    terms, flags, depth = 1.0, 0, a[0].shape[-1]
    for (value, operand), is_left in ((x, x is a or x is scale_a) for x in (a, b, scale_a, scale_b) if x):
        rows = value if is_left else value.moved(lambda x: x.swapaxes(-1, -2))
        spread = rows.moved(lambda x: x.repeat(depth // x.shape[-1], -1))
        spread = spread[..., :, None, :] if is_left else spread[..., None, :, :]
        terms, flags = terms * _numbers(spread, operand.type), flags | spread.flags
    if start:
        terms = np.concatenate([terms, _numbers(start[0], start[1].type)[..., None]], -1)
        flags = np.concatenate([flags, start[0].flags[..., None]], -1)
    return _folded("add", terms, flags, op.results[0].type)


@means("xevm.mma")
def mma(subgroup, op, a, b, *accumulator):
    types = dict(re.findall(r"(\w+) = (\w+)", op.attributes["types"].body))
    for name, operand in zip("ab", op.operands):
        if re.sub("^[su]i?", "i", types[name]) != re.sub("^[su]i", "i", operand.type.scalar.text):
            raise UnmodelledError(f"an mma that reads {operand.type} as {types[name]}")
    return _lane_product(subgroup, op, a, b, accumulator, [types[name].startswith("u") for name in "ab"])


@means("vector.contract")
def contract(subgroup, op, a, b, accumulator):
    if op.attributes["kind"].word != "add":
        raise UnmodelledError("a contraction that does not add")
    *factors, kept = ([term[1] for term in each.results] for each in op.attributes["indexing_maps"])
    order = kept + sorted({*factors[0], *factors[1]} - set(kept))
    sizes = {dim: size for dims, x in zip(factors, (a, b)) for dim, size in zip(dims, x.shape[1:])}
    grid = dict(zip(order, np.indices([sizes[dim] for dim in order])))
    a, b = (
        x[:, *(grid[d] for d in dims)].reshape(*accumulator.shape, -1) for dims, x in zip(factors, (a, b))
    )
    return _product(op, a, b, [accumulator])

"""The vector dialect's loads and stores."""

from collections.abc import Callable, Sequence

from xeprove.ir.core import AffineMap, Op, Type
from xeprove.semantics.effects import Footprint, Ref
from xeprove.semantics.integers import truth
from xeprove.semantics.interpreter import Machine, defines
from xeprove.semantics.values import UnsupportedError, Vector, Who
from xeprove.semantics.windows import Arrangement, window
from xeprove.smt.logic import Bool
from xeprove.xegpu.indices import Index

STRIDED_VECTORS = (
    "a vector access steps through memory by the strides of its memref, even past the end of a row"
)


def _at(indices: Sequence[Vector]) -> Callable[[Who], Index]:
    return lambda who: tuple(index.at(who) for index in indices)


def _enabled(mask: Vector) -> Callable[[Who, Index], Bool]:
    return lambda who, index: truth(mask.at(who, index))


@defines("vector.load", attributes="alignment")
def load(m: Machine, op: Op, source: Ref, *indices: Vector) -> Vector:
    m.assume(STRIDED_VECTORS)
    return m.load(op, window(m, op, source, _at(indices), op.results[0].type), lambda who, index: 0)


@defines("vector.store", attributes="alignment")
def store(m: Machine, op: Op, value: Vector, target: Ref, *indices: Vector) -> None:
    m.assume(STRIDED_VECTORS)
    m.store(op, window(m, op, target, _at(indices), op.operands[0].type), value)


@defines("vector.maskedload", attributes="alignment")
def masked_load(m: Machine, op: Op, source: Ref, *rest: Vector) -> Vector:
    *indices, mask, otherwise = rest
    m.assume(STRIDED_VECTORS)
    return m.load(
        op, window(m, op, source, _at(indices), op.results[0].type, mask=_enabled(mask)), otherwise.at
    )


@defines("vector.maskedstore", attributes="alignment")
def masked_store(m: Machine, op: Op, target: Ref, *rest: Vector) -> None:
    *indices, mask, value = rest
    m.assume(STRIDED_VECTORS)
    m.store(op, window(m, op, target, _at(indices), op.operands[-1].type, mask=_enabled(mask)), value)


def _transfer(
    m: Machine, op: Op, ref: Ref, indices: list[Vector], masks: list[Vector], kind: Type
) -> Footprint:
    mapping: AffineMap = op.attributes["permutation_map"]
    # The memref dimension along which each vector dimension runs; None for a broadcast.
    dims = [result[1] if isinstance(result, tuple) else None for result in mapping.results]
    along = {dim: position for position, dim in enumerate(dims) if dim is not None}
    in_bounds = op.attributes.get("in_bounds", (False,) * len(dims))
    checked = [dim - mapping.dims for dim, position in along.items() if not in_bounds[position]]
    arrangement = Arrangement(
        lambda lane, index: tuple(index[along[dim]] if dim in along else 0 for dim in range(mapping.dims)),
        lambda place: (None, tuple(0 if dim is None else place[dim - mapping.dims] for dim in dims)),
    )
    if masks and len(masks[0].shape) != len(along):
        raise UnsupportedError(op, "has a mask whose rank is not that of the access")

    # The mask has the memref's order of dimensions.
    def enabled(who: Who, index: Index) -> Bool:
        return truth(masks[0].at(who, tuple(index[along[dim]] for dim in sorted(along))))

    return window(m, op, ref, _at(indices), kind, arrangement, checked, enabled if masks else None)


@defines("vector.transfer_read", attributes="permutation_map in_bounds")
def transfer_read(m: Machine, op: Op, source: Ref, *_: Vector) -> Vector:
    _, indices, (padding,), masks = m.segments(op)  # type: ignore[assignment]
    footprint = _transfer(m, op, source, indices, masks, op.results[0].type)
    return m.load(op, footprint, lambda who, index: padding.at(who))


@defines("vector.transfer_write", attributes="permutation_map in_bounds")
def transfer_write(m: Machine, op: Op, value: Vector, target: Ref, *_: Vector) -> None:
    indices, masks = m.segments(op)[2:]
    m.store(op, _transfer(m, op, target, indices, masks, op.operands[0].type), value)

"""What a type says about its values, and which types have a model."""

from xeprove.ir.core import Op, Type
from xeprove.semantics.effects import View
from xeprove.semantics.integers import limits
from xeprove.semantics.values import UnsupportedError
from xeprove.semantics.world import World
from xeprove.smt.terms import Int, product

# What a concrete run takes a `?` to be.
_DEFAULT_EXTENT = 64


def declared_view(world: World, op: Op, name: str, kind: Type) -> View:
    """The view that a type declares. Each `?` is a parameter."""
    if "map" in kind.parameters:
        raise UnsupportedError(op, f"uses {kind}, whose layout is not strided")

    def known(number: int | None, what: str, usual: int) -> Int:
        return world.parameter(f"{name}.{what}", 0, limits(64)[1], usual) if number is None else number

    sizes = tuple(known(size, f"size{dim}", _DEFAULT_EXTENT) for dim, size in enumerate(kind.shape))
    strides = [product(sizes[dim + 1 :]) for dim in range(len(sizes))]
    if "stride" in kind.parameters and "block" not in kind.parameters:
        strides = list(kind.parameters["stride"])
    elif "strides" in kind.parameters:
        # The usual value of a dynamic stride leaves a gap after each row.
        span = 1
        for dim in reversed(range(len(sizes))):
            strides[dim] = stride = known(kind.parameters["strides"][dim], f"stride{dim}", span)
            span = reach + 8 if isinstance(reach := stride * sizes[dim], int) else span
    return View(known(kind.parameters.get("offset", 0), "offset", 0), sizes, tuple(strides))


def is_shared(kind: Type) -> bool:
    """Whether a memref is in the workgroup's shared memory."""
    space = kind.parameters.get("space")
    return space == 3 or getattr(space, "body", "") in ("workgroup", "slm")


def check_type(op: Op, kind: Type) -> None:
    is_value = kind.kind in ("int", "index", "float", "vector") and kind.scalar.bits and kind.count
    is_ref = kind.kind == "memref" or (kind.kind in ("tensor_desc", "mem_desc") and None not in kind.shape)
    if not (is_value or (is_ref and kind.scalar.bits) or kind.text == "!xegpu.nbarrier"):
        raise UnsupportedError(op, f"has a value of the type {kind}, which has no model")

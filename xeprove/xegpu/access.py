"""An indexed access to a memref: a load, a store, a transfer or a gather."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from xeprove.results.errors import InputError, suggestion
from xeprove.smt.logic import Bool
from xeprove.smt.terms import Int
from xeprove.xegpu.memref import Requirement, counted, positive

SCALAR, VECTOR, MASKED, GATHER, TRANSFER = "scalar", "vector", "masked", "gather", "transfer"

# The kind of each op that has a model.
OPS = {
    "memref.load": SCALAR,
    "memref.store": SCALAR,
    "vector.load": VECTOR,
    "vector.store": VECTOR,
    "vector.maskedload": MASKED,
    "vector.maskedstore": MASKED,
    "vector.expandload": MASKED,
    "vector.compressstore": MASKED,
    "vector.gather": GATHER,
    "vector.scatter": GATHER,
    "vector.transfer_read": TRANSFER,
    "vector.transfer_write": TRANSFER,
}

# In `dims`, a vector dimension that moves along no dimension of the memory.
BROADCAST = -1

_MAP = re.compile(r"(?:affine_map<)?\(([\w,]*)\)->\(([^()]*)\)>?")


@dataclass(frozen=True)
class BoxAccess:
    """Touches a box of elements, from `indices` on.

    A gather or scatter reaches an unknown distance along the last dimension, whatever its `shape`.
    """

    # A key of OPS.
    op: str
    # The vector's shape, and () for a scalar. None stands for a dynamic or scalable extent.
    shape: tuple[Int | None, ...] = ()
    # A transfer's permutation map: the dimension of the memory that each vector dimension moves
    # along, or BROADCAST. The default is the trailing dimensions.
    dims: tuple[int, ...] | None = None
    # A transfer's promises, one for each vector dimension. The default is none, as in MLIR.
    in_bounds: tuple[Bool, ...] | None = None
    # Where it starts. None, for all or for one, means anywhere that the op allows.
    indices: tuple[Int | None, ...] | None = None

    @property
    def kind(self) -> str:
        return OPS[self.op]

    @property
    def needs_shape(self) -> bool:
        return self.kind not in (SCALAR, GATHER)

    def requirements(self, rank: int) -> Iterator[Requirement]:
        """Of an access to a view of this rank."""
        yield self.op in OPS, f"unknown op '{self.op:.80}'{suggestion(self.op, OPS)}"
        count = len(self.shape)
        yield positive("the access's shape", [extent for extent in self.shape if extent is not None])
        yield self.kind != SCALAR or not count, f"{self.op} moves one element, so it has no 'shape'"
        yield self.kind != GATHER or rank > 0, f"{self.op} needs a view of rank 1 or more"
        yield (
            self.kind == TRANSFER or (self.dims is None and self.in_bounds is None),
            f"only a transfer has 'permutation_map' and 'in_bounds'; {self.op} has neither",
        )
        if self.indices is not None:
            yield counted("'indices'", self.indices, rank, "the view")
        if self.in_bounds is not None:
            yield counted("'in_bounds'", self.in_bounds, count, "the vector")
        if self.dims is None:
            fits = self.kind == GATHER or count <= rank
            yield fits, f"the vector has rank {count}, but the view has only rank {rank}"
            return
        yield counted("'permutation_map'", self.dims, count, "the vector")
        moving = [dim for dim in self.dims if dim != BROADCAST]
        yield (
            len(set(moving) & set(range(rank))) == len(moving),
            f"'permutation_map' must name distinct dimensions of a view of rank {rank}",
        )
        yield self.op != "vector.transfer_write" or len(moving) == count, f"{self.op} cannot broadcast"

    def map_text(self, rank: int) -> str:
        return f"{_dims_text(range(rank))} -> {_dims_text(self.dims or ())}"

    def __str__(self) -> str:
        shape = "x".join("?" if extent is None else str(extent) for extent in self.shape)
        text = f"{self.op} of {shape}" if shape else self.op
        return f"{text} along {_dims_text(self.dims)}" if self.dims else text


def _dims_text(dims: Iterable[int]) -> str:
    return "(" + ", ".join("0" if dim == BROADCAST else f"d{dim}" for dim in dims) + ")"


def parse_map(text: str, rank: int) -> tuple[int, ...]:
    """The `dims` that a permutation map gives, for a view of this rank."""
    found = _MAP.fullmatch("".join(text.split()))
    if not found:
        raise InputError(f"'{text:.80}' is not a permutation map such as (d0, d1) -> (d1, d0)")
    names, results = (part.split(",") if part else [] for part in found.groups())
    if len(set(names)) != len(names) or len(names) != rank:
        raise InputError(f"the permutation map must start from the view's {rank} dimensions")
    for result in results:
        if result != "0" and result not in names:
            raise InputError(f"a permutation map gives only its own dimensions and 0, not '{result:.40}'")
    return tuple(BROADCAST if result == "0" else names.index(result) for result in results)

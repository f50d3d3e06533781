"""One element of one access: where it lies through the view, and where after the fold."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import Self

from xeprove.properties.memory.cases import Call
from xeprove.properties.memory.diff import Observable
from xeprove.rules.lang.ruleset import RuleSet, data
from xeprove.rules.lang.values import Record
from xeprove.smt.logic import (
    Bool,
    all_equal,
    all_of,
    and_,
    any_of,
    eq,
    implies,
    ite,
    le,
    ne,
    or_,
    settled,
    within,
)
from xeprove.smt.terms import Int, total, variable
from xeprove.xegpu.access import BROADCAST, GATHER, TRANSFER, VECTOR, BoxAccess
from xeprove.xegpu.indices import inside, row_major
from xeprove.xegpu.layout import Sizes
from xeprove.xegpu.memref import Memory, required
from xeprove.xegpu.views import Expand, Subview, View

GUARD = "can_fold"
INDICES = "fold_indices"
DIMS = "fold_dims"


def along(values: Sequence[Int], dim: Int) -> Int:
    """values[dim], or 0 where there is no such dimension."""
    return total(ite(eq(dim, each), value, 0) for each, value in enumerate(values))


@lru_cache(maxsize=256)
def _viewed(source: Memory, view: View) -> tuple[Memory, Bool, Record]:
    """The view's own sizes and strides, what makes it valid, and the view as hooks see it."""
    result = view.of(source)
    sliced = view if isinstance(view, Subview) else Subview((), (), ())
    fields = {
        "kind": view.kind,
        "source_sizes": data(source.sizes),
        "source_strides": data(source.strides),
        "sizes": data(result.sizes),
        "strides": data(result.strides),
        "offsets": data(sliced.offsets),
        "steps": data(sliced.steps),
        "kept": sliced.kept,
        "groups": () if isinstance(view, Subview) else view.groups,
    }
    return result, required([*source.requirements(), *view.requirements(source)]), Record("view", fields)


@lru_cache(maxsize=256)
def _start(rules: RuleSet, source: Memory, view: View, indices: Sizes) -> Call:
    return Call("the new indices", rules, rules.call(INDICES, _viewed(source, view)[2], data(indices)))


@lru_cache(maxsize=2048)
def _on_access(rules: RuleSet, title: str, hook: str, source: Memory, view: View, access: BoxAccess) -> Call:
    shape = data(extent for extent in access.shape if extent is not None)
    fields = {"op": access.op, "kind": access.kind, "dims": access.dims, "in_bounds": access.in_bounds}
    return Call(
        title, rules, rules.call(hook, _viewed(source, view)[2], Record("access", {**fields, "shape": shape}))
    )


@dataclass(frozen=True)
class FoldCase:
    """An access with its defaults filled in. A non-transfer is in bounds, along the trailing dims."""

    rules: RuleSet
    source: Memory
    view: View
    op: str
    shape: Sizes
    dims: tuple[int, ...]
    in_bounds: tuple[Bool, ...]
    indices: Sizes
    # An index into the vector.
    element: Sizes
    guarded: bool = False
    # Only accesses that MLIR's verifier takes.
    verified: bool = False
    assumed: Bool = True

    @staticmethod
    def of(rules: RuleSet, source: Memory, view: View, access: BoxAccess) -> "FoldCase":
        rank = _viewed(source, view)[0].rank
        # A dynamic extent counts as more than 1.
        extents = (None,) if access.kind == GATHER else access.shape
        shape = tuple(variable(f"extent{j}", 2) if size is None else size for j, size in enumerate(extents))
        dims = tuple(range(rank - len(shape), rank)) if access.dims is None else access.dims
        promised = access.in_bounds or [access.kind != TRANSFER] * len(shape)
        in_bounds = tuple(or_(each, dim == BROADCAST) for each, dim in zip(promised, dims))
        starts = access.indices or [None] * rank
        indices = tuple(
            variable(f"i{dim}", 0) if start is None else start for dim, start in enumerate(starts)
        )
        element = tuple(
            0 if size == 1 or dim == BROADCAST else variable(f"t{dim}", 0) for size, dim in zip(shape, dims)
        )
        return FoldCase(rules, source, view, access.op, shape, dims, in_bounds, indices, element)

    def under(self, rules: RuleSet) -> Self:
        return replace(self, rules=rules)

    def unguarded(self) -> Self:
        return replace(self, guarded=False)

    @cached_property
    def kind(self) -> str:
        return BoxAccess(self.op).kind

    @cached_property
    def viewed(self) -> Memory:
        return _viewed(self.source, self.view)[0]

    def _call(self, title: str, hook: str) -> Call:
        access = BoxAccess(self.op, self.shape, self.dims, self.in_bounds)
        return _on_access(self.rules, title, hook, self.source, self.view, access)

    @cached_property
    def guard(self) -> Call:
        return self._call("the guard", GUARD)

    @cached_property
    def folds(self) -> Bool:
        return self.guard.evaluation.holds()

    @cached_property
    def calls(self) -> list[Call]:
        start = _start(self.rules, self.source, self.view, self.indices)
        return [start, self._call("the new map", DIMS)] if self.kind == TRANSFER else [start]

    @cached_property
    def new_indices(self) -> Sizes:
        return self.calls[0].evaluation.numbers(self.source.rank)

    @cached_property
    def new_dims(self) -> Sizes:
        """The source dimension of each vector dimension. One below 0 does not exist."""
        if self.kind == TRANSFER:
            return self.calls[1].evaluation.numbers(len(self.shape))
        return tuple(range(self.source.rank - len(self.shape), self.source.rank))

    @cached_property
    def old_index(self) -> Sizes:
        return self._moved(self.indices, self.dims)

    @cached_property
    def new_index(self) -> Sizes:
        return self._moved(self.new_indices, self.new_dims)

    def _moved(self, start: Sizes, dims: Sizes) -> Sizes:
        moves = list(zip(dims, self.element))
        return tuple(i + total(ite(eq(dim, d), t, 0) for dim, t in moves) for d, i in enumerate(start))

    def unpadded(self, index: Sizes, sizes: Sizes, dims: Sizes) -> Bool:
        """A transfer tests only the dimensions that it has not promised to be in bounds."""
        return all_of(
            or_(promised, within(along(index, dim), 0, along(sizes, dim)), le(dim, BROADCAST))
            for dim, promised in zip(dims, self.in_bounds)
            if promised is not True
        )

    @property
    def needs_unit_stride(self) -> Bool:
        """vector.load and vector.store verify only on a last stride of 1, unless they move one element."""
        return self.kind == VECTOR and any_of(ne(size, 1) for size in self.shape)

    @cached_property
    def possible(self) -> Bool:
        """The view is valid, and the access starts in it and keeps its promises."""
        sizes = self.viewed.sizes
        starts = [within(i, 0, size) for i, size in zip(self.indices, sizes)]
        for extent, dim, promised in zip(self.shape, self.dims, self.in_bounds):
            if self.kind == TRANSFER and dim != BROADCAST:
                starts[dim] = implies(promised, within(self.indices[dim], 0, sizes[dim] - extent + 1))
        verifies = implies(self.needs_unit_stride, all_equal(self.viewed.strides[-1:], [1]))
        valid = _viewed(self.source, self.view)[1]
        return and_(
            valid, self.assumed, *starts, inside(self.element, self.shape), not self.verified or verifies
        )

    @cached_property
    def given(self) -> Bool:
        return and_(self.folds, self.possible) if self.guarded else self.possible

    def observables(self) -> Sequence[Observable]:
        return [
            Observable("the start in the source", self.new_indices, self.calls[:1]),
            Observable("the new permutation map", self.new_dims, self.calls[1:]),
        ]

    @cached_property
    def fits(self) -> Bool:
        """The whole access could lie in the view."""
        return all_of(
            settled(le(n, self.viewed.sizes[dim]))
            for n, dim in zip(self.shape, self.dims)
            if dim != BROADCAST
        )

    @cached_property
    def simple_inputs(self) -> Sequence[Bool]:
        sizes, strides = self.source.sizes, self.source.strides
        usual = and_(self.fits, inside(self.indices, self.viewed.sizes))
        dense = and_(usual, all_equal(strides, row_major(sizes)))
        steps = self.view.steps if isinstance(self.view, Subview) else ()
        apart = all_of(le(size * inner, outer) for outer, inner, size in zip(strides, strides[1:], sizes[1:]))
        padded = and_(usual, apart, all_equal(strides[-1:], [1]))
        return [and_(dense, all_of(eq(step, 1) for step in steps)), dense, padded]

    @property
    def access(self) -> BoxAccess:
        """The access as a spec would state it, without its defaults."""
        if self.kind != TRANSFER:
            return BoxAccess(self.op, () if self.kind == GATHER else self.shape, indices=self.indices)
        usual = self.dims == tuple(range(self.viewed.rank))[self.viewed.rank - len(self.dims) :]
        return BoxAccess(self.op, self.shape, None if usual else self.dims, self.in_bounds, self.indices)

    def spec(self) -> dict[str, object]:
        view, access = self.view, self.access
        if isinstance(view, Subview):
            keys: dict[str, object] = {"offsets": view.offsets, "sizes": view.sizes, "steps": view.steps}
            keys |= {"drop": view.drop} if view.drop else {}
        else:
            keys = {"groups": view.groups, **({"sizes": view.sizes} if isinstance(view, Expand) else {})}
        optional = {
            "shape": access.shape,
            "permutation_map": access.dims and access.map_text(self.viewed.rank),
            "in_bounds": access.in_bounds,
            "indices": access.indices,
        }
        return {
            "kind": "fold",
            "sizes": self.source.sizes,
            "strides": self.source.strides,
            **({"base_offset": self.source.offset} if self.source.offset else {}),
            "view": {view.kind: keys},
            "access": {"op": self.op, **{key: value for key, value in optional.items() if value}},
        }

    def __str__(self) -> str:
        return f"{self.access} at {list(self.indices)} through {self.view} of {self.source}"

"""Every view and access up to a rank, with unknown sizes, in families that are proved apart."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import combinations, pairwise, product

from xeprove.properties.fold.case import FoldCase
from xeprove.properties.layout.forms import unknown_sizes
from xeprove.rules.lang.ruleset import RuleSet
from xeprove.smt import terms
from xeprove.smt.logic import eq
from xeprove.smt.terms import Int, variable
from xeprove.xegpu.access import BROADCAST, GATHER, MASKED, OPS, SCALAR, TRANSFER, VECTOR, BoxAccess
from xeprove.xegpu.memref import Memory
from xeprove.xegpu.views import Collapse, Expand, Groups, Subview, View

# Each family of accesses, with its kinds of op. Stores go with their loads.
ACCESSES = {"load": (SCALAR, VECTOR), "masked": (MASKED, GATHER), "transfer": (TRANSFER,)}
VIEWS = ("subview", "dropped-dims", "expand", "collapse")


def _groupings(rank: int) -> Iterator[Groups]:
    """Each way to cut the dimensions into runs, and last the one to or from rank 0."""
    for count in reversed(range(rank)):
        for cuts in combinations(range(1, rank), count):
            yield tuple(tuple(range(start, end)) for start, end in pairwise((0, *cuts, rank)))
    yield ()


def _subviews(rank: int, dropping: bool) -> Iterator[tuple[Memory, View]]:
    source = Memory(unknown_sizes("n", range(rank)), unknown_sizes("s", range(rank)))
    offsets = tuple(variable(f"q{dim}", 0) for dim in range(rank))
    for count in range(1, rank + 1) if dropping else [0]:
        for drop in combinations(range(rank), count):
            sizes = tuple(
                1 if dim in drop else size for dim, size in enumerate(unknown_sizes("m", range(rank)))
            )
            yield source, Subview(offsets, sizes, unknown_sizes("u", range(rank)), drop)


def _expansions(rank: int) -> Iterator[tuple[Memory, View]]:
    for groups in _groupings(rank):
        sizes = unknown_sizes("m", range(rank)) if groups else (1,) * rank
        whole = tuple(terms.product(sizes[dim] for dim in group) for group in groups)
        yield Memory(whole, unknown_sizes("s", range(len(groups)))), Expand(groups, sizes)


def _collapses(rank: int) -> Iterator[tuple[Memory, View]]:
    """A merged dimension either has size 1 and any stride, or is contiguous with those after it."""
    yield Memory((1,) * rank, unknown_sizes("s", range(rank))), Collapse(())
    for groups in filter(None, _groupings(rank)):
        choices: list[tuple[Int, ...]] = [
            (variable(f"n{dim}", 2), 1) if len(group) > 1 else (variable(f"n{dim}", 1),)
            for group in groups
            for dim in group
        ]
        for sizes in product(*choices):
            strides = list(unknown_sizes("s", range(rank)))
            for group in groups:
                for inner, outer in pairwise(dim for dim in reversed(group) if sizes[dim] != 1):
                    strides[outer] = strides[inner] * sizes[inner]
            yield Memory(sizes, tuple(strides)), Collapse(groups)


def views(family: str, max_rank: int) -> Iterator[tuple[Memory, View]]:
    for rank in range(1, max_rank + 1):
        if family in ("expand", "collapse"):
            yield from _expansions(rank) if family == "expand" else _collapses(rank)
        else:
            yield from _subviews(rank, dropping=family == "dropped-dims")


def _maps(op: str, rank: int, max_rank: int) -> Iterator[tuple[int, ...]]:
    """What each vector dimension may move along."""
    kind = OPS[op]
    if kind != TRANSFER:
        least = 1 if kind in (MASKED, GATHER) else 0
        most = {SCALAR: 0, GATHER: min(rank, 1)}.get(kind, rank)
        yield from (tuple(range(rank - n, rank)) for n in range(least, most + 1))
        return
    choices = [*range(rank), *([BROADCAST] if op.endswith("read") else [])]
    for count in range(max_rank + 1):
        trailing = tuple(range(rank - count, rank))
        for dims in sorted(
            product(choices, repeat=count), key=lambda dims: (BROADCAST in dims, dims != trailing)
        ):
            if all(dim == BROADCAST or dims.count(dim) == 1 for dim in dims):
                yield dims


def accesses(family: str, rank: int, max_rank: int) -> Iterator[BoxAccess]:
    for op in (op for op, kind in OPS.items() if kind in ACCESSES[family]):
        for dims in _maps(op, rank, max_rank):
            # Unknowns are named after the view's dimensions, so that like cases share their queries.
            names = [f"b{position}" if dim == BROADCAST else str(dim) for position, dim in enumerate(dims)]
            shape = tuple(variable(f"a{name}", 1) for name in names)
            if OPS[op] == TRANSFER:
                yield BoxAccess(
                    op, shape, dims, tuple(eq(variable(f"padded{name}", 0, 1), 0) for name in names)
                )
            else:
                yield BoxAccess(op, shape)


def cases(rules: RuleSet, access: str, view: str, max_rank: int, guarded: bool) -> list[FoldCase]:
    return [
        replace(FoldCase.of(rules, source, each, one), guarded=guarded, verified=True)
        for source, each in views(view, max_rank)
        for one in accesses(access, each.of(source).rank, max_rank)
    ]

"""Every question put to the relation hooks, with its sizes unknown."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from itertools import combinations, permutations, product
from typing import Any

from xeprove.properties.layout.forms import Chain, orders, spellings, unknown_layout, unknown_sizes
from xeprove.smt import terms
from xeprove.smt.logic import Bool, all_of, le
from xeprove.smt.terms import Int, variable
from xeprove.xegpu.layout import Layout, Sizes


@dataclass(frozen=True)
class Link:
    """Dimensions of the two sides that hold the same data, row-major, in elements of these widths."""

    here: tuple[int, ...]
    there: tuple[int, ...]
    widths: tuple[Int, Int] = (1, 1)


@dataclass(frozen=True)
class Question:
    """A layout on one shape, and data of another shape that the links tie to it.

    A transform answers with the layout of the other shape. A predicate is given that layout.
    """

    hook: str
    layout: Layout
    shape: Sizes
    other_shape: Sizes
    links: tuple[Link, ...]
    # The hook's arguments after its layouts. Sizes come in lists; dimension numbers in tuples.
    arguments: Mapping[str, Any] = field(default_factory=dict)
    other: Layout | None = None
    # Dimensions of the other side that are summed over.
    reduced: tuple[int, ...] = ()

    def map_sizes(self, change: Callable[[Int], Int]) -> "Question":
        def argument(value: Any) -> Any:
            if isinstance(value, list):
                return list(map(change, value))
            return change(value) if isinstance(value, terms.Term) else value

        return replace(
            self,
            layout=self.layout.map_sizes(change),
            shape=tuple(map(change, self.shape)),
            other_shape=tuple(map(change, self.other_shape)),
            links=tuple(replace(x, widths=(change(x.widths[0]), change(x.widths[1]))) for x in self.links),
            arguments={name: argument(value) for name, value in self.arguments.items()},
            other=self.other and self.other.map_sizes(change),
        )

    @property
    def sides(self) -> list[tuple[Layout, Sizes]]:
        """Each layout that the hook is given, with its shape."""
        return [(self.layout, self.shape), *([(self.other, self.other_shape)] if self.other else [])]

    @property
    def precondition(self) -> Bool:
        """An extent of 1 that stays 1 is not stretched. The question that keeps the extent covers it."""
        return all_of(le(2, self.shape[dim]) for dim in self.arguments.get("stretched", ()))

    @property
    def plain_arguments(self) -> dict[str, object]:
        """The arguments as a report shows them, with lists for tuples."""
        return {name: list(v) if isinstance(v, list | tuple) else v for name, v in self.arguments.items()}

    @property
    def values(self) -> dict[str, object]:
        """What a counterexample says of the call, besides the layouts."""
        return {"hook": self.hook, "other_shape": list(self.other_shape), **self.plain_arguments}

    @property
    def sizes(self) -> list[Int]:
        widths = [width for link in self.links for width in link.widths]
        return [
            *self.layout.sizes,
            *(self.other.sizes if self.other else ()),
            *self.shape,
            *self.other_shape,
            *widths,
        ]


@dataclass(frozen=True)
class Family:
    """Layouts with these levels."""

    levels: tuple[str, ...]
    # Whether a default order that is written out is a case of its own.
    written_default: bool
    # The nestings of slices, for roots of rank 1, 2 and so on.
    chains: tuple[tuple[Chain, ...], ...]


def forms(rank: int, family: Family, tag: str = "") -> Iterator[Layout]:
    """Each order, under each nesting of slices."""
    for chain, order in product(family.chains[rank - 1], orders(rank)):
        layout = unknown_layout(rank, family.levels, order, chain, tag)
        if not layout.sg_layout:
            # The outermost grid and tile always get the same names, so one proof serves subgroups and lanes.
            grid, tile = (unknown_sizes(letter + tag, range(rank)) for letter in "LD")
            layout = replace(layout, lane_layout=grid, lane_data=tile)
        yield from spellings(layout, family.written_default)


def _matching(pairs: Iterable[tuple[int, int]]) -> tuple[Link, ...]:
    return tuple(Link((here,), (there,)) for here, there in pairs)


def _subsets(dims: range, least: int = 0) -> Iterator[tuple[int, ...]]:
    return (each for count in range(least, len(dims) + 1) for each in combinations(dims, count))


def _shape(layout: Layout) -> Sizes:
    return unknown_sizes("S", layout.kept)


def _pairs(rank: int, family: Family) -> Iterator[tuple[Layout, Layout]]:
    """Two layouts of data of one rank, the larger of whose roots has this rank."""
    sides = [[each for root in range(1, rank + 1) for each in forms(root, family, tag)] for tag in ("", "'")]
    for a, b in product(*sides):
        if len(a.kept) == len(b.kept) and rank in (a.rank, b.rank):
            yield a, b


def _comparisons(hook: str, a: Layout, b: Layout) -> Iterator[Question]:
    shape = _shape(a)
    arguments = {"shape": list(shape)} if hook == "compatible" else {}
    yield Question(hook, a, shape, shape, _matching((d, d) for d in range(len(shape))), arguments, b)


def _transpose_tests(hook: str, result: Layout, source: Layout) -> Iterator[Question]:
    shape = _shape(result)
    for p in permutations(range(len(shape))):
        source_shape = tuple(shape[p.index(dim)] for dim in range(len(p)))
        yield Question(hook, result, shape, source_shape, _matching(enumerate(p)), {"permutation": p}, source)


def _transposes(hook: str, layout: Layout, shape: Sizes) -> Iterator[Question]:
    for p in list(permutations(range(len(shape))))[1:]:
        # Dimension i of the result is dimension p[i] of the source.
        pairs = [(p[i], i) for i in range(len(p))] if hook == "transpose_dims" else list(enumerate(p))
        other = tuple(shape[here] for here, _ in sorted(pairs, key=lambda pair: pair[1]))
        yield Question(hook, layout, shape, other, _matching(pairs), {"shape": list(shape), "permutation": p})


def _drops(hook: str, layout: Layout, shape: Sizes) -> Iterator[Question]:
    for dims in _subsets(range(len(shape)), 1):
        left = [dim for dim in range(len(shape)) if dim not in dims]
        grids = [grid for grid in (layout.sg_layout, layout.lane_layout) if grid]
        ones = {grid[layout.kept[dim]] for grid in grids for dim in dims}
        if left:
            links = _matching((here, there) for there, here in enumerate(left))
            other = tuple(shape[dim] for dim in left)
            question = Question(hook, layout, shape, other, links, {"shape": list(shape), "dims": dims})
            yield question.map_sizes(lambda size: 1 if size in ones else size)  # noqa: B023


def _regrouped(rank: int, dim: int, count: int) -> list[tuple[tuple[int, ...], tuple[int, ...]]]:
    """The (many, one) groups when `count` of `rank` dimensions, from `dim` on, are merged."""
    groups = [
        tuple(range(dim, dim + count)) if d == dim else (d,) for d in range(rank) if not dim < d < dim + count
    ]
    return [(group, (position,)) for position, group in enumerate(groups)]


def _merges(hook: str, layout: Layout, shape: Sizes) -> Iterator[Question]:
    for first, last in combinations(range(len(shape)), 2):
        groups = _regrouped(len(shape), first, last - first + 1)
        merged = tuple(terms.product(shape[dim] for dim in many) for many, _ in groups)
        rest = (
            {"dims": groups[first][0]}
            if hook == "collapse_dims"
            else {"source_shape": list(merged), "dim": first}
        )
        links = tuple(Link(*group) for group in groups)
        yield Question(hook, layout, shape, merged, links, {"shape": list(shape), **rest})


def _splits(hook: str, layout: Layout, shape: Sizes) -> Iterator[Question]:
    for dim, count in product(range(len(shape)), (2, 3) if len(shape) == 1 else (2,)):
        sizes = unknown_sizes("T", range(count))
        whole, parts = (
            (*shape[:dim], terms.product(sizes), *shape[dim + 1 :]),
            (*shape[:dim], *sizes, *shape[dim + 1 :]),
        )
        rest = (
            {"dim": dim, "sizes": list(sizes)}
            if hook == "expand_dim"
            else {"source_shape": list(parts), "dim": dim}
        )
        links = tuple(Link(one, many) for many, one in _regrouped(len(parts), dim, count))
        yield Question(hook, layout, whole, parts, links, {"shape": list(whole), **rest})


def _shape_casts(hook: str, layout: Layout, shape: Sizes) -> Iterator[Question]:
    yield from _merges(hook, layout, shape)
    yield from _splits(hook, layout, shape)


def _broadcasts(hook: str, layout: Layout, shape: Sizes) -> Iterator[Question]:
    for leading in range(len(shape)):
        old = range(leading, len(shape))
        for stretched in _subsets(old, 0 if leading else 1):
            source = tuple(1 if dim in stretched else shape[dim] for dim in old)
            links = _matching((dim, dim - leading) for dim in old if dim not in stretched)
            arguments = {"shape": list(shape), "source_shape": list(source), "stretched": stretched}
            yield Question(hook, layout, shape, source, links, arguments)


def _reductions(hook: str, layout: Layout, shape: Sizes) -> Iterator[Question]:
    # The result is a slice of a layout of the source's rank, or has nothing to do with one.
    for dims in _subsets(range(len(shape)), 1):
        left = [dim for dim in range(len(shape)) if dim not in dims]
        arguments = {"source_shape": list(shape), "dims": dims}
        if left:
            links = _matching(enumerate(left))
            yield Question(
                hook,
                layout.sliced(dims),
                tuple(shape[d] for d in left),
                shape,
                links,
                arguments,
                reduced=dims,
            )


def _bitcasts(hook: str, layout: Layout, shape: Sizes) -> Iterator[Question]:
    ratio, narrow, last = variable("ratio", 1), variable("bits", 1), len(shape) - 1
    finer = (*shape[:-1], shape[-1] * ratio)
    for result, source, widths in (
        (shape, finer, (narrow * ratio, narrow)),
        (finer, shape, (narrow, narrow * ratio)),
    ):
        links = (*_matching((dim, dim) for dim in range(last)), Link((last,), (last,), widths))
        bits = {"source_bits": widths[1], "result_bits": widths[0]}
        yield Question(hook, layout, result, source, links, {"source_shape": list(source), **bits})


_OF_PAIRS = {"compatible": _comparisons, "compared_ids": _comparisons, "is_transpose": _transpose_tests}
_OF_ONE = {
    "transpose_dims": _transposes,
    "drop_dims": _drops,
    "collapse_dims": _merges,
    "expand_dim": _splits,
    "infer_transpose": _transposes,
    "infer_broadcast": _broadcasts,
    "infer_reduction": _reductions,
    "infer_shape_cast": _shape_casts,
    "infer_bitcast": _bitcasts,
}
PREDICATES, TRANSFORMS = tuple(_OF_PAIRS), tuple(_OF_ONE)


def questions_about(hook: str, layout: Layout, other: Layout | None = None) -> Iterator[Question]:
    """A predicate takes a second layout, of data of the same rank."""
    return _OF_PAIRS[hook](hook, layout, other) if other else _OF_ONE[hook](hook, layout, _shape(layout))


def _with_identity(hook: str, layout: Layout, other: Layout | None = None) -> Iterator[Question]:
    """The questions, and then the transpose or broadcast that leaves the data as it is."""
    yield from questions_about(hook, layout, other)
    shape, asked = _shape(layout), _OF_ONE.get(hook)
    links = _matching((dim, dim) for dim in range(len(shape)))
    if asked is _transposes and len(shape) > 1:
        arguments = {"shape": list(shape), "permutation": tuple(range(len(shape)))}
        yield Question(hook, layout, shape, shape, links, arguments)
    if asked is _broadcasts:
        arguments = {"shape": list(shape), "source_shape": list(shape), "stretched": ()}
        yield Question(hook, layout, shape, shape, links, arguments)


def questions(hook: str, rank: int, family: Family) -> Iterator[Question]:
    if hook not in _OF_PAIRS:
        for layout in forms(rank, family):
            yield from _with_identity(hook, layout)
        return
    for a, b in _pairs(rank, family):
        if a.inst_data and hook != "is_transpose":
            # Two layouts are compared under one instruction split.
            b = replace(b, inst_data=unknown_sizes("I", range(b.rank)))
        yield from questions_about(hook, a, b)


def question_from(values: Mapping[str, Any], layout: Layout, other: Layout | None) -> Question:
    """The question with known sizes whose `values` a counterexample holds."""
    hook, shape, other_shape = values["hook"], tuple(values["shape"]), tuple(values["other_shape"])
    source = replace(layout, slices=layout.slices[:-1]) if hook == "infer_reduction" else layout

    def is_meant(form: Question) -> bool:
        fixed = {name: each for name, each in form.arguments.items() if isinstance(each, int | tuple)}
        is_same = all(values[name] == form.values[name] for name in fixed)
        return is_same and len(form.other_shape) == len(other_shape)

    form = next(filter(is_meant, _with_identity(hook, source, other if hook in PREDICATES else None)))
    arguments = {
        name: each if isinstance(each, tuple) else values[name] for name, each in form.arguments.items()
    }
    links = form.links
    if hook == "infer_bitcast":
        links = (*links[:-1], replace(links[-1], widths=(values["result_bits"], values["source_bits"])))
    return replace(
        form, layout=layout, shape=shape, other_shape=other_shape, links=links, arguments=arguments
    )

"""Gives sizes to the unknowns of a form: all small ones, random ones, or smaller ones than it has."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import combinations, islice, product
from math import gcd, isqrt, prod
from random import Random

from xeprove.conformance.native.forms import ID, LAYOUT
from xeprove.properties.relations.questions import Question
from xeprove.smt.rewrite import Model, variables
from xeprove.smt.terms import Int, Term
from xeprove.xegpu.indices import known
from xeprove.xegpu.layout import SIZE_FIELDS, Layout

# An attribute holds its sizes in 32 bits, and a transform may multiply those of one field.
SIZE_LIMIT = 2**31
SMALL = (1, 2, 2, 3, 4)
MEDIUM = (1, 2, 3, 4, 4, 6, 8, 8, 12, 16)
LARGE = tuple(odd * 2**power for odd in (1, 1, 1, 3, 5, 7) for power in range(11))

_MAX_GRID = 32


def unknowns_of(form: Question) -> list[Term]:
    return variables(*form.sizes, form.arguments.get("id", 0))


@dataclass(frozen=True)
class Input:
    form: Question
    # A value for each of the form's unknowns.
    values: dict[Term, int]

    @cached_property
    def question(self) -> Question:
        return self.form.map_sizes(self.value_of)

    def value_of(self, size: Int) -> int:
        if not isinstance(size, Term):
            return size
        return self.values[size] if size.op == "var" else _product_value(size, self.values)

    @cached_property
    def size(self) -> tuple[int, int, int, str]:
        """The smaller of two inputs has the lower rank, then the shorter text, then the smaller sizes."""
        question = self.question
        layouts = [each for each in (question.layout, question.other) if each]
        parts = sum(len(each.sizes) + len(each.slices) + (1 if each.order else 0) for each in layouts)
        total = sum(self.values.values())
        return sum(each.rank for each in layouts) + len(question.other_shape), parts, total, repr(question)

    @property
    def is_in_scope(self) -> bool:
        question = self.question
        if question.hook == LAYOUT:
            return max(*known(tuple(question.sizes)), prod(known(question.layout.grid))) < SIZE_LIMIT
        fields = [
            getattr(each, name) or ()
            for each in (question.layout, question.other)
            if each
            for name in SIZE_FIELDS
        ]
        boxes = [question.shape, question.other_shape, *fields, *(link.widths for link in question.links)]
        return question.precondition is True and max(prod(known(box)) for box in boxes) < SIZE_LIMIT


def _product_value(size: Term, values: dict[Term, int]) -> int:
    """A size that is not an unknown is a polynomial in them."""
    return sum(coefficient * prod(values[atom] for atom in atoms) for atoms, coefficient in size.data)


def all_small(form: Question, largest_size: int, largest_extent: int) -> Iterator[Input]:
    """For layouts of one level. A relation is asked only of those that split their shapes evenly."""
    tops = dict.fromkeys(variables(*form.sizes), largest_size)
    tops |= dict.fromkeys(variables(*form.shape, *form.other_shape), largest_extent)
    for link in form.links:
        # Only the ratio of two widths matters.
        tops |= dict.fromkeys(variables(*link.widths), 3) | {each: 1 for each in link.widths if each in tops}
    for n, values in enumerate(product(*(range(1, top + 1) for top in tops.values()))):
        # The further id goes round the grid and past it.
        made = Input(form, {**dict(zip(tops, values)), ID: n % 7})
        if form.hook == LAYOUT or (_is_even(made) and made.is_in_scope):
            yield made


def _is_even(given: Input) -> bool:
    form = given.form
    return all(
        extent == tile or extent % (grid * tile) == 0
        for layout, shape in form.sides
        for extent, grid, tile in zip(
            *(
                map(given.value_of, each)
                for each in (shape, layout.keep(layout.grid), layout.keep(layout.tile))
            )
        )
    )


@cache
def _divisors(number: int) -> list[int]:
    low = [each for each in range(1, isqrt(number) + 1) if number % each == 0]
    return sorted({*low, *(number // each for each in low)})


def _split(random: Random, extent: int, room: int) -> tuple[int, int]:
    """A grid of at most `room` ids and a tile: whole rounds, or else a broadcast."""
    if random.random() < 0.15:
        return min(random.choice(SMALL), room), extent
    grid = random.choice([each for each in _divisors(extent) if each <= room])
    rounds = random.choice([1, 1, *(each for each in _divisors(extent // grid) if each <= 4)])
    return grid, extent // grid // rounds


def _fit(
    random: Random, layout: Layout, shape: Sequence[int], values: dict[Term, int], scale: Sequence[int]
) -> None:
    """Gives each size that has no value yet one that splits the shape evenly, from the outside in."""

    def assign(size: Int, wanted: int) -> int:
        return values.setdefault(size, wanted) if isinstance(size, Term) else size

    extents = {dim: random.choice(scale) for dim in range(layout.rank)} | dict(zip(layout.kept, shape))
    levels = (
        (layout.sg_layout, layout.sg_data),
        (None, layout.inst_data),
        (layout.lane_layout, layout.lane_data),
    )
    for grids, tiles in levels:
        room = _MAX_GRID if scale is LARGE else 8
        if not tiles:
            continue
        for dim in random.sample(range(layout.rank), layout.rank):
            grid, tile = _split(random, extents[dim], room if grids else 1)
            room = max(1, room // assign(grids[dim], grid)) if grids else room
            extents[dim] = assign(tiles[dim], tile)


def _copy(random: Random, form: Question, values: dict[Term, int]) -> None:
    """Gives the second layout the sizes of the first: on the linked dimensions, and mostly on the others."""
    ours, theirs = form.layout, form.other
    assert theirs
    pairs = [(ours.kept[link.here[0]], theirs.kept[link.there[0]]) for link in form.links]
    gone = [[dim for dim in range(each.rank) if dim not in each.kept] for each in (ours, theirs)]
    pairs += zip(*gone) if random.random() < 0.7 else ()
    if ours.rank == theirs.rank and random.random() < 0.2:
        pairs = list(zip(range(ours.rank), random.sample(range(ours.rank), ours.rank)))
    for here, there in pairs:
        for name in SIZE_FIELDS if random.random() < 0.9 else ():
            if sizes := getattr(theirs, name):
                values.setdefault(sizes[there], values[getattr(ours, name)[here]])


def random_input(random: Random, form: Question, scale: Sequence[int]) -> Input:
    """Its layouts split its shapes evenly, except that now and then one size is changed at random."""
    values = {each: random.choice(scale) for each in variables(*form.shape, *form.other_shape)}
    for each in variables(*(width for link in form.links for width in link.widths)):
        values[each] = random.choice((1, 2, 2, 3, 4, 8))
    for dim in form.arguments.get("stretched", ()):
        values.update({each: max(2, values[each]) for each in variables(form.shape[dim])})
    made = Input(form, values)
    _fit(random, form.layout, list(map(made.value_of, form.shape)), values, scale)
    if form.other:
        if random.random() < 0.7:
            _copy(random, form, values)
        _fit(random, form.other, list(map(made.value_of, form.other_shape)), values, scale)
    if random.random() < (0.3 if form.hook == LAYOUT else 0.1):
        chosen = random.choice(list(values))
        value = values[chosen]
        values[chosen] = max(1, random.choice((value * 2, value * 3, value // 2, value + 1, value - 1)))
    if form.hook == LAYOUT:
        values[form.arguments["id"]] = random.randrange(2 * prod(map(made.value_of, form.layout.grid)) + 2)
    return made


def smaller(given: Input, most: int) -> list[Input]:
    """Inputs of the same form, in which one size is smaller, or a few that have a common factor are."""
    values = given.values
    reducible = [each for each in values if values[each] > Model()[each]]
    changes = [
        {each: value}
        for each in reducible
        for value in {Model()[each], values[each] // 2 or 1, values[each] - 1}
    ]
    for count in (2, 3, 4, len(reducible)):
        for chosen in (
            combinations(reducible, count) if count in (2, len(reducible)) or len(reducible) <= 7 else ()
        ):
            common = _divisors(gcd(*(values[each] for each in chosen)))[1:]
            changes += [
                {each: values[each] // factor for each in chosen} for factor in {*common[:1], *common[-1:]}
            ]
    changes.sort(key=lambda change: sum(value - values[each] for each, value in change.items()))
    made = (Input(given.form, values | change) for change in changes)
    return list(islice((each for each in made if each.is_in_scope and each.size < given.size), most))

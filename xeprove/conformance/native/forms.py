"""The forms of the inputs: questions with fixed levels, orders and slices, and with unknown sizes."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import combinations, product
from math import prod
from random import Random

from xeprove.properties.layout.forms import LEVELS, Chain, orders, unknown_layout, unknown_sizes
from xeprove.properties.relations.questions import TRANSFORMS, Link, Question, questions_about
from xeprove.smt import terms
from xeprove.xegpu.indices import known
from xeprove.xegpu.layout import Layout, Sizes

MAX_RANK = 4

# In place of a hook: the question goes to all the hooks of one layout on one shape.
LAYOUT = "layout"
PREDICATES = ("compatible", "is_transpose")
RELATIONS = (*PREDICATES, *TRANSFORMS)
# One more id to ask about, which may lie past the grid.
ID = terms.variable("id", 0)

_LEVELS_OF_PAIRS = (("subgroup",), ("lane",), ("instruction", "lane"), ("subgroup", "lane"))
_SMALL_SLICES: dict[int, list[Chain]] = {1: [()], 2: [(), ((0,),), ((1,),)]}


def layout_question(layout: Layout, shape: Sizes, id: terms.Int = ID) -> Question:
    return Question(LAYOUT, layout, shape, (), (), {"id": id})


def _layout(
    rank: int, levels: Sequence[str], order: tuple[int, ...] | None, slices: Chain, tag: str = ""
) -> Layout:
    layout = unknown_layout(rank, levels, orders(rank)[0], slices, tag)
    return replace(layout, order=order) if layout.grid else layout


def small_layouts(levels: Sequence[str], tag: str = "") -> list[Layout]:
    """Up to rank 2, with no order or with each one written, and with no slice or one."""
    layouts = (
        _layout(rank, levels, order, slices, tag)
        for rank, chains in _SMALL_SLICES.items()
        for slices, order in product(chains, [None, *orders(rank)])
    )
    return list(dict.fromkeys(layouts))


def _regroupings(layout: Layout) -> Iterator[Question]:
    """Shape casts that change two groups of dimensions at once."""
    a, b, c, d = unknown_sizes("S", range(4))
    pairs: dict[int, list[tuple[Sizes, Sizes]]] = {
        2: [((a * b, c * d), (a, b, c, d)), ((a * b, c), (a, b * c)), ((a, b * c), (a * b, c))],
        4: [((a, b, c, d), (a * b, c * d))],
    }
    for shape, source in pairs.get(len(layout.kept), ()):
        link = Link(tuple(range(len(shape))), tuple(range(len(source))))
        arguments = {"shape": list(shape), "source_shape": list(source), "dim": 0}
        yield Question("infer_shape_cast", layout, shape, source, (link,), arguments)


def forms_about(hook: str, layout: Layout, other: Layout | None = None) -> list[Question]:
    if hook == LAYOUT:
        return [layout_question(layout, unknown_sizes("S", layout.kept))]
    found = list(questions_about(hook, layout, other))
    return [*found, *_regroupings(layout)] if hook == "infer_shape_cast" else list(map(_one_split, found))


def _one_split(form: Question) -> Question:
    """Two layouts are compared under one instruction split."""
    if not (form.other and form.other.inst_data and form.layout.inst_data):
        return form
    ours, theirs = form.layout.keep(form.layout.inst_data), form.other.keep(form.other.inst_data)
    same = {theirs[link.there[0]]: ours[link.here[0]] for link in form.links}
    return form.map_sizes(lambda size: same.get(size, size))


def small_forms(hook: str) -> list[Question]:
    """Those of all small layouts, and of plain ones of the higher ranks."""
    forms = []
    for levels in _LEVELS_OF_PAIRS if hook in PREDICATES else LEVELS:
        layouts, others = (
            [*small_layouts(levels, tag), *(_layout(rank, levels, None, (), tag) for rank in (3, MAX_RANK))]
            for tag in ("", "'")
        )
        for layout in layouts:
            if layout.rank > (2 if len(levels) > 1 else 3) and hook != LAYOUT:
                continue
            alike = [each for each in others if len(each.kept) == len(layout.kept)]
            for other in alike if hook in PREDICATES else [None]:
                forms += forms_about(hook, layout, other)
    return forms


def sliced_forms(hook: str) -> list[Question]:
    """Those of each way to slice one or two dimensions off and leave two, which chance seldom draws."""
    chains: list[Chain] = [((dim,),) for dim in range(3)]
    chains += [((inner,), (outer,)) for inner in range(MAX_RANK) for outer in range(3)]
    chains += [(dims,) for dims in combinations(range(MAX_RANK), 2)]
    layouts = (_layout(2 + sum(map(len, chain)), ("subgroup",), None, chain) for chain in chains)
    return [form for layout in layouts for form in forms_about(hook, layout)]


def _random_layout(random: Random, levels: Sequence[str], kept: int, tag: str = "", least: int = 1) -> Layout:
    """Each of its slices has at least `least` dims."""
    rank, slices = kept, list[tuple[int, ...]]()
    while rank < MAX_RANK and random.random() < 0.25:
        count = random.choice([least, 1, 1, 1, 1, 1, min(2, MAX_RANK - rank), MAX_RANK - rank])
        rank += count
        slices.insert(0, tuple(random.sample(range(rank), count)))
    order = random.choice([None, None, orders(rank)[0], *random.choices(orders(rank), k=3)])
    return _layout(rank, levels, order, tuple(slices), tag)


def random_form(random: Random) -> Question:
    hook = LAYOUT if random.random() < 0.25 else random.choice(RELATIONS)
    while True:
        choices = _LEVELS_OF_PAIRS if hook in PREDICATES else LEVELS
        levels = random.choice([*choices, *choices[:2]])
        # The transforms read past the end of an empty `dims`, so what they answer for one is chance.
        rank, least = random.choice((1, 2, 2, 2, 3, 3, MAX_RANK)), 0 if hook == LAYOUT else 1
        layout = _random_layout(random, levels, rank, least=least)
        if hook in PREDICATES:
            return _random_pair(random, hook, levels, layout)
        if forms := forms_about(hook, layout):
            return random.choice(forms)


def _random_pair(random: Random, hook: str, levels: Sequence[str], layout: Layout) -> Question:
    """Unrelated layouts are hardly ever called alike, so the second mostly has the slices of the first."""
    other = _random_layout(random, levels, len(layout.kept), "'")
    if random.random() < 0.3:
        return random.choice(forms_about(hook, layout, other))
    other = _layout(layout.rank, levels, None, layout.slices, "'")
    form = random.choice(forms_about(hook, layout, other))
    moved = {layout.kept[link.here[0]]: other.kept[link.there[0]] for link in form.links}
    fitting = tuple(moved.get(dim, dim) for dim in layout.effective_order)
    order = random.choice([fitting, fitting, random.choice(orders(layout.rank))])
    return replace(form, other=form.other and replace(form.other, order=order))


def family(question: Question) -> str:
    """The kind of an input. Results are kept apart by it, so that one bug does not hide the others."""
    layouts = [each for each in (question.layout, question.other) if each]
    layout, other = question.layout, question.other
    if len({bool(each.slices) for each in layouts}) > 1:
        return "a layout and a slice"
    if layout.slices and question.hook != LAYOUT:
        return "slices"
    if other and prod(known(layout.grid)) != prod(known(other.grid)):
        return "unequal numbers of ids"
    if other and sorted(known(layout.keep(layout.tile))) != sorted(known(other.keep(other.tile))):
        return "unequal tiles"
    if layout.inst_data and layout.lane_layout and not layout.sg_layout:
        return "lanes under inst_data"
    if len([each for each in (layout.sg_layout, layout.inst_data, layout.lane_layout) if each]) > 1:
        return "several levels"
    if question.hook == LAYOUT:
        return "one level"
    if question.hook == "infer_shape_cast":
        shape, source = question.shape, question.other_shape
        if 1 in shape or 1 in source:
            return "extents of 1"
        if len(shape) > len(source) and shape[: len(source) - 1] != source[:-1]:
            return "splits of an outer dimension"
    return "written orders" if any(each.order for each in layouts) else "plain layouts"

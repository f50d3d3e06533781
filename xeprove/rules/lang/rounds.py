"""Sequences of rounds: making them, visiting them and flattening them."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, product
from math import inf

from xeprove.rules.lang.machine import GUARD, Machine
from xeprove.rules.lang.operators import known, number, sequence
from xeprove.rules.lang.values import (
    NEVER_CHANGES,
    Datum,
    List,
    RefusedError,
    Repetition,
    Rounds,
    RuleError,
    Value,
    as_data,
    is_number,
    read_only,
)
from xeprove.smt import terms
from xeprove.smt.logic import Bool, all_of, and_, eq, is_formula, ite, le, lt, settled
from xeprove.smt.rewrite import substitute, variables
from xeprove.smt.terms import Int, Term


def _counter(position: int, count: Int) -> Term:
    return terms.variable(f"round{position}", 0, max(count - 1, 0) if isinstance(count, int) else inf)


def tile_offsets(machine: Machine, shape: Value, unit: Value) -> Value:
    machine.tilings += 1
    extents, sizes = ([number(size) for size in sequence(each)] for each in (shape, unit))
    if len(extents) != len(sizes):
        raise RuleError(f"tile_offsets got a shape of rank {len(extents)} and a unit of rank {len(sizes)}")
    for extent, size in zip(extents, sizes):
        divides = and_(settled(le(1, size)), settled(le(0, extent)), eq(terms.mod(extent, size), 0))
        machine.require(divides, "the unit {} does not divide the extent {}", size, extent)
    counts = tuple(map(terms.div, extents, sizes))
    if machine.unroll:
        steps = [range(0, known(x, "this extent"), known(n, "this unit")) for x, n in zip(extents, sizes)]
        machine.make_room(known(terms.product(counts), "the number of rounds"))
        return machine.new_list(machine.new_list(map(Datum, origin)) for origin in product(*steps))
    machine.log.reads.add(GUARD)
    counters = tuple(_counter(len(machine.counters) + i, count) for i, count in enumerate(counts))
    origin = machine.new_list(
        as_data(0 if count == 1 else counter * size) for counter, count, size in zip(counters, counts, sizes)
    )
    return Rounds((Repetition(counters, counts, ((True, origin),)),))


def renamed(machine: Machine, value: Value, counters: Mapping[Term, Int]) -> Value:
    """A copy of an item, with the counters replaced."""
    machine.spend()
    if isinstance(value, Term):
        result = substitute(value, counters) if counters else value
        return result if is_formula(result) else as_data(result)
    if isinstance(value, (List, tuple)):
        items = [renamed(machine, item, counters) for item in value]
        if isinstance(value, tuple):
            return tuple(items)
        copy = machine.new_list(items)
        if value.born == NEVER_CHANGES:
            copy.born = NEVER_CHANGES
        return copy
    if is_number(value) or isinstance(value, str | None):
        return value
    raise RefusedError("only numbers and lists can be yielded")


def visit(
    machine: Machine, item: Value, body: Callable[[Value], list[Value]], names: Mapping[Term, Int]
) -> list[Value]:
    """What `body` yields for each value in an item. For a repetition it runs once, for unknown counters."""
    if not isinstance(item, Repetition):
        return body(renamed(machine, item, names))
    counts = tuple(substitute(count, names) for count in item.counts)
    counters = tuple(_counter(len(machine.counters) + i, count) for i, count in enumerate(counts))
    inner = {**names, **{old: new for old, new in zip(item.counters, counters) if old is not new}}
    outer = machine.guard, machine.counters, machine.loop_start
    machine.guard = and_(machine.guard, in_range(counters, counts))
    machine.counters += counters
    machine.log.loops.add((counters, counts))
    machine.loop_start = machine.clock + 1

    def one_round() -> Value:
        return tuple(
            each
            for guard, value in item.items
            if machine.decide(substitute(guard, inner))
            for each in visit(machine, value, body, inner)
        )

    try:
        paths = machine.paths(one_round)
    finally:
        machine.guard, machine.counters, machine.loop_start = outer
    return [
        Repetition(counters, counts, tuple((when, each) for when, outcome in paths for each in outcome.value))
    ]


def nested(machine: Machine, source: Rounds) -> Rounds:
    """The same rounds, with counters apart from those of the loops that are running.

    Counters are named by depth, so rounds that were made before a loop began have that loop's names.
    """
    if not machine.counters:
        return source
    items = (
        visit(machine, item, lambda value: [value], {}) if isinstance(item, Repetition) else [item]
        for item in source.items
    )
    return Rounds(tuple(chain.from_iterable(items)), source.iterator)


def with_label(item: Value, label: str) -> list[Value]:
    """Of a visit whose body gave pairs of a label and a value, the values that have this label."""
    if not isinstance(item, Repetition):
        return [item[1]] if item[0] == label else []
    items = tuple((guard, value) for guard, pair in item.items for value in with_label(pair, label))
    return [Repetition(item.counters, item.counts, items)]


def as_list(items: Sequence[Value]) -> Rounds:
    """Rounds that Python keeps in a list. A visit works on copies of the items, so they may not change."""
    waiting = list(items)
    while waiting:
        if isinstance(item := waiting.pop(), Repetition):
            waiting += [value for _, value in item.items]
        else:
            read_only(item)
    return Rounds(tuple(items), iterator=False)


def in_range(counters: tuple[Term, ...], counts: tuple[Int, ...]) -> Bool:
    # A known count is in the counter's own range already.
    return all_of(lt(k, n) for k, n in zip(counters, counts) if isinstance(n, Term) or n < 1)


def plain_loop(rounds: Rounds, use: str) -> Repetition:
    """The one loop of a sequence that yields once per round."""
    match rounds.items:
        case (Repetition(items=((True, value),)) as loop,) if not isinstance(value, Repetition):
            return loop
    raise RefusedError(f"{use} needs a sequence that has exactly one item per round")


def index_in(counters: tuple[Term, ...], counts: tuple[Int, ...]) -> Int:
    """The row-major position of a round."""
    index: Int = 0
    for counter, count in zip(counters, counts):
        index = index * count + counter
    return index


@dataclass(frozen=True)
class Piece:
    """One `yield`: its value for each setting of the counters around it where the guard holds."""

    guard: Bool
    counters: tuple[Term, ...]
    counts: tuple[Int, ...]
    value: Value
    # The sequence is in the order of this key. It mixes positions in the text with counters.
    key: tuple[Int, ...]
    # How many values come before this one. None when that has no closed form.
    position: Int | None


Items = tuple[tuple[Bool, Value], ...]


def length(items: Items) -> Int | None:
    """How many values the items stand for, unless that differs from round to round."""
    sizes: list[Int] = []
    for guard, item in items:
        size: Int = 1
        if isinstance(item, Repetition):
            each = length(item.items)
            if each is None or not set(item.counters).isdisjoint(variables(each)):
                return None
            size = terms.product(item.counts) * each
        sizes.append(ite(guard, size, 0))
    return terms.total(sizes)


def pieces(items: Items, around: Piece | None = None) -> Iterator[Piece]:
    around = around or Piece(True, (), (), None, (), 0)
    position = around.position
    for place, (guard, item) in enumerate(items):
        size = length(((guard, item),))
        here = Piece(
            and_(around.guard, guard), around.counters, around.counts, item, (*around.key, place), position
        )
        if isinstance(item, Repetition):
            each = length(item.items)
            start = None
            if position is not None and size is not None and each is not None:
                start = position + index_in(item.counters, item.counts) * each
            counters, counts = here.counters + item.counters, here.counts + item.counts
            yield from pieces(
                item.items, Piece(here.guard, counters, counts, None, here.key + item.counters, start)
            )
        else:
            yield here
        position = None if position is None or size is None else position + size

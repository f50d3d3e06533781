"""The built-in functions and list methods. Each takes the machine first."""

from collections.abc import Callable
from dataclasses import replace
from functools import reduce

from xeprove.results.errors import suggestion
from xeprove.rules.lang import rounds
from xeprove.rules.lang.machine import Machine
from xeprove.rules.lang.operators import (
    binary,
    equal,
    known,
    logged,
    number,
    position,
    sequence,
    stored,
    truth,
)
from xeprove.rules.lang.values import (
    List,
    Record,
    RefusedError,
    Rounds,
    RuleError,
    RuleValueError,
    Value,
    as_data,
    current,
)
from xeprove.smt import logic, terms
from xeprove.smt.terms import Int


def _len(machine: Machine, items: Value) -> Value:
    if isinstance(items, Rounds):
        return terms.product(rounds.plain_loop(items, "len").counts)
    return len(stored(items))


def _range(machine: Machine, first: Value, second: Value = None, step: Value = 1) -> Value:
    given = (0, first, step) if second is None else (first, second, step)
    start, stop, stride = (known(each, "the length of this range") for each in given)
    if stride == 0:
        raise RuleError("the step of a range is zero")
    machine.make_room(-((start - stop) // stride))
    return machine.new_range(range(start, stop, stride))


def _zip(machine: Machine, *lists: Value, strict: Value = False) -> Value:
    if len({len(sequence(each)) for each in lists}) > 1 and strict is not False:
        raise RuleValueError("the lists of a strict zip differ in length")
    return machine.new_iterator(lambda: zip(*map(current, lists)))


def _enumerate(machine: Machine, items: Value, start: Value = 0) -> Value:
    if isinstance(items, Rounds):
        loop = rounds.plain_loop(rounds.nested(machine, items), "enumerate")
        index = as_data(rounds.index_in(loop.counters, loop.counts) + number(start))
        return Rounds((replace(loop, items=((True, (index, loop.items[0][1])),)),))
    first = known(start, "the start of enumerate")
    return machine.new_iterator(lambda: enumerate(current(sequence(items)), first))


def _reversed(machine: Machine, items: Value) -> Value:
    if isinstance(items, Rounds):
        loop = rounds.plain_loop(items, "reversed")
        mirror = {counter: count - 1 - counter for counter, count in zip(loop.counters, loop.counts)}
        return Rounds((replace(loop, items=((True, rounds.renamed(machine, loop.items[0][1], mirror)),)),))
    size = len(stored(items))

    def backwards() -> Value:
        if len(items) != size:
            raise RefusedError("a list changes its length while it is reversed; reverse a copy")
        return reversed(items)

    return machine.new_iterator(backwards)


def _list(machine: Machine, items: Value = ()) -> Value:
    return rounds.as_list(items.items) if isinstance(items, Rounds) else machine.new_list(sequence(items))


def _tuple(machine: Machine, items: Value = ()) -> Value:
    return rounds.as_list(items.items) if isinstance(items, Rounds) else tuple(sequence(items))


def _sorted(machine: Machine, items: Value) -> Value:
    return machine.new_list(sorted(known(item, "an item to sort") for item in sequence(items)))


def _extreme(name: str, pick: Callable[[Int, Int], Int]) -> Callable[..., Value]:
    def function(machine: Machine, first: Value, *rest: Value) -> Value:
        items = [number(item) for item in ((first, *rest) if rest else sequence(first))]
        if not items:
            raise RuleValueError(f"{name} of an empty list")
        machine.spend(len(items))
        return reduce(lambda a, b: logged(machine, name + "({}, {})", (a, b), pick(a, b)), items)

    return function


def _fold(symbol: str, neutral: int) -> Callable[..., Value]:
    def function(machine: Machine, items: Value, start: Value = neutral) -> Value:
        machine.spend(len(sequence(items)))
        return reduce(lambda a, b: binary(machine, symbol, a, b), items, start)

    return function


def _quantifier(connect: Callable[[list[logic.Bool]], logic.Bool]) -> Callable[..., Value]:
    def function(machine: Machine, items: Value) -> Value:
        machine.spend(len(sequence(items)))
        return connect([truth(item) for item in items])

    return function


def _abs(machine: Machine, value: Value) -> Value:
    return logged(machine, "abs({})", (number(value),), logic.maximum(number(value), -number(value)))


def _replace(machine: Machine, record: Value, /, **changes: Value) -> Value:
    if not isinstance(record, Record):
        raise RuleError("replace takes a record, such as a layout")
    for name in changes:
        field(record, name)
    return Record(record.name, {**record.fields, **changes})


def field(record: Record, name: str) -> Value:
    if name not in record.fields:
        raise RuleError(f"a {record.name} has no field '{name}'{suggestion(name, record.fields)}")
    return record.fields[name]


FUNCTIONS: dict[str, Callable[..., Value]] = {
    "len": _len,
    "range": _range,
    "zip": _zip,
    "enumerate": _enumerate,
    "reversed": _reversed,
    "list": _list,
    "tuple": _tuple,
    "sorted": _sorted,
    "min": _extreme("min", logic.minimum),
    "max": _extreme("max", logic.maximum),
    "sum": _fold("+", 0),
    "prod": _fold("*", 1),
    "all": _quantifier(logic.all_of),
    "any": _quantifier(logic.any_of),
    "abs": _abs,
    "divmod": lambda machine, a, b: (binary(machine, "//", a, b), binary(machine, "%", a, b)),
    "int": lambda machine, value: number(value),
    "bool": lambda machine, value: truth(value),
    "tile_offsets": rounds.tile_offsets,
    "replace": _replace,
}


def changing(machine: Machine, items: Value, more: int = 0) -> List:
    """A list that is about to change, and to grow by `more` items."""
    if not isinstance(stored(items), List):
        raise RuleError("a tuple cannot be changed")
    machine.make_room(len(items) + more)
    machine.spend(more)
    machine.touch(items)
    result: List = items
    return result


def _index(machine: Machine, items: Value, wanted: Value) -> Value:
    for index, item in enumerate(stored(items)):
        if machine.decide(equal(machine, item, wanted)):
            return index
    raise RuleValueError("the item is not in the list")


def _count(machine: Machine, items: Value, wanted: Value) -> Value:
    return terms.total(number(equal(machine, item, wanted)) for item in stored(items))


METHODS: dict[str, Callable[..., Value]] = {
    "append": lambda machine, items, item: changing(machine, items, 1).append(item),
    "extend": lambda machine, items, more: changing(machine, items, len(sequence(more))).extend(more),
    "insert": lambda machine, items, at, item: changing(machine, items, 1).insert(
        max(-len(items), min(known(at, "this position"), len(items))), item
    ),
    "pop": lambda machine, items, at=-1: changing(machine, items).pop(position(machine, items, at)),
    "reverse": lambda machine, items: changing(machine, items).reverse(),
    "copy": _list,
    "index": _index,
    "count": _count,
}

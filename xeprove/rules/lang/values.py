"""What a rule computes with, besides integers, Booleans, strings, None and tuples."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from xeprove.smt.logic import Bool
from xeprove.smt.terms import Int, Term

Value = Any


class Place(NamedTuple):
    file: str
    line: int


class RuleError(Exception):
    """The rule is wrong as written: a wrong type, an unknown field, arguments that do not fit."""


class RuleValueError(RuleError):
    """Python would raise here too, but perhaps for other values only: a bad index, an unset name."""


class RefusedError(Exception):
    """The rule goes past a limit, or does something that the language has no meaning for."""


class Datum(int):
    """A number that comes from a size or an id, unlike one that counts dimensions.

    Only arithmetic on such numbers, and on unknowns, is emitted code that has to stay in range.
    """


def is_number(value: Value) -> bool:
    return isinstance(value, (int, Term))


def is_data(value: Value) -> bool:
    return isinstance(value, (Datum, Term))


def as_data(value: Int) -> Int:
    return value if isinstance(value, Term) else Datum(value)


class List(list[Value]):
    """A list that knows when it was made, so that a branch can tell its own lists from older ones."""

    __slots__ = ("born", "current")
    born: int
    # Set if Python has an iterator here: its items, from the lists that it runs over as they are now.
    current: Callable[[], Iterable[Value]] | None


class Range(List):
    """What `range` gives. It cannot change, and is not equal to any list."""

    __slots__ = ()


class ReadOnly(tuple[Value, ...]):
    """An argument that a hook gets as a list which it may not change."""


NEVER_CHANGES = -1


def within(value: Value) -> Iterator[Value]:
    """The value and, if it is a list or a tuple, all that it holds at any depth."""
    waiting, seen = [value], set()
    while waiting:
        yield (item := waiting.pop())
        if isinstance(item, (List, tuple)) and id(item) not in seen:
            seen.add(id(item))
            waiting += item


def read_only(value: Value) -> Value:
    """The same value, with its lists closed to change."""
    for item in within(value):
        if is_iterator(item):
            raise RefusedError("an iterator here would be used up by its first reader; wrap it in list()")
        if isinstance(item, List):
            item.born = NEVER_CHANGES
    return value


def current(items: Value) -> Value:
    return list(items.current()) if isinstance(items, List) and items.current else items


class Namespace(dict[str, Value]):
    """The variables of one call or comprehension."""

    __slots__ = ("born", "parent")
    born: int
    parent: "Namespace | None"


@dataclass(frozen=True)
class Record:
    """Named fields that a hook is given, such as a layout."""

    name: str
    fields: Mapping[str, Value]


@dataclass(frozen=True)
class Repetition:
    """Items repeated for each value of the counters, row-major. Counter i runs over [0, counts[i]).

    An item is a value or another Repetition, and is present where its guard holds.
    """

    counters: tuple[Term, ...]
    counts: tuple[Int, ...]
    items: tuple[tuple[Bool, Value], ...]


@dataclass(frozen=True)
class Rounds:
    """A sequence that is never unrolled: values and repetitions, in order."""

    items: tuple[Value, ...]
    # Python has an iterator here, and not a list.
    iterator: bool = True
    # Set for a generator, as for a List.
    current: Callable[[], Iterable[Value]] | None = field(default=None, compare=False)


def is_iterator(value: Value) -> bool:
    return value.iterator if isinstance(value, Rounds) else isinstance(value, List) and bool(value.current)


def kind(value: Value) -> str:
    if isinstance(value, Record):
        return f"a {value.name}"
    if isinstance(value, Rounds):
        return "a sequence of rounds"
    if is_number(value):
        return "a number"
    if is_iterator(value):
        return "an iterator"
    names: dict[type, str] = {List: "a list", Range: "a range", tuple: "a tuple", str: "a string"}
    return names.get(type(value), "None")

"""Joins the states that the two sides of an unknown condition leave."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from xeprove.rules.lang.values import (
    List,
    Namespace,
    Range,
    Record,
    Repetition,
    Rounds,
    Value,
    as_data,
    is_data,
    is_number,
)
from xeprove.smt.logic import Bool, choose, is_formula, ite
from xeprove.smt.rewrite import variables

Mutable = List | Namespace
# The contents that a path gave to lists and scopes older than itself, by identity.
Writes = dict[int, tuple[Mutable, Value]]


class UnmergeableError(Exception):
    """No one state stands for both sides, so they go on as separate paths."""


@dataclass(slots=True)
class PathState:
    value: Value
    writes: Writes


def as_int(value: Value) -> Value:
    if isinstance(value, bool):
        return int(value)
    return ite(value, 1, 0) if is_formula(value) else value


class Merger:
    """Builds `left if condition else right`. Lists made after `since` belong to the branches."""

    def __init__(self, condition: Bool, since: int, new_list: Callable[[Sequence[Value]], List]) -> None:
        self.condition = condition
        self.since = since
        self.new_list = new_list
        self._lists: dict[int, tuple[List, List, List]] = {}

    def outcomes(self, left: PathState, right: PathState) -> PathState:
        writes: Writes = {}
        for key, (target, _) in (left.writes | right.writes).items():
            a, b = (side.writes.get(key, (target, target))[1] for side in (left, right))
            writes[key] = target, (self._fields(a, b) if isinstance(target, Namespace) else self._items(a, b))
        return PathState(self.values(left.value, right.value), writes)

    def values(self, a: Value, b: Value) -> Value:
        if a is b:
            return a
        if is_formula(a) and is_formula(b):
            return choose(self.condition, a, b)
        if is_number(a) and is_number(b):
            number = ite(self.condition, as_int(a), as_int(b))
            return as_data(number) if is_data(a) or is_data(b) else number
        match a, b:
            case Range(), Range() if a == b:
                return a
            case List(), List():
                return self._list(a, b)
            case tuple(), tuple():
                return tuple(self._items(a, b))
            case str(), str() if a == b:
                return a
            case Record(), Record() if a.name == b.name:
                return Record(a.name, self._fields(a.fields, b.fields))
            case Rounds(), Rounds():
                return Rounds(self.values(a.items, b.items), a.iterator or b.iterator)
            # The condition may be about a running loop whose counters have the same names.
            case Repetition(), Repetition() if a.counters == b.counters and set(a.counters).isdisjoint(
                variables(self.condition)
            ):
                return Repetition(a.counters, self.values(a.counts, b.counts), self.values(a.items, b.items))
        raise UnmergeableError

    def _items(self, a: Sequence[Value], b: Sequence[Value]) -> list[Value]:
        if len(a) != len(b):
            raise UnmergeableError
        return list(map(self.values, a, b))

    def _fields(self, a: Value, b: Value) -> dict[str, Value]:
        if a.keys() != b.keys():
            raise UnmergeableError
        return {name: self.values(a[name], b[name]) for name in a}

    def _list(self, a: List, b: List) -> List:
        # A merged list is a new one, so it may stand only for lists that nothing else can reach.
        if known := self._lists.get(id(a)) or self._lists.get(id(b)):
            if known[0] is a and known[1] is b:
                return known[2]
            raise UnmergeableError
        if min(a.born, b.born) < self.since or a.current or b.current:
            raise UnmergeableError
        # Lists of dimension numbers are of use only while they are known.
        if any(type(x) is type(y) is int and x != y for x, y in zip(a, b)):
            raise UnmergeableError
        merged = self.new_list(a)
        self._lists[id(a)] = self._lists[id(b)] = a, b, merged
        merged[:] = self._items(a, b)
        return merged

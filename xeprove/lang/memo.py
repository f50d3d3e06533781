"""Remembers calls, since a region repeats the same ones on each of its paths."""

from collections.abc import Callable, Hashable
from typing import Any

from xeprove.lang.machine import Machine, Paths
from xeprove.lang.merging import Outcome
from xeprove.lang.values import List, Record, Rounds, Value

_MAX_ITEMS = 500


class _TooBigError(Exception):
    pass


def _frozen(value: Value, lists: dict[int, tuple[int, List]], room: list[int]) -> Any:
    """The value as a key. Its lists are noted, and one met again is named by its number."""
    room[0] -= 1
    if room[0] < 0 or isinstance(value, Rounds):
        raise _TooBigError
    if isinstance(value, List):
        if id(value) in lists:
            return "again", lists[id(value)][0]
        lists[id(value)] = len(lists), value
    if isinstance(value, List | tuple):
        return type(value), *[_frozen(item, lists, room) for item in value]
    if isinstance(value, Record):
        return value.name, *[(name, _frozen(item, lists, room)) for name, item in value.fields.items()]
    return type(value), value


class Memo:
    def __init__(self, machine: Machine) -> None:
        self.machine = machine
        self._known: dict[Hashable, tuple[list[List], Paths]] = {}

    def paths(self, name: str, arguments: Value, body: Callable[[], Value]) -> Paths:
        """The paths of a call. One that changed nothing is not run again under the same guard."""
        lists: dict[int, tuple[int, List]] = {}
        try:
            key = name, self.machine.guard, self.machine.counters, _frozen(arguments, lists, [_MAX_ITEMS])
        except _TooBigError:
            return self.machine.paths(body)
        given = [each for _, each in lists.values()]
        if key in self._known:
            before, paths = self._known[key]
            return self._copied(paths, before, given)
        paths = self.machine.paths(body)
        if not any(outcome.writes for _, outcome in paths):
            try:
                _frozen(tuple(outcome.value for _, outcome in paths), {}, [_MAX_ITEMS])
            except _TooBigError:
                return paths
            self._known[key] = given, self._copied(paths, given, given)
        return paths

    def _copied(self, paths: Paths, old: list[List], new: list[List]) -> Paths:
        """Fresh copies of the lists that the call made. Those it was given stay the caller's own."""
        copies = {id(a): b for a, b in zip(old, new)}

        def copy(value: Value) -> Value:
            if isinstance(value, List):
                if id(value) not in copies:
                    copies[id(value)] = made = self.machine.new_list()
                    made.extend(map(copy, value))
                return copies[id(value)]
            if isinstance(value, Record):
                return Record(value.name, {name: copy(item) for name, item in value.fields.items()})
            return tuple(map(copy, value)) if isinstance(value, tuple) else value

        return [(when, Outcome(copy(outcome.value), {})) for when, outcome in paths]

"""Remembers calls, since a region repeats the same ones on each of its paths."""

from collections.abc import Callable, Hashable
from contextlib import suppress
from typing import Any

from xeprove.rules.lang.joins import PathState
from xeprove.rules.lang.machine import Machine, Paths
from xeprove.rules.lang.values import List, Range, Record, Rounds, Value

_MAX_ITEMS, _MAX_KNOWN = 500, 20_000
# Making a key costs about this many steps.
_COSTLY = 150


class _TooBigError(Exception):
    pass


def _is_plain(value: Value, depth: int = 2) -> bool:
    if isinstance(value, List):
        return depth > 0 and len(value) <= 32 and all(_is_plain(item, depth - 1) for item in value)
    return type(value) is int


def _frozen(value: Value, lists: dict[int, tuple[int, List]], room: list[int]) -> Any:
    """The value as a key. Its lists are noted, and one met again is named by its number."""
    room[0] -= 1
    if room[0] < 0 or isinstance(value, Rounds) or (isinstance(value, List) and value.current):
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


Known = dict[Hashable, tuple[list[List], Paths]]


class Memo:
    """`lasting` keeps, from one evaluation to the next, the calls that see only dimension numbers."""

    def __init__(self, machine: Machine, lasting: Known) -> None:
        self.machine = machine
        self._lasting = lasting
        self._known: Known = {}
        self._costly: set[str] = set()

    def paths(self, name: str, arguments: tuple[tuple[str, Value], ...], body: Callable[[], Value]) -> Paths:
        """The paths of a call. One that changed nothing is not run again under the same guard."""
        machine = self.machine
        plain = all(_is_plain(value) for _, value in arguments)
        if not plain and name not in self._costly:
            before = machine.steps_left
            paths = machine.paths(body)
            if before - machine.steps_left > _COSTLY:
                self._costly.add(name)
            return paths
        lists: dict[int, tuple[int, List]] = {}
        try:
            key = name, plain or (machine.guard, machine.counters), _frozen(arguments, lists, [_MAX_ITEMS])
        except _TooBigError:
            return machine.paths(body)
        known, given = self._lasting if plain else self._known, [each for _, each in lists.values()]
        if key in known:
            old, paths = known[key]
            return self._copied(paths, old, given)
        tilings = machine.tilings
        paths = machine.paths(body)
        # A call that visits rounds logs them, and the log belongs to one evaluation.
        quiet = paths and machine.tilings == tilings
        if (
            (quiet or not plain)
            and len(known) < _MAX_KNOWN
            and not any(outcome.writes for _, outcome in paths)
        ):
            with suppress(_TooBigError):
                _frozen(tuple(outcome.value for _, outcome in paths), {}, [_MAX_ITEMS])
                known[key] = given, self._copied(paths, given, given)
        return paths

    def _copied(self, paths: Paths, old: list[List], new: list[List]) -> Paths:
        """Fresh copies of the lists that the call made. Those it was given stay the caller's own."""
        copies = {id(a): b for a, b in zip(old, new)}

        def copy(value: Value) -> Value:
            if isinstance(value, List) and not isinstance(value, Range):
                if id(value) not in copies:
                    copies[id(value)] = made = self.machine.new_list()
                    made.extend(map(copy, value))
                return copies[id(value)]
            if isinstance(value, Record):
                return Record(value.name, {name: copy(item) for name, item in value.fields.items()})
            return tuple(map(copy, value)) if isinstance(value, tuple) else value

        return [(when, PathState(copy(outcome.value), {})) for when, outcome in paths]

"""Remembers calls, since paths and evaluations repeat the same ones again and again.

A call that changed no list is known by its arguments. Of a record, only the fields that the call read
count, and the guard counts only if the call looked at it.
"""

from collections.abc import Callable, Hashable, Iterable
from contextlib import suppress
from typing import NamedTuple

from xeprove.rules.lang.joins import PathState
from xeprove.rules.lang.machine import GUARD, Log, Machine, Paths
from xeprove.rules.lang.values import NEVER_CHANGES, Datum, List, Record, Rounds, Value
from xeprove.smt.terms import Term

_MAX_ITEMS, _MAX_KNOWN = 500, 100_000
_SCALARS = frozenset({int, bool, Datum, Term, str, type(None)})


class _NoKeyError(Exception):
    """The value is too large to be a key, or holds an iterator or rounds."""


class _Freezer:
    """Turns values into keys. It notes their lists, and names one that it meets again by its number."""

    def __init__(self, lists: Iterable[List] = ()) -> None:
        self.lists = list(lists)
        self.has_record = False
        self._numbers = {id(each): number for number, each in enumerate(self.lists)}
        self._room = _MAX_ITEMS

    def frozen(self, value: Value) -> Hashable:
        kind: type = type(value)
        if kind in _SCALARS:
            return kind, value
        if isinstance(value, Record):
            self.has_record = True
            return value.name, tuple(value.fields), self.frozen(tuple(value.fields.values()))
        if isinstance(value, List):
            if value.current:
                raise _NoKeyError
            if id(value) in self._numbers:
                return self._numbers[id(value)]
            self._numbers[id(value)] = len(self.lists)
            self.lists.append(value)
        elif isinstance(value, Rounds) or not isinstance(value, tuple):
            raise _NoKeyError
        self._room -= 1 + len(value)
        if self._room < 0:
            raise _NoKeyError
        kinds = tuple(map(type, value))
        if _SCALARS.issuperset(kinds):
            return kind, kinds, tuple(value)
        return kind, tuple(map(self.frozen, value))


class _Call(NamedTuple):
    # The lists that it was given, which its results may refer to.
    given: list[List]
    paths: Paths
    log: Log


class KnownCalls:
    """Calls by function and plain arguments, then by the names of what else they read, then by its values."""

    def __init__(self) -> None:
        self.calls: dict[Hashable, dict[tuple[str, ...], dict[Hashable, _Call]]] = {}
        self._count = 0

    def add(self, key: Hashable, names: tuple[str, ...], values: Hashable, call: _Call) -> None:
        self._count += 1
        if self._count % _MAX_KNOWN == 0:
            self.calls.clear()
        self.calls.setdefault(key, {}).setdefault(names, {})[values] = call


class Memo:
    """`lasting` keeps calls from one evaluation to the next, except those that ask for rounds."""

    def __init__(self, machine: Machine, lasting: KnownCalls) -> None:
        self.machine = machine
        self._lasting = lasting
        self._with_rounds = KnownCalls()

    def paths(self, name: str, arguments: dict[str, Value], body: Callable[[], Value]) -> Paths:
        machine, freezer = self.machine, _Freezer()
        records = [each for each in arguments.values() if isinstance(each, Record)]
        try:
            frozen = [
                (each.name, *each.fields) if isinstance(each, Record) else freezer.frozen(each)
                for each in arguments.values()
            ]
            key = (name, *arguments, *frozen)
            for known in (self._lasting, self._with_rounds):
                for names, calls in known.calls.get(key, {}).items():
                    values, given = self._read(names, records, freezer)
                    if (call := calls.get(values)) is not None:
                        if known is self._with_rounds:
                            machine.tilings += 1
                        machine.log.extend(call.log)
                        return self._copied(call.paths, call.given, given)
        except _NoKeyError:
            return machine.paths(body)

        outer, log, tilings = machine.log, Log.empty(), machine.tilings
        machine.log = log
        try:
            paths = machine.paths(body)
        finally:
            machine.log = outer
            outer.extend(log)
        if paths and not any(outcome.writes for _, outcome in paths):
            with suppress(_NoKeyError):
                results = _Freezer()
                results.frozen(tuple(outcome.value for _, outcome in paths))
                # A record that is returned may carry fields that nothing has read yet.
                carried = {name for each in records for name in each.fields} if results.has_record else ()
                names = tuple(sorted(log.reads.union(carried)))
                values, given = self._read(names, records, freezer)
                known = self._lasting if machine.tilings == tilings else self._with_rounds
                known.add(key, names, values, _Call(given, self._copied(paths, given, given), log))
        return paths

    def _read(
        self, names: tuple[str, ...], records: list[Record], arguments: _Freezer
    ) -> tuple[Hashable, list[List]]:
        """The values of these fields as a key, and the lists of the other arguments followed by theirs."""
        context = self.machine.context if GUARD in names else None
        if not records:
            return context, arguments.lists
        freezer = _Freezer(arguments.lists)
        values = [freezer.frozen(each.fields.get(name)) for each in records for name in names]
        return (context, *values), freezer.lists

    def _copied(self, paths: Paths, old: list[List], new: list[List]) -> Paths:
        """Fresh copies of the lists that the call made. Those it was given stay the caller's own."""
        copies = dict(zip(map(id, old), new))

        def copy(value: Value) -> Value:
            if type(value) in _SCALARS:
                return value
            if isinstance(value, List):
                if id(value) not in copies and value.born != NEVER_CHANGES:
                    is_flat = _SCALARS.issuperset(map(type, value))
                    copies[id(value)] = made = self.machine.new_list(value)
                    if not is_flat:
                        made[:] = map(copy, value)
                return copies.get(id(value), value)
            if isinstance(value, Record):
                return Record(value.name, {name: copy(item) for name, item in value.fields.items()})
            return tuple(map(copy, value))

        return [(when, PathState(copy(outcome.value), {})) for when, outcome in paths]

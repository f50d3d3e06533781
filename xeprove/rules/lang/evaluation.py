"""Evaluates a function or an expression of the rule language for the layers above."""

import ast
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

from xeprove.results.errors import InputError, suggestion
from xeprove.rules.lang.interpreter import RuleInterpreter
from xeprove.rules.lang.joins import as_int
from xeprove.rules.lang.machine import GUARD, WHOLE_RECORDS, ArithmeticStep, Hazard, Loop, Machine
from xeprove.rules.lang.memo import KnownCalls
from xeprove.rules.lang.operators import truth
from xeprove.rules.lang.rounds import Piece, length, pieces
from xeprove.rules.lang.syntax import Definition, parse_expression
from xeprove.rules.lang.values import (
    NEVER_CHANGES,
    Datum,
    Place,
    ReadOnly,
    Record,
    RefusedError,
    Repetition,
    Rounds,
    RuleError,
    Value,
    is_number,
)
from xeprove.smt.logic import Bool, all_of, and_, any_of, ite
from xeprove.smt.terms import Int, Term, TooLargeError

_MAX_NESTING = 32


@dataclass(frozen=True)
class Evaluation:
    """What a call gives. Lists have become tuples."""

    name: str
    place: Place
    # The results that could not be merged, under conditions that exclude each other. The
    # conditions cover every case that is `safe`.
    paths: tuple[tuple[Bool, Value], ...]
    hazards: tuple[Hazard, ...]
    operations: tuple[ArithmeticStep, ...]
    # The fields of records that were looked at. The others had no effect.
    reads: frozenset[str]
    # The loops over rounds that ran.
    loops: frozenset[Loop]
    # Whether it compared two records as wholes, and so looked at fields that its text does not name.
    compares_records: bool
    _starts: dict[int, list[tuple[Bool, list[Piece], Int | None]]] = field(
        default_factory=dict, init=False, compare=False, repr=False
    )

    @cached_property
    def safe(self) -> Bool:
        """No divisor is zero, every unit divides its extent and every assertion holds."""
        return all_of(hazard.safe for hazard in self.hazards)

    @cached_property
    def results(self) -> tuple[tuple[Bool, Int], ...]:
        """The distinct results of its arithmetic, each after the guard under which it is computed."""
        return tuple({(each.guard, each.result): None for each in self.operations})

    def wrong(self, expected: str) -> InputError:
        return InputError(f"{self.name} must return {expected}", *self.place)

    def holds(self) -> Bool:
        """A predicate's answer. One that meets a hazard has not said yes."""
        return self._answer

    @cached_property
    def _answer(self) -> Bool:
        if not all(is_number(value) for _, value in self.paths):
            raise self.wrong("True or False on every path")
        return and_(self.safe, any_of(and_(when, truth(value)) for when, value in self.paths))

    def numbers(self, count: int) -> tuple[Int, ...]:
        """A result that is always a list of `count` numbers. It means nothing unless `safe`."""
        result: tuple[Int, ...] | None = None
        for when, value in self.paths:
            each = self._numbers(value, count, f"a list of {count} numbers")
            result = each if result is None else tuple(ite(when, a, b) for a, b in zip(each, result))
        return (0,) * count if result is None else result

    def starts(self, rank: int) -> list[tuple[Bool, list[Piece], Int | None]]:
        """A result that is a sequence of points: each path's condition, pieces and length."""
        if rank not in self._starts:
            self._starts[rank] = self._read_starts(rank)
        return self._starts[rank]

    def _read_starts(self, rank: int) -> list[tuple[Bool, list[Piece], Int | None]]:
        expected = f"tile starts, each a list of {rank} numbers"
        found = []
        for when, value in self.paths:
            if not isinstance(value, (Rounds, tuple)):
                raise self.wrong(expected)
            items = tuple((True, item) for item in (value.items if isinstance(value, Rounds) else value))
            each = [
                replace(piece, value=self._numbers(piece.value, rank, expected)) for piece in pieces(items)
            ]
            found.append((when, each, length(items)))
        return found

    def _numbers(self, value: Value, count: int, expected: str) -> tuple[Int, ...]:
        if not isinstance(value, tuple) or len(value) != count or not all(map(is_number, value)):
            raise self.wrong(expected)
        return tuple(map(as_int, value))


def _inward(machine: Machine, value: Value) -> Value:
    """An argument as the rule sees it: each sequence becomes a new list."""
    if isinstance(value, (list, tuple)):
        made = machine.new_list([x if isinstance(x, (Term, int)) else _inward(machine, x) for x in value])
        if isinstance(value, ReadOnly):
            made.born = NEVER_CHANGES
        return made
    if isinstance(value, Record):
        return Record(value.name, {name: _inward(machine, item) for name, item in value.fields.items()})
    return value


def _outward(machine: Machine, value: Value, depth: int = 0) -> Value:
    """A result as the caller sees it: each list becomes a tuple."""
    if isinstance(value, Datum):
        return int(value)
    if not isinstance(value, (list, tuple, Record, Rounds, Repetition)):
        return value
    machine.spend()
    if depth > _MAX_NESTING:
        raise RefusedError("the result is nested too deeply")

    def inner(item: Value) -> Value:
        return _outward(machine, item, depth + 1)

    if isinstance(value, Record):
        machine.log.reads.update(value.fields)
        return Record(value.name, {name: inner(item) for name, item in value.fields.items()})
    if isinstance(value, Rounds):
        return Rounds(inner(value.items))
    if isinstance(value, Repetition):
        return Repetition(value.counters, inner(value.counts), inner(value.items))
    return tuple(map(inner, value))


def _evaluate(definition: Definition, machine: Machine, body: Callable[[], Value]) -> Evaluation:
    place = machine.position = Place(definition.file, definition.line)
    try:
        paths = tuple((when, _outward(machine, outcome.value)) for when, outcome in machine.paths(body))
    except (RuleError, RefusedError, TooLargeError) as error:
        raise InputError(str(error), *machine.place) from None
    except RecursionError:
        raise InputError("calls, conditions or lists are nested too deeply", *machine.place) from None
    log = machine.log
    reads = frozenset(log.reads - {GUARD, WHOLE_RECORDS})
    met = tuple(log.hazards), tuple(log.operations), reads, frozenset(log.loops)
    return Evaluation(definition.name, place, paths, *met, WHOLE_RECORDS in log.reads)


def evaluate_call(
    definitions: Mapping[str, Definition],
    name: str,
    arguments: tuple[Value, ...],
    unroll: bool,
    lasting: KnownCalls,
) -> Evaluation:
    machine = Machine(unroll)
    interpreter = RuleInterpreter(machine, definitions, lasting)
    return _evaluate(
        definitions[name], machine, lambda: interpreter.call(name, _inward(machine, arguments), {})
    )


def evaluate_expression(text: str, names: Mapping[str, Int]) -> Evaluation:
    """An expression over the given names. Its errors have no place; the caller adds one."""
    definition = parse_expression(text)
    for name in (*definition.calls, *definition.reads):
        if name not in names or name in definition.calls:
            raise InputError(f"'{name}' is not among the `params`{suggestion(name, names)}")
    machine = Machine(unroll=False)

    def body() -> Value:
        scope = machine.new_scope()
        scope.update(names)
        assert isinstance(definition.node, ast.expr)
        return RuleInterpreter(machine, {}, KnownCalls()).value(definition.node, scope)

    return _evaluate(definition, machine, body)

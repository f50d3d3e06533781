"""Evaluates expressions."""

import ast
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from inspect import signature

from xeprove.rules.lang import operators, rounds
from xeprove.rules.lang.functions import FUNCTIONS, METHODS, changing, field
from xeprove.rules.lang.iterators import generated, refresh
from xeprove.rules.lang.machine import Machine
from xeprove.rules.lang.operators import SYMBOLS, binary, known, logged, number, sequence, stored, truth
from xeprove.rules.lang.syntax import free_names
from xeprove.rules.lang.values import (
    Datum,
    List,
    Namespace,
    Range,
    Record,
    RefusedError,
    Repetition,
    Rounds,
    RuleError,
    RuleValueError,
    Value,
    is_iterator,
    kind,
    within,
)
from xeprove.smt import logic
from xeprove.smt.logic import Bool
from xeprove.smt.terms import Term

_SPENT = object()
_NEVER_ITERATORS = frozenset({int, Datum, Term, Record})


def _owner(name: str, scope: Namespace | None) -> Namespace | None:
    while scope is not None and name not in scope:
        scope = scope.parent
    return scope


class Expressions(ABC):
    def __init__(self, machine: Machine) -> None:
        self.machine = machine
        self.file = ""

    @abstractmethod
    def lookup(self, name: str, scope: Namespace) -> Value: ...

    @abstractmethod
    def call(self, name: str, arguments: list[Value], keywords: dict[str, Value]) -> Value: ...

    def at(self, node: ast.expr | ast.stmt) -> None:
        self.machine.position = self.file, node.lineno

    def value(self, node: ast.expr, scope: Namespace) -> Value:
        # The next statement or list holds this step against the limit.
        self.machine.steps_left -= 1
        return _EVALUATORS[type(node)](self, node, scope)

    def builtin(
        self, name: str, function: Callable[..., Value], *arguments: Value, **keywords: Value
    ) -> Value:
        try:
            return function(self.machine, *arguments, **keywords)
        except TypeError:
            try:
                signature(function).bind(self.machine, *arguments, **keywords)
            except TypeError as error:
                raise RuleError(f"{name}(): {error}") from None
            raise

    def assign(self, target: ast.expr, value: Value, scope: Namespace) -> None:
        self.at(target)
        if type(value) not in _NEVER_ITERATORS:
            refresh(value)
        if isinstance(target, ast.Name):
            self.machine.touch(scope)
            scope[target.id] = value
        elif isinstance(target, ast.Subscript):
            self.store(self.value(target.value, scope), self.subscript(target, scope), value)
        else:
            assert isinstance(target, ast.Tuple | ast.List)
            self._unpack(target.elts, list(sequence(value)), scope)

    def subscript(self, node: ast.Subscript, scope: Namespace) -> Value:
        """What stands in the brackets: a number or a slice."""
        index = (
            self._span(node.slice, scope)
            if isinstance(node.slice, ast.Slice)
            else self.value(node.slice, scope)
        )
        self.at(node)
        return index

    def load(self, items: Value, index: Value) -> Value:
        if not isinstance(index, slice):
            return operators.element(self.machine, stored(items), index)
        part = stored(items)[index]
        if isinstance(items, Range):
            return self.machine.new_range(part)
        return part if isinstance(items, tuple) else self.machine.new_list(part)

    def store(self, items: Value, index: Value, value: Value) -> None:
        if not isinstance(index, slice):
            position = operators.position(self.machine, items, index)
            changing(self.machine, items)[position] = value
            return
        new = list(sequence(value))
        try:
            changing(self.machine, items, len(new))[index] = new
        except ValueError as error:
            raise RuleError(str(error)) from None

    def _unpack(self, targets: list[ast.expr], items: list[Value], scope: Namespace) -> None:
        for star, target in enumerate(targets):
            if type(target) is ast.Starred and len(items) >= len(targets) - 1:
                end = len(items) - (len(targets) - star - 1)
                items[star:end] = [self.machine.new_list(items[star:end])]
        if len(items) != len(targets):
            raise RuleValueError(f"cannot unpack {len(items)} values into {len(targets)} names")
        for target, item in zip(targets, items):
            self.assign(target.value if isinstance(target, ast.Starred) else target, item, scope)

    def _either(self, condition: Bool, then: Callable[[], Value], otherwise: Callable[[], Value]) -> Value:
        if not isinstance(condition, Term):
            return then() if condition else otherwise()
        return self.machine.merged(lambda: then() if self.machine.decide(condition) else otherwise())

    def _Constant(self, node: ast.Constant, scope: Namespace) -> Value:
        return node.value

    def _Name(self, node: ast.Name, scope: Namespace) -> Value:
        owner = scope if node.id in scope else _owner(node.id, scope.parent)
        self.machine.position = self.file, node.lineno
        value = self.lookup(node.id, scope) if owner is None else owner[node.id]
        if type(value) in _NEVER_ITERATORS or (
            type(value) is List and value.current is None and _NEVER_ITERATORS.issuperset(map(type, value))
        ):
            return value
        if value is _SPENT:
            raise RefusedError(f"'{node.id}' is an iterator that has been used already; wrap it in list()")
        # A list that holds an iterator is used up with it.
        if owner is not None and any(map(is_iterator, within(value))):
            if owner.born < self.machine.loop_start:
                raise RefusedError(
                    f"'{node.id}' is an iterator, which one round would use up; wrap it in list()"
                )
            refresh(value)
            self.machine.touch(owner)
            owner[node.id] = _SPENT
        return value

    def _items(self, nodes: list[ast.expr], scope: Namespace) -> list[Value]:
        items: list[Value] = []
        for node in nodes:
            if isinstance(node, ast.Starred):
                items += sequence(self.value(node.value, scope))
                self.machine.make_room(len(items))
            else:
                items.append(self.value(node, scope))
        return items

    def _List(self, node: ast.List, scope: Namespace) -> Value:
        return self.machine.new_list(self._items(node.elts, scope))

    def _Tuple(self, node: ast.Tuple, scope: Namespace) -> Value:
        return tuple(self._items(node.elts, scope))

    def _BinOp(self, node: ast.BinOp, scope: Namespace) -> Value:
        left, right = self.value(node.left, scope), self.value(node.right, scope)
        self.at(node)
        return binary(self.machine, SYMBOLS[type(node.op)], left, right)

    def _UnaryOp(self, node: ast.UnaryOp, scope: Namespace) -> Value:
        operand = self.value(node.operand, scope)
        self.at(node)
        if isinstance(node.op, ast.Not):
            return logic.not_(truth(operand))
        x = number(operand)
        if isinstance(node.op, ast.UAdd):
            return x
        template, result = ("-({})", -x) if isinstance(node.op, ast.USub) else ("~{}", -x - 1)
        return logged(self.machine, template, (x,), result)

    def _BoolOp(self, node: ast.BoolOp, scope: Namespace, first: int = 0) -> Value:
        left = self.value(node.values[first], scope)
        if first == len(node.values) - 1:
            return left
        stop_on = isinstance(node.op, ast.Or)
        stops = truth(left) if stop_on else logic.not_(truth(left))
        result = stop_on if logic.is_formula(left) else left
        return self._either(stops, lambda: result, lambda: self._BoolOp(node, scope, first + 1))

    def _Compare(self, node: ast.Compare, scope: Namespace) -> Value:
        def chain(left: Value, link: int) -> Value:
            right = self.value(node.comparators[link], scope)
            self.at(node)
            holds = operators.compare(self.machine, node.ops[link], left, right)
            if link == len(node.ops) - 1:
                return holds
            return self._either(holds, lambda: chain(right, link + 1), lambda: False)

        return chain(self.value(node.left, scope), 0)

    def _IfExp(self, node: ast.IfExp, scope: Namespace) -> Value:
        condition = truth(self.value(node.test, scope))
        return self._either(
            condition, lambda: self.value(node.body, scope), lambda: self.value(node.orelse, scope)
        )

    def _Attribute(self, node: ast.Attribute, scope: Namespace) -> Value:
        record = self.value(node.value, scope)
        self.at(node)
        if not isinstance(record, Record):
            raise RuleError(f"{kind(record)} has no field '{node.attr}'")
        self.machine.log.reads.add(node.attr)
        return field(record, node.attr)

    def _span(self, node: ast.Slice, scope: Namespace) -> slice:
        ends = (
            None if end is None else self.value(end, scope) for end in (node.lower, node.upper, node.step)
        )
        span = slice(*(None if end is None else known(end, "the end of this slice") for end in ends))
        if span.step == 0:
            raise RuleError("the step of a slice is zero")
        return span

    def _Subscript(self, node: ast.Subscript, scope: Namespace) -> Value:
        return self.load(self.value(node.value, scope), self.subscript(node, scope))

    def _Call(self, node: ast.Call, scope: Namespace) -> Value:
        if isinstance(node.func, ast.Attribute):
            arguments = self._items([node.func.value, *node.args], scope)
            self.at(node)
            return self.builtin(node.func.attr, METHODS[node.func.attr], *arguments)
        assert isinstance(node.func, ast.Name)
        name = node.func.id
        if name in ("all", "any") and len(node.args) == 1 and isinstance(node.args[0], ast.GeneratorExp):
            return self._short_circuit(node.args[0], scope, stop_on=name == "any")
        arguments = self._items(node.args, scope)
        keywords = {str(keyword.arg): self.value(keyword.value, scope) for keyword in node.keywords}
        self.at(node)
        if name in FUNCTIONS:
            return self.builtin(name, FUNCTIONS[name], *arguments, **keywords)
        return self.call(name, arguments, keywords)

    def _bindings(
        self, clauses: list[ast.comprehension], scope: Namespace
    ) -> Iterator[tuple[Namespace, list[ast.expr]]]:
        """The scope of each item of a generator expression, and the conditions still to test."""
        first, *rest = clauses
        for item in sequence(self.value(first.iter, scope)):
            inner = self.machine.new_scope(scope)
            self.assign(first.target, item, inner)
            if not rest:
                yield inner, first.ifs
            elif self._passes(first.ifs, inner):
                yield from self._bindings(rest, inner)

    def _passes(self, conditions: list[ast.expr], scope: Namespace) -> bool:
        return all(self.machine.decide(truth(self.value(each, scope))) for each in conditions)

    def _short_circuit(self, node: ast.GeneratorExp, scope: Namespace, stop_on: bool) -> Bool:
        """`all` or `any`: an item is evaluated only where the ones before it left the answer open."""
        still_open: Bool = True
        for inner, conditions in self._bindings(node.generators, scope):

            def goes_on(inner: Namespace = inner, conditions: list[ast.expr] = conditions) -> Bool:
                if not self._passes(conditions, inner):
                    return True
                holds = truth(self.value(node.elt, inner))
                return logic.not_(holds) if stop_on else holds

            still_open = self._either(still_open, lambda: self.machine.merged(goes_on), lambda: False)
            if still_open is False:
                break
        return logic.not_(still_open) if stop_on else still_open

    def _comprehend(self, node: ast.ListComp | ast.GeneratorExp, depth: int, scope: Namespace) -> list[Value]:
        if depth == len(node.generators):
            return [self.value(node.elt, scope)]
        clause = node.generators[depth]

        def body(item: Value) -> list[Value]:
            inner = self.machine.new_scope(scope)
            self.assign(clause.target, item, inner)
            return self._comprehend(node, depth + 1, inner) if self._passes(clause.ifs, inner) else []

        source = self.value(clause.iter, scope)
        if isinstance(source, Rounds):
            return [each for item in source.items for each in rounds.visit(self.machine, item, body, {})]
        return [each for item in sequence(source) for each in body(item)]

    def _ListComp(self, node: ast.ListComp, scope: Namespace) -> Value:
        items = self._comprehend(node, 0, scope)
        if any(isinstance(item, Repetition) for item in items):
            return rounds.as_list(items)
        return self.machine.new_list(items)

    def _GeneratorExp(self, node: ast.GeneratorExp, scope: Namespace) -> Value:
        def read(name: ast.Name) -> Value:
            owner = _owner(name.id, scope)
            value = None if owner is None else owner[name.id]
            return None if value is _SPENT or is_iterator(value) else value

        # Python works out the first iterable at once, so its names may be given other values later.
        early = free_names(node.generators[0].iter)
        fixed, late = list(map(read, early)), [name for name in free_names(node) if name not in early]
        return generated(
            self.machine, lambda: self._comprehend(node, 0, scope), lambda: [*fixed, *map(read, late)]
        )


_EVALUATORS: dict[type[ast.expr], Callable[..., Value]] = {
    kind: vars(Expressions)[f"_{kind.__name__}"]
    for kind in ast.expr.__subclasses__()
    if f"_{kind.__name__}" in vars(Expressions)
}

"""Runs statements and calls."""

import ast
from collections.abc import Mapping, Sequence
from itertools import count

from xeprove.rules.lang import rounds
from xeprove.rules.lang.collectors import Addition, additions, collected_by
from xeprove.rules.lang.expressions import Expressions
from xeprove.rules.lang.functions import changing
from xeprove.rules.lang.iterators import generated, refresh
from xeprove.rules.lang.machine import Machine
from xeprove.rules.lang.memo import KnownCalls, Memo
from xeprove.rules.lang.operators import SYMBOLS, binary, sequence, truth
from xeprove.rules.lang.syntax import Definition, assigned_names
from xeprove.rules.lang.values import (
    List,
    Namespace,
    RefusedError,
    Repetition,
    Rounds,
    RuleError,
    RuleValueError,
    Value,
    current,
    read_only,
)
from xeprove.smt.logic import Bool

# How a block ended: None, "break", "continue", or ("return", value).
Signal = str | tuple[str, Value] | None

# Namespace entries that no identifier can clash with: what has been yielded, and the names whose value
# differs from round to round.
_YIELDED = "<yielded>"
_VARYING = "<varying>"
# The entry for the names that a function assigns, which hide the constants of those names.
_LOCAL = "<local>"

_STEPS_PER_CALL = 25


class RuleInterpreter(Expressions):
    def __init__(self, machine: Machine, definitions: Mapping[str, Definition], lasting: KnownCalls) -> None:
        super().__init__(machine)
        self.definitions = definitions
        # Those of the function that is running.
        self._additions: dict[ast.AST, Addition] = {}
        self.memo = Memo(machine, lasting)

    def lookup(self, name: str, scope: Namespace) -> Value:
        outer: Namespace | None = scope
        while outer is not None:
            if name in outer.get(_VARYING, ()):
                raise RefusedError(
                    f"'{name}' is carried out of a round of tile_offsets, which is never unrolled; "
                    "compute it from the origin, or use enumerate"
                )
            if name in outer.get(_LOCAL, ()):
                raise RuleValueError(f"'{name}' has no value here")
            outer = outer.parent
        definition = self.definitions.get(name)
        if definition is None or isinstance(definition.node, ast.FunctionDef):
            raise RuleValueError(f"'{name}' has no value here")
        return read_only(self.call(name, [], {}))

    def call(self, name: str, arguments: list[Value], keywords: dict[str, Value]) -> Value:
        """Call a function, or work out a constant."""
        self.machine.spend(_STEPS_PER_CALL)
        definition = self.definitions[name]
        node, caller = definition.node, (self.file, self._additions)
        given = _bind(node, arguments, keywords) if isinstance(node, ast.FunctionDef) else {}

        def run() -> Value:
            self.file = definition.file
            scope = self.machine.new_scope()
            if not isinstance(node, ast.FunctionDef):
                return self.value(node, scope)
            self._additions = additions(node)
            scope.update(given)
            scope[_LOCAL] = assigned_names(node)
            for parameter, default in zip(reversed(node.args.args), reversed(node.args.defaults)):
                if parameter.arg not in given:
                    scope[parameter.arg] = read_only(self.value(default, self.machine.new_scope()))
            if definition.yields:
                return generated(self.machine, lambda: self._yielded(node, scope), lambda: [*given.values()])
            signal = self._block(node.body, scope)
            return signal[1] if isinstance(signal, tuple) else None

        try:
            return self.machine.follow(self.memo.paths(name, given, run))
        finally:
            self.file, self._additions = caller

    def _yielded(self, function: ast.FunctionDef, scope: Namespace) -> list[Value]:
        scope[_YIELDED] = self.machine.new_list()
        self._block(function.body, scope)
        return list(scope[_YIELDED])

    def _block(self, statements: list[ast.stmt], scope: Namespace) -> Signal:
        for statement in statements:
            self.at(statement)
            self.machine.spend()
            if (addition := self._additions.get(statement)) and addition.name in scope:
                self._add(addition, scope)
                continue
            signal: Signal = getattr(self, f"_{type(statement).__name__}")(statement, scope)
            if signal:
                return signal
        return None

    def _add(self, addition: Addition, scope: Namespace) -> None:
        more = self.value(addition.operand, scope)
        items = rounds.nested(self.machine, more).items if isinstance(more, Rounds) else sequence(more)
        self._extend(addition.name, items, scope)

    def _extend(self, name: str, more: Sequence[Value], scope: Namespace) -> None:
        """Nothing else refers to the list, so rounds can take its place."""
        items = scope[name]
        if isinstance(items, Rounds) or any(isinstance(item, Repetition) for item in more):
            earlier = items.items if isinstance(items, Rounds) else items
            self.machine.make_room(len(earlier) + len(more))
            self.machine.touch(scope)
            scope[name] = rounds.as_list((*earlier, *more))
        else:
            changing(self.machine, items, len(more)).extend(more)

    def _Assign(self, node: ast.Assign, scope: Namespace) -> None:
        value = self.value(node.value, scope)
        for target in node.targets:
            self.assign(target, value, scope)

    def _AnnAssign(self, node: ast.AnnAssign, scope: Namespace) -> None:
        if node.value is not None:
            self.assign(node.target, self.value(node.value, scope), scope)

    def _AugAssign(self, node: ast.AugAssign, scope: Namespace) -> None:
        if isinstance(node.target, ast.Subscript):
            items, index = self.value(node.target.value, scope), self.subscript(node.target, scope)
            self.store(items, index, self._updated(self.load(items, index), node, scope))
        else:
            self.assign(node.target, self._updated(self.value(node.target, scope), node, scope), scope)

    def _updated(self, old: Value, node: ast.AugAssign, scope: Namespace) -> Value:
        """A list is changed in place."""
        operand = self.value(node.value, scope)
        self.at(node)
        if isinstance(old, List) and isinstance(node.op, ast.Add):
            operand = self.machine.new_list(sequence(operand))
        new = binary(self.machine, SYMBOLS[type(node.op)], old, operand)
        if not isinstance(old, List):
            return new
        changing(self.machine, old)[:] = new
        return old

    def _Expr(self, node: ast.Expr, scope: Namespace) -> None:
        if isinstance(node.value, ast.Yield):
            self._Yield(node.value, scope)
        elif isinstance(node.value, ast.YieldFrom):
            self._YieldFrom(node.value, scope)
        else:
            refresh(self.value(node.value, scope))

    def _emit(self, items: list[Value], scope: Namespace) -> None:
        copies = [
            each if isinstance(each, Repetition) else rounds.renamed(self.machine, each, {}) for each in items
        ]
        changing(self.machine, scope[_YIELDED], len(copies)).extend(copies)

    def _Yield(self, node: ast.Yield, scope: Namespace) -> None:
        self._emit([node.value and self.value(node.value, scope)], scope)

    def _YieldFrom(self, node: ast.YieldFrom, scope: Namespace) -> None:
        source = self.value(node.value, scope)
        for item in source.items if isinstance(source, Rounds) else list(sequence(source)):
            self._emit(rounds.visit(self.machine, item, lambda value: [value], {}), scope)

    def _Return(self, node: ast.Return, scope: Namespace) -> Signal:
        return "return", node.value and self.value(node.value, scope)

    def _Assert(self, node: ast.Assert, scope: Namespace) -> None:
        holds = truth(self.value(node.test, scope))
        self.at(node)
        self.machine.require(holds, "the assertion fails")

    def _Pass(self, node: ast.Pass, scope: Namespace) -> None:
        return None

    def _Break(self, node: ast.Break, scope: Namespace) -> Signal:
        return "break"

    def _Continue(self, node: ast.Continue, scope: Namespace) -> Signal:
        return "continue"

    def _If(self, node: ast.If, scope: Namespace) -> Signal:
        condition: Bool = truth(self.value(node.test, scope))
        signal: Signal = self._either(
            condition, lambda: self._block(node.body, scope), lambda: self._block(node.orelse, scope)
        )
        return signal

    def _For(self, node: ast.For, scope: Namespace) -> Signal:
        source = self.value(node.iter, scope)
        self.at(node)
        if isinstance(source, Rounds):
            self._for_rounds(node, source, scope)
            refresh(source)
            return None
        for position in count():
            # As in Python, the loop sees what its body does to the lists that it runs over.
            items = current(sequence(source))
            self.machine.spend(1 + (len(items) // 64 if items is not source else 0))
            if position >= len(items):
                break
            self.assign(node.target, items[position], scope)
            signal = self._block(node.body, scope)
            if signal == "break":
                break
            if isinstance(signal, tuple):
                return signal
        return None

    def _for_rounds(self, node: ast.For, source: Rounds, scope: Namespace) -> None:
        # One run of the body stands for every round, so nothing may pass from one round to the next.
        # Each round adds to lists of its own, which are then joined to the function's.
        outputs = [name for name in (_YIELDED, *collected_by(node, self._additions)) if name in scope]
        varying = [name for name in assigned_names(node) if name not in outputs]
        self.machine.touch(scope)
        for name in varying:
            scope.pop(name, None)
        scope[_VARYING] = (*scope.get(_VARYING, ()), *varying)

        def body(item: Value) -> list[Value]:
            inner = self.machine.new_scope(scope)
            inner.update((name, self.machine.new_list()) for name in outputs)
            self.assign(node.target, item, inner)
            if self._block(node.body, inner) not in (None, "continue"):
                raise RefusedError("a loop over tile_offsets is never unrolled, so it cannot be left early")
            added = {name: inner[name] for name in outputs}
            return [
                (name, value)
                for name, values in added.items()
                for value in (values.items if isinstance(values, Rounds) else values)
            ]

        for item in source.items:
            labelled = rounds.visit(self.machine, item, body, {})
            for name in outputs:
                values = [value for each in labelled for value in rounds.with_label(each, name)]
                if name == _YIELDED:
                    self._emit(values, scope)
                else:
                    self._extend(name, values, scope)


def _bind(function: ast.FunctionDef, arguments: list[Value], keywords: dict[str, Value]) -> dict[str, Value]:
    names = [parameter.arg for parameter in function.args.args]
    if len(arguments) == len(names) and not keywords:
        return dict(zip(names, arguments))
    given = dict(zip(names, arguments)) | keywords
    needed = names[: len(names) - len(function.args.defaults)]
    if len(given) != len(arguments) + len(keywords) or not set(needed) <= given.keys() <= set(names):
        raise RuleError(f"these arguments do not fit {function.name}({', '.join(names)})")
    return given

"""A rule set: rule files layered over one another, checked as a whole."""

import ast
import os
from collections.abc import Iterable, Mapping, Sequence
from difflib import get_close_matches
from functools import cached_property, lru_cache
from graphlib import CycleError, TopologicalSorter
from hashlib import sha256
from typing import Any

from xeprove.results.errors import InputError, suggestion
from xeprove.rules.lang.evaluation import Evaluation, evaluate_call
from xeprove.rules.lang.functions import FUNCTIONS
from xeprove.rules.lang.memo import KnownCalls
from xeprove.rules.lang.syntax import Definition, RuleFile, free_names, parse_rules
from xeprove.rules.lang.values import Place, Value, as_data
from xeprove.smt.terms import Int


def data(sizes: Iterable[Int] | None) -> list[Int]:
    """Sizes or ids as a hook's argument. Arithmetic on them is traced, and checked for range."""
    return [as_data(size) for size in sizes or ()]


class RuleSet:
    """`layers` runs from the base to the user's file. `hooks` gives each hook's parameters."""

    def __init__(
        self,
        name: str,
        layers: Sequence[Sequence[RuleFile]],
        hooks: Mapping[str, Sequence[str]],
        shipped: bool = False,
    ) -> None:
        """A shipped set is known to be well-formed, and start-up is spared the checks."""
        self.name = name
        self.layers = layers
        self._calls = KnownCalls()
        self._comparing: set[str] = set()
        self._hooks = tuple((hook, tuple(parameters)) for hook, parameters in hooks.items())
        self.definitions: dict[str, Definition] = {}
        for layer in layers:
            self.definitions |= {name: each for part in layer for name, each in part.definitions.items()}
        self._lines = {part.file: part.text.split("\n") for layer in layers for part in layer}
        if shipped:
            return
        self._check_hooks(hooks)
        self._check_reach(hooks)
        # The shipped files, and the texts in a baseline, were accepted when they were written.
        for part in (part for layer in layers for part in layer if os.path.isfile(part.file)):
            self._check_top_level(part, hooks)

    def __reduce__(self) -> tuple[Any, ...]:
        """A rule set is pickled as its text, and parsed once in each process that receives it."""
        texts = tuple(tuple((part.text, part.file) for part in layer) for layer in self.layers)
        return _unpickled, (self.name, texts, self._hooks)

    @cached_property
    def digest(self) -> str:
        """Changes whenever the text of any layer does."""
        return sha256(repr([part.text for layer in self.layers for part in layer]).encode()).hexdigest()

    def call(self, hook: str, *arguments: Value, unroll: bool = False) -> Evaluation:
        """Evaluate a hook on numbers, unknowns, strings, sequences and Records.

        With `unroll`, for plain numbers only, tile_offsets gives an ordinary list.
        """
        evaluation = evaluate_call(self.definitions, hook, arguments, unroll, self._calls)
        if evaluation.compares_records:
            self._comparing.add(hook)
        return evaluation

    def has_compared_records(self, *hooks: str) -> bool:
        """Whether a call of one of these hooks has, so far, compared two records as wholes."""
        return not self._comparing.isdisjoint(hooks)

    def place(self, hook: str) -> Place:
        return Place(self.definitions[hook].file, self.definitions[hook].line)

    def source(self, place: Place) -> str:
        return self._lines[place.file][place.line - 1].strip()

    def fingerprint(self, *hooks: str) -> str:
        """Equal for two rule sets in which these hooks, and all they reach, read the same."""
        texts = [(name, ast.dump(self.definitions[name].node)) for name in sorted(self._reached(hooks))]
        return sha256(repr(texts).encode()).hexdigest()

    def restricted(self, hooks: Sequence[str]) -> "RuleSet":
        """The same rules, without the definitions that these hooks do not reach."""
        part = RuleSet(self.name, self.layers, dict(self._hooks), shipped=True)
        part.definitions = {name: self.definitions[name] for name in self._reached(hooks)}
        part.digest = self.digest
        part._calls, part._comparing = self._calls, self._comparing
        return part

    def text(self, definition: Definition) -> list[str]:
        return self._lines[definition.file][definition.line - 1 : definition.node.end_lineno]

    def reachable(self, *hooks: str) -> list[Definition]:
        return [self.definitions[name] for name in self._reached(hooks)]

    def _check_hooks(self, hooks: Mapping[str, Sequence[str]]) -> None:
        for hook, parameters in hooks.items():
            definition = self.definitions[hook]
            node = definition.node
            count = len(node.args.args) if isinstance(node, ast.FunctionDef) else -1
            optional = len(node.args.defaults) if isinstance(node, ast.FunctionDef) else 0
            if not count - optional <= len(parameters) <= count:
                cause = f"the hook must be a function {hook}({', '.join(parameters)})"
                raise InputError(cause, definition.file, definition.line)

    def _reached(self, hooks: Iterable[str]) -> dict[str, list[str]]:
        """What each definition that the hooks can reach uses."""
        uses: dict[str, list[str]] = {}
        waiting = list(hooks)
        while waiting:
            definition = self.definitions[waiting.pop()]
            if definition.name in uses:
                continue
            for names, is_call in ((definition.calls, True), (definition.reads, False)):
                for name, line in names.items():
                    if name not in self.definitions and name not in FUNCTIONS:
                        hint = suggestion(name, [*self.definitions, *FUNCTIONS])
                        raise InputError(f"'{name}' is not defined{hint}", definition.file, line)
                    if is_call != (
                        name in FUNCTIONS or isinstance(self.definitions[name].node, ast.FunctionDef)
                    ):
                        cause = "is not a function" if is_call else "is a function, and can only be called"
                        raise InputError(f"'{name}' {cause}", definition.file, line)
            uses[definition.name] = [*definition.calls, *definition.reads]
            waiting += uses[definition.name]
        return uses

    def _check_reach(self, hooks: Iterable[str]) -> None:
        uses = self._reached(hooks)
        own = {name: each for part in self.layers[-1] for name, each in part.definitions.items()}
        try:
            TopologicalSorter(uses).prepare()
        except CycleError as error:
            cycle = list(reversed(error.args[1]))
            blamed = self.definitions[next((name for name in cycle if name in own), cycle[0])]
            cause = f"recursion is not part of the rule language: {' calls '.join(cycle)}"
            raise InputError(cause, blamed.file, blamed.line) from None
        settable = {name.lower(): name for name in ("extends", *uses) if name not in own}
        for name, definition in own.items():
            # A misspelt hook or `extends` must not leave the inherited rule proved in its place.
            if name not in uses and isinstance(definition.node, ast.FunctionDef):
                cause = f"'{name}' is not a hook, and no hook calls it{suggestion(name, hooks)}"
                raise InputError(cause, definition.file, definition.line)
            if name not in uses and (meant := get_close_matches(name.lower(), settable, cutoff=0.75)):
                cause = f"no hook uses '{name}'; did you mean '{settable[meant[0]]}'?"
                raise InputError(cause, definition.file, definition.line)

    def _check_top_level(self, part: RuleFile, hooks: Iterable[str]) -> None:
        """Python works out every constant, in order, so one that fails there must not be passed over."""
        if not part.extends and self._reached(hooks).keys().isdisjoint(part.definitions):
            cause = "holds no rules: it has no `extends`, and defines nothing that a hook uses"
            raise InputError(cause, part.file, 1)
        for definition in part.definitions.values():
            self._check_order(definition, part)
            if not isinstance(definition.node, ast.FunctionDef):
                self._reached([definition.name])
                for hazard in self.call(definition.name).hazards:
                    raise InputError(hazard.what.format(*hazard.values), *hazard.place)

    def _check_order(self, definition: Definition, part: RuleFile) -> None:
        """A constant, or a parameter's default, may use only what stands above it in its file."""
        node = definition.node
        roots = node.args.defaults if isinstance(node, ast.FunctionDef) else [node]
        names = [name.id for root in roots for name in free_names(root) if name.id in self.definitions]
        for used in filter(None, map(part.definitions.get, self._reached(names))):
            if (used.line, used.node.col_offset) >= (definition.line, node.col_offset):
                cause = f"'{used.name}' is used before it is defined, at line {used.line}"
                raise InputError(cause, definition.file, definition.line)


@lru_cache(maxsize=64)
def _unpickled(
    name: str, texts: tuple[tuple[tuple[str, str], ...], ...], hooks: tuple[tuple[str, tuple[str, ...]], ...]
) -> RuleSet:
    return RuleSet(name, [[parse_rules(*part) for part in layer] for layer in texts], dict(hooks))

"""Values as functions from an id and an index to an element, evaluated on demand."""

from __future__ import annotations

from collections.abc import Callable
from math import inf
from typing import Any, NamedTuple

from xeprove.ir.core import Op
from xeprove.smt.logic import Bool, ite, settled
from xeprove.smt.terms import Int, Term
from xeprove.xegpu.indices import Index, Shape

# An Int, or a number that a concrete run gives to a float.
Element = Any

_MAX_DEPTH = 48


class Who(NamedTuple):
    subgroup: Int
    lane: Int


class UnsupportedError(Exception):
    """An op, or this use of it, has no model."""

    def __init__(self, op: Op, reason: str = "has no model") -> None:
        super().__init__(f"{op.name} {reason}")
        self.op = op


class UndefinedError(Exception):
    """A concrete run met an element whose value is not specified."""


class ExhaustedError(Exception):
    """A run has done all the work that it was allowed."""


class _TooDeepError(Exception):
    pass


class Evaluator:
    """Computes elements with bounded recursion, and counts the work."""

    def __init__(self, tick: Callable[[], None]) -> None:
        self.work = 0
        self.limit = inf
        self._tick = tick
        self._next_check = 0
        self._depth = 0

    def spend(self, steps: int = 1) -> None:
        self.work += steps
        if self.work >= self._next_check:
            self._next_check = self.work + 256
            self._tick()
            if self.work > self.limit:
                raise ExhaustedError

    def compute(self, vector: Vector, key: tuple[Who, Index]) -> Element:
        if self._depth >= _MAX_DEPTH:
            raise _TooDeepError(vector, key)
        if self._depth:
            return self._step(vector, key)
        # An element that lies too deep is computed first, from here. Its users then find it known.
        pending: list[Any] = [(vector, key)]
        while True:
            try:
                found = self._step(*pending[-1])
            except _TooDeepError as deep:
                pending.append(deep.args)
                continue
            pending.pop()
            if not pending:
                return found

    def _step(self, vector: Vector, key: tuple[Who, Index]) -> Element:
        self.spend()
        self._depth += 1
        try:
            found = vector.element(*key)
        except UndefinedError as error:
            found = error
        finally:
            self._depth -= 1
        vector.known[key] = found
        return found


class Vector:
    """A value of any shape; a scalar has the shape (). Each element is computed at most once."""

    __slots__ = ("element", "evaluator", "known", "shape")

    def __init__(self, evaluator: Evaluator, shape: Shape, element: Callable[[Who, Index], Element]) -> None:
        self.evaluator = evaluator
        self.shape = shape
        self.element = element
        self.known: dict[tuple[Who, Index], Element] = {}

    def at(self, who: Who, index: Index = ()) -> Element:
        found = self.known.get((who, index))
        if found is None:
            found = self.evaluator.compute(self, (who, index))
        if type(found) is UndefinedError:
            raise found.with_traceback(None)
        return found

    def like(self, element: Callable[[Who, Index], Element]) -> Vector:
        """A value of the same kind with other elements."""
        return Vector(self.evaluator, self.shape, element)


def pick(condition: Bool, then: Callable[[], Element], otherwise: Callable[[], Element]) -> Element:
    """If-then-else that leaves a branch alone when the condition rules it out."""
    condition = settled(condition)
    if isinstance(condition, Term):
        return ite(condition, then(), otherwise())
    return then() if condition else otherwise()

"""Values as functions from a thread and an index to an element, evaluated on demand."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from math import inf
from typing import Any, Generic, NamedTuple, TypeVar

from xeprove.ir.core import Op
from xeprove.semantics.integers import limits
from xeprove.smt.logic import Bool, and_, any_of, choose, eq, ite, not_, or_, parts, settled, within
from xeprove.smt.rewrite import variables
from xeprove.smt.terms import Int, Term, range_of, recent, variable
from xeprove.xegpu.indices import Index, Shape

T = TypeVar("T")

_MAX_DEPTH = 40
_UNSPECIFIED = "unspecified value"


class Thread(NamedTuple):
    subgroup: Int
    lane: Int


class Scalar(NamedTuple):
    """One element. Its bits are a signed integer, except that an i1 is 0 or 1.

    Poison spreads to every result that is computed from it. An unspecified value, such as a
    masked-off position of a gather, is some ordinary value that nobody can name. Its flag spreads as
    well, and so says only that the bits may depend on such a value. That is safe for the target of a
    proof and for the source of a refutation. The other two go by the bits (see `Domain.unspecified`).
    """

    bits: Int
    is_poison: Bool = False
    is_unspecified: Bool = False

    @property
    def is_undefined(self) -> Bool:
        return self.is_unspecified if self.is_poison is False else or_(self.is_poison, self.is_unspecified)


ZERO = Scalar(0)
POISON = Scalar(0, is_poison=True)
UNSPECIFIED = Scalar(0, is_unspecified=True)


def derived(bits: Int, operands: Iterable[Scalar], is_poison: Bool = False) -> Scalar:
    """A result that is undefined wherever an operand is, and poison where `is_poison` holds."""
    flagged = [x for x in operands if x.is_poison is not False or x.is_unspecified is not False]
    if not flagged:
        return Scalar(bits, is_poison)
    is_poison = or_(is_poison, *(x.is_poison for x in flagged))
    return Scalar(bits, is_poison, any_of(x.is_unspecified for x in flagged))


def either(condition: Bool, then: Scalar, otherwise: Scalar) -> Scalar:
    if not isinstance(condition := settled(condition), Term):
        return then if condition else otherwise
    return Scalar(
        ite(condition, then.bits, otherwise.bits),
        choose(condition, then.is_poison, otherwise.is_poison),
        choose(condition, then.is_unspecified, otherwise.is_unspecified),
    )


def pick(condition: Bool, then: Callable[[], Scalar], otherwise: Callable[[], Scalar]) -> Scalar:
    """If-then-else that does not evaluate a branch which the condition rules out."""
    if isinstance(condition := settled(condition), Term):
        return either(condition, then(), otherwise())
    return then() if condition else otherwise()


def unspecified_bits(bits: int) -> Term:
    """In a proof, one unknown of each width stands for every unspecified value."""
    return variable(_UNSPECIFIED, *limits(bits))


def _is_unspecified_bits(value: Int) -> bool:
    return isinstance(value, Term) and value.op == "var" and value.data[0] == _UNSPECIFIED


def _mentions_unspecified(value: Int) -> bool:
    return any(map(_is_unspecified_bits, variables(value)))


@recent
def _can_be_chosen(value: Int, wanted: Int, depth: int = _MAX_DEPTH) -> Bool:
    """Where a value is an unspecified one that has only been moved or extended, and may be `wanted`."""
    if _is_unspecified_bits(value):
        low, high = range_of(value)
        return settled(within(wanted, int(low), int(high) + 1))
    if not isinstance(value, Term) or value.op != "ite" or not depth:
        return False
    then, otherwise = (_can_be_chosen(arm, wanted, depth - 1) for arm in value.args[1:])
    # A condition on an unspecified value, as in min(x, 10), narrows the choice.
    if (then is False and otherwise is False) or _mentions_unspecified(condition := parts(value)[0]):
        return False
    return choose(condition, then, otherwise)


@recent
def _depends_on_unspecified(value: Int, depth: int = _MAX_DEPTH) -> Bool:
    """Where an unspecified value went into this one."""
    if not _mentions_unspecified(value):
        return False
    if not isinstance(value, Term) or value.op != "ite" or not depth:
        return True
    if _mentions_unspecified(condition := parts(value)[0]):
        return True
    return choose(condition, *(_depends_on_unspecified(arm, depth - 1) for arm in value.args[1:]))


def refines(source: Scalar, target: Scalar, may_choose: bool = True) -> Bool:
    """Poison may become anything. With `may_choose`, an unspecified value may become any of its type."""
    if source == target:
        return True
    is_equal = eq(source.bits, target.bits)
    if is_equal is not True or target.is_unspecified is not False:
        if target.is_unspecified is not False:
            is_excused = or_(source.is_unspecified, _depends_on_unspecified(source.bits))
            is_equal = and_(is_equal, or_(is_excused, not_(target.is_unspecified)))
        if may_choose:
            is_equal = or_(is_equal, _can_be_chosen(source.bits, target.bits))
    return or_(source.is_poison, and_(not_(target.is_poison), is_equal))


class UnsupportedError(Exception):
    """An op, or this use of it, has no model."""

    def __init__(self, op: Op, reason: str = "has no model") -> None:
        super().__init__(f"{op.name} {reason}")
        self.op = op


class InexactError(Exception):
    """A concrete run needs a number that may differ between two correct implementations."""


class BrokenFlagError(InexactError):
    """In a concrete run, an op with nnan or ninf has met such a value, and so gives poison."""


class NotConstantError(Exception):
    """A number was needed, such as an address or a trip count, and there is only a term."""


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

    def compute(self, value: Lazy[T], key: tuple[Thread, Index]) -> T | InexactError:
        if self._depth >= _MAX_DEPTH:
            raise _TooDeepError(value, key)
        if self._depth:
            return self._step(value, key)
        # An element that lies too deep is computed first, from here. Its users then find it known.
        pending: list[tuple[Any, ...]] = [(value, key)]
        while True:
            try:
                found: T | InexactError = self._step(*pending[-1])
            except _TooDeepError as deep:
                pending.append(deep.args)
                continue
            pending.pop()
            if not pending:
                return found

    def _step(self, value: Lazy[T], key: tuple[Thread, Index]) -> T | InexactError:
        self.spend()
        self._depth += 1
        found: T | InexactError
        try:
            found = value.element(*key)
        except InexactError as error:
            found = error
        finally:
            self._depth -= 1
        value.known[key] = found
        return found


class Lazy(Generic[T]):
    """Something that each thread has at each index of a shape. Each entry is computed at most once."""

    __slots__ = ("element", "evaluator", "known", "shape")

    def __init__(self, evaluator: Evaluator, shape: Shape, element: Callable[[Thread, Index], T]) -> None:
        self.evaluator = evaluator
        self.shape = shape
        self.element = element
        self.known: dict[tuple[Thread, Index], T | InexactError] = {}

    def at(self, thread: Thread, index: Index = ()) -> T:
        found = self.known.get((thread, index))
        if found is None:
            found = self.evaluator.compute(self, (thread, index))
        if isinstance(found, InexactError):
            raise found.with_traceback(None)
        return found


class Vector(Lazy[Scalar]):
    """A number or a vector of numbers. A number has the shape ()."""

    __slots__ = ()

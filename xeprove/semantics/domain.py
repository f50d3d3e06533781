"""What a run's inputs and floats are: unknowns in a proof, numbers in a concrete run."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from xeprove.ir.core import Type
from xeprove.semantics.integers import unsigned, wrap
from xeprove.semantics.values import Evaluator, Scalar
from xeprove.smt.terms import Int, total
from xeprove.xegpu.indices import Index, Shape

# One term of a matrix product. Its precision is left to the implementation.
PRODUCT = "xegpu.product"


@dataclass(frozen=True)
class Operation:
    """A scalar operation. Two give the same result only if all their parts agree."""

    name: str
    result: Type
    operands: tuple[Type, ...]
    # A predicate or a rounding mode.
    variant: str = ""
    fastmath: frozenset[str] = frozenset()
    # Only the source's ops can allow anything.
    is_source: bool = field(default=False, compare=False)

    @cached_property
    def plain_symbol(self) -> str:
        """Its name in a formula, without the fast-math flags."""
        return ".".join(filter(None, (self.name, self.variant, *map(str, (*self.operands, self.result)))))

    @cached_property
    def symbol(self) -> str:
        return ".".join((self.plain_symbol, *sorted(self.fastmath)))


class Domain(ABC):
    """Both programs of a pair run in one domain, and so see the same inputs. A float is its bits."""

    def __init__(self, tick: Callable[[], None]) -> None:
        self.evaluator = Evaluator(tick)

    @abstractmethod
    def parameter(self, name: str, low: int, high: int, usual: int | None = None) -> Int:
        """An integer input in [low, high]. A concrete run prefers the usual value, if there is one."""

    @abstractmethod
    def content(self, name: str, number: int, kind: Type, offset: Int, bits: int) -> Int:
        """The `bits` bits at a bit offset of an input that holds elements of a type.

        The input is a buffer as it is at the start, or a vector. `number` is its position.
        """

    @abstractmethod
    def unspecified(self, bits: int, is_source: bool) -> Scalar:
        """An unspecified value of the given width."""

    @abstractmethod
    def operate(self, operation: Operation, operands: Sequence[Int]) -> Int:
        """An operation that takes or gives floats, or one on integers that is left uninterpreted."""

    @abstractmethod
    def reduce(self, operation: Operation, operands: Sequence[Int]) -> Int:
        """Floats joined by a commutative operation, in an order that is not specified."""

    def combine_data(self, operation: Operation, operands: Sequence[Int]) -> Int | None:
        """Integers joined by a commutative operation, or None if that is left to arithmetic."""
        return None

    def summary(
        self, operation: Operation, extents: Shape, element: Callable[[Index], Scalar], context: Index
    ) -> Scalar | None:
        """One operand that stands for a box of operands of a reduction. None if each must be visited.

        `context` holds every id and index on which the elements depend.
        """
        return None

    def in_lane(self, value: Callable[[Int], Scalar], lane: Int, context: Index, bits: int) -> Scalar:
        """`value(lane)`, which another lane asks for. `context` holds all else that the value depends on."""
        return value(lane)

    def join(self, pieces: Sequence[Int], bits: int) -> Int:
        """The word made of pieces of the given width. The first piece takes the lowest bits."""
        word = total(unsigned(piece, bits) * 2 ** (n * bits) for n, piece in enumerate(pieces))
        return wrap(word, bits * len(pieces))

    def split(self, word: Int, bits: int, count: int) -> tuple[Int, ...]:
        """The inverse of `join`."""
        return tuple(wrap(word // 2 ** (n * bits), bits) for n in range(count))

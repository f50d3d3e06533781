"""What a run's inputs and floats are: unknowns in a proof, numbers in a concrete run."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from xeprove.ir.core import Type
from xeprove.semantics.values import Element, Evaluator
from xeprove.smt.terms import Int
from xeprove.xegpu.indices import Index, Shape


@dataclass(frozen=True)
class Operation:
    """A scalar operation. Two give the same result only if all four parts agree."""

    name: str
    result: Type
    operands: tuple[Type, ...] = ()
    # Attributes that change the result, such as a predicate or fast-math flags.
    variant: str = ""

    def __str__(self) -> str:
        return ".".join(filter(None, (self.name, self.variant, *map(str, (*self.operands, self.result)))))


class World(ABC):
    """Both programs of a pair run in one world, and so see the same inputs."""

    def __init__(self, folded: frozenset[tuple[str, str]], tick: Callable[[], None]) -> None:
        # The (op, type) pairs that some reduction or dpas folds with. Only these are reassociated.
        self.folded = folded
        self.evaluator = Evaluator(tick)

    @abstractmethod
    def parameter(self, name: str, low: int, high: int, usual: int | None = None) -> Int:
        """An integer input in [low, high]. A concrete run prefers the usual value, if there is one."""

    @abstractmethod
    def content(self, name: str, number: int, kind: Type, address: Int) -> Element:
        """What the buffer or vector argument with this name and position holds at the start."""

    @abstractmethod
    def undefined(self, kind: Type, cause: str) -> Element:
        """An element whose value is not specified."""

    @abstractmethod
    def constant(self, value: float, kind: Type) -> Element:
        """A float constant."""

    @abstractmethod
    def operate(self, operation: Operation, operands: Sequence[Element]) -> Element:
        """An operation that takes or gives floats."""

    @abstractmethod
    def combine(self, operation: Operation, operands: Sequence[Element]) -> Element:
        """The operands joined by a commutative operation."""

    @abstractmethod
    def to_bits(self, value: Element, kind: Type) -> Int:
        """A float's encoding, as a signed integer."""

    @abstractmethod
    def from_bits(self, bits: Int, kind: Type) -> Element:
        """The float with this encoding."""

    def summary(
        self, operation: Operation, extents: Shape, element: Callable[[Index], Element], context: Index
    ) -> Element | None:
        """The fold of a box of elements as one term, or None if they must be visited one by one.

        `context` holds every id and index on which the elements depend.
        """
        return None

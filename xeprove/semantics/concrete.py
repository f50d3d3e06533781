"""The world of a concrete run."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import reduce
from zlib import crc32

from xeprove.ir.core import Type
from xeprove.semantics import floats
from xeprove.semantics.integers import limits, wrap
from xeprove.semantics.values import Element, ExhaustedError, UndefinedError
from xeprove.semantics.world import Operation, World
from xeprove.smt.terms import Int

PRODUCT = "xegpu.product"
_MAX_EXACT_BITS = 50_000


@dataclass(frozen=True)
class Inputs:
    """The inputs of one concrete run."""

    # With seed 0, argument j holds 1000*j + its flat index. Any other seed gives small scrambled values.
    seed: int = 0
    # The value of each integer argument and block id that `parameters` does not name.
    scalar: int = 0
    parameters: Mapping[str, int] = field(default_factory=dict)
    # Integer cells, by buffer and address, that hold something else.
    cells: Mapping[tuple[str, int], int] = field(default_factory=dict)

    @property
    def filling(self) -> str:
        if self.seed == 0:
            return "argument j holds 1000*j + its flat index, wrapped to what its type holds exactly"
        return f"the arguments hold small scrambled values (seed {self.seed})"


def evaluate(operation: Operation, operands: Sequence[Element]) -> Element:
    """One operation on numbers, rounded to its type."""
    name, kind = operation.name, operation.result
    numbers = [floats.as_float(operand) for operand in operands]
    if name == "arith.cmpf":
        return int(floats.compare(int(operation.variant.partition(",")[0]), *numbers))
    if name in ("arith.sitofp", "arith.uitofp"):
        return floats.rounded(numbers[0], kind)
    if name in ("arith.fptosi", "arith.fptoui"):
        low, high = limits(kind.bits) if name == "arith.fptosi" else (0, 2**kind.bits - 1)
        if not low - 1 < numbers[0] < high + 1:
            raise UndefinedError("a float that does not fit the integer type")
        return wrap(int(numbers[0]), kind.bits)
    result = floats.evaluate(name, numbers)
    return floats.rounded(result, kind) if kind.kind == "float" else int(result)


class Concrete(World):
    """Each op rounds as its type says, but a fold is exact, so that its order does not matter."""

    def __init__(self, inputs: Inputs, folded: frozenset[tuple[str, str]], tick: Callable[[], None]) -> None:
        super().__init__(folded, tick)
        self.inputs = inputs
        # The parameters that the run has looked at.
        self.used: dict[str, int] = {}
        # Whether any float was computed, and so may differ in its last bits from a compiler's folding.
        self.has_computed = False

    def parameter(self, name: str, low: int, high: int, usual: int | None = None) -> Int:
        value = self.inputs.parameters.get(name, self.inputs.scalar if usual is None else usual)
        self.used[name] = max(low, min(value, high))
        return self.used[name]

    def content(self, name: str, number: int, kind: Type, address: Int) -> Element:
        assert isinstance(address, int)
        if kind.kind != "float" and (name, address) in self.inputs.cells:
            return wrap(self.inputs.cells[name, address], kind.bits)
        if self.inputs.seed == 0:
            value = 1000 * number + address
            return (
                float(value % 2 ** floats.precision(kind)) if kind.kind == "float" else wrap(value, kind.bits)
            )
        scrambled = crc32(f"{self.inputs.seed} {number} {address}".encode()) * 2654435761 >> 16
        # Odd seeds give positive values only, which suit logarithms, divisors and offsets.
        is_signed = self.inputs.seed % 2 == 0
        if kind.kind == "float":
            count = min(2 ** floats.precision(kind), 128)
            return (scrambled % count + 1 - is_signed * count // 2) / max(count // 4, 1)
        return wrap(scrambled % 61 - 30 if is_signed else scrambled % 16, kind.bits)

    def undefined(self, kind: Type, cause: str) -> Element:
        raise UndefinedError(cause)

    def constant(self, value: float, kind: Type) -> Element:
        return floats.rounded(value, kind)

    def operate(self, operation: Operation, operands: Sequence[Element]) -> Element:
        self.has_computed = True
        if operation.name == PRODUCT:
            return _exactly("arith.mulf", *operands)
        return evaluate(operation, operands)

    def combine(self, operation: Operation, operands: Sequence[Element]) -> Element:
        self.has_computed = True
        if (
            operation.name in ("arith.addf", "arith.mulf")
            and (operation.name, operation.result.text) in self.folded
        ):
            return reduce(lambda a, b: _exactly(operation.name, a, b), operands)
        return reduce(lambda a, b: evaluate(operation, (a, b)), operands)

    def to_bits(self, value: Element, kind: Type) -> Int:
        return floats.to_bits(value, kind)

    def from_bits(self, bits: Int, kind: Type) -> Element:
        assert isinstance(bits, int)
        return floats.from_bits(bits, kind)

    def differ(self, a: Element, b: Element, kind: Type) -> bool:
        """Whether two elements differ by more than rounding and the sign of zero explain."""
        if kind.kind != "float":
            return bool(a != b)
        a, b = floats.rounded(a, kind), floats.rounded(b, kind)
        if math.isnan(a) or math.isnan(b):
            return math.isnan(a) != math.isnan(b)
        return not math.isclose(a, b, rel_tol=2.0 ** (2 - floats.precision(kind)) * self.has_computed)


def _exactly(name: str, a: floats.Number, b: floats.Number) -> floats.Number:
    a, b = floats.exact(a), floats.exact(b)
    if isinstance(a, float) or isinstance(b, float):
        a, b = (x if isinstance(x, float) else float((x > 0) - (x < 0)) for x in (a, b))
    result: floats.Number = floats.OPERATIONS[name](a, b)
    if isinstance(result, int | Fraction) and (
        max(result.numerator.bit_length(), result.denominator.bit_length()) > _MAX_EXACT_BITS
    ):
        raise ExhaustedError
    return result

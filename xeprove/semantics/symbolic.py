"""The world of a proof. A float is its bit pattern, and a float op is an uninterpreted function."""

import math
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import reduce

from xeprove.ir.core import Type
from xeprove.semantics import floats
from xeprove.semantics.concrete import PRODUCT, evaluate
from xeprove.semantics.integers import limits
from xeprove.semantics.values import Element, UndefinedError
from xeprove.semantics.world import Operation, World
from xeprove.smt import terms
from xeprove.smt.logic import ite
from xeprove.smt.rewrite import variables
from xeprove.smt.terms import Int, Term
from xeprove.xegpu.indices import Index, Shape

_IDEMPOTENT = frozenset(
    {"arith.andi", "arith.ori"}
    | {f"arith.{end}{kind}" for end in ("max", "min") for kind in ("imumf", "numf", "si", "ui")}
)
# x op c is x. In a fold, +0.0 counts as well: the sign of a zero sum is not kept.
_FLOAT_UNITS = {
    "arith.addf": -0.0,
    "arith.subf": 0.0,
    "arith.mulf": 1.0,
    "arith.divf": 1.0,
    "arith.maximumf": -math.inf,
    "arith.minimumf": math.inf,
}
_INTEGER_UNITS = {
    "arith.addi": 0,
    "arith.muli": 1,
    "arith.andi": -1,
    "arith.ori": 0,
    "arith.xori": 0,
    "arith.maxui": 0,
    "arith.minui": -1,
}


def unknown(name: str, arguments: Sequence[Int], kind: Type) -> Term:
    """An uninterpreted function whose values are those of the type."""
    return terms.apply(name, arguments, *limits(kind.bits))


def _applies(value: Int, name: str) -> bool:
    return isinstance(value, Term) and value.op == "apply" and value.data[0] == name


class Symbolic(World):
    """With `compact`, a fold is one term whatever its extent, and equals only a fold of the same shape."""

    def __init__(self, folded: frozenset[tuple[str, str]], tick: Callable[[], None], compact: bool) -> None:
        super().__init__(folded, tick)
        self.compact = compact
        self.parameters: dict[str, Term] = {}
        self._summaries: dict[tuple[Operation, Index, Int], str] = {}
        self._bags: dict[tuple[str, Int], Int] = {}

    def parameter(self, name: str, low: int, high: int, usual: int | None = None) -> Int:
        return low if low == high else self.parameters.setdefault(name, terms.variable(name, low, high))

    def content(self, name: str, number: int, kind: Type, address: Int) -> Element:
        return unknown(name, (address,), kind)

    def undefined(self, kind: Type, cause: str) -> Element:
        return terms.variable(f"undefined.{kind}", *limits(kind.bits))

    def constant(self, value: float, kind: Type) -> Element:
        if kind.text in floats.FORMATS:
            return floats.to_bits(value, kind)
        return terms.variable(f"{value!r}.{kind}", *limits(kind.bits))

    def to_bits(self, value: Element, kind: Type) -> Int:
        return value  # type: ignore[no-any-return]

    def from_bits(self, bits: Int, kind: Type) -> Element:
        return bits

    def operate(self, operation: Operation, operands: Sequence[Element]) -> Element:
        first = operands[0]
        if (known := self._on_constants(operation, operands)) is not None:
            return known
        if len(operands) == 2 and operands[1] in self._units(operation):
            return first
        # -(-x) = x, and narrowing undoes widening.
        undone = {"arith.negf": "arith.negf", "arith.truncf": "arith.extf"}.get(operation.name)
        if undone and _applies(first, str(Operation(undone, operation.operands[0], (operation.result,)))):
            return first.args[0]
        return unknown(str(operation), operands, operation.result)

    def combine(self, operation: Operation, operands: Sequence[Element]) -> Element:
        # x1 op ... op xn = join(part(x1) + ... + part(xn)). The sum stands for the multiset of the
        # operands, so any commutative operation has this form.
        name, kind = str(operation), operation.result
        is_fold = (operation.name, kind.text) in self.folded
        units = self._units(operation)
        operands = [operand for operand in operands if operand not in units] or operands[:1]
        if operation.name in _IDEMPOTENT:
            operands = list(dict.fromkeys(operands))
        if len(operands) == 1:
            return operands[0]
        if not is_fold and (known := self._on_constants(operation, operands)) is not None:
            return known
        if is_fold:
            bag = terms.total(self._bag(name, units, operand) for operand in operands)
        else:
            bag = terms.total(terms.apply(f"part.{name}", (operand,)) for operand in operands)
        if operation.name in _IDEMPOTENT:
            bag = terms.from_polynomial(dict.fromkeys(terms.polynomial(bag), 1))
        return unknown(name, (bag,), kind)

    def _bag(self, name: str, units: tuple[int, ...], root: Int) -> Int:
        """The multiset that an operand adds to a fold. A fold of the same kind adds its own operands."""
        pending = [root]
        while pending:
            value = pending.pop()
            if (name, value) in self._bags:
                continue
            if isinstance(value, Term) and value.op == "ite":
                if missing := [branch for branch in value.args[1:] if (name, branch) not in self._bags]:
                    pending += [value, *missing]
                    continue
                bag = ite(value.args[0], *(self._bags[name, b] for b in value.args[1:]))  # type: ignore[arg-type]
            elif isinstance(value, Term) and _applies(value, name):
                bag = value.args[0]
            else:
                bag = 0 if value in units else terms.apply(f"part.{name}", (value,))
            self._bags[name, value] = bag
        return self._bags[name, root]

    def _units(self, operation: Operation) -> tuple[int, ...]:
        name, kind = operation.name, operation.result
        if kind.kind != "float":
            low, high = limits(kind.bits)
            unit = {**_INTEGER_UNITS, "arith.maxsi": low, "arith.minsi": high}.get(name)
            return () if unit is None or kind.bits == 1 else (unit,)
        if name not in _FLOAT_UNITS or kind.text not in floats.FORMATS:
            return ()
        unit = floats.to_bits(_FLOAT_UNITS[name], kind)
        return (unit, 0) if name == "arith.addf" and (name, kind.text) in self.folded else (unit,)

    def _on_constants(self, operation: Operation, operands: Sequence[Element]) -> int | None:
        """What a compiler's constant folding gives, if every operand is a constant."""
        kinds = operation.operands or (operation.result,) * len(operands)
        real = [kind.text for kind in (*kinds, operation.result) if kind.kind == "float"]
        if (
            Term in map(type, operands)
            or operation.name == PRODUCT
            or not floats.FORMATS.keys() >= set(real) > set()
        ):
            return None
        numbers = [
            floats.from_bits(x, kind) if kind.kind == "float" else x for x, kind in zip(operands, kinds)
        ]
        with suppress(UndefinedError):
            if operation.operands:
                result = evaluate(operation, numbers)
            else:
                result = reduce(lambda a, b: evaluate(operation, (a, b)), numbers)
            if operation.result.kind != "float":
                return int(result)
            if not math.isnan(result):
                return floats.to_bits(result, operation.result)
        return None

    def summary(
        self, operation: Operation, extents: Shape, element: Callable[[Index], Element], context: Index
    ) -> Element | None:
        if not self.compact or math.prod(extents) == 1:
            return None
        # The bound variables must differ from those of any enclosing fold that reach this one.
        taken = {term.data[0].partition(".")[0] for term in variables(*context)}
        stem = next(name for level in range(len(taken) + 1) if (name := f"fold{level}") not in taken)
        bound = tuple(terms.below(f"{stem}.{dim}", extent) for dim, extent in enumerate(extents))
        body = element(bound)
        # Each distinct body names its own function of the variables that stay free in it.
        name = self._summaries.setdefault((operation, bound, body), f"fold.{len(self._summaries)}")
        return unknown(name, [term for term in variables(body) if term not in bound], operation.result)

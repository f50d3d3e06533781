"""The domain of a proof. A float op is an uninterpreted function of bit patterns.

The only algebra here is what holds exactly: commutativity, units, the folding of constants, and the
associativity of minimum, maximum and the integer operations. What the source's reductions and
fast-math flags allow beyond that is in `validation.proof.relaxations`.
"""

import math
from collections.abc import Callable, Hashable, Sequence
from contextlib import suppress
from dataclasses import replace

from xeprove.ir.core import Type
from xeprove.semantics import floats, integers
from xeprove.semantics.domain import PRODUCT, Domain, Operation
from xeprove.semantics.integers import limits, truth, wrapped
from xeprove.semantics.values import InexactError, Scalar, unspecified_bits
from xeprove.smt import terms
from xeprove.smt.logic import Bool, ite
from xeprove.smt.rewrite import rebuild, transform, variables
from xeprove.smt.terms import Int, Term
from xeprove.xegpu.indices import Index, Shape

# The order of these matters, as they round.
ROUNDED = frozenset({"arith.addf", "arith.mulf"})
_IDEMPOTENT = frozenset(
    {"arith.andi", "arith.ori"}
    | {f"arith.{end}{kind}" for end in ("max", "min") for kind in ("imumf", "numf", "si", "ui")}
)
# x op c is x.
_FLOAT_UNITS = {
    "arith.addf": -0.0,
    "arith.subf": 0.0,
    "arith.mulf": 1.0,
    "arith.divf": 1.0,
    "arith.maximumf": -math.inf,
    "arith.minimumf": math.inf,
}
_REDUCTION = "reduce."
_MAX_FLATTENED = 1 << 16


def unknown(name: str, arguments: Sequence[Int], bits: int) -> Term:
    """An uninterpreted function whose values have the given width."""
    return terms.apply(name, arguments, *limits(bits))


def _is_data(value: Int) -> bool:
    """Whether an integer comes from memory, as opposed to being index arithmetic."""
    if not isinstance(value, Term):
        return False
    if value.op == "ite":
        return any(isinstance(branch, Term) and branch.op in ("apply", "ite") for branch in value.args[1:])
    return value.op == "apply" or (value.op in ("poly", "mod") and any(map(_is_data, value.args)))


class Symbolic(Domain):
    """`reduced` holds the (op, type) pairs that some reduction of either program combines with.

    With `summarises`, a reduction is one term whatever its extent, and equals only a reduction of the
    same shape. With `own_lane`, what another lane holds is an uninterpreted function of that lane.
    Both make terms smaller, and can lose a proof but not make one.
    """

    def __init__(
        self,
        tick: Callable[[], None],
        reduced: frozenset[tuple[str, str]] = frozenset(),
        summarises: bool = False,
        own_lane: Int | None = None,
    ) -> None:
        super().__init__(tick)
        self.reduced = reduced
        self.summarises = summarises
        self.own_lane = own_lane
        self.parameters: dict[str, Term] = {}
        # What each uninterpreted function stands for, and those that ignore the order of their arguments.
        self.operations: dict[str, Operation] = {}
        self.commutative: set[str] = set()
        # The operands of each sum or product that a reduction of the source has given.
        self.reductions: dict[Term, tuple[Int, ...]] = {}
        self.has_unspecified = False
        # Whether an operation of the target was simplified away although it has fast-math flags.
        self.has_dropped_target_flags = False
        # The flags under which the source has had an operation on some operands simplified away.
        self._dropped_flags: dict[tuple[str, frozenset[Int]], frozenset[str]] = {}
        self._lane_digits = set(variables(own_lane if own_lane is not None else 0))
        self._variables_under: dict[Term, frozenset[Term]] = {}
        self._variable_sets: dict[frozenset[Term], frozenset[Term]] = {}
        self._names: dict[Hashable, str] = {}
        self._units: dict[str, int | None] = {}
        self._pieces: dict[tuple[Int, int, int], tuple[Int, ...]] = {}
        self._words: dict[tuple[tuple[Int, ...], int], Int] = {}

    def parameter(self, name: str, low: int, high: int, usual: int | None = None) -> Int:
        if low == high:
            return low
        self.parameters[name] = terms.variable(name, low, high)
        return self.parameters[name]

    def content(self, name: str, number: int, kind: Type, offset: Int, bits: int) -> Int:
        return unknown(name, (offset,), bits)

    def unspecified(self, bits: int, is_source: bool) -> Scalar:
        self.has_unspecified |= not is_source
        return Scalar(unspecified_bits(bits), is_unspecified=not is_source)

    def operation_of(self, value: Int) -> Operation | None:
        """The operation that gave a value, if it is an uninterpreted one."""
        return self.operations.get(value.data[0]) if isinstance(value, Term) and value.op == "apply" else None

    def is_reduction(self, value: Term) -> bool:
        """Whether a term combines its arguments in an order that is not specified."""
        return value.op == "apply" and str(value.data[0]).startswith(_REDUCTION)

    def like(self, model: Term, operands: Sequence[Int]) -> Int:
        """The uninterpreted function that gave `model`, on other operands."""
        symbol = model.data[0]
        return self._applied(self.operations[symbol], symbol, operands, symbol in self.commutative)

    def units(self, operation: Operation, ignores_zero_sign: bool) -> tuple[int, ...]:
        """The operands that leave a sum or a product as it is."""
        unit = self._unit(operation)
        exact = () if unit is None else (unit,)
        return (*exact, 0) if ignores_zero_sign and operation.name == "arith.addf" else exact

    def operate(self, operation: Operation, operands: Sequence[Int]) -> Int:
        """The exact result is one that any flags allow. But the target's flags may give another one, so
        they go only where the source has had them too.
        """
        result = self._simplified(operation, operands)
        kept = self.operation_of(result) if operation.fastmath else None
        if operation.fastmath and (result in operands or not kept or kept.fastmath != operation.fastmath):
            key = operation.plain_symbol, frozenset(operands)
            allowed = self._dropped_flags.get(key, frozenset())
            if operation.is_source:
                self._dropped_flags[key] = allowed | operation.fastmath
            elif operation.fastmath <= allowed:
                self.has_dropped_target_flags = True
            else:
                return self._applied(operation, operation.symbol, operands, False)
        return result

    def _simplified(self, operation: Operation, operands: Sequence[Int]) -> Int:
        is_constant = Term not in map(type, operands) and len(operands) == len(operation.operands)
        if is_constant and (known := _folded(operation, operands)) is not None:
            return known
        name, first = operation.name, operands[0]
        if name in _IDEMPOTENT:
            return self._flattened(operation, operands)
        if len(operands) == 2 and not operation.variant and (unit := self._unit(operation)) is not None:
            if operands[1] == unit:
                return first
            if first == unit and name in ROUNDED:
                return operands[1]
        if name == "arith.subf" and isinstance(constant := operands[1], int) and operation.result.bits > 8:
            # x - c is x + (-c).
            negated = _folded(Operation("arith.negf", operation.result, (operation.result,)), (constant,))
            if negated is not None:
                return self._simplified(replace(operation, name="arith.addf"), (first, negated))
        # -(-x) = x, and narrowing undoes widening.
        undone = {"arith.negf": "arith.negf", "arith.truncf": "arith.extf"}.get(name)
        inner = undone and self.operation_of(first)
        if (
            inner
            and isinstance(first, Term)
            and (inner.name, inner.operands) == (undone, (operation.result,))
            and floats.holds_all_of(inner.result, operation.result)
            and (operation.is_source or not inner.fastmath)
        ):
            return first.args[0]
        commutes = name in ROUNDED or (name == PRODUCT and operation.operands[:1] == operation.operands[1:])
        return self._applied(operation, operation.symbol, operands, commutes)

    def reduce(self, operation: Operation, operands: Sequence[Int]) -> Int:
        if operation.name not in ROUNDED:
            return self.operate(operation, operands)
        if (constant := _exact_total(operation, operands)) is not None:
            return constant
        units = self.units(operation, ignores_zero_sign=True)
        rest = tuple(operand for operand in operands if operand not in units)
        result = self._applied(operation, _REDUCTION + operation.symbol, rest, True)
        if operation.is_source:
            self.reductions[result] = rest
        return result

    def combine_data(self, operation: Operation, operands: Sequence[Int]) -> Int | None:
        is_reduced = (operation.name, operation.result.text) in self.reduced and operation.result.bits > 1
        if (is_reduced and operation.result.kind == "int" and any(map(_is_data, operands))) or (
            operation.name == "arith.muli" and not integers.is_plain_product(operands, operation.result.bits)
        ):
            return self._flattened(operation, operands)
        return None

    def _applied(self, operation: Operation, symbol: str, operands: Sequence[Int], commutes: bool) -> Term:
        self.operations[symbol] = operation
        if commutes:
            self.commutative.add(symbol)
            operands = sorted(operands, key=terms.key_of)
        return unknown(symbol, operands, operation.result.bits)

    def _flattened(self, operation: Operation, operands: Sequence[Int]) -> Int:
        """One term for all nested uses of an operation that is exactly associative and commutative."""
        symbol, kind = operation.symbol, operation.result
        leaves: list[Int] = []
        for operand in operands:
            is_nested = isinstance(operand, Term) and operand.op == "apply" and operand.data[0] == symbol
            leaves += operand.args if isinstance(operand, Term) and is_nested else (operand,)
        if len(leaves) > _MAX_FLATTENED:
            leaves = list(operands)
        constants = [leaf for leaf in leaves if not isinstance(leaf, Term)]
        unknowns: list[Int] = [leaf for leaf in leaves if isinstance(leaf, Term)]
        if kind.kind == "float":
            leaves = [*unknowns, *_extreme_constants(operation, constants)] or leaves[:1]
        elif len(constants) > 1:
            leaves = [*unknowns, integers.combined(operation.name, constants, kind.bits)]
        unit = self._unit(operation)
        leaves = [leaf for leaf in leaves if leaf != unit] or leaves[:1]
        if operation.name in _IDEMPOTENT:
            leaves = list(dict.fromkeys(leaves))
        return leaves[0] if len(leaves) == 1 else self._applied(operation, symbol, leaves, True)

    def _unit(self, operation: Operation) -> int | None:
        if operation.plain_symbol not in self._units:
            name, kind, unit = operation.name, operation.result, None
            if kind.kind != "float":
                unit = integers.unit_of(name, kind.bits)
            elif name in _FLOAT_UNITS and kind.bits > 8:
                unit = floats.encode(_FLOAT_UNITS[name], kind)
            self._units[operation.plain_symbol] = unit
        return self._units[operation.plain_symbol]

    def for_solver(self, formula: Bool) -> Bool:
        """The formula with f(x1, ..., xn) as g(part(x1) + ... + part(xn)) for each commutative f.

        The sum stands for the multiset of the arguments, so the solver need not know their order.
        """

        def visit(term: Term, args: list[Int]) -> Int:
            if term.op != "apply" or term.data[0] not in self.commutative:
                return rebuild(term, args)
            parts = terms.total(terms.apply(f"part.{term.data[0]}", (arg,)) for arg in args)
            return terms.apply(f"all.{term.data[0]}", (parts,), *term.data[1:])

        rewritten: Bool = transform([formula], visit)[0] if self.commutative else formula
        return rewritten

    def _variables(self, roots: Sequence[Int]) -> list[Term]:
        """Bodies share most of their terms, so the answer for each term is kept."""
        known, stack = self._variables_under, [root for root in roots if isinstance(root, Term)]
        tops = list(stack)
        while stack:
            term = stack[-1]
            inner = [arg for arg in term.args if isinstance(arg, Term)] if term not in known else []
            if waiting := [arg for arg in inner if arg not in known]:
                stack += waiting
            elif stack.pop() not in known:
                found = frozenset([term] if term.op == "var" else ()).union(*(known[arg] for arg in inner))
                known[term] = self._variable_sets.setdefault(found, found)
        return sorted({each for top in tops for each in known[top]}, key=terms.key_of)

    def _hidden(self, key: Hashable, body: Scalar, arguments: Sequence[Int], bits: int) -> Scalar:
        """Each distinct term of the body names a function of its own."""

        def function(part: Int, width: int) -> Int:
            name = self._names.setdefault((key, width, part), f"function.{len(self._names)}")
            return unknown(name, arguments, width)

        flags = (truth(function(flag, 1)) if isinstance(flag, Term) else flag for flag in body[1:])
        return Scalar(function(body.bits, bits), *map(_formula, flags))

    def summary(
        self, operation: Operation, extents: Shape, element: Callable[[Index], Scalar], context: Index
    ) -> Scalar | None:
        if not self.summarises or math.prod(extents) <= 2:
            return None
        # The bound variables must differ from those of any enclosing reduction that reach this one.
        taken = {term.data[0].partition(".")[0] for term in variables(*context)}
        stem = next(name for level in range(len(taken) + 1) if (name := f"bound{level}") not in taken)
        bound = tuple(terms.below(f"{stem}.{dim}", extent) for dim, extent in enumerate(extents))
        body = element(bound)
        free = [term for term in self._variables(body) if term not in bound]
        return self._hidden((operation, bound, *free), body, free, operation.result.bits)

    def in_lane(self, value: Callable[[Int], Scalar], lane: Int, context: Index, bits: int) -> Scalar:
        if self.own_lane is None or lane is self.own_lane or self._lane_digits & set(variables(*context)):
            return value(lane)
        body = value(self.own_lane)
        others = [term for term in self._variables(body) if term not in self._lane_digits]
        hidden = self._hidden(("lane", *others), body, (lane, *others), bits)
        return hidden if isinstance(body.bits, Term) else hidden._replace(bits=body.bits)

    def join(self, pieces: Sequence[Int], bits: int) -> Int:
        key = tuple(pieces), bits
        if key not in self._words:
            self._words[key] = super().join(pieces, bits)
            self._pieces.setdefault((self._words[key], bits, len(pieces)), key[0])
        return self._words[key]

    def split(self, word: Int, bits: int, count: int) -> tuple[Int, ...]:
        if (word, bits, count) not in self._pieces:
            if isinstance(word, Term) and word.op == "ite" and word.args[2] == 0:
                inner = self.split(word.args[1], bits, count)
                pieces = tuple(ite(_formula(word.args[0]), piece, 0) for piece in inner)
            else:
                pieces = super().split(word, bits, count)
            self._pieces[word, bits, count] = pieces
            self._words.setdefault((pieces, bits), word)
        return self._pieces[word, bits, count]


def _formula(value: Int) -> Bool:
    return value if isinstance(value, Term) else bool(value)


def _folded(operation: Operation, operands: Sequence[Int]) -> int | None:
    """What a compiler's constant folding gives. None if implementations may differ on it."""
    constants = [operand for operand in operands if not isinstance(operand, Term)]
    if operation.name != PRODUCT and any(
        kind.kind == "float" for kind in (*operation.operands, operation.result)
    ):
        with suppress(InexactError):
            result = floats.evaluate(operation, floats.numbers_of(operation, constants))
            if operation.result.kind != "float":
                return wrapped(int(result), operation.result.bits)
            if result == result:
                return floats.encode(result, operation.result)
    return None


def _extreme_constants(operation: Operation, constants: Sequence[int]) -> Sequence[int]:
    """Those that matter to a minimum or a maximum of floats. `maxnumf` and `minnumf` pass over a NaN."""
    if operation.name.endswith("numf"):
        constants = [each for each in constants if not math.isnan(floats.decode(each, operation.result))]
    while len(constants) > 1 and (joined := _folded(operation, constants[:2])) is not None:
        constants = [joined, *constants[2:]]
    return constants


def _exact_total(operation: Operation, operands: Sequence[Int]) -> int | None:
    """The sum or product of constants, if every order of combining them gives it."""
    constants = [operand for operand in operands if not isinstance(operand, Term)]
    if len(constants) < len(operands) or (operation.fastmath and not operation.is_source):
        return None
    if len(constants) <= 2:
        return _folded(operation, constants) if constants[1:] else constants[0]
    if operation.name != "arith.addf":
        return None
    values = [floats.decode(constant, operation.result) for constant in constants]
    is_exact = floats.sums_exactly(values, operation.result)
    return floats.encode(sum(values, -0.0), operation.result) if is_exact else None

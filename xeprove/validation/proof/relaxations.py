"""What the source's own reductions and fast-math flags allow the target to do instead.

A term of the target is rewritten, from the top down, beside the term of the source at the same place.
A part is replaced only where the source's op there allows it, so the target can switch nothing on.
"""

from collections.abc import Generator, Sequence
from dataclasses import replace
from math import fsum
from zlib import crc32

from xeprove.ir.core import Type
from xeprove.semantics import floats
from xeprove.semantics.domain import Operation
from xeprove.semantics.symbolic import ROUNDED, Symbolic
from xeprove.smt.rewrite import rebuild
from xeprove.smt.terms import Int, Term, key_of

# Yields pairs of a source and a target term, is sent each rewritten target, and returns its own.
_Steps = Generator[tuple[Int, Int], Int, Int]
_MODULUS = 2**89 - 1


class Relaxer:
    def __init__(self, domain: Symbolic) -> None:
        self.domain = domain
        self.uses_fast_math = False
        self._done: dict[tuple[Int, Int], Int] = {}
        self._keys: dict[Term, int] = {}
        self._sums: dict[Term, tuple[int, int]] = {}

    def rewritten(self, source: Int, target: Int) -> Int:
        """A term that equals `source` only if `target` is a value that the source may take."""
        if source is target or (
            not self.domain.reductions and not any(op.fastmath for op in self.domain.operations.values())
        ):
            return target
        stack, answer = [((source, target), self._steps(source, target))], None
        while stack:
            self.domain.evaluator.spend()
            key, steps = stack[-1]
            try:
                wanted = next(steps) if answer is None else steps.send(answer)
            except StopIteration as end:
                answer = self._done[key] = end.value
                stack.pop()
                continue
            answer = wanted[1] if wanted[0] is wanted[1] else self._done.get(wanted)
            if answer is None:
                stack.append((wanted, self._steps(*wanted)))
        return self._done[source, target]

    def _steps(self, source: Int, target: Int) -> _Steps:
        if not isinstance(source, Term) or not isinstance(target, Term):
            return target
        old, new = self.domain.operation_of(source), self.domain.operation_of(target)
        if target.op == "ite" and source.op != "ite":
            return rebuild(
                target, [target.args[0], (yield source, target.args[1]), (yield source, target.args[2])]
            )
        if source.op == "ite" and target.op != "ite":
            return (yield min(source.args[1:], key=lambda arm: self._key(arm) != self._key(target)), target)
        if old and (operands := self._free_operands(source, old)):
            return (yield from self._reordered(source, old, operands, target))
        if old and new and (fused := self._unfused(source, old, target, new)) is not None:
            return (yield source, fused)
        is_alike = source.op == target.op and len(source.args) == len(target.args)
        if not is_alike or (
            source.op == "apply" and source.data != target.data and not self._allows(source, target)
        ):
            return target
        is_unordered = target.op == "poly" or (
            target.op == "apply" and target.data[0] in self.domain.commutative
        )
        args = []
        for pair in zip(self._paired(source.args, target.args) if is_unordered else source.args, target.args):
            args.append((yield pair))
        return self.domain.like(source, args) if old else rebuild(target, args)

    def _allows(self, source: Term, target: Term) -> bool:
        """Whether the target's op is the source's with fewer fast-math flags."""
        old, new = self.domain.operation_of(source), self.domain.operation_of(target)
        is_same = old and new and replace(new, fastmath=old.fastmath) == old and new.fastmath <= old.fastmath
        return bool(is_same) and not self.domain.is_reduction(source) and not self.domain.is_reduction(target)

    def _free_operands(self, source: Term, operation: Operation) -> Sequence[Int]:
        """The operands that the source may combine in any order. Most ops have none."""
        if source in self.domain.reductions:
            return self.domain.reductions[source]
        if operation.name not in ROUNDED or "reassoc" not in operation.fastmath:
            return ()
        self.uses_fast_math = True
        operands, pending = [], list(source.args)
        while pending:
            self.domain.evaluator.spend()
            operand = pending.pop()
            if isinstance(operand, Term) and operand.data == source.data:
                pending += operand.args
            else:
                operands.append(operand)
        return operands

    def _reordered(self, source: Term, operation: Operation, operands: Sequence[Int], target: Term) -> _Steps:
        """The target's tree of that operation, cut at the source's operands, as the source's op on the
        pieces.
        """
        is_reduction = source in self.domain.reductions
        units = self.domain.units(operation, ignores_zero_sign=is_reduction or "nsz" in operation.fastmath)
        operands = [each for each in operands if each not in units]
        wanted: dict[int, list[Int]] = {}
        for operand in operands:
            wanted.setdefault(self._key(operand), []).append(operand)
        found: list[Int] = []
        others: list[Int] = []
        pending: list[Int] = [target]
        while pending:
            self.domain.evaluator.spend()
            part = pending.pop()
            inner = self.domain.operation_of(part)
            if part in units:
                continue
            if wanted.get(self._key(part)) and not self._adds_a_unit(
                part, operation, units, wanted[self._key(part)]
            ):
                found.append((yield wanted[self._key(part)].pop(), part))
            elif isinstance(part, Term) and inner and self._is_step(part, inner, operation, is_reduction):
                pending += part.args
            elif isinstance(part, Term) and inner and _may_fuse(operation, inner):
                pending += [part.args[2], self._product(inner, part, operation)]
            else:
                others.append(part)
        missing = [operand for each in wanted.values() for operand in each]
        if operation.name == "arith.addf" and _are_partial_sums(others, missing, operation.result):
            others = missing
        elif len(missing) == len(others) == 1:
            others = [(yield missing[0], others[0])]
        pieces = sorted(found + others, key=key_of)
        if pieces == sorted(operands, key=key_of):
            return source
        is_flat = len(pieces) == len(operands) == len(source.args) and set(operands) == set(source.args)
        return self.domain.like(source, pieces) if is_flat else target

    def _adds_a_unit(
        self, part: Int, operation: Operation, units: Sequence[Int], wanted: Sequence[Int]
    ) -> bool:
        """Keys ignore units, so `x + 0` has the key of an operand x, and is a step of the tree above it."""
        inner = self.domain.operation_of(part)
        if not isinstance(part, Term) or not inner or inner.name != operation.name:
            return False
        own = wanted[-1]
        return sum(arg not in units for arg in part.args) < 2 and self._depth(part, units) > self._depth(
            own, units
        )

    def _depth(self, value: Int, units: Sequence[Int]) -> int:
        """How many times in a row a value is combined with nothing but units."""
        depth = 0
        while (
            isinstance(value, Term) and (inner := self.domain.operation_of(value)) and inner.name in ROUNDED
        ):
            rest = [arg for arg in value.args if arg not in units]
            if len(rest) != 1:
                break
            depth, value = depth + 1, rest[0]
        return depth

    def _is_step(self, part: Term, inner: Operation, operation: Operation, is_reduction: bool) -> bool:
        is_same = inner.plain_symbol == operation.plain_symbol and inner.fastmath <= operation.fastmath | {
            "reassoc"
        }
        # A reduction does not keep the sign of a zero.
        return is_same and (is_reduction or "nsz" in operation.fastmath or not self.domain.is_reduction(part))

    def _product(self, fma: Operation, fused: Term, sum_: Operation) -> Int:
        """The product within an fma. It equals only a product of the source that may be contracted."""
        self.uses_fast_math = True
        operation = Operation("arith.mulf", fma.result, sum_.operands, fastmath=fma.fastmath | {"contract"})
        return self.domain.operate(operation, fused.args[:2])

    def _unfused(self, source: Term, old: Operation, target: Term, new: Operation) -> Int | None:
        if not _may_fuse(old, new) or self.domain.is_reduction(source):
            return None
        return self.domain.operate(old, (self._product(new, target, old), target.args[2]))

    def _paired(self, sources: Sequence[Int], targets: Sequence[Int]) -> list[Int]:
        """For each target, the source that it most likely stands for."""
        by_key: dict[int, list[Int]] = {}
        for source in sources:
            by_key.setdefault(self._key(source), []).append(source)
        paired = [alike.pop() if (alike := by_key.get(self._key(target))) else None for target in targets]
        rest = (source for each in by_key.values() for source in each)
        return [next(rest) if source is None else source for source in paired]

    def _key(self, root: Int) -> int:
        """A hash that ignores the order of sums and products, their units, and fast-math flags.

        It only guides.
        """
        if not isinstance(root, Term):
            return hash((root, 2 * root))
        stack = [root]
        while stack:
            term = stack[-1]
            waiting = [arg for arg in term.args if isinstance(arg, Term) and arg not in self._keys]
            if waiting and term not in self._keys:
                stack += waiting
            elif stack.pop() not in self._keys:
                self._keys[term] = self._own_key(term)
        return self._keys[root]

    def _own_key(self, term: Term) -> int:
        operation, keys = self.domain.operation_of(term), [self._key(arg) for arg in term.args]
        if operation is None:
            if keys == list(map(self._leaf_key, term.args)):
                return term.key
            return hash((len(term.op), *(sorted(keys) if term.op == "poly" else keys)))
        name = crc32(operation.plain_symbol.encode())
        if operation.name not in ROUNDED:
            return hash((name, *(sorted(keys) if term.data[0] in self.domain.commutative else keys)))
        units, total, count, last = self.domain.units(operation, ignores_zero_sign=True), 0, 0, 0
        for arg, key in zip(term.args, keys):
            if arg not in units:
                inner = self.domain.operation_of(arg)
                is_nested = isinstance(arg, Term) and inner and inner.plain_symbol == operation.plain_symbol
                part, leaves = (
                    self._sums[arg] if isinstance(arg, Term) and is_nested else (pow(key, 5, _MODULUS), 1)
                )
                total, count, last = (total + part) % _MODULUS, count + leaves, key if leaves else last
        self._sums[term] = total, count
        return last if count == 1 else hash((name, total))

    def _leaf_key(self, value: Int) -> int:
        return value.key if isinstance(value, Term) else self._key(value)


def _are_partial_sums(sums: Sequence[Int], operands: Sequence[Int], kind: Type) -> bool:
    """Whether some constants come from adding up groups of other constants, with no rounding."""
    parts, wholes = ([floats.decode(x, kind) for x in xs if isinstance(x, int)] for xs in (operands, sums))
    if (len(parts), len(wholes)) != (len(operands), len(sums)) or not floats.sums_exactly(parts, kind):
        return False
    are_multiples = (
        len(set(parts)) == 1 and parts[0] and all(x / parts[0] > 0 == x % parts[0] for x in wholes)
    )
    return bool(parts) and (len(wholes) <= 1 or bool(are_multiples)) and fsum(parts) == fsum(wholes)


def _may_fuse(operation: Operation, fma: Operation) -> bool:
    is_alike = (
        fma.name == "math.fma" and fma.result == operation.result and fma.fastmath <= operation.fastmath
    )
    return (
        operation.name == "arith.addf" and "contract" in operation.fastmath and is_alike and not fma.variant
    )

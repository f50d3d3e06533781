"""Guesses which thread and element of a store writes a given address."""

from collections.abc import Iterator
from functools import cached_property

from xeprove.semantics.effects import Access
from xeprove.semantics.values import Thread
from xeprove.smt.rewrite import substitute_all, variables
from xeprove.smt.terms import Int, Term, below, div_mod, from_polynomial, polynomial
from xeprove.validation.pair import Pair
from xeprove.xegpu.indices import Index

_MAX_SUBGROUPS = 64


class Writers:
    """An address is mostly a mixed-radix number whose digits are those of the id and of the index."""

    def __init__(self, pair: Pair, store: Access) -> None:
        self.pair = pair
        self.store = store
        self.index = tuple(below(f"w{dim}", extent) for dim, extent in enumerate(store.footprint.shape))

    @cached_property
    def _forms(self) -> list[tuple[Thread, Int, list[tuple[int, Term]]]]:
        """For any subgroup, or else for each: the address without its digits, and the weight of each
        digit.
        """
        thread, count = self.pair.any_thread, self.pair.launch.subgroups
        if form := self._form(thread):
            return [form]
        each = (thread._replace(subgroup=n) for n in range(min(count, _MAX_SUBGROUPS)))
        return list(filter(None, map(self._form, each)))

    def _form(self, thread: Thread) -> tuple[Thread, Int, list[tuple[int, Term]]] | None:
        is_active, cell = self.store.touch(thread, self.index)
        digits, rest = variables(*thread, *self.index), polynomial(cell.address)
        weights = [(rest.pop((digit,)), digit) for digit in digits if (digit,) in rest]
        base = from_polynomial(rest)
        is_conditional = set(variables(is_active)) & set(variables(thread.subgroup))
        if is_active is False or is_conditional or set(variables(base)) & set(digits):
            return None
        return thread, base, sorted(weights, key=lambda each: -each[0])

    def of(self, address: Int) -> Iterator[tuple[Thread, Index]]:
        for thread, base, weights in self._forms:
            values: dict[Term, Int] = dict.fromkeys(variables(*thread, *self.index), 0)
            rest = address - base
            for weight, digit in weights:
                values[digit], rest = div_mod(rest, weight)
            subgroup, lane, *index = substitute_all((*thread, *self.index), values)
            yield Thread(subgroup, lane), tuple(index)

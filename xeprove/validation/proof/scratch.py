"""Shared memory that only the target has. Each store is forwarded to the loads that see it.

In one pass through the code, all stores to such a buffer come before all loads, and agree on the
value of each cell. Once `races` has shown that barriers keep that order, a load finds that value.
"""

from collections.abc import Sequence
from functools import cached_property

from xeprove.semantics.effects import Access
from xeprove.semantics.values import POISON, Scalar, Thread, pick, refines
from xeprove.smt.logic import Bool, all_of, and_, conjuncts
from xeprove.smt.rewrite import variables
from xeprove.smt.terms import Int
from xeprove.validation.hints.writers import Writers
from xeprove.validation.pair import Pair
from xeprove.validation.proof.loops import Induction
from xeprove.validation.proof.obligations import ObligationChecker, UnprovedError, any_index, same_address
from xeprove.xegpu.indices import Index, inside


class Scratch:
    def __init__(self, pair: Pair, run: Induction, accesses: Sequence[Access]) -> None:
        self.pair = pair
        self.stores = [access for access in accesses if access.value]
        is_simple = (
            list(accesses[: len(self.stores)]) == self.stores
            and len({run.enclosing[a] for a in accesses}) == 1
        )
        # Without races ruled out, a subgroup cannot count on the stores of another.
        if len(self.stores) < len(accesses) and not (
            is_simple and (pair.splits or pair.launch.subgroups == 1)
        ):
            raise UnprovedError(accesses[0].op, "its scratch memory is written once, and then read")
        self.is_read = len(self.stores) < len(accesses)
        self._writers = {store: Writers(pair, store) for store in self.stores}
        self._known: dict[Int, Scalar] = {}
        self._accesses = accesses

    @cached_property
    def _given(self) -> set[Bool]:
        """The conditions under which all the accesses stand, and which are the same for every thread."""
        thread = self.pair.any_thread
        shared = set.intersection(*(set(conjuncts(each.control.at(thread))) for each in self._accesses))
        return {each for each in shared if set(variables(each)).isdisjoint(variables(*thread))}

    def value(self, address: Int) -> Scalar:
        """Poison stands for a cell whose writer was not found, as every value refines it."""
        if address not in self._known:
            found, launch = POISON, self.pair.launch
            for store in self.stores:
                for thread, index in self._writers[store].of(address):
                    fits = inside((*thread, *index), (launch.subgroups, launch.lanes, *store.footprint.shape))
                    if fits is not False and not launch.is_open:
                        found = self._written(store, thread, index, fits, address, found)
            self._known[address] = found
        return self._known[address]

    def check(self, checker: ObligationChecker) -> None:
        """Every store of every thread refines the value that is forwarded from its cell."""
        thread = self.pair.any_thread
        for store in self.stores if self.is_read else ():
            assert store.value
            index = any_index("j", store.footprint.shape)
            is_active, cell = store.touch(thread, index)
            claim = refines(self.value(cell.address), store.value.at(thread, index))
            checker.demand(claim, is_active, store.op, "the stores to one cell of scratch memory agree")

    def _written(
        self, store: Access, thread: Thread, index: Index, fits: Bool, address: Int, otherwise: Scalar
    ) -> Scalar:
        value = store.value
        assert value
        is_active, cell = store.touch(thread, index)
        is_written = all_of(each for each in conjuncts(is_active) if each not in self._given)
        is_here = and_(fits, is_written, same_address(cell.address, address))
        return pick(is_here, lambda: value.at(thread, index), lambda: otherwise)

"""Asks Z3 whether a claim holds wherever the source has no undefined behaviour."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import chain, product
from typing import NamedTuple

from xeprove import time_limits
from xeprove.ir.core import Op
from xeprove.semantics.assumptions import Assumption
from xeprove.semantics.effects import Access, Precondition
from xeprove.semantics.integers import congruent, wrap
from xeprove.semantics.memory import Buffer
from xeprove.semantics.symbolic import Symbolic
from xeprove.semantics.values import Thread
from xeprove.smt.logic import Bool, all_of, and_, conjuncts, eq, implies, not_, settled
from xeprove.smt.rewrite import recombined, subterms
from xeprove.smt.solver import GaveUp, Prover, Sat, Unsat
from xeprove.smt.terms import Int, Term, below
from xeprove.validation.proof.bounds import Bound, Bounds, is_nonlinear, linearised
from xeprove.xegpu.indices import Index, Shape

# Addresses count bits, and wrap as 64-bit numbers of bytes do.
ADDRESS_BITS = 64 + 3
_ADDRESS_MODULUS = 1 << ADDRESS_BITS
_MAX_ROUNDS = 8
_MAX_NEW_FACTS = 24
# A formula is not put to Z3 if writing it out would use up the time for the query.
_TERMS_PER_SECOND = 5000


class UnprovedError(Exception):
    """A step of a proof failed. That is no refutation, but it tells a concrete run where to look."""

    def __init__(
        self, op: Op, claim: str, failure: Bool = False, cell: tuple[Buffer, Int] | None = None
    ) -> None:
        super().__init__(claim)
        self.op = op
        # A formula whose models break the step, and the cell that the step is about.
        self.failure = failure
        self.cell = cell
        # The guesses of loop invariants that did not hold.
        self.bad_guesses: frozenset[Hashable] = frozenset()


class Fact(NamedTuple):
    """Something that is true of every run in which the source is defined, and the assumption that says so."""

    formula: Bool
    assumption: str


def precondition_fact(precondition: Precondition, thread: Thread, index: Index) -> Fact:
    assumption = f"no {precondition.op.name} of the input {precondition.violation}"
    return Fact(precondition.at(thread, index), assumption)


def access_fact(access: Access, thread: Thread, index: Index) -> Fact:
    return Fact(access.is_defined(thread, index), Assumption.DEFINED_ACCESSES)


class ObligationChecker:
    """A fact joins a query only once a model breaks it, so a verdict names only those that it may need."""

    def __init__(self, prover: Prover, limit: float, domain: Symbolic) -> None:
        self.prover = prover
        self.limit = limit
        self.domain = domain
        self.gave_up = False
        self.find_facts: Callable[[], Iterable[Fact]] = tuple
        self.find_bounds: Callable[[], Iterable[Bound]] = tuple
        self.used: dict[Fact, None] = {}

    @cached_property
    def _facts(self) -> dict[Fact, set[Hashable]]:
        return _with_unknowns(chain(self.find_facts(), map(_bound_fact, self._bounds.all)))

    @cached_property
    def _bounds(self) -> Bounds:
        return Bounds(self.find_bounds())

    def failure(self, claim: Bool, premise: Bool = True, known: Sequence[Fact] = ()) -> Bool:
        """False if the claim is proved. Otherwise a formula for where it may not hold."""
        return self.remaining(failure_of(claim, premise), known)

    def holds(self, claim: Bool, premise: Bool = True, known: Sequence[Fact] = ()) -> bool:
        return self.failure(claim, premise, known) is False

    def demand(
        self,
        claim: Bool,
        premise: Bool,
        op: Op,
        reason: str,
        cell: tuple[Buffer, Int] | None = None,
        known: Sequence[Fact] = (),
    ) -> None:
        if (failure := self.failure(claim, premise, known)) is not False:
            raise UnprovedError(op, reason, failure, cell)

    def remaining(self, failure: Bool, known: Sequence[Fact] = ()) -> Bool:
        """False if no defined run of the source satisfies the formula. Otherwise it, with some facts."""
        if failure is False:
            return False
        terms = list(subterms(failure))
        if len(terms) > _TERMS_PER_SECOND * self.limit:
            self.gave_up = True
            return failure
        if any(map(is_nonlinear, terms)) and self._is_plainly_false(failure, known):
            return False
        used: list[Fact] = []
        for _ in range(_MAX_ROUNDS):
            formula = and_(failure, *(fact.formula for fact in used))
            answer = self.prover.solve(self.domain.for_solver(formula), limit=self.limit)
            self.prover.tick()
            if isinstance(answer, Unsat):
                self.used.update(dict.fromkeys(used))
                return False
            new = self._broken(formula, answer, [fact for fact in known if fact not in used], used)
            if not new:
                break
            used += new
        self.gave_up |= isinstance(answer, GaveUp)
        return formula

    def _broken(self, formula: Bool, answer: Sat | GaveUp, known: list[Fact], used: list[Fact]) -> list[Fact]:
        def broken(facts: list[Fact]) -> list[Fact]:
            if isinstance(answer, GaveUp):
                return facts
            return [
                fact
                for fact, holds in zip(facts, answer.model.evaluate(f.formula for f in facts))
                if not holds
            ]

        if found := broken([fact for fact in known if fact.formula is not True]):
            return found
        if isinstance(answer, GaveUp) and used:
            return []
        unknowns = _unknowns(formula)
        related = [fact for fact, own in self._facts.items() if fact not in used and own & unknowns]
        return broken(related)[:_MAX_NEW_FACTS]

    def _is_plainly_false(self, failure: Bool, known: Sequence[Fact]) -> bool:
        """Whether a formula with products is false whatever they give, once its numbers no longer wrap."""
        for uses_steps in (False, True):
            (simpler,), bounds = self._bounds.simplified([failure], failure, uses_steps)
            if uses_steps and all(bound.limit.step == 1 for bound in bounds):
                return False
            facts = [*map(_bound_fact, bounds), *known]
            assert isinstance(simpler, bool | Term)
            for given in dict.fromkeys((tuple(facts[: len(bounds)]), tuple(facts))):
                formula = self.domain.for_solver(and_(simpler, *(fact.formula for fact in given)))
                if isinstance(self.prover.solve(settled(linearised(formula)), limit=self.limit), Unsat):
                    self.used.update(dict.fromkeys(given))
                    return True
        return False

    def same_address(self, a: Int, b: Int, premise: Bool) -> Bool:
        """A formula that implies, under the premise, that two addresses are the same."""
        if isinstance(plainly := same_address(a, b), Term) and self._bounds.all:
            for uses_steps in (False, True):
                (left, right), bounds = self._bounds.simplified([a, b], premise, uses_steps)
                if (simpler := same_address(left, right)) is True:
                    self.used.update(dict.fromkeys(map(_bound_fact, bounds)))
                if not isinstance(simpler, Term):
                    return simpler
        return plainly

    def is_possible(self, formula: Bool) -> bool:
        """Whether a run satisfies the formula. The facts that were used must not rule that out."""
        formula = self.domain.for_solver(settled(formula))
        limit = self.prover.timeout * time_limits.LONG_QUERY_SHARE
        if not isinstance(self.prover.solve(formula, limit=limit), Sat):
            return False
        facts = self.domain.for_solver(all_of(fact.formula for fact in self.used))
        return not isinstance(self.prover.solve(formula, facts, limit=self.limit), Unsat)


def _with_unknowns(facts: Iterable[Fact]) -> dict[Fact, set[Hashable]]:
    pieces = (fact._replace(formula=settled(part)) for fact in facts for part in conjuncts(fact.formula))
    return {fact: _unknowns(fact.formula) for fact in dict.fromkeys(pieces) if fact.formula is not True}


def _unknowns(formula: Bool) -> set[Hashable]:
    return {term.data for term in subterms(formula) if term.op in ("var", "apply")}


def _bound_fact(bound: Bound) -> Fact:
    return Fact(implies(bound.is_reached, bound.limit.is_kept), bound.limit.assumption)


def failure_of(claim: Bool, premise: Bool) -> Bool:
    given = set(conjuncts(premise))
    return settled(
        and_(premise, not_(all_of(settled(part) for part in conjuncts(claim) if part not in given)))
    )


def plain_address(address: Int) -> Int:
    """The same address, without the wrap-arounds that make no difference to it."""
    if isinstance(address, Term):
        return congruent(address, _ADDRESS_MODULUS)
    return (address + _ADDRESS_MODULUS // 2) % _ADDRESS_MODULUS - _ADDRESS_MODULUS // 2


def same_address(a: Int, b: Int) -> Bool:
    return settled(eq(wrap(recombined(plain_address(a - b)), ADDRESS_BITS), 0))


def any_index(stem: str, shape: Shape) -> Index:
    return tuple(below(f"{stem}{dim}", extent) for dim, extent in enumerate(shape))


def corners(shape: Shape) -> Iterator[Index]:
    return product(*(dict.fromkeys((0, extent - 1)) for extent in shape))

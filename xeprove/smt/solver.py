"""Asks Z3. Every query has a time limit, and every model is checked without the solver."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from hashlib import sha256
from math import inf
from pathlib import Path
from time import monotonic
from typing import Any, TypeVar

import z3

from xeprove.smt import smtlib
from xeprove.smt.logic import Bool, all_of, eq, le, not_
from xeprove.smt.rewrite import Model, rebuild, subterms, transform
from xeprove.smt.terms import Int, Term, range_of

T = TypeVar("T")

_MAX_REMEMBERED = 50_000
# Seconds for making a model smaller, once there is one.
_SHRINK_LIMIT = 10.0


@dataclass(frozen=True)
class Sat:
    model: Model


@dataclass(frozen=True)
class Unsat:
    pass


@dataclass(frozen=True)
class GaveUp:
    reason: str


Answer = Sat | Unsat | GaveUp


class OutOfTimeError(Exception):
    """The time for the current property has run out."""


def z3_version() -> str:
    return str(z3.get_version_string())


class Prover:
    """A solver with a time budget and a memory of what it has settled.

    With `emit`, each query is also written there: the unsatisfiable ones, on which proofs rest, at
    the top, and the others under `unproved/`.
    """

    def __init__(self, timeout: float = 60.0, emit: Path | None = None) -> None:
        self.timeout = timeout
        self.emit = emit
        # How many answers of Z3's have been relied on, remembered ones included.
        self.answers = 0
        self._deadline = inf
        self._remembered: dict[Hashable, tuple[Any, int]] = {}

    @contextmanager
    def budget(self, seconds: float | None = None) -> Iterator[None]:
        """Limit the enclosed work to `seconds`, by default one property's timeout. Budgets nest."""
        outer = self._deadline
        self._deadline = min(outer, monotonic() + (self.timeout if seconds is None else seconds))
        try:
            yield
        finally:
            self._deadline = outer

    @property
    def time_left(self) -> float:
        return self._deadline - monotonic()

    def tick(self) -> None:
        """Raise OutOfTimeError once the budget is spent. Long loops call this."""
        if self.time_left <= 0:
            raise OutOfTimeError

    def remember(self, key: Hashable, compute: Callable[[], T]) -> T:
        """`compute()`, done once for each key. A result cut short by the budget is not kept."""
        if key in self._remembered:
            known: T
            known, answers = self._remembered[key]
            self.answers += min(answers, 1)
            return known
        before = self.answers
        result = compute()
        if self.time_left > 0 and not isinstance(result, GaveUp):
            if len(self._remembered) >= _MAX_REMEMBERED:
                self._remembered.clear()
            self._remembered[key] = result, self.answers - before
        return result

    def solve(self, *formulas: Bool, limit: float = inf) -> Answer:
        """Is the conjunction satisfiable? Takes at most `limit` seconds, within the budget."""
        formula = all_of(formulas)
        if not isinstance(formula, Term):
            return Sat(Model()) if formula else Unsat()
        with self.budget(min(limit, self.timeout)):
            return self.remember(formula, lambda: self._portfolio(formula))

    def proves(self, goal: Bool, *assumptions: Bool, limit: float = inf) -> bool:
        """True only if Z3 shows that the goal follows. False also when it gives up."""
        return isinstance(self.solve(not_(goal), *assumptions, limit=limit), Unsat)

    def smallest(self, formula: Bool, measures: Sequence[Int], limit: float = inf) -> Answer:
        """A model that makes each measure in turn as small as it can be, none going below 0.

        When time runs out, the best model so far is returned.
        """
        best = self.solve(formula, limit=limit)
        with self.budget(_SHRINK_LIMIT):
            return self._shrunk(formula, best, measures, limit)

    def _shrunk(self, formula: Bool, best: Answer, measures: Sequence[Int], limit: float) -> Answer:
        for measure in measures:
            if not isinstance(best, Sat):
                break
            floor = int(max(0, range_of(measure)[0]))
            fixed = [formula, le(floor, measure)]
            low, step = floor, 1
            while low < (high := best.model[measure]) and self.time_left > 0:
                # Gallop up from the floor, since witnesses are mostly small, then bisect.
                middle = min(low + step - 1, (low + high) // 2)
                answer = self.solve(*fixed, le(measure, middle), limit=limit)
                if isinstance(answer, Sat):
                    best = answer
                else:
                    low, step = middle + 1, step * 4
            formula = all_of([formula, eq(measure, best.model[measure])])
        return best

    def _portfolio(self, formula: Term) -> Answer:
        """Try the encodings that suit the formula, cheapest first."""
        inside = list(subterms(formula))
        divides = any(term.op in ("div", "mod") and isinstance(term.args[1], Term) for term in inside)
        nonlinear = divides or any(
            len(atoms) > 1 for term in inside if term.op == "poly" for atoms, _ in term.data
        )
        has_bits = any(term.op in smtlib.BIT_OPERATORS for term in inside)
        # Each attempt is an encoding, a solver and the most seconds to spend on it.
        attempts: list[tuple[Callable[[Term], smtlib.Query], Callable[[], Any], float]] = []
        if has_bits and (width := smtlib.bit_width(formula)):
            attempts.append((lambda f: smtlib.over_bit_vectors(f, width), lambda: z3.SolverFor("QF_BV"), inf))
        if divides:
            attempts.append((smtlib.over_congruence, z3.SimpleSolver, 0.25))
        attempts.append((smtlib.over_integers, z3.SimpleSolver, 1.0 if nonlinear else 2.0))
        attempts.append((smtlib.over_integers, z3.Solver, inf))

        answer: Answer = GaveUp("timeout")
        for encode, solver, seconds in attempts:
            if self.time_left <= 0:
                return GaveUp("timeout")
            answer = self._ask(formula, encode(formula), solver(), min(seconds, self.time_left))
            if not isinstance(answer, GaveUp):
                self.answers += 1
                break
        return answer

    def _ask(self, formula: Term, query: smtlib.Query, solver: Any, seconds: float) -> Answer:
        solver.set("timeout", max(1, int(min(seconds, 10**6) * 1000)))
        solver.from_string(query.text)
        status = solver.check()
        if self.emit is not None:
            _export(self.emit, query.text, str(status))
        if status == z3.unsat:
            return Unsat()
        if status == z3.unknown:
            reason = str(solver.reason_unknown())
            if "keyboard" in reason:
                raise KeyboardInterrupt
            return GaveUp("timeout" if reason == "canceled" else reason)
        model = _read_model(formula, query, solver.model())
        return Sat(model) if model[formula] is True else GaveUp("the formula is only approximated")


def _read_model(formula: Term, query: smtlib.Query, found: Any) -> Model:
    declarations = {declaration.name(): declaration for declaration in found.decls()}
    model = Model()

    def read(term: Term, args: list[Any]) -> Int:
        if term.op not in ("var", "apply"):
            return rebuild(term, args)
        declaration = declarations.get(query.symbols[term if term.op == "var" else (term.data, len(args))])
        if declaration is None:
            return model[rebuild(term, args)]
        number = found.eval(declaration(*map(z3.IntVal, args)), model_completion=True)
        value: int = number.as_signed_long() if z3.is_bv(number) else number.as_long()
        if term.op == "var":
            model.values[term] = value
        else:
            model.tables[term.data, tuple(args)] = value
        return value

    transform([formula], read)
    return model


def _export(folder: Path, text: str, status: str) -> None:
    if status != "unsat":
        folder /= "unproved"
    folder.mkdir(parents=True, exist_ok=True)
    path = folder / f"{sha256(text.encode()).hexdigest()[:16]}.smt2"
    path.write_text(f"(set-logic ALL)\n(set-info :status {status})\n{text}(check-sat)\n", encoding="utf-8")

"""Asks Z3. Every query has a time limit, and every model is checked without the solver.

z3 is imported when it is first needed, since that takes longer than a small check, which may ask it nothing.
"""

from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from enum import Enum, auto
from functools import partial
from hashlib import sha256
from math import inf
from pathlib import Path
from time import monotonic, thread_time
from typing import Any, TypeVar

from xeprove import time_limits
from xeprove.smt import smtlib
from xeprove.smt.interrupts import is_interruptible
from xeprove.smt.logic import Bool, all_of, eq, le, not_
from xeprove.smt.rewrite import Model, rebuild, subterms, transform
from xeprove.smt.terms import Int, Term, range_of

T = TypeVar("T")

_MAX_REMEMBERED = 50_000
# Work that ran out of time was disturbed if it had the processor for less than this share of that time.
UNDISTURBED = 0.8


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


class _Engine(Enum):
    """The solvers of Z3 that a query can be given to."""

    BIT_VECTORS = auto()
    # The SMT core alone, with no preprocessing.
    SIMPLE = auto()
    FULL = auto()


def z3_version() -> str:
    import z3

    return str(z3.get_version_string())


class Prover:
    """A solver with a time budget and a memory of its results.

    With `emit`, each query is also written there: the unsatisfiable ones, on which proofs rest, at
    the top, and the others under `unproved/`.
    """

    def __init__(self, timeout: float = time_limits.PROPERTY, emit: Path | None = None) -> None:
        self.timeout = timeout
        self.emit = emit
        # How many answers of Z3's have been relied on, remembered ones included.
        self.answers = 0
        self._deadline = self._processor_deadline = inf
        # Until this time by the clock, neither deadline can have passed.
        self._safe_until = inf
        self._remembered: dict[Hashable, tuple[Any, int]] = {}

    @contextmanager
    def budget(self, seconds: float | None = None) -> Iterator[None]:
        """Limit the enclosed work to one property's timeout, or to `seconds` of processor time.

        Budgets nest. On a busy machine, `seconds` stretch to at most half of the time that is left.
        """
        outer, now = (self._deadline, self._processor_deadline), monotonic()
        by_clock = self.timeout
        if seconds is not None:
            by_clock = max(seconds, min(self._deadline - now, self.timeout) / 2) if seconds > 0 else 0
            self._processor_deadline = min(self._processor_deadline, thread_time() + seconds)
        self._deadline, self._safe_until = min(self._deadline, now + by_clock), now
        try:
            yield
        finally:
            self._deadline, self._processor_deadline = outer

    @property
    def time_left(self) -> float:
        return min(self._deadline - monotonic(), self._processor_deadline - thread_time())

    def tick(self) -> None:
        """Raise OutOfTimeError once the budget is spent. Long loops call this."""
        if (now := monotonic()) >= self._safe_until:
            if (left := self.time_left) <= 0:
                raise OutOfTimeError
            self._safe_until = now + left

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
        with self.budget(time_limits.SHRINK_MODEL):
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
        attempts: list[tuple[Callable[[Term], smtlib.Query], _Engine, float]] = []
        if has_bits and (width := smtlib.bit_width(formula)):
            attempts.append((partial(smtlib.over_bit_vectors, width=width), _Engine.BIT_VECTORS, inf))
        if divides:
            attempts.append((smtlib.over_congruence, _Engine.SIMPLE, time_limits.CONGRUENCE_ATTEMPT))
        brief = time_limits.NONLINEAR_ATTEMPT if nonlinear else time_limits.LINEAR_ATTEMPT
        attempts.append((smtlib.over_integers, _Engine.SIMPLE, brief))
        attempts.append((smtlib.over_integers, _Engine.FULL, inf))

        answer: Answer = GaveUp("timeout")
        for encode, engine, seconds in attempts:
            if self.time_left <= 0:
                return GaveUp("timeout")
            answer = self._attempt(formula, encode(formula), engine, min(seconds, self.time_left))
            if not isinstance(answer, GaveUp):
                self.answers += 1
                break
        return answer

    def _attempt(self, formula: Term, query: smtlib.Query, engine: _Engine, seconds: float) -> Answer:
        """Z3's timeout goes by the clock, so a query that had too little of the processor is asked again.

        Its resource limit is no substitute, since the units that it counts in a second vary sixfold.
        """
        started = thread_time()
        answer = self._ask(formula, query, engine, seconds)
        used = thread_time() - started
        if answer == GaveUp("timeout") and 0 < used < UNDISTURBED * seconds:
            stretched = min(seconds * seconds / used, self._deadline - monotonic())
            if stretched > seconds:
                return self._ask(formula, query, engine, stretched)
        return answer

    def _ask(self, formula: Term, query: smtlib.Query, engine: _Engine, seconds: float) -> Answer:
        import z3

        if engine is _Engine.BIT_VECTORS:
            solver = z3.SolverFor("QF_BV")
        else:
            solver = z3.SimpleSolver() if engine is _Engine.SIMPLE else z3.Solver()
        solver.set(timeout=max(1, int(min(seconds, 10**6) * 1000)), ctrl_c=not is_interruptible())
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
    import z3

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

"""Time limits on a busy machine, whose clocks are simulated."""

from types import SimpleNamespace

import pytest

from xeprove.smt import solver
from xeprove.smt.logic import eq
from xeprove.smt.solver import GaveUp, OutOfTimeError, Prover, Sat
from xeprove.smt.terms import variable


@pytest.fixture
def work(monkeypatch):
    """Spends processor time, on a machine that gives us a quarter of a processor."""
    spent = SimpleNamespace(seconds=0.0)
    monkeypatch.setattr(solver, "thread_time", lambda: spent.seconds)
    monkeypatch.setattr(solver, "monotonic", lambda: 4 * spent.seconds)
    return lambda seconds: setattr(spent, "seconds", spent.seconds + seconds)


@pytest.mark.parametrize(("seconds", "allowed"), [(None, 15), (1, 1), (20, 7.5)])
def test_a_part_gets_processor_time_and_a_property_gets_time_by_the_clock(work, seconds, allowed):
    prover = Prover(60)
    with prover.budget(), prover.budget(seconds):
        work(allowed - 0.1)
        prover.tick()
        work(0.2)
        with pytest.raises(OutOfTimeError):
            prover.tick()
    prover.tick()


@pytest.mark.parametrize(("needed", "answer"), [(0.7, Sat), (1.5, GaveUp)])
def test_a_small_query_is_decided_by_its_cost_and_not_by_the_load(work, monkeypatch, needed, answer):
    ask = Prover._ask

    def slowed(prover, formula, query, engine, seconds):
        work(min(needed, seconds / 4))
        return ask(prover, formula, query, engine, 60) if needed <= seconds / 4 else GaveUp("timeout")

    monkeypatch.setattr(Prover, "_ask", slowed)
    assert isinstance(Prover(60).solve(eq(variable("x", 0), 5), limit=1), answer)

from tests.validation.mutants import mutants
from xeprove.results.verdict import Verdict
from xeprove.smt.solver import Prover


def test_no_mutant_that_runs_differently_is_proved():
    """benchmarks/validate_mutants.py runs more."""
    found = list(mutants(50, seed=7, prover=Prover(timeout=20)))
    wrong = [mutant for mutant in found if mutant.differs]
    assert [mutant.name for mutant in wrong if mutant.finding.verdict is Verdict.PROVED] == []
    assert sum(mutant.finding.verdict is Verdict.REFUTED for mutant in wrong) >= 0.9 * len(wrong) >= 25
    assert any(mutant.finding.verdict is Verdict.PROVED for mutant in found)

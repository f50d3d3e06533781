"""benchmarks/validate_mutants.py runs more mutants, and can make any of these again with the same seed."""

from itertools import islice

import pytest

from tests.validation.mutants.mutations import MUTATIONS
from tests.validation.mutants.subjects import compile_kernels
from tests.validation.mutants.trials import Judgement, judge, plans
from tests.validation.oracle import Runs
from xeprove.ir.core import functions
from xeprove.smt.solver import Prover
from xeprove.toolchain.opt import MlirOpt
from xeprove.toolchain.reader import read_text

SEED = 7


# Each release has its own draw, so that the mutants are the same whichever others are installed.
@pytest.fixture(scope="module", params=[22, 23])
def subjects(request, compiler):
    compiler(request.param)
    return compile_kernels([request.param]).subjects


def test_fifty_mutants_get_the_verdicts_that_their_runs_call_for(subjects):
    prover = Prover(timeout=60)
    mutants = [plan.mutant() for plan in islice(plans(subjects, SEED), 50)]
    trials = [judge(mutant, prover) for mutant in mutants]
    wrong = [
        f"{trial.judgement} in mutant {number}, {mutant}\n    {trial}"
        for number, (mutant, trial) in enumerate(zip(mutants, trials))
        if trial.judgement not in (Judgement.AGREED, Judgement.OPEN, Judgement.UNCHECKED)
    ]
    assert not wrong, "\n".join(wrong)
    agreed = [trial.comparison.runs for trial in trials if trial.judgement is Judgement.AGREED]
    assert agreed.count(Runs.DIFFER) >= 15
    assert agreed.count(Runs.AGREE) >= 5


def test_a_saved_mutant_of_each_kind_is_valid_and_runs_as_it_did(subjects):
    examples = {plan.mutation: plan for plan in islice(plans(subjects, SEED), 400)}
    assert set(examples) == set(MUTATIONS)
    for plan in examples.values():
        mutant, reference = plan.mutant(), plan.subject.reference
        (reading,) = read_text(mutant.texts()[1], "mutant", MlirOpt(f"mlir-opt-{plan.subject.release.major}"))
        assert reading.error is None, str(mutant)
        assert reference.compare(functions(reading.module)["k"]) == reference.compare(mutant.target), str(
            mutant
        )

import pytest

from xeprove.mlir.hunting.layouts import know_compiler
from xeprove.mlir.hunting.trial import TimedOpt
from xeprove.solver.prover import Prover


@pytest.fixture(scope="session")
def compiler():
    return know_compiler("llvm22", Prover())


@pytest.fixture
def tool(mlir_opt):
    return TimedOpt(mlir_opt)

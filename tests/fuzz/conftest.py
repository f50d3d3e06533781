import pytest

from xeprove.fuzz.generator.layouts import know_compiler
from xeprove.fuzz.trial import TimedOpt
from xeprove.smt.solver import Prover


@pytest.fixture(scope="session")
def compiler():
    return know_compiler("llvm22", Prover())


@pytest.fixture
def tool(mlir_opt):
    return TimedOpt(mlir_opt)

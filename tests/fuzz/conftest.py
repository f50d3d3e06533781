from functools import cache

import pytest

from xeprove.fuzz.generator.choices import Recipe, Scenario
from xeprove.fuzz.generator.kernel import build
from xeprove.fuzz.generator.layouts import know_compiler
from xeprove.fuzz.timed_opt import TimedOpt
from xeprove.fuzz.trial import KernelHarness
from xeprove.smt.solver import Prover
from xeprove.toolchain.release import LLVM_22, RELEASES


@pytest.fixture(scope="session")
def facts_of():
    """What the generator knows of a release. It needs no compiler."""
    return cache(lambda release: know_compiler(release, Prover()))


@pytest.fixture(scope="session")
def harness_of(compiler, facts_of):
    return lambda release: KernelHarness(TimedOpt(compiler(release.major)), facts_of(release))


@pytest.fixture(params=RELEASES, ids=lambda release: str(release.major))
def release(request):
    return request.param


@pytest.fixture
def harness(harness_of):
    return harness_of(LLVM_22)


@pytest.fixture
def attempt(harness):
    """Builds a kernel from its choices, and gives what comes of it."""

    def run(choices, scenario=Scenario.WORKGROUP, on=harness):
        return next(on.run([build(Recipe(scenario, on.facts, choices))], Prover()))

    return run

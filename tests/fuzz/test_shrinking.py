"""Shrinking and grouping, on faults of mlir-opt 22."""

from dataclasses import replace

import pytest

from xeprove.fuzz import trial
from xeprove.fuzz.choices import Recipe, Target
from xeprove.fuzz.generator.kernel import build
from xeprove.fuzz.generator.layouts import UNEVEN
from xeprove.fuzz.tasks import Reduce
from xeprove.fuzz.triage import Ledger, Profile
from xeprove.fuzz.trial import Kind, run_trials
from xeprove.results.verdict import Verdict
from xeprove.smt.solver import Prover

SPLAT = {"src.kind": "splat", "tiling.axis 1.rounds": 2}
SQUARE = {"tiling.rank": 2, "tiling.axis 1.rounds": 2, "tiling.axis 2.rounds": 2}
TRANSPOSE = {"step 0": "transpose", **SQUARE}
NOISE = {"dst.offsets": True, "element": "i32", "tiling.axis 1.grid": 3, "tiling.axis 1.tile": 4}


@pytest.fixture
def attempt(compiler, tool):
    def run(choices, target=Target.WORKGROUP):
        return next(run_trials([build(Recipe(target, compiler, choices))], tool, Prover()))

    return run


@pytest.fixture
def reduce(tool):
    return lambda failure, known=(): Reduce(tool, failure, known)(Prover()).reproducer


def test_noise_is_shrunk_away(attempt, reduce):
    noisy = attempt({**TRANSPOSE, **NOISE, "step 1": "unary", "src.access": "matrix"})
    assert noisy.kind is Kind.MISCOMPILE
    shrunk = reduce(noisy)
    assert shrunk.kernel.text.endswith(attempt(TRANSPOSE).kernel.text)
    assert shrunk.fact("op") == "vector.transpose"


def test_a_fault_seen_through_other_ops_shrinks_to_its_own(attempt, reduce):
    staged = attempt({"step 0": "staged", "src.transposed load": True})
    assert reduce(staged).kernel.ops == {"xegpu.create_nd_tdesc", "xegpu.load_nd", "xegpu.store_nd"}
    second = attempt({"step 0": "binary", "tiling.rank": 2, "rhs.transposed load": True})
    assert reduce(second).kernel.text == reduce(staged).kernel.text


def test_a_flaw_that_is_not_the_cause_is_not_blamed(attempt, reduce):
    both = {"dst.offsets on the descriptor": True, "offsets on both the descriptor and the access": True}
    flawed = attempt({"tiling.rank": 2, "src.transposed load": True, **both})
    assert (flawed.kind, reduce(flawed).kind) == (Kind.ACCEPTED, Kind.MISCOMPILE)


def test_the_classes_are_kept_apart(attempt, compiler):
    overrun = next(axis for axis in compiler.doubtful if axis.tile < axis.extent)
    assert attempt({}).kind is None
    assert attempt(SPLAT).kind is Kind.MISCOMPILE
    assert attempt({UNEVEN: True, "uneven axis": overrun, "dst.offsets": True}).kind is Kind.ACCEPTED
    assert attempt({".offsets on the access": True}, Target.XEGPU_FOLD).kind is Kind.CRASH
    refused = attempt({"step 0": "transpose", "orders": True})
    assert refused.kind is Kind.REFUSAL
    assert replace(refused, kernel=replace(refused.kernel, flaws={UNEVEN})).kind is None


def test_output_that_cannot_be_printed_is_a_crash(attempt):
    sliced = attempt({"tiling.sliced": True, "tiling.rank": 2, "src.access": "matrix"}, Target.LANES)
    assert sliced.kind is Kind.CRASH
    assert "crashes the printer" in sliced.result.message


def test_a_known_fault_is_not_shrunk_again(attempt, reduce):
    ledger, noisy, other = Ledger(), attempt({**SPLAT, **NOISE}), attempt(TRANSPOSE)
    assert ledger.settle(attempt(SPLAT), attempt(SPLAT))
    ledger.suspect([noisy, other])
    assert ledger.waiting() == [other]
    assert reduce(noisy, tuple(ledger.faults)) is None


def test_a_load_and_its_store_are_one_fault(attempt):
    load, store = (attempt({f"{each}.no offsets": True, "tiling.axis 1.grid": 2}) for each in ("src", "dst"))
    assert (load.fact("op"), store.fact("op")) == ("xegpu.load_nd", "xegpu.store_nd")
    ledger = Ledger()
    assert [ledger.settle(each, each) for each in (load, store)] == [True, False]


def test_a_race_is_one_fault_however_the_copies_arise(attempt):
    update = {"step 0": "unary", ".update in place": True}
    wrapped = attempt({**update, "tiling.axis 1.grid": 2, "tiling.axis 1.copies": 2})
    sliced = attempt({**update, "tiling.sliced": True, "tiling.axis 2.grid": 2})
    ledger = Ledger()
    assert [ledger.settle(each, each) for each in (wrapped, sliced)] == [True, False]


def test_one_op_may_have_two_faults(attempt):
    dropped = attempt({"tiling.rank": 2, "src.transposed load": True})
    unmoved = attempt({"src.no offsets": True, "tiling.axis 1.grid": 2})
    ledger = Ledger()
    assert [ledger.settle(each, each) for each in (dropped, unmoved)] == [True, True]


def test_a_plainer_reproducer_takes_the_place_of_another(attempt):
    ledger, noisy, plain = Ledger(), attempt({**SPLAT, **NOISE}), attempt(SPLAT)
    assert [ledger.settle(each, each) for each in (noisy, plain)] == [True, True]
    assert ledger.faults == [Profile.of(plain)]


def test_a_failure_that_does_not_come_again_gives_no_reproducer(attempt, reduce):
    assert reduce(replace(attempt(SPLAT), kernel=attempt({}).kernel)) is None


def test_a_bug_in_the_validator_costs_one_kernel(attempt, monkeypatch):
    monkeypatch.setattr(trial, "results_of", lambda *_: 1 // 0)
    result = attempt({}).result
    assert result.verdict is Verdict.UNKNOWN
    assert "a bug in xeprove: ZeroDivisionError" in result.message

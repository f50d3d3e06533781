"""Shrinking and grouping, on bugs of mlir-opt 22."""

import re
from dataclasses import replace

import pytest

from xeprove.fuzz import trial
from xeprove.fuzz.generator.layouts import UNEVEN
from xeprove.fuzz.reproducers import written_up
from xeprove.fuzz.tasks import ReduceTask
from xeprove.fuzz.triage import BugBuckets, BugProfile
from xeprove.fuzz.trial import BugClass
from xeprove.results.verdict import Verdict
from xeprove.smt.solver import Prover
from xeprove.toolchain.release import LLVM_23

SPLAT = {"src.kind": "splat", "tiling.axis 1.rounds": 2}
SQUARE = {"tiling.rank": 2, "tiling.axis 1.rounds": 2, "tiling.axis 2.rounds": 2}
TRANSPOSE = {"step 0": "transpose", **SQUARE}
NOISE = {"dst.offsets": True, "element": "i32", "tiling.axis 1.grid": 3, "tiling.axis 1.tile": 4}


@pytest.fixture
def reduce(harness):
    def run(failure, known=(), on=harness):
        reproducer = ReduceTask(on, failure, known)(Prover()).reproducer
        return reproducer and reproducer.trial

    return run


def test_noise_is_shrunk_away(attempt, reduce):
    noisy = attempt({**TRANSPOSE, **NOISE, "step 1": "unary", "src.access": "matrix"})
    assert noisy.bug_class is BugClass.MISCOMPILE
    shrunk = reduce(noisy)
    assert shrunk.kernel.recipe == attempt(TRANSPOSE).kernel.recipe
    assert shrunk.fact("op") == "vector.transpose"


def test_a_bug_seen_through_other_ops_shrinks_to_its_own(attempt, reduce):
    staged = attempt({"step 0": "staged", "src.transposed load": True})
    assert reduce(staged).kernel.ops == {"xegpu.create_nd_tdesc", "xegpu.load_nd", "xegpu.store_nd"}
    second = attempt({"step 0": "binary", "tiling.rank": 2, "rhs.transposed load": True})
    assert reduce(second).kernel.text == reduce(staged).kernel.text


def test_a_violation_that_is_not_the_cause_is_not_blamed(attempt, reduce):
    both = {"dst.offsets on the descriptor": True, "offsets on both the descriptor and the access": True}
    invalid = attempt({"tiling.rank": 2, "src.transposed load": True, **both})
    assert (invalid.bug_class, reduce(invalid).bug_class) == (BugClass.ACCEPTED, BugClass.MISCOMPILE)


def test_the_classes_are_kept_apart(attempt, harness):
    overrun = next(n for n, axis in enumerate(harness.facts.wrongly_accepted) if axis.tile < axis.extent)
    assert attempt({}).bug_class is None
    assert attempt(SPLAT).bug_class is BugClass.MISCOMPILE
    assert attempt({UNEVEN: True, "uneven axis": overrun, "dst.offsets": True}).bug_class is BugClass.ACCEPTED
    refused = attempt({"step 0": "transpose", ".written default order": True})
    assert refused.bug_class is BugClass.REFUSAL
    assert replace(refused, kernel=replace(refused.kernel, violations={UNEVEN})).bug_class is None


def test_output_that_cannot_be_printed_is_a_crash(attempt, harness, script):
    real = harness.tool.path
    mock = script("opt", f'case "$*" in *generic*|--version) exec {real} "$@";; esac; kill -SEGV $$')
    broken = attempt(SPLAT, on=replace(harness, tool=replace(harness.tool, path=mock)))
    assert broken.bug_class is BugClass.CRASH
    assert "while printing the output" in broken.result.message


def test_a_known_bug_is_not_shrunk_again(attempt, reduce):
    buckets, noisy, other = BugBuckets(), attempt({**SPLAT, **NOISE}), attempt(TRANSPOSE)
    assert buckets.record(attempt(SPLAT), attempt(SPLAT))
    buckets.suspect([noisy, other])
    assert buckets.waiting() == [other]
    assert reduce(noisy, tuple(buckets.bugs)) is None


def test_a_load_and_its_store_are_one_bug(attempt):
    load, store = (attempt({f"{each}.no offsets": True, "tiling.axis 1.grid": 2}) for each in ("src", "dst"))
    assert (load.fact("op"), store.fact("op")) == ("xegpu.load_nd", "xegpu.store_nd")
    buckets = BugBuckets()
    assert [buckets.record(each, each) for each in (load, store)] == [True, False]


def test_a_race_is_one_bug_however_the_copies_arise(attempt):
    update = {"step 0": "unary", ".update in place": True}
    wrapped = attempt({**update, "tiling.axis 1.grid": 2, "tiling.axis 1.copies": 2})
    sliced = attempt({**update, "tiling.sliced": True, "tiling.axis 2.grid": 2})
    buckets = BugBuckets()
    assert [buckets.record(each, each) for each in (wrapped, sliced)] == [True, False]


def test_one_op_may_have_two_bugs(attempt):
    dropped = attempt({"tiling.rank": 2, "src.transposed load": True})
    unmoved = attempt({"src.no offsets": True, "tiling.axis 1.grid": 2})
    buckets = BugBuckets()
    assert [buckets.record(each, each) for each in (dropped, unmoved)] == [True, True]


def test_the_cases_of_a_reduction_are_different_bugs(attempt, harness_of, reduce):
    newer, rounds = harness_of(LLVM_23), {"step 0": "reduction", "tiling.axis 2.rounds": 2}
    own, shared = (attempt(each, on=newer) for each in (rounds, {**rounds, "tiling.axis 2.grid": 2}))
    assert reduce(shared, on=newer).kernel.cases == shared.kernel.cases
    buckets = BugBuckets()
    assert [buckets.record(each, each) for each in (own, shared)] == [True, True]


def test_races_of_different_ops_are_different_bugs(attempt):
    copies = {"tiling.rank": 2, "tiling.axis 1.grid": 2, "tiling.axis 2.grid": 2}
    in_place = attempt({"step 0": "unary", ".update in place": True, "tiling.axis 1.copies": 2, **copies})
    moving = {"src.run-time offsets": True, "staged.reordered": True}
    exchanged = attempt({"step 0": "loop", "step 1": "staged", **moving, **copies})
    assert [each.fact("symptom") for each in (in_place, exchanged)] == ["race", "race"]
    buckets = BugBuckets()
    assert [buckets.record(each, each) for each in (in_place, exchanged)] == [True, True]
    assert len(buckets.bugs) == 2


def test_a_folded_constant_is_one_bug_whichever_op_uses_it(attempt, harness_of):
    folded, newer = {"src.kind": "splat", "tiling.rank": 2, "tiling.axis 1.grid": 2}, harness_of(LLVM_23)
    converted = attempt(
        {"step 0": "relayout", "step 1": "unary", "relayout.change": "grid", **folded}, on=newer
    )
    staged = attempt({"step 0": "staged", "step 1": "unary", **folded}, on=newer)
    assert {converted.bug_class, staged.bug_class} == {BugClass.MISCOMPILE}
    assert converted.fact("op") != staged.fact("op")
    buckets = BugBuckets()
    assert [buckets.record(each, each) for each in (converted, staged)] == [True, False]
    remarks = written_up(staged, newer.tool).text
    assert re.search(r"EXPECTED: (.*) is not written\n// ACTUAL: \1 is written", remarks)


def test_an_op_that_the_pass_leaves_whole_is_one_bug_whichever_op_diverges(attempt, harness_of):
    steps = {"any step": True, "step 0": "staged", "step 1": "extract_slice", "step 2": "loop"}
    grid = {"tiling.axis 1.grid": 2, "dst.kind": "matrix"}
    found = BugProfile.of(attempt({**steps, **grid}, on=harness_of(LLVM_23)))
    elsewhere = replace(found, signature=found.signature._replace(op="scf.for"))
    assert found.explains(elsewhere)
    assert not found.explains(replace(elsewhere, features=found.features - {"op for subgroups"}))


def test_a_bug_that_needs_propagation_does_not_hide_one_of_the_pass_itself(attempt):
    direct = BugProfile.of(attempt(TRANSPOSE))
    propagated = replace(direct, is_propagated=True)
    assert direct.explains(propagated) and not propagated.explains(direct)


def test_a_smaller_reproducer_takes_the_place_of_another(attempt):
    buckets, noisy, plain = BugBuckets(), attempt({**SPLAT, **NOISE}), attempt(SPLAT)
    assert [buckets.record(each, each) for each in (noisy, plain)] == [True, True]
    assert buckets.bugs == [BugProfile.of(plain)]


def test_a_failure_that_does_not_come_again_gives_no_reproducer(attempt, reduce):
    assert reduce(replace(attempt(SPLAT), kernel=attempt({}).kernel)) is None


def test_a_bug_in_the_validator_costs_one_kernel(attempt, monkeypatch):
    monkeypatch.setattr(trial, "validate_lowering", lambda *_: 1 // 0)
    result = attempt({}).result
    assert result.verdict is Verdict.UNKNOWN
    assert "a bug in xeprove: ZeroDivisionError" in result.message

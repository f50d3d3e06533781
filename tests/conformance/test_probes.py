"""Each test runs on recorded output, and again on the real compiler where there is one."""

from dataclasses import replace

import pytest

from tests.conformance.recording import CASES, ILL_FORMED, replay
from xeprove.conformance.cases import conformance
from xeprove.conformance.coordinates import ONE_BLOCK
from xeprove.rules.loader import load_rules
from xeprove.smt.solver import Prover
from xeprove.toolchain.opt import MlirOpt, Outcome, Status
from xeprove.toolchain.release import LLVM_22

SUBGROUPS, LANES, ACCEPTANCE = "subgroup-coordinates", "lane-coordinates", "same-acceptance"
EVERYWHERE = {
    "range-step": {SUBGROUPS: "refuted"},
    "range-mask": {SUBGROUPS: "refuted"},
    "range-too-long": {SUBGROUPS: "compiler-refused"},
    "lane-rounds": {LANES: "refuted"},
    "ragged": {SUBGROUPS: "compiler-refused"},
}
AFTER_22 = {**EVERYWHERE, "wrap": {SUBGROUPS: "compiler-refused"}, "overrun": {SUBGROUPS: "compiler-refused"}}
NOT_PROVED = {
    22: {**EVERYWHERE, "lane-slice": {LANES: "compiler-refused"}},
    23: {**AFTER_22, "batches-and-columns": {"instruction-coordinates": "compiler-refused"}},
    24: AFTER_22,
}


@pytest.fixture(params=["recorded", "live"])
def tool(request):
    return replay() if request.param == "recorded" else MlirOpt(request.getfixturevalue("mlir_opt"))


def decide(name, tool, rules="llvm22", prover=None):
    (findings,) = conformance([CASES[name]], load_rules(rules), tool, prover or Prover())
    return {each.property: each for each in findings}


@pytest.fixture
def edited(tmp_path):
    """llvm22, with a static path that is the dynamic one under an edit."""

    def write(body):
        path = tmp_path / "rules.py"
        path.write_text(f'extends = "llvm22"\n\ndef static_coords(layout, shape, id):\n    {body}\n')
        return path

    return write


# Main moves, so only its recording has to give these verdicts.
@pytest.mark.parametrize(
    ("major", "is_live"), [(22, False), (23, False), (24, False), (22, True), (23, True)]
)
def test_a_release_differs_only_by_its_known_bugs(major, is_live, compiler):
    tool = MlirOpt(compiler(major)) if is_live else replay(major)
    rules = load_rules("llvm22" if major == 22 else "llvm23-dev")
    found = dict(zip(CASES, conformance(list(CASES.values()), rules, tool, Prover())))
    verdicts = {
        name: {f.property: f.verdict for f in each if f.verdict != "proved"} for name, each in found.items()
    }
    assert {name: each for name, each in verdicts.items() if each} == NOT_PROVED[major]
    assert [f.property for f in found["three-levels"]] == [
        ACCEPTANCE,
        SUBGROUPS,
        "instruction-coordinates",
        LANES,
    ]
    assert {f.scope["compiler"] for each in found.values() for f in each} == {f"mlir-opt {tool.version}"}


@pytest.mark.parametrize(
    "name", ["rounds", "wrap", "slice-1", "slice-2", "slice-3", "range", "lanes", "lanes-1", "lanes-3"]
)
def test_mirrored_ids_are_refuted(tool, edited, name):
    rules = edited("return dynamic_coords(layout, shape, prod(outer_level(layout)[0]) - 1 - id)")
    finding = list(decide(name, tool, rules).values())[1]
    values = finding.counterexample.values
    assert (finding.verdict, values["id"]) == ("refuted", 3 if name == "range" else 0)
    assert not any(values["compiler"]) and any(values["rules"])
    assert "cause" not in values


@pytest.mark.parametrize(
    ("body", "id", "compiler", "rule"),
    [
        ("return dynamic_coords(layout, shape, 0 if id == 3 else id)", 3, [1, 1], [0, 0]),
        ("return [[x, y] for y in (id // 2, id // 2 + 2) for x in (id % 2, id % 2 + 2)]", 0, [0, 2], [2, 0]),
        ("return [s for s in dynamic_coords(layout, shape, id) if id != 2 or s[0] < 2]", 2, [2, 1], None),
    ],
    ids=["one-id", "order-of-rounds", "missing-tile"],
)
def test_small_departures_are_refuted(tool, edited, body, id, compiler, rule):
    values = decide("rounds", tool, edited(body))[SUBGROUPS].counterexample.values
    assert (values["id"], values["compiler"], values["rules"]) == (id, compiler, rule)


def test_an_undefined_rule_is_refuted(tool, edited):
    finding = decide("wrap", tool, edited("return [[(id * 8) % 16 + 0 // (id - 2)]]"))[SUBGROUPS]
    assert finding.verdict == "refuted" and "undefined" in finding.message


def test_causes_are_named(tool):
    rounds = decide("lane-rounds", tool)[LANES].counterexample.values
    assert (rounds["compiler"], rounds["rules"], rounds["cause"]) == ([0, 1], [0, 16], ONE_BLOCK)
    assert "sg_id_range" in decide("range-step", tool)[SUBGROUPS].counterexample.values["cause"]


class Crashing:
    """A compiler whose verifier takes everything, and whose passes all crash."""

    version, release = "crashing", LLVM_22

    def run_many(self, texts, passes=(), generic=True):
        outcome = Outcome(Status.CRASHED, cause="segmentation fault") if passes else Outcome(Status.OK)
        return [outcome for _ in texts]


def test_a_crash_comes_with_its_input():
    ragged, disordered = conformance(list(ILL_FORMED.values()), load_rules("llvm22"), Crashing(), Prover())
    example = ragged[1].counterexample
    assert "--xegpu-wg-to-sg-distribute" in example.values["input"] == example.reproducers["mlir"]
    assert example.values["cause"] == "a round of 8 does not divide the extent 12"
    assert [each.verdict for each in disordered] == ["refuted", "compiler-crashed"]


def test_tiles_are_written_out_for_a_release_that_demands_them():
    assert not decide("default-data", replay(22))[SUBGROUPS].assumptions
    finding = decide("default-data", replay(23))[SUBGROUPS]
    assert finding.verdict == "proved" and "sg_data" in finding.assumptions[0]


def test_acceptance_is_compared(tool):
    values = decide("overrun", tool, "reference")[ACCEPTANCE].counterexample.values
    assert (values["compiler"], values["rules"]) == (True, False)


class Tampered:
    """The recorded compiler, with an edit to what it prints."""

    version, release = "tampered", LLVM_22

    def __init__(self, old, new):
        self.edit = old, new

    def run_many(self, texts, passes=(), generic=True):
        outcomes = replay().run_many(texts, passes, generic)
        return [replace(each, output=each.output.replace(*self.edit)) for each in outcomes]


@pytest.mark.parametrize(
    ("name", "old", "new", "verdict"),
    [
        ("rounds", "arith.remui", "index.remu", "proved"),
        ("rounds", "arith.divui", "arith.divsi", "proved"),
        ("rounds", "arith.divui", "arith.ceildivui", "refuted"),
        ("rounds", "arith.remui", "test.unknown", "unsupported"),
        ("slice-1", "arith.index_cast", "arith.index_castui", "unsupported"),
        ("rounds", "gpu.subgroup_id", "gpu.lane_id", "unknown"),
        ("rounds", '"gpu.func"() <{function_type', '"test.gone"() <{type', "compiler-refused"),
        ("range", "index.sub", "index.add", "proved"),
        ("range", "index.sub", "index.maxu", "refuted"),
    ],
)
def test_the_verdict_follows_the_emitted_code(name, old, new, verdict):
    assert decide(name, Tampered(old, new))[SUBGROUPS].verdict == verdict


def test_the_proof_is_a_query_to_z3(tmp_path):
    assert decide("rounds", replay(), prover=Prover(emit=tmp_path))[SUBGROUPS].method == "Z3"
    assert list(tmp_path.glob("*.smt2"))

"""Writes a failure up as a file for an upstream report, and makes sure that this file fails again."""

import re
from dataclasses import replace
from pathlib import PurePath

from xeprove.fuzz.triage import signature
from xeprove.fuzz.trial import Kind, TimedOpt, Trial, run_trials
from xeprove.smt.solver import Prover
from xeprove.toolchain.opt import Status
from xeprove.toolchain.run_line import with_header

FOLDERS = {Kind.MISCOMPILE: "", Kind.ACCEPTED: "accepted", Kind.CRASH: "crashes", Kind.REFUSAL: "refusals"}
TITLES = {
    Kind.MISCOMPILE: "wrong code from sound input",
    Kind.ACCEPTED: "bad input accepted",
    Kind.CRASH: "a crash",
    Kind.REFUSAL: "sound input refused",
}

# A compiler that reads freed memory may do something else on each run.
_REPLAYS = {Kind.MISCOMPILE: 2, Kind.ACCEPTED: 2, Kind.CRASH: 3, Kind.REFUSAL: 1}
_CRASHES = 12
_MAX_NAME = 100


def reproduced(failure: Trial, tool: TimedOpt, prover: Prover, is_shrunk: bool = True) -> Trial | None:
    """The trial of the finished file, whose text is its kernel's. None unless it fails alike on every run."""
    kernel, tool = failure.kernel, replace(tool, is_steady=False)
    remarks = _remarks(failure, tool.version) + ["This kernel has not been shrunk."] * (not is_shrunk)
    text = with_header(kernel.text, kernel.recipe.target.passes, kernel.subgroups, kernel.lanes, remarks)
    if re.fullmatch(r"mlir-opt[\w.-]*", name := PurePath(tool.path).name):
        text = text.replace("mlir-opt", name, 1)
    for _ in range(_REPLAYS[signature(failure).kind]):
        (again,) = run_trials([replace(kernel, text=text)], tool, prover)
        if again.kind is not failure.kind or (again.fact("op") and signature(again) != signature(failure)):
            return None
    # The RUN line prints in custom form, and must end as the class says.
    wanted = Status.CRASHED if failure.kind is Kind.CRASH and again.ending is Status.OK else again.ending
    count = _CRASHES if wanted is Status.CRASHED else 1
    by_hand = (tool.run(text, kernel.recipe.target.passes, generic=False) for n in range(count))
    return again if all(each.status is wanted for each in by_hand) else None


def _remarks(failure: Trial, version: str) -> list[str]:
    kernel, result = failure.kernel, failure.result
    assert failure.kind and result and result.counterexample
    about = [f"CLASS: {TITLES[failure.kind]}, by {failure.fact('pass')} of LLVM {version}"]
    about += [f"FLAW: the input has {flaw}" for flaw in sorted(kernel.flaws)]
    about += [f"CORNERS: {', '.join(sorted(kernel.corners))}"] * bool(kernel.corners)
    if not failure.fact("op"):
        wanted = "a diagnostic" if kernel.flaws else "the kernel compiles"
        return [f"EXPECTED: {wanted}", f"ACTUAL: {failure.fact('cause')}", *about]
    values = result.counterexample.values
    cell = f"{values['buffer']}{values['cell']}"
    expected = "is left alone" if values["expected"] is None else f"= {values['expected']}"
    actual = "is never written" if values["actual"] is None else f"= {values['actual']}"
    if values["symptom"] == "stray-read":
        expected, actual = "is not read", "is read"
    # The first note gives a line, which the header would move.
    notes = [f"the first op that diverges is {failure.fact('op')}", *result.counterexample.notes[1:]]
    return [
        f"EXPECTED: {cell} {expected}",
        f"ACTUAL: {cell} {actual}",
        *about,
        f"WITNESS: {result.message}",
        *(f"{note[0].upper()}{note[1:]}." for note in notes),
        *(f"ASSUMES: {each}" for each in _assumptions(failure)),
    ]


def _assumptions(failure: Trial) -> list[str]:
    """What the verdict takes for granted where the dialect's documents are silent."""
    kernel = failure.kernel
    has_lane_blocks = kernel.lanes > 1 and kernel.ops & {"xegpu.load_nd", "xegpu.store_nd", "xegpu.dpas"}
    found = {
        "in a lane-level block op, lane l holds column l, then l + 16 and so on": has_lane_blocks,
        "absent offsets are 0": "no offsets" in kernel.corners,
        "subgroups run in any order between barriers": failure.fact("symptom") == "race",
    }
    return [text for text, applies in found.items() if applies]


def file_name(fault: Trial) -> PurePath:
    """Such as wg-to-sg-distribute--vector-transpose--rounds.mlir, in the folder of its class."""
    key, kernel = signature(fault), fault.kernel
    circumstances = " ".join(sorted(kernel.flaws or kernel.corners))
    parts = {
        Kind.MISCOMPILE: [fault.fact("op"), circumstances],
        Kind.ACCEPTED: [circumstances],
        Kind.CRASH: [circumstances, key.symptom],
        Kind.REFUSAL: [key.symptom],
    }[key.kind]
    words = [re.sub(r"[^a-z0-9_]+", "-", part.lower()).strip("-") for part in parts]
    stem = "--".join(filter(None, [key.culprit.removeprefix("xegpu-"), *words]))
    return PurePath(FOLDERS[key.kind], f"{stem[:_MAX_NAME].rstrip('-')}.mlir")

"""Results made up for the reports' tests, which need no prover."""

from xeprove.results.counterexample import Cell, Counterexample, OwnershipMap, Step, Trace
from xeprove.results.errors import InputError
from xeprove.results.verdict import PassResult, Report, Result, Verdict

LAYOUT = "#xegpu.layout<sg_layout = [3], sg_data = [8]>"
PIPELINE = ("xegpu-propagate-layout=layout-kind=inst", "xegpu-blocking", "cse")


def result(verdict=Verdict.PROVED, **changes):
    fields = {
        "check": "overrun",
        "file": "layout.yaml",
        "line": 7,
        "property": "in-bounds",
        "message": "told",
    }
    if verdict is Verdict.REFUTED:
        fields["counterexample"] = counterexample()
    return Result(verdict=verdict, **fields | changes)


def ownership(title="dynamic path", note=""):
    cells = (Cell((0,)), Cell((0, 2)), Cell((1, 2)), Cell((1,), marked=True, outside=True), Cell(()))
    columns = tuple((start, start + 4) for start in range(0, 20, 4))
    return OwnershipMap(title, "subgroup", (12,), ((0, 1),), columns, (cells,), note)


def counterexample():
    def trace(title, value):
        return Trace(title, (Step("rules.py", 41, "start = index * size % extent", value),))

    return Counterexample(
        f"{LAYOUT} on 12",
        {"layout": LAYOUT, "shape": [12], "id": 1, "element": [12]},
        ("element 12 is past the end",),
        (trace("dynamic path", "1 * 8 = 8, 8 % 12 = 8"), trace("static path", "1 * 4 = 4")),
        (ownership(), ownership("static path")),
        {"yaml": f"shape: [12]\nlayout: '{LAYOUT}'\n"},
    )


def mixed():
    """One result of every kind, and an error."""
    results = (
        result(check="sound", line=2, method="z3", scope={"rules": "llvm22"}, assumptions=("n < 2^31",)),
        result(Verdict.UNKNOWN, check="slow", line=4, message="no answer in time"),
        result(Verdict.REFUTED, message="subgroup 1 holds [8, 16), past the extent 12", method="z3"),
        result(Verdict.REFUTED, check="known", line=11, expected=Verdict.REFUTED),
        result(Verdict.COMPILER_CRASHED, check="kernel", file="k.mlir", line=1, property="same-behaviour"),
    )
    return Report(
        results, (InputError("unknown key 'shpe'", "bad.yaml", 3),), ("a remark",), {"mlir-opt": "22.1"}
    )


def saying(text):
    """A report with `text` in every field that a user's files can reach."""
    trace = Trace(text, (Step(text, 1, text, text),))
    example = Counterexample(
        text, {"layout": text}, (text,), (trace, trace), (ownership(text, text),), {"yaml": text}
    )
    fields = {"check": text, "file": text, "message": text, "method": text, "assumptions": (text,)}
    steps = (PassResult(text, Verdict.PROVED, True, 0), PassResult(text, Verdict.UNKNOWN, True, 0))
    results = (
        result(**fields, scope={"rules": text}),
        result(Verdict.REFUTED, **fields, counterexample=example),
        result(Verdict.REFUTED, **fields, counterexample=example, expected=Verdict.REFUTED),
        result(**fields, passes=(steps[0], steps[0]), warnings=(text,), previous=Verdict.REFUTED),
        result(Verdict.UNKNOWN, **fields, passes=steps, warnings=(text,), previous=Verdict.PROVED),
    )
    return Report(results, (InputError(text, text, 1),), (text,), {text: text})


def validated(name, *outcomes, **changes):
    """A function after the first passes of PIPELINE. An outcome is a verdict or "unchanged"."""
    steps = tuple(
        PassResult(each, Verdict(outcome.replace("unchanged", "proved")), outcome != "unchanged", 0)
        for each, outcome in zip(PIPELINE, outcomes)
    )
    verdict = next((step.verdict for step in steps if step.verdict is not Verdict.PROVED), Verdict.PROVED)
    return result(verdict, check=name, file="k.mlir", property="same-behaviour", passes=steps, **changes)

"""Writes a failure up for an upstream report, and makes sure that the file fails again."""

import re
import shlex
from collections import Counter
from dataclasses import dataclass, replace
from pathlib import PurePath

from xeprove.fuzz.generator.builder import GeneratedKernel
from xeprove.fuzz.triage import signature
from xeprove.fuzz.trial import BugClass, KernelHarness, KernelTrial
from xeprove.ir.source import Chunk
from xeprove.smt.solver import Prover
from xeprove.toolchain.custom_form import in_custom_form, tidied
from xeprove.toolchain.opt import MlirOpt, Status, flag
from xeprove.toolchain.run_line import with_header
from xeprove.toolchain.stages import lower

FOLDERS = {
    BugClass.MISCOMPILE: "",
    BugClass.ACCEPTED: "accepted",
    BugClass.CRASH: "crashes",
    BugClass.REFUSAL: "refusals",
}
TITLES = {
    BugClass.MISCOMPILE: "wrong code from valid input",
    BugClass.ACCEPTED: "invalid input accepted",
    BugClass.CRASH: "a crash",
    BugClass.REFUSAL: "valid input refused",
}

# A compiler that reads freed memory may do something else on each run.
_REPLAYS = {BugClass.MISCOMPILE: 2, BugClass.ACCEPTED: 2, BugClass.CRASH: 3, BugClass.REFUSAL: 1}
_CRASHES = 6
_MAX_NAME = 100
_REPEATABLE_CRASH = re.compile("Assertion|UNREACHABLE|LLVM ERROR|floating point exception")
_CONSTANT = re.compile(r"^ *(%[\w-]+) = (?:arith|index)\.constant .*\n", re.MULTILINE)
_INTERMITTENT = "the crash may come from undefined behaviour in the compiler, and so need not come everywhere"


@dataclass(frozen=True)
class Reproducer:
    # The trial of the finished file, whose text is its kernel's.
    trial: KernelTrial
    # What the guilty pass gives, in custom form, if it gives anything.
    output: str
    # The compiler, as the RUN line names it, and its version.
    program: str
    version: str

    def bug_report(self, file: str, cause: str = "") -> str:
        """Markdown for an issue about the reproducer of this name, with its cause if that is known."""
        trial, kernel = self.trial, self.trial.kernel
        assert trial.bug_class
        command = shlex.join([self.program, file, *map(flag, kernel.recipe.passes)])
        where = f" at `{trial.fact('op')}`" if trial.fact("op") else ""
        expected, actual = _expected_and_actual(trial)
        parts = [
            f"# [mlir][xegpu] `{trial.culprit}`: {TITLES[trial.bug_class]}{where}",
            *filter(None, [cause]),
            f"Version: LLVM {self.version}. {_launch(kernel)}",
            f"```sh\n{command}\n```",
            f"## Input\n\n```mlir\n{_without_comments(kernel.text)}```",
            *(f"The input is invalid: it has {each}." for each in sorted(kernel.violations)),
        ]
        if self.output.strip():
            whole = tidied(self.output, _argument_names(kernel))
            printed = _without_unused_constants(whole)
            title = f"## Output of `{trial.culprit}`{', less unused constants' if printed != whole else ''}"
            parts.append(f"{title}\n\n```mlir\n{printed}```")
        parts.append(f"## What is wrong\n\n- Expected: `{expected}`\n- Actual: `{actual}`")
        if trial.fact("op"):
            parts.append(" ".join(map(_sentence, _explanation(trial))))
        if may_vary(trial):
            parts.append(_sentence(_INTERMITTENT))
        if trial.previous:
            parts.append(f"This is a regression. With the older compiler, the verdict is `{trial.previous}`.")
        if assumptions := _assumptions(trial):
            parts.append("\n".join(["## Assumptions\n", *(f"- {_sentence(each)}" for each in assumptions)]))
        return "\n\n".join(parts) + "\n"


def written_up(failure: KernelTrial, tool: MlirOpt, is_shrunk: bool = True) -> GeneratedKernel:
    """The kernel as a lit test: in the release's custom syntax, under its RUN line and what goes wrong."""
    kernel, remarks = failure.kernel, _remarks(failure, tool.version)
    if not is_shrunk:
        remarks.append("This kernel has not been shrunk.")
    (text,) = in_custom_form(tool, [kernel.text])
    text = with_header(
        text, kernel.recipe.passes, kernel.subgroups, kernel.lanes, remarks, kernel.recipe.scenario.level
    )
    return replace(kernel, text=text.replace("mlir-opt", _program(tool), 1))


def _program(tool: MlirOpt) -> str:
    return name if re.fullmatch(r"mlir-opt[\w.-]*", name := PurePath(tool.path).name) else "mlir-opt"


def reproduced(
    failure: KernelTrial, harness: KernelHarness, prover: Prover, is_shrunk: bool = True
) -> Reproducer | None:
    """None unless the finished file fails alike on every run."""
    kernel, tool = failure.kernel, replace(harness.tool, has_fixed_addresses=False)
    finished, program = written_up(failure, tool, is_shrunk), _program(tool)
    for _ in range(_REPLAYS[signature(failure).bug_class]):
        (again,) = replace(harness, tool=tool).run([finished], prover)
        if again.bug_class is not failure.bug_class or (
            again.fact("op") and signature(again) != signature(failure)
        ):
            return None
    if kernel.recipe.scenario.is_pipeline and failure.fact("op"):
        return Reproducer(again, _output_of_the_culprit(again, tool), program, tool.version)
    # The RUN line prints in custom form, and must crash if and only if the class says so.
    is_crash = failure.bug_class is BugClass.CRASH
    for _ in range(_CRASHES if is_crash and again.ending is not Status.HUNG else 1):
        outcome = tool.run(finished.text, kernel.recipe.passes, generic=False)
        if (outcome.status in (Status.CRASHED, Status.HUNG)) != is_crash:
            return None
    return Reproducer(again, outcome.output, program, tool.version)


def _output_of_the_culprit(failure: KernelTrial, tool: MlirOpt) -> str:
    assert failure.result
    (lowering,) = lower([Chunk("kernel", 1, failure.kernel.text)], tool, failure.kernel.recipe.passes)
    # A validation ends at the first pass that is refuted.
    return tool.run(lowering.stages[len(failure.result.passes)], generic=False).output


def may_vary(failure: KernelTrial) -> bool:
    """Whether it is a crash that may come from damaged memory, and so need not come on every machine."""
    return failure.bug_class is BugClass.CRASH and not _REPEATABLE_CRASH.search(failure.fact("cause"))


def _sentence(text: str) -> str:
    return f"{text[0].upper()}{text[1:]}."


def _without_comments(text: str) -> str:
    return re.sub(r"^//.*\n", "", text, flags=re.MULTILINE)


def _without_unused_constants(text: str) -> str:
    """A distribution pass leaves dozens of them between the ops that matter."""
    mentions = Counter(re.findall(r"%[\w-]+", text))
    return _CONSTANT.sub(lambda line: line[0] if mentions[line[1]] > 1 else "", text)


def _argument_names(kernel: GeneratedKernel) -> list[str]:
    return re.findall(r"(%\w+):", next(line for line in kernel.text.splitlines() if "gpu.func" in line))


def _launch(kernel: GeneratedKernel) -> str:
    subgroups = "one subgroup" if kernel.subgroups == 1 else f"{kernel.subgroups} subgroups"
    return f"The kernel runs on {subgroups}{f' of {kernel.lanes} lanes' if kernel.lanes > 1 else ''}."


def _expected_and_actual(failure: KernelTrial) -> tuple[str, str]:
    assert failure.result and failure.result.counterexample
    values = failure.result.counterexample.values
    if failure.result.verdict.startswith("compiler-"):
        return "a diagnostic" if failure.kernel.violations else "the kernel compiles", failure.fact("cause")
    if not (values.get("buffer") and {"cell", "expected", "actual"} <= values.keys()):
        return "the output behaves as the input does", failure.result.message
    cell = f"{values['buffer']}{values['cell']}"
    if values.get("symptom") == "stray-read":
        return f"{cell} is not read", f"{cell} is read"
    if values["expected"] is None and values["actual"] is None:
        # The cell is outside its buffer, so it has no value.
        return f"{cell} is not written", f"{cell} is written"
    return (
        f"{cell} is left alone" if values["expected"] is None else f"{cell} = {values['expected']}",
        f"{cell} is never written" if values["actual"] is None else f"{cell} = {values['actual']}",
    )


def _explanation(failure: KernelTrial) -> list[str]:
    assert failure.result and failure.result.counterexample
    # A note that gives a line would be wrong once the header has moved it.
    notes = [note for note in failure.result.counterexample.notes if not re.search(r"\bline \d", note)]
    witness = failure.result.message.removeprefix(f"{failure.fact('pass')}: ")
    return [witness, f"the first op that diverges is {failure.fact('op')}", *notes]


def _remarks(failure: KernelTrial, version: str) -> list[str]:
    kernel, (expected, actual) = failure.kernel, _expected_and_actual(failure)
    assert failure.bug_class
    remarks = [
        f"EXPECTED: {expected}",
        f"ACTUAL: {actual}",
        f"CLASS: {TITLES[failure.bug_class]}, by {failure.culprit} of LLVM {version}",
        *([f"INTERMITTENT: {_INTERMITTENT}"] if may_vary(failure) else []),
        *(f"INVALID: the input has {each}" for each in sorted(kernel.violations)),
    ]
    if kernel.features:
        remarks.append(f"FEATURES: {', '.join(sorted(kernel.features))}")
    if failure.fact("op"):
        witness, *notes = _explanation(failure)
        remarks += [f"WITNESS: {witness}", *map(_sentence, notes)]
    return remarks + [f"ASSUMES: {each}" for each in _assumptions(failure)]


def _assumptions(failure: KernelTrial) -> list[str]:
    """What a refutation takes for granted where the dialect's documents are silent."""
    if not (failure.result and failure.fact("op")):
        return []
    of_a_race = ["subgroups run in any order between barriers"] if failure.fact("symptom") == "race" else []
    return [*of_a_race, *failure.result.assumptions]


def file_name(bug: KernelTrial) -> PurePath:
    """Such as wg-to-sg-distribute--vector-transpose--rounds.mlir, in the folder of its class."""
    key, kernel = signature(bug), bug.kernel
    circumstances = " ".join(sorted(kernel.violations or kernel.features))
    parts = {
        BugClass.MISCOMPILE: [bug.fact("op"), circumstances],
        BugClass.ACCEPTED: [circumstances],
        BugClass.CRASH: [circumstances, key.symptom],
        BugClass.REFUSAL: [key.symptom],
    }[key.bug_class]
    words = [re.sub(r"[^a-z0-9_]+", "-", part.lower()).strip("-") for part in parts]
    stem = "--".join(filter(None, [bug.culprit.removeprefix("xegpu-"), *words]))
    return PurePath(FOLDERS[key.bug_class], f"{stem[:_MAX_NAME].rstrip('-')}.mlir")

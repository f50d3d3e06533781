"""`prove --confirm`: tries each counterexample to a rule set on a real mlir-opt."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from xeprove.commands.kernels import require_compiler
from xeprove.commands.native import open_libraries
from xeprove.conformance.confirm import functions, layouts, memory
from xeprove.conformance.confirm.attempt import (
    Confirmation,
    ConfirmationAttempt,
    ConfirmationStatus,
    EndedError,
    not_confirmed,
)
from xeprove.conformance.lowered import NotLoweredError
from xeprove.results.errors import InputError
from xeprove.results.verdict import Report, Result, Verdict
from xeprove.rules.lang.ruleset import RuleSet
from xeprove.rules.loader import load_rules
from xeprove.runner.settings import Settings
from xeprove.runner.workers import Workers
from xeprove.semantics.values import UnsupportedError
from xeprove.smt.solver import OutOfTimeError, Prover
from xeprove.toolchain import opt
from xeprove.toolchain.custom_form import in_custom_form

# By the name of the group, which `prove` gives to each result as its check.
_GROUPS: Mapping[str, Callable[[ConfirmationAttempt], Confirmation]] = {
    "layout": layouts.layout,
    "relations": layouts.relation,
    "scatter": memory.scatter,
    "descriptor": memory.descriptor,
    "fold": memory.fold,
}


@dataclass(frozen=True)
class _Task:
    group: str
    property: str
    values: Mapping[str, Any]
    rules: RuleSet
    tool: opt.MlirOpt

    def __call__(self, prover: Prover) -> Confirmation:
        found = self._on_passes(prover)
        return replace(found, kernel=in_custom_form(self.tool, [found.kernel])[0]) if found.kernel else found

    def _on_passes(self, prover: Prover) -> Confirmation:
        if self.group not in _GROUPS:
            return Confirmation(ConfirmationStatus.NOT_RUN, f"there is no probe for '{self.group}'")
        try:
            return _GROUPS[self.group](
                ConfirmationAttempt(self.property, self.values, self.rules, self.tool, prover)
            )
        except EndedError as ended:
            return ended.confirmation
        except (NotLoweredError, UnsupportedError, OutOfTimeError) as error:
            return not_confirmed(f"the compiler's code was not read to the end: {error}")
        except InputError as error:
            return Confirmation(ConfirmationStatus.NOT_RUN, error.cause)


def confirm(report: Report, rules: str, settings: Settings, include: Sequence[str] = ()) -> Report:
    """Adds to each counterexample of `prove` what the compiler made of it. No verdict changes."""
    tool, loaded = require_compiler(settings), load_rules(rules)
    tasks = {
        n: _Task(each.check, each.property, each.counterexample.values, loaded, tool)
        for n, each in enumerate(report.results)
        if each.verdict is Verdict.REFUTED and each.counterexample
    }
    with Workers(settings) as workers:
        found = dict(zip(tasks, workers.run(list(tasks.values()), "confirming")))
    unconfirmed = {
        n: task
        for n, task in tasks.items()
        if task.group in functions.GROUPS and found[n].status is not ConfirmationStatus.CONFIRMED
    }
    remarks = []
    if unconfirmed and tool.release.has_static_path:
        try:
            library = open_libraries(tool, None, include, settings).new
            for n, task in unconfirmed.items():
                found[n] = _combined(functions.on_library(task.property, task.values, library), found[n])
        except InputError as error:
            remarks.append(f"the library's own functions were not asked: {error}")
    compiler = f"mlir-opt {tool.version}"
    results = [
        _with_confirmation(each, found[n], compiler) if n in found else each
        for n, each in enumerate(report.results)
    ]
    counts = Counter(each.status for each in found.values())
    tally = ", ".join(f"{count} {status}" for status, count in sorted(counts.items()))
    notes = (*remarks, f"counterexamples on {compiler}: {tally or 'there are none'}")
    return replace(report, results=tuple(results)) + Report(notes=notes, tools={"mlir-opt": tool.version})


def _combined(in_library: Confirmation, on_passes: Confirmation) -> Confirmation:
    """The library decides. What the passes did tells whether a kernel can run into the bug."""
    if on_passes.status is ConfirmationStatus.NOT_RUN:
        return in_library
    if in_library.status is ConfirmationStatus.NOT_RUN:
        return on_passes
    reason = f"{in_library.reason}; in a kernel, {on_passes.reason}"
    return Confirmation(in_library.status, reason, on_passes.kernel)


def _with_confirmation(result: Result, confirmation: Confirmation, compiler: str) -> Result:
    example, status, reason = result.counterexample, confirmation.status, confirmation.reason
    assert example
    if status is ConfirmationStatus.UNREACHABLE:
        # The reports have three statuses, and give this one as a reason.
        status, reason = ConfirmationStatus.NOT_CONFIRMED, f"{status}, because {reason}"
    example = replace(
        example,
        values={
            **example.values,
            "confirmation": {"status": str(status), "reason": reason, "compiler": compiler},
        },
        notes=(*example.notes, f"{status} on {compiler}: {reason}"),
        reproducers={**example.reproducers, **({"mlir": confirmation.kernel} if confirmation.kernel else {})},
    )
    return replace(result, counterexample=example)

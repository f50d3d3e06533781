"""`prove --confirm`: tries each counterexample to a rule set on a real mlir-opt."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any

from xeprove.commands.kernels import require_compiler
from xeprove.conformance.confirm import layouts, memory
from xeprove.conformance.confirm.attempt import Attempt, Confirmation, EndedError, Standing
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
_GROUPS: Mapping[str, Callable[[Attempt], Confirmation]] = {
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
            return Confirmation(Standing.NOT_RUN, f"there is no probe for '{self.group}'")
        try:
            return _GROUPS[self.group](Attempt(self.property, self.values, self.rules, self.tool, prover))
        except EndedError as ended:
            return ended.confirmation
        except (NotLoweredError, UnsupportedError, OutOfTimeError) as error:
            return Confirmation(
                Standing.NOT_CONFIRMED, f"the compiler's code was not read to the end: {error}"
            )
        except InputError as error:
            return Confirmation(Standing.NOT_RUN, error.cause)


def confirm(report: Report, rules: str, settings: Settings) -> Report:
    """Adds to each counterexample of `prove` what the compiler made of it. No verdict changes."""
    tool, loaded = require_compiler(settings), load_rules(rules)
    tasks = {
        n: _Task(each.check, each.property, each.counterexample.values, loaded, tool)
        for n, each in enumerate(report.results)
        if each.verdict is Verdict.REFUTED and each.counterexample
    }
    with Workers(settings) as workers:
        found = dict(zip(tasks, workers.run(list(tasks.values()), "confirming")))
    compiler = f"mlir-opt {tool.version}"
    results = [
        _told(each, found[n], compiler) if n in found else each for n, each in enumerate(report.results)
    ]
    standings = [each.standing for each in found.values()]
    tally = ", ".join(f"{standings.count(each)} {each}" for each in Standing if each in standings)
    note = f"counterexamples on {compiler}: {tally or 'there are none'}"
    return replace(report, results=tuple(results)) + Report(notes=(note,), tools={"mlir-opt": tool.version})


def _told(result: Result, confirmation: Confirmation, compiler: str) -> Result:
    example, (standing, reason) = result.counterexample, (confirmation.standing, confirmation.reason)
    assert example
    example = replace(
        example,
        values={
            **example.values,
            "confirmation": {"status": str(standing), "reason": reason, "compiler": compiler},
        },
        notes=(*example.notes, f"{standing} on {compiler}: {reason}"),
        reproducers={**example.reproducers, **({"mlir": confirmation.kernel} if confirmation.kernel else {})},
    )
    return replace(result, counterexample=example)

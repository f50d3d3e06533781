"""Writes out the arithmetic of an evaluation, line by line, for a counterexample."""

from itertools import groupby

from xeprove.results.counterexample import Step, Trace
from xeprove.rules.lang.evaluation import Evaluation
from xeprove.rules.lang.machine import ArithmeticStep, Hazard
from xeprove.rules.lang.ruleset import RuleSet
from xeprove.smt.rewrite import Model

_MAX_STEPS = 60


def describe_step(operation: ArithmeticStep, model: Model) -> str:
    *operands, result = model.evaluate([*operation.operands, operation.result])
    return f"{operation.template.format(*operands)} = {result}"


def describe_hazard(hazard: Hazard, model: Model) -> str:
    return hazard.what.format(*model.evaluate(hazard.values))


def trace(rules: RuleSet, title: str, evaluation: Evaluation, model: Model | None = None) -> Trace:
    """The arithmetic of a call, line by line. `model` gives values to any unknowns in it."""
    model = model or Model()
    taken = [operation for operation in evaluation.operations if model[operation.guard]]
    steps = [
        Step(
            place.file,
            place.line,
            rules.source(place),
            ", ".join({describe_step(each, model): None for each in operations}),
        )
        for place, operations in groupby(taken, key=lambda operation: operation.place)
    ][:_MAX_STEPS]
    for hazard in evaluation.hazards:
        if not model[hazard.safe]:
            steps.append(Step(*hazard.place, rules.source(hazard.place), describe_hazard(hazard, model)))
            break
    return Trace(title, tuple(steps))

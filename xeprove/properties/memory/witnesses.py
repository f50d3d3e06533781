"""Finds the smallest case with an error, replays it on integers and describes it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any, Generic, TypeVar

import yaml

from xeprove import time_limits
from xeprove.properties.memory.cases import AccessCase, ErrorCondition, grounded, terms_in, unknowns
from xeprove.results.counterexample import Counterexample
from xeprove.results.errors import InternalError
from xeprove.rules.lang.trace import describe_hazard, trace
from xeprove.smt.logic import Bool, and_
from xeprove.smt.nonlinear.premises import least, satisfy
from xeprove.smt.rewrite import Model
from xeprove.smt.solver import Answer, GaveUp, Prover, Sat, Unsat
from xeprove.xegpu.parameters import Parameters

C = TypeVar("C", bound=AccessCase)


@dataclass(frozen=True)
class Witness(Generic[C]):
    """A case with no unknowns, in which the error has been seen to occur."""

    case: C
    error: ErrorCondition
    model: Model

    def sentences(self) -> Sequence[str]:
        for call in self.error.calls:
            for hazard in call.evaluation.hazards:
                if not hazard.safe:
                    return [f"{call.evaluation.name} is undefined here: {describe_hazard(hazard, Model())}"]
        return self.error.explain()

    def counterexample(self, parameters: Parameters) -> Counterexample:
        spec, name = self.case.spec(), self.case.rules.name
        values = {key: value for key, value in spec.items() if key != "kind"} | _plain(self.error.values)
        notes = list(self.sentences()[1:])
        if named := parameters.values(self.model):
            values["params"] = named
            notes.insert(0, "with " + ", ".join(f"{key} = {value}" for key, value in named.items()))
        traces = [trace(call.rules, call.title, call.evaluation) for call in self.error.calls]
        document = {"rules": name, **spec}
        text = yaml.safe_dump(_plain(document), sort_keys=False, default_flow_style=None, width=1000)
        shown = tuple(each for each in dict.fromkeys(traces) if each.steps)
        return Counterexample(str(self.case), _plain(values), tuple(notes), shown, reproducers={"yaml": text})


def _plain(value: Any) -> Any:
    """The value with lists for its tuples and plain ints for its numbers, as JSON and YAML need."""
    if isinstance(value, dict):
        return {key: _plain(item) for key, item in value.items()}
    if isinstance(value, tuple | list):
        return [_plain(item) for item in value]
    return int(value) if isinstance(value, int) and not isinstance(value, bool) else value


def look_for(prover: Prover, case: AccessCase, error: ErrorCondition, also: Bool = True) -> Answer:
    """A quick search for the error."""
    if error.occurs is False:
        return Unsat()
    return satisfy(prover, and_(case.given, error.where), and_(error.occurs, also), time_limits.QUICK_QUERY)


def simplest(
    prover: Prover, cases: Sequence[C], state: Callable[[C], ErrorCondition], found: Model
) -> Witness[C]:
    """The first case has the error, at `found`. A later one is shown only if it is of a simpler kind."""
    error_in = cache(lambda number: state(cases[number]))
    for kind in range(len(cases[0].simple_inputs)):
        for number, case in enumerate(cases):
            answer = look_for(prover, case, error_in(number), case.simple_inputs[kind])
            if isinstance(answer, GaveUp):
                break
            if isinstance(answer, Sat) and (witness := shrink(prover, case, state, case.simple_inputs[kind])):
                return witness
    return shrink(prover, cases[0], state) or replay(cases[0], state, found)


def shrink(
    prover: Prover, case: C, state: Callable[[C], ErrorCondition], also: Bool = True
) -> Witness[C] | None:
    """None if time runs out first."""
    error = state(case)
    premise, wanted = and_(case.given, error.where), and_(error.occurs, also)
    for wish in error.prefer:
        if isinstance(satisfy(prover, premise, and_(wanted, wish), time_limits.QUICK_QUERY), Sat):
            wanted = and_(wanted, wish)
    free = [term for term in terms_in(list(error.values.values())) if term.op == "apply"]
    answer = least(prover, premise, wanted, [*unknowns(case), *free])
    return replay(case, state, answer.model) if isinstance(answer, Sat) else None


def replay(case: C, state: Callable[[C], ErrorCondition], model: Model) -> Witness[C]:
    """Runs the rules again, on plain integers."""
    plain = grounded(case, model)
    error = state(plain)
    if and_(plain.given, error.where, error.occurs) is not True:
        raise InternalError(f"the counterexample does not replay: {plain}")
    return Witness(plain, error, model)

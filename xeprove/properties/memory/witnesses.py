"""Finds the smallest case with a fault, replays it on integers and tells it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any, Generic, TypeVar

import yaml

from xeprove import time_limits
from xeprove.properties.memory.cases import Case, Fault, grounded, terms_in, unknowns
from xeprove.results.counterexample import Counterexample
from xeprove.results.errors import InternalError
from xeprove.rules.lang.trace import spell_hazard, trace
from xeprove.smt.logic import Bool, and_
from xeprove.smt.nonlinear.premises import least, satisfy
from xeprove.smt.rewrite import Model
from xeprove.smt.solver import Answer, GaveUp, Prover, Sat, Unsat
from xeprove.xegpu.parameters import Parameters

C = TypeVar("C", bound=Case)


@dataclass(frozen=True)
class Witness(Generic[C]):
    """A case with no unknowns, in which the fault has been seen to occur."""

    case: C
    fault: Fault
    model: Model

    def sentences(self) -> Sequence[str]:
        for call in self.fault.calls:
            for hazard in call.evaluation.hazards:
                if not hazard.safe:
                    return [f"{call.evaluation.name} is undefined here: {spell_hazard(hazard, Model())}"]
        return self.fault.tell()

    def counterexample(self, parameters: Parameters) -> Counterexample:
        spec, name = self.case.spec(), self.case.rules.name
        values = {key: value for key, value in spec.items() if key != "kind"} | _plain(self.fault.values)
        notes = list(self.sentences()[1:])
        if named := parameters.values(self.model):
            values["params"] = named
            notes.insert(0, "with " + ", ".join(f"{key} = {value}" for key, value in named.items()))
        traces = [trace(call.rules, call.title, call.evaluation) for call in self.fault.calls]
        document = {"rules": name, **spec}
        text = yaml.safe_dump(_plain(document), sort_keys=False, default_flow_style=None, width=1000)
        shown = tuple(each for each in dict.fromkeys(traces) if each.steps)
        return Counterexample(str(self.case), _plain(values), tuple(notes), shown, reproducers={"yaml": text})


def _plain(value: Any) -> Any:
    """JSON values only."""
    if isinstance(value, dict):
        return {key: _plain(item) for key, item in value.items()}
    if isinstance(value, tuple | list):
        return [_plain(item) for item in value]
    return int(value) if isinstance(value, int) and not isinstance(value, bool) else value


def look_for(prover: Prover, case: Case, fault: Fault, also: Bool = True) -> Answer:
    """A quick search for the fault."""
    if fault.occurs is False:
        return Unsat()
    return satisfy(prover, and_(case.given, fault.where), and_(fault.occurs, also), time_limits.QUICK_QUERY)


def plainest(prover: Prover, cases: Sequence[C], state: Callable[[C], Fault], found: Model) -> Witness[C]:
    """The first case has the fault, at `found`. A later one is shown only if it is of a plainer kind."""
    fault_in = cache(lambda number: state(cases[number]))
    for kind in range(len(cases[0].plainer)):
        for number, case in enumerate(cases):
            answer = look_for(prover, case, fault_in(number), case.plainer[kind])
            if isinstance(answer, GaveUp):
                break
            if isinstance(answer, Sat) and (witness := shrink(prover, case, state, case.plainer[kind])):
                return witness
    return shrink(prover, cases[0], state) or replay(cases[0], state, found)


def shrink(prover: Prover, case: C, state: Callable[[C], Fault], also: Bool = True) -> Witness[C] | None:
    """None if time runs out first."""
    fault = state(case)
    premise, wanted = and_(case.given, fault.where), and_(fault.occurs, also)
    for wish in fault.prefer:
        if isinstance(satisfy(prover, premise, and_(wanted, wish), time_limits.QUICK_QUERY), Sat):
            wanted = and_(wanted, wish)
    free = [term for term in terms_in(list(fault.values.values())) if term.op == "apply"]
    answer = least(prover, premise, wanted, [*unknowns(case), *free])
    return replay(case, state, answer.model) if isinstance(answer, Sat) else None


def replay(case: C, state: Callable[[C], Fault], model: Model) -> Witness[C]:
    """Runs the rules again, on plain integers."""
    plain = grounded(case, model)
    fault = state(plain)
    if and_(plain.given, fault.where, fault.occurs) is not True:
        raise InternalError(f"the counterexample does not replay: {plain}")
    return Witness(plain, fault, model)

"""`hardware-limits`: an instruction exists on the target, and its operands are within what it allows.

Each kind of instruction lists its limits as conditions. One that rests on a value known only at run
time becomes a printed assumption, unless it holds or fails whatever that value is.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from functools import partial
from typing import Protocol

from xeprove.properties.kernel.names import HARDWARE_LIMITS
from xeprove.properties.obligation import Claim, Proved, Refuted, Unknown, conclude
from xeprove.results.counterexample import Counterexample
from xeprove.results.errors import InternalError
from xeprove.results.verdict import Finding, Verdict
from xeprove.rules.lang.ruleset import RuleSet
from xeprove.smt.logic import Bool, and_, not_, settled
from xeprove.smt.rewrite import Model, variables
from xeprove.smt.solver import GaveUp, Prover, Sat, Unsat
from xeprove.smt.terms import Int
from xeprove.xegpu.parameters import Parameters
from xeprove.xegpu.uarch import Target, target_named


class Unchecked(Enum):
    """Why a limit has no condition."""

    # The compiler sees to it, in a step that is still to come.
    ASSUMED = auto()
    # Nothing tells whether it will be met.
    UNKNOWN = auto()


@dataclass(frozen=True)
class Limit:
    holds: Bool | Unchecked
    # What must be so, as a clause: "the pitch is a multiple of 16 bytes".
    rule: str
    # What is so instead, with the names of `values` in braces: "the pitch is {pitch} bytes".
    violation: str = ""
    values: Mapping[str, Int] = field(default_factory=dict)


class Instruction(Protocol):
    """A frozen, picklable description of one use of the hardware. Its `str` is shown in a counterexample."""

    def limits(self, target: Target) -> Iterator[Limit]: ...


@dataclass(frozen=True)
class UnmodelledUse:
    reason: str

    def limits(self, target: Target) -> Iterator[Limit]:
        yield Limit(Unchecked.UNKNOWN, f"this is within the limits of {target.name}, because {self.reason}")


@dataclass(frozen=True)
class HardwareSubject:
    instruction: Instruction
    target: str
    # The unknowns that take every value that they may: a spec's `params`, or counters of static loops.
    # All others are known only at run time.
    parameters: Parameters = field(default_factory=Parameters)
    assumptions: tuple[str, ...] = ()

    def decide(self, rules: RuleSet, prover: Prover) -> list[Finding]:
        return [self.finding(prover)]

    def finding(self, prover: Prover) -> Finding:
        assumed = [*self.parameters.texts, *self.assumptions]
        statement = f"it is within the limits of {self.target}"
        claim = Claim(HARDWARE_LIMITS, statement, if_vacuous="no sizes meet the assumptions")
        finding = conclude(prover, claim, self._outcomes(prover, assumed))
        assumptions = tuple(assumed) if finding.verdict is Verdict.PROVED else ()
        return replace(finding, scope={"target": self.target}, assumptions=assumptions)

    def _outcomes(self, prover: Prover, assumed: list[str]) -> Iterator[Proved | Refuted | Unknown]:
        """The limits that are neither proved nor refuted here are added to `assumed`."""
        given = self.parameters.assumed
        yield Proved(partial(prover.solve, given))
        if isinstance(prover.solve(given), Unsat):
            return
        for limit in self.instruction.limits(target_named(self.target)):
            if limit.holds is Unchecked.UNKNOWN:
                yield Unknown(f"it is not known whether {limit.rule}")
            elif limit.holds is Unchecked.ASSUMED:
                assumed.append(limit.rule)
            elif settled(limit.holds) is not True:
                unknowns = variables(limit.holds)
                is_static = set(unknowns) <= set(self.parameters.unknowns)
                answer = prover.smallest(and_(given, not_(limit.holds)), unknowns if is_static else [])
                if isinstance(answer, GaveUp):
                    yield Unknown(f"Z3 could not tell whether {limit.rule}: {answer.reason}")
                elif isinstance(answer, Sat):
                    if is_static or isinstance(prover.solve(given, limit.holds), Unsat):
                        yield self._refuted(limit, limit.holds, answer.model)
                    assumed.append(f"at run time, {limit.rule}")

    def _refuted(self, limit: Limit, holds: Bool, model: Model) -> Refuted:
        if model[holds]:
            raise InternalError(f"the counterexample to {HARDWARE_LIMITS} for {self} does not replay")
        numbers = {name: model[value] for name, value in limit.values.items()}
        values = {"target": self.target, "limit": limit.rule, **numbers}
        used = [each for each in variables(holds) if each in self.parameters.unknowns]
        where = {repr(each).strip(): model[each] for each in used}
        notes = (f"this is where {', '.join(f'{name} = {n}' for name, n in where.items())}",) if where else ()
        example = Counterexample(
            str(self.instruction), {**values, "params": where} if where else values, notes
        )
        message = f"{limit.violation.format(**numbers)}, but {self.target} demands that {limit.rule}"
        return Refuted(message, example, "evaluation")

"""One layout on one shape, as `check` sees it."""

from dataclasses import dataclass, field, replace

from xeprove.properties.layout import names
from xeprove.properties.layout.claims import decide_claim, layout_claim
from xeprove.properties.layout.explanation import Explanation, counterexample
from xeprove.properties.layout.levels import malformed
from xeprove.properties.layout.problem import LayoutProblem
from xeprove.properties.obligation import Claim, established
from xeprove.results.deadline import within_budget
from xeprove.results.errors import InternalError
from xeprove.results.verdict import Finding, Verdict
from xeprove.rules.lang.ruleset import RuleSet
from xeprove.smt import logic, terms
from xeprove.smt.rewrite import variables
from xeprove.smt.solver import GaveUp, Prover, Sat, Unsat
from xeprove.xegpu.layout import Layout, Sizes, shape_text
from xeprove.xegpu.parameters import Parameters

_CLAIMS = {name: layout_claim(name) for name in names.PROPERTIES[1:]}


@dataclass(frozen=True)
class LayoutSubject:
    layout: Layout
    shape: Sizes
    exclusive: bool = False
    parameters: Parameters = field(default_factory=Parameters)

    def __str__(self) -> str:
        return f"{self.layout} on {shape_text(self.shape)}"

    def decide(self, rules: RuleSet, prover: Prover) -> list[Finding]:
        assumed = self.parameters.assumed
        if (nothing := admits_nothing(prover, self.parameters)) is not None:
            return [replace(nothing, property=name) for name in names.PROPERTIES]
        form = within_budget(names.WELL_FORMED, prover, lambda: well_formed(self, rules, prover))
        if form.verdict is not Verdict.PROVED:
            return [form]

        problem = LayoutProblem(prover, rules, self.layout, self.shape, assumed, self.exclusive)
        findings = {form.property: form}
        for name, claim in _CLAIMS.items():
            if name in names.OF_TILES and findings[names.DEFINED].verdict is Verdict.REFUTED:
                break
            findings[name] = decide_claim(problem, claim, self.parameters)
            if name in names.OF_TILES and findings[names.DEFINED].verdict is not Verdict.PROVED:
                findings[name] = replace(findings[name], assumptions=claim.assumptions)
        stated = self.parameters.texts
        return [
            replace(each, scope=scope_of(problem), assumptions=stated + each.assumptions)
            for each in findings.values()
        ]


def scope_of(problem: LayoutProblem) -> dict[str, object]:
    counts = {each.name: each.ids for each in problem.levels if each.name != "instruction"}
    return {
        "rank": len(problem.shape),
        "ids": {name: n if isinstance(n, int) else str(n) for name, n in counts.items()},
    }


def admits_nothing(prover: Prover, parameters: Parameters) -> Finding | None:
    """The finding for every property when the assumptions cannot be shown to admit any sizes."""
    match prover.solve(parameters.assumed):
        case Unsat():
            message = "no sizes meet the assumptions"
            return Finding("", Verdict.VACUOUS, message, method="Z3", assumptions=parameters.texts)
        case GaveUp(reason):
            return Finding(
                "", Verdict.UNKNOWN, f"Z3 could not tell whether any sizes meet the assumptions: {reason}"
            )
    return None


def well_formed(subject: LayoutSubject, rules: RuleSet, prover: Prover) -> Finding:
    layout, shape, parameters = subject.layout, subject.shape, subject.parameters
    before = prover.answers
    sizes = (*layout.sizes, *shape)
    broken = malformed(layout, shape) is not None or logic.any_of(logic.lt(size, 1) for size in sizes)
    unknowns = variables(*sizes, parameters.assumed)
    answer = prover.smallest(logic.and_(parameters.assumed, broken), [terms.total(unknowns), *unknowns])
    if isinstance(answer, GaveUp):
        return Finding(names.WELL_FORMED, Verdict.UNKNOWN, f"Z3 gave up: {answer.reason}")
    if not isinstance(answer, Sat):
        how = "normaliser, Z3" if prover.answers > before else "evaluation"
        return established(Claim(names.WELL_FORMED, names.CLAIMS[names.WELL_FORMED]), how, {})
    layout, shape = layout.map_sizes(answer.model.__getitem__), tuple(answer.model.evaluate(shape))
    if (message := malformed(layout, shape)) is None:
        raise InternalError(f"the counterexample to well-formed for {subject} does not replay")
    explanation = Explanation(message, {"params": parameters.values(answer.model)} if unknowns else {})
    example = counterexample(layout, shape, explanation, rules)
    return Finding(names.WELL_FORMED, Verdict.REFUTED, message, example, "evaluation")

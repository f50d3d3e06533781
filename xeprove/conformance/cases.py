"""Takes cases through the compiler, many to a process, and gives each its findings."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial

from xeprove.conformance.coordinates import CoordinateComparison, evidence, property_name
from xeprove.conformance.expected import MAX_TILES
from xeprove.conformance.known_levels import count_ids, count_rounds, known_dims, uneven_round
from xeprove.conformance.lowered import LoweredProbe, NotLoweredError
from xeprove.conformance.probes import (
    UNGUARDED,
    Case,
    NoProbeError,
    Probe,
    instruction_probe,
    lane_probe,
    subgroup_probe,
    verifier_probe,
)
from xeprove.ir.source import Chunk
from xeprove.properties.layout import hooks
from xeprove.properties.layout.levels import DistributionLevel, as_written, completed, levels, malformed
from xeprove.properties.obligation import Claim, established
from xeprove.results.deadline import within_budget
from xeprove.results.verdict import Finding, Verdict
from xeprove.rules.lang.ruleset import RuleSet
from xeprove.rules.lang.trace import trace
from xeprove.semantics.values import UnsupportedError
from xeprove.smt.solver import Prover
from xeprove.toolchain.custom_form import in_custom_form
from xeprove.toolchain.opt import MlirOpt, Outcome, Status
from xeprove.toolchain.reader import read_outcome
from xeprove.toolchain.release import Release
from xeprove.xegpu.indices import known

ACCEPTANCE = "same-acceptance"

_NO_TILE = "the verifier takes a grid that does not divide the shape, although no tile size follows from it"
_FILLED_IN = "this release wants sg_data and lane_data written out, so the probe has their defaults"
_MAX_IDS = 2**31 - 1


@dataclass(frozen=True)
class _Plan:
    """What to ask about one case."""

    case: Case
    release: Release

    @cached_property
    def malformed(self) -> str | None:
        return malformed(self.case.layout, self.case.shape)

    @cached_property
    def verifier(self) -> Probe:
        return verifier_probe(self.release, self.probed.layout, self.case.shape)

    @cached_property
    def probed(self) -> Case:
        """The case as the compiler is given it. A rule set never sees a layout that lacks its tiles."""
        if self.release.forms.has_default_tiles or not self.is_whole:
            return self.case
        return replace(self.case, layout=completed(self.case.layout, self.case.shape)[0])

    @cached_property
    def is_whole(self) -> bool:
        return not self.malformed and completed(self.case.layout, self.case.shape)[1] is True

    @cached_property
    def levels(self) -> list[DistributionLevel]:
        layout, shape = self.case.layout, self.case.shape
        if self.malformed:
            # Only a crash or a refusal can come of it, and the outermost level shows that.
            return (
                [DistributionLevel("subgroup", layout, shape)]
                if layout.sg_layout and not layout.slices
                else []
            )
        filled, _ = completed(layout, shape)
        found, written = levels(filled, shape), as_written(filled, shape)
        return [*found[:-1], written] if written and written.shape == found[-1].shape else found

    def probe(self, level: DistributionLevel) -> Probe:
        shape = known(level.shape)
        if not shape:
            raise NoProbeError("a scalar has no coordinates")
        if not self.malformed:
            if count_rounds(level) > MAX_TILES:
                raise NoProbeError(f"one id holds more than the limit of {MAX_TILES:,} tiles")
            if count_ids(level) > _MAX_IDS:
                raise NoProbeError(f"there are more than the limit of {_MAX_IDS:,} ids")
        if level.name == "subgroup":
            return subgroup_probe(self.release, self.probed)
        if level.name == "instruction":
            return instruction_probe(self.release, known(level.tile), shape)
        lanes = replace(level.layout, lane_data=self.probed.layout.lane_data)
        return lane_probe(self.release, lanes, shape)

    def probes(self, verified: Outcome) -> dict[DistributionLevel, Probe | NoProbeError]:
        """When the verifier refuses the layout, it is the verifier's probe that stands for each level."""
        found: dict[DistributionLevel, Probe | NoProbeError] = {}
        is_unguarded = self.case.op in UNGUARDED and not self.release.forms.has_anchor_layouts_only
        for level in self.levels:
            is_open = verified.ok or (level.name == "subgroup" and is_unguarded)
            try:
                found[level] = self.probe(level) if is_open else self.verifier
            except NoProbeError as error:
                found[level] = error
        return found


def conformance(
    cases: Sequence[Case], rules: RuleSet, tool: MlirOpt, prover: Prover, path: str = hooks.STATIC
) -> list[list[Finding]]:
    """For each case: whether both accept it, and then a finding for each of its levels."""
    plans = [_Plan(case, tool.release) for case in cases]
    outcomes = compile_probes([plan.verifier for plan in plans], tool)
    probes = [plan.probes(outcomes[plan.verifier]) for plan in plans]
    lowering = [p for each in probes for p in each.values() if isinstance(p, Probe) and p not in outcomes]
    outcomes |= compile_probes(lowering, tool)

    def findings(plan: _Plan, probes: dict[DistributionLevel, Probe | NoProbeError]) -> Iterable[Finding]:
        yield within_budget(ACCEPTANCE, prover, lambda: _acceptance(plan, outcomes[plan.verifier], rules))
        for level, probe in probes.items():
            name = property_name(level.name)
            if isinstance(probe, NoProbeError):
                yield Finding(name, Verdict.UNSUPPORTED, str(probe))
                continue
            decide = partial(_coordinates, plan, level, probe, outcomes[probe], rules, path, prover)
            scope = {"ids": {level.name: len(probe.ids)}, "probe": {probe.op: probe.pass_name}}
            yield replace(
                within_budget(name, prover, decide),
                scope=scope if probe.op else {},
                assumptions=(probe.remark,) if probe.remark else (),
            )

    shared = {"rules": rules.name, "compiler": f"mlir-opt {tool.version}"}
    found = [
        [
            replace(
                each,
                scope={**shared, **each.scope},
                assumptions=each.assumptions if plan.probed == plan.case else (*each.assumptions, _FILLED_IN),
            )
            for each in findings(plan, its_probes)
        ]
        for plan, its_probes in zip(plans, probes)
    ]
    return _with_readable_probes(found, tool)


def _with_readable_probes(found: list[list[Finding]], tool: MlirOpt) -> list[list[Finding]]:
    """The probes that users get are in the compiler's custom syntax."""
    examples = [each.counterexample for findings in found for each in findings if each.counterexample]
    texts = list(dict.fromkeys(example.reproducers["mlir"] for example in examples))
    printed = dict(zip(texts, in_custom_form(tool, texts)))

    def readable(finding: Finding) -> Finding:
        if (example := finding.counterexample) is None:
            return finding
        text = printed[example.reproducers["mlir"]]
        values = {**example.values, "input": text} if "input" in example.values else example.values
        return replace(finding, counterexample=replace(example, values=values, reproducers={"mlir": text}))

    return [list(map(readable, findings)) for findings in found]


def compile_probes(probes: Iterable[Probe], tool: MlirOpt) -> dict[Probe, Outcome]:
    by_pass: dict[str | None, list[Probe]] = {}
    for probe in dict.fromkeys(probes):
        by_pass.setdefault(probe.pass_name, []).append(probe)
    return {
        probe: outcome
        for name, group in by_pass.items()
        for probe, outcome in zip(group, tool.run_many([each.text for each in group], [name] if name else []))
    }


def _acceptance(plan: _Plan, outcome: Outcome, rules: RuleSet) -> Finding:
    case = plan.case
    if outcome.status not in (Status.OK, Status.REFUSED):
        return _failure(ACCEPTANCE, case, plan.verifier, outcome)
    evaluation = (
        hooks.accepts(rules, completed(case.layout, case.shape)[0], case.shape) if plan.is_whole else None
    )
    accepted = evaluation is not None and evaluation.holds() is True
    if accepted == outcome.ok:
        both = f"the verifier and {rules.name} both {'accept' if accepted else 'refuse'} the layout"
        return established(Claim(ACCEPTANCE, both), "evaluation", {"accepted": accepted})
    values: dict[str, object] = {"compiler": outcome.ok, "rules": accepted}
    if plan.malformed:
        values["cause"] = f"the verifier does not see that {plan.malformed}"
    elif not plan.is_whole:
        values["cause"] = _NO_TILE
    message = (
        f"{rules.name} accepts the layout, but the verifier refuses it: {outcome.cause}"
        if accepted
        else f"the verifier accepts the layout, but {rules.name} refuses it"
    )
    traces = [trace(rules, "accepts", evaluation)] if evaluation else []
    example = evidence(case, plan.verifier, values, [], tuple(each for each in traces if each.steps))
    return Finding(ACCEPTANCE, Verdict.REFUTED, message, example, "evaluation")


def _coordinates(
    plan: _Plan,
    level: DistributionLevel,
    probe: Probe,
    outcome: Outcome,
    rules: RuleSet,
    path: str,
    prover: Prover,
) -> Finding:
    name, case = property_name(level.name), plan.case
    if not outcome.ok:
        return _failure(name, case, probe, outcome, _irregularity(plan, level, probe))
    if not plan.is_whole or not probe.ids:
        reason = plan.malformed or ("the grid does not divide the shape" if probe.ids else "there are no ids")
        return Finding(name, Verdict.UNSUPPORTED, f"a rule set gives this no coordinates: {reason}")
    reading = read_outcome(outcome, Chunk("the probe", 1, probe.text))
    if reading.module is None:
        return Finding(name, Verdict.UNSUPPORTED, str(reading.error))
    try:
        return CoordinateComparison(
            case, level, LoweredProbe(reading.module, probe, prover.tick), rules, path
        ).decide(prover)
    except NotLoweredError as error:
        refusal = Outcome(Status.REFUSED, cause=str(error))
        return _failure(name, case, probe, refusal, _irregularity(plan, level, probe))
    except UnsupportedError as error:
        return Finding(name, Verdict.UNSUPPORTED, f"in the compiler's code, {error}")


def _irregularity(plan: _Plan, level: DistributionLevel, probe: Probe) -> str:
    """What is odd about an input that a pass gave up on. It is true of the input, whatever the release."""
    if probe.pass_name is None or plan.malformed:
        return plan.malformed or ""
    if not plan.is_whole:
        return "the grid does not divide the shape, so no tile size follows from it"
    if uneven := uneven_round(known_dims(level)):
        return f"a round of {uneven.length} does not divide the extent {uneven.extent}"
    if any(tile > extent for extent, _, tile in known_dims(level)):
        return "a tile is larger than the shape"
    if level.name == "subgroup" and plan.case.sg_range and len(probe.ids) != level.ids:
        return "sg_id_range is not as long as the whole grid"
    return ""


def _failure(name: str, case: Case, probe: Probe, outcome: Outcome, cause: str = "") -> Finding:
    stage = f"--{probe.pass_name}" if probe.pass_name else "the verifier"
    verb = {Status.REFUSED: "refused", Status.CRASHED: "crashed on", Status.HUNG: "hung on"}[outcome.status]
    verdict = Verdict.COMPILER_REFUSED if outcome.status is Status.REFUSED else Verdict.COMPILER_CRASHED
    values = {"input": probe.text, "diagnostic": outcome.cause, **({"cause": cause} if cause else {})}
    return Finding(
        name, verdict, f"{stage} {verb} the probe: {outcome.cause}", evidence(case, probe, values, [])
    )

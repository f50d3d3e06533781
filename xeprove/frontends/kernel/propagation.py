"""`consistent-layouts`: the layouts that a pass assigns fit each other wherever those of its input did."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from xeprove.frontends.kernel.kernels import Kernel, kernels_of
from xeprove.frontends.kernel.layout_conflicts import LayoutFlow, Mismatch, usable
from xeprove.frontends.kernel.names import extents
from xeprove.frontends.kernel.sites import Site, sites, static_shape
from xeprove.frontends.kernel.verifier import terminators, verify
from xeprove.ir.core import Op
from xeprove.properties.kernel.names import CONSISTENT_LAYOUTS
from xeprove.properties.layout.levels import malformed
from xeprove.properties.obligation import Claim, established
from xeprove.results.counterexample import Counterexample
from xeprove.results.verdict import Finding, Verdict
from xeprove.rules.lang.ruleset import RuleSet
from xeprove.smt.solver import Prover


def compare_layouts(
    source: Op, target: Op, recomputes_layouts: bool, rules: RuleSet, prover: Prover
) -> Finding:
    """The finding for one function. Raises MalformedOpError for an op that no verifier would have passed.

    With `recomputes_layouts`, the pass ignores the temporary layouts of its input, and it is its job to
    convert between two anchors that have other ops between them.
    """
    sources, targets = kernels_of(source), kernels_of(target)
    for kernel in (*sources, *targets):
        verify(kernel)
    stated = {
        kernel: [each for each in sites(kernel) if not (recomputes_layouts and each.is_temporary)]
        for kernel in sources
    }
    input_conflicts: list[Mismatch] | None = None
    inherited, undecided, unfollowed, count = [], [], set(), 0
    for kernel in targets:
        written = sites(kernel)
        if unsound := _unsound_layout(written, [site for each in stated.values() for site in each]):
            return unsound
        flow = LayoutFlow(kernel, written)
        unfollowed |= flow.unfollowed
        count += len(flow.assigned)
        for mismatch, finding in _unproved(flow.mismatches, rules, prover):
            if input_conflicts is None:
                before = [each for k in sources for each in LayoutFlow(k, stated[k]).mismatches]
                before = [each for each in before if each.is_direct or not recomputes_layouts]
                input_conflicts = [each for each, _ in _unproved(before, rules, prover)]
            if any(_leads_to(mismatch, each, kernel) for each in input_conflicts):
                inherited.append(f"the input's layouts already conflict: {finding.message}")
            elif finding.verdict is Verdict.REFUTED:
                return replace(finding, property=CONSISTENT_LAYOUTS)
            else:
                undecided.append(replace(finding, property=CONSISTENT_LAYOUTS))
    if undecided:
        return undecided[0]
    claim = Claim(
        CONSISTENT_LAYOUTS,
        "each value has the owners that its uses require"
        + (", wherever it had in the input" if inherited else ""),
        assumptions=tuple(f"{name} accepts its operands in any layout" for name in sorted(unfollowed)),
    )
    return replace(established(claim, "layout inference", {"values": count}), warnings=tuple(inherited[:1]))


def _unproved(
    mismatches: Sequence[Mismatch], rules: RuleSet, prover: Prover
) -> Iterator[tuple[Mismatch, Finding]]:
    for mismatch in mismatches:
        for finding in mismatch.subject.decide(rules, prover):
            if finding.verdict is not Verdict.PROVED:
                yield mismatch, finding


def _unsound(stated: Sequence[Site]) -> list[Site]:
    return [site for site in stated if static_shape(site.shape) and not usable(site.layout, site.shape)]


def _unsound_layout(target: Sequence[Site], source: Sequence[Site]) -> Finding | None:
    """Refutes a layout that does not fit its own value, unless the input has one, which may have spread."""
    found = _unsound(target)
    if not found or _unsound(source):
        return None
    site = found[0]
    shape = static_shape(site.shape)
    cause = malformed(site.layout, shape) or "its tiles do not divide the shape into whole rounds"
    values = {"layout": str(site.layout), "shape": list(shape), "op": site.op.name, "line": site.op.line}
    message = f"the layout of {site.op.name} on line {site.op.line} does not fit {extents(shape)}: {cause}"
    example = Counterexample(f"{site.layout} on {extents(shape)}", values)
    return Finding(CONSISTENT_LAYOUTS, Verdict.REFUTED, message, example, "evaluation")


def _signature(op: Op) -> tuple[object, ...]:
    """What a pass that assigns layouts leaves of an op. Lines are no help if the output is another file."""
    return op.name, [each.type.shape for each in (*op.operands, *op.results)]


def _leads_to(conflict: Mismatch, original: Mismatch, kernel: Kernel) -> bool:
    """Whether a conflict in the output lies at the consumer of one in the input, or on the way to it.

    A pass gives the consumer's layout to the ops that feed it, so it moves a conflict towards the producer.
    """
    if conflict.has.level_name != original.has.level_name:
        return False
    waiting = [op for op in kernel.ops if _signature(op) == _signature(original.consumer.op)]
    seen = set(waiting)
    while waiting:
        op = waiting.pop()
        if op is conflict.consumer.op:
            return True
        values = [*op.operands, *(value for each in terminators(op) for value in each)]
        producers = {kernel.origin(value) for value in values if value.type.kind == "vector"}
        found = {each for each in producers if each and each is not kernel.root and not _is_anchor(each)}
        waiting += found - seen
        seen |= found
    return False


def _is_anchor(op: Op) -> bool:
    return op.name.startswith("xegpu.") and any(key in op.attributes for key in ("layout", "layout_cd"))

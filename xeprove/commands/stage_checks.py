"""The properties that `validate` takes from `check`, on the IR between the passes of a pipeline."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from time import perf_counter

from xeprove.frontends.kernel.hardware import hardware_subjects
from xeprove.frontends.kernel.kernels import kernels_of
from xeprove.frontends.kernel.layout_conflicts import LayoutFlow
from xeprove.frontends.kernel.propagation import compare_layouts
from xeprove.frontends.kernel.sites import sites
from xeprove.frontends.kernel.verifier import verify
from xeprove.ir.core import MalformedOpError, Op, functions, layouts
from xeprove.ir.symbols import inlined, references, scope_of
from xeprove.properties.kernel.hardware import HardwareSubject
from xeprove.properties.kernel.names import CONSISTENT_LAYOUTS, HARDWARE_LIMITS
from xeprove.properties.obligation import Claim, established
from xeprove.results.verdict import SEVERITY, Finding, Verdict
from xeprove.rules.loader import DEFAULT, load_rules
from xeprove.smt.solver import Prover
from xeprove.toolchain.release import Release


def consistent_layouts(
    source_module: Op, target_module: Op, prover: Prover, release: Release | None = None
) -> dict[str, Finding]:
    """For each function of both modules that has a layout in the target.

    Give the `release` that ran the pass, if one did. From LLVM 23, propagation must insert the
    conversions that its own choices call for, so fewer conflicts are put down to the input.
    """
    sources, rules = functions(source_module), load_rules(DEFAULT)
    recomputes = release is not None and release.forms.has_anchor_layouts_only
    return {
        name: _timed(
            CONSISTENT_LAYOUTS, partial(compare_layouts, sources[name], target, recomputes, rules, prover)
        )
        for name, target in functions(target_module).items()
        if name in sources and any(any(layouts(op)) for op in target.walk())
    }


def hardware_limits(
    module: Op, chip: str, prover: Prover, release: Release | None = None
) -> dict[str, Finding]:
    """For each function, at any stage from the workgroup level down to XeVM.

    A tile with no inst_data is assumed to be cut up by a later pass, so the last stage has the last word.
    """
    return {
        name: _timed(HARDWARE_LIMITS, partial(_within_limits, module, function, chip, prover, release))
        for name, function in functions(module).items()
    }


def _timed(name: str, decide: Callable[[], Finding]) -> Finding:
    start = perf_counter()
    try:
        finding = decide()
    except MalformedOpError as error:
        finding = Finding(name, Verdict.UNSUPPORTED, f"on line {error.op.line}, {error}")
    return replace(finding, seconds=perf_counter() - start)


def _within_limits(module: Op, function: Op, chip: str, prover: Prover, release: Release | None) -> Finding:
    """A function answers for those that it calls."""
    uses: dict[HardwareSubject, Op] = {}
    stacks_planes = release is not None and release.stacks_planes
    drops_by_position = release is None or release.drops_by_position
    scope = scope_of(module, function)
    whole = inlined(function, scope)
    for kernel in (each for op in (whole, *references(whole, scope).values()) for each in kernels_of(op)):
        verify(kernel)
        for _, op, subject in hardware_subjects(
            LayoutFlow(kernel, sites(kernel)),
            chip,
            is_blocked_later=True,
            stacks_planes=stacks_planes,
            drops_by_position=drops_by_position,
        ):
            uses.setdefault(subject, op)
    return _merged([(op, subject.finding(prover)) for subject, op in uses.items()], chip)


def _merged(findings: Sequence[tuple[Op, Finding]], chip: str) -> Finding:
    """The worst finding, with its op, or else a proof under the assumptions of all."""
    unproved = [each for each in findings if each[1].verdict is not Verdict.PROVED]
    if unproved:
        op, worst = max(unproved, key=lambda each: SEVERITY[each[1].verdict])
        example = worst.counterexample
        if example:
            example = replace(example, values={**example.values, "op": op.name, "line": op.line})
        return replace(
            worst, message=f"in {op.name} on line {op.line}, {worst.message}", counterexample=example
        )
    message = f"every op is within the limits of {chip}" if findings else f"no op has a limit on {chip}"
    assumptions = tuple(dict.fromkeys(each for _, finding in findings for each in finding.assumptions))
    claim = Claim(HARDWARE_LIMITS, message, assumptions=assumptions)
    return established(claim, "evaluation", {"target": chip})

"""Reads the kernels of an .mlir file, and their checks."""

from dataclasses import replace
from pathlib import Path

from xeprove.frontends.kernel.checks import KernelOptions, kernel_checks
from xeprove.frontends.kernel.kernels import Kernel, kernels
from xeprove.frontends.kernel.sites import has_temporary_layout
from xeprove.ir import source
from xeprove.ir.core import MalformedOpError
from xeprove.properties.claims import Check
from xeprove.properties.descriptor.subject import BlockDescriptor
from xeprove.properties.fold.subject import ViewedAccess
from xeprove.results.counterexample import Counterexample
from xeprove.results.errors import InputError
from xeprove.results.verdict import Finding, Report, Verdict
from xeprove.runner.settings import Settings
from xeprove.toolchain import opt
from xeprove.toolchain.passes import steps_of
from xeprove.toolchain.reader import Reading, read_chunks, read_file, read_with_any, required_chunks
from xeprove.toolchain.release import LEVELS, RELEASES, Release, Role
from xeprove.toolchain.run_line import Header, read_run_lines


def require_compiler(settings: Settings) -> opt.MlirOpt:
    return opt.require(settings.mlir_opt, settings.timeout)


def read_kernels(file: str, settings: Settings) -> tuple[list[Kernel], Report]:
    """The report has the chunks that could not be read, and the version of the tool that read the rest."""
    tool = opt.find(settings.mlir_opt, settings.timeout)
    return _kernels(read_file(file, tool), tool)


def _kernels(readings: list[Reading], tool: opt.MlirOpt | None) -> tuple[list[Kernel], Report]:
    report = Report(tools={"mlir-opt": tool.version} if tool else {})
    for number, reading in enumerate(readings):
        if reading.outcome and reading.outcome.status in (opt.Status.CRASHED, opt.Status.HUNG):
            crash = _crash(reading).at(f"module {number + 1}", reading.chunk.file, reading.chunk.line)
            report += Report((crash,))
        elif reading.error:
            report += Report(errors=(reading.error,))
        if reading.error and tool and reading.chunk.is_generic:
            # Generic form needs no tool, and its checks may tell what the tool objected to.
            readings[number] = replace(reading, module=read_chunks([reading.chunk], None)[0].module)
    return list(kernels(reading.module for reading in readings if reading.module)), report


def _crash(reading: Reading) -> Finding:
    assert reading.error
    text = reading.chunk.text
    example = Counterexample("the module that starts here", {"input": text}, reproducers={"mlir": text})
    return Finding("parses", Verdict.COMPILER_CRASHED, reading.error.cause, example)


def read_kernel_checks(file: str, rules: str | None, settings: Settings) -> tuple[list[Check], Report]:
    name, text = source.load(file)
    chunks = required_chunks(text, name)
    default = opt.find(settings.mlir_opt, settings.timeout)
    tool, readings = read_with_any(chunks, default)
    found, report = _kernels(readings, tool)
    notes = []
    if tool and default and tool != default:
        notes.append(f"{name}: read by {Path(tool.path).name}, since {Path(default.path).name} refuses it")
    options = _options(rules, tool.release if tool else None, settings.target)
    if not options.reads_temporary_layouts:
        options = replace(options, converts_layouts=_propagates_first(text, name))
    checks: list[Check] = []
    for kernel in found:
        try:
            checks += kernel_checks(kernel, options)
        except MalformedOpError as error:
            report += Report(errors=(InputError(str(error), name, error.op.line),))
    if not (checks or report.errors or report.results):
        notes.append(f"{name} has no layout, scattered op, descriptor or access through a view")
    if rules is None and any(map(_depends_on_the_compiler, checks)):
        release = tool.release if tool else RELEASES[0]
        remark = f"--rules {release.rules} shows what {release.name} does"
        notes.append(f"{name}: views and descriptors are judged by sound rules; {remark}")
    ops = (op for kernel in found for op in kernel.ops)
    if not options.reads_temporary_layouts and any(map(has_temporary_layout, ops)):
        notes.append(
            f"{name}: this release's passes recompute layout_result_N and layout_operand_N, "
            "so those are checked alone, and not against their producers and consumers"
        )
    return checks, report + Report(notes=tuple(notes))


def _options(rules: str | None, release: Release | None, target: str | None) -> KernelOptions:
    """A rule set that models a release brings its verifier. With no compiler, every layout counts."""
    modelled = next((each for each in RELEASES if each.rules == rules), None)
    passes = modelled or release
    return KernelOptions(
        verifies_anchors=modelled is None or modelled.forms.has_anchor_layouts_only,
        reads_temporary_layouts=passes is None or not passes.forms.has_anchor_layouts_only,
        target=target,
        stacks_planes=passes is not None and passes.stacks_planes,
        drops_by_position=passes is None or passes.drops_by_position,
    )


def _propagates_first(text: str, file: str) -> bool:
    """Whether RUN lines propagate layouts, and none distributes before it does."""
    try:
        plans = [steps_of(run.passes) for run in read_run_lines(text, file) if isinstance(run, Header)]
    except InputError:
        return False
    firsts = set()
    for plan in plans:
        roles = (Role.PROPAGATION if step.is_pipeline else step.role for step in plan.steps)
        firsts.add(next((role for role in roles if role is Role.PROPAGATION or role in LEVELS), None))
    return firsts - {None} == {Role.PROPAGATION}


def _depends_on_the_compiler(check: Check) -> bool:
    subject = check.subject
    if isinstance(subject, ViewedAccess):
        return subject.access.needs_shape
    return isinstance(subject, BlockDescriptor) and subject.memory.rank > 2

"""Reads the kernels of an .mlir file, and their checks."""

from dataclasses import replace

from xeprove.frontends.kernel.checks import kernel_checks
from xeprove.frontends.kernel.kernels import Kernel, kernels
from xeprove.ir.source import STDIN
from xeprove.properties.claims import Check
from xeprove.properties.descriptor.subject import DescriptorSubject
from xeprove.properties.fold.subject import FoldSubject
from xeprove.results.counterexample import Counterexample
from xeprove.results.errors import InputError
from xeprove.results.verdict import Finding, Report, Verdict
from xeprove.runner.files import STANDARD_INPUT
from xeprove.runner.settings import Settings
from xeprove.toolchain import opt
from xeprove.toolchain.reader import Reading, read_chunks, read_file

# The compiler gets at least this many seconds, however short the time for a proof is.
_LEAST_COMPILE_TIME = 10.0


def require_compiler(settings: Settings) -> opt.MlirOpt:
    return opt.require(settings.mlir_opt, max(settings.timeout, _LEAST_COMPILE_TIME))


def read_kernels(file: str, settings: Settings) -> tuple[list[Kernel], Report]:
    """The report has the chunks that could not be read, and the version of the tool that read the rest."""
    tool = opt.find(settings.mlir_opt, max(settings.timeout, _LEAST_COMPILE_TIME))
    readings = read_file(file, tool)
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
    found, report = read_kernels(file, settings)
    name = STDIN if file == STANDARD_INPUT else file
    checks: list[Check] = []
    for kernel in found:
        try:
            checks += kernel_checks(kernel, verifies_ops=rules != "llvm22")
        except (LookupError, StopIteration, TypeError, ValueError):
            if report.tools and not (report.errors or report.results):
                raise
            # Generic form that no verifier has passed may lack any operand or attribute.
            cause = (
                f"an op of '{kernel.name}' lacks the operands, types or attributes that its name calls for"
            )
            report += Report(errors=(InputError(cause, name, next(iter(kernel.ops)).line),))
    if not (checks or report.errors or report.results):
        report += Report(notes=(f"{name} has no layout, scattered op, descriptor or access through a view",))
    if rules is None and any(map(_depends_on_the_compiler, checks)):
        remark = "views and descriptors are judged by sound rules; --rules llvm22 shows what LLVM 22 does"
        report += Report(notes=(f"{name}: {remark}",))
    return checks, report


def _depends_on_the_compiler(check: Check) -> bool:
    subject = check.subject
    if isinstance(subject, FoldSubject):
        return subject.access.needs_shape
    return isinstance(subject, DescriptorSubject) and subject.memory.rank > 2

"""From the passes and pipelines that a user names to single passes, each at its nesting."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache

from xeprove.results.errors import InputError, suggestion
from xeprove.toolchain.opt import MlirOpt, UnknownPassError
from xeprove.toolchain.release import MAIN, RELEASES, Role

MAX_PASSES = 256
MAX_PIPELINE_DEPTH = 16
PASS_PIPELINE = "pass-pipeline"

_PIPELINES = {release.pipeline for release in RELEASES}
_NAME = re.compile(r"\s*([\w.-]+)\s*")
_BRACE = re.compile(r"""[{}]|"[^"]*"|'[^']*'""")
# The clean-ups that may follow the conversion to XeVM. Any other pass ends validation.
_CLEAN_UPS = ("canonicalize", "cse", "loop-invariant-code-motion", "reconcile-unrealized-casts")


@dataclass(frozen=True)
class PassStep:
    name: str
    options: str = ""
    # The ops that it is nested under, inside the top module. None leaves that to the compiler.
    nesting: tuple[str, ...] | None = None
    # Whether it came out of a release's own pipeline, which spells out every option.
    is_from_pipeline: bool = False

    @property
    def argument(self) -> str:
        """As `--pass` takes it."""
        return f"{self.name}={self.options}" if self.options else self.name

    @property
    def label(self) -> str:
        """As reports name it."""
        return self.name if self.is_from_pipeline else self.argument

    @property
    def role(self) -> Role | None:
        """A pass that only tests another's patterns has the role of that other."""
        name = self.name.removeprefix("test-")
        name = MAIN.passes[Role.PROPAGATION] if name == "xegpu-propagate-layouts" else name
        return next(filter(None, (release.role_of(name) for release in RELEASES)), None)

    @property
    def is_pipeline(self) -> bool:
        return self.name in _PIPELINES


@dataclass(frozen=True)
class PassPlan:
    steps: tuple[PassStep, ...]
    # The passes that follow those, and are neither run nor validated.
    left_out: tuple[str, ...] = ()


def steps_of(arguments: Sequence[str]) -> PassPlan:
    """Each argument is `name`, `name=options`, `name{options}` or `pass-pipeline=text`. No compiler runs."""
    steps: list[PassStep] = []
    for argument in arguments:
        name, _, options = argument.lstrip("-").partition("=")
        if name == PASS_PIPELINE:
            steps += parse_pipeline(options)
        elif braced := re.fullmatch(r"-*([\w-]+)\{(.*)\}", argument):
            steps.append(PassStep(braced[1], braced[2]))
        else:
            steps.append(PassStep(name, options))
    if len(steps) > MAX_PASSES:
        raise InputError(f"there are {len(steps)} passes, and the limit is {MAX_PASSES}")
    return _through_xevm(steps)


def plan(tool: MlirOpt, arguments: Sequence[str]) -> PassPlan:
    """The single passes. The compiler itself says what its pipeline holds."""
    given = steps_of(arguments)
    steps: list[PassStep] = []
    for step in given.steps:
        if step.is_pipeline:
            steps += [replace(inner, is_from_pipeline=True) for inner in _listed(tool, step)]
        else:
            steps.append(step)
    cut = _through_xevm(steps)
    return PassPlan(cut.steps, cut.left_out + given.left_out)


def _through_xevm(steps: Sequence[PassStep]) -> PassPlan:
    """Past the conversion to XeVM, passes turn functions and loops into LLVM's, which have no model."""
    is_converted = False
    for position, step in enumerate(steps):
        if is_converted and step.name not in _CLEAN_UPS:
            return PassPlan(tuple(steps[:position]), tuple(later.name for later in steps[position:]))
        is_converted = is_converted or step.role is Role.TO_XEVM or step.is_pipeline
    return PassPlan(tuple(steps))


def in_gpu_modules(step: PassStep) -> PassStep:
    """An XeGPU pass as the real pipeline nests it, where it cannot trip over host code."""
    is_for_kernels = step.name.startswith("xegpu-") or step.role is Role.TO_XEVM
    return replace(step, nesting=("gpu.module",)) if is_for_kernels and step.nesting is None else step


def command_line(tool: MlirOpt, steps: Sequence[PassStep]) -> list[str]:
    """The arguments that run these passes. mlir-opt takes either flags or one pipeline."""
    if not any(step.nesting for step in steps):
        return [step.argument for step in steps]
    placed = [inner for step in steps for inner in (_listed(tool, step) if step.nesting is None else [step])]
    return [f"{PASS_PIPELINE}=builtin.module({','.join(map(_nested_text, placed))})"]


def _nested_text(step: PassStep) -> str:
    text = f"{step.name}{{{step.options}}}" if step.options else step.name
    for op in reversed(step.nesting or ()):
        text = f"{op}({text})"
    return text


@cache
def _listed(tool: MlirOpt, step: PassStep) -> tuple[PassStep, ...]:
    """The passes that the compiler schedules for one argument."""
    outcome = tool.run("", [step.argument, "dump-pass-pipeline"])
    check_arguments(outcome.diagnostics)
    found = re.search(r"^builtin\.module\(.*?^\)", outcome.diagnostics, re.MULTILINE | re.DOTALL)
    if not found:
        cause = outcome.cause or "it printed no list"
        raise InputError(f"mlir-opt does not say which passes '{step.name}' runs: {cause}")
    outer = step.nesting or ()
    return tuple(replace(inner, nesting=outer + (inner.nesting or ())) for inner in parse_pipeline(found[0]))


def check_arguments(diagnostics: str) -> None:
    """Raises InputError if mlir-opt objected to its passes, and not to its input."""
    head = diagnostics[:4096]
    if found := re.search(r"'([^']*)' does not refer to a registered pass", head):
        raise UnknownPassError(f"mlir-opt has no pass or option '{found[1]}'")
    if found := re.search(
        r"<Pass-Options-Parser>: (.*)|(Can't add pass .*)|(for the --[\w-]+ option: .*)", head
    ):
        raise InputError(f"mlir-opt does not take the passes as given: {found[1] or found[2] or found[3]}")


def unknown_pass(tool: MlirOpt, arguments: Sequence[str], error: UnknownPassError) -> UnknownPassError:
    """The error, with this release's name for the pass, or else the nearest name that it has."""
    known = set(re.findall(r"^  --([\w-]+)", tool.run("", ["list-passes"]).output, re.MULTILINE))
    step = next((step for step in steps_of(arguments).steps if step.name not in known), None)
    if step is None or not known:
        return error
    renamed = tool.release.passes.get(step.role) if step.role else None
    hint = f"; {tool.release.name} calls it '{renamed}'" if renamed in known else suggestion(step.name, known)
    return UnknownPassError(f"mlir-opt {tool.version} has no pass or option '{step.name[:80]}'{hint}")


def parse_pipeline(text: str) -> list[PassStep]:
    """The passes of a pipeline in MLIR's textual form, such as `builtin.module(gpu.module(cse))`."""
    steps = []
    for nesting, name, options in _pipeline_entries(text):
        if nesting[:1] not in (("builtin.module",), ("any",)):
            raise InputError("a pass pipeline must be written as `builtin.module(...)`")
        steps.append(PassStep(name, options, nesting[1:]))
    return steps


def _pipeline_entries(text: str) -> Iterator[tuple[tuple[str, ...], str, str]]:
    nesting: tuple[str, ...] = ()
    position = 0
    while position < len(text):
        if text[position] == "," or text[position].isspace():
            position += 1
        elif text[position] == ")" and nesting:
            nesting, position = nesting[:-1], position + 1
        elif not (name := _NAME.match(text, position)):
            raise InputError(f"the pass pipeline cannot be read at '{text[position:][:30]}'")
        elif text.startswith("(", name.end()):
            nesting, position = (*nesting, name[1]), name.end() + 1
            if len(nesting) > MAX_PIPELINE_DEPTH:
                raise InputError(f"the pass pipeline is nested deeper than the limit of {MAX_PIPELINE_DEPTH}")
        else:
            position = _end_of_options(text, name.end())
            yield nesting, name[1], " ".join(text[name.end() + 1 : position - 1].split())
    if nesting:
        raise InputError("the pass pipeline lacks a closing ')'")


def _end_of_options(text: str, start: int) -> int:
    if not text.startswith("{", start):
        return start
    depth = 0
    for found in _BRACE.finditer(text, start):
        depth += {"{": 1, "}": -1}.get(found[0], 0)
        if depth == 0:
            return found.end()
    raise InputError("the pass pipeline lacks a closing '}'")

"""Compiles modules once, and keeps the IR after each pass.

A `print-ir` pass on the whole module goes before each pass. So the dumps come in the order of the
passes however those are nested, and whatever is printed between two dumps is one pass's doing.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from xeprove.ir import source
from xeprove.ir.source import Chunk
from xeprove.results.errors import InputError
from xeprove.toolchain.opt import NO_MESSAGE, MlirOpt, Outcome, Status, UnknownPassError, first_error
from xeprove.toolchain.passes import (
    PassPlan,
    PassStep,
    check_arguments,
    command_line,
    in_gpu_modules,
    plan,
    unknown_pass,
)

FAILS_VERIFIER = "its output fails the verifier, which is a bug of the pass"

_LABEL = "xeprove-stage-"
_DUMP_HEADER = re.compile(rf"^// -----// IR Dump {_LABEL}(\d{{1,9}}) //----- //\n", re.MULTILINE)
_MODULE_END = re.compile(r"^\}\).*\n", re.MULTILINE)
_GPU_MODULE = re.compile(r'^  "gpu\.module"\(.*\n(?:(?!  \}\)).*\n)*.*\n', re.MULTILINE)


@dataclass(frozen=True)
class Lowering:
    """What a sequence of passes made of one module."""

    chunk: Chunk
    plan: PassPlan
    # Generic form with locations: the input, and then the output of each pass that succeeded.
    stages: tuple[str, ...]
    # How the next pass failed or, if there is no stage, how reading the input did.
    failure: Outcome | None = None


def lower(chunks: Sequence[Chunk], tool: MlirOpt, passes: Sequence[str]) -> list[Lowering]:
    """Each chunk through the passes, in few processes. Raises InputError if the passes are unusable."""
    try:
        return _lower(chunks, tool, plan(tool, passes))
    except UnknownPassError as error:
        raise unknown_pass(tool, passes, error) from None


def _lower(chunks: Sequence[Chunk], tool: MlirOpt, planned: PassPlan) -> list[Lowering]:
    done: dict[int, Lowering] = {}
    texts: dict[int, str] = {}
    for n, chunk in enumerate(chunks):
        try:
            source.check(chunk)
            texts[n] = source.without_locations(chunk.text)
        except InputError as error:
            line = (error.line or chunk.line) - chunk.line + 1
            done[n] = Lowering(chunk, planned, (), Outcome(Status.REFUSED, cause=error.cause, line=line))
    nested = tuple(map(in_gpu_modules, planned.steps))
    hosts = _with_host_code(texts, tool) if nested != planned.steps else set()
    for steps, group in ((planned.steps, sorted(texts.keys() - hosts)), (nested, sorted(hosts))):
        if group:
            outcomes = tool.run_many([texts[n] for n in group], command_line(tool, _with_dumps(steps)))
            for n, outcome in zip(group, outcomes):
                done[n] = Lowering(chunks[n], planned, *_stages(tool, texts[n], steps, outcome))
            stopped = {n: done[n] for n, outcome in zip(group, outcomes) if not outcome.ok}
            done |= _failing_the_verifier(tool, texts, steps, stopped)
    return [done[n] for n in range(len(chunks))]


def _with_host_code(texts: dict[int, str], tool: MlirOpt) -> set[int]:
    """The modules that have functions beside their gpu.modules, and XeGPU only inside those."""
    likely = [
        n for n, text in texts.items() if "gpu.module" in text and re.search(r"(func|llvm)\.func", text)
    ]
    found = set()
    for n, outcome in zip(likely, tool.run_many([texts[n] for n in likely])):
        rest, count = _GPU_MODULE.subn("", outcome.output)
        if count and '.func"(' in rest and "xegpu." not in rest and '"gpu.module"' not in rest:
            found.add(n)
    return found


def _with_dumps(steps: Sequence[PassStep]) -> list[PassStep]:
    dumps = (PassStep("print-ir", f"label={_LABEL}{n}", ()) for n in range(len(steps)))
    return [step for pair in zip(dumps, steps) for step in pair]


def split_dumps(diagnostics: str) -> list[tuple[str, str]]:
    """Each whole dump, with what was printed between it and the next. They end at a damaged one."""
    dumps: list[tuple[str, str]] = []
    pieces = _DUMP_HEADER.split(diagnostics)
    for number, piece in zip(pieces[1::2], pieces[2::2]):
        end = _MODULE_END.search(piece)
        if int(number) != len(dumps) or not end:
            break
        dumps.append((piece[: end.end()].strip(), piece[end.end() :]))
    return dumps


def _stages(
    tool: MlirOpt, text: str, steps: Sequence[PassStep], final: Outcome
) -> tuple[tuple[str, ...], Outcome | None]:
    dumps = split_dumps(final.diagnostics)[: len(steps)]
    if not dumps or (final.ok and len(dumps) < len(steps)):
        # The input was refused, or a wrapper keeps the dumps from us.
        check_arguments(final.diagnostics)
        dumps, final = _by_prefixes(tool, text, steps, final)
    stages = tuple(dump for dump, _ in dumps)
    for position, (_, said) in enumerate(dumps):
        # A pass may print an error, and yet report success.
        is_over = final.ok or position + 1 < len(dumps)
        if is_over and (refusal := first_error(said)):
            return stages[: position + 1], replace(refusal, diagnostics="")
    if final.ok:
        return (*stages, final.output.strip()), None
    if stages and _LABEL in final.cause:
        # With no error to go by, the cause is the first line printed, which is that of a dump.
        final = replace(final, cause=dumps[-1][1].strip().partition("\n")[0][:500] or NO_MESSAGE)
    return stages, replace(final, diagnostics="")


def _by_prefixes(
    tool: MlirOpt, text: str, steps: Sequence[PassStep], final: Outcome
) -> tuple[list[tuple[str, str]], Outcome]:
    """As `split_dumps`, from one run for each prefix of the passes, and how the last run ended."""
    dumps: list[tuple[str, str]] = []
    outcome = tool.run(text) if steps else final
    while outcome.ok and len(dumps) < len(steps):
        count = len(dumps) + 1
        after = final if count == len(steps) else tool.run(text, command_line(tool, steps[:count]))
        dumps.append((outcome.output.strip(), after.diagnostics))
        outcome = after
    return dumps, outcome


def _failing_the_verifier(
    tool: MlirOpt, texts: dict[int, str], steps: Sequence[PassStep], lowerings: dict[int, Lowering]
) -> dict[int, Lowering]:
    """Those whose last pass itself succeeds, so that the error comes from verifying its output."""
    refused: dict[int, dict[int, Outcome]] = {}
    for n, each in lowerings.items():
        failure = each.failure
        if failure and failure.status is Status.REFUSED and "failed to legalize" not in failure.cause:
            refused.setdefault(len(each.stages), {})[n] = failure
    found = {}
    for count in refused.keys() - {0}:
        arguments = [*command_line(tool, steps[:count]), "verify-each=false"]
        outcomes = tool.run_many([texts[n] for n in refused[count]], arguments)
        for (n, failure), unverified in zip(refused[count].items(), outcomes):
            if unverified.ok and not first_error(unverified.diagnostics):
                blamed = replace(failure, cause=f"{FAILS_VERIFIER}: {failure.cause}")
                found[n] = replace(lowerings[n], failure=blamed)
    return found

"""Compiles every job, and then proves every step of every function, as tasks of one pool."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from xeprove.commands.validate.jobs import Request, SequenceJob
from xeprove.commands.validate.stage_results import stage_tasks, with_stage_results
from xeprove.commands.validate.tasks import CompileTask, StepTask, SurveyTask, expects_an_error
from xeprove.ir import source
from xeprove.results.errors import InputError
from xeprove.results.verdict import Finding, Report
from xeprove.runner.workers import Workers
from xeprove.toolchain import opt
from xeprove.toolchain.passes import PassPlan
from xeprove.toolchain.reader import PrintedModule, Reading, read_chunks, read_with_any, required_chunks
from xeprove.toolchain.run_line import NO_IDS, Ids
from xeprove.validation.blame import unread
from xeprove.validation.history import History
from xeprove.validation.pair import Options
from xeprove.validation.pipeline import SequenceProof


@dataclass(frozen=True)
class _Module:
    history: History
    options: Options
    fallback: Ids = NO_IDS
    # The version of the compiler that ran the passes, if one did.
    version: str | None = None


def run_jobs(jobs: Sequence[SequenceJob], tool: opt.MlirOpt, workers: Workers) -> list[Report]:
    """The report on each job."""
    tasks = [CompileTask(job.file, job.text, job.header.passes, tool, job.header.tool) for job in jobs]
    parts: list[list[_Module | Report]] = []
    for job, compiled in zip(jobs, list(workers.run(tasks, "compiling"))):
        if isinstance(compiled, InputError):
            error = compiled.at(job.file, job.header.line) if job.header.line else compiled
            parts.append([Report(errors=(error,))])
            continue
        used = replace(tool, path=compiled.value.tool)
        parts.append([_compiler_report(job, tool, used)])
        for lowering in compiled.value.lowerings:
            if expects_an_error(lowering):
                note = f"{job.file}:{lowering.chunk.line}: this module is not validated: it expects an error"
                parts[-1].append(Report(notes=(note,)))
            elif lowering.failure and not lowering.stages:
                parts[-1].append(unread(lowering.chunk, lowering.failure, job.options))
            else:
                options = replace(job.options, drops_by_position=used.release.drops_by_position)
                parts[-1].append(_Module(History.of(lowering), options, job.fallback, used.version))
    return _reports(parts, workers)


def _compiler_report(job: SequenceJob, default: opt.MlirOpt, used: opt.MlirOpt) -> Report:
    name = os.path.basename(used.path)
    if used == default or name == job.header.tool:
        return opt.report_on(used)
    note = f"{job.file}: using {name}, since {os.path.basename(default.path)} refuses it or its passes"
    return Report(notes=(note,)) + opt.report_on(replace(used, is_default=False))


def run_pair(path: str, after: str | Path, request: Request, workers: Workers) -> Report:
    """Validate output that was made elsewhere."""
    (file, text), (output_file, output) = source.load(path), source.load(after)
    sources, targets = required_chunks(text, file), source.chunks(output, output_file)
    if len(targets) != len(sources):
        raise InputError(f"has {len(targets)} modules, but {file} has {len(sources)}", output_file)
    # One compiler reads both sides, since releases print the same op differently.
    default = opt.find(workers.settings.mlir_opt, workers.settings.timeout)
    tool, readings = read_with_any([*sources, *targets], default, _read)
    level = request.options.source_level
    keeps_level = level is not None and level is request.options.target_level
    options = replace(request.options, is_located=False, keeps_level=keeps_level)
    options = replace(options, drops_by_position=tool.release.drops_by_position if tool else None)
    parts: list[_Module | Report] = [opt.report_on(tool)]
    for sides in zip(readings, readings[len(sources) :]):
        if (failed := next((side for side in sides if side.error), None)) is None:
            stages = (
                PrintedModule(side.chunk, side.outcome.output if side.outcome else None) for side in sides
            )
            parts.append(_Module(History(tuple(stages), PassPlan(())), options))
        elif failed is sides[0] and failed.outcome and not failed.outcome.ok:
            parts.append(unread(failed.chunk, failed.outcome, options))
        else:
            parts.append(Report(errors=tuple(filter(None, [failed.error]))))
    return _reports([parts], workers)[0]


def _read(chunks: Sequence[source.Chunk], tool: opt.MlirOpt | None) -> list[Reading]:
    """Some passes print attributes that mlir-opt then refuses. Generic form can be read without it."""
    readings = read_chunks(chunks, tool)
    for position, reading in enumerate(readings):
        if reading.outcome and "being used with order" in reading.outcome.cause and reading.chunk.is_generic:
            (readings[position],) = read_chunks([reading.chunk], None)
    return readings


def _reports(groups: Sequence[Sequence[_Module | Report]], workers: Workers) -> list[Report]:
    """One report for each group, in which every module has been replaced by its results."""
    reports = iter(_prove([part for group in groups for part in group if isinstance(part, _Module)], workers))
    return [
        sum((part if isinstance(part, Report) else next(reports) for part in group), Report())
        for group in groups
    ]


def _prove(modules: Sequence[_Module], workers: Workers) -> list[Report]:
    reports: dict[int, Report] = {}
    proofs: dict[int, SequenceProof] = {}
    surveys = list(workers.run([SurveyTask(module.history) for module in modules], "reading"))
    for n, (module, facts) in enumerate(zip(modules, surveys)):
        if isinstance(facts, InputError):
            reports[n] = Report(errors=(facts,))
        else:
            proofs[n] = SequenceProof(module.history, facts, module.options, module.fallback)

    steps = [(n, *step) for n, proof in proofs.items() for step in proof.steps()]
    results = list(workers.run([StepTask(step) for _, _, step in steps], "validating"))
    for (n, position, _), result in zip(steps, results, strict=True):
        proofs[n].record(position, result.value)

    chip = workers.settings.target
    checks = [
        (n, *task) for n in proofs for task in stage_tasks(modules[n].history, modules[n].version, chip)
    ]
    found: dict[int, list[tuple[int | None, dict[str, Finding]]]] = {n: [] for n in proofs}
    for (n, pass_position, _), findings in zip(
        checks, list(workers.run([task for _, _, task in checks], "checking"))
    ):
        found[n].append((pass_position, findings))
    reports.update({n: with_stage_results(proof, found[n]) for n, proof in proofs.items()})
    return [reports[n] for n in range(len(modules))]

"""`validate`: whether passes kept the meaning of each kernel, in files and in folders of them."""

import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from xeprove.commands.validate.jobs import FileJobs, Request, jobs_of
from xeprove.commands.validate.suite import run_jobs, run_pair
from xeprove.results.errors import InputError
from xeprove.results.verdict import Finding, Report, Verdict
from xeprove.runner.files import KERNELS, find_files
from xeprove.runner.settings import Settings
from xeprove.runner.workers import Workers
from xeprove.toolchain import opt
from xeprove.validation.pair import PROPERTY
from xeprove.xegpu.uarch import target_named

_NO_HEADER = "has no `// RUN: mlir-opt ...` line that names a pass"


def validate(
    paths: str | Path | Sequence[str | Path],
    settings: Settings,
    passes: Sequence[str] = (),
    after: str | Path | None = None,
    subgroups: int | None = None,
    lanes: int | None = None,
    *,
    pipeline: str | None = None,
    source_level: str | None = None,
    target_level: str | None = None,
    against: str | None = None,
) -> Report:
    """Validate the passes, or the output in `after`, or else what each file's header names.

    Raises InputError if there is one file, and it is unusable as a whole.
    """
    named = [str(paths)] if isinstance(paths, str | Path) else list(dict.fromkeys(map(str, paths)))
    is_single = len(named) == 1 and not os.path.isdir(named[0])
    if settings.target is not None:
        settings = replace(settings, target=target_named(settings.target).name)
    request = Request.checked(passes, pipeline, subgroups, lanes, source_level, target_level, settings.target)
    if after and request.passes:
        raise InputError(f"give {'--pipeline' if pipeline else '--pass'} or --after, not both")
    if after and (against or not is_single):
        raise InputError(
            "--after compares one file with one output, so it takes no other file and no --against"
        )
    if target_level and not after:
        raise InputError("--target-level goes with --after, since a pass tells the level of its own output")
    with Workers(settings) as workers:
        if after:
            return run_pair(named[0], after, request, workers)
        files, errors = (named, []) if is_single else find_files(named, KERNELS)
        listed = [jobs_of(file, request) for file in files]
        if is_single:
            _check_usable(listed[0])
        report = _joined([Report(errors=tuple(errors)), *_validate(listed, workers, against)])
    if is_single and not report.results and (error := next((e for e in report.errors if not e.file), None)):
        raise error
    return report


def validate_each(files: Sequence[str], passes: Sequence[str], workers: Workers) -> list[Report]:
    """One report for each file. It has no result if no pass is given, and the file's header names none."""
    request = Request.checked(passes)
    listed = [jobs_of(file, request) for file in files]
    with_jobs = [each for each in listed if each.jobs]
    reports = iter(_validate(with_jobs, workers, None) if with_jobs else ())
    return [next(reports) if each.jobs else each.remarks for each in listed]


def _check_usable(listed: FileJobs) -> None:
    if listed.jobs:
        return
    remarks = listed.remarks
    if remarks.errors:
        raise remarks.errors[0]
    if remarks.results:
        first = remarks.results[0]
        raise InputError(f"{first.message}; give --pass or --pipeline", listed.file, first.line)
    raise InputError(f"{_NO_HEADER}; give --pass, --pipeline or --after", listed.file)


def _validate(files: Sequence[FileJobs], workers: Workers, against: str | None) -> list[Report]:
    """The report on each file."""
    settings = workers.settings
    tool = opt.require(settings.mlir_opt, settings.timeout)
    older = opt.named_tool(against, "--against", settings.timeout) if against else None
    jobs = [job for listed in files for job in listed.jobs]
    reports = run_jobs(jobs, tool, workers)
    if older:
        reports = list(map(_only_worse, reports, run_jobs(jobs, older, workers)))
    remaining, parts = iter(reports), []
    for listed in files:
        compiled = _joined([next(remaining) for _ in listed.jobs])
        remarks = listed.remarks
        if not (compiled.results or compiled.errors or remarks.results or remarks.errors):
            reason = "nothing in it could be validated" if listed.jobs else f"it {_NO_HEADER}"
            remarks += Report((Finding(PROPERTY, Verdict.UNSUPPORTED, reason).at("(file)", listed.file, 1),))
        # What no compiler had a part in has not got worse.
        parts.append(compiled + (remarks.against(remarks) if older else remarks))
    return parts


def _only_worse(new: Report, old: Report) -> Report:
    """A module that neither compiler reads has not got worse."""
    known = {(error.file, error.line) for error in old.errors if error.file}
    errors = tuple(error for error in new.errors if (error.file, error.line) not in known)
    notes = tuple(f"{error} (with either compiler)" for error in new.errors if error not in errors)
    return replace(new.against(old), errors=errors, notes=new.notes + notes)


def _joined(parts: Sequence[Report]) -> Report:
    """Each error and note once, and every version that took part."""
    versions: dict[str, dict[str, None]] = {}
    for name, version in (entry for part in parts for entry in part.tools.items()):
        versions.setdefault(name, {}).update(dict.fromkeys(version.split(", ")))
    return Report(
        tuple(result for part in parts for result in part.results),
        tuple({str(error): error for part in parts for error in part.errors}.values()),
        tuple(dict.fromkeys(note for part in parts for note in part.notes)),
        {name: ", ".join(used) for name, used in versions.items()},
    )

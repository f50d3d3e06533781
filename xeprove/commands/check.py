"""`check`: the checks in specs and kernels."""

from collections.abc import Iterable
from pathlib import Path

from xeprove.commands.decisions import decide_checks
from xeprove.properties.claims import Check
from xeprove.results.errors import InputError, read_text
from xeprove.results.verdict import Report
from xeprove.runner.files import KERNELS, SPECS, STANDARD_INPUT, find_files
from xeprove.runner.settings import Settings
from xeprove.runner.workers import Workers


def check(paths: Iterable[str | Path], rules: str | None, settings: Settings) -> Report:
    files, errors = find_files(paths, SPECS + KERNELS)
    checks: list[Check] = []
    reading = Report()
    for file in files:
        try:
            found, report = _read(file, rules, settings)
        except InputError as error:
            found, report = [], Report(errors=(error,))
        checks += found
        reading += report
    with Workers(settings) as workers:
        return Report(errors=tuple(errors)) + reading + decide_checks(checks, rules, workers)


def _read(file: str, rules: str | None, settings: Settings) -> tuple[list[Check], Report]:
    if file == STANDARD_INPUT or Path(file).suffix.lower() in KERNELS:
        from xeprove.commands.kernels import read_kernel_checks

        return read_kernel_checks(file, rules, settings)
    if Path(file).suffix == ".py":
        raise InputError("is a rule file; give it to `xeprove prove`, or to --rules", file)
    from xeprove.frontends.spec.reader import MAX_SPEC_BYTES, read_spec

    checks, errors = read_spec(read_text(file, MAX_SPEC_BYTES), file)
    return checks, Report(errors=tuple(errors))

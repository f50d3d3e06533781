"""`check`: the checks in specs and kernels."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from xeprove.commands.decisions import decide_checks
from xeprove.properties.claims import Check
from xeprove.results.errors import InputError, read_text
from xeprove.results.verdict import Report
from xeprove.runner.files import KERNELS, SPECS, STANDARD_INPUT, find_files
from xeprove.runner.settings import Settings
from xeprove.runner.workers import Workers

# A path, or a spec that is given as a mapping.
Input = str | Path | Mapping[str, object]


def check(paths: Iterable[Input], rules: str | None, settings: Settings) -> Report:
    if settings.target is not None:
        from xeprove.xegpu.uarch import target_named

        settings = replace(settings, target=target_named(settings.target).name)
    with Workers(settings) as workers:
        checks, reading = _read_all(list(paths), rules, settings)
        return reading + decide_checks(checks, rules, workers)


def _read_all(given: Sequence[Input], rules: str | None, settings: Settings) -> tuple[list[Check], Report]:
    """The checks that can be used, and a report of all else that reading brought up."""
    files, errors = find_files([each for each in given if not isinstance(each, Mapping)], SPECS + KERNELS)
    checks: list[Check] = []
    for number, spec in enumerate((each for each in given if isinstance(each, Mapping)), 1):
        from xeprove.frontends.spec.reader import read_mapping

        found, unusable = read_mapping(
            spec, "<mapping>" if number == 1 else f"<mapping {number}>", settings.target
        )
        checks += found
        errors += unusable
    reading = Report(errors=tuple(errors))
    for file in files:
        try:
            found, report = _read(file, rules, settings)
        except InputError as error:
            found, report = [], Report(errors=(error,))
        checks += found
        reading += report
    return checks, reading


def _read(file: str, rules: str | None, settings: Settings) -> tuple[list[Check], Report]:
    if file == STANDARD_INPUT or Path(file).suffix.lower() in KERNELS:
        from xeprove.commands.kernels import read_kernel_checks

        return read_kernel_checks(file, rules, settings)
    if Path(file).suffix == ".py":
        raise InputError("is a rule file; give it to `xeprove prove`, or to --rules", file)
    from xeprove.frontends.spec.reader import MAX_SPEC_BYTES, read_spec

    checks, errors = read_spec(read_text(file, MAX_SPEC_BYTES), file, settings.target)
    return checks, Report(errors=tuple(errors))

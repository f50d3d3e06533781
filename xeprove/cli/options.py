"""The options that commands share, and the delivery of their reports."""

import os
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Callable, Sequence
from pathlib import Path

from xeprove.cli.failures import complain
from xeprove.cli.output import STANDARD_OUTPUT, send, terminal_for
from xeprove.cli.progress import progress_bar
from xeprove.report import FORMATS, render, text
from xeprove.report.reproducers import reproducer_files
from xeprove.results.errors import InputError
from xeprove.results.verdict import Report
from xeprove.runner.output import write_whole
from xeprove.runner.settings import Settings

# The arguments, of any command, that name files which a report must not replace.
_INPUTS = ("paths", "file", "files", "after", "rules", "old", "new", "baseline")


def add_destination(parser: ArgumentParser, formats: Sequence[str]) -> None:
    parser.add_argument("--format", choices=formats, default="text", help="the report's form (default: text)")
    parser.add_argument(
        "--output",
        default=STANDARD_OUTPUT,
        metavar="FILE",
        help="write the report here, not to standard output",
    )


def add_common(parser: ArgumentParser) -> None:
    add_destination(parser, FORMATS)
    add = parser.add_argument
    add(
        "--report",
        action="append",
        default=[],
        type=_further_report,
        dest="reports",
        metavar="FORMAT=FILE",
        help="write a further report; may be repeated",
    )
    add("--reproducers", metavar="DIR", help="save each counterexample here, as a spec or a kernel")
    add(
        "-v", "--verbose", action="store_true", help="list every property, and tell expected failures in full"
    )
    add(
        "--timeout",
        type=float,
        default=Settings.timeout,
        metavar="SECONDS",
        help="the time for each property, after which it is unknown (default: %(default)g)",
    )
    add("--jobs", type=int, default=1, metavar="N", help="work in this many processes (default: 1)")
    add("--scheduler", metavar="ADDRESS", help="work on the Dask cluster at this address")
    add("--cache", metavar="DIR", help="keep verdicts here, and reuse those whose inputs are unchanged")
    add("--emit-smt", metavar="DIR", help="write each solver query here, as SMT-LIB")
    add("--mlir-opt", metavar="PATH", help="the mlir-opt to run (default: found on PATH)")


def _further_report(given: str) -> tuple[str, str]:
    format, _, file = given.partition("=")
    if format not in FORMATS or not file:
        raise ArgumentTypeError(f"expected FORMAT=FILE, where FORMAT is one of {', '.join(FORMATS)}")
    return format, os.path.expanduser(file)


def deliver(arguments: Namespace, job: Callable[[Settings], Report]) -> int:
    """Run the job under the common options, write its reports and return the exit code."""
    wanted = [*arguments.reports, (arguments.format, arguments.output)]
    check_destinations([file for _, file in wanted], arguments)
    names = ("timeout", "jobs", "scheduler", "cache", "emit_smt", "mlir_opt")
    with progress_bar() as progress:
        settings = Settings(**{name: getattr(arguments, name) for name in names}, progress=progress)
        try:
            report = job(settings)
        except InputError as error:
            # The reports are still written, so that an earlier run's are not taken for this one's.
            report = Report(errors=(error,))
    for each in report.errors or ([] if report.results else ["nothing to check"]):
        complain(f"error: {each}")

    unwritten = []
    for format, file in wanted:
        try:
            if format != "text":
                send(render(report, format), file)
            elif report.results or report.notes or file != STANDARD_OUTPUT:
                # Standard error has shown the errors, but a file has to stand alone.
                errors = file != STANDARD_OUTPUT
                send(text.render(report, terminal_for(file), arguments.verbose, errors), file)
        except InputError as error:
            unwritten.append(error)
    if arguments.reproducers:
        for name, content in reproducer_files(report.results).items():
            write_whole(Path(arguments.reproducers, name), content)
    for each in unwritten:
        complain(f"error: {each}")
    return (report + Report(errors=tuple(unwritten))).exit_code


def check_destinations(files: Sequence[str], arguments: Namespace) -> None:
    """Refuse, before the work is done, a report that would be lost or would replace an input."""
    given = [getattr(arguments, name, None) or [] for name in _INPUTS]
    inputs = {
        os.path.realpath(path) for each in given for path in (each if isinstance(each, list) else [each])
    }
    targets = [os.path.realpath(file) for file in files]
    for file, target in zip(files, targets):
        if targets.count(target) > 1 and file != os.devnull:
            raise InputError(
                f"two reports would go to {'standard output' if file == STANDARD_OUTPUT else file}"
            )
        if file == STANDARD_OUTPUT:
            continue
        if os.path.isdir(target):
            raise InputError("is a folder; name a file for the report", file)
        if target in inputs:
            raise InputError("is an input of this run; name another file for the report", file)

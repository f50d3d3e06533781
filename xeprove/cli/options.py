"""The options that commands share, and the delivery of their reports."""

import os
import sys
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Callable, Sequence
from itertools import count
from pathlib import Path

from xeprove.cli.failures import complain
from xeprove.cli.output import STANDARD_OUTPUT, refuse_input, send, terminal_for
from xeprove.cli.progress import progress_bar
from xeprove.report import FORMATS, render, text
from xeprove.report.reproducers import reproducer_files
from xeprove.results.errors import InputError
from xeprove.results.inputs import is_input, record_input
from xeprove.results.verdict import Report
from xeprove.runner.files import KERNELS, SPECS, STANDARD_INPUT, find_files
from xeprove.runner.output import write_whole
from xeprove.runner.settings import Settings

# The arguments, of any command, that name files which a report must not replace.
_INPUTS = ("paths", "file", "files", "after", "rules", "old", "new", "baseline", "mlir_opt", "against")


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


def add_include(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--include",
        action="append",
        default=[],
        metavar="DIR",
        help="a folder of LLVM's headers, if they do not lie beside mlir-opt; may be repeated",
    )


def add_native(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--native", action="store_true", help="test the compiler's own layout functions, through a plugin")
    add_include(parser)
    add("--against", metavar="MLIR_OPT", help="run this older compiler too, and fail on what got worse")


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

    for unusable in report.errors:
        record_input(unusable.file or "")
    unwritten = []
    try:
        _save_reproducers(report, arguments.reproducers, [file for _, file in wanted])
    except InputError as error:
        unwritten.append(error)
    # Standard output comes last, since a reader that has gone away ends the run.
    for format, file in sorted(wanted, key=lambda each: each[1] == STANDARD_OUTPUT):
        try:
            if format != "text":
                send(render(report, format), file)
            elif report.results or report.notes or file != STANDARD_OUTPUT:
                # Standard error has shown the errors, but a file has to stand alone.
                errors = file != STANDARD_OUTPUT
                send(text.render(report, terminal_for(file), arguments.verbose, errors), file)
        except InputError as error:
            unwritten.append(error)
    for each in unwritten:
        complain(f"error: {each}")
    return (report + Report(errors=tuple(unwritten))).exit_code


def _save_reproducers(report: Report, folder: str | None, reports: Sequence[str]) -> None:
    """One whose name belongs to an input or to a report gets a number after it."""
    taken = set(map(os.path.realpath, reports))
    for name, content in reproducer_files(report.results).items() if folder else ():
        first = Path(folder or "", name)
        paths = (first.with_stem(f"{first.stem}.{n}") if n > 1 else first for n in count(1))
        for path in (each for each in paths if os.path.realpath(each) not in taken):
            if not is_input(path):
                write_whole(path, content)
                break
            if path.read_text("utf-8", "replace") == content:
                break


def check_destinations(files: Sequence[str], arguments: Namespace) -> None:
    """Refuse, before the work is done, a report that would be lost or would replace an input."""
    given = [getattr(arguments, name, None) or [] for name in _INPUTS]
    named = [path for each in given for path in (each if isinstance(each, list) else [each])]
    if STANDARD_INPUT in named and sys.__stdin__ is None:
        raise InputError("standard input is closed")
    if STANDARD_OUTPUT in files and sys.__stdout__ is None:
        raise InputError("standard output is closed; name a file for the report with --output")
    for path in named:
        record_input(0 if path == STANDARD_INPUT else path)
    if any(map(os.path.isfile, files)):
        find_files(named, SPECS + KERNELS)
    targets = [os.path.realpath(file) for file in files]
    for file, target in zip(files, targets):
        if targets.count(target) > 1 and file != os.devnull:
            raise InputError(
                f"two reports would go to {'standard output' if file == STANDARD_OUTPUT else file}"
            )
        if file != STANDARD_OUTPUT and os.path.isdir(target):
            raise InputError("is a folder; name a file for the report", file)
        if target == os.path.realpath(getattr(arguments, "baseline", None) or os.curdir):
            raise InputError("is the baseline; name another file for the report", file)
        refuse_input(file)

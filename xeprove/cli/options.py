"""The options that commands share, and the delivery of their reports."""

import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from pathlib import Path

from xeprove.cli.failures import complain
from xeprove.model.result import Report
from xeprove.report import FORMATS, render
from xeprove.runs.settings import Settings


def add_common(parser: ArgumentParser) -> None:
    parser.add_argument("--format", choices=FORMATS, default="text")
    parser.add_argument("--output", metavar="FILE")
    parser.add_argument("--timeout", type=float, default=Settings.timeout, metavar="SECONDS")
    parser.add_argument("--jobs", type=int, default=1, metavar="N")
    parser.add_argument("--cache", metavar="DIR")
    parser.add_argument("--emit-smt", metavar="DIR")
    parser.add_argument("--mlir-opt", metavar="PATH")


def deliver(arguments: Namespace, job: Callable[[Settings], Report]) -> int:
    """Run the job under the common options, write its report and return the exit code."""
    names = ("timeout", "jobs", "cache", "emit_smt", "mlir_opt")
    report = job(Settings(**{name: getattr(arguments, name) for name in names}))
    for error in report.errors:
        complain(f"error: {error}")
    text = render(report, arguments.format)
    if arguments.output:
        Path(arguments.output).write_text(text, encoding="utf-8")
    else:
        sys.stdout.write(text)
    return report.exit_code

"""One module per format. Each has `render(report) -> str`."""

from importlib import import_module

from xeprove.results.errors import InputError, suggestion
from xeprove.results.verdict import Report

FORMATS = ("text", "json", "sarif", "junit", "markdown", "html")


def render(report: Report, format: str = "text") -> str:
    if format not in FORMATS:
        raise InputError(f"unknown format '{format}'{suggestion(format, FORMATS)}")
    text: str = import_module(f"xeprove.report.{format}").render(report)
    return text

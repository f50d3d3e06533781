"""One module per format. Each has `render(report) -> str`."""

from importlib import import_module

from xeprove.model.result import Report

FORMATS = ("text", "json")


def render(report: Report, format: str = "text") -> str:
    text: str = import_module(f"xeprove.report.{format}").render(report)
    return text

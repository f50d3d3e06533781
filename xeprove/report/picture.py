"""What `show` prints."""

import json
from dataclasses import asdict

from xeprove.report.grid import grids
from xeprove.report.json import ESCAPE, FORMAT
from xeprove.report.phrases import printable, without_log_commands
from xeprove.report.terminal import PLAIN, Terminal, indented
from xeprove.results.picture import Drawing
from xeprove.xegpu.layout import shape_text

FORMATS = ("text", "json", "html")


def render(drawing: Drawing, format: str = "text", terminal: Terminal = PLAIN) -> str:
    if format == "json":
        return without_log_commands(json.dumps({"format": FORMAT, **asdict(drawing)}) + "\n", ESCAPE)
    if format == "html":
        from xeprove.report.html import fill

        return fill("drawing.html.j2", drawing=drawing, shape=shape_text(drawing.shape))
    lines = [terminal.paint(f"{drawing.layout} on {shape_text(drawing.shape)}", "bold")]
    lines += [line for each in drawing.maps for line in grids([each], terminal)]
    if drawing.formula:
        lines += ["", terminal.paint("coordinates", "bold"), *indented(list(map(printable, drawing.formula)))]
    if drawing.notes:
        lines += ["", *(f"note: {printable(note)}" for note in drawing.notes)]
    return without_log_commands("\n".join(lines) + "\n")

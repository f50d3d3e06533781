"""One result told in full, in plain text: the input, the steps, the mismatch."""

from collections.abc import Sequence
from dataclasses import replace
from textwrap import wrap

from xeprove.report.grid import grids
from xeprove.report.phrases import basis, printable, printable_lines
from xeprove.report.terminal import GUTTER, PLAIN, Terminal, indented, side_by_side
from xeprove.results.counterexample import Counterexample, Trace
from xeprove.results.verdict import Result

# Below this width, two traces read better one under the other.
_NARROWEST_COLUMN = 44


def tell(result: Result, terminal: Terminal = PLAIN) -> list[str]:
    """All that follows the headline."""
    lines = printable_lines(result.message) if result.message else []
    if result.counterexample:
        lines += _counterexample(result.counterexample, terminal)
    if phrases := basis([result]):
        lines += [""] * ("" in lines) + labelled(phrases, terminal)
    return lines


def labelled(phrases: Sequence[tuple[str, str]], terminal: Terminal) -> list[str]:
    return [terminal.paint(f"{label}: {text}", "dim") for label, text in phrases]


def _counterexample(example: Counterexample, terminal: Terminal) -> list[str]:
    lines = printable_lines(f"input: {example.subject}")
    lines += [line for note in example.notes for line in printable_lines(note)]
    half = (terminal.width - len(GUTTER)) // 2
    column = (
        replace(terminal, width=half) if len(example.traces) > 1 and half >= _NARROWEST_COLUMN else terminal
    )
    lines += side_by_side([_trace(each, column) for each in example.traces], terminal.width)
    return lines + grids(example.maps, terminal)


def _trace(trace: Trace, terminal: Terminal) -> list[str]:
    def folded(text: str, style: str, by: int) -> list[str]:
        parts = wrap(printable(text), max(20, terminal.width - by), break_on_hyphens=False)
        return indented([terminal.paint(part, style) for part in parts], by)

    lines = folded(trace.title, "bold", 0)
    digits = max((len(str(step.line)) for step in trace.steps), default=0)
    file = None
    for step in trace.steps:
        if step.file != file:
            file = step.file
            lines += folded(f"in {file}", "dim", 0) if file else []
        source = folded(step.source, "dim", digits + 2)
        if source and step.line:
            source[0] = terminal.paint(f"{step.line:>{digits}}", "dim") + source[0][digits:]
        lines += source + folded(step.value, "", digits + 4)
    return lines

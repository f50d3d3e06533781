"""One result in full, in plain text: the input, the steps, the mismatch."""

from collections.abc import Sequence
from dataclasses import replace
from textwrap import wrap

from xeprove.report import passes
from xeprove.report.grid import grids
from xeprove.report.phrases import basis, printable, printable_lines
from xeprove.report.terminal import GUTTER, PLAIN, Terminal, indented, side_by_side
from xeprove.results.counterexample import Counterexample, Trace
from xeprove.results.verdict import Result, Verdict

# Below this width, two traces read better one under the other.
_NARROWEST_COLUMN = 44
# So they do if some step would fill more lines of its column than this.
_MAX_FOLDS = 4


def details(result: Result, terminal: Terminal = PLAIN) -> list[str]:
    """All that follows the headline."""
    lines = printable_lines(result.message) if result.message else []
    lines += warnings_of(result, terminal)
    if sequence := passes_of(result, terminal):
        lines += ["", *sequence, ""] if result.counterexample else sequence
    if result.counterexample:
        lines += _counterexample(result.counterexample, terminal)
    if phrases := basis([result]):
        if "" in lines:
            lines.append("")
        lines += labelled(phrases, terminal)
    return lines


def warnings_of(result: Result, terminal: Terminal) -> list[str]:
    lines = []
    for warning in result.warnings:
        first, *rest = printable_lines(warning)
        lines += [f"{terminal.paint('warning:', 'yellow')} {first}", *indented(rest)]
    return lines


def passes_of(result: Result, terminal: Terminal) -> list[str]:
    """Several passes in order: as one paragraph if the result is proved, and else one to a line."""
    if len(result.passes) < 2:
        return []
    if result.verdict is Verdict.PROVED:
        return _folded(f"passes: {passes.in_brief(result)}", "dim", 0, terminal, hanging=2)
    width, blamed = max(len(passes.status(step)) for step in result.passes), passes.decisive(result)
    return ["passes, in order:"] + [
        terminal.paint(
            f"{'>' if position == blamed else ' '} {passes.status(step):{width}}  {step.name}",
            "bold" if position == blamed else "",
        )
        for position, step in enumerate(result.passes)
    ]


def pass_table(results: Sequence[Result], terminal: Terminal = PLAIN) -> list[str]:
    """The counts of each pass, and then the commonest reasons why a pass was not proved."""
    if not (table := passes.by_pass(results)):
        return []
    columns = passes.columns(table)
    heads = ["pass", *map(passes.heading, columns)]
    rows = [
        [printable(name), *(str(tally.counts[each]) for each in columns)] for name, tally in table.items()
    ]
    widths = [max(map(len, cells)) for cells in zip(heads, *rows)]
    head, *lines = (
        "  ".join([name.ljust(widths[0]), *map(str.rjust, counts, widths[1:])])
        for name, *counts in (heads, *rows)
    )
    for name, tally in table.items():
        if reasons := tally.commonest_reasons():
            lines += ["", terminal.paint(f"the commonest reasons for {name}", "bold")]
            lines += [printable(f"  {count} {verdict}: {reason}") for count, verdict, reason in reasons]
    return [terminal.paint(head, "bold"), *lines]


def labelled(phrases: Sequence[tuple[str, str]], terminal: Terminal) -> list[str]:
    return [terminal.paint(f"{label}: {text}", "dim") for label, text in phrases]


def _counterexample(example: Counterexample, terminal: Terminal) -> list[str]:
    lines = printable_lines(f"input: {example.subject}")
    lines += [line for note in example.notes for line in printable_lines(note)]
    half = (terminal.width - len(GUTTER)) // 2
    longest = max((len(step.source) for trace in example.traces for step in trace.steps), default=0)
    is_paired = len(example.traces) > 1 and half >= max(_NARROWEST_COLUMN, longest // _MAX_FOLDS)
    column = replace(terminal, width=half) if is_paired else terminal
    lines += side_by_side([_trace(each, column) for each in example.traces], terminal.width)
    return lines + grids(example.maps, terminal)


def _trace(trace: Trace, terminal: Terminal) -> list[str]:
    lines = _folded(trace.title, "bold", 0, terminal)
    digits = max((len(str(step.line)) for step in trace.steps), default=0)
    file = None
    for step in trace.steps:
        if step.file != file:
            file = step.file
            lines += _folded(f"in {file}", "dim", 0, terminal) if file else []
        source = _folded(step.source, "dim", digits + 2, terminal)
        if source and step.line:
            source[0] = terminal.paint(f"{step.line:>{digits}}", "dim") + source[0][digits:]
        lines += source + _folded(step.value, "", digits + 4, terminal)
    return lines


def _folded(text: str, style: str, by: int, terminal: Terminal, hanging: int = 0) -> list[str]:
    width = max(20, terminal.width - by)
    parts = wrap(printable(text), width, subsequent_indent=" " * hanging, break_on_hyphens=False)
    return indented([terminal.paint(part, style) for part in parts], by)

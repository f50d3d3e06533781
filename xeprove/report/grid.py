"""An ownership map in plain text."""

from collections.abc import Sequence
from textwrap import wrap

from xeprove.report.phrases import owners, printable, span
from xeprove.report.terminal import Terminal, side_by_side, width_of
from xeprove.results.counterexample import Cell, OwnershipMap


def grids(maps: Sequence[OwnershipMap], terminal: Terminal) -> list[str]:
    """The maps, two abreast where they fit, and a key to the signs in them."""
    lines = side_by_side([_grid(each, terminal) for each in maps], terminal.width)
    cells = [cell for each in maps for row in each.cells for cell in row]
    signs = {
        "*n* marks the violation": any(cell.marked for cell in cells),
        "(n) is past the end of the shape": any(cell.outside for cell in cells),
        ". has no owner": any(not cell.owners for cell in cells),
        "a,b+n has n more owners": any("+" in owners(cell) for cell in cells),
    }
    key = "; ".join(text for text, used in signs.items() if used)
    return [*lines, terminal.paint(key, "dim")] if key else lines


def _label(cell: Cell) -> str:
    text = owners(cell) or "."
    text = f"({text})" if cell.outside else text
    return f"*{text}*" if cell.marked else text


def _grid(drawn: OwnershipMap, terminal: Terminal) -> list[str]:
    heads = [span(each) for each in drawn.columns]
    sides = [f"{span(each)} : " if len(drawn.shape) > 1 else "" for each in drawn.rows]
    labels = [[_label(cell) for cell in row] for row in drawn.cells]
    side = width_of(sides)
    if side + len(heads) * (width_of(heads) + 1) > terminal.width:
        heads = [str(start) for start, _ in drawn.columns]
    step = width_of([*heads, *(label for row in labels for label in row)])
    # Columns that do not fit continue in a band below.
    band = max(1, (terminal.width - side) // (step + 1))
    lines = []
    for first in range(0, len(heads), band):
        shown = slice(first, first + band)
        head = " ".join(each.center(step) for each in heads[shown])
        lines.append(terminal.paint(f"{' ' * side}{head}".rstrip(), "dim"))
        for name, row, cells in zip(sides, labels, drawn.cells):
            painted = (
                terminal.paint(label.center(step), "violation" if cell.marked else "")
                for label, cell in zip(row[shown], cells[shown])
            )
            lines.append((terminal.paint(name.rjust(side), "dim") + " ".join(painted)).rstrip())
    title = drawn.title if drawn.worker in drawn.title else f"{drawn.title} ({drawn.worker} ids)"
    note = wrap(printable(drawn.note), max(width_of(lines), 50))
    return [terminal.paint(title, "bold"), *lines, *(terminal.paint(line, "dim") for line in note)]

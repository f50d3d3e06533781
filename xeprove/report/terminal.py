"""Colour and columns for plain text."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import zip_longest

from xeprove.report.phrases import printable

_CODES = {"bold": "1", "dim": "2", "red": "1;31", "green": "32", "yellow": "1;33", "violation": "1;7;31"}
_COLOUR = re.compile("\x1b\\[[0-9;]*m")
GUTTER = "  |  "


@dataclass(frozen=True)
class Terminal:
    """Where text is going. The default suits a file."""

    colour: bool = False
    width: int = 120

    def paint(self, text: object, style: str = "") -> str:
        """Text of any origin, made harmless, and coloured if colour is on."""
        plain = printable(text)
        return f"\x1b[{_CODES[style]}m{plain}\x1b[0m" if self.colour and style else plain


PLAIN = Terminal()


def width_of(lines: Sequence[str]) -> int:
    return max((len(_COLOUR.sub("", line)) for line in lines), default=0)


def indented(lines: Sequence[str], by: int = 2) -> list[str]:
    return [" " * by + line if line else "" for line in lines]


def side_by_side(blocks: Sequence[Sequence[str]], width: int) -> list[str]:
    """Blocks of lines in pairs, each after a blank line. A pair that is too wide is stacked."""
    lines: list[str] = []
    for first in range(0, len(blocks), 2):
        pair = blocks[first : first + 2]
        if len(pair) == 1 or sum(map(width_of, pair)) + len(GUTTER) > width:
            lines += [line for block in pair for line in ("", *block)]
            continue
        edge = width_of(pair[0])
        rows = zip_longest(*pair, fillvalue="")
        lines += ["", *((a + " " * (edge - width_of([a])) + GUTTER + b).rstrip() for a, b in rows)]
    return lines

"""Finds a layout and its shape in what a user pastes: an attribute, a descriptor's type or a line of IR."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from xeprove.results.errors import InputError
from xeprove.xegpu.indices import Shape
from xeprove.xegpu.layout import Layout, shape_text
from xeprove.xegpu.shape import parse_shape
from xeprove.xegpu.syntax import MAX_LENGTH, parse_descriptor_type, parse_layout

_LAYOUT = r"#xegpu\.(?:layout|slice|sg_map)"
_PIECE = re.compile(rf"(?:(?P<layout>{_LAYOUT})|(?P<descriptor>\btensor_desc)|\bvector)\s*<")
_DEFINITION = re.compile(rf"(#\w+)\s*=\s*(?={_LAYOUT}\s*<)")
_ALIAS = re.compile(r"#\w+\b(?![.<]|\s*=)")
_LAYOUT_ALIAS = re.compile(r"\blayout\w*\s*=\s*(#\w+)\b(?!\.)")


@dataclass(frozen=True)
class Pasted:
    layout: Layout
    # None if the text has no type, and no shape was given.
    shape: Shape | None


def parse_pasted(text: str, rank: int | None = None) -> Pasted:
    """`rank` is that of a shape which the user gives as well. The text's own is then not looked for."""
    if len(text) > MAX_LENGTH:
        raise InputError(f"the attribute is longer than the limit of {MAX_LENGTH:,} characters")
    if not re.search(r"(?:tensor_desc|vector)\s*<", text) and not _LAYOUT_ALIAS.search(text):
        pieces = [piece for kind, piece in _pieces(text) if kind == "layout"]
        if len(pieces) <= 1 and not re.search(r"\blayout\w*\s*=\s*#xegpu\.", text):
            return Pasted(parse_layout(text, rank), None)
    text = _without_aliases(text)
    layouts: list[str] = []
    blocks: list[Shape] = []
    vectors: list[str] = []
    typed: list[Layout] = []
    for kind, piece in _pieces(text):
        if kind == "layout":
            layouts.append(piece)
        elif kind == "descriptor":
            descriptor = parse_descriptor_type(piece)
            typed += filter(None, [descriptor.layout])
            blocks += [parse_shape(piece)] if rank is None else []
        else:
            vectors.append(piece)
    layout = _only([*(parse_layout(each, rank or _rank(blocks)) for each in layouts), *typed], text)
    if rank is not None:
        return Pasted(layout, None)
    shapes = blocks or [parse_shape(each) for each in vectors]
    if not blocks and "layout_result_0" in text:
        # MLIR prints the type of the result last.
        shapes = shapes[-1:]
    fitting = list(dict.fromkeys(each for each in shapes if len(each) == len(layout.kept)))
    if len(fitting) > 1:
        found = " or ".join(map(shape_text, fitting[:3]))
        raise InputError(f"the layout may be that of {found}; give the shape as well")
    return Pasted(layout, next(iter(fitting or shapes), None))


def _rank(shapes: list[Shape]) -> int | None:
    return len(shapes[0]) if shapes else None


def _only(layouts: list[Layout], text: str) -> Layout:
    distinct = list(dict.fromkeys(layouts))
    if len(distinct) > 1:
        raise InputError(f"this has {len(distinct)} layouts; paste one, such as {distinct[0]}, with its type")
    if not distinct and (alias := _LAYOUT_ALIAS.search(text)):
        raise InputError(f"'{alias[1]}' is an alias; paste the attribute that it stands for")
    if not distinct:
        raise InputError("this has no layout; one looks like #xegpu.layout<sg_layout = [2], sg_data = [8]>")
    return distinct[0]


def _end(text: str, start: int) -> int:
    """Just past the `>` that closes the first `<` from `start` on, or else the end of the text."""
    depth = 0
    for bracket in re.finditer(r"[<>]", text[start:]):
        depth += 1 if bracket[0] == "<" else -1
        if depth == 0:
            return start + bracket.end()
    return len(text)


def _pieces(text: str) -> Iterator[tuple[str | None, str]]:
    """Each outermost layout, tensor_desc and vector type. The kind of the last is None."""
    position = 0
    while found := _PIECE.search(text, position):
        position = _end(text, found.start())
        yield found.lastgroup, text[found.start() : position]


def _without_aliases(text: str) -> str:
    """The text with each `#name = LAYOUT` taken out, and written in wherever the name is used later."""
    while found := _DEFINITION.search(text):
        end = _end(text, found.end())
        name, layout, rest = found[1], text[found.end() : end], text[end:]
        uses = [each for each in _ALIAS.finditer(rest) if each[0] == name]
        if len(text) + len(uses) * len(layout) > 10 * MAX_LENGTH:
            raise InputError(f"with its aliases written out, this is over {10 * MAX_LENGTH:,} characters")
        for use in reversed(uses):
            rest = rest[: use.start()] + layout + rest[use.end() :]
        # A definition that nothing uses is itself the layout that was meant.
        text = text[: found.start()] + ("" if uses else layout) + rest
    return text

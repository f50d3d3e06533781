"""Reads `#xegpu.layout`, `#xegpu.slice` and `#xegpu.sg_map` in MLIR's spelling."""

from functools import cache, lru_cache
from typing import Any

from lark import Lark, Token, Tree, UnexpectedCharacters, UnexpectedToken

from xeprove.results.errors import InputError, suggestion
from xeprove.xegpu.layout import FIELDS, MAX_RANK, MAX_SLICES, Layout

MAX_LENGTH = 10_000

_GRAMMAR = r"""
start: (NAME "=")? attribute
attribute: NAME ("<" (_entry ("," _entry)* ","?)? ">")?
_entry: attribute | field
field: KEY "=" "[" (NUMBER ("," NUMBER)* ","?)? "]"
NAME: /#[A-Za-z_][\w.$]*/
KEY: /[A-Za-z_]\w*/
NUMBER: /[-+]?(0x[0-9a-fA-F]+|[0-9]+)/
%ignore /\s+/
%ignore /\/\/[^\n]*/
"""

_KEYS = {"#xegpu.layout": FIELDS, "#xegpu.slice": ("dims",), "#xegpu.sg_map": ("wi_layout", "wi_data")}
_EXAMPLE = "#xegpu.layout<sg_layout = [2, 4], sg_data = [16, 8]>"


@cache
def _parser() -> Lark:
    return Lark(_GRAMMAR, parser="lalr")


@lru_cache(maxsize=4096)
def parse_layout(text: str, rank: int | None = None) -> Layout:
    """The layout that `text` spells. A leading `#alias =` is skipped.

    `rank` is that of the data. It matters only to `sg_map`, which has two entries even in 1-D.
    """
    if len(text) > MAX_LENGTH:
        raise InputError(f"the attribute is longer than the limit of {MAX_LENGTH:,} characters")
    try:
        tree = _parser().parse(text)
    except UnexpectedCharacters as error:
        raise _unexpected(repr(error.char), error.column) from None
    except UnexpectedToken as error:
        if error.token.type == "$END":
            raise InputError(f"the attribute ends too early; a whole one looks like {_EXAMPLE}") from None
        raise _unexpected(f"'{error.token[:40]}'", error.column) from None
    return _layout(tree.children[-1], rank, 0)


def _unexpected(what: str, column: int) -> InputError:
    return InputError(f"unexpected {what} at column {column} of the attribute; one looks like {_EXAMPLE}")


def _number(token: Token) -> int:
    if len(token) > 40:
        raise InputError(f"the number {token[:20]}... is too large")
    return int(token, 16 if "x" in token else 10)


def _fields(name: str, entries: list[Tree[Any]]) -> dict[str, tuple[int, ...]]:
    fields: dict[str, tuple[int, ...]] = {}
    for entry in entries:
        if entry.data != "field":
            raise InputError(f"{name} has an attribute where a 'key = [...]' belongs")
        key, *numbers = entry.children
        assert isinstance(key, Token)
        if key not in _KEYS[name]:
            raise InputError(f"{name} has no key '{key}'{suggestion(key, _KEYS[name])}")
        if key in fields:
            raise InputError(f"{name} has the key '{key}' twice")
        if len(numbers) > MAX_RANK:
            raise InputError(f"'{key}' has {len(numbers)} entries, past the rank limit of {MAX_RANK}")
        fields[str(key)] = tuple(_number(number) for number in numbers if isinstance(number, Token))
    return fields


def _layout(tree: Any, rank: int | None, depth: int) -> Layout:
    name, *entries = tree.children
    if name not in _KEYS:
        if "." not in name:
            raise InputError(f"'{name}' is an alias; paste the attribute that it stands for")
        raise InputError(f"'{name}' is not a layout attribute{suggestion(name, _KEYS)}")
    if name == "#xegpu.layout":
        return Layout(**_fields(name, entries))  # type: ignore[arg-type]
    if name == "#xegpu.sg_map":
        return _sg_map(_fields(name, entries), rank)
    if depth >= MAX_SLICES:
        raise InputError(f"slices are nested deeper than the limit of {MAX_SLICES}")
    if len(entries) != 2 or entries[0].data != "attribute":
        raise InputError("#xegpu.slice takes a parent and its dims: #xegpu.slice<PARENT, dims = [0]>")
    return _layout(entries[0], None, depth + 1).sliced(_fields(name, entries[1:])["dims"])


def _sg_map(fields: dict[str, tuple[int, ...]], rank: int | None) -> Layout:
    if [len(sizes) for sizes in fields.values()] != [2, 2]:
        raise InputError("#xegpu.sg_map needs wi_layout and wi_data, with two entries each")
    grid, tile = fields["wi_layout"], fields["wi_data"]
    if rank == 1 and grid[0] == tile[0] == 1:
        grid, tile = grid[1:], tile[1:]
    return Layout(lane_layout=grid, lane_data=tile)

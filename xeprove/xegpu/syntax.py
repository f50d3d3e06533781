"""Reads XeGPU's attributes and types in MLIR's spelling: layouts, `tensor_desc` and `mem_desc`."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import Any

from lark import Lark, Token, Tree, UnexpectedCharacters, UnexpectedToken

from xeprove.results.errors import InputError, suggestion
from xeprove.xegpu.layout import FIELDS, MAX_RANK, MAX_SLICES, Layout

MAX_LENGTH = 10_000

_GRAMMAR = r"""
layout: (NAME "=")? attribute
type: "!"? TYPE_NAME "<" (EXTENT _TIMES)* ELEMENT ("," attribute)* ">"
attribute: NAME ("<" (_entry ("," _entry)* ","?)? ">")?
_entry: attribute | field
field: KEY "=" (list | _number | KEY | NAME? "<" KEY ">")
list: "[" (_number ("," _number)* ","?)? "]"
_number: NUMBER (":" _INTEGER_TYPE)?
TYPE_NAME: /(xegpu\.)?(tensor_desc|mem_desc)/
EXTENT: /[0-9]+|\?/
_TIMES: /[xX×]/
ELEMENT: /[a-wyz]\w*/
NAME: /#[A-Za-z_][\w.$]*/
KEY: /[A-Za-z_]\w*/
NUMBER: /[-+]?(0x[0-9a-fA-F]+|[0-9]+)/
_INTEGER_TYPE: /[su]?i[0-9]+|index/
%ignore /\s+/
%ignore /\/\/[^\n]*/
"""

_KEYS = {"#xegpu.layout": FIELDS, "#xegpu.slice": ("dims",), "#xegpu.sg_map": ("wi_layout", "wi_data")}
_SCATTER_ENCODING = "#xegpu.scatter_tdesc_attr"
_ENCODINGS = ("#xegpu.block_tdesc_attr", _SCATTER_ENCODING, "#xegpu.mem_layout")
# The keys of those encodings that xeprove computes with, and what each must be.
_PARAMETERS = {
    "array_length": (int, "an integer"),
    "chunk_size": (int, "an integer"),
    "boundary_check": (bool, "true or false"),
    "stride": (tuple, "a list of integers"),
    "block": (tuple, "a list of integers"),
}
# For each start of the grammar: what messages call it, and an example.
_STARTS = {
    "layout": ("attribute", "#xegpu.layout<sg_layout = [2, 4], sg_data = [16, 8]>"),
    "type": ("type", "!xegpu.tensor_desc<8x16xf32>"),
}

Parameter = int | bool | str | tuple[int, ...]


@dataclass(frozen=True)
class DescriptorType:
    """A `!xegpu.tensor_desc` or a `!xegpu.mem_desc`."""

    # "tensor_desc" or "mem_desc".
    kind: str
    # The extents, with None for `?`.
    shape: tuple[int | None, ...]
    element: str
    layout: Layout | None
    is_scattered: bool
    # The keys that its encoding spells out, such as `array_length`, `boundary_check` or `stride`.
    parameters: Mapping[str, Parameter]


@cache
def _parser() -> Lark:
    return Lark(_GRAMMAR, parser="lalr", start=list(_STARTS))


def _parse(text: str, start: str) -> Tree[Any]:
    noun, example = _STARTS[start]
    if len(text) > MAX_LENGTH:
        raise InputError(f"the {noun} is longer than the limit of {MAX_LENGTH:,} characters")
    try:
        return _parser().parse(text, start)
    except UnexpectedCharacters as error:
        found, column = repr(error.char), error.column
    except UnexpectedToken as error:
        if error.token.type == "$END":
            raise InputError(f"the {noun} ends too early; a whole one looks like {example}") from None
        found, column = f"'{error.token[:40]}'", error.column
    raise InputError(f"unexpected {found} at column {column} of the {noun}; one looks like {example}")


@lru_cache(maxsize=4096)
def parse_layout(text: str, rank: int | None = None) -> Layout:
    """The layout that `text` spells. A leading `#alias =` is skipped.

    `rank` is that of the data. It matters only to `sg_map`, which has two entries even in 1-D.
    """
    return _layout(_parse(text, "layout").children[-1], rank, 0)


def parse_descriptor_type(text: str) -> DescriptorType:
    name, *parts = _parse(text, "type").children
    *extents, element = (part for part in parts if isinstance(part, Token))
    if len(extents) > MAX_RANK:
        raise InputError(f"a type has rank {len(extents)}, past the limit of {MAX_RANK}")
    attributes = [part for part in parts if isinstance(part, Tree)]
    encodings = [each for each in attributes if each.children[0] in _ENCODINGS]
    layouts = [_layout(each, len(extents), 0) for each in attributes if each.children[0] not in _ENCODINGS]
    if len(encodings) > 1 or len(layouts) > 1:
        raise InputError("a descriptor's type has at most one encoding and one layout")
    return DescriptorType(
        str(name).removeprefix("xegpu."),
        tuple(None if extent == "?" else _number(extent) for extent in extents),
        str(element),
        layouts[0] if layouts else None,
        any(each.children[0] == _SCATTER_ENCODING for each in encodings),
        _parameters(*encodings[0].children) if encodings else {},
    )


def _number(token: Token) -> int:
    if len(token) > 40:
        raise InputError(f"the number {token[:20]}... is too large")
    return int(token, 16 if "x" in token else 10)


def _entries(name: str, entries: tuple[Any, ...]) -> dict[str, Parameter]:
    found: dict[str, Parameter] = {}
    for entry in entries:
        if entry.data != "field":
            raise InputError(f"{name} has an attribute where a 'key = [...]' belongs")
        key, value = str(entry.children[0]), entry.children[-1]
        if key in found:
            raise InputError(f"{name} has the key '{key}' twice")
        if isinstance(value, Tree):
            if len(value.children) > MAX_RANK:
                count = len(value.children)
                raise InputError(f"'{key}' has {count} entries, past the rank limit of {MAX_RANK}")
            found[key] = tuple(_number(each) for each in value.children if isinstance(each, Token))
        elif value.type == "NUMBER":
            found[key] = _number(value)
        else:
            found[key] = {"true": True, "false": False}.get(value, str(value))
    return found


def _parameters(name: Any, *entries: Any) -> dict[str, Parameter]:
    found = _entries(name, entries)
    for key, (kind, description) in _PARAMETERS.items():
        if key in found and type(found[key]) is not kind:
            raise InputError(f"'{key}' of {name} must be {description}")
    return found


def _fields(name: str, *entries: Any) -> dict[str, tuple[int, ...]]:
    fields = {}
    for key, value in _entries(name, entries).items():
        if key not in _KEYS[name]:
            raise InputError(f"{name} has no key '{key}'{suggestion(key, _KEYS[name])}")
        if not isinstance(value, tuple):
            raise InputError(f"'{key}' of {name} must be a list in square brackets, such as [2, 4]")
        fields[key] = value
    return fields


def _layout(tree: Any, rank: int | None, depth: int) -> Layout:
    name, *entries = tree.children
    if name not in _KEYS:
        if "." not in name:
            raise InputError(f"'{name}' is an alias; paste the attribute that it stands for")
        raise InputError(f"'{name}' is not a layout attribute{suggestion(name, _KEYS)}")
    if name == "#xegpu.layout":
        sg_layout, sg_data, inst_data, lane_layout, lane_data, order = map(
            _fields(name, *entries).get, FIELDS
        )
        return Layout(sg_layout, sg_data, inst_data, lane_layout, lane_data, order)
    if name == "#xegpu.sg_map":
        return _sg_map(_fields(name, *entries), rank)
    if depth >= MAX_SLICES:
        raise InputError(f"slices are nested deeper than the limit of {MAX_SLICES}")
    if len(entries) != 2 or entries[0].data != "attribute":
        raise InputError("#xegpu.slice takes a parent and its dims: #xegpu.slice<PARENT, dims = [0]>")
    return _layout(entries[0], None, depth + 1).sliced(_fields(name, entries[1])["dims"])


def _sg_map(fields: dict[str, tuple[int, ...]], rank: int | None) -> Layout:
    if [len(sizes) for sizes in fields.values()] != [2, 2]:
        raise InputError("#xegpu.sg_map needs wi_layout and wi_data, with two entries each")
    grid, tile = fields["wi_layout"], fields["wi_data"]
    if rank == 1 and grid[0] == tile[0] == 1:
        grid, tile = grid[1:], tile[1:]
    return Layout(lane_layout=grid, lane_data=tile)

"""Parses generic-form MLIR with xdsl, and builds our IR from it."""

import re
from bisect import bisect_right
from collections.abc import Callable
from functools import cache
from typing import Any, TypeVar

from xdsl import ir as x
from xdsl.context import Context
from xdsl.dialects import builtin
from xdsl.parser import Parser
from xdsl.utils.exceptions import ParseError

from xeprove.ir.attributes import (
    Literal,
    TypedFloat,
    affine_map,
    convert_attribute,
    convert_type,
    dense,
    number,
    number_types,
    resource,
    scalar_type,
)
from xeprove.ir.core import Block, Op, Value
from xeprove.ir.source import Chunk
from xeprove.results.errors import InputError

_MAX_REMEMBERED = 20_000
_DENSE = re.compile(r"dense\s*<([^<>]*)>\s*:")
_RESOURCE = re.compile(r'dense_resource\s*<\s*"?([^<>"]*?)"?\s*>\s*:')
_FLOAT = re.compile(r"(-?(?:0x[0-9a-fA-F]+|\d+\.\d*(?:[eE][-+]?\d+)?))\s*:\s*([bt]?f\d+\w*)")
_AFFINE_MAP = re.compile(r"affine_map\s*<\s*\(([^()]*)\)\s*(?:\[([^\]]*)\])?\s*->\s*\(([^<>]*)\)\s*>")
_PLAIN_LOCATION = re.compile(r'loc\("<stdin>":(\d+):(\d+)\)')
_ANY_LOCATION = re.compile(r'"<stdin>":(\d{1,9}):(\d+)')
# Pieces of a line as mlir-opt prints it. The same few occur again and again.
_SIGNATURE = re.compile(r"\([^\n]*?(?= loc\()")
_ONE_LINE_OP = re.compile(
    r'(?:%(?P<result>\w+) = )?(?P<name>"[\w.]+")\((?P<operands>[%\w, ]*)\)(?P<rest> [^\n]*) '
    r'loc\("<stdin>":(?P<line>\d+):(?P<column>\d+)\)(?=\n)'
)
_DICTIONARY = re.compile(r"\{[^{}\n]*\}")
_SHAPED_TYPE = re.compile(r"(?:vector|memref|!xegpu\.\w+)<(?:[^<>\n]|<[^<>\n]*>)*+>")
_ARRAY = re.compile(r"array<[^<>\n]*>")

T = TypeVar("T")

_remembered: dict[str, Any] = {}


def _remember(piece: str, parsed: Any) -> None:
    if len(_remembered) >= _MAX_REMEMBERED:
        _remembered.clear()
    # What a resource holds depends on the file.
    if "dense_resource" not in piece:
        _remembered[piece] = parsed


@cache
def _context() -> Context:
    context = Context(allow_unregistered=True)
    context.load_dialect(builtin.Builtin)
    return context


class _Parser(Parser):
    """Notes where each op is, reads number literals itself, and parses a repeated piece only once.

    Skipping text takes xdsl's private `_resume_from`, which is why its version is pinned. Without that,
    the dumps of a pipeline take four times as long to read.
    """

    def __init__(self, text: str, chunk: Chunk, located: bool) -> None:
        super().__init__(_context(), text)
        self.chunk = chunk
        self.text = text
        self.located = located
        self.line_starts = [0, *(found.end() for found in re.finditer("\n", text))]
        self.places: dict[x.Operation, tuple[int, int]] = {}
        self._last_location = (0, 0)

    def place(self, position: int) -> tuple[int, int]:
        line = bisect_right(self.line_starts, position)
        return line, position - self.line_starts[line - 1] + 1

    def parse_operation(self) -> x.Operation:
        start = self.pos
        line = _ONE_LINE_OP.match(self.text, start) if self.located else None
        op = self._repeated(line) if line else None
        if op is None:
            op = super().parse_operation()
            if line:
                _remember(
                    line["name"] + line["rest"], (type(op), op.result_types, op.properties, op.attributes)
                )
        self.places[op] = self._last_location if self.located else self.place(start)
        return op

    def _repeated(self, line: re.Match[str]) -> x.Operation | None:
        """An op that differs only in its operands and place from one that was parsed before."""
        like = _remembered.get(line["name"] + line["rest"])
        names = line["operands"].replace("%", "").replace(",", " ").split()
        if like is None or self.forward_ssa_references or not all(name in self.ssa_values for name in names):
            return None
        kind, types, properties, attributes = like
        operands = [self.ssa_values[name][0] for name in names]
        op: x.Operation = kind.create(
            operands=operands, result_types=types, properties=properties, attributes=attributes
        )
        if line["result"]:
            self.ssa_values[line["result"]] = tuple(op.results)
        self._last_location = int(line["line"]), int(line["column"])
        self._resume_from(line.end())
        return op

    def parse_optional_location(self) -> None:
        start = self.pos
        if found := _PLAIN_LOCATION.match(self.text, start):
            self._resume_from(found.end())
        else:
            super().parse_optional_location()
            found = _ANY_LOCATION.search(self.text, start, self.pos)
        self._last_location = (int(found[1]), int(found[2])) if found else (0, 0)

    def parse_optional_attribute(self) -> x.Attribute | None:
        if found := _DENSE.match(self.text, self.pos):
            self._resume_from(found.end())
            return Literal(dense(found[1].strip(), convert_type(self.parse_type())))
        if found := _RESOURCE.match(self.text, self.pos):
            self._resume_from(found.end())
            return Literal(resource(found[1], convert_type(self.parse_type()), self.chunk.text))
        if found := _AFFINE_MAP.match(self.text, self.pos):
            self._resume_from(found.end())
            return Literal(affine_map(found[1], found[2] or "", found[3]))
        if found := _FLOAT.match(self.text, self.pos):
            self._resume_from(found.end())
            try:
                return Literal(TypedFloat(number(found[1], scalar_type(found[2])), found[2]))
            except (ValueError, OverflowError):
                return builtin.StringAttr(found[0])
        return self._once(_ARRAY, super().parse_optional_attribute)

    def parse_optional_type(self) -> x.TypeAttribute | None:
        return self._once(_SHAPED_TYPE, super().parse_optional_type)

    def parse_function_type(self) -> builtin.FunctionType:
        return self._once(_SIGNATURE, super().parse_function_type)

    def parse_optional_dictionary_attr_dict(self) -> dict[str, x.Attribute]:
        return dict(self._once(_DICTIONARY, super().parse_optional_dictionary_attr_dict))

    def _once(self, piece: re.Pattern[str], parse: Callable[[], T]) -> T:
        found = piece.match(self.text, self.pos) if self.located else None
        if found is None:
            return parse()
        if found[0] in _remembered:
            self._resume_from(found.end())
            known: T = _remembered[found[0]]
            return known
        result = parse()
        if self.pos >= found.end() and not self.text[found.end() : self.pos].strip():
            _remember(found[0], result)
        return result


class _Builder:
    def __init__(self, chunk: Chunk, places: dict[x.Operation, tuple[int, int]]) -> None:
        self.chunk = chunk
        self.places = places
        self.values: dict[x.SSAValue, Value] = {}

    def value(self, source: x.SSAValue) -> Value:
        if source not in self.values:
            self.values[source] = Value(convert_type(source.type), None, getattr(source, "index", 0))
        return self.values[source]

    def op(self, source: x.Operation, outer: tuple[int, int]) -> Op:
        place = self.places.get(source, outer)
        line, column = place = place if place[0] else outer
        name = source.op_name.data if isinstance(source, builtin.UnregisteredOp) else source.name
        entries = {**source.attributes, **source.properties}
        entries.pop("op_name__", None)
        if source.successors:
            blocks = [block.parent.get_block_index(block) for block in source.successors if block.parent]
            entries["successors"] = Literal(tuple(blocks))
        try:
            op = Op(
                name,
                tuple(map(self.value, source.operands)),
                tuple(map(self.value, source.results)),
                {key: convert_attribute(value) for key, value in entries.items()},
                tuple(tuple(self.block(b, place) for b in region.blocks) for region in source.regions),
                self.chunk.file,
                self.chunk.line + line - 1,
                column,
                tuple(kind for key in sorted(entries) for kind in number_types(entries[key])),
            )
        except InputError as error:
            raise error.at(self.chunk.file, self.chunk.line + line - 1) from None
        for result in op.results:
            result.op = op
        return op

    def block(self, source: x.Block, place: tuple[int, int]) -> Block:
        return Block(tuple(map(self.value, source.args)), [self.op(op, place) for op in source.ops])


def parse_generic(text: str, chunk: Chunk, located: bool) -> Op:
    """The module in `text`, which has no aliases.

    If `located`, mlir-opt printed the text from `chunk`, and its locations give the places.
    Otherwise the text is the chunk's own, line for line.
    """
    parser = None
    try:
        parser = _Parser(text, chunk, located)
        return _Builder(chunk, parser.places).op(parser.parse_module(), (1, 1))
    except InputError as error:
        raise error.at(chunk.file, chunk.line) from None
    except ParseError as error:
        cause, position = error.msg, error.span.start
    except Exception as error:  # xdsl reports some bad input with whatever Python raised
        cause, position = str(error) or type(error).__name__, parser.pos if parser else 0
    cause = cause.strip().partition("\n")[0][:300]
    if not located:
        raise chunk.error(cause, text.count("\n", 0, position) + 1)
    near = _ANY_LOCATION.search(text, position)
    raise chunk.error(f"mlir-opt's generic form of this cannot be read: {cause}", int(near[1]) if near else 1)

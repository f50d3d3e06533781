"""Turns xdsl's types and attributes into our own. XeGPU's parts reach us as text."""

import ast
import math
import re
import struct
from collections.abc import Iterator
from functools import lru_cache
from hashlib import sha256
from typing import Any, NamedTuple, NoReturn

from xdsl.dialects import builtin
from xdsl.ir import Attribute, Data
from xdsl.parser import AttrParser
from xdsl.printer import Printer

from xeprove.ir.core import AffineExpression, AffineMap, Dense, EncodedFloat, Opaque, Type
from xeprove.ir.source import without_comments
from xeprove.results.errors import InputError
from xeprove.xegpu.layout import MAX_RANK, Layout
from xeprove.xegpu.syntax import parse_descriptor_type, parse_layout

_LAYOUTS = ("xegpu.layout", "xegpu.slice", "xegpu.sg_map")
_AFFINE_WORDS = {"mod": "%", "floordiv": "//", "ceildiv": "@"}
_AFFINE_OPERATORS = {
    ast.Add: "+",
    ast.Mult: "*",
    ast.Mod: "mod",
    ast.FloorDiv: "floordiv",
    ast.MatMult: "ceildiv",
}
_FLOAT_FORMATS = {"f16": "<e", "f32": "<f", "f64": "<d"}


class Literal(Data[Any], builtin.MemRefLayoutAttr):
    """Carries a value of ours through xdsl, for the attributes that we read ourselves."""

    name = "xeprove.literal"

    @classmethod
    def parse_parameter(cls, parser: AttrParser) -> NoReturn:
        raise NotImplementedError

    def print_parameter(self, printer: Printer) -> None:
        printer.print_string(f"<{self.data}>")

    def get_affine_map(self) -> NoReturn:
        raise NotImplementedError


class TypedFloat(NamedTuple):
    value: float
    type: str


def number_types(source: Attribute) -> Iterator[str]:
    """The types that `convert_attribute` leaves out."""
    match source:
        case Literal(data=TypedFloat(type=kind)):
            yield kind
        case builtin.IntegerAttr():
            yield _type_name(source.type)
        case builtin.DenseArrayBase():
            yield _type_name(source.elt_type)
        case builtin.ArrayAttr():
            yield from (kind for each in source.data for kind in number_types(each))
        case builtin.DictionaryAttr():
            yield from (kind for key in sorted(source.data) for kind in number_types(source.data[key]))


_type_name = lru_cache(maxsize=256)(str)


def scalar_type(text: str) -> Type:
    if text == "index":
        return Type(text, "index", bits=64)
    if found := re.fullmatch(r"[su]?i(\d{1,4})", text):
        return Type(text, "int", bits=int(found[1]))
    if found := re.fullmatch(r"[bt]?f(\d{1,3})(E\w+)?", text):
        return Type(text, "float", bits=int(found[1]))
    return Type(text)


def number(text: str, element: Type) -> int | float:
    """A literal of the given type. A float in hexadecimal is its bit pattern."""
    if text in ("true", "false"):
        return text == "true"
    if element.kind != "float":
        return int(text, 16 if "x" in text else 10)
    if element.bits > 64:
        raise ValueError(f"a float of Python's cannot hold every {element}")
    if "x" not in text:
        return float(text)
    return EncodedFloat.of(_float_from_bits(int(text, 16), element), int(text, 16))


def _float_from_bits(bits: int, element: Type) -> float:
    if element.text == "bf16":
        return _float_from_bits(bits << 16, scalar_type("f32"))
    if element.text not in _FLOAT_FORMATS:
        # A narrower float is known by its bits alone.
        return math.nan
    return float(struct.unpack(_FLOAT_FORMATS[element.text], bits.to_bytes(element.bits // 8, "little"))[0])


def dense(body: str, shaped: Type) -> Dense | Opaque:
    """The value of `dense<body> : shaped`. One that cannot be read as numbers stays text."""
    element = shaped.scalar
    try:
        if body.startswith('"0x') and element.bits % 8 == 0:
            data, size = bytes.fromhex(body[3:-1]), element.bits // 8
            words = [hex(int.from_bytes(data[n : n + size], "little")) for n in range(0, len(data), size)]
        else:
            words = re.findall(r"[^\s\[\],]+", body)
        values = tuple(number(word, element) for word in words)
        if element.bits and len(values) in (1, shaped.count):
            return Dense(shaped, values)
    except (ValueError, OverflowError):
        pass
    return Opaque("dense", f"{body} : {shaped}")


def resource(name: str, shaped: Type, text: str) -> Dense | Opaque:
    """The value of `dense_resource<name> : shaped`, whose blob is at the end of the user's text."""
    # The first four bytes of a blob give its alignment.
    blob = re.search(
        rf'(?<![\w$.]){re.escape(name)}"?\s*:\s*"0x\w{{8}}(\w*)"', without_comments(text).partition("{-#")[2]
    )
    if blob:
        return dense(f'"0x{blob[1]}"', shaped)
    # Nothing is known of a blob that is missing, so it can only be the same within one text.
    return Opaque("dense_resource", f"{name} in {sha256(text.encode()).hexdigest()} : {shaped}")


@lru_cache(maxsize=4096)
def convert_type(source: Attribute) -> Type:
    if isinstance(source, builtin.UnregisteredAttr):
        name, body = source.attr_name.data, source.value.data
        text = f"!{name}<{body}>" if body else f"!{name}"
        if name in ("xegpu.tensor_desc", "xegpu.mem_desc"):
            return _descriptor(text)
        if name == "llvm.ptr" and re.fullmatch(r"\d{0,4}", body):
            # Shared memory is addressed with 32 bits.
            return Type(text, "pointer", bits=32 if body == "3" else 64, parameters={"space": int(body or 0)})
        return Type(text)
    text = str(source)
    if isinstance(source, builtin.FunctionType):
        sides = {"inputs": source.inputs, "results": source.outputs}
        return Type(text, "function", parameters={k: tuple(map(convert_type, v)) for k, v in sides.items()})
    if not isinstance(source, builtin.VectorType | builtin.MemRefType | builtin.TensorType):
        return scalar_type(text)
    if isinstance(source, builtin.VectorType) and source.get_num_scalable_dims():
        return Type(text)
    shape = _shape([None if extent < 0 else extent for extent in source.get_shape()])
    parameters = _memref_parameters(source) if isinstance(source, builtin.MemRefType) else {}
    return Type(text, source.name, shape, convert_type(source.element_type), parameters=parameters)


def _shape(extents: list[int | None]) -> tuple[int | None, ...]:
    if len(extents) > MAX_RANK:
        raise InputError(f"a type has rank {len(extents)}, past the limit of {MAX_RANK}")
    return tuple(extents)


def _memref_parameters(source: builtin.MemRefType[Any]) -> dict[str, Any]:
    parameters: dict[str, Any] = {}
    if isinstance(source.layout, builtin.StridedLayoutAttr):
        parameters.update(strides=tuple(source.layout.get_strides()), offset=source.layout.get_offset())
    elif not isinstance(source.layout, builtin.NoneAttr):
        parameters["map"] = convert_attribute(source.layout)
    if not isinstance(source.memory_space, builtin.NoneAttr):
        parameters["space"] = convert_attribute(source.memory_space)
    return parameters


def _descriptor(text: str) -> Type:
    parsed = parse_descriptor_type(text)
    parameters = dict(parsed.parameters)
    if parsed.kind == "tensor_desc":
        parameters["scattered"] = parsed.is_scattered
    element = scalar_type(parsed.element)
    return Type(text, parsed.kind, parsed.shape, element, layout=parsed.layout, parameters=parameters)


def _integers(text: str) -> tuple[int, ...]:
    """The numbers of a list such as `[1 : i64, 3 : i64]`."""
    return tuple(map(int, re.findall(r"(?<!\w)-?\d+", text)))


def convert_attribute(source: Attribute) -> Any:
    match source:
        case Literal():
            return source.data.value if isinstance(source.data, TypedFloat) else source.data
        case builtin.IntegerAttr():
            return bool(source.value.data) if _type_name(source.type) == "i1" else source.value.data
        case builtin.StringAttr():
            return source.data
        case builtin.UnitAttr():
            return True
        case builtin.ArrayAttr():
            return tuple(map(convert_attribute, source.data))
        case builtin.DictionaryAttr():
            return {key: convert_attribute(value) for key, value in source.data.items()}
        case builtin.DenseArrayBase():
            return tuple(source.get_values())
        case builtin.SymbolRefAttr():
            return str(source)
        case builtin.UnregisteredAttr() if not source.is_type.data:
            return _dialect_attribute(source.attr_name.data, source.value.data.strip())
        case builtin.UnregisteredAttr() | builtin.TypeAttribute():  # type: ignore[attr-defined]
            return convert_type(source)
    return Opaque(source.name, str(source))


def _dialect_attribute(name: str, body: str) -> Layout | tuple[int, ...] | Opaque:
    if name in _LAYOUTS:
        return parse_layout(f"#{name}<{body}>")
    return _integers(body) if name == "xegpu.range" else Opaque(name, body)


def affine_map(dims: str, symbols: str, results: str) -> AffineMap:
    """The three lists of `affine_map<(dims)[symbols] -> (results)>`. xdsl cannot multiply two symbols."""
    lists = {"d": re.findall(r"[\w$.]+", dims), "s": re.findall(r"[\w$.]+", symbols)}
    names = {name: (kind, position) for kind, each in lists.items() for position, name in enumerate(each)}

    def convert(node: ast.expr) -> AffineExpression:
        match node:
            case ast.Constant(value=int() as value):
                return value
            case ast.Name(id=name) if name in names:
                return names[name]
            case ast.UnaryOp(op=ast.USub()):
                return -inner if isinstance(inner := convert(node.operand), int) else ("*", inner, -1)
            case ast.BinOp(op=ast.Sub()):
                return "+", convert(node.left), ("*", convert(node.right), -1)
            case ast.BinOp() if type(node.op) in _AFFINE_OPERATORS:
                return _AFFINE_OPERATORS[type(node.op)], convert(node.left), convert(node.right)
        raise ValueError(f"'{ast.unparse(node)[:40]}' is not an affine expression")

    # Python's grammar is the same once the three words are operators of the precedence of `*`.
    text = re.sub(r"\b(mod|floordiv|ceildiv)\b", lambda word: _AFFINE_WORDS[word[0]], results)
    parsed = ast.parse(f"[{text}]", mode="eval").body
    if not isinstance(parsed, ast.List):
        raise ValueError("an affine map has unbalanced brackets")
    return AffineMap(len(lists["d"]), len(lists["s"]), tuple(map(convert, parsed.elts)))

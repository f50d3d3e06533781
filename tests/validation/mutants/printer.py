"""Prints IR in generic form. The reader drops the types of attributes, so their names bring them back."""

import json

import numpy as np

from tests.validation.oracle.values import literal
from xeprove.ir.core import AffineMap, Dense, Opaque

_INTEGER_TYPES = {
    "upper_bound": "index",
    **dict.fromkeys(["elem_size_in_bits", "tile_height", "tile_width", "v_blocks", "roundingmode"], "i32"),
    **dict.fromkeys(["operandSegmentSizes", "op_bundle_sizes", "known_block_size", "known_grid_size"], "i32"),
}
_LISTS = (
    "offsets",
    "sizes",
    "strides",
    "in_bounds",
    "reassociation",
    "targets",
    "indexing_maps",
    "iterator_types",
)
# Before main, these are written `#gpu<dim x>`.
_SPACED_ENUMS = ("gpu.dim", "gpu.shuffle_mode", "xegpu.memory_space", "xegpu.fence_scope")


def generic(module, release, replaced):
    """The text of a module, with some of its ops replaced by others."""
    names = {}

    def listed(values):
        return ", ".join(names.setdefault(value, f"%{len(names)}") for value in values)

    def types(values):
        return f"({', '.join(str(value.type) for value in values)})"

    def block(body, indent):
        arguments = ", ".join(f"{listed([value])}: {value.type}" for value in body.arguments)
        return f"{indent}^bb0({arguments}):\n" + "".join(line(each, indent + "  ") for each in body.ops)

    def line(op, indent):
        op = replaced.get(op, op)
        start = f"{listed(op.results)} = " if op.results else ""
        regions = ", ".join("{\n" + "".join(block(b, indent) for b in r) + indent + "}" for r in op.regions)
        entries = ", ".join(f"{key} = {_attribute(op, key, v, release)}" for key, v in op.attributes.items())
        rest = (f" ({regions})" if regions else "") + (f" {{{entries}}}" if entries else "")
        signature = f"{types(op.operands)} -> {types(op.results)}"
        return f'{indent}{start}"{op.name}"({listed(op.operands)}){rest} : {signature}\n'

    return line(module, "")


def _number(value, kind):
    if kind.scalar.kind == "float":
        return f"0x{literal(value, kind):X}"
    return str(bool(value)).lower() if kind.scalar.bits == 1 else str(value)


def _attribute(op, key, value, release):
    match value:
        case Dense(type=kind, values=values):
            words = np.array([_number(each, kind) for each in values])
            body = words[0] if len(words) == 1 else json.dumps(words.reshape(kind.shape).tolist())
            return f"dense<{body}> : {kind}".replace('"', "")
        case bool() if key in ("value", "in_bounds", "nontemporal") or op.name == "xevm.blockload2d":
            return str(value).lower()
        case bool():
            return "unit"
        case int() | float() if key == "value":
            return f"{_number(value, op.results[0].type)} : {op.results[0].type}"
        case int():
            return f"{value} : {_INTEGER_TYPES.get(key, 'i64')}"
        case str():
            return value if value.startswith("@") else json.dumps(value)
        case tuple() if key in _LISTS:
            return f"[{', '.join(_attribute(op, key, each, release) for each in value)}]"
        case tuple():
            return (
                f"array<{_INTEGER_TYPES.get(key, 'i64')}{': ' if value else ''}{', '.join(map(str, value))}>"
            )
        case AffineMap():
            dims, symbols = (
                ", ".join(f"{c}{n}" for n in range(k)) for c, k in zip("ds", (value.dims, value.symbols))
            )
            return f"affine_map<({dims})[{symbols}] -> ({', '.join(map(_affine, value.results))})>"
        case Opaque() if value.name in _SPACED_ENUMS and not release.forms.has_dotted_enums:
            return "#{}<{} {}>".format(*value.name.split("."), value.word)
        case Opaque():
            return f"#{value.name}<{value.body}>" if value.body else f"#{value.name}"
    return str(value)


def _affine(term):
    if isinstance(term, int):
        return str(term)
    return f"{term[0]}{term[1]}" if len(term) == 2 else f"({_affine(term[1])} {term[0]} {_affine(term[2])})"

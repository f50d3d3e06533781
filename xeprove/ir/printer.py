"""Prints the ops that `builder` makes, in MLIR's generic form, and any op in brief."""

from collections.abc import Iterable, Iterator, Mapping

from xeprove.ir.core import DYNAMIC, AffineMap, Block, Dense, Op, Opaque, Type, Value
from xeprove.ir.forms import OpForms

# A tuple is printed as `array<i64: ...>`, unless its name is in one of these.
_LISTS = frozenset(
    {
        "offsets",
        "sizes",
        "strides",
        "reassociation",
        "in_bounds",
        "targets",
        "indexing_maps",
        "iterator_types",
    }
)
_I32_ARRAYS = frozenset({"operandSegmentSizes", "known_block_size"})
# These belong to no op's definition, so they are not properties.
_DISCARDABLE = ("layout_result_", "layout_operand_", "sg_id_range", "gpu.")
# A longer list is cut short in an op's brief form.
_MAX_BRIEF = 8


def generic_form(op: Op, forms: OpForms, names: Mapping[Value, str]) -> str:
    """Values that have no entry in `names` are numbered."""
    return "".join(f"{line}\n" for line in _Printer(forms, names).lines(op))


def in_brief(op: Op, names: Mapping[Value, str]) -> str:
    """One op on one line, for people to read: without its regions, its layouts and its operands' types."""
    results = f"{_commas(names[each] for each in op.results)} = " if op.results else ""
    entries = _commas(filter(None, (_brief_entry(*entry) for entry in op.attributes.items())))
    parts = [
        f"{results}{op.name}",
        _commas(names[each] for each in op.operands),
        f"{{{entries}}}" if entries else "",
        f": {_commas(dict.fromkeys(_bare(each.type) for each in op.results))}" if op.results else "",
    ]
    return " ".join(filter(None, parts))


def _bare(kind: Type) -> str:
    return f"{kind.text.partition(',')[0].removesuffix('>')}>" if kind.layout else kind.text


def _brief_entry(name: str, value: object) -> str | None:
    match value:
        case True:
            return name
        case tuple() if name != "operandSegmentSizes" and all(isinstance(each, int) for each in value):
            shown = ["?" if each == DYNAMIC else each for each in value[:_MAX_BRIEF]]
            is_idle = set(shown) <= {"?"}
            return None if is_idle else f"{name} = [{_commas(shown)}{', ...' if value[_MAX_BRIEF:] else ''}]"
        case Dense():
            return (
                f"dense<{_commas(value.values[:_MAX_BRIEF])}{', ...' if value.values[_MAX_BRIEF:] else ''}>"
            )
        case int() | float():
            return f"{name} = {value}"
        case AffineMap():
            return _attribute(value)
        case Opaque() if value.body != "none" and not name.endswith("_hint"):
            return f"{name} = {value.word}"
    return None


class _Printer:
    def __init__(self, forms: OpForms, names: Mapping[Value, str]) -> None:
        self._forms = forms
        self._names = dict(names)
        self._numbered = 0

    def _name(self, value: Value) -> str:
        if value not in self._names:
            self._names[value] = str(self._numbered)
            self._numbered += 1
        return f"%{self._names[value]}"

    def _is_property(self, op: Op, name: str) -> bool:
        if name == "sym_name" and op.name == "gpu.func":
            return self._forms.has_function_name_property
        return not name.startswith(_DISCARDABLE)

    def lines(self, op: Op) -> Iterator[str]:
        results = f"{_commas(map(self._name, op.results))} = " if op.results else ""
        line = f'{results}"{op.name}"({_commas(map(self._name, op.operands))})'
        if properties := [name for name in op.attributes if self._is_property(op, name)]:
            line += f" <{_dictionary(op, properties)}>"
        for position, region in enumerate(op.regions):
            yield f"{line}, {{" if position else f"{line} ({{"
            for block in region:
                yield from self._block(block)
            line = "}" if position + 1 < len(op.regions) else "})"
        if others := [name for name in op.attributes if name not in properties]:
            line += f" {_dictionary(op, others)}"
        operand_types, result_types = ([each.type for each in side] for side in (op.operands, op.results))
        yield f"{line} : ({_commas(operand_types)}) -> ({_commas(result_types)})"

    def _block(self, block: Block) -> Iterator[str]:
        if block.arguments:
            yield f"^bb0({_commas(f'{self._name(each)}: {each.type}' for each in block.arguments)}):"
        yield from (f"  {line}" for op in block.ops for line in self.lines(op))


def _commas(items: Iterable[object]) -> str:
    return ", ".join(map(str, items))


def _dictionary(op: Op, names: Iterable[str]) -> str:
    return f"{{{_commas(_entry(op, name) for name in names)}}}"


def _entry(op: Op, name: str) -> str:
    value = op.attributes[name]
    if name == "value" and isinstance(value, int | float):
        scalar = op.results[0].type
        return f"value = {_literal(value, scalar)}" + ("" if scalar.bits == 1 else f" : {scalar}")
    if value is True:
        return name
    if name == "sg_id_range":
        return f"{name} = #xegpu.range<{list(value)}>"
    if isinstance(value, tuple) and name not in _LISTS:
        element = "i32" if name in _I32_ARRAYS else "i64"
        return f"{name} = array<{element}{': ' if value else ''}{_commas(value)}>"
    return f"{name} = {_attribute(value)}"


def _attribute(value: object) -> str:
    match value:
        case bool():
            return str(value).lower()
        case str():
            return f'"{value}"'
        case tuple():
            return f"[{_commas(map(_attribute, value))}]"
        case Opaque():
            return f"#{value.name}<{value.body}>" if value.body else f"#{value.name}"
        case Dense():
            return f"dense<{_elements(value)}> : {value.type}"
        case AffineMap():
            dims = _commas(f"d{dim}" for dim in range(value.dims))
            return f"affine_map<({dims}) -> ({_commas(map(_affine, value.results))})>"
    return str(value)


def _literal(value: int | float, scalar: Type) -> str:
    if scalar.bits == 1:
        return str(bool(value)).lower()
    return f"{value:.9e}" if scalar.kind == "float" else str(value)


def _elements(dense: Dense) -> str:
    items = [_literal(value, dense.type.scalar) for value in dense.values]
    for extent in reversed(dense.type.extents if len(items) > 1 else ()):
        items = [f"[{_commas(items[start : start + extent])}]" for start in range(0, len(items), extent)]
    return items[0]


def _affine(expression: object) -> str:
    match expression:
        case (operator, left, right):
            return f"({_affine(left)} {operator} {_affine(right)})"
        case (letter, position):
            return f"{letter}{position}"
    return str(expression)

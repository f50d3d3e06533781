"""Tells when a pass has left a function as it was."""

from collections.abc import Hashable

from xeprove.ir.core import MalformedOpError, Op, Type, Value, layouts
from xeprove.semantics import dialects  # noqa: F401 (importing it registers every op)
from xeprove.semantics.definitions import definition_of
from xeprove.semantics.dialects.builtin import changes_only_layouts, without_layout
from xeprove.xegpu.layout import Layout

_IDENTITIES = ("xegpu.convert_layout", "builtin.unrealized_conversion_cast")


def is_pure(op: Op) -> bool:
    """Whether an op's results depend on its operands alone, with no effect and no undefined behaviour."""
    definition = definition_of(op)
    if definition is None or op.regions or definition.unknown_attributes(op):
        return False
    try:
        return definition.is_pure(op)
    except MalformedOpError:
        return False


def is_kernel(function: Op) -> bool:
    """Device code, as opposed to the host code around it."""
    names = {op.name for op in function.walk()}
    has_vectors = any(name.startswith("vector.") for name in names - {"vector.print"})
    return (
        function.name == "gpu.func"
        or any(name.startswith("xegpu.") for name in names)
        or any(any(layouts(op)) for op in function.walk())
        or (has_vectors and not names & {"func.call", "gpu.launch_func", "vector.print"})
    )


def are_alike(a: Op, b: Op, *, layouts: bool = True, pure_order: bool = True) -> bool:
    """Whether two ops, with all within them, are the same but for names and places.

    Without `layouts`, they may differ in those. Without `pure_order`, pure ops may have been moved,
    merged or, if unused, dropped.
    """
    if layouts and pure_order and [op.name for op in a.walk()] != [op.name for op in b.walk()]:
        return False
    numbering = _Numbering(layouts, pure_order)
    return numbering.describe(a) == numbering.describe(b)


class _Numbering:
    def __init__(self, layouts: bool, pure_order: bool) -> None:
        self.layouts = layouts
        self.pure_order = pure_order
        self.numbers: dict[Hashable, int] = {}

    def describe(self, root: Op) -> list[int]:
        names: dict[Value, Hashable] = {}
        steps: list[int] = []
        # Where blocks branch, a value may be used above its definition, so it is named by its position.
        is_ordered = self.pure_order or any(len(region) > 1 for op in root.walk() for region in op.regions)
        if is_ordered and self.layouts:
            blocks = [block for op in root.walk() for region in op.regions for block in region]
            values = [
                *(v for op in root.walk() for v in op.results),
                *(v for b in blocks for v in b.arguments),
            ]
            names.update({value: position for position, value in enumerate(values)})
        positions = dict(names)

        def visit(op: Op) -> None:
            # A value that has no name equals no other.
            operands = tuple(names.get(operand, operand) for operand in op.operands)
            if not self.layouts and op.name in _IDENTITIES and changes_only_layouts(op):
                names.update(zip(op.results, operands))
                return
            attributes = sorted(
                (name, self._plain(value))
                for name, value in op.attributes.items()
                if self.layouts or not isinstance(value, Layout)
            )
            types = tuple(self._plain(result.type) for result in op.results)
            key = (op.name, (*attributes, op.number_types), operands, types, tuple(map(len, op.regions)))
            number = self.numbers.setdefault(key, len(self.numbers))
            is_floating = not is_ordered and is_pure(op)
            if not is_floating:
                steps.append(number)
            place = (is_floating, number if is_floating else len(steps))
            names.update({value: positions.get(value, (*place, value.index)) for value in op.results})
            for block in (block for region in op.regions for block in region):
                key = ("block", (), (), tuple(self._plain(value.type) for value in block.arguments), ())
                steps.append(self.numbers.setdefault(key, len(self.numbers)))
                names.update({v: positions.get(v, (False, len(steps), v.index)) for v in block.arguments})
                for inner in block.ops:
                    visit(inner)
                steps.append(-1)

        visit(root)
        return steps

    def _plain(self, value: object) -> str:
        """A text that is the same only for the same bits."""
        if not isinstance(value, Type):
            return repr(value)
        if not self.layouts and value.kind == "function":
            return repr([list(map(self._plain, side)) for side in value.parameters.values()])
        return value.text if self.layouts or value.kind != "tensor_desc" else repr(without_layout(value))

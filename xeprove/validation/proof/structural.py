"""Tells when a pass has left a function as it was."""

from collections.abc import Hashable
from typing import Any

from xeprove.ir.core import Op, Type, Value
from xeprove.xegpu.layout import Layout

_PURE_DIALECTS = ("arith.", "math.", "index.")
_PURE = frozenset(
    {"affine.apply", "affine.min", "affine.max", "memref.cast", "memref.subview", "memref.dim", "gpu.lane_id"}
    | {
        "gpu.subgroup_id",
        "gpu.block_id",
        "memref.extract_aligned_pointer_as_index",
        "memref.memory_space_cast",
    }
    | {f"vector.{name}" for name in ("step", "broadcast", "shape_cast", "transpose", "extract_strided_slice")}
)


def is_pure(op: Op) -> bool:
    """Whether an op's results depend on its operands alone, and it has no effect."""
    return op.name in _PURE or op.name.startswith(_PURE_DIALECTS)


def is_kernel(function: Op) -> bool:
    """Device code, as opposed to the host code around it."""
    names = {op.name for op in function.walk()}
    has_vectors = any(name.startswith("vector.") for name in names - {"vector.print"})
    return (
        function.name == "gpu.func"
        or any(name.startswith("xegpu.") for name in names)
        or (has_vectors and not names & {"func.call", "gpu.launch_func", "vector.print"})
    )


def are_alike(a: Op, b: Op, *, layouts: bool = True, pure_order: bool = True) -> bool:
    """Whether two ops, with all within them, are the same but for names and places.

    Without `layouts`, they may differ in those. Without `pure_order`, ops with no effect may have
    been moved, merged or, if unused, dropped.
    """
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

        def visit(op: Op) -> None:
            attributes = sorted(
                (name, repr(self._plain(value)))
                for name, value in op.attributes.items()
                if self.layouts or not isinstance(value, Layout)
            )
            # A value that is used before its definition equals no other.
            operands = tuple(names.get(operand, operand) for operand in op.operands)
            types = tuple(self._plain(result.type) for result in op.results)
            key = (op.name, tuple(attributes), operands, types, tuple(map(len, op.regions)))
            number = self.numbers.setdefault(key, len(self.numbers))
            is_floating = not self.pure_order and is_pure(op) and not op.regions
            if not is_floating:
                steps.append(number)
            names.update(
                {
                    value: (is_floating, number if is_floating else len(steps), value.index)
                    for value in op.results
                }
            )
            for block in (block for region in op.regions for block in region):
                key = ("block", (), (), tuple(self._plain(value.type) for value in block.arguments), ())
                steps.append(self.numbers.setdefault(key, len(self.numbers)))
                names.update({value: (False, len(steps), value.index) for value in block.arguments})
                for inner in block.ops:
                    visit(inner)
                steps.append(-1)

        visit(root)
        return steps

    def _plain(self, value: Any) -> Any:
        if not isinstance(value, Type):
            return value
        if self.layouts or value.kind != "tensor_desc":
            return value.text
        return value.shape, value.scalar.text, tuple(sorted(value.parameters.items()))

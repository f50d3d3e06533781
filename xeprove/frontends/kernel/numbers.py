"""A kernel's sizes and offsets as terms: constants where it shows them, and else unknowns."""

from collections.abc import Sequence

from xeprove.ir.core import Type, Value
from xeprove.properties.kernel.op_errors import NoModelError
from xeprove.smt.terms import Int, Term, variable
from xeprove.xegpu.indices import row_major
from xeprove.xegpu.layout import Sizes
from xeprove.xegpu.memref import Memory

_CASTS = ("arith.index_cast", "index.casts", "arith.extsi")


def constant(value: Value) -> int | None:
    while value.op and value.op.name in _CASTS and len(value.op.operands) == 1:
        if value.op.operands[0].type.bits > value.type.bits:
            return None
        value = value.op.operands[0]
    is_constant = value.op is not None and value.op.name in ("arith.constant", "index.constant")
    found = value.op.attributes.get("value") if value.op and is_constant else None
    return found if isinstance(found, int) else None


class Unknowns:
    """The unknowns of one check. They are named for their role, so that equal checks stay equal."""

    def __init__(self) -> None:
        self._known: dict[object, Term] = {}

    @property
    def unknowns(self) -> tuple[Term, ...]:
        return tuple(self._known.values())

    def number(self, entry: int | Value | None, name: str, low: int = 1) -> Int:
        """None stands for a `?` in a type. One value of the kernel is one unknown wherever it is used."""
        found = constant(entry) if isinstance(entry, Value) else entry
        return self._known.setdefault(entry or name, variable(name, low)) if found is None else found

    def numbers(self, entries: Sequence[int | Value | None], name: str, low: int = 1) -> Sizes:
        return tuple(self.number(entry, f"{name}{dim}", low) for dim, entry in enumerate(entries))

    def memory(self, kind: Type) -> Memory:
        if kind.kind != "memref" or "map" in kind.parameters:
            raise NoModelError(f"the strides of {kind} are not known")
        sizes, strides = self.numbers(kind.shape, "size"), kind.parameters.get("strides")
        offset = self.number(kind.parameters.get("offset", 0), "base", 0)
        return Memory(sizes, row_major(sizes) if strides is None else self.numbers(strides, "stride"), offset)

"""Finds the kernels in a file, and the ops of each."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from xeprove.ir.core import FUNCTIONS, Op, Value

_LAUNCHES = ("gpu.launch", "gpu.launch_func")


@dataclass(frozen=True, eq=False)
class Kernel:
    """A function, or the body of a gpu.launch: code that one set of ids runs."""

    # It depends on no line, and no other kernel of the file has it.
    name: str
    # In the order of the text, starting with the function itself, each with the sg_id_range around it.
    ops: dict[Op, tuple[int, int] | None]
    # The op whose region each block argument belongs to.
    parents: dict[Value, Op]

    def origin(self, value: Value) -> Op | None:
        """The op that gives a result, or the op whose region takes a block argument."""
        return value.op or self.parents.get(value)

    @property
    def root(self) -> Op:
        return next(iter(self.ops))

    @property
    def is_host(self) -> bool:
        """Outlining leaves dead constants in the host, whose layouts belong to the kernels it launches."""
        return any(op.name == "gpu.launch_func" for op in self.ops) or any(
            inner.name in _LAUNCHES for op in self.ops for inner in _children(op)
        )


def kernels(modules: Iterable[Op]) -> Iterator[Kernel]:
    """The kernels in the modules of one file. Ops outside any function make a kernel named `module`."""
    seen: Counter[str] = Counter()
    for module in modules:
        waiting = [("module", module)]
        while waiting:
            name, root = waiting.pop()
            ops, inner = _own_ops(root)
            waiting += [(str(op.attributes.get("sym_name", f"{name}.launch")), op) for op in reversed(inner)]
            seen[name] += 1
            yield Kernel(name if seen[name] == 1 else f"{name}#{seen[name]}", ops, _parents(ops))


def kernels_of(function: Op) -> list[Kernel]:
    """The kernel that a function is, and those of the launches within it."""
    ops, inner = _own_ops(function)
    return [Kernel(str(function.attributes.get("sym_name", "")), ops, _parents(ops)), *kernels(inner)]


def carried_position(value: Value) -> int:
    """Where a result or block argument of an scf.for is among its iter_args. The induction variable is -1."""
    return value.index if value.op else value.index - 1


def _parents(ops: Iterable[Op]) -> dict[Value, Op]:
    return {value: op for op in ops for region in op.regions for block in region for value in block.arguments}


def _children(op: Op) -> list[Op]:
    return [inner for region in op.regions for block in region for inner in block.ops]


def _own_ops(root: Op) -> tuple[dict[Op, tuple[int, int] | None], list[Op]]:
    """The ops of one kernel, and the roots of the kernels within it."""
    ops: dict[Op, tuple[int, int] | None] = {}
    inner = []
    waiting: list[tuple[Op, tuple[int, int] | None]] = [(root, None)]
    while waiting:
        op, sg_range = waiting.pop()
        if op is not root and (op.name in FUNCTIONS or op.name == "gpu.launch"):
            inner.append(op)
            continue
        ops[op] = sg_range
        written = op.attributes.get("sg_id_range")
        if op.name == "scf.if" and isinstance(written, tuple) and list(map(type, written)) == [int, int]:
            sg_range = written
        waiting += [(child, sg_range) for child in reversed(_children(op))]
    return ops, inner

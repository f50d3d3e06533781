"""The accesses through views in a kernel, as subjects."""

from itertools import combinations

from xeprove.frontends.kernel.numbers import Numbers, constant, mixed
from xeprove.ir.core import AffineMap, Op, Type, Value
from xeprove.properties.fold.subject import FoldSubject
from xeprove.properties.kernel.plain import NoModelError
from xeprove.smt.terms import Int
from xeprove.xegpu.access import BROADCAST, GATHER, OPS, SCALAR, TRANSFER, Access
from xeprove.xegpu.memref import Memory
from xeprove.xegpu.parameters import Parameters
from xeprove.xegpu.views import Collapse, Expand, Subview, View

_VIEWS = ("memref.subview", "memref.expand_shape", "memref.collapse_shape")


def viewed(op: Op) -> Op | None:
    """The view through which an indexed access goes, if it is one."""
    memrefs = [each for each in op.operands if each.type.kind == "memref"] if op.name in OPS else []
    made = memrefs[-1].op if memrefs else None
    return made if made and made.name in _VIEWS else None


def fold(op: Op, made: Op) -> FoldSubject:
    """Judged only where the rule set makes the fold: an access that a compiler leaves alone is no fault."""
    numbers, kind = Numbers(), made.operands[0].type
    if "map" in kind.parameters:
        raise NoModelError(f"the strides of {kind} are not known")
    source = numbers.memory(kind)
    view, access = _view(made, source, numbers), _access(op, made.results[0])
    return FoldSubject(source, view, access, guarded=True, parameters=Parameters(numbers.unknowns))


def _view(op: Op, source: Memory, numbers: Numbers) -> View:
    attributes = op.attributes
    if op.name == "memref.collapse_shape":
        return Collapse(attributes["reassociation"])
    if op.name == "memref.expand_shape":
        sizes = mixed(attributes["static_output_shape"], op.operands[1:])
        return Expand(attributes["reassociation"], numbers.numbers(sizes, "part"))
    offsets, sizes, steps = (
        mixed(attributes[f"static_{name}"], values)
        for name, values in zip(("offsets", "sizes", "strides"), op.segments[1:])
    )
    terms = (
        numbers.numbers(offsets, "offset", 0),
        numbers.numbers(sizes, "extent"),
        numbers.numbers(steps, "step"),
    )
    strides = [stride * step for stride, step in zip(source.strides, terms[2])]
    return Subview(*terms, _dropped(sizes, strides, op.results[0].type))


def _dropped(sizes: list[int | Value], strides: list[Int], result: Type) -> tuple[int, ...]:
    """The dimensions of size 1 that the result lacks. Where several could go, its strides tell which."""
    units = [dim for dim, size in enumerate(sizes) if size == 1]
    written = result.parameters.get("strides") or (None,) * len(result.shape)
    fitting = []
    for drop in combinations(units, len(sizes) - len(result.shape)):
        kept = [dim for dim in range(len(sizes)) if dim not in drop]
        if all(
            sizes[dim] == extent or isinstance(sizes[dim], Value) for dim, extent in zip(kept, result.shape)
        ):
            if all(stride in (None, strides[dim]) for dim, stride in zip(kept, written)):
                return drop
            fitting.append(drop)
    if not fitting:
        raise NoModelError("it is not clear which dimensions the subview drops")
    return fitting[0]


def _access(op: Op, view: Value) -> Access:
    kind, first = OPS[op.name], op.operands.index(view) + 1
    indices = tuple(map(constant, op.operands[first : first + len(view.type.shape)]))
    if kind in (SCALAR, GATHER):
        return Access(op.name, indices=indices)
    data = (
        op.results
        or [each for each in op.operands if each.type.text.startswith("vector")][-(kind != TRANSFER) :]
    )[0]
    if data.type.kind != "vector" or view.type.scalar.kind == "vector":
        raise NoModelError(f"an access of {data.type} to {view.type} has no model")
    if kind != TRANSFER:
        return Access(op.name, data.type.shape, indices=indices)
    mapping: AffineMap = op.attributes["permutation_map"]
    dims = tuple(BROADCAST if result == 0 else result[1] for result in mapping.results)
    return Access(op.name, data.type.shape, dims, op.attributes.get("in_bounds"), indices)

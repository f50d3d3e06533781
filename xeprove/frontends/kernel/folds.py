"""The accesses through views in a kernel, as subjects."""

from collections import Counter
from collections.abc import Sequence
from itertools import combinations

from xeprove.frontends.kernel.numbers import Unknowns, constant
from xeprove.frontends.kernel.verifier import VIEWS
from xeprove.ir.core import DYNAMIC, AffineMap, Op, Type, Value
from xeprove.ir.xegpu import mixed
from xeprove.properties.fold.claims import FoldSubject
from xeprove.properties.kernel.op_errors import NoModelError
from xeprove.xegpu.access import BROADCAST, GATHER, OPS, SCALAR, TRANSFER, BoxAccess
from xeprove.xegpu.parameters import Parameters
from xeprove.xegpu.views import Collapse, Expand, Subview, View


def viewed(op: Op) -> Op | None:
    """The view through which an indexed access goes, if it is one."""
    memrefs = [each for each in op.operands if each.type.kind == "memref"] if op.name in OPS else []
    made = memrefs[-1].op if memrefs else None
    return made if made and made.name in VIEWS else None


def fold(op: Op, made: Op, drops_by_position: bool) -> FoldSubject:
    """Judged only where the rule set makes the fold: an access that a compiler leaves alone is no bug."""
    numbers = Unknowns()
    source = numbers.memory(made.operands[0].type)
    view, access = view_of(made, numbers, drops_by_position), _access(op, made.results[0])
    return FoldSubject(source, view, access, guarded=True, parameters=Parameters(numbers.unknowns))


def view_of(op: Op, numbers: Unknowns, drops_by_position: bool = True) -> View:
    """The view that a subview, expand_shape or collapse_shape takes of its source."""
    if op.name == "memref.collapse_shape":
        return Collapse(op.attributes["reassociation"])
    if op.name == "memref.expand_shape":
        parts = mixed(op, "static_output_shape", op.operands[1:])
        return Expand(op.attributes["reassociation"], numbers.numbers(parts, "part"))
    offsets, sizes, steps = (
        mixed(op, f"static_{name}", values)
        for name, values in zip(("offsets", "sizes", "strides"), op.segments[1:])
    )
    return Subview(
        numbers.numbers(offsets, "offset", 0),
        numbers.numbers(sizes, "extent"),
        numbers.numbers(steps, "step"),
        _dropped_by_compiler(op, drops_by_position),
    )


def _dropped_by_compiler(subview: Op, by_position: bool) -> tuple[int, ...]:
    """The answer of SubViewOp::getDroppedDims, which decides a fold where several choices fit the shape."""
    sizes = [None if size == DYNAMIC else size for size in subview.integers("static_sizes")]
    source, result = subview.operands[0].type, subview.results[0].type
    units = [dim for dim, size in enumerate(sizes) if size == 1]
    # Those that keep the first unit dimensions come first.
    choices = [
        tuple(dim for dim in range(len(sizes)) if dim not in kept)
        for kept in combinations(range(len(sizes)), len(result.shape))
        if tuple(sizes[dim] for dim in kept) == result.shape
    ]
    choices = [drop for drop in choices if set(drop) <= set(units)]
    if not choices:
        raise NoModelError("it is not clear which dimensions the subview drops")
    if len(choices[0]) in (0, len(units)):
        return choices[0]
    before, after = _static_strides(source), _static_strides(result)
    uses_strides = not by_position or any(stride is not None for stride in (*before[:-1], *after[:-1]))
    drop = _dropped_by_strides(units, before, after) if uses_strides else None
    if drop is None or len(drop) != len(choices[0]):
        drop = choices[0]
    strides = [
        None if stride is None or step == DYNAMIC else stride * step
        for dim, (stride, step) in enumerate(zip(before, subview.integers("static_strides")))
        if dim not in drop
    ]
    if drop not in choices or any(stated not in (None, stride) for stated, stride in zip(after, strides)):
        raise NoModelError(
            f"MLIR takes the subview to drop dimensions {list(drop)}, which gives another type"
        )
    return drop


def _static_strides(kind: Type) -> list[int | None]:
    return [stride if isinstance(stride, int) else None for stride in Unknowns().memory(kind).strides]


def _dropped_by_strides(
    units: Sequence[int], before: Sequence[int | None], after: Sequence[int | None]
) -> tuple[int, ...] | None:
    """Each unit dimension goes, from the first, while the source has its stride more often than the result.

    All dynamic strides count as equal. None if the result has such a stride more often than the source.
    """
    spare = Counter(before)
    spare.subtract(after)
    drop = []
    for dim in units:
        if spare[before[dim]] < 0:
            return None
        if spare[before[dim]] > 0:
            spare[before[dim]] -= 1
            drop.append(dim)
    return tuple(drop)


def _access(op: Op, view: Value) -> BoxAccess:
    kind, first = OPS[op.name], op.operands.index(view) + 1
    indices = tuple(map(constant, op.operands[first : first + len(view.type.shape)]))
    if kind in (SCALAR, GATHER):
        return BoxAccess(op.name, indices=indices)
    # A transfer_write has its value first. The other stores have it last, after any mask.
    vectors = [each for each in op.operands if each.type.text.startswith("vector")]
    data = op.results[0] if op.results else vectors[0 if kind == TRANSFER else -1]
    if data.type.kind != "vector" or view.type.scalar.kind == "vector":
        raise NoModelError(f"an access of {data.type} to {view.type} has no model")
    if kind != TRANSFER:
        return BoxAccess(op.name, data.type.shape, indices=indices)
    mapping: AffineMap = op.attributes["permutation_map"]
    dims = tuple(
        each[1] if isinstance(each, tuple) and len(each) == 2 else BROADCAST for each in mapping.results
    )
    return BoxAccess(op.name, data.type.shape, dims, op.attributes.get("in_bounds"), indices)

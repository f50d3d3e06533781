"""The accesses through views in a kernel, as subjects."""

from xeprove.frontends.kernel.numbers import Unknowns, constant
from xeprove.frontends.kernel.verifier import VIEWS
from xeprove.ir.core import AffineMap, Op, Value
from xeprove.ir.memref import dropped_by_compiler, dropped_dims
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


def view_of(op: Op, numbers: Unknowns, drops_by_position: bool) -> View:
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
    if (drop := dropped_by_compiler(op, drops_by_position)) is None:
        raise NoModelError("it is not clear which dimensions the subview drops")
    if drop != dropped_dims(op, drops_by_position):
        raise NoModelError(
            f"MLIR takes the subview to drop dimensions {list(drop)}, which gives another type"
        )
    return Subview(
        numbers.numbers(offsets, "offset", 0),
        numbers.numbers(sizes, "extent"),
        numbers.numbers(steps, "step"),
        drop,
    )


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

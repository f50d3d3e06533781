"""`kind: fold`: an access through a view."""

from xeprove.frontends.spec.document import Node
from xeprove.frontends.spec.kinds import memory
from xeprove.frontends.spec.types import BOOLEAN, DEFINITIONS, INTEGERS, SIZES, Schema, mapping, one_or_more
from xeprove.frontends.spec.values import Values, integers
from xeprove.properties.fold.claims import FoldSubject
from xeprove.properties.fold.subject import PROPERTIES
from xeprove.xegpu.access import OPS, BoxAccess, parse_map
from xeprove.xegpu.layout import MAX_RANK
from xeprove.xegpu.memref import Memory, required
from xeprove.xegpu.views import Collapse, Expand, Subview, View

__all__ = ["KEYS", "PROPERTIES", "REQUIRED", "read"]

_GROUPS: Schema = {
    "type": "array",
    "title": "a list of groups such as [[0, 1], [2]]",
    "items": {**DEFINITIONS["integers"], "type": "array", "title": "a list of dimensions such as [0, 1]"},
    "maxItems": MAX_RANK,
}
_VIEWS = {
    Subview.kind: mapping({"offsets": SIZES, "sizes": SIZES, "steps": SIZES, "drop": INTEGERS}, ["sizes"]),
    Expand.kind: mapping({"groups": _GROUPS, "sizes": SIZES}, ["groups", "sizes"]),
    Collapse.kind: mapping({"groups": _GROUPS}, ["groups"]),
}
_ACCESS: dict[str, Schema] = {
    "op": {"enum": list(OPS)},
    "shape": SIZES,
    "permutation_map": {"type": "string", "title": "an affine map in quotes, such as '(d0, d1) -> (d1, d0)'"},
    "in_bounds": one_or_more({**BOOLEAN, "type": ["boolean"]}, "a list of true and false", MAX_RANK),
    "indices": memory.INDICES,
}
KEYS = {
    **memory.MEMORY,
    "view": {
        **mapping(_VIEWS, title=f"a mapping with one key: {', '.join(_VIEWS)}"),
        "minProperties": 1,
        "maxProperties": 1,
    },
    "access": mapping(_ACCESS, ["op"], "a mapping such as {op: vector.load, shape: [4]}"),
    "guarded": BOOLEAN,
}
REQUIRED = ("sizes", "view", "access")


def read(check: Node, values: Values) -> FoldSubject:
    with memory.placed(check):
        source = memory.memory(check, values)
        required(source.requirements())
    with memory.placed(check["view"]):
        view = _view(check["view"], source, values)
        required(view.requirements(source))
    with memory.placed(check["access"]):
        access = _access(check["access"], view.of(source).rank, values)
        return FoldSubject(source, view, access, check.value.get("guarded", False), values.parameters)


def _view(node: Node, source: Memory, values: Values) -> View:
    ((kind, keys),) = node.entries.items()
    if kind == Subview.kind:
        return Subview(
            values.sizes(keys["offsets"]) if "offsets" in keys else (0,) * source.rank,
            values.sizes(keys["sizes"]),
            values.sizes(keys["steps"]) if "steps" in keys else (1,) * source.rank,
            integers(keys["drop"]) if "drop" in keys else (),
        )
    groups = tuple(map(integers, keys["groups"].items))
    return Expand(groups, values.sizes(keys["sizes"])) if kind == Expand.kind else Collapse(groups)


def _access(node: Node, rank: int, values: Values) -> BoxAccess:
    access = BoxAccess(
        node["op"].text,
        memory.indices(node["shape"], values) if "shape" in node else (),
        parse_map(node["permutation_map"].text, rank) if "permutation_map" in node else None,
        tuple(item.value for item in node["in_bounds"].each()) if "in_bounds" in node else None,
        memory.indices(node["indices"], values) if "indices" in node else None,
    )
    if access.needs_shape and "shape" not in node:
        raise node.error(f"the key 'shape' is missing; {access.op} moves a vector")
    return access

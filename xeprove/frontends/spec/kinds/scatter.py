"""`kind: scatter`: a scattered load or store."""

from xeprove.frontends.spec.document import Node
from xeprove.frontends.spec.kinds import memory
from xeprove.frontends.spec.types import INTEGER, LAYOUT, SIZE, Schema, one_or_more
from xeprove.frontends.spec.values import Values, integers
from xeprove.properties.scatter.claims import ScatterSubject
from xeprove.properties.scatter.subject import PROPERTIES
from xeprove.xegpu.layout import Layout

__all__ = ["KEYS", "PROPERTIES", "REQUIRED", "read"]

MAX_LITERALS = 1024

KEYS: dict[str, Schema] = {
    "element": memory.ELEMENT,
    "offsets": {
        "type": ["integer", "string", "array"],
        "title": "a count, a shape such as 4x16, or a list of offsets",
        "items": INTEGER,
        "maxItems": MAX_LITERALS,
    },
    "mask": one_or_more(
        {"type": ["boolean", "integer"], "minimum": 0, "maximum": 1, "title": "true, false, 1 or 0"},
        "a list of mask bits",
        MAX_LITERALS,
    ),
    "chunk_size": SIZE,
    "layout": LAYOUT,
    "offsets_layout": LAYOUT,
    "mask_layout": LAYOUT,
    "max_bytes": {"type": ["integer", "string", "null"], "title": "a number of bytes, or null for no limit"},
    "op": {"enum": ["load", "store"]},
}
REQUIRED = ("element", "offsets")


def read(check: Node, values: Values) -> ScatterSubject:
    literal = integers(check["offsets"]) if isinstance(check["offsets"].value, list) else None
    shape = values.sizes(check["offsets"]) if literal is None else (len(literal),)
    chunk = values.size(check["chunk_size"]) if "chunk_size" in check else 1
    limit = check.entries.get("max_bytes")

    def layout(key: str, rank: int) -> Layout | None:
        return values.layout(check[key], rank) if key in check else None

    if "layout" not in check and literal is None:
        raise check.error("the key 'layout' is missing")
    with memory.placed(check):
        return ScatterSubject(
            memory.element(check),
            shape,
            chunk,
            layout("layout", len(shape) + (chunk != 1)),
            layout("offsets_layout", len(shape)),
            layout("mask_layout", len(shape)),
            "rules" if limit is None else None if limit.value is None else values.size(limit),
            literal,
            tuple(bool(item.value) for item in check["mask"].each()) if "mask" in check else None,
            check.value.get("op") != "load",
            memory.target(check),
            values.parameters,
        )

"""`kind: descriptor`: a block descriptor on strided memory."""

from xeprove.frontends.spec.document import Node
from xeprove.frontends.spec.kinds import memory
from xeprove.frontends.spec.types import BOOLEAN, SIZES
from xeprove.frontends.spec.values import Values
from xeprove.properties.descriptor.claims import DescriptorSubject
from xeprove.properties.descriptor.subject import PROPERTIES

__all__ = ["KEYS", "PROPERTIES", "REQUIRED", "read"]

KEYS = {
    "element": memory.ELEMENT,
    **memory.MEMORY,
    "tile": SIZES,
    "offsets": memory.INDICES,
    "boundary_check": BOOLEAN,
    "op": {"type": "string", "title": "a block operation such as load, store or prefetch"},
    "guarded": BOOLEAN,
}
REQUIRED = ("element", "sizes", "tile")


def read(check: Node, values: Values) -> DescriptorSubject:
    with memory.placed(check):
        return DescriptorSubject(
            memory.element(check),
            memory.memory(check, values),
            values.sizes(check["tile"]),
            memory.indices(check["offsets"], values) if "offsets" in check else None,
            check.value.get("boundary_check", True),
            check.value.get("op"),
            memory.target(check),
            check.value.get("guarded", False),
            values.parameters,
        )

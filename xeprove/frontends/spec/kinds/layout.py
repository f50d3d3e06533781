"""`kind: layout`: one layout on one shape."""

from xeprove.frontends.spec.document import Node
from xeprove.frontends.spec.types import BOOLEAN, LAYOUT, SIZES
from xeprove.frontends.spec.values import Values
from xeprove.properties.layout.names import PROPERTIES
from xeprove.properties.layout.subject import LayoutSubject

__all__ = ["KEYS", "PROPERTIES", "REQUIRED", "read"]

KEYS = {"shape": SIZES, "layout": LAYOUT, "exclusive": BOOLEAN}
REQUIRED = ("layout",)


def read(check: Node, values: Values) -> LayoutSubject:
    shape = values.shape(check)
    exclusive = "exclusive" in check and check["exclusive"].value
    return LayoutSubject(values.layout(check["layout"], len(shape)), shape, exclusive, values.parameters)

"""`kind: equivalent`: two layouts on one shape."""

from xeprove.properties.relations.equivalent import PROPERTIES, EquivalentSubject
from xeprove.spec.document import Node
from xeprove.spec.types import LAYOUT, SIZES
from xeprove.spec.values import Values

__all__ = ["KEYS", "PROPERTIES", "REQUIRED", "read"]

KEYS = {"shape": SIZES, "layout": LAYOUT, "other": LAYOUT}
REQUIRED = ("shape", "layout", "other")


def read(check: Node, values: Values) -> EquivalentSubject:
    shape = values.sizes(check["shape"])
    layout, other = (values.layout(check[key], len(shape)) for key in ("layout", "other"))
    return EquivalentSubject(layout, other, shape, values.parameters)

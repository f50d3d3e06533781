"""`kind: equivalent`: two layouts on one shape."""

from xeprove.frontends.spec.document import Node
from xeprove.frontends.spec.types import LAYOUT, SIZES
from xeprove.frontends.spec.values import Values
from xeprove.properties.relations.equivalent import PROPERTIES, EquivalentSubject

__all__ = ["KEYS", "PROPERTIES", "REQUIRED", "read"]

KEYS = {"shape": SIZES, "layout": LAYOUT, "other": LAYOUT}
REQUIRED = ("layout", "other")


def read(check: Node, values: Values) -> EquivalentSubject:
    shape = values.shape(check)
    layout, other = (values.layout(check[key], len(shape)) for key in ("layout", "other"))
    return EquivalentSubject(layout, other, shape, values.parameters)

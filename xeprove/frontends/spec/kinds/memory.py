"""The keys that the scatter, descriptor and fold kinds share. This is not a kind itself."""

from collections.abc import Iterator
from contextlib import contextmanager

from xeprove.frontends.spec.document import Node
from xeprove.frontends.spec.types import SIZE, SIZES, Schema, one_or_more
from xeprove.frontends.spec.values import Values
from xeprove.results.errors import InputError
from xeprove.smt.terms import Int
from xeprove.xegpu.element_types import Element, element_type
from xeprove.xegpu.indices import row_major
from xeprove.xegpu.layout import MAX_RANK
from xeprove.xegpu.memref import Memory
from xeprove.xegpu.uarch import DEFAULT_TARGET, target_named

ELEMENT: Schema = {"type": "string", "title": "an element type such as f16"}
MEMORY: dict[str, Schema] = {"sizes": SIZES, "strides": SIZES, "base_offset": SIZE}
INDICES = one_or_more({**SIZE, "type": [*SIZE["type"], "null"]}, "a list of indices", MAX_RANK)

# These stand for a number that is not known.
ANY = ("?", "any")


@contextmanager
def placed(node: Node) -> Iterator[None]:
    """Gives this node's line to an error that has none."""
    try:
        yield
    except InputError as error:
        raise error.at(node.file, node.line) from None


def element(check: Node) -> Element:
    with placed(check["element"]):
        return element_type(check["element"].text.strip())


def target(check: Node) -> str:
    if "target" not in check:
        return DEFAULT_TARGET
    with placed(check["target"]):
        return target_named(check["target"].text).name


def memory(check: Node, values: Values) -> Memory:
    sizes = values.sizes(check["sizes"])
    strides = values.sizes(check["strides"]) if "strides" in check else row_major(sizes)
    return Memory(sizes, strides, values.size(check["base_offset"]) if "base_offset" in check else 0)


def indices(node: Node, values: Values) -> tuple[Int | None, ...]:
    """A list of numbers, in which `any` is None."""
    if not any(item.value is None or item.value in ANY for item in node.each()):
        return values.sizes(node)
    return tuple(
        None if item.value is None or item.value in ANY else values.size(item) for item in node.each()
    )

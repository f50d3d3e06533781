"""Reads sizes, layouts and conditions from nodes that the schema has passed."""

import keyword
import re
from typing import TYPE_CHECKING

from xeprove.frontends.spec.document import Node
from xeprove.results.errors import InputError
from xeprove.rules.lang.evaluation import evaluate_expression
from xeprove.rules.lang.functions import FUNCTIONS
from xeprove.smt.logic import Bool, all_of, is_formula, settled
from xeprove.smt.terms import Int, Term, variable
from xeprove.xegpu.layout import MAX_SLICES, SIZE_FIELDS, Layout, Sizes
from xeprove.xegpu.parameters import Parameters
from xeprove.xegpu.shape import looks_like_shape, parse_shape

if TYPE_CHECKING:
    from xeprove.xegpu.pasted import Pasted

# In a condition `^` may be meant as exclusive or, but hardly after a number.
_POWER = re.compile(r"\b\d+\s*\^")


def _not_a_power(text: str) -> InputError:
    return InputError(f"`^` is exclusive or; write a power with `**`, as in '{text.replace('^', '**'):.80}'")


def integers(node: Node) -> tuple[int, ...]:
    return tuple(int(item.value) for item in node.each())


def _pasted(node: Node, rank: int | None) -> "Pasted":
    # lark is imported only for a spec that needs it.
    from xeprove.xegpu.pasted import parse_pasted

    try:
        return parse_pasted(node.text, rank)
    except InputError as error:
        raise node.error(error.cause) from None


class Values:
    """The reader for one check, which knows the check's `params` and `assume`."""

    def __init__(self, check: Node) -> None:
        self._names: dict[str, Term] = {}
        for item in check["params"].each() if "params" in check else ():
            name = item.text
            if not name.isidentifier() or keyword.iskeyword(name) or name in FUNCTIONS:
                raise item.error(f"'{name:.80}' cannot be the name of a parameter")
            if name in self._names:
                raise item.error(f"the parameter '{name}' is repeated")
            # No variable of the prover's own has a space in its name.
            self._names[name] = variable(f"{name} ", 1)
        conditions = check["assume"].each() if "assume" in check else []
        self.parameters = Parameters(
            tuple(self._names.values()),
            all_of(map(self._condition, conditions)),
            tuple(item.text for item in conditions),
        )

    def _condition(self, node: Node) -> Bool:
        if isinstance(node.value, bool):
            return node.value
        try:
            if _POWER.search(node.text):
                raise _not_a_power(node.text)
            evaluation = evaluate_expression(node.text, self._names)
            if not all(is_formula(value) for _, value in evaluation.paths):
                raise InputError("it is not a condition; one looks like n % 16 == 0")
        except InputError as error:
            raise node.error(f"in '{node.text:.80}': {error.cause}") from None
        return evaluation.holds()

    def size(self, node: Node) -> Int:
        if isinstance(node.value, int):
            return node.value
        if re.fullmatch(r"\s*[0-9]{1,70}\s*", node.text):
            return int(node.text)
        try:
            if "^" in node.text:
                raise _not_a_power(node.text)
            evaluation = evaluate_expression(node.text, self._names)
            if settled(evaluation.safe) is not True:
                raise InputError("a divisor may be zero")
            match evaluation.paths:
                case ((_, int() | Term() as value),) if not is_formula(value):
                    return value
            raise InputError("it is not an integer")
        except InputError as error:
            raise node.error(f"in the size '{node.text:.80}': {error.cause}") from None

    def sizes(self, node: Node) -> Sizes:
        """A list of sizes, one size, `8x16` or `vector<8x16xf32>`."""
        if len(node.each()) == 1 and looks_like_shape(text := node.each()[0].text):
            try:
                return parse_shape(text)
            except InputError as error:
                raise node.error(error.cause) from None
        return tuple(map(self.size, node.each()))

    def shape(self, check: Node) -> Sizes:
        """The check's `shape`, or else that of the type which is pasted with its `layout`."""
        if "shape" in check:
            return self.sizes(check["shape"])
        layout = check["layout"]
        shape = None if isinstance(layout.value, dict) else _pasted(layout, None).shape
        if shape is None:
            raise check.error("the key 'shape' is missing")
        return shape

    def layout(self, node: Node, rank: int | None = None) -> Layout:
        """A mapping or a pasted attribute. `rank` is that of the data."""
        if not isinstance(node.value, dict):
            return _pasted(node, rank).layout
        if "slice" not in node and "dims" not in node:
            sg_layout, sg_data, inst_data, lane_layout, lane_data = (
                self.sizes(node[name]) if name in node else None for name in SIZE_FIELDS
            )
            order = integers(node["order"]) if "order" in node else None
            return Layout(sg_layout, sg_data, inst_data, lane_layout, lane_data, order)
        if node.entries.keys() != {"slice", "dims"}:
            raise node.error("a slice has exactly the keys 'slice' and 'dims': {slice: {...}, dims: [0]}")
        parent = self.layout(node["slice"])
        if len(parent.slices) >= MAX_SLICES:
            raise node.error(f"slices are nested deeper than the limit of {MAX_SLICES}")
        return parent.sliced(integers(node["dims"]))

"""`show`: who owns what under a pasted attribute."""

from xeprove.properties.layout.picture import draw
from xeprove.results.errors import InputError
from xeprove.results.picture import Drawing
from xeprove.rules.loader import load_rules
from xeprove.runner.settings import Settings
from xeprove.smt.solver import Prover
from xeprove.xegpu.pasted import parse_pasted
from xeprove.xegpu.shape import parse_shape


def show(attribute: str, shape: str | None, rules: str, settings: Settings) -> Drawing:
    if not attribute.strip():
        raise InputError(
            "the attribute is empty; put it in single quotes, since a shell reads # as a comment"
        )
    given = None if shape is None else parse_shape(shape)
    pasted = parse_pasted(attribute, None if given is None else len(given))
    extents = pasted.shape if given is None else given
    if extents is None:
        raise InputError("the shape is missing; give --shape, or paste the layout together with its type")
    return draw(pasted.layout, extents, load_rules(rules), Prover(settings.timeout))

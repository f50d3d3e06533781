"""`show`: who owns what under a pasted attribute."""

from xeprove.properties.layout.picture import draw
from xeprove.results.errors import InputError
from xeprove.results.picture import Drawing
from xeprove.rules.loader import load_rules
from xeprove.runner.settings import Settings
from xeprove.smt.solver import Prover
from xeprove.xegpu.shape import parse_shape
from xeprove.xegpu.syntax import parse_layout


def show(attribute: str, shape: str, rules: str, settings: Settings) -> Drawing:
    if not attribute.strip():
        raise InputError(
            "the attribute is empty; put it in single quotes, since a shell reads # as a comment"
        )
    extents = parse_shape(shape)
    return draw(parse_layout(attribute, len(extents)), extents, load_rules(rules), Prover(settings.timeout))

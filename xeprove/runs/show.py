"""`show`: who owns what under a pasted attribute."""

from xeprove.model.attribute import parse_layout
from xeprove.model.drawing import Drawing
from xeprove.model.errors import InputError
from xeprove.model.shape import parse_shape
from xeprove.properties.layout.drawing import draw
from xeprove.rulesets import load_rules
from xeprove.runs.settings import Settings
from xeprove.solver.prover import Prover


def show(attribute: str, shape: str, rules: str, settings: Settings) -> Drawing:
    if not attribute.strip():
        raise InputError(
            "the attribute is empty; put it in single quotes, since a shell reads # as a comment"
        )
    extents = parse_shape(shape)
    return draw(parse_layout(attribute, len(extents)), extents, load_rules(rules), Prover(settings.timeout))

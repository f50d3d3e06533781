"""The kinds of check. Each is a module here that fits `Kind`."""

from collections.abc import Sequence
from functools import cache
from importlib import import_module
from typing import Protocol, cast

from xeprove.frontends.spec.document import Node
from xeprove.frontends.spec.types import Schema
from xeprove.frontends.spec.values import Values
from xeprove.properties.claims import Subject

# The first is the default.
KINDS = ("layout", "equivalent", "scatter", "descriptor", "fold")


class Kind(Protocol):
    # The schema of the kind's own keys, and which of them must be present.
    KEYS: dict[str, Schema]
    REQUIRED: Sequence[str]
    # What `expect:` may name.
    PROPERTIES: Sequence[str]

    def read(self, check: Node, values: Values) -> Subject:
        """The subject of a check that fits the schema. Its `str` names a check that has no name."""


@cache
def load_kind(name: str) -> Kind:
    return cast(Kind, import_module(f"{__name__}.{name}"))
